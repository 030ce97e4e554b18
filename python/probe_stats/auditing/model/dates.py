"""Dates in a table's cells, which a formula must use as numbers or as categories by name."""

import re

import pandas as pd

from probe_stats.core.errors import InputError, quoted

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = re.compile(
    r"(?i)^(?P<date>\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?(?:[-/.]\d{4}|/\d\d)"
    rf"|(?:{_DAY}[- /]?{_MONTH},?[- /]?|{_MONTH}[- ]{_DAY},?[- ])(?:\d{{4}}|\d\d))"
    r"(?:[ T]+(?P<time>\d\d?:\d\d.*))?$"
)


def days(cells: pd.Series, column: str) -> pd.Series:
    """Days since 1970 for each cell, or NaN. The cells must show whether the day comes first."""
    readings = [_days(cells, order) for order in ("%d %m", "%m %d")]
    best, other = sorted(readings, key=lambda reading: reading.isna().sum())
    if other.notna().all() and len(unclear := cells[best != other]):
        raise InputError("formula-date-order", column=quoted(column), cell=quoted(unclear.iloc[0]))
    return best


def _days(cells: pd.Series, order: str) -> pd.Series:
    """By named formats: left to itself, pandas swaps a day and a month that do not fit."""
    parts = cells.str.extract(DATE).fillna("")
    words = parts["date"].str.findall(r"\d+|(?<![a-zA-Z])[a-zA-Z]{3}").str.join(" ")
    dates = pd.to_datetime(words, format="%Y %m %d", errors="coerce")
    for form in (f"{day} {year}" for day in (order, "%d %b", "%b %d") for year in ("%Y", "%y")):
        dates = dates.fillna(pd.to_datetime(words, format=form, errors="coerce"))
    times = pd.to_datetime("1970-01-01 " + parts["time"], format="mixed", errors="coerce", utc=True)
    since = (dates - pd.Timestamp(0, unit="s")) + (times - pd.Timestamp(0, unit="s", tz="UTC"))
    return since / pd.Timedelta(days=1)
