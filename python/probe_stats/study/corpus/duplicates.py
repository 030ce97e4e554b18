"""Essays that repeat an earlier one, wholly or nearly."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping

_SHINGLE = {"zh": 5, "en": 15}  # letters, about three words in either language
_SHARED = 0.6  # of the shorter essay's shingles
_KEPT = 8  # one shingle in this many is compared; the same ones in every essay
_STOCK_PHRASE = 50  # a shingle in more essays than this points to none of them


def find_duplicates(texts: Mapping[str, str], language: str) -> dict[str, str]:
    """A flag for each essay that repeats an earlier one. The earlier one gets none."""
    flags: dict[str, str] = {}
    first_with: dict[str, str] = {}
    holders: defaultdict[int, list[str]] = defaultdict(list)
    shingles: dict[str, set[int]] = {}
    for name, text in texts.items():
        if not (letters := re.sub(r"[\W_]+", "", text.casefold())):
            continue
        if (first := first_with.setdefault(letters, name)) != name:
            flags[name] = f"duplicate of {first}"
            continue
        own = shingles[name] = _shingles(letters, _SHINGLE[language])
        met = Counter(o for s in own if len(holders[s]) <= _STOCK_PHRASE for o in holders[s])
        for other, _ in met.most_common(3):
            fewer, more = sorted((len(own), len(shingles[other])))
            # A few lines that a long essay happens to contain are not a copy of it.
            if len(own & shingles[other]) >= _SHARED * max(fewer, more / 2):
                flags[name] = f"near-duplicate of {other}"
                break
        for shingle in own:
            holders[shingle].append(name)
    return flags


def _shingles(letters: str, size: int) -> set[int]:
    data = letters.encode("utf-32-le")
    hashes = (zlib.crc32(data[i : i + 4 * size]) for i in range(0, len(data) - 4 * size + 1, 4))
    return {value for value in hashes if value % _KEPT == 0}
