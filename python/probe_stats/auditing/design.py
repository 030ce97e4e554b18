"""The matrices of a mixed model, built by R's rules but without R, and named as lme4 names them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import solve_triangular

from probe_stats.auditing.matrices import Matrices, RandomBlock
from probe_stats.auditing.model.formula import RandomTerm, Terms
from probe_stats.auditing.model.structures import Structure
from probe_stats.auditing.model.syntax import Constant, Node, source
from probe_stats.auditing.model.variables import (
    Factor,
    Family,
    Model,
    Numeric,
    Variable,
    as_factor,
)
from probe_stats.core.errors import InputError, listed, quoted

MAX_FIXED_COLUMNS = 300
MAX_CELLS = 20_000_000  # rows times fixed columns
MAX_VARIANCE_PARAMETERS = 60
MAX_STRUCTURED_EFFECTS = 60
MAX_ORDERED_LEVELS = 16
_ALIASED = 1e-7  # lme4's tolerance for a column that the earlier ones already span
_AVERAGED = -1

Variables = Mapping[Node, Variable]


def build_design(model: Model) -> Matrices:
    formula, n = model.formula, len(model.row_numbers)
    variables = {node: model.columns[node] for node in formula.predictors}
    weights = np.ones(n) if model.weights is None else model.weights
    offset = np.zeros(n) if model.offset is None else model.offset
    offset = offset + sum(_vector(model, node) for node in formula.offsets)
    if model.family:
        root, (y, weights, trials) = np.ones(n), _outcomes(model, model.family, weights)
    else:
        root, y, trials = np.sqrt(weights), _vector(model, formula.response) - offset, weights
    names, x, owners = _model_matrix(formula.fixed, variables, n)
    terms = [*(":".join(map(source, term)) for term in formula.fixed.terms), "1"]
    kept = _independent_columns(x)
    if not 0 < len(kept) < n:
        raise InputError("audit-fixed-count", effects=len(kept), rows=n)
    blocks = tuple(b for term in formula.random for b in _blocks(term, model, root))
    if len({block.key for block in blocks}) < len(blocks):
        raise InputError("formula-term-twice")
    if sum(block.n_parameters for block in blocks) > MAX_VARIANCE_PARAMETERS:
        raise InputError("audit-too-many-variances", limit=MAX_VARIANCE_PARAMETERS)
    return Matrices(
        y=y * root,
        x=x[:, kept] * root[:, None],
        terms=tuple(names[index] for index in kept),
        owners=tuple(terms[owners[index]] for index in kept),
        dropped=tuple(name for index, name in enumerate(names) if index not in kept),
        blocks=blocks,
        root_weights=root,
        offset=offset,
        reml=model.reml,
        hypotheses=_type_three(formula.fixed, variables, x[:, kept]),
        family=model.family,
        counts=weights,
        trials=trials,
    )


def _outcomes(model: Model, family: Family, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """A GLMM's y, counts and trials. As in R, a factor's first level is a failure."""
    node = model.formula.response
    response, part = model.columns[node], quoted(source(node))
    if family.name != "binomial":
        y = _vector(model, node)
        whole, trials, code = y[:, None], weights, "audit-not-counts"
    elif isinstance(response, Numeric) and response.values.shape[1:] == (2,):
        whole, trials, code = response.values, response.values.sum(axis=1), "audit-not-counts"
        y, weights = whole[:, 0] / np.where(trials > 0, trials, 1), weights * trials
    else:
        if isinstance(response, Factor) and len(response.levels) != 2:
            example = f"I({source(node)} == {source(Constant(response.levels[-1]))})"
            levels = listed(response.levels, 4)
            raise InputError("audit-not-binary", part=part, levels=levels, example=example)
        y = response.codes * 1.0 if isinstance(response, Factor) else _vector(model, node)
        whole, trials = np.column_stack([y, 1 - y]) * weights[:, None], weights
        code = "audit-not-shares" if _is_whole(weights).all() else "audit-not-trials"
    if (bad := ~_is_whole(whole).all(axis=1)).any():
        row = model.row_numbers[bad][0]
        raise InputError(code, name=model.origin, row=row, part=part)
    if np.ptp(y[weights > 0]) == 0 if weights.any() else True:
        raise InputError("audit-constant", part=part)
    return y, weights, trials


def _is_whole(counts: np.ndarray) -> np.ndarray:
    return (counts >= 0) & (np.abs(counts - counts.round()) <= 1e-7 * (1 + counts))


def _type_three(side: Terms, variables: Variables, x: np.ndarray) -> dict[str, np.ndarray]:
    """Each term's hypothesis, as contrasts of the columns of `x`, as SAS and lmerTest define it.

    Start from a column for every level and cell. A term's hypothesis is made of the estimable
    functions that involve only the term and those that contain it, and is orthogonal to the
    hypotheses of those. So it does not depend on how the factors are coded.
    """
    factors = {n: Factor(v.codes, v.levels) for n, v in variables.items() if isinstance(v, Factor)}
    plain = {**variables, **factors}
    _, treatment, owners = _model_matrix(side, plain, len(x))
    kept = _independent_columns(treatment)
    if len(kept) != x.shape[1]:
        return {}  # contrasts that leave out some of a factor's df
    owners = owners[kept]
    present = {place: set(term) for place, term in enumerate(side.terms) if place in owners}
    names = {place: ":".join(map(source, side.terms[place])) for place in present}
    if len(side.terms) == 1:  # lmerTest then takes the sequential contrasts, which changes the df
        triangle = np.linalg.qr(x, "r")
        return dict.fromkeys(names.values(), (triangle / triangle.diagonal()[:, None])[owners == 0])
    full = _model_matrix(side, plain, len(x), every_level=True)[1]
    basis, triangle = np.linalg.qr(treatment[:, kept])
    functions, cells = solve_triangular(triangle, basis.T @ np.hstack([full, x])), full.shape[1]
    for place, term in sorted(present.items(), key=lambda item: -len(item[1])):
        outer = [i for i, other in present.items() if term < other <= term.union(factors)]
        if len(others := functions[np.isin(owners, outer)]):
            shares = np.linalg.lstsq(others[:, :cells].T, functions[owners == place, :cells].T)[0]
            functions[owners == place] -= shares.T @ others
    return {name: functions[owners == place, cells:] for place, name in names.items()}


def levels_of(value: Variable) -> tuple[str, ...]:
    """Those of a factor. As in emmeans, a number with only two values has them too."""
    if isinstance(value, Numeric) and (value.values.ndim > 1 or len(np.unique(value.values)) != 2):
        return ()
    return as_factor(value).levels


def cell_rows(
    model: Model, factors: Sequence[Node], weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weighted sums of the cells of `factors` as rows of X, and whether the data determine each.

    The last factor varies fastest. The levels of other factors count equally, and numbers are at
    their means. A term is a product, so its mean over such a grid is the product of those means.
    """
    side, sizes = model.formula.fixed, [len(levels_of(model.columns[node])) for node in factors]
    codes = dict(zip(factors, np.indices(sizes).reshape(len(sizes), -1), strict=True))
    n, typical = math.prod(sizes), dict[Node, Variable]()
    for node in {node for term in side.terms for node in term}:
        value, own = model.columns[node], codes.get(node, np.full(n, _AVERAGED))
        if isinstance(value, Factor):
            typical[node] = replace(value, codes=own)
        else:
            values = np.unique(value.values) if levels_of(value) else value.values
            typical[node] = _with_mean(replace(value, values=values)).rows(own)
    rows = weights @ _model_matrix(side, typical, n)[1]
    x = _model_matrix(side, model.columns, len(model.row_numbers))[1]
    kept, units = _independent_columns(x), np.abs(x).max(axis=0).clip(1e-100)
    aliases, scaled = np.linalg.lstsq((x / units)[:, kept], x / units, rcond=None)[0], rows / units
    left = np.abs(scaled - scaled[:, kept] @ aliases).max(axis=1)
    return rows[:, kept], (left < 1e-6) & (np.abs(scaled).max(axis=1) > 1e-9)


def _with_mean(value: Numeric) -> Numeric:
    """With one more row, which the code _AVERAGED picks."""
    return replace(value, values=np.append(value.values, [value.values.mean(axis=0)], axis=0))


def _vector(model: Model, node: Node) -> np.ndarray:
    value, part = model.columns[node], quoted(source(node))
    if isinstance(value, Factor):
        raise InputError("audit-not-numbers", part=part, levels=listed(value.levels, 4))
    if value.values.size > len(value.values):
        raise InputError("audit-not-one-column", part=part)
    return value.values.ravel()


def _blocks(term: RandomTerm, model: Model, root: np.ndarray) -> list[RandomBlock]:
    """One block, but for diag() with a variance for each effect, which is a block for each."""
    n = len(root)
    names, values, _ = _model_matrix(term.slopes, model.columns, n, slopes=term)
    codes = np.zeros(n, dtype=np.int64)
    for name in term.group:
        factor = as_factor(model.columns[name])
        codes = np.unique(codes * len(factor.levels) + factor.codes, return_inverse=True)[1]
    block = RandomBlock(tuple(map(source, term.group)), tuple(names), values * root[:, None], codes)
    blocks = [block]
    if term.structure == Structure("diag", hom=False):
        columns = zip(names, block.values.T, strict=True)
        blocks = [replace(block, names=(name,), values=own[:, None]) for name, own in columns]
    restricted = term.structure if term.structure and term.structure.restricts(len(names)) else None
    # A structure can set its effects apart from the residual, though each row has its own.
    group, effects = quoted(block.label), block.n_levels * (1 if restricted else block.width)
    if block.n_levels < 2:
        raise InputError("audit-one-group", group=group)
    if effects >= n + bool(model.family):  # a GLMM may have an effect for each row
        raise InputError("audit-small-groups", group=group, effects=f"{effects:,}", rows=f"{n:,}")
    if any(len(_independent_columns(own.values)) < own.width for own in blocks):
        raise InputError("audit-collinear", effects=listed(names), group=group)
    if restricted and len(blocks) == 1:
        return [replace(block, structured=restricted.of(block.values))]
    return blocks


def _model_matrix(
    side: Terms,
    variables: Variables,
    n: int,
    slopes: RandomTerm | None = None,
    every_level: bool = False,
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """R's model.matrix(), with its columns' names and terms. The intercept's term is -1.

    A factor gets contrasts if the rest of its term lies within an earlier term, and else a column
    for each level. Without an intercept, so does the first factor.
    """
    names, columns = ["(Intercept)"] * side.intercept, [np.ones((n, int(side.intercept)))]
    spans_constant, owners = side.intercept, [-1] * side.intercept
    for index, term in enumerate(side.terms):
        labels, product = [""], np.ones((n, 1))
        for node in term:
            value, rest = variables[node], set(term) - {node}
            contrasted = not rest or any(rest <= set(earlier) for earlier in side.terms[:index])
            if isinstance(value, Factor):
                contrasted, spans_constant = contrasted and spans_constant and not every_level, True
                width = len(value.levels) - contrasted
            else:
                width = len(value.suffixes)
            if not every_level:
                _check_size(len(names) + len(labels) * width, n, node, slopes)
            if isinstance(value, Factor):
                value = _with_mean(_coding(value, node, contrasted, bool(slopes))).rows(value.codes)
            # The first variable of an interaction varies fastest.
            labels = [f"{a}:{source(node)}{b}" for b in value.suffixes for a in labels]
            product = (value.values.reshape(n, -1, 1) * product[:, None, :]).reshape(n, -1)
        names += [label.removeprefix(":") for label in labels]
        columns.append(product)
        owners += [index] * len(labels)
    return names, np.hstack(columns), np.array(owners)


def _check_size(width: int, n: int, node: Node, slopes: RandomTerm | None) -> None:
    if slopes and slopes.structure and width > MAX_STRUCTURED_EFFECTS:
        raise InputError(
            "audit-wide-structure", part=quoted(source(node)), limit=MAX_STRUCTURED_EFFECTS
        )
    if slopes and not slopes.structure and math.comb(width + 1, 2) > MAX_VARIANCE_PARAMETERS:
        raise InputError("audit-too-many-variances", limit=MAX_VARIANCE_PARAMETERS)
    if width > MAX_FIXED_COLUMNS or width * n > MAX_CELLS:
        size = {"effects": f"{width:,}", "rows": f"{n:,}"}
        limits = {"most": MAX_FIXED_COLUMNS, "cells": f"{MAX_CELLS:,}"}
        about = {"part": quoted(source(node)), "column": source(node)}
        raise InputError("audit-many-columns", **about, **size, **limits)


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
    if count > MAX_ORDERED_LEVELS:
        raise InputError("audit-many-levels", part=part, limit=MAX_ORDERED_LEVELS)
    # Orthonormal polynomials, each with a positive leading coefficient.
    basis, triangle = np.linalg.qr(np.linspace(-1, 1, count)[:, None] ** np.arange(count))
    suffixes = (".L", ".Q", ".C", *(f"^{power}" for power in range(4, count)))
    return Numeric((basis * np.sign(triangle.diagonal()))[:, 1:], suffixes[: count - 1])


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
