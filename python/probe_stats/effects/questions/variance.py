"""Where the variance of the baseline's scores comes from: essay, judge, both together, or call.

The calls' variance is taken within cells first, since at temperature 0 it is exactly zero and no
mixed model can hold that. Each engine then fits the essay's variance by REML.
"""

import math
from functools import partial

import numpy as np
import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Row
from probe_stats.core.errors import quoted
from probe_stats.core.messages import Message
from probe_stats.core.r.bridge import RError
from probe_stats.effects.engines.random_intercept import fit_coefficient
from probe_stats.effects.fit.design import rounding_error
from probe_stats.effects.questions.answers import Answer

_FEWEST_ESSAYS = 3
_COLUMNS = [
    *("judge", "source", "n_essays", "variance", "sd", "share", "variance_statsmodels"),
    *("check", "check_detail"),
]


def variance_split(found: Answer) -> None:
    """Essay and call for each judge; for a pool also judge and essay × judge."""
    design, notes, rows = found.design, found.notes, []
    calls = design.calls[design.calls["condition"] == design.baseline].dropna(subset="score")
    for name, members in design.members.items():
        own = calls[calls["judge"].isin(members)]
        own = own[own.groupby("essay")["judge"].transform("nunique") == len(members)]
        essay, judge = pd.factorize(own["essay"])[0], pd.factorize(own["judge"])[0]
        n = own["essay"].nunique()
        if n < _FEWEST_ESSAYS:
            code = "secondary-few-shared" if name in design.pools else "secondary-few-scored"
            notes.append(Message(code, judge=quoted(name), n=n))
        elif len(own) == n:
            notes.append(Message("secondary-scored-once", judge=quoted(name)))
        else:
            split = _compared(essay, judge, own["score"].to_numpy(float))
            rows += [{"judge": name, "n_essays": n, **row} for row in split]
            if len(own) == n * len(members):
                notes.append(Message("secondary-one-call", judge=quoted(name)))
    found.add("variance", rows, _COLUMNS)


def _compared(essay: np.ndarray, judge: np.ndarray, score: np.ndarray) -> list[Row]:
    for thorough in (False, True):
        given: Row = {"essay": essay, "judge": judge, "score": score, "thorough": thorough}
        try:
            lme4, python = checks.run_both(
                partial(variance_components, **given), "variance_components", **given
            )
        except (RError, np.linalg.LinAlgError) as error:
            detail = Message("secondary-failed", error=error)
            return [{"source": "essay", "check": checks.UNCHECKED, "check_detail": detail}]
        total = sum(lme4.values())
        found = checks.compare([lme4], [python], (), dict.fromkeys(lme4, checks.TOLERANCE * total))
        if not found.gaps:
            break
    return [
        {
            "source": source,
            "variance": variance,
            "sd": math.sqrt(variance),
            "share": variance / total if total else math.nan,
            "variance_statsmodels": python[source],
            "check": found.check,
            "check_detail": found.gaps,
        }
        for source, variance in lme4.items()
    ]


def variance_components(
    essay: np.ndarray, judge: np.ndarray, score: np.ndarray, thorough: bool = False
) -> dict[str, float]:
    """The Python engine. Essays and judges are numbered from 0, and every judge has every essay."""
    noise = rounding_error(score)
    n, judges = essay.max() + 1, judge.max() + 1
    cell = essay * judges + judge
    calls = np.bincount(cell)
    means = np.bincount(cell, score) / calls
    deviations = score - means[cell]
    repeated = len(score) > len(means)
    varies = np.abs(deviations).max() > noise
    call = float(deviations @ deviations) / (len(score) - len(means)) if varies else 0.0
    grid = means.reshape(n, judges)
    by_essay, by_judge = grid.mean(axis=1), grid.mean(axis=0)

    if judges == 1:
        if not varies:
            return {"essay": _variance(by_essay, noise), "call": 0.0}
        fit = fit_coefficient(score - score.mean(), np.ones((len(score), 1)), essay, 0, thorough)
        return {"essay": fit["var_essay"], "call": fit["var_residual"]}

    between, residual = _variance(by_essay, noise), 0.0
    if np.ptp(grid - by_essay[:, None], axis=0).max() > noise:
        x = np.tile(np.eye(judges), (n, 1))
        fit = fit_coefficient(means - means.mean(), x, np.repeat(range(n), judges), 0, thorough)
        between, residual = fit["var_essay"], fit["var_residual"]
    split = {
        "essay": between,
        # Two or three judges are too few for a random effect; their means' spread is its estimate.
        "judge": max(_variance(by_judge, noise) - residual / n, 0.0),
        "essay:judge": max(residual - call * float(np.mean(1 / calls)), 0.0),
    }
    return split | {"call": call} if repeated else split


def _variance(values: np.ndarray, noise: float) -> float:
    return float(values.var(ddof=1)) if np.ptp(values) > noise else 0.0
