"""What every returned form has: rows under codes that the study issued."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, joined
from probe_stats.core.tables import Column, Table, fold, read_table
from probe_stats.core.tables.cells import Merged
from probe_stats.study.forms.revisions import THEN

_SHARED = {
    "code": Column(("code", "编号", "作文编号", "id")),
    "note": Column(("note", "notes", "备注", "评语"), required=False),
    "reviewer": Column(("reviewer", "核对人"), required=False),
    "time": Column(("answered_at",), required=False),
    "history": Column(("history", "修改记录"), required=False),
}


def read_returned(
    path: Path, columns: Mapping[str, Column], issued: Collection[str]
) -> tuple[Table, list[str]]:
    """The rows that have a code, and each one's code as it was issued. Position never counts."""
    if path.suffix.lower() in (".html", ".htm", ".mhtml"):
        raise InputError("form-is-the-page", name=path.name)
    table = read_table(path, {**_SHARED, **columns})
    # In a workbook, a long text goes on in rows without a code, under one merged answer.
    rows = []
    for row in table.rows:
        own = ["" if isinstance(cell, Merged) else cell for cell in row]
        rows.append(row if own[table.positions["code"]] else own)
    table = replace(table, rows=rows)
    cells = table.texts("code")
    for index, answers in enumerate(zip(*map(table.texts, columns), strict=True)):
        if any(answers) and not cells[index]:
            raise InputError("form-no-code", place=table.place(index))
    kept = [index for index, cell in enumerate(cells) if cell]
    spelling = {_plain(code): code for code in issued}
    given = [cells[index] for index in kept]
    times = Counter(map(_plain, given))
    faults = {
        "form-repeated-codes": [code for code in given if times[_plain(code)] > 1],
        "form-unknown-codes": [c for c in given if _plain(c) not in spelling],
    }
    if found := [Message(k, codes=listed(dict.fromkeys(c), 8)) for k, c in faults.items() if c]:
        raise InputError("form-bad-codes", name=path.name, faults=joined(found, "semicolon"))
    rows, numbers = [table.rows[i] for i in kept], [table.row_numbers[i] for i in kept]
    return replace(table, rows=rows, row_numbers=numbers), [spelling[_plain(c)] for c in given]


def _plain(code: str) -> str:
    return fold(code).replace("–", "-").replace("—", "-")


def answer_times(table: Table) -> list[str]:
    """When the page took each answer. Empty for a workbook, or once a spreadsheet has recast it."""

    def in_utc(cell: str) -> str:
        try:
            time = datetime.fromisoformat(cell)
            return time.astimezone(UTC).isoformat(timespec="milliseconds") if time.tzinfo else ""
        except (ValueError, OverflowError):
            return ""

    return [in_utc(cell) for cell in table.texts("time")]


def histories(table: Table) -> list[list[str]]:
    return [cell.split(THEN) if cell else [] for cell in table.texts("history")]
