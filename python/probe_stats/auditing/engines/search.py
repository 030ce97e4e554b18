"""The search for a deviance's optimum, and its curvature there.

The parameters are a factor for each random term, and in a GLMM also the vector of fixed effects.
A term's covariance, relative to the residual variance, is `factor @ factor.T`; a singular one has
a factor with fewer columns than rows. A structured term has parameters of its own, which give its
factor.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import minimize

from probe_stats.auditing.matrices import RandomBlock, Standard, covariance_factor
from probe_stats.auditing.model.structures import Part, Structured
from probe_stats.core.checks import ZERO_VARIANCE_SHARE

Parameters = list[np.ndarray]

QUICK, REFINED, THOROUGH = range(3)  # how far an engine searches
_STEP = 1e-4
_RESTARTS = 8


@dataclass(frozen=True)
class Point:
    deviance: float
    gradients: Parameters
    beta_covariance: np.ndarray | None = None  # given the factors, in a linear model


Deviance = Callable[[Parameters], Point]


def starts(model: Standard, effort: int) -> list[list[Part]]:
    """One start if QUICK, two if REFINED, and else also seeded random ones, for several peaks.

    A structured term starts at three correlations. With zero variances, it could not leave one.
    """
    blocks, random = model.blocks, np.random.default_rng(1)
    shares = (0.2, 0.55, 0.85) if any(block.structured for block in blocks) else (0,)
    level: list[list[Part]] = [
        [
            b.structured.start(size, share) if b.structured else size * np.eye(b.width)
            for b in blocks
        ]
        for size in ((1, 0.2) if effort else (0.5,))
        for share in shares
    ]

    def scattered(block: RandomBlock) -> Part:
        size, term = random.lognormal(0, 1.5), block.structured
        if term:
            return term.start(np.sqrt(size) * random.normal(size=len(term.place)), random.uniform())
        return size * random.normal(size=(block.width, block.width))

    return level + [list(map(scattered, blocks)) for _ in range(_RESTARTS * (effort == THOROUGH))]


def inside(parameters: Parameters) -> Parameters:
    """Just off the boundary."""
    return [
        covariance_factor(part @ part.T + 1e-3 * np.eye(len(part))) if part.ndim == 2 else part
        for part in parameters
    ]


def optimum(deviance: Deviance, begin: Sequence[Sequence[Part]], rows: int) -> list[Part]:
    """The best optimum reached from the starts, with negligible variances set to zero."""
    reached = min((_descend(deviance, [*start], rows) for start in begin), key=lambda end: end[0])
    found = _polish(deviance, reached[1], rows)
    reduced = list(map(_without_zeros, found))
    same = Chart(deviance, found).origin.size == Chart(deviance, reduced).origin.size
    return reduced if same else _polish(deviance, reduced, rows)


def _descend(deviance: Deviance, found: list[Part], rows: int) -> tuple[float, list[Part]]:
    value, enough = np.inf, {"gtol": max(1e-5, 1e-6 * rows)}
    for _ in range(2):  # the second chart is scaled to what the first one found
        chart = Chart(deviance, found)
        if chart.origin.size:
            end = minimize(chart.slope, chart.origin, jac=True, method="BFGS", options=enough)
            value, found = end.fun, chart.parameters(end.x)
    return np.nan_to_num(value, nan=np.inf), found


def _polish(deviance: Deviance, found: list[Part], rows: int) -> list[Part]:
    """Newton's steps, which go on where differences of the deviance drown in rounding."""
    size = np.inf
    for _ in range(30 if Chart(deviance, found).origin.size else 0):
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


def _without_zeros(part: Part) -> Part:
    """The share is of the residual variance: beside the total, one huge term would erase others."""
    if isinstance(part, Structured):
        return part.without_zeros()
    if part.ndim == 1:
        return part
    axes, lengths, _ = np.linalg.svd(part, full_matrices=False)
    return (axes * lengths)[:, lengths**2 >= ZERO_VARIANCE_SHARE]


class _ArrayAxes:
    """A factor along its principal axes, or the fixed effects as they are."""

    def __init__(self, part: np.ndarray) -> None:
        self._base, self._free, own = np.eye(len(part)), np.ones(part.shape, bool), part
        if part.ndim == 2:
            axes, lengths, _ = np.linalg.svd(part)
            lengths = np.append(lengths, np.zeros(len(part) - len(lengths)))
            units, self._free = lengths.clip(0.1), np.tril(self._free)
            self._base, own = axes * units, np.diag(lengths / units)[:, : part.shape[1]]
        self.origin = own[self._free]

    def part(self, place: np.ndarray) -> np.ndarray:
        own = np.zeros(self._free.shape)
        own[self._free] = place
        return self._base @ own

    array = part

    def gradient(self, place: np.ndarray, by_array: np.ndarray) -> np.ndarray:
        return (self._base.T @ by_array)[self._free]


class _StructuredAxes:
    def __init__(self, term: Structured) -> None:
        self._term, self._units = term, term.units()[term.free]
        self.origin = term.place[term.free] / self._units

    def part(self, place: np.ndarray) -> Structured:
        moved = self._term.place.copy()
        moved[self._term.free] = place * self._units
        return replace(self._term, place=moved)

    def array(self, place: np.ndarray) -> np.ndarray:
        return self.part(place).factor()

    def gradient(self, place: np.ndarray, by_array: np.ndarray) -> np.ndarray:
        slopes = self.part(place).slopes()[self._term.free]
        return np.sum(slopes * by_array, axis=(1, 2)) * self._units


class Chart:
    """Coordinates of order 1 for the parameters near the given ones that have the same ranks."""

    def __init__(self, deviance: Deviance, parts: Sequence[Part]) -> None:
        self._deviance = deviance
        self._axes = [
            _StructuredAxes(part) if isinstance(part, Structured) else _ArrayAxes(part)
            for part in parts
        ]
        self._ends = np.cumsum([len(axes.origin) for axes in self._axes])[:-1]
        self.origin = np.concatenate([axes.origin for axes in self._axes])

    def parameters(self, place: np.ndarray) -> list[Part]:
        return [axes.part(own) for axes, own in self._split(place)]

    def slope(self, place: np.ndarray) -> tuple[float, np.ndarray]:
        """The deviance and its gradient."""
        point = self._point(place)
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
        return [list(map(self._point, two)) for two in sides]

    def _gradient(self, point: Point) -> np.ndarray:
        return np.concatenate(point.gradients)

    def _point(self, place: np.ndarray) -> Point:
        """With its gradients by the coordinates."""
        pairs = self._split(place)
        point = self._deviance([axes.array(own) for axes, own in pairs])
        by_array = zip(pairs, point.gradients, strict=True)
        return replace(point, gradients=[axes.gradient(own, g) for (axes, own), g in by_array])

    def _split(self, place: np.ndarray) -> list[tuple[_ArrayAxes | _StructuredAxes, np.ndarray]]:
        return list(zip(self._axes, np.split(place, self._ends), strict=True))
