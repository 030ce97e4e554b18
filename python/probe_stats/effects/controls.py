"""The names by which a table shows that a condition is a control. Loads no statistics library."""

from collections.abc import Iterable

from probe_stats.core.tables.cells import fold

HARMLESS = "layout"  # a sound judge ignores this kind, and marks every other down
NAMES = {
    "shuffle": ("shuffle", "打乱句序"),
    "off-topic": ("off-topic", "offtopic", "文不对题"),
    HARMLESS: ("layout", "只改排版"),
}


def controls_among(conditions: Iterable[str]) -> dict[str, str]:
    """The kind of each control, by condition."""
    kinds = {name: kind for kind, names in NAMES.items() for name in names}
    return {name: kinds[fold(name)] for name in conditions if fold(name) in kinds}
