"""A regression of the cell means within essays, in both engines. R/slopes.R is its R twin."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import block_diag
from scipy.special import stdtr

from probe_stats.stats import checks
from probe_stats.stats.audit.sandwich import cr2
from probe_stats.stats.checks import Check
from probe_stats.stats.effects.design import SPARSE_BELOW, Design, rounding_error
from probe_stats.stats.engines.paired_lme4 import codes, start
from probe_stats.stats.intervals import t_interval
from probe_stats.stats.questions.tables import FIGURES, Answer, Row, checked


@dataclass(frozen=True)
class Slope:
    """`terms` is an array over term, essay and condition, NaN to leave a cell out.

    The coefficient of the last term is the one estimated.
    """

    name: str
    conditions: Sequence[str]
    terms: np.ndarray


@dataclass(frozen=True)
class _Own:
    """One judge's regression. `x` is scaled, so that its last coefficient is the slope / `unit`."""

    x: np.ndarray
    y: np.ndarray
    essay: np.ndarray
    unit: float
    noise: float


def fit_slopes(
    design: Design, slopes: Sequence[Slope], found: Answer
) -> dict[tuple[str, str], Row]:
    """The rows by judge and name, for each judge and pool that has a slope."""
    condition = codes(design.conditions)
    coded = [
        {
            "name": str(place),
            "conditions": [condition[name] for name in slope.conditions],
            "terms": [term.ravel("F") for term in slope.terms],
        }
        for place, slope in enumerate(slopes, 1)
    ]
    wait = start(design, "bridge_slopes", [slope.name for slope in slopes], slopes=coded)
    python = {}
    for slope in slopes:
        for judge in design.members:
            y = np.stack([design.means(judge, name) for name in slope.conditions], axis=1)
            if row := within_essays(y, slope.terms, design.clusters, judge in design.pools):
                python[judge, slope.name] = row
    rows = checked(wait(), python, _compare, found)
    return {key: row | {"sparse": is_sparse(row)} for key, row in rows.items()}


def is_sparse(row: Row) -> bool:
    """Whether few essays or clusters decide the slope, so that its interval may be too narrow."""
    return row["n_moved"] < SPARSE_BELOW or row["df"] < SPARSE_BELOW


def within_essays(
    y: np.ndarray, terms: np.ndarray, clusters: np.ndarray | None = None, pool: bool = False
) -> Row | None:
    """The mean of the judges' slopes, from cell means over essay, condition and judge.

    The SE is the CR2 sandwich. The df are Bell and McCaffrey's, joined over judges by Welch's
    formula. None if the data do not fix the slope, or if it rests on one cluster alone.
    """
    clusters = np.arange(len(y)) if clusters is None else clusters
    parts = [own for scores in np.moveaxis(y, 2, 0) if (own := _centred(scores, terms))]
    fitted = [(own, alone) for own in parts if (alone := _mean_slope([own], clusters))]
    if len(fitted) < 1 + pool:
        return None
    parts, (estimates, variances, dfs) = (
        [own for own, _ in fitted],
        np.transpose([f for _, f in fitted]),
    )
    together = _mean_slope(parts, clusters) if pool else fitted[0][1]
    assert together
    estimate, se = float(estimates.mean()), math.sqrt(together[1])
    row: Row = {
        "n_essays": len({e for own in parts for e in own.essay}),
        "n_moved": len({e for own in parts for e in own.essay[np.abs(own.y) > own.noise]}),
        "estimate": estimate,
    }
    if se <= max(own.noise * own.unit * math.sqrt(len(own.y)) for own in parts):
        return row | {"degenerate": True}
    df = float(min(variances.sum() ** 2 / (variances**2 / dfs).sum(), dfs.max()))
    low, high = t_interval(estimate, se, df)
    p = 2 * float(stdtr(df, -abs(estimate / se)))
    return row | {"se": se, "df": df, "ci_low": low, "ci_high": high, "p_value": p}


def _centred(y: np.ndarray, terms: np.ndarray) -> _Own | None:
    values = np.concatenate([terms, y[None]])
    seen = np.isfinite(values).all(axis=0)
    seen &= seen.sum(axis=1, keepdims=True) > 1
    if seen.sum() < len(terms):
        return None
    means = values.sum(axis=2, where=seen) / seen.sum(axis=1).clip(1)
    centred = (values - means[..., None])[:, seen].T
    x, triangle = np.linalg.qr(centred[:, :-1])
    if (np.abs(triangle.diagonal()) <= 1e-7 * np.linalg.norm(centred[:, :-1], axis=0)).any():
        return None
    x[:, -1] *= np.sign(triangle[-1, -1])
    unit = 1 / abs(triangle[-1, -1])
    return _Own(x, centred[:, -1], np.nonzero(seen)[0], unit, 10 * rounding_error(y))


def _mean_slope(parts: list[_Own], clusters: np.ndarray) -> tuple[float, float, float] | None:
    """The estimate, its variance, and its df if the cells were independent."""
    x, y = block_diag(*(own.x for own in parts)), np.concatenate([own.y for own in parts])
    last = np.eye(parts[0].x.shape[1])[-1]
    weights = np.concatenate([last * own.unit / len(parts) for own in parts])
    owner = np.unique(clusters[np.concatenate([own.essay for own in parts])], return_inverse=True)
    sandwich = cr2(x, x, y, owner[1], weights[None])
    if sandwich.lost[0] > 1e-9 * (weights @ weights):
        return None
    return float(weights @ x.T @ y), float(sandwich.variance[0]), float(sandwich.df[0])


def _compare(r: dict[str, Any], python: dict[str, Any]) -> list[Check]:
    counts = [Check(name, r[name], python[name], 0) for name in ("n_essays", "n_moved")]
    if math.isnan(r["se"] + python["se"]):
        return [*counts, *(checks.exact_check(n, r[n], python[n], 1e-9) for n in FIGURES[:2])]
    return [*counts, *checks.coefficient_checks(r, python)]
