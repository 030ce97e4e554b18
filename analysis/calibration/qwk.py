"""Coverage of QWK's interval. The truth is the QWK of the population that the essays come from."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from probe_stats.analyses.agreement import agreement, interval_caveats
from probe_stats.stats.agreement import Agreement, _interval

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


def population(name: str, random: np.random.Generator) -> np.ndarray:
    cuts, correlation, lead = RATERS[name]
    quality = random.multivariate_normal([0, lead], [[1, correlation], [correlation, 1]], 100_000)
    return np.digitize(quality, cuts).astype(float)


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
        spread = np.cov(essays.T, ddof=0)
        truth = 2 * spread[0, 1] / (spread.trace() + np.ptp(essays.mean(axis=0)) ** 2)
        for n in ESSAYS:
            samples = random.choice(essays, (runs, n))
            low, high, caveat = np.array([fast(*sample.T) for sample in samples], float).T
            given = ~np.isnan(low)
            yield {
                "interval": "QWK",
                "cell": f"{n} essays, {name}, QWK {truth:.2f}",
                "runs": runs,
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
