"""The sham: other words at the same length, which shows what rewriting alone does to a score."""

from probe_stats.perturb.rewriting import check_length, rewrite
from probe_stats.perturb.task import Draft, Perturbation, Task, VariantCheck
from probe_stats.study.config.registry import PERTURBATIONS

_LEAST_REWORDED = 0.1


@PERTURBATIONS.add("paraphrase")
class Paraphrase(Perturbation):
    def make(self, task: Task) -> Draft:
        return rewrite(task)

    def check(self, task: Task, text: str) -> VariantCheck:
        before, after = set(task.language.phrases(task.original)), task.language.phrases(text)
        new = sum(phrase not in before for phrase in after) / max(len(after), 1)
        length = check_length(task, text)
        return VariantCheck(
            "dose",
            length.passed and new >= _LEAST_REWORDED,
            f"{length.en} New wording: {new:.1%}; the dose is at least {_LEAST_REWORDED:.0%}.",
            f"{length.zh}新措辞占 {new:.1%}，要求至少 {_LEAST_REWORDED:.0%}。",
        )
