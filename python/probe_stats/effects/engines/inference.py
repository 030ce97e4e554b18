"""The interval that holds for a mean, and the p that inverts it. R/inference.R is its twin."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv, ndtri, stdtr, stdtrit

from probe_stats.core.checks import Row
from probe_stats.effects.engines import differences
from probe_stats.effects.engines.sign_flip import SMALLEST_P

LEVELS = {"ci": 0.95, "ci90": 0.90}  # by the prefix of their columns
_MOST_SKEWNESS = 5


def mean_effect(d: np.ndarray, step: float, noise: float) -> Row:
    """The mean of the judges' mean differences, from an essay-by-judge matrix with NaN for no pair.

    `step` is how far a score moves at a time, and `noise` the scores' rounding error.
    """
    model = differences.mean_of_judges(d, noise)
    values, weight = differences.contributions(d)
    sparse = differences.is_sparse(d, 10 * noise)
    return model | interval_and_p(values, model, step, weight, sparse)


def interval_and_p(
    values: np.ndarray,
    model: Row,
    step: float,
    weight: float = 1,
    sparse: bool = False,
    clustered: bool = False,
) -> Row:
    """The 95% and 90% intervals, `p_value`, `p_skew`, `ci_method` and the flags that chose it.

    `values` has one value for each independent unit, and their mean is the estimate. A move of one
    point changes a value by at most `weight`. `model` has the `estimate`, and its `se` and `df`
    unless the values do not vary. `sparse` says that too few units moved to show the spread.
    """
    estimate, se, df = (model.get(name, math.nan) for name in ("estimate", "se", "df"))
    thin = sparse or math.isnan(se)
    centred = values - values.mean()
    seen = 0.0 if math.isnan(se) else float(np.mean(centred**3) / np.mean(centred**2) ** 1.5)
    skewness = math.nan if thin else seen
    # Cochran's rule: the t interval needs more than 25 × skewness² essays.
    skewed = not clustered and len(values) < 25 * skewness**2
    row: Row = {"sparse": sparse, "skewed": skewed, "skewness": skewness, "ci_method": "t"}
    p = 2 * stdtr(df, -abs(estimate / se))
    lean = (seen if clustered else feared_skewness(seen, df)) / math.sqrt(len(values))
    bounds = {}
    if thin or skewed:
        centre = float(np.median(values))
        furthest = float(np.abs(values - centre).max())
        reach = max(furthest, 2 * step * weight)
        lean *= reach < 1.999999 * furthest  # or else the bound allows for a long tail already
        bounds = {s: Bound.of(np.append(s * values, s * centre + reach)) for s in (-1, 1)}
        p = np.fmax(p, 2 * min(bound.chance_above_zero() for bound in bounds.values()))
        row |= {"ci_method": "sparse", "sparse_reach": reach / weight}

    def end(sign: int, tail: float) -> float:
        by_t = sign * estimate + se * stdtrit(df, tail)
        return float(np.fmax(by_t, bounds[sign].quantile(tail)) if bounds else by_t)

    # Mild skewness costs a 95% interval on one side what it gains on the other. The 90% interval
    # serves one-sided tests, so its end on the long side gets Johnson's (1978) correction.
    for sign, side in ((-1, "low"), (1, "high")):
        stretch = np.fmax(sign * lean * se, 0) * (2 * ndtri(0.95) ** 2 + 1) / 6
        wide = end(sign, 0.975)
        row[f"ci_{side}"] = sign * wide
        row[f"ci90_{side}"] = sign * min(end(sign, 0.95) + float(stretch), wide)
    p = float(np.clip(p, SMALLEST_P, 1))
    return row | {"p_value": p, "p_skew": _p_skew(p, df, -math.copysign(1, estimate) * lean)}


def feared_skewness(seen: float, df: float) -> float:
    """A sample misleads when it has missed the long tail, and then shows little of the skewness.

    The factor was chosen by simulation; analysis/calibration/paired.py measures the result.
    """
    return float(np.clip(seen * (1 + 80 / df), -_MOST_SKEWNESS, _MOST_SKEWNESS))


def _p_skew(p: float, df: float, lean: float) -> float:
    """`p` for Holm's stricter levels, where a long tail that points back to 0 does more harm.

    `lean` is that skewness over √n. Johnson's correction adds lean × q² / 3 to a quantile q. At 5%
    the interval holds without it, so only the part beyond that level is added.
    """
    if not (lean > 0 and p < 0.05):
        return p
    reached = lean / 3 * stdtrit(df, 0.975) ** 2 - stdtrit(df, p / 2)
    quantile = 2 * reached / (1 + math.sqrt(1 + 4 * lean / 3 * reached))
    return max(p, 2 * float(stdtr(df, -quantile)))


@dataclass(frozen=True)
class Bound:
    """The mean under flat Dirichlet weights, as the beta distribution of that mean and variance.

    With one unseen value at the top, its quantile is Gaffke's upper bound. For two values that is
    Clopper and Pearson's.
    """

    lowest: float
    width: float
    a: float
    b: float

    @classmethod
    def of(cls, x: np.ndarray) -> "Bound":
        unit = (x - x.min()) / np.ptp(x)
        mean = unit.mean()
        size = mean * (1 - mean) * (len(x) + 1) / unit.var() - 1
        return cls(x.min(), np.ptp(x), mean * size, (1 - mean) * size)

    def quantile(self, p: float) -> float:
        return float(self.lowest + self.width * betaincinv(self.a, self.b, p))

    def chance_above_zero(self) -> float:
        return float(betainc(self.b, self.a, np.clip(1 + self.lowest / self.width, 0, 1)))
