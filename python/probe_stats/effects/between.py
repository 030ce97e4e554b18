"""An effect in one study less the same in another, in both engines. R/between.R is its R twin.

One design holds both studies. Their judges have different names, and an essay that they share has
one id.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from probe_stats.core.checks import Row
from probe_stats.effects.engines import differences
from probe_stats.effects.engines.diagnostics import usual_move
from probe_stats.effects.engines.inference import interval_and_p
from probe_stats.effects.engines.paired_lme4 import codes, start
from probe_stats.effects.engines.paired_statsmodels import LeftOut, Pairs, estimate_effect, pair
from probe_stats.effects.fit.design import Design
from probe_stats.effects.questions.answers import Answer, closed_form


@dataclass(frozen=True)
class Side:
    """One study's effect: the mean over these judges of their mean difference in the condition."""

    judges: Sequence[str]
    condition: str


def fit_between(
    design: Design, questions: Sequence[tuple[Side, Side]], step: float | None = None
) -> tuple[dict[int, Row], pd.DataFrame]:
    """The row of each question that has one, by its place, and the checks with that `place`.

    `step` is how far a score moves at a time. By default it is taken from the baseline's scores.
    """
    judge, condition = codes(design.judges), codes(design.conditions)
    coded = [
        {
            "name": str(place),
            "sides": [
                {"judges": [judge[j] for j in side.judges], "condition": condition[side.condition]}
                for side in sides
            ],
            "step": step,
        }
        for place, sides in enumerate(questions, 1)
    ]
    names = [str(place) for place in range(len(questions))]
    wait = start(design, "bridge_between", names, questions=coded)
    python = {}
    for name, sides in zip(names, questions, strict=True):
        try:
            python[design.judges[0], name] = _row(design, sides, step)
        except LeftOut:
            continue
    found, counts = Answer(design), ("n_a", "n_b", "n_shared", "estimate_a", "estimate_b")
    rows = found.checked(wait(), python, partial(closed_form, counts))
    compared = found.checks[0].drop(columns="judge")
    compared["place"] = compared.pop("condition").astype(int)
    return {int(name): row for (_, name), row in rows.items()}, compared


def _row(design: Design, sides: Sequence[Side], step: float | None) -> Row:
    studies, scored = [], []
    for side in sides:
        before, after = (
            np.hstack([design.means(judge, name) for judge in side.judges])
            for name in (design.baseline, side.condition)
        )
        baseline = None if side.condition in design.outside_holm else before
        studies.append(pairs := pair(before, after, len(side.judges) > 1, baseline=baseline))
        scored += [judge for judge, kept in zip(side.judges, pairs.judges, strict=True) if kept]
    step = step or max(usual_move(design.repeats(judge, design.baseline)) for judge in scored)
    return effect_difference(studies[0], studies[1], step)


def effect_difference(a: Pairs, b: Pairs, step: float) -> Row:
    """Each effect is the mean of its `values`, as in the study's own table.

    The SE is the sandwich of a pool, and the df are Welch's over the two studies. With the same
    essays this is the paired t test, and with none in common it is Welch's.
    """
    noise, shared = 10 * max(a.noise, b.noise), a.essays & b.essays
    own = [estimate_effect(study, step) for study in (a, b)]
    # Weighted so that the mean of the columns' means is the second effect less the first.
    both = np.hstack([-a.values / a.judges.sum(), b.values / b.judges.sum()])
    both = both[np.isfinite(both).any(axis=1)] * both.shape[1]
    row = differences.mean_of_judges(both, noise)
    if "se" in row:
        varying = [(side["se"] ** 2, side["df"]) for side in own if "se" in side]
        spread = sum(variance**2 / df for variance, df in varying)
        welch = sum(variance for variance, _ in varying) ** 2 / spread if spread else math.inf
        row["df"] = float(min(welch, len(both) - 1))
    sparse = any(side["sparse"] for side in own)
    if 2 * shared.sum() > (a.essays | b.essays).sum():  # two runs may differ on only a few essays
        gaps = np.diff([np.nanmean(s.d[shared[s.essays]], axis=1) for s in (a, b)], axis=0).T
        sparse |= differences.is_sparse(np.where(np.abs(gaps) > noise, gaps, 0), noise)
    weight = len(both) / min(len(a.d), len(b.d))
    row |= interval_and_p(differences.contributions(both)[0], row, step, weight, sparse)
    if row["ci_method"] == "t" and (a.adjusted.any() or b.adjusted.any()):
        row["ci_method"] = "jackknife"
    counts = {"n_a": len(a.d), "n_b": len(b.d), "n_shared": int(shared.sum())}
    return row | counts | {"estimate_a": own[0]["estimate"], "estimate_b": own[1]["estimate"]}
