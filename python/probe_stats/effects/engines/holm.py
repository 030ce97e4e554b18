"""Holm's correction of a table's rows, and how closely two engines must agree on it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from probe_stats.core import checks
from probe_stats.core.checks import Row
from probe_stats.core.intervals import holm, tested_p
from probe_stats.effects.engines.sign_flip import DRAWS


def add_holm(
    rows: Iterable[Row],
    family: Collection[str],
    outside: Collection[str] = (),
    test: Callable[[Row], float] = tested_p,
    column: str = "p_holm",
) -> None:
    """Rows that are equal in the columns `family` are one family. Conditions may be `outside`."""
    families = defaultdict(list)
    for row in rows:
        if test(row) >= 0 and row.get("condition") not in outside:
            families[tuple(row[name] for name in family)].append(row)
    for members in families.values():
        for row, p in zip(members, holm([*map(test, members)]), strict=True):
            row[column] = p


def holm_tolerance(size: int, sampled: bool, floor: float = 0) -> checks.Rule:
    """A corrected p is up to `size` times any p of its family, whose own tolerance is `floor`.

    `sampled` says that one of them is from a Monte Carlo test.
    """
    rule = checks.monte_carlo(DRAWS) if sampled else checks.exact()
    return lambda r, python: size * max(rule(r / size, python / size), floor)
