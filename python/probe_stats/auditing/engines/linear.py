"""A linear mixed model's profiled deviance, on the sparse factorisation.

It gives statsmodels its start, and what statsmodels lacks: standard errors at given variances, and
Satterthwaite's degrees of freedom. Where statsmodels cannot fit the model, it is the whole engine.
"""

from collections.abc import Sequence

import numpy as np

from probe_stats.auditing.engines.elimination import Factorised, Pattern
from probe_stats.auditing.engines.search import Chart, Parameters, Part, Point, as_arrays
from probe_stats.auditing.fit import Solution
from probe_stats.auditing.standard import Standard


class Likelihood:
    def __init__(self, model: Standard) -> None:
        self.model, self._pattern = model, Pattern(model.blocks)
        self._xy = np.column_stack([model.x, model.y])

    def __call__(self, factors: Parameters) -> Point:
        return self._evaluate(factors)[0]

    def _evaluate(self, factors: Parameters) -> tuple[Point, np.ndarray, float]:
        """Also the fixed effects, and the residual variance."""
        model, pattern = self.model, self._pattern
        values = pattern.values(factors)
        z, system = pattern.matrix(values), Factorised(pattern, values)
        effects = system.solve(z.T @ self._xy)
        effects += system.solve(z.T @ (self._xy - z @ effects) - effects)  # for huge variances
        left = self._xy - z @ effects  # V⁻¹[X y]
        cross = left.T @ left + effects.T @ effects
        unscaled = np.linalg.inv(cross[:-1, :-1])
        to_residual = np.append(-unscaled @ cross[:-1, -1], 1)
        variance = abs(cross[-1] @ to_residual) / model.dof
        deviance = system.log_det + model.dof * (1 + np.log(2 * np.pi * variance))
        weights = np.outer(to_residual, to_residual) / variance
        if model.reml:
            deviance -= np.linalg.slogdet(unscaled)[1]
            weights[:-1, :-1] += unscaled
        weighted = effects @ weights
        fitting = [np.einsum("np,np->n", left, weighted[own]) for own in pattern.columns.T]
        gradients = pattern.by_factor(2 * (system.hat() - np.transpose(fitting)), factors)
        return Point(float(deviance), gradients, variance * unscaled), -to_residual[:-1], variance

    def solution(self, parts: Sequence[Part]) -> Solution:
        model, chart, factors = self.model, Chart(self, parts), as_arrays(parts)
        point, beta, variance = self._evaluate(factors)
        covariance = np.asarray(point.beta_covariance)
        changes = chart.derivative(lambda point: np.asarray(point.beta_covariance))

        def satterthwaite(contrasts: np.ndarray) -> np.ndarray:
            """2 / var(log(SE²)) by the delta method, for each row of `contrasts`.

            Zero variances are held at zero. The residual variance is profiled out: it adds 2 / dof.
            """
            squares = np.sum(contrasts @ covariance * contrasts, axis=1)
            slopes = [
                np.sum(contrasts @ change * contrasts, axis=1) / squares for change in changes
            ]
            each = np.reshape(slopes, (-1, len(contrasts)))
            return 1 / (1 / model.dof + np.sum(each * (chart.inverse_hessian @ each), axis=0))

        return Solution(factors, beta, covariance, satterthwaite, variance, -point.deviance / 2)
