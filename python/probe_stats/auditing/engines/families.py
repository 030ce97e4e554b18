"""What a GLMM's family says of each row, as a function of its linear predictor."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from probe_stats.auditing.design import Matrices


@dataclass(frozen=True)
class Rows:
    """`score` is the log-likelihood's slope; `observed` and `expected` are its curvatures."""

    mean: np.ndarray
    deviance: np.ndarray
    score: np.ndarray
    observed: np.ndarray
    expected: np.ndarray
    expected_slope: np.ndarray


class Response:
    """`constant` is what the rows' deviances lack of -2 × the log-likelihood."""

    def __init__(self, design: Matrices) -> None:
        assert design.family
        self._family, self._y, self._weights = design.family, design.y, design.counts
        y, size = design.y, design.family.size or 0
        # The variance is mean + bend × mean².
        self._bend = -1 if design.family.name == "binomial" else size and 1 / size
        if self._bend < 0:
            n = design.trials
            ways = -np.log1p(n) - special.betaln(n * y + 1, n * (1 - y) + 1)
            ways = ways / np.where(n > 0, n, 1)
        elif size:
            ways = -np.log(y + size) - special.betaln(y + 1, size) - y * np.log(size)
        else:
            ways = -special.gammaln(y + 1)
        self.constant = -2 * float(self._weights @ ways)

    def rough_predictor(self) -> np.ndarray:
        if self._bend >= 0:
            return np.log(self._y + 0.5)
        return special.logit((self._weights * self._y + 0.5) / (self._weights + 1)) / 2

    def deviance(self, predictor: np.ndarray) -> np.ndarray:
        (mean, rest, *_), y = self._linked(predictor), self._y
        other = (y + 1 / self._bend) * np.log(rest) if self._bend else mean
        return -2 * self._weights * (y * np.log(mean) - other)

    def rows(self, predictor: np.ndarray) -> Rows:
        mean, rest, slope, curve = self._linked(predictor)
        weights, gap, ratio = self._weights, self._y - mean, slope / (mean * rest)
        ratio_slope = curve / (mean * rest) - ratio**2 * (1 + 2 * self._bend * mean)
        expected = weights * slope * ratio
        return Rows(
            mean=mean,
            deviance=self.deviance(predictor),
            score=weights * gap * ratio,
            observed=(expected - weights * gap * ratio_slope).clip(0),
            expected=expected,
            expected_slope=weights * (curve * ratio + slope * ratio_slope),
        )

    def _linked(self, x: np.ndarray) -> tuple[np.ndarray, ...]:
        """The mean, 1 + bend × mean, and the mean's first two derivatives."""
        match self._family.link:
            case "logit":
                mean, rest = special.expit(x.clip(-300, 300)), special.expit(-x.clip(-300, 300))
                return mean, rest, mean * rest, mean * rest * (rest - mean)
            case "probit":
                x = x.clip(-25, 25)
                slope = np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
                return special.ndtr(x), special.ndtr(-x), slope, -x * slope
            case "cloglog":
                rate = np.exp(x.clip(-300, 5.5))
                slope = rate * np.exp(-rate)
                return -np.expm1(-rate), np.exp(-rate), slope, slope * (1 - rate)
        mean = np.exp(x.clip(-300, 100))
        return mean, 1 + self._bend * mean, mean, mean
