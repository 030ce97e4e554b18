"""Essays as people keep them: a table, JSON Lines, or a folder of documents with a score sheet."""

import io
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from probe_stats.errors import InputError, listed, quoted
from probe_stats.messages import Message
from probe_stats.study.config.section import Scale
from probe_stats.tables import (
    Column,
    Table,
    check_archive,
    fold,
    parse_number,
    read_bytes,
    read_table,
    read_text,
    table_from_rows,
)
from probe_stats.tables.summaries import names_summary
from probe_stats.text import paragraphs

MAX_ESSAYS = 50_000
MAX_ESSAY_CHARACTERS = 20_000
_MAX_DOCUMENT_BYTES = 20_000_000
_MAX_TITLE = 100

_ASAP_RANGES = [(2, 12), (1, 6), (0, 3), (0, 3), (0, 4), (0, 4), (0, 30), (0, 60)]
ASAP_SCALES = {n: Scale(min=low, max=high) for n, (low, high) in enumerate(_ASAP_RANGES, 1)}

# The usual names of each column, best first.
_ID = ("essay_id", "id", "作文编号", "编号", "文件名", "file", "filename", "essay", "学号", "序号")
_TEXT = (
    *("text", "full_text", "essay_text", "正文", "作文正文", "作文内容", "内容", "原文"),
    *("content", "essay", "作文"),
)
_TITLE = ("title", "标题", "作文标题", "题目", "作文题目")
_TASK = ("task", "prompt", "写作要求", "作文要求", "要求", "材料")
_ASAP_SCORE = "domain1_score"
_HUMAN = (
    *("human_score", _ASAP_SCORE, "score", "人工分", "人工分数", "人工评分", "参考分"),
    *("总分", "分数", "得分", "评分", "成绩"),
)
_DOCUMENTS = (".txt", ".docx")
_SHEET = re.compile(r"scores?|分数|评分|成绩|(分数|评分|成绩)[表单]", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b\ufffe\uffff\ud800-\udfff]|_x000D_")

Columns = Mapping[str, str | None]  # the user's own name for a column, by its flag, such as "human"


@dataclass(frozen=True)
class Entry:
    """An essay as its file gives it. `place` says where, for a message."""

    place: str
    essay: str
    text: str
    title: str = ""
    task: str = ""
    human_score: float | None = None
    essay_set: str = ""
    scale: Scale | None = None  # known only for ASAP
    score_place: str = ""  # its row, if the score comes from a sheet


def tidy_text(text: str) -> str:
    """One paragraph a line, without indents, empty lines or control characters."""
    return "\n".join(paragraphs(_CONTROL.sub("", text)))


def read_corpus(
    path: Path, columns: Columns, sheet: str | None = None, scores: Path | None = None
) -> tuple[list[Entry], list[str]]:
    """The essays at a path, and notes on what was ignored."""
    notes: list[str] = []
    if path.is_dir():
        entries = _from_folder(path, columns, sheet, scores, notes)
    elif scores is not None:
        raise InputError("essays-scores-without-folder")
    else:
        entries = _from_table(path, columns, sheet, notes)
    places: dict[str, str] = {}
    for entry in entries:
        if (first := places.setdefault(entry.essay, place := entry.place)) != place:
            raise InputError("essays-id-twice", place=place, id=quoted(entry.essay), first=first)
        if max(map(len, (entry.text, entry.title, entry.task))) > MAX_ESSAY_CHARACTERS:
            raise InputError("essays-too-long", place=place, limit=f"{MAX_ESSAY_CHARACTERS:,}")
    return entries, notes


def _check_count(count: int, path: Path) -> None:
    if count > MAX_ESSAYS:
        raise InputError("essays-too-many", name=path.name, limit=f"{MAX_ESSAYS:,}")


def _about_essay(columns: Columns) -> dict[str, Column]:
    return {
        "title": Column(_TITLE, False, columns.get("title"), "--title"),
        "task": Column(_TASK, False, columns.get("task"), "--task"),
        "human score": Column(_HUMAN, False, columns.get("human"), "--human"),
    }


def _from_table(path: Path, columns: Columns, sheet: str | None, notes: list[str]) -> list[Entry]:
    # The text is placed first: "essay" is the id in our own files and the text in ASAP's.
    wanted = {
        "text": Column(_TEXT, True, columns.get("text"), "--text"),
        "id": Column(_ID, True, columns.get("essay"), "--essay"),
        "set": Column(("essay_set",), False),
        **_about_essay(columns),
    }
    table = read_rows(path, wanted, sheet)
    _check_count(len(table.rows), path)
    position = table.positions.get("human score")
    is_asap = position is not None and fold(table.header[position]) == fold(_ASAP_SCORE)
    scales = {str(n): scale for n, scale in ASAP_SCALES.items() if is_asap}
    entries, summaries = [], []
    cells = _entries(table), table.texts("text"), table.texts("set")
    for entry, cell, group in zip(*cells, strict=True):
        if (text := tidy_text(cell)) or not names_summary(entry.essay):
            entries.append(replace(entry, text=text, essay_set=group, scale=scales.get(group)))
        else:
            summaries.append(entry.essay)
    if summaries:
        notes.append(Message("essays-summaries-ignored", ids=listed(summaries)))
    return entries


def _entries(table: Table) -> list[Entry]:
    scores = table.numbers("human score", Message("essays-no-score-advice"))
    titles = [" ".join(tidy_text(title).split()) for title in table.texts("title")]
    cells = zip(table.ids("id"), titles, map(tidy_text, table.texts("task")), scores, strict=True)
    return [
        Entry(table.place(index), name, "", title, task, score)
        for index, (name, title, task, score) in enumerate(cells)
    ]


def read_rows(path: Path, wanted: dict[str, Column], sheet: str | None) -> Table:
    """A table, or JSON Lines as one."""
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        return read_table(path, wanted, sheet=sheet)
    records = []
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        try:
            record = json.loads(line.strip() or "{}")
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError("essays-not-json", name=path.name, line=number)
        records.append(record)
    keys = list(dict.fromkeys(key for record in records for key in record))[:200]
    rows = ([_json_cell(record.get(key)) for key in keys] for record in records)
    return table_from_rows(path.name, [keys, *rows], wanted)


def _json_cell(value: object) -> object:
    """A list of paragraphs is one text."""
    return "\n".join(map(str, value)) if isinstance(value, list) else value


def _from_folder(
    folder: Path, columns: Columns, sheet: str | None, scores: Path | None, notes: list[str]
) -> list[Entry]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and fold(path.stem) not in ("readme", "license", "licence")
    ]
    sheets = [scores] if scores else [path for path in files if _SHEET.fullmatch(path.stem)]
    if len(sheets) > 1:
        names = listed(path.name for path in sheets)
        raise InputError("essays-several-sheets", folder=folder, names=names)
    files = [path for path in files if not (sheets and path.samefile(sheets[0]))]
    documents = [path for path in files if path.suffix.lower() in _DOCUMENTS]
    if not documents:
        if len(files) == 1 and files[0].suffix.lower() in (".csv", ".tsv", ".xlsx", ".jsonl"):
            return _from_table(files[0], columns, sheet, notes)
        raise InputError("essays-no-documents", folder=folder)
    _check_count(len(documents), folder)
    if others := [path.name for path in files if path.suffix.lower() not in _DOCUMENTS]:
        notes.append(Message("essays-files-ignored", names=listed(others, 5)))
    listing = _score_sheet(sheets[0], columns, sheet, documents) if sheets else {}
    if not sheets:
        notes.append(Message("essays-no-sheet"))
    entries, retitled = [], []
    for path in documents:
        name = path.stem.strip()
        entry = listing.get(fold(name), Entry("", name, ""))
        title, text = _titled(tidy_text(_document_text(path)), entry.title)
        place = path.relative_to(folder).as_posix()
        if entry.title not in ("", title):
            retitled.append(name)
        entries.append(
            replace(entry, place=place, score_place=entry.place, essay=name, title=title, text=text)
        )
    if retitled:
        ids, n = listed(retitled, 5), len(retitled)
        notes.append(Message("essays-titles-differ", name=sheets[0].name, n=n, ids=ids))
    return entries


def _score_sheet(
    path: Path, columns: Columns, sheet: str | None, documents: list[Path]
) -> dict[str, Entry]:
    """The sheet's rows by folded file name. Rows are never matched to files by position."""
    names = {fold(name): fold(file.stem) for file in documents for name in (file.name, file.stem)}
    wanted = {"id": Column(_ID, True, columns.get("essay"), "--essay"), **_about_essay(columns)}
    wanted["human score"] = replace(wanted["human score"], required=True)
    try:
        table = read_table(path, wanted, sheet=sheet)
    except InputError:
        if (bare := _headerless(path, wanted, sheet, names)) is None:
            raise
        table = bare
    rows = _entries(table)
    if unknown := [row.essay for row in rows if fold(row.essay) not in names]:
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


def _document_text(path: Path) -> str:
    if path.suffix.lower() == ".txt":
        return read_text(path, _MAX_DOCUMENT_BYTES)
    import docx

    data = read_bytes(path, _MAX_DOCUMENT_BYTES)
    check_archive(data, path.name, 5 * _MAX_DOCUMENT_BYTES)
    try:
        body = docx.Document(io.BytesIO(data)).element.body
    except Exception:  # python-docx passes on whatever its XML and zip readers raise
        raise InputError("essays-bad-docx", name=path.name) from None
    if body.xpath(".//w:ins | .//w:del"):
        raise InputError("essays-tracked-changes", name=path.name)
    return "\n".join(paragraph.text for paragraph in body.xpath(".//w:p[not(ancestor::w:p)]"))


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
