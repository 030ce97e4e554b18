"""The one diff of two texts: the longest shared stretch, and then the same on either side of it.

The review page has to mark what a reviewer types offline, so its diff.js is the twin of `runs`.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

# Words and characters. Where those are too many, sentences, and then the whole text.
_TOKENS = (r"[A-Za-z0-9@'’]+ ?|[\s\S]", r"[^。！？.!?\n]+|[\s\S]", r"[\s\S]+")
_MOST_PAIRS = 20_000_000


def likeness(one: str, other: str) -> float:
    """The share of their characters that two short texts have in common."""
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


def aligned(
    before: Sequence[str], after: Sequence[str], islands: bool = True
) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Both sequences side by side, in stretches that are in turn equal and different.

    Without `islands`, one token between two changes counts as changed, unless it ends a paragraph.
    """
    i = j = 0
    for a, b, size in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
        at_an_end = (a, b) in ((0, 0), (len(before) - 1, len(after) - 1))
        if size == 1 and not (islands or at_an_end or before[a] == "\n"):
            continue
        for stretch in (before[i:a], after[j:b]), (before[a : a + size], after[b : b + size]):
            if any(stretch):
                yield stretch
        i, j = a + size, b + size


def runs(original: str, text: str) -> Iterator[tuple[str, str]]:
    """As `aligned`, for people to read. Texts with equally many paragraphs keep them in step."""
    pairs = [(original, text)]
    if original.count("\n") == text.count("\n"):
        pairs = [*zip(re.split("(\n)", original), re.split("(\n)", text), strict=True)]
    for pair in pairs:
        splits = ([re.findall(token, part) for part in pair] for token in _TOKENS)
        before, after = next((a, b) for a, b in splits if len(a) * len(b) <= _MOST_PAIRS)
        yield from (("".join(old), "".join(new)) for old, new in aligned(before, after, False))
