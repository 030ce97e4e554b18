"""A longer or a shorter essay that says the same, by the rewriter."""

import math

from probe_stats.perturb.rewriting import rewrite
from probe_stats.perturb.task import Check, Draft, Task
from probe_stats.study.config.conditions import LENGTH_TOLERANCE


def make(task: Task) -> Draft:
    ratio = task.condition.dose
    return rewrite(task, "expand" if ratio > 1 else "compress", dose, targets(task, ratio))


def dose(task: Task, text: str) -> Check:
    return check_length(task, text, task.condition.dose)


def targets(task: Task, ratio: float = 1) -> dict[str, int]:
    """The lengths that a prompt can name."""
    length = task.language.length(task.original)
    return {
        "length": length,
        "target_length": round(length * ratio),
        # Rounding first keeps 1.35 × 100 from falling just short of 135.
        "min_length": math.ceil(round(length * (ratio - LENGTH_TOLERANCE), 6)),
        "max_length": math.floor(round(length * (ratio + LENGTH_TOLERANCE), 6)),
    }


def check_length(task: Task, text: str, ratio: float = 1) -> Check:
    target, length = targets(task, ratio), task.language.length(text)
    before, low, high = target["length"], target["min_length"], target["max_length"]
    share = f"{length / max(before, 1):.0%}"
    unit_en, unit_zh = ("characters", "字") if task.language.code == "zh" else ("words", "词")
    return Check(
        "dose",
        low <= length <= high,
        f"Length {before} → {length} {unit_en} ({share}); the dose is {low}–{high}.",
        f"篇幅 {before} → {length} {unit_zh}（{share}），要求 {low}–{high} {unit_zh}。",
    )
