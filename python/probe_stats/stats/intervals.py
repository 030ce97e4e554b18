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
    from statsmodels.stats.multitest import multipletests

    if len(p_values) < 2:  # multipletests collects garbage at every call, which is slow
        return list(p_values)
    return [float(p) for p in multipletests(p_values, method="holm")[1]]
