"""Misspelt English words of the kind that students write, from the project's own table."""

import re
from collections.abc import Iterator
from functools import cache

from probe_stats.collect.perturb.slips import Slip, Slips
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import word_list
from probe_stats.core.diff import likeness

# A capital letter inside a sentence may start a name, so only lower-case words are spoiled.
_WORD = re.compile(r"(?<![\w@'’-])[a-z]+(?![\w'’-])")
_PIECE = re.compile(r"@?\w+(?:['’]\w+)?|\S")


@PERTURBATIONS.add("spelling")
class Spelling(Slips):
    languages = ("en",)
    dose_unit = "kind-spelling-unit"
    gap = 15

    def candidates(self, text: str) -> Iterator[Slip]:
        for found in _WORD.finditer(text):
            if wrong := table().get(found[0]):
                yield Slip(found.start(), found[0], wrong, found[0], wrong)

    def pieces(self, text: str) -> list[str]:
        return _PIECE.findall(text)

    def is_slip(self, right: str, wrong: str) -> bool:
        """A word that still looks like itself. A change of case alone is not one."""
        right, wrong = right.lower(), wrong.lower()
        words = all(re.fullmatch(r"[a-z'’]+", word) for word in (right, wrong))
        return words and right != wrong and likeness(right, wrong) >= 0.5

    def suspects(self, text: str) -> Iterator[Slip]:
        right_words = {wrong: right for right, wrong in table().items()}
        for found in _WORD.finditer(text):
            if right := right_words.get(found[0]):
                yield Slip(found.start(), right, found[0], right, found[0])


@cache
def table() -> dict[str, str]:
    pairs = (entry.partition(">") for entry in word_list("en/misspellings.txt"))
    return {right: wrong for right, _, wrong in pairs}
