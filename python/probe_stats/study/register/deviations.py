"""Departures from the registration that the steps notice and record by themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from probe_stats.collect.records import Variant, text_hash
from probe_stats.core.errors import listed
from probe_stats.core.messages import Message
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.records import Deviation, Review
from probe_stats.study.folder.registration import registrations, setting_change
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.key import Plan, rated_conditions

Key = tuple[str, str]  # essay and condition
_NAMED = 30


def record_teachers(study: StudyFolder, plan: Plan | None) -> list[str]:
    """If the blind forms differ from the registered [teachers]. Returns a note, if they do."""
    if plan is None:
        return []
    settings = study.config.teachers
    registered = rated_conditions(study.config, settings.conditions)[0]
    # In a smaller sample, the teachers score all that there is.
    n, freeze = len(plan.essays), study.freeze()
    fewest = min(settings.essays, len(freeze.essays) if freeze else n)
    terms = {
        "count": (settings.count, plan.teachers),
        "essays": (n if fewest <= n <= settings.essays else fewest, n),
        "conditions": (registered, plan.conditions[1:]),
    }
    changes = [setting_change(f"teachers.{k}", a, b) for k, (a, b) in terms.items() if a != b]
    return _record(study, "teachers", changes)


def record_remakes(study: StudyFolder, keys: Iterable[Key]) -> list[str]:
    """Call it before these variants are made, so that a kill cannot leave one off the record."""
    return _record(study, "variants", _remakes(study, keys))


def record_review(
    study: StudyFolder, edits: Sequence[Variant], reviews: Sequence[Review]
) -> list[str]:
    """If a review replaces a text that has been scored, takes it out, or puts it back."""
    scored, decisions = _scored(study), study.decisions()
    current = {key: text_hash(variant.text) for key, variant in study.variants().items()}
    edited = [variant.key for variant in edits]
    changed = defaultdict(list)
    for review in reviews:
        key = review.essay, review.condition
        subject = (*key, review.text_hash)
        if review.role != "review" or key in edited or subject not in scored:
            continue
        # Its first approval is the usual course, even if a pilot has scored the text.
        was_in = subject not in decisions or decisions[subject].decision != "reject"
        is_in = review.decision in ("approve", "edit")
        if current.get(key) == review.text_hash and was_in != is_in:
            changed["restored" if is_in else "dropped", review.condition].append(review.essay)
    changes = _remakes(study, filter({subject[:2] for subject in scored}.__contains__, edited))
    changes += [
        Message(f"deviation-{how}", condition=condition, essays=listed(essays, _NAMED))
        for (how, condition), essays in changed.items()
    ]
    return _record(study, "variants", changes, repeatable=True)


def _scored(study: StudyFolder) -> set[tuple[str, str, str]]:
    """The texts whose score can have been seen, by essay, condition and hash."""
    calls = [c for c in read_receipts(study) if c.purpose in ("pilot", "score")]
    answered = {(c.essay, c.condition, c.text_hash) for c in calls if c.outcome == "ok"}
    rated = (r for r in study.rating_log if r.purpose == "blind" and r.score is not None)
    return answered | {(r.essay, r.condition, r.text_hash) for r in rated}


def _remakes(study: StudyFolder, keys: Iterable[Key]) -> list[str]:
    made = Counter(variant.key for variant in study.variant_history())
    if not (again := [key for key in keys if made[key]]):
        return []
    essays = study.frozen()
    scored = {subject[:2] for subject in _scored(study) if subject[0] in essays}
    groups = defaultdict(list)
    for essay, condition in again:
        if scored and essay in essays:
            how = "replaced" if (essay, condition) in scored else "remade"
            groups[how, condition, made[essay, condition] + 1].append(essay)
    return [
        Message(f"deviation-{how}", condition=condition, number=n, essays=listed(names, _NAMED))
        for (how, condition, n), names in groups.items()
    ]


def _record(
    study: StudyFolder, kind: str, changes: list[str], repeatable: bool = False
) -> list[str]:
    """A step that is run again, after a stop or for the same forms, adds no second record."""
    if not changes or not registrations(study):
        return []
    reason = Message(f"deviation-reason-{kind}")
    earlier = [deviation.changes for deviation in study.deviation_log if deviation.kind == kind]
    if repeatable or earlier[-1:] != [changes]:
        study.deviation_log.append(Deviation(kind=kind, reason=reason, changes=changes))
    return [Message("deviation-recorded", reason=reason, changes=changes)]
