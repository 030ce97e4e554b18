"""Which groups of pupils may be named. Loads no statistics library."""

from collections import Counter
from collections.abc import Mapping

SMALLEST_GROUP = 5  # pupils; the label of a smaller one could show who wrote an essay


def without_small_groups(groups: Mapping[str, str]) -> dict[str, str]:
    """Each essay's label, or "" for none. The essays must come in an order that nobody can guess.

    Two blanks among labelled essays would give the two away as well. So where a group is hidden,
    the first essays of the largest lose their label too, until there are enough blanks.
    """
    labels = dict(groups)
    while sizes := Counter(filter(None, labels.values())):
        hidden = [essay for essay, own in labels.items() if 0 < sizes[own] < SMALLEST_GROUP]
        if not hidden and labels != groups and len(labels) - sizes.total() < SMALLEST_GROUP:
            hidden = [max(labels, key=lambda essay: sizes[labels[essay]])]
        if not hidden:
            break
        labels |= dict.fromkeys(hidden, "")
    return labels
