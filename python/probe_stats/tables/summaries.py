"""The row of totals or means that a spreadsheet's user puts under a table."""

import re
from collections import Counter

from probe_stats.errors import InputError, quoted
from probe_stats.tables.cells import fold, parse_number
from probe_stats.tables.read import Table

_SUMMARY = re.compile(
    r"((grand)?total|sum|mean|average|avg|median|sd|std(\.?d?ev)?|standarddeviation|min|max"
    r"|(总|全班|班级)?(合计|总计|总和|平均|均值|均分|中位数|标准差|最高分|最低分|最大值|最小值))"
    r"(scores?|分|值|数|分数|得分|成绩)?(\(.*\))?[:.]?"
)
_DECIMALS = re.compile(r"[.,](\d*)")
_LAST_ROWS = 3


def names_summary(label: str) -> bool:
    return bool(_SUMMARY.fullmatch(fold(label)))


def refuse_summary_rows(table: Table) -> None:
    """Such a row would pass for one more essay or group.

    A word that also stands higher up in its column is an ordinary label.
    """
    for index in range(len(table.rows))[-_LAST_ROWS:]:
        position, cell = next((p, c) for p, c in enumerate(table.rows[index]) if c.strip())
        if names_summary(cell) and table.texts(position).count(cell.strip()) == 1:
            raise InputError("table-summary-row", place=table.place(index), cell=quoted(cell))
    if _ends_in_means(table):
        raise InputError("table-means-row", place=table.place(len(table.rows) - 1))


def _ends_in_means(table: Table) -> bool:
    """Whether the last row's numbers are their columns' means, one finer than any above it."""
    last = {p: cell for p, cell in enumerate(table.rows[-1]) if _number(cell) is not None}
    if len(last) < 2 or max(map(_decimals, last.values())) < 2:
        return False
    finer = False
    for position, cell in last.items():
        above = Counter(table.texts(position)[:-1])
        values = [(v, n) for text, n in above.items() if (v := _number(text)) is not None]
        if not values:
            return False
        mean = sum(v * n for v, n in values) / sum(n for _, n in values)
        if abs((_number(cell) or 0) - mean) > 0.5 * 10.0 ** -_decimals(cell) + 1e-12 * abs(mean):
            return False
        finer |= _decimals(cell) > max(1, *map(_decimals, above))
    return finer


def _number(cell: str) -> float | None:
    try:
        return parse_number(cell, decimal_comma=True)
    except ValueError:
        return None


def _decimals(cell: str) -> int:
    return len(found[1]) if (found := _DECIMALS.search(cell)) else 0
