"""Register the design before scoring, and keep every later change on record."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probe_stats._version import METHOD, __version__
from probe_stats.collect.records import ORIGINAL
from probe_stats.core.errors import InputError, Stopped, listed, quoted
from probe_stats.core.messages import Message, code_of, joined
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import write_file
from probe_stats.study.bundle.public_design import PublicDesign
from probe_stats.study.corpus.freeze import check_human_sd
from probe_stats.study.earlier import set_results_aside
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.config import Config, asked
from probe_stats.study.folder.hypotheses import PROTOCOL_DOSES, nearest, parts, rivals
from probe_stats.study.folder.locking import takes_turns
from probe_stats.study.folder.records import Deviation
from probe_stats.study.folder.registration import (
    FILE,
    Registration,
    Registrations,
    changes_since,
    current_design,
    file_hash,
    question_changes,
    registrations,
)
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.key import rated_conditions, read_key
from probe_stats.study.register.deviations import record_teachers
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.variants.measure import check_conditions, lexicon_files


@dataclass(frozen=True)
class Registered:
    registration: Registration
    is_new: bool
    deviation: Deviation | None
    path: Path  # of the readable preregistration
    notes: list[str]

    def outcome(self, study: StudyFolder) -> Outcome:
        made, state = self.registration, "register-made" if self.is_new else "register-holds"
        said = deviation_lines(self.deviation) if self.deviation else []
        said += [Message(state, number=made.number, at=made.at), f"SHA-256: {made.digest}"]
        advice = [Message("register-publish")] if self.is_new and not made.calls_before else []
        return Outcome([*said], [*self.notes, *advice], {self.path: Message("register-written")})


def deviation_lines(deviation: Deviation) -> list[str]:
    changes = (Message("register-change", change=change) for change in deviation.changes)
    return [Message("register-deviation", reason=deviation.reason), *changes]


def check_registration(study: StudyFolder) -> Registration:
    """The registration that holds. Stops if there is none, or if the study has changed since."""
    if (registration := check_unchanged(study)) is None:
        raise Stopped("freeze-missing" if study.config.exploratory else "register-missing")
    return registration


def check_unchanged(study: StudyFolder) -> Registration | None:
    """For steps that may also run before the registration."""
    if not (history := registrations(study)):
        return None
    if changes := changes_since(history[-1], study):
        lines = joined((Message("register-change", change=c) for c in changes), "line")
        raise Stopped("register-changed", changes=lines)
    return history[-1]


@takes_turns
def register(study: StudyFolder, amend: str | None = None, kind: str = "amendment") -> Registered:
    """Register the study, or with `amend` record a deviation of this `kind` and register anew.

    An amendment that changes nothing registered (a teacher left, say) is a deviation alone.
    """
    if study.config.exploratory:
        raise Stopped("probe-not-registered")
    history = registrations(study)
    if amend is not None and not amend.strip():
        raise InputError("register-no-reason")
    if amend is not None and not history:
        raise InputError("register-nothing-to-amend")
    check_questions(study.config)
    if amend is None and history:
        check_registration(study)
        return Registered(history[-1], False, None, _written(study), [*_notes(study, history[-1])])

    check_judges(study.config)
    check_conditions(study)
    _check_names(study.config)
    _check_ties(study.config, history[-1].design.settings if history else {})
    if (freeze := study.freeze()) is None:
        raise Stopped("freeze-missing")
    check_human_sd(study)
    changes = changes_since(history[-1], study) if history else []
    changes += question_changes(history[-1], study.config) if history else []
    deviation = None
    if amend is not None:
        # First, so that a kill in between cannot leave a change without its deviation.
        reason = amend if code_of(amend) else amend.strip()
        deviation = Deviation(kind=kind, reason=reason, changes=changes)
        _record_once(study, deviation, history)
    is_new = bool(changes) or not history
    notes: list[str] = []
    if is_new:
        design, receipts = current_design(study), read_receipts(study)
        lists = lexicon_files(study).items()
        piloted = {receipt.essay for receipt in receipts if receipt.purpose == "pilot"}
        history.append(
            Registration(
                number=len(history) + 1,
                digest=design.digest,
                design=design,
                version=__version__,
                method=METHOD,
                reason=deviation.reason if deviation else "",
                changes=changes,
                human_sd_source=freeze.human_sd_source,
                pilot_overlap=[name for name in study.frozen() if name in piloted],
                calls_before=sum(receipt.purpose == "score" for receipt in receipts),
                data_files={n: file_hash(path) for n, path in lists if n.startswith("data/")},
            )
        )
        study.names.save()
        study.write_document(FILE, Registrations(registrations=history))
        if len(history) == 1 and not piloted:
            notes.append(Message("register-no-pilot", n=len(freeze.essays)))
    notes += record_teachers(study, read_key(study).plans.get("blind"))
    path = _written(study)
    if changes:
        if kind == "amendment":  # a fallback does this itself
            notes += set_results_aside(study)
        notes += [
            Message("register-renamed", old=f"{old.what}s.{old.name}", new=f"{old.what}s.{new}")
            for old, new in study.names.renamed
        ]
    return Registered(history[-1], is_new, deviation, path, [*_notes(study, history[-1]), *notes])


def _record_once(study: StudyFolder, deviation: Deviation, history: list[Registration]) -> None:
    """A run that was killed may have left this deviation, with or without its registration."""
    earlier = [own for own in study.deviation_log if own.kind == deviation.kind]
    changes = deviation.changes
    if sum(own.changes == changes for own in earlier) > sum(r.changes == changes for r in history):
        changes = []
    if changes or not earlier or earlier[-1].reason != deviation.reason:
        study.deviation_log.append(deviation.model_copy(update={"changes": changes}))


def _written(study: StudyFolder) -> Path:
    (public := PublicDesign(study)).codes.save()
    write_file(path := study.results / "preregistration.md", public.preregistration())
    return path


def _notes(study: StudyFolder, latest: Registration) -> Iterator[str]:
    config = study.config
    for part, tested in () if config.pairwise else parts(config).items():
        if len(rivals(config, part)) > 1:
            dose = PROTOCOL_DOSES[part]
            yield Message("register-nearest", part=part, name=quoted(tested), dose=dose)
    if changes := question_changes(latest, config):
        yield Message("register-exploratory", changes=joined(changes, "semicolon"))
    teachers, size = config.teachers, len(latest.design.essays)
    if "essays" in teachers.model_fields_set and teachers.essays > size:
        yield Message("register-whole-sample", asked=teachers.essays, n=size)
    if (models := len(config.judges) - len(config.reprompted)) < 2:
        yield Message("register-few-judges", n=models)


def check_questions(config: Config) -> None:
    for question, value in asked(config.questions):
        question.check_conditions(value, [ORIGINAL, *config.conditions])


def _check_names(config: Config) -> None:
    """A misspelt condition would otherwise show only after scoring, and cost an amendment."""
    parts(config)
    if unknown := rated_conditions(config, config.teachers.conditions)[1]:
        names = listed(config.conditions, 30)
        raise InputError("register-unknown-condition", names=names, given=quoted(unknown[0]))


def _check_ties(config: Config, registered: dict[str, Any]) -> None:
    """The order of the lines must not decide a hypothesis. A tie that is registered may stay."""
    for part, dose in PROTOCOL_DOSES.items():
        tied = {name: config.conditions[name] for name in nearest(config, part)}
        stood = f"hypotheses.{part}" not in registered and all(
            registered.get(f"conditions.{name}.{own.dose_key}") == own.dose
            for name, own in tied.items()
        )
        if len(tied) > 1 and not stood and not config.pairwise:
            example = quoted(next(iter(tied)), 80)
            raise InputError("register-tie", names=listed(tied), dose=dose, part=part, name=example)
