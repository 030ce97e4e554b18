"""Simulated tables of pairwise verdicts."""

import itertools

import numpy as np
import pandas as pd

COLUMNS = ["essay", "condition", "judge", "repeat", "variant_position", "winner"]


def verdicts(pairs, condition="expand", judge="a"):
    """A call in each order for each essay, from (winner when first, winner when second)."""
    rows = [
        (f"e{essay}", condition, judge, 1, position, winner)
        for essay, pair in enumerate(pairs)
        for position, winner in zip(("first", "second"), pair, strict=True)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def simulated_verdicts(seed, n, leanings, judges=("a",), repeats=3, position=0.5, lost=0.0):
    """`leanings` is each condition's pull towards the variant, and `position` that to the first."""
    random = np.random.default_rng(seed)
    rows = []
    for essay, (condition, leaning) in itertools.product(range(n), leanings.items()):
        own = leaning + random.normal()
        for judge, repeat, order in itertools.product(judges, range(repeats), ("first", "second")):
            pull = own + (position if order == "first" else -position) + random.normal(0, 0.5)
            winner = "variant" if pull > 0.3 else "original" if pull < -0.3 else "tie"
            failed = random.random() < lost
            rows.append((f"e{essay}", condition, judge, repeat, order, None if failed else winner))
    return pd.DataFrame(rows, columns=COLUMNS)
