"""What a reader of the effects must know: what was lost and why, and which rows to doubt."""

from collections.abc import Iterator

import numpy as np

from probe_stats.errors import listed
from probe_stats.stats import checks
from probe_stats.stats.design import Design
from probe_stats.stats.engines.sign_flip import DRAWS, MONTE_CARLO
from probe_stats.stats.paired import PairedFit

_SPARSE = " is sparse, so its interval may be too narrow"


def effect_notes(design: Design, fitted: PairedFit) -> Iterator[str]:
    calls = design.calls
    if failed := int(calls["score"].isna().sum()):
        yield f"{failed:,} of {len(calls):,} calls have no score and count as failed."
    for (judge, condition), reason in fitted.left_out.items():
        people = set(design.members[judge]) <= set(design.teachers)
        if people and not design.cut(design.cells.listed, judge, condition).any():
            continue  # teachers are given only some conditions
        yield f"{_label(design, judge, condition)} is left out: {reason}."
    for row in fitted.effects.to_dict("records"):
        label = _label(design, row["judge"], row["condition"])
        if row["n_lost"] > 0 and row["judge"] not in design.pools:
            yield f"{label} lost {_losses(design, row['judge'], row['condition'])}."
        if row["check"] != checks.AGREE:
            yield f"{label} is marked {row['check']}: {row['check_detail']}."
        if row["sparse"] is True or row["check"] == checks.DEGENERATE:
            doubt = "" if row["check"] == checks.DEGENERATE else _SPARSE
            yield (
                f"{label}{doubt}: {row['n_moved']} of {row['n_essays']} essays moved "
                f"({row['share_moved']:.0%}; 95% CI {row['share_moved_low']:.0%} to "
                f"{row['share_moved_high']:.0%})."
            )
        if row["singular"] is True:
            yield f"{label} is singular: its essay variance is zero, and is left out of the model."
        if row["model"] == "essay means":
            yield f"{label} uses essay means: the judges' differences match up to a constant."
        if row["permutation"] == MONTE_CARLO:
            yield f"{label} has a Monte Carlo permutation p ({DRAWS:,} draws), not an exact one."


def _label(design: Design, judge: str, condition: str) -> str:
    return condition if len(design.judges) == 1 else f"{condition} ({judge})"


def _losses(design: Design, judge: str, condition: str) -> str:
    expected = design.expected(judge, condition)[:, 0]
    before, after = (np.isnan(design.means(judge, c)[:, 0]) for c in (design.baseline, condition))
    reasons = {design.baseline: expected & before, condition: expected & after & ~before}
    parts = [
        f"no {name} score for {listed(np.array(design.essays, object)[lost], 3)}"
        for name, lost in reasons.items()
        if lost.any()
    ]
    return f"{(expected & (before | after)).sum()} of {expected.sum()} pairs: {'; '.join(parts)}"
