"""The names by which a table of scores shows that a condition is a control."""

from collections.abc import Iterable

from probe_stats.core.tables.cells import fold

NAMES = {
    "shuffle": ("shuffle", "打乱句序"),
    "off-topic": ("off-topic", "offtopic", "文不对题"),
    "layout": ("layout", "只改排版"),
}


def controls_among(conditions: Iterable[str]) -> dict[str, str]:
    """The kind of each control, by condition."""
    kinds = {name: kind for kind, names in NAMES.items() for name in names}
    return {name: kinds[fold(name)] for name in conditions if fold(name) in kinds}
