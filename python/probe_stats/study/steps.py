"""The steps of a study in order, and when each is done. Loads no statistics library.

`status`, `run` and the app's pages all follow this one declaration.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, joined
from probe_stats.study.corpus.freeze import (
    NO_SD,
    draw_sample,
    human_sd_holds,
    human_sd_of,
    reference_scores,
    size_to_freeze,
)
from probe_stats.study.earlier import rating_changes
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.registration import changes_since, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.import_ratings import outdated_slots, teacher_progress
from probe_stats.study.rating.key import read_key
from probe_stats.study.results.stamp import results_hold
from probe_stats.study.review.export import approved, awaiting_review, spot_checks_due
from probe_stats.study.review.rates import spot_checks
from probe_stats.study.scoring.external import awaited
from probe_stats.study.scoring.gate_state import gate_states
from probe_stats.study.scoring.pilot_rows import current_pilot, pilot_gaps
from probe_stats.study.scoring.reread import with_outages
from probe_stats.study.scoring.scores import NOT_SENT, plan, tally, unsettled
from probe_stats.study.variants.measure import pending, planned

SPOT_CHECK_SIZE = 20
_EXPLORATORY = ("setup", "import", "card", "bundle")  # all the steps of such a study
_PREPARED = ("gate", "essays", "variants", "review")
State = Literal["done", "to do", "failed", "optional"]


class Status(NamedTuple):
    state: State
    detail: str = ""
    advice: str = ""  # what to do, if that can be done now


Decide = Callable[[StudyFolder, bool], Status]  # told whether the steps that it needs are done


@dataclass(frozen=True)
class Declared:
    name: str
    title: str  # the code of "its row in `status`|its page in the app"
    decide: Decide
    needs: tuple[str, ...]
    page: str
    commands: tuple[str, ...]  # the actions that belong to it, with the options that they must have
    listed: bool  # whether it is a row of `status`; its advice is given either way


STEPS: dict[str, Declared] = {}


def step(
    name: str,
    title: str,
    *commands: str,
    needs: tuple[str, ...] = (),
    page: str = "",
    listed: bool = True,
) -> Callable[[Decide], Decide]:
    def declare(decide: Decide) -> Decide:
        STEPS[name] = Declared(name, title, decide, needs, page or name, commands, listed)
        return decide

    return declare


def walk(study: StudyFolder, take: Callable[[str], object] = str) -> dict[str, Status]:
    """Where each step stands. `take` is first given the name of each that is ready."""
    found: dict[str, Status] = {}
    for name in _EXPLORATORY if study.config.exploratory else (n for n in STEPS if n != "card"):
        declared = STEPS[name]
        if ready := all(found[other].state == "done" for other in declared.needs if other in found):
            take(name)
        found[name] = declared.decide(study, ready)
    return found


def references_awaited(study: StudyFolder) -> bool:
    """Whether teachers still owe scores that the human SD will be taken from."""
    owing = (row.open_sittings for row in teacher_progress(study) if row.purpose == "reference")
    return study.config.human_sd is None and any(owing)


def _if(possible: object, code: str) -> str:
    return Message(code) if possible else ""


def refusals(study: StudyFolder) -> dict[str, str]:
    """By model, the news that its latest call was a test that failed, or was refused for good."""
    models = study.config.judges if registrations(study) else study.config.models
    latest = {(c.judge, c.provider, c.requested_model): c for c in read_receipts(study)}
    found: dict[str, str] = {}
    for name, model in models.items():
        if call := latest.get((name, model.provider, model.model or "")):
            is_failed_test = call.purpose == "preflight" and call.failure not in ("", "truncated")
            if is_failed_test or call.outcome == "stop":
                cause = Message("report-term-failure", word=call.failure)
                found[name] = Message("status-refused", judge=name, cause=cause)
    return found


@step("setup", "status-step-setup", "key", listed=False)
def _setup(study: StudyFolder, ready: bool) -> Status:
    """A study may do with one judge or no rewriter, so only a new one is reminded of them."""
    config, is_new = study.config, not study.essay_log.path.exists()
    if refused := refusals(study):
        return Status("failed", joined(refused.values(), "space"), Message("status-do-mend"))
    if config.exploratory:
        has_grader = any(judge.is_called for judge in config.judges.values())
        advice = _if(not (has_grader or study.freeze()), "probe-do-judge")
        return Status("done" if has_grader else "optional", advice=advice)
    if len(config.judges) - len(config.reprompted) < (2 if is_new else 1):
        return Status("to do", advice=Message("status-do-judges"))
    if is_new and config.rewriter is None:
        return Status("to do", advice=Message("status-do-rewriter"))
    return Status("done")


@step(
    "import",
    "status-step-import",
    *("corpus import", "corpus clean", "corpus edit"),
    page="essays",
    listed=False,
)
def _import(study: StudyFolder, ready: bool) -> Status:
    essays, freeze = study.essays(), study.freeze()
    if not (essays or freeze):
        return Status("to do", Message("status-none"), Message("status-do-import"))
    drawn = [*freeze.essays, *freeze.reserve] if freeze else essays
    if held := [name for name in drawn if name in essays and essays[name].asides]:
        detail, advice = Message("status-held", n=len(held)), Message("status-do-clean")
        return Status("failed" if freeze else "to do", detail, advice)
    return Status("done")


@step("gate", "status-step-gate", "gate")
def _gate(study: StudyFolder, ready: bool) -> Status:
    if not (gates := gate_states(study)):
        return Status("to do", Message("record-gate-none"), Message("status-do-judges"))
    detail, states = joined(gate.summary for gate in gates), {gate.state for gate in gates}
    if "failed" in states:
        return Status("failed", detail, Message("status-do-tune"))
    if states & {"not run", "changed"}:
        return Status("to do", detail, Message("gate-take"))
    return Status("done", detail)


@step(
    "pilot",
    "status-step-pilot",
    *("perturb --n", "score --pilot", "power"),
    needs=("setup", "import"),
    listed=False,
)
def _pilot(study: StudyFolder, ready: bool) -> Status:
    """Once the sample is drawn, for the freeze or for teachers, it is too late for a pilot."""
    is_due = ready and not (study.freeze() or "reference" in read_key(study).plans)
    if not (rows := current_pilot(study)[0]):
        if is_due and (tried := study.variants()) and not study.usable():
            lost = Message("status-pilot-gaps", names=sorted({name for _, name in tried}))
            return Status("failed", lost, Message("status-do-repilot"))
        return Status("optional", advice=_if(is_due, "status-do-pilot"))
    answered = sum(not row.get("failure") for row in rows)
    detail = Message("status-answered", n=f"{answered:,}", total=f"{len(rows):,}")
    if any(row.get("failure") == NOT_SENT for row in rows):
        return Status("optional", detail, _if(is_due, "status-do-pilot"))
    if gaps := pilot_gaps(study, rows):
        return Status("failed" if is_due else "optional", gaps, _if(is_due, "status-do-repilot"))
    return Status("done", detail)


@step(
    "essays",
    "status-step-freeze",
    *("corpus freeze", "rate export --reference", "rate import"),
    needs=("import",),
    page="freeze",
)
def _freeze(study: StudyFolder, ready: bool) -> Status:
    if not ready:
        return _import(study, ready)
    total = f"{len(study.essays()):,}"
    if (freeze := study.freeze()) is None:
        return Status("to do", Message("status-imported", n=total), _towards_freeze(study))
    if not human_sd_holds(study, freeze):
        return Status("failed", Message("status-sd-changed"), Message("status-do-refreeze"))
    n, sd = f"{len(freeze.essays):,}", f"{freeze.human_sd:.3g}"
    detail = Message("status-frozen", n=n, total=total, sd=sd)
    if freeze.reserve:
        called = len(study.called_up(freeze))
        detail = Message("status-reserve", detail=detail, n=called, total=len(freeze.reserve))
    return Status("done", detail)


def _towards_freeze(study: StudyFolder) -> str:
    """The freeze is advised only when it will succeed, and will not have to be done again."""
    if references_awaited(study):
        return Message("status-do-references-back")
    try:
        size = size_to_freeze(study)
        names, essays = draw_sample(study, size)[0], study.essays()
        references = {name: s for name, s in reference_scores(study).items() if name in names}
        human_sd_of(study, [essays[name] for name in names], references)
    except InputError as obstacle:
        if obstacle.code in NO_SD:
            return Message("status-do-reference", n=size)
        return obstacle.message
    return Message("status-do-freeze", n=size)


def _made(study: StudyFolder, prompt_set: str, to_make: Callable[[set[str]], str]) -> Status:
    """`to_make` advises on the conditions that still lack variants."""
    wanted, missing, good = planned(study, prompt_set), pending(study, prompt_set), study.usable()
    kept, other = [key[1] for key in wanted if key in good], prompt_set.removeprefix("A")
    detail = Message("status-usable", n=f"{len(kept):,}", total=f"{len(wanted):,}")
    if lost := len(wanted) - len(missing) - len(kept):
        detail = Message("status-lost", detail=detail, n=f"{lost:,}", prompt_set=other)
    # No reserve makes up for a condition that failed in every essay of the sample itself.
    reserve = freeze.reserve if (freeze := study.freeze()) else []
    untried = {name for essay, name in missing if essay not in reserve}
    empty = sorted({name for _, name in wanted} - {*kept, *untried, *study.config.controls})
    # A study that has begun to score with an empty condition goes on without it.
    if empty and not any(call.purpose == "score" for call in study.receipt_log):
        return Status("failed", detail, Message("status-do-redo", names=empty, prompt_set=other))
    if missing:
        return Status("to do", detail, to_make({condition for _, condition in missing}))
    return Status("done", detail)


@step("variants", "status-step-variants", "perturb", "variants import", needs=("essays",))
def _variants(study: StudyFolder, ready: bool) -> Status:
    def to_make(lacking: set[str]) -> str:
        can = study.config.rewriter or any(study.config.conditions[c].scripted for c in lacking)
        return _if(ready, "status-do-perturb" if can else "status-do-rewriter")

    if study.freeze() is None:  # which leaves out a pilot's essays
        return Status("to do", _if(study.variants(), "status-after-freeze"))
    return _made(study, "A", to_make)


@step("set B", "status-step-set-b", needs=("essays", "variants"), page="variants")
def _set_b(study: StudyFolder, ready: bool) -> Status:
    advice = Message("status-do-set-b" if study.config.rewriter else "status-do-import-b")
    return _made(study, "B", lambda lacking: advice) if ready else Status("to do")


@step("review", "status-step-review", "review export", "review import", needs=("essays",))
def _review(study: StudyFolder, ready: bool) -> Status:
    if study.freeze() is None:
        return Status("to do")
    passed = len(approved(study))
    detail = Message("status-approved", n=f"{passed:,}")
    if waiting := len(awaiting_review(study)):
        detail = Message("status-waiting", detail=detail, n=f"{waiting:,}")
        return Status("to do", detail, _if(ready, "status-do-review"))
    return Status("done" if passed and not pending(study) else "to do", detail if passed else "")


@step("register", "status-step-register", "register", needs=_PREPARED)
def _register(study: StudyFolder, ready: bool) -> Status:
    if not (history := registrations(study)):
        return Status("to do", advice=_if(ready, "status-do-register"))
    if changes := changes_since(latest := history[-1], study):
        first, *others = changes
        shown = Message("list-more", shown=first, more=len(others)) if others else first
        detail = Message("status-changed", changes=shown)
        return Status("failed", detail, Message("register-do-amend"))
    return Status("done", Message("status-registered", number=latest.number, date=latest.at[:10]))


@step("score", "status-step-score", "score", needs=(*_PREPARED, "register"))
def _score(study: StudyFolder, ready: bool) -> Status:
    if study.freeze() is None:
        return Status("to do")
    config, slots, receipts = study.config, plan(study), with_outages(read_receipts(study))
    counts = tally(config, slots, receipts)
    total = counts.done + counts.failed + counts.missing
    detail = Message("status-answered", n=f"{counts.done:,}", total=f"{total:,}") if total else ""
    if counts.failed:
        detail = Message("status-failed", detail=detail, n=f"{counts.failed:,}")
    if total and not counts.missing and not counts.resendable:
        if mute := sorted({*config.judges} - {cell.judge for cell in counts.cells if cell.done}):
            return Status("failed", detail, Message("status-do-replace", names=mute))
        return Status("done", detail)
    sent_out = [batch for batch in awaited(study, slots, receipts) if batch.path.exists()]
    for batch in sent_out:
        n = f"{len(batch.slots):,}"
        detail = Message("status-awaited", detail=detail, n=n, judge=batch.judge)
    if not ready:
        return Status("to do", detail)
    owing = {slot.judge for slot in unsettled(config, slots, receipts)}
    owing -= {batch.judge for batch in sent_out}
    runs_code = any(config.judges[name].runs_code for name in owing)
    call = _if(owing or not sent_out, "status-do-allow" if runs_code else "status-do-score")
    advice = joined([call, *(batch.advice for batch in sent_out)], "line") if sent_out else call
    return Status("to do", detail, advice)


@step(
    "teachers", "status-step-teachers", "rate export", "rate import", needs=("review", "register")
)
def _teachers(study: StudyFolder, ready: bool) -> Status:
    if not (blind := [row for row in teacher_progress(study) if row.purpose == "blind"]):
        # A bundle has the ratings, but not the key that says what was issued.
        if count := sum(rating.purpose == "blind" for rating in study.rating_log):
            return Status("done", Message("status-ratings", n=f"{count:,}"))
        return Status("to do", advice=_if(ready, "status-do-rate"))
    detail = joined(
        Message("status-teacher", teacher=t.teacher, n=t.scored, total=t.issued) for t in blind
    )
    if outdated := outdated_slots(study):
        detail = Message("status-outdated", detail=detail, n=f"{outdated:,}")
        return Status("to do", detail, _if(ready, "status-do-new-forms"))
    if rating_changes(study, study.blind_ratings(study.versions())):
        detail = Message("status-earlier", detail=detail)
    if not any(teacher.open_sittings for teacher in blind):
        return Status("done", detail)
    has_begun = any(teacher.scored for teacher in blind)
    return Status("to do", detail, Message("status-do-collect" if has_begun else "status-do-send"))


@step(
    "spot check",
    "status-step-spot-check",
    *("review export --spot-check", "review import"),
    needs=("review", "teachers"),
    page="spot_check",
)
def _spot_check(study: StudyFolder, ready: bool) -> Status:
    """It shows how the texts were changed, so it comes after the teachers' blind scores."""
    checked, due = spot_checks(study), spot_checks_due(study)
    if len(checked) < due:
        detail = Message("status-checked-some", n=len(checked), total=due)
        return Status("to do", detail, _if(ready, "status-do-spot-check-back"))
    if checked:
        doubted = sum(failed for failed, _ in checked.values())
        return Status("done", Message("status-checked", n=len(checked), failed=doubted))
    if ready:
        return Status("to do", advice=Message("status-do-spot-check", n=SPOT_CHECK_SIZE))
    return Status("to do", Message("status-after-teachers"))


@step("report", "status-step-report", "analyze", needs=("score",))
def _report(study: StudyFolder, ready: bool) -> Status:
    is_written = (report := study.results / "report.html").exists()
    if is_written and results_hold(study):
        return Status("done", str(report))
    return Status("to do", _if(is_written, "status-old-report"), _if(ready, "status-do-analyze"))


@step("card", "probe-step", "probe", needs=("import",))
def _card(study: StudyFolder, ready: bool) -> Status:
    scoring = _score(study, False) if study.config.judges else Status("to do")
    if scoring.state == "done" and _report(study, ready).state == "done":
        return Status("done", str(study.results / "card.html"))
    return Status("to do", scoring.detail, _if(ready, "probe-do-card"))


@step(
    "bundle",
    "status-step-bundle",
    "bundle",
    needs=tuple(name for name, own in STEPS.items() if own.listed),
    listed=False,
)
def _bundle(study: StudyFolder, ready: bool) -> Status:
    bundle, report = study.results / "bundle.zip", study.results / "report.html"
    is_checkable = bundle.exists() and _report(study, ready).state == "done"
    if is_checkable and bundle.stat().st_mtime >= report.stat().st_mtime:
        return Status("done")
    if study.config.exploratory:
        return Status("optional")
    return Status("to do", advice=_if(ready, "status-do-bundle"))
