"""`audit`, both engines, beside the plain lmerTest script, on two large crossed models. Linux.

./run exec python analysis/benchmark_audit.py [ROUNDS=3]

It needs the R package mlmRev. Whole processes are timed, taking turns, as in benchmark_fit.py.
"""

import json
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmark_fit import HERE, PROBE_STATS, measure
from probe_stats.core.r.install import find_r
from support.plain_r import run_r

MODELS = {
    "lme4::InstEval": "y ~ service * factor(dept) + (1 | s) + (1 | d)",
    "mlmRev::star": "math ~ factor(gr) + sx * eth + cltype + (yrs | id) + (1 | tch) + (yrs | sch)",
}
MOST_RATIO, MOST_MEGABYTES = 2, 2000


def race(data: str, formula: str, rounds: int, folder: Path) -> bool:
    run_r(f'write.csv({data}, "data.csv")', folder)
    table = folder / "data.csv"
    commands = {
        "audit": [*PROBE_STATS, "audit", table, "--formula", formula, "--format", "json"],
        "lmerTest": [find_r().with_name("Rscript"), HERE / "plain" / "audit.R", table, formula],
    }
    runs = pd.DataFrame(
        {"name": name, "round": turn, **measure(command, folder / name)}
        for turn in range(rounds)
        for name, command in commands.items()
    )
    assert json.loads((folder / "audit").read_text("utf-8"))["check"] == "agree"
    seconds = runs.pivot(index="round", columns="name", values="seconds")
    ratios = seconds["audit"] / seconds["lmerTest"]
    medians = runs.drop(columns="round").groupby("name").median()
    met = ratios.median() <= MOST_RATIO and medians.loc["audit", "megabytes"] <= MOST_MEGABYTES
    print(f"\n{data}: {formula}\n{medians.rename_axis(None).round(1)}")
    spread = f"{ratios.min():.2f}-{ratios.max():.2f}"
    print(f"ratio {ratios.median():.2f} ({spread}): {'met' if met else 'MISSED'}", flush=True)
    return met


def main(rounds: int = 3) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        met = [race(*model, rounds, Path(scratch)) for model in MODELS.items()]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
