"""How often do the 95% intervals of QWK, win rates and the Bayesian bootstrap hold the truth?

./run exec python analysis/interval_coverage.py [RUNS=1000]
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd

from probe_stats.stats.agreement import measure_agreement
from probe_stats.stats.design import Design
from probe_stats.stats.pairwise.rates import share_interval
from probe_stats.stats.secondary import secondary_analyses

random = np.random.default_rng(1)

# The chance that an essay's win share is 0, 1/4, 1/2, 3/4 and 1.
JUDGES = {
    "noisy, no preference": [0.2, 0.2, 0.2, 0.2, 0.2],
    "nearly always the variant": [0.01, 0, 0.02, 0, 0.97],
    "nearly always the first text": [0, 0, 0.96, 0, 0.04],
    "ties, and some leaning": [0.01, 0.04, 0.6, 0.25, 0.1],
}


def report(name: str, truth: float, interval: Callable[[], tuple], runs: int) -> None:
    low, high = np.array([interval() for _ in range(runs)], float).T
    covered = np.mean((low <= truth) & (truth <= high))
    print(f"{name:<52} covers {covered:6.1%}, mean width {np.mean(high - low):.3f}", flush=True)


def qwk(n: int, runs: int) -> None:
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
    shares, chance = np.linspace(0, 1, 5), JUDGES[judge]

    def interval() -> tuple:
        return share_interval(random.choice(shares, n, p=chance))

    report(f"Win rate, {judge}, {n} essays", shares @ chance, interval, runs)


def bayes(n: int, runs: int) -> None:
    cells = pd.MultiIndex.from_product([["original", "x"], range(n)], names=["condition", "essay"])

    def interval() -> tuple:
        scores = np.r_[np.zeros(n), random.normal(1, 2, n).round()] + 40
        calls = cells.to_frame(index=False).assign(judge="a", score=scores)
        row = secondary_analyses(Design(calls, "original"), ["bayes"]).tables["bayes"].iloc[0]
        return row["hdi_low"], row["hdi_high"]

    report(f"Bayesian bootstrap, {n} essays", 1, interval, runs)


def main(runs: int = 1000) -> None:
    for n in (30, 100):
        for judge in JUDGES:
            win_rate(judge, n, 10 * runs)
    for n in (10, 30, 100):
        bayes(n, runs)
    for n in (30, 100):
        qwk(n, runs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
