"""Make the variants that a study lacks: the scripted ones first, then the rewriter's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from probe_stats.collect.calls import Usage
from probe_stats.collect.judges.client import REWRITER, Client
from probe_stats.collect.llm import prices
from probe_stats.collect.llm.ledger import SILENT, CallProgress, Ledger, Listener
from probe_stats.collect.llm.replies import ACTIONS
from probe_stats.collect.perturb.task import NoRewrite, Rewriter, Task
from probe_stats.collect.records import Variant, prompt_hash, text_hash
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import Message, joined, words
from probe_stats.study.corpus.clean import check_clean
from probe_stats.study.folder.calls import open_ledger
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


@dataclass(frozen=True)
class Perturbed:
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


@dataclass(frozen=True)
class _Job:
    condition: str
    task: Task


class _Unanswered(Exception):
    """The server gave no answer. That says nothing of the variant, so no failure is recorded."""


def forecast(study: StudyFolder, request: Request) -> Forecast:
    wanted, scripted, rewritten = _jobs(study, request)
    waiting = study.standing_by() if request.prompt_set == "A" and not request.essays else []
    held = study.variants()
    conditions = dict.fromkeys(c for _, c in wanted if c in study.config.probes)
    spare = [
        _Job(condition, task_for(study, essay, condition))
        for essay in waiting
        for condition in conditions
        if (essay.essay, condition) not in held
    ]
    cost, spare_cost = (_likely_cost(study, request, jobs) for jobs in (rewritten, spare))
    return Forecast(len(scripted), len(rewritten), cost, len(waiting), spare_cost)


def make_variants(study: StudyFolder, request: Request, listener: Listener = SILENT) -> Perturbed:
    """Each variant is recorded as it is made, and a recorded reply is never paid for again."""
    made: list[Variant] = []
    unanswered: Counter[str] = Counter()
    failed, blocked = 0, ""
    reread(study, listener)
    with open_ledger(study, listener) as ledger:
        wanted, scripted, rewritten = _jobs(study, request)
        check_clean(job.task.essay for job in (*scripted, *rewritten))
        client = None
        if rewritten:
            _likely_cost(study, request, rewritten)  # a faulty prompt shows before any call
            try:
                client = _client(study, ledger)
            except InputError as cause:
                blocked = Message("perturb-blocked", n=f"{len(rewritten):,}", cause=cause)
                rewritten = []

        if n := _outdated(study, rewritten):
            listener.notify(Message("call-new-prompt", n=f"{n:,}"))
        again = [(job.task.essay.essay, job.condition) for job in (*scripted, *rewritten)]
        for note in record_remakes(study, again):
            listener.notify(note)

        def finish(result: Variant | _Unanswered) -> None:
            nonlocal failed
            if isinstance(result, Variant):
                made.append(result)
            else:
                unanswered[str(result)] += 1
            failed += not isinstance(result, Variant) or result.status == "failed"
            finished, total = len(made) + unanswered.total(), len(scripted) + len(rewritten)
            listener.on_progress(CallProgress(finished, total, failed, ledger.spent))

        for variant in _script(study, scripted):
            finish(variant)
        if client:
            client.preflight()
            prompts = _Prompts(study, request)
            calls = [partial(_rewrite, study, client, prompts, job) for job in rewritten]
            with ledger.fan_out([(client.judge.concurrency, calls)]) as results:
                for result in results:
                    finish(result)
    return Perturbed(wanted, made, unanswered, blocked)


def _jobs(
    study: StudyFolder, request: Request
) -> tuple[list[tuple[str, str]], list[_Job], list[_Job]]:
    """In the order of the essays, so that a stop leaves whole essays and not whole conditions."""
    check_conditions(study)
    check_unchanged(study)
    wanted, essays = _wanted(study, request), study.sample()
    missing = set(pending(study, request.prompt_set, request.conditions, request.redo))
    history: dict[tuple[str, str], list[Variant]] = defaultdict(list)
    for variant in study.variant_history():
        history[variant.essay, variant.condition].append(variant)
    decisions, others = study.decisions(), list(essays.values())
    scripted: list[_Job] = []
    rewritten: list[_Job] = []
    for name, condition in filter(missing.__contains__, wanted):
        task = task_for(study, essays[name], condition)
        earlier, objection = history[name, condition], ""
        if earlier and not task.condition.scripted:
            review = decisions.get((name, condition, text_hash(earlier[-1].text)))
            objection = "\n".join(earlier[-1].problems) or _objection(study, review)
        first_name = study.names.recorded("condition", condition)
        seed = f"{study.config.seed}/{name}/{first_name}/{len(earlier)}"
        task = replace(task, seed=seed, earlier=earlier, objection=objection, others=others)
        job = _Job(condition, task)
        (scripted if task.condition.scripted else rewritten).append(job)
    return wanted, scripted, rewritten


def _outdated(study: StudyFolder, jobs: list[_Job]) -> int:
    """How many of these were made before, at today's dose, but from another prompt."""
    new = {(j.task.essay.essay, j.condition): j.task for j in jobs if not j.task.earlier}
    return len(
        {
            (old.essay, old.condition)
            for old in study.variant_log
            if (task := new.get((old.essay, old.condition))) and "prompts" in old.details
            if (old.original_hash, old.details["dose"])
            == (text_hash(task.original), task.condition.settings)
        }
    )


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


def _script(study: StudyFolder, jobs: list[_Job]) -> Iterator[Variant]:
    for start in range(0, len(jobs), _BATCH):
        batch = []
        for job in jobs[start : start + _BATCH]:
            draft = job.task.condition.make(job.task)
            draft = replace(draft, details={"seed": job.task.seed, **draft.details})
            batch.append(variant_record(job.task, job.condition, draft, "script"))
        study.variant_log.append(*batch)
        yield from batch


def _client(study: StudyFolder, ledger: Ledger) -> Client:
    if study.config.rewriter is None:
        raise InputError("perturb-no-rewriter")
    check_judges(study.config)
    return Client(ledger, REWRITER, study.config.rewriter)


class _Prompts:
    """Each is read once, so an edit during a run changes neither its requests nor its records."""

    def __init__(self, study: StudyFolder, request: Request) -> None:
        self._file = f"rewriting/{request.prompt_set}/{study.config.language}/{{}}.txt".format
        self.text = cache(lambda name: study.prompt(self._file(name)))

    def hashes(self, names: Iterable[str]) -> dict[str, str]:
        return {self._file(name): prompt_hash(self.text(name)) for name in names}


def _rewrite(
    study: StudyFolder, client: Client, prompts: _Prompts, job: _Job
) -> Variant | _Unanswered:
    models: list[str] = []
    first_name = study.names.recorded("condition", job.condition)
    used = [step.name for step in job.task.condition.steps if not (step.scripted or step.files)]

    def ask(messages: list[dict[str, str]], attempt: int) -> str:
        used.extend(["retry"] if messages[1:] else [])
        answer = client.rewrite(messages, job.task.essay.essay, job.condition, attempt, first_name)
        models.append(answer.model)
        if answer.failure == "truncated":
            raise NoRewrite("perturb-cut-short")
        if answer.failure == "empty" or ACTIONS.get(answer.failure) == "failed":
            raise NoRewrite("perturb-no-text", cause=answer.failure)
        if answer.failure:
            raise _Unanswered(answer.failure)
        return answer.text

    task = replace(job.task, rewriter=Rewriter(prompts.text, ask))
    try:
        draft = task.condition.make(task)
    except _Unanswered as cause:
        return cause
    if models:  # none, where only a combined condition's scripts ran again
        draft = replace(draft, details={"model": "", **draft.details} | {"model": models[-1]})
    inherited = task.earlier[-1].details.get("prompts", {}) if task.earlier else {}
    draft = replace(draft, details=draft.details | {"prompts": inherited | prompts.hashes(used)})
    variant = variant_record(task, job.condition, draft, "rewriter")
    study.variant_log.append(variant)
    return variant


def _likely_cost(study: StudyFolder, request: Request, jobs: list[_Job]) -> float:
    """Write each first request without sending it."""
    price = study.config.rewriter.price if study.config.rewriter else None
    prompt, costs = _Prompts(study, request).text, []

    def count(task: Task, before: float, messages: list[dict[str, str]], _attempt: int) -> str:
        essay = prices.likely_input([{"role": "assistant", "content": task.original}])
        sent = prices.likely_input(messages) + round(essay * (before - 1))
        output = round(essay * (task.sizer or task.condition).length_ratio)
        costs.append(prices.cost(Usage(input=sent, output=output), price))
        raise NoRewrite

    for job in jobs:
        sizer = None  # a combined condition's later steps work on a longer or a shorter text
        for step in (s for s in job.task.condition.steps if not s.scripted):
            task = replace(job.task, condition=step, sizer=sizer)
            counter = Rewriter(prompt, partial(count, task, sizer.length_ratio if sizer else 1))
            step.make(replace(task, rewriter=counter))
            sizer = step if step.resizes else sizer
    return sum(costs)
