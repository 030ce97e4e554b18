"""The word lists under data/, and a user's own lexicon."""

import re
from functools import cache
from pathlib import Path

from probe_stats.core.errors import InputError
from probe_stats.core.resources import DATA
from probe_stats.core.tables import read_text

_MAX_LEXICON_BYTES = 20_000_000
_ENTRY = re.compile(r"[\W\d_]*([一-鿿]{3,20}(?:，[一-鿿]{3,20})*)(?![一-鿿])")


@cache
def data_lines(name: str) -> tuple[str, ...]:
    """The lines of a file under data/, without blank lines and comments."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))


@cache
def word_list(name: str) -> frozenset[str]:
    """The words, separated by white space, of a file under data/."""
    return frozenset(word for line in data_lines(name) for word in line.split())


def read_lexicon(path: Path) -> frozenset[str]:
    """One idiom a line. What follows it on the line, such as a frequency, is passed over."""
    lines = read_text(path, _MAX_LEXICON_BYTES).splitlines()
    found = (_ENTRY.match(line) for line in lines if not line.startswith("#"))
    # Each half of a saying such as 前事不忘，后事之师 is quoted on its own too.
    entries = frozenset(half for entry in found if entry for half in entry[1].split("，"))
    if not entries:
        raise InputError("file-no-idioms", name=path.name)
    return entries
