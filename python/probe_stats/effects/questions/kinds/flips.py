"""Essays whose mean score crosses a grade boundary."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message, joined, words
from probe_stats.core.output.parts import Plot, Section
from probe_stats.core.output.table import N_ESSAYS, Column, Row
from probe_stats.core.output.text import is_absent
from probe_stats.effects.fit.tables import group_label
from probe_stats.effects.questions.question import (
    Ask,
    Drawing,
    Outline,
    Reporting,
    Series,
    StudyQuestion,
    question_table,
    register,
    several,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from probe_stats.effects.questions.answers import Answer

_WAYS = ("share_up", "share_down")
_TABLE = question_table(
    "flips",
    *(Column("condition"), N_ESSAYS),
    *(Column(way, ".1%", interval=way) for way in _WAYS),
    Column("share_by_chance", ".1%"),
)


@register
class Flips(StudyQuestion):
    """Its value is the lowest score of each higher grade."""

    name = key = "cuts"
    metavar, default, takes, setting = "A,B", (), float | Sequence[float], list[float]
    tables, row_keys = (_TABLE,), ("judge", "cuts", "condition")
    place, section_place = 5, 3
    r_files = "flips.R", "shares.R"

    def parsed(self, typed: Sequence[str]) -> list[float]:
        try:
            return [float(cut) for cut in re.split(r"[,，、;；\s]+", " ".join(typed).strip(" ,，"))]
        except ValueError:
            raise InputError("question-cuts-form", given=quoted(" ".join(typed))) from None

    def tidied(self, value: Any) -> list[float]:
        return sorted(set(several(value)))

    def answer(self, value: list[float], found: "Answer") -> None:
        from probe_stats.effects.questions.flips import grade_flips

        grade_flips(value, found)

    def figure(self, drawing: Drawing) -> "Figure":
        rows = drawing.frame.to_dict("records")
        return _plot([(group_label(row), row["condition"], row) for row in rows], drawing.title)

    def check_scale(self, value: list[float], low: float, high: float) -> None:
        if outside := [cut for cut in value if not low < cut <= high]:
            raise InputError("config-cuts", low=low, high=high, given=outside)

    def preregistered(
        self, value: list[float], series: Mapping[str, Series], escaped: Callable[[str], str]
    ) -> Iterator[str]:
        yield Message("question-prereg-flips", cuts=value)

    def asks(self, planned: Any, current: Any, study: Outline) -> Iterator[Ask]:
        if planned and "scale" in study.amended:  # those cuts are points of another scale
            yield Ask(None, True, _label(planned))
            planned = None
        for label, cuts in {_label(cuts): cuts for cuts in (planned, current) if cuts}.items():
            yield Ask(cuts, cuts == planned, label, fixed={"cuts": label})

    def section(self, report: Reporting) -> Section:
        section = Section("flips", [self.said("lead")])
        for label in dict.fromkeys(row["cuts"] for row in report.rows):
            rows, cuts = [row for row in report.rows if row["cuts"] == label], label.split("; ")
            for judge in dict.fromkeys(row["judge"] for row in rows):
                most = max(
                    (r for r in rows if r["judge"] == judge), key=itemgetter("share_changed")
                )
                text = joined(_sentences(most, report.condition(most["condition"])), "space")
                name = self.said("of", judge=judge, cuts=cuts)
                section.points.append(Message("report-labelled", label=name, text=text))
            title, caption = (self.said(part, cuts=cuts) for part in ("figure", "caption"))
            section.grids.append(report.grid(_TABLE, rows, title=title, note=caption))
            lines = [(row["judge"], report.condition(row["condition"]), row) for row in rows]
            section.charts.append(Plot(partial(_plot, lines, report.mark, report.language), title))
        return section


def _label(cuts: Sequence[float]) -> str:
    return "; ".join(f"{cut:.15g}" for cut in cuts)


def _sentences(row: Row, condition: str) -> Iterator[str]:
    n, up, down = (f"{row[name]:,.0f}" for name in ("n_essays", "n_up", "n_down"))
    if not row["n_up"] + row["n_down"]:
        yield Message("question-report-flips-nobody")
        return
    yield Message("question-report-flips-most", condition=condition, n=n, up=up, down=down)
    if not is_absent(chance := row["share_by_chance"]):
        yield Message("report-answer-by-chance", n=f"{round(chance * row['n_essays']):,}")


def _plot(lines: list[tuple[str, str, Row]], title: str, language: str | None = None) -> "Figure":
    import pandas as pd

    from probe_stats.core.output.plot_rows import row_figure
    from probe_stats.core.output.plot_style import BLUE, GREY, ORANGE

    axis = words(Message("question-axis-flips"), language)
    *names, chance = words(Message("question-flip-labels"), language).split("|")
    with row_figure(lines, axis, title, key_lines=1) as (figure, axes, placed):
        table = pd.DataFrame([row | {"y": y} for y, row in placed])
        for way, name, sign, colour in zip(_WAYS, names, (100, -100), (BLUE, ORANGE), strict=True):
            share, low, high = (sign * table[way + end] for end in ("", "_low", "_high"))
            axes.barh(table["y"], share, 0.14, color=colour, alpha=0.8, label=name)
            axes.hlines(table["y"] + sign / 5000, low, high, "black", linewidth=0.8)
        if (half := 50 * table["share_by_chance"]).notna().any():
            axes.barh(table["y"], 2 * half, 0.2, -half, fill=False, ec=GREY, ls=":", label=chance)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.xaxis.set_major_formatter(lambda x, _: f"{abs(x):g}")
        axes.use_sticky_edges = False
    return figure
