"""What one cell means, as people type it."""

import re
import unicodedata
from collections.abc import Iterator

from probe_stats.core.messages import Message

Grid = Iterator[tuple[int, list[str]]]  # rows, with their numbers in the file

# A joiner is part of the text inside an emoji, and in Persian and Indian scripts.
_JOINS = "[\u0600-\u0dff\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]"
_INVISIBLE = re.compile(f"[\u200b-\u200f\u2060\ufeff](?:(?<!{_JOINS}[\u200c\u200d])|(?!{_JOINS}))")
# What R, pandas, Excel, Stata, SPSS and survey sites write for no value.
NO_VALUE = frozenset(
    ("", "NA", "<NA>", "N/A", "#N/A", "NaN", ".", "#NULL!", "(blank)", "(空)", "(空白)", "(跳过)")
)
_MISSING = {*map(str.casefold, NO_VALUE), "null", "none"}  # as labels, these can be names
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(e[+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", re.ASCII)
_MAX_MAGNITUDE = 1e100

# A spreadsheet runs a CSV cell that starts with one of these, so the writer puts an apostrophe
# first and the reader takes it off. Apostrophes already there are guarded too, to round-trip.
FORMULA_START = re.compile(r"'*[=+\-@\t\r]")


class Uncomputed(str):
    """A formula whose value the workbook does not hold."""


class Merged(str):
    """A cell that is merged with the one above it, and so repeats its text."""


def cell_text(value: object) -> str:
    """A typed cell as text: 7.0 is 7, so that an id reads the same from every kind of file."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return str(value)


def trim(cell: str) -> str:
    return cell.strip() if cell.isascii() else _INVISIBLE.sub("", cell).strip()


def fold(name: str) -> str:
    """A name without the differences people ignore: case, width, spaces and underscores."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", trim(name)).casefold())


def is_missing(cell: str) -> bool:
    """Whether a cell that should hold a number holds a usual mark for none."""
    return fold(cell) in _MISSING


def _digits(cell: str) -> str:
    text = unicodedata.normalize("NFKC", trim(cell)).casefold().replace("−", "-")
    return text.removeprefix("'").removesuffix("分").strip()


def shows_decimal_comma(cell: str) -> bool:
    """True for 4,5 but not for 1,234, which could be either."""
    text = _digits(cell)
    return bool(_DECIMAL_COMMA.fullmatch(text)) and not _THOUSANDS.fullmatch(text)


def parse_number(cell: str, decimal_comma: bool = False) -> float | None:
    """The number in a cell, or None for a missing one.

    Raises ValueError with the end of a sentence about the cell. `decimal_comma` settles 1,234.
    """
    if is_missing(cell):
        return None
    text = _digits(cell)
    if _DECIMAL_COMMA.fullmatch(text):
        if _THOUSANDS.fullmatch(text) and not decimal_comma:
            raise ValueError(Message("table-unclear-comma"))
        text = text.replace(",", ".")
    elif _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    if not _PLAIN.fullmatch(text):
        raise ValueError(Message("table-not-a-number"))
    if abs(float(text)) > _MAX_MAGNITUDE:
        raise ValueError(Message("table-too-large"))
    return float(text)


def number_in(cell: str) -> float | None:
    """The number that a cell may hold; None for a word as well as for a missing value."""
    try:
        return parse_number(cell, decimal_comma=True)
    except ValueError:
        return None


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading it as a formula."""
    return cell[1:] if cell[:1] == "'" and FORMULA_START.match(cell, 1) else cell
