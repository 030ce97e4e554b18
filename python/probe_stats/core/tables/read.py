"""A user's table, whose columns are read as text, labels, ids or numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.tables.cells import (
    NO_VALUE,
    Grid,
    Uncomputed,
    fold,
    parse_number,
    shows_decimal_comma,
    trim,
)
from probe_stats.core.tables.grids import grids, typed_rows
from probe_stats.core.tables.headers import (
    MAX_COLUMNS,
    Column,
    absent,
    find_header,
    no_header,
    positions_in,
    stacked,
)

MAX_ROWS = 2_000_000
NO_CODES = "none"  # given as a missing value, it says that every other number is real
_CODE = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
_EXCEL_ROUNDED = re.compile(r"\d([.,]\d+)?[Ee]\+\d\d")


@dataclass(frozen=True)
class Table:
    """The non-empty rows under the header. Columns are asked for by key, or by position."""

    name: str
    header: list[str]
    rows: list[list[str]]
    row_numbers: list[int]
    positions: dict[str, int]
    missing: frozenset[str] | None = None  # the user's own marks, folded, where they can be given
    notes: list[str] = field(default_factory=list)  # on what was not read as it stands

    def only(self, kept: Sequence[int]) -> "Table":
        numbers = [self.row_numbers[index] for index in kept]
        return replace(self, rows=[self.rows[index] for index in kept], row_numbers=numbers)

    def has(self, key: str) -> bool:
        return key in self.positions

    def find(self, name: str) -> int:
        """The position of a column that the user named, even if it is also used for a key."""
        column = {"": Column((), given=name)}
        if absent(self.header, column):
            raise no_header(self.name, [self.header], column)
        return positions_in(self.name, self.header, column)[""]

    def place(self, index: int) -> str:
        """Where row `index` stands in the user's file, to start a message with."""
        return Message("table-row", name=self.name, row=self.row_numbers[index])

    def texts(self, column: str | int) -> list[str]:
        """Trimmed cells; all empty for an optional column that is absent."""
        position = column if isinstance(column, int) else self.positions.get(column)
        if position is None:
            return [""] * len(self.rows)
        cells = [row[position] for row in self.rows]
        if Uncomputed in map(type, cells):
            index = list(map(type, cells)).index(Uncomputed)
            raise InputError("table-formula", place=self.place(index), cell=quoted(cells[index]))
        return list(map(trim, cells))

    def levels(self, column: str | int) -> list[str]:
        """As `texts`, and empty where a label is missing. A code such as 99 may be an id."""
        cells = self.texts(column)
        own = {mark for mark in self.missing or () if not mark.isdigit()} - {NO_CODES}
        blank = {cell for cell in set(cells) if cell in NO_VALUE or fold(cell) in own}
        return ["" if cell in blank else cell for cell in cells] if blank else cells

    def labels(self, column: str | int, filled: bool = True) -> list[str]:
        """Cells in which "Expand" and "expand " are one label, spelt the commonest way."""
        cells = self._filled(column) if filled else self.levels(column)
        spelling: dict[str, str] = {}
        label = {c: spelling.setdefault(fold(c), c) for c, _ in Counter(cells).most_common()}
        return [label[cell] for cell in cells]

    def ids(self, column: str | int) -> list[str]:
        """Filled cells kept as text. Ids that a spreadsheet or a typist has blurred are refused."""
        cells = self._filled(column)
        seen: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            if _EXCEL_ROUNDED.fullmatch(cell):
                place = self.place(cells.index(cell))
                raise InputError("table-rounded-id", place=place, id=quoted(cell))
            twin = seen.setdefault("_".join(map(fold, cell.split("_"))), cell)
            if twin != cell:
                place = self.place(cells.index(cell))
                raise InputError("table-twin-ids", place=place, a=quoted(twin), b=quoted(cell))
        return cells

    def numbers(self, column: str | int, advice: str = "") -> list[float | None]:
        """Numbers, None where missing. `advice` is the second line of a bad cell's message."""
        cells = self.texts(column)
        distinct = dict.fromkeys(cells)
        decimal_comma = any("," in cell and shows_decimal_comma(cell) for cell in distinct)
        marks = (self.missing or frozenset()) - {"0"}  # which is a code only among scores
        codes = {float(mark) for mark in marks if _CODE.fullmatch(mark)}
        values: dict[str, float | None] = {}
        for cell in distinct:
            try:
                value = None if fold(cell) in marks else parse_number(cell, decimal_comma)
                values[cell] = None if value in codes else value
            except ValueError as problem:
                about = {"place": self.place(cells.index(cell)), "what": self.noun(column)}
                fault = Message("table-bad-cell", **about, cell=quoted(cell), why=problem.args[0])
                if self.missing is not None:
                    declare = Message("table-name-missing", cell=quoted(cell))
                    advice = joined([declare, advice], "space")
                raise InputError(joined([fault, advice], "line")) from None
        return [values[cell] for cell in cells]

    def noun(self, column: str | int) -> str:
        if isinstance(column, int):
            return Message("table-value-of", column=self.header[column])
        return Message("table-noun", key=column)

    def _filled(self, column: str | int) -> list[str]:
        cells = self.texts(column) if self.missing is None else self.levels(column)
        if "" in cells:
            index = cells.index("")
            about = {"place": self.place(index), "what": self.noun(column)}
            if mark := self.texts(column)[index]:
                raise InputError("table-no-label", **about, cell=quoted(mark))
            raise InputError("table-empty-cell", **about)
        return cells


def read_table(
    path: Path,
    columns: Mapping[str, Column],
    *,
    sheet: str | None = None,
    header: Sequence[str] | None = None,
    prose: bool = False,
) -> Table:
    """Read a table of any kind. The header is the first row that has every needed column.

    `header` names the columns of a file that has no header row. With `prose`, it holds essays.
    """
    readings = grids(path, prose)
    if sheet is not None:
        titles = [title for title, _ in readings if title]
        readings = [(t, grid) for t, grid in readings if t and fold(t) == fold(sheet)]
        if not readings:
            asked = {"name": path.name, "sheet": quoted(sheet)}
            if not titles:
                raise InputError("table-not-a-workbook", **asked)
            raise InputError("table-no-sheet", **asked, sheets=listed(titles))
    return _best_reading(path.name, readings, columns, header)


def table_from_rows(
    name: str, rows: Iterable[Iterable[object]], columns: Mapping[str, Column]
) -> Table:
    """A table from typed rows, the header first, such as a DataFrame's."""
    return _best_reading(name, [(None, typed_rows(rows))], columns)


def _best_reading(
    name: str,
    readings: list[tuple[str | None, Grid]],
    columns: Mapping[str, Column],
    given: Sequence[str] | None = None,
) -> Table:
    """The one sheet that has the columns, or the separator that gives the most."""
    found: list[tuple[str | None, list[str], Grid]] = []
    passed: list[list[str]] = []
    faults: list[InputError] = []
    for title, grid in readings:
        rows = stacked(grid, columns)
        try:
            if given is None:
                header = find_header(rows, columns, passed)
            else:
                first = list(islice((row for row in rows if len(row[1]) >= len(given)), 1))
                header, rows = list(given) if first else [], chain(first, rows)
        except InputError as fault:
            if title is not None:  # the sheet that cannot be read may be the one that is meant
                raise
            faults.append(fault)
        else:
            found += [(title, header, rows)] if header else []
    if not found:
        raise faults[0] if len(faults) == len(readings) > 0 else no_header(name, passed, columns)
    if len(found) > 1 and found[0][0] is not None:
        raise InputError("table-several-sheets", name=name, sheets=listed(f[0] for f in found))
    _, header, body = max(found, key=lambda reading: len(reading[1]))
    return _table(name, header, body, columns)


def _table(name: str, header: list[str], body: Grid, columns: Mapping[str, Column]) -> Table:
    width = len(header)
    if width > MAX_COLUMNS:
        raise InputError("table-too-wide", name=name, limit=f"{MAX_COLUMNS:,}")
    named = max(index for index, cell in enumerate(header) if cell) + 1
    rows: list[list[str]] = []
    row_numbers: list[int] = []
    for number, cells in body:
        if len(cells) > named and any(map(trim, cells[named:])):
            raise InputError("table-extra-cells", name=name, row=number)
        if cells == header:  # tables pasted one under another
            continue
        rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
        row_numbers.append(number)
        if len(rows) > MAX_ROWS:
            raise InputError("table-too-long", name=name, limit=f"{MAX_ROWS:,}")
    if not rows:
        raise InputError("table-no-rows", name=name)
    return Table(name, header, rows, row_numbers, positions_in(name, header, columns))
