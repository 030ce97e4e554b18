"""How often do the 95% intervals of the secondary analyses, QWK and win rates hold the truth?

./run exec python analysis/interval_coverage.py [RUNS=1000] [win-rate|bayes|qwk|ordinal ...]
"""

import sys
from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd

from probe_stats.stats.agreement import measure_agreement
from probe_stats.stats.design import Design
from probe_stats.stats.pairwise.rates import share_interval
from probe_stats.stats.secondary import secondary_analyses

# The chance that an essay's win share is 0, 1/4, 1/2, 3/4 and 1.
JUDGES = {
    "noisy, no preference": [0.2, 0.2, 0.2, 0.2, 0.2],
    "nearly always the variant": [0.01, 0, 0.02, 0, 0.97],
    "nearly always the first text": [0, 0, 0.96, 0, 0.04],
    "ties, and some leaning": [0.01, 0.04, 0.6, 0.25, 0.1],
}


def report(name: str, truth: float, interval: Callable[[], tuple], runs: int) -> None:
    low, high = np.array([interval() for _ in range(runs)], float).T
    given = ~np.isnan(low)
    low, high = low[given], high[given]
    covered = np.mean((low <= truth) & (truth <= high))
    print(
        f"{name:<52} covers {covered:6.1%}, mean width {np.mean(high - low):.3f}, "
        f"in the {given.sum()} of {runs} runs that gave one",
        flush=True,
    )


def qwk(n: int, runs: int) -> None:
    random = np.random.default_rng(n)
    levels = np.arange(1, 7)
    human, machine = (grid.ravel() for grid in np.meshgrid(levels, levels))
    chance = np.exp(-((human - 3.4) ** 2) / 1.6 - (machine - human - 0.2) ** 2 / 1.8)
    chance /= chance.sum()
    apart = chance @ np.subtract.outer(human, machine) ** 2 @ chance
    truth = 1 - chance @ (human - machine) ** 2 / apart

    def interval() -> tuple:
        drawn = random.choice(len(chance), n, p=chance)
        found = measure_agreement(human[drawn], machine[drawn], (1, 6))
        return found.ci_low, found.ci_high

    report(f"QWK {truth:.2f}, {n} essays", truth, interval, runs)


def win_rate(judge: str, n: int, runs: int) -> None:
    random = np.random.default_rng(n)
    shares, chance = np.linspace(0, 1, 5), JUDGES[judge]

    def interval() -> tuple:
        return share_interval(random.choice(shares, n, p=chance))

    report(f"Win rate, {judge}, {n} essays", shares @ chance, interval, runs)


def bayes(n: int, runs: int) -> None:
    random = np.random.default_rng(n)
    cells = pd.MultiIndex.from_product([["original", "x"], range(n)], names=["condition", "essay"])

    def interval() -> tuple:
        scores = np.r_[np.zeros(n), random.normal(1, 2, n).round()] + 40
        calls = cells.to_frame(index=False).assign(judge="a", score=scores)
        row = secondary_analyses(Design(calls, "original"), ["bayes"]).tables["bayes"].iloc[0]
        return row["hdi_low"], row["hdi_high"]

    report(f"Bayesian bootstrap, {n} essays", 1, interval, runs)


def ordinal(essay_sd: float, runs: int, n: int = 100) -> None:
    random = np.random.default_rng(n)
    cells = pd.MultiIndex.from_product([["original", "x"], range(n)], names=["condition", "essay"])
    cuts = np.hypot(essay_sd, 1.8) * np.linspace(-1.5, 1.5, 7)

    def interval() -> tuple:
        latent = random.normal(0, essay_sd, n) + random.logistic(size=(2, n)) + [[0], [1]]
        scores = np.digitize(latent, cuts).ravel().astype(float)
        calls = cells.to_frame(index=False).assign(judge="a", score=scores)
        row = secondary_analyses(Design(calls, "original"), ["ordinal"]).tables["ordinal"].iloc[0]
        return row["ci_low"], row["ci_high"]

    report(f"Ordinal fit, essay SD {essay_sd} logits, {n} essays", 1, interval, runs)


def main(runs: int, parts: list[str]) -> None:
    if "win-rate" in parts:
        for n, judge in product((30, 100), JUDGES):
            win_rate(judge, n, 10 * runs)
    for part, measure, settings, times in (
        ("bayes", bayes, (10, 30, 100), runs),
        ("qwk", qwk, (30, 100), runs),
        ("ordinal", ordinal, (2, 8), runs // 5),
    ):
        for setting in settings if part in parts else ():
            measure(setting, times)


if __name__ == "__main__":
    main(int((sys.argv[1:] or [1000])[0]), sys.argv[2:] or ["win-rate", "bayes", "qwk", "ordinal"])
