"""Power of the two-sided paired t test, which one contrast of `fit` amounts to. Needs no R."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from probe_stats.errors import InputError

MAX_ESSAYS = 10_000_000


@dataclass(frozen=True)
class PowerPlan:
    """What is asked of a study."""

    effect: float
    n: int
    alpha: float = 0.05
    comparisons: int = 1
    target_power: float = 0.8

    def __post_init__(self) -> None:
        if not abs(self.effect) < 1e100:
            raise InputError("power-bad-effect", value=self.effect)
        if not (2 <= self.n <= MAX_ESSAYS and self.n == int(self.n)):
            raise InputError("power-bad-n", limit=f"{MAX_ESSAYS:,}", value=self.n)
        if not 1 <= self.comparisons <= 1_000:
            raise InputError("power-bad-comparisons", value=self.comparisons)
        if not 1e-6 <= self.alpha <= 0.5:
            raise InputError("power-bad-alpha", value=self.alpha)
        if not self.alpha < self.target_power <= 0.9999:
            raise InputError("power-bad-target", value=self.target_power)

    @property
    def level(self) -> float:
        """Holm's strictest step, which an effect faces if it is the only real one in its family."""
        return self.alpha / self.comparisons


@dataclass(frozen=True)
class PairedPower:
    """`power` and `detectable_effect` hold at `n` essays; `n_required` reaches `target_power`.

    `n_required` is None past MAX_ESSAYS. Each test is run at `alpha / comparisons`.
    """

    effect: float
    sd_difference: float
    n: int
    alpha: float
    comparisons: int
    target_power: float
    power: float
    n_required: int | None
    detectable_effect: float


def paired_power(plan: PowerPlan, sd: float, correlation: float | None = None) -> PairedPower:
    """`sd` is that of the differences or, with `correlation`, that of the scores themselves."""
    from scipy.optimize import brentq

    if not 0 < sd < math.inf:
        raise InputError("power-bad-sd", value=sd)
    if correlation is not None:
        if not -1 <= correlation < 1:
            raise InputError("power-bad-correlation", value=correlation)
        sd *= math.sqrt(2 * (1 - correlation))
    size, n, level, target_power = abs(plan.effect) / sd, plan.n, plan.level, plan.target_power
    upper = 1 / math.sqrt(n)
    while t_power(upper, n, level) < target_power:
        upper *= 2
    detectable = brentq(lambda d: t_power(d, n, level) - target_power, 0, upper, xtol=1e-14)
    return PairedPower(
        **vars(plan),
        sd_difference=sd,
        power=t_power(size, n, level),
        n_required=essays_needed(lambda pairs: t_power(size, pairs, level), target_power),
        detectable_effect=detectable * sd,
    )


def correlation_needed(design: PairedPower) -> float:
    """The correlation of an essay's two scores at which `n` reaches the target power.

    It takes the design's SD for that of the scores, as a plan that says only "SD = 1" does.
    """
    return 1 - (design.effect / design.detectable_effect) ** 2 / 2


def essays_needed(power_at: Callable[[int], float], target: float) -> int | None:
    sizes = range(2, MAX_ESSAYS + 1)
    index = bisect_left(sizes, True, key=lambda n: power_at(n) >= target)
    return sizes[index] if index < len(sizes) else None


def t_power(size: float, n: int, level: float) -> float:
    from scipy.integrate import quad
    from scipy.special import chdtr
    from scipy.stats import t
    from statsmodels.stats.power import ttest_power

    shift = size * math.sqrt(n)
    if shift < 1_000 and math.isfinite(power := float(ttest_power(size, n, level))):
        return power
    # SciPy's noncentral t gives NaN far out in a tail. Integrate over its normal numerator.
    df, critical = n - 1, t.isf(level / 2, n - 1)
    shift = min(shift, 1e100)

    def rejected(z: float) -> float:
        return math.exp(-z * z / 2) * chdtr(df, df * ((z + shift) / critical) ** 2)

    return quad(rejected, -9, 9)[0] / math.sqrt(2 * math.pi)
