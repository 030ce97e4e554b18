"""What a review page starts from: the decisions on record, and the drafts."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from probe_stats.collect.records import Variant, text_hash
from probe_stats.core.messages import joined, words
from probe_stats.study.folder.records import Review
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.revisions import history_of

_DRAFTS = "private/review_drafts.json"
Answers = dict[str, dict[str, Any]]  # by code, as review.js holds them


class _Drafts(BaseModel):
    """What was typed or ticked and is no decision yet."""

    answers: Answers = {}


def review_history(review: Review) -> list[str]:
    edit = f":{review.text_hash[:8]}" if review.decision == "edit" else ""
    return history_of(review.history, review.decision + edit)


def before_edits(study: StudyFolder, variants: Sequence[Variant]) -> list[Variant]:
    """Each as its reviewer was shown it, so that an edit can be taken back."""
    texts = {variant.subject: variant for variant in study.variant_history()}
    shown = {key: texts.get((*key[:2], r.edited_from)) for key, r in study.decisions().items()}
    return [shown.get(variant.subject) or variant for variant in variants]


def recorded_answers(study: StudyFolder, variants: Mapping[str, Variant], language: str) -> Answers:
    latest = {
        (review.essay, review.condition, review.shown_hash): review
        for review in study.review_log
        if review.role == "review"
    }
    current, drafts, answers = study.variants(), read_drafts(study), {}
    for code, variant in variants.items():
        review, draft = latest.get(variant.subject), drafts.get(code, {})
        own = _answer(review, current[variant.key], language) if review else {}
        is_decided = own.get("decision", "withdraw") != "withdraw"
        if own or draft:
            answers[code] = draft | own if is_decided else own | draft
    return answers


def read_drafts(study: StudyFolder) -> Answers:
    return (study.read_document(_DRAFTS, _Drafts) or _Drafts()).answers


def keep_drafts(study: StudyFolder, changed: Answers) -> None:
    """An empty one deletes the draft of its code."""
    old = read_drafts(study)
    filled = {code: {k: v for k, v in own.items() if v} for code, own in (old | changed).items()}
    if (new := {code: own for code, own in filled.items() if own}) != old:
        study.write_document(_DRAFTS, _Drafts(answers=new))


def _answer(review: Review, current: Variant, language: str) -> dict[str, Any]:
    """An edit that missed its dose is unfinished, and a text that was replaced is undecided."""
    answer = {"history": review_history(review), "note": review.note, "failed": review.failed_items}
    if review.text_hash != text_hash(current.text):
        return answer | {"decision": "withdraw"}
    if review.decision == "edit" and current.problems:
        problem = words(joined(current.problems, "space"), language)
        return answer | {"decision": "withdraw", "draft": current.text, "problem": problem}
    return answer | {"decision": review.decision, "text": current.text * bool(review.edited_from)}
