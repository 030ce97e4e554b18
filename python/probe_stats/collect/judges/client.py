"""Ask a judge one question: paid for once, retried within bounds, every attempt recorded."""

import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from probe_stats.collect.calls import READER, REWRITER, Call, Receipt, digest
from probe_stats.collect.judges import outage
from probe_stats.collect.judges.answer import REASONING_END
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.judges.parse import reading
from probe_stats.collect.llm.ledger import Ledger
from probe_stats.collect.llm.providers import PROVIDERS, Provider, Turn
from probe_stats.collect.llm.replies import ACTIONS, Reply, may_be_cut
from probe_stats.collect.llm.waiting import PATIENCE, Silence
from probe_stats.collect.llm.wire import KEY_VARIABLE, key_variables
from probe_stats.collect.perturb.rewriting import OPEN
from probe_stats.core.errors import Stopped, quoted
from probe_stats.core.messages import Message, catalogue, joined
from probe_stats.core.settings import Scale

MAX_FAILURES_IN_A_ROW = 20
_ESSAYS_IN_A_ROW = 5  # an essay's versions come together, and a filter may refuse them all
_MAX_BACKOFF = 60
_MAX_RETRY_AFTER = 600
_PREFLIGHT = {"key": "preflight", "purpose": "preflight"}
_WRONG_ADDRESS = ("no-connection", "malformed")  # in a preflight, waiting does not mend these

Read = Callable[[Reply], Mapping[str, Any]]
"""From a reply to fields of its record: `score`, `winner`, or a `failure`."""


class Client:
    """Safe to share between threads. Raises Stopped when the whole run should end."""

    def __init__(self, ledger: Ledger, name: str, judge: Judge, expected_model: str = "") -> None:
        self._ledger, self._name = ledger, name
        # A study goes on as it began, so that its replies can be compared with each other.
        presets = [
            old.preset
            for old in ledger.receipts
            if old.outcome == "ok" and old.purpose != "preflight"
            if (old.provider, old.requested_model) == (judge.provider, judge.model or "")
        ]
        self.judge, self.has_answered = judge.under(next(iter(presets), None)), bool(presets)
        self._thinking_limit = PROVIDERS.get(judge.provider, Provider()).thinking_limit
        self._limit_name = self._thinking_limit if judge.thinks else "max_tokens"
        self._costliest = 0.0  # to set aside, once a reply has gone past its limit
        self._whole_counts: set[int] = set()
        self._rewriting = name == REWRITER
        self._send = judge.connect(name, ledger.runtime)
        self._silence, self._lock = Silence(name, ledger.notify), threading.Lock()
        self._not_before = 0.0
        self._failing: list[str] = []  # the essays of the calls since the last that succeeded
        self._testing = threading.Lock()
        self._outages, self._was_ready = 0, False
        self._excuses = outage.excuses(old for old in ledger.receipts if old.judge == name)
        self._pinned = {"model": expected_model} if expected_model else {}
        whose = (name, judge.provider, judge.model or "")
        for old in ledger.receipts:
            scored = old.outcome == "ok" and old.purpose != "preflight"
            if scored and (old.judge, old.provider, old.requested_model) == whose:
                self._change(old.returned_model, old.fingerprint)

    def preflight(self, scale: Scale | None = None) -> None:
        """One small call, so that a wrong key, model or balance shows before the run starts."""
        if self.judge.preflight:
            for remark in _remarks(self._name, self.judge, self._test()):
                self._ledger.notify(remark)
        if self.judge.probabilities and scale:
            # If the highest score is one token, the lower ones are too.
            question = self.judge.preflight.replace('"ready": true', f'"score": {scale.max:g}')
            _, reply = self._attempts([{"role": "user", "content": question}], _PREFLIGHT)
            if "score" not in reading(reply, scale, None, mean=True):
                low, high = f"{scale.min:g}", f"{scale.max:g}"
                advice = Message("call-advice-no-probabilities", low=low, high=high)
                stop = Stopped("call-no-probabilities", judge=self._name, advice=advice)
                raise self._ledger.halt(stop)

    def _test(self, filler: str = "") -> Reply:
        """Stops the run unless a text that is no essay is answered."""
        call, reply = self._ask_ready(filler)
        if call.failure not in ("", "truncated", *(("empty", "context-length") if filler else ())):
            raise self._stop(Message("call-refused"), call, reply)
        return reply

    def _ask_ready(self, filler: str = "", once: bool = False) -> tuple[Call, Reply]:
        messages = [{"role": "user", "content": filler + self.judge.preflight}]
        call, reply = self._attempts(messages, _PREFLIGHT, once=once)
        self._was_ready |= bool(outage.READY.search(reply.text))
        self._excuses |= outage.excuses([call])
        return call, reply

    def rewrite(
        self,
        messages: Sequence[Turn],
        essay: str,
        condition: str,
        attempt: int = 1,
        first_name: str = "",
    ) -> Reply:
        """Free text. The same messages, settings and `attempt` are answered from the record.

        `first_name` is the condition's, if it has been renamed.
        """
        key = digest(self.judge.identity(), messages, essay, first_name or condition, attempt)
        about = {"purpose": "rewrite", "essay": essay, "condition": condition, "repeat": attempt}
        call = self.ask(messages, {"key": key, **about})
        reply = self.judge.read(call)
        text = REASONING_END.split(reply.text)[-1]
        return replace(reply, text=text, failure=call.failure, model=call.returned_model)

    def ask(
        self, messages: Sequence[Turn], about: Mapping[str, Any], read: Read | None = None
    ) -> Receipt:
        """The last attempt. `about` holds its `key`, `purpose` and other fields of the record."""
        paid = self._ledger.find(about["key"])
        if paid and paid.settles(self.judge.token_limit(self._rewriting)):
            return paid
        for _ in range(self.judge.retries + 1):
            outages = self._outages
            call, reply = self._attempts(messages, about, read)
            is_answer = not call.failure and (not self._rewriting or OPEN in reply.text)
            if is_answer or call.failure in outage.OWN_FAULTS or not self._was_out(call, outages):
                break
        last = self._ledger.find(call.key) or call
        with self._lock:
            self.has_answered |= not last.failure
            self._failing = [*self._failing, last.essay] if last.failure else []
            n, essays = len(self._failing), len(set(self._failing))
            if n >= MAX_FAILURES_IN_A_ROW and essays >= _ESSAYS_IN_A_ROW:
                raise self._stop(Message("call-failed-in-a-row", n=n), last, reply)
        return last

    def _was_out(self, call: Call, outages: int) -> bool:
        """Whether this call met an outage; if so, it is opened again, and the judge is waited for.

        `outages` had ended when it was sent.
        """
        if not self.judge.preflight:
            return False
        said = outage.words(call)
        with self._testing:
            refusal = self._refusal(said) if outages == self._outages else None
            is_out = bool(refusal) or outages != self._outages or said in self._excuses
            if is_out and call.settled:
                self._ledger.revise(outage.reopened(call))
            if refusal:
                try:
                    self._wait(said, *refusal)
                finally:
                    self._outages += 1
        return is_out

    def _refusal(self, said: str | None) -> tuple[Call, Reply] | None:
        """What the preflight question gets now, unless that shows the judge to be at work."""
        test, reply = self._ask_ready(once=True)
        if test.failure == "truncated" or (not test.failure and outage.READY.search(reply.text)):
            return None
        # A small model may never give the JSON, but it does not say the same to everything.
        is_out = test.failure or self._was_ready or outage.words(test) == said
        return (test, reply) if is_out else None

    def _wait(self, said: str | None, test: Call, reply: Reply) -> None:
        for retries in range(self.judge.retries):
            if test.outcome == "stop":
                break
            self._back_off(retries, test, reply)
            if not (refusal := self._refusal(said)):
                return
            test, reply = refusal
        if test.outcome == "stop":
            raise self._stop(Message("call-refused"), test, reply)
        raise self._ledger.halt(self.out_of_service(test, reply))

    def out_of_service(self, call: Receipt, reply: Reply) -> Stopped:
        return Stopped("call-outage", judge=self._name, cause=_cause(call, reply))

    def _attempts(
        self,
        messages: Sequence[Turn],
        about: Mapping[str, Any],
        read: Read | None = None,
        once: bool = False,
    ) -> tuple[Call, Reply]:
        request = self.judge.request(messages, self._rewriting)
        most = self.judge.most_cost(request)
        retries, is_test, others_pass = 0, about["purpose"] == "preflight", False
        while True:
            sent = {self._limit_name if k == "max_tokens" else k: v for k, v in request.items()}
            self._ledger.pause(self._not_before - time.monotonic())
            with self._ledger.reserve(max(most, self._costliest)) as reservation:
                reply = self._ledger.reply_to(partial(self._send, sent), self._silence)
                if ACTIONS.get(reply.failure) != "retry":
                    self._silence.ends()
                unmetered = 0 if reply.refused else most
                change = self._change(reply.model, reply.fingerprint)
                hopeless = is_test and retries and reply.failure in _WRONG_ADDRESS
                final = hopeless or (once and reply.status != 429)  # too fast is not out
                last = bool(final) or retries >= self.judge.retries
                verdict = _verdict(reply, change, read, last)
                doubt = "" if change else self._doubt(reply, sent, is_test)
                if doubt == "rejected" and others_pass:
                    # Unless some essay has been answered, it may be the prompt that is refused.
                    outcome = "failed" if self.has_answered else "gave-up"
                    verdict, doubt = {"outcome": outcome, "failure": doubt}, ""
                elif doubt:
                    verdict = {"outcome": "retry", "failure": doubt}
                call = Call(
                    **about,
                    **verdict,
                    id=reservation,
                    judge=self._name,
                    provider=self.judge.provider,
                    max_tokens=request.get("max_tokens"),
                    requested_model=self.judge.model or "",
                    returned_model=reply.model,
                    fingerprint=reply.fingerprint,
                    status=reply.status,
                    body=reply.body,
                    usage=reply.usage,
                    cost=self.judge.cost(reply.usage) if reply.usage else unmetered,
                    base_url=reply.base_url,
                    request=sent,
                    reader=READER,
                    preset=self.judge.preset,
                )
                if call.cost > most and not is_test:
                    self._costliest = max(self._costliest, 2 * call.cost)
                if reply.thought and self._limit_name == "max_tokens":
                    self._limit_name = self._thinking_limit
                self._ledger.record(call)
            if change:
                raise self._ledger.halt(Stopped(change))
            if doubt:
                self._clear_up(call, reply)
                others_pass |= doubt == "rejected"
                continue
            if call.outcome == "stop" and not once:
                raise self._stop(Message("call-refused"), call, reply)
            if call.outcome != "retry":
                return call, reply
            self._back_off(retries, call, reply)
            retries += 1

    def _back_off(self, retries: int, call: Call, reply: Reply) -> None:
        if (asked := reply.retry_after) > _MAX_RETRY_AFTER:
            raise self._stop(Message("call-long-wait", seconds=f"{asked:.0f}"), call, reply)
        if asked > PATIENCE and self._not_before < time.monotonic():
            self._ledger.notify(Message("call-waiting", judge=self._name, seconds=f"{asked:.0f}"))
        # The provider's request holds for every thread; our own backoff only for this one.
        self._not_before = max(self._not_before, time.monotonic() + asked)
        backoff = min(self.judge.retry_wait * 2**retries, _MAX_BACKOFF)
        self._ledger.pause(backoff * random.uniform(0.75, 1.25))

    def _doubt(self, reply: Reply, sent: Mapping[str, Any], is_test: bool) -> str:
        """What must be found out before this reply can be judged."""
        if reply.failure == "limit-name" and "max_tokens" in sent:
            return reply.failure
        if is_test or not self.judge.preflight:
            return ""
        if reply.failure == "rejected" or (reply.failure, reply.status) == ("bad-key", 403):
            return "rejected"
        unchecked = reply.usage and reply.usage.input not in self._whole_counts
        return "prompt-cut" if unchecked and may_be_cut(reply, sent["messages"]) else ""

    def _clear_up(self, call: Call, reply: Reply) -> None:
        if call.failure == "limit-name":
            self._limit_name = "max_completion_tokens"
        elif call.failure == "rejected":
            self._test()  # if this is refused too, the fault is the account's and not the text's
        elif reply.usage:
            # A server that cuts prompts cuts a much longer one to the same number of tokens.
            longer = self._test("a " * (2 * reply.usage.input + 256)).usage
            if longer and longer.input == reply.usage.input:
                raise self._stop(Message("call-prompt-cut", n=longer.input), call, Reply())
            self._whole_counts.add(reply.usage.input)

    def _change(self, model: str, fingerprint: str) -> str:
        """Pin the first model that answers for a judge; describe any later departure from it."""
        if self._rewriting:
            return ""
        seen = {"model": model, "fingerprint": fingerprint if self.judge.pin_fingerprint else ""}
        for what, value in seen.items():
            if value and (pinned := self._pinned.setdefault(what, value)) != value:
                now, before = quoted(value, 80), quoted(pinned, 80)
                anew = {"judge": self._name, "restart": (self.judge.restart or 0) + 1}
                return Message("call-changed", what=what, now=now, before=before, **anew)
        return ""

    def _stop(self, what: str, call: Receipt, reply: Reply) -> Exception:
        cause = _cause(call, reply)
        if call.failure == outage.OUTAGE:
            return self._ledger.halt(self.out_of_service(call, reply))
        if isinstance(call, Call) and call.purpose == "preflight":
            what = _diagnosis(call)
        advice = advice_on(call.failure, self._name, self.judge, call)
        stop = Stopped("call-stopped", judge=self._name, what=what, cause=cause, advice=advice)
        return self._ledger.halt(stop)


def advice_on(failure: str, name: str, judge: Judge, call: Receipt | None = None) -> str:
    """What to do about a kind of failure, with a new value for the setting that would mend it."""
    scale = call.scale if call else None
    code = own if catalogue.has(own := f"call-advice-{failure}") else "call-advice"
    return Message(
        code,
        judge=name,
        variable=next(iter(key_variables(judge)), KEY_VARIABLE),
        table=name if name == REWRITER else f"judges.{name}",
        timeout=min(2 * judge.timeout, 3600),
        concurrency=max(judge.concurrency // 2, 1),
        max_tokens=min(2 * judge.token_limit(name == REWRITER), 100_000),
        prompts="pairwise" if call and call.variant_position else "scoring",
        **({"low": f"{scale.min:g}", "high": f"{scale.max:g}"} if scale else {}),
    )


def _cause(call: Receipt, reply: Reply) -> str:
    status = f"HTTP {call.status}" if call.status not in (None, 200) else ""
    said = reply.detail or reply.text
    return joined(
        [Message("report-term-failure", word=call.failure), status, said and quoted(said, 200)]
    )


def _verdict(reply: Reply, change: str, read: Read | None, last: bool) -> dict[str, Any]:
    if change:
        return {"outcome": "stop", "failure": "model-changed"}
    if not reply.failure:
        fields = read(reply) if read else {}
        # Asking again until a reply can be read would select the scores.
        return {"outcome": "failed" if fields.get("failure") else "ok", **fields}
    outcome = ACTIONS[reply.failure]
    if outcome == "retry" and last:
        outcome = "failed" if reply.failure == "empty" else "gave-up"
    return {"outcome": outcome, "failure": reply.failure}


def _diagnosis(call: Call) -> str:
    """Of a preflight call that failed."""
    if not catalogue.has(code := f"call-preflight-{call.failure}") or not call.base_url:
        return Message("call-preflight-failed")
    return Message(code, address=call.base_url, model=quoted(call.requested_model, 80))


def _remarks(name: str, judge: Judge, reply: Reply) -> Iterator[str]:
    """On a preflight call that was answered."""
    names = (judge.model or "", reply.model)
    shorter, longer = sorted((model.lower().split("/")[-1] for model in names), key=len)
    if shorter.removesuffix("latest") not in longer:  # llama.cpp answers to any name
        model, returned = (quoted(model, 80) for model in names)
        yield Message("call-other-model", judge=name, model=model, returned=returned)
    if reply.thought or REASONING_END.search(reply.text):
        yield Message("call-thinks", judge=name)
    if reply.failure == "truncated":
        yield advice_on("truncated", name, judge)
