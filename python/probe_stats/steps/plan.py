"""Where a study stands, step by step and at the protocol's go/no-go gates. Loads no statistics."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from probe_stats.errors import listed
from probe_stats.steps.corpus.freeze import PROTOCOL_SIZE, human_sd_holds
from probe_stats.steps.earlier import rating_changes
from probe_stats.steps.rating.import_ratings import outdated_slots, sittings
from probe_stats.steps.register.register import registration_status
from probe_stats.steps.review.export import awaiting_review
from probe_stats.steps.scoring.gate_state import JudgeGate, gate_states
from probe_stats.steps.scoring.scores import plan, tally
from probe_stats.steps.variants.measure import pending, planned, usable
from probe_stats.study.calls import Receipt, Spend, read_receipts, spend
from probe_stats.study.folder import Study
from probe_stats.study.log import now

FALLBACK_SIZE = 60  # essays in the Chinese study once the main one has moved to English
_SPEND_SHARE = 0.5


@dataclass(frozen=True)
class Step:
    name: str
    state: Literal["done", "to do", "failed"]
    detail: str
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
            return ["Pack the study for publication: probe-stats bundle"]
        return [step.advice for step in self.steps if step.advice]


def fallbacks_taken(study: Study) -> set[str]:
    kinds = (deviation.kind for deviation in study.deviation_log)
    return {kind.removeprefix("fallback-") for kind in kinds if kind.startswith("fallback-")}


def sample_size(study: Study) -> int:
    is_side_study = study.config.language == "zh" and "english" in fallbacks_taken(study)
    return FALLBACK_SIZE if is_side_study else PROTOCOL_SIZE


def progress(study: Study, week: int | None = None) -> Progress:
    receipts, gates = read_receipts(study), gate_states(study)
    gate, essays = _gate(study, gates), _essays(study)
    variants, review = _variants(study, essays), _review(study)
    prepared = all(step.state == "done" for step in (gate, essays, variants, review))
    registration = _registration(study, prepared)
    scores = _scores(study, receipts, prepared and registration.state == "done")
    steps = [
        *(gate, essays, variants, _set_b(study, variants), review, registration, scores),
        _teachers(study, registration.state == review.state == "done"),
        _report(study, scores),
    ]
    spent, week = spend(study, receipts), week or _week(study, receipts)
    checkpoints = _checkpoints(study, week, gates, spent)
    return Progress(steps, checkpoints, week, spent, len(list(study.deviation_log)))


def _gate(study: Study, gates: list[JudgeGate]) -> Step:
    if not gates:
        return Step("gate", "to do", "no judge yet", "Name the judges in study.toml.")
    detail = ", ".join(f"{gate.judge} {gate.state}" for gate in gates)
    states = {gate.state for gate in gates}
    if "failed" in states:
        advice = "Tune prompts/scoring/ with: probe-stats gate ASAP_FILE --development"
        return Step("gate", "failed", detail, advice)
    if states & {"not run", "changed"}:
        return Step("gate", "to do", detail, "Validate the judges: probe-stats gate ASAP_FILE")
    return Step("gate", "done", detail)


def _essays(study: Study) -> Step:
    essays, freeze, size = study.essays(), study.freeze(), sample_size(study)
    if freeze and not human_sd_holds(study, freeze):
        advice = "Work out the human SD again, on the same essays: probe-stats corpus freeze"
        return Step("essays", "failed", "the scale or the human scores have changed", advice)
    if freeze:
        detail = f"{len(freeze.essays):,} of {len(essays):,} frozen; human SD {freeze.human_sd:.3g}"
        return Step("essays", "done", detail)
    if not essays:
        return Step("essays", "to do", "none", "Bring in essays: probe-stats corpus import PATH")
    size = min(size, sum(not essay.flags for essay in essays.values()) or len(essays))
    advice = f"Freeze the sample: probe-stats corpus freeze --n {size}"
    has_scores = any(essay.human_score is not None for essay in essays.values())
    rated = any(rating.purpose == "reference" for rating in study.rating_log)
    if not (has_scores or rated or study.config.human_sd):
        advice = f"Have teachers score them: probe-stats rate export --reference --n {size}"
    return Step("essays", "to do", f"{len(essays):,} imported, not frozen", advice)


def _made(study: Study, prompt_set: str) -> tuple[int, str]:
    """How many variants are still to make, and the counts in words."""
    wanted, missing, good = planned(study, prompt_set), pending(study, prompt_set), usable(study)
    kept = sum(key in good for key in wanted)
    detail = f"{kept:,} of {len(wanted):,} usable"
    if lost := len(wanted) - len(missing) - kept:
        redo = "perturb --redo" + " --prompt-set B" * (prompt_set == "B")
        detail += f"; {lost:,} failed or rejected ({redo})"
    return len(missing), detail


def _variants(study: Study, essays: Step) -> Step:
    missing, detail = _made(study, "A")
    if essays.state == "to do":
        return Step("variants", "to do", detail if study.variants() else "")
    if not missing:
        return Step("variants", "done", detail)
    advice = "Make the variants: probe-stats perturb"
    scripted = any(study.config.conditions[name].scripted for _, name in pending(study))
    if not scripted and study.config.rewriter is None:
        advice = "Add a [rewriter] to study.toml, or bring in rewrites: probe-stats variants import"
    return Step("variants", "to do", detail, advice)


def _set_b(study: Study, variants: Step) -> Step:
    missing, detail = _made(study, "B")
    if variants.state != "done":
        return Step("set B", "to do", "")
    if not missing:
        return Step("set B", "done", detail)
    how = "perturb --prompt-set B" if study.config.rewriter else "variants import FILE"
    return Step("set B", "to do", detail, f"Make the robustness arm: probe-stats {how}")


def _review(study: Study) -> Step:
    approved = sum(version.variant is not None for version in study.versions())
    if waiting := len(awaiting_review(study)):
        advice = "Check the variants: probe-stats review export, then review import FILE"
        return Step("review", "to do", f"{approved:,} approved, {waiting:,} waiting", advice)
    if approved:
        return Step("review", "done", f"{approved:,} approved")
    advice = "No variant is usable. Make them again: probe-stats perturb --redo"
    return Step("review", "to do", "", advice if study.variants() and study.freeze() else "")


def _registration(study: Study, prepared: bool) -> Step:
    status = registration_status(study)
    if status.registration is None:
        return Step("register", "to do", "", "Fix the design: probe-stats register" * prepared)
    if status.changes:
        advice = 'Undo the change, or record it: probe-stats register --amend "REASON"'
        return Step("register", "failed", f"changed: {listed(status.changes, 2)}", advice)
    latest = status.registration
    return Step("register", "done", f"number {latest.number}, on {latest.at[:10]}")


def _scores(study: Study, receipts: Sequence[Receipt], ready: bool) -> Step:
    counts = tally(study.config, plan(study), receipts)
    total = counts.done + counts.failed + counts.missing
    detail = f"{counts.done:,} of {total:,} calls answered" if total else ""
    if counts.failed:
        detail += f", {counts.failed:,} failed"
    if total and not counts.missing and not counts.resendable:
        return Step("score", "done" if counts.done else "failed", detail)
    return Step("score", "to do", detail, "Have the judges score: probe-stats score" * ready)


def _teachers(study: Study, ready: bool) -> Step:
    issued: Counter[str] = Counter()
    scored: Counter[str] = Counter()
    for sitting in sittings(study):
        if sitting.purpose == "blind":
            issued[sitting.teacher] += sitting.issued
            scored[sitting.teacher] += sitting.scored
    if not issued:
        # A bundle has the ratings, but not the key that says what was issued.
        if count := sum(rating.purpose == "blind" for rating in study.rating_log):
            return Step("teachers", "done", f"{count:,} ratings")
        return Step("teachers", "to do", "", "Ask the teachers: probe-stats rate export" * ready)
    detail = ", ".join(f"{name} {scored[name]} of {count}" for name, count in issued.items())
    if outdated := outdated_slots(study):
        advice = "Issue new forms, and send them in place of the old: probe-stats rate export"
        return Step("teachers", "to do", f"{detail}; {outdated:,} out of date", advice * ready)
    if rating_changes(study, study.blind_ratings(study.versions())):
        detail += "; some predate a change of design"
    if scored.total() == issued.total():
        return Step("teachers", "done", detail)
    advice = "Collect the teachers' open sittings: probe-stats rate import FILE"
    if not scored.total():
        advice = (
            f"Send the teachers their forms in {study.forms}, one sitting at a time and without "
            "saying that texts were altered. Then: probe-stats rate import FILE"
        )
    return Step("teachers", "to do", detail, advice)


def _report(study: Study, scores: Step) -> Step:
    report = study.results / "report.html"
    advice = "Write the report: probe-stats analyze" * (scores.state == "done")
    if not report.exists():
        return Step("report", "to do", "", advice)
    records = [study.root / "study.toml", *study.root.glob("*.json*")]
    if max(path.stat().st_mtime for path in records) > report.stat().st_mtime:
        return Step("report", "to do", "older than the records", advice)
    return Step("report", "done", str(report))


def _week(study: Study, receipts: Sequence[Receipt]) -> int:
    records = [*study.essay_log, *study.deviation_log, *receipts[:1]]
    start = min((record.at for record in records), default=now())
    return max((datetime.fromisoformat(now()) - datetime.fromisoformat(start)).days, 0) // 7 + 1


def _checkpoints(study: Study, week: int, gates: list[JudgeGate], spent: Spend) -> list[Checkpoint]:
    taken = fallbacks_taken(study)

    def due(at: int, question: str, met: bool, fallback: str, advice: str) -> Checkpoint:
        if fallback in taken:
            return Checkpoint(at, question, "fallback taken")
        if fallback == "pairwise" and gates and all(g.state == "not applicable" for g in gates):
            return Checkpoint(at, question, "not applicable")
        if met:
            return Checkpoint(at, question, "go")
        return (
            Checkpoint(at, question, "no-go", advice)
            if week > at
            else Checkpoint(at, question, "open")
        )

    has_corpus, passed = study.freeze() is not None, _gate(study, gates).state == "done"
    english = "Move the main study to ASAP: probe-stats fallback english ASAP_FILE"
    tune = "Keep tuning the prompts until the end of week 8." * (week <= 8)
    pairwise = "Compare pairs in place of scores: probe-stats fallback pairwise"
    cut = "If scoring is unfinished, keep one judge and two calls: probe-stats fallback budget"
    question = "at most half the budget spent"
    if "budget" in taken:
        budget = Checkpoint(12, question, "fallback taken")
    elif spent.total > _SPEND_SHARE * spent.cap:  # spend never falls, so this need not wait
        budget = Checkpoint(12, question, "no-go", cut)
    else:
        budget = Checkpoint(12, question, "go" if week > 12 else "open")
    return [
        due(4, "a scored corpus is frozen", has_corpus, "english", english),
        due(6, "the judges pass the gate", passed, "pairwise", tune),
        due(8, "they pass after tuning", passed, "pairwise", pairwise),
        budget,
    ]
