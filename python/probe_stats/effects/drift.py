"""Whether two checks of the same texts differ by more than the repeats within a check do."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import prod

ALPHA = 0.05  # the chance of any false alarm for one judge, however many checks it has
Pair = tuple[Sequence[float], Sequence[float]]  # one text's repeats, before and after


def drift_p_value(pairs: Sequence[Pair]) -> float:
    """Exact, so it holds for tied scores and for a judge without noise.

    Without drift, any split of a text's scores into before and after is as likely as the one seen.
    The sum of the texts' rank sums finds a common shift (van Elteren's test), and the sum of
    their squares finds texts that move in opposite directions. The smaller p-value is doubled.
    """
    seen, possible = [], []
    for before, after in pairs:
        both = [*before, *after]
        ranks = [sum((x > y) - (x < y) for y in both) for x in both]  # centred, and doubled
        seen.append(sum(ranks[len(before) :]))
        possible.append([sum(split) for split in combinations(ranks, len(after))])
    shift = _tail(possible, sum(seen))
    spread = _tail([[s * s for s in sums] for sums in possible], sum(s * s for s in seen))
    return min(1.0, 2 * min(shift, spread))


def is_drift(p_value: float, comparisons: int) -> bool:
    return p_value <= ALPHA / comparisons


def _tail(possible: Sequence[Iterable[int]], seen: int) -> float:
    """The chance that one value drawn from each gives a sum at least as far from 0."""
    sums, counted = Counter({0: 1}), [Counter(values) for values in possible]
    for counts in counted:
        sums, earlier = Counter(), sums
        for value, n in counts.items():
            for total, ways in earlier.items():
                sums[total + value] += n * ways
    extreme = sum(ways for total, ways in sums.items() if abs(total) >= abs(seen))
    return extreme / prod(counts.total() for counts in counted)
