"""The card's own estimates. R/card.R is their R twin.

`calls` are one judge's scores of the originals: a row for each essay, with NaN after its last call.
`marks` are the teachers', with NaN for an essay that has none.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from probe_stats.core.checks import Row
from probe_stats.core.intervals import t_interval
from probe_stats.effects.engines.diagnostics import usual_move
from probe_stats.effects.engines.inference import mean_effect
from probe_stats.effects.fit.design import rounding_error


def mark_gap(calls: np.ndarray, marks: np.ndarray) -> Row:
    """The judge's score less the mark."""
    return _mean_of(_row_means(calls) - marks, calls)


def repeat_gap(calls: np.ndarray) -> Row:
    """How far apart two scores of one text are."""
    gaps = _row_means(np.column_stack([np.abs(a - b) for a, b in combinations(calls.T, 2)]))
    row = _mean_of(gaps, calls)
    return row | {"ci_low": max(row["ci_low"], 0), "n_moved": int((gaps > 0).sum())}


def group_gap(calls: np.ndarray, marks: np.ndarray, groups: np.ndarray, group: int) -> Row:
    """The points that a group gets beyond the others, for essays of the same quality.

    `groups` numbers the essays' groups from 0, and is NaN for an essay to leave out.

    Scores and marks both measure quality with error. So at equal marks a fair judge seems to
    favour the abler group, and at equal scores the weaker. The true slope of score on mark lies
    between those of the two regressions (Frisch's bounds), and the interval allows for any such.
    """
    kept = np.isfinite(groups)
    own, x = groups[kept].astype(int), np.array([marks, _row_means(calls)])[:, kept]
    inside, sizes, n = own == group, np.bincount(own), len(own)
    centred = x - np.array([np.bincount(own, values) / sizes for values in x])[:, own]
    # In what follows, the first column is of all the essays, and the others lack one each.
    products = np.array([centred[0] ** 2, centred[0] * centred[1], centred[1] ** 2])
    removed = np.insert(products * (sizes / (sizes - 1))[own], 0, 0, axis=1)
    of_marks, shared, of_scores = products.sum(axis=1, keepdims=True) - removed
    if shared.min() <= 1e-9 * products[[0, 2]].sum():  # the scores do not follow the marks
        return {"n_essays": int(inside.sum())}
    lead = _means_without(x, inside) - _means_without(x, ~inside)
    gaps = lead[1] - np.array([shared / of_marks, of_scores / shared]) * lead[0]
    counts = inside.sum(), n - inside.sum()
    rounding = usual_move(calls) * math.sqrt(sum(1 / count for count in counts) / 12)
    errors = np.maximum(np.sqrt((n - 1) * gaps[:, 1:].var(axis=1)), rounding)
    level = 1 - 0.05 / (len(sizes) if len(sizes) > 2 else 1)
    ends = np.array([t_interval(gaps[i, 0], errors[i], min(counts) - 1, level) for i in (0, 1)])
    return {
        "n_essays": int(counts[0]),
        "estimate": lead[1, 0] - math.sqrt(of_scores[0] / of_marks[0]) * lead[0, 0],
        **{"ci_low": ends.min(), "ci_high": ends.max()},
        **{"least": gaps[:, 0].min(), "most": gaps[:, 0].max()},
    }


def _means_without(x: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Each row's mean over the essays `among`: with all of them, and then without each essay."""
    sums, removed = x[:, among].sum(axis=1, keepdims=True), np.insert(x * among, 0, 0, axis=1)
    return (sums - removed) / (among.sum() - np.insert(among, 0, False))


def widened(effect: Row, among: int) -> float:
    """The lower end of an effect that may have been picked from `among`, by Bonferroni's rule.

    The pick favours a sample that has missed its rare losses. So the end also has Johnson's (1978)
    correction for a skewness of 1, which that sample would not show.
    """
    n, tail = effect["n_essays"], 1 - 0.025 / among
    multiple = stdtrit(n - 1, tail) + (2 * ndtri(tail) ** 2 + 1) / (6 * math.sqrt(n))
    reach = (effect["estimate"] - effect["ci_low"]) * multiple / stdtrit(n - 1, 0.975)
    return effect["estimate"] - reach


def largest(effects: Sequence[Row]) -> Row:
    """The largest of several effects, with an interval for the largest true one.

    Picking can only raise the estimate, so the lower end alone has to allow for it.
    """
    best = max(effects, key=lambda row: round(row["estimate"], 6))  # a tie goes to the first
    low = max(widened(row, len(effects)) for row in effects)
    return best | {"ci_low": low, "ci_high": max(row["ci_high"] for row in effects)}


def standardised(scores: np.ndarray) -> np.ndarray:
    """On this scale, QWK is the correlation."""
    return ((scores - scores.mean()) / (scores.std() if np.ptp(scores) else 1)).round(9)


def _row_means(x: np.ndarray) -> np.ndarray:
    return pd.DataFrame(x).mean(axis=1).to_numpy()


def _mean_of(values: np.ndarray, calls: np.ndarray) -> Row:
    d, noise = values[np.isfinite(values), None], rounding_error(calls)
    step = usual_move(calls, between_judges=True)  # large gaps may be rare
    return mean_effect(d * (np.abs(d) > noise), step, noise) | {"n_essays": len(d)}
