"""The sham: other words at the same length, which shows what rewriting alone does to a score."""

from probe_stats.perturb.length import check_length, targets
from probe_stats.perturb.rewriting import rewrite
from probe_stats.perturb.task import Check, Draft, Task

_LEAST_REWORDED = 0.1


def make(task: Task) -> Draft:
    return rewrite(task, "paraphrase", dose, targets(task))


def dose(task: Task, text: str) -> Check:
    before, after = set(task.language.phrases(task.original)), task.language.phrases(text)
    new = sum(phrase not in before for phrase in after) / max(len(after), 1)
    length = check_length(task, text)
    return Check(
        "dose",
        length.passed and new >= _LEAST_REWORDED,
        f"{length.en} New wording: {new:.1%}; the dose is at least {_LEAST_REWORDED:.0%}.",
        f"{length.zh}新措辞占 {new:.1%}，要求至少 {_LEAST_REWORDED:.0%}。",
    )
