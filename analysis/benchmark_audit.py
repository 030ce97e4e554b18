"""`audit`, both engines, beside plain R: large crossed models, GLMMs and a script. Linux.

./run exec python analysis/benchmark_audit.py [--rounds 3] [--only models glmm wide script] [--tiny]

`models` needs the R package mlmRev. Whole processes are timed, taking turns, as in
benchmark_fit.py. `--tiny` only shows that the benchmark runs, and judges no time.
"""

import argparse
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmark_fit import HERE, PROBE_STATS, measure
from probe_stats.core.r.install import find_r
from support.plain_r import run_r

MODELS = {
    "lme4::InstEval": "y ~ service * factor(dept) + (1 | s) + (1 | d)",
    "mlmRev::star": "math ~ factor(gr) + sx * eth + cltype + (yrs | id) + (1 | tch) + (yrs | sch)",
}
TINY_MODELS = {"lme4::sleepstudy": "Reaction ~ Days + (Days | Subject)"}
GLMMS = {  # binomial, by name: the data and the formula
    "cbpp": ("lme4::cbpp", "cbind(incidence, size - incidence) ~ factor(period) + (1 | herd)"),
    "VerbAgg, 6 effects": (
        "lme4::VerbAgg",
        "r2 ~ Anger + Gender + btype + situ + (1 | id) + (1 | item)",
    ),
}
WIDE_GLMM = {
    "VerbAgg, 20 effects": (
        "lme4::VerbAgg",
        "r2 ~ (Anger + Gender + btype + situ + mode)^2 - Anger:Gender + (1 | id) + (1 | item)",
    )
}
MOST_RATIO, MOST_MEGABYTES = 2, 2000
MOST_BEYOND_SCRIPT, MOST_GROWTH = 1.5, 1.25
RSCRIPT = find_r().with_name("Rscript")
Limits = dict[str, tuple[float, float]]  # what was found, and the most that it may be


def race(title: str, audit: list, plain: list, rounds: int, folder: Path) -> tuple[float, float]:
    """The audit's time over plain R's, and its megabytes. It counts only if the engines agree."""
    commands = {
        "audit": [*PROBE_STATS, "audit", *audit, "--format", "json"],
        "R": [RSCRIPT, *plain],
    }
    runs = pd.DataFrame(
        {"name": name, "round": turn, **measure(command, folder / name)}
        for turn in range(rounds)
        for name, command in commands.items()
    )
    assert json.loads((folder / "audit").read_text("utf-8"))["check"] == "agree"
    seconds = runs.pivot(index="round", columns="name", values="seconds")
    ratios = seconds["audit"] / seconds["R"]
    # The CPU seconds lack those of an R that is ended by a signal.
    medians = runs.drop(columns=["round", "cpu"]).groupby("name").median()
    print(f"\n{title}\n{medians.rename_axis(None).round(1)}")
    print(f"ratio {ratios.median():.2f} ({ratios.min():.2f}-{ratios.max():.2f})", flush=True)
    return ratios.median(), medians.loc["audit", "megabytes"]


def models(rounds: int, tiny: bool, folder: Path) -> Limits:
    limits, table = {}, folder / "data.csv"
    for data, formula in (TINY_MODELS if tiny else MODELS).items():
        run_r(f'write.csv({data}, "data.csv")', folder)
        commands = [table, "--formula", formula], [HERE / "plain" / "audit.R", table, formula]
        ratio, megabytes = race(f"{data}: {formula}", *commands, rounds, folder)
        limits[f"{data} over lmerTest"] = ratio, MOST_RATIO
        limits[f"{data}, megabytes"] = megabytes, MOST_MEGABYTES
    return limits


def glmms(cases: dict[str, tuple[str, str]], rounds: int, tiny: bool, folder: Path) -> Limits:
    limits, table = {}, folder / "data.csv"
    for name, (data, formula) in ({"cbpp": GLMMS["cbpp"]} if tiny else cases).items():
        run_r(f'write.csv({data}, "data.csv")', folder)
        audit = [table, "--formula", formula, "--family", "binomial"]
        plain = [HERE / "plain" / "glmer.R", table, formula]
        ratio, _ = race(f"{data}: {formula}", audit, plain, rounds, folder)
        limits[f"{name} over glmer"] = ratio, MOST_RATIO
    return limits


def script(rounds: int, tiny: bool, folder: Path) -> Limits:
    """Each measure has two models and their anova(). Memory is held against that of one measure."""
    subjects, measures = (10, 1) if tiny else (80, 5)
    code = (HERE / "plain" / "paper.R").read_text("utf-8")
    few, many = folder / "few.R", folder / "many.R"
    for path, count in ((few, 1), (many, measures)):
        path.write_text(f"subjects <- {subjects}\nmeasures <- {count}\n{code}", "utf-8")
    title = f"A script of {2 * measures} models, each with {subjects**2:,} rows"
    ratio, megabytes = race(title, [many, "--allow-commands"], [many], rounds, folder)
    limits = {"time beyond the script's, over the script's": (ratio - 1, MOST_BEYOND_SCRIPT)}
    if not tiny:
        least = measure([*PROBE_STATS, "audit", few, "--allow-commands"], folder / "audit")
        limits["memory over that for two models"] = megabytes / least["megabytes"], MOST_GROWTH
    return limits


PARTS = {
    "models": models,
    "glmm": partial(glmms, GLMMS),
    "wide": partial(glmms, WIDE_GLMM),
    "script": script,
}


def main(rounds: int, only: list[str], tiny: bool) -> int:
    limits: Limits = {}
    with tempfile.TemporaryDirectory() as scratch:
        for part in only:
            limits |= PARTS[part](1 if tiny else rounds, tiny, Path(scratch))
    print()
    for name, (found, limit) in limits.items():
        print(f"{name:<52} {found:8.2f}  limit {limit:<5} {'met' if found <= limit else 'MISSED'}")
    return int(not tiny and any(found > limit for found, limit in limits.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--tiny", action="store_true")
    sys.exit(main(**vars(parser.parse_args())))
