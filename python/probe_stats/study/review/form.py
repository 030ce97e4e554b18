"""The review form, as a page or a workbook, and the decisions that come back."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from probe_stats.collect.perturb.slips import Slips, target
from probe_stats.collect.records import Essay, Variant, text_hash
from probe_stats.core.diff import runs
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import words
from probe_stats.core.tables import Column, fold
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.page import wording, write_page
from probe_stats.study.forms.returned import Returned, read_returned
from probe_stats.study.forms.revisions import THEN
from probe_stats.study.forms.workbook import Field, write_workbook
from probe_stats.study.review.answers import Answers
from probe_stats.study.review.checklist import load_checklist
from probe_stats.study.variants.measure import automatic_checks, task_for

Decision = Literal["approve", "edit", "reject", "withdraw"]
_Item = dict[str, Any]  # a variant as the page's scripts read it

_WORDS: dict[Decision, str] = {
    "approve": "approve approved accept accepted pass ok yes y a 通过 合格 同意 是 √ ✓",
    "edit": "edit edited e 修改 已修改 修改后通过",
    "reject": "reject rejected fail no n r 退回 不通过 不合格 拒绝 驳回 否 × ✗",
    "withdraw": "withdraw 撤销",
}
_DECISIONS = {word: decision for decision, own in _WORDS.items() for word in own.split()}
_COLUMNS = {
    "decision": Column(("decision", "结论", "核对结论")),
    "failed": Column(("failed_items", "不符合的项"), required=False),
    "text": Column(("edited_text", "修改后的全文"), required=False),
    "draft": Column(("unfinished_edit",), required=False),
}
_SENT = "essay condition decision failed_items note edited_text unfinished_edit reviewer"
_MOST_CHANGES = 40


def write_form(
    study: StudyFolder,
    path: Path,
    variants: Mapping[str, Variant],
    answers: Answers,
    spot_check: bool,
    language: str,
    served: Mapping[str, str] | None,
) -> None:
    """`answers` are those on record, which a decision on this form corrects. Both are by code."""
    essays, checklist = study.essays(), load_checklist(study, language)
    items = [
        {"code": code, **_item(study, essays[variant.essay], variant, language)}
        for code, variant in variants.items()
    ]
    say = wording("review", language)
    heading = say["spot_heading" if spot_check else "heading"]
    if path.suffix.lower() != ".xlsx":
        # The rewrites essay by essay, and then the scripted variants condition by condition.
        items.sort(key=lambda item: item["condition"] if item["scripted"] else "")
        shown = {"items": items, "checklist": asdict(checklist), "spot_check": spot_check}
        # Two studies of the same essays share codes, but not a browser's storage.
        identity = f"{study.root.resolve()} {next(iter(study.essay_log)).at}"
        shown["storage"] = text_hash(identity)[:12]
        shown |= {"answers": answers, "served": served}
        write_page(study, path, "review", language, heading=heading, **shown)
        return
    preamble = [
        heading,
        say["spot_guidance"] if spot_check else checklist.guidance,
        *(f"{n}. {c.label}{say['colon']}{c.text}" for n, c in enumerate(checklist.criteria, 1)),
        say["workbook"],
    ]
    decisions = ["approve", "reject"] if spot_check else ["approve", "edit", "reject"]
    fields = [
        Field(say["code"], 15, [*variants]),
        Field(say["about"], 28, ["\n".join(_about(item, study.config.language)) for item in items]),
        Field(say["original"], 62, [item["original"] for item in items]),
        Field(say["variant"], 62, [item["text"] for item in items]),
        Field(say["decision"], 10, allowed=[say[decision] for decision in decisions]),
        Field(say["failed_items"], 14),
        Field(say["note"], 24),
        Field(say["reviewer"], 10),
    ]
    if not spot_check:
        fields.append(Field(say["edited_text"], 62))
    if answers:
        histories = [THEN.join(answers.get(code, {}).get("history", ())) for code in variants]
        fields.append(Field(say["history"], 24, histories))
    write_workbook(path, preamble, fields)


def _item(study: StudyFolder, essay: Essay, variant: Variant, language: str) -> _Item:
    task = task_for(study, essay, variant.condition)
    condition, length = task.condition, task.language.length
    checks = automatic_checks(study, essay, variant)
    if (ends := condition.length_range) and condition.adds_paragraph:
        opening = length(task.split_opening(variant.text)[0]) / max(length(essay.text), 1)
        ends = (ends[0] + opening, ends[1] + opening) if opening else None
    return {
        "essay": essay.essay,
        "condition": variant.condition,
        "aim": words(condition.wording("aim"), language),
        "title": essay.title,
        "original": essay.text,
        "text": variant.text,
        "checks": [(check.passed, words(check.message, language)) for check in checks],
        "length_range": ends,  # as a ratio to the original's, where it is fixed
        "approvable": variant.status == "ok",  # not if an earlier edit missed the dose
        "scripted": condition.scripted,  # so it is shown as its changed sentences, many to a screen
        "slips": target(task) if isinstance(condition, Slips) else 0,
        "only_adds": all(step.scripted and step.adds_paragraph for step in condition.steps),
    }


def _about(item: _Item, language: str) -> Iterator[str]:
    yield f"{item['essay']} {item['title']}"
    yield f"{item['condition']}: {item['aim']}"
    yield from (f"{'✓' if passed else '⚠'} {text}" for passed, text in item["checks"])
    # A workbook marks nothing, and nobody finds eight wrong characters unaided.
    units, reach = (list, 2) if language == "zh" else (str.split, 12)
    if len(units(item["original"])) == len(units(item["text"])):
        original, at, changes = item["original"], 0, []
        for old, new in runs(original, item["text"]):
            start, at = at, at + len(old)
            if old != new:
                before, after = original[:start][-reach:], original[at:][:reach]
                changes.append(f"{before}[{old}→{new}]{after}".replace("\n", " "))
        yield from changes if len(changes) <= _MOST_CHANGES else ()


def read_rows(path: Path, issued: Collection[str]) -> list[Returned]:
    return read_returned(path, _COLUMNS, issued, _SENT)[0]


def item_keys(study: StudyFolder) -> dict[str, str]:
    """An item is given by its number, its key, or its label in any of the checklists."""
    return {
        fold(name): criterion.key
        for language in ("en", "zh", study.config.language)
        if (study.root / "prompts" / f"checklist.{language}.md").exists()
        for number, criterion in enumerate(load_checklist(study, language).criteria, 1)
        for name in (str(number), criterion.key, criterion.label)
    }


def decision_in(row: Returned, place: str) -> Decision | None:
    word, text = row.cells["decision"], row.cells["text"]
    decision = _DECISIONS.get(fold(word).rstrip(".。") if word else "edit" if text else "")
    if word and decision is None:
        raise InputError("form-bad-decision", place=place, cell=quoted(word))
    if decision == "edit" and not text:
        raise InputError("form-empty-edit", place=place)
    if decision == "approve" and (text or row.cells["failed"]):
        raise InputError("form-approved-edit" if text else "form-approved-fail", place=place)
    return decision


def failed_in(row: Returned, place: str, keys: Mapping[str, str]) -> list[str]:
    parts = re.split(r"[,;，；、/\n]", row.cells["failed"])
    names = [n for part in parts for n in ([part] if fold(part) in keys else part.split())]
    if unknown := [name for name in names if fold(name) not in keys]:
        known = listed(dict.fromkeys(keys.values()))
        raise InputError("form-bad-item", place=place, item=quoted(unknown[0]), keys=known)
    return sorted({keys[fold(name)] for name in names})
