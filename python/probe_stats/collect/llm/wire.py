"""One request over HTTP through the openai SDK, bounded in time and in size."""

import os
import re
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from probe_stats._version import __version__
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.providers import PROVIDERS, Provider
from probe_stats.collect.llm.replies import MAX_REPLY_BYTES, Reply, read_reply
from probe_stats.core.errors import InputError
from probe_stats.core.messages import joined

KEY_VARIABLE = "PROBE_STATS_API_KEY"  # suggested for a server that has no preset
_SHORTEST_SECRET = 8  # local servers take placeholders such as "x", which must not be blanked out
_SHORTEST_KEY = 12  # a placeholder such as "lm-studio" may also be a part of a model's name
_KEY_SHAPE = re.compile(
    r"\bsk-[\w-]{16}|\b[0-9a-f]{32}\.\w{16}\b"  # OpenAI's form, which most share, and Zhipu's
    r"|\A[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\Z"  # a UUID and nothing else
    r"|(?<![^\W_])(?=[^\W_]*\d)(?=[^\W_]*[a-z])(?=[^\W_]*[A-Z])[^\W_]{30}",  # random characters
    re.ASCII,
)


def key_variables(judge: Judge) -> tuple[str, ...]:
    preset = PROVIDERS.get(judge.provider, Provider())
    return (judge.api_key_env,) if judge.api_key_env else preset.key_variables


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


class Wire:
    """Safe to share between threads."""

    def __init__(self, name: str, judge: Judge, cleanup: ExitStack) -> None:
        self._key = api_key(name, judge)
        self._timeout, self._provider = judge.timeout, judge.provider
        self._base_url = address(judge)
        self._sent = threading.local()  # when each thread's request left

        import openai

        from probe_stats.collect.llm.proxy import http_client

        hooks = {"request": [self._own_headers], "response": [self._read_refusal]}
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

    def _read_refusal(self, response: Any) -> None:
        """The SDK would read an error's body without any limit, so the error is raised here."""
        if not response.is_success:
            import openai

            raise openai.APIStatusError("", response=response, body=self._read(response))

    def send(self, request: dict[str, Any]) -> Reply:
        import openai

        self._sent.at = time.monotonic()
        try:
            with self._create(model=request["model"], messages=[], extra_body=request) as answer:
                return self._read(answer.http_response)
        except Exception as error:
            # The SDK wraps its HTTP library's errors, and its older versions wrap a hook's too.
            cause = error.__cause__ or error
            if isinstance(cause, openai.APIStatusError) and isinstance(cause.body, Reply):
                return cause.body
            reply = self._broken(cause)
            return replace(reply, base_url=self._base_url, refused=reply.failure == "no-connection")

    def _read(self, response: Any) -> Reply:
        """Whatever its status. What came before a failure stays in the body."""
        body, reply = bytearray(), None
        try:
            for chunk in response.iter_bytes():
                body += chunk
                # Keep-alive bytes reset the SDK's time-out, so the whole reply has a deadline too.
                allowed = self._timeout * (2 if chunk.strip() else 1)  # more, once it is under way
                if len(body) > MAX_REPLY_BYTES:
                    body, reply = body[:1000], Reply(failure="too-large")
                elif time.monotonic() > self._sent.at + allowed:
                    reply = Reply(failure="timeout")
                if reply:
                    break
        except Exception as error:  # the SDK does not name its HTTP library's errors
            reply = self._broken(error)
        status, text = response.status_code, self._blanked(body.decode(errors="backslashreplace"))
        if reply is None:
            reply = read_reply(self._provider, status, text)
            partial = PROVIDERS[self._provider].partial_header
            if partial and response.headers.get(partial, "").lower() == "true":
                reply = replace(reply, failure="incomplete")
        return replace(
            reply,
            body=text,
            status=status,
            base_url=self._base_url,
            retry_after=_retry_after(response.headers),
            # A gateway's 502 or 504 does not say that the model behind it did no work.
            refused=status not in (200, 502, 504),
        )

    def _broken(self, error: BaseException) -> Reply:
        kind = type(error).__name__
        if kind in ("ConnectError", "ConnectTimeout", "ProxyError"):
            failure = "no-connection"
        else:
            failure = "timeout" if "Timeout" in kind else "connection-lost"
        return Reply(failure=failure, detail=self._blanked(str(error)))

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
