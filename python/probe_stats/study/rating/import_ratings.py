"""Record the teachers' scores, and say how far each teacher has come."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from probe_stats.collect.records import ORIGINAL, UNKNOWN, Version, text_hash
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, joined
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.table import Column, Table
from probe_stats.study.earlier import rating_changes, sentences
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.records import Purpose, Rating
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.forms.returned import import_each
from probe_stats.study.forms.revisions import Answer, Arrivals, history_of
from probe_stats.study.rating.form import read_scores
from probe_stats.study.rating.key import FILE, RatingSlot, read_key

_PROGRESS = Table(
    "progress",
    [
        Column("teacher"),
        Column("purpose", "rate-purpose-"),
        Column("open_sittings", lambda sittings, _: joined(sittings) or Message("rate-none-open")),
        Column("scored", lambda scored, row: f"{scored}/{row['issued']}"),
    ],
    area="rate",
)


@dataclass(frozen=True)
class RatingImport:
    file: str
    recorded: list[Rating]
    scored: int  # of those
    unchanged: int  # on record already
    unscored: int
    notes: list[str]

    def outcome(self, study: StudyFolder) -> Outcome:
        counts = {"n": self.scored, "same": self.unchanged, "missing": self.unscored}
        return Outcome([Message("rate-imported", file=self.file, **counts)], self.notes)


@dataclass(frozen=True)
class TeacherProgress:
    purpose: Purpose
    teacher: str
    issued: int
    scored: int
    open_sittings: list[int]


def import_all_ratings(
    study: StudyFolder, paths: Sequence[Path], as_latest: bool = False, model_labelled: bool = False
) -> Outcome:
    """Each file in turn, and then how far each teacher has come."""

    def step(path: Path) -> Outcome:
        result = import_ratings(study, path, model_labelled=model_labelled, as_latest=as_latest)
        return result.outcome(study)

    if (outcome := import_each(paths, as_latest, step)).said:
        outcome.said.append(_PROGRESS.of([*map(vars, teacher_progress(study))]))
    return outcome


@takes_turns
def import_ratings(
    study: StudyFolder, path: Path, *, model_labelled: bool = False, as_latest: bool = False
) -> RatingImport:
    """Record a file's scores, all or none. An empty cell never erases a score.

    With `as_latest`, its scores replace those on record whatever they were based on.
    """
    slots, scale = read_key(study).slots, study.config.scale
    if not slots:
        raise InputError("rate-no-key", file=FILE)
    rows = [*read_scores(path, slots)]
    earlier = defaultdict(list)
    for rating in study.ratings():
        earlier[rating.subject].append(rating)
    rubric, essays = study.rubric_hash(), study.essays()
    ratings, arrivals, replaced, removed = [], Arrivals(as_latest), 0, 0
    for row, score, seen_before in rows:
        if (slot := slots[row.code]).essay not in essays:
            removed += score is not None
            continue
        if slot.scale != scale:
            raise InputError("rate-rescaled", file=path.name, old=slot.scale.span, new=scale.span)
        if score is not None and score not in scale:
            raise InputError("rate-outside", place=row.place, score=score, scale=scale.span)
        answer = {"score": score, "seen_before": seen_before, **row.fields}
        rating = Rating(**slot.model_dump(), **answer, model_labelled=model_labelled)
        before = [None, *earlier[slot.subject]][-1]
        has_score = before is not None and before.score is not None
        if score is None and (has_score or not (rating.note or seen_before)):
            continue
        if before and _agree(_terms(before), _terms(rating)):
            alike = [_answer(r) for r in earlier[slot.subject] if _agree(_terms(r), _terms(rating))]
            settles = UNKNOWN in _terms(before) and UNKNOWN not in _terms(rating)
            if not (settles or arrivals.admit(row.code, _answer(rating), alike)):
                continue
        elif before and has_score and _terms(before) == (scale, rubric, essays[slot.essay].heading):
            continue  # a late form of earlier terms
        replaced += bool(before and has_score and before.score != score)
        ratings.append(rating)
    if conflicts := arrivals.conflicts:  # the whole file may be another teacher's
        shown = joined(conflicts, "semicolon")  # every one, since she may have to delete them
        raise InputError("form-conflict", file=path.name, n=len(conflicts), rows=shown)
    study.rating_log.append(*ratings)

    unscored = sum(score is None for _, score, _ in rows)
    scored = sum(rating.score is not None for rating in ratings)
    notes: list[str] = [Message("rate-replaced", n=replaced)] if replaced else []
    for purpose in dict.fromkeys(rating.purpose for rating in ratings):
        own = (rating for rating in ratings if rating.purpose == purpose)
        notes += sentences(purpose, rating_changes(study, own))
    texts = {text_hash(essay.text) for essay in essays.values()}
    texts |= {text_hash(variant.text) for variant in study.variants().values()}
    if outdated := sum(rating.text_hash not in texts for rating in ratings):
        notes.append(Message("rate-outdated", n=outdated))
    notes += [Message("rate-removed", n=removed)] if removed else []
    unchanged = len(rows) - unscored - scored - removed - len(arrivals.older)
    return RatingImport(path.name, ratings, scored, unchanged, unscored, notes + arrivals.notes)


def teacher_progress(study: StudyFolder) -> list[TeacherProgress]:
    """How many texts of the latest export each teacher has scored."""
    rows = []
    for who, group in groupby(_issued(study), lambda pair: (pair[0].purpose, pair[0].teacher)):
        slots = list(group)
        left = [slot.sitting for slot, back in slots if not back]
        rows.append(TeacherProgress(*who, len(slots), len(slots) - len(left), sorted(set(left))))
    return rows


def texts_to_rate(study: StudyFolder, purpose: Purpose) -> dict[tuple[str, str], Version]:
    if purpose == "reference":
        return {(k, ORIGINAL): Version.original(e) for k, e in study.essays().items()}
    return {v.key: v for v in study.versions()}


def outdated_slots(study: StudyFolder, purpose: Purpose = "blind") -> int:
    """Texts on the forms that were replaced since, or are still open on earlier terms."""
    versions = texts_to_rate(study, purpose)
    today = (study.config.scale, study.rubric_hash())
    return sum(
        slot.text_hash != version.text_hash
        or not (back or _agree(_terms(slot), (*today, version.essay.heading)))
        for slot, back in _issued(study)
        if slot.purpose == purpose and (version := versions.get((slot.essay, slot.condition)))
    )


def _issued(study: StudyFolder) -> list[tuple[RatingSlot, bool]]:
    """The slots of the latest export, and whether each has been scored."""
    key, essays = read_key(study), study.essays()
    scored = {r.subject: _terms(r) for r in study.ratings() if r.score is not None}
    return [
        (slot, slot.subject in scored and _agree(_terms(slot), scored[slot.subject]))
        for slot in (key.slots[code] for plan in key.plans.values() for code in plan.codes)
        if slot.essay in essays
    ]


def _terms(item: Rating | RatingSlot) -> tuple[object, ...]:
    return item.scale, item.rubric, item.heading


def _agree(terms: tuple[object, ...], other: tuple[object, ...]) -> bool:
    """The scales must be equal. A rubric or heading that is not known is no difference."""
    hashes = zip(terms[1:], other[1:], strict=True)
    return terms[0] == other[0] and all(len({*pair} - {"", UNKNOWN}) < 2 for pair in hashes)


def _answer(rating: Rating) -> Answer:
    details = rating.seen_before, rating.note, rating.model_labelled
    if rating.score is None:
        return Answer([], "", details)
    score = f"{rating.score:.10g}"
    gist = Message("form-seen", score=score) if rating.seen_before else score
    return Answer(history_of(rating.history, score), gist, details)
