"""The paired analysis in Python. R/effects.R and R/contrasts.R are its R twins.

An effect is the contrast of a condition with the baseline, and gets diagnostics as well.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from probe_stats.core.checks import Row
from probe_stats.effects.engines import diagnostics, differences
from probe_stats.effects.engines.holm import add_holm
from probe_stats.effects.engines.paired_statsmodels import (
    LeftOut,
    Pairs,
    fit_row,
    pair,
    permutation_figures,
)
from probe_stats.effects.fit.design import Contrast, Design


def fit_contrasts(
    design: Design, thorough: bool = False, contrasts: Sequence[Contrast] | None = None
) -> tuple[dict[tuple[str, str], Row], dict[tuple[str, str], str]]:
    """The effects, or else the contrasts, by judge and name; and why any is left out."""
    asked = contrasts
    if asked is None:
        asked = [
            Contrast(name, [judge], design.against_baseline(name))
            for judge in design.members
            for name in design.varied
        ]
    rows, left_out = {}, {}
    for contrast in asked:
        for judge in contrast.judges:
            try:
                row, pairs = _row(design, contrast, judge, thorough)
            except LeftOut as reason:
                left_out[judge, contrast.name] = reason.args[0]
                continue
            if contrasts is None:
                row |= _diagnostics(design, judge, contrast.name, pairs)
            rows[judge, contrast.name] = row | {"judge": judge, "condition": contrast.name}
    if contrasts is None:
        add_holm(rows.values(), ["judge"], design.outside_holm)
    return rows, left_out


def _row(design: Design, contrast: Contrast, judge: str, thorough: bool) -> tuple[Row, Pairs]:
    before, after = _sides(design, contrast, judge)
    baseline = _baseline(design, contrast, judge)
    pairs = pair(before, after, judge in design.pools, design.clusters, baseline)
    step = _step(design, contrast, np.array(design.members[judge], object)[pairs.judges].tolist())
    row = fit_row(design, before, pairs, step, thorough)
    return row | (permutation_figures(row, pairs) if _can_flip(contrast) else {}), pairs


def _sides(design: Design, contrast: Contrast, judge: str) -> np.ndarray:
    """The sums of the negative and of the positive terms, as two essay-by-judge matrices."""
    found = _weighted(design, [judge], contrast.weights)
    if contrast.others:
        theirs = _weighted(design, contrast.others, contrast.other_weights)
        count = np.isfinite(theirs).sum(axis=2, keepdims=True)
        found += np.nansum(theirs, axis=2, keepdims=True) / np.where(count > 0, count, np.nan)
    if contrast.offset is not None:
        found[0] += contrast.offset[:, None]
    return found


def _weighted(design: Design, judges: Sequence[str], weights: Mapping[str, float]) -> np.ndarray:
    cells = np.array([np.hstack([design.means(j, name) for j in judges]) for name in weights])
    signed = np.outer([-1, 1], list(weights.values())).clip(0)
    return (signed[:, :, None, None] * cells).sum(axis=1)


def _step(design: Design, contrast: Contrast, own: Sequence[str]) -> float:
    """How far the contrast moves when one variant's score moves by a step."""
    between = contrast.other_weights == {name: -w for name, w in contrast.weights.items()}
    return max(
        abs(weight) * diagnostics.usual_move(design.repeats(judge, design.baseline), between)
        for judges, weights in ((own, contrast.weights), (contrast.others, contrast.other_weights))
        for judge in judges
        for name, weight in weights.items()
        if name != design.baseline
    )


def _baseline(design: Design, contrast: Contrast, judge: str) -> np.ndarray | None:
    """The score by which lost pairs are allowed for: that of every judge in the contrast."""
    if not {*contrast.weights}.isdisjoint(design.outside_holm):
        return None  # a side arm has few essays by design
    one = {design.baseline: 1}
    among = None if contrast.offset is None or contrast.all_essays else 0 * contrast.offset
    return _sides(design, Contrast("", (), one, contrast.others, one, among), judge).sum(axis=0)


def _can_flip(contrast: Contrast) -> bool:
    """Whether swapping the conditions' labels only flips the sign, as the sign-flip test needs."""
    weights = np.sort(list(contrast.weights.values()))
    shifted = contrast.offset is not None and np.nan_to_num(contrast.offset).any()
    mirrored = np.allclose(weights, -weights[::-1], rtol=1e-8, atol=0)
    return mirrored and not shifted and not contrast.others


def _diagnostics(design: Design, judge: str, condition: str, pairs: Pairs) -> Row:
    squares = design.cut(design.cells.squares, judge, condition).sum()
    df = (design.cut(design.cells.calls, judge, condition) - 1).clip(0).sum()
    row = {"call_sd": math.sqrt(squares / df) if df else math.nan}
    judges = np.array(design.members[judge], object)[pairs.judges]
    step = max(diagnostics.usual_move(design.repeats(j, design.baseline), True) for j in judges)
    row |= diagnostics.judges_test(pairs.units, step, 10 * pairs.noise)

    versions = design.baseline, condition
    calls = [[design.repeats(j, version)[pairs.essays] for j in judges] for version in versions]
    chances = np.column_stack(
        [diagnostics.chance_of_moving(a, b, pairs.noise) for a, b in zip(*calls, strict=True)]
    )
    if (known := np.isfinite(chances).any(axis=1)).any():
        row["share_moved_by_chance"] = 1 - np.nanprod(1 - chances[known], axis=1).mean()
    paired = np.isfinite(pairs.d)
    first, second = (
        np.concatenate([own[paired[:, j]].ravel() for j, own in enumerate(version)])
        for version in calls
    )
    row |= diagnostics.limit_shares(first, second, design.scale)

    if condition not in design.outside_holm:
        before, after = (design.means(judge, version)[:, pairs.judges] for version in versions)
        row |= diagnostics.compare_losses(before, after - before, pairs.noise)
    if design.tasks is not None:
        values = differences.contributions(pairs.d)[0]
        row |= diagnostics.task_test(values, design.tasks[pairs.essays], 10 * pairs.noise)
    return row
