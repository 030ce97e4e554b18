"""What copying from a PDF, OCR and typesetting leave in a text, which throws its counts off."""

import re
import unicodedata

_HAN = re.compile("[一-鿿]")
_WIDE = "一-鿿、-〿！-～“”‘’…—"
_GAP = re.compile(f"(?<=[{_WIDE}])[ \u3000\xa0]+(?=\\S)|(?<=\\S)[ \u3000\xa0]+(?=[{_WIDE}])")
_INNER_GAP = re.compile("[一-鿿][ \u3000\xa0]+(?=[一-鿿])")
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
# NFKC leaves the simplified radicals alone, and gives ⼾ its Traditional form.
_RADICALS |= {
    ord(radical): character
    for radical, character in zip(
        "⼾⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
        "户母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
        strict=True,
    )
}
_ENDS_SENTENCE = re.compile(r"[。！？!?.…：:；;”’\"'）)》」』—]$")
_FEWEST_BREAKS = 3
_NARROWEST = 30  # columns; lines of verse are shorter


def has_radicals(text: str) -> bool:
    return not text.isascii() and not _RADICALS.keys().isdisjoint(map(ord, text))


def is_spaced(text: str) -> bool:
    """Spaces between most characters or words; a writer's few are left alone."""
    return len(_INNER_GAP.findall(text)) > max(5, len(_HAN.findall(text)) / 3)


def without_radicals(text: str) -> str:
    return text.translate(_RADICALS)


def without_spaces(text: str) -> str:
    """Spaces between Latin words stay."""
    return _GAP.sub("", text)


def is_traditional(text: str) -> bool:
    """About a third of a Traditional text is in Big5 and not in GB2312."""
    han = _HAN.findall(text)
    only = [c for c in han if not c.encode("gb2312", "ignore") and c.encode("big5", "ignore")]
    return len(only) > max(2, len(han) / 20)


def is_hard_wrapped(text: str) -> bool:
    """Whether many lines run to one margin and stop inside a sentence."""
    lines = text.split("\n")
    widths = [2 * len(line) - len(line.encode("ascii", "ignore")) for line in lines]
    margin = sorted(widths)[len(widths) * 3 // 4]
    broken = sum(
        0.8 * margin <= width <= 1.2 * margin and not _ENDS_SENTENCE.search(line)
        for line, width in zip(lines[:-1], widths, strict=False)
    )
    return margin >= _NARROWEST and broken >= max(_FEWEST_BREAKS, len(lines) / 3)
