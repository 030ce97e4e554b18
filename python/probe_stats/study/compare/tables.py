"""Two studies side by side, for the terminal."""

from itertools import groupby
from os.path import commonprefix
from typing import TYPE_CHECKING

from probe_stats.core.messages import Message
from probe_stats.core.output.text import (
    MISSING,
    headings,
    interval,
    number,
    p_value,
    paragraph,
    printable,
    shortened,
    term,
    terminal_table,
)
from probe_stats.effects.fit.tables import Row, digits_of

if TYPE_CHECKING:
    import pandas as pd

LABELS = ("judge_a", "judge_b", "condition_a", "condition_b")
_LONGEST_VALUE = 30


def arrow(row: Row, what: str) -> str:
    """A judge's or a condition's name, or both names if the studies have two."""
    return " → ".join(dict.fromkeys([row[f"{what}_a"], row[f"{what}_b"]]))


def compare_text(design: "pd.DataFrame", differences: "pd.DataFrame", unit: str) -> str:
    settings = [[setting, *_values(*values)] for setting, *values in design.to_numpy()]
    parts = [paragraph(Message("compare-title-design" if settings else "compare-same-design"))]
    if settings:
        parts.append(terminal_table(headings("compare-header-design"), settings, 3))
    parts.append(paragraph(Message("compare-title", unit=unit)))
    rows, digits = differences.to_dict("records"), digits_of(differences["se"].median())
    for judge, own in groupby(rows, lambda row: arrow(row, "judge")):
        heading = printable(Message("fit-heading-judge", name=judge))
        cells = [_cells(row, digits, sign=unit == "points") for row in own]
        parts.append(f"{heading}\n{terminal_table(headings('compare-header'), cells)}")
    return "\n\n".join(parts)


def _values(*values: str) -> list[str]:
    """Long values start where they begin to differ."""
    alike = len(commonprefix(values))  # noqa: RUF071 (these are no paths)
    if max(map(len, values)) > _LONGEST_VALUE and alike > _LONGEST_VALUE // 4:
        values = tuple("…" + value[alike - 4 :] for value in values)
    return [shortened(value, _LONGEST_VALUE) or MISSING for value in values]


def _cells(row: Row, digits: int, sign: bool) -> list[str]:
    return [
        arrow(row, "condition"),
        "/".join(number(row[name], 0) for name in ("n_a", "n_b", "n_shared")),
        *(number(row[name], digits, sign) for name in ("estimate_a", "estimate_b")),
        number(row["estimate"], digits, sign=True),
        interval(row["ci_low"], row["ci_high"], digits),
        p_value(row["p_holm"]),
        term(row["check"]),
    ]
