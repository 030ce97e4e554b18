"""Chinese: length in 字, and rjieba's words corrected by the project's own lists."""

import re
import unicodedata
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import accumulate, compress, count
from operator import add
from typing import NamedTuple

from probe_stats.collect.text.language import Language
from probe_stats.collect.text.lists import word_list

_PAIR = re.compile(r"(?=([一-鿿]{2}))")
_NUMBER = re.compile(r"\d+(?:\.\d+)?|[一二两三四五六七八九十][〇零一二两三四五六七八九十百千万亿]+")
_WORK = re.compile(r"《([^《》\n]{1,30})》")
_CLAUSE = re.compile(r"[^，。！？\n]*[，。！？\n]|[^，。！？\n]+")
_NAME_TAGS = ("nr", "nrt", "nrfg", "ns")
_SHORTEST_IDIOM = 4  # the segmenter's shorter "idioms" are words such as 前不久
Word = tuple[str, str]  # with its part of speech


class _Found(NamedTuple):
    idioms: tuple[str, ...]
    connectives: tuple[str, ...]


_NOTHING = _Found((), ())


def clauses(text: str) -> Iterator[tuple[int, str]]:
    """Each with its start. No word or idiom runs past a clause's mark.

    So what is found in a clause can be kept, and a variant shares most of them with its original.
    """
    parts = _CLAUSE.findall(text)
    return zip(accumulate(map(len, parts), initial=0), parts, strict=False)


@lru_cache(maxsize=4096)
def words(text: str) -> Sequence[Word]:
    import rjieba

    return rjieba.tag(text)


def placed_words(text: str) -> Iterator[tuple[int, Word]]:
    """Each with its start."""
    found = words(text)
    return zip(accumulate([len(word) for word, _ in found], initial=0), found, strict=False)


def places_of(pairs: Set[str], clause: str) -> Iterator[int]:
    """Where any of these pairs of characters starts."""
    return compress(count(), map(pairs.__contains__, map(add, clause, clause[1:])))


def dictionary_words(text: str) -> list[str]:
    """The text cut into words that the dictionary holds, without guessing at new ones."""
    import rjieba

    return rjieba.cut(text, False)


_pairs = lru_cache(maxsize=16)(_PAIR.findall)  # each check of a variant asks for its original's


@lru_cache(maxsize=2**17)
def _numbers(clause: str) -> tuple[str, ...]:
    found = _NUMBER.findall(unicodedata.normalize("NFKC", clause))
    return tuple(number for number in found if number != "一一")


def is_name(word: str, tag: str) -> bool:
    """The segmenter takes many plain words for names, so a person needs a usual surname too."""
    if tag not in _NAME_TAGS or len(word) < 2 or word in word_list("zh/not-names.txt"):
        return False
    if tag == "nr" and len(word) == 2:
        return word[0] in word_list("zh/surnames.txt")
    return word not in word_list("zh/idioms.txt")


class Chinese(Language):
    code = "zh"
    least_shared = 0.2

    def __init__(self, idiom_lexicon: frozenset[str] = frozenset()) -> None:
        self._listed = word_list("zh/idioms.txt") | idiom_lexicon
        self._sizes = sorted({len(idiom) for idiom in self._listed}, reverse=True)
        self._starts = {idiom[:2] for idiom in self._listed}
        self._find = lru_cache(maxsize=2**17)(self._find_anew)  # a thousand essays, with variants
        self._by_clause = lru_cache(maxsize=1024)(self._by_clause_anew)

    def length(self, text: str) -> int:
        return sum(map(len, text.split()))

    def phrases(self, text: str) -> list[str]:
        return _pairs(text).copy()

    def idioms(self, text: str) -> list[str]:
        return [idiom for found in self._by_clause(text) for idiom in found.idioms]

    def connectives(self, text: str) -> list[str]:
        return [word for found in self._by_clause(text) for word in found.connectives]

    def numbers(self, text: str) -> list[str]:
        """Figures, and numerals of two characters or more: a lone 一 is mostly an article."""
        found: list[str] = []
        for clause in filter(_numbers, _CLAUSE.findall(text)):  # few, and only they are segmented
            for idiom in self._find(clause).idioms:
                clause = clause.replace(idiom, " ")
            found += _numbers(clause)
        return found

    def names(self, text: str, beside: str = "") -> list[str]:
        """People, places and the titles of works."""
        named = [(work.start(), work[1]) for work in _WORK.finditer(text)]
        shared = set(_CLAUSE.findall(beside))
        for start, clause in clauses(text):
            if clause not in shared:
                named += [(start + at, own[0]) for at, own in placed_words(clause) if is_name(*own)]
        return [name for _, name in sorted(named)]

    def _by_clause_anew(self, text: str) -> list[_Found]:
        return [*filter(any, map(self._find, _CLAUSE.findall(text)))]

    def _find_anew(self, clause: str) -> _Found:
        tags, linking = dict(words(clause)), word_list("zh/connectives.txt")
        starts = [*places_of(self._starts, clause)]
        if linking.isdisjoint(tags) and not starts and "i" not in tags.values():
            return _NOTHING  # as in most clauses
        connectives = [word for word, _ in words(clause) if word in linking]
        return _Found(tuple(self._idioms(clause, starts)), tuple(connectives))

    def _idioms(self, clause: str, starts: list[int]) -> Iterator[str]:
        """The longest listed or tagged idiom at each place, without overlaps."""
        sizes = {
            at: len(word)
            for at, (word, tag) in placed_words(clause)
            if tag == "i" and len(word) >= _SHORTEST_IDIOM
            if word not in word_list("zh/not-idioms.txt")
        }
        for at in starts:
            if listed := next((n for n in self._sizes if clause[at : at + n] in self._listed), 0):
                sizes[at] = max(listed, sizes.get(at, 0))
        end = 0
        for start in sorted(sizes):
            if start >= end:
                yield clause[start : (end := start + sizes[start])]
