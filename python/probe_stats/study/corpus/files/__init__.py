"""Essays as people keep them: a table, JSON Lines, or documents with a score sheet."""

from pathlib import Path

from probe_stats.core.errors import InputError, quoted
from probe_stats.study.corpus.files.documents import from_documents, is_document
from probe_stats.study.corpus.files.entries import (
    ASAP_SCALES,
    MAX_ESSAY_CHARACTERS,
    MAX_ESSAYS,
    Columns,
    Entry,
)
from probe_stats.study.corpus.files.rows import ID_NAMES, from_table

__all__ = [
    "ASAP_SCALES",
    "ID_NAMES",
    "MAX_ESSAYS",
    "MAX_ESSAY_CHARACTERS",
    "Entry",
    "read_corpus",
]


def read_corpus(
    path: Path, columns: Columns, sheet: str | None = None, scores: Path | None = None
) -> tuple[list[Entry], list[str]]:
    """The essays at a path, and notes on what was ignored."""
    notes: list[str] = []
    if path.is_dir() or is_document(path, columns):
        entries = from_documents(path, columns, sheet, scores, notes)
    elif scores is not None:
        raise InputError("essays-scores-without-folder")
    else:
        entries = from_table(path, columns, sheet, notes)
    places: dict[str, str] = {}
    for entry in entries:
        if (first := places.setdefault(entry.essay, place := entry.place)) != place:
            raise InputError("essays-id-twice", place=place, id=quoted(entry.essay), first=first)
        if max(map(len, (entry.text, entry.title, entry.task))) > MAX_ESSAY_CHARACTERS:
            raise InputError("essays-too-long", place=place, limit=f"{MAX_ESSAY_CHARACTERS:,}")
    return entries, notes
