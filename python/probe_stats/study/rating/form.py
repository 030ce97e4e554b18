"""One sitting of one teacher, as a page or a workbook, and the scores that come back."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from probe_stats.collect.records import Version
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Column, fold
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.page import wording, write_page
from probe_stats.study.forms.returned import Returned, read_returned
from probe_stats.study.forms.workbook import Field, write_workbook

_COLUMNS = {
    "score": Column(("score", "分数", "得分", "评分", "总分", "成绩")),
    "seen": Column(("seen_before", "以前见过", "见过"), required=False),
}
_SEEN = {
    **dict.fromkeys(("1", "1.0", "yes", "y", "true", "是", "见过", "有", "√", "✓"), True),
    **dict.fromkeys(("", "0", "0.0", "no", "n", "false", "否", "没有", "没见过", "无", "×"), False),
}


def write_form(
    study: StudyFolder,
    path: Path,
    versions: Mapping[str, Version],
    rubric: str,
    language: str,
    **place: object,
) -> None:
    """`versions` are by code. `place` has the `teacher`, the `sitting` and how many `sittings`."""
    # Codes and texts alone go on, so that a form cannot give away an essay's id or its condition.
    items = [
        {"code": code, "task": v.essay.task, "title": v.essay.title, "text": v.text}
        for code, v in versions.items()
    ]
    say, scale = wording("rating", language), study.config.scale
    preamble = {
        "heading": say["heading"].format(**place),
        "guidance": say["guidance"].format(min=f"{scale.min:g}", max=f"{scale.max:g}"),
        "rubric": rubric,
    }
    if path.suffix.lower() != ".xlsx":
        write_page(study, path, "rating", language, items=items, scale=dict(scale), **preamble)
        return
    fields = [
        Field(say["code"], 12, [*versions]),
        Field(say["essay"], 96, [_whole(say["task"] + say["colon"], item) for item in items]),
        Field(say["score"], 10, allowed=scale),
        Field(say["seen_before"], 12, allowed=[say["yes"], say["no"]]),
        Field(say["note"], 28),
    ]
    write_workbook(path, [*preamble.values(), say["workbook"]], fields)


def _whole(task_label: str, item: Mapping[str, str]) -> str:
    task, title = item["task"], item["title"]
    return (task and f"{task_label}{task}\n\n") + (title and f"【{title}】\n") + item["text"]


def read_scores(
    path: Path, issued: Collection[str]
) -> Iterator[tuple[Returned, float | None, bool]]:
    """Each row with its score, and whether the teacher has seen the essay before."""
    rows, table = read_returned(path, _COLUMNS, issued, "score seen_before note")
    scores = table.numbers("score", Message("form-no-score-advice"))
    for row, score in zip(rows, scores, strict=True):
        if (seen := _SEEN.get(fold(row.cells["seen"]))) is None:
            raise InputError("form-bad-seen", place=row.place, cell=quoted(row.cells["seen"]))
        yield row, score, seen
