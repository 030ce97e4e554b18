"""What can be counted in a text, whatever its language."""

import re
from abc import ABC, abstractmethod

_SENTENCE = re.compile(r"[^。！？!?.…\n]+[。！？!?.…]*")


def paragraphs(text: str) -> list[str]:
    """Each line that is not blank, without its indent."""
    return [paragraph for line in text.splitlines() if (paragraph := line.strip())]


def bare(text: str) -> str:
    """Without white space."""
    return "".join(text.split())


class Language(ABC):
    """Each method that finds things returns every occurrence, in the order of the text."""

    code: str
    least_shared: float  # of their phrases, by an essay and its rewrite; other essays share less

    @abstractmethod
    def length(self, text: str) -> int:
        """Characters other than white space in Chinese, words in English."""

    @abstractmethod
    def phrases(self, text: str) -> list[str]:
        """Small pieces of wording, for telling how much two texts have in common."""

    @abstractmethod
    def connectives(self, text: str) -> list[str]: ...

    @abstractmethod
    def numbers(self, text: str) -> list[str]: ...

    @abstractmethod
    def names(self, text: str, beside: str = "") -> list[str]:
        """Those in a clause that the text `beside` it has too may be left out."""

    def idioms(self, text: str) -> list[str]:
        return []

    def sentences(self, text: str) -> list[str]:
        return [found.strip() for found in _SENTENCE.findall(text) if self.phrases(found)]
