"""Do every step of a study that needs no person, in order."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.core.errors import EXIT_STOPPED, InputError, Stopped
from probe_stats.core.outcome import Outcome
from probe_stats.study.corpus.clean import check_clean
from probe_stats.study.corpus.freeze import check_human_sd, freeze_corpus, size_to_freeze
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import progress
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import teacher_progress
from probe_stats.study.register.register import check_unchanged, register
from probe_stats.study.results.analyze import Analysed, analyze
from probe_stats.study.review.export import export_review
from probe_stats.study.scoring.gate import gate
from probe_stats.study.scoring.gate_state import gate_states
from probe_stats.study.scoring.score import score
from probe_stats.study.steps import references_awaited, walk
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


def reached(study: StudyFolder, analysed: Analysed | None) -> Outcome:
    """The findings, or else how far the study has come."""
    now = progress(study)
    ending = Outcome([now.spend.line], next=now.advice)
    if analysed:
        return analysed.outcome(study) + ending
    has_failed = any(step.state == "failed" for step in now.steps)
    return Outcome([now.table], status=EXIT_STOPPED if has_failed else 0) + ending


def advance(study: StudyFolder, asap: Path | None = None, listener: Listener = SILENT) -> bool:
    """Every step before the analysis. Returns whether the judges have scored."""
    check_unchanged(study)
    if study.freeze():  # these are faults, and no step that waits for a person
        check_clean(study.frozen().values())
        check_human_sd(study)
    walk(study, (runner := _Runner(study, asap, listener)).take)
    return runner.has_scored


@dataclass
class _Runner:
    study: StudyFolder
    asap: Path | None
    listener: Listener
    has_scored: bool = False

    def take(self, name: str) -> None:
        """Do what is left of a step that is ready, and tell only of what is new."""
        study = self.study
        match name:
            case "gate" if self.asap:
                untried = [g.judge for g in gate_states(study) if g.state in ("not run", "changed")]
                if untried:
                    self._tell(gate(study, self.asap, False, untried, self.listener).outcome(study))
            case "essays" if not (study.freeze() or references_awaited(study)):
                try:
                    self._tell(freeze_corpus(study, size_to_freeze(study)).outcome(study))
                except InputError as obstacle:
                    self.listener.notify(obstacle.message)
            case "variants":
                self._perturb("A")
            case "set B" if study.config.rewriter:
                self._perturb("B")
            case "review" if (form := export_review(study)).path:
                self._tell(form.outcome(study))
            case "register" if (made := register(study)).is_new:
                self._tell(made.outcome(study))
            case "card" if study.freeze() and study.config.judges:
                self._perturb("A")
                self.take("score")
            case "score":
                if (scored := score(study, listener=self.listener)).sent:
                    self._tell(scored.outcome(study))
                self.has_scored = not scored.awaited
            case "teachers":
                issued = (*teacher_progress(study), *study.rating_log)
                # Too few approved variants for the teachers must not hold up the report.
                with suppress(Stopped):
                    if not any(own.purpose == "blind" for own in issued):
                        self._tell(export_ratings(study).outcome(study))

    def _perturb(self, prompt_set: str) -> None:
        """Again after a failure, which calls up a reserve."""
        while pending(self.study, prompt_set):
            result = make_variants(self.study, Request(prompt_set=prompt_set), self.listener)
            if result.made:
                self._tell(Outcome(result.outcome(self.study).said))  # its advice is followed here
            result.check_answered()
            if result.blocked:
                self.listener.notify(result.blocked)
            if result.blocked or not result.failed:
                return

    def _tell(self, outcome: Outcome) -> None:
        for message in (*outcome.sentences, *outcome.written, *outcome.notes):
            self.listener.notify(message)
