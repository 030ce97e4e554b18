"""A GLMM's deviance by the Laplace approximation, or by adaptive quadrature, as glmer defines them.

In both, the curvature at the random effects' mode is the expected one, not the observed one. The
two differ for the probit and cloglog links, and for the negative binomial.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, roots_hermitenorm

from probe_stats.auditing.design import Matrices
from probe_stats.auditing.engines.elimination import Factorised, Pattern
from probe_stats.auditing.engines.families import Response, Rows
from probe_stats.auditing.engines.search import Chart, Parameters, Point, as_arrays
from probe_stats.auditing.fit import Solution
from probe_stats.auditing.standard import Standard

_STEP = 1e-4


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

    def __init__(self, design: Matrices, model: Standard) -> None:
        self.design, self.model, self.response = design, model, Response(design)
        self.pattern = Pattern(model.blocks)
        self._last = np.zeros(self.pattern.size)

    def start(self) -> np.ndarray:
        """Rough fixed effects."""
        x = self.model.x
        return x.T @ (self.response.rough_predictor() - self.design.offset) / len(x)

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
            better = next(
                (t for t in trials if penalised(t) <= allowed + 1e-12 * abs(allowed)), None
            )
            effects = effects if better is None else better
            if better is None or np.abs(step).max() < 1e-7:
                break
        self._last, predictor = effects, fixed + z @ effects
        rows = self.response.rows(predictor)
        return Mode(
            values, effects, predictor, rows, Factorised(self.pattern, values, rows.expected)
        )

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
        places, weights = roots_hermitenorm(nodes)
        changes = np.zeros((nodes, size))
        for own, values in zip(self.pattern.columns.T, mode.values.T, strict=True):
            spread = 1 / np.sqrt(1 + np.bincount(own, mode.rows.expected * values**2, size))
            is_own = np.bincount(own, minlength=size) > 0
            for change, place in zip(changes, places, strict=True):
                shift = place * spread * is_own
                rise = self.response.deviance(mode.predictor + values * shift[own])
                change += np.bincount(own, rise - mode.rows.deviance, size)
                change += shift * (2 * mode.effects + shift) - place**2 * is_own
        return float(-2 * logsumexp(-changes / 2, 0, weights[:, None] / weights.sum()).sum())

    def solution(self, chart: Chart) -> Solution:
        """At the chart's origin. As in glmer, the SEs come from the curvature in all parameters."""
        *factors, beta = as_arrays(chart.parameters(chart.origin))
        covariance = 2 * chart.inverse_hessian[-len(beta) :, -len(beta) :]
        loglik = -chart.slope(chart.origin)[0] / 2
        return Solution(
            factors, beta, covariance, lambda rows: np.full(len(rows), np.inf), 1, loglik
        )
