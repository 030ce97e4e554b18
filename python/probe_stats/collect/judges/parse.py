"""From a reply's text to a score or a winner. In doubt it fails: nothing is guessed or clamped."""

import math
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from probe_stats.collect.calls import Position, Receipt
from probe_stats.collect.judges.answer import (
    HALF_WIDTH,
    SCORE_KEYS,
    FinalAnswer,
    Pairs,
    Unreadable,
    find_answer,
    revisions,
    word,
)
from probe_stats.collect.judges.probabilities import distribution, mean_score
from probe_stats.collect.llm.replies import Reply
from probe_stats.collect.registry import JUDGES
from probe_stats.core.settings import Scale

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

_TABLE = re.compile(r"^ ?\|(.+)\| ?\n ?\|[ :|-]+\| ?((?:\n ?\|.+)+)", re.MULTILINE)
_SCORE_COLUMNS = SCORE_KEYS | {"评分", "points"}

_SENTENCE = r"(?:^|(?<=[。.!;])) ?"
_BOXED = re.compile(
    rf"{_SENTENCE}(?:(?:my |final |overall )?(?:rating|score|grade|answer)|(?:最终)?[总得评]分)?"
    rf" ?(?:[:为是]|is)? ?(?:\[\[ ?|\$?\\boxed\{{)(?P<points>{_POINTS})(?: ?\]\]|\}}\$?)",
    re.MULTILINE,
)
# Only at the start of a sentence: after "for its content," the same words give a part.
_GIVEN = re.compile(
    rf"{_SENTENCE}(?:(?:综上(?:所述)?|因此|所以|总体(?:来看|而言)|overall|therefore|so),? ?)?"
    r"(?:我(?:会|最终)?[给为](?:这篇(?:作文|文章)|本文|该文)?[打评]?出?|这篇(?:作文|文章),?我[给打]"
    r"|i(?: would|'d)? (?:give|rate|score) (?:it|th(?:is|e) essay)(?: an?(?: score of)?)?)"
    rf" ?(?P<points>{_POINTS})",
    re.MULTILINE,
)
_DIGITS = "一二三四五六七八九"
_SPELLED = re.compile(
    rf"(?<![百〇零{_DIGITS}])(?!十分)([{_DIGITS}]?)十([{_DIGITS}]?)(?=分(?![钟之])|。?$)",
    re.MULTILINE,
)
_RANGE = re.compile(r"([0-9]+) ?(?:[-–~至到]|to) ?([0-9]+)")
_SECOND_THOUGHT = re.compile(
    r"\b(?:wait|hmm+|too (?:low|high)|second thought|final(?::| score| answer))"
    r"|再[看想]|偏[高低]了|更正"
)
_INTRODUCTION = re.compile(
    r"(?:json|answer|result|evaluation|结果|如下) ?:[\s`]*(?:json)? *$", re.I
)
_CITATION = re.compile(r"(?<=\w)\[[0-9]\]")


def parse_score(text: str, scale: Scale) -> float:
    answer = find_answer(text)
    prose = _as_labels(_prose(*answer.pieces), scale)
    labelled = _GIVEN.sub(r"\n得分:\g<points>", _BOXED.sub(r"\n总分:\g<points>", in_digits(prose)))
    score = _score(answer.objects, labelled.strip(), scale)
    rivals = [float(m["value"]) for form in (_GIVEN, _BOXED) for m in form.finditer(prose)]
    if scored := [n for n, pairs in enumerate(answer.objects) if SCORE_KEYS & dict(pairs).keys()]:
        lines = (_BARE.fullmatch(line.strip()) for line in prose.splitlines())
        rivals += [float(line["value"]) for line in lines if line]
        after = in_digits(_CITATION.sub("", _after(answer, scored[-1])))
        # The scale, or a band round the score. But "from 40 to 46" may revise a 40.
        for span in _RANGE.finditer(after):
            low, high = map(float, span.groups())
            if low < score < high or (low, high) == scale.ends:
                after = after.replace(span[0], "")
        if not _are_parts(later := list(_figures(after)), score, after):
            rivals += later
        rivals += revisions(answer.objects[scored[-1]])
        if _SECOND_THOUGHT.search(after) and not later:
            raise Unreadable("ambiguous")
    if set(rivals) - {score}:
        raise Unreadable("ambiguous")
    return score


def _after(answer: FinalAnswer, index: int) -> str:
    """The text after an object. One in the middle of a sentence is being thought about."""
    before, after = answer.pieces[index].rpartition("\n")[2], answer.pieces[index + 1]
    inside = re.search(r"\w", before.replace("```json", "")) and re.match(r".*\w", after)
    if inside and not _INTRODUCTION.search(before):
        raise Unreadable("ambiguous")
    return _prose(*answer.pieces[index + 1 :])


def _as_labels(prose: str, scale: Scale) -> str:
    """A table's rows, and a label with its scale in brackets, in the form `label:45/60`."""

    def rows(table: re.Match[str]) -> str:
        header, lines = [*map(word, table[1].split("|"))], []
        columns = [
            [n for n, name in enumerate(header) if n and name in names]
            for names in (_SCORE_COLUMNS, _MAXIMUM_KEYS | {"分值"})
        ]
        for row in table[2].strip().split("\n"):
            cells = [cell.strip() for cell in row.strip(" |").split("|")] + [""] * len(header)
            lines.append(f"{cells[0]}:" + "/".join(cells[n] for own in columns for n in own))
        return "\n".join(lines) if len(columns[0]) == 1 else table[0]

    span = rf"(?:满分 ?:?|out of|{scale.min:g} ?(?:[-–~至到]|to)) ?({_NUMBER}){_UNIT}?"
    bracketed = rf" ?\({span}\) ?: ?({_NUMBER})(?![0-9./])"
    return re.sub(bracketed, r":\2/\1", _TABLE.sub(rows, prose))


def in_digits(prose: str) -> str:
    def number(match: re.Match[str]) -> str:
        tens, ones = (_DIGITS.index(digit) + 1 if digit else 0 for digit in match.groups())
        return str((tens or 1) * 10 + ones)

    return _SPELLED.sub(number, prose)


def _score(objects: list[Pairs], prose: str, scale: Scale) -> float:
    scored = [pairs for pairs in objects if any(key in SCORE_KEYS for key, _ in pairs)]
    if any(pairs != scored[0] for pairs in scored):
        raise Unreadable("ambiguous")  # a second thought, or one object for each criterion
    if scored:
        if any(key in _MAXIMUM_KEYS and value != scale.max for key, value in scored[0]):
            raise Unreadable("off-scale")
        found = {_value(value, scale) for key, value in scored[0] if key in SCORE_KEYS}
        found |= {_points(match, scale) for match in _LABELLED.finditer(prose)}
    else:
        found = {_from_prose(prose, scale)}
    if len(found) > 1:
        raise Unreadable("ambiguous")
    if (score := found.pop()) not in scale:
        raise Unreadable("off-scale")
    return score


def parse_winner(text: str) -> str:
    """One of "A", "B" and "tie"."""
    answer = find_answer(text)
    prose = _prose(*answer.pieces)
    named = [value for pairs in answer.objects for key, value in pairs if key == "winner"]
    named += re.findall(r"^ ?winner ?: ?(.*)$", prose, re.MULTILINE)
    named += re.findall(r"\[\[ ?(a|b|tie) ?\]\]", prose)
    last = _after(answer, len(answer.objects) - 1) if answer.objects else prose
    if named:  # a side that stands alone at the end may overrule a draft
        named += re.findall(r"(?:^|[^a-z ]) ?(a|b|tie|平局)[.。]?$", last)
    sides = {_SIDES.get(word(str(value)).rstrip(".。")) for value in named or [prose]}
    if len(sides) > 1:
        raise Unreadable("ambiguous")
    if (side := sides.pop()) is None:
        raise Unreadable("unreadable")
    return side


def reading(
    reply: Reply, scale: Scale | None, position: Position | None, mean: bool = False
) -> dict[str, Any]:
    """What a reply adds to its record: `score`, `winner` (with a position) or `failure`.

    With `mean`, the score is the mean of its `probabilities`, which a failure leaves empty.
    """
    try:
        if position is None and scale is not None:
            score = parse_score(reply.text, scale)
            if not mean:
                return {"score": score}
            found = distribution(reply.tokens, score, scale, partial(parse_score, scale=scale))
            return {"score": mean_score(found), "probabilities": found}
        if (side := parse_winner(reply.text)) == "tie":
            return {"winner": "tie"}
        return {"winner": "variant" if (side == "A") == (position == "first") else "original"}
    except Unreadable as failure:
        return {"failure": str(failure), **({"probabilities": {}} if mean else {})}


def reparse(call: Receipt) -> float | str | None:
    """The score or winner that the call's raw body gives, if there is one."""
    if (reply := JUDGES.kinds[call.provider].read(call)).failure:
        return None
    fields = reading(reply, call.scale, call.variant_position, call.probabilities is not None)
    return fields.get("score", fields.get("winner"))


def _prose(*pieces: str) -> str:
    """Without Markdown."""
    return re.sub(r"[ \t]+", " ", re.sub(r"[*`\r]", "", "\n".join(pieces))).strip().lower()


def _value(value: Any, scale: Scale) -> float:
    if isinstance(value, str) and (match := _BARE.fullmatch(value.translate(HALF_WIDTH).strip())):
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
    if others and not restated and not _are_parts(others, score, prose):
        raise Unreadable("ambiguous")
    return score


def _are_parts(figures: list[float], score: float, prose: str) -> bool:
    return len(figures) > 1 and sum(figures) == score and not _DEDUCTION.search(prose)


def _figures(text: str) -> Iterator[float]:
    """The numbers that could be points."""
    for match in re.finditer(_POINTS, _COUNT.sub(" ", _MAXIMUM.sub(" ", text))):
        yield float(match["value"])
