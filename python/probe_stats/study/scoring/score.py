"""Have every judge score every version, sending only what the record lacks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from probe_stats.collect.calls import Receipt
from probe_stats.collect.judges.client import advice_on
from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.collect.records import Version
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import Message, code_of
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.table import Column, Table
from probe_stats.study.corpus.clean import check_clean
from probe_stats.study.folder.calls import Spend, open_ledger, read_receipts, spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import check_registration
from probe_stats.study.scoring import external, scores
from probe_stats.study.scoring.calling import Caller, DryRun, estimate
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.drift import drift_lines, drift_rows, drift_slots
from probe_stats.study.scoring.gate_state import check_gate
from probe_stats.study.scoring.pilot_rows import current_pilot, pilot_gaps
from probe_stats.study.scoring.reread import reread, with_outages
from probe_stats.study.scoring.slots import Slot, judge_prompts
from probe_stats.study.tables import LOST_CALLS

_JUDGES = Table(
    "judges",
    [
        *(Column(name) for name in ("judge", "provider", "model")),
        *(Column(name, ",.0f") for name in ("done", "failed", "fingerprints")),
    ],
    area="score",
)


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

    def outcome(self, study: StudyFolder) -> Outcome:
        tally = self.tally
        outcome = Outcome([_JUDGES.of(self._judges(study))], [*self.notes], {self.path: ""})
        # Every condition of a judge that lost any call, so that the rates can be compared.
        if affected := {cell.judge for cell in tally.cells if cell.failed}:
            rows = [cell.row for cell in tally.cells if cell.judge in affected]
            outcome.said.append(LOST_CALLS.of(rows))
            outcome.notes.insert(0, Message("score-uneven-failures"))
        done, failed, sent = (f"{n:,}" for n in (tally.done, tally.failed, self.sent))
        total = Message("score-done", done=done, failed=failed, sent=sent, spent=self.spend.line)
        outcome.said += [total, *(line for line in self.drift if code_of(line) == "drift-none")]
        outcome.notes += [line for line in self.drift if code_of(line) != "drift-none"]
        outcome.next += self.awaited
        if self.path == scores.scores_path(study, pilot=True):
            outcome.error = pilot_gaps(study, current_pilot(study)[0])
        return outcome

    def _judges(self, study: StudyFolder) -> Iterator[scores.Row]:
        for name, judge in study.config.judges.items():
            cells = [cell for cell in self.tally.cells if cell.judge == name]
            used = [use for use in self.models if use.judge == name]
            yield {
                "judge": name,
                "provider": judge.provider,
                "model": max((use.returned_model for use in used), default="")[:40] or None,
                "done": sum(cell.done for cell in cells),
                "failed": sum(cell.failed for cell in cells),
                "fingerprints": len({each for use in used for each in use.fingerprints}),
            }


def score(
    study: StudyFolder,
    pilot: bool = False,
    essays: int | None = None,
    listener: Listener = SILENT,
    on_sample: bool = False,
) -> Scored:
    """`essays` limits a pilot to so many. The table is written even when the run is stopped."""
    config = study.config
    slots, expected_models, notes = _planned(study, pilot, essays, on_sample)
    for note in notes:
        listener.notify(note)
    reread(study, listener)
    with open_ledger(study, listener) as ledger:
        pending = scores.unsettled(config, slots, ledger.receipts)
        start, end = ([], []) if pilot else drift_slots(config, slots, pending, ledger.receipts)
        try:
            caller = Caller(study, ledger, judge_prompts(study), pending, expected_models)
            caller.send(start, counted=False)
            caller.send(pending)
            try:
                caller.send(end, counted=False)
            except Stopped as stop:
                listener.notify(Message("drift-cut-short", cause=stop.message))
        except (Stopped, KeyboardInterrupt):
            with suppress(InputError):  # a full disk must not hide why the run stopped
                _write_table(study, slots, ledger.receipts, pilot)
            raise
        keys = {slot.key for slot in slots}
        used = [call for call in ledger.receipts if call.key in keys]
        counts = scores.tally(config, slots, used)
        return Scored(
            path=_write_table(study, slots, ledger.receipts, pilot),
            sent=sum(not config.judges[slot.judge].by_file for slot in pending),
            tally=counts,
            models=scores.models_used(used),
            spend=spend(study, ledger.receipts),
            notes=list(_notes(study, counts)),
            awaited=external.export(study, slots, used),
            drift=drift_lines(drift_rows(slots, ledger.receipts)),
        )


def _write_table(
    study: StudyFolder, slots: list[Slot], receipts: Sequence[Receipt], pilot: bool
) -> Path:
    """A pilot adds to the earlier ones, as far as the design would still ask their calls."""
    if pilot:
        keys = {slot.key for slot in slots} | {call.key for call in receipts}
        slots = [slot for slot in scores.plan(study, pilot) if slot.key in keys]
    return scores.write_scores(study, scores.score_rows(study.config, slots, receipts), pilot)


def _notes(study: StudyFolder, counts: scores.Tally) -> Iterator[str]:
    for name in dict.fromkeys(cell.judge for cell in counts.cells if "truncated" in cell.failures):
        yield advice_on("truncated", name, study.config.judges[name])
    if counts.resendable:
        yield Message("score-resend", n=f"{counts.resendable:,}")
    if simulated := study.config.simulated:
        yield Message("score-simulated", judges=simulated)


def dry_run(
    study: StudyFolder, pilot: bool = False, essays: int | None = None, on_sample: bool = False
) -> DryRun:
    """The `quote`. If `score` would stop, it says why, and looks ahead to all the variants."""
    try:
        return quote(study, pilot, essays, on_sample)
    except Stopped as obstacle:
        if pilot:
            raise
        dry = _whole_run(study, scores.plan(study, False, _versions(study, False, None)))
        if waiting := _unreviewed(study, study.versions()):
            dry.notes.append(Message("score-included", n=waiting))
        dry.notes.append(obstacle.message)
        return dry


def quote(
    study: StudyFolder, pilot: bool = False, essays: int | None = None, on_sample: bool = False
) -> DryRun:
    """The very calls that `score` would make now. It stops wherever `score` would."""
    slots, _, notes = _planned(study, pilot, essays, on_sample)
    dry = estimate(study, judge_prompts(study), slots) if pilot else _whole_run(study, slots)
    dry.notes.extend(notes)
    return dry


def _planned(
    study: StudyFolder, pilot: bool, essays: int | None, on_sample: bool
) -> tuple[list[Slot], dict[str, str], list[str]]:
    """The slots, the model that passed the gate for each judge, and what to know before paying."""
    check_judges(study.config, required=True)
    if essays is not None and not pilot:
        raise InputError("score-limit")
    if not pilot:
        check_registration(study)
    expected_models = {} if pilot else check_gate(study)
    versions = _versions(study.for_pilot() if pilot and not on_sample else study, not pilot, essays)
    slots = scores.plan(study, pilot, versions)
    pending = scores.unsettled(study.config, slots, with_outages(read_receipts(study)))
    check_clean(slot.version.essay for slot in pending)
    waiting = 0 if pilot else _unreviewed(study, versions)
    return slots, expected_models, [Message("score-left-out", n=waiting)] if waiting else []


def _whole_run(study: StudyFolder, slots: list[Slot]) -> DryRun:
    receipts = read_receipts(study)
    pending = scores.unsettled(study.config, slots, receipts)
    checks = [*chain(*drift_slots(study.config, slots, pending, receipts))]
    dry = estimate(study, judge_prompts(study), [*slots, *checks])
    if checks:
        dry.notes.append(Message("drift-included", n=len(checks)))
    dry.notes.extend(_reserve_cost(study, slots))
    return dry


def _reserve_cost(study: StudyFolder, slots: list[Slot]) -> Iterator[str]:
    """A reserve has no variants yet, so it is costed as an average essay of the sample."""
    if n := len(study.standing_by()):
        main = [slot for slot in slots if "@" not in slot.version.condition]
        essays = len({slot.version.essay.essay for slot in main})
        if total := estimate(study, judge_prompts(study), main, answered_too=True).likely_cost:
            cost, currency = f"{total * n / essays:.2f}", study.config.budget.currency
            yield Message("freeze-reserve-cost", n=n, cost=cost, currency=currency)


def _versions(study: StudyFolder, approved_only: bool, essays: int | None) -> list[Version]:
    versions = study.versions(approved_only)
    due = study.config.to_review
    if not any(v.condition in due for v in versions) and _unreviewed(study, versions):
        raise Stopped("score-none-approved")
    if not versions:
        raise Stopped("score-no-variant")
    chosen = study.pilot_essays({version.essay.essay for version in versions}, essays)
    return [version for version in versions if version.essay.essay in chosen]


def _unreviewed(study: StudyFolder, approved: list[Version]) -> int:
    usable = study.versions(approved_only=False)
    return sum(v.variant is not None for v in usable) - sum(v.variant is not None for v in approved)
