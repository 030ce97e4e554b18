"""What every returned form has: rows under codes that the study issued."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, joined
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import Column, Table, fold, read_table
from probe_stats.core.tables.cells import Merged
from probe_stats.core.tables.summaries import names_summary
from probe_stats.study.forms.chat import read_chat
from probe_stats.study.forms.revisions import THEN

_SHARED = {
    "code": Column(("code", "编号", "作文编号", "id")),
    "note": Column(("note", "notes", "备注", "评语"), required=False),
    "reviewer": Column(("reviewer", "核对人"), required=False),
    "time": Column(("answered_at",), required=False),
    "history": Column(("history", "修改记录"), required=False),
}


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
    # The codes are checked before the other columns, since they show a file of another step.
    wanted = _SHARED | {key: replace(column, required=False) for key, column in columns.items()}
    is_text = path.suffix.lower() == ".txt"
    table = read_chat(path, wanted, sent) if is_text else read_table(path, wanted)
    # In a workbook, a long text goes on in rows without a code, under one merged answer.
    unmerged = (["" if isinstance(cell, Merged) else cell for cell in row] for row in table.rows)
    pairs = zip(table.rows, unmerged, strict=True)
    table = replace(
        table, rows=[row if own[table.positions["code"]] else own for row, own in pairs]
    )
    spelling, given = {_plain(code): code for code in issued}, table.texts("code")
    answered = [any(cells) for cells in zip(*map(table.texts, columns), strict=True)]
    # Under the table there may be a mean, or a signature, which has neither a code nor an answer.
    kept = [
        n
        for n, code in enumerate(given)
        if _plain(code) in spelling or (answered[n] and not names_summary(code))
    ]
    if stray := [n for n in kept if not given[n]]:
        raise InputError("form-no-code", place=table.place(stray[0]))
    table, rows = table.only(kept or [n for n, code in enumerate(given) if code]), []
    _check_codes(table, spelling)
    for key, column in columns.items():
        if column.required and not table.has(key):
            table.find(column.names[0])  # stops, and lists the columns
    for index, row in enumerate(zip(*map(table.texts, wanted), strict=True)):
        cells = dict(zip(wanted, row, strict=True))
        history = cells["history"].split(THEN) if cells["history"] else []
        fields = {"note": cells["note"], "answered_at": _in_utc(cells["time"]), "history": history}
        rows.append(Returned(table.place(index), spelling[_plain(cells["code"])], cells, fields))
    return rows, table


def _plain(code: str) -> str:
    return fold(code).replace("–", "-").replace("—", "-")


def _check_codes(table: Table, known: Collection[str]) -> None:
    times = Counter(map(_plain, given := table.texts("code")))
    faults = {
        "form-repeated-codes": [code for code in given if times[_plain(code)] > 1],
        "form-unknown-codes": [code for code in given if _plain(code) not in known],
    }
    if found := [Message(k, codes=listed(dict.fromkeys(c), 8)) for k, c in faults.items() if c]:
        raise InputError("form-bad-codes", name=table.name, faults=joined(found, "semicolon"))


def _in_utc(cell: str) -> str:
    """When the page took an answer. Empty for a workbook, or once a spreadsheet has recast it."""
    with suppress(ValueError, OverflowError):
        if (time := datetime.fromisoformat(cell)).tzinfo:
            return time.astimezone(UTC).isoformat(timespec="milliseconds")
    return ""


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
