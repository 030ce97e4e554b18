"""Essays as people keep them: in one table, or in files of their own with a sheet of scores."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from probe_stats.collect.records import Essay
from probe_stats.collect.text import paragraphs
from probe_stats.collect.text.layout import joined_text, tidy_text
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.tables import Table, fold, read_text
from probe_stats.study.corpus.entries import (
    ID_NAMES,
    MAX_ESSAY_CHARACTERS,
    TEXT_NAMES,
    Columns,
    Entry,
    check_count,
    from_table,
)
from probe_stats.study.corpus.sheets import Names, letters, read_sheet, rows_by_essay, with_scores
from probe_stats.study.corpus.word import read_word

_MAX_DOCUMENT_BYTES = 20_000_000
_MAX_TITLE = 100
_DOCUMENTS = (".txt", ".docx")
_OTHER_DOCUMENTS = (".doc", ".wps", ".rtf", ".odt", ".pdf", ".pages")
_TABLES = (".xlsx", ".xls", ".csv", ".tsv", ".jsonl")
_SHEET = re.compile(r"scores?|分数|评分|成绩|(分数|评分|成绩)[表单]", re.IGNORECASE)


def read_corpus(
    path: Path,
    columns: Columns,
    sheet: str | None = None,
    scores: Path | None = None,
    known: Collection[Essay] = (),
) -> tuple[list[Entry], list[str]]:
    """The essays at a path, the `known` ones that its sheets score, and notes on what was ignored.

    A table is a score sheet if it stands beside documents, or has no texts.
    """
    notes: list[str] = []
    documents, tables, others = _sorted_files(path, columns, scores)
    entries, faults = ([], {}) if documents else _from_tables(tables, columns, sheet, notes)
    read = {entry.essay for entry in entries} | {file.stem.strip() for file in documents}
    names = {fold(name): name for name in (*(essay.essay for essay in known), *read)}
    names |= {fold(file.name): file.stem.strip() for file in documents}
    sheets = _sheets_among(faults, columns, sheet, names)
    for file in [scores] if scores else tables if documents else []:
        try:
            sheets += read_sheet(file, columns, sheet, names)
        except InputError as error:
            if scores or _SHEET.fullmatch(file.stem):
                raise
            notes.append(Message("essays-table-ignored", cause=error.message))
    named = {fold(name) for table in sheets for name in table.texts("id")} - names.keys()
    unread = [file for file in others if file.suffix.lower() in _OTHER_DOCUMENTS]
    if meant := [file.name for file in unread if named & {fold(file.stem), fold(file.name)}]:
        raise InputError("essays-other-format", name=listed(meant, 6))
    if others:
        notes.append(Message("essays-files-ignored", names=listed((f.name for f in others), 5)))
    # One file may come with the sheet of the whole class.
    rows = rows_by_essay(sheets, columns, names, strays=documents == [path])
    if documents:
        entries = _from_documents(path, documents, rows, notes)
        notes += [] if sheets else [Message("essays-no-sheet")]
    entries += [
        Entry(row.place, essay.essay, essay.text, essay.title, score_only=True)
        for essay in known
        if (row := rows.get(essay.essay)) and essay.essay not in read
    ]
    entries = with_scores(entries, rows, notes)
    places: dict[str, str] = {}
    for entry in entries:
        if (first := places.setdefault(entry.essay, place := entry.place)) != place:
            raise InputError("essays-id-twice", place=place, id=quoted(entry.essay), first=first)
        if max(map(len, (entry.text, entry.title, entry.task))) > MAX_ESSAY_CHARACTERS:
            raise InputError("essays-too-long", place=place, limit=f"{MAX_ESSAY_CHARACTERS:,}")
    return entries, notes


def _is_document(path: Path, columns: Columns) -> bool:
    """Whether a file is one essay. A .txt file is a table if it has tabs or a header."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_DOCUMENTS:
        raise InputError("essays-other-format", name=path.name)
    if suffix != ".txt":
        return suffix == ".docx"
    lines = paragraphs(read_text(path)[:100_000])[:30]
    names = {*map(fold, (*ID_NAMES, *TEXT_NAMES, *filter(None, columns.values())))}
    rows = [[fold(cell).strip('"') for cell in re.split("[\t,;|，]", line)] for line in lines]
    has_header = any(
        len(row) > 1 and names.intersection(row) and not re.search(r"[。.!?]", "".join(row))
        for row in rows
    )
    tabs = sum("\t" in line for line in lines)
    return not (has_header or columns.get("text") or tabs > max(1, len(lines) / 2))


def _sorted_files(
    path: Path, columns: Columns, scores: Path | None
) -> tuple[list[Path], list[Path], list[Path]]:
    """The documents, the tables and the other files of a folder, or the one file as what it is."""
    if not path.is_dir():
        return ([path], [], []) if _is_document(path, columns) else ([], [path], [])
    files = [
        file
        for file in sorted(path.rglob("*"), key=lambda file: file.parts)  # Windows ignores case
        if file.is_file()
        and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        and fold(file.stem) not in ("readme", "license", "licence")
        and not (scores and file.resolve() == scores.resolve())
    ]
    tables = [f for f in files if f.suffix.lower() in _TABLES or _SHEET.fullmatch(f.stem)]
    documents = [f for f in files if f.suffix.lower() in _DOCUMENTS and f not in tables]
    if not (documents or tables):
        raise InputError("essays-no-documents")
    check_count(len(documents), path)
    return documents, tables, sorted({*files} - {*documents, *tables})


def _from_tables(
    tables: list[Path], columns: Columns, sheet: str | None, notes: list[str]
) -> tuple[list[Entry], dict[Path, InputError]]:
    """The essays of those that hold essays, and why each of the others does not."""
    entries, faults = [], {}
    for path in tables:
        try:
            entries += from_table(path, columns, sheet, notes)
        except InputError as fault:
            faults[path] = fault
    return entries, faults


def _sheets_among(
    faults: Mapping[Path, InputError], columns: Columns, sheet: str | None, names: Names
) -> list[Table]:
    """A table's fault stands, unless it has no texts and scores essays that are there."""
    sheets = []
    for path, fault in faults.items():
        try:
            own = read_sheet(path, columns, sheet, names)
        except InputError as other:
            raise (other if _SHEET.fullmatch(path.stem) else fault) from None
        if any(table.has("text") for table in own):
            raise fault
        if not any(fold(name) in names for table in own for name in table.texts("id")):
            raise InputError(joined([fault.message, Message("essays-sheet-alone")], "line"))
        sheets += own
    return sheets


def _from_documents(
    given: Path, documents: list[Path], rows: Mapping[str, Entry], notes: list[str]
) -> list[Entry]:
    """One essay a file. Its row in a sheet may tell its title from its text."""
    entries, remarked = [], defaultdict(list)
    for path in documents:
        name = path.stem.strip()
        listed_title = rows[name].title if name in rows else ""
        if path.suffix.lower() == ".txt":
            content, remarks = read_text(path, _MAX_DOCUMENT_BYTES), set[str]()
        else:
            content, remarks = read_word(path, _MAX_DOCUMENT_BYTES)
        for kind in sorted(remarks):
            remarked[kind].append(path.name)
        title, text = _titled(tidy_text(content), listed_title)
        place = path.name if path == given else path.relative_to(given).as_posix()
        unwrapped = _titled(whole, listed_title) if (whole := joined_text(content)) else None
        entries.append(Entry(place, name, text, title, unwrapped=unwrapped))
    for kind, found in remarked.items():
        if kind.startswith("<"):
            notes.append(Message("essays-unknown-part", names=listed(found, 5), part=kind))
        else:
            notes.append(Message(f"essays-word-{kind}", names=listed(found, 5)))
    if documents == [given] and given.suffix.lower() == ".txt":
        notes.append(Message("essays-one-essay", name=given.name))
    return entries


def _titled(text: str, title: str) -> tuple[str, str]:
    """The first line is the title if the sheet says so, or if it is short and no sentence."""
    first, _, rest = text.partition("\n")
    if title and letters(first) == letters(title):
        return title, rest
    width = len(first) if first.isascii() else 3 * len(first)
    if rest and width <= _MAX_TITLE and not first.endswith(tuple("。.，,：:；;")):
        return first, rest
    return title, text
