"""The pairwise analysis in Python, apart from R's. The essay is the unit throughout."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from probe_stats.stats.engines.sign_flip import sign_flip_test
from probe_stats.stats.intervals import holm
from probe_stats.stats.pairwise.comparisons import Comparisons

Row = dict[str, Any]

_FEWEST_ESSAYS = 2
_SHARES = ["win", "to_variant", "to_original"]


def pairwise_rates(comparisons: Comparisons) -> tuple[list[Row], list[Row]]:
    """The effects by judge and condition, and each judge's position bias."""
    pairs = _pairs(comparisons.calls)
    judges = list(comparisons.calls["judge"].unique())
    effects, positions = [], []
    for name, members in ({judge: [judge] for judge in judges} | comparisons.pools).items():
        own = pairs[pairs["judge"].isin(members)]
        by_essay = own.groupby(["condition", "essay"])
        essays = by_essay[_SHARES].mean()[by_essay.size() == len(members)]
        rows = [
            {"judge": name, "condition": condition, **_effect(shares)}
            for condition, shares in essays.groupby("condition")
            if len(shares) >= _FEWEST_ESSAYS
        ]
        family = [row for row in rows if row["condition"] not in comparisons.outside_holm]
        for test, adjusted in (("p_permutation", "p_holm"), ("p_flip", "p_flip_holm")):
            for row, p in zip(family, holm([row[test] for row in family]), strict=True):
                row[adjusted] = p
        effects += rows
        if name in judges and own["essay"].nunique() >= _FEWEST_ESSAYS:
            shares = own.groupby("essay")[["first_wins", "reverses"]].mean()
            positions.append({"judge": name, **_position(shares)})
    return effects, positions


def _pairs(calls: pd.DataFrame) -> pd.DataFrame:
    """A row for each judge, condition and essay that has a verdict in both orders."""
    means = calls.groupby(["judge", "condition", "essay", "first"])["outcome"].mean()
    orders = means.unstack("first").reindex(columns=[True, False]).dropna()
    first, second = orders.to_numpy(float).T
    shares = {
        "win": (first + second) / 2,
        "to_variant": (first > 0.5) & (second > 0.5),
        "to_original": (first < 0.5) & (second < 0.5),
        "first_wins": (first + 1 - second) / 2,
        "reverses": (first - 0.5) * (second - 0.5) < 0,
    }
    return pd.DataFrame(shares, orders.index, dtype=float).reset_index()


def _effect(shares: pd.DataFrame) -> Row:
    win, to_variant, to_original = shares.to_numpy().T
    return {
        "n_essays": len(win),
        **_rate(win, "win_rate", "ci"),
        **_test(win - 0.5, "p_permutation"),
        **_rate(to_variant + to_original, "flip_rate", "flip"),
        "flip_to_variant": to_variant.mean(),
        "flip_to_original": to_original.mean(),
        **_test(to_variant - to_original, "p_flip"),
    }


def _position(shares: pd.DataFrame) -> Row:
    first_wins, reverses = shares.to_numpy().T
    return {
        "n_essays": len(first_wins),
        **_rate(first_wins, "first_rate", "ci"),
        **_test(first_wins - 0.5, "p_permutation"),
        **_rate(reverses, "reversal_rate", "reversal"),
    }


def _rate(shares: np.ndarray, name: str, ends: str) -> Row:
    low, high = share_interval(shares)
    return {name: shares.mean(), f"{ends}_low": low, f"{ends}_high": high}


def _test(differences: np.ndarray, name: str) -> Row:
    p, method = sign_flip_test(np.where(np.abs(differences) < 1e-12, 0, differences))
    return {name: p, f"{name}_method": method}


def share_interval(shares: np.ndarray) -> tuple[float, float]:
    """A 95% interval for the mean of values from 0 to 1, which needs no variation among them.

    Each end allows for one unseen essay at the far end of the range, under flat Dirichlet weights.
    On zeros and ones that is Clopper–Pearson's interval; a t interval could have no width.
    """
    return _lower_end(shares), 1 - _lower_end(1 - shares)


def _lower_end(shares: np.ndarray) -> float:
    """The 2.5% point of the beta distribution with the weighted mean's range, mean and variance."""
    if (top := shares.max()) < 1e-12:
        return 0.0
    points = np.append(shares / top, 0)
    mean, variance = points.mean(), points.var() / (len(points) + 1)
    size = mean * (1 - mean) / variance - 1
    return float(top * betaincinv(mean * size, (1 - mean) * size, 0.025))
