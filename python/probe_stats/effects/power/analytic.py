"""Power of `fit`'s test of one contrast, for normal differences. Needs no R.

A finding must pass the interval and the permutation test. With enough essays, both come to the
paired t test. With few, the interval is the sparse one, and the exact test has few p-values.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from probe_stats.core.checks import Tolerances
from probe_stats.core.errors import InputError
from probe_stats.effects.engines.inference import Bound, feared_skewness
from probe_stats.effects.fit.design import SPARSE_BELOW

MAX_ESSAYS = 10_000_000
_SKEW_COSTS_BELOW = 50  # essays; with more, p_skew costs about a hundredth of the power at most
SMALLEST_INTERVAL_LEVEL = 0.001  # below this, the permutation test decides alone
# R's noncentral t is good to about 1e-9, which can move a sample size in the millions by one.
TOLERANCES: Tolerances = {
    "power": 1e-7,
    **dict.fromkeys(["n_required", "detectable_effect"], lambda _, python: 1e-5 * python),
}


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        ends = {"low": f"{low:,.10g}", "high": f"{high:,.10g}"}
        raise InputError("power-range", name=name, value=value, **ends)


def check_positive(**amounts: float | None) -> None:
    for name, amount in amounts.items():
        if amount is not None and not 0 < amount < math.inf:
            raise InputError("argument-not-positive", name=name, given=amount)


@dataclass(frozen=True)
class PowerPlan:
    """What is asked of a study."""

    effect: float
    n: int
    alpha: float = 0.05
    comparisons: int = 1
    target_power: float = 0.8

    def __post_init__(self) -> None:
        check_range("effect", self.effect, -1e100, 1e100)
        check_range("n", self.n, 2, MAX_ESSAYS)
        check_range("comparisons", self.comparisons, 1, 1_000)
        check_range("alpha", self.alpha, 1e-6, 0.5)
        check_range("target_power", self.target_power, math.nextafter(self.alpha, 1), 0.9999)

    @property
    def level(self) -> float:
        """Holm's strictest step, which an effect faces if it is the only real one in its family."""
        return self.alpha / self.comparisons


@dataclass(frozen=True, kw_only=True)
class PairedPower(PowerPlan):
    """`power` and `detectable_effect` hold at `n` essays; `n_required` reaches `target_power`.

    `n_required` is None past MAX_ESSAYS, and `detectable_effect` NaN where `n` essays are too few
    for any effect. Each test is run at `alpha / comparisons`.
    """

    sd_difference: float
    power: float
    n_required: int | None
    detectable_effect: float


def paired_power(plan: PowerPlan, sd: float, correlation: float | None = None) -> PairedPower:
    """`sd` is that of the differences or, with `correlation`, that of the scores themselves."""
    check_positive(sd=sd)
    check_range("correlation", correlation, -1, 0.999999)
    if correlation is not None:
        sd *= math.sqrt(2 * (1 - correlation))

    def power_at(effect: float, n: int) -> float:
        return normal_power(effect, sd, n, plan.level, sparse=n < SPARSE_BELOW)

    return solved(plan, power_at, sd, sd)


def solved(
    plan: PowerPlan, power_at: Callable[[float, int], float], sd: float, scale: float
) -> PairedPower:
    """The plan's three answers, from the power of an effect and a size. `scale` starts a search."""
    effect, n, target = abs(plan.effect), plan.n, plan.target_power
    low, high = 0.0, scale if power_at(1e9 * scale, n) >= target else math.nan
    while high > 0 and power_at(high, n) < target:
        high *= 2
    while high - low > 1e-7 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if power_at(middle, n) < target else (low, middle)
    return PairedPower(
        **vars(plan),
        sd_difference=sd,
        power=power_at(effect, n),
        n_required=essays_needed(lambda size: power_at(effect, size), target),
        detectable_effect=high,
    )


def normal_power(
    effect: float, sd: float, n: int, level: float, sparse: float, step: float = 0
) -> float:
    """`sparse` is the chance that `fit` uses its sparse interval, which reaches over two `step`."""
    if n < fewest_moved(level):
        return 0.0
    # Of the 2^n patterns of signs, the exact test rejects so many on each side.
    patterns = math.floor(level * 2 ** (min(n, 60) - 1))
    exact = patterns / 2 ** (min(n, 60) - 1)
    most = float(ndtr(effect / sd) ** n + ndtr(-effect / sd) ** n) if patterns == 1 else 1
    level = max(level, SMALLEST_INTERVAL_LEVEL)
    wider = sd * (1 + 0.5 / n)  # for samples with a far value; chosen by simulation
    by_t = wider / math.sqrt(n) * float(stdtrit(n - 1, 1 - level / 2))

    @cache
    def power_at(needed: float) -> float:
        power = min(t_power(effect / sd, n, min(exact, needed)), most)
        if sparse < 1e-6:
            return power
        least, by_spread = (max(_least_mean(wider, own, n, needed), by_t) for own in (step, 0))
        # The part of that mean which follows the sample's SD varies with it.
        spread = math.sqrt(sd**2 / n + by_spread**2 / (2 * n - 2))
        passes = ndtr((effect - least) / spread) + ndtr((-effect - least) / spread)
        return power - sparse * max(power - float(passes), 0)

    return fmean(map(power_at, _needed_p(level, n)))


def _needed_p(level: float, n: int) -> list[float]:
    """What p_value must reach, so that p_skew reaches `level`, in samples that are equally likely.

    By chance, half of all normal samples have a skewness that points back to 0.
    """
    if level >= 0.05 or n >= _SKEW_COSTS_BELOW:
        return [level]
    seen = ndtri(np.array([7, 9, 11]) / 12) * math.sqrt(6 * (n - 2) / (n + 1) / (n + 3))
    lean = np.array([0, 0, 0, *(feared_skewness(own, n - 1) for own in seen)]) / math.sqrt(n)
    quantile, at_five = stdtrit(n - 1, 1 - level / 2), stdtrit(n - 1, 0.975)
    return (2 * stdtr(n - 1, -quantile - lean * (quantile**2 - at_five**2) / 3)).tolist()


def _least_mean(sd: float, step: float, n: int, level: float) -> float:
    """The mean at which a typical sample's bound leaves out zero.

    A shift of the sample only shifts the interval, so that is how far it reaches below the mean.
    """
    scores = ndtri((np.arange(n) + 0.3) / (n - 0.4))
    scores *= sd / scores.std(ddof=1)
    reach = max(scores.max(), 2 * step)
    return Bound.of(np.append(scores, reach)).quantile(1 - level / 2)


def fewest_moved(level: float) -> int:
    """So many essays must move the same way before the exact test's p can reach `level`."""
    return math.ceil(1 - math.log2(level))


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
