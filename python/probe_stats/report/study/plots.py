"""The report's own figures: each essay's difference, and the win rates of a pairwise study."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from probe_stats.report.plots.style import BLUE, GREY, ORANGE, house_style
from probe_stats.report.text import display_width, shortened

_LONGEST_LABEL = 48
_MOST_DOTS = 400  # for one row; more would be evenly spaced quantiles of the same picture


def differences_plot(
    panels: Mapping[str, Mapping[str, Sequence[float]]], axis: str, title: str
) -> Figure:
    """A row of dots for each judge and condition, with a bar at the mean."""
    jitter = np.random.default_rng(1)
    with house_style():
        figure, axes, rows = _rows(panels, axis, title, 0.42)
        axes.axvline(0, color=GREY, linewidth=0.8)
        for y, values in rows:
            dots = np.sort(values)
            dots = dots[
                np.linspace(0, len(dots) - 1, min(len(dots), _MOST_DOTS)).round().astype(int)
            ]
            heights = y + jitter.uniform(-0.28, 0.28, len(dots))
            axes.plot(dots, heights, "o", color=BLUE, markersize=3.2, alpha=0.5, markeredgewidth=0)
            axes.vlines(np.mean(values), y - 0.38, y + 0.38, ORANGE, linewidth=2, zorder=3)
    return figure


def win_rate_plot(effects: pd.DataFrame, axis: str, title: str) -> Figure:
    panels: dict[str, dict[str, Any]] = {}
    for row in effects.to_dict("records"):
        panels.setdefault(row["judge"], {})[row["condition"]] = row
    with house_style():
        figure, axes, rows = _rows(panels, axis, title, 0.3)
        axes.axvline(0.5, color=GREY, linewidth=0.8)
        for y, row in rows:
            axes.hlines(y, row["ci_low"], row["ci_high"], BLUE)
            axes.plot(row["win_rate"], y, "o", color=BLUE, markersize=4)
        axes.set_xlim(-0.02, 1.02)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _rows(
    panels: Mapping[str, Mapping[str, Any]], axis: str, title: str, inches: float
) -> tuple[Figure, Axes, list[tuple[int, Any]]]:
    """Empty axes with a bold line for each judge and one under it for each condition."""
    lines = [line for judge, rows in panels.items() for line in [(judge, None), *rows.items()]]
    labels = [shortened(label, _LONGEST_LABEL) for label, _ in lines]
    # Margins come from the labels' widths, since matplotlib may lack the font to measure them.
    left, top = 0.3 + 0.085 * max(map(display_width, labels)), 0.1 + 0.3 * bool(title)
    width, height = left + 5.4, top + 0.6 + inches * len(lines)
    figure = Figure(figsize=(width, height))
    figure.subplots_adjust(left / width, 0.6 / height, 1 - 0.25 / width, 1 - top / height)
    axes = figure.add_subplot(ylim=(len(lines) - 0.4, -0.5), xlabel=axis)
    axes.set_yticks(range(len(lines)), labels)
    for label, (_, value) in zip(axes.get_yticklabels(), lines, strict=True):
        label.set_fontweight("bold" if value is None else "normal")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#e5e7eb")
    axes.spines["left"].set_visible(False)
    if title:
        figure.suptitle(title, y=1 - 0.08 / height, fontweight="bold", fontsize=10)
    return figure, axes, [(y, value) for y, (_, value) in enumerate(lines) if value is not None]
