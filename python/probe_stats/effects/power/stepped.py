"""Power of `fit`'s test when an effect must come in the steps by which scores move.

A judge that gives whole points cannot add 0.17 to every essay. It adds a point to 17% of them,
which widens the spread, and leaves the test only the essays that moved. Repeats do not change that:
a pilot cannot show whether an effect would shift every essay a little, or a few by a whole step.
"""

import math
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy.special import bdtr, bdtrc

from probe_stats.effects.engines.inference import mean_effect
from probe_stats.effects.fit.design import SPARSE_BELOW
from probe_stats.effects.power.analytic import (
    MAX_ESSAYS,
    SMALLEST_INTERVAL_LEVEL,
    PairedPower,
    PowerPlan,
    essays_needed,
    fewest_moved,
    normal_power,
    solved,
)

_MANY_MOVED = 2_000  # from here on the sign test has the t test's power
_SKEWED_BELOW = 30  # with more moves, fit's interval is the t interval
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Stepped:
    """A pilot's complete differences, and the step by which an effect may change them.

    `variance` is that of the differences before an effect is planted, and `kept` the share of pairs
    that are complete. `gap` and `score_sd` are the usual gap between the scores, and their SD.
    """

    differences: np.ndarray
    step: float
    variance: float
    gap: float
    score_sd: float = 0
    kept: float = 1

    def planted(self, effect: float) -> tuple[np.ndarray, np.ndarray]:
        """Each difference with the effect: its lower value, and its chance of one step more.

        The effect is planted as a gain. A pilot that shows a clear loss is mirrored first.
        """
        d, pairs = self.differences, len(self.differences)
        d = -d if d.mean() < -1.96 * d.std(ddof=1) / math.sqrt(pairs) else d
        # Resampling reproduces the variance with n in its denominator, which is too small.
        wanted = abs(effect) + (d - d.mean()) * math.sqrt(pairs / (pairs - 1))
        whole, chance = np.divmod((wanted - d) / self.step, 1)
        return d + whole * self.step, chance

    def sd(self, effect: float) -> float:
        """A pilot with few moves often shows too few, so it counts as having one more."""
        chance, pairs = self.planted(effect)[1], len(self.differences)
        unseen = (0 < np.count_nonzero(self.differences) < pairs / 2) / pairs
        return math.sqrt(self.variance + self.step**2 * (np.mean(chance * (1 - chance)) + unseen))

    def power(self, effect: float, n: int, level: float) -> float:
        """That for normal differences, or less where too few essays move."""
        effect, sd, n = abs(effect), self.sd(effect), int(n * self.kept + _ROUNDING)
        if n < fewest_moved(level) or not effect:
            return level * (sd > 0 and n >= fewest_moved(level))
        low, chance = self.planted(effect)
        ends, shares = np.array([low, low + self.step]), np.array([1 - chance, chance]) / len(low)
        rising, moved = (min(shares[x > 1e-6 * effect].sum(), 1) for x in (ends, abs(ends)))
        # A small study's scores lie further apart. The factors were chosen by simulation.
        gap = max(self.gap, 0.6 * self.gap + 3 * self.score_sd / n)
        # Within a step of zero, the mean and the SD give the shares that move up and down.
        square = sd**2 + effect**2
        step = min(self.step, square / effect, math.sqrt(square / max(moved, 1e-300)))
        moving, quiet = min(square / step**2, 1), square < self.step**2 * (1 - _ROUNDING)
        sparse = 0 if quiet else bdtr(min(SPARSE_BELOW - 1, n), n, moved)
        power = min(
            normal_power(effect, max(sd, 1e-9 * effect), n, level, sparse, gap),
            bdtrc(fewest_moved(level) - 1, n, rising),
        )
        if quiet and n * moving < _MANY_MOVED:
            against = max(0.0, (1 - effect * step / square) / 2)
            steps = math.ceil(4 * gap / step - 1e-6) / 4
            power = min(power, _sign_power(n, moving, against, level, steps))
        return float(power)

    def n_required(self, plan: PowerPlan) -> int | None:
        return essays_needed(lambda n: self.power(plan.effect, n, plan.level), plan.target_power)

    def for_r(self, plan: PowerPlan) -> dict[str, object]:
        """The arguments of R's `stepped_figures`."""
        asked = {name: getattr(plan, name) for name in ("effect", "n", "level", "target_power")}
        return {"pilot": vars(self), "most": MAX_ESSAYS, **asked}


def stepped_power(pilot: Stepped, plan: PowerPlan) -> PairedPower:
    scale = math.sqrt(pilot.variance + pilot.step**2)
    return solved(plan, partial(pilot.power, level=plan.level), pilot.sd(plan.effect), scale)


def _sign_power(n: int, moving: float, against: float, level: float, gap: float) -> float:
    """Moves of one size make the permutation test a sign test on the essays that moved."""
    from scipy.stats import binom

    moved = np.arange(min(n, int(n * moving + 8 * math.sqrt(n * moving) + 8)) + 1)
    allowed = binom.ppf(level / 2, moved, 0.5).astype(int)
    allowed -= bdtr(allowed, moved, 0.5) > level / 2 * (1 + _ROUNDING)
    if n * moving < 3 * _SKEWED_BELOW:
        few = _losses_allowed(min(n, 500), max(level, SMALLEST_INTERVAL_LEVEL), gap)[: len(moved)]
        allowed[: len(few)] = np.minimum(allowed[: len(few)], few)
    return float(binom.pmf(moved, n, moving) @ binom.cdf(allowed, moved, against))


@lru_cache(4096)
def _losses_allowed(n: int, level: float, gap: float) -> tuple[int, ...]:
    """For each small number of moves, how many may be down while the interval leaves out zero."""

    def passes(up: int, down: int) -> bool:
        d = np.repeat([1.0, -1, 0], [up, down, n - up - down])
        return up > down and mean_effect(d[:, None], gap, 1e-9)["p_skew"] <= level

    allowed = [-1]
    for moved in range(1, min(n, _SKEWED_BELOW) + 1):
        down = allowed[-1] + 1
        allowed.append(down if passes(moved - down, down) else down - 1)
    return tuple(allowed)
