"""Power from a pilot: the real analysis, run on essays resampled from the pilot's own."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed
from scipy.special import chdtri

from probe_stats.stats.design import Design, rounding_error
from probe_stats.stats.engines.paired_statsmodels import LeftOut, fit_contrast
from probe_stats.stats.intervals import clopper_pearson

FEWEST_PILOT_PAIRS = 5
_RUNS_PER_TASK = 10
_DETECTED, _MISSED, _FAILED = "detected", "missed", "failed"


@dataclass(frozen=True)
class PilotContrast:
    """One judge and condition: each essay's baseline and difference, NaN where a call was lost."""

    judge: str
    condition: str
    before: np.ndarray
    differences: np.ndarray

    @property
    def complete(self) -> np.ndarray:
        return self.differences[~np.isnan(self.differences)]

    @property
    def sd(self) -> float:
        """NaN with too few pairs, and 0 where the differences vary by rounding alone."""
        if len(self.complete) < FEWEST_PILOT_PAIRS:
            return math.nan
        varies = np.ptp(self.complete) > rounding_error(self.before, self.differences)
        return float(self.complete.std(ddof=1)) if varies else 0.0

    @property
    def cautious_sd(self) -> float:
        """The one-sided 80% upper confidence limit: a small pilot often shows too little spread."""
        df = len(self.complete) - 1
        return self.sd * math.sqrt(df / chdtri(df, 0.8))


@dataclass(frozen=True)
class SimulatedPower:
    """`power` is the share detected among the runs that could be fitted."""

    n: int
    power: float
    power_low: float
    power_high: float
    n_simulations: int
    n_failed: int


def pilot_contrasts(design: Design) -> list[PilotContrast]:
    """The Holm family of each judge. An essay counts where its variant was sent to the judge."""
    contrasts, noise = [], rounding_error(design.coded["score"])
    for judge in design.judges:
        before = design.means(judge, design.baseline)[:, 0]
        for condition in design.conditions:
            sent = design.cut(design.cells.listed, judge, condition)[:, 0]
            if sent.any() and condition not in (design.baseline, *design.outside_holm):
                differences = design.means(judge, condition)[:, 0] - before
                differences[np.abs(differences) <= noise] = 0
                contrasts.append(PilotContrast(judge, condition, before[sent], differences[sent]))
    return contrasts


def simulate_power(
    contrast: PilotContrast,
    effect: float,
    n: int,
    level: float,
    simulations: int,
    seed: int = 1,
    jobs: int | None = None,
) -> SimulatedPower:
    """Plant `effect` (in points) in studies of `n` essays, and count permutation p ≤ `level`.

    Each run has its own seed, so the result is the same on any joblib backend and any `jobs`.
    """
    pairs = len(contrast.complete)
    # Resampling reproduces the variance with n in its denominator, which is too small.
    spread = (contrast.differences - contrast.complete.mean()) * math.sqrt(pairs / (pairs - 1))
    after = contrast.before + spread + effect
    seeds = [(seed, n, run) for run in range(simulations)]
    tasks = Parallel(n_jobs=jobs)(
        delayed(_run_studies)(contrast.before, after, n, level, seeds[i : i + _RUNS_PER_TASK])
        for i in range(0, simulations, _RUNS_PER_TASK)
    )
    counts = sum(tasks, Counter[str]())
    fitted = simulations - counts[_FAILED]
    if not fitted:
        return SimulatedPower(n, math.nan, math.nan, math.nan, simulations, simulations)
    low, high = clopper_pearson(counts[_DETECTED], fitted)
    return SimulatedPower(n, counts[_DETECTED] / fitted, low, high, simulations, counts[_FAILED])


def _run_studies(
    before: np.ndarray, after: np.ndarray, n: int, level: float, seeds: Sequence[tuple[int, ...]]
) -> Counter[str]:
    draws = (np.random.default_rng(seed).integers(len(before), size=(n, 1)) for seed in seeds)
    return Counter(_outcome(before[essays], after[essays], level) for essays in draws)


def _outcome(before: np.ndarray, after: np.ndarray, level: float) -> str:
    if np.isnan(after).all():
        return _FAILED
    try:
        row = fit_contrast(before, after)
    except LeftOut:
        return _FAILED
    if row.get("error"):
        return _FAILED
    return _DETECTED if row["p_permutation"] <= level else _MISSED
