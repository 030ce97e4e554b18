"""More idioms (成语) at the same length, by the rewriter."""

from probe_stats.collect.perturb.density import Density
from probe_stats.collect.records import Measures
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import Language


@PERTURBATIONS.add("idioms")
class Idioms(Density):
    languages = ("zh",)
    dose_unit = "kind-idioms-unit"

    def find(self, language: Language, text: str) -> list[str]:
        return language.idioms(text)

    def assigned(self, original: Measures) -> float:
        return self.added_to(original.idiom_count)
