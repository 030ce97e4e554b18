"""[judges], [rewriter], [gate] and `budget`: who is called, and at what cost."""

from typing import Literal

from pydantic import Field

from probe_stats.study.config.section import Section


class Price(Section):
    """Per million tokens, in the budget's currency."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class Budget(Section):
    cap: float = Field(200, ge=0)
    currency: str = "CNY"


class Judge(Section):
    provider: str
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    price: Price | None = None
    concurrency: int = Field(8, ge=1, le=256)


class Gate(Section):
    essay_set: Literal[1, 2] = 2
    reference: float = Field(0.562, gt=0, le=1)
