"""One paired effect in Python: its pairs, model and permutation test. R/pairs.R is its R twin."""

import math
from dataclasses import dataclass

import numpy as np

from probe_stats.core.checks import COEFFICIENT, Row
from probe_stats.core.messages import Message
from probe_stats.effects.engines import diagnostics, differences
from probe_stats.effects.engines.human_sd import in_human_sd
from probe_stats.effects.engines.inference import interval_and_p
from probe_stats.effects.engines.losses import jackknife_values
from probe_stats.effects.engines.random_intercept import fit_coefficient
from probe_stats.effects.engines.sign_flip import sign_flip_test
from probe_stats.effects.fit.design import Design, rounding_error

FEWEST_PAIRS = 2


class LeftOut(Exception):
    """A contrast has no estimate; its argument is the reason."""


@dataclass(frozen=True)
class Pairs:
    """One contrast's differences, for the judges with enough pairs and the essays that have one."""

    d: np.ndarray  # essay by judge
    units: np.ndarray  # the independent rows: `d` itself, or its clusters' means
    essays: np.ndarray  # masks over the design's essays and the contrast's judges
    judges: np.ndarray
    noise: float
    values: np.ndarray  # for every essay or cluster: its difference, or its jackknife value
    adjusted: np.ndarray  # for each judge, whether `values` allow for lost pairs


def pair(
    before: np.ndarray,
    after: np.ndarray,
    pool: bool = False,
    cluster: np.ndarray | None = None,
    baseline: np.ndarray | None = None,
) -> Pairs:
    """From essay-by-judge matrices of mean scores, NaN where a cell is lost.

    With `baseline`, the effect is that on all the essays that have a score there.
    """
    noise = rounding_error(before, after)
    d = after - before
    d[np.abs(d) <= noise] = 0
    units = d if cluster is None else differences.cluster_means(d, cluster)
    counts = np.isfinite(units).sum(axis=0)
    judges = counts >= FEWEST_PAIRS
    if pool and judges.sum() < 2:
        raise LeftOut(Message("fit-few-judges"))
    if not judges.any():
        code = "fit-few-pairs" if cluster is None else "fit-few-clusters"
        raise LeftOut(Message(code, n=counts.max(), needed=FEWEST_PAIRS))
    values, adjusted = units[:, judges], np.zeros(judges.sum(), bool)
    for place, j in enumerate(np.flatnonzero(judges)):
        own = (
            None if baseline is None else jackknife_values(d[:, j], baseline[:, j], cluster, noise)
        )
        if own is not None:
            values[:, place], adjusted[place] = own, True
    essays = np.isfinite(d[:, judges]).any(axis=1)
    d = d[np.ix_(essays, judges)]
    units = d if cluster is None else units[np.isfinite(units[:, judges]).any(axis=1)][:, judges]
    return Pairs(d, units, essays, judges, noise, values, adjusted)


def fit_contrast(before: np.ndarray, after: np.ndarray) -> Row:
    """One judge's effect and its tests, from columns of mean scores. It fits no mixed model."""
    pairs = pair(before, after, baseline=before)
    row = estimate_effect(pairs, diagnostics.usual_move(before))
    return row | permutation_figures(row, pairs)


def fit_row(design: Design, before: np.ndarray, pairs: Pairs, step: float, thorough: bool) -> Row:
    """The effect, with the mixed model's own figures for the checks."""
    try:
        model = _mixed_model(before, pairs, thorough)
    except (np.linalg.LinAlgError, ValueError) as error:
        model = {"error": str(error)}
    own = {f"model_{name}": model[name] for name in COEFFICIENT if name in model}
    holds = bool(own) and not model["singular"] and not pairs.adjusted.any()
    row = estimate_effect(pairs, step, model if holds else None, design.human, design.clusters)
    return {name: x for name, x in model.items() if name not in COEFFICIENT} | own | row


def estimate_effect(
    pairs: Pairs,
    step: float,
    model: Row | None = None,
    human: np.ndarray | None = None,
    cluster: np.ndarray | None = None,
) -> Row:
    """The estimate, its intervals and its p. Without a mixed `model`, they are in closed form."""
    used, clustered = np.isfinite(pairs.values).any(axis=1), pairs.units is not pairs.d
    counts = np.isfinite(pairs.units).sum(axis=0)
    free = counts - 1 - pairs.adjusted * (not clustered)
    row = model or differences.mean_of_judges(pairs.values[used], pairs.noise, free)
    if clustered and "df" in row:  # judges share a task's effect, so their df do not add up
        row["df"] = min(row["df"], float(free.min()))
    values = np.full(len(used), np.nan)
    values[used] = differences.contributions(pairs.values[used])[0]
    weight = differences.contributions(pairs.units)[1] * used.sum() / len(pairs.units)
    sparse = differences.is_sparse(pairs.d, 10 * pairs.noise)
    row = row | interval_and_p(values[used], row, step, weight, sparse, clustered)
    if pairs.adjusted.any() and row["ci_method"] == "t":
        row["ci_method"] = "jackknife"
    if human is not None:
        row |= in_human_sd(row, values, human, cluster)
    moved = int(np.nan_to_num(pairs.d).any(axis=1).sum())
    clusters = len(pairs.units) if clustered else math.nan
    return row | {"n_essays": len(pairs.d), "n_moved": moved, "n_clusters": clusters}


def permutation_figures(row: Row, pairs: Pairs) -> Row:
    """All the differences of one essay, or of one cluster, change sign together.

    Nothing if lost pairs have moved the estimate: the test is one of the complete pairs.
    """
    shift = row["estimate"] - np.nanmean(pairs.units, axis=0).mean()
    if abs(shift) > row.get("se", 0) / 4 + 10 * pairs.noise:
        return {}
    counts = np.isfinite(pairs.units).sum(axis=0)
    totals = np.nan_to_num(pairs.units) @ differences.judge_weights(counts)
    p, method = sign_flip_test(np.where(np.abs(totals) <= 10 * pairs.noise, 0, totals))
    return {"p_permutation": p, "permutation": method}


def _mixed_model(before: np.ndarray, pairs: Pairs, thorough: bool) -> Row:
    """The mixed model of the complete pairs. Empty where none applies."""
    if pairs.units is not pairs.d:
        return {}
    d, noise = pairs.d, pairs.noise
    before = np.where(np.isnan(d), np.nan, before[np.ix_(pairs.essays, pairs.judges)])
    if d.shape[1] > 1:
        return _fit_pooled(before, d, noise, thorough)
    return _fit_pairs(before[:, 0], d[:, 0], noise, thorough)


def _fit_pairs(before: np.ndarray, d: np.ndarray, noise: float, thorough: bool) -> Row:
    if np.ptp(d) <= noise:
        return {}
    n = len(d)
    y = np.concatenate([before, before + d]) - before.mean()
    x = np.column_stack([np.ones(2 * n), np.repeat([0.0, 1.0], n)])
    return fit_coefficient(y, x, np.tile(np.arange(n), 2), 1, thorough)


def _fit_pooled(before: np.ndarray, d: np.ndarray, noise: float, thorough: bool) -> Row:
    essay, judge = np.nonzero(np.isfinite(d))
    y = d[essay, judge]
    contrasts = d.shape[1] - 1
    coding = np.vstack([np.eye(contrasts), -np.ones(contrasts)])

    # What is left within essays once each judge has a constant of its own.
    seen = np.isfinite(d)
    x_within = coding[judge] - (seen @ coding / seen.sum(axis=1, keepdims=True))[essay]
    y_within = y - np.nanmean(d, axis=1)[essay]
    offsets, _, rank, _ = np.linalg.lstsq(x_within, y_within, rcond=1e-9)
    additive = np.abs(y_within - x_within @ offsets).max() <= 10 * noise
    if len(y) - len(d) - rank < 1 or (additive and rank < contrasts):
        raise LeftOut(Message("fit-few-shared"))
    # The mixed model gives every judge one variance. That is harmless only without gaps.
    if not seen.all():
        return {}
    if additive:
        levelled = np.nanmean(d - coding @ offsets, axis=1)
        return _fit_pairs(np.nanmean(before, axis=1), levelled, 10 * noise, thorough)
    x = np.column_stack([np.ones(len(y)), coding[judge]])
    return fit_coefficient(y, x, essay, 0, thorough)
