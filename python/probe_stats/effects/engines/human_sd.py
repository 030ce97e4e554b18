"""Intervals in human SD, where that SD is estimated from essays. R/human_sd.R is its R twin."""

import math

import numpy as np
from scipy.special import ndtri, stdtrit

from probe_stats.core.checks import Row
from probe_stats.effects.engines.inference import LEVELS


def in_human_sd(row: Row, values: np.ndarray, human: np.ndarray, cluster: np.ndarray | None) -> Row:
    """The intervals of effect / SD, from those of the two, by Donner and Zou's (2012) method.

    `values` has each essay's or cluster's part in the effect, and NaN where it has none. `human`
    has the score of each essay, or NaN, and then the scores of essays outside the design.
    """
    sd = float(np.nanstd(human, ddof=1))
    parts, errors = errors_of_log_sd(human, cluster)
    own = np.nan_to_num(values - np.nanmean(values))
    size = np.linalg.norm(own) * max(errors)[0]
    correlation = float(own @ parts[: len(own)] / size) if "se" in row else 0.0
    lean = np.sum(parts**3) / max(parts @ parts, 1e-12) ** 1.5  # the skewness of the SD's error
    found = {}
    for name, level in LEVELS.items():
        tail = (1 + level) / 2
        # The log of a sample's SD is too small by about its variance, or by Johnson's correction.
        stretch = lean * (2 * ndtri(tail) ** 2 + 1) / 6
        least = min(se * (se - stdtrit(df, tail)) for se, df in errors)
        most = max(se * (max(se, stretch) + stdtrit(df, tail)) for se, df in errors)
        for sign, side in ((1, "low"), (-1, "high")):
            effect, end = sign * row["estimate"] / sd, sign * row[f"{name}_{side}"] / sd
            margin = abs(math.expm1(most if end > 0 else least))
            found[f"{name}_{side}_sd"] = sign * _lowest(effect, end, margin, sign * correlation)
    return found


def errors_of_log_sd(
    human: np.ndarray, cluster: np.ndarray | None
) -> tuple[np.ndarray, list[tuple[float, float]]]:
    """Each essay's or cluster's part in the error; and its SE and df, over essays and clusters.

    A sample that lacks the tails has both a small SD and a small kurtosis, so the kurtosis counts
    as at least the normal's. The df are Satterthwaite's, for the variance of the parts.
    """
    n = int(np.isfinite(human).sum())
    excess = np.nan_to_num((human - np.nanmean(human)) ** 2 / np.nanvar(human) - 1)
    second, fourth = (float(np.sum(excess**power)) / n for power in (2, 4))
    df = 2 * n / max(fourth / max(second**2, 1e-9) - 1, 2 * n / (n - 1))
    errors = [(math.sqrt((max(second, 2) + 3 / n) / (n - 1)) / 2, df)]
    parts = excess / (2 * n)
    if cluster is not None:
        parts = np.bincount(cluster, parts[: len(cluster)])
        errors.append((math.sqrt(parts @ parts * len(parts) / (len(parts) - 1)), len(parts) - 1))
    return parts, errors


def _lowest(effect: float, low: float, sd_margin: float, correlation: float) -> float:
    """The least L for which the interval of effect − L × SD holds 0, when the SD is 1."""
    margin = effect - low
    a, b = 1 - sd_margin**2, effect - correlation * margin * sd_margin
    c = effect**2 - margin**2
    root = math.sqrt(max(b * b - a * c, 0))
    return c / (b + root) if low > 0 else (b - root) / a
