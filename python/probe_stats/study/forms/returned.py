"""What every returned form has: rows under codes that the study issued."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import Column, Table, fold, read_table, read_text, table_from_rows
from probe_stats.core.tables.cells import FORMULA_START, Merged
from probe_stats.study.forms.revisions import THEN

_SHARED = {
    "code": Column(("code", "编号", "作文编号", "id")),
    "note": Column(("note", "notes", "备注", "评语"), required=False),
    "reviewer": Column(("reviewer", "核对人"), required=False),
    "time": Column(("answered_at",), required=False),
    "history": Column(("history", "修改记录"), required=False),
}
# A page quotes every cell, so its header and rows stand out from whatever a chat puts around them.
_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_ROW = re.compile(rf'"(?:code|[RST]-[^"]{{6,14}})"(?:\s*,\s*{_CELL.pattern})*')


@dataclass(frozen=True)
class Returned:
    place: str
    code: str  # as it was issued
    cells: dict[str, str]  # by the keys of the columns
    fields: dict[str, Any]  # what the record of any answer keeps


def read_returned(
    path: Path, columns: Mapping[str, Column], issued: Collection[str], sent: str
) -> tuple[list[Returned], Table]:
    """The rows that have a code, and the same as a table. Position never counts.

    `sent` names the form's own columns as its page writes them, for a message without the header.
    """
    if path.suffix.lower() in (".html", ".htm", ".mhtml"):
        raise InputError("form-is-the-page", name=path.name)
    wanted = {**_SHARED, **columns}
    pasted = _rows_in_chat(path, sent) if path.suffix.lower() == ".txt" else []
    table = table_from_rows(path.name, pasted, wanted) if pasted else read_table(path, wanted)
    # In a workbook, a long text goes on in rows without a code, under one merged answer.
    unmerged = (["" if isinstance(cell, Merged) else cell for cell in row] for row in table.rows)
    pairs = zip(table.rows, unmerged, strict=True)
    table = replace(
        table, rows=[row if own[table.positions["code"]] else own for row, own in pairs]
    )
    coded = [index for index, code in enumerate(table.texts("code")) if code]
    answers = zip(*map(table.texts, columns), strict=True)
    if stray := {index for index, cells in enumerate(answers) if any(cells)} - {*coded}:
        raise InputError("form-no-code", place=table.place(min(stray)))
    table, rows = table.only(coded), []
    codes, times = _as_issued(table, issued), _in_utc(table.texts("time"))
    for index, row in enumerate(zip(*map(table.texts, wanted), strict=True)):
        cells = dict(zip(wanted, row, strict=True))
        history = cells["history"].split(THEN) if cells["history"] else []
        fields = {"note": cells["note"], "answered_at": times[index], "history": history}
        rows.append(Returned(table.place(index), codes[index], cells, fields))
    return rows, table


def _rows_in_chat(path: Path, sent: str) -> list[list[str]]:
    """The header and the rows of any number of messages. Of one answer sent twice, the later."""
    header, rows = ["code", *sent.split(), "answered_at", "history"], []
    for found in _ROW.finditer(read_text(path)):
        cells = [cell.replace('""', '"') for cell in _CELL.findall(found[0])]
        if cells[0] == "code":
            header = cells
        elif len(cells) == len(header):
            plain = (c[1:] if c[:1] == "'" and FORMULA_START.match(c, 1) else c for c in cells)
            rows.append(dict(zip(header, plain, strict=True)))
        elif re.match(r',[^"\s]', found.string[found.end() :]):
            return []  # a table in which only some cells are quoted
        else:
            raise InputError("form-cut", id=quoted(cells[0]))

    def is_corrected(row: dict[str, str]) -> bool:
        start = (history := row.get("history", "")) and history + THEN
        later = (other.get("history", "") for other in rows if other["code"] == row["code"])
        return any(own and own.startswith(start) for own in later)

    kept = dict.fromkeys(
        tuple(row.get(n, "") for n in header) for row in rows if not is_corrected(row)
    )
    return [header, *map(list, kept)] if kept else []


def _as_issued(table: Table, issued: Collection[str]) -> list[str]:
    def plain(code: str) -> str:
        return fold(code).replace("–", "-").replace("—", "-")

    spelling, given = {plain(code): code for code in issued}, table.texts("code")
    times = Counter(map(plain, given))
    faults = {
        "form-repeated-codes": [code for code in given if times[plain(code)] > 1],
        "form-unknown-codes": [code for code in given if plain(code) not in spelling],
    }
    if found := [Message(k, codes=listed(dict.fromkeys(c), 8)) for k, c in faults.items() if c]:
        raise InputError("form-bad-codes", name=table.name, faults=joined(found, "semicolon"))
    return [spelling[plain(code)] for code in given]


def _in_utc(cells: list[str]) -> list[str]:
    """When the page took each answer. Empty for a workbook, or once a spreadsheet has recast it."""
    import pandas as pd

    given = pd.Series(cells, dtype=str)
    zoned = given.where(given.str.contains(r":\d\d[\d.]*(?:Z|[+-]\d\d:?\d\d)$"))
    times = pd.to_datetime(zoned, format="ISO8601", utc=True, errors="coerce")
    return ["" if pd.isna(time) else time.isoformat(timespec="milliseconds") for time in times]


def import_each(paths: Sequence[Path], as_latest: bool, step: Callable[[Path], Outcome]) -> Outcome:
    """A file that is refused neither undoes nor hides the others."""
    if as_latest and len(paths) > 1:  # the order of the files would decide between them
        raise InputError("form-one-latest")
    outcome = Outcome()
    for path in paths:
        try:
            outcome += step(path)
        except InputError as error:
            outcome += Outcome.of_error(error)
    return outcome
