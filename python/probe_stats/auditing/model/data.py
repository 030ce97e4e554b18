"""A user's table, or DataFrame, as the columns that a formula names."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from probe_stats.auditing.model.dates import DATE, days
from probe_stats.auditing.model.evaluation import evaluated, twin_levels, value_of
from probe_stats.auditing.model.formula import Formula
from probe_stats.auditing.model.functions import AS_FACTOR, PI, check_variable, operands
from probe_stats.auditing.model.syntax import Name, Node, Operation, Verbatim, parse, source, walk
from probe_stats.auditing.model.variables import (
    Factor,
    Family,
    Model,
    Numeric,
    Variable,
    as_factor,
    sorted_factor,
)
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Column, Table, fold, parse_number, read_table, table_from_rows
from probe_stats.core.tables.missing import measures, outcomes
from probe_stats.core.tables.sources import Missing, with_missing
from probe_stats.core.tables.summaries import data_rows
from probe_stats.core.tables.write import frame_rows

MAX_ROWS = 500_000


def read_model(
    data: Path | pd.DataFrame,
    formula: Formula,
    factors: Sequence[str],
    reml: bool,
    sheet: str | None = None,
    weights: str | None = None,
    also: Sequence[Formula] = (),
    family: Family | None = None,
    missing: Missing = (),
    where: str | None = None,
) -> Model:
    """`weights` names a column. The columns of `also` are read too, so all share their rows."""
    formulas, condition = [formula, *also], None if where is None else _condition(where)
    names = {name.text: name for each in formulas for name in each.names}
    tested = {own.text: own for own in walk(condition or formula.tree) if isinstance(own, Name)}
    categorical = {_named(factor, tested | names) for factor in factors}
    wanted = {
        text: Column((text,), required=False) if name == PI else Column((), given=text)
        for text, name in names.items()
    }
    if weights is not None:
        weights = _spelt(weights, names)
        wanted[weights] = Column((), given=weights)
    if isinstance(data, Path):
        table = read_table(data, wanted, sheet=sheet)
    else:
        table = _from_frame(data, wanted)
    if len(table.rows) > MAX_ROWS:
        raise InputError("table-too-long", name=table.name, limit=f"{MAX_ROWS:,}")
    table = data_rows(with_missing(table, missing))
    if condition:
        own = replace(table, positions={text: table.find(text) for text in tested})
        read: dict[Node, Variable] = {n: _column(own, n.text, True, False) for n in tested.values()}
        _check_spelling(table, read, categorical)
        table = _selected(
            table, condition, Model(formula, read, table.name, np.array(own.row_numbers))
        )
    uses: dict[Node, set[str]] = {}  # the functions that each column is given to
    computed = (node for f in formulas for node in (f.response, *f.predictors, *f.offsets))
    for name, function in (use for node in computed for use in _uses(node)):
        uses.setdefault(name, set()).add(function)
    columns: dict[Node, Variable] = {}
    for text, name in names.items():
        if name == PI and name in uses and not table.has(text):
            continue
        if not table.has(text):
            raise InputError("audit-no-column", name=table.name, column=quoted(text))
        typed = (
            None if isinstance(data, Path) else data.iloc[table.row_numbers, table.positions[text]]
        )
        if typed is not None and isinstance(typed.dtype, pd.CategoricalDtype):
            levels = tuple(map(str, typed.cat.categories))
            columns[name] = Factor(typed.cat.codes.to_numpy(int), levels, typed.cat.ordered)
            categorical.add(name)
        elif name not in uses:
            columns[name] = sorted_factor(table.levels(text))
        elif name not in categorical and _holds_dates(table.levels(text)):
            columns |= _dates(table, name, uses[name])
        else:
            recoded = name in categorical or not uses[name].isdisjoint(AS_FACTOR)
            column = _column(table, text, recoded, name == formula.response)
            # As in R, codes that a DataFrame holds as text are categories.
            spelt = (
                typed is not None and infer_dtype(typed) == "string" and name != formula.response
            )
            columns[name] = as_factor(column) if spelt or name in categorical else column
            if spelt and "as.numeric" in uses[name] and isinstance(column, Numeric):
                columns[_as_numeric(name)] = column  # and as.numeric() reads that text
    _check_spelling(table, columns, categorical)
    values = None
    if weights is not None:
        values = _weights(table, weights, zeros=family is not None)
        columns[Verbatim(source(Name(weights)))] = Numeric(values)  # a row needs its weight too
    rows, notes = np.array(table.row_numbers), tuple(table.notes)
    model = Model(formula, columns, table.name, rows, reml, values, family=family, notes=notes)
    return evaluated(model, formulas)


def _condition(text: str) -> Node:
    try:
        check_variable(tree := parse(text))
    except InputError:
        raise InputError("audit-where-unreadable", where=quoted(text, 100)) from None
    return tree


def _selected(table: Table, condition: Node, model: Model) -> Table:
    """As R's subset(): a row for which the condition is missing is left out."""
    where = source(condition)
    try:
        value = value_of(condition, model)
    except InputError as error:
        raise InputError("audit-where-fails", where=where, error=error) from None
    if not (isinstance(value, Factor) and value.logical):
        raise InputError("audit-where-unreadable", where=quoted(where, 100))
    kept = np.flatnonzero(np.array([*value.levels, ""])[value.codes] == "TRUE").tolist()
    if not kept:
        raise InputError("audit-where-none", name=table.name, where=where)
    counts = {"kept": f"{len(kept):,}", "total": f"{len(table.rows):,}"}
    table.notes.append(Message("audit-where", where=where, **counts))
    return table.only(kept)


def _check_spelling(table: Table, columns: dict[Node, Variable], declared: set[Name]) -> None:
    """Aa and AA may be a slip or two genotypes, and only the user knows."""
    for node, column in columns.items():
        if isinstance(node, Name) and node not in declared and (twins := twin_levels(column)):
            cells = table.levels(table.find(node.text))
            place = table.place(cells.index(min(twins, key=cells.count)))
            about = {"column": quoted(node.text), "levels": listed(twins)}
            raise InputError("audit-twin-labels", place=place, **about)


def _uses(node: Node, function: str = "") -> Iterator[tuple[Name, str]]:
    if isinstance(node, Name):
        yield node, function
    elif isinstance(node, Operation):
        for operand in operands(node):
            yield from _uses(operand, node.function)


def _as_numeric(name: Name) -> Operation:
    return Operation("as.numeric", (name,), ("",))


def _holds_dates(cells: list[str]) -> bool:
    counts = Counter(cell for cell in cells if cell)
    return 2 * sum(count for cell, count in counts.items() if DATE.match(cell)) > counts.total()


def _dates(table: Table, name: Name, functions: set[str]) -> dict[Node, Variable]:
    """R takes a date as a number or as a factor by how it was read, so the formula must say."""
    cells = table.levels(name.text)
    if not functions <= {*AS_FACTOR, "relevel", "as.numeric"}:
        raise InputError("formula-date", name=table.name, column=source(name))
    columns: dict[Node, Variable] = {
        name: sorted_factor([c.removesuffix(" 00:00:00") for c in cells])
    }
    if "as.numeric" in functions:
        filled = pd.Series([cell for cell in dict.fromkeys(cells) if cell])
        day = days(filled, name.text).set_axis(filled)
        if len(bad := day.index[day.isna()]):
            place = table.place(cells.index(bad[0]))
            raise InputError("formula-date-bad", place=place, cell=quoted(bad[0]))
        columns[_as_numeric(name)] = Numeric(day.reindex(cells).to_numpy(float))
    return columns


def _spelt(column: str, names: Collection[str]) -> str:
    """A column that an option names, as the formula spells it."""
    column = column.strip("`")
    return (
        column if column in names else next((n for n in names if fold(n) == fold(column)), column)
    )


def _named(factor: str, names: dict[str, Name]) -> Name:
    if (text := _spelt(factor, names)) not in names:
        raise InputError("audit-unknown-factor", factor=quoted(text), columns=listed(names))
    return names[text]


def _weights(table: Table, key: str, zeros: bool) -> np.ndarray:
    """With a weight of zero, lmer's log-likelihood is -Inf. glmer just ignores the row."""
    values = np.array(table.numbers(table.positions[key]), float)
    if len(bad := np.flatnonzero(values < 0 if zeros else values <= 0)):
        raise InputError("formula-weight", place=table.place(bad[0]), value=f"{values[bad[0]]:g}")
    return values


def _from_frame(frame: pd.DataFrame, wanted: dict[str, Column]) -> Table:
    """Rows are numbered by position, from 0."""
    rows = [map(str, frame.columns), *frame_rows(frame)]
    table = table_from_rows(Message("audit-frame"), rows, wanted)
    return replace(table, row_numbers=[number - 1 for number in table.row_numbers])


def _column(table: Table, key: str, categorical: bool, response: bool) -> Variable:
    """Numbers if most filled cells are, or if a word or two stand among many different numbers."""
    cells = table.levels(key)
    counts = Counter(cell for cell in cells if cell)
    words = [count for cell, count in counts.items() if not _is_number(cell)]
    is_wordy = 2 * sum(words) > counts.total() and 4 * len(words) >= len(counts)
    if words and (categorical or is_wordy):
        return sorted_factor(cells)
    position = table.positions[key]
    try:
        if categorical:
            return Numeric(np.array(table.numbers(position), float))
        if response:
            return Numeric(outcomes(table, position))
        return Numeric(measures(table, position, Message("table-or-factor", column=key)))
    except InputError:
        if categorical:  # such as 0, 1, 2 and 3+
            return sorted_factor(cells)
        raise


def _is_number(cell: str) -> bool:
    """Also true of what was meant as one, such as 12% or $1,200, so that it is refused by row."""
    try:
        parse_number(cell.strip("%$€£¥￥() ").replace(" ", "").replace("\xa0", ""), True)
    except ValueError:
        return not cell.strip("0123456789.,'+-\u202f ") and "-" not in cell[1:]
    return True
