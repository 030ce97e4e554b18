"""`fit`, both engines, beside plain scripts that fit the same 15 contrasts in one engine. Linux.

./run exec python analysis/benchmark_fit.py [--rounds 5] [--sizes 100 1000 10000]
                                            [--without statsmodels ordinal] [--tiny]

Whole processes are timed, taking turns, on essays × 6 conditions × 2 judges × 3 calls. Memory is
the sum of the peaks of a command's processes. "second ps.fit" is the time of that call alone.
`--tiny` only shows that the script works: one round on 12 essays, and no time is judged.
"""

import argparse
import compileall
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import probe_stats
from probe_stats.core.r.install import find_r

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests" / "python"))
from support.designs import simulated_scores  # noqa: E402

FIT, PLAIN_R, PLAIN_PYTHON, FLOOR = "probe-stats fit", "lmerTest + coin", "statsmodels", "load lme4"
SECOND, ORDINAL, ONE_CORE = "second ps.fit", "fit --ordinal", "fit --ordinal, one core"
SLOW = {"statsmodels": [PLAIN_PYTHON], "ordinal": [ORDINAL, ONE_CORE]}
PROBE_STATS = [sys.executable, "-m", "probe_stats"]
STATISTICS = {"numpy", "pandas", "scipy", "statsmodels", "sklearn", "arviz", "rpy2", "matplotlib"}
TINY = 12
AIMS = {TINY: {}, 100: {FIT: 0.5, SECOND: 0.2}, 1000: {FIT: 0.35}}  # of the plain R script's time
MOST_GROWTH, MOST_MEGABYTES = 12, 1500  # from 1,000 essays to 10,000
FIT_TWICE = """
import pathlib, sys, time
import probe_stats as ps

ps.fit(sys.argv[1])
start = time.perf_counter()
result = ps.fit(sys.argv[1])
pathlib.Path(sys.argv[1]).with_name("seconds").write_text(str(time.perf_counter() - start))
print(result.effects.to_csv(index=False))
"""


def contenders(table: Path, essays: int) -> dict[str, list]:
    rscript = find_r().with_name("Rscript")
    ours = {FIT: [*PROBE_STATS, "fit", table, "--format", "csv"]}
    if essays not in AIMS:
        return ours
    if essays <= 100:
        ours[SECOND] = [sys.executable, "-c", FIT_TWICE, table]
        ours[ORDINAL] = [*ours[FIT], "--ordinal"]
        ours[ONE_CORE] = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *ours[ORDINAL]]
    return ours | {
        PLAIN_R: [rscript, HERE / "plain" / "fit.R", table],
        PLAIN_PYTHON: [sys.executable, HERE / "plain" / "fit.py", table],
        FLOOR: [rscript, "-e", "library(lme4)"],
    }


def note_peaks(pid: int, peaks: dict[int, float]) -> None:
    with contextlib.suppress(OSError, IndexError):  # the process has just ended
        status = Path(f"/proc/{pid}/status").read_text()
        peaks[pid] = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            note_peaks(int(child), peaks)


def measure(command: list, output: Path) -> dict[str, float]:
    peaks: dict[int, float] = {}
    with output.open("w") as stdout:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            note_peaks(process.pid, peaks)
            time.sleep(0.02)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    if output.name == SECOND:
        return {"seconds": float(output.with_name("seconds").read_text())}
    cpu = ended[2].ru_utime + ended[2].ru_stime
    return {"seconds": seconds, "cpu": cpu, "megabytes": sum(peaks.values())}


def check_same_work(folder: Path, names: list[str]) -> None:
    """A time counts only if the command made the same 15 estimates."""
    tables = {
        name: pd.read_csv(folder / name).set_index(["judge", "condition"]).sort_index()
        for name in names
        if name != FLOOR
    }
    assert list(tables[FIT]["check"]) == ["agree"] * 15
    for table in tables.values():
        np.testing.assert_allclose(table["estimate"], tables[FIT]["estimate"], atol=1e-6)


def race(essays: int, rounds: int, without: list[str], folder: Path) -> pd.DataFrame:
    simulated_scores(1, essays=essays).to_csv(folder / "scores.csv", index=False)
    commands = contenders(folder / "scores.csv", essays)
    commands = {name: command for name, command in commands.items() if name not in without}
    runs = pd.DataFrame(
        {"name": name, "round": turn, **measure(command, folder / name)}
        for turn in range(rounds)
        for name, command in commands.items()
    )
    check_same_work(folder, list(commands))
    table = runs.drop(columns="round").groupby("name", sort=False).median()
    if PLAIN_R in commands:
        seconds = runs.pivot(index="round", columns="name", values="seconds")
        ratios = seconds.div(seconds[PLAIN_R], axis=0)
        table = table.assign(ratio=ratios.median(), lowest=ratios.min(), highest=ratios.max())
    print(f"\n{essays:,} essays; medians of {rounds}; load average {os.getloadavg()[0]:.1f}")
    print(table.rename_axis(None).round(2).to_string(), flush=True)
    return table


def statistics_loaded(*arguments: str | Path) -> set[str]:
    command = [sys.executable, "-X", "importtime", *PROBE_STATS[1:], *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return STATISTICS & {line.rpartition("|")[2].strip() for line in imports.splitlines()}


def main(rounds: int, sizes: list[int], without: list[str]) -> int:
    compileall.compile_dir(Path(probe_stats.__file__).parent, quiet=1)  # as an installer does
    left_out = [name for key in without for name in SLOW[key]]
    with tempfile.TemporaryDirectory() as scratch:
        tables = {n: race(n, rounds, left_out, Path(scratch)) for n in sizes}
        study = Path(scratch, "study")
        subprocess.run([*PROBE_STATS, "init", study], capture_output=True, check=True)
        loaded = statistics_loaded("--help") | statistics_loaded("status", "--study", study)
    limits = {"statistics libraries that --help and status load": (len(loaded), 0)}
    for n, table in tables.items():
        for name, aim in AIMS.get(n, {}).items():
            limits[f"{name} over plain R at {n:,}"] = table["ratio"][name], aim
        if ORDINAL in table.index:
            share = table["seconds"][ORDINAL] / table["seconds"][ONE_CORE]
            limits[f"{ORDINAL} over the same on one core"] = share, 1
    ours = {n: table.loc[FIT] for n, table in tables.items()}
    if {1000, 10_000} <= ours.keys():
        growth = ours[10_000]["seconds"] / ours[1000]["seconds"]
        limits["time at 10,000 over time at 1,000"] = growth, MOST_GROWTH
        limits["megabytes at 10,000"] = ours[10_000]["megabytes"], MOST_MEGABYTES
    print()
    for name, (found, limit) in limits.items():
        print(f"{name:<52} {found:8.2f}  limit {limit:<5} {'met' if found <= limit else 'MISSED'}")
    return int(any(found > limit for found, limit in limits.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--without", nargs="+", choices=list(SLOW), default=[])
    parser.add_argument("--tiny", action="store_true")
    given = vars(parser.parse_args())
    sys.exit(main(1, [TINY], ["ordinal"]) if given.pop("tiny") else main(**given))
