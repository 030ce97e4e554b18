"""Essays as people keep them: in one table, or in files of their own with a sheet of scores."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from probe_stats.collect.records import Essay, is_withheld
from probe_stats.collect.text import paragraphs
from probe_stats.collect.text.layout import joined_text, tidy_text
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import fold, read_text
from probe_stats.study.corpus.entries import (
    ID_NAMES,
    MAX_ESSAY_CHARACTERS,
    Entry,
    check_count,
    essays_in,
)
from probe_stats.study.corpus.sheets import letters, rows_by_essay, with_scores
from probe_stats.study.corpus.tables import TEXT_NAMES, Columns, read_tables
from probe_stats.study.corpus.word import read_word

_MAX_DOCUMENT_BYTES = 20_000_000
_MAX_TITLE = 100
_DOCUMENTS = (".txt", ".docx")
_OTHER_DOCUMENTS = (".doc", ".wps", ".rtf", ".odt", ".pdf", ".pages")
_TABLES = (".xlsx", ".xls", ".csv", ".tsv", ".jsonl")
_SHEET = re.compile(r"scores?|分数|评分|成绩|(分数|评分|成绩)[表单]", re.IGNORECASE)
# A table with these has essays' ids, so it is meant as a score sheet, whatever it is called.
_FAULTS_OF_A_SHEET = ("essays-several-scores", "table-extra-cells", "table-formula")


def read_corpus(
    path: Path,
    columns: Columns,
    sheet: str | None = None,
    scores: Path | None = None,
    known: Collection[Essay] = (),
) -> tuple[list[Entry], list[str]]:
    """The essays at a path, the `known` ones that its sheets score, and notes on what was ignored.

    A table is a score sheet if it has no texts, or names the documents beside it.
    Its rows for `known` essays that were removed are ignored.
    """
    notes: list[str] = []
    documents, files, others = _sorted_files(path, columns, scores)
    names = {fold(name): file.stem.strip() for file in documents for name in (file.stem, file.name)}
    entries, sheets = [], read_tables(scores, columns, sheet) if scores else []
    for file in [] if scores and documents else files:
        try:
            tables = read_tables(file, columns, sheet)
        except InputError as error:
            if not documents or _SHEET.fullmatch(file.stem) or error.code in _FAULTS_OF_A_SHEET:
                raise
            notes.append(Message("essays-table-ignored", cause=error.message))
            continue
        for table in tables:
            if table.has("text") and names.keys().isdisjoint(map(fold, table.texts("id"))):
                entries += essays_in(table, notes)
            else:
                sheets.append(table)
    if not (documents or entries) and (text := columns.get("text")) and sheets:
        sheets[0].find(text)  # stops if the user's name for it is wrong
    read = {entry.essay for entry in entries} | {*names.values()}
    names = {fold(name): name for name in (*(essay.essay for essay in known), *read)} | names
    named = {fold(name) for table in sheets for name in table.texts("id")} - names.keys()
    unread = [file for file in others if file.suffix.lower() in _OTHER_DOCUMENTS]
    if meant := [file.name for file in unread if named & {fold(file.stem), fold(file.name)}]:
        raise InputError("essays-other-format", name=listed(meant, 6))
    if others:
        notes.append(Message("essays-files-ignored", names=listed((f.name for f in others), 5)))
    # One file may come with the sheet of the whole class.
    rows = rows_by_essay(sheets, names, strays=documents == [path])
    if documents:
        entries += _from_documents(path, documents, rows, notes)
        notes += [] if sheets else [Message("essays-no-sheet")]
    entries += [
        Entry(row.place, essay.essay, essay.text, essay.title, score_only=True)
        for essay in known
        if (row := rows.get(essay.essay)) and essay.essay not in read and not essay.removed
    ]
    entries = with_scores(entries, rows, notes)
    if withheld := {e.essay for e in entries if is_withheld(e.text)}:
        notes.append(Message("essays-withheld", ids=listed(sorted(withheld), 5)))
        if not (entries := [entry for entry in entries if entry.essay not in withheld]):
            raise InputError(notes[-1])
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
    if suffix in (".zip", ".rar", ".7z"):
        raise InputError("essays-archive", name=path.name)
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
    check_count(len(documents), path.name)
    return documents, tables, sorted({*files} - {*documents, *tables})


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
