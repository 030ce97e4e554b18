"""The figures of a study's report. A line is (heading, label, value)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from probe_stats.core.output.plot_rows import row_figure
from probe_stats.core.output.plot_style import BLUE, GREY, ORANGE
from probe_stats.core.output.table import Row
from probe_stats.core.output.text import number
from probe_stats.study.report.words import Words

Estimate = tuple[float, float, float]  # with the ends of its interval
_MOST_DOTS = 400  # for one row; more would be evenly spaced quantiles of the same picture
_MOST_BARS = 61


def estimate_of(row: Row, prefix: str = "") -> Estimate:
    return row[f"{prefix}estimate"], row[f"{prefix}ci_low"], row[f"{prefix}ci_high"]


def gains_plot(rows: Sequence[Row], digits: int, axis: str, say: Words) -> Figure:
    """A bar for each effect, with its size beside it."""
    lines = [("", say.condition(row["condition"]), estimate_of(row)) for row in rows]
    shown = [number(row["estimate"], digits, sign=True) for row in rows]
    with row_figure(lines, axis, say.mark, beside=["", *shown]) as (figure, axes, placed):
        y, (estimate, low, high) = _apart(placed)
        axes.barh(y, estimate, 0.16, color=np.where(estimate < 0, ORANGE, "#6f9fd3"))
        axes.hlines(y, low, high, "black", linewidth=1)
        axes.plot([*low, *high], [*y, *y], "|", color="black", ms=5)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.use_sticky_edges = False
    return figure


def pairs_plot(
    lines: Sequence[tuple[str, str, tuple[Estimate, Estimate]]],
    names: Sequence[str],
    axis: str,
    title: str,
) -> Figure:
    """Two estimates on each line, told apart by the marker's shape and fill."""
    looks = ((-0.06, "o", BLUE, BLUE), (0.06, "s", "black", "white"))
    with row_figure(lines, axis, title, inches=0.32, key_lines=1) as (figure, axes, placed):
        axes.axvline(0, color=GREY, linewidth=0.8)
        for side, (shift, marker, colour, face) in enumerate(looks):
            y, (estimate, low, high) = _apart([(y + shift, pair[side]) for y, pair in placed])
            axes.hlines(y, low, high, colour, linewidth=1.2)
            axes.plot(estimate, y, marker, color=colour, mfc=face, ms=4.5, label=names[side])
    return figure


def differences_plot(
    lines: Sequence[tuple[str, str, Sequence[float]]], axis: str, title: str
) -> Figure:
    """A row of dots for each line, with a bar at the mean."""
    jitter = np.random.default_rng(1)
    with row_figure(lines, axis, title, inches=0.32) as (figure, axes, placed):
        axes.axvline(0, color=GREY, linewidth=0.8)
        for y, values in placed:
            ranks = np.linspace(0, len(values) - 1, min(len(values), _MOST_DOTS)).round()
            dots = np.sort(values)[ranks.astype(int)]
            heights = y + jitter.uniform(-0.09, 0.09, len(dots))
            axes.plot(dots, heights, "o", color=BLUE, markersize=3.2, alpha=0.45, markeredgewidth=0)
        y, means = np.transpose([(y, np.mean(values)) for y, values in placed])
        axes.vlines(means, y - 0.13, y + 0.13, "black", linewidth=1.6, zorder=3)
    return figure


def distributions_plot(
    lines: Sequence[tuple[str, str, Sequence[float]]],
    scale: tuple[float, float],
    axis: str,
    title: str,
) -> Figure:
    """A histogram on each line, over the whole scale. Each has its own height."""
    low, high = scale
    bars = round(high - low) + 1 if 2 <= high - low < _MOST_BARS else 21
    half = (high - low) / (bars - 1) / 2
    edges = np.linspace(low - half, high + half, bars + 1)
    with row_figure(lines, axis, title, inches=0.55) as (figure, axes, placed):
        for y, values in placed:
            counts, floor = np.histogram(values, edges)[0], y + 0.22
            tops = floor - 0.44 * counts / counts.max()
            axes.stairs(tops, edges, baseline=floor, fill=True, color=BLUE)
            axes.axhline(floor, color=GREY, linewidth=0.5)
        axes.set_xlim(edges[0], edges[-1])
    return figure


def _apart(placed: Sequence[tuple[float, Estimate]]) -> tuple[list[float], np.ndarray]:
    return [y for y, _ in placed], np.array([value for _, value in placed], float).T
