"""The pairwise analysis in Python, apart from R's. The unit is the essay, or the cluster."""

from collections.abc import Callable
from functools import cache
from math import comb
from operator import itemgetter

import numpy as np
import pandas as pd

from probe_stats.core.checks import Row
from probe_stats.effects.engines.holm import add_holm
from probe_stats.effects.engines.shares import share_interval, share_p
from probe_stats.effects.engines.sign_flip import sign_flip_test
from probe_stats.effects.pairwise.comparisons import Comparisons

_FEWEST_UNITS = 2
_SHARES = ["win", "to_variant", "to_original", "uneven"]


def pairwise_rates(comparisons: Comparisons) -> tuple[list[Row], list[Row]]:
    """The effects by judge and condition, and each judge's position bias."""
    pairs = _pairs(comparisons.calls)
    judges = list(comparisons.calls["judge"].unique())
    effects, positions = [], []

    def summary(essays: pd.DataFrame, figures: Callable[[np.ndarray], Row]) -> Row:
        units, counts = essays, {"n_essays": len(essays)}
        if comparisons.clusters:
            clusters = essays.index.get_level_values("essay").map(comparisons.clusters)
            units = essays.groupby(clusters).mean()
            counts["n_clusters"] = len(units)
        return counts | figures(units.to_numpy()) if len(units) >= _FEWEST_UNITS else {}

    for name, members in ({judge: [judge] for judge in judges} | comparisons.pools).items():
        own = pairs[pairs["judge"].isin(members)]
        by_essay = own.groupby(["condition", "essay"])
        essays = by_essay[_SHARES].mean()[by_essay.size() == len(members)]
        effects += [
            {"judge": name, "condition": condition, **row}
            for condition, shares in essays.groupby("condition")
            if (row := summary(shares, win_figures))
        ]
        shares = own.groupby("essay")[["first_wins", "reverses", "uneven"]].mean()
        if name in judges and (row := summary(shares, position_figures)):
            positions.append({"judge": name, "condition": "", **row})
    add_holm(effects, ["judge"], comparisons.outside_holm)
    add_holm(effects, ["judge"], comparisons.outside_holm, itemgetter("p_flip"), "p_flip_holm")
    return effects, positions


def _pairs(calls: pd.DataFrame) -> pd.DataFrame:
    """A row for each judge, condition and essay that has a verdict in both orders.

    A majority of three calls is surer than one call, so with position bias the order that has more
    calls would set a flip's direction. So the same number of calls is taken from each order.
    """
    verdicts = calls.dropna(subset="outcome")
    kinds = {outcome: verdicts["outcome"] == outcome for outcome in (1, 0.5, 0)}
    keys = [verdicts[key] for key in ("judge", "condition", "essay", "first")]
    orders = pd.DataFrame(kinds).groupby(keys).sum().unstack("first").swaplevel(axis=1)
    orders = orders.reindex(columns=pd.MultiIndex.from_product([[True, False], kinds])).dropna()
    counts = orders.to_numpy(int).reshape(-1, 2, 3)  # by pair, order, and win, tie or loss
    sizes = counts.sum(axis=2)
    first, second = (counts @ [1, 0.5, 0] / sizes).T
    uneven = sizes[:, 0] != sizes[:, 1]
    sizes[:] = sizes.min(axis=1, keepdims=True)
    ahead = np.vectorize(chance_ahead, [float])
    shares = {
        "win": (first + second) / 2,
        "to_variant": ahead(*counts.T, sizes.T).prod(axis=0),
        "to_original": ahead(*counts.T[::-1], sizes.T).prod(axis=0),
        "first_wins": (first + 1 - second) / 2,
        "reverses": (first - 0.5) * (second - 0.5) < 0,
        "uneven": uneven,
    }
    return pd.DataFrame(shares, orders.index, dtype=float).reset_index()


@cache
def chance_ahead(wins: int, ties: int, losses: int, size: int) -> float:
    """Among all ways to take `size` of these calls, the share with more wins than losses."""
    ways = sum(
        comb(wins, won) * comb(losses, lost) * comb(ties, size - won - lost)
        for won in range(min(wins, size) + 1)
        for lost in range(min(won, losses + 1, size - won + 1))
    )
    return ways / comb(wins + ties + losses, size)


def win_figures(shares: np.ndarray) -> Row:
    """With more calls in one order, the shares are skewed, and no sign-flip test is valid."""
    win, to_variant, to_original, uneven = shares.T
    row = {
        **_rate(win, "win_rate", "ci"),
        "p_value": share_p(win),
        **_rate(to_variant + to_original, "flip_rate", "flip"),
        "flip_to_variant": to_variant.mean(),
        "flip_to_original": to_original.mean(),
    }
    if uneven.any():
        return row | {"p_flip": share_p((1 + to_variant - to_original) / 2)}
    return row | _test(win - 0.5, "p_permutation") | _test(to_variant - to_original, "p_flip")


def position_figures(shares: np.ndarray) -> Row:
    first_wins, reverses, uneven = shares.T
    return {
        **_rate(first_wins, "first_rate", "ci"),
        "p_value": share_p(first_wins),
        **({} if uneven.any() else _test(first_wins - 0.5, "p_permutation")),
        **_rate(reverses, "reversal_rate", "reversal"),
    }


def _rate(shares: np.ndarray, name: str, ends: str) -> Row:
    low, high = share_interval(shares)
    return {name: shares.mean(), f"{ends}_low": low, f"{ends}_high": high}


def _test(differences: np.ndarray, name: str) -> Row:
    p, method = sign_flip_test(np.where(np.abs(differences) < 1e-12, 0, differences))
    return {name: p, f"{name}_method": method}
