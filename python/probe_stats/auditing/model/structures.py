"""lme4's covariance structures: a term's covariance as a function of a few free parameters.

The parameters are one SD or several, and then an angle for the correlation. They have no bounds:
where an SD or the correlation reaches its limit, the covariance turns back smoothly.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from probe_stats.core.checks import ZERO_VARIANCE_SHARE

HOM_BY_DEFAULT = {"diag": False, "cs": False, "ar1": True}
_QUARTER = np.pi / 2


@dataclass(frozen=True)
class Structure:
    """`kind` is a key of HOM_BY_DEFAULT. With `hom`, all effects have the same variance."""

    kind: str
    hom: bool

    @property
    def correlated(self) -> bool:
        return self.kind != "diag"

    def size(self, width: int) -> int:
        """The number of its parameters."""
        return (1 if self.hom else width) + self.correlated

    def restricts(self, width: int) -> bool:
        return self.size(width) < math.comb(width + 1, 2)

    def of(self, columns: np.ndarray) -> "Structured":
        """At a point where no parameter is special, with SDs that suit the columns' scales."""
        width, squares = columns.shape[1], np.mean(columns**2, axis=0)
        base = np.eye(width) / np.sqrt(squares.max() if self.hom else squares)
        place = np.random.default_rng(1).uniform(0.4, 0.7, self.size(width))
        return Structured(self, base, place, np.ones(len(place), bool))


@dataclass(frozen=True, eq=False)
class Structured:
    """A structured term at one `place`. `base` takes its effects to the units of its block."""

    structure: Structure
    base: np.ndarray
    place: np.ndarray
    free: np.ndarray  # the others are held at a limit

    def factor(self) -> np.ndarray:
        return self.base @ self._root(self.place)

    def slopes(self) -> np.ndarray:
        """The factor's derivative by each parameter. A complex step has no rounding error."""
        steps = self.place + 1e-30j * np.eye(len(self.place))
        return np.array([self.base @ self._root(place).imag for place in steps]) * 1e30

    def reduced(self) -> np.ndarray:
        """A factor with as many columns as its rank."""
        root = self._root(self.place)
        lengths = np.linalg.norm(root, axis=1, keepdims=True)
        _, sizes, axes = np.linalg.svd(root / np.where(lengths > 0, lengths, 1))
        return self.factor() @ axes[sizes > 1e-12].T

    def start(self, sds: float | np.ndarray, share: float) -> "Structured":
        """`share` runs from 0, a correlation of 1, to 1, the lowest correlation."""
        place = np.abs(sds) * np.ones(len(self.place))
        if self.structure.correlated:
            place[-1] = share * _QUARTER
        return replace(self, place=place)

    def units(self) -> np.ndarray:
        """For each parameter, a change that moves the deviance about as much as the others'."""
        units = np.abs(self.place).clip(0.1)
        if self.structure.correlated:
            from_limit = abs(math.remainder(self.place[-1], _QUARTER))
            units[-1] = max(from_limit, 0.1 / max(1, np.abs(self.factor()).max()))
        return units

    def without_zeros(self) -> "Structured":
        """Each parameter held at a limit, if that changes no variance by a noticeable amount."""
        found, count = self, len(self.place)
        limits = [
            *product(range(count), [0.0]),
            *[(count - 1, _QUARTER)] * self.structure.correlated,
        ]
        for index, limit in limits:
            own = np.arange(count) == index
            held = replace(found, place=np.where(own, limit, found.place), free=found.free & ~own)
            change = held.covariance() - found.covariance()
            if np.linalg.norm(change, 2) < ZERO_VARIANCE_SHARE:
                found = held
        return found

    def covariance(self) -> np.ndarray:
        return self.factor() @ self.factor().T

    def _root(self, place: np.ndarray) -> np.ndarray:
        k, structure = len(self.base), self.structure
        if not structure.correlated:
            return place[:, None] * np.eye(k)
        angle = place[-1]
        sds = place[:-1] if structure.hom else place[:-1] ** 2  # a sign would turn correlations
        if structure.kind == "cs":
            mean = np.full((k, k), 1 / k)
            apart = np.sin(angle) * np.sqrt(k / (k - 1)) * (np.eye(k) - mean)
            return sds[:, None] * (np.cos(angle) * np.sqrt(k) * mean + apart)
        lags = np.subtract.outer(np.arange(k), np.arange(k)).clip(0)
        innovations = np.append(1, [np.sin(2 * angle)] * (k - 1))
        return sds[:, None] * np.tril(np.cos(2 * angle) ** lags) * innovations


Part = np.ndarray | Structured  # a random term's parameters: any factor, or a structure's own


def as_arrays(parts: Sequence[Part]) -> list[np.ndarray]:
    """Each structured term as its factor."""
    return [part.reduced() if isinstance(part, Structured) else part for part in parts]
