"""The variants that the study's rewriter makes: what they will cost, and making one."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from probe_stats.collect.calls import Usage
from probe_stats.collect.judges.client import Client
from probe_stats.collect.llm import prices
from probe_stats.collect.llm.providers import Turn
from probe_stats.collect.llm.replies import ACTIONS
from probe_stats.collect.perturb.task import NoRewrite, Rewriter, Task
from probe_stats.collect.records import Variant, prompt_hash
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.variants.measure import variant_record


class Unanswered(Exception):
    """The server gave no answer. That says nothing of the variant, so no failure is recorded."""


class PromptSet:
    """Each is read once, so an edit during a run changes neither its requests nor its records."""

    def __init__(self, study: StudyFolder, name: str) -> None:
        self._study = study
        self._file = f"rewriting/{name}/{study.config.language}/{{}}.txt".format
        self._text = cache(lambda prompt: study.prompt(self._file(prompt)))

    def likely_cost(self, tasks: Iterable[Task]) -> float:
        """Write each first request without sending it."""
        rewriter, costs = self._study.config.rewriter, []

        def count(task: Task, messages: list[Turn], _attempt: int) -> str:
            essay = prices.likely_tokens(task.original)
            grown = task.sizer.length_ratio - 1 if task.sizer else 0
            sent = prices.likely_input(messages) + round(essay * grown)
            output = round(essay * (task.sizer or task.condition).length_ratio)
            costs.append(rewriter.cost(Usage(input=sent, output=output)) if rewriter else 0)
            raise NoRewrite

        for whole in tasks:
            sizer = None  # a combined condition's later steps work on a longer or a shorter text
            for step in (step for step in whole.condition.steps if not step.scripted):
                task = replace(whole, condition=step, sizer=sizer)
                step.make(replace(task, rewriter=Rewriter(self._text, partial(count, task))))
                sizer = step if step.resizes else sizer
        return sum(costs)

    def rewrite(self, client: Client, task: Task) -> Variant | Unanswered:
        """The variant is recorded here, so that a stop loses none that is under way."""
        made_by: dict[str, str] = {}  # empty, where only a combined condition's scripts ran again
        used = [step.name for step in task.condition.steps if not (step.scripted or step.files)]
        first_name = self._study.names.recorded("condition", task.name)

        def ask(messages: list[Turn], attempt: int) -> str:
            used.extend(["retry"] if messages[1:] else [])
            answer = client.rewrite(messages, *task.key, attempt, first_name)
            made_by["model"] = answer.model
            if answer.failure == "truncated":
                raise NoRewrite("perturb-cut-short")
            if answer.failure == "empty" or ACTIONS.get(answer.failure) == "failed":
                raise NoRewrite("perturb-no-text", cause=answer.failure)
            if answer.failure:
                raise Unanswered(answer.failure)
            return answer.text

        try:
            draft = task.condition.make(replace(task, rewriter=Rewriter(self._text, ask)))
        except Unanswered as cause:
            return cause
        inherited = task.earlier[-1].details.get("prompts", {}) if task.earlier else {}
        hashes = inherited | {self._file(name): prompt_hash(self._text(name)) for name in used}
        details = made_by | draft.details | made_by | {"prompts": hashes}  # the model comes first
        variant = variant_record(task, replace(draft, details=details), "rewriter")
        self._study.variant_log.append(variant)
        return variant
