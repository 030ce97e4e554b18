"""Dates in a table's cells, which a formula must use as numbers or as categories by name."""

import re
from collections.abc import Collection
from datetime import date

import pandas as pd

from probe_stats.core.errors import InputError, quoted

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED, _DAY = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(form + r"(?:[ T]+(?P<time>\d\d?:\d\d.*))?", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"(?P<month>\d\d?)(?P<either>[-/.]){_DAY}[-/.](?P<year>\d{{4}}|(?<=/)\d\d)",
        rf"{_DAY}[- /]?{_NAMED},?[- /]?{_YEAR}",
        rf"{_NAMED}[- ]{_DAY},?[- ]{_YEAR}",
    )
]


def date_parts(cell: str) -> dict[str, str] | None:
    """None if the cell does not look like a date."""
    return next((found.groupdict("") for form in _FORMS if (found := form.fullmatch(cell))), None)


def days(cells: Collection[str], column: str) -> dict[str, float | None]:
    """Days since 1970 for each cell, or None. The cells must show whether the day comes first."""
    readings = [{cell: _day(cell, day_first) for cell in cells} for day_first in (True, False)]
    best, other = sorted(readings, key=lambda reading: list(reading.values()).count(None))
    if None not in other.values() and best != other:
        cell = next(cell for cell in cells if best[cell] != other[cell])
        raise InputError("formula-date-order", column=quoted(column), cell=quoted(cell))
    return best


def _day(cell: str, day_first: bool) -> float | None:
    if (parts := date_parts(cell)) is None:
        return None
    year, day, name = int(parts["year"]), int(parts["day"]), parts["month"].lower()
    year += 0 if year > 99 else 1900 if year > 68 else 2000  # as R reads %y
    try:
        month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
        if day_first and "either" in parts:
            day, month = month, day
        return pd.Timestamp(f"{date(year, month, day)} {parts['time']}").timestamp() / 86_400
    except ValueError:
        return None
