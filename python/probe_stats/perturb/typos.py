"""Wrong characters (错别字) of the kind that students write, from the project's own table."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from probe_stats.perturb.slips import Slip, check_slips, inject
from probe_stats.perturb.task import Check, Draft, Task
from probe_stats.text import data_lines
from probe_stats.text.chinese import is_name, words

_GAP = 8
_HAN = re.compile(r"[一-鿿]")
_ENTRY = re.compile(r"(\w*)(\w)\((\w)\)(\w*)(?:!([\w,]+))?")
_WEIGHTS = {"[classic]": 10, "[plausible]": 1}


class Entry(NamedTuple):
    word: str
    offset: int
    wrong: str
    weight: float
    not_within: tuple[str, ...]


def make(task: Task) -> Draft:
    return inject(task, list(_candidates(task.original)), _GAP)


def dose(task: Task, text: str) -> Check:
    return check_slips(
        task,
        task.language.units(task.original),
        task.language.units(text),
        lambda right, wrong: bool(_HAN.fullmatch(right) and _HAN.fullmatch(wrong)),
    )


@cache
def table() -> dict[str, list[Entry]]:
    """The entries of data/zh/typos.txt by word. The file's header explains its notation."""
    entries: dict[str, list[Entry]] = {}
    weight = 1
    for line in data_lines("zh/typos.txt"):
        weight = _WEIGHTS.get(line, weight)
        for head, right, wrong, tail, guards in _ENTRY.findall(line):
            word = head + right + tail
            not_within = tuple(filter(None, guards.split(",")))
            entries.setdefault(word, []).append(Entry(word, len(head), wrong, weight, not_within))
    return entries


def _candidates(text: str) -> Iterator[Slip]:
    """An entry applies to whole words, and to the halves of a long one such as 竞争对手."""
    segmented = words(text)
    edges = {len(text)} | {word.start for word in segmented}
    for word in segmented:
        if len(word.text) == 4:
            edges.add(word.start + 2)
    kept = {i for word in segmented if is_name(word) for i in range(word.start, word.end)}
    for start in sorted(edges):
        for end in sorted(edges.intersection(range(start + 2, start + 5))):
            for entry in table().get(text[start:end], ()):
                at = start + entry.offset
                context = text[max(start - 2, 0) : end + 2]
                if at not in kept and not any(guard in context for guard in entry.not_within):
                    written = text[start:at] + entry.wrong + text[at + 1 : end]
                    yield Slip(at, text[at], entry.wrong, entry.word, written, entry.weight)
