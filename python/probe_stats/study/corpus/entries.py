"""An essay as its file gives it, the limits on an import, and essays in the rows of a table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from probe_stats.collect.text.layout import joined_text, tidy_text
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message
from probe_stats.core.settings import Scale
from probe_stats.core.tables import Column, Table, fold, read_table
from probe_stats.core.tables.summaries import names_summary

MAX_ESSAYS = 50_000
MAX_ESSAY_CHARACTERS = 20_000

_ASAP_RANGES = [(2, 12), (1, 6), (0, 3), (0, 3), (0, 4), (0, 4), (0, 30), (0, 60)]
ASAP_SCALES = {n: Scale(min=low, max=high) for n, (low, high) in enumerate(_ASAP_RANGES, 1)}

Columns = Mapping[str, str | None]  # the user's own name for a column, by its flag, such as "human"

# The usual names of each column, best first.
ID_NAMES = (
    *("essay_id", "id", "作文编号", "编号", "文件名", "file", "filename"),
    *("essay", "学号", "序号"),
)
TEXT_NAMES = (
    *("text", "full_text", "essay_text", "正文", "作文正文", "作文内容", "内容", "原文"),
    *("content", "essay", "作文"),
)
_TITLE = ("title", "标题", "作文标题", "题目", "作文题目")
_TASK = ("task", "prompt", "写作要求", "作文要求", "要求", "材料")
_ASAP_SCORE = "domain1_score"
_OF_THE_ESSAY = (
    *("human_score", _ASAP_SCORE, "人工分", "人工分数", "人工评分", "参考分", "essay_score"),
    *("作文得分", "作文分数", "作文成绩", "作文总分", "作文评分", "作文分"),
    *("写作得分", "writing_score"),
)
_OF_ANYTHING = ("score", "总分", "分数", "得分", "评分", "成绩")  # perhaps of the whole exam
_HUMAN = (*_OF_THE_ESSAY, *_OF_ANYTHING)
_BRACKETS = re.compile(r"\(.*\)$")
_FULL_MARKS = re.compile(r"满分|pointspossible|outof|fullmarks?")
_OUT_OF = re.compile(r"(?:满分:?|outof|/|\(0[-–~])([1-9]\d{0,2})分?\)?$|\(([1-9]\d{0,2})分\)$")


@dataclass(frozen=True)
class Entry:
    """An essay as its file gives it. `place` says where, for a message."""

    place: str
    essay: str
    text: str
    title: str = ""
    task: str = ""
    human_score: float | None = None
    group: str = ""
    essay_set: str = ""
    scale: Scale | None = None  # of the score, if the file says it
    score_place: str = ""  # its row, if the score comes from a sheet
    unwrapped: tuple[str, str] | None = None  # its title and text, if line breaks cut its sentences
    score_only: bool = False  # a sheet names it, and its text is the one that the study has


def check_count(count: int, path: Path) -> None:
    if count > MAX_ESSAYS:
        raise InputError("essays-too-many", name=path.name, limit=f"{MAX_ESSAYS:,}")


def about_essay(columns: Columns) -> dict[str, Column]:
    return {
        "title": Column(_TITLE, False, columns.get("title"), "--title"),
        "task": Column(_TASK, False, columns.get("task"), "--task"),
        "human score": Column(_HUMAN, False, columns.get("human"), "--human"),
        "group": Column((), False, columns.get("by"), "--by"),
    }


def from_table(path: Path, columns: Columns, sheet: str | None, notes: list[str]) -> list[Entry]:
    # The text is placed first: "essay" is the id in our own files and the text in ASAP's.
    wanted = {
        "text": Column(TEXT_NAMES, True, columns.get("text"), "--text"),
        "id": Column(ID_NAMES, True, columns.get("essay"), "--essay"),
        "set": Column(("essay_set",), False),
        **about_essay(columns),
    }
    table = read_table(path, wanted, sheet=sheet, prose=True)
    check_count(len(table.rows), path)
    position = table.positions.get("human score")
    is_asap = position is not None and fold(table.header[position]) == fold(_ASAP_SCORE)
    scales = {str(n): scale for n, scale in ASAP_SCALES.items() if is_asap}
    entries, summaries = [], []
    cells = entries_of(table, columns), table.texts("text"), table.texts("set")
    for entry, cell, group in zip(*cells, strict=True):
        if (text := tidy_text(cell)) or not names_summary(entry.essay):
            unwrapped = (entry.title, whole) if (whole := joined_text(cell)) else None
            entry = replace(entry, text=text, unwrapped=unwrapped, essay_set=group)
            entries.append(replace(entry, scale=scales.get(group, entry.scale)))
        else:
            summaries.append(entry.essay)
    if summaries:
        notes.append(Message("essays-summaries-ignored", ids=listed(summaries)))
    return entries


def entries_of(table: Table, columns: Columns) -> list[Entry]:
    scores = table.numbers("human score", Message("essays-no-score-advice"))
    titles = [" ".join(tidy_text(title).split()) for title in table.texts("title")]
    ids, scale = table.ids("id"), None
    if table.has("human score"):
        heading = table.header[table.positions["human score"]]
        if not columns.get("human") and fold(heading) in _OF_ANYTHING:
            _check_one_score(table)
        scale = _stated_scale(heading, dict(zip(ids, scores, strict=True)))
    tasks, groups = (map(tidy_text, table.texts(column)) for column in ("task", "group"))
    cells = zip(ids, titles, tasks, scores, groups, strict=True)
    return [
        Entry(table.place(index), name, "", title, task, score, group, scale=scale)
        for index, (name, title, task, score, group) in enumerate(cells)
    ]


def _check_one_score(table: Table) -> None:
    usual = set(map(fold, _HUMAN))
    names = [
        name
        for position, name in enumerate(table.header)
        if _BRACKETS.sub("", fold(name)) in usual or _holds_marks(table, position)
    ]
    if len(names) > 1:
        raise InputError("essays-several-scores", name=table.name, columns=listed(names))


def _holds_marks(table: Table, position: int) -> bool:
    """A column named only for the subject, as in an exam's results: 阅读, 作文, 总分."""
    name = _BRACKETS.sub("", fold(table.header[position]))
    if name not in ("作文", "写作", "essay", "writing") or position in table.positions.values():
        return False
    return any(cell.isdigit() for cell in table.texts(position))


def _stated_scale(heading: str, scores: dict[str, float | None]) -> Scale | None:
    """From a heading such as 得分（满分25）, or from a row of full marks."""
    tops = [score for name, score in scores.items() if _FULL_MARKS.fullmatch(fold(name))]
    tops += [float(found[1] or found[2])] if (found := _OUT_OF.search(fold(heading))) else []
    return next((Scale(min=0, max=top) for top in tops if top and top > 0), None)
