"""The forest plot of the effects, each engine's interval drawn on its own."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from probe_stats.messages.wrapping import display_width
from probe_stats.report.plots.style import BLUE, GREY, ORANGE, house_style
from probe_stats.report.text import headings, printable, shortened

_ENGINES = (("lme4", "", BLUE, "o", -0.14), ("statsmodels", "_statsmodels", ORANGE, "D", 0.14))
_ROW_INCHES = 0.3
_LONGEST_LABEL = 72


def forest_plot(
    effects: pd.DataFrame,
    human_sd: float | None,
    title: str = "",
    units: Sequence[str] = (),
) -> Figure:
    """`units` labels the axis of points, the axis of human SD and the sparse interval."""
    units = units or headings("fit-plot-labels")
    rows = effects.reset_index(drop=True)
    group = (rows["judge"] != rows["judge"].shift()).cumsum()
    y = rows.index + 1.2 * group  # each judge's rows come under a line with its name
    labels = [shortened(name, _LONGEST_LABEL) for name in rows["condition"]]
    judges = {y[i] - 1: printable(rows["judge"][i]) for i in group.drop_duplicates().index}
    judges = {at: name[:_LONGEST_LABEL] for at, name in judges.items() if name not in ("", "judge")}
    # Margins come from the labels' widths, since matplotlib may lack the font to measure them.
    left = 0.3 + 0.085 * max(map(display_width, [*labels, *judges.values()]))
    top = 0.35 + 0.4 * bool(human_sd) + 0.3 * bool(title)
    width, height = left + 5.4, top + 0.6 + _ROW_INCHES * (y.max() + 1)
    with house_style():
        figure = Figure(figsize=(width, height))
        figure.subplots_adjust(left / width, 0.6 / height, 1 - 0.25 / width, 1 - top / height)
        axes = figure.add_subplot()
        axes.axvline(0, color=GREY, linewidth=0.8)
        for name, suffix, colour, marker, shift in _ENGINES:
            axes.hlines(y + shift, rows["ci_low" + suffix], rows["ci_high" + suffix], colour)
            axes.plot(rows["estimate" + suffix], y + shift, marker, c=colour, ms=4, label=name)
        if rows["ci_low_sparse"].notna().any():
            ends = rows["ci_low_sparse"], rows["ci_high_sparse"]
            axes.hlines(y, *ends, GREY, linestyles="dotted", label=units[2])
        axes.set_yticks([*y, *judges], [*labels, *judges.values()])
        for label in axes.get_yticklabels()[len(labels) :]:
            label.set_fontweight("bold")
        axes.tick_params(axis="y", length=0)
        axes.set(ylim=(y.max() + 0.7, 0 if judges else 0.7), xlabel=units[0])
        axes.grid(axis="x", color="#e5e7eb")
        axes.spines["left"].set_visible(False)
        if human_sd:
            scale = (lambda points: points / human_sd, lambda sd: sd * human_sd)
            axes.secondary_xaxis("top", functions=scale).set_xlabel(units[1])
        figure.legend(
            loc="upper right", ncols=3, bbox_to_anchor=(1, 1 - 0.3 * bool(title) / height)
        )
        if title:
            figure.suptitle(title, y=1 - 0.08 / height, fontweight="bold", fontsize=10)
    return figure
