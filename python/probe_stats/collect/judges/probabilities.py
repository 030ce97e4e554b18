"""A score as the mean of the judge's distribution over the scale, read from token probabilities."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from probe_stats.collect.judges.answer import Unreadable
from probe_stats.collect.llm.replies import Token
from probe_stats.core.settings import Scale

NO_PROBABILITIES = "no-probabilities"
LEAST_MASS = 0.9  # with less on the scale's points, the mean would describe only a part of it
_FLOOR = -1000  # a server that applies temperature 0 first gives every other token -9999
_POINT = re.compile(rb"""([\s"':]*)(0|[1-9][0-9]{0,3})([\s"',}]*)""")


def distribution(
    tokens: Sequence[Token], score: float, scale: Scale, parse: Callable[[str], float]
) -> dict[str, float]:
    """The server's probability of each point of the scale, where the reply writes its `score`."""
    places = [n for n in range(len(tokens)) if _decides(tokens, n, score, scale, parse)]
    if len(places) != 1 or sum(p > _FLOOR for _, p in tokens[places[0]].rivals) < 2:
        raise Unreadable(NO_PROBABILITIES)
    found: Counter[int] = Counter()
    for text, log_p in tokens[places[0]].rivals:
        if (point := _POINT.fullmatch(text)) and int(point[2]) in scale:
            found[int(point[2])] += math.exp(log_p)  # type: ignore[assignment]
    if not LEAST_MASS <= found.total() <= 1.01:
        raise Unreadable(NO_PROBABILITIES)
    return {str(point): found[point] for point in sorted(found)}


def mean_score(probabilities: Mapping[str, float]) -> float:
    total = sum(int(point) * p for point, p in probabilities.items())
    return round(total / sum(probabilities.values()), 6)


def _decides(
    tokens: Sequence[Token], n: int, score: float, scale: Scale, parse: Callable[[str], float]
) -> bool:
    """Whether this token alone is the score: with another number in its place, that is read."""
    if not (point := _POINT.fullmatch(tokens[n].text)) or int(point[2]) != score:
        return False
    other = int(scale.max if score == scale.min else scale.min)
    texts = [token.text for token in tokens]
    texts[n] = b"%b%d%b" % (point[1], other, point[3])
    try:
        return parse(b"".join(texts).decode(errors="replace")) == other
    except Unreadable:
        return False
