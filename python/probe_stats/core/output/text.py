"""Figures and tables as text: terminal, Markdown, LaTeX and JSON. Loads no statistics library."""

import html
import io
import json
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from probe_stats.core.messages import Message, words
from probe_stats.core.messages.wrapping import display_width as display_width
from probe_stats.core.messages.wrapping import fill

WIDTH = 100
MISSING = "–"
Cells = Sequence[Sequence[str]]
_NARROWEST = 10  # columns, to which words are wrapped before a table may pass its width
_HEADING = "\x01"  # no printable text has it

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "−": "$-$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "×": r"$\times$",
    **{char: "\\" + char for char in "&%$#_{}"},
}


def is_absent(value: Any) -> bool:
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"  # pandas is slow to load


def number(value: float | None, digits: int = 2, sign: bool = False) -> str:
    if value is None or is_absent(value):
        return MISSING
    # The nudge rounds a half away from zero, so that two engines' 0.7075 print alike.
    return f"{value * (1 + 1e-9):{'+' if sign else ''}z.{digits}f}"


def interval(low: float | None, high: float | None, digits: int = 2) -> str:
    if is_absent(low) or is_absent(high):
        return MISSING
    return f"[{number(low, digits)}, {number(high, digits)}]"


def p_value(value: float | None) -> str:
    if value is None or is_absent(value):
        return MISSING
    if value < 1e-300:
        return "<1e-300"
    return f"{value:.3f}" if value >= 0.001 else f"{value:.1e}"


def shortened(label: str, most: int) -> str:
    """Cut in the middle: a condition's own name stands at the end, and tells it from the others."""
    text, half = printable(label), (most - 1) // 2
    return text if len(text) <= most else f"{text[:half]}…{text[-half:]}"


def printable(text: str) -> str:
    """One line without control characters, so that a label cannot drive the terminal.

    A Message comes in the user's language, so any cell of a table may be one.
    """
    return "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in words(text))


def headings(code: str, /, **values: object) -> list[str]:
    """The parts of a message such as `judge|n|check`, in the user's language."""
    return words(Message(code, **values)).split("|")


def term(word: str) -> str:
    """A value that programs compare, such as `agree` or `sparse`, in the user's language."""
    return words(Message("fit-word", word=word))


def paragraph(text: str, indent: str = "") -> str:
    return fill(words(text), WIDTH, indent)


def fits(header: Sequence[str], rows: Cells) -> bool:
    """Whether `terminal_table` has room for each of these rows on one line."""
    columns = zip(header, *rows, strict=True)
    return sum(max(display_width(printable(c)) for c in own) + 2 for own in columns) <= WIDTH + 2


def terminal_table(header: Sequence[str], rows: Cells, left: int = 1) -> str:
    """Aligned columns in 100 characters. The first `left` are words: flush left, and wrapped.

    A figure is never cut. A row that is one string is a heading within the table, and a first cell
    that alone makes the table too wide also gets a line of its own.
    """
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    lines = [[*map(printable, [row] if isinstance(row, str) else row)] for row in (header, *rows)]
    full = [line for line in lines if len(line) == len(header)]
    widths = [max(map(display_width, column)) for column in zip(*full, strict=True)]
    room = WIDTH - sum(width + 2 for width in widths[1:])
    if len(header) > 1 and display_width(lines[0][0]) <= room < widths[0]:
        widths[0] = max(width for line in full if (width := display_width(line[0])) <= room)
    columns = [Column(no_wrap=n >= left, overflow="fold") for n in range(len(header))]
    table, headings = Table.grid(*columns, padding=(0, 2)), []
    for place, line in enumerate(lines):
        if len(line) < len(header) or display_width(line[0]) > widths[0]:
            headings.append(line[0])
            table.add_row(Text(_HEADING))  # rich has no cell that spans the columns
            line[0] = ""
        if len(line) == len(header):
            gaps = [(w - display_width(line[n])) * (n >= left) for n, w in enumerate(widths)]
            table.add_row(*(Text(" " * gap + cell) for gap, cell in zip(gaps, line, strict=True)))
        if not place:
            table.add_row(*(Text("-" * w, no_wrap=True, overflow="crop") for w in widths))
    least = sum(2 + (min(w, _NARROWEST) if n < left else w) for n, w in enumerate(widths)) - 2
    console = Console(file=io.StringIO(), width=max(WIDTH, least), legacy_windows=False)
    shown = ["".join(part.text for part in own) for own in console.render_lines(table, pad=False)]
    return "\n".join(headings.pop(0) if _HEADING in line else line.rstrip() for line in shown)


def markdown_text(text: str) -> str:
    return html.escape(re.sub(r"([\\`*_\[\]|~$])", r"\\\1", printable(text)), quote=False)


def markdown_table(header: Sequence[str], rows: Cells, left: int = 1) -> str:
    rule = [":--" if index < left else "--:" for index in range(len(header))]
    lines = [[markdown_text(cell) for cell in row] for row in (header, *rows)]
    lines.insert(1, rule)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in printable(text))


def latex_table(header: Sequence[str], rows: Cells, left: int = 1) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(latex_text, cells)) + r" \\"

    columns = "l" * left + "r" * (len(header) - left)
    body = [line(header), r"\hline", *map(line, rows)]
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", r"\hline", *body, r"\hline", r"\end{tabular}"]
    )


def json_text(document: Mapping[str, Any]) -> str:
    """JSON in which a DataFrame is a list of rows and a missing figure is null."""
    return json.dumps(plain(document), ensure_ascii=False, indent=2, allow_nan=False)


def plain(value: Any) -> Any:
    """As JSON would hold it."""
    if hasattr(value, "columns"):
        value = value.to_dict("records")
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
