"""A file as numbered rows of text: one reading per separator, or per sheet."""

import csv
import io
import json
import re
from collections.abc import Iterable
from pathlib import Path

from probe_stats.core.errors import InputError
from probe_stats.core.tables.cells import Grid, cell_text, unguarded
from probe_stats.core.tables.files import MAX_FILE_BYTES, OLD_OFFICE, decode, read_bytes

_SEPARATORS = "\t,;|，"
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_R_HEADER = re.compile(r'"[^"\r\n]*"([ \t,;])"[^"\r\n]*"(?:\1"[^"\r\n]*")*[\r\n]+(?=["\d])')
_MAX_FIELDS = 200


def grids(path: Path, prose: bool = False) -> list[tuple[str | None, Grid]]:
    """Lazy readings of the file, each with its sheet's name (None for a text file)."""
    data, suffix = read_bytes(path), path.suffix.lower()
    if data.startswith(b"PK\x03\x04"):
        from probe_stats.core.tables.workbook import sheets

        return sheets(data, path.name)
    if data.startswith(OLD_OFFICE):
        raise InputError("file-old-excel", name=path.name)
    if suffix in (".dta", ".sav", ".zsav"):
        return [(None, _dataset_rows(data, path.name))]
    text = decode(data, path.name, prose)
    if not text.strip():
        raise InputError("file-empty", name=path.name)
    if suffix in (".json", ".jsonl", ".ndjson") or text.startswith('{"'):
        return [(None, _json_rows(text, path.name))]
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


def _delimited(text: str, separator: str, name: str) -> Grid:
    rows = _cells(text, separator, name)
    return ((number, [*map(unguarded, cells)]) for number, cells in rows) if "'" in text else rows


def _cells(text: str, separator: str, name: str) -> Grid:
    if separator == "\t" and (lines := _one_row_a_line(text)):
        for number, line in enumerate(lines, 1):
            yield number, [*map(_unquoted, line.split("\t"))]
        return
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        raise InputError("table-open-quote", name=name, row=number + 1) from None


def _unquoted(cell: str) -> str:
    return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell


def _one_row_a_line(text: str) -> list[str] | None:
    """The lines of a TSV in which no cell spans lines, so that a stray quote swallows no row.

    ASAP's essays open quotes that never close. Lines above the first tab are a title.
    """
    lines = re.split(r"\r\n|\r|\n", text)
    tabs = [line.count("\t") for line in lines if line.strip()]
    first = next((index for index, count in enumerate(tabs) if count), 0)
    return lines if len(set(tabs[first:])) == 1 else None


def _json_rows(text: str, name: str) -> Grid:
    """One object on each line, or one list of objects. A list in a field is its paragraphs."""
    is_list = text.lstrip().startswith("[")
    records: list[dict[str, object]] = []
    for number, line in enumerate([text] if is_list else re.split(r"\r\n?|\n", text), 1):
        try:
            value = json.loads(line.strip() or "{}")
        except (ValueError, RecursionError):
            value = None
        found = value if is_list and isinstance(value, list) else [value]
        if not all(isinstance(record, dict) for record in found):
            raise InputError("file-not-json", name=name, line=number)
        records += found
    keys = list(dict.fromkeys(key for record in records for key in record))[:_MAX_FIELDS]
    rows = (
        ["\n".join(map(str, v)) if isinstance(v, list) else v for v in map(record.get, keys)]
        for record in records
    )
    return typed_rows([keys, *rows])


def _dataset_rows(data: bytes, name: str) -> Grid:
    """A Stata or SPSS file. A column whose values all have labels is read as those labels."""
    import pyreadstat

    read = pyreadstat.read_dta if name.lower().endswith(".dta") else pyreadstat.read_sav
    try:
        columns, about = read(io.BytesIO(data), output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        raise InputError("file-damaged", name=name) from None
    for column, labels in about.variable_value_labels.items():
        if set(columns[column]) <= {None, *labels}:
            columns[column] = [labels.get(value) for value in columns[column]]
    return typed_rows([list(columns), *zip(*columns.values(), strict=True)])


def typed_rows(rows: Iterable[Iterable[object]]) -> Grid:
    """The header is row 0, so that the first record is row 1."""
    return ((number, [cell_text(value) for value in row]) for number, row in enumerate(rows))
