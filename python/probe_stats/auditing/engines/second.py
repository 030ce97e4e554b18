"""The second engine: statsmodels wherever it can fit the model, and else the package's own."""

from dataclasses import replace
from functools import partial

import numpy as np

from probe_stats.auditing.design import Matrices
from probe_stats.auditing.engines import mixedlm
from probe_stats.auditing.engines.laplace import Laplace
from probe_stats.auditing.engines.linear import Likelihood
from probe_stats.auditing.engines.search import (
    Chart,
    Deviance,
    Parameters,
    Part,
    as_arrays,
    optimum,
    starts,
)
from probe_stats.auditing.fit import Fit
from probe_stats.auditing.standard import Standard, covariance_factor, independent_sets

QUICK, REFINED, THOROUGH = range(3)  # how far an engine searches
_LARGE = 2_000  # random effects, or rows of a GLMM


class SecondEngine:
    """Making one raises TooLargeError if the model is over the limits."""

    def __init__(self, design: Matrices, model: Standard) -> None:
        self._design, self._model = design, model
        self.deviance = Laplace(design, model) if design.family else Likelihood(model)
        self._sets = independent_sets(model.blocks)
        effects = sum(block.n_levels * block.width for block in model.blocks)
        self.first_effort = (
            QUICK if max(effects, len(model.y) * bool(design.family)) > _LARGE else REFINED
        )
        if design.family:
            self.name = "scipy-quadrature" if design.family.nodes > 1 else "scipy-laplace"
        else:
            self.name = "statsmodels" if mixedlm.can_fit(model, self._sets) else "scipy-sparse"

    def fit(self, effort: int, zero: bool = False) -> Fit:
        """With `zero`, every random term is held at zero."""
        design, model, own = self._design, self._model, self.deviance
        begin: list[list[Part]] = (
            [[np.zeros((b.width, 0)) for b in model.blocks]] if zero else starts(model, effort)
        )
        if isinstance(own, Laplace):
            deviance: Deviance = own
            found = optimum(own, [[*start, own.start()] for start in begin], len(model.y))
            if design.family and design.family.nodes > 1:
                deviance = partial(own.by_quadrature, design.family.nodes)
                found = optimum(deviance, [_inside(as_arrays(found))], len(model.y))
            solution = own.solution(Chart(deviance, found))
        elif self.name == "statsmodels" and not zero:
            factors, result = self._by_statsmodels(
                own, as_arrays(optimum(own, begin, len(model.y)))
            )
            found = [*factors]
            figures = {"beta": result.fe_params, "variance": result.scale, "loglik": result.llf}
            solution = replace(own.solution(found), **figures)
        else:
            solution = own.solution(found := optimum(own, begin, len(model.y)))
        return solution.as_fit(self.name, design, model, found)

    def _by_statsmodels(
        self, own: Likelihood, found: Parameters
    ) -> tuple[Parameters, mixedlm.Results]:
        model, sets = self._model, self._sets
        if any(factor.shape[1] < len(factor) for factor in found):
            # MixedLM inverts each covariance, so it cannot stand on the boundary. It gets the model
            # without the zero variances, after a chance to climb away from just inside.
            climbed, _ = mixedlm.climb(model, sets, _inside(found), iterations=5)
            if own(climbed).deviance < own(found).deviance:
                found = as_arrays(optimum(own, [climbed], len(model.y)))
        return mixedlm.climb(model, sets, found, iterations=50)


def _inside(parameters: Parameters) -> Parameters:
    """Just off the boundary."""
    return [
        covariance_factor(part @ part.T + 1e-3 * np.eye(len(part))) if part.ndim == 2 else part
        for part in parameters
    ]
