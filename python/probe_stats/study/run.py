"""Do every step of a study that needs no person, in order."""

from contextlib import suppress
from pathlib import Path

from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import Message
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import references_awaited, size_to_freeze
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import teacher_progress
from probe_stats.study.register.register import check_unchanged, register
from probe_stats.study.results.analyze import Analysed, analyze
from probe_stats.study.review.export import export_review
from probe_stats.study.scoring.gate import gate
from probe_stats.study.scoring.gate_state import gate_states
from probe_stats.study.scoring.score import score
from probe_stats.study.variants.measure import pending
from probe_stats.study.variants.perturb import Request, make_variants


def run(
    study: StudyFolder,
    asap: Path | None = None,
    language: str | None = None,
    listener: Listener = SILENT,
) -> Analysed | None:
    """The analysis, or None if a person is needed first. `progress` says for what."""
    return analyze(study, language) if advance(study, asap, listener) else None


def advance(study: StudyFolder, asap: Path | None = None, listener: Listener = SILENT) -> bool:
    """Every step before the analysis. Returns whether the judges have scored."""
    check_unchanged(study)
    untried = [g.judge for g in gate_states(study) if g.state in ("not run", "changed")]
    if asap and untried:
        for attempt in gate(study, asap, False, untried, listener).attempts:
            listener.notify(Message("run-gate", judge=attempt.judge, reason=attempt.reason))
    if not (study.essays() and _freeze(study, listener)):
        return False
    _perturb(study, "A", listener)
    if study.config.rewriter and not pending(study):
        _perturb(study, "B", listener)
    if form := export_review(study).path:
        listener.notify(Message("run-review", path=form))
    states = {gate.state for gate in gate_states(study)}
    cleared = states and states <= {"passed", "not applicable"}
    if form or pending(study) or not study.versions() or not cleared:
        return False

    if (registered := register(study)).is_new:
        for message in (Message("run-registered", path=registered.path), *registered.notes):
            listener.notify(message)
    if (scored := score(study, listener=listener)).sent:
        n, failed = f"{scored.tally.done:,}", f"{scored.tally.failed:,}"
        listener.notify(Message("run-scored", n=n, failed=failed))
    issued = any(teacher.purpose == "blind" for teacher in teacher_progress(study))
    if not issued and not any(rating.purpose == "blind" for rating in study.rating_log):
        # Too few approved variants for the teachers must not hold up the report.
        with suppress(Stopped):
            export = export_ratings(study)
            written = Message("run-forms", n=len(export.forms), folder=study.forms)
            for message in (written, *export.notes):
                listener.notify(message)
    return not scored.awaited


def _freeze(study: StudyFolder, listener: Listener) -> bool:
    if study.freeze():
        return True
    if references_awaited(study):
        return False
    try:
        frozen = freeze_corpus(study, size_to_freeze(study))
    except InputError as obstacle:
        listener.notify(obstacle.message)
        return False
    for message in (Message("run-frozen", n=f"{len(frozen.freeze.essays):,}"), *frozen.notes):
        listener.notify(message)
    return True


def _perturb(study: StudyFolder, prompt_set: str, listener: Listener) -> None:
    """Again after a failure, which calls up a reserve."""
    while pending(study, prompt_set):
        result = make_variants(study, Request(prompt_set=prompt_set), listener)
        if n := len(result.made):
            listener.notify(Message("run-made", set=prompt_set, n=f"{n:,}", failed=result.failed))
        result.check_answered()
        if result.blocked:
            listener.notify(result.blocked)
        if result.blocked or not result.failed:
            return
