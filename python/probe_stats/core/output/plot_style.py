"""The look of every figure, and a figure as SVG, PNG and PDF."""

import io
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from pylopdf_fonts_zh_cn import sans_path

# The blue is much darker than the orange, so that they differ in grey too.
BLUE, ORANGE, GREY, RED = "#17497f", "#e08a2e", "#6b7280", "#a4161a"
POINTS = 9.5
_DPI = 300
_MOST_PIXELS = 30_000  # on a side; a figure with hundreds of lines gets fewer dots an inch
# Noto Sans SC, under a name that no installed font can take from it.
_FONT = "probe-stats sans"
fontManager.ttflist.append(FontEntry(str(sans_path()), name=_FONT, weight=400, size="scalable"))
_READERS_FONTS = (
    "'Segoe UI', 'Helvetica Neue', Arial, 'PingFang SC', 'Microsoft YaHei', "
    "'Noto Sans CJK SC', sans-serif"
)


@contextmanager
def house_style() -> Iterator[None]:
    """Draw inside this: it also keeps a label with $…$ from being read as mathematics."""
    settings = {
        "svg.fonttype": "none",
        "svg.hashsalt": "probe-stats",
        "pdf.fonttype": 3,
        "text.parse_math": False,
        "font.family": [_FONT, "DejaVu Sans"],
        "font.size": POINTS,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def svg_text(figure: Figure) -> str:
    """An <svg> element, fit to stand in a page. Its labels are text, in the reader's own fonts."""
    metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
    svg = _saved(figure, format="svg", metadata=metadata).decode()
    svg = svg[svg.index("<svg") :]
    return re.sub(rf"""(<text style="[^"]*?)'{_FONT}'[^;"]*""", rf"\1{_READERS_FONTS}", svg)


def image(figure: Figure, kind: str) -> bytes:
    """A file of the kind svg, png or pdf. The last two hold their letters, and need no font."""
    if kind == "svg":
        return svg_text(figure).encode()
    if kind == "pdf":
        return _saved(figure, format="pdf", metadata={"CreationDate": None})
    dpi = min(_DPI, _MOST_PIXELS / max(figure.get_size_inches()))
    # Most of a figure is plain white, which this way of packing handles in a third of the time.
    return _saved(figure, format="png", dpi=dpi, pil_kwargs={"compress_type": zlib.Z_RLE})


def _saved(figure: Figure, **options: object) -> bytes:
    buffer = io.BytesIO()
    with house_style():
        figure.savefig(buffer, **options)  # type: ignore[arg-type]
    return buffer.getvalue()
