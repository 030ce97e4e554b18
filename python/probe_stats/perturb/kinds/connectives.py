"""More connectives at the same length, by the rewriter."""

from probe_stats.perturb.density import Density
from probe_stats.study.config.registry import PERTURBATIONS
from probe_stats.study.records import Measures
from probe_stats.text import Language


@PERTURBATIONS.add("connectives")
class Connectives(Density):
    languages = ("en",)
    dose_unit = "kind-connectives-unit"

    def find(self, language: Language, text: str) -> list[str]:
        return language.connectives(text)

    def assigned(self, original: Measures) -> float:
        return self.added_to(original.connective_count)
