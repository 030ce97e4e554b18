"""What a server's answer means: a text, or a named failure and what to do about it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic_core import from_json

from probe_stats.collect.calls import CallOutcome, Usage
from probe_stats.collect.llm.prices import likely_input
from probe_stats.collect.llm.providers import ERROR_CODES, PROVIDERS, Turn

MAX_REPLY_BYTES = 1_000_000

# "failed" is about this text and would recur, so it is never paid for twice. "gave-up" is a refusal
# of unknown cause: it cost nothing, and the next run asks again unless the client finds the cause.
ACTIONS: dict[str, CallOutcome] = {
    "throttled": "retry",
    "server-error": "retry",
    "no-connection": "retry",
    "connection-lost": "retry",
    "timeout": "retry",
    "malformed": "retry",
    "incomplete": "retry",
    "empty": "retry",
    "rejected": "gave-up",
    "limit-name": "gave-up",
    "content-filter": "failed",
    "context-length": "failed",
    "truncated": "failed",
    "too-large": "failed",
    "program-error": "gave-up",
    "no-balance": "stop",
    "quota": "stop",
    "bad-key": "stop",
    "unknown-model": "stop",
    "not-found": "stop",
}
_STATUSES = {
    401: "bad-key",
    402: "no-balance",
    403: "bad-key",
    404: "not-found",
    405: "not-found",
    408: "server-error",
    409: "server-error",
    413: "context-length",
    429: "throttled",
    503: "throttled",
}
_FINISHES = {
    "stop": "",
    "eos": "",
    "eos_token": "",
    "end_turn": "",
    "length": "truncated",
    "content_filter": "content-filter",
    "sensitive": "content-filter",
    "model_context_window_exceeded": "context-length",
    "insufficient_system_resource": "server-error",
    "network_error": "server-error",
    **dict.fromkeys(("stop_sequence", "complete", "normal"), ""),
    **dict.fromkeys(("max_tokens", "model_length"), "truncated"),
    **dict.fromkeys(("safety", "refusal", "prohibited_content"), "content-filter"),
}
_CLOSED = re.compile(r"(?:[}。！？!?分]|\D\.|\]\]|```)\s*\Z")
# What the words of a refusal mean, where its code says nothing.
_WORDS = {
    "content-filter": r"content exists risk|sensitivecontent|data_?inspection|flagged"
    r"|content[_ ]?(filter|policy)",
    "context-length": r"context[ _](length|size|window)|input length|prompt is too long",
    "limit-name": r"use .?max_completion_tokens",
    "unknown-model": r"\bmodel\b(?: \S+)? (?:does not exist|not exist|not found)|valid model id",
}
# A gateway sends these under any status, even one that otherwise means "try again".
_GATEWAY_WORDS = {
    "no-balance": r"(余额|额度)(不足|已?用[尽完])|insufficient (account )?balance"
    r"|(quota|balance|credit).{0,30}(run out|not enough|used up)",
    "unknown-model": r"无可用的?渠道|no available channel",
}


class Token(NamedTuple):
    text: bytes  # a token may hold a part of a character
    rivals: list[tuple[bytes, float]]  # the likeliest tokens at its place, with log-probabilities


@dataclass(frozen=True)
class Reply:
    text: str = ""
    failure: str = ""
    detail: str = ""  # the server's own words about a failure
    model: str = ""
    fingerprint: str = ""
    usage: Usage | None = None
    thought: bool = False
    tokens: Sequence[Token] = ()
    # Of a reply that has just come. The body is recorded, and must give the text again.
    body: str = ""
    status: int | None = None
    base_url: str = ""
    retry_after: float = 0  # seconds
    refused: bool = False  # no work was done, so it costs nothing


def read_reply(provider: str, status: int, body: str) -> Reply:
    """Any body at all gives a Reply: servers and proxies send every shape."""
    try:
        document = from_json(body.removeprefix("\ufeff"))
    except ValueError:
        document = None
    choices = _at(document, "choices")
    if status != 200 or not (isinstance(choices, list) and choices):
        return _error(provider, status, document, body)
    message = _at(choices[0], "message")
    text, finish = _text(message, "content"), _text(choices[0], "finish_reason")
    parts = content if isinstance(content := _at(message, "content"), list) else []
    kinds = ["thinking" if _at(part, "thought") is True else _text(part, "type") for part in parts]
    said = (p for p, kind in zip(parts, kinds, strict=True) if kind in ("text", "output_text"))
    text += "".join(_text(part, "text") for part in said)
    # A reply that gives no known reason for ending may end in the middle of a number.
    failure = _FINISHES.get(finish.lower(), "incomplete")
    # A provider that cuts replies short gives its reason whenever a reply is whole.
    if not finish and _CLOSED.search(text) and not PROVIDERS[provider].partial_header:
        failure = ""
    if not failure and not text.strip():
        failure = "content-filter" if _text(message, "refusal") or "refusal" in kinds else "empty"
    thoughts = (_text(message, name).strip() for name in ("reasoning_content", "reasoning"))
    return Reply(
        text=text,
        failure=failure,
        model=_text(document, "model"),
        fingerprint=_text(document, "system_fingerprint"),
        usage=_usage(_at(document, "usage")),
        thought=any(thoughts) or "thinking" in kinds or "reasoning" in kinds,
        tokens=_tokens(_at(_at(choices[0], "logprobs"), "content")),
    )


def may_be_cut(reply: Reply, messages: Sequence[Turn]) -> bool:
    """Ollama cuts a long prompt without an error: to its context length, or to half that plus 2."""
    if reply.fingerprint != "fp_ollama" or reply.usage is None:
        return False
    count = reply.usage.input
    is_round = any(count % step in (0, 2) for step in (500, 512))
    return is_round or count < likely_input(messages) / 2


def _error(provider: str, status: int, document: Any, body: str) -> Reply:
    error = _at(document, "error") or document
    codes = [str(_at(error, name) or "") for name in ("code", "type")]
    detail = _text(error, "message") or (error if isinstance(error, str) else body.strip())
    known = ERROR_CODES | PROVIDERS[provider].error_codes
    failure = next(filter(None, (known.get(code.replace("_", "").lower()) for code in codes)), "")
    if not failure:
        if status == 200 and re.fullmatch(r"[45][0-9][0-9]", codes[0]):
            status = int(codes[0])  # a gateway's error, sent after it had already said 200
        words = " ".join([*codes, detail])
        meant = [name for name, pattern in _WORDS.items() if re.search(pattern, words, re.I)]
        if status == 403 and not re.search(r"input|content|inspection", words, re.I):
            meant = []  # it is the account that was flagged
        gateway = [name for name, own in _GATEWAY_WORDS.items() if re.search(own, words, re.I)]
        if body.lstrip().startswith("<"):
            meant = gateway = []  # a web page's words are about the site
        if gateway and status != 429:
            failure = gateway[0]
        elif meant and (status in (403, 404) or status not in _STATUSES):
            failure = meant[0]
        else:
            by_class = {2: "malformed", 3: "not-found", 4: "rejected"}
            failure = _STATUSES.get(status) or by_class.get(status // 100, "server-error")
    return Reply(failure=failure, detail=detail, usage=_usage(_at(document, "usage")))


def _tokens(content: Any) -> list[Token]:
    def text(token: Any) -> bytes:
        return bytes(iter(_at(token, "bytes") or _text(token, "token").encode()))

    with suppress(TypeError, ValueError, KeyError, OverflowError):
        return [
            Token(text(token), [(text(r), min(float(r["logprob"]), 0)) for r in rivals or ()])
            for token in content
            for rivals in [_at(token, "top_logprobs")]
        ]
    return []


def _usage(usage: Any) -> Usage | None:
    sent, written = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    if not sent or written is None:  # no request has zero tokens: such a server does not count
        return None
    cached = _count(usage, "prompt_cache_hit_tokens") or _count(
        _at(usage, "prompt_tokens_details"), "cached_tokens"
    )
    # Some servers count thinking in the total alone.
    written = max(written, (_count(usage, "total_tokens") or 0) - sent)
    return Usage(input=sent, output=written, cached_input=min(cached or 0, sent))


def _at(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def _text(value: Any, name: str) -> str:
    return found if isinstance(found := _at(value, name), str) else ""


def _count(value: Any, name: str) -> int | None:
    return found if type(found := _at(value, name)) is int and 0 <= found < 10**9 else None
