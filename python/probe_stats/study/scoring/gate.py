"""Validate the LLM judges against ASAP's human scores, through the pipeline that will score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from probe_stats.collect.calls import Receipt, deciding, digest
from probe_stats.collect.judges.client import advice_on
from probe_stats.collect.judges.prompts import Prompt
from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.collect.records import Version, now
from probe_stats.core.errors import EXIT_STOPPED, InputError, Stopped, listed, quoted
from probe_stats.core.messages import Message, code_of, joined
from probe_stats.core.outcome import Outcome
from probe_stats.core.tables import read_bytes, write_csv, write_file
from probe_stats.study.folder.calls import Spend, open_ledger, spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.asap import Split, draw, read_asap, reference_qwk
from probe_stats.study.scoring.calling import Caller, DryRun, estimate
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.gate_state import (
    Attempt,
    attempts,
    gate_log,
    gate_prompt,
    pipeline_hash,
)
from probe_stats.study.scoring.reread import reread
from probe_stats.study.scoring.scores import unsettled
from probe_stats.study.scoring.slots import Slot, setup_hash, slots_for
from probe_stats.study.tables import GATE, counted

_COLUMNS = ("essay", "judge", "human_score", "score", "failure", "call")


@dataclass(frozen=True)
class Gated:
    attempts: list[Attempt]  # one a judge; none if no judge needs the gate
    path: Path | None  # the scores beside the human ones
    spend: Spend

    def outcome(self, study: StudyFolder) -> Outcome:
        if self.path is None:
            return Outcome([Message("gate-not-applicable")])
        split, taken = self.attempts[0].split, Counter(old.judge for old in attempts(study))
        title = Message("gate-title", set=study.config.gate.essay_set, split=split)
        table = GATE.of(self.attempts, title=title)
        remarks = (_remarks(attempt, taken[attempt.judge]) for attempt in self.attempts)
        outcome = Outcome([table, *remarks, self.spend.line], files={self.path: ""})
        cut = (attempt.judge for attempt in self.attempts if "truncated" in attempt.failures)
        outcome.notes += (advice_on("truncated", name, study.config.judges[name]) for name in cut)
        if split == "held-out" and not all(attempt.passed for attempt in self.attempts):
            outcome.error, outcome.status = Message("gate-advice"), EXIT_STOPPED
        return outcome


def gate(
    study: StudyFolder,
    asap: Path,
    development: bool = False,
    judges: Sequence[str] = (),
    listener: Listener = SILENT,
) -> Gated:
    """A failed gate is a result, not an error: see each attempt's `passed`."""
    split: Split = "development" if development else "held-out"
    prompts, log = _prompts(study), gate_log(study)
    if not (planned := _plan(study, asap, split, judges)):
        return Gated([], None, spend(study))
    slots = [slot for _, its_slots in planned for slot in its_slots]
    reread(study, listener)
    with open_ledger(study, listener) as ledger:
        known = {attempt.id: attempt for attempt in attempts(study, split)}
        pending = unsettled(study.config, slots, ledger.receipts)
        caller = Caller(study, ledger, prompts, pending, {})
        log.append(*(attempt for attempt, _ in planned if attempt.id not in known))
        caller.send(pending)
        found = deciding(ledger.receipts)
        latest = {old.judge: old.id for old in log if old.split == split and old.finished}
        results, owed = [], []
        for attempt, its_slots in planned:
            result = known.get(attempt.id, attempt)
            calls = [found[slot.key] for slot in its_slots]
            judged = _judged(result, its_slots, calls, prompts[attempt.judge])
            unanswered = sum(not found[slot.key].settled for slot in its_slots)
            if unanswered and code_of(judged.reason) == "agreement-missing":
                owed.append(Message("call-gate-unanswered", judge=attempt.judge, n=unanswered))
                continue
            # Going back to earlier prompts makes their verdict the one that stands again.
            same = judged.model_dump(exclude={"reason"}) == result.model_dump(exclude={"reason"})
            if not same or latest.get(attempt.judge) != attempt.id:
                log.append(result := judged.model_copy(update={"at": now()}))
            results.append(result)
        path = study.results / f"gate_{split.replace('-', '_')}.csv"
        scored = ((slot.version.essay, found[slot.key]) for slot in slots)
        rows = ((e.essay, c.judge, e.human_score, c.score, c.failure, c.id) for e, c in scored)
        write_csv(path, _COLUMNS, rows)
        if owed:
            raise Stopped(joined(owed, "line"))
        return Gated(results, path, spend(study, ledger.receipts))


def gate_dry_run(
    study: StudyFolder, asap: Path, development: bool = False, judges: Sequence[str] = ()
) -> DryRun:
    planned = _plan(study, asap, "development" if development else "held-out", judges)
    return estimate(study, _prompts(study), [slot for _, slots in planned for slot in slots])


def _prompts(study: StudyFolder) -> dict[str, Prompt]:
    return {name: gate_prompt(study, judge) for name, judge in study.config.judges.items()}


def keep_asap(study: StudyFolder, asap: Path) -> None:
    """Hold a copy for a face that cannot ask for a path each time. No bundle contains it."""
    read_asap(asap, study.config.gate.essay_set)
    old = kept_asap(study)
    write_file(kept := study.private / f"asap{asap.suffix.lower()}", read_bytes(asap))
    if old and old != kept:
        old.unlink()


def kept_asap(study: StudyFolder) -> Path | None:
    return next(study.private.glob("asap*"), None)


def _plan(
    study: StudyFolder, asap: Path, split: Split, names: Sequence[str]
) -> list[tuple[Attempt, list[Slot]]]:
    config = study.config
    check_judges(config, required=True)
    if unknown := [name for name in names if name not in config.judges]:
        known = listed(config.judges)
        raise InputError("config-no-such-judge", name=quoted(unknown[0]), known=known)
    judges = {
        name: judge
        for name, judge in config.judges.items()
        if judge.gated and not config.pairwise and (name in names or not names)
    }
    if not judges:
        return []
    size = config.gate.held_out if split == "held-out" else config.gate.development
    essays = draw(read_asap(asap, config.gate.essay_set), split, size)
    versions = [Version.original(essay) for essay in essays]
    human, reference = [essay.human_score for essay in essays], reference_qwk(config.gate)
    planned = []
    for name, judge in judges.items():
        setup = setup_hash(study, judge, prompt := gate_prompt(study, judge))
        slots = list(slots_for(study, versions, "gate", name, setup))
        attempt = Attempt(
            id=digest([slot.key for slot in slots], human, reference, judge.token_limit()),
            judge=name,
            split=split,
            pipeline=pipeline_hash(judge, prompt),
            setup=setup,
            essay_set=config.gate.essay_set,
            essays=[essay.essay for essay in essays],
            reference=reference,
            requested_model=judge.model or "",
        )
        _refuse_easier_terms(attempt, attempts(study, split))
        planned.append((attempt, slots))
    return planned


def _refuse_easier_terms(attempt: Attempt, earlier: Sequence[Attempt]) -> None:
    """With the scores in hand, a reference or a part of the sample could be picked to pass."""
    same = [old for old in earlier if old.setup == attempt.setup]
    if attempt.split != "held-out" or not same:
        return
    size = max((len(old.essays) for old in same if old.finished), default=0)
    if attempt.reference < same[0].reference:
        raise Stopped("gate-lowered", judge=attempt.judge, key="reference", value=same[0].reference)
    if len(attempt.essays) < size:
        raise Stopped("gate-lowered", judge=attempt.judge, key="held_out", value=size)


def _judged(
    attempt: Attempt, slots: Sequence[Slot], calls: Sequence[Receipt], prompt: Prompt
) -> Attempt:
    from probe_stats.effects.agreement.measures import decide_gate, measure_agreement

    agreement = measure_agreement(
        [slot.version.essay.human_score for slot in slots],
        [call.score for call in calls],
        prompt.scale.ends,
    )
    decision = decide_gate(agreement, attempt.reference)
    figures = ("n_essays", "qwk", "ci_low", "ci_high", "correlation", "smd")
    return attempt.model_copy(
        update={
            **{name: getattr(agreement, name) for name in figures},
            "finished": True,
            "returned_model": next((c.returned_model for c in calls if c.outcome == "ok"), ""),
            "failures": dict(Counter(call.failure for call in calls if call.failure)),
            "passed": decision.passed and attempt.split == "held-out",
            "borderline": decision.borderline,
            "reason": decision.reason,
        }
    )


def _remarks(attempt: Attempt, held_out_attempts: int) -> str:
    remarks = [attempt.reason]
    if attempt.failures:
        remarks.append(Message("gate-failures", causes=counted(attempt.failures, "failure")))
    if held_out_attempts > 1:
        remarks.append(Message("gate-attempts", n=held_out_attempts))
    return Message("gate-remarks", judge=attempt.judge, remarks=joined(remarks, "space"))
