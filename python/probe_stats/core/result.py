"""The shape that every result has."""

import html
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.checks import DISAGREE, UNCHECKED, Comparison
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, words
from probe_stats.core.output.table import Table, View
from probe_stats.core.output.text import json_text, paragraph, plain
from probe_stats.core.provenance import provenance
from probe_stats.core.tables import write_file, write_frame
from probe_stats.core.tables.files import check_closed
from probe_stats.core.tables.write import frames_xlsx

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NOTES_AND_VERSIONS = ("notes.txt", "versions.json")
FOR_A_PAPER = ("figures/{figure}.png", "figures/{figure}.pdf", "tables.xlsx")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """`check` is the worst state of any row, and `checks` has each figure from both engines.

    A subclass is a dataclass with `repr=False`. Its public fields are its JSON, and those that are
    DataFrames its CSV files. Its text and its other files follow from what it declares below, and
    from `_blocks` and `_figures`.
    """

    check: str
    checks: pd.DataFrame
    notes: list[str]
    provenance: dict[str, Any]

    _layouts: ClassVar[tuple[Table, ...]] = ()  # each shows the table of its name
    _not_in_json: ClassVar[tuple[str, ...]] = ()
    # Any name with the ending .json, other than versions.json, gets the result's own JSON.
    _saves: ClassVar[tuple[str, ...]] = NOTES_AND_VERSIONS
    _saves_empty_tables: ClassVar[bool] = True

    @property
    def disagree(self) -> bool:
        return self.check == DISAGREE

    def text(self) -> str:
        """The tables as the command prints them, in the user's language and without the notes."""
        return "\n\n".join(filter(None, map(_printed, self._blocks())))

    def to_dict(self) -> dict[str, Any]:
        """The JSON as plain Python: a table is a list of rows, and a missing figure is None."""
        return plain(self._document())

    def to_json(self) -> str:
        return json_text(self._document())

    @typed
    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write each table as a CSV file, and the result's other files, into the folder."""
        tables = {Path(folder, f"{name}.csv"): table for name, table in self._tables().items()}
        files = {Path(folder, name): content for name, content in self._files().items()}
        check_closed([*tables, *files])
        there = [path for path in (*files, *tables) if path.exists()]
        # Where no result was saved before, a report.docx or a notes.txt is the user's own.
        if there and not any(own.suffix == ".json" or own.name == "checks.csv" for own in there):
            raise InputError("file-would-replace", name=there[0].name)
        for path, content in files.items():
            write_file(path, content)
        for path, table in tables.items():
            if len(table) or self._saves_empty_tables or path.exists():  # no earlier rows stay
                write_frame(path, table)

    def _blocks(self) -> Iterable[View | str]:
        """What is printed: tables, Messages, which are wrapped, and text that is laid out."""
        tables = self._tables()
        return [own.of(tables[own.name]) for own in self._layouts if len(tables.get(own.name, ()))]

    def _figures(self) -> "dict[str, Callable[[], Figure]]":
        """By the name that stands for `{figure}` in `_saves`."""
        return {}

    def _fields(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self) if not f.name.startswith("_")}

    def _document(self) -> dict[str, Any]:
        return {name: own for name, own in self._fields().items() if name not in self._not_in_json}

    def _tables(self) -> dict[str, pd.DataFrame]:
        found = {**self._document(), "checks": self.checks}
        return {name: table for name, table in found.items() if isinstance(table, pd.DataFrame)}

    def _files(self) -> dict[str, str | bytes]:
        makers: dict[str, Callable[[], str | bytes]] = {
            "notes.txt": lambda: "".join(f"{words(note)}\n" for note in self.notes),
            "versions.json": lambda: json_text(self.provenance) + "\n",
            "tables.xlsx": lambda: frames_xlsx(self._tables()),
        }
        named = (name for name in self._saves if "{figure}" not in name)
        files = {name: makers.get(name, lambda: self.to_json() + "\n")() for name in named}
        return files | dict(self._figure_files())

    def _figure_files(self) -> Iterator[tuple[str, str | bytes]]:
        for name, draw in self._figures().items():
            from probe_stats.core.output.plot_style import image

            figure = draw()
            for pattern in (own for own in self._saves if "{figure}" in own):
                yield pattern.format(figure=name), image(figure, pattern.rpartition(".")[2])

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


def checked_by_r(compared: Comparison) -> dict[str, Any]:
    """The fields of a Result that follow from `second_opinion`. Without R it has no versions."""
    versions = {} if compared.check == UNCHECKED else provenance(libraries=["scikit-learn"])
    return {"check": compared.check, "checks": compared.checks, "provenance": versions}


def _printed(block: View | str) -> str:
    if isinstance(block, View):
        return block.text()
    return paragraph(block) if isinstance(block, Message) else block
