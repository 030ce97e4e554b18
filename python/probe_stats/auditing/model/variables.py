"""A model's data, and the value of each variable that its formula names."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeGuard

import numpy as np

from probe_stats.auditing.model.categories import contrast_matrix, cut, interaction
from probe_stats.auditing.model.formula import Formula
from probe_stats.auditing.model.functions import AS_FACTOR, SPLINES, operands, options
from probe_stats.auditing.model.splines import b_spline, natural_spline
from probe_stats.auditing.model.syntax import (
    COMPARISONS,
    Constant,
    Name,
    Node,
    Operation,
    number_text,
    source,
    walk,
)
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined

MAX_DEGREE = 15
PI = Name("pi")  # the constant, unless the table has such a column

_NUMPY: dict[str, Callable[..., np.ndarray]] = {
    **{name: getattr(np, name) for name in ("log2", "log10", "log1p", "exp", "sqrt", "abs")},
    **{"sin": np.sin, "cos": np.cos, "*": np.multiply, "/": np.divide, "^": np.power},
    "+": lambda a, b=0.0: a + b,
    "-": lambda a, b=None: -a if b is None else a - b,
    **{"==": np.equal, "<": np.less, ">": np.greater},
    **{"!=": np.not_equal, "<=": np.less_equal, ">=": np.greater_equal},
}
_TRUTH = ("FALSE", "TRUE")
_WHOLE_COLUMN = (*AS_FACTOR, *SPLINES, "relevel", "scale", "poly", "cut")
_MAX_CONTRASTS = 1_000


@dataclass(frozen=True)
class Numeric:
    """A vector with NaN where missing, or a matrix whose columns' names end in `suffixes`."""

    values: np.ndarray
    suffixes: tuple[str, ...] = ("",)

    @property
    def missing(self) -> np.ndarray:
        return _by_row(np.isnan(self.values))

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
    """What both engines are given.

    The keys of `columns` are names for a table, and whole variables, such as log(x), for a saved
    fit. Incomplete rows stay until the variables are computed, because lmer's scale() sees them.
    So `weights` and `offset` have a value for every row, complete or not.
    """

    formula: Formula
    columns: Mapping[Node, Variable]
    origin: str
    row_numbers: np.ndarray
    reml: bool = True
    weights: np.ndarray | None = None
    offset: np.ndarray | None = None
    family: Family | None = None  # None for a linear model

    @property
    def complete(self) -> np.ndarray:
        missing = np.any([column.missing for column in self.columns.values()], axis=0)
        return ~(missing if self.weights is None else missing | np.isnan(self.weights))

    def variable(self, node: Node) -> Variable:
        """The variable on the complete rows."""
        whole = self._whole(node)
        value = whole.rows(self.complete)
        if _calls(node, "C"):
            levels, kept = as_factor(whole).levels, set(as_factor(value).levels)
            if lost := [level for level in levels if level not in kept]:
                about = {"part": quoted(source(node)), "levels": listed(lost)}
                raise InputError("formula-contrasts-lost", **about)
        bad = value.missing
        if isinstance(value, Numeric):
            bad = _by_row(~(np.abs(value.values) < 1e100))
        if bad.any():
            row, shown = self.row_numbers[self.complete][bad][0], quoted(source(node))
            raise InputError("formula-undefined", name=self.origin, row=row, part=shown)
        return value

    def prepared(self, formulas: Sequence[Formula]) -> "Model":
        """The model with a column for each part that R could not compute from the coded columns."""
        parts = [node for formula in formulas for node in formula.groups]
        for node in (node for formula in formulas for node in self._parts(formula.tree)):
            match node:
                case Operation("as.numeric", (inner,)) if self._is_logical(inner):
                    parts.append(node)
                case Operation("relevel" | "==" | "!=", (inner, Constant(str()))):
                    parts += [p for p in self._parts(inner) if _calls(p, "cut", "interaction")]
        return replace(self, columns={**self.columns, **{n: self._whole(n) for n in parts}})

    def _parts(self, node: Node) -> Iterator[Node]:
        """What has to be computed for the node, because it is no column."""
        if node not in self.columns:
            yield node
            for argument in node.arguments if isinstance(node, Operation) else ():
                yield from self._parts(argument)

    def _whole(self, node: Node) -> Variable:
        """The variable on all rows."""
        for part in self._parts(node):
            inputs = operands(part) if _calls(part, *_WHOLE_COLUMN) else [part] * (part is node)
            if not all(any(inner in self.columns for inner in walk(each)) for each in inputs):
                raise InputError("formula-no-column", name=self.origin, part=quoted(source(part)))
        with np.errstate(all="ignore"):
            return self._evaluate(node)

    def _is_logical(self, node: Node) -> bool:
        """Whether R would hold TRUE and FALSE here, and not a factor."""
        node = _unwrapped(node)
        column = self.columns.get(node) if isinstance(node, Name) else None
        return _calls(node, *COMPARISONS) or (
            isinstance(column, Factor) and set(column.levels) <= set(_TRUTH)
        )

    def _evaluate(self, node: Node) -> Variable:
        if node in self.columns:
            return self.columns[node]
        match node:
            case Constant(float(value) | bool(value)):
                return Numeric(np.asarray(float(value)))
            case Name() if node == PI:
                return Numeric(np.asarray(math.pi))
            case Operation("(" | "I", (inner,)):
                return self._evaluate(inner)
            case Operation("factor" | "as.factor" | "ordered" as function, (inner,)):
                factor = as_factor(self._evaluate(inner))
                return replace(factor, ordered=True) if function == "ordered" else factor
            case Operation("as.numeric", (inner,)):
                return _as_numeric(self._evaluate(inner), self._is_logical(inner))
            case Operation("interaction"):
                factors = [as_factor(self._evaluate(inner)) for inner in operands(node)]
                with _about(node):
                    return Factor(
                        *interaction([(f.codes, f.levels) for f in factors], **options(node))
                    )
            case Operation("C", (inner, _)):
                return _contrasted(as_factor(self._evaluate(inner)), node)
            case Operation("cbind", counts):
                pair = np.broadcast_arrays(*map(self._numbers, counts))
                return Numeric(np.column_stack(pair), ("1", "2"))
            case Operation("relevel", (inner, *_)):
                return _relevel(self._evaluate(inner), node)
            case Operation("==" | "!=" as operator, (inner, Constant(str(level)))):
                factor = as_factor(self._evaluate(inner))
                same = factor.codes == _position(factor, level, inner)
                return _truth(same == (operator == "=="), factor.missing)
            case Operation(function, arguments) if function in _NUMPY:
                values = [self._numbers(argument) for argument in arguments]
                result = _NUMPY[function](*values)
                if function in COMPARISONS:
                    return _truth(result, np.isnan(values[0] + values[1]))
                return Numeric(np.asarray(result))
            case Operation(function, (inner, *_)):
                numbers = self._numbers(inner)
                with _about(node):
                    return _TRANSFORMS[function.removeprefix("splines::")](numbers, **options(node))
        raise InputError("formula-text", text=source(node)[:40])

    def _numbers(self, node: Node) -> np.ndarray:
        value = self._evaluate(node)
        if isinstance(value, Numeric):
            return value.values
        if node not in self.columns and _calls(_unwrapped(node), *COMPARISONS):
            return np.where(value.missing, np.nan, value.codes)
        raise InputError(
            "formula-labels", part=quoted(source(node)), levels=listed(value.levels, 4)
        )


def _by_row(marked: np.ndarray) -> np.ndarray:
    return np.asarray(marked.any(axis=1)) if marked.ndim > 1 else marked


def _calls(node: Node, *functions: str) -> TypeGuard[Operation]:
    return isinstance(node, Operation) and node.function in functions


def _unwrapped(node: Node) -> Node:
    return _unwrapped(node.arguments[0]) if _calls(node, "(", "I") else node


@contextmanager
def _about(call: Operation) -> Iterator[None]:
    """Name the call in front of its function's complaint."""
    try:
        yield
    except InputError as fault:
        part = Message("formula-cannot-compute", part=quoted(source(call)))
        raise InputError(joined([part, fault.args[0]], "space")) from None


def _truth(holds: np.ndarray, missing: np.ndarray) -> Factor:
    return Factor(np.where(missing, -1, holds.astype(int)), _TRUTH)


def factor_of(labels: Sequence[str | None], levels: Sequence[str]) -> Factor:
    position: dict[str | None, int] = {level: index for index, level in enumerate(levels)}
    return Factor(np.array([position.get(label, -1) for label in labels]), tuple(levels))


def as_factor(value: Variable) -> Factor:
    if isinstance(value, Factor):
        return value
    distinct, index = np.unique(value.values, return_inverse=True)
    # As in R, numbers that print alike are one level.
    labels = [number_text(number) if math.isfinite(number) else None for number in distinct]
    factor = factor_of(labels, list(dict.fromkeys(filter(None, labels))))
    return replace(factor, codes=factor.codes[index])


def _position(factor: Factor, level: str, node: Node) -> int:
    if level not in factor.levels:
        part, levels = quoted(source(node)), listed(factor.levels)
        raise InputError("formula-no-level", part=part, level=quoted(level), levels=levels)
    return factor.levels.index(level)


def _relevel(factor: Variable, call: Operation) -> Factor:
    level = options(call).get("ref")
    if not isinstance(factor, Factor) or factor.ordered or not isinstance(level, str):
        raise InputError("formula-relevel", part=quoted(source(call)))
    first = _position(factor, level, call.arguments[0])
    codes = np.where(factor.codes == first, 0, factor.codes + (factor.codes < first))
    levels = (level, *(other for other in factor.levels if other != level))
    return Factor(np.where(factor.missing, -1, codes), levels)


def _as_numeric(value: Variable, logical: bool) -> Numeric:
    if isinstance(value, Numeric):
        return value
    numbers = [level == "TRUE" if logical else at for at, level in enumerate(value.levels, 1)]
    return Numeric(np.array([*numbers, np.nan])[value.codes])


def _contrasted(factor: Factor, call: Operation) -> Factor:
    name = options(call)["contr"].text
    if name.endswith("poly") or not 1 < len(factor.levels) <= _MAX_CONTRASTS:
        return Factor(factor.codes, factor.levels, ordered=True)  # the design refuses such a size
    matrix = Numeric(*contrast_matrix(name, factor.levels))
    return replace(factor, contrasts=matrix, slope_contrasts=matrix)


def _cut(values: np.ndarray, ordered_result: bool = False, **given: Any) -> Variable:
    numbered = given.get("labels") is False
    if numbered:
        del given["labels"]
    factor = Factor(*cut(values, **given), ordered_result)
    return _as_numeric(factor, logical=False) if numbered else factor


def _numbered(basis: np.ndarray) -> Numeric:
    count = basis.shape[1]
    return Numeric(basis, tuple(str(at + 1) for at in range(count)) if count > 1 else ("",))


def _scale(values: np.ndarray, center: bool = True, scale: bool = True) -> Numeric:
    if center:
        values = values - np.nanmean(values)
    spread = np.sqrt(np.nansum(values**2) / max(1, np.sum(~np.isnan(values)) - 1))
    return Numeric(values / spread if scale else values)


def polynomials(values: np.ndarray, degree: float = 1, raw: bool = False) -> Numeric:
    """R's poly(): orthonormal over the values, each with a positive leading coefficient."""
    most = min(MAX_DEGREE, len(np.unique(values)) - 1)
    if degree not in range(1, most + 1):
        raise InputError("formula-degree", most=most)
    powers = np.arange(int(degree) + 1)
    if raw:
        basis = values[:, None] ** powers
    else:
        basis, triangle = np.linalg.qr(_scale(values).values[:, None] ** powers)
        basis = basis * np.sign(np.diag(triangle))
    return _numbered(basis[:, 1:])


def _log(values: np.ndarray, base: float = math.e) -> Numeric:
    return Numeric(np.asarray(np.log(values) / np.log(base)))


_TRANSFORMS: dict[str, Callable[..., Variable]] = {
    **{"log": _log, "scale": _scale, "poly": polynomials, "cut": _cut},
    "ns": lambda values, **given: _numbered(natural_spline(values, **given)),
    "bs": lambda values, **given: _numbered(b_spline(values, **given)),
}
