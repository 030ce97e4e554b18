"""R's ways to make and to code categories: cut(), interaction() and the contrasts of C()."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from probe_stats.core.errors import InputError

MAX_LEVELS = 100_000

Categories = tuple[np.ndarray, tuple[str, ...]]  # a code a row, -1 where missing, and the levels


def cut(
    x: np.ndarray,
    breaks: float | Sequence[float] = (),
    labels: Sequence[str] | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: float = 3,
) -> Categories:
    edges = _edges(x, np.sort(np.ravel(breaks)))
    count = len(edges) - 1
    codes = np.searchsorted(edges, x, "left" if right else "right") - 1
    if include_lowest:
        codes[x == edges[0 if right else -1]] = 0 if right else count - 1
    if labels is None:
        labels = _intervals(edges, include_lowest, right, int(min(max(dig_lab, 1), 15)))
    if not len(labels) == len(set(labels)) == count:
        raise InputError("formula-cut-labels", n=count)
    return np.where(codes < count, codes, -1), tuple(labels)


def _edges(x: np.ndarray, breaks: np.ndarray) -> np.ndarray:
    """One number is a count of equal intervals, whose outer ends R widens by 0.1% of the range."""
    x = x[np.isfinite(x)]
    if len(breaks) == 1 and 2 <= breaks[0] <= MAX_LEVELS and len(x) and (span := np.ptp(x)):
        breaks = np.linspace(x.min(), x.max(), int(breaks[0]) + 1)
        breaks[[0, -1]] += -span / 1000, span / 1000
    if len(breaks) < 2 or len(set(breaks)) < len(breaks):
        raise InputError("formula-cut-breaks")
    return breaks


def _intervals(edges: np.ndarray, include_lowest: bool, right: bool, digits: int) -> list[str]:
    for shown in range(digits, max(digits, 12) + 1):
        texts = [f"{edge:z.{shown}g}".replace("inf", "Inf") for edge in edges]
        if len(set(texts)) == len(texts):
            break
    if (texts[0], texts[-1]) == ("-Inf", "Inf"):
        texts[-1] = " Inf"  # R pads the two to one width
    labels = [f"({a},{b}]" if right else f"[{a},{b})" for a, b in pairwise(texts)]
    if include_lowest:
        closed = 0 if right else -1
        labels[closed] = f"[{labels[closed][1:-1]}]"
    return labels


def interaction(factors: Sequence[Categories], drop: bool = False) -> Categories:
    """The first factor varies fastest. Empty cells are levels too, unless they are too many."""
    drop = drop or math.prod(len(levels) for _, levels in factors) > MAX_LEVELS
    codes, levels = factors[0]
    for slow, names in factors[1:]:
        codes = np.where((codes < 0) | (slow < 0), -1, codes + len(levels) * slow)
        cells = np.unique(codes[codes >= 0]) if drop else np.arange(len(levels) * len(names))
        codes = np.where(codes < 0, -1, np.searchsorted(cells, codes))
        levels = tuple(f"{levels[c % len(levels)]}.{names[c // len(levels)]}" for c in cells)
    if len(set(levels)) < len(levels):
        raise InputError("formula-interaction-twins")
    return codes, levels


def contrast_matrix(name: str, levels: tuple[str, ...]) -> tuple[np.ndarray, tuple[str, ...]]:
    """A row for each level, and the columns' names."""
    count = len(levels)
    numbers, identity = tuple(map(str, range(1, count))), np.eye(count)
    match name.removeprefix("contr."):
        case "sum":
            return identity[:, :-1] - identity[:, -1:], numbers
        case "helmert":
            return (identity * np.arange(count) - np.tri(count, k=-1).T)[:, 1:], numbers
        case "SAS":
            return identity[:, :-1], levels[:-1]
    return identity[:, 1:], levels[1:]
