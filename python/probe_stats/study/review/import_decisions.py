"""Record the decisions of a returned review form."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from probe_stats.collect.records import Essay, Variant, now, text_hash
from probe_stats.collect.text.asides import added_asides
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.records import Review
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.checklist import load_checklist
from probe_stats.study.forms.review import ReturnedDecision, read_decisions
from probe_stats.study.forms.revisions import Answer, Arrivals
from probe_stats.study.register.deviations import record_review
from probe_stats.study.review.export import review_code, review_history
from probe_stats.study.variants.measure import measured_variant


@dataclass(frozen=True)
class ReviewImport:
    recorded: list[Review]
    unchanged: int  # on record already
    undecided: int
    notes: list[str]


@takes_turns
def import_review(
    study: StudyFolder,
    path: Path,
    *,
    reviewer: str | None = None,
    model_labelled: bool = False,
    as_latest: bool = False,
) -> ReviewImport:
    """Record a file's decisions, all or none. Its codes say whether it is a spot check.

    With `as_latest`, its answers replace those on record whatever they were based on.
    """
    issued = {
        review_code(study, variant, spot_check): (variant, spot_check)
        for variant in study.variant_log
        if variant.status == "ok" or variant.method == "edit"
        for spot_check in (False, True)
    }
    languages = dict.fromkeys((study.config.language, "zh", "en"))
    checklists = [
        load_checklist(study, language)
        for language in languages
        if (study.root / "prompts" / f"checklist.{language}.md").exists()
    ]
    rows = read_decisions(path, issued, checklists)
    essays, current, decisions = study.essays(), study.variants(), study.decisions()
    earlier = defaultdict(list)
    for review in study.review_log:
        earlier[_subject(review)].append(review)
    variants, reviews, outdated, changed = [], [], [], 0
    arrivals = Arrivals(as_latest)
    decided = [(row, row.decision) for row in rows if row.decision]
    for row, decision in decided:
        shown, spot_check = issued[row.code]
        key = shown.essay, shown.condition
        if key not in current or current[key].original_hash != shown.original_hash:
            outdated.append(shown)
            continue
        result = _result(study, essays[shown.essay], shown, row, spot_check)
        review = Review(
            essay=shown.essay,
            condition=shown.condition,
            text_hash=text_hash(result.text),
            decision=decision,
            edited_from=text_hash(shown.text) if decision == "edit" else "",
            role="spot-check" if spot_check else "review",
            reviewer=reviewer or row.reviewer,
            failed_items=row.failed_items,
            note=row.note,
            answered_at=row.answered_at,
            history=row.history,
            model_labelled=model_labelled,
        )
        before = [None, *earlier[_subject(review)]][-1]
        answer, recorded = _answer(review), [*map(_answer, earlier[_subject(review)])]
        swaps = not spot_check and current[key].text != result.text
        # A reviewer may think again about an edit, but not about a text since replaced.
        standing = decisions.get((*key, text_hash(current[key].text)))
        if swaps and current[key].text != shown.text and not (standing and standing == before):
            if not recorded or recorded[-1].gist != answer.gist:
                outdated.append(shown)
            continue
        if not arrivals.admit(f"{shown.essay}, {shown.condition}", answer, recorded):
            continue
        if swaps:
            variants.append(result.model_copy(update={"at": now(), "method": "edit"}))
        changed += bool(before and before.decision not in (decision, "withdraw"))
        reviews.append(review)
    older = arrivals.close(path.name)
    deviation = record_review(study, variants, reviews)
    # Variants first: after a kill in between, the edit is merely unreviewed.
    study.variant_log.append(*variants)
    study.review_log.append(*reviews)
    unchanged = len(decided) - len(reviews) - len(outdated) - len(arrivals.older)
    # Named by every import until it is put right, since a page may send its file again and again.
    current |= {(variant.essay, variant.condition): variant for variant in variants}
    edited = (issued[row.code][0] for row, decision in decided if decision == "edit")
    edits = [current[key] for v in edited if (key := (v.essay, v.condition)) in current]
    notes = _notes(edits, reviews, outdated, changed) + older + deviation
    return ReviewImport(reviews, unchanged, len(rows) - len(decided), notes)


def _result(
    study: StudyFolder, essay: Essay, shown: Variant, row: ReturnedDecision, spot_check: bool
) -> Variant:
    """The variant that a row leaves: the one shown, or its edit, measured again."""
    if row.decision == "approve" and shown.status != "ok":
        problems = joined(shown.problems, "space")
        raise InputError("review-misses-dose", place=row.place, problems=problems)
    if row.decision != "edit":
        return shown
    if spot_check:
        raise InputError("review-spot-check-edit", place=row.place)
    edited = measured_variant(study, essay, shown.condition, row.text, "edit")
    if edited.text == shown.text:
        raise InputError("review-edit-unchanged", place=row.place)
    if found := added_asides(essay.title, shown.text, edited.text):
        raise InputError("review-edit-aside", place=row.place, words=quoted(found[0].text))
    kept = {key: value for key, value in shown.details.items() if key == "prompts"}
    return edited.model_copy(update={"details": edited.details | kept})


def _subject(review: Review) -> tuple[str, ...]:
    """What a later answer replaces. Each spot checker's opinion stands by itself."""
    who = review.reviewer if review.role == "spot-check" else ""
    return review.role, who, review.essay, review.condition, review.shown_hash


def _answer(review: Review) -> Answer:
    edit = f" ({review.text_hash[:8]})" if review.decision == "edit" else ""
    gist = Message("form-decision", decision=review.decision, edit=edit)
    details = review.failed_items, review.note, review.model_labelled
    return Answer(review_history(review), "" if review.decision == "withdraw" else gist, details)


def _notes(
    variants: list[Variant], reviews: list[Review], outdated: list[Variant], changed: int
) -> list[str]:
    notes: list[str] = [
        Message("review-edit-misses", essay=v.essay, condition=v.condition, problems=problems)
        for v in variants
        if v.method == "edit" and (problems := joined(v.problems, "space"))
    ]
    if changed:
        notes.append(Message("review-changed", n=changed))
    if outdated:
        names = listed((f"{v.essay}, {v.condition}" for v in outdated), 4)
        notes.append(Message("review-outdated", names=names))
    if withdrawn := sum(review.decision == "withdraw" for review in reviews):
        notes.append(Message("review-withdrawn", n=withdrawn))
    if bare := [r for r in reviews if r.decision == "reject" and not (r.failed_items or r.note)]:
        names = listed((f"{r.essay}, {r.condition}" for r in bare), 4)
        notes.append(Message("review-no-reason", names=names))
    rejected = Counter(review.role for review in reviews if review.decision == "reject")
    if rejected["review"]:
        notes.append(Message("review-redo"))
    if rejected["spot-check"]:
        doubted = (f"{r.essay}, {r.condition}" for r in reviews if r.decision == "reject")
        notes.append(Message("review-spot-check-rejects", names=listed(doubted, 8)))
    return notes
