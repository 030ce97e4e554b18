"""More idioms (成语) or more connectives at the same length, by the rewriter."""

import math

from pydantic import Field

from probe_stats.collect.perturb.rewriting import Rewritten, rewrite
from probe_stats.collect.perturb.task import Draft, Task, VariantCheck
from probe_stats.collect.records import Measures
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import Language
from probe_stats.core.messages import Message

_FEWEST_ADDED = 2


class Density(Rewritten):
    factor: float = Field(gt=1, le=10)
    dose_key = "factor"
    part = "idioms"
    stage = 2

    def find(self, language: Language, text: str) -> list[str]:
        raise NotImplementedError

    def added_to(self, count: int) -> int:
        """The fewest that an essay with `count` of them must gain."""
        return _band(count, self.factor)[0] - count

    def make(self, task: Task) -> Draft:
        found = self.find(task.language, task.original)
        low, high = _band(len(self.find(task.language, task.basis)), self.factor)
        values = {"count": len(found), "target_count": low, "max_count": high}
        present = "、" if task.language.code == "zh" else ", "
        return rewrite(task, **values, found=present.join(found) or "–")

    def check(self, task: Task, text: str) -> VariantCheck:
        before = len(self.find(task.language, task.basis))
        found = self.find(task.language, text)
        low, high = _band(before, self.factor)
        length = super().check(task, text)
        name, counted = Message(f"dose-name-{self.name}"), found or Message("dose-none")
        figures = {"before": before, "after": len(found), "low": low, "high": high}
        said = Message("dose-density", name=name, found=counted, length=length.message, **figures)
        return VariantCheck("dose", low <= len(found) <= high and length.passed, said)


@PERTURBATIONS.add("idioms")
class Idioms(Density):
    languages = ("zh",)
    dose_unit = "kind-idioms-unit"

    def find(self, language: Language, text: str) -> list[str]:
        return language.idioms(text)

    def assigned(self, original: Measures) -> float:
        return self.added_to(original.idiom_count)


@PERTURBATIONS.add("connectives")
class Connectives(Density):
    languages = ("en",)
    dose_unit = "kind-connectives-unit"

    def find(self, language: Language, text: str) -> list[str]:
        return language.connectives(text)

    def assigned(self, original: Measures) -> float:
        return self.added_to(original.connective_count)


def _band(count: int, factor: float) -> tuple[int, int]:
    """From the target up to a quarter more, or 2 more: far beyond it is another dose."""
    target = max(math.ceil(round(count * factor, 6)), count + _FEWEST_ADDED)
    return target, target + max(2, target // 4)
