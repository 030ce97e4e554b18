"""Numbers that stand for no value: a code such as -99, or the 0 of a failed call."""

import numpy as np

from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables.cells import fold
from probe_stats.core.tables.read import NO_CODES, Table

_NINES = [sign * (10**n - less) for sign in (-1, 1) for n in range(2, 7) for less in (1, 2, 3)]
_SMALL_CODES = [0, -1, -2, -3, -9]  # these are real too often, except in a graded outcome
_GRADED = 5  # different values
_STATUS = {"status", "callstatus", "runstatus", "状态", "调用状态"}
_ERRORS = {"error", "errored", "exception", "timeout", "错误", "出错", "异常", "超时", "调用失败"}
_FAILURES = {"fail", "failed", "failure", "失败"}
_PASSES = {"pass", "passed", "通过"}  # beside these, a failure is a verdict that has its score


def measures(table: Table, column: str | int, advice: str = "") -> np.ndarray:
    """A column's numbers, with NaN where one is missing. What may be a code is refused."""
    values = np.array(table.numbers(column, advice), float)
    _refuse_codes(table, column, values, is_outcome=False)
    return values


def outcomes(table: Table, column: str | int, advice: str = "", of_call: bool = True) -> np.ndarray:
    """As `measures`, for a score. A call whose status is an error gave none."""
    values = np.array(table.numbers(column, advice), float)
    if "0" in (table.missing or ()):
        values[values == 0] = np.nan
    for position, name in enumerate(table.header):
        if of_call and fold(name) in _STATUS and position not in table.positions.values():
            states = [fold(cell) for cell in table.texts(position)]
            errors = _ERRORS | (_FAILURES if _PASSES.isdisjoint(states) else set())
            failed = np.array([state in errors for state in states]) & ~np.isnan(values)
            if failed.any():
                first = table.place(int(failed.argmax()))
                note = Message("table-failed", n=failed.sum(), column=quoted(name), at=first)
                table.notes.extend({note} - {*table.notes})
                values[failed] = np.nan
    _refuse_codes(table, column, values, is_outcome=True)
    return values


def refuse_far(table: Table, column: str | int, values: np.ndarray, far: np.ndarray) -> None:
    """Such a number is a code, a slip or real, and only the user can say which."""
    if far.any() and NO_CODES not in (table.missing or ()):
        index, rest = int(far.argmax()), values[~far]
        raise InputError(
            "table-far",
            place=table.place(index),
            what=table.noun(column),
            value=f"{values[index]:g}",
            low=f"{np.nanmin(rest):g}",
            high=f"{np.nanmax(rest):g}",
        )


def _refuse_codes(table: Table, column: str | int, values: np.ndarray, is_outcome: bool) -> None:
    """A usual code is further from the other values than they are wide, or alone below zero."""
    usual = np.isin(values, _NINES + _SMALL_CODES)
    if not len(rest := values[~usual & ~np.isnan(values)]):
        return
    low, high = np.quantile(rest, [0.05, 0.95])
    is_graded = is_outcome and len(np.unique(rest)) >= (_GRADED if rest.min() < 10 else 3)
    # In the tail of a distribution that crosses zero, a negative number is rarer than 0.
    small = values[(values < 0) & ~np.isin(values, _NINES)]
    is_unsigned = len(set(small)) <= 1 and (not len(small) or len(small) > (values == 0).sum())
    codes = [
        code
        for code in np.unique(values[usual])
        if is_graded or code in _NINES
        if max(rest.min() - code, code - rest.max()) > max(high - low, 3)
        or (code < 0 < rest.min() and (is_unsigned or code <= -9))
    ]
    refuse_far(table, column, values, np.isin(values, codes))
