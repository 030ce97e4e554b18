"""Make the variants that a study lacks: the scripted ones first, then the rewriter's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from probe_stats.collect.calls import REWRITER
from probe_stats.collect.judges.client import Client, advice_on
from probe_stats.collect.llm.ledger import SILENT, Ledger, Listener
from probe_stats.collect.perturb.rewriting import ATTEMPTS
from probe_stats.collect.perturb.task import Task
from probe_stats.collect.records import Variant, text_hash
from probe_stats.core.errors import InputError, ProbeStatsError, Stopped
from probe_stats.core.messages import Message, code_of, joined, words
from probe_stats.core.outcome import Outcome
from probe_stats.study.corpus.clean import check_clean
from probe_stats.study.folder.calls import open_ledger, spend
from probe_stats.study.folder.records import Review
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.deviations import record_remakes
from probe_stats.study.register.register import check_unchanged
from probe_stats.study.review.checklist import load_checklist
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.reread import reread
from probe_stats.study.variants.measure import (
    check_conditions,
    pending,
    planned,
    task_for,
    variant_record,
)
from probe_stats.study.variants.rewriter import PromptSet, Unanswered
from probe_stats.study.variants.summary import summarise, summary_outcome

_BATCH = 50  # scripted variants to one write


@dataclass(frozen=True)
class Request:
    """Which variants to make. `essays` keeps to that many, drawn by the seed, for a pilot."""

    conditions: Sequence[str] | None = None
    prompt_set: str = "A"
    redo: bool = False
    essays: int | None = None


@dataclass(frozen=True)
class Forecast:
    scripted: int
    rewrites: int
    likely_cost: float  # if every call meets its dose at once
    reserves: int = 0  # essays that may yet join the sample
    reserve_cost: float = 0  # of their rewrites, if all of them do

    def outcome(self, study: StudyFolder) -> Outcome:
        currency = study.config.budget.currency
        rewrites = self.rewrites if study.config.rewriter else 0
        said = [
            Message("perturb-forecast", scripted=f"{self.scripted:,}", rewrites=f"{rewrites:,}")
        ]
        if rewrites:
            cost, retries = f"{self.likely_cost:.2f}", ATTEMPTS - 1
            said += [Message("perturb-likely-cost", cost=cost, currency=currency, retries=retries)]
        if self.reserve_cost:
            cost = f"{self.reserve_cost:.2f}"
            said += [Message("freeze-reserve-cost", n=self.reserves, cost=cost, currency=currency)]
        outcome = Outcome([*said, Message("perturb-dry-run", spent=spend(study).line)])
        if rewrites < self.rewrites:
            why = Message("perturb-no-rewriter")
            outcome.notes.append(Message("perturb-blocked", n=f"{self.rewrites:,}", cause=why))
        return outcome


@dataclass(frozen=True)
class Perturbed:
    request: Request
    wanted: list[tuple[str, str]]  # the essays and conditions asked for, made now or before
    made: list[Variant]
    unanswered: Counter[str]  # causes for which the next run will ask again
    blocked: str  # why the rewriter's variants could not be started

    @property
    def failed(self) -> int:
        return sum(variant.status != "ok" for variant in self.made)

    def check_complete(self) -> None:
        if self.blocked:
            raise InputError(self.blocked)
        self.check_answered()

    def check_answered(self) -> None:
        if lost := self.unanswered.total():
            raise Stopped("perturb-unanswered", n=f"{lost:,}", causes=list(self.unanswered))

    def outcome(self, study: StudyFolder) -> Outcome:
        request, rows = self.request, summarise(study, self.wanted)
        outcome = summary_outcome(study, rows)
        usable = len(self.made) - self.failed
        outcome.said += [Message("perturb-made", n=f"{usable:,}", spent=spend(study).line)]
        if any(row.failed or row.rejected for row in rows):
            # With the same limits, or the advice would pay for every essay and condition.
            redo = Message(
                "perturb-redo",
                conditions=",".join(request.conditions or ()),
                prompt_set=request.prompt_set.removeprefix("A"),
                n=request.essays or "",
            )
            outcome.notes.append(redo)
        causes = {code_of(why) for row in rows for one in row.failed for why in one.problems}
        if "perturb-cut-short" in causes and (rewriter := study.config.rewriter):
            outcome.notes.append(advice_on("truncated", REWRITER, rewriter))
        try:
            self.check_complete()
        except ProbeStatsError as error:
            return outcome + Outcome.of_error(error)
        if not request.essays and (more := pending(study, request.prompt_set, request.conditions)):
            outcome.notes.append(Message("perturb-reserves", n=len({essay for essay, _ in more})))
        if usable and study.freeze() and not request.essays:
            outcome.next.append(Message("variants-next"))
        elif usable and request.essays:
            outcome.next.append(Message("perturb-pilot-next", n=request.essays))
        return outcome


def forecast(study: StudyFolder, request: Request) -> Forecast:
    wanted, scripted, rewritten = _tasks(study, request)
    waiting = study.standing_by() if request.prompt_set == "A" and not request.essays else []
    held, probes = study.variants(), study.config.probes
    conditions = dict.fromkeys(name for _, name in wanted if name in probes)
    spare = [task_for(study, e, c) for e in waiting for c in conditions if (e.essay, c) not in held]
    cost = PromptSet(study, request.prompt_set).likely_cost
    return Forecast(len(scripted), len(rewritten), cost(rewritten), len(waiting), cost(spare))


def make_variants(study: StudyFolder, request: Request, listener: Listener = SILENT) -> Perturbed:
    """Each variant is recorded as it is made, and a recorded reply is never paid for again."""
    made: list[Variant] = []
    unanswered: Counter[str] = Counter()
    prompts, client, blocked = PromptSet(study, request.prompt_set), None, ""
    reread(study, listener)
    with open_ledger(study, listener) as ledger:
        wanted, scripted, rewritten = _tasks(study, request)
        prompts.likely_cost(rewritten)  # a faulty prompt shows before any call
        try:
            client = _client(study, ledger) if rewritten else None
        except InputError as cause:
            blocked = Message("perturb-blocked", n=f"{len(rewritten):,}", cause=cause)
            rewritten = []
        if n := _outdated(study, rewritten):
            listener.notify(Message("call-new-prompt", n=f"{n:,}"))
        for note in record_remakes(study, [task.key for task in (*scripted, *rewritten)]):
            listener.notify(note)
        count = ledger.counter(len(scripted) + len(rewritten))

        def finish(result: Variant | Unanswered) -> None:
            if isinstance(result, Variant):
                made.append(result)
            else:
                unanswered[str(result)] += 1
            count(not isinstance(result, Variant) or result.status == "failed")

        for variant in _script(study, scripted):
            finish(variant)
        if client:
            client.preflight()
            jobs = [partial(prompts.rewrite, client, task) for task in rewritten]
            ledger.fan_out([(client.judge.concurrency, jobs)], finish)
    return Perturbed(request, wanted, made, unanswered, blocked)


def _tasks(
    study: StudyFolder, request: Request
) -> tuple[list[tuple[str, str]], list[Task], list[Task]]:
    """In the order of the essays, so that a stop leaves whole essays and not whole conditions."""
    check_conditions(study)
    check_unchanged(study)
    if request.essays and request.prompt_set == "A":
        with suppress(Stopped):  # without other essays, it tries a few of the sample
            study = study.for_pilot()
    wanted, essays = _wanted(study, request), study.sample()
    missing = set(pending(study, request.prompt_set, request.conditions, request.redo))
    history: dict[tuple[str, str], list[Variant]] = defaultdict(list)
    for variant in study.variant_history():
        history[variant.essay, variant.condition].append(variant)
    decisions = study.decisions()
    others = [essay for essay in essays.values() if not essay.asides]  # one may lend its text
    scripted: list[Task] = []
    rewritten: list[Task] = []
    for name, condition in filter(missing.__contains__, wanted):
        task = task_for(study, essays[name], condition)
        earlier, objection = history[name, condition], ""
        if earlier and not task.condition.scripted:
            review = decisions.get((name, condition, text_hash(earlier[-1].text)))
            objection = "\n".join(earlier[-1].problems) or _objection(study, review)
        first_name = study.names.recorded("condition", condition)
        seed = f"{study.config.seed}/{name}/{first_name}/{len(earlier)}"
        task = replace(task, seed=seed, earlier=earlier, objection=objection, others=others)
        (scripted if task.condition.scripted else rewritten).append(task)
    check_clean(task.essay for task in (*scripted, *rewritten))
    return wanted, scripted, rewritten


def _outdated(study: StudyFolder, tasks: list[Task]) -> int:
    """How many of these were made before, at today's dose, but from another prompt."""
    new = {t.key: (text_hash(t.original), t.condition.settings) for t in tasks if not t.earlier}
    rewritten = (old for old in study.variant_log if "prompts" in old.details)
    before = ((v.key, (v.original_hash, v.details["dose"])) for v in rewritten)
    return len({key for key, terms in before if new.get(key) == terms})


def _wanted(study: StudyFolder, request: Request) -> list[tuple[str, str]]:
    if not study.sample():
        check_clean(study.essays().values())
        raise InputError("perturb-no-essays")
    if request.prompt_set != "A" and study.freeze() is None:
        raise InputError("perturb-b-unfrozen")
    wanted = planned(study, request.prompt_set, request.conditions)
    if not wanted and request.prompt_set != "A":
        raise InputError("perturb-b-scripted")
    drawn = study.pilot_essays({name for name, _ in wanted}, request.essays)
    return [key for key in wanted if key[0] in drawn]


def _objection(study: StudyFolder, review: Review | None) -> str:
    """A rejection in words that the rewriter can act on."""
    lines: list[str] = [Message("dose-rejected")]
    if review:
        criteria = load_checklist(study, study.config.language).criteria
        missed = [item.label for item in criteria if item.key in review.failed_items]
        lines += [*(Message("dose-not-met", item=label) for label in missed), review.note]
    return words(joined(lines, "line"), study.config.language)


def _script(study: StudyFolder, tasks: list[Task]) -> Iterator[Variant]:
    for start in range(0, len(tasks), _BATCH):
        batch = []
        for task in tasks[start : start + _BATCH]:
            draft = task.condition.make(task)
            draft = replace(draft, details={"seed": task.seed, **draft.details})
            batch.append(variant_record(task, draft, "script"))
        study.variant_log.append(*batch)
        yield from batch


def _client(study: StudyFolder, ledger: Ledger) -> Client:
    if study.config.rewriter is None:
        raise InputError("perturb-no-rewriter")
    check_judges(study.config)
    return Client(ledger, REWRITER, study.config.rewriter)
