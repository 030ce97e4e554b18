"""Power from a pilot: the real analysis, run on essays resampled from the pilot's own."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed
from scipy.special import chdtri

from probe_stats.core.intervals import clopper_pearson, tested_p
from probe_stats.effects.engines.diagnostics import usual_move
from probe_stats.effects.engines.differences import contributions
from probe_stats.effects.engines.paired_statsmodels import LeftOut, fit_contrast, pair
from probe_stats.effects.fit.design import Design, rounding_error
from probe_stats.effects.power.stepped import Stepped

FEWEST_PILOT_PAIRS = 5
_RUNS_PER_TASK = 10
_DETECTED, _MISSED, _FAILED = "detected", "missed", "failed"


@dataclass(frozen=True)
class PilotContrast:
    """One judge and condition: each essay's baseline and difference, NaN where a call was lost.

    An effect moves an essay's score by `step`.
    """

    judge: str
    condition: str
    before: np.ndarray
    differences: np.ndarray
    step: float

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
        """The one-sided 80% upper confidence limit: a small pilot often shows too little spread.

        Where few essays differ from the rest, the limit is that of their share.
        """
        pairs = len(self.complete)
        apart = np.count_nonzero(
            np.abs(self.complete - np.median(self.complete)) > 1e-6 * self.step
        )
        share = clopper_pearson(int(apart), pairs, 0.6)[1]
        if not apart:
            return self.step * math.sqrt(share)
        return self.sd * math.sqrt(max((pairs - 1) / chdtri(pairs - 1, 0.8), share * pairs / apart))

    def stepped(self, unit: float = 1.0, cautious: bool = False) -> Stepped:
        sd = self.cautious_sd if cautious else self.sd
        return Stepped(
            differences=self.complete / unit,
            step=self.step / unit,
            variance=(sd / unit) ** 2,
            gap=usual_move(self.before) / unit,
            score_sd=float(np.nanstd(self.before)) / unit,
            kept=len(self.complete) / len(self.differences),
        )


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
    for index, judge in enumerate(design.judges):
        before = design.means(judge, design.baseline)[:, 0]
        grid = _grid(design.coded["score"][design.coded["judge"] == index])
        for condition in design.conditions:
            sent = design.cut(design.cells.listed, judge, condition)[:, 0]
            if sent.any() and condition not in (design.baseline, *design.outside_holm):
                differences = design.means(judge, condition)[:, 0] - before
                differences[np.abs(differences) <= noise] = 0
                pairs, step = (before[sent], differences[sent]), move_step(differences, grid)
                contrasts.append(PilotContrast(judge, condition, *pairs, step))
    return contrasts


def stepped_effect(design: Design, judge: str, condition: str) -> Stepped:
    """A fitted effect's differences. The judges of a pool are taken to move together."""
    pairs = pair(design.means(judge, design.baseline), design.means(judge, condition))
    scores = [design.repeats(name, design.baseline) for name in design.members[judge]]
    grid = max(_grid(own[np.isfinite(own)]) for own in scores)
    d = contributions(pairs.d)[0]
    step = move_step(np.nanmax(np.abs(pairs.d), axis=1), grid)
    return Stepped(d, step, float(d.var(ddof=1)), max(map(usual_move, scores)))


def _grid(scores: np.ndarray) -> float:
    """The largest step that divides every gap between a judge's scores; 1 if it gave one score."""
    gaps = np.diff(np.unique(scores.round(6)))
    if not gaps.size:
        return 1.0
    common = math.gcd(*(round(gap * 1e6) for gap in gaps.tolist())) / 1e6
    return common if common > gaps.min() / 20 else float(gaps.min())  # such as 3.33 and 3.67


def move_step(differences: np.ndarray, grid: float) -> float:
    """A judge that moves few essays may move them by more than its grid: by its median move."""
    moves = np.abs(differences[np.isfinite(differences)])
    if not 0 < np.count_nonzero(moves) < len(moves) / 2:
        return grid
    return max(grid, float(np.quantile(moves[moves > 0], 0.5, method="lower")))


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
    low, chance = np.full((2, len(contrast.before)), np.nan)
    complete = ~np.isnan(contrast.differences)
    low[complete], chance[complete] = pilot.planted(effect)
    essays = random.integers(len(low), size=(n, 1))
    before = contrast.before[essays]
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
