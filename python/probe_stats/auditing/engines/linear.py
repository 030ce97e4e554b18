"""The second engine for a linear model: statsmodels wherever it can fit the model, and else ours.

Our profiled deviance gives statsmodels its start, and what statsmodels lacks: standard errors at
given variances, and Satterthwaite's degrees of freedom.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from probe_stats.auditing.engines.elimination import Factorised, Pattern
from probe_stats.auditing.engines.search import Chart, Parameters, Point, inside, optimum
from probe_stats.auditing.fit import Solution
from probe_stats.auditing.matrices import Matrices, RandomBlock, covariance_factor
from probe_stats.auditing.model.structures import Part, as_arrays

MAX_SETS = 10_000
MAX_LINKED_EFFECTS = 800
MAX_Z_CELLS = 10_000_000


class Likelihood:
    name = "scipy-sparse"

    def __init__(self, design: Matrices) -> None:
        self.model = model = design.standard
        self._pattern, self._xy = Pattern(model.blocks), np.column_stack([model.x, model.y])

    def maximise(self, starts: Sequence[Sequence[Part]]) -> Solution:
        return self._solution(optimum(self, starts, len(self._xy)))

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

    def _solution(self, parts: Sequence[Part]) -> Solution:
        model, chart, factors = self.model, Chart(self, parts), as_arrays(parts)
        point, beta, variance = self._evaluate(factors)
        covariance = np.asarray(point.beta_covariance)
        changes = chart.derivative(lambda point: np.asarray(point.beta_covariance))
        changes = changes.reshape(-1, *covariance.shape)

        def satterthwaite(contrasts: np.ndarray) -> np.ndarray:
            """2 / var(log(SE²)) by the delta method, for each row of `contrasts`.

            Zero variances are held at zero. The residual variance is profiled out: it adds 2 / dof.
            """
            squares = np.sum(contrasts @ covariance * contrasts, axis=1)
            slopes = np.sum(contrasts @ changes * contrasts, axis=2) / squares
            return 1 / (1 / model.dof + np.sum(slopes * (chart.inverse_hessian @ slopes), axis=0))

        return Solution(parts, beta, covariance, satterthwaite, variance, -point.deviance / 2)


class Statsmodels(Likelihood):
    name = "statsmodels"

    @staticmethod
    def can_fit(blocks: Sequence[RandomBlock]) -> bool:
        """MixedLM loops over independent sets of rows, and holds a dense Z for each.

        It has one term of correlated effects at most, and all other factors must be nested in it.
        """
        sets, correlated = _independent_sets(blocks), [b.n_levels for b in blocks if b.width > 1]
        if len(sets) > MAX_SETS or correlated not in ([], [len(sets)]):
            return False
        widths = [sum(len(np.unique(b.codes[rows])) * b.width for b in blocks) for rows in sets]
        cells = sum(len(rows) * width for rows, width in zip(sets, widths, strict=True))
        is_small = max(widths) <= MAX_LINKED_EFFECTS and cells <= MAX_Z_CELLS
        return is_small and not any(block.structured for block in blocks)

    def maximise(self, starts: Sequence[Sequence[Part]]) -> Solution:
        found = as_arrays(optimum(self, starts, len(self._xy)))
        if any(factor.shape[1] < len(factor) for factor in found):
            # MixedLM inverts each covariance, so it cannot stand on the boundary. It gets the model
            # without the zero variances, after a chance to climb away from just inside.
            climbed, _ = self.climb(inside(found), iterations=5)
            if self(climbed).deviance < self(found).deviance:
                found = as_arrays(optimum(self, [climbed], len(self._xy)))
        found, result = self.climb(found, iterations=50)
        figures = {"beta": result.fe_params, "variance": result.scale, "loglik": result.llf}
        return replace(self._solution(found), **figures)

    def climb(self, factors: Parameters, iterations: int) -> tuple[Parameters, Any]:
        """MixedLM's optimum, reached from `factors`.

        Each term's effects are multiplied by its factor, so the start is the identity, and tiny
        variances stay clear of the threshold under which MixedLM takes them for singular.
        """
        from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec  # while R fits

        class WithoutHessian(MixedLM):
            """It is slow, can be singular, and only feeds `bse`, which is not lme4's SE."""

            def hessian(self, params: Any) -> tuple[np.ndarray, bool]:
                return -np.eye(params.k_tot), False

        model = self.model
        correlated = [term for term, factor in enumerate(factors) if factor.shape[1] > 1]
        single = [term for term, factor in enumerate(factors) if factor.shape[1] == 1]
        groups = np.empty(len(model.y), dtype=int)
        components: list[list[np.ndarray]] = [[] for _ in single]
        for number, rows in enumerate(_independent_sets(model.blocks)):
            groups[rows] = number
            for matrices, term in zip(components, single, strict=True):
                block = model.blocks[term]
                members = block.codes[rows, None] == np.unique(block.codes[rows])
                matrices.append(members * (block.values[rows] @ factors[term]))
        slopes = None if single else np.zeros((len(groups), 1))  # it needs some random effect
        for term in correlated:
            slopes = model.blocks[term].values @ factors[term]
        variances = VCSpec([f"term{term}" for term in single], [[] for _ in single], components)
        mixed = WithoutHessian(model.y, model.x, groups, exog_re=slopes, exog_vc=variances)
        with warnings.catch_warnings(action="ignore"):  # the comparison judges convergence
            result = mixed.fit(reml=model.reml, method="bfgs", gtol=1e-8, maxiter=iterations)
            result.llf  # noqa: B018 - computed on first use, which may warn
        found = list(factors)
        for term, variance in zip(single, result.vcomp, strict=True):
            found[term] = factors[term] * np.sqrt(variance / result.scale)
        for term in correlated:
            found[term] = factors[term] @ covariance_factor(result.cov_re_unscaled)
        return found, result


def _independent_sets(blocks: Sequence[RandomBlock]) -> list[np.ndarray]:
    """The rows, split into the smallest sets that share no random effect."""
    starts = np.cumsum([0, *(block.n_levels for block in blocks)])
    ends = np.concatenate([b.codes + start for b, start in zip(blocks, starts, strict=False)])
    links = (np.ones(len(ends)), (np.tile(blocks[0].codes, len(blocks)), ends))
    graph = sparse.coo_matrix(links, shape=(starts[-1], starts[-1]))
    labels = connected_components(graph, directed=False)[1][blocks[0].codes]
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
