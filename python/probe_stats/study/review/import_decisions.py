"""Record the decisions of a returned review form."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probe_stats.collect.records import Variant, now, text_hash
from probe_stats.collect.text.asides import added_asides
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, current_language, joined, words
from probe_stats.core.outcome import Outcome
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.records import Review
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.returned import import_each
from probe_stats.study.forms.revisions import Answer, Arrivals
from probe_stats.study.register.deviations import record_review
from probe_stats.study.review.answers import (
    Answers,
    before_edits,
    keep_drafts,
    recorded_answers,
    review_history,
)
from probe_stats.study.review.export import awaiting_review, review_code
from probe_stats.study.review.form import decision_in, failed_in, item_keys, read_rows
from probe_stats.study.review.rates import rates_outcome
from probe_stats.study.variants.measure import measured_variant

_SHOWN = 5


@dataclass(frozen=True)
class ReviewImport:
    file: str
    recorded: list[Review]
    unchanged: int  # on record already
    undecided: int
    notes: list[str]
    refused: list[str]  # why each faulty row was not recorded

    def outcome(self, study: StudyFolder) -> Outcome:
        count = Counter(review.decision for review in self.recorded)
        counts = {decision: count[decision] for decision in ("approve", "edit", "reject")}
        counts["undecided"] = self.undecided + count["withdraw"]
        said = Message("review-imported", file=self.file, unchanged=self.unchanged, **counts)
        outcome = Outcome([said], self.notes)
        if self.refused:
            causes = [Message("review-refused", n=len(self.refused)), *self.refused[:_SHOWN]]
            outcome += Outcome.of_error(InputError(joined(causes, "line")))
        return outcome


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


@takes_turns
def import_review(
    study: StudyFolder,
    path: Path,
    *,
    reviewer: str | None = None,
    model_labelled: bool = False,
    as_latest: bool = False,
    served: bool = False,
) -> ReviewImport:
    """Record a file's decisions. Its codes say whether it is a spot check.

    A faulty row blocks no other, and a refused edit is kept as a draft.
    With `as_latest`, its answers replace those on record whatever they were based on.
    A page that is `served` keeps all its drafts in the study, and yields in a conflict.
    """
    issued = {
        review_code(study, variant, spot_check): (variant, spot_check)
        for variant in study.variant_log
        if variant.status == "ok" or variant.method == "edit"
        for spot_check in (False, True)
    }
    rows, keys = read_rows(path, issued), item_keys(study)
    current, decisions, earlier = study.variants(), study.decisions(), defaultdict(list)
    for review in study.review_log:
        earlier[_subject(review)].append(review)
    variants, reviews, outdated, refused = [], [], [], list[str]()
    arrivals, drafts, undecided = Arrivals(as_latest), Answers(), 0
    for row in rows:
        shown, spot_check = issued[row.code]
        name = ", ".join(shown.key)
        place = name if served else Message("review-place", name=name, row=row.place)
        latest = current.get(shown.key)
        standing = latest and decisions.get(latest.subject)
        try:
            failed_items = failed_in(row, place, keys)
            draft = {"note": row.cells["note"], "failed": failed_items, "draft": row.cells["draft"]}
            drafts |= {row.code: draft} if served else {}
            if (decision := decision_in(row, place)) is None:
                undecided += 1
                continue
            if not latest or latest.original_hash != shown.original_hash:
                outdated.append(shown)
                continue
            if spot_check and decision == "edit":
                raise InputError("review-spot-check-edit", place=place)
            result = (
                _edited(study, shown, row.cells["text"], place) if decision == "edit" else shown
            )
            if decision in ("approve", "edit") and result.status != "ok":
                problems = joined(result.problems, "space")
                raise InputError("review-misses-dose", place=place, problems=problems)
        except InputError as error:
            refused.append(error.message)
            # An old copy of a file must not bring back an edit that has been dealt with.
            known = review_history(standing) if standing else []
            if row.cells["text"] and (served or row.fields["history"][: len(known)] == known):
                own = {"draft": row.cells["text"], "problem": words(error.message, commands=False)}
                own |= {"note": row.cells["note"], "refused": row.cells["time"]}
                drafts[row.code] = drafts.get(row.code, {}) | own
            continue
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
        before = earlier[_subject(review)]
        answer, recorded = _answer(review), [*map(_answer, before)]
        swaps = not spot_check and latest.text != result.text
        # A reviewer may think again about an edit, but not about a text since replaced.
        is_replaced = swaps and latest.text != shown.text and before[-1:] != [standing]
        if not is_replaced and arrivals.admit(name, answer, recorded):
            if swaps:
                variants.append(result.model_copy(update={"at": now(), "method": "edit"}))
            reviews.append(review)
            drafts.setdefault(row.code, {})
        elif not recorded or recorded[-1].gist != answer.gist:
            outdated += [shown] if is_replaced else []
            if served and decision == "edit":  # the page is about to show the record in its place
                drafts[row.code]["draft"] = row.cells["text"]
    notes = [*_notes(reviews, outdated), *record_review(study, variants, reviews)]
    # Variants first: after a kill in between, the edit is merely unreviewed.
    study.variant_log.append(*variants)
    withdrawn = [own for review in reviews for own in _unsigned(review, earlier)]
    study.review_log.append(*reviews, *withdrawn)
    keep_drafts(study, drafts)
    if not served:
        notes += arrivals.notes
        refused += [Message("review-conflict", row=own) for own in arrivals.conflicts]
    elif arrivals.older or arrivals.conflicts:
        notes.append(Message("review-decided-elsewhere"))
    unchanged = len(rows) - undecided - len([*reviews, *outdated, *refused, *arrivals.older])
    return ReviewImport(path.name, reviews, unchanged, undecided, notes, refused)


def _edited(study: StudyFolder, shown: Variant, text: str, place: str) -> Variant:
    """The reviewer's text, measured again."""
    essay = study.essays()[shown.essay]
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


def _unsigned(review: Review, earlier: dict[tuple[str, ...], list[Review]]) -> Iterator[Review]:
    """Withdraw the answer that a spot checker corrects here, and had saved without a name."""
    if review.role == "spot-check" and review.reviewer:
        for old in earlier[_subject(review.model_copy(update={"reviewer": ""}))][-1:]:
            known = review_history(old)
            if old.decision != review.decision and review.history[: len(known)] == known:
                taken_back = {"decision": "withdraw", "history": [*known, "withdraw"]}
                yield old.model_copy(update=taken_back | {"at": now(), "failed_items": []})


def _answer(review: Review) -> Answer:
    edit = f" ({review.text_hash[:8]})" if review.decision == "edit" else ""
    gist = Message("form-decision", decision=review.decision, edit=edit)
    details = review.failed_items, review.note, review.model_labelled
    return Answer(review_history(review), "" if review.decision == "withdraw" else gist, details)


def _notes(reviews: list[Review], outdated: list[Variant]) -> Iterator[str]:
    def named(records: Sequence[Variant | Review], most: int = 4) -> str:
        return listed((f"{own.essay}, {own.condition}" for own in records), most)

    if outdated:
        yield Message("review-outdated", names=named(outdated))
    rejections = [review for review in reviews if review.decision == "reject"]
    if bare := [review for review in rejections if not (review.failed_items or review.note)]:
        yield Message("review-no-reason", names=named(bare))
    if any(review.role == "review" for review in rejections):
        yield Message("review-redo")
    if doubted := [review for review in rejections if review.role == "spot-check"]:
        yield Message("review-spot-check-rejects", names=named(doubted, 8))


@takes_turns
def save_answers(study: StudyFolder, path: Path) -> dict[str, Any]:
    """The page that the app serves posts what has changed, and then shows what the study has."""
    result = import_review(study, path, served=True)
    shown = before_edits(study, awaiting_review(study, decided_too=True))
    coded = {review_code(study, variant, False): variant for variant in shown}
    return {
        "answers": recorded_answers(study, coded, current_language()),
        "refused": words(joined(result.refused, "line"), commands=False),
        "message": words(joined(result.notes, "space"), commands=False),
    }
