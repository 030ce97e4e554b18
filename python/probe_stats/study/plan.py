"""What is done and what is next, by step and by the protocol's schedule. Loads no statistics."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal

from probe_stats.collect.calls import Receipt
from probe_stats.collect.records import now
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, joined
from probe_stats.study.corpus.freeze import (
    PROTOCOL_SIZE,
    draw_sample,
    human_sd_holds,
    human_sd_of,
    reference_scores,
)
from probe_stats.study.earlier import rating_changes
from probe_stats.study.folder.calls import Spend, read_receipts, spend
from probe_stats.study.folder.registration import changes_since, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.import_ratings import outdated_slots, teacher_progress
from probe_stats.study.rating.key import read_key
from probe_stats.study.results.stamp import results_hold
from probe_stats.study.review.export import approved, awaiting_review
from probe_stats.study.review.rates import spot_checks
from probe_stats.study.scoring.external import awaited
from probe_stats.study.scoring.gate_state import JudgeGate, gate_states
from probe_stats.study.scoring.reread import with_outages
from probe_stats.study.scoring.scores import plan, tally, unsettled
from probe_stats.study.variants.measure import pending, planned

FALLBACK_SIZE = 60  # essays in the Chinese study once the main one has moved to English
SPOT_CHECK_SIZE = 20
_SPEND_SHARE = 0.5
_NO_SD = ("freeze-few-scores", "freeze-few-levels", "freeze-same-scores")


@dataclass(frozen=True)
class Step:
    name: str
    state: Literal["done", "to do", "failed"]
    detail: str = ""
    advice: str = ""  # what to do, if that can be done now


@dataclass(frozen=True)
class Checkpoint:
    """One of the protocol's gates. It is `open` while its question is unsettled and not yet due."""

    week: int
    question: str
    state: Literal["go", "open", "no-go", "fallback taken", "not applicable"]
    advice: str = ""


@dataclass(frozen=True)
class Progress:
    steps: list[Step]
    checkpoints: list[Checkpoint]
    week: int  # counted from the study's first record
    spend: Spend
    deviations: int

    @property
    def next(self) -> list[str]:
        if all(step.state == "done" for step in self.steps):
            return [Message("status-do-bundle")]
        return [step.advice for step in self.steps if step.advice]

    def document(self) -> dict[str, Any]:
        spent = asdict(self.spend) | {"total": self.spend.total}
        return asdict(self) | {"spend": spent, "next": self.next}


def fallbacks_taken(study: StudyFolder) -> set[str]:
    kinds = (deviation.kind for deviation in study.deviation_log)
    return {kind.removeprefix("fallback-") for kind in kinds if kind.startswith("fallback-")}


def sample_size(study: StudyFolder) -> int:
    is_side_study = study.config.language == "zh" and "english" in fallbacks_taken(study)
    return FALLBACK_SIZE if is_side_study else PROTOCOL_SIZE


def size_to_freeze(study: StudyFolder) -> int:
    """The protocol's number if there are enough, or more if teachers were asked to score more."""
    asked = read_key(study).plans.get("reference")
    size = min(sample_size(study), len(draw_sample(study)[0]))
    return max(size, len(asked.essays)) if asked else size


def references_awaited(study: StudyFolder) -> bool:
    """Whether teachers still owe scores that the human SD will be taken from."""
    owing = (row.open_sittings for row in teacher_progress(study) if row.purpose == "reference")
    return study.config.human_sd is None and any(owing)


def progress(study: StudyFolder, week: int | None = None) -> Progress:
    receipts, gates = read_receipts(study), gate_states(study)
    gate, essays = _gate(gates), _essays(study)
    variants, review = _variants(study, essays), _review(study)
    prepared = all(step.state == "done" for step in (gate, essays, variants, review))
    registration = _registration(study, prepared)
    scores = _scores(study, receipts, prepared and registration.state == "done")
    teachers = _teachers(study, registration.state == review.state == "done")
    steps = [
        *(gate, essays, variants, _set_b(study, variants), review, registration, scores),
        *(teachers, _spot_check(study, review, teachers), _report(study, scores)),
    ]
    spent, week = spend(study, receipts), week or _week(study, receipts)
    checkpoints = _checkpoints(study, week, gates, spent)
    return Progress(steps, checkpoints, week, spent, len(list(study.deviation_log)))


def _gate(gates: list[JudgeGate]) -> Step:
    if not gates:
        return Step("gate", "to do", Message("record-gate-none"), Message("status-do-judges"))
    detail, states = joined(gate.summary for gate in gates), {gate.state for gate in gates}
    if "failed" in states:
        return Step("gate", "failed", detail, Message("status-do-tune"))
    if states & {"not run", "changed"}:
        return Step("gate", "to do", detail, Message("gate-take"))
    return Step("gate", "done", detail)


def _essays(study: StudyFolder) -> Step:
    essays, freeze = study.essays(), study.freeze()
    total = f"{len(essays):,}"
    drawn = [*freeze.essays, *freeze.reserve] if freeze else essays
    if held := [name for name in drawn if name in essays and essays[name].asides]:
        detail, advice = Message("status-held", n=len(held)), Message("status-do-clean")
        return Step("essays", "failed" if freeze else "to do", detail, advice)
    if freeze and not human_sd_holds(study, freeze):
        return Step("essays", "failed", Message("status-sd-changed"), Message("status-do-refreeze"))
    if freeze:
        n, sd = f"{len(freeze.essays):,}", f"{freeze.human_sd:.3g}"
        detail = Message("status-frozen", n=n, total=total, sd=sd)
        if freeze.reserve:
            called = len(study.called_up(freeze))
            detail = Message("status-reserve", detail=detail, n=called, total=len(freeze.reserve))
        return Step("essays", "done", detail)
    if not essays:
        return Step("essays", "to do", Message("status-none"), Message("status-do-import"))
    return Step("essays", "to do", Message("status-imported", n=total), _towards_freeze(study))


def _towards_freeze(study: StudyFolder) -> str:
    """The freeze is advised only when it will succeed, and will not have to be done again."""
    if references_awaited(study):
        return Message("status-do-references-back", folder=study.forms)
    try:
        size = size_to_freeze(study)
        names, essays = draw_sample(study, size)[0], study.essays()
        references = {name: s for name, s in reference_scores(study).items() if name in names}
        human_sd_of(study, [essays[name] for name in names], references)
    except InputError as obstacle:
        if obstacle.code in _NO_SD:
            return Message("status-do-reference", n=size)
        return obstacle.message
    advice = Message("status-do-freeze", n=size)
    # Once teachers have scored a draw, a pilot would take essays out of it.
    if references or any(receipt.purpose == "pilot" for receipt in read_receipts(study)):
        return advice
    return joined([Message("status-do-pilot"), advice], "line")


def _made(study: StudyFolder, prompt_set: str) -> tuple[int, str]:
    """How many variants are still to make, and the counts in words."""
    wanted, missing, good = planned(study, prompt_set), pending(study, prompt_set), study.usable()
    kept = sum(key in good for key in wanted)
    detail = Message("status-usable", n=f"{kept:,}", total=f"{len(wanted):,}")
    if lost := len(wanted) - len(missing) - kept:
        redo = "perturb --redo" + " --prompt-set B" * (prompt_set == "B")
        detail = Message("status-lost", detail=detail, n=f"{lost:,}", command=redo)
    return len(missing), detail


def _variants(study: StudyFolder, essays: Step) -> Step:
    missing, detail = _made(study, "A")
    if essays.state == "to do":
        return Step("variants", "to do", detail if study.variants() else "")
    if not missing:
        return Step("variants", "done", detail)
    scripted = any(study.config.conditions[name].scripted for _, name in pending(study))
    advice = "status-do-perturb" if scripted or study.config.rewriter else "status-do-rewriter"
    return Step("variants", "to do", detail, Message(advice))


def _set_b(study: StudyFolder, variants: Step) -> Step:
    missing, detail = _made(study, "B")
    if variants.state != "done":
        return Step("set B", "to do")
    if not missing:
        return Step("set B", "done", detail)
    how = "perturb --prompt-set B" if study.config.rewriter else "variants import FILE"
    return Step("set B", "to do", detail, Message("status-do-set-b", command=how))


def _review(study: StudyFolder) -> Step:
    passed = len(approved(study))
    detail = Message("status-approved", n=f"{passed:,}")
    if waiting := len(awaiting_review(study)):
        detail = Message("status-waiting", detail=detail, n=f"{waiting:,}")
        return Step("review", "to do", detail, Message("status-do-review"))
    if passed:
        return Step("review", "done", detail)
    return Step("review", "to do", "", _if(study.variants() and study.freeze(), "status-do-redo"))


def _registration(study: StudyFolder, prepared: bool) -> Step:
    if not (history := registrations(study)):
        return Step("register", "to do", "", _if(prepared, "status-do-register"))
    if changes := changes_since(latest := history[-1], study):
        first, *others = changes
        shown = Message("list-more", shown=first, more=len(others)) if others else first
        detail = Message("status-changed", changes=shown)
        return Step("register", "failed", detail, Message("register-do-amend"))
    detail = Message("status-registered", number=latest.number, date=latest.at[:10])
    return Step("register", "done", detail)


def _scores(study: StudyFolder, receipts: Sequence[Receipt], ready: bool) -> Step:
    config, slots, receipts = study.config, plan(study), with_outages(receipts)
    counts = tally(config, slots, receipts)
    total = counts.done + counts.failed + counts.missing
    detail = Message("status-answered", n=f"{counts.done:,}", total=f"{total:,}") if total else ""
    if counts.failed:
        detail = Message("status-failed", detail=detail, n=f"{counts.failed:,}")
    if total and not counts.missing and not counts.resendable:
        return Step("score", "done" if counts.done else "failed", detail)
    sent_out = [batch for batch in awaited(study, slots, receipts) if batch.path.exists()]
    for batch in sent_out:
        n = f"{len(batch.slots):,}"
        detail = Message("status-awaited", detail=detail, n=n, judge=batch.judge)
    owing = {slot.judge for slot in unsettled(config, slots, receipts)}
    owing -= {batch.judge for batch in sent_out}
    runs_code = any(config.judges[name].runs_code for name in owing)
    call = _if(owing or not sent_out, "status-do-allow" if runs_code else "status-do-score")
    advice = [*filter(None, [call]), *(batch.advice for batch in sent_out)] if ready else []
    return Step(
        "score", "to do", detail, joined(advice, "line") if advice[1:] else [*advice, ""][0]
    )


def _teachers(study: StudyFolder, ready: bool) -> Step:
    if not (blind := [row for row in teacher_progress(study) if row.purpose == "blind"]):
        # A bundle has the ratings, but not the key that says what was issued.
        if count := sum(rating.purpose == "blind" for rating in study.rating_log):
            return Step("teachers", "done", Message("status-ratings", n=f"{count:,}"))
        return Step("teachers", "to do", "", _if(ready, "status-do-rate"))
    detail = joined(
        Message("status-teacher", teacher=t.teacher, n=t.scored, total=t.issued) for t in blind
    )
    if outdated := outdated_slots(study):
        detail = Message("status-outdated", detail=detail, n=f"{outdated:,}")
        return Step("teachers", "to do", detail, _if(ready, "status-do-new-forms"))
    if rating_changes(study, study.blind_ratings(study.versions())):
        detail = Message("status-earlier", detail=detail)
    if not any(teacher.open_sittings for teacher in blind):
        return Step("teachers", "done", detail)
    if any(teacher.scored for teacher in blind):
        return Step("teachers", "to do", detail, Message("status-do-collect"))
    return Step("teachers", "to do", detail, Message("status-do-send", folder=study.forms))


def _spot_check(study: StudyFolder, review: Step, teachers: Step) -> Step:
    """It shows how the texts were changed, so it comes after the teachers' blind scores."""
    if checked := spot_checks(study):
        doubted = sum(failed for failed, _ in checked.values())
        return Step("spot check", "done", Message("status-checked", n=len(checked), failed=doubted))
    if review.state == teachers.state == "done":
        return Step("spot check", "to do", "", Message("status-do-spot-check", n=SPOT_CHECK_SIZE))
    return Step("spot check", "to do", Message("status-after-teachers"))


def _report(study: StudyFolder, scores: Step) -> Step:
    report, advice = study.results / "report.html", _if(scores.state == "done", "status-do-analyze")
    if not report.exists():
        return Step("report", "to do", "", advice)
    if not results_hold(study):
        return Step("report", "to do", Message("status-old-report"), advice)
    return Step("report", "done", str(report))


def _if(possible: object, code: str) -> str:
    return Message(code) if possible else ""


def _week(study: StudyFolder, receipts: Sequence[Receipt]) -> int:
    records = [*study.essay_log, *study.deviation_log, *receipts[:1]]
    start = min((record.at for record in records), default=now())
    return max((datetime.fromisoformat(now()) - datetime.fromisoformat(start)).days, 0) // 7 + 1


def _checkpoints(
    study: StudyFolder, week: int, gates: list[JudgeGate], spent: Spend
) -> list[Checkpoint]:
    taken = fallbacks_taken(study)

    def due(at: int, met: bool, fallback: str, advice: str) -> Checkpoint:
        question = Message(f"status-week-{at}")
        if fallback in taken:
            return Checkpoint(at, question, "fallback taken")
        if fallback == "pairwise" and gates and all(g.state == "not applicable" for g in gates):
            return Checkpoint(at, question, "not applicable")
        # Before its week, a go is final, except that money can still be spent and never comes back.
        is_final = not met if fallback == "budget" else met
        if week <= at and not is_final:
            return Checkpoint(at, question, "open")
        return Checkpoint(at, question, "go" if met else "no-go", "" if met else advice)

    passed = _gate(gates).state == "done"
    return [
        due(4, study.freeze() is not None, "english", Message("status-do-english")),
        due(6, passed, "pairwise", _if(week <= 8, "status-do-keep-tuning")),
        due(8, passed, "pairwise", Message("status-do-pairwise")),
        due(12, spent.total <= _SPEND_SHARE * spent.cap, "budget", Message("status-do-budget")),
    ]
