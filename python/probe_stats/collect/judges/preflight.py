"""What a preflight call shows, in one sentence."""

from collections.abc import Iterator

from probe_stats.collect.calls import Call
from probe_stats.collect.judges.answer import REASONING_END, Unreadable, find_answer
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.llm.replies import Reply
from probe_stats.core.errors import quoted
from probe_stats.core.messages import Message, catalogue


def diagnosis(call: Call) -> str:
    """Of one that failed."""
    if not catalogue.has(code := f"call-preflight-{call.failure}") or not call.base_url:
        return Message("call-preflight-failed")
    return Message(code, address=call.base_url, model=quoted(call.requested_model, 80))


def remarks(name: str, judge: Judge, reply: Reply) -> Iterator[str]:
    """On one that was answered."""
    names = (judge.model or "", reply.model)
    shorter, longer = sorted((model.lower().split("/")[-1] for model in names), key=len)
    if shorter.removesuffix("latest") not in longer:  # llama.cpp answers to any name
        model, returned = (quoted(model, 80) for model in names)
        yield Message("call-other-model", judge=name, model=model, returned=returned)
    if reply.thought or REASONING_END.search(reply.text):
        yield Message("call-thinks", judge=name)
    if reply.failure == "truncated":
        yield Message("call-test-truncated", judge=name)
    elif not _has_object(reply.text):
        yield Message("call-test-unreadable", judge=name, said=quoted(reply.text, 60))


def _has_object(text: str) -> bool:
    try:
        return bool(find_answer(text).objects)
    except Unreadable:
        return False
