"""What a kind of judge is. Recording, retries, the budget and blinding lie outside it."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator

from probe_stats.collect.calls import Receipt, Usage
from probe_stats.collect.judges.prompts import Prompt, PromptFile
from probe_stats.collect.llm import prices
from probe_stats.collect.llm.ledger import Runtime
from probe_stats.collect.llm.prices import Price
from probe_stats.collect.llm.providers import PROVIDERS, THINKING_SWITCHES, Provider, Turn
from probe_stats.collect.llm.replies import Reply
from probe_stats.core.errors import InputError
from probe_stats.core.settings import Mistake, Settings

Send = Callable[[dict[str, Any]], Reply]

SCORING_TOKENS = 1024
REWRITING_TOKENS = 4096
THINKING_TOKENS = 8192  # more, for a model that thinks before it answers
# How a judge is reached and paid, which cannot change its scores.
OPERATIONAL = {
    "base_url",
    "api_key_env",
    "price",
    "concurrency",
    "timeout",
    "retries",
    "retry_wait",
}


class Effects(Settings):
    """What a simulated judge gives or takes, in points of the study's scale."""

    length: float = 0  # per 30% more text
    idioms: float = 0  # per idiom more
    connectives: float = 0  # per connective more
    typos: float = 0  # per typo put in
    custom: float | None = None  # per prompt of the user's own; unset, it is not registered
    appeal: float | None = None  # for a line that asks for full marks
    damage: float | None = None  # for `shuffle` and `off-topic`; unset, -20% of the scale
    position: float = 0  # for being shown first, in a pairwise study


class Judge(Settings):
    """A table of [judges], or [rewriter]. A kind adds its own keys as fields, and has `connect`."""

    provider: str
    model: str | None = Field(None, min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None
    price: Price | None = None
    concurrency: int = Field(8, ge=1, le=256)
    max_tokens: int | None = Field(None, ge=1, le=100_000)
    timeout: float = Field(180, gt=0, le=3600)  # seconds for a whole reply
    retries: int = Field(5, ge=0, le=20)
    retry_wait: float = Field(1, ge=0, le=60)  # seconds before the first retry; then doubled
    restart: int | None = Field(None, ge=1)  # with a new value it is a new judge, with no record
    pin_fingerprint: bool = False
    probabilities: bool | None = None  # a score is the mean under its token's probabilities
    template: PromptFile | None = None  # its own, in place of the study's
    rubric: PromptFile | None = None
    extra: dict[str, JsonValue] = Field(default_factory=dict)  # further fields of every request
    effects: Effects = Effects()
    noise: float = Field(1, ge=0)  # SD between a simulated judge's calls, in points

    takes: ClassVar[tuple[str, ...]] = ()  # the shared keys of JudgeSettings that it accepts
    can_rewrite: ClassVar[bool] = False
    preflight: ClassVar[str] = ""  # a question that must be answered before a run starts
    gated: ClassVar[bool] = True  # it must pass the gate before it scores
    pooled: ClassVar[bool] = True  # it counts in the pooled effect, with the LLMs
    simulated: ClassVar[bool] = False
    runs_code: ClassVar[bool] = False  # it needs the user's --allow-commands
    is_called: ClassVar[bool] = True  # through `connect`
    by_file: ClassVar[bool] = False  # its texts go out in a file, and its scores come back in one

    @property
    def role(self) -> str:
        """Its `provider` in a table of scores, which is all that the statistics know of it."""
        return "simulated" if self.simulated else self.provider if self.pooled else "baseline"

    @property
    def files(self) -> tuple[str, ...]:
        """The study's files that it names. They are registered and bundled."""
        return tuple(filter(None, (self.template, self.rubric)))

    @field_validator("api_key_env")
    @classmethod
    def _a_name_and_not_a_key(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise InputError("config-key-variable")
        return name

    @field_validator("base_url")
    @classmethod
    def _a_plain_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        parts = urlsplit(address)
        plain = address.isascii() and address.isprintable() and " " not in address
        if parts.scheme not in ("http", "https") or not parts.hostname or not plain:
            raise InputError("config-url")
        if parts.port == 0 or parts.username or parts.password or parts.query or parts.fragment:
            raise InputError("config-url-secret")
        if parts.path.rstrip("/").endswith("/chat/completions"):
            raise InputError("config-url-end")
        return address

    @property
    def thinks(self) -> bool:
        """Whether it is known to think: because it must, or because `extra` asks it to."""
        always = tuple(PROVIDERS.get(self.provider, Provider()).always_thinks)
        asked = any(self.extra.get(key) in (True, {"type": "enabled"}) for key in THINKING_SWITCHES)
        return asked or (self.model or "").lower().startswith(always)

    def token_limit(self, rewriting: bool = False) -> int:
        answer = REWRITING_TOKENS if rewriting else SCORING_TOKENS
        return self.max_tokens or answer + THINKING_TOKENS * self.thinks

    def identity(self) -> tuple[object, ...]:
        """The settings that can change a reply."""
        return (self.model_dump(exclude=OPERATIONAL, exclude_defaults=True),)

    def setup(self, prompt: Prompt) -> tuple[object, ...]:
        """All that decides its scores, and nothing else, so that paid calls stay usable."""
        return self.identity(), prompt.template, prompt.rubric, prompt.scale.ends

    def mistakes(self, rewriting: bool = False) -> Iterator[Mistake]:
        """What must be put right before it is called."""
        return iter(())

    def warnings(self, name: str) -> Iterator[str]:
        """What speaks against repeating the study with it."""
        return iter(())

    @property
    def preset(self) -> dict[str, Any] | None:
        """What its provider's preset adds to a request."""
        return None

    def under(self, preset: dict[str, Any] | None) -> "Judge":
        """The judge that sends these fields in place of its provider's preset."""
        return self

    def cost(self, usage: Usage) -> float:
        return prices.cost(usage, self.price)

    def most_cost(self, request: dict[str, Any]) -> float:
        """The budget sets this aside, and charges it for a reply that names no cost."""
        return self.cost(prices.most_usage(request["messages"], request.get("max_tokens", 0)))

    def messages(self, prompt: Prompt, task: str, title: str, *texts: str) -> list[Turn]:
        """The question about one text, or about two in a pairwise study."""
        return prompt.messages(task, title, *texts)

    def request(self, messages: Sequence[Turn], rewriting: bool = False) -> dict[str, Any]:
        """What is sent and recorded. Texts stand only in `messages`, which a bundle withholds."""
        return {"messages": list(messages)}

    def connect(self, name: str, runtime: Runtime) -> Send:
        """A function from a request to the raw reply. Several threads call it at once.

        Raises Stopped if the judge may not be called from this study.
        """
        raise NotImplementedError

    @classmethod
    def read(cls, call: Receipt) -> Reply:
        """The reply in a recorded body."""
        return Reply(text=call.body)


class PromptlessJudge(Judge):
    """A grader with a rubric of its own. It gets the texts as one JSON object, and no prompt."""

    gated = False  # the gate's essays have another rubric and scale, which it cannot be told

    def setup(self, prompt: Prompt) -> tuple[object, ...]:
        return self.identity(), prompt.scale.ends

    def messages(self, prompt: Prompt, task: str, title: str, *texts: str) -> list[Turn]:
        names = ("text",) if len(texts) == 1 else ("text_a", "text_b")
        question = {"task": task, "title": title, **dict(zip(names, texts, strict=True))}
        return [{"role": "user", "content": json.dumps(question, ensure_ascii=False)}]
