"""One sitting of one teacher, as a page or a workbook, and the scores that come back.

A form is handed codes and texts alone, so it cannot give away an essay's id or its condition.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message
from probe_stats.core.settings import Scale
from probe_stats.core.tables import Column, fold
from probe_stats.study.forms.page import wording, write_page
from probe_stats.study.forms.returned import answer_times, histories, read_returned
from probe_stats.study.forms.workbook import Field, write_workbook

_COLUMNS = {
    "score": Column(("score", "分数", "得分", "评分", "总分", "成绩")),
    "seen": Column(("seen_before", "以前见过", "见过"), required=False),
}
_SEEN = {
    **dict.fromkeys(("1", "1.0", "yes", "y", "true", "是", "见过", "有", "√", "✓"), True),
    **dict.fromkeys(("", "0", "0.0", "no", "n", "false", "否", "没有", "没见过", "无", "×"), False),
}


@dataclass(frozen=True)
class RatingItem:
    code: str
    task: str
    title: str
    text: str


@dataclass(frozen=True)
class ReturnedScore:
    place: str
    code: str
    score: float | None
    seen_before: bool
    note: str
    answered_at: str
    history: list[str]


def write_rating_form(
    path: Path,
    items: Sequence[RatingItem],
    *,
    teacher: str,
    sitting: int,
    sittings: int,
    scale: Scale,
    rubric: str,
    language: str,
    essay_language: str,
) -> None:
    say = wording("rating", language)
    heading = say["heading"].format(teacher=teacher, sitting=sitting, sittings=sittings)
    guidance = say["guidance"].format(min=f"{scale.min:g}", max=f"{scale.max:g}")
    if path.suffix.lower() != ".xlsx":
        write_page(
            path,
            "rating",
            language,
            heading=heading,
            guidance=guidance,
            items=[asdict(item) for item in items],
            scale=scale.model_dump(),
            rubric=rubric,
            essay_language=essay_language,
        )
        return
    fields = [
        Field(say["code"], 12),
        Field(say["essay"], 96),
        Field(say["score"], 10, True, scale),
        Field(say["seen_before"], 12, True, [say["yes"], say["no"]]),
        Field(say["note"], 28, True),
    ]
    rows = [[item.code, _whole(item, say["task"] + say["colon"])] for item in items]
    write_workbook(path, [heading, guidance, rubric, say["workbook"]], fields, rows)


def _whole(item: RatingItem, task_label: str) -> str:
    parts = [item.task and f"{task_label}{item.task}\n", item.title and f"【{item.title}】"]
    return "\n".join([*filter(None, parts), item.text])


def read_scores(path: Path, issued: Collection[str]) -> list[ReturnedScore]:
    table, codes = read_returned(path, _COLUMNS, issued)
    scores = table.numbers("score", Message("form-no-score-advice"))
    seens, notes = table.texts("seen"), table.texts("note")
    columns = codes, scores, seens, notes, answer_times(table), histories(table)
    rows = []
    for index, (code, score, seen, *rest) in enumerate(zip(*columns, strict=True)):
        if fold(seen) not in _SEEN:
            raise InputError("form-bad-seen", place=table.place(index), cell=quoted(seen))
        rows.append(ReturnedScore(table.place(index), code, score, _SEEN[fold(seen)], *rest))
    return rows
