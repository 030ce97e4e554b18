"""A file as numbered rows of text: one reading per separator, or per sheet."""

import csv
import io
import re
from pathlib import Path

from probe_stats.core.errors import InputError
from probe_stats.core.tables.cells import FORMULA_START, Grid
from probe_stats.core.tables.datasets import dataset_rows, json_rows
from probe_stats.core.tables.files import MAX_FILE_BYTES, OLD_OFFICE, decode, read_bytes

_SEPARATORS = "\t,;|，"
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_R_HEADER = re.compile(r'"[^"\r\n]*"([ \t,;])"[^"\r\n]*"(?:\1"[^"\r\n]*")*[\r\n]+(?=["\d])')
MAX_COLUMNS = 1_000


def grids(path: Path, prose: bool = False) -> list[tuple[str | None, Grid]]:
    """Lazy readings of the file, each with its sheet's name (None for a text file)."""
    data, suffix = read_bytes(path), path.suffix.lower()
    if data.startswith(b"PK\x03\x04"):
        from probe_stats.core.tables.workbook import sheets

        return sheets(data, path.name)
    if data.startswith(OLD_OFFICE):
        raise InputError("file-old-excel", name=path.name)
    if suffix in (".dta", ".sav", ".zsav"):
        return [(None, dataset_rows(data, path.name))]
    text = decode(data, path.name, prose)
    if not text.strip():
        raise InputError("file-empty", name=path.name)
    if suffix in (".json", ".jsonl", ".ndjson") or text.startswith('{"'):
        return [(None, json_rows(text, path.name))]
    if header := _R_HEADER.match(text):
        return [(None, _with_row_names(_delimited(text, header[1], path.name)))]
    separators = [separator for separator in _SEPARATORS if separator in text] or [","]
    return [(None, _delimited(text, separator, path.name)) for separator in separators]


def _with_row_names(rows: Grid) -> Grid:
    """R's write.table gives each row a name of its own, and that column none."""
    (number, header), *body = (row for row in rows if row[1])
    named = {cells[0] for _, cells in body if len(cells) == len(header) + 1}
    yield number, [""] * (len(named) == len(body)) + header
    yield from body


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
