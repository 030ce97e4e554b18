"""More connectives at the same length, by the rewriter."""

from probe_stats.perturb.density import Density
from probe_stats.study.config.registry import PERTURBATIONS
from probe_stats.text import Language


@PERTURBATIONS.add("connectives")
class Connectives(Density):
    languages = ("en",)

    def find(self, language: Language, text: str) -> list[str]:
        return language.connectives(text)
