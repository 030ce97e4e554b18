"""A regression of the changes within essays, in both engines. R/slopes.R is its R twin.

It is fitted to the values that the effects are means of. So each cluster counts once, and lost
pairs are allowed for.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from probe_stats.core.checks import Row
from probe_stats.effects.engines.diagnostics import usual_move
from probe_stats.effects.engines.differences import cluster_means, is_sparse
from probe_stats.effects.engines.inference import interval_and_p
from probe_stats.effects.engines.losses import jackknife_values
from probe_stats.effects.engines.paired_lme4 import Keyed, codes, start
from probe_stats.effects.fit.design import Design, rounding_error
from probe_stats.effects.questions.answers import Answer, closed_form


@dataclass(frozen=True)
class Slope:
    """`terms` is an array over term, essay and condition, NaN to leave a cell out.

    The coefficient of the last term is the one estimated. In the baseline, every term is 0.
    `levels` numbers each essay's level, or is NaN to leave it out: a cluster has a mean at each
    level. `groups` says that the slope is the difference between two groups of essays.
    """

    name: str
    conditions: Sequence[str]
    terms: np.ndarray
    levels: np.ndarray
    groups: bool = False


@dataclass(frozen=True)
class _Own:
    """One judge's slope. `errors` has each essay's or cluster's part in its error, or NaN."""

    estimate: float
    errors: np.ndarray
    df: float
    weight: float  # the most that one point changes the slope
    d: np.ndarray  # the changes that were seen, by essay and condition
    adjusted: bool


def fit_slopes(slopes: Sequence[Slope], found: Answer) -> Keyed:
    """The rows by judge and name, for each judge and pool that has a slope."""
    design = found.design
    condition = codes(design.conditions)
    coded = [
        {
            "name": str(place),
            "conditions": [condition[name] for name in slope.conditions],
            "terms": [term.ravel("F") for term in slope.terms],
            "levels": slope.levels,
            "groups": slope.groups,
        }
        for place, slope in enumerate(slopes, 1)
    ]
    wait = start(design, "bridge_slopes", [slope.name for slope in slopes], slopes=coded)
    steps = {judge: usual_move(design.repeats(judge, design.baseline)) for judge in design.judges}
    python = {}
    for slope in slopes:
        adjust = set(slope.conditions).isdisjoint(design.outside_holm)  # a side arm has few essays
        for judge, members in design.members.items():
            y, step = scores_of(design, judge, slope), max(map(steps.__getitem__, members))
            if row := within_essays(y, slope, step, design.clusters, judge in design.pools, adjust):
                python[judge, slope.name] = row
    return found.checked(wait(), python, partial(closed_form, ("n_essays", "n_clusters")))


def scores_of(design: Design, judge: str, slope: Slope) -> np.ndarray:
    """The cell means over judge, condition and essay. The first condition is the baseline."""
    means = [design.means(judge, name) for name in (design.baseline, *slope.conditions)]
    return np.moveaxis(np.array(means), 2, 0)


def within_essays(
    y: np.ndarray,
    slope: Slope,
    step: float,
    clusters: np.ndarray | None = None,
    pool: bool = False,
    adjust: bool = True,
) -> Row | None:
    """The mean of the judges' slopes, with Welch's df, but no more than one judge has."""
    parts = [own for scores in y if (own := _judge_slope(scores, slope, clusters, adjust))]
    if len(parts) < 1 + pool:
        return None
    errors, noise = np.array([own.errors for own in parts]), 10 * rounding_error(y)
    errors = np.nan_to_num(errors[:, np.isfinite(errors).any(axis=0)])
    n, weight = errors.shape[1], float(np.mean([own.weight for own in parts]))
    row: Row = {"estimate": float(np.mean([own.estimate for own in parts]))}
    if (se := float(np.linalg.norm(errors.mean(axis=0)))) > noise * weight * n:
        variances, dfs = (errors**2).sum(axis=1), np.array([own.df for own in parts])
        most = dfs.max() if clusters is None else dfs.min()  # judges share a cluster's slope
        row |= {"se": se, "df": min(variances.sum() ** 2 / (variances**2 / dfs).sum(), most)}
    d = np.hstack([own.d for own in parts])
    d[np.abs(d) <= noise] = 0
    paired = np.isfinite(d).any(axis=1)
    groups = slope.levels if slope.groups else np.zeros(len(d))
    each = [d[paired & (groups == group)] for group in np.unique(groups[paired])]
    sparse = any(is_sparse(own[:, np.isfinite(own).any(axis=0)], noise) for own in each)
    values = row["estimate"] + math.sqrt(n * (n - 1)) * (errors - errors.mean()).mean(axis=0)
    row |= interval_and_p(values, row, step, n * weight, sparse, clusters is not None)
    if row["ci_method"] == "t" and (not slope.groups or any(own.adjusted for own in parts)):
        row["ci_method"] = "jackknife"
    return row | {
        "n_essays": int(paired.sum()),
        "n_clusters": math.nan if clusters is None else n,
        "degenerate": "se" not in row,
    }


def unit_values(
    y: np.ndarray, slope: Slope, clusters: np.ndarray | None, adjust: bool = True
) -> np.ndarray:
    """The terms and then one judge's change, over level, essay or cluster, and condition."""
    cells = np.moveaxis(np.concatenate([slope.terms, [(y[1:] - y[0]).T]]), 2, 0)
    seen, noise = np.isfinite(cells).all(axis=1, keepdims=True), rounding_error(y)

    def values(x: np.ndarray, baseline: np.ndarray) -> np.ndarray:
        own = jackknife_values(x, baseline, clusters, noise) if adjust else None
        if own is not None:
            return own
        return x if clusters is None else cluster_means(x[:, None], clusters)[:, 0]

    found = []
    for level in np.unique(slope.levels[np.isfinite(slope.levels)]):
        baseline = np.where(slope.levels == level, y[0], np.nan)
        own = np.where(seen & (slope.levels == level), cells, np.nan)
        found.append([[values(x, baseline) for x in condition] for condition in own])
    return np.transpose(found, (2, 0, 3, 1))


def _judge_slope(
    y: np.ndarray, slope: Slope, clusters: np.ndarray | None, adjust: bool
) -> _Own | None:
    """None if the data do not fix the slope, or if it rests on one essay or cluster alone."""
    values = unit_values(y, slope, clusters, adjust)
    changed = np.isfinite(values[-1])
    if (n_changed := int(changed.sum())) < len(values):
        return None
    seen = np.insert(changed, 0, changed.any(axis=2), axis=2)
    values = np.insert(values, 0, 0, axis=3)
    means = values.sum(axis=3, where=seen) / seen.sum(axis=2).clip(1)
    centred = (values - means[..., None])[:, seen].T
    x, triangle = np.linalg.qr(centred[:, :-1])
    if (np.abs(triangle.diagonal()) <= 1e-7 * np.linalg.norm(centred[:, :-1], axis=0)).any():
        return None
    if not (found := _errors(x, centred[:, -1], np.nonzero(seen)[1], not slope.groups)):
        return None
    (units, parts, df), unit = found, 1 / triangle[-1, -1]
    errors = np.full(seen.shape[1], np.nan)
    errors[units] = unit * parts
    d = (y[1:] - y[0]).T + 0 * slope.terms.sum(axis=0) + 0 * slope.levels[:, None]
    kept = min(np.isfinite(d).sum() / n_changed, 1)  # a lost pair has a value, but adds no df
    weights = unit * x[:, -1]
    return _Own(weights @ centred[:, -1], errors, df * kept, abs(weights).max() / kept, d, kept < 1)


def _errors(
    x: np.ndarray, y: np.ndarray, owner: np.ndarray, jackknife: bool
) -> tuple[np.ndarray, np.ndarray, float] | None:
    """For orthonormal `x`: the owners, each one's part in the last coefficient's error, and the df.

    The df are Bell and McCaffrey's (2002). Their SE, CR2, is unbiased for two groups. For a number
    it is too small where the spread grows with the number, and the jackknife's is needed.
    """
    units, owner = np.unique(owner, return_inverse=True)
    sums = np.zeros((len(units), x.shape[1], x.shape[1] + 1))
    np.add.at(sums, owner, x[:, :, None] * np.column_stack([x, y - x @ (x.T @ y)])[:, None])
    leverage, axes = np.linalg.eigh(sums[..., :-1])
    free, loadings = leverage < 1 - 1e-9, axes[:, -1]
    if (loadings[~free] ** 2).sum() > 1e-9:
        return None
    stretch = free / np.sqrt(1 - free * leverage)
    scores = np.einsum("uij,ui->uj", axes, sums[..., -1])
    parts = (loadings * scores * stretch ** (1 + jackknife)).sum(axis=1)
    # The CR2 parts have the variances `shares`, and the covariances -links·links.
    shares = (loadings**2 * leverage * free).sum(axis=1)
    links = np.einsum("uij,uj->ui", axes, loadings * leverage * stretch)
    squares = shares @ shares + ((links.T @ links) ** 2).sum() - ((links**2).sum(axis=1) ** 2).sum()
    return units, parts * math.sqrt(1 - jackknife / len(units)), shares.sum() ** 2 / squares
