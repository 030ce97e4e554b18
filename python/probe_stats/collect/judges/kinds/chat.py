"""An LLM behind the chat protocol, from any provider in `llm.providers`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import model_validator

from probe_stats.collect.calls import Receipt
from probe_stats.collect.judges.judge import OPERATIONAL, Judge, Send
from probe_stats.collect.judges.prompts import Prompt
from probe_stats.collect.llm.ledger import Runtime
from probe_stats.collect.llm.providers import PROVIDERS, Turn
from probe_stats.collect.llm.replies import Reply, read_reply
from probe_stats.collect.llm.wire import Wire
from probe_stats.collect.registry import JUDGES
from probe_stats.core.messages import Message
from probe_stats.core.settings import Mistake

_DATED = re.compile(r"(?<!\d)(20\d\d-\d\d-\d\d|(20)?\d\d[01]\d[0-3]\d|[01]\d[0-3]\d)(?!\d)")
_OUR_FIELDS = ("model", "messages", "stream", "n", "max_tokens", "max_completion_tokens")
# Calls to one machine only queue behind each other, and a processor takes minutes over a rewrite.
_LOCAL = {"price": {"input": 0, "output": 0}, "concurrency": 1, "timeout": 900}


@JUDGES.add(*PROVIDERS)
class Chat(Judge):
    takes = (
        *("model", "max_tokens", "pin_fingerprint", "probabilities", "extra", "template", "rubric"),
        *OPERATIONAL,
    )
    can_rewrite = True
    preflight = 'Reply with exactly this JSON object and nothing else: {"ready": true}'
    _preset: dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _local_defaults(cls, table: Any) -> Any:
        local = isinstance(table, dict) and PROVIDERS[table["provider"]].local
        return _LOCAL | table if local else table

    @property
    def preset(self) -> dict[str, Any]:
        today = PROVIDERS[self.provider].fields(self.model or "")
        return today if self._preset is None else self._preset

    def under(self, preset: dict[str, Any] | None) -> "Chat":
        judge = self.model_copy()
        judge._preset = preset
        return judge

    def identity(self) -> tuple[object, ...]:
        """`max_tokens` is left out: it can only cut a reply short."""
        return self.provider, self.model, self.extra, *["probabilities"] * bool(self.probabilities)

    def mistakes(self, rewriting: bool = False) -> Iterator[Mistake]:
        if self.model is None:
            yield Mistake("model", "config-required")
        if self.base_url is None and PROVIDERS[self.provider].base_url is None:
            yield Mistake("base_url", "config-required")
        if self.price is None:
            yield Mistake("price", "config-price")
        for key in self.extra:
            if key in _OUR_FIELDS or (key == "temperature" and not rewriting):
                yield Mistake(f"extra.{key}", "config-our-field")

    def warnings(self, name: str) -> Iterator[str]:
        provider, model = PROVIDERS[self.provider], self.model or ""
        hosted = provider.base_url and not provider.local
        if model.endswith("latest") or (hosted and not _DATED.search(model)):
            yield Message("call-undated", judge=name, model=model)
        if model.lower().startswith(tuple(provider.always_thinks)):
            yield Message("call-always-thinks", judge=name, model=model)

    def messages(self, prompt: Prompt, task: str, title: str, *texts: str) -> list[Turn]:
        if self.probabilities:  # a reason would settle the score before its token came
            prompt = prompt.without_reason()
        return prompt.messages(task, title, *texts)

    def request(self, messages: Sequence[Turn], rewriting: bool = False) -> dict[str, Any]:
        provider = PROVIDERS[self.provider]
        as_json = provider.json_mode and not rewriting
        logprobs = {"logprobs": True, "top_logprobs": provider.top_logprobs}
        return {
            "model": self.model,
            "temperature": 0,
            "stream": False,  # some gateways stream unless they are told not to
            "max_tokens": self.token_limit(rewriting),
            **self.preset,
            **({"response_format": {"type": "json_object"}} if as_json else {}),
            **(logprobs if self.probabilities else {}),
            **self.extra,
            "messages": list(messages),
        }

    def connect(self, name: str, runtime: Runtime) -> Send:
        return Wire(name, self, runtime.cleanup).send

    @classmethod
    def read(cls, call: Receipt) -> Reply:
        return read_reply(call.provider, call.status or 0, call.body)
