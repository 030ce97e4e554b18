"""Essays as people keep them: in one table, or in files of their own with a sheet of scores."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from probe_stats.collect.text import paragraphs
from probe_stats.collect.text.layout import joined_text, tidy_text
from probe_stats.core.diff import likeness
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Column, Table, fold, parse_number, read_table, read_text
from probe_stats.core.tables.summaries import names_summary
from probe_stats.study.corpus.entries import (
    ID_NAMES,
    MAX_ESSAY_CHARACTERS,
    TEXT_NAMES,
    Columns,
    Entry,
    about_essay,
    check_count,
    entries_of,
    from_table,
)
from probe_stats.study.corpus.word import read_word

_MAX_DOCUMENT_BYTES = 20_000_000
_MAX_TITLE = 100
_ALIKE = 0.6  # of two titles' letters, so that a slip in typing does not count
_DOCUMENTS = (".txt", ".docx")
_OTHER_DOCUMENTS = (".doc", ".wps", ".rtf", ".odt", ".pdf", ".pages")
_SHEET = re.compile(r"scores?|分数|评分|成绩|(分数|评分|成绩)[表单]", re.IGNORECASE)


def read_corpus(
    path: Path, columns: Columns, sheet: str | None = None, scores: Path | None = None
) -> tuple[list[Entry], list[str]]:
    """The essays at a path, and notes on what was ignored."""
    notes: list[str] = []
    if path.is_dir() or _is_document(path, columns):
        entries = _from_documents(path, columns, sheet, scores, notes)
    elif scores is not None:
        raise InputError("essays-scores-without-folder")
    else:
        entries = from_table(path, columns, sheet, notes)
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


def _from_documents(
    folder: Path, columns: Columns, sheet: str | None, scores: Path | None, notes: list[str]
) -> list[Entry]:
    """The essays of a folder, or the one of a file."""
    alone = not folder.is_dir()
    files = [
        path
        for path in sorted(folder.rglob("*"), key=lambda path: path.parts)  # Windows ignores case
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and fold(path.stem) not in ("readme", "license", "licence")
    ]
    sheets = [scores] if scores else [path for path in files if _SHEET.fullmatch(path.stem)]
    if alone:
        files, folder = [folder], folder.parent
    if len(sheets) > 1:
        raise InputError("essays-several-sheets", names=listed(path.name for path in sheets))
    files = [path for path in files if not (sheets and path.resolve() == sheets[0].resolve())]
    documents = [path for path in files if path.suffix.lower() in _DOCUMENTS]
    if not documents:
        if len(files) == 1 and files[0].suffix.lower() in (".csv", ".tsv", ".xlsx", ".jsonl"):
            return from_table(files[0], columns, sheet, notes)
        raise InputError("essays-no-documents")
    check_count(len(documents), folder)
    if others := [path.name for path in files if path.suffix.lower() not in _DOCUMENTS]:
        notes.append(Message("essays-files-ignored", names=listed(others, 5)))
    listing = _score_sheet(sheets[0], columns, sheet, files, alone) if sheets else {}
    if not sheets:
        notes.append(Message("essays-no-sheet"))
    entries, remarked = [], defaultdict(list)
    for path in documents:
        name = path.stem.strip()
        entry = listing.get(fold(name), Entry("", name, ""))
        if path.suffix.lower() == ".txt":
            content, remarks = read_text(path, _MAX_DOCUMENT_BYTES), set[str]()
        else:
            content, remarks = read_word(path, _MAX_DOCUMENT_BYTES)
        for kind in sorted(remarks):
            remarked[kind].append(path.name)
        title, text = _titled(tidy_text(content), entry.title)
        place = path.relative_to(folder).as_posix()
        if whole := joined_text(content):
            entry = replace(entry, unwrapped=_titled(whole, entry.title))
        entries.append(
            replace(entry, place=place, score_place=entry.place, essay=name, title=title, text=text)
        )
    for kind, found in remarked.items():
        if kind.startswith("<"):
            notes.append(Message("essays-unknown-part", names=listed(found, 5), part=kind))
        else:
            notes.append(Message(f"essays-word-{kind}", names=listed(found, 5)))
    if alone and documents[0].suffix.lower() == ".txt":
        notes.append(Message("essays-one-essay", name=documents[0].name))
    if sheets and (strangers := _strangers(sheets[0].name, listing, entries)):
        ids, n = listed(strangers, 5), len(strangers)
        notes.append(Message("essays-titles-differ", name=sheets[0].name, n=n, ids=ids))
        return [replace(e, human_score=None) if e.essay in strangers else e for e in entries]
    return entries


def _strangers(name: str, listing: dict[str, Entry], entries: list[Entry]) -> list[str]:
    """The essays whose row has another essay's title. A sheet with shifted rows is refused."""
    owners = {_letters(entry.title): entry.essay for entry in entries}
    in_files = Counter(_letters(entry.title) for entry in entries)
    in_sheet = Counter(_letters(row.title) for row in listing.values() if row.title)
    differing = []
    for entry in entries:
        row = listing.get(fold(entry.essay))
        if not row or not (title := _letters(row.title)):
            continue
        own, top = _letters(entry.title), entry.text.split("\n", 2)[:2]
        if title == own or title in map(_letters, top):  # a name may stand above the title
            continue
        if in_files[title] >= in_sheet[title]:  # more rows than files make it the set topic
            about = {"title": quoted(row.title), "id": quoted(entry.essay)}
            raise InputError("essays-shifted", place=row.place, **about, of=quoted(owners[title]))
        is_alike = own in title or title in own or likeness(own, title) > _ALIKE
        differing += [entry.essay] * (in_sheet[title] <= 2 and not is_alike)
    if len(differing) > max(2, in_sheet.total() / 2):
        raise InputError("essays-other-titles", name=name, ids=listed(differing, 5))
    return differing


def _score_sheet(
    path: Path, columns: Columns, sheet: str | None, files: list[Path], alone: bool
) -> dict[str, Entry]:
    """The sheet's rows by folded file name. Rows are never matched to files by position."""
    documents = [file for file in files if file.suffix.lower() in _DOCUMENTS]
    names = {fold(name): fold(file.stem) for file in documents for name in (file.name, file.stem)}
    wanted = {"id": Column(ID_NAMES, True, columns.get("essay"), "--essay"), **about_essay(columns)}
    wanted["human score"] = replace(wanted["human score"], required=True)
    try:
        table = read_table(path, wanted, sheet=sheet)
    except InputError:
        if (bare := _headerless(path, wanted, sheet, names)) is None:
            raise
        table = bare
    rows = entries_of(table, columns)
    rows = [row for row in rows if fold(row.essay) in names or not names_summary(row.essay)]
    if alone:  # the sheet may be that of the whole class
        rows = [row for row in rows if fold(row.essay) in names] or rows
    if unknown := [row.essay for row in rows if fold(row.essay) not in names]:
        missing = set(map(fold, unknown))
        unread = [file for file in files if file.suffix.lower() in _OTHER_DOCUMENTS]
        if meant := [f.name for f in unread if missing & {fold(f.stem), fold(f.name)}]:
            raise InputError("essays-other-format", name=listed(meant, 6))
        raise InputError("essays-no-file", name=path.name, ids=listed(unknown, 6))
    counts = Counter(names[fold(row.essay)] for row in rows)
    if twice := [row.essay for row in rows if counts[names[fold(row.essay)]] > 1]:
        raise InputError("essays-several-rows", name=path.name, ids=listed(dict.fromkeys(twice), 6))
    return {names[fold(row.essay)]: row for row in rows}


def _headerless(
    path: Path, wanted: dict[str, Column], sheet: str | None, names: dict[str, str]
) -> Table | None:
    """A sheet that starts with a file's name has no header: it is id, an optional title, score."""
    for header in (("id", "title", "score"), ("id", "score")):
        try:
            table = read_table(path, wanted, sheet=sheet, header=header)
        except InputError:
            continue
        # Two numbers in a row could be two raters' scores, or a decimal comma.
        ambiguous = table.has("title") and all(map(_is_number, table.texts("title")))
        if fold(table.texts("id")[0]) in names and not ambiguous:
            return table
    return None


def _is_number(cell: str) -> bool:
    try:
        parse_number(cell)
    except ValueError:
        return False
    return True


def _titled(text: str, title: str) -> tuple[str, str]:
    """The first line is the title if the sheet says so, or if it is short and no sentence."""
    first, _, rest = text.partition("\n")
    if title and _letters(first) == _letters(title):
        return title, rest
    width = len(first) if first.isascii() else 3 * len(first)
    if rest and width <= _MAX_TITLE and not first.endswith(tuple("。.，,：:；;")):
        return first, rest
    return title, text


def _letters(title: str) -> str:
    return re.sub(r"\W", "", fold(title)) or title
