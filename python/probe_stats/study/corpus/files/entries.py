"""An essay as its file gives it, and the limits on an import."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from probe_stats.collect.text import paragraphs
from probe_stats.collect.text.layout import unwrapped
from probe_stats.core.errors import InputError
from probe_stats.core.settings import Scale

MAX_ESSAYS = 50_000
MAX_ESSAY_CHARACTERS = 20_000

_ASAP_RANGES = [(2, 12), (1, 6), (0, 3), (0, 3), (0, 4), (0, 4), (0, 30), (0, 60)]
ASAP_SCALES = {n: Scale(min=low, max=high) for n, (low, high) in enumerate(_ASAP_RANGES, 1)}

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b\ufffe\uffff\ud800-\udfff]")

Columns = Mapping[str, str | None]  # the user's own name for a column, by its flag, such as "human"


@dataclass(frozen=True)
class Entry:
    """An essay as its file gives it. `place` says where, for a message."""

    place: str
    essay: str
    text: str
    title: str = ""
    task: str = ""
    human_score: float | None = None
    essay_set: str = ""
    scale: Scale | None = None  # of the score, if the file says it
    score_place: str = ""  # its row, if the score comes from a sheet
    unwrapped: tuple[str, str] | None = None  # its title and text, if line breaks cut its sentences


def tidy_text(text: str) -> str:
    """One paragraph a line, without indents, empty lines or control characters."""
    return "\n".join(paragraphs(_CONTROL.sub("", text.replace("_x000D_", "\n"))))


def joined_text(text: str) -> str | None:
    """As `tidy_text`, with hard-wrapped lines joined. None if it has none."""
    text = _CONTROL.sub("", re.sub("_x000D_\n?", "\n", text))
    return None if (whole := unwrapped(text)) == text else tidy_text(whole)


def check_count(count: int, path: Path) -> None:
    if count > MAX_ESSAYS:
        raise InputError("essays-too-many", name=path.name, limit=f"{MAX_ESSAYS:,}")
