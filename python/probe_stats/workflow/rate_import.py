"""Record the teachers' scores, and say how far each teacher has come."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from probe_stats.errors import InputError
from probe_stats.forms.rating import read_scores
from probe_stats.forms.returned import is_older
from probe_stats.study.folder import Study
from probe_stats.study.rating_key import FILE, Purpose, Slot, read_key
from probe_stats.study.records import Rating, text_hash


@dataclass(frozen=True)
class RatingImport:
    recorded: list[Rating]
    unchanged: int  # on record already, as they are or in a later form
    unscored: int
    notes: list[str]


@dataclass(frozen=True)
class Sitting:
    purpose: Purpose
    teacher: str
    sitting: int
    issued: int
    scored: int


def import_ratings(study: Study, path: Path, *, model_labelled: bool = False) -> RatingImport:
    """Record a file's scores, all or none. An empty cell never erases a score."""
    slots, scale = read_key(study).slots, study.config.scale
    if not slots:
        raise InputError(
            f"The study has no {FILE}, so no code can be read.\n"
            "Issue forms with `probe-stats rate export`, or restore the file if they are out."
        )
    rows = read_scores(path, slots)
    latest = {_subject(rating): rating for rating in study.rating_log}
    ratings, replaced = [], 0
    for row in rows:
        slot = slots[row.code]
        if slot.scale != scale:
            raise InputError(
                f"{path.name} was issued for the scale {slot.scale.min:g}–{slot.scale.max:g}, and "
                f"study.toml now has {scale.min:g}–{scale.max:g}.\n"
                "Put the scale back, or export new forms."
            )
        if row.score is not None and not scale.min <= row.score <= scale.max:
            raise InputError(
                f"{row.place}: the score {row.score:g} is outside the scale "
                f"{scale.min:g}–{scale.max:g}.\nAsk the teacher, or leave the cell empty."
            )
        rating = Rating(
            **slot.model_dump(exclude={"scale"}),
            score=row.score,
            seen_before=row.seen_before,
            note=row.note,
            answered_at=row.answered_at,
            model_labelled=model_labelled,
        )
        before = latest.get(_subject(slot))
        has_score = before is not None and before.score is not None
        if row.score is None and (has_score or not (row.note or row.seen_before)):
            continue
        if before and (
            _says(before) == _says(rating) or is_older(row.answered_at, before.answered_at)
        ):
            continue
        replaced += bool(before and has_score and before.score != row.score)
        ratings.append(rating)
    study.rating_log.append(*ratings)

    unscored = sum(row.score is None for row in rows)
    scored = sum(rating.score is not None for rating in ratings)
    notes = [f"Scores that replace a different one on record: {replaced}."] if replaced else []
    if outdated := _outdated(study, ratings):
        notes.append(
            f"Scores of a text that has been changed since: {outdated}. They are kept, but do not "
            "count for the new text; `probe-stats rate export` issues that."
        )
    return RatingImport(ratings, len(rows) - unscored - scored, unscored, notes)


def sittings(study: Study) -> list[Sitting]:
    """Every sitting of the latest export, with how many of its texts have a score."""
    key = read_key(study)
    scores = {_subject(rating): rating.score for rating in study.rating_log}
    issued = [key.slots[code] for plan in key.plans.values() for code in plan.codes]
    sizes = Counter((slot.purpose, slot.teacher, slot.sitting) for slot in issued)
    done = Counter(
        (slot.purpose, slot.teacher, slot.sitting)
        for slot in issued
        if scores.get(_subject(slot)) is not None
    )
    return [Sitting(*sitting, size, done[sitting]) for sitting, size in sizes.items()]


def _subject(item: Rating | Slot) -> tuple[str, ...]:
    return item.purpose, item.teacher, item.essay, item.condition, item.text_hash


def _says(rating: Rating) -> tuple[object, ...]:
    return rating.score, rating.seen_before, rating.note, rating.model_labelled


def _outdated(study: Study, ratings: list[Rating]) -> int:
    texts = {text_hash(essay.text) for essay in study.essays().values()}
    texts |= {text_hash(variant.text) for variant in study.variants().values()}
    return sum(rating.text_hash not in texts for rating in ratings)
