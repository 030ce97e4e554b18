"""Record the decisions of a returned review form."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probe_stats.collect.records import Essay, Variant, now, text_hash
from probe_stats.collect.text.asides import added_asides
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.outcome import Outcome
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.records import Review
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.returned import import_each
from probe_stats.study.forms.revisions import Answer, Arrivals
from probe_stats.study.register.deviations import record_review
from probe_stats.study.review.answers import review_history
from probe_stats.study.review.export import awaiting_review, review_code
from probe_stats.study.review.form import read_decisions
from probe_stats.study.review.rates import rates_outcome
from probe_stats.study.variants.measure import measured_variant


@dataclass(frozen=True)
class ReviewImport:
    file: str
    recorded: list[Review]
    unchanged: int  # on record already
    undecided: int
    notes: list[str]
    missed: int  # recorded edits that miss their dose, and so still await review

    def outcome(self, study: StudyFolder) -> Outcome:
        count = Counter(review.decision for review in self.recorded)
        count["edit"] -= self.missed
        counts = {decision: count[decision] for decision in ("approve", "edit", "reject")}
        counts |= {"unchanged": self.unchanged, "undecided": self.undecided + self.missed}
        return Outcome([Message("review-imported", file=self.file, **counts)], self.notes)


def import_reviews(
    study: StudyFolder, paths: Sequence[Path], as_latest: bool = False, **options: Any
) -> Outcome:
    """Each file in turn, and then how the review stands."""

    def step(path: Path) -> Outcome:
        return import_review(study, path, as_latest=as_latest, **options).outcome(study)

    if (outcome := import_each(paths, as_latest, step)).said:
        waiting = Message("review-waiting", n=f"{len(awaiting_review(study)):,}")
        outcome.said += [waiting, *rates_outcome(study).said]
    return outcome


def issued_codes(study: StudyFolder) -> dict[str, tuple[Variant, bool]]:
    """Each code that a form can have: its variant, and whether it is a spot check's."""
    return {
        review_code(study, variant, spot_check): (variant, spot_check)
        for variant in study.variant_log
        if variant.status == "ok" or variant.method == "edit"
        for spot_check in (False, True)
    }


@takes_turns
def import_review(
    study: StudyFolder,
    path: Path,
    *,
    reviewer: str | None = None,
    model_labelled: bool = False,
    as_latest: bool = False,
    refused: dict[str, str] | None = None,
) -> ReviewImport:
    """Record a file's decisions, all or none. Its codes say whether it is a spot check.

    With `as_latest`, its answers replace those on record whatever they were based on.
    Given `refused`, it records the rows that it can, and puts the others' causes there by code.
    """
    issued = issued_codes(study)
    rows = [*read_decisions(study, path, issued)]
    essays, current, decisions = study.essays(), study.variants(), study.decisions()
    earlier = defaultdict(list)
    for review in study.review_log:
        earlier[_subject(review)].append(review)
    variants, reviews, outdated, changed = [], [], [], 0
    arrivals, edited = Arrivals(as_latest), []
    for row, decision, failed_items in rows:
        if decision is None:
            continue
        shown, spot_check = issued[row.code]
        key = shown.essay, shown.condition
        if key not in current or current[key].original_hash != shown.original_hash:
            outdated.append(shown)
            continue
        place = row.place if refused is None else f"{shown.essay}, {shown.condition}"
        try:
            if spot_check and decision == "edit":
                raise InputError("review-spot-check-edit", place=place)
            result = shown
            if decision == "edit":
                result = _edited(study, essays[shown.essay], shown, row.cells["text"], place)
            # A file's edit is recorded even so, since its reviewer is not there to try again.
            must_hold = decision == "approve" or (decision == "edit" and refused is not None)
            if must_hold and result.status != "ok":
                problems = joined(result.problems, "space")
                raise InputError("review-misses-dose", place=place, problems=problems)
        except InputError as error:
            if refused is None:
                raise
            refused[row.code] = error.message
            continue
        edited += [key] if decision == "edit" else []
        review = Review(
            essay=shown.essay,
            condition=shown.condition,
            text_hash=text_hash(result.text),
            decision=decision,
            edited_from=text_hash(shown.text) if decision == "edit" else "",
            role="spot-check" if spot_check else "review",
            reviewer=reviewer or row.cells["reviewer"],
            failed_items=failed_items,
            model_labelled=model_labelled,
            **row.fields,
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
    if refused is None:
        older = arrivals.close(path.name)
    else:
        older = [Message("review-decided-elsewhere")] if arrivals.older + arrivals.conflicts else []
    deviation = record_review(study, variants, reviews)
    # Variants first: after a kill in between, the edit is merely unreviewed.
    study.variant_log.append(*variants)
    study.review_log.append(*reviews)
    undecided = sum(decision is None for _, decision, _ in rows)
    unchanged = len(rows) - undecided - len(reviews) - len(outdated) - len(arrivals.older)
    # Named by every import until it is put right, since a page may send its file again and again.
    current |= {(variant.essay, variant.condition): variant for variant in variants}
    notes = [*_notes([current[key] for key in edited], reviews, outdated, changed)]
    missed = sum(
        r.decision == "edit" and bool(current[r.essay, r.condition].problems) for r in reviews
    )
    return ReviewImport(path.name, reviews, unchanged, undecided, notes + older + deviation, missed)


def _edited(study: StudyFolder, essay: Essay, shown: Variant, text: str, place: str) -> Variant:
    """The reviewer's text, measured again."""
    edited = measured_variant(study, essay, shown.condition, text, "edit")
    if edited.text == shown.text:
        raise InputError("review-edit-unchanged", place=place)
    if found := added_asides(essay.title, shown.text, edited.text):
        raise InputError("review-edit-aside", place=place, words=quoted(found[0].text))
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
    edits: list[Variant], reviews: list[Review], outdated: list[Variant], changed: int
) -> Iterator[str]:
    def named(records: Sequence[Variant | Review], most: int = 4) -> str:
        return listed((f"{own.essay}, {own.condition}" for own in records), most)

    for edit in (edit for edit in edits if edit.method == "edit" and edit.problems):
        about = {"essay": edit.essay, "condition": edit.condition}
        yield Message("review-edit-misses", problems=joined(edit.problems, "space"), **about)
    if changed:
        yield Message("review-changed", n=changed)
    if outdated:
        yield Message("review-outdated", names=named(outdated))
    if withdrawn := sum(review.decision == "withdraw" for review in reviews):
        yield Message("review-withdrawn", n=withdrawn)
    rejections = [review for review in reviews if review.decision == "reject"]
    if bare := [review for review in rejections if not (review.failed_items or review.note)]:
        yield Message("review-no-reason", names=named(bare))
    if any(review.role == "review" for review in rejections):
        yield Message("review-redo")
    if doubted := [review for review in rejections if review.role == "spot-check"]:
        yield Message("review-spot-check-rejects", names=named(doubted, 8))
