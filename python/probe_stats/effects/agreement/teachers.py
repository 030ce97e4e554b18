"""People beside each other, and beside the judges on the same essays."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import combinations, product

import numpy as np
import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Row
from probe_stats.effects.agreement.measures import measure_agreement
from probe_stats.effects.fit.cautions import direction, judges_differ
from probe_stats.effects.fit.design import TEACHERS, Contrast, Design
from probe_stats.effects.fit.paired import fit_paired

_FIGURES = ("estimate", "ci_low", "ci_high")
_PARTS = ("judge", "teachers", "difference")
COMPARISON_COLUMNS = [
    *("judge", "condition", "n_essays"),
    *(f"{part}_{figure}" for part in _PARTS for figure in _FIGURES),
    *("direction", "check"),
    *(f"{part}_ci_method" for part in _PARTS),
]
AGREEMENT_COLUMNS = [
    *("teacher", "other", "n_essays", "qwk", "ci_low", "ci_high", "correlation", "smd"),
]


def against_teachers(
    design: Design, effects: Sequence[Row]
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """Each judge's effect on the teachers' essays, the teachers' own of `effects`, and the gap.

    The gap is pooled as the teachers' effect is: each teacher is paired with the judge, and has
    the same weight. Also returns the checks of these fits.
    """
    people, contrasts = TEACHERS if len(design.teachers) > 1 else design.teachers[0], []
    for condition in design.varied:
        plus, minus, present = (design.against_baseline(condition, w) for w in (1, -1, 0))
        contrasts.append(
            Contrast(f"{condition}, same essays", design.machines, plus, design.teachers, present)
        )
        for judge in design.machines:
            # NaN unless all of a pool's judges have the pair, so that they too weigh the same.
            whole = 0 * np.sum([design.means(judge, name) for name in plus], axis=(0, 2))
            name, members = f"{condition}, against {judge}", design.members[judge]
            contrasts.append(Contrast(name, [people], minus, members, plus, whole, all_essays=True))
    fitted = fit_paired(design, None, contrasts)
    found = {
        (r["judge"], r["condition"]): r for r in (*effects, *fitted.effects.to_dict("records"))
    }
    rows = []
    for condition, judge in product(design.varied, design.machines):
        keys = [
            (judge, f"{condition}, same essays"),
            (people, condition),
            (people, f"{condition}, against {judge}"),
        ]
        if all(key in found for key in keys):
            mixed = any(is_mixed(design, effects, name, condition) for name in (judge, people))
            rows.append(_comparison(judge, condition, mixed, *map(found.__getitem__, keys)))
    return pd.DataFrame(rows, columns=COMPARISON_COLUMNS), [fitted.checks]


def far_apart(design: Design, effects: Sequence[Row], pool: str, condition: str) -> list[Row]:
    """The lowest and the highest effect of a pool's members, if they clearly differ."""
    own = {row["judge"]: row for row in effects if row["condition"] == condition}
    members = [own[name] for name in design.pools.get(pool, ()) if name in own]
    if (
        pool in own
        and members
        and (judges_differ(own[pool]) or {1, -1} <= {*map(direction, members)})
    ):
        return [end(members, key=lambda row: row["estimate"]) for end in (min, max)]
    return []


def is_mixed(design: Design, effects: Sequence[Row], pool: str, condition: str) -> bool:
    """Whether they differ in sign too, so that their mean has no direction to report."""
    ends = far_apart(design, effects, pool, condition)
    return bool(ends and ends[0]["estimate"] < 0 < ends[1]["estimate"])


def _comparison(judge: str, condition: str, mixed: bool, *fits: Row) -> Row:
    signs = direction(fits[0]) * direction(fits[1])
    return {
        "judge": judge,
        "condition": condition,
        "n_essays": fits[0]["n_essays"],
        **{
            f"{part}_{figure}": fit[figure]
            for part, fit in zip(_PARTS, fits, strict=True)
            for figure in (*_FIGURES, "ci_method")
        },
        "direction": "mixed" if mixed else {1: "same", -1: "opposite", 0: "not shown"}[signs],
        "check": checks.worst_check(fit["check"] for fit in fits),
    }


def between_teachers(design: Design, scale: tuple[float, float]) -> pd.DataFrame:
    """On the originals alone: an essay's other versions would count it several times."""
    scores = {name: design.means(name, design.baseline)[:, 0] for name in design.teachers}
    rows = [
        {"teacher": a, "other": b}
        | asdict(measure_agreement(scores[a], scores[b], scale, tasks=design.tasks))
        for a, b in combinations(scores, 2)
    ]
    return pd.DataFrame(rows, columns=AGREEMENT_COLUMNS)


def against_humans(
    design: Design, human_scores: Mapping[str, float], scale: tuple[float, float]
) -> pd.DataFrame:
    """On the originals: each judge's mean score against the human one, and its calls' spread."""
    human = [human_scores.get(essay) for essay in design.essays]
    rows = []
    for judge in (name for name in design.judges if name not in design.teachers):
        calls = pd.Series(design.repeats(judge, design.baseline).ravel()).dropna()
        if calls.empty:
            continue
        means = design.means(judge, design.baseline)[:, 0].clip(*scale)
        found = asdict(measure_agreement(human, means, scale, tasks=design.tasks))
        counts = calls.value_counts().sort_index()
        rows.append(
            {
                "judge": judge,
                **{name: found[name] for name in AGREEMENT_COLUMNS[2:]},
                "n_calls": len(calls),
                "n_levels": len(counts),
                "mean": calls.mean(),
                "sd": calls.std(),
                "lowest": calls.min(),
                "highest": calls.max(),
                "modal_score": counts.idxmax(),
                "modal_share": counts.max() / len(calls),
            }
        )
    return pd.DataFrame(rows)
