"""The review form, as a page or a workbook, and the decisions that come back."""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.tables import Column, fold
from probe_stats.study.forms.checklist import Checklist
from probe_stats.study.forms.page import wording, write_page
from probe_stats.study.forms.returned import answer_times, histories, read_returned
from probe_stats.study.forms.revisions import THEN
from probe_stats.study.forms.workbook import Field, write_workbook

Decision = Literal["approve", "edit", "reject", "withdraw"]

_WORDS: dict[Decision, str] = {
    "approve": "approve approved accept accepted pass ok yes y a 通过 合格 同意 是 √ ✓",
    "edit": "edit edited e 修改 已修改 修改后通过",
    "reject": "reject rejected fail no n r 退回 不通过 不合格 拒绝 驳回 否 × ✗",
    "withdraw": "withdraw 撤销",
}
_DECISIONS = {word: decision for decision, words in _WORDS.items() for word in words.split()}
_COLUMNS = {
    "decision": Column(("decision", "结论", "核对结论")),
    "failed": Column(("failed_items", "不符合的项"), required=False),
    "text": Column(("edited_text", "修改后的全文"), required=False),
}
_MOST_CHANGES = 40


@dataclass(frozen=True)
class ReviewItem:
    code: str
    essay: str
    condition: str
    aim: str  # what the condition is meant to do, in words
    title: str
    original: str
    text: str
    checks: list[tuple[bool, str]]  # passed, wording
    length_range: tuple[float, float] | None  # as a ratio to the original's, where it is fixed
    approvable: bool  # not if an earlier edit missed the dose
    recorded: str  # the decision on record, if any
    history: Sequence[str] = ()  # of that decision, which one made on this form corrects
    scripted: bool = False  # so it is shown as its changed sentences, many to a screen
    slips: int = 0  # where the dose is this many replaced characters or words, and nothing else
    only_adds: bool = False  # where the dose leaves the original whole


@dataclass(frozen=True)
class ReturnedDecision:
    place: str
    code: str
    decision: Decision | None
    failed_items: list[str]
    text: str
    note: str
    reviewer: str
    answered_at: str
    history: list[str]


def write_review_form(
    path: Path,
    items: Sequence[ReviewItem],
    checklist: Checklist,
    *,
    spot_check: bool,
    language: str,
    essay_language: str,
) -> None:
    say = wording("review", language)
    heading = say["spot_heading" if spot_check else "heading"]
    if path.suffix.lower() != ".xlsx":
        write_page(
            path,
            "review",
            language,
            heading=heading,
            items=[asdict(item) for item in sorted(items, key=_screen_order)],
            checklist=asdict(checklist),
            spot_check=spot_check,
            essay_language=essay_language,
        )
        return
    preamble = [
        heading,
        say["spot_guidance"] if spot_check else checklist.guidance,
        *(f"{n}. {c.label}{say['colon']}{c.text}" for n, c in enumerate(checklist.criteria, 1)),
        say["workbook"],
    ]
    decisions = ["approve", "reject"] if spot_check else ["approve", "edit", "reject"]
    fields = [
        Field(say["code"], 15),
        Field(say["about"], 28),
        Field(say["original"], 62),
        Field(say["variant"], 62),
        Field(say["decision"], 10, True, [say[decision] for decision in decisions]),
        Field(say["failed_items"], 14, True),
        Field(say["note"], 24, True),
        Field(say["reviewer"], 10, True),
        *([] if spot_check else [Field(say["edited_text"], 62, True)]),
    ]
    rows = [[i.code, _about(i, essay_language), i.original, i.text] for i in items]
    if any(item.history for item in items):
        fields.append(Field(say["history"], 24))
        rows = [[*row, THEN.join(item.history)] for row, item in zip(rows, items, strict=True)]
    write_workbook(path, preamble, fields, rows)


def _screen_order(item: ReviewItem) -> tuple[bool, str]:
    """The rewrites essay by essay, and then the scripted variants condition by condition."""
    return item.scripted, item.condition if item.scripted else ""


def _about(item: ReviewItem, language: str) -> str:
    lines = [f"{item.essay} {item.title}", f"{item.condition}: {item.aim}"]
    lines += [f"{'✓' if passed else '⚠'} {text}" for passed, text in item.checks]
    return "\n".join([*lines, *_small_changes(item.original, item.text, language)])


def _small_changes(original: str, text: str, language: str) -> list[str]:
    """A workbook marks nothing, and nobody finds eight wrong characters unaided."""
    gap = "" if language == "zh" else " "
    before, after = (list(t.replace("\n", " ")) if not gap else t.split() for t in (original, text))
    if len(before) != len(after) or len(before) > 5_000:
        return []
    changes = [
        gap.join([*before[max(i - 2, 0) : i], f"[{gap.join(before[i:j])}→{gap.join(after[k:m])}]"])
        + gap
        + gap.join(before[j : j + 2])
        for tag, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes()
        if tag != "equal"
    ]
    return changes if len(changes) <= _MOST_CHANGES else []


def read_decisions(
    path: Path, issued: Collection[str], checklists: Sequence[Checklist]
) -> list[ReturnedDecision]:
    """A failed item is given by its number, its key, or its label in any of the checklists."""
    table, codes = read_returned(path, _COLUMNS, issued)
    keys = {
        fold(name): criterion.key
        for checklist in reversed(checklists)
        for number, criterion in enumerate(checklist.criteria, 1)
        for name in (str(number), criterion.key, criterion.label)
    }
    columns = map(table.texts, ("decision", "failed", "text", "note", "reviewer"))
    rows = []
    for index, (code, time, history, word, failed, text, note, reviewer) in enumerate(
        zip(codes, answer_times(table), histories(table), *columns, strict=True)
    ):
        place = table.place(index)
        decision = _decision(word, text, place)
        items = _failed_items(failed, keys, place)
        if decision == "approve" and (items or text):
            raise InputError("form-approved-edit" if text else "form-approved-fail", place=place)
        rows.append(
            ReturnedDecision(place, code, decision, items, text, note, reviewer, time, history)
        )
    return rows


def _decision(word: str, text: str, place: str) -> Decision | None:
    if not word:
        return "edit" if text else None
    if (decision := _DECISIONS.get(fold(word).rstrip(".。"))) is None:
        raise InputError("form-bad-decision", place=place, cell=quoted(word))
    if decision == "edit" and not text:
        raise InputError("form-empty-edit", place=place)
    return decision


def _failed_items(cell: str, keys: dict[str, str], place: str) -> list[str]:
    names = [
        name
        for part in re.split(r"[,;，；、/\n]", cell)
        for name in ([part] if fold(part) in keys else part.split())
    ]
    if unknown := [name for name in names if fold(name) not in keys]:
        known = listed(dict.fromkeys(keys.values()))
        raise InputError("form-bad-item", place=place, item=quoted(unknown[0]), keys=known)
    return sorted({keys[fold(name)] for name in names})
