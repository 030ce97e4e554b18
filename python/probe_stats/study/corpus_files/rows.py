"""Essays in the rows of a table, or of JSON Lines."""

import json
import re
from dataclasses import replace
from pathlib import Path

from probe_stats.errors import InputError, listed
from probe_stats.messages import Message
from probe_stats.study.corpus_files.entries import (
    ASAP_SCALES,
    Columns,
    Entry,
    check_count,
    tidy_text,
)
from probe_stats.tables import (
    Column,
    Table,
    fold,
    read_table,
    read_text,
    table_from_rows,
)
from probe_stats.tables.summaries import names_summary

# The usual names of each column, best first.
ID_NAMES = (
    "essay_id",
    "id",
    "作文编号",
    "编号",
    "文件名",
    "file",
    "filename",
    "essay",
    "学号",
    "序号",
)
TEXT_NAMES = (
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


def about_essay(columns: Columns) -> dict[str, Column]:
    return {
        "title": Column(_TITLE, False, columns.get("title"), "--title"),
        "task": Column(_TASK, False, columns.get("task"), "--task"),
        "human score": Column(_HUMAN, False, columns.get("human"), "--human"),
    }


def from_table(path: Path, columns: Columns, sheet: str | None, notes: list[str]) -> list[Entry]:
    # The text is placed first: "essay" is the id in our own files and the text in ASAP's.
    wanted = {
        "text": Column(TEXT_NAMES, True, columns.get("text"), "--text"),
        "id": Column(ID_NAMES, True, columns.get("essay"), "--essay"),
        "set": Column(("essay_set",), False),
        **about_essay(columns),
    }
    table = read_rows(path, wanted, sheet)
    check_count(len(table.rows), path)
    position = table.positions.get("human score")
    is_asap = position is not None and fold(table.header[position]) == fold(_ASAP_SCORE)
    scales = {str(n): scale for n, scale in ASAP_SCALES.items() if is_asap}
    entries, summaries = [], []
    cells = entries_of(table), table.texts("text"), table.texts("set")
    for entry, cell, group in zip(*cells, strict=True):
        if (text := tidy_text(cell)) or not names_summary(entry.essay):
            entries.append(replace(entry, text=text, essay_set=group, scale=scales.get(group)))
        else:
            summaries.append(entry.essay)
    if summaries:
        notes.append(Message("essays-summaries-ignored", ids=listed(summaries)))
    return entries


def entries_of(table: Table) -> list[Entry]:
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
