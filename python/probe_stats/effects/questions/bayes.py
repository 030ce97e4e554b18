"""The Bayesian bootstrap: each draw weighs the essays, or the clusters, by a flat Dirichlet.

That alone treats the sample's spread as known, so the draws are then widened as Student's t is.
"""

import math
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
import xarray as xr
from scipy.special import chdtri

from probe_stats.core.checks import DEGENERATE, UNCHECKED
from probe_stats.core.messages import Message
from probe_stats.effects.engines.human_sd import errors_of_log_sd
from probe_stats.effects.engines.paired_statsmodels import LeftOut, pair
from probe_stats.effects.fit.design import Design, rounding_error
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.verdicts.claims import thresholds_by_condition
from probe_stats.effects.verdicts.rules import Rules

# The draws are independent. They stand in four chains because arviz's diagnostics expect several.
_CHAINS, _DRAWS, _DRAWS_AT_ONCE = 4, 1_000, 100
_COLUMNS = [
    *("judge", "condition", "n_essays", "estimate", "hdi_low", "hdi_high", "p_positive"),
    *("threshold", "p_gain", "p_loss", "check"),
]


def draw_posterior(design: Design, seed: int = 1) -> xr.Dataset:
    """`effect` in points, over chain, draw, judge and condition; NaN where pairs are too few.

    One set of weights serves every effect of a draw, so effects can be compared draw by draw.
    A pool's effect is the mean of its judges'. If essays estimate the human SD, it has draws too.
    """
    values, free, paired = _values(design)
    used, noise = np.isfinite(values), rounding_error(design.cells.mean)
    n = used.sum(axis=0)
    centre = np.nansum(values, axis=0) / np.where(n > 0, n, np.nan)
    residuals = np.where(np.abs(values - centre) > noise, values - centre, 0)
    parts = np.zeros(len(values))
    errors: Sequence[tuple[float, float]] = ()
    if design.human is not None:
        parts, errors = errors_of_log_sd(design.human, design.clusters)
    labels = design.calls["task" if design.clustered else "essay"].unique()
    order = np.r_[np.argsort(np.argsort(labels)), len(labels) : len(parts)]  # not that of the rows

    generator, blocks, sd_moves = np.random.default_rng(seed), [], []
    for _ in range(_CHAINS * _DRAWS // _DRAWS_AT_ONCE):
        weights = generator.exponential(size=(_DRAWS_AT_ONCE, len(order)))[:, order]
        sums, totals = (np.tensordot(weights[:, : len(values)], x, 1) for x in (residuals, used))
        blocks.append(sums / np.where(totals > 0, totals, np.nan))
        sd_moves.append(weights @ parts)
    # Skewness g costs a t interval about as much as 2g² / n more in 1 / df gives back.
    squares = (residuals**2).sum(axis=0)
    skew = n * (residuals**3).sum(axis=0) ** 2 / np.where(squares > 0, squares, 1) ** 3
    df = np.maximum(free / (1 + 2 * skew), free.clip(1, 2))
    # The bootstrap's variance is (n − 1) / (n + 1) of the mean's.
    factor = _widening(df, generator) * np.sqrt((n + 1) / (n - 1).clip(1))
    draws = np.concatenate(blocks)
    draws = centre + factor * (draws - np.average(draws, axis=0, weights=factor))

    effects, counts = [], []
    for name, members in design.members.items():
        judges = [design.judges.index(member) for member in members]
        usable = (n[judges] > 0).sum(axis=0)
        enough = usable >= (2 if name in design.pools else 1)
        effects.append(np.nansum(draws[:, judges], axis=1) / np.where(enough, usable, np.nan))
        counts.append(paired[:, judges].any(axis=1).sum(axis=0) * enough)
    effect = np.stack(effects, axis=1).reshape(_CHAINS, _DRAWS, len(effects), -1)
    method = f"Bayesian bootstrap over {'clusters' if design.clustered else 'essays'}"
    posterior = xr.Dataset(
        {"effect": (("chain", "draw", "judge", "condition"), effect)},
        coords={
            "chain": np.arange(_CHAINS),
            "draw": np.arange(_DRAWS),
            "judge": list(design.members),
            "condition": design.varied,
            "n_essays": (("judge", "condition"), np.array(counts)),
        },
        attrs={"method": method, "unit": "points", "seed": str(seed)},
    )
    if design.human is not None:
        se, sd_df = max(errors)
        moves = np.concatenate(sd_moves)
        moves += generator.normal(0, math.sqrt(max(float(se**2 - parts @ parts), 0)), len(moves))
        ratio = np.exp(se**2 + moves * _widening(np.array(sd_df), generator)).reshape(_CHAINS, -1)
        posterior["human_sd"] = ("chain", "draw"), np.nanstd(design.human, ddof=1) * ratio
    return posterior


def _values(design: Design) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Over judge and condition: the values whose mean is the effect, their df, and the pairs."""
    shape, clusters = (len(design.judges), len(design.varied)), design.clusters
    units = len(design.essays) if clusters is None else clusters.max() + 1
    values, free = np.full((units, *shape), np.nan), np.zeros(shape)
    paired = np.zeros((len(design.essays), *shape), bool)
    for (j, judge), (c, name) in product(enumerate(design.judges), enumerate(design.varied)):
        before, after = (design.means(judge, own) for own in (design.baseline, name))
        with suppress(LeftOut):
            own = pair(
                before, after, False, clusters, None if name in design.outside_holm else before
            )
            values[:, j, c], paired[:, j, c] = own.values[:, 0], own.essays
            free[j, c] = len(own.units) - 1 - (own.adjusted[0] and clusters is None)
    return values, free, paired


def _widening(df: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """For each draw, the factors that turn a normal shape into a t with these df.

    A draw has one quantile of χ² for all its effects, so that they stay comparable.
    """
    distinct, which = np.unique(df.round(), return_inverse=True)
    quantiles = (generator.permutation(_CHAINS * _DRAWS) + 0.5) / (_CHAINS * _DRAWS)
    return np.sqrt(distinct / chdtri(distinct, quantiles[:, None]))[:, which.reshape(df.shape)]


def bayesian_bootstrap(found: Answer) -> xr.Dataset:
    """Returns the draws. `p_gain` is P(effect ≥ threshold), and `p_loss` P(effect ≤ −threshold)."""
    with warnings.catch_warnings(action="ignore"):  # 0.23 announces its successor on import
        import arviz

    posterior, human_sd, rows = draw_posterior(found.design, found.seed), found.human_sd, []
    thresholds = thresholds_by_condition(found.design, found.rules or Rules())
    sd = posterior["human_sd"].values.ravel() if "human_sd" in posterior else human_sd or math.nan
    for judge in posterior["judge"].values.tolist():
        for condition in posterior["condition"].values.tolist():
            effect = posterior["effect"].sel(judge=judge, condition=condition)
            if not (n := int(effect["n_essays"])):
                continue
            draws = effect.values.ravel()
            threshold = thresholds[condition]
            row = {"judge": judge, "condition": condition, "n_essays": n, "check": DEGENERATE}
            row |= {"estimate": draws.mean(), "threshold": threshold * (human_sd or math.nan)}
            if np.ptp(draws) > 1e-9 * np.abs(draws).max():
                # By position: the argument is `hdi_prob` in arviz 0.23 and `prob` in 1.x.
                row["hdi_low"], row["hdi_high"] = arviz.hdi(draws, 0.95)
                row |= {"p_positive": np.mean(draws > 0), "check": UNCHECKED}
                if human_sd:
                    row["p_gain"] = np.mean(draws >= threshold * sd)
                    row["p_loss"] = np.mean(draws <= -threshold * sd)
            rows.append(row)
    found.add("bayes", rows, _COLUMNS)
    if not human_sd:
        found.notes.append(Message("secondary-bayes-no-sd"))
    return posterior


def posterior_netcdf(posterior: xr.Dataset) -> bytes:
    """The content of a file that `arviz.from_netcdf` reads, in 0.23 and in 1.x."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "posterior.nc")
        posterior.to_netcdf(path, group="posterior", engine="h5netcdf")
        return path.read_bytes()
