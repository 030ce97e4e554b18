"""What a request can cost at most, what it is likely to cost, and what it did cost."""

from collections.abc import Sequence

from pydantic import Field

from probe_stats.collect.calls import Usage
from probe_stats.collect.llm.providers import Turn
from probe_stats.core.settings import Settings

_TEMPLATE_TOKENS = 64  # the roles and separators that a server wraps round one message
_TOKENS_PER_ASCII = 0.3  # DeepSeek's rule of thumb, as is the next
_TOKENS_PER_HAN = 0.6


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


def cost(usage: Usage, price: Price | None) -> float:
    if price is None:
        return 0
    cached_price = price.input if price.cached_input is None else price.cached_input
    fresh = usage.input - usage.cached_input
    return (
        fresh * price.input + usage.cached_input * cached_price + usage.output * price.output
    ) / 1e6


def most_usage(messages: Sequence[Turn], max_tokens: int) -> Usage:
    """A bound that needs no tokenizer: a token is at least one byte long."""
    size = sum(len(message["content"].encode()) + _TEMPLATE_TOKENS for message in messages)
    return Usage(input=size, output=max_tokens)


def likely_input(messages: Sequence[Turn]) -> int:
    return likely_tokens("".join(message["content"] for message in messages))


def likely_tokens(text: str) -> int:
    narrow = len(text.encode("ascii", "ignore"))
    return round(narrow * _TOKENS_PER_ASCII + (len(text) - narrow) * _TOKENS_PER_HAN)
