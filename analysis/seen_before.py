"""How often the interval for "seen − not seen" holds its true value, in simulated ratings.

./run exec python analysis/seen_before.py [--studies 1000]

Two teachers give whole scores. The one who marks more texts also has the larger effect, and an
essay's effect is shared between them. Only the Python engine runs; the tests compare the two.
"""

import argparse

import numpy as np
import pandas as pd

from probe_stats.effects.fit.design import TEACHERS
from probe_stats.effects.questions.seen import seen_slopes
from probe_stats.effects.questions.slopes import scores_of, within_essays

TRUTH = -1.5
CASES = ((30, (0.2, 0.7)), (30, (0.05, 0.2)), (12, (0.2, 0.7)))  # essays, and each one's marks


def holds(draws: np.random.Generator, essays: int, shares: tuple[float, ...]) -> bool | None:
    level, effect, rows = draws.normal(40, 6, essays), draws.normal(0, 1.5, essays), []
    for teacher, share in enumerate(shares):
        for essay in range(essays):
            seen, first = draws.random() < share, draws.random() < 0.5
            gain = 1 + 3 * teacher + effect[essay] + TRUTH * seen
            before, after = np.round(level[essay] + np.array([0, gain]) + draws.normal(0, 2, 2))
            rows.append((teacher, essay, "original", before, seen and first))
            rows.append((teacher, essay, "expand", after, seen and not first))
    ratings = pd.DataFrame(rows, columns=["judge", "essay", "condition", "score", "seen_before"])
    design, slopes = seen_slopes(ratings, "original")
    slope = slopes["expand"]
    y = scores_of(design, TEACHERS, slope)
    if slope.terms[-1].sum() < 3 or not (row := within_essays(y, slope, 1, design.clusters)):
        return None
    return row["ci_low"] < TRUTH < row["ci_high"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    studies, draws = parser.parse_args().studies, np.random.default_rng(1)
    for essays, shares in CASES:
        found = [own for _ in range(studies) if (own := holds(draws, essays, shares)) is not None]
        print(f"{essays} essays, marks {shares}: {np.mean(found):.1%} of {len(found)}", flush=True)


if __name__ == "__main__":
    main()
