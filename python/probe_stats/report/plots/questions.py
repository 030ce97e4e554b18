"""A figure for each table of `fit`."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from probe_stats.messages import Message, words
from probe_stats.messages.wrapping import display_width
from probe_stats.report.effects import Row, digits_of, group_label
from probe_stats.report.plots.forest import forest_plot
from probe_stats.report.plots.style import BLUE, GREY, ORANGE, house_style
from probe_stats.report.questions import WAYS, row_labels
from probe_stats.report.text import headings, interval, number, printable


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
        return _flips_plot(labelled, axis, title)
    if name == "judge_differences":
        labelled["judge"] = [
            group_label(r | {"judge": f"{r['judge']} − {r['other']}"}) for r in rows
        ]
    else:
        labelled["condition"] = [", ".join(row_labels(name, row)) for row in rows]
    if name == "moderators":
        labelled["ci_low_sparse"], human_sd = math.nan, None
    return forest_plot(labelled, human_sd, title, [axis, *headings("fit-plot-labels")[1:]])


@contextmanager
def _panels(
    judges: list[str], size: tuple[float, float], across: int, title: str
) -> Iterator[tuple[Figure, dict[str, Axes]]]:
    """A panel for each judge, all on one scale."""
    across = min(across, len(judges))
    down = math.ceil(len(judges) / across)
    with house_style():
        figure = Figure((size[0] * across + 0.6, size[1] * down + 0.8), layout="constrained")
        grid = [*figure.subplots(down, across, sharex=True, squeeze=False).flat]
        for spare in grid[len(judges) :]:
            spare.remove()
        for judge, axes in zip(judges, grid, strict=False):
            axes.set_title(printable(judge)[:48], loc="left", fontsize=9.5, fontweight="bold")
        if title:
            figure.suptitle(title, fontweight="bold", fontsize=10)
        yield figure, dict(zip(judges, grid, strict=False))


def dose_plot(
    rows: Sequence[Row],
    curves: pd.DataFrame,
    labels: Sequence[str],
    title: str,
    language: str | None = None,
) -> Figure:
    """`labels` are those of the x and the y axis."""
    judges, size = [row["judge"] for row in rows], (3.4 if len(rows) > 1 else 5, 2.8)
    with _panels(judges, size, 3, title) as (figure, panels):
        for row in rows:
            axes, own = panels[row["judge"]], curves[curves["judge"] == row["judge"]]
            digits = digits_of(row["se"])
            ends = interval(row["ci_low"], row["ci_high"], digits)
            slope = Message("question-slope", slope=number(row["slope"], digits, True), ends=ends)
            axes.sharey(figure.axes[0])
            axes.axhline(0, color=GREY, linewidth=0.8)
            axes.plot(own["dose"], own["line"], color=ORANGE, label=words(slope, language))
            axes.plot(own["dose"], own["change"], "o", color=BLUE, ms=5)
            axes.tick_params(labelbottom=True)
            axes.legend(fontsize=8.5)
        figure.supxlabel(labels[0], fontsize=9.5)
        figure.supylabel(labels[1], fontsize=9.5)
    return figure


def _flips_plot(table: pd.DataFrame, axis: str, title: str) -> Figure:
    judges = dict(list(table.groupby("judge", sort=False)))
    width = 5 + 0.085 * min(48, max(map(display_width, table["condition"])))
    height = 0.4 + 0.3 * max(map(len, judges.values()))
    *names, chance = headings("question-flip-labels")
    with _panels([*judges], (width, height), 1, title) as (figure, panels):
        for judge, own in judges.items():
            axes, y = panels[judge], range(len(own))
            for way, name, sign, colour in zip(
                WAYS, names, (100, -100), (BLUE, ORANGE), strict=True
            ):
                share, low, high = (sign * own[f"share_{way}{e}"] for e in ("", "_low", "_high"))
                axes.barh(y, share, 0.6, color=colour, alpha=0.75, label=name)
                axes.hlines(y, low, high, "black", linewidth=1)
            if (half := 50 * own["share_by_chance"]).notna().any():
                axes.barh(y, 2 * half, 0.8, -half, fill=False, hatch="////", ec=GREY, label=chance)
            axes.axvline(0, color=GREY, linewidth=0.8)
            axes.set_yticks(y, [printable(name)[:48] for name in own["condition"]])
            axes.set_ylim(len(own) - 0.4, -0.6)
            axes.xaxis.set_major_formatter(lambda x, _: f"{abs(x):g}")
            axes.use_sticky_edges = False
        axes.set_xlabel(axis)
        keys = {
            k: bar
            for a in panels.values()
            for bar, k in zip(*a.get_legend_handles_labels(), strict=True)
        }
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=3)
    return figure
