"""Who gains most: the effect at each level of a column, and its change with the column."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from probe_stats.core.output.table import N_ESSAYS, P_HOLM, P_VALUE, Column, Row, digits_of
from probe_stats.effects.questions.question import (
    ESTIMATE,
    Drawing,
    Question,
    question_table,
    register,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from probe_stats.effects.questions.answers import Answer
    from probe_stats.effects.questions.asked import Coder


def _term(row: Row) -> str:
    return row["column"] + (f": {row['term']} − {row['reference']}" if row["reference"] else "")


_LEVEL = Column("level", value=lambda row: f"{row['column']}: {row['level']}")
_CHANGE = replace(ESTIMATE, digits=lambda row: digits_of(row["se"]))  # each column has its unit
_BY = question_table("by", Column("condition"), _LEVEL, N_ESSAYS, ESTIMATE, P_VALUE)
_MODERATORS = question_table(
    "moderators",
    Column("condition"),
    Column("term", value=_term),
    N_ESSAYS,
    _CHANGE,
    P_VALUE,
    P_HOLM,
)


@register
class By(Question):
    name, metavar, default, takes = "by", "COL", (), str | Sequence[str]
    tables, place = (_BY, _MODERATORS), 3
    r_files = "contrasts.R", "slopes.R", "moderators.R"
    r_labels = "column", "level", "term", "reference"

    def columns(self, value: list[str]) -> list[str]:
        return value

    def answer(self, value: list[str], found: "Answer") -> None:
        from probe_stats.effects.questions.moderators import moderation

        # Two spellings may name one column.
        for cells in {found.columns[name].name: found.columns[name] for name in value}.values():
            moderation(cells, found)

    def for_r(self, value: list[str], coder: "Coder") -> list[str]:
        return [*dict.fromkeys(map(coder.column, value))]

    def figure(self, drawing: Drawing) -> "Figure":
        return super().figure(drawing if drawing.table is _BY else replace(drawing, human_sd=None))
