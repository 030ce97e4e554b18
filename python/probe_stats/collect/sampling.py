"""Seeded draws that depend on the essays alone: not on their order in a file, nor on a library."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeVar

T = TypeVar("T")
_STRATA = 10


def shuffled(items: Iterable[T], *seed: object) -> list[T]:
    return sorted(items, key=lambda item: hashlib.sha256(ascii((seed, item)).encode()).digest())


def stratified_order(scores: Mapping[str, float | None], *seed: object) -> list[str]:
    """An order in which every first n essays are a sample stratified by score.

    So a larger sample contains the smaller. The strata are tenths of the ranking, with equal
    scores kept together, and share the places by Sainte-Laguë's rule. Unscored essays come last.
    """
    ranked = sorted(score for score in scores.values() if score is not None)
    stratum_of: dict[float, int] = {}
    for rank, score in enumerate(ranked):
        stratum_of.setdefault(score, rank * _STRATA // len(ranked))
    strata: defaultdict[int, list[str]] = defaultdict(list)
    order = shuffled(scores, *seed)
    for name in order:
        if (value := scores[name]) is not None:
            strata[stratum_of[value]].append(name)
    place = {
        name: Fraction(2 * rank + 1, 2 * len(names))
        for names in strata.values()
        for rank, name in enumerate(names)
    }
    return sorted(order, key=lambda name: place.get(name, 1))
