"""A bundle's codebook, from the files and the columns that it really holds."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import PurePosixPath

from probe_stats.core.messages import Message, catalogue, words
from probe_stats.core.messages.wrapping import fill
from probe_stats.core.output.table import meaning

_FOLDERS = r"prompts/(scoring|pairwise|rewriting|checklist)[/.]|results/(figures)/"


def columns(name: str, content: bytes) -> list[str]:
    """A table's columns, or the fields of a file's records. Other files have none."""
    path = PurePosixPath(name)
    if path.suffix not in (".csv", ".json", ".jsonl") or _file(name).code != _own_code(path):
        return []
    if path.suffix == ".csv":
        return next(csv.reader(io.StringIO(content.decode("utf-8-sig"))), [])
    if path.name == "versions.json":  # its keys are the names of packages
        return []
    records: Iterable[dict[str, object]]
    if path.suffix == ".jsonl":  # a last line without its end was cut short, and is never read
        records = (json.loads(line) for line in content.split(b"\n")[:-1] if line.strip())
    else:
        document = json.loads(content)
        records = next(iter(document.values())) if len(document) == 1 else [document]
    return list({field: None for record in records for field in record})


def codebook(files: Mapping[str, list[str]], language: str) -> str:
    """`files` has the columns of each file. Neighbours with one meaning are listed together."""
    parts = [words(Message("codebook-intro"), language)]
    for (about, _), group in groupby(files, lambda name: (_file(name), files[name] and name)):
        names = list(group)
        lines = [*names, "  " + words(about, language)]
        for column in files[names[0]]:
            found = meaning(PurePosixPath(names[0]).stem, column)
            lines.append(
                f"    {column}: {words(found or Message('codebook-undescribed'), language)}"
            )
        parts.append("\n".join(lines))
    return "\n".join(_wrapped("\n\n".join(parts))) + "\n"


def _wrapped(text: str) -> Iterator[str]:
    for line in text.splitlines():
        margin = line[: len(line) - len(line.lstrip())]
        filled = fill(line.strip(), 100 - len(margin), "    " if len(margin) > 2 else "")
        yield "\n".join(margin + part for part in filled.split("\n"))


def _file(name: str) -> Message:
    path = PurePosixPath(name)
    if folder := re.match(_FOLDERS, name):
        return Message(f"codebook-file-{folder[1] or folder[2]}")
    if path.parts[0] != "prompts" and catalogue.has(_own_code(path)):
        return Message(_own_code(path))
    return Message("codebook-undescribed" if path.parts[0] == "results" else "codebook-file-own")


def _own_code(path: PurePosixPath) -> str:
    return f"codebook-file-{path.name.replace('.', '_')}"
