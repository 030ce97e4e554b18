"""What copying from a PDF, OCR and typesetting leave in a text, which throws its counts off."""

import re
import unicodedata
from functools import cache
from typing import Any

from probe_stats.collect.text.language import paragraphs

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b\ufffe\uffff\ud800-\udfff]")
_HAN = re.compile("[一-鿿]")
_LATIN = re.compile("[A-Za-z]+")
_HAN_OR_MARK = re.compile("[一-鿿、-〿！-～]")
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
_FEWEST_UNITS = 20
_NARROWEST = 30  # columns; lines of verse are shorter


def tidy_text(text: str) -> str:
    """One paragraph a line, without indents, empty lines or control characters."""
    return "\n".join(paragraphs(_CONTROL.sub("", text.replace("_x000D_", "\n"))))


def joined_text(text: str) -> str | None:
    """As `tidy_text`, with hard-wrapped lines joined. None if it has none."""
    text = _CONTROL.sub("", re.sub("_x000D_\n?", "\n", text))
    return None if (whole := unwrapped(text)) == text else tidy_text(whole)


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


def is_garbled(text: str) -> bool:
    """English punctuation in GBK read as Windows-1252 (don¡¯t), or the other way round (don抰)."""
    glued = re.findall("(?<=[A-Za-z ])[一-鿿](?=[a-z ])", text)
    is_rare = any(not character.encode("gb2312", "ignore") for character in glued)
    return is_rare or bool(re.search("¡[®¯°±]|£[¬¡¿]", text))


def is_traditional(text: str) -> bool:
    """About a third of a Traditional text is in Big5 and not in GB2312."""
    han = _HAN.findall(text)
    only = [c for c in han if not c.encode("gb2312", "ignore") and c.encode("big5", "ignore")]
    return len(only) > max(2, len(han) / 20)


def simplified(text: str) -> str:
    return _converter().convert(text)


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("tw2s")  # as t2s, and it also turns the particle 著 into 着


def language_of_text(text: str) -> str | None:
    """By its Chinese characters against its Latin words. None if it is too short to say."""
    han, latin = len(_HAN.findall(text)), len(_LATIN.findall(text))
    return None if han + latin < _FEWEST_UNITS else "zh" if han > latin else "en"


def unwrapped(text: str) -> str:
    """If many lines run to one margin and stop inside a sentence, each paragraph as one line.

    Indents or empty lines show where paragraphs start. Without them, a short line ends one.
    """
    raw = text.splitlines()
    lines = [(line, at) for at, line in enumerate(raw) if line.strip()]
    if len(lines) <= _FEWEST_BREAKS:
        return text
    widths = [_width(line.rstrip()) for line, _ in lines]
    margin = sorted(widths)[len(widths) * 3 // 4]
    ends = [bool(_ENDS_SENTENCE.search(line.rstrip())) for line, _ in lines]
    cut = [0.8 * margin <= w <= 1.2 * margin and not e for w, e in zip(widths, ends, strict=True)]
    if margin < _NARROWEST or sum(cut[:-1]) < max(_FEWEST_BREAKS, len(lines) / 3):
        return text
    starts = [line[0].isspace() or not raw[at - 1].strip() for line, at in lines]
    is_marked = 0 < sum(starts[1:]) < sum(cut) and not any(
        was_cut and start for was_cut, start in zip(cut[1:], starts[2:], strict=False)
    )
    result = lines[0][0].strip()
    for index, (line, _) in enumerate(lines[1:]):
        line = line.strip()
        word = 1 + len(line.split()[0]) if line[0].isascii() else 2
        is_full = widths[index] + word >= (0.95 if ends[index] and not is_marked else 0.7) * margin
        if not is_full or (is_marked and starts[index + 1]):
            result += "\n"
        elif not (_HAN_OR_MARK.search(result[-1] + line[0]) or result[-1] == "-"):
            result += " "
        result += line
    return result


def _width(line: str) -> int:
    return 2 * len(line) - len(line.encode("ascii", "ignore"))
