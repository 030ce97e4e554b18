"""The effect on all essays when some have lost their pair. R/losses.R is its R twin.

The mean difference is moved, along its regression on the baseline score, from the essays that have
a pair to all that have that score. Across clusters, the slope is the one within clusters.
"""

import numpy as np

FEWEST_TO_ADJUST = 3  # pairs; a line through two has no error to show


def jackknife_values(
    d: np.ndarray, baseline: np.ndarray, cluster: np.ndarray | None, noise: float
) -> np.ndarray | None:
    """For one judge: a value for each essay or cluster, or NaN for one that plays no part.

    Their mean is the adjusted effect, and the SE of that mean is its jackknife SE. None if there
    is nothing to adjust.
    """
    scored = np.isfinite(baseline)
    kept = scored & np.isfinite(d)
    if not FEWEST_TO_ADJUST <= kept.sum() < scored.sum() or np.ptp(baseline[kept]) <= noise:
        return None
    x = np.where(scored, baseline - baseline[kept].mean(), 0)
    y = np.where(kept, d, 0)
    sums = np.array([scored, x, kept, kept * x, y, kept * x * x, x * y], float)
    if cluster is not None:
        sums = np.array([np.bincount(cluster, row) for row in sums])
    used = sums[0 if cluster is None else 2] > 0
    parts = sums[:, used]
    if cluster is not None:  # each cluster counts once, and has its own line's height
        parts = np.vstack([np.ones(used.sum()), _line(parts)])
    total = parts.sum(axis=1, keepdims=True)
    samples = np.hstack([total, total - parts])  # all the units, and then all but each
    if cluster is None:
        mean, shift, squares, products = _line(samples)
    else:
        (mean, shift), (squares, products) = samples[1:3] / samples[0], samples[3:]
    varies = squares > 1e-9 * (x[kept] @ x[kept])
    estimates = mean + shift * products / np.where(varies, squares, np.inf)
    values = np.full(len(used), np.nan)
    values[used] = estimates[0] + (used.sum() - 1) * (estimates[1:].mean() - estimates[1:])
    return values


def _line(sums: np.ndarray) -> np.ndarray:
    """The pairs' mean difference, their distance from all essays, and the slope's two parts."""
    essays, all_x, pairs, x, y, xx, xy = sums
    return np.array([y / pairs, all_x / essays - x / pairs, xx - x * x / pairs, xy - x * y / pairs])
