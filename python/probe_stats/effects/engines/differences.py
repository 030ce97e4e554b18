"""What Python computes from the differences in closed form. R/differences.R is its R twin.

`d` has a row for each essay (or cluster) and a column for each judge, with NaN for a lost pair.
"""

import math

import numpy as np

from probe_stats.core.checks import Row
from probe_stats.core.intervals import t_test
from probe_stats.effects.fit.design import SPARSE_BELOW


def mean_of_judges(d: np.ndarray, noise: float, free: np.ndarray | None = None) -> Row:
    """The mean of the judges' means, with a sandwich SE clustered by row and Welch's df.

    Each judge has a variance of its own. Without gaps this is the t test on the rows' means.
    `free` has each judge's df, if they are not its rows less 1.
    """
    n, means = np.isfinite(d).sum(axis=0), np.nanmean(d, axis=0)
    parts = np.nan_to_num(d - means) / (len(n) * np.sqrt(n * (n - 1)))
    estimate, se = float(means.mean()), float(np.linalg.norm(parts.sum(axis=1)))
    if se <= noise:
        return {"estimate": estimate, "degenerate": True}
    own, free = (parts**2).sum(axis=0), n - 1 if free is None else free
    df = float(min(own.sum() ** 2 / (own**2 / free).sum(), len(d) - 1))
    return {"estimate": estimate, **t_test(estimate, se, df)}


def contributions(d: np.ndarray) -> tuple[np.ndarray, float]:
    """One value a row, whose mean is the mean of the judges' means; and a row's largest weight."""
    seen, means = np.isfinite(d), np.nanmean(d, axis=0)
    weights = len(d) / (len(means) * seen.sum(axis=0))
    return means.mean() + np.nan_to_num(d - means) @ weights, float((seen @ weights).max())


def judge_weights(pairs: np.ndarray) -> np.ndarray:
    """Whole numbers, as the exact test needs, that weigh the judges' means equally.

    They are refined until their error is small beside an SE. Otherwise judges with opposite
    effects would add up to an effect.
    """
    ideal, scale, allowed = pairs.max() / pairs, 4, 0.2 / math.sqrt(pairs.max())
    while np.abs(np.round(scale * ideal) / (scale * ideal) - 1).max() > allowed:
        scale += 1
    return np.round(scale * ideal)


def is_sparse(d: np.ndarray, noise: float) -> bool:
    """Whether too few essays moved, or moved unlike the rest, to show the spread."""

    def few(part: np.ndarray) -> bool:
        moved = (np.abs(part) > 0).any(axis=1).sum()
        medians = [np.median(column[np.isfinite(column)]) for column in part.T]
        unlike = (np.abs(part - medians) > noise).any(axis=1).sum()
        return bool(moved < SPARSE_BELOW or unlike < min(SPARSE_BELOW, len(part) / 2))

    # A judge with few of a pool's essays carries most of its variance.
    own = (column[np.isfinite(column), None] for column in d.T)
    return few(d) or any(few(part) for part in own if 2 * len(part) <= len(d))


def cluster_means(d: np.ndarray, cluster: np.ndarray) -> np.ndarray:
    """A row for each cluster, numbered from 0, in place of a row for each essay."""
    counts, sums = (
        np.column_stack([np.bincount(cluster, column) for column in values.T])
        for values in (np.isfinite(d), np.nan_to_num(d))
    )
    return sums / np.where(counts > 0, counts, np.nan)
