"""How often does `fit`'s 95% interval hold the planted effect?

./run exec python analysis/calibration.py [RUNS=5000]

The intervals are lme4's, the ones `fit` reports. engine_agreement.py holds statsmodels to them.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from probe_stats.stats.design import POOLED, Design
from probe_stats.stats.engines.paired_lme4 import start_effects

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))
from support.designs import simulated_scores

# Rounding to whole points is unbiased at these spreads, so the planted effect is the truth.
PLANTED = {"equal spread": 0.0, "1.8 times the spread": -2.5}
TARGET = (0.94, 0.96)
SHARES_MOVING = (0.03, 0.10, 0.30)


def unequal_spread(seed: int) -> Design:
    calls = simulated_scores(seed, effects=PLANTED, spread=[1.5, 1.5, 2.7], lost_cells=0.1)
    return Design(calls, "original", {POOLED: ["judge-1", "judge-2"]})


def rarely_moving(seed: int) -> Design:
    """A judge at temperature 0 that gives one more point to a few variants, and else the same."""
    random = np.random.default_rng([seed, 2])
    original = random.normal(42, 6, 100).round()
    scores = {f"{p:.0%} move": original + (random.random(100) < p) for p in SHARES_MOVING}
    calls = pd.DataFrame({"original": original, **scores}).reset_index(names="essay")
    calls = calls.melt("essay", var_name="condition", value_name="score")
    return Design(calls.assign(judge="judge"), "original")


def calibration(
    design: Callable[[int], Design], truth: dict[str, float], runs: int
) -> pd.DataFrame:
    rows = pd.DataFrame(
        {"judge": judge, "condition": condition, **row}
        for seed in range(runs)
        for (judge, condition), row in start_effects(design(seed))().items()
    )
    effect = rows["condition"].map(truth)
    # A row without an interval counts as a miss.
    rows["covered"] = (rows["ci_low"] <= effect) & (effect <= rows["ci_high"])
    rows["bias"] = rows["estimate"] - effect
    rows["rejected"] = rows["p_permutation"] <= 0.05
    shown = ["covered", "bias", "rejected", "sparse", "degenerate", "n_essays"]
    table = rows.groupby(["condition", "judge"], sort=False)[shown].mean()
    print(f"\n{runs:,} runs; `rejected` is the permutation test at 5%")
    print(table.round(4).to_string(), flush=True)
    return table


def main(runs: int = 5000) -> int:
    covered = calibration(unequal_spread, PLANTED, runs)["covered"]
    calibration(rarely_moving, {f"{p:.0%} move": p for p in SHARES_MOVING}, runs * 2 // 5)
    return int(not covered.between(*TARGET).all())


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
