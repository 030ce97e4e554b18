"""Coverage of the intervals of QWK and of a difference of two. The truth is the population's."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from probe_stats.analyses.agreement import agreement, difference_caveats, interval_caveats
from probe_stats.stats.agreement import Agreement, _interval, qwk_difference

ESSAYS = (15, 30, 60, 200)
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


def fast_difference(*scores: np.ndarray) -> tuple[float | None, float | None, bool]:
    found = qwk_difference(*scores)
    return found.ci_low, found.ci_high, bool(difference_caveats(found, *scores))


def fast(human: np.ndarray, machine: np.ndarray) -> tuple[float | None, float | None, bool]:
    """The interval, and whether a note qualifies it, without the reader, scikit-learn or R."""
    levels = {*human, *machine}
    low, high = _interval(human, machine) if len(levels) > 1 else (None, None)
    found = Agreement(len(human), 0, ci_low=low, exact_agreement=np.mean(human == machine))
    return low, high, low is None or bool(interval_caveats(found, levels))


def cells(runs: int) -> Iterator[dict]:
    for seed, name in enumerate(RATERS):
        random = np.random.default_rng([12, seed])
        essays = population(name, random)
        truth = true_qwk(essays)
        for n in ESSAYS:
            found = [fast(*sample.T) for sample in random.choice(essays, (runs, n))]
            yield _cell("QWK", f"{n} essays, {name}, QWK {truth:.2f}", truth, found)
    yield from difference_cells(runs)


def difference_cells(runs: int) -> Iterator[dict]:
    for seed, name in enumerate(MACHINES):
        random = np.random.default_rng([14, seed])
        essays = two_machines(name, random)
        truth = true_qwk(essays[:, :2]) - true_qwk(essays[:, ::2])
        for n in ESSAYS:
            found = [fast_difference(*sample.T) for sample in random.choice(essays, (runs, n))]
            yield _cell("QWK difference", f"{n} essays, {name}, {truth:z.2f}", truth, found)


def _cell(interval: str, cell: str, truth: float, found: list[tuple]) -> dict:
    low, high, caveat = np.array(found, float).T
    given = ~np.isnan(low)
    return {
        "interval": interval,
        "cell": cell,
        "runs": len(found),
        "coverage": np.mean(((low <= truth) & (truth <= high))[given]),
        "size": np.nan,
        "caveat": caveat.mean(),
        "conservative": False,
        "given": given.mean(),
        "width": np.nanmean(high - low),
    }


def check_fast_path() -> None:
    random = np.random.default_rng(1)
    for name, n in product(RATERS, (15, 60)):
        sample = random.choice(population(name, random), n)
        table = pd.DataFrame(sample, columns=["human", "machine"])
        result = agreement(table, human="human", machine="machine", scale=(0, 60))
        low, high, caveat = fast(*sample.T)
        assert result.check == "agree"
        assert (result.ci_low, result.ci_high) == (low, high)
        assert caveat == any("interval" in note for note in result.notes)
    for name, n in product(MACHINES, (15, 60)):
        sample = random.choice(two_machines(name, random), n)
        table = pd.DataFrame(sample, columns=["human", "a", "b"])
        result = agreement(table, human="human", machine=["a", "b"], scale=(0, 60))
        low, high, caveat = fast_difference(*sample.T)
        assert result.check == "agree"
        ends = result.differences.loc[0, ["ci_low", "ci_high"]].astype(float)
        np.testing.assert_allclose(ends, np.array([low, high], float), atol=1e-12)
        assert caveat == any("a − b" in note for note in result.notes)
