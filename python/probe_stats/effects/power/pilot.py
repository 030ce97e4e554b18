"""What a pilot's scores, or a finished study's, say about the spread that an effect must beat."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import chdtri

from probe_stats.core.checks import DEGENERATE, Row
from probe_stats.core.intervals import clopper_pearson
from probe_stats.effects.engines.diagnostics import usual_move
from probe_stats.effects.engines.differences import contributions
from probe_stats.effects.engines.paired_statsmodels import pair
from probe_stats.effects.fit.design import Design, rounding_error
from probe_stats.effects.power.analytic import PowerPlan, paired_power
from probe_stats.effects.power.stepped import Stepped, stepped_power

FEWEST_PILOT_PAIRS = 5


@dataclass(frozen=True)
class Split:
    """A variance of means, as the part between texts and the part between single calls."""

    between: float
    within: float

    def variance(self, calls: int) -> float:
        return self.between + self.within / calls

    def reliability(self, calls: int) -> float:
        return self.between / self.variance(calls) if self.variance(calls) else math.nan


@dataclass(frozen=True)
class PilotContrast:
    """One judge's calls on the originals and in one condition.

    They have a row for each essay, with NaN after a text's last call. The scores lie on a `grid`.
    """

    judge: str
    condition: str
    before: np.ndarray
    after: np.ndarray
    grid: float

    @cached_property
    def baseline(self) -> np.ndarray:
        return _means(self.before)

    @cached_property
    def differences(self) -> np.ndarray:
        """NaN where a pair was lost."""
        d = _means(self.after) - self.baseline
        return np.where(np.abs(d) <= rounding_error(self.before, self.after), 0, d)

    @cached_property
    def step(self) -> float:
        """By which an effect moves an essay's score."""
        return _move_step(self.differences, self.grid)

    @property
    def complete(self) -> np.ndarray:
        return self.differences[np.isfinite(self.differences)]

    @property
    def pairs(self) -> list[np.ndarray]:
        """The calls before and after, of the complete pairs."""
        return [calls[np.isfinite(self.differences)] for calls in (self.before, self.after)]

    def sd(self, cautious: bool = False) -> float:
        """Of the differences. NaN with too few pairs, and 0 where they vary by rounding alone.

        A small pilot often shows too little spread, so `cautious` gives the one-sided 80% upper
        confidence limit. Where few essays differ from the rest, that is the limit of their share.
        """
        d, pairs = self.complete, len(self.complete)
        if pairs < FEWEST_PILOT_PAIRS:
            return math.nan
        sd = float(d.std(ddof=1)) if np.ptp(d) > rounding_error(self.baseline, d) else 0.0
        if not cautious:
            return sd
        apart = np.count_nonzero(np.abs(d - np.median(d)) > 1e-6 * self.step)
        share = clopper_pearson(int(apart), pairs, 0.6)[1]
        if not apart:
            return self.step * math.sqrt(share)
        return sd * math.sqrt(max((pairs - 1) / chdtri(pairs - 1, 0.8), share * pairs / apart))

    def stepped(self, unit: float = 1.0, cautious: bool = False, calls: int = 0) -> Stepped:
        """The pilot as it is, or as it would be with so many `calls` for each text.

        Repeats average the noise out, but not an effect that moves some essays and leaves others.
        Without the split, they gain nothing.
        """
        d, step, variance = self.complete, self.step, self.sd(cautious) ** 2
        if calls and self.is_split:
            before, after = (_means(side[:, :calls]) for side in self.pairs)
            d = np.where(np.abs(after - before) <= 1e-6 * step, 0, after - before)
            step, variance = _move_step(d, step), self.difference(cautious).variance(calls)
        return Stepped(
            differences=d / unit,
            step=step / unit,
            variance=variance / unit**2,
            gap=usual_move(self.baseline) / unit,
            score_sd=float(np.nanstd(self.baseline)) / unit,
            kept=len(d) / len(self.differences),
        )

    @property
    def is_split(self) -> bool:
        """Whether enough texts were scored twice to tell the two parts of a variance apart."""
        return not math.isnan(self._call_variances[0])

    def score(self) -> Split:
        """Of the original's score."""
        means, within = _means(calls := self.pairs[0]), self._call_variances[0]
        total = means.var(ddof=1) if np.ptp(means) > rounding_error(means) else 0.0
        return Split(max(total - within * _noise_left(calls), 0.0), within)

    def difference(self, cautious: bool = False) -> Split:
        """Of the variant's score minus the original's. NaN unless `is_split`."""
        noise = float(np.dot(self._call_variances, [*map(_noise_left, self.pairs)]))
        return Split(max(self.sd(cautious) ** 2 - noise, 0.0), sum(self._call_variances))

    @cached_property
    def _call_variances(self) -> tuple[float, float]:
        """A side without repeats is taken to be as noisy as the other."""
        before, after = map(_call_variance, self.pairs)
        return after if math.isnan(before) else before, before if math.isnan(after) else after


def pilot_contrasts(design: Design) -> list[PilotContrast]:
    """The Holm family of each judge. An essay counts where its variant was sent to the judge."""
    contrasts = []
    for index, judge in enumerate(design.judges):
        grid = _grid(design.coded["score"][design.coded["judge"] == index])
        for name in design.varied:
            sent = design.cut(design.cells.listed, judge, name)[:, 0]
            if sent.any() and name not in design.outside_holm:
                before, after = (design.repeats(judge, c)[sent] for c in (design.baseline, name))
                contrasts.append(PilotContrast(judge, name, before, after, grid))
    return contrasts


def achieved_power(
    effects: pd.DataFrame, design: Design, human_sd: float, margin: float
) -> Iterator[Row]:
    """What a study could detect, given the spread that it met; the estimates play no part."""
    main = effects[~effects["condition"].isin(design.outside_holm)]
    families = main["judge"].value_counts()
    for row in main.to_dict("records"):
        judge, condition, n = row["judge"], row["condition"], int(row["n_essays"])
        plan = PowerPlan(margin * human_sd, n, comparisons=int(families[judge]))
        if row["sparse"] or row["check"] == DEGENERATE:
            found = stepped_power(_stepped_effect(design, judge, condition), plan)
        elif row["se"] > 0:
            found = paired_power(plan, row["se"] * math.sqrt(n))
        else:
            continue
        yield {
            "judge": judge,
            "condition": condition,
            "n_essays": n,
            "sd_difference": found.sd_difference,
            "effect_sd": margin,
            "power": found.power,
            "detectable_effect": found.detectable_effect,
            "detectable_effect_sd": found.detectable_effect / human_sd,
        }


def _stepped_effect(design: Design, judge: str, condition: str) -> Stepped:
    """A fitted effect's differences. The judges of a pool are taken to move together."""
    pairs = pair(design.means(judge, design.baseline), design.means(judge, condition))
    scores = [design.repeats(name, design.baseline) for name in design.members[judge]]
    grid = max(_grid(own[np.isfinite(own)]) for own in scores)
    d = contributions(pairs.d)[0]
    step = _move_step(np.nanmax(np.abs(pairs.d), axis=1), grid)
    return Stepped(d, step, float(d.var(ddof=1)), max(map(usual_move, scores)))


def _grid(scores: np.ndarray) -> float:
    """The largest step that divides every gap between a judge's scores; 1 if it gave one score."""
    gaps = np.diff(np.unique(scores.round(6)))
    if not gaps.size:
        return 1.0
    common = math.gcd(*(round(gap * 1e6) for gap in gaps.tolist())) / 1e6
    return common if common > gaps.min() / 20 else float(gaps.min())  # such as 3.33 and 3.67


def _move_step(differences: np.ndarray, grid: float) -> float:
    """A judge that moves few essays may move them by more than its grid: by its median move."""
    moves = np.abs(differences[np.isfinite(differences)])
    if not 0 < np.count_nonzero(moves) < len(moves) / 2:
        return grid
    return max(grid, float(np.quantile(moves[moves > 0], 0.5, method="lower")))


def _means(calls: np.ndarray) -> np.ndarray:
    """NaN for a text without a call, of which numpy's `nanmean` would warn."""
    counts = np.isfinite(calls).sum(axis=1)
    return np.nansum(calls, axis=1) / np.where(counts, counts, np.nan)


def _call_variance(calls: np.ndarray) -> float:
    df = np.isfinite(calls).sum(axis=1) - 1
    if np.count_nonzero(df) < FEWEST_PILOT_PAIRS:
        return math.nan
    shifted = calls - calls[:, :1]  # so that equal calls give exactly 0
    return float(np.nansum((shifted - np.nanmean(shifted, axis=1)[:, None]) ** 2) / df.sum())


def _noise_left(calls: np.ndarray) -> float:
    """The share of a call's variance that is still in the texts' means."""
    return float(np.mean(1 / np.isfinite(calls).sum(axis=1)))
