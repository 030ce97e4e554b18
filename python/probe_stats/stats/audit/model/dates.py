"""Dates in a table's cells, which a formula must use as numbers or as categories by name."""

import re
from collections.abc import Collection
from datetime import date

import pandas as pd

from probe_stats.errors import InputError, quoted

_TIME = r"(?:[ T]+(\d\d?:\d\d.*))?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?" + _TIME)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|(?<=/)\d\d)" + _TIME)


def is_date(cell: str) -> bool:
    return bool(_YEAR_FIRST.fullmatch(cell) or _YEAR_LAST.fullmatch(cell))


def days(cells: Collection[str], column: str) -> dict[str, float | None]:
    """Days since 1970 for each cell, or None. The cells must show whether the day comes first."""
    readings = [{cell: _day(cell, day_first) for cell in cells} for day_first in (True, False)]
    best, other = sorted(readings, key=lambda reading: list(reading.values()).count(None))
    if None not in other.values() and best != other:
        cell = next(cell for cell in cells if best[cell] != other[cell])
        raise InputError("formula-date-order", column=quoted(column), cell=quoted(cell))
    return best


def _day(cell: str, day_first: bool) -> float | None:
    if found := _YEAR_FIRST.fullmatch(cell):
        year, month, day = map(int, found.groups()[:3])
    elif found := _YEAR_LAST.fullmatch(cell):
        month, day, year = map(int, found.groups()[:3])
        month, day = (day, month) if day_first else (month, day)
        year += 0 if year > 99 else 1900 if year > 68 else 2000  # as R reads %y
    else:
        return None
    try:
        return pd.Timestamp(f"{date(year, month, day)} {found[4] or ''}").timestamp() / 86_400
    except ValueError:
        return None
