"""The Bayesian bootstrap over essays: each draw weighs the essays by a flat Dirichlet.

That alone treats the sample's spread as known, so the draws are then widened as Student's t is.
"""

import math
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import chdtri

from probe_stats.errors import listed
from probe_stats.messages import Message
from probe_stats.stats.checks import DEGENERATE, UNCHECKED
from probe_stats.stats.effects.design import Design, rounding_error

DEFAULT_THRESHOLD = 0.2
# The draws are independent. They stand in four chains because arviz's diagnostics expect several.
_CHAINS, _DRAWS, _DRAWS_AT_ONCE = 4, 1_000, 100
_FEW_ESSAYS = 15
_FEW_MOVED = 10
_SKEW_PER_ROOT_ESSAY = 0.15  # the skewness of a mean, past which one tail is too short
_COLUMNS = [
    *("judge", "condition", "n_essays", "estimate", "hdi_low", "hdi_high", "p_positive"),
    *("threshold", "p_gain", "p_loss", "check"),
]


def draw_posterior(design: Design, seed: int = 1) -> xr.Dataset:
    """`effect` in points, over chain, draw, judge and condition; NaN where pairs are too few.

    One set of weights serves every effect of a draw, so effects can be compared draw by draw.
    A pool's effect is the mean of its judges'.
    """
    base = design.conditions.index(design.baseline)
    conditions = [name for name in design.conditions if name != design.baseline]
    means = design.cells.mean[np.argsort(design.essays)]  # the rows' order must not matter
    differences = np.delete(means - means[:, :, [base]], base, axis=2)
    differences[np.abs(differences) <= rounding_error(means)] = 0
    paired = np.isfinite(differences)
    paired &= paired.sum(axis=0) >= 2
    filled = np.where(paired, differences, 0)

    generator, blocks = np.random.default_rng(seed), []
    for _ in range(_CHAINS * _DRAWS // _DRAWS_AT_ONCE):
        weights = generator.exponential(size=(_DRAWS_AT_ONCE, len(means)))
        totals = np.tensordot(weights, paired, 1)
        blocks.append(np.tensordot(weights, filled, 1) / np.where(totals > 0, totals, np.nan))
    n = paired.sum(axis=0)
    centre = filled.sum(axis=0) / np.maximum(n, 1)
    residuals = np.where(paired, filled - centre, 0)
    residuals[np.abs(residuals) <= rounding_error(means)] = 0
    squares = (residuals**2).sum(axis=0)
    mean_skew = (residuals**3).sum(axis=0) / np.where(squares > 0, squares, 1) ** 1.5
    factor = _widening(np.maximum(n, 2), mean_skew, generator)
    draws = np.concatenate(blocks)
    draws = centre + (squares > 0) * factor * (draws - np.average(draws, axis=0, weights=factor))
    rough = (squares > 0) & (
        (n < _FEW_ESSAYS)
        | (np.count_nonzero(filled, axis=0) < _FEW_MOVED)
        | (np.abs(mean_skew) > _SKEW_PER_ROOT_ESSAY)
    )

    effects, counts, caveats = [], [], []
    for name, members in design.members.items():
        judges = [design.judges.index(member) for member in members]
        usable = paired[:, judges].any(axis=0).sum(axis=0)
        enough = usable >= (2 if name in design.pools else 1)
        effects.append(np.nansum(draws[:, judges], axis=1) / np.where(enough, usable, np.nan))
        counts.append(paired[:, judges].any(axis=1).sum(axis=0) * enough)
        caveats.append(rough[judges].any(axis=0) & enough)
    effect = np.stack(effects, axis=1).reshape(_CHAINS, _DRAWS, len(effects), len(conditions))
    return xr.Dataset(
        {"effect": (("chain", "draw", "judge", "condition"), effect)},
        coords={
            "chain": np.arange(_CHAINS),
            "draw": np.arange(_DRAWS),
            "judge": list(design.members),
            "condition": conditions,
            "n_essays": (("judge", "condition"), np.array(counts)),
            "rough": (("judge", "condition"), np.array(caveats, np.int8)),
        },
        attrs={"method": "Bayesian bootstrap over essays", "unit": "points", "seed": str(seed)},
    )


def _widening(n: np.ndarray, mean_skew: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """For each draw and effect, the factor that turns the bootstrap's normal shape into a t.

    The bootstrap's variance is (n − 1) / (n + 1) of the mean's. Skewness g costs a t interval about
    as much coverage as g² / n more in 1 / df would give back (by its Edgeworth expansion). A draw
    has one quantile of χ² for all its effects, so that they stay comparable.
    """
    df = np.maximum((n - 1) / (1 + n * mean_skew**2), np.minimum(n - 1, 2)).round()
    distinct, which = np.unique(df, return_inverse=True)
    quantiles = (generator.permutation(_CHAINS * _DRAWS) + 0.5) / (_CHAINS * _DRAWS)
    return np.sqrt(
        (n + 1) / (n - 1) * df / chdtri(distinct, quantiles[:, None])[:, which.reshape(df.shape)]
    )


def summarise_posterior(
    posterior: xr.Dataset, human_sd: float | None, thresholds: Mapping[str, float]
) -> tuple[pd.DataFrame, list[str]]:
    """`p_gain` is P(effect ≥ threshold), and `p_loss` is P(effect ≤ −threshold)."""
    with warnings.catch_warnings(action="ignore"):  # 0.23 announces its successor on import
        import arviz

    rows, rough = [], []
    for judge in posterior["judge"].values.tolist():
        for condition in posterior["condition"].values.tolist():
            effect = posterior["effect"].sel(judge=judge, condition=condition)
            if not (n := int(effect["n_essays"])):
                continue
            draws = effect.values.ravel()
            threshold = thresholds.get(condition, DEFAULT_THRESHOLD) * (human_sd or math.nan)
            row = {"judge": judge, "condition": condition, "n_essays": n, "check": DEGENERATE}
            row |= {"estimate": draws.mean(), "threshold": threshold}
            if np.ptp(draws) > 1e-9 * np.abs(draws).max():
                # By position: the argument is `hdi_prob` in arviz 0.23 and `prob` in 1.x.
                row["hdi_low"], row["hdi_high"] = arviz.hdi(draws, 0.95)
                row |= {"p_positive": np.mean(draws > 0), "check": UNCHECKED}
                if effect["rough"]:
                    rough.append(f"{judge}, {condition}".removeprefix("judge, "))
                if human_sd:
                    row["p_gain"] = np.mean(draws >= threshold)
                    row["p_loss"] = np.mean(draws <= -threshold)
            rows.append(row)
    table = pd.DataFrame(rows, columns=_COLUMNS)
    notes: list[str] = [] if human_sd else [Message("secondary-bayes-no-sd")]
    if rough:
        limits = {"essays": _FEW_ESSAYS, "moved": _FEW_MOVED}
        notes.append(Message("secondary-bayes-rough", names=listed(rough, 4), **limits))
    return table, notes


def posterior_netcdf(posterior: xr.Dataset) -> bytes:
    """The content of a file that `arviz.from_netcdf` reads, in 0.23 and in 1.x."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "posterior.nc")
        posterior.to_netcdf(path, group="posterior", engine="h5netcdf")
        return path.read_bytes()
