"""An effect in one study less the same in another, in both engines. R/between.R is its R twin.

One design holds both studies. Their judges have different names, and an essay that they share has
one id.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from probe_stats.stats import checks
from probe_stats.stats.checks import Check
from probe_stats.stats.effects.design import Design
from probe_stats.stats.engines import differences
from probe_stats.stats.engines.diagnostics import score_step
from probe_stats.stats.engines.paired_lme4 import codes, start
from probe_stats.stats.engines.paired_statsmodels import LeftOut, pair
from probe_stats.stats.intervals import t_interval
from probe_stats.stats.questions.tables import FIGURES, Answer, Row, checked

SPARSE = ("ci_low_sparse", "ci_high_sparse")
_COUNTS = ("n_a", "n_b", "n_shared", "sparse", "skewed")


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
    found = Answer()
    rows = checked(wait(), python, _compare, found)
    for key, row in rows.items():
        row |= {f"{name}_statsmodels": python.get(key, {}).get(name, math.nan) for name in SPARSE}
    compared = found.checks[0].drop(columns="judge")
    compared["place"] = compared.pop("condition").astype(int)
    return {int(name): row for (_, name), row in rows.items()}, compared


def _row(design: Design, sides: Sequence[Side], step: float | None) -> Row:
    matrices, noise, scored = [], 0.0, []
    for side in sides:
        before, after = (
            np.hstack([design.means(judge, name) for judge in side.judges])
            for name in (design.baseline, side.condition)
        )
        pairs = pair(before, after, len(side.judges) > 1)
        matrices.append(d := np.full((len(before), pairs.d.shape[1]), np.nan))
        d[pairs.essays] = pairs.d
        noise = max(noise, 10 * pairs.noise)
        scored += [judge for judge, kept in zip(side.judges, pairs.judges, strict=True) if kept]
    step = step or max(score_step(design.repeats(judge, design.baseline)) for judge in scored)
    return effect_difference(matrices[0], matrices[1], step, noise)


def effect_difference(a: np.ndarray, b: np.ndarray, step: float, noise: float) -> Row:
    """From two essay-by-judge matrices of differences, with the same rows and NaN for no pair.

    The SE is the sandwich of a pool, and the df are Welch's over the two studies. With the same
    essays this is the paired t test, and with none in common it is Welch's.
    """
    in_a, in_b = (np.isfinite(d).any(axis=1) for d in (a, b))
    sides, shared = [a[in_a], b[in_b]], in_a & in_b
    own = [differences.mean_of_judges(d, noise) for d in sides]
    # Weighted so that the mean of the columns' means is the second effect less the first.
    both = np.hstack([-a / a.shape[1], b / b.shape[1]])[in_a | in_b]
    both *= both.shape[1]
    row = differences.mean_of_judges(both, noise)
    if not (degenerate := row.get("degenerate", False)):
        varying = [(side["se"] ** 2, side["df"]) for side in own if "se" in side]
        spread = sum(variance**2 / df for variance, df in varying)
        welch = sum(variance for variance, _ in varying) ** 2 / spread if spread else math.inf
        row["df"] = df = float(min(welch, len(both) - 1))
        row["ci_low"], row["ci_high"] = t_interval(row["estimate"], row["se"], df)
        row["p_value"] = 2 * float(stdtr(df, -abs(row["estimate"] / row["se"])))
    if 2 * shared.sum() > len(both):  # two runs of one judge may differ on only a few essays
        gaps = np.nanmean(b[shared], axis=1) - np.nanmean(a[shared], axis=1)
        sides.append(np.where(np.abs(gaps) > noise, gaps, 0)[:, None])
    sparse = any(differences.is_sparse(d, noise) for d in sides)
    skewed = not (sparse or degenerate) and len(both) < 25 * differences.skewness(both) ** 2
    if sparse or skewed or degenerate:
        weight = len(both) / min(in_a.sum(), in_b.sum())
        values = differences.contributions(both)[0][:, None]
        se, df = (row.get(name, math.nan) for name in ("se", "df"))
        row |= differences.sparse_interval(values, step * weight, se, df)
        row["sparse_reach"] /= weight
    return row | {
        "n_a": int(in_a.sum()),
        "n_b": int(in_b.sum()),
        "n_shared": int(shared.sum()),
        "estimate_a": own[0]["estimate"],
        "estimate_b": own[1]["estimate"],
        "sparse": sparse,
        "skewed": skewed,
    }


def _compare(r: Row, python: Row) -> list[Check]:
    """Nothing here needs an optimiser, so every figure must be equal but for rounding."""
    figures = ("estimate_a", "estimate_b", *FIGURES, "p_value", *SPARSE, "sparse_reach")
    return [
        *(Check(name, float(r[name]), float(python[name]), 0) for name in _COUNTS),
        *(
            checks.exact_check(name, r[name], python[name], 1e-9)
            for name in figures
            if not (math.isnan(r[name]) and math.isnan(python[name]))
        ),
    ]
