"""Power of the permutation test when an effect must come in the steps by which scores move.

A judge that gives whole points cannot add 0.17 to every essay. It adds a point to 17% of them,
which widens the spread, and leaves the test only the essays that moved.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, bdtrc

from probe_stats.stats.power.analytic import PairedPower, PowerPlan, essays_needed, t_power

_MANY_MOVED = 2_000  # from here on the sign test has the t test's power
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Stepped:
    """A pilot's complete differences, each with the step by which an effect may change it.

    `variance` is that of the differences before an effect is planted.
    """

    differences: np.ndarray
    steps: np.ndarray
    variance: float

    def planted(self, effect: float) -> tuple[np.ndarray, np.ndarray]:
        """Each difference with the effect: its lower value, and its chance of one step more.

        The effect is planted as a gain. A pilot that shows a clear loss is mirrored first.
        """
        d, pairs = self.differences, len(self.differences)
        d = -d if d.mean() < -1.96 * d.std(ddof=1) / math.sqrt(pairs) else d
        # Resampling reproduces the variance with n in its denominator, which is too small.
        wanted = abs(effect) + (d - d.mean()) * math.sqrt(pairs / (pairs - 1))
        whole, chance = np.divmod((wanted - d) / self.steps, 1)
        return d + whole * self.steps, chance

    def sd(self, effect: float) -> float:
        chance = self.planted(effect)[1]
        return math.sqrt(self.variance + np.mean(self.steps**2 * chance * (1 - chance)))

    def power(self, effect: float, n: int, level: float) -> float:
        """The t test's, or less where too few essays move for the exact test to match it."""
        effect, sd = abs(effect), self.sd(effect)
        if not effect:
            return level if sd else 0.0
        low, chance = self.planted(effect)
        zero = 1e-6 * effect
        rising = np.mean(np.where(low > zero, 1, chance * (low + self.steps > zero)))
        power = min(
            t_power(effect / sd if sd else math.inf, n, level),
            bdtrc(min(fewest_moved(level) - 1, n), n, rising),
        )
        # Within a step of zero, the mean and the SD give the shares that move up and down.
        square, step = sd**2 + effect**2, math.sqrt(np.mean(self.steps**2))
        step = min(step, square / effect)
        moving = square / step**2
        if moving < 1 and n * moving < _MANY_MOVED:
            against = max(0.0, (1 - effect * step / square) / 2)
            power = min(power, _sign_power(n, moving, against, level))
        return float(power)

    def n_required(self, effect: float, level: float, target: float) -> int | None:
        return essays_needed(lambda n: self.power(effect, n, level), target)

    def detectable_effect(self, n: int, level: float, target: float) -> float:
        """NaN where `n` essays are too few for any effect."""
        if n < fewest_moved(level):
            return math.nan
        low, high = 0.0, math.sqrt(self.variance + np.mean(self.steps**2))
        while self.power(high, n, level) < target:
            high *= 2
        while high - low > 1e-7 * high:
            middle = (low + high) / 2
            low, high = (middle, high) if self.power(middle, n, level) < target else (low, middle)
        return high


def stepped_power(pilot: Stepped, plan: PowerPlan) -> PairedPower:
    return PairedPower(
        **vars(plan),
        sd_difference=pilot.sd(plan.effect),
        power=pilot.power(plan.effect, plan.n, plan.level),
        n_required=pilot.n_required(plan.effect, plan.level, plan.target_power),
        detectable_effect=pilot.detectable_effect(plan.n, plan.level, plan.target_power),
    )


def fewest_moved(level: float) -> int:
    """So many essays must move the same way before the exact test's p can reach `level`."""
    return math.ceil(1 - math.log2(level))


def _sign_power(n: int, moving: float, against: float, level: float) -> float:
    """Moves of one size make the permutation test a sign test on the essays that moved."""
    from scipy.stats import binom

    reach = 8 * math.sqrt(n * moving) + 8
    moved = np.arange(max(0, int(n * moving - reach)), min(n, int(n * moving + reach)) + 1)
    allowed = binom.ppf(level / 2, moved, 0.5).astype(int)
    allowed -= bdtr(allowed, moved, 0.5) > level / 2 * (1 + _ROUNDING)
    return float(binom.pmf(moved, n, moving) @ binom.cdf(allowed, moved, against))
