"""A figure with a line for each thing, under headings. It is narrow enough to read on a phone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from probe_stats.core.messages.wrapping import display_width, fill
from probe_stats.core.output.plot_style import GREY, POINTS, RED, house_style
from probe_stats.core.output.text import printable, shortened

WIDTH = 4.6  # inches
_NARROWEST_AXES = 2.3
_LABEL_COLUMNS, _LONGEST_LABEL = 21, 72
_COLUMN = 0.55 * POINTS / 72  # inches for a Latin letter, or half a Chinese character
_LINE = 1.3 * POINTS / 72

T = TypeVar("T")


@contextmanager
def row_figure(
    lines: Sequence[tuple[str, str, T]],
    axis: str,
    title: str,
    *,
    inches: float = 0.25,
    above: float = 0,
    key_lines: int = 0,
    beside: Sequence[str] = (),
) -> Iterator[tuple[Figure, Axes, list[tuple[float, T]]]]:
    """From each line's heading, label and value: empty axes, and each value's height on them.

    y counts inches downwards, and a line is `inches` high. `above` is room for a second axis, and
    `key_lines` for a key to whatever is drawn with a label. `beside` is a column of words on the
    right: its heading, then a word for each line.
    """
    labels = [fill(shortened(label, _LONGEST_LABEL), _LABEL_COLUMNS) for _, label, _ in lines]
    places, headings, end, current = [], [], 0.04, ""
    for (heading, _, _), label in zip(lines, labels, strict=True):
        if heading != current:
            headings.append((end + 0.03, shortened(current := heading, _LONGEST_LABEL)))
            end += _LINE + 0.1
        height = max(inches, _LINE * (label.count("\n") + 1) + 0.04)
        places.append(end + height / 2)
        end += height
    left = 0.15 + _inches(labels)
    right = 0.2 + _inches(beside)
    top = (
        0.06 + above + 0.24 * bool(title) + 0.2 * key_lines + 0.2 * (any(beside[:1]) and not above)
    )
    bottom = 0.5
    width = max(WIDTH, left + _NARROWEST_AXES + right, 0.2 + _inches([h for _, h in headings]))
    height = top + end + bottom
    with house_style():
        figure = Figure((width, height))
        box = (left / width, bottom / height, 1 - (left + right) / width, end / height)
        axes = figure.add_axes(box, ylim=(end, 0), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x", color="#e5e7eb")
        axes.set_axisbelow(True)
        axes.locator_params("x", nbins=6)
        across = axes.get_yaxis_transform()
        inch = 1 / (width - left - right)
        for y, label in zip(places, labels, strict=True):
            axes.text(-0.07 * inch, y, label, transform=across, ha="right", va="center")
        for y, heading in headings:
            ends = (0.04 - left) * inch, 1 + (right - 0.04) * inch
            axes.axhspan(y, y + _LINE + 0.04, *ends, color="#e9ecf1", lw=0, clip_on=False, zorder=4)
            middle = y + _LINE / 2 + 0.025
            axes.text((0.1 - left) * inch, middle, heading, transform=across, va="center", zorder=5)
        for y, word in zip([-0.1, *places], beside, strict=False):
            at = 1 + (right - 0.08) * inch
            axes.text(at, y, word, transform=across, ha="right", va="center", color=GREY)
        middle = min((left + (width - left - right) / 2), width - _inches([axis]) / 2) / width
        figure.text(max(middle, 0.5), 0.08 / height, printable(axis), ha="center", va="bottom")
        if title:
            figure.text(0.5, 1 - 0.05 / height, title, ha="center", va="top", color=RED)
        yield figure, axes, [(y, line[2]) for y, line in zip(places, lines, strict=True)]
        if key_lines:
            handles, names = axes.get_legend_handles_labels()
            key = dict(zip(names, handles, strict=True))
            figure.legend(
                key.values(),
                key,
                loc="upper center",
                bbox_to_anchor=(0.5, 1 - 0.24 * bool(title) / height),
                ncols=-(-len(key) // key_lines),
                borderaxespad=0,
                columnspacing=1.2,
                handletextpad=0.4,
            )


def _inches(texts: Sequence[str]) -> float:
    """From the count of letters, since an SVG is shown in a font that is not known here."""
    lines = (line for text in texts for line in text.split("\n"))
    return _COLUMN * max(map(display_width, lines), default=0)
