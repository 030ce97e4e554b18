"""Find the tables of essays and of scores in a file, and the column of the essay's own score."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from probe_stats.core.errors import InputError, listed
from probe_stats.core.tables import Column, Table, fold, read_table
from probe_stats.core.tables.cells import number_in
from probe_stats.core.tables.grids import grids
from probe_stats.core.tables.headers import find_header
from probe_stats.study.corpus.entries import ASAP_SCORE, ID_NAMES

Columns = Mapping[str, str | None]  # the user's own name for a column, by its flag, such as "human"

# The usual names of each column, best first.
TEXT_NAMES = (
    *("text", "full_text", "essay_text", "正文", "作文正文", "作文内容", "内容", "原文"),
    *("content", "essay", "作文"),
)
_TITLE = ("title", "标题", "作文标题", "题目", "作文题目")
_TASK = ("task", "prompt", "写作要求", "作文要求", "要求", "材料")
_OF_THE_ESSAY = (
    *("human_score", ASAP_SCORE, "人工分", "人工分数", "人工评分", "参考分", "essay_score"),
    *("作文得分", "作文分数", "作文成绩", "作文总分", "作文评分", "作文分"),
    *("写作得分", "writing_score"),
)
_OF_ANYTHING = ("score", "总分", "分数", "得分", "评分", "成绩")  # perhaps of the whole exam
_SUBJECT = ("作文", "写作", "essay", "writing")  # as in an exam's results: 阅读, 作文, 总分
_ROWS_TRIED = 200


def read_tables(path: Path, columns: Columns, sheet: str | None) -> list[Table]:
    """Each has texts, scores or both. A workbook may hold one for each class."""
    text = Column((given,) if (given := columns.get("text")) else TEXT_NAMES)
    wanted = {
        "id": Column(ID_NAMES, True, columns.get("essay"), "--essay"),
        "set": Column(("essay_set",), False),
        "title": Column(_TITLE, False, columns.get("title"), "--title"),
        "task": Column(_TASK, False, columns.get("task"), "--task"),
        "human score": Column((), False, columns.get("human"), "--human"),
        "group": Column((), False, columns.get("by"), "--by"),
    }
    tables = []
    # The text is placed first: "essay" is the id in our own files and the text in ASAP's.
    with suppress(InputError):
        tables = [read_table(path, {"text": text, **wanted}, sheet=sheet, prose=True)]
    # This reading needs only ids, so a fault that stops it is the file's, whatever it is for.
    if not (tables and _holds_words(tables[0], "text")):
        tables = _with_ids(path, {**wanted, "text": replace(text, required=False)}, sheet)
    tables = [*map(_with_roles, tables)]
    if not (usable := [table for table in tables if table.has("text") or table.has("human score")]):
        header = listed(filter(None, tables[0].header))
        raise InputError("essays-no-columns", name=path.name, columns=header)
    return usable


def _with_ids(path: Path, wanted: dict[str, Column], sheet: str | None) -> list[Table]:
    try:
        return [read_table(path, wanted, sheet=sheet)]
    except InputError as error:
        if error.code == "table-several-sheets":
            tables = [
                replace(read_table(path, wanted, sheet=title), name=f"{path.name} ({title})")
                for title, rows in grids(path)
                if find_header(rows, wanted, []) and any(rows)
            ]
        else:
            tables = _headerless(path, wanted, sheet)
        if not tables:
            raise
        return tables


def _headerless(path: Path, wanted: dict[str, Column], sheet: str | None) -> list[Table]:
    """A sheet whose first score is a number has no header: id, an optional title, score."""
    for header in (("id", "title", "score"), ("id", "score")):
        with suppress(InputError):
            table = read_table(path, wanted, sheet=sheet, header=header)
            first = next(filter(None, table.texts(len(header) - 1)), "")
            # Two numbers in a row could be two raters' scores, or a decimal comma.
            is_clear = not table.has("title") or _holds_words(table, "title")
            if number_in(first) is not None and is_clear:
                return [table]
    return []


def _holds_words(table: Table, column: str | int) -> bool:
    """内容 and 作文 head the texts in one table, and marks in another."""
    cells = [*filter(None, table.texts(column))][:_ROWS_TRIED]
    return sum(number_in(cell) is None for cell in cells) > len(cells) / 2


def _with_roles(table: Table) -> Table:
    """A heading counts without its brackets, as in 得分（满分25）."""
    positions = {k: n for k, n in table.positions.items() if k != "text" or _holds_words(table, n)}
    names = {
        n: re.sub(r"\(.*\)$", "", fold(name))
        for n, name in enumerate(table.header)
        if n not in positions.values()
    }
    best = next((name for name in map(fold, _OF_THE_ESSAY) if name in names.values()), None)
    found = [n for n, name in names.items() if name == best] or [
        n
        for n, name in names.items()
        if name in _OF_ANYTHING
        or (name in _SUBJECT and any(table.texts(n)) and not _holds_words(table, n))
    ]
    if found and "human score" not in positions:
        if len(found) > 1:
            headings = listed(table.header[n] for n in found)
            raise InputError("essays-several-scores", name=table.name, columns=headings)
        positions["human score"] = found[0]
    return replace(table, positions=positions)
