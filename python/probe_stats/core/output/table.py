"""One declaration of a table, from which its terminal text and its place in a document follow.

    EFFECTS = Table(
        "effects",
        [Column("condition"), N_ESSAYS, Column("estimate", "+.*f", interval="ci"), CHECK],
        group=[Column("judge")],
        title="fit-title",
    )
    EFFECTS.of(frame, baseline="original").text()

Loads no statistics library.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import groupby
from statistics import median
from typing import Any, Literal

from probe_stats.core.messages import (
    Message,
    as_message,
    catalogue,
    current_language,
    joined,
    words,
)
from probe_stats.core.output.parts import Grid
from probe_stats.core.output.text import (
    MISSING,
    fits,
    is_absent,
    number,
    p_value,
    paragraph,
    terminal_table,
)

Row = dict[str, Any]
Format = str | Callable[[Any, Row], str]
_FIXED = re.compile(r"(\+?)\.(\d+|\*)([f%])")
# A rate's interval leaves out the last word of its name.
_SHORT = {"flip": "flip_rate", "reversal": "reversal_rate"}


@dataclass(frozen=True)
class Footnote:
    """A sign after the figures to which it applies. `note` is the code of its explanation."""

    sign: str
    applies: Callable[[Row], Any]
    note: str = ""


@dataclass(frozen=True)
class Column:
    """A column of the data, as a reader sees it. A missing value is shown as a dash.

    `format` is one of:
    - "" for words, which stand flush left;
    - a message code that is given the value as `word`, such as "fit-word", or the start of a code
      that the value completes, such as "report-purpose-". These are words too;
    - "p" for a p-value, or ">" for a figure that is already text;
    - Python's own, such as ",.0f", "+.2f", ".1%" or ".3g". In "+.*f" the table sets the digits;
    - a function of the value and its row.

    The label is the message `AREA-label-TABLE-NAME`, or else the first that exists without TABLE
    or with `codebook` for AREA. It may read `short|Long`, for the terminal and for documents.
    """

    name: str
    format: Format = ""
    _: KW_ONLY
    value: Callable[[Row], Any] | None = None  # for a value that is computed from the row
    digits: Callable[[Row], int] | None = None  # for "+.*f", where each row has its own unit
    interval: str = ""  # "ci" for ci_low and ci_high, or a pattern such as "ci_{}_sd"
    marks: Sequence[Footnote] = ()
    label: str | None = None  # a message, its code, or plain words
    hide: Literal["empty", "constant"] | None = None  # "empty" also allows data without it
    only: Literal["terminal", "document"] | None = None

    @property
    def is_words(self) -> bool:
        return isinstance(self.format, str) and (not self.format or "-" in self.format[1:])


@dataclass(frozen=True)
class Table:
    """`name` is that of its file in results/. `title` and `note` are message codes.

    The `group` columns come first in a document. On the terminal they head their rows, unless
    there are several groups and the table has room for them.
    """

    name: str
    columns: Sequence[Column]
    _: KW_ONLY
    group: Sequence[Column] = ()
    title: str = ""
    note: str = ""
    area: str = "codebook"  # the message file that has its own labels

    def of(
        self,
        data: Any,
        /,
        *,
        title: str | None = None,
        note: str | None = None,
        digits: int | None = None,
        names: Mapping[str, Callable[[Any], str]] | None = None,
        **values: object,
    ) -> "View":
        """Apply it to a DataFrame, or to rows that are mappings or objects.

        `digits` is by default what the median of the column `se` needs. `names` has, by column, a
        function that gives the reader's word for a value. `values` go into the table's messages.
        """
        rows = data.to_dict("records") if hasattr(data, "columns") else [*map(_as_row, data)]
        own = replace(
            self,
            title=self.title if title is None else title,
            note=self.note if note is None else note,
        )
        return View(own, rows, digits_for(rows) if digits is None else digits, names or {}, values)

    def only(self, *names: str) -> "Table":
        """The same table with these of its columns."""
        return replace(self, columns=[own for own in self.columns if own.name in names])


@dataclass(frozen=True)
class View:
    """A Table with its rows."""

    table: Table
    rows: list[Row]
    digits: int = 2
    names: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)
    values: Mapping[str, object] = field(default_factory=dict)

    def text(self) -> str:
        """For the terminal, in the user's language: the title, the table and its notes."""
        group, columns = (self._shown(own, "terminal") for own in self._parts)
        lines = [*zip(*(own for c in columns for own in self._for_terminal(c)), strict=True)]
        keys = [*zip(*(self._cells(column) for column in group), strict=True)]
        labels = [self._label(column, "terminal") for column in group]
        table = _grouped(labels, keys, lines, _words_first(columns)) if self.rows else ""
        notes = words(joined(self._notes(columns), "line")).split("\n")
        title = paragraph(self._say(self.table.title))
        return "\n".join(filter(None, [title, table, *map(paragraph, notes)]))

    def grid(self, language: str | None = None) -> Grid:
        """For a document. An interval shares the cell of its estimate."""
        columns = [column for own in self._parts for column in self._shown(own, "document")]
        rows = zip(*(self._for_document(column, language) for column in columns), strict=True)
        return Grid(
            header=[self._label(column, "document", language) for column in columns],
            rows=[*map(list, rows)],
            left=_words_first(columns),
            caption=words(joined(self._notes(columns), "line"), language),
            title=words(self._say(self.table.title), language),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """A column's functions cannot cross to another process, so its cells do."""
        return _LaidOut, ({language: self.grid(language) for language in ("en", "zh")},)

    @property
    def _parts(self) -> tuple[Sequence[Column], Sequence[Column]]:
        return self.table.group, self.table.columns

    def _shown(self, columns: Iterable[Column], place: str) -> list[Column]:
        def is_hidden(column: Column) -> bool:
            if not column.hide:
                return False
            cells = {*self._cells(column)}
            return len(cells) < 2 if column.hide == "constant" else cells <= {"", MISSING}

        return [own for own in columns if own.only in (None, place) and not is_hidden(own)]

    def _cells(self, column: Column) -> Iterator[str]:
        for row in self.rows:
            if column.value:
                value = column.value(row)
            else:
                value = row.get(column.name) if column.hide else row[column.name]
            yield self._cell(column, value, row)

    def _cell(self, column: Column, value: Any, row: Row) -> str:
        form = column.format
        if is_absent(value):
            return MISSING
        if column.name in self.names:
            return self.names[column.name](value)
        if callable(form):
            return form(value, row)
        if form in ("", ">") or value == "":
            return value if isinstance(value, str) else str(value)
        if column.is_words:
            return Message(form + str(value)) if form.endswith("-") else Message(form, word=value)
        return figure(value, form, column.digits(row) if column.digits else self.digits)

    def _intervals(self, column: Column) -> Iterator[str]:
        pattern = column.interval if "{}" in column.interval else column.interval + "_{}"
        form = column.format
        unsigned = replace(column, format=form if callable(form) else form.removeprefix("+"))
        for row in self.rows:
            ends = [self._cell(unsigned, row[pattern.format(end)], row) for end in ("low", "high")]
            yield MISSING if MISSING in ends else f"[{', '.join(ends)}]".replace("%", "")

    def _signs(self, column: Column, gap: str) -> list[str]:
        """`gap` stands for a sign that only other rows have, so that the figures line up."""
        used = self._used(column)
        return ["".join(m.sign if m.applies(row) else gap for m in used) for row in self.rows]

    def _used(self, column: Column) -> list[Footnote]:
        return [mark for mark in column.marks if any(map(mark.applies, self.rows))]

    def _for_terminal(self, column: Column) -> list[list[str]]:
        """The heading and the cells of a column, and those of its interval."""
        parts = [[self._label(column, "terminal"), *map(words, self._cells(column))]]
        if column.interval:
            name = self._code(f"{column.name}_interval") or "codebook-label-interval"
            label = self._label(Column("", label=name), "terminal")
            parts.append([label, *self._intervals(column)])
        signs = ["", *self._signs(column, " ")]
        parts[-1] = [cell + sign for cell, sign in zip(parts[-1], signs, strict=True)]
        return parts

    def _for_document(self, column: Column, language: str | None) -> list[str]:
        cells = [words(cell, language) for cell in self._cells(column)]
        if column.format == "p":  # a document's reader may not know 4.9e-04
            cells = ["<0.001" if "e-" in cell else cell for cell in cells]
        if column.interval:
            pairs = zip(cells, self._intervals(column), strict=True)
            cells = [cell if ends == MISSING else f"{cell} {ends}" for cell, ends in pairs]
        return [cell + sign for cell, sign in zip(cells, self._signs(column, ""), strict=True)]

    def _notes(self, columns: Iterable[Column]) -> list[str]:
        notes = [self.table.note, *(mark.note for own in columns for mark in self._used(own))]
        return [self._say(note) for note in dict.fromkeys(notes) if note]

    def _say(self, text: str) -> str:
        is_code = not isinstance(text, Message) and catalogue.has(text)
        return as_message(text, {**self.values}) if is_code else text

    def _code(self, name: str) -> str | None:
        areas, tables = (self.table.area, "codebook"), (f"{self.table.name}-", "")
        codes = (f"{area}-label-{table}{name}" for area in areas for table in tables)
        return next(filter(catalogue.has, codes), None)

    def _label(self, column: Column, place: str, language: str | None = None) -> str:
        label = self._code(column.name) if column.label is None else column.label
        if label is None:
            raise LookupError(f"no message {self.table.area}-label-{column.name}")
        if (said := self._say(label)) is label:  # given whole, and perhaps with a user's own "|"
            return words(label, language)
        return words(said, language).split("|")[0 if place == "terminal" else -1]


class _LaidOut(View):
    """A View after pickling."""

    def __init__(self, grids: dict[str, Grid]) -> None:
        super().__init__(Table("", ()), [])
        self._grids = grids

    def grid(self, language: str | None = None) -> Grid:
        return self._grids[language or current_language()]

    def text(self) -> str:
        grid = self.grid()
        return terminal_table(grid.header, grid.rows, grid.left)


N_ESSAYS = Column("n_essays", ".0f")
P_VALUE, P_HOLM = Column("p_value", "p"), Column("p_holm", "p")
CHECK = Column("check", "fit-word")


def figure(value: float, form: str, digits: int = 2) -> str:
    """A number in one of a Column's formats."""
    if is_absent(value):
        return MISSING
    if form == "p":
        return p_value(value)
    if not (fixed := _FIXED.fullmatch(form)):
        return format(value, form)
    sign, places, kind = fixed.groups()
    scaled = 100 * value if kind == "%" else value
    return number(scaled, digits if places == "*" else int(places), bool(sign)) + kind.strip("f")


def digits_of(se: float) -> int:
    """Two decimals, or as many as it takes to show the SE on a small scale."""
    return min(8, max(2, -math.floor(math.log10(se)))) if se > 0 else 2


def digits_for(data: Any) -> int:
    """For a DataFrame or rows of estimates, from the median of their `se`."""
    found = data.get("se", ()) if hasattr(data, "columns") else (row.get("se") for row in data)
    return digits_of(median([se for se in found if not is_absent(se)] or [0]))


def meaning(table: str, name: str) -> Message | None:
    """A column's line in the codebook: the table's own, the usual one, or that of its parts."""
    said: str | None
    for code in (f"codebook-column-{table}-{name}", f"codebook-column-{name}"):
        if catalogue.has(code):
            return Message(code)
    base, _, suffix = name.rpartition("_")
    base = _SHORT.get(base, base)
    if catalogue.has(code := f"codebook-suffix-{suffix}") and (said := meaning(table, base)):
        return Message(code, base=base, meaning=said)
    prefix, _, base = name.partition("_")
    if catalogue.has(code := f"codebook-prefix-{prefix}"):
        said = base if prefix == "dose" else meaning(table, base)
        return Message(code, base=base, meaning=said) if said else None
    return None


class _Attributes(dict[str, Any]):
    """An object as a row, with its properties."""

    def __init__(self, source: object) -> None:
        self._source = source

    def __missing__(self, name: str) -> Any:
        return getattr(self._source, name)

    def get(self, name: str, default: Any = None, /) -> Any:
        return getattr(self._source, name, default)


def _as_row(source: Any) -> Row:
    return dict(source) if isinstance(source, Mapping) else _Attributes(source)


def _words_first(columns: Sequence[Column]) -> int:
    """How many columns stand flush left."""
    return next((place for place, own in enumerate(columns) if not own.is_words), len(columns))


def _grouped(
    labels: list[str], keys: list[tuple[str, ...]], lines: list[tuple[str, ...]], left: int
) -> str:
    """`lines` are the header and the rows, and `keys` has the group of each row."""
    header, *rows = lines
    if not labels:
        return terminal_table(header, rows, left)
    order = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    keyed = sorted(zip(keys, rows, strict=True), key=lambda pair: order[pair[0]])
    beside, under, blank = [], [], ("",) * len(labels)
    for key, pairs in groupby(keyed, lambda pair: pair[0]):
        own = [row for _, row in pairs]
        beside += [(*(blank if place else key), *row) for place, row in enumerate(own)]
        named = [
            Message("document-group", label=label[:1].upper() + label[1:], name=name)
            for label, name in zip(labels, key, strict=True)
            if name
        ]
        under += [*([joined(named, "semicolon")] if named else []), *own]
    if len(order) > 1 and fits([*labels, *header], beside):
        return terminal_table([*labels, *header], beside, left + len(labels))
    return terminal_table(header, under, left)
