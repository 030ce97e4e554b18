"""What a request can cost at most, what it is likely to cost, and what it did cost."""

from collections.abc import Sequence

from probe_stats.collect.calls import Usage
from probe_stats.collect.judges.settings import Price
from probe_stats.collect.llm.providers import Turn

_TEMPLATE_TOKENS = 64  # the roles and separators that a server wraps round one message
_TOKENS_PER_ASCII = 0.3  # DeepSeek's rule of thumb, as is the next
_TOKENS_PER_HAN = 0.6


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
    text = "".join(message["content"] for message in messages)
    narrow = len(text.encode("ascii", "ignore"))
    return round(narrow * _TOKENS_PER_ASCII + (len(text) - narrow) * _TOKENS_PER_HAN)
