"""The shape that every result has."""

import html
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.checks import DISAGREE
from probe_stats.core.messages import words
from probe_stats.core.output.text import json_text, paragraph
from probe_stats.core.tables import write_file, write_frame
from probe_stats.core.tables.files import check_closed


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """`check` is the worst state of any row, and `checks` has each figure from both engines.

    A subclass is a dataclass with `repr=False`. It defines `text`, and may change the defaults of
    `_document`, `_tables` and `_files`.
    """

    check: str
    checks: pd.DataFrame
    notes: list[str]
    provenance: dict[str, Any]

    @property
    def disagree(self) -> bool:
        return self.check == DISAGREE

    def text(self) -> str:
        """The tables as the command prints them, in the user's language and without the notes."""
        raise NotImplementedError

    def to_json(self) -> str:
        return json_text(self._document())

    @typed
    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write each table as a CSV file, and the result's other files, into the folder."""
        check_closed(Path(folder, f"{name}.csv") for name in self._tables())
        for name, content in self._files().items():
            write_file(Path(folder, name), content)
        for name, table in self._tables().items():
            write_frame(Path(folder, f"{name}.csv"), table)

    def _document(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _tables(self) -> dict[str, pd.DataFrame]:
        found = {**self._document(), "checks": self.checks}
        return {name: table for name, table in found.items() if isinstance(table, pd.DataFrame)}

    def _files(self) -> dict[str, str | bytes]:
        return {
            "notes.txt": "".join(f"{words(note)}\n" for note in self.notes),
            "versions.json": json_text(self.provenance) + "\n",
        }

    def __repr__(self) -> str:
        notes = "\n".join(paragraph(note, "  ") for note in self.notes)
        return f"{self.text()}\n\n{notes}".strip()

    def _repr_html_(self) -> str:
        """What is printed, then each table folded. The class keeps MathJax off a label's `$`."""
        tables = "".join(
            f"<details><summary>{name}</summary>{table.to_html(index=False, max_rows=60)}</details>"
            for name, table in self._tables().items()
            if len(table)
        )
        printed = f"<pre>{html.escape(repr(self))}</pre>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{printed}{tables}</div>'
