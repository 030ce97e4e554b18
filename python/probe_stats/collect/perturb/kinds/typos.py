"""Wrong characters (错别字) of the kind that students write, from the project's own table."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from probe_stats.collect.perturb.slips import Slip, Slips, check_slips, inject
from probe_stats.collect.perturb.task import Draft, Task, VariantCheck
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.collect.text import data_lines
from probe_stats.collect.text.chinese import Word, dictionary_words, is_name, words

_GAP = 8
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

    def make(self, task: Task) -> Draft:
        slips = [slip for slip in _candidates(task.original) if slip.weight]
        draft = inject(task, [slip for slip in slips if not slip.reserve], _GAP)
        return inject(task, slips, _GAP) if draft.problems else draft

    def check(self, task: Task, text: str) -> VariantCheck:
        return check_slips(
            task,
            task.language.units(task.original),
            task.language.units(text),
            lambda right, wrong: bool(_HAN.fullmatch(right) and _HAN.fullmatch(wrong)),
        )

    def suspects(self, text: str) -> Iterator[Slip]:
        """Only where `make` could have put one: 和爱 in 自己和爱人 is not 和蔼."""
        for start, size in product(range(len(text)), range(2, _LONGEST + 1)):
            if word := _right_words().get(written := text[start : start + size]):
                right = text[:start] + word + text[start + size :]
                yield from (
                    slip
                    for slip in _candidates(right)
                    if slip.written == written and 0 <= slip.position - start < size
                )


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


def _candidates(text: str) -> Iterator[Slip]:
    """An entry applies to whole words, and to the halves of a long one such as 竞争对手."""
    segmented = words(text)
    edges = {len(text)} | {word.start for word in segmented}
    edges |= {word.start + 2 for word in segmented if len(word.text) == 4}
    named = {i for word in segmented if is_name(word) for i in range(word.start, word.end)}
    # A full name that the segmenter does not know falls into a surname and a word: 李 坚强.
    named |= {
        i
        for surname, given in pairwise(segmented)
        if surname.tag == "nr" and len(surname.text) == 1
        for i in range(given.start, given.end)
    }
    spans = {*pairwise(sorted(edges)), *((word.start, word.end) for word in segmented)}
    for start, end in sorted(spans - _not_particles(segmented)):
        word = text[start:end]
        for entry in table().get(word, ()):
            at = start + entry.offset
            written = text[start:at] + entry.wrong + text[at + 1 : end]
            if at not in named and not _joins_a_neighbour(text, start, written):
                # A word is no likelier to be spoilt for being the essay's theme.
                weight = _WEIGHTS[entry.section] / text.count(word)
                kinds = entry.section == "reserve", entry.section == "lookalike"
                yield Slip(at, text[at], entry.wrong, word, written, weight, *kinds)


def _not_particles(segmented: Sequence[Word]) -> set[tuple[int, int]]:
    """Where 地 and 得 may mean "ground" and "get", for which nobody writes 的."""
    particles = {
        word.start
        for before, word, after in zip(segmented, segmented[1:], segmented[2:], strict=False)
        if (word.text == "地" and len(before.text) > 1 and after.tag[0] == "v")
        or (word.text == "得" and before.tag[0] in "va" and after.tag[0] in "adiz")
    }
    return {(w.start, w.end) for w in segmented if w.text in "地得" and w.start not in particles}


def _joins_a_neighbour(text: str, start: int, written: str) -> bool:
    """Whether the spoilt word would be read as part of another, as 现再 is in 现再次."""
    before, after = text[max(start - 3, 0) : start], text[start + len(written) :][:3]
    edges = {0, *accumulate(map(len, dictionary_words(before + written + after)))}
    return not {len(before), len(before) + len(written)} <= edges
