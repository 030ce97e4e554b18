"""Files that hold named fields and no rows of text: JSON, Stata and SPSS."""

import io
import json
import re
from collections.abc import Iterable

from probe_stats.core.errors import InputError
from probe_stats.core.tables.cells import Grid, cell_text

_MAX_FIELDS = 200


def json_rows(text: str, name: str) -> Grid:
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


def dataset_rows(data: bytes, name: str) -> Grid:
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
