"""Small textbook intervals and corrections."""

from collections.abc import Sequence

from scipy.special import betaincinv, stdtrit


def clopper_pearson(successes: int, n: int, level: float = 0.95) -> tuple[float, float]:
    tail = (1 - level) / 2
    low = betaincinv(successes, n - successes + 1, tail) if successes else 0.0
    high = betaincinv(successes + 1, n - successes, 1 - tail) if successes < n else 1.0
    return float(low), float(high)


def t_interval(estimate: float, se: float, df: float, level: float = 0.95) -> tuple[float, float]:
    half_width = float(stdtrit(df, (1 + level) / 2)) * se
    return estimate - half_width, estimate + half_width


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [0.0] * len(p_values)
    largest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=lambda i: p_values[i])):
        largest = max(largest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(largest, 1.0)
    return adjusted
