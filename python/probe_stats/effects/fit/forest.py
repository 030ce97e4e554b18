"""The forest plot: each effect once, with the interval that holds and the engines' check."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from probe_stats.core.messages import Message, words
from probe_stats.core.output.plot_rows import row_figure
from probe_stats.core.output.plot_style import BLUE, GREY


def forest_plot(
    effects: pd.DataFrame,
    human_sd: float | None,
    title: str = "",
    units: Sequence[str] = (),
    language: str | None = None,
) -> Figure:
    """`units` labels the axis of points and the axis of human SD."""
    *usual, engines = words(Message("fit-plot-labels"), language).split("|")
    points, sd = [*units, *usual[len(units) :]][:2]
    rows = effects.to_dict("records")
    lines = [("" if r["judge"] == "judge" else r["judge"], r["condition"], r) for r in rows]
    checks = [words(Message("report-term-check", word=row["check"]), language) for row in rows]
    with row_figure(
        lines,
        points,
        title,
        above=0.42 * bool(human_sd),
        beside=[engines, *checks],
    ) as (figure, axes, placed):
        axes.axvline(0, color=GREY, linewidth=0.8)
        heights = [y for y, _ in placed]
        axes.hlines(heights, effects["ci_low"], effects["ci_high"], BLUE)
        axes.plot(effects["estimate"], heights, "o", color=BLUE, ms=4.5)
        if human_sd:
            add_sd_axis(axes, human_sd, sd)
    return figure


def add_sd_axis(axes: Axes, human_sd: float, label: str) -> None:
    scale = (lambda points: points / human_sd, lambda sd: sd * human_sd)
    top = axes.secondary_xaxis("top", functions=scale)
    top.set_xlabel(label)
    top.locator_params("x", nbins=5)
