"""Lines for a terminal. Chinese takes two columns a character, and has no spaces to break at.

rich measures the text. Its own wrapping would start a Chinese line with a comma or a full stop.
"""

import re

from rich.cells import cell_len as display_width

_WIDE = "\u2e80-\u9fff\uff00-\uffef"
_OPENING, _CLOSING = "（“‘《【", "，。、；：？！）”’》】"
_UNBROKEN = re.compile(rf"\s*[{_OPENING}]*(?:[^\s{_WIDE}“]+|\S)[{_CLOSING}]*")


def fill(text: str, width: int = 100, indent: str = "") -> str:
    """One paragraph without control characters. Lines after the first start with `indent`."""
    lines = [""]
    for piece in _UNBROKEN.findall(re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)):
        if lines[-1] and display_width(lines[-1] + piece) > width:
            lines.append(indent + piece.lstrip())
        else:
            lines[-1] += piece
    return "\n".join(lines)
