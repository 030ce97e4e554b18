"""The matrices of a mixed model, in the user's units and in standard ones."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from probe_stats.auditing.model.structures import Structured
from probe_stats.auditing.model.syntax import Node
from probe_stats.auditing.model.variables import Family
from probe_stats.core.checks import Row

TermKey = tuple[frozenset[str], tuple[str, ...]]  # the grouping columns, and the effects' names
ADDED = "added effects"  # starts the key of each hypothesis that is no term; those stand first


@dataclass(frozen=True)
class RandomBlock:
    """One random term: `values` has a row an observation, and `codes` gives that row's level."""

    group: tuple[str, ...]
    names: tuple[str, ...]
    values: np.ndarray
    codes: np.ndarray
    structured: Structured | None = None  # None if its covariance may be any

    @property
    def key(self) -> TermKey:
        return frozenset(self.group), self.names

    @property
    def label(self) -> str:
        return ":".join(self.group)

    @property
    def width(self) -> int:
        return self.values.shape[1]

    @property
    def n_parameters(self) -> int:
        return len(self.structured.place) if self.structured else math.comb(self.width + 1, 2)

    @cached_property
    def n_levels(self) -> int:
        return int(self.codes.max()) + 1

    def times(self, factor: np.ndarray) -> np.ndarray:
        """A factor of short rank is filled up with zeros, so that the term keeps its width."""
        return self.values @ (factor @ np.eye(factor.shape[1], self.width))

    def matrix(self, factor: np.ndarray | None = None) -> sparse.csr_array:
        """This term's part of Z, level after level, or that part times a factor."""
        values = self.values if factor is None else self.times(factor)
        columns = self.codes[:, None] * self.width + np.arange(self.width)
        starts = np.arange(len(self.codes) + 1) * self.width
        return sparse.csr_array((values.ravel(), columns.ravel(), starts))


@dataclass(frozen=True)
class Grid:
    """Marginal means and contrasts: their `weights` for the cells of `factors`, and `rows` of X.

    `size` means are compared with each other. The data do not determine those that are `lost`.
    """

    factors: tuple[Node, ...]
    weights: np.ndarray
    rows: np.ndarray
    labels: list[Row]
    lost: list[Row]
    size: int

    @staticmethod
    def name(label: Row) -> str:
        name = f"{label['factor']}: {label.get('level') or label.get('contrast')}"
        return f"{name} ({label['by']})" if label["by"] else name


@dataclass(frozen=True)
class Matrices:
    """y = X b + Z u + e, with e of constant variance; or a GLMM with that linear predictor.

    In a linear model, the offset is taken from y, and each row is multiplied by the root of its
    weight. In a GLMM, y is a count or a share of `trials`, and a row counts `counts` times.
    """

    y: np.ndarray
    x: np.ndarray
    terms: tuple[str, ...]
    owners: tuple[str, ...]  # the formula's term for each of those, such as f for fb
    dropped: tuple[str, ...]
    blocks: tuple[RandomBlock, ...]
    root_weights: np.ndarray
    offset: np.ndarray
    reml: bool
    hypotheses: dict[str, np.ndarray]  # each term's contrasts
    family: Family | None
    counts: np.ndarray
    trials: np.ndarray
    grids: tuple[Grid, ...] = ()

    @property
    def combinations(self) -> tuple[tuple[str, ...], np.ndarray]:
        """The names and the rows of all the grids."""
        names = tuple(Grid.name(label) for grid in self.grids for label in grid.labels)
        return names, np.vstack([self.x[:0], *(grid.rows for grid in self.grids)])

    @property
    def is_binary(self) -> bool:
        return bool(self.family and self.family.name == "binomial" and self.trials.max() <= 1)

    @property
    def has_an_effect_for_each_row(self) -> bool:
        return any(b.structured and b.n_levels * b.width >= len(self.y) for b in self.blocks)

    @property
    def has_one_scalar_term(self) -> bool:
        return [block.width for block in self.blocks] == [1]

    @cached_property
    def standard(self) -> "Standard":
        x, x_map = _orthogonal(self.x)
        y = 0 * self.y if self.family else self.y
        fitted = x.T @ y / len(x)
        residual = y - x @ fitted
        unit = float(np.sqrt(np.mean(residual**2))) or 1.0
        blocks, z_maps = zip(*map(_turned, self.blocks), strict=True)
        return Standard(residual / unit, x, blocks, self.reml, x_map @ fitted, unit, x_map, z_maps)


@dataclass(frozen=True)
class Standard:
    """The same model in units that suit an optimiser, whatever the scales of the user's columns.

    X and each random term have orthogonal columns of mean square 1; y is the OLS residual.
    A GLMM's response cannot be moved or stretched, so it stays in the design, and y is 0.
    Fixed effects b of this model are `ols + y_unit * x_map @ b` in the user's units, and random
    effects u are `y_unit * z_maps[term] @ u`.
    """

    y: np.ndarray
    x: np.ndarray
    blocks: tuple[RandomBlock, ...]
    reml: bool
    ols: np.ndarray
    y_unit: float
    x_map: np.ndarray
    z_maps: tuple[np.ndarray, ...]

    @property
    def dof(self) -> int:
        return len(self.y) - self.reml * self.x.shape[1]

    def z(self, factors: list[np.ndarray]) -> sparse.csr_array:
        """Z times Lambda, where each term's relative covariance is `factor @ factor.T`."""
        terms = zip(self.blocks, factors, strict=True)
        return sparse.csr_array(sparse.hstack([block.matrix(factor) for block, factor in terms]))


def _turned(block: RandomBlock) -> tuple[RandomBlock, np.ndarray]:
    (values, z_map), term = _orthogonal(block.values), block.structured
    turned = term and replace(term, base=np.linalg.solve(z_map, term.base))
    return replace(block, values=values, structured=turned), z_map


def _orthogonal(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`matrix @ map`, and the map."""
    basis, triangle = np.linalg.qr(matrix)
    root = np.sqrt(len(matrix))
    return basis * root, np.linalg.inv(triangle) * root


def covariance_factor(covariance: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(covariance)
    return vectors * np.sqrt(values.clip(0))
