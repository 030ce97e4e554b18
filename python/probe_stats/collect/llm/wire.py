"""One request over HTTP through the openai SDK, bounded in time and in size."""

import os
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from probe_stats._version import __version__
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.proxy import http_client
from probe_stats.collect.llm.replies import MAX_REPLY_BYTES, Reply, read_reply
from probe_stats.core.errors import InputError
from probe_stats.core.messages import joined

_SHORTEST_SECRET = 8  # local servers take placeholders such as "x", which must not be blanked out
_SHORTEST_KEY = 12  # a placeholder such as "lm-studio" may also be a part of a model's name
_KEY_SHAPE = re.compile(
    r"\bsk-[\w-]{16}|\b[0-9a-f]{32}\.\w{16}\b"  # OpenAI's form, which most share, and Zhipu's
    r"|\A[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\Z"  # a UUID and nothing else
    r"|(?<![^\W_])(?=[^\W_]*\d)(?=[^\W_]*[a-z])(?=[^\W_]*[A-Z])[^\W_]{30}",  # random characters
    re.ASCII,
)


def key_variables(judge: Judge) -> tuple[str, ...]:
    return (judge.api_key_env,) if judge.api_key_env else PROVIDERS[judge.provider].key_variables


def address(judge: Judge) -> str:
    return judge.base_url or PROVIDERS[judge.provider].base_url or ""


def api_key(name: str, judge: Judge) -> str:
    """The key from the environment; empty for a server that is said to need none."""
    variables = key_variables(judge)
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise InputError("call-key-garbled", variable=variable)
            return key
    if either := joined(variables, "or"):
        raise InputError("call-key-missing", judge=name, variables=either, variable=variables[0])
    return ""


def holds_key(text: str, known: Iterable[str] = ()) -> bool:
    """Whether it holds one of these keys, a key of the environment, or what looks like a key."""
    keys = [*known, *(key for name, key in os.environ.items() if name.endswith("API_KEY"))]
    found = any(len(key) >= _SHORTEST_KEY and key in text for key in keys)
    return found or bool(_KEY_SHAPE.search(text))


def _pass_as_success(response: Any) -> None:
    """The SDK reads an error's body without any limit, but lets us stream that of a success."""
    response.extensions["true_status"] = response.status_code
    response.status_code = 200


class Wire:
    """Safe to share between threads."""

    def __init__(self, name: str, judge: Judge, cleanup: ExitStack) -> None:
        self._key = api_key(name, judge)
        self._timeout, self._provider = judge.timeout, judge.provider
        self._base_url = address(judge)

        import openai

        hooks = {"request": [self._own_headers], "response": [_pass_as_success]}
        sdk = openai.OpenAI(
            api_key="none",
            base_url=self._base_url,
            timeout=judge.timeout,
            max_retries=0,  # its own retries would go unrecorded
            http_client=http_client(self._base_url, follow_redirects=False, event_hooks=hooks),
        )
        self._create = cleanup.enter_context(sdk).chat.completions.with_streaming_response.create

    def _own_headers(self, request: Any) -> None:
        """The SDK adds what the environment holds for OpenAI, whichever server it calls."""
        for name in set(request.headers) - {"content-length", "x-stainless-raw-response"}:
            del request.headers[name]
        request.headers.update(
            {
                "Host": request.url.netloc.decode(),
                "Authorization": f"Bearer {self._key or 'none'}",
                "User-Agent": f"probe-stats/{__version__}",
                **dict.fromkeys(("Accept", "Content-Type"), "application/json"),
            }
        )

    def send(self, request: dict[str, Any]) -> Reply:
        # Keep-alive bytes reset the SDK's time-out, so the whole reply gets a deadline too.
        deadline = time.monotonic() + self._timeout
        body, status, failure, detail = bytearray(), None, "", ""
        headers: Mapping[str, str] = {}
        try:
            with self._create(model=request["model"], messages=[], extra_body=request) as response:
                status = response.http_response.extensions["true_status"]
                headers = response.headers
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        failure, body = "too-large", body[:1000]
                        break
                    grace = self._timeout if chunk.strip() else 0  # for a reply that is under way
                    if time.monotonic() > deadline + grace:
                        failure = "timeout"
                        break
        except Exception as error:  # while streaming, the SDK passes on its HTTP library's errors
            cause = error.__cause__ if status is None and error.__cause__ else error
            kind, detail = type(cause).__name__, str(cause)
            if kind in ("ConnectError", "ConnectTimeout", "ProxyError"):
                failure = "no-connection"
            else:
                failure = "timeout" if "Timeout" in kind else "connection-lost"
        text = self._blanked(body.decode(errors="backslashreplace"))
        if failure or status is None:
            reply = Reply(failure=failure, detail=self._blanked(detail))
        else:
            reply = read_reply(self._provider, status, text)
            partial = PROVIDERS[self._provider].partial_header
            if partial and headers.get(partial, "").lower() == "true":
                reply = replace(reply, failure="incomplete")
        return replace(
            reply,
            body=text,
            status=status,
            base_url=self._base_url,
            retry_after=_retry_after(headers),
            # A gateway's 502 or 504 does not say that the model behind it did no work.
            refused=status not in (None, 200, 502, 504) or failure == "no-connection",
        )

    def _blanked(self, text: str) -> str:
        return text.replace(self._key, "[API key]") if len(self._key) >= _SHORTEST_SECRET else text


def _retry_after(headers: Mapping[str, str]) -> float:
    """Seconds, from either form of the header (RFC 9110, 10.2.3); 0 without one."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError, TypeError, OverflowError):
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return 0
