"""The paired analysis in Python: its own means, pairs, models and permutation tests."""

import math
from typing import Any

import numpy as np

from probe_stats.stats.design import Design, rounding_error
from probe_stats.stats.engines.random_intercept import fit_coefficient
from probe_stats.stats.engines.sign_flip import sign_flip_test
from probe_stats.stats.intervals import holm

FEWEST_PAIRS = 2

Row = dict[str, Any]


class LeftOut(Exception):
    """A contrast has no estimate; the message is the reason."""


def fit_effects(
    design: Design, thorough: bool = False
) -> tuple[dict[tuple[str, str], Row], dict[tuple[str, str], str]]:
    """The effects by judge and condition, and the reason for each one that is left out."""
    rows: dict[tuple[str, str], Row] = {}
    left_out: dict[tuple[str, str], str] = {}
    for judge in design.members:
        before = design.means(judge, design.baseline)
        family = []
        for condition in design.conditions:
            if condition == design.baseline:
                continue
            after = design.means(judge, condition)
            try:
                row = fit_contrast(before, after, judge in design.pools, thorough)
            except LeftOut as reason:
                left_out[judge, condition] = str(reason)
                continue
            squares = design.cut(design.cells.squares, judge, condition).sum()
            df = (design.cut(design.cells.calls, judge, condition) - 1).clip(0).sum()
            row["call_sd"] = math.sqrt(squares / df) if df else math.nan
            rows[judge, condition] = row
            if condition not in design.outside_holm:
                family.append(row)
        for row, p in zip(family, holm([row["p_permutation"] for row in family]), strict=True):
            row["p_holm"] = p
    return rows, left_out


def fit_contrast(
    before: np.ndarray, after: np.ndarray, pool: bool = False, thorough: bool = False
) -> Row:
    """One effect from essay-by-judge matrices of mean scores, NaN where a cell is lost.

    A model that cannot be fitted gives a row with `error` in place of its figures.
    """
    noise = rounding_error(before, after)
    d = after - before
    d[np.abs(d) <= noise] = 0
    pairs = np.isfinite(d).sum(axis=0)
    judges = pairs >= FEWEST_PAIRS
    if pool and judges.sum() < 2:
        raise LeftOut("fewer than two judges have enough pairs")
    if not judges.any():
        raise LeftOut(f"it has {pairs.max()} of the {FEWEST_PAIRS} complete pairs needed")
    block = np.ix_(np.isfinite(d[:, judges]).any(axis=1), judges)
    d, pairs = d[block], pairs[judges]
    before = np.where(np.isnan(d), np.nan, before[block])
    try:
        if pool:
            model = _fit_pooled(before, d, noise, thorough)
        else:
            model = _fit_pairs(before[:, 0], d[:, 0], noise, thorough)
    except (np.linalg.LinAlgError, ValueError) as error:
        model = {"error": str(error)}
    filled = np.nan_to_num(d)
    totals = filled @ np.round(4 * pairs.max() / pairs)
    p, method = sign_flip_test(np.where(np.abs(totals) <= 10 * noise, 0, totals))
    return {
        **model,
        "n_essays": len(d),
        "n_moved": int(filled.any(axis=1).sum()),
        "p_permutation": p,
        "permutation": method,
    }


def _fit_pairs(before: np.ndarray, d: np.ndarray, noise: float, thorough: bool) -> Row:
    if np.ptp(d) <= noise:
        return {"estimate": float(d.mean()), "degenerate": True}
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
        raise LeftOut("the judges share no essays, or too few to compare them")
    if additive:
        levelled = np.nanmean(d - coding @ offsets, axis=1)
        return _fit_pairs(np.nanmean(before, axis=1), levelled, 10 * noise, thorough)
    return fit_coefficient(y, np.column_stack([np.ones(len(y)), coding[judge]]), essay, 0, thorough)
