"""The two-sided sign-flip permutation test in NumPy, apart from R's.

Sums of floats break ties at random, so the differences are scaled to whole numbers and their
distribution is counted exactly.
"""

import math
from fractions import Fraction

import numpy as np

DRAWS = 9_999
EXACT, MONTE_CARLO = "exact", "monte-carlo"
SMALLEST_P = 1e-300  # a smaller p is reported as this bound
_WORK_LIMIT = 1e8  # moved essays × the smaller of the positive and negative sums, in steps
_MOST_STEPS = 1e6


def sign_flip_test(differences: np.ndarray, seed: int = 1) -> tuple[float, str]:
    """The p-value, and whether it is exact or Monte Carlo."""
    size = np.abs(differences)
    moved = differences[size > 1e-10 * size.max(initial=0)]
    if not moved.size:
        return 1.0, EXACT
    steps = _whole_steps(moved)
    if steps is None:
        return _monte_carlo(moved, seed), MONTE_CARLO
    # |sum| is at least the observed one when either sign's share is at most the smaller side.
    smaller_side = int(np.abs(steps).sum() - abs(steps.sum())) // 2
    if smaller_side * steps.size > _WORK_LIMIT:
        return _monte_carlo(steps, seed), MONTE_CARLO
    mass = np.zeros(smaller_side + 1)
    mass[0] = 1
    for step in np.abs(steps).tolist():
        mass *= 0.5
        mass[step:] = mass[step:] + mass[:-step]
    return min(1.0, max(2 * float(mass.sum()), SMALLEST_P)), EXACT


def _whole_steps(values: np.ndarray) -> np.ndarray | None:
    """The values as whole multiples of their largest common step, if they have one."""
    scaled = values / np.abs(values).min()
    while np.abs(scaled).max() <= _MOST_STEPS:
        off = scaled[np.abs(scaled - scaled.round()) > 1e-9 * np.abs(scaled)]
        if not off.size:
            return scaled.round().astype(np.int64)
        nearest = Fraction(off[0]).limit_denominator(10_000)
        if nearest.denominator == 1 or not math.isclose(nearest, off[0], rel_tol=1e-9):
            break
        scaled = scaled * nearest.denominator
    return None


def _monte_carlo(values: np.ndarray, seed: int) -> float:
    random = np.random.default_rng(seed)
    sums = np.zeros(DRAWS)
    for size, count in zip(*np.unique(np.abs(values), return_counts=True), strict=True):
        sums += size * (2 * random.binomial(count, 0.5, DRAWS) - count)
    hits = np.count_nonzero(np.abs(sums) >= abs(values.sum()) - 1e-12 * np.abs(values).sum())
    return (int(hits) + 1) / (DRAWS + 1)
