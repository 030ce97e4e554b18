"""The profiled deviance in NumPy: statsmodels' starting point, and what statsmodels lacks.

That is standard errors at given variances, and Satterthwaite's degrees of freedom. A term's
covariance, relative to the residual variance, is `factor @ factor.T`; a singular one has a
factor with fewer columns than rows.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from probe_stats.stats.audit.standard import Standard
from probe_stats.stats.checks import ZERO_VARIANCE_SHARE

Factors = list[np.ndarray]

_STEP = 1e-4


def local_z(model: Standard, rows: np.ndarray) -> list[np.ndarray]:
    """Each term's Z on these rows, as an array of row × level × effect."""
    parts = []
    for block in model.blocks:
        levels, codes = np.unique(block.codes[rows], return_inverse=True)
        part = np.zeros((len(rows), len(levels), block.width))
        part[np.arange(len(rows)), codes] = block.values[rows]
        parts.append(part)
    return parts


@dataclass(frozen=True)
class Point:
    deviance: float
    beta_covariance: np.ndarray
    gradients: list[np.ndarray]  # of the deviance, by each term's relative covariance


class Likelihood:
    def __init__(self, model: Standard, sets: Sequence[np.ndarray]) -> None:
        self.model = model
        xy = np.column_stack([model.x, model.y])
        self._cross = xy.T @ xy
        # Independent sets of one shape are stacked, so that NumPy solves them in one call.
        shapes = defaultdict(list)
        for rows in sets:
            parts = local_z(model, rows)
            z = np.hstack([part.reshape(len(rows), -1) for part in parts])
            shapes[tuple(part.shape[1] for part in parts)].append(z.T @ np.hstack([z, xy[rows]]))
        self._stacks = {levels: np.stack(products) for levels, products in shapes.items()}

    def at(self, factors: Factors) -> Point:
        model, cross, deviance = self.model, self._cross.copy(), 0.0
        reduced = {}
        for levels, products in self._stacks.items():
            q = products.shape[1]
            root = block_diag(
                *(np.kron(np.eye(m), f) for m, f in zip(levels, factors, strict=True))
            )
            scaled = root.T @ products
            inner = scaled[..., :q] @ root + np.eye(root.shape[1])
            solved = np.linalg.solve(inner, scaled)
            deviance += np.linalg.slogdet(inner)[1].sum()
            cross -= np.tensordot(scaled[..., q:], solved[..., q:], axes=((0, 1), (0, 1)))
            reduced[levels] = products - scaled[..., :q].swapaxes(1, 2) @ solved  # Z'V⁻¹[Z X y]
        unscaled = np.linalg.inv(cross[:-1, :-1])
        to_residual = np.append(-unscaled @ cross[:-1, -1], 1)
        variance = abs(cross[-1] @ to_residual) / model.dof
        deviance += model.dof * (1 + np.log(2 * np.pi * variance))
        weights = np.outer(to_residual, to_residual) / variance
        if model.reml:
            deviance -= np.linalg.slogdet(unscaled)[1]
            weights[:-1, :-1] += unscaled
        gradients = [np.zeros((block.width,) * 2) for block in model.blocks]
        for levels, products in reduced.items():
            q, start = products.shape[1], 0
            sides = products[..., q:]
            whole = (products[..., :q] - sides @ weights @ sides.swapaxes(1, 2)).sum(axis=0)
            for gradient, m in zip(gradients, levels, strict=True):
                k = len(gradient)
                own = whole[start : start + m * k, start : start + m * k]
                gradient += np.einsum("lalb->ab", own.reshape(m, k, m, k))
                start += m * k
        return Point(float(deviance), variance * unscaled, gradients)

    def optimum(self, starts: Sequence[Factors]) -> Factors:
        """The best optimum reached from the starts, with negligible variances set to zero."""
        factors = min(map(self._descend, starts), key=lambda found: self.at(found).deviance)
        return self._polish([_without_zeros(factor) for factor in self._polish(factors)])

    def satterthwaite(self, factors: Factors, contrasts: np.ndarray) -> np.ndarray:
        """2 / var(log(SE²)) by the delta method, for each row of `contrasts`.

        Zero variances are held at zero. The residual variance is profiled out, and adds 2 / dof.
        """
        chart = _Chart(self, factors)

        def log_variances(place: np.ndarray) -> np.ndarray:
            covariance = self.at(chart.factors(place)).beta_covariance
            return np.log(np.sum(contrasts @ covariance * contrasts, axis=1))

        spread = np.full(len(contrasts), 2 / self.model.dof)
        if len(chart.origin):
            slopes = _derivative(log_variances, chart.origin)
            spread += 2 * np.sum(slopes * (chart.inverse_hessian() @ slopes), axis=0)
        return 2 / spread

    def _descend(self, factors: Factors) -> Factors:
        for _ in range(2):  # the second chart is scaled to what the first one found
            chart = _Chart(self, factors)
            found = minimize(chart.deviance_and_gradient, chart.origin, jac=True, method="BFGS")
            factors = chart.factors(found.x)
        return factors

    def _polish(self, factors: Factors) -> Factors:
        """Newton's steps, which go on where differences of the deviance drown in rounding."""
        for _ in range(20 if any(factor.size for factor in factors) else 0):
            chart = _Chart(self, factors)
            deviance, gradient = chart.deviance_and_gradient(chart.origin)
            step = chart.inverse_hessian() @ gradient
            trials = (chart.factors(chart.origin - step / 4**n) for n in range(5))
            allowed = deviance + 1e-11 * len(self.model.y)
            better = next((trial for trial in trials if self.at(trial).deviance <= allowed), None)
            factors = better or factors
            if better is None or np.abs(step).max() < 1e-7:
                break
        return factors


def _without_zeros(factor: np.ndarray) -> np.ndarray:
    """The share is of the residual variance: beside the total, one huge term would erase others."""
    axes, lengths, _ = np.linalg.svd(factor, full_matrices=False)
    return (axes * lengths)[:, lengths**2 >= ZERO_VARIANCE_SHARE]


def _derivative(function: Callable[[np.ndarray], np.ndarray], place: np.ndarray) -> np.ndarray:
    steps = _STEP * np.eye(len(place))
    return np.array([function(place + step) - function(place - step) for step in steps]) / _STEP / 2


class _Chart:
    """Coordinates of order 1 for the covariances near `factors` that have the same ranks."""

    def __init__(self, likelihood: Likelihood, factors: Factors) -> None:
        self._likelihood = likelihood
        self._bases, self._free, origin = [], [], []
        for factor in factors:
            axes, lengths, _ = np.linalg.svd(factor)
            lengths = np.append(lengths, np.zeros(len(factor) - len(lengths)))
            units = lengths.clip(0.1)
            free = np.tri(*factor.shape) > 0
            self._bases.append(axes * units)
            self._free.append(free)
            origin.append(np.diag(lengths / units)[:, : factor.shape[1]][free])
        self.origin = np.concatenate(origin)

    def factors(self, place: np.ndarray) -> Factors:
        factors = []
        for base, free in zip(self._bases, self._free, strict=True):
            triangle = np.zeros(free.shape)
            triangle[free], place = np.split(place, [free.sum()])
            factors.append(base @ triangle)
        return factors

    def deviance_and_gradient(self, place: np.ndarray) -> tuple[float, np.ndarray]:
        factors = self.factors(place)
        point = self._likelihood.at(factors)
        parts = zip(self._bases, point.gradients, factors, self._free, strict=True)
        return point.deviance, np.concatenate([2 * (b.T @ g @ f)[free] for b, g, f, free in parts])

    def inverse_hessian(self) -> np.ndarray:
        """At the origin. Flat directions, along which variances trade off, are left out."""
        hessian = _derivative(lambda place: self.deviance_and_gradient(place)[1], self.origin)
        values, vectors = np.linalg.eigh((hessian + hessian.T) / 2)
        curved = np.abs(values) > 1e-6
        return vectors[:, curved] / np.abs(values[curved]) @ vectors[:, curved].T
