"""When an effect cannot be read at face value."""

import math
from collections.abc import Mapping
from typing import Any

Row = Mapping[str, Any]

FEW_CLUSTERS = 6  # with fewer, the permutation test cannot reach 5%
_NOTED_AT_LIMIT = 0.1
HEAVY_AT_LIMIT = 0.25  # from here on, a limit may hide an effect of any size


def direction(row: Row, prefix: str = "", level: float = 0) -> int:
    """1 if the interval lies above `level`, -1 if it lies below, and 0 if it holds it."""
    return int(row[f"{prefix}ci_low"] > level) - int(row[f"{prefix}ci_high"] < level)


def limit_of(row: Row) -> tuple[str, float]:
    """The end of the scale that has more of the scores, and their share."""
    shares = {end: row[f"share_at_{end}"] for end in ("ceiling", "floor")}
    known = {end: share for end, share in shares.items() if share > 0}
    return max(known.items(), key=lambda item: item[1], default=("", 0.0))


def is_at_limit(row: Row) -> bool:
    return limit_of(row)[1] >= _NOTED_AT_LIMIT


def hidden_by_limit(row: Row, engine: str = "") -> tuple[float, float]:
    """How much of a loss, and of a gain, the ends of the scale may hide.

    Scores at a limit cannot move past it, so an effect shrinks by about their share.
    """
    share = sum(s for end in ("ceiling", "floor") if (s := row[f"share_at_{end}"]) > 0)
    growth = math.inf if limit_of(row)[1] >= HEAVY_AT_LIMIT else share / (1 - share)
    low, high = row["ci_low" + engine], row["ci_high" + engine]
    return low * growth if low < 0 else 0, high * growth if high > 0 else 0


def lost_pairs_differ(row: Row) -> bool:
    return row["p_loss"] < 0.05


def varies_by_task(row: Row) -> bool:
    return row["p_task"] < 0.01


def judges_differ(row: Row) -> bool:
    return row["p_judges"] < 0.01
