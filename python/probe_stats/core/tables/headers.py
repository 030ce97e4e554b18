"""What a header looks like: its names, as R spells them, and one of more than one row."""

import re
from collections.abc import Collection

from probe_stats.core.errors import InputError
from probe_stats.core.tables.cells import Grid, fold, parse_number, trim


def r_name(cell: str) -> str:
    """The name that R's read.csv() gives the column, such as Response.Score or X2nd.try."""
    name = re.sub(r"[^\w.]", ".", cell := trim(cell))
    return name if re.match(r"[^\W\d_]|\.(?!\d)|$", cell) else f"X{name}"


def count_names(cells: list[str]) -> int:
    return sum(bool(cell) and not _is_number(cell) for cell in cells)


def stacked(rows: Grid, names: Collection[str], within: int) -> Grid:
    """The rows, with such a header as one row in which each column has its lowest name.

    `names` are those of the columns that are needed.
    """
    names = set(map(fold, names))
    if (held := next(rows, None)) is None:
        return
    try:
        for _, (number, cells) in zip(range(within), rows, strict=False):
            size = max(len(cells), len(held[1]))
            upper, lower = ([*map(trim, r), *[""] * (size - len(r))] for r in (held[1], cells))
            if _continues(upper, lower, names):
                cells = [low or high for high, low in zip(upper, lower, strict=True)]
            else:
                yield held
            held = number, cells
    except InputError:  # a fault of the next row must not hide this one
        yield held
        raise
    yield held
    yield from rows


def _continues(upper: list[str], lower: list[str], names: Collection[str]) -> bool:
    """The first name and a needed one span both rows, and another spans several columns."""
    tall = [bool(high) and low in ("", high) for high, low in zip(upper, lower, strict=True)]
    first = next(index for index, cell in enumerate(upper) if cell)
    return (
        tall[first]
        and any(spans and fold(high) in names for spans, high in zip(tall, upper, strict=True))
        and any(low and not high for high, low in zip(upper[first:], lower[first:], strict=True))
        and not any(map(_is_number, lower))
    )


def _is_number(cell: str) -> bool:
    try:
        return parse_number(cell, decimal_comma=True) is not None
    except ValueError:
        return False
