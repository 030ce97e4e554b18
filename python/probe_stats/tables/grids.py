"""A file as numbered rows of text: one reading per separator, or per sheet."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from probe_stats.errors import InputError
from probe_stats.tables.cells import FORMULA_START
from probe_stats.tables.files import MAX_FILE_BYTES, check_archive, decode, read_bytes

Grid = Iterator[tuple[int, list[str]]]

_SEPARATORS = "\t,;|，"
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MAX_COLUMNS = 1_000


def grids(path: Path) -> list[tuple[str | None, Grid]]:
    """Lazy readings of the file, each with its sheet's name (None for a text file)."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return _sheets(data, path.name)
    if data.startswith(_OLD_EXCEL):
        raise InputError("file-old-excel", name=path.name)
    text = decode(data, path.name)
    if not text.strip():
        raise InputError("file-empty", name=path.name)
    separators = [separator for separator in _SEPARATORS if separator in text] or [","]
    return [(None, _delimited(text, separator, path.name)) for separator in separators]


def _unguarded(cells: list[str]) -> list[str]:
    return [c[1:] if c[:1] == "'" and FORMULA_START.match(c, 1) else c for c in cells]


def _delimited(text: str, separator: str, name: str) -> Grid:
    if separator == "\t" and (lines := _one_row_a_line(text)):
        for number, line in enumerate(lines, 1):
            cells = [
                match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell
                for cell in line.split("\t")
            ]
            yield number, _unguarded(cells)
        return
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, _unguarded(cells)
    except csv.Error:
        raise InputError("table-open-quote", name=name, row=number + 1) from None


def _one_row_a_line(text: str) -> list[str] | None:
    """The lines of a TSV in which no cell spans lines, so that a stray quote swallows no row.

    ASAP's essays open quotes that never close. Lines above the first tab are a title.
    """
    lines = re.split(r"\r\n|\r|\n", text)
    tabs = [line.count("\t") for line in lines if line.strip()]
    first = next((index for index, count in enumerate(tabs) if count), 0)
    return lines if len(set(tabs[first:])) == 1 else None


def _sheets(data: bytes, name: str) -> list[tuple[str | None, Grid]]:
    import openpyxl

    check_archive(data, name)
    damaged = InputError("file-bad-workbook", name=name)

    def rows(title: str) -> Grid:
        sheet = book[title]
        sheet.reset_dimensions()  # WPS and some exporters declare a wrong size
        try:
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                yield number, [cell_text(value) for value in row[: MAX_COLUMNS + 1]]
        except Exception:  # openpyxl passes on whatever its XML and zip readers raise
            raise damaged from None

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception:
        raise damaged from None
    return [(s.title, rows(s.title)) for s in book.worksheets if s.sheet_state == "visible"]


def cell_text(value: object) -> str:
    """A typed cell as text: 7.0 is 7, so that an id reads the same from every kind of file."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return str(value)
