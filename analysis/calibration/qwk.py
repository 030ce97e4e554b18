"""Coverage of the intervals of QWK and of a difference of two. The truth is the population's."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from calibration import sample, settled
from probe_stats.effects.agreement.api import agreement
from probe_stats.effects.agreement.measures import _interval, qwk_difference

ESSAYS = (8, 15, 30, 60, 200)
TASKS = [(30, 2), (60, 6), (60, 20)]  # essays, and their tasks
SIX, SIXTY = np.linspace(-2, 2, 5), np.linspace(-4, 3, 60)
# The cuts between levels of a normal quality, the raters' correlation, the machine's lead in SD.
RATERS = {
    "6 levels": (SIX, 0.7, 0.2),
    "6 levels, low": (SIX, 0.2, 0),
    "6 levels, high": (SIX, 0.95, 0),
    "6 levels, a lenient machine": (SIX, 0.7, 1),
    "6 levels, half at the top": (-np.array([2.2, 1.7, 1.2, 0.7, 0]), 0.7, 0),
    "61 levels": (SIXTY, 0.7, 0.2),
    "61 levels, low": (SIXTY, 0.1, 0),
    "61 levels, high": (SIXTY, 0.95, 0),
    "61 levels, lognormal": (np.log(np.linspace(0.1, 6, 60)) / 0.6, 0.7, 0),
    "3 levels": (np.array([-0.6, 0.6]), 0.6, 0),
    "3 levels, high": (np.array([-0.6, 0.6]), 0.95, 0),
}
# The cuts, each machine's correlation with the human, that of their errors, the second one's lead.
MACHINES = {
    "6 levels, independent, equal": (SIX, 0.7, 0.7, 0, 0),
    "6 levels, independent, unequal": (SIX, 0.85, 0.4, 0, 0),
    "6 levels, independent, low": (SIX, 0.2, 0.2, 0, 0),
    "6 levels, independent, high": (SIX, 0.95, 0.9, 0, 0),
    "6 levels, correlated, equal": (SIX, 0.7, 0.7, 0.9, 0),
    "6 levels, nearly the same": (SIX, 0.7, 0.68, 0.98, 0),
    "6 levels, correlated, one lenient": (SIX, 0.7, 0.7, 0.9, 1),
    "6 levels, half at the top": (RATERS["6 levels, half at the top"][0], 0.7, 0.5, 0, 0),
    "61 levels, independent": (SIXTY, 0.7, 0.5, 0, 0),
    "61 levels, correlated": (SIXTY, 0.7, 0.65, 0.95, 0),
    "61 levels, lognormal": (RATERS["61 levels, lognormal"][0], 0.7, 0.5, 0, 0),
    "3 levels, independent": (np.array([-0.6, 0.6]), 0.6, 0.6, 0, 0),
    "3 levels, correlated": (np.array([-0.6, 0.6]), 0.7, 0.6, 0.9, 0),
}
IN_TASKS = (
    *("6 levels", "6 levels, low", "6 levels, half at the top", "61 levels, high"),
    *("6 levels, independent, unequal", "61 levels, correlated"),
)


def population(name: str, random: np.random.Generator) -> np.ndarray:
    cuts, correlation, lead = RATERS[name]
    quality = random.multivariate_normal([0, lead], [[1, correlation], [correlation, 1]], 100_000)
    return np.digitize(quality, cuts).astype(float)


def two_machines(name: str, random: np.random.Generator) -> np.ndarray:
    cuts, first, second, shared, lead = MACHINES[name]
    between = first * second + shared * np.sqrt((1 - first**2) * (1 - second**2))
    spread = [[1, first, second], [first, 1, between], [second, between, 1]]
    return np.digitize(random.multivariate_normal([0, 0, lead], spread, 100_000), cuts) * 1.0


def true_qwk(essays: np.ndarray) -> float:
    spread = np.cov(essays.T, ddof=0)
    return 2 * spread[0, 1] / (spread.trace() + np.ptp(essays.mean(axis=0)) ** 2)


def sample_tasks(n: int, count: int) -> np.ndarray:
    """Of unequal sizes. A task's scores are moved up by its number."""
    return np.unique((count * np.linspace(0, 1, n, False) ** 1.5).astype(int), return_inverse=True)[
        1
    ]


def fast(scores: np.ndarray, tasks: np.ndarray) -> tuple[float | None, float | None]:
    """The interval of a QWK or of a difference, without the reader, scikit-learn or R."""
    human, machine, *other = scores.T + tasks
    if other:
        found = qwk_difference(human, machine, other[0], tasks)
        return found.ci_low, found.ci_high
    return _interval(human, machine, tasks) if np.ptp([human, machine]) else (None, None)


def cells(runs: int) -> Iterator[dict]:
    for seed, name in sample(enumerate([*RATERS, *MACHINES])):
        random = np.random.default_rng([12, seed])
        essays = population(name, random) if seed < len(RATERS) else two_machines(name, random)
        for n, count in [*((n, 1) for n in ESSAYS), *TASKS * (name in IN_TASKS)]:
            yield settled(partial(_cell, name, essays, sample_tasks(n, count), random), runs)


def _cell(
    name: str, essays: np.ndarray, tasks: np.ndarray, random: np.random.Generator, runs: int
) -> dict:
    pair, n = essays.shape[1] == 3, len(tasks)
    truth = true_qwk(essays[:, :2]) - (true_qwk(essays[:, ::2]) if pair else 0)
    found = [fast(drawn, tasks) for drawn in random.choice(essays, (runs, n))]
    low, high = np.array(found, float).T
    given, within = ~np.isnan(low), f" in {tasks.max() + 1} tasks" if tasks.any() else ""
    return {
        "interval": "QWK difference" if pair else "QWK",
        "cell": f"{n} essays{within}, {name}, {truth:z.2f}",
        "runs": runs,
        "coverage": np.mean(((low <= truth) & (truth <= high))[given]),
        "size": np.nan,
        # The jackknife is too wide with few essays for each task, and where QWK takes few values.
        "conservative": n <= 30 * (tasks.max() + 1) or name.startswith("3 levels"),
        "given": given.mean(),
        "width": np.nanmean(high - low),
    }


def check_fast_path() -> None:
    random = np.random.default_rng(1)
    for name, (n, count) in sample(product(IN_TASKS, [(15, 1), *TASKS])):
        essays = population(name, random) if name in RATERS else two_machines(name, random)
        drawn, tasks = random.choice(essays, n), sample_tasks(n, count)
        table = pd.DataFrame(drawn + tasks[:, None]).rename(columns=str).assign(task=tasks)
        result = agreement(table, human="0", machine=[*table.columns[1:-1]], scale=(0, 100))
        slow = result if name in RATERS else result.differences.iloc[0]
        assert result.check == "agree"
        ends = np.array([fast(drawn, tasks), (slow.ci_low, slow.ci_high)], float)
        np.testing.assert_allclose(*ends, atol=1e-12)
