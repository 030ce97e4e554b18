"""Weighted sums of each essay's cell means, fitted in Python. R/contrasts.R is its R twin."""

from collections.abc import Mapping, Sequence

import numpy as np

from probe_stats.effects.engines.diagnostics import usual_move
from probe_stats.effects.engines.paired_statsmodels import (
    LeftOut,
    Row,
    fit_row,
    pair,
    permutation_figures,
)
from probe_stats.effects.fit.design import Contrast, Design


def fit_contrasts(
    design: Design, contrasts: Sequence[Contrast], thorough: bool = False
) -> tuple[dict[tuple[str, str], Row], dict[tuple[str, str], str]]:
    """The rows by judge and name, and the reason for each one that is left out."""
    rows, left_out = {}, {}
    for contrast in contrasts:
        for judge in contrast.judges:
            try:
                rows[judge, contrast.name] = _row(design, contrast, judge, thorough)
            except LeftOut as reason:
                left_out[judge, contrast.name] = reason.args[0]
    return rows, left_out


def sides(design: Design, contrast: Contrast, judge: str) -> np.ndarray:
    """The sums of the negative and of the positive terms, as two essay-by-judge matrices."""
    found = _weighted(design, [judge], contrast.weights)
    if contrast.others:
        theirs = _weighted(design, contrast.others, contrast.other_weights)
        count = np.isfinite(theirs).sum(axis=2, keepdims=True)
        found += np.nansum(theirs, axis=2, keepdims=True) / np.where(count > 0, count, np.nan)
    if contrast.offset is not None:
        found[0] += contrast.offset[:, None]
    return found


def _step(design: Design, contrast: Contrast, own: Sequence[str]) -> float:
    """How far the contrast moves when one variant's score moves by a step."""
    between = contrast.other_weights == {name: -w for name, w in contrast.weights.items()}
    return max(
        abs(weight) * usual_move(design.repeats(judge, design.baseline), between)
        for judges, weights in ((own, contrast.weights), (contrast.others, contrast.other_weights))
        for judge in judges
        for name, weight in weights.items()
        if name != design.baseline
    )


def _weighted(design: Design, judges: Sequence[str], weights: Mapping[str, float]) -> np.ndarray:
    cells = np.array([np.hstack([design.means(j, name) for j in judges]) for name in weights])
    signed = np.outer([-1, 1], list(weights.values())).clip(0)
    return (signed[:, :, None, None] * cells).sum(axis=1)


def _baseline(design: Design, contrast: Contrast, judge: str) -> np.ndarray | None:
    """The score by which lost pairs are allowed for: that of every judge in the contrast."""
    if not {*contrast.weights}.isdisjoint(design.outside_holm):
        return None  # a side arm has few essays by design
    one = {design.baseline: 1}
    among = None if contrast.offset is None or contrast.all_essays else 0 * contrast.offset
    totals = sides(design, Contrast("", (), one, contrast.others, one, among), judge)
    return totals.sum(axis=0)


def _can_flip(contrast: Contrast) -> bool:
    """Whether swapping the conditions' labels only flips the sign, as the sign-flip test needs."""
    weights = np.sort(list(contrast.weights.values()))
    shifted = contrast.offset is not None and np.nan_to_num(contrast.offset).any()
    mirrored = np.allclose(weights, -weights[::-1], rtol=1e-8, atol=0)
    return mirrored and not shifted and not contrast.others


def _row(design: Design, contrast: Contrast, judge: str, thorough: bool) -> Row:
    before, after = sides(design, contrast, judge)
    baseline = _baseline(design, contrast, judge)
    pairs = pair(before, after, judge in design.pools, design.clusters, baseline)
    step = _step(design, contrast, np.array(design.members[judge])[pairs.judges].tolist())
    row = fit_row(design, before, pairs, step, thorough)
    return row | permutation_figures(row, pairs) if _can_flip(contrast) else row
