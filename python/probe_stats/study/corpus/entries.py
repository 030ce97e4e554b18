"""An essay as its file gives it, the limits on an import, and what a table's rows say."""

import re
from dataclasses import dataclass, replace

from probe_stats.collect.text.layout import joined_text, tidy_text
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message
from probe_stats.core.settings import Scale
from probe_stats.core.tables import Table, fold
from probe_stats.core.tables.summaries import names_summary

MAX_ESSAYS = 50_000
MAX_ESSAY_CHARACTERS = 20_000

_ASAP_RANGES = [(2, 12), (1, 6), (0, 3), (0, 3), (0, 4), (0, 4), (0, 30), (0, 60)]
ASAP_SCALES = {n: Scale(min=low, max=high) for n, (low, high) in enumerate(_ASAP_RANGES, 1)}

# The usual names of the id, best first.
ID_NAMES = (
    *("essay_id", "id", "作文编号", "编号", "文件名", "file", "filename"),
    *("essay", "学号", "序号"),
)
ASAP_SCORE = "domain1_score"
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


def check_count(count: int, name: str) -> None:
    if count > MAX_ESSAYS:
        raise InputError("essays-too-many", name=name, limit=f"{MAX_ESSAYS:,}")


def essays_in(table: Table, notes: list[str]) -> list[Entry]:
    position = table.positions.get("human score")
    is_asap = position is not None and fold(table.header[position]) == fold(ASAP_SCORE)
    scales = {str(n): scale for n, scale in ASAP_SCALES.items() if is_asap}
    entries, summaries = [], []
    cells = rows_of(table), table.texts("text"), table.texts("set")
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


def rows_of(table: Table) -> list[Entry]:
    """All that each row says but its text."""
    check_count(len(table.rows), table.name)
    scores = table.numbers("human score", Message("essays-no-score-advice"))
    titles = [" ".join(tidy_text(title).split()) for title in table.texts("title")]
    ids, scale = table.ids("id"), None
    if table.has("human score"):
        heading = table.header[table.positions["human score"]]
        scale = _stated_scale(heading, dict(zip(ids, scores, strict=True)))
    tasks, groups = (map(tidy_text, table.texts(column)) for column in ("task", "group"))
    cells = zip(ids, titles, tasks, scores, groups, strict=True)
    return [
        Entry(table.place(index), name, "", title, task, score, group, scale=scale)
        for index, (name, title, task, score, group) in enumerate(cells)
    ]


def _stated_scale(heading: str, scores: dict[str, float | None]) -> Scale | None:
    """From a heading such as 得分（满分25）, or from a row of full marks."""
    tops = [score for name, score in scores.items() if _FULL_MARKS.fullmatch(fold(name))]
    tops += [float(found[1] or found[2])] if (found := _OUT_OF.search(fold(heading))) else []
    return next((Scale(min=0, max=top) for top in tops if top and top > 0), None)
