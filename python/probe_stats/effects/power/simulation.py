"""Power by simulation: the real analysis, run on essays resampled from a pilot's own."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from probe_stats.core.intervals import clopper_pearson, tested_p
from probe_stats.effects.engines.paired_statsmodels import LeftOut, fit_contrast
from probe_stats.effects.power.pilot import PilotContrast

_RUNS_PER_TASK = 10
_DETECTED, _MISSED, _FAILED = "detected", "missed", "failed"


@dataclass(frozen=True)
class SimulatedPower:
    """`power` is the share detected among the runs that could be fitted."""

    n: int
    power: float
    power_low: float
    power_high: float
    n_simulations: int
    n_failed: int


def simulate_power(
    contrast: PilotContrast,
    effect: float,
    n: int,
    level: float,
    simulations: int,
    seed: int = 1,
    jobs: int | None = None,
) -> SimulatedPower:
    """Plant `effect` (in points) in studies of `n` essays, and count the findings at `level`.

    Each run has its own seed, so the result is the same on any joblib backend and any `jobs`.
    """
    seeds = [(seed, n, run) for run in range(simulations)]
    tasks = Parallel(n_jobs=jobs)(
        delayed(_run_studies)(contrast, effect, n, level, seeds[i : i + _RUNS_PER_TASK])
        for i in range(0, simulations, _RUNS_PER_TASK)
    )
    counts = sum(tasks, Counter[str]())
    fitted = simulations - counts[_FAILED]
    if not fitted:
        return SimulatedPower(n, math.nan, math.nan, math.nan, simulations, simulations)
    low, high = clopper_pearson(counts[_DETECTED], fitted)
    return SimulatedPower(n, counts[_DETECTED] / fitted, low, high, simulations, counts[_FAILED])


def draw_study(
    contrast: PilotContrast, effect: float, n: int, seed: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The scores before and after, of `n` essays drawn from the pilot's and given the effect."""
    random, pilot = np.random.default_rng(seed), contrast.stepped()
    low, chance = np.full((2, len(contrast.baseline)), np.nan)
    complete = ~np.isnan(contrast.differences)
    low[complete], chance[complete] = pilot.planted(effect)
    essays = random.integers(len(low), size=(n, 1))
    before = contrast.baseline[essays]
    return before, before + low[essays] + pilot.step * (random.random((n, 1)) < chance[essays])


def _run_studies(
    contrast: PilotContrast, effect: float, n: int, level: float, seeds: Sequence[tuple[int, ...]]
) -> Counter[str]:
    return Counter(_outcome(*draw_study(contrast, effect, n, seed), level) for seed in seeds)


def _outcome(before: np.ndarray, after: np.ndarray, level: float) -> str:
    if np.isnan(after).all():
        return _FAILED
    try:
        row = fit_contrast(before, after)
    except LeftOut:
        return _FAILED
    return _DETECTED if tested_p(row) <= level else _MISSED
