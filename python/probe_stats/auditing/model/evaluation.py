"""From the columns of a table or of a saved fit to the variables of a formula.

R computes the allowed functions, as it did for a saved fit, so their values have no second opinion.
What R would let pass with a wrong or an empty result is refused here.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from probe_stats.auditing.model.codes import Codes
from probe_stats.auditing.model.formula import Formula
from probe_stats.auditing.model.functions import (
    AS_FACTOR,
    PI,
    label,
    misplaced,
    named_levels,
    operands,
    options,
)
from probe_stats.auditing.model.syntax import Constant, Name, Node, Operation, calls, source, walk
from probe_stats.auditing.model.variables import Factor, Model, Variable, as_factor, sorted_factor
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.r.bridge import RError, r_session
from probe_stats.core.tables import fold

MAX_CONTRASTS = 1_000
_FILLING = ("ifelse", "is.na", "%in%")  # these can have a value where their column has none


def evaluated(model: Model, formulas: Sequence[Formula]) -> Model:
    """The variables of all the formulas, on the rows that have every column.

    As in lmer, a function such as scale() also sees the incomplete rows.
    """
    variables = dict.fromkeys(node for formula in formulas for node in formula.variables)
    model = _with_filled(model, [*variables])
    if (n := int(model.complete.sum())) < 3:
        empty = [source(node) for node, column in model.columns.items() if column.missing.all()]
        cause = Message("audit-empty-columns", columns=listed(empty)) if empty else ""
        fault = Message("audit-few-rows", name=model.origin, n=n)
        raise InputError(joined([fault, cause], "space"))
    notes = (*model.notes, *_notes(model))
    gaps = {node for node, column in model.columns.items() if column.missing.any()}
    parts = (part for formula in formulas for part in walk(formula.tree))
    if any(calls(part, "poly") and gaps.intersection(walk(part)) for part in parts):
        model = model.rows(model.complete)  # R's poly() refuses missing values
    whole = {node: value_of(node, model) for node in variables}
    model = replace(model, columns=whole, notes=notes).rows(model.complete)
    for node, value in model.columns.items():
        part = quoted(source(node))
        if value.missing.any():
            row = model.row_numbers[value.missing][0]
            raise InputError("formula-undefined", name=model.origin, row=row, part=part)
        if calls(node, "C") and (
            lost := {*as_factor(whole[node]).levels} - {*as_factor(value).levels}
        ):
            raise InputError("formula-contrasts-lost", part=part, levels=listed(sorted(lost)))
    return model


def _with_filled(model: Model, variables: Sequence[Node]) -> Model:
    """Such variables in place of their columns, whose gaps then cost no row."""
    filling = [own for own in variables if any(calls(part, *_FILLING) for part in walk(own))]
    needed = {part for own in variables if own not in filling for part in walk(own)}
    spare = {part for own in filling for part in walk(own)} - needed
    kept = {node: column for node, column in model.columns.items() if node not in spare}
    return replace(model, columns=kept | {own: value_of(own, model) for own in filling})


def value_of(variable: Node, model: Model) -> Variable:
    if variable in model.columns:
        return model.columns[variable]
    call, part = _Call(variable, model), quoted(source(variable))
    if not call.columns:
        raise InputError("formula-no-column", name=model.origin, part=part)
    try:
        reply = r_session().call("audit_evaluate", expression=call.text, columns=call.columns)
    except RError as error:
        why = call.codes.decoded(str(error))
        raise InputError("formula-cannot-compute", part=part, error=why) from None
    value = call.codes.variable(reply)
    if len(value.missing) != len(model.row_numbers):  # such as mean(x)
        raise misplaced(variable)
    if isinstance(value, Factor) and reply["text"]:  # R has sorted the codes, not the labels
        return sorted_factor(np.array([*value.levels, ""])[value.codes].tolist())
    if isinstance(value, Factor) and len(set(value.levels)) < len(value.levels):
        raise InputError("formula-interaction-twins", part=part)
    return value


class _Call:
    """A variable as R code, with codes for its names and labels, and the columns that it needs."""

    def __init__(self, variable: Node, model: Model) -> None:
        self._model, self.codes = model, Codes()
        self.columns: dict[str, dict[str, Any]] = {}
        self.text = source(self._coded(variable))

    def _coded(self, node: Node) -> Node:
        if node in self._model.columns:
            return self._column(self._model.columns[node])
        if isinstance(node, Operation):
            variables = [self._operand(node, operand) for operand in operands(node)]
            if calls(node, "factor", "ordered", "dummy"):
                given = options(node)
                constants = (self._labels(name, values) for name, values in given.items())
                return Operation(node.function, (*variables, *constants), ("", *given))
            coded = map(self._coded, node.arguments[len(variables) :])
            keywords = ("", "") if calls(node, "cbind") else node.keywords  # those are the user's
            return Operation(node.function, (*variables, *coded), keywords)
        if isinstance(node, Constant):
            return Constant(self.codes(node.value)) if isinstance(node.value, str) else node
        if node != PI:
            raise InputError(
                "audit-saved-lacks", name=self._model.origin, part=quoted(source(node))
            )
        return node

    def _labels(self, option: str, values: list[object]) -> Node:
        """Numbers among them are coded as the levels that they stand for."""
        if option == "ordered":
            return Constant(bool(values[0]))
        labels = tuple(Constant(self.codes(label(value))) for value in values)
        return Operation("c", labels, ("",) * len(labels))

    def _operand(self, call: Operation, operand: Node) -> Node:
        """Categories are computed first, so that the labels that R gives them are coded too."""
        levels, part = named_levels(call), quoted(source(operand))
        if call.function in AS_FACTOR or (levels and operand is call.arguments[0]):
            factor = as_factor(value_of(operand, self._model))
            if absent := [level for level in levels if level not in factor.levels]:
                about = {"level": quoted(absent[0]), "levels": listed(factor.levels)}
                raise InputError("formula-no-level", part=part, **about)
            if call.function == "C" and len(factor.levels) > MAX_CONTRASTS:
                raise InputError("audit-many-levels", part=part, limit=f"{MAX_CONTRASTS:,}")
            return self._column(replace(factor, logical=False))
        column = self._model.columns.get(operand)
        if isinstance(column, Factor) and not (
            column.logical or calls(call, "(", "I", "as.numeric", "is.na")
        ):
            raise InputError("formula-labels", part=part, levels=listed(column.levels, 4))
        return self._coded(operand)

    def _column(self, value: Variable) -> Name:
        name = f"X{len(self.columns)}"
        self.columns[name] = self.codes.column(value)
        if isinstance(value, Factor) and value.logical:
            self.columns[name]["truth"] = np.array(value.levels) == "TRUE"
        return Name(name)


def _notes(model: Model) -> Iterator[str]:
    total = len(model.row_numbers)
    if lost := total - model.complete.sum():
        names = {source(node): 0 for node, column in model.columns.items() if column.missing.any()}
        yield Message(
            "audit-rows-lost", lost=f"{lost:,}", total=f"{total:,}", columns=listed(names)
        )
    for node, column in model.columns.items():
        if twins := twin_levels(column):
            yield Message("audit-twin-levels", column=quoted(source(node)), levels=listed(twins))


def twin_levels(column: Variable) -> list[str]:
    """The first levels that differ only in how they are typed, if any."""
    spellings = defaultdict(list)
    for level in column.levels if isinstance(column, Factor) else ():
        spellings[_plain(level)].append(level)
    return next((same for same in spellings.values() if len(same) > 1), [])


def _plain(level: str) -> str | float:
    """1, 01 and 1.0 are one level to R's read.csv(). The ids 1_11 and 11_1 are two."""
    if re.fullmatch(r"\d{1,9}(\.\d{1,6})?", level):
        return float(level)
    parted = re.sub(r"(?<=\d)[\s_]+(?=\d)", "|", level)
    return "".join(filter(str.isprintable, fold(parted))).rstrip(".。")
