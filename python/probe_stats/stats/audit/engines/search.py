"""The search for a deviance's optimum, and its curvature there.

The parameters are a factor for each random term, and in a GLMM also the vector of fixed effects.
A term's covariance, relative to the residual variance, is `factor @ factor.T`; a singular one has
a factor with fewer columns than rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize

from probe_stats.stats.audit.standard import Standard
from probe_stats.stats.checks import ZERO_VARIANCE_SHARE

Parameters = list[np.ndarray]

_STEP = 1e-4
_RESTARTS = 8


@dataclass(frozen=True)
class Point:
    deviance: float
    gradients: Parameters
    beta_covariance: np.ndarray | None = None  # given the factors, in a linear model


Deviance = Callable[[Parameters], Point]


def starts(model: Standard, effort: int) -> list[Parameters]:
    """One start at effort 0, two at 1, and at 2 also seeded random ones, for several peaks."""
    widths, random = [block.width for block in model.blocks], np.random.default_rng(1)
    return [[size * np.eye(k) for k in widths] for size in ((1, 0.2) if effort else (0.5,))] + [
        [random.lognormal(0, 1.5) * random.normal(size=(k, k)) for k in widths]
        for _ in range(_RESTARTS * (effort > 1))
    ]


def optimum(deviance: Deviance, begin: Sequence[Parameters], rows: int) -> Parameters:
    """The best optimum reached from the starts, with negligible variances set to zero."""
    reached = min((_descend(deviance, start, rows) for start in begin), key=lambda end: end[0])
    found = _polish(deviance, reached[1], rows)
    reduced = [_without_zeros(part) if part.ndim == 2 else part for part in found]
    same = all(a.shape == b.shape for a, b in zip(found, reduced, strict=True))
    return reduced if same else _polish(deviance, reduced, rows)


def _descend(deviance: Deviance, found: Parameters, rows: int) -> tuple[float, Parameters]:
    value, enough = np.inf, {"gtol": max(1e-5, 1e-6 * rows)}
    for _ in range(2):  # the second chart is scaled to what the first one found
        chart = Chart(deviance, found)
        if chart.origin.size:
            end = minimize(chart.slope, chart.origin, jac=True, method="BFGS", options=enough)
            value, found = end.fun, chart.parameters(end.x)
    return np.nan_to_num(value, nan=np.inf), found


def _polish(deviance: Deviance, found: Parameters, rows: int) -> Parameters:
    """Newton's steps, which go on where differences of the deviance drown in rounding."""
    size = np.inf
    for _ in range(30 if any(part.size for part in found) else 0):
        if size > 1e-4:  # after a smaller step, the curvature is still good
            chart = Chart(deviance, found)
            place, (value, gradient) = chart.origin, chart.slope(chart.origin)
        step, allowed = chart.inverse_hessian @ gradient, value + 1e-11 * rows
        for share in 4.0 ** -np.arange(5):
            value, gradient = chart.slope(place - share * step)
            if value <= allowed:
                break
        else:
            break
        place = place - share * step
        found = chart.parameters(place)
        if (size := np.abs(step).max()) < 1e-7:
            break
    return found


def _without_zeros(factor: np.ndarray) -> np.ndarray:
    """The share is of the residual variance: beside the total, one huge term would erase others."""
    axes, lengths, _ = np.linalg.svd(factor, full_matrices=False)
    return (axes * lengths)[:, lengths**2 >= ZERO_VARIANCE_SHARE]


class Chart:
    """Coordinates of order 1 for the parameters near the given ones that have the same ranks."""

    def __init__(self, deviance: Deviance, parameters: Parameters) -> None:
        self._deviance = deviance
        self._bases, self._free, origin = [], [], []
        for part in parameters:
            base, free, own = np.eye(len(part)), np.ones(part.shape, bool), part
            if part.ndim == 2:
                axes, lengths, _ = np.linalg.svd(part)
                lengths = np.append(lengths, np.zeros(len(part) - len(lengths)))
                units, free = lengths.clip(0.1), np.tril(free)
                base, own = axes * units, np.diag(lengths / units)[:, : part.shape[1]]
            self._bases.append(base)
            self._free.append(free)
            origin.append(own[free])
        self.origin = np.concatenate(origin)

    def parameters(self, place: np.ndarray) -> Parameters:
        found = []
        for base, free in zip(self._bases, self._free, strict=True):
            own = np.zeros(free.shape)
            own[free], place = np.split(place, [free.sum()])
            found.append(base @ own)
        return found

    def slope(self, place: np.ndarray) -> tuple[float, np.ndarray]:
        """The deviance and its gradient."""
        point = self._deviance(self.parameters(place))
        return point.deviance, self._gradient(point)

    def derivative(self, figure: Callable[[Point], np.ndarray]) -> np.ndarray:
        """At the origin, by each coordinate."""
        return np.array([figure(up) - figure(down) for up, down in self._around]) / (2 * _STEP)

    @cached_property
    def inverse_hessian(self) -> np.ndarray:
        """At the origin. Flat directions, along which variances trade off, are left out."""
        hessian = self.derivative(self._gradient).reshape(len(self.origin), len(self.origin))
        values, vectors = np.linalg.eigh((hessian + hessian.T) / 2)
        curved = np.abs(values) > 1e-6
        return vectors[:, curved] / np.abs(values[curved]) @ vectors[:, curved].T

    @cached_property
    def _around(self) -> list[list[Point]]:
        sides = (self.origin + [[1], [-1]] * step for step in _STEP * np.eye(len(self.origin)))
        return [[self._deviance(self.parameters(place)) for place in two] for two in sides]

    def _gradient(self, point: Point) -> np.ndarray:
        parts = zip(self._bases, point.gradients, self._free, strict=True)
        return np.concatenate([(base.T @ gradient)[free] for base, gradient, free in parts])
