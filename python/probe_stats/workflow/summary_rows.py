"""The row of totals or means that a spreadsheet's user puts under a table."""

from probe_stats.errors import InputError, quoted
from probe_stats.tables import Table, fold

_WORDS = {
    *("total", "grandtotal", "sum", "mean", "average"),
    *("合计", "总计", "总和", "平均", "平均值", "平均分", "均值"),
}
_LAST_ROWS = 3


def refuse_summary_rows(table: Table) -> None:
    """Where no id or label is needed, such a row would pass for one more essay or group.

    A word that also stands higher up in its column is an ordinary label.
    """
    for index in range(len(table.rows))[-_LAST_ROWS:]:
        position, cell = next((p, c) for p, c in enumerate(table.rows[index]) if c.strip())
        if fold(cell).rstrip(":") in _WORDS and table.texts(position).count(cell.strip()) == 1:
            raise InputError(
                f"{table.place(index)}: {quoted(cell)} looks like a summary of the rows above.\n"
                "Delete the row, or rename it if it is data."
            )
