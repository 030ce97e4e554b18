"""The table of an analysis, from a file or a DataFrame."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from probe_stats.core.messages import Message
from probe_stats.core.tables.cells import cell_text, fold
from probe_stats.core.tables.headers import Column
from probe_stats.core.tables.read import NO_CODES, Table, read_table, table_from_rows
from probe_stats.core.tables.summaries import data_rows
from probe_stats.core.tables.write import frame_rows

Source: TypeAlias = pd.DataFrame | str | os.PathLike[str]
Missing: TypeAlias = str | float | Sequence[str] | Sequence[float]


def open_table(
    source: Source,
    columns: Mapping[str, Column],
    sheet: str | None = None,
    missing: Missing = (),
    recorded: bool = False,
) -> Table:
    """The rows that hold data. `missing` gives the user's own marks for a missing value.

    What a study has `recorded`, or has exported, holds no codes and no totals.
    """
    if isinstance(source, str | os.PathLike):
        table = read_table(Path(source), columns, sheet=sheet)
    else:
        if any(name is not None and name not in source.columns for name in source.index.names):
            source = source.reset_index()
        rows = [list(source.columns), *frame_rows(source)]
        table = table_from_rows(Message("table-the-table"), rows, columns)
    if recorded or {"text_hash", "called_at"} <= set(table.header):
        return with_missing(with_missing(table, missing), NO_CODES)
    return data_rows(with_missing(table, missing))


def with_missing(table: Table, missing: Missing) -> Table:
    marks = missing if isinstance(missing, list | tuple) else [missing]
    folded = {fold(cell_text(mark)).replace("−", "-") for mark in marks}
    return replace(table, missing=frozenset(folded.union(table.missing or ())))
