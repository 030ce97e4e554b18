"""English: length in words. ASAP's placeholders, such as @CAPS1, count as names."""

import re
from functools import cache

from probe_stats.collect.text.language import Language
from probe_stats.collect.text.lists import data_lines

PLACEHOLDER = re.compile(r"@[A-Z]+\d*")
_NUMBER = re.compile(r"(?<![\w@])\d+(?:[.,]\d+)*")
_CAPITALISED = re.compile(r"(?<=[a-z,;] )[A-Z][a-z]+")
_CONTENT_WORD = re.compile(r"[a-z]{4,}")


@cache
def _connectives() -> re.Pattern[str]:
    longest_first = sorted(data_lines("en/connectives.txt"), key=len, reverse=True)
    choices = "|".join(phrase.replace(" ", r"\s+") for phrase in longest_first)
    return re.compile(rf"\b(?:{choices})(?!\w)", re.IGNORECASE)


class English(Language):
    code = "en"
    least_shared = 0.4

    def length(self, text: str) -> int:
        return sum(any(map(str.isalnum, word)) for word in text.split())

    def phrases(self, text: str) -> list[str]:
        return _CONTENT_WORD.findall(text.lower())

    def connectives(self, text: str) -> list[str]:
        return [
            " ".join(found.lower().strip(",").split()) for found in _connectives().findall(text)
        ]

    def numbers(self, text: str) -> list[str]:
        return _NUMBER.findall(text)

    def names(self, text: str, beside: str = "") -> list[str]:
        """Placeholders, and capitalised words inside a sentence."""
        return re.findall(f"{PLACEHOLDER.pattern}|{_CAPITALISED.pattern}", text)
