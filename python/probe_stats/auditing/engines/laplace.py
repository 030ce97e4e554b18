"""The second engine for a GLMM: glmer's Laplace approximation, or its adaptive quadrature.

In both, the curvature at the random effects' mode is the expected one, not the observed one. The
two differ for the probit and cloglog links, and for the negative binomial.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import special

from probe_stats.auditing.engines.elimination import Factorised, Pattern
from probe_stats.auditing.engines.search import Chart, Parameters, Point, inside, optimum
from probe_stats.auditing.fit import Solution
from probe_stats.auditing.matrices import Matrices
from probe_stats.auditing.model.structures import Part, as_arrays

_STEP = 1e-4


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
    """What the family says of each row, as a function of its linear predictor.

    `constant` is what the rows' deviances lack of -2 × the log-likelihood.
    """

    def __init__(self, design: Matrices) -> None:
        assert design.family
        self.family, self._y, self._weights = design.family, design.y, design.counts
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
        (mean, rest, *_), y = self.linked(predictor), self._y
        other = (y + 1 / self._bend) * np.log(rest) if self._bend else mean
        return -2 * self._weights * (y * np.log(mean) - other)

    def rows(self, predictor: np.ndarray) -> Rows:
        mean, rest, slope, curve = self.linked(predictor)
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

    def linked(self, x: np.ndarray) -> tuple[np.ndarray, ...]:
        """The mean, 1 + bend × mean, and the mean's first two derivatives."""
        match self.family.link:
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


@dataclass(frozen=True)
class Mode:
    """The likeliest random effects, each of variance 1, and the rows there."""

    values: np.ndarray  # M
    effects: np.ndarray
    predictor: np.ndarray
    rows: Rows
    system: Factorised


class Laplace:
    """Its parameters are the factors, and then the fixed effects."""

    def __init__(self, design: Matrices) -> None:
        self.design, self.model, self.response = design, design.standard, Response(design)
        self.pattern, self._nodes = Pattern(self.model.blocks), self.response.family.nodes
        self.name = "scipy-quadrature" if self._nodes > 1 else "scipy-laplace"
        self._last = np.zeros(self.pattern.size)

    def maximise(self, starts: Sequence[Sequence[Part]]) -> Solution:
        """As in glmer, the SEs come from the curvature in all parameters."""
        x, deviance = self.model.x, self.__call__
        rough = x.T @ (self.response.rough_predictor() - self.design.offset) / len(x)
        found = optimum(deviance, [[*start, rough] for start in starts], len(x))
        if self._nodes > 1:
            deviance = partial(self.by_quadrature, self._nodes)
            found = optimum(deviance, [inside(as_arrays(found))], len(x))
        chart, beta = Chart(deviance, found), as_arrays(found)[-1]
        covariance = 2 * chart.inverse_hessian[-len(beta) :, -len(beta) :]
        loglik = -chart.slope(chart.origin)[0] / 2
        return Solution(found[:-1], beta, covariance, lambda h: np.full(len(h), np.inf), 1, loglik)

    def __call__(self, parameters: Parameters) -> Point:
        *factors, _ = parameters
        pattern, mode = self.pattern, self.mode(parameters)
        rows, z, hat = mode.rows, pattern.matrix(mode.values), mode.system.hat()
        deviance = rows.deviance.sum() + mode.effects @ mode.effects + mode.system.log_det
        # The determinant moves with the weights, and so with the mode; `pull` carries that back.
        by_weights = rows.expected_slope * np.sum(hat * mode.values, axis=1)
        pull = Factorised(pattern, mode.values, rows.observed).solve(z.T @ by_weights)
        by_row = by_weights - 2 * rows.score - rows.observed * (z @ pull)
        slopes = by_row[:, None] * mode.effects[pattern.columns] + 2 * rows.expected[:, None] * hat
        slopes += rows.score[:, None] * pull[pattern.columns]
        gradients = [*pattern.by_factor(slopes, factors), self.model.x.T @ by_row]
        return Point(float(deviance + self.response.constant), gradients)

    def mode(self, parameters: Parameters) -> Mode:
        *factors, beta = parameters
        values = self.pattern.values(factors)
        z, fixed = self.pattern.matrix(values), self.design.offset + self.model.x @ beta

        def penalised(effects: np.ndarray) -> float:
            total = self.response.deviance(fixed + z @ effects).sum() + effects @ effects
            return np.nan_to_num(total, nan=np.inf)

        effects = min(self._last, 0 * self._last, key=penalised)
        for _ in range(100):
            rows, allowed = self.response.rows(fixed + z @ effects), penalised(effects)
            step = Factorised(self.pattern, values, rows.observed).solve(z.T @ rows.score - effects)
            trials = (effects + step / 2**n for n in range(30))
            allowed += 1e-12 * abs(allowed)
            better = next((trial for trial in trials if penalised(trial) <= allowed), None)
            effects = effects if better is None else better
            if better is None or np.abs(step).max() < 1e-7:
                break
        self._last, predictor = effects, fixed + z @ effects
        rows = self.response.rows(predictor)
        system = Factorised(self.pattern, values, rows.expected)
        return Mode(values, effects, predictor, rows, system)

    def by_quadrature(self, nodes: int, parameters: Parameters) -> Point:
        """Exact in the limit for one scalar term. Else each effect is integrated by itself."""
        point, gradients = self(parameters), []
        for part, gradient in zip(parameters, point.gradients, strict=True):
            for index in np.ndindex(part.shape):
                moved = np.zeros(part.shape)
                moved[index] = _STEP
                up, down = (
                    self._correction(nodes, [p + shift if p is part else p for p in parameters])
                    for shift in (moved, -moved)
                )
                gradient[index] += (up - down) / (2 * _STEP)
            gradients.append(gradient)
        return Point(point.deviance + self._correction(nodes, parameters), gradients)

    def _correction(self, nodes: int, parameters: Parameters) -> float:
        mode, size = self.mode(parameters), self.pattern.size
        places, weights = special.roots_hermitenorm(nodes)
        changes = np.zeros((nodes, size))
        for own, values in zip(self.pattern.columns.T, mode.values.T, strict=True):
            spread = 1 / np.sqrt(1 + np.bincount(own, mode.rows.expected * values**2, size))
            is_own = np.bincount(own, minlength=size) > 0
            for change, place in zip(changes, places, strict=True):
                shift = place * spread * is_own
                rise = self.response.deviance(mode.predictor + values * shift[own])
                change += np.bincount(own, rise - mode.rows.deviance, size)
                change += shift * (2 * mode.effects + shift) - place**2 * is_own
        shares = weights[:, None] / weights.sum()
        return float(-2 * special.logsumexp(-changes / 2, 0, shares).sum())
