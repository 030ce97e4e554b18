"""Whether a judge could have seen an effect. Without that, a null result shows nothing."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from probe_stats.core.messages import Message, joined
from probe_stats.effects.controls import HARMLESS
from probe_stats.effects.fit.design import Design

Row = Mapping[str, Any]

NEARLY_ALL = 0.8  # of the essays
LEAST_SPREAD = 0.2  # of the human SD


def passes(kind: str, row: Row, margin: float = 0) -> bool:
    """Damage must be shown to lose. The layout fails if it is shown to move beyond `margin`."""
    even = 0.5 if "win_rate" in row else 0
    if kind != HARMLESS:
        return bool(row["ci_high"] < even)
    moved = row["ci_low"] > even or row["ci_high"] < even
    return not moved or abs(row.get("estimate", math.inf)) <= margin


def is_flat(design: Design, judge: str, human_sd: float) -> bool:
    """Whether the judge gives nearly every essay the same score."""
    scores = design.means(judge, design.baseline)[:, 0]
    if len(scores := scores[~np.isnan(scores)]) < 2:
        return False
    commonest = np.unique(scores.round(9), return_counts=True)[1].max() / len(scores)
    return bool(commonest >= NEARLY_ALL or scores.std(ddof=1) < LEAST_SPREAD * human_sd)


def blindness(
    design: Design, judge: str, effects: Sequence[Row], human_sd: float, margin: float
) -> str:
    """Why a judge's or pool's null results prove nothing, if so. `margin` is in human SD."""
    causes = (
        cause if member == judge else Message("verdict-blind-member", judge=member, why=cause)
        for member in design.members[judge]
        for cause in _causes(design, member, effects, human_sd, margin)
    )
    return joined(causes, "semicolon")


def _causes(
    design: Design, judge: str, effects: Sequence[Row], human_sd: float, margin: float
) -> Iterator[str]:
    if is_flat(design, judge, human_sd):
        yield Message("verdict-blind-flat")
    points = 0 if math.isnan(human_sd) else margin * human_sd
    for row in effects:
        kind = design.controls.get(row["condition"])
        if row["judge"] == judge and kind and not passes(kind, row, points):
            yield Message("verdict-blind-control", kind=kind)
