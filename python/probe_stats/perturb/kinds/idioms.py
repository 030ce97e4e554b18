"""More idioms (成语) at the same length, by the rewriter."""

from probe_stats.perturb.density import Density
from probe_stats.study.config.registry import PERTURBATIONS
from probe_stats.text import Language


@PERTURBATIONS.add("idioms")
class Idioms(Density):
    languages = ("zh",)

    def find(self, language: Language, text: str) -> list[str]:
        return language.idioms(text)
