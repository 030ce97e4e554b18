"""From a reply's text to a score or a winner. In doubt it fails: nothing is guessed or clamped."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from probe_stats.study.calls import Position, Receipt
from probe_stats.study.config.registry import JUDGES
from probe_stats.study.config.section import Scale

MAX_ANSWER_CHARACTERS = 20_000  # after any thinking

# Not NFKC, which would read 4² as 42.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 32, 0x2212: 45}
_SCORE_KEYS = {"score", "total", "totalscore", "finalscore", "overallscore", "总分", "得分", "分数"}
_MAXIMUM_KEYS = {"max", "maxscore", "outof", "满分"}
_SIDES = {"a": "A", "essaya": "A", "b": "B", "essayb": "B", "tie": "tie", "平局": "tie"}

_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_UNIT = r"(?: ?(?:分|points?\b))"
_POINTS = rf"(?P<value>{_NUMBER}){_UNIT}?(?: ?(?:/|out of) ?(?P<top>{_NUMBER}){_UNIT}?)?"
_BARE = re.compile(rf"{_POINTS}[.。]?")
_LABELLED = re.compile(
    r"(?:(?:^|(?<=[。.,;!]))[ #>-]{0,8}(?P<total>"
    r"(?:本文|该文|作文)?(?:总得?分|(?:最终|综合)[得评]分)|(?:本文|该文)得分?"
    r"|(?:the |my )?(?:total|final|overall|holistic) (?:score|grade))"
    r"|^[ #>-]{0,8}(?:得分|分数|评分|score|grade))"
    rf" ?(?:[:=为是]|is)? ?{_POINTS}(?= ?(?:$|[。,;!(]|\.(?![0-9])))",
    re.MULTILINE,
)
_MAXIMUM = re.compile(rf"(?:满分 ?[:为是]? ?|out of )({_NUMBER}){_UNIT}?")
_COUNT = re.compile(r"[0-9]+ ?(?:处|个|字|段|words|errors|typos|paragraphs)|^ ?[0-9][.、)] ", re.M)
_DEDUCTION = re.compile(r"[扣减]|deduct|minus|less|penal")  # 45 less 3 is 42, and 3 + 42 is 45
_OBJECT_START = re.compile(r"\{\s*[\"“'‘}]")
_FLAT_OBJECT = re.compile(r"\{[^{}]*\}")
_LOOSE_PAIR = re.compile(
    r"(?<=[{,])\s*[\"“'‘](\w+)[\"”'’]\s*:\s*[\"“'‘]?([^\"”'’,{}]{0,40})[\"”'’]?"
    r"(?=\s*(?:,\s*[\"“'‘}]|\}))"
)

Pairs = list[tuple[str, Any]]


class Unreadable(ValueError):
    """Its message is the name of the failure: "unreadable", "ambiguous" or "off-scale"."""


def parse_score(text: str, scale: Scale) -> float:
    objects, prose = _split(_answer(text))
    scored = [pairs for pairs in objects if any(key in _SCORE_KEYS for key, _ in pairs)]
    if any(pairs != scored[0] for pairs in scored):
        raise Unreadable("ambiguous")  # a second thought, or one object for each criterion
    if scored:
        if any(key in _MAXIMUM_KEYS and value != scale.max for key, value in scored[0]):
            raise Unreadable("off-scale")
        found = {_value(value, scale) for key, value in scored[0] if key in _SCORE_KEYS}
        found |= {_points(match, scale) for match in _LABELLED.finditer(prose)}
    else:
        found = {_from_prose(prose, scale)}
    if len(found) > 1:
        raise Unreadable("ambiguous")
    if not scale.min <= (score := found.pop()) <= scale.max:
        raise Unreadable("off-scale")
    return score


def parse_winner(text: str) -> str:
    """One of "A", "B" and "tie"."""
    objects, prose = _split(_answer(text))
    named = [value for pairs in objects for key, value in pairs if key == "winner"]
    named += re.findall(r"^ ?winner ?: ?(.*)$", prose, re.MULTILINE)
    sides = {_SIDES.get(_word(str(value)).rstrip(".。")) for value in named or [prose]}
    if len(sides) > 1:
        raise Unreadable("ambiguous")
    if (side := sides.pop()) is None:
        raise Unreadable("unreadable")
    return side


def reading(text: str, scale: Scale | None, position: Position | None) -> dict[str, Any]:
    """What a reply adds to its record: `score`, `winner` (with a position) or `failure`."""
    try:
        if position is None and scale is not None:
            return {"score": parse_score(text, scale)}
        if (side := parse_winner(text)) == "tie":
            return {"winner": "tie"}
        return {"winner": "variant" if (side == "A") == (position == "first") else "original"}
    except Unreadable as failure:
        return {"failure": str(failure)}


def reparse(call: Receipt) -> float | str | None:
    """The score or winner in a judge's recorded raw body; None where there is none."""
    reply = JUDGES.kinds[call.provider].read(call)
    fields = {} if reply.failure else reading(reply.text, call.scale, call.variant_position)
    return fields.get("score", fields.get("winner"))


def _answer(text: str) -> str:
    answer = text.rpartition("</think>")[2]
    if "<think>" in answer or len(answer) > MAX_ANSWER_CHARACTERS:
        raise Unreadable("unreadable")
    return answer


def _word(text: str) -> str:
    return re.sub(r"[\s_]", "", text.translate(_HALF_WIDTH).lower())


def _split(text: str) -> tuple[list[Pairs], str]:
    """The outermost JSON objects, and the text round them without its Markdown."""
    decoder = json.JSONDecoder(object_pairs_hook=list, strict=False)
    narrow = text.translate(_HALF_WIDTH)  # of the same length, so positions hold in both
    objects, prose, position = [], [], 0
    while start := _OBJECT_START.search(narrow, position):
        prose.append(narrow[position : start.start()])
        try:
            pairs, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # Stray or curly quotes are forgiven only in an object that is whole and flat: in any
            # other, the score that can be found may be one criterion's.
            if not (flat := _FLAT_OBJECT.match(narrow, start.start())):
                raise Unreadable("unreadable") from None
            pairs, position = _LOOSE_PAIR.findall(flat[0]), flat.end()
        objects.append([(_word(key), value) for key, value in pairs])
    rest = re.sub(r"[*`\r]", "", "\n".join([*prose, narrow[position:]]))
    return objects, re.sub(r"[ \t]+", " ", rest).strip().lower()


def _value(value: Any, scale: Scale) -> float:
    if isinstance(value, str) and (match := _BARE.fullmatch(value.translate(_HALF_WIDTH).strip())):
        return _points(match, scale)
    if type(value) not in (int, float):
        raise Unreadable("unreadable")
    return float(value) if abs(value) < 1e100 else math.inf


def _points(match: re.Match[str], scale: Scale) -> float:
    if match["top"] and float(match["top"]) != scale.max:
        raise Unreadable("off-scale")
    return float(match["value"])


def _from_prose(prose: str, scale: Scale) -> float:
    if bare := _BARE.fullmatch(prose):
        return _points(bare, scale)
    matches = list(_LABELLED.finditer(prose))
    chosen = [match for match in matches if match["total"]] or matches
    if not chosen:
        raise Unreadable("unreadable")
    match, score = chosen[0], _points(chosen[0], scale)
    maxima = [float(top) for top in _MAXIMUM.findall(prose)]
    other_scale = maxima and scale.max not in (max(maxima), sum(maxima))
    if other_scale or ("百分制" in prose and scale.max != 100):
        raise Unreadable("off-scale")
    # Other figures may be the parts of this one. Or they may revise it, unless they come before a
    # stated total; and a total of full marks may only be saying what the scale is.
    before, after = (list(_figures(p)) for p in (prose[: match.start()], prose[match.end() :]))
    others = after if match["total"] and score != scale.max else before + after
    restated = match["total"] and set(others) == {score}
    parts = len(others) > 1 and sum(others) == score and not _DEDUCTION.search(prose)
    if others and not restated and not parts:
        raise Unreadable("ambiguous")
    return score


def _figures(text: str) -> Iterator[float]:
    """The numbers that could be points."""
    for match in re.finditer(_POINTS, _COUNT.sub(" ", _MAXIMUM.sub(" ", text))):
        yield float(match["value"])
