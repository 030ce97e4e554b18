"""Chinese: length in 字, and rjieba's words corrected by the project's own lists."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from probe_stats.collect.text.language import Language
from probe_stats.collect.text.lists import word_list

_PAIR = re.compile(r"(?=([一-鿿]{2}))")
_NUMBER = re.compile(r"\d+(?:\.\d+)?|[一二两三四五六七八九十][〇零一二两三四五六七八九十百千万亿]+")
_WORK = re.compile(r"《([^《》\n]{1,30})》")
_SHORTEST_IDIOM = 4  # the segmenter's shorter "idioms" are words such as 前不久


class Word(NamedTuple):
    text: str
    tag: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(maxsize=64)
def words(text: str) -> tuple[Word, ...]:
    import rjieba

    found, start = [], 0
    for word, tag in rjieba.tag(text):
        found.append(Word(word, tag, start))
        start += len(word)
    return tuple(found)


def dictionary_words(text: str) -> list[str]:
    """The text cut into words that the dictionary holds, without guessing at new ones."""
    import rjieba

    return rjieba.cut(text, False)


def is_name(word: Word) -> bool:
    """The segmenter takes many plain words for names, so a person needs a usual surname too."""
    if word.tag not in ("nr", "nrt", "nrfg", "ns"):
        return False
    if len(word.text) < 2 or word.text in word_list("zh/not-names.txt"):
        return False
    if word.tag == "nr" and len(word.text) == 2:
        return word.text[0] in word_list("zh/surnames.txt")
    return word.text not in word_list("zh/idioms.txt")


class Chinese(Language):
    code = "zh"
    least_shared = 0.2

    def __init__(self, idiom_lexicon: frozenset[str] = frozenset()) -> None:
        self._listed = word_list("zh/idioms.txt") | idiom_lexicon
        self._sizes = sorted({len(idiom) for idiom in self._listed}, reverse=True)

    def units(self, text: str) -> list[str]:
        return list("".join(text.split()))

    def phrases(self, text: str) -> list[str]:
        return _PAIR.findall(text)

    def idioms(self, text: str) -> list[str]:
        """The longest listed or tagged idiom at each place, without overlaps."""
        tagged = {
            word.start: len(word.text)
            for word in words(text)
            if word.tag == "i"
            and len(word.text) >= _SHORTEST_IDIOM
            and word.text not in word_list("zh/not-idioms.txt")
        }
        found, start = [], 0
        while start < len(text):
            listed = next((n for n in self._sizes if text[start : start + n] in self._listed), 0)
            if size := max(listed, tagged.get(start, 0)):
                found.append(text[start : start + size])
            start += size or 1
        return found

    def connectives(self, text: str) -> list[str]:
        return [word.text for word in words(text) if word.text in word_list("zh/connectives.txt")]

    def numbers(self, text: str) -> list[str]:
        """Figures, and numerals of two characters or more: a lone 一 is mostly an article."""
        for idiom in self.idioms(text):
            text = text.replace(idiom, " ")
        found = _NUMBER.findall(unicodedata.normalize("NFKC", text))
        return [number for number in found if number != "一一"]

    def names(self, text: str) -> list[str]:
        """People, places and the titles of works."""
        named = [(word.start, word.text) for word in words(text) if is_name(word)]
        named += [(work.start(), work[1]) for work in _WORK.finditer(text)]
        return [name for _, name in sorted(named)]
