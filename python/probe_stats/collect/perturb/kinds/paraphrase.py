"""The sham: other words at the same length, which shows what rewriting alone does to a score."""

from probe_stats.collect.perturb.rewriting import Rewritten
from probe_stats.collect.perturb.task import Task, VariantCheck
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.core.messages import Message

_LEAST_REWORDED = 0.1


@PERTURBATIONS.add("paraphrase")
class Paraphrase(Rewritten):
    def check(self, task: Task, text: str) -> VariantCheck:
        before, after = set(task.language.phrases(task.original)), task.language.phrases(text)
        new = sum(phrase not in before for phrase in after) / max(len(after), 1)
        length = super().check(task, text)
        share, least = f"{new:.1%}", f"{_LEAST_REWORDED:.0%}"
        said = Message("dose-paraphrase", length=length.message, share=share, least=least)
        return VariantCheck("dose", length.passed and new >= _LEAST_REWORDED, said)
