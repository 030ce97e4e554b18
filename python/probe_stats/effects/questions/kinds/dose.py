"""Points for each unit of a dose, such as a typo, and whether that relation bends."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING

from probe_stats.core.messages import Message, joined, words
from probe_stats.core.output.parts import Plot, Section
from probe_stats.core.output.table import N_ESSAYS, Column, Row, digits_of
from probe_stats.core.output.text import interval, is_absent, number, p_value, printable, shortened
from probe_stats.effects.fit.tables import group_label
from probe_stats.effects.questions.question import (
    ESTIMATE,
    Ask,
    Drawing,
    Outline,
    Reporting,
    Series,
    StudyQuestion,
    question_table,
    register,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from probe_stats.effects.questions.answers import Answer
    from probe_stats.effects.questions.asked import Coder


def _digits(ends: str, row: Row) -> int:
    """Each unit has a size of its own, so the interval's width sets the digits."""
    return digits_of((row[f"{ends}_high"] - row[f"{ends}_low"]) / 4)


_CURVATURE = Column("curvature", "+.*f", digits=partial(_digits, "curvature"))
_TABLE = question_table(
    "dose",
    *(Column("column", hide="empty"), Column("unit", hide="empty"), N_ESSAYS),
    replace(ESTIMATE, name="slope", digits=partial(_digits, "ci")),
    Column("p_value", "p", hide="empty"),
    replace(_CURVATURE, only="terminal"),
    replace(_CURVATURE, interval="curvature", only="document"),
    Column("p_curvature", "p"),
)


@register
class Dose(StudyQuestion):
    """Its extra is the rows of the curves: a judge, a dose, the mean change, and the line's."""

    name, metavar, default, takes = "dose", "COL", None, str | None
    key, tables, row_keys = "dose_curves", (_TABLE,), ("judge", "kind")
    place, section_place = 4, 2
    r_files, r_labels = ("slopes.R",), ("column",)

    def columns(self, value: str) -> list[str]:
        return [value]

    def answer(self, value: str, found: "Answer") -> list[Row]:
        from probe_stats.effects.questions.dose import dose_response

        return dose_response(found.columns[value], found)

    def for_r(self, value: str, coder: "Coder") -> str:
        return coder.column(value)

    def stacked(self, extras: Mapping[str, list[Row]]) -> list[Row]:
        return [point | {"trait": trait} for trait, curves in extras.items() for point in curves]

    def figure(self, drawing: Drawing) -> "Figure":
        rows = drawing.frame.to_dict("records")
        axes = [Message("question-added", column=rows[0]["column"]), Message("question-axis-dose")]
        return _plot(rows, drawing.extra, group_label, [*map(printable, axes)], drawing.title)

    def preregistered(
        self, value: bool, series: Mapping[str, Series], escaped: Callable[[str], str]
    ) -> Iterator[str]:
        for own in series.values():
            names = [*map(escaped, own.conditions)]
            yield Message("question-prereg-dose", unit=own.unit, conditions=names)

    def asks(self, planned: bool | None, current: bool | None, study: Outline) -> Iterator[Ask]:
        """A curve for each series. It is shown, as exploratory, unless it is turned off."""
        for kind, series in study.series.items() if planned or current is not False else ():
            column = f"dose_{kind}".replace("-", "_")
            doses = [f"conditions.{name}" for name in series.conditions]
            yield Ask(
                column,
                bool(planned),
                series.unit,
                fixed={"kind": kind, "unit": series.unit},
                rests_on=doses + [table for table, was in study.amended.items() if was == kind],
                columns={column: study.doses(kind)},
            )

    def section(self, report: Reporting) -> Section:
        points: list[str] = []
        shown, charts, heading = [], [], itemgetter("judge")
        for kind, series in report.series.items():
            if not (rows := [row for row in report.rows if row["kind"] == kind]):
                continue
            label = joined(map(report.condition, series.conditions), "semicolon")
            text = joined(_sentences(rows[0], report.judge(rows[0]["judge"]), series.unit), "space")
            points.append(Message("report-labelled", label=label, text=text))
            shown += [row | {"unit": series.unit, "p_value": None} for row in rows]
            curves = [point for own in report.extras for point in own if point["column"] == kind]
            axes = words(self.said("axes", unit=series.unit), report.language).split("|")
            panels, curves = (_named(own, report) for own in (rows, curves))
            plot = partial(_plot, panels, curves, heading, axes, report.mark, report.language)
            charts.append(Plot(plot, self.said("figure", conditions=label)))
        lead = self.said("lead", section=Message("report-side-effects-title"))
        grid = report.grid(_TABLE, shown, note=self.said("caption"))
        return Section("dose", [lead], points, [grid], charts)


def _named(rows: list[Row], report: Reporting) -> list[Row]:
    return [row | {"judge": report.judge(row["judge"])} for row in rows]


def _slope(row: Row) -> dict[str, str]:
    digits = _digits("ci", row)
    ends = interval(row["ci_low"], row["ci_high"], digits)
    return {"slope": number(row["slope"], digits, sign=True), "ends": ends}


def _sentences(row: Row, judge: str, unit: str) -> Iterator[str]:
    about = {"judge": judge, "unit": unit, "slope": " ".join(_slope(row).values())}
    clear = not row["ci_low"] <= 0 <= row["ci_high"]
    yield Message(
        "question-report-dose-slope" if clear else "question-report-dose-unclear", **about
    )
    if is_absent(p := row["p_curvature"]):
        yield Message("question-report-dose-untested")
    else:
        code = "question-report-dose-bends" if p < 0.05 else "question-report-dose-straight"
        yield Message(code, p="< 0.001" if p < 0.001 else f"= {p_value(p)}")


def _plot(
    rows: list[Row],
    curves: list[Row],
    heading: Callable[[Row], str],
    labels: list[str],
    title: str,
    language: str | None = None,
) -> "Figure":
    """A panel for each row. `labels` are those of the x and the y axis."""
    from matplotlib.figure import Figure

    from probe_stats.core.output.plot_rows import WIDTH
    from probe_stats.core.output.plot_style import BLUE, GREY, ORANGE, POINTS, RED, house_style

    height = 0.5 + 0.24 * bool(title) + 1.9 * len(rows)
    with house_style():
        figure = Figure((WIDTH, height))
        top = 1 - (0.3 + 0.24 * bool(title)) / height
        figure.subplots_adjust(0.14, 0.5 / height, 0.97, top, hspace=0.4)
        panels = figure.subplots(len(rows), sharex=True, sharey=True, squeeze=False).flat
        for row, axes in zip(rows, panels, strict=True):
            own = [point for point in curves if heading(point) == heading(row)]
            dose, change, line = ([point[x] for point in own] for x in ("dose", "change", "line"))
            slope = words(Message("question-slope", **_slope(row)), language)
            axes.set_title(shortened(heading(row), 48), loc="left", fontsize=POINTS)
            axes.axhline(0, color=GREY, linewidth=0.8)
            axes.plot(dose, line, color=ORANGE, label=slope)
            axes.plot(dose, change, "o", color=BLUE, ms=5)
            axes.tick_params(labelbottom=True)
            axes.locator_params(nbins=5)
            axes.legend()
        axes.set_xlabel(labels[0])
        figure.supylabel(labels[1], fontsize=POINTS)
        if title:
            figure.text(0.5, 1 - 0.05 / height, title, ha="center", va="top", color=RED)
    return figure
