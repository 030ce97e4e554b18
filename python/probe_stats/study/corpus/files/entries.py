"""An essay as its file gives it, and the limits on an import."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from probe_stats.core.errors import InputError
from probe_stats.core.settings import Scale

MAX_ESSAYS = 50_000
MAX_ESSAY_CHARACTERS = 20_000

_ASAP_RANGES = [(2, 12), (1, 6), (0, 3), (0, 3), (0, 4), (0, 4), (0, 30), (0, 60)]
ASAP_SCALES = {n: Scale(min=low, max=high) for n, (low, high) in enumerate(_ASAP_RANGES, 1)}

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


def check_count(count: int, path: Path) -> None:
    if count > MAX_ESSAYS:
        raise InputError("essays-too-many", name=path.name, limit=f"{MAX_ESSAYS:,}")
