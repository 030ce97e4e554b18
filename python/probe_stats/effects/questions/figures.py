"""A figure for each table of `fit`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from probe_stats.core.messages import Message, words
from probe_stats.core.output.plot_rows import WIDTH, row_figure
from probe_stats.core.output.plot_style import BLUE, GREY, ORANGE, POINTS, RED, house_style
from probe_stats.core.output.text import interval, number, printable, shortened
from probe_stats.effects.fit.forest import forest_plot
from probe_stats.effects.fit.tables import Row, digits_of, group_label
from probe_stats.effects.questions.tables import WAYS, row_labels


def table_plot(
    name: str, table: pd.DataFrame, curves: pd.DataFrame, human_sd: float | None, title: str = ""
) -> Figure:
    """`curves` is used for the table `dose` alone."""
    rows = table.to_dict("records")
    labelled = table.assign(judge=[*map(group_label, rows)])
    if name == "effects":
        return forest_plot(labelled, human_sd, title)
    axis = words(Message(f"question-axis-{name}"))
    if name == "dose":
        curves = curves.assign(judge=[*map(group_label, curves.to_dict("records"))])
        added = printable(Message("question-added", column=table["column"].iloc[0]))
        return dose_plot(labelled.to_dict("records"), curves, [added, axis], title)
    if name == "flips":
        return flips_plot(labelled.to_dict("records"), title)
    if name == "judge_differences":
        labelled["judge"] = [
            group_label(r | {"judge": f"{r['judge']} − {r['other']}"}) for r in rows
        ]
    else:
        labelled["condition"] = [", ".join(row_labels(name, row)) for row in rows]
    if name == "moderators":
        human_sd = None
    return forest_plot(labelled, human_sd, title, [axis])


def dose_plot(
    rows: Sequence[Row],
    curves: pd.DataFrame,
    labels: Sequence[str],
    title: str,
    language: str | None = None,
) -> Figure:
    """`labels` are those of the x and the y axis."""
    height = 0.5 + 0.24 * bool(title) + 1.9 * len(rows)
    with house_style():
        figure = Figure((WIDTH, height))
        top = 1 - (0.3 + 0.24 * bool(title)) / height
        figure.subplots_adjust(0.14, 0.5 / height, 0.97, top, hspace=0.4)
        panels = figure.subplots(len(rows), sharex=True, sharey=True, squeeze=False).flat
        for row, axes in zip(rows, panels, strict=True):
            own, digits = curves[curves["judge"] == row["judge"]], digits_of(row["se"])
            ends = interval(row["ci_low"], row["ci_high"], digits)
            slope = Message("question-slope", slope=number(row["slope"], digits, True), ends=ends)
            axes.set_title(shortened(row["judge"], 48), loc="left", fontsize=POINTS)
            axes.axhline(0, color=GREY, linewidth=0.8)
            axes.plot(own["dose"], own["line"], color=ORANGE, label=words(slope, language))
            axes.plot(own["dose"], own["change"], "o", color=BLUE, ms=5)
            axes.tick_params(labelbottom=True)
            axes.locator_params(nbins=5)
            axes.legend()
        axes.set_xlabel(labels[0])
        figure.supylabel(labels[1], fontsize=POINTS)
        if title:
            figure.text(0.5, 1 - 0.05 / height, title, ha="center", va="top", color=RED)
    return figure


def flips_plot(rows: Sequence[Row], title: str, language: str | None = None) -> Figure:
    axis = words(Message("question-axis-flips"), language)
    *names, chance = words(Message("question-flip-labels"), language).split("|")
    lines = [(row["judge"], row["condition"], row) for row in rows]
    with row_figure(lines, axis, title, key_lines=1) as (figure, axes, placed):
        y, table = [y for y, _ in placed], pd.DataFrame(rows)
        for way, name, sign, colour in zip(WAYS, names, (100, -100), (BLUE, ORANGE), strict=True):
            share, low, high = (sign * table[f"share_{way}{e}"] for e in ("", "_low", "_high"))
            axes.barh(y, share, 0.14, color=colour, alpha=0.8, label=name)
            axes.hlines(np.add(y, sign / 5000), low, high, "black", linewidth=0.8)
        if (half := 50 * table["share_by_chance"]).notna().any():
            axes.barh(y, 2 * half, 0.2, -half, fill=False, ec=GREY, ls=":", label=chance)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.xaxis.set_major_formatter(lambda x, _: f"{abs(x):g}")
        axes.use_sticky_edges = False
    return figure
