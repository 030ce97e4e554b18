"""Answers that came as messages, with names, times and greetings between them."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from probe_stats.core.errors import InputError, quoted
from probe_stats.core.tables import Column, Table, read_table, read_text, table_from_rows
from probe_stats.core.tables.cells import unguarded
from probe_stats.study.forms.revisions import THEN

# A page quotes every cell, so its header and rows stand out from whatever a chat puts around them.
_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_ROW = re.compile(rf'"(?:code|[RST]-[^"]{{6,14}})"(?:\s*,\s*{_CELL.pattern})*')
# A teacher's code, with its score if nothing else follows it: "45, no, 47" is not read as 45.
_TYPED = re.compile(
    r"\b(T-\w{4,8})(?:[ \t:,=]+(\d+(?:\.\d+)?)[ \t分,;。.、]*(?=[\r\n]|$|T-))?",
    re.ASCII | re.IGNORECASE,
)


def read_chat(path: Path, wanted: Mapping[str, Column], sent: str) -> Table:
    """What a page gave to copy, or else a table, or else codes and scores that were typed."""
    if not (rows := _copied(text := read_text(path), sent)):
        try:
            return read_table(path, wanted)
        except InputError:
            typed = _TYPED.findall(unicodedata.normalize("NFKC", text))
        if not typed:
            raise InputError("form-no-answers", name=path.name)
        if unclear := [code for code, score in typed if not score]:
            raise InputError("form-unclear", code=quoted(unclear[0]))
        rows = [["code", "score"], *dict.fromkeys(typed)]
    return table_from_rows(path.name, rows, wanted)


def _copied(text: str, sent: str) -> list[list[str]]:
    """The header and the rows of any number of messages. Of one answer sent twice, the later."""
    header, rows = ["code", *sent.split(), "answered_at", "history"], []
    for found in _ROW.finditer(text):
        cells = [cell.replace('""', '"') for cell in _CELL.findall(found[0])]
        if len(cells) == 1 and re.match(r'[\t;]|,[^"\s]', text[found.end() :]):
            return []  # a table from a spreadsheet, which quotes only words or has other separators
        if cells[0] == "code":
            header = cells
        elif len(cells) == len(header):
            rows.append(dict(zip(header, map(unguarded, cells), strict=True)))
        else:
            raise InputError("form-cut", id=quoted(cells[0]))
    if rows and (rest := re.search(r'.*",".*', _ROW.sub("", text))):  # its code was cut
        raise InputError("form-cut", id=quoted(rest[0], 20))

    def is_corrected(row: dict[str, str]) -> bool:
        start = (history := row.get("history", "")) and history + THEN
        later = (other.get("history", "") for other in rows if other["code"] == row["code"])
        return any(own and own.startswith(start) for own in later)

    kept = dict.fromkeys(
        tuple(row.get(n, "") for n in header) for row in rows if not is_corrected(row)
    )
    return [header, *map(list, kept)] if kept else []
