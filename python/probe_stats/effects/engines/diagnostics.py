"""Signs that an effect cannot be read at face value. R/diagnostics.R is its R twin.

`before` and `after` are one judge's calls: a row for each essay, with NaN after its last call.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import fdtrc, stdtr

from probe_stats.core.checks import Row
from probe_stats.effects.engines.inference import mean_effect

_MOST_SPLITS = 1_000


def score_step(before: np.ndarray) -> float:
    """The usual gap between neighbouring scores that a judge gives; 1 if it gives only one."""
    gaps = np.diff(np.unique(before[np.isfinite(before)]))
    return float(np.median(gaps)) if gaps.size else 1.0


def usual_move(before: np.ndarray, between_judges: bool = False) -> float:
    """A step of the judge's scores. Scores that have no steps count a tenth of their SD as one.

    Between judges, one's rare large moves can offset the other's steady small ones. So there two
    steps count as at least 1.5 SD.
    """
    scores = before[np.isfinite(before)]
    spread = float(scores.std()) if scores.size else 0
    return max(score_step(before), 0.75 * spread if between_judges else spread / 10)


def chance_of_moving(
    before: np.ndarray, after: np.ndarray, noise: float, grade: Callable[[Any], Any] = np.asarray
) -> np.ndarray:
    """For each essay, how often its two means, or their grades, differ when its calls are shuffled.

    Calls that agree within both versions show no noise, so they give 0. A single call in each
    version says nothing of the noise, and gives NaN.
    """
    first, second = (np.isfinite(calls).sum(axis=1) for calls in (before, after))
    chance = np.full(len(before), np.nan)
    for a, b in set(zip(first.tolist(), second.tolist(), strict=True)):
        if min(a, b) > 0 and a + b > 2:
            essays = (first == a) & (second == b)
            x, y = before[essays, :a], after[essays, :b]
            calls, splits = np.sort(np.hstack([x, y])), _splits(a, b)
            gaps = grade(calls @ splits.clip(0)) - grade(calls @ (-splits).clip(0))
            noisy = np.maximum(np.ptp(x, axis=1), np.ptp(y, axis=1)) > noise
            chance[essays] = noisy * (np.abs(gaps) > noise).mean(axis=1)
    return chance


@cache
def _splits(a: int, b: int) -> np.ndarray:
    """A column for each way to split the calls in two: the weights of its gap between means."""
    n = a + b
    if math.comb(n, a) <= _MOST_SPLITS:
        chosen = np.array(list(combinations(range(n), a)))
    else:  # a fixed scramble, so that both engines take the same sample of the splits
        scramble = np.sin(np.arange(1.0, n * _MOST_SPLITS + 1) ** 2).reshape(-1, n)
        chosen = np.argsort(scramble)[:, :a]
    weights = np.full((len(chosen), n), -1 / b)
    np.put_along_axis(weights, chosen, 1 / a, axis=1)
    return weights.T


def limit_shares(before: np.ndarray, after: np.ndarray, scale: tuple[float, float] | None) -> Row:
    """The share of scores at each end of the scale, in the version that has more of them there.

    Without a scale, the highest or lowest score seen counts if over half of the scores have it.
    """
    versions = [calls[np.isfinite(calls)] for calls in (before, after)]
    scores = np.concatenate(versions)
    limits = scale or (scores.min(), scores.max())
    return {
        name: max(float(np.mean(version == limit)) for version in versions)
        for name, limit in zip(("share_at_floor", "share_at_ceiling"), limits, strict=True)
        if scale or 0.5 < np.mean(scores == limit) < 1
    }


def compare_losses(baseline: np.ndarray, d: np.ndarray, noise: float) -> Row:
    """Each judge's lost pairs against its kept ones, on the baseline score."""
    found = []
    for scores, differences in zip(baseline.T, d.T, strict=True):
        paired = np.isfinite(differences)
        kept, lost = scores[paired], scores[np.isfinite(scores) & ~paired]
        if lost.size and np.ptp(everyone := np.concatenate([kept, lost])) > noise:
            centred, df = kept - kept.mean(), everyone.size - 2
            squares = centred @ centred + lost.size * lost.var()
            se = max(math.sqrt(squares / df * (1 / kept.size + 1 / lost.size)), noise)
            p = 2 * stdtr(df, -abs(kept.mean() - lost.mean()) / se)
            found.append((kept.mean(), lost.mean(), p))
    if not found:
        return {}
    kept, lost, p = np.array(found).T
    means = {"baseline_kept": kept[0], "baseline_lost": lost[0]} if d.shape[1] == 1 else {}
    return {**means, "p_loss": min(len(p) * p.min(), 1.0)}


def task_test(values: np.ndarray, task: np.ndarray, noise: float) -> Row:
    """The one-way F test of whether the effect varies between tasks."""
    _, task, sizes = np.unique(task, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(values) or np.ptp(values) <= noise:
        return {}
    means = np.bincount(task, values) / sizes
    between, within = len(sizes) - 1, len(values) - len(sizes)
    error = max(((values - means[task]) ** 2).sum() / within, noise**2)
    f = float(sizes @ (means - values.mean()) ** 2 / between / error)
    return {"task_f": f, "p_task": float(fdtrc(between, within, f))}


def judges_test(d: np.ndarray, step: float, noise: float) -> Row:
    """Whether a pool's judges differ: the smallest p between any two, times the tests."""
    found = []
    for a, b in combinations(d.T, 2):
        gap = (a - b)[np.isfinite(a - b)]
        if len(gap) > 2:
            gap = np.where(np.abs(gap) > noise, gap, 0)
            found.append(mean_effect(gap[:, None], step, noise)["p_value"])
    return {"p_judges": min(len(found) * min(found), 1.0)} if found else {}
