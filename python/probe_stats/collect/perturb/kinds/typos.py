"""Wrong characters (错别字) of the kind that students write, from the project's own table."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, product
from typing import NamedTuple

from probe_stats.collect.perturb.slips import Slip, Slips
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import data_lines
from probe_stats.collect.text.chinese import (
    Word,
    clauses,
    dictionary_words,
    is_name,
    placed_words,
    places_of,
    words,
)
from probe_stats.collect.text.language import bare

_HAN = re.compile(r"[一-鿿]")
_ENTRY = re.compile(r"(\w*)(\w)\((\w)\)(\w*)")
_WEIGHTS = {"classic": 10, "lookalike": 3, "plausible": 1, "reserve": 1, "retired": 0}
_LONGEST = 4


class Typo(NamedTuple):
    offset: int
    wrong: str
    section: str


@PERTURBATIONS.add("typos")
class Typos(Slips):
    languages = ("zh",)
    dose_unit = "kind-typos-unit"
    gap = 8

    def candidates(self, text: str) -> list[Slip]:
        return _candidates(text)

    def pieces(self, text: str) -> str:
        return bare(text)

    def is_slip(self, right: str, wrong: str) -> bool:
        return bool(_HAN.fullmatch(right) and _HAN.fullmatch(wrong))

    def suspects(self, text: str) -> list[Slip]:
        return [
            slip._replace(position=start + slip.position)
            for start, clause in clauses(text)
            for slip in _suspects(clause)
        ]


@cache
def table() -> dict[str, list[Typo]]:
    """The entries of data/zh/typos.txt by word. The file's header explains its notation."""
    entries: dict[str, list[Typo]] = {}
    section = ""
    for line in data_lines("zh/typos.txt"):
        section = line[1:-1] if line.startswith("[") else section
        for head, right, wrong, tail in _ENTRY.findall(line):
            word = head + right + tail
            entries.setdefault(word, []).append(Typo(len(head), wrong, section))
    return entries


@cache
def _right_words() -> dict[str, str]:
    return {
        word[: typo.offset] + typo.wrong + word[typo.offset + 1 :]: word
        for word, typos in table().items()
        for typo in typos
        if typo.section != "lookalike"
    }


@cache
def _wrong_starts() -> set[str]:
    return {written[:2] for written in _right_words()}


@lru_cache(maxsize=1024)
def _suspects(clause: str) -> list[Slip]:
    """Only where `make` could have put one: 和爱 in 自己和爱人 is not 和蔼."""
    found = []
    for start, size in product(places_of(_wrong_starts(), clause), range(2, _LONGEST + 1)):
        if word := _right_words().get(written := clause[start : start + size]):
            slips = _in_clause(clause[:start] + word + clause[start + size :])
            found += [s for s in slips if s.written == written and 0 <= s.position - start < size]
    return found


@lru_cache(maxsize=4)  # an essay's doses are made one after the other
def _candidates(text: str) -> list[Slip]:
    """A word is no likelier to be spoilt for being the essay's theme."""
    return [
        Slip(start + at, right, wrong, word, written, weight / text.count(word), reserve, lookalike)
        for start, clause in clauses(text)
        for at, right, wrong, word, written, weight, reserve, lookalike in _in_clause(clause)
    ]


@lru_cache(maxsize=1024)
def _in_clause(text: str) -> list[Slip]:
    """An entry applies to whole words, and to the halves of a long one such as 竞争对手."""
    entries, found = table(), []
    for n, (at, (whole, _)) in enumerate(placed_words(text)):
        if len(whole) == 4:
            parts = [(at, whole[:2]), (at, whole), (at + 2, whole[2:])]
        elif whole in entries:
            parts = [(at, whole)]
        else:
            continue
        for start, word in parts:
            if word not in entries or _is_spared(words(text), n):
                continue
            for offset, wrong, section in entries[word]:
                written = word[:offset] + wrong + word[offset + 1 :]
                if not _joins_a_neighbour(text, start, written):
                    terms = _WEIGHTS[section], section == "reserve", section == "lookalike"
                    found.append(Slip(start + offset, word[offset], wrong, word, written, *terms))
    return found


def _is_spared(segmented: Sequence[Word], n: int) -> bool:
    """A name; or a 地 or 得 that may mean "ground" or "get", for which nobody writes 的."""
    edge = ("", "x")
    (before, before_tag), (word, tag), (_, after_tag) = (edge, *segmented, edge)[n : n + 3]
    # A full name that the segmenter does not know falls into a surname and a word: 李 坚强.
    if is_name(word, tag) or (before_tag == "nr" and len(before) == 1):
        return True
    if word == "地":
        return not (len(before) > 1 and after_tag[0] == "v")
    return word == "得" and not (before_tag[0] in "va" and after_tag[0] in "adiz")


def _joins_a_neighbour(text: str, start: int, written: str) -> bool:
    """Whether the spoilt word would be read as part of another, as 现再 is in 现再次."""
    before, after = text[max(start - 3, 0) : start], text[start + len(written) :][:3]
    edges = {0, *accumulate(map(len, dictionary_words(before + written + after)))}
    return not {len(before), len(before) + len(written)} <= edges
