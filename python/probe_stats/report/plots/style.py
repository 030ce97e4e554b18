"""Figures as SVG whose labels are real text, so that Chinese shows with the reader's own fonts."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.figure import Figure

BLUE, ORANGE, GREY = "#1f5fa8", "#c8590a", "#6b7280"
_FONTS = (
    "'Segoe UI', 'Helvetica Neue', Arial, 'DejaVu Sans', "
    "'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
)


@contextmanager
def house_style() -> Iterator[None]:
    """Draw inside this: it also keeps a label with $…$ from being read as mathematics."""
    settings = {
        "svg.fonttype": "none",
        "svg.hashsalt": "probe-stats",
        "text.parse_math": False,
        "font.size": 9.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def svg_text(figure: Figure) -> str:
    """An <svg> element: a file as it is, and fit to stand inside an HTML page."""
    buffer = io.StringIO()
    with house_style():
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        figure.savefig(buffer, format="svg", metadata=metadata)
    svg = buffer.getvalue()
    svg = svg[svg.index("<svg") :]
    return re.sub(r"""(<text style="[^"]*?)'DejaVu Sans'[^;"]*""", rf"\1{_FONTS}", svg)
