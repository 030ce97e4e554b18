"""Have every judge score every version, sending only what the record lacks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.collect.records import Version
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import Message
from probe_stats.study.corpus.clean import check_clean
from probe_stats.study.folder.calls import Spend, open_ledger, read_receipts, spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import check_registration
from probe_stats.study.report.drift import drift_lines
from probe_stats.study.scoring import external, scores
from probe_stats.study.scoring.calling import DryRun, connect, estimate, send
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.drift import drift_rows, drift_slots
from probe_stats.study.scoring.gate_state import check_gate
from probe_stats.study.scoring.reread import reread
from probe_stats.study.scoring.slots import Slot, study_prompt


@dataclass(frozen=True)
class Scored:
    path: Path
    sent: int  # slots that this run took on
    tally: scores.Tally
    models: list[scores.ModelUse]
    spend: Spend
    notes: list[str]
    awaited: list[str]  # for each external judge that owes scores, what to do
    drift: list[str]  # what the fixed texts show


def score(
    study: StudyFolder, pilot: bool = False, essays: int | None = None, listener: Listener = SILENT
) -> Scored:
    """`essays` limits a pilot to so many. The table is written even when the run is stopped."""
    config = study.config
    _check_settings(study, pilot, essays)
    expected_models = {}
    if not pilot:
        check_registration(study)
        expected_models = check_gate(study)
    versions = _versions(study, approved_only=not pilot, essays=essays)
    slots = scores.plan(study, pilot, versions)
    reread(study, listener)
    with open_ledger(study, listener) as ledger:
        pending = scores.unsettled(config, slots, ledger.receipts)
        check_clean(slot.version.essay for slot in pending)
        start, end = ([], []) if pilot else drift_slots(config, slots, pending, ledger.receipts)
        try:
            prompt = study_prompt(study)
            clients = connect(study, ledger, prompt, pending, expected_models)
            ask = partial(send, config, ledger, clients, prompt)
            ask(start, counted=False)
            ask(pending)
            try:
                ask(end, counted=False)
            except Stopped as stop:
                listener.notify(Message("drift-cut-short", cause=stop.message))
        except (Stopped, KeyboardInterrupt):
            with suppress(InputError):  # a full disk must not hide why the run stopped
                scores.write_scores(study, scores.score_rows(config, slots, ledger.receipts), pilot)
            raise
        if not pilot and (waiting := _unreviewed(study, versions)):
            listener.notify(Message("score-left-out", n=waiting))
        keys = {slot.key for slot in slots}
        used = [call for call in ledger.receipts if call.key in keys]
        counts = scores.tally(config, slots, used)
        return Scored(
            path=scores.write_scores(study, scores.score_rows(config, slots, used), pilot),
            sent=sum(not config.judges[slot.judge].by_file for slot in pending),
            tally=counts,
            models=scores.models_used(used, "pilot" if pilot else "score"),
            spend=spend(study, ledger.receipts),
            notes=list(_notes(study, counts)),
            awaited=external.export(study, slots, used),
            drift=drift_lines(drift_rows(slots, ledger.receipts)),
        )


def _notes(study: StudyFolder, counts: scores.Tally) -> Iterator[str]:
    if counts.failed:
        yield Message("score-uneven-failures")
    if any("truncated" in cell.failures for cell in counts.cells):
        yield Message("call-truncated")
    if counts.resendable:
        yield Message("score-resend", n=f"{counts.resendable:,}")
    if simulated := [name for name, judge in study.config.judges.items() if judge.simulated]:
        yield Message("score-simulated", judges=simulated)


def dry_run(study: StudyFolder, pilot: bool = False, essays: int | None = None) -> DryRun:
    """Needs no key, registration, review or gate, and writes nothing."""
    _check_settings(study, pilot, essays)
    slots = scores.plan(study, pilot, _versions(study, approved_only=False, essays=essays))
    checks: list[Slot] = []
    if not pilot:
        receipts = read_receipts(study)
        pending = scores.unsettled(study.config, slots, receipts)
        checks = [*chain(*drift_slots(study.config, slots, pending, receipts))]
    dry = estimate(study, study_prompt(study), [*slots, *checks])
    if checks:
        dry.notes.append(Message("drift-included", n=len(checks)))
    if not pilot:
        dry.notes.extend(_reserve_cost(study, slots))
        if waiting := _unreviewed(study, study.versions()):
            dry.notes.append(Message("score-included", n=waiting))
        for check in (check_registration, check_gate):
            try:
                check(study)
            except Stopped as obstacle:
                dry.notes.append(obstacle.message)
    return dry


def _reserve_cost(study: StudyFolder, slots: list[Slot]) -> Iterator[str]:
    """A reserve has no variants yet, so it is costed as an average essay of the sample."""
    if n := len(study.standing_by()):
        main = [slot for slot in slots if "@" not in slot.version.condition]
        whole = estimate(study, study_prompt(study), main, answered_too=True).estimates.values()
        essays = len({slot.version.essay.essay for slot in main})
        if total := sum(judge.likely_cost for judge in whole):
            cost, currency = f"{total * n / essays:.2f}", study.config.budget.currency
            yield Message("freeze-reserve-cost", n=n, cost=cost, currency=currency)


def _check_settings(study: StudyFolder, pilot: bool, essays: int | None) -> None:
    check_judges(study.config, required=True)
    if essays is not None and not pilot:
        raise InputError("score-limit")


def _versions(study: StudyFolder, approved_only: bool, essays: int | None) -> list[Version]:
    versions = study.versions(approved_only)
    only_controls = all(v.condition in study.config.controls for v in versions if v.variant)
    if only_controls and _unreviewed(study, versions):
        raise Stopped("score-none-approved")
    if not versions:
        raise Stopped("score-no-variant")
    chosen = study.pilot_essays({version.essay.essay for version in versions}, essays)
    return [version for version in versions if version.essay.essay in chosen]


def _unreviewed(study: StudyFolder, approved: list[Version]) -> int:
    usable = study.versions(approved_only=False)
    return sum(v.variant is not None for v in usable) - sum(v.variant is not None for v in approved)
