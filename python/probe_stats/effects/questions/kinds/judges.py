"""Judge against judge: each one's effect less each later one's, on the essays that both scored."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from probe_stats.core.errors import InputError
from probe_stats.core.output.parts import Section
from probe_stats.core.output.table import N_ESSAYS, P_HOLM, P_VALUE, Column
from probe_stats.effects.questions.question import (
    ESTIMATE,
    Ask,
    Drawing,
    Outline,
    Reporting,
    StudyQuestion,
    question_table,
    register,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from probe_stats.effects.questions.answers import Answer

_TABLE = question_table(
    "judge_differences", Column("other"), Column("condition"), N_ESSAYS, ESTIMATE, P_VALUE, P_HOLM
)


@register
class JudgeDifferences(StudyQuestion):
    name = key = "compare_judges"
    tables, row_keys = (_TABLE,), ("judge", "other", "condition")
    place = section_place = 1
    r_files = ("contrasts.R",)

    def answer(self, value: bool, found: "Answer") -> None:
        from probe_stats.effects.fit.design import Contrast
        from probe_stats.effects.questions.answers import CONTRAST_COLUMNS

        design, asked = found.design, []
        if len(judges := design.judges) < 2:
            raise InputError("question-one-judge")
        for place, other in enumerate(judges[1:], 1):
            for name in design.varied:
                plus, minus = (design.against_baseline(name, sign) for sign in (1, -1))
                gap = Contrast(f"{name} − {name} ({other})", judges[:place], plus, [other], minus)
                asked.append(({"other": other, "condition": name}, gap))
        rows = found.with_holm(found.contrast_rows(_TABLE.name, asked), "judge", "other")
        found.add(_TABLE.name, rows, (*self.row_keys, *CONTRAST_COLUMNS))

    def figure(self, drawing: Drawing) -> "Figure":
        pairs = drawing.frame.assign(judge=lambda rows: rows["judge"] + " − " + rows["other"])
        return super().figure(replace(drawing, table=_TABLE.only("condition"), frame=pairs))

    def asks(self, planned: bool | None, current: bool | None, study: Outline) -> Iterator[Ask]:
        """It is shown, as exploratory, unless it is turned off."""
        if (planned or current is not False) and study.n_pooled > 1:
            yield Ask(True, bool(planned), pooled_only=True)

    def section(self, report: Reporting) -> Section:
        return replace(super().section(report), points=report.apart or [self.said("alike")])
