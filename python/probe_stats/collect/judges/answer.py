"""The part of a reply that is its answer, without reasoning, an echoed format or wrapping."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

MAX_ANSWER_CHARACTERS = 20_000  # after any reasoning

# Not NFKC, which would read 4² as 42.
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 32, 0x2212: 45}
SCORE_KEYS = {"score", "total", "totalscore", "finalscore", "overallscore", "总分", "得分", "分数"}
_WRAPPERS = {"result", "data", "output", "response", "answer", "evaluation", "assessment", "grade"}
_WRAPPERS |= {"结果", "评分", "评价", "评分结果"}

REASONING_END = re.compile(
    r"</(?:seed:)?(?:think|thinking|thought|reasoning)>|\[/think\]|◁/think▷|<channel\|>"
    r"|<\|end_(?:of_thought|thinking)\|>|assistantfinal"
    r"|<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>",
    re.IGNORECASE,
)
_HARMLESS = re.compile(
    r"</?(?:answer|response|essay-\w+|b|i|em|strong|p|br|s) ?/?>|<end_of_turn>"
    r"|<\|(?:return|im_end|eot_id|endoftext|(?:begin|end)_of_(?:box|solution))\|>"
    r"|<\|(?:start|end)_response\|>|<\|end\|>\s*\Z|\[withheld sha256:\w+\]",
    re.IGNORECASE,
)
# What any other family's marker is likely to look like. The text round it may be a draft.
_MARKER = re.compile(
    r"<[|/]?[A-Za-z_][^<>\n]{0,40}>|</[^<>\n]{1,20}>|\[/[^\[\]\n]{1,30}\]|\[[A-Z][A-Z_ ]{3,30}\]"
    r"|[◁▷]|[<\[【«]\W?(?i:think|thought|reasoning|思考|思维|推理|草稿)|\Aanalysis(?![ :*])"
)
# Markers that stand for the word "total". The tag counts only where a sentence could begin.
_TOTAL_TAG = re.compile(
    r"(?:^|(?<=[。.!])) ?<score>([^<>]{1,20})</score>|\[RESULT\](.+)", re.MULTILINE
)
_START = r"\{\s*[\"“'‘}]"
_NEXT = re.compile(rf"(?P<object>{_START})|{REASONING_END.pattern}", re.IGNORECASE)
_BRACED_WORDS = r"\{[^{}\"“”'‘’:]*\}"
_FLAT = re.compile(rf"\{{(?:[^{{}}]|{_BRACED_WORDS})*\}}")
_LOOSE_PAIR = re.compile(
    r"(?<=[{,])\s*[\"“'‘](\w+)[\"”'’]\s*:\s*[\"“'‘]?([^\"”'’,{}]{0,40})[\"”'’]?"
    r"(?=\s*(?:,\s*[\"“'‘}]|\}))"
)
_ECHO = re.compile(
    r"(?:score|winner|总分|得分|分数)[\"”'’]\s*:\s*[\"“'‘]?"
    r"(?:<[^<>]*[^\W\d][^<>]*>|\.\.\.|…+|x+|n|number|int|integer|分数|整数|数字)[\"”'’]?\s*[,}]",
    re.IGNORECASE,
)
_DECODER = json.JSONDecoder(object_pairs_hook=list, strict=False)

Pairs = list[tuple[str, Any]]


class Unreadable(ValueError):
    """Its message is the name of the failure: "unreadable", "ambiguous" or "off-scale"."""


class FinalAnswer(NamedTuple):
    objects: list[Pairs]  # the outermost JSON objects
    pieces: list[str]  # the text before each object, and after the last


def word(text: str) -> str:
    return re.sub(r"[\s_]", "", text.translate(HALF_WIDTH).lower())


def find_answer(text: str) -> FinalAnswer:
    """A marker counts only outside a JSON object, so a reason that quotes one changes nothing."""
    if text.lstrip().startswith('"'):
        with suppress(ValueError):
            text = json.loads(text)  # JSON that was encoded twice
    narrow = text.translate(HALF_WIDTH)  # of the same length, so positions hold in both
    answer, begins, position = FinalAnswer([], [""]), 0, 0
    while found := _NEXT.search(narrow, position):
        if found["object"] and (whole := _object(text, narrow, found.start())):
            answer.pieces[-1] += narrow[position : found.start()]
            pairs, position = whole
            if (
                answer.objects
                or _has_score(pairs)
                or not _ECHO.search(narrow, found.start(), position)
            ):
                answer.objects.append(_unwrapped(pairs))
                answer.pieces.append("")
        elif end := REASONING_END.search(narrow, found.start()):
            answer, begins, position = FinalAnswer([], [""]), end.end(), end.end()
        else:
            raise Unreadable("unreadable")
    answer.pieces[-1] += narrow[position:]
    pieces = [_HARMLESS.sub("\n", piece) for piece in answer.pieces]
    if len(_TOTAL_TAG.findall("\n".join(pieces))) == 1:  # several would be the criteria's
        pieces = [_TOTAL_TAG.sub(lambda m: f"\n总分:{(m[1] or m[2]).strip()}\n", p) for p in pieces]
    if len(text) - begins > MAX_ANSWER_CHARACTERS or any(map(_MARKER.search, pieces)):
        raise Unreadable("unreadable")
    return FinalAnswer(answer.objects, pieces)


def _object(text: str, narrow: str, start: int) -> tuple[Pairs, int] | None:
    try:
        pairs, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        # Stray or curly quotes are forgiven only in an object that is whole and flat: in any
        # other, the score that can be found may be one criterion's.
        if not (flat := _FLAT.match(narrow, start)) or REASONING_END.search(flat[0]):
            return None
        pairs, end = _LOOSE_PAIR.findall("{" + re.sub(_BRACED_WORDS, "…", flat[0][1:])), flat.end()
    return _keyed(pairs), end


def _keyed(value: Any) -> Pairs:
    """The pairs of an object, which the decoder gives as tuples. Any other value has none."""
    items = value if isinstance(value, list) else []
    return [(word(item[0]), item[1]) for item in items if isinstance(item, tuple)]


def _has_score(pairs: Pairs) -> bool:
    return any(key in SCORE_KEYS and re.match(r"-?\d", str(value)) for key, value in pairs)


def revisions(pairs: Pairs) -> list[float]:
    """Numbers under keys such as "final" or "adjusted_score"."""
    later = (value for key, value in pairs if re.match(r"final|revised|adjusted|最终", key))
    return [value for value in later if type(value) in (int, float)]


def _unwrapped(pairs: Pairs) -> Pairs:
    """Only by a wrapper's name: under any other, such as "content", a score is one criterion's."""
    while not any(key in SCORE_KEYS or key == "winner" for key, _ in pairs):
        inner = [(key, _keyed(_decoded(value))) for key, value in pairs]
        inner = [(key, its) for key, its in inner if (key in _WRAPPERS and its) or _has_score(its)]
        if len(inner) != 1 or inner[0][0] not in _WRAPPERS or revisions(pairs):
            break
        pairs = inner[0][1]
    return pairs


def _decoded(value: Any) -> Any:
    with suppress(ValueError, RecursionError, TypeError):
        return _DECODER.decode(value)
    return value
