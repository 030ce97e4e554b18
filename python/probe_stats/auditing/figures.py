"""Residual and QQ plots of an audited model."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from probe_stats.core.messages import Message, words
from probe_stats.core.output.plot_style import BLUE, GREY, house_style
from probe_stats.core.output.text import headings, printable

_MOST_MARKS = 2_000  # more are drawn as one image, to keep the file small
_MOST_EFFECTS = 6


def diagnostics_figure(residuals: pd.DataFrame, effects: dict[str, np.ndarray]) -> Figure:
    title, fitted, residual = headings("audit-plot-residuals")
    varying = [item for item in effects.items() if np.ptp(item[1]) > 0]
    samples = [(residual, residuals["residual"].to_numpy()), *varying[:_MOST_EFFECTS]]
    rows = math.ceil((len(samples) + 1) / 2)
    with house_style():
        figure = Figure(figsize=(9, 3.3 * rows), layout="constrained")
        axes = figure.add_subplot(rows, 2, 1)
        _scatter(axes, residuals["fitted"].to_numpy(), samples[0][1])
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.set(title=title, xlabel=fitted, ylabel=residual)
        for place, (name, values) in enumerate(samples, 2):
            axes = figure.add_subplot(rows, 2, place)
            normal = ndtri((np.arange(len(values)) + 0.5) / len(values))
            _scatter(axes, normal, np.sort(values))
            ends = normal[[0, -1]]
            axes.plot(ends, values.mean() + values.std() * ends, color=GREY, linewidth=0.8)
            title = words(Message("audit-plot-qq", name=printable(name)[:45]))
            axes.set(title=title, xlabel=words(Message("audit-plot-quantile")))
    return figure


def _scatter(axes: Axes, x: np.ndarray, y: np.ndarray) -> None:
    axes.scatter(x, y, s=12, color=BLUE, alpha=0.6, linewidths=0, rasterized=len(x) > _MOST_MARKS)
