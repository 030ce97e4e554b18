"""The matrices of a mixed model, built by R's rules but without R, and named as lme4 names them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from probe_stats.errors import InputError, listed, quoted
from probe_stats.messages import Message, joined
from probe_stats.stats.audit.model.formula import RandomTerm, Terms
from probe_stats.stats.audit.model.syntax import Node, source
from probe_stats.stats.audit.model.variables import (
    MAX_DEGREE,
    Factor,
    Model,
    Numeric,
    Variable,
    as_factor,
    polynomials,
)

MAX_FIXED_COLUMNS = 300
MAX_CELLS = 20_000_000  # rows times fixed columns
MAX_VARIANCE_PARAMETERS = 60
_ALIASED = 1e-7  # lme4's tolerance for a column that the earlier ones already span


@dataclass(frozen=True)
class RandomBlock:
    """One random term: `values` has a row an observation, and `codes` gives that row's level."""

    group: tuple[str, ...]
    names: tuple[str, ...]
    values: np.ndarray
    codes: np.ndarray

    @property
    def key(self) -> tuple[frozenset[str], tuple[str, ...]]:
        return frozenset(self.group), self.names

    @property
    def label(self) -> str:
        return ":".join(self.group)

    @property
    def width(self) -> int:
        return self.values.shape[1]

    @cached_property
    def n_levels(self) -> int:
        return int(self.codes.max()) + 1

    def matrix(self) -> sparse.csr_array:
        """This term's part of Z, level after level."""
        columns = self.codes[:, None] * self.width + np.arange(self.width)
        starts = np.arange(len(self.codes) + 1) * self.width
        return sparse.csr_array((self.values.ravel(), columns.ravel(), starts))


@dataclass(frozen=True)
class Matrices:
    """y = X b + Z u + e, with e of constant variance.

    The offset is taken from y, and each row is multiplied by the root of its weight.
    """

    y: np.ndarray
    x: np.ndarray
    terms: tuple[str, ...]
    dropped: tuple[str, ...]
    blocks: tuple[RandomBlock, ...]
    root_weights: np.ndarray
    offset: np.ndarray
    reml: bool


def build_design(model: Model) -> Matrices:
    formula = model.formula
    n = int(model.complete.sum())
    if n < 3:
        empty = [source(node) for node, column in model.columns.items() if column.missing.all()]
        cause = Message("audit-empty-columns", columns=listed(empty)) if empty else ""
        fault = Message("audit-few-rows", name=model.origin, n=n)
        raise InputError(joined([fault, cause], "space"))
    variables = {node: model.variable(node) for node in formula.predictors}
    root = np.ones(n) if model.weights is None else np.sqrt(model.weights)
    offset = np.zeros(n) if model.offset is None else model.offset
    offset = offset + sum(_vector(model, node) for node in formula.offsets)
    y = _vector(model, formula.response) - offset
    names, x = _model_matrix(formula.fixed, variables, n, slopes=False)
    kept = _independent_columns(x)
    if not 0 < len(kept) < n:
        raise InputError("audit-fixed-count", effects=len(kept), rows=n)
    blocks = tuple(_block(term, model, variables, root) for term in formula.random)
    if len({block.key for block in blocks}) < len(blocks):
        raise InputError("formula-term-twice")
    if sum(math.comb(block.width + 1, 2) for block in blocks) > MAX_VARIANCE_PARAMETERS:
        raise InputError("audit-too-many-variances", limit=MAX_VARIANCE_PARAMETERS)
    return Matrices(
        y=y * root,
        x=x[:, kept] * root[:, None],
        terms=tuple(names[index] for index in kept),
        dropped=tuple(name for index, name in enumerate(names) if index not in kept),
        blocks=blocks,
        root_weights=root,
        offset=offset,
        reml=model.reml,
    )


def _vector(model: Model, node: Node) -> np.ndarray:
    value, part = model.variable(node), quoted(source(node))
    if isinstance(value, Factor):
        raise InputError("audit-not-numbers", part=part, levels=listed(value.levels, 4))
    if value.values.size > len(value.values):
        raise InputError("audit-not-one-column", part=part)
    return value.values.ravel()


def _block(
    term: RandomTerm, model: Model, variables: Mapping[Node, Variable], root: np.ndarray
) -> RandomBlock:
    n = len(root)
    names, values = _model_matrix(term.slopes, variables, n, slopes=True)
    codes = np.zeros(n, dtype=np.int64)
    for name in term.group:
        factor = as_factor(model.variable(name))
        codes = np.unique(codes * len(factor.levels) + factor.codes, return_inverse=True)[1]
    block = RandomBlock(tuple(map(source, term.group)), tuple(names), values * root[:, None], codes)
    group, effects = quoted(block.label), block.n_levels * block.width
    if block.n_levels < 2:
        raise InputError("audit-one-group", group=group)
    if effects >= n:
        raise InputError("audit-small-groups", group=group, effects=f"{effects:,}", rows=f"{n:,}")
    if len(_independent_columns(values)) < block.width:
        raise InputError("audit-collinear", effects=listed(names), group=group)
    return block


def _model_matrix(
    side: Terms, variables: Mapping[Node, Variable], n: int, slopes: bool
) -> tuple[list[str], np.ndarray]:
    """R's model.matrix().

    A factor gets contrasts if the rest of its term lies within an earlier term, and else a column
    for each level. Without an intercept, so does the first factor.
    """
    names, columns = ["(Intercept)"] * side.intercept, [np.ones((n, int(side.intercept)))]
    spans_constant = side.intercept
    for index, term in enumerate(side.terms):
        labels, product = [""], np.ones((n, 1))
        for node in term:
            value, rest = variables[node], set(term) - {node}
            contrasted = not rest or any(rest <= set(earlier) for earlier in side.terms[:index])
            if isinstance(value, Factor):
                contrasted, spans_constant = contrasted and spans_constant, True
                width = len(value.levels) - contrasted
            else:
                width = len(value.suffixes)
            _check_size(len(names) + len(labels) * width, n, node, slopes)
            if isinstance(value, Factor):
                value = _coding(value, node, contrasted, slopes).rows(value.codes)
            # The first variable of an interaction varies fastest.
            labels = [f"{a}:{source(node)}{b}" for b in value.suffixes for a in labels]
            product = (value.values.reshape(n, -1, 1) * product[:, None, :]).reshape(n, -1)
        names += [label.removeprefix(":") for label in labels]
        columns.append(product)
    return names, np.hstack(columns)


def _check_size(width: int, n: int, node: Node, slopes: bool) -> None:
    if slopes and math.comb(width + 1, 2) > MAX_VARIANCE_PARAMETERS:
        raise InputError("audit-too-many-variances", limit=MAX_VARIANCE_PARAMETERS)
    if width > MAX_FIXED_COLUMNS or width * n > MAX_CELLS:
        size = {"effects": f"{width:,}", "rows": f"{n:,}"}
        limits = {"most": MAX_FIXED_COLUMNS, "cells": f"{MAX_CELLS:,}"}
        raise InputError("audit-many-columns", part=quoted(source(node)), **size, **limits)


def _coding(factor: Factor, node: Node, contrasted: bool, slopes: bool) -> Numeric:
    """A row for each level."""
    count, part = len(factor.levels), quoted(source(node))
    if count < 2:
        raise InputError("audit-one-level", part=part, level=listed(factor.levels))
    if not contrasted:
        return Numeric(np.eye(count), factor.levels)
    if given := factor.slope_contrasts if slopes else factor.contrasts:
        return given
    if not factor.ordered:
        return Numeric(np.eye(count)[:, 1:], factor.levels[1:])
    if count > MAX_DEGREE + 1:
        raise InputError("audit-many-ordered-levels", part=part, limit=MAX_DEGREE + 1)
    suffixes: Sequence[str] = [".L", ".Q", ".C", *(f"^{power}" for power in range(4, count))]
    trends = polynomials(np.arange(float(count)), count - 1)
    return Numeric(trends.values, tuple(suffixes[: count - 1]))


def _independent_columns(matrix: np.ndarray) -> list[int]:
    """From left to right, the columns that the ones before do not span."""
    basis = np.empty(matrix.shape, order="F")
    kept: list[int] = []
    for index, column in enumerate(matrix.T):
        spanned, rest = basis[:, : len(kept)], column
        for _ in range(2):  # once leaves rounding error in a nearly aliased column
            rest = rest - spanned @ (spanned.T @ rest)
        if (length := np.linalg.norm(rest)) > _ALIASED * np.linalg.norm(column):
            basis[:, len(kept)] = rest / length
            kept.append(index)
    return kept
