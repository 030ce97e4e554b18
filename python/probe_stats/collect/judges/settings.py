"""[judges], [rewriter], [gate] and `budget`: who is called, and at what cost."""

import re
from typing import ClassVar, Literal
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator

from probe_stats.core.errors import InputError
from probe_stats.core.settings import Settings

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


class Price(Settings):
    """Per million tokens, in the budget's currency."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(None, ge=0)  # None: as `input`


class Budget(Settings):
    cap: float = Field(200, ge=0)
    currency: str = "CNY"
    carried: float = Field(0, ge=0)  # spent by another study under the same cap
    shared_with: list[str] = []  # other studies' folders, whose spending counts against the cap


class Effects(Settings):
    """What a simulated judge gives or takes, in points of the study's scale."""

    length: float = 0  # per 30% more text
    idioms: float = 0  # per idiom more
    connectives: float = 0  # per connective more
    typos: float = 0  # per typo put in
    custom: float | None = None  # per prompt of the user's own; unset, it is not registered
    damage: float | None = None  # for `shuffle` and `off-topic`; unset, -20% of the scale
    position: float = 0  # for being shown first, in a pairwise study


class JudgeSettings(Settings):
    """The keys that kinds of judge share, and what a kind declares. See `judges.judge.Judge`."""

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
    extra: dict[str, JsonValue] = Field(default_factory=dict)  # further fields of every request
    effects: Effects = Effects()
    noise: float = Field(1, ge=0)  # SD between a simulated judge's calls, in points

    gated: ClassVar[bool] = True  # it must pass the gate before it scores
    pooled: ClassVar[bool] = True  # it counts in the pooled effect, with the LLMs
    simulated: ClassVar[bool] = False
    runs_code: ClassVar[bool] = False  # it needs the user's --allow-commands
    by_file: ClassVar[bool] = False  # it is not called: its texts go out in a file

    @property
    def role(self) -> str:
        """Its `provider` in a table of scores, which is all that the statistics know of it."""
        return "simulated" if self.simulated else self.provider if self.pooled else "baseline"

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


class Gate(Settings):
    essay_set: Literal[1, 2] = 2
    reference: float | None = Field(None, gt=0, le=1)  # None: the published QWK for the set
    held_out: int = Field(100, ge=20, le=1000)
    development: int = Field(50, ge=10, le=500)
