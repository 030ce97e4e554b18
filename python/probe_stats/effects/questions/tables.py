"""The tables that follow the average effect, for the terminal and for documents."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from probe_stats.core.checks import worst_check
from probe_stats.core.messages import Message
from probe_stats.core.output.text import (
    Grid,
    fits,
    headings,
    interval,
    number,
    p_value,
    paragraph,
    term,
)
from probe_stats.effects.fit.tables import Row, digits_of, grid, short_table

if TYPE_CHECKING:
    import pandas as pd

WAYS = ("up", "down")
_P_VALUES = {
    "judge_differences": ("p_value", "p_holm"),
    "contrasts": ("p_value", "p_holm"),
    "by": ("p_value",),
    "moderators": ("p_value", "p_holm"),
    "dose": ("p_value",),
}


def row_labels(name: str, row: Row) -> list[str]:
    """What tells a row from the others of its judge."""
    if name in ("contrasts", "dose"):
        return [row["contrast" if name == "contrasts" else "column"]]
    if name == "by":
        return [row["condition"], f"{row['column']}: {row['level']}"]
    if name == "moderators":
        levels = f": {row['term']} − {row['reference']}" if row["reference"] else ""
        return [row["condition"], row["column"] + levels]
    return [row["condition"], *([row["other"]] if name == "judge_differences" else [])]


def _figures(name: str, digits: int, row: Row) -> list[str]:
    if name == "flips":
        ways = ([100 * row[f"share_{way}{end}"] for end in ("", "_low", "_high")] for way in WAYS)
        shares = [cell for x, a, b in ways for cell in (number(x, 1), interval(a, b, 1))]
        return [*shares, number(100 * row["share_by_chance"], 1)]
    if name in ("moderators", "dose"):  # each column has its own unit
        digits = digits_of(row["se"])
    estimate = number(row["slope" if name == "dose" else "estimate"], digits, sign=True)
    cells = [estimate, interval(row["ci_low"], row["ci_high"], digits)]
    cells += [p_value(row[column]) for column in _P_VALUES[name]]
    if name == "dose":
        digits = digits_of((row["curvature_high"] - row["curvature_low"]) / 4)
        cells += [number(row["curvature"], digits, sign=True), p_value(row["p_curvature"])]
    return cells


def _cells(name: str, digits: int, row: Row) -> list[str]:
    figures = _figures(name, digits, row)
    return [*row_labels(name, row), str(row["n_essays"]), *figures, term(row["check"])]


def _layout(name: str, table: "pd.DataFrame") -> tuple[list[str], Callable[[Row], list[str]]]:
    digits = digits_of(table["se"].median()) if "se" in table else 1
    return headings(f"question-header-{name}"), partial(_cells, name, digits)


def question_grid(name: str, table: "pd.DataFrame") -> Grid:
    return grid(table, *_layout(name, table))


def _levels_side_by_side(table: "pd.DataFrame") -> str:
    """The table `by` with one row for both levels. Empty unless there are two, and they fit."""
    (first, _, n, _, ends, p, check), cells = _layout("by", table)
    keys = [key for key in ("trait", "judge", "condition") if key in table]
    levels = [own.set_index(keys) for _, own in table.groupby(["column", "level"], sort=False)]
    if len(levels) != 2 or not levels[0].index.equals(levels[1].index):
        return ""
    a, b = (own.reset_index().to_dict("records") for own in levels)

    def both(row: Row) -> list[str]:
        worst = worst_check([row["check"], row["beside"]["check"]])
        return [row["condition"], *cells(row)[2:-1], *cells(row["beside"])[2:-1], term(worst)]

    names = [name for own in (a, b) for name in (n, row_labels("by", own[0])[1], ends, p)]
    header, joint = [first, *names, check], levels[0].reset_index().assign(beside=b)
    has_room = fits(header, [*map(both, joint.to_dict("records"))])
    return short_table(joint, header, both) if has_room else ""


def question_text(name: str, table: "pd.DataFrame") -> str:
    header, cells = _layout(name, table)
    left = len(row_labels(name, table.to_dict("records")[0]))
    title = paragraph(Message(f"question-title-{name}"))
    beside = _levels_side_by_side(table) if name == "by" else ""
    return f"{title}\n{beside or short_table(table, header, cells, left)}"
