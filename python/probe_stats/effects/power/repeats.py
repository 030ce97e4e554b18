"""What another number of calls for each text would do to a pilot's differences.

The variance of an essay's difference is `between + within / k` with k calls for each text.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from probe_stats.effects.fit.design import Design, rounding_error
from probe_stats.effects.power.pilot import FEWEST_PILOT_PAIRS, PilotContrast, move_step
from probe_stats.effects.power.stepped import Stepped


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
class RepeatedPilot:
    """A contrast's calls, with a row for each complete pair and NaN after a text's last call."""

    contrast: PilotContrast
    before: np.ndarray
    after: np.ndarray

    @classmethod
    def of(cls, design: Design, contrast: PilotContrast) -> "RepeatedPilot":
        sides = [design.repeats(contrast.judge, c) for c in (design.baseline, contrast.condition)]
        complete = np.isfinite(sides[0][:, 0] + sides[1][:, 0])
        return cls(contrast, *(side[complete] for side in sides))

    @property
    def is_split(self) -> bool:
        """Whether enough texts were scored twice to tell the two parts apart."""
        return not math.isnan(self._call_variances()[0])

    def score(self) -> Split:
        """Of the original's score."""
        means, within = np.nanmean(self.before, axis=1), self._call_variances()[0]
        total = means.var(ddof=1) if np.ptp(means) > rounding_error(means) else 0.0
        return Split(max(total - within * _noise_left(self.before), 0.0), within)

    def difference(self, cautious: bool = False) -> Split:
        """Of the variant's score minus the original's. NaN unless `is_split`."""
        before, after = self._call_variances()
        noise = before * _noise_left(self.before) + after * _noise_left(self.after)
        total = (self.contrast.cautious_sd if cautious else self.contrast.sd) ** 2
        return Split(max(total - noise, 0.0), before + after)

    def stepped(self, calls: int, unit: float = 1.0, cautious: bool = False) -> Stepped:
        """The pilot as it would be with so many calls. Without the split, they gain nothing.

        Repeats average the noise out, but not an effect that moves some essays and leaves others.
        """
        pilot, step = self.contrast.stepped(unit, cautious), self.contrast.step
        if not self.is_split:
            return pilot
        fewer = np.nanmean(self.after[:, :calls], 1) - np.nanmean(self.before[:, :calls], 1)
        fewer[abs(fewer) <= 1e-6 * step] = 0
        variance = self.difference(cautious).variance(calls) / unit**2
        step = move_step(fewer, step) / unit
        return replace(pilot, differences=fewer / unit, step=step, variance=variance)

    def _call_variances(self) -> tuple[float, float]:
        """A side without repeats is taken to be as noisy as the other."""
        before, after = _call_variance(self.before), _call_variance(self.after)
        return after if math.isnan(before) else before, before if math.isnan(after) else after


def _call_variance(calls: np.ndarray) -> float:
    df = np.isfinite(calls).sum(axis=1) - 1
    if np.count_nonzero(df) < FEWEST_PILOT_PAIRS:
        return math.nan
    shifted = calls - calls[:, :1]  # so that equal calls give exactly 0
    return float(np.nansum((shifted - np.nanmean(shifted, axis=1)[:, None]) ** 2) / df.sum())


def _noise_left(calls: np.ndarray) -> float:
    """The share of a call's variance that is still in the texts' means."""
    return float(np.mean(1 / np.isfinite(calls).sum(axis=1)))
