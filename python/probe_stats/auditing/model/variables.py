"""A model with its data: what both engines are given."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from probe_stats.auditing.model.formula import Formula
from probe_stats.auditing.model.syntax import Node, number_text


@dataclass(frozen=True)
class Numeric:
    """A vector with NaN where missing, or a matrix whose columns' names end in `suffixes`."""

    values: np.ndarray
    suffixes: tuple[str, ...] = ("",)

    @property
    def missing(self) -> np.ndarray:
        unusable = ~(np.abs(self.values) <= 1e100)  # a larger number overflows in the engines
        return np.asarray(unusable.any(axis=1)) if unusable.ndim > 1 else unusable

    def rows(self, index: np.ndarray) -> "Numeric":
        return replace(self, values=self.values[index])


@dataclass(frozen=True)
class Factor:
    """Positions in `levels`, -1 where missing. Contrasts have a row a level; None is R's default.

    lmer's `contrasts` argument reaches the fixed part only, so random slopes have their own.
    """

    codes: np.ndarray
    levels: tuple[str, ...]
    ordered: bool = False
    contrasts: Numeric | None = None
    slope_contrasts: Numeric | None = None
    logical: bool = False  # TRUE and FALSE, which R computes with as 1 and 0

    @property
    def missing(self) -> np.ndarray:
        return self.codes < 0

    def rows(self, index: np.ndarray) -> "Factor":
        """These rows, without the levels that they do not use."""
        codes = self.codes[index]
        used = np.unique(codes[codes >= 0])
        recoded = np.where(codes < 0, -1, np.searchsorted(used, codes))
        return replace(self, codes=recoded, levels=tuple(self.levels[i] for i in used))


Variable = Numeric | Factor


def factor_of(labels: Sequence[str | None], levels: Sequence[str]) -> Factor:
    position: dict[str | None, int] = {level: index for index, level in enumerate(levels)}
    return Factor(np.array([position.get(label, -1) for label in labels]), tuple(levels))


def sorted_factor(cells: Sequence[str]) -> Factor:
    """In the order of R's sort() in an English locale. TRUE and FALSE are R's, however spelt."""
    if logical := {cell.upper() for cell in set(cells) - {""}} <= {"TRUE", "FALSE"}:
        cells = [cell.upper() for cell in cells]
    levels = sorted(set(cells) - {""}, key=lambda level: (level.casefold(), level.swapcase()))
    return replace(factor_of(cells, levels), logical=logical)


def as_factor(value: Variable) -> Factor:
    if isinstance(value, Factor):
        return value
    distinct, index = np.unique(value.values, return_inverse=True)
    # As in R, numbers that print alike are one level.
    labels = [number_text(number) if math.isfinite(number) else None for number in distinct]
    factor = factor_of(labels, list(dict.fromkeys(filter(None, labels))))
    return replace(factor, codes=factor.codes[index])


@dataclass(frozen=True)
class Family:
    """A GLMM's distribution and link, by R's names. `size` is the negative binomial's theta.

    `nodes` is glmer's nAGQ: 1 for the Laplace approximation, and more for quadrature.
    """

    name: str
    link: str
    size: float | None = None
    nodes: int = 1


LINKS = {
    "binomial": ("logit", "probit", "cloglog"),
    "poisson": ("log",),
    "negative binomial": ("log",),
}


@dataclass(frozen=True)
class Model:
    """A formula, and `columns` by the part of a formula that each is the value of.

    A reader gives the columns that it finds. After `evaluated`, they are the formula's variables,
    such as log(x), and no value is missing. `notes` say how the data were read.
    """

    formula: Formula
    columns: Mapping[Node, Variable]
    origin: str
    row_numbers: np.ndarray
    reml: bool = True
    weights: np.ndarray | None = None
    offset: np.ndarray | None = None
    family: Family | None = None  # None for a linear model
    notes: tuple[str, ...] = ()

    @property
    def complete(self) -> np.ndarray:
        return ~np.any([column.missing for column in self.columns.values()], axis=0)

    def rows(self, index: np.ndarray) -> "Model":
        return replace(
            self,
            columns={node: column.rows(index) for node, column in self.columns.items()},
            row_numbers=self.row_numbers[index],
            weights=None if self.weights is None else self.weights[index],
            offset=None if self.offset is None else self.offset[index],
        )
