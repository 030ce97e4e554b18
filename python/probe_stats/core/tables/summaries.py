"""Rows and columns that hold no data: totals, means, full marks, labels and row numbers."""

import re
from collections import Counter
from itertools import takewhile

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables.cells import fold, is_missing, number_in
from probe_stats.core.tables.read import Table

_ENDING = r"(scores?|marks?|points|分|值|数|分数|得分|成绩)?(\(.*\))?[:.]?"
_SUMMARY = re.compile(
    r"((grand|sub-?|overall|(class|group|section|grade).{0,4})?"
    r"(total|mean|average|avg|median|std(\.?d?ev)?|standarddeviation|minimum|maximum)"
    r"|pointspossible|outof|(full|max|min)(marks?|scores?|points)|满分|(.{0,10}[班组级校\d]|总|全部)?"
    r"(合计|总计|小计|汇总|总和|平均|均值|均分|中位数|标准差|最高分|最低分|最大值|最小值))"
    + _ENDING
)
_MAYBE_SUMMARY = re.compile(r"(sum|sd|min|max|.+(total|average))" + _ENDING)  # Max may be a pupil
_INDEX = re.compile(r"unnamed:\d+|\.\.\.\d+|index|level0|row|id|no\.?|#|序号|行号|学号")
_DECIMALS = re.compile(r"[.,](\d*)")
_MANY = 10  # different values, which make a column one of ids and not of levels
_LABEL_ROWS = 3


def names_summary(label: str) -> bool:
    return bool(_SUMMARY.fullmatch(fold(label)) or _MAYBE_SUMMARY.fullmatch(fold(label)))


def is_index(table: Table, position: int) -> bool:
    """Whether a column numbers the rows, by its name or because it counts them from 0 or 1."""
    name, cells = fold(table.header[position]), table.texts(position)
    if name == "x" or len(cells) >= _MANY:  # X is read.csv's name for it
        for start in (0, 1):
            if all(cell == str(number) for number, cell in enumerate(cells, start)):
                return True
    return bool(_INDEX.fullmatch(name))


def data_rows(table: Table) -> Table:
    """The table without the rows that would pass for one more essay or group."""
    ignored = _label_rows(table) | _summary_rows(table)
    if ignored:
        labels = listed(dict.fromkeys(ignored.values()), 5)
        table.notes.append(Message("table-rows-ignored", n=len(ignored), labels=labels))
        table = table.only([index for index in range(len(table.rows)) if index not in ignored])
    if not table.rows:
        raise InputError("table-no-rows", name=table.name)
    if _ends_in_means(table):
        raise InputError("table-means-row", place=table.place(len(table.rows) - 1))
    return table


def _summary_rows(table: Table) -> dict[int, str]:
    """By the name in a row's first cell or in its id. In a column of levels, "average" is one."""
    sure, doubtful = {}, {}
    essay = table.positions.get("essay")
    for position in {*range(min(3, len(table.header))), essay or 0}:
        cells = [row[position].strip() for row in table.rows]
        counts = Counter(filter(None, cells))
        named = {cell for cell in counts if len(cell) < 50 and names_summary(cell)}
        others = [count for cell, count in counts.items() if cell not in named]
        is_id = position == essay or (max(others, default=0) == 1 and all(cells))
        for index, cell in enumerate(cells if named else ()):
            if cell not in named or (not is_id and any(table.rows[index][:position])):
                continue
            is_clear, is_single = _SUMMARY.fullmatch(fold(cell)), is_id or counts[cell] == 1
            if is_clear and is_single:
                sure[index] = cell
            elif is_single or (is_clear and len(others) >= _MANY):
                doubtful[index] = cell
    # Beside a row of means, Max is the maximum.
    while beside := [index for index in doubtful if {index - 1, index + 1} & sure.keys()]:
        sure |= {index: doubtful.pop(index) for index in beside}
    for index, cell in doubtful.items():
        raise InputError("table-summary-row", place=table.place(index), cell=quoted(cell))
    return sure


def _label_rows(table: Table) -> dict[int, str]:
    """A survey's question texts under the header: no number, and words that no other row has."""

    def is_wordy(row: list[str]) -> bool:
        return all(number_in(cell) is None for cell in row) and not all(map(is_missing, row))

    top = list(takewhile(is_wordy, table.rows[:_LABEL_ROWS]))
    if not top or not table.rows[len(top) :]:
        return {}
    columns = [Counter(column) for column in zip(*table.rows[len(top) :], strict=True)]
    numeric = [any(number_in(cell) is not None for cell in column) for column in columns]
    # Without a column of repeated words, such a row could be an essay that has no scores.
    if not any(numeric) or not any(
        not is_numeric and any(column) and min(column.values()) > 1
        for column, is_numeric in zip(columns, numeric, strict=True)
    ):
        return {}
    return {
        index: next(filter(None, row))
        for index, row in enumerate(top)
        if not any(cell and cell in column for cell, column in zip(row, columns, strict=True))
    }


def _ends_in_means(table: Table) -> bool:
    """Whether the last row's numbers are their columns' means, one finer than any above it."""
    last = {p: cell for p, cell in enumerate(table.rows[-1]) if number_in(cell) is not None}
    if len(last) < 2 or max(map(_decimals, last.values())) < 2:
        return False
    finer = False
    for position, cell in last.items():
        above = Counter(table.texts(position)[:-1])
        values = [(v, n) for text, n in above.items() if (v := number_in(text)) is not None]
        if not values:
            return False
        mean = sum(v * n for v, n in values) / sum(n for _, n in values)
        if abs((number_in(cell) or 0) - mean) > 0.5 * 10.0 ** -_decimals(cell) + 1e-12 * abs(mean):
            return False
        finer |= _decimals(cell) > max(1, *map(_decimals, above))
    return finer


def _decimals(cell: str) -> int:
    return len(found[1]) if (found := _DECIMALS.search(cell)) else 0
