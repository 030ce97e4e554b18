"""Small textbook intervals and corrections."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit


def clopper_pearson(successes: int, n: int, level: float = 0.95) -> tuple[float, float]:
    tail = (1 - level) / 2
    low = betaincinv(successes, n - successes + 1, tail) if successes else 0.0
    high = betaincinv(successes + 1, n - successes, 1 - tail) if successes < n else 1.0
    return float(low), float(high)


def t_interval(estimate: float, se: float, df: float, level: float = 0.95) -> tuple[float, float]:
    half_width = float(stdtrit(df, (1 + level) / 2)) * se
    return estimate - half_width, estimate + half_width


def t_test(estimate: float, se: float, df: float, suffix: str = "") -> dict[str, Any]:
    """With infinite `df`, such as a GLMM's, this is a z test."""
    low, high = t_interval(estimate, se, df)
    p = 2 * float(stdtr(df, -abs(np.divide(estimate, se))))
    test = {"se": se, "df": df, "ci_low": low, "ci_high": high, "p_value": p}
    return {name + suffix: figure for name, figure in test.items()}


def holm(p_values: Sequence[float]) -> list[float]:
    """Written out, because statsmodels' `multipletests` collects garbage at every call."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).tolist()


def tested_p(row: Mapping[str, Any]) -> float:
    """The p that Holm's method corrects: a finding must pass the permutation test and the interval.

    Below 0.001 both have passed, and the exact test is the better guide.
    """
    p = row.get("p_skew", row.get("p_value", math.nan))
    permutation = row.get("p_permutation", math.nan)
    return permutation if p < 0.001 and permutation >= 0 else float(np.fmax(p, permutation))
