"""A user's table, or DataFrame, as the columns that a formula names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from probe_stats.errors import InputError, listed, quoted
from probe_stats.messages import Message
from probe_stats.stats.audit.model.formula import Formula
from probe_stats.stats.audit.model.syntax import Name, Node, Operation, walk
from probe_stats.stats.audit.model.variables import (
    PI,
    Factor,
    Model,
    Numeric,
    Variable,
    as_factor,
    factor_of,
)
from probe_stats.tables import Column, Table, fold, parse_number, read_table, table_from_rows
from probe_stats.tables.summaries import refuse_summary_rows

MAX_ROWS = 500_000
# Narrower than for numbers: "null" and "nan" can be the names of conditions.
_NO_LABEL = {"", "NA", "N/A", "#N/A", "NaN"}


def read_model(
    data: Path | pd.DataFrame,
    formula: Formula,
    factors: Sequence[str],
    reml: bool,
    sheet: str | None = None,
) -> Model:
    names = {name.text: name for name in formula.names}
    categorical = {_named(factor, names) for factor in factors}
    wanted = {
        text: Column((text,), required=False) if name == PI else Column((), given=text)
        for text, name in names.items()
    }
    if isinstance(data, Path):
        table = read_table(data, wanted, sheet=sheet)
    else:
        table = _from_frame(data, wanted)
    if len(table.rows) > MAX_ROWS:
        raise InputError("table-too-long", name=table.name, limit=f"{MAX_ROWS:,}")
    refuse_summary_rows(table)
    computed = {
        part
        for node in (formula.response, *formula.predictors, *formula.offsets)
        for part in walk(node)
    }
    recoded = {call.arguments[0] for call in _calls(formula, "factor", "as.factor", "ordered")}
    columns: dict[Node, Variable] = {}
    for text, name in names.items():
        if name == PI and name in computed and not table.has(text):
            continue
        if not table.has(text):
            raise InputError("audit-no-column", name=table.name, column=quoted(text))
        typed = (
            None if isinstance(data, Path) else data.iloc[table.row_numbers, table.positions[text]]
        )
        if typed is not None and isinstance(typed.dtype, pd.CategoricalDtype):
            levels = tuple(map(str, typed.cat.categories))
            columns[name] = Factor(typed.cat.codes.to_numpy(int), levels, typed.cat.ordered)
        elif name not in computed:
            columns[name] = _labels(table.texts(text))
        else:
            column = _column(table, text, name in categorical | recoded, name == formula.response)
            # As in R, codes that a DataFrame holds as text are categories.
            spelt = (
                typed is not None and infer_dtype(typed) == "string" and name != formula.response
            )
            columns[name] = as_factor(column) if spelt or name in categorical else column
    return _for_poly(Model(formula, columns, table.name, np.array(table.row_numbers), reml))


def _named(factor: str, names: dict[str, Name]) -> Name:
    factor = factor.strip("`")
    found = names.get(factor) or next(
        (n for t, n in names.items() if fold(t) == fold(factor)), None
    )
    if found is None:
        raise InputError("audit-unknown-factor", factor=quoted(factor), columns=listed(names))
    return found


def _calls(formula: Formula, *functions: str) -> list[Operation]:
    return [n for n in walk(formula.tree) if isinstance(n, Operation) and n.function in functions]


def _from_frame(frame: pd.DataFrame, wanted: dict[str, Column]) -> Table:
    """Rows are numbered by position, from 0."""
    cells = frame.astype(object).where(frame.notna(), None)
    rows = [map(str, frame.columns), *cells.itertuples(index=False, name=None)]
    table = table_from_rows(Message("audit-frame"), rows, wanted)
    return replace(table, row_numbers=[number - 1 for number in table.row_numbers])


def _column(table: Table, key: str, categorical: bool, response: bool) -> Variable:
    """Numbers if most filled cells are, so that one stray word cannot make a factor of them."""
    cells = table.texts(key)
    counts = Counter(cell for cell in cells if cell not in _NO_LABEL)
    words = sum(count for cell, count in counts.items() if not _is_number(cell))
    if words and (categorical or 2 * words > counts.total()):
        return _labels(cells)
    advice = Message("audit-bad-number" if response else "audit-bad-predictor", column=key)
    return Numeric(np.array(table.numbers(table.positions[key], advice), dtype=float))


def _is_number(cell: str) -> bool:
    """Also true of what was meant as one, such as 12% or $1,200, so that it is refused by row."""
    try:
        parse_number(cell.strip("%$€£¥￥() ").replace(" ", "").replace("\xa0", ""), True)
    except ValueError:
        return not cell.strip("0123456789.,'+-\u202f ") and "-" not in cell[1:]
    return True


def _labels(cells: list[str]) -> Factor:
    """In the order of R's sort() in an English locale. TRUE and FALSE are R's, however spelt."""
    if {cell.upper() for cell in set(cells) - _NO_LABEL} <= {"TRUE", "FALSE"}:
        cells = [cell if cell in _NO_LABEL else cell.upper() for cell in cells]
    levels = sorted(set(cells) - _NO_LABEL, key=lambda level: (level.casefold(), level.swapcase()))
    return factor_of(cells, levels)


def _for_poly(model: Model) -> Model:
    """R's poly() refuses missing values, so where it would meet one, incomplete rows go first."""
    inside = (node for call in _calls(model.formula, "poly") for node in walk(call))
    if not any(node in model.columns and model.columns[node].missing.any() for node in inside):
        return model
    keep = model.complete
    return replace(
        model,
        columns={node: column.rows(keep) for node, column in model.columns.items()},
        row_numbers=model.row_numbers[keep],
    )
