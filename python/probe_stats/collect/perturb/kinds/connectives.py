"""More connectives at the same length, by the rewriter."""

from probe_stats.collect.perturb.density import Density
from probe_stats.collect.records import Measures
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import Language


@PERTURBATIONS.add("connectives")
class Connectives(Density):
    languages = ("en",)
    dose_unit = "kind-connectives-unit"

    def find(self, language: Language, text: str) -> list[str]:
        return language.connectives(text)

    def assigned(self, original: Measures) -> float:
        return self.added_to(original.connective_count)
