"""`fit`, both engines, beside plain scripts that fit the same 15 contrasts in one engine. Linux.

./run exec python analysis/benchmark_fit.py [ROUNDS=5] [ESSAYS=100 1000 10000]

Whole processes are timed, taking turns, on essays × 6 conditions × 2 judges × 3 calls. Memory is
the sum of the peaks of a command's processes.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from probe_stats.stats.engines.r_install import find_r

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests" / "python"))
from support.designs import simulated_scores  # noqa: E402

FIT, PLAIN_R, PLAIN_PYTHON, FLOOR = "probe-stats fit", "lmerTest + coin", "statsmodels", "load lme4"
PROBE_STATS = [sys.executable, "-m", "probe_stats"]
STATISTICS = {"numpy", "pandas", "scipy", "statsmodels", "sklearn", "arviz", "rpy2", "matplotlib"}
AIMS = {100: 0.7, 1000: 0.8}  # of the plain R script's time; never above 1
MOST_GROWTH, MOST_MEGABYTES = 12, 1500  # from 1,000 essays to 10,000


def contenders(table: Path, essays: int) -> dict[str, list]:
    rscript = find_r().with_name("Rscript")
    ours = {FIT: [*PROBE_STATS, "fit", table, "--format", "csv"]}
    if essays not in AIMS:
        return ours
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


def race(essays: int, rounds: int, folder: Path) -> pd.DataFrame:
    simulated_scores(1, essays=essays).to_csv(folder / "scores.csv", index=False)
    commands = contenders(folder / "scores.csv", essays)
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
    return table.loc[FIT]


def statistics_loaded(*arguments: str | Path) -> set[str]:
    command = [sys.executable, "-X", "importtime", *PROBE_STATS[1:], *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return STATISTICS & {line.rpartition("|")[2].strip() for line in imports.splitlines()}


def main(rounds: int = 5, *sizes: int) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        ours = {n: race(n, rounds, Path(scratch)) for n in sizes or (100, 1000, 10_000)}
        study = Path(scratch, "study")
        subprocess.run([*PROBE_STATS, "init", study], capture_output=True, check=True)
        loaded = statistics_loaded("--help") | statistics_loaded("status", "--study", study)
    limits = {"statistics libraries that --help and status load": (len(loaded), 0)}
    for n in AIMS.keys() & ours.keys():
        limits[f"ratio to {PLAIN_R} at {n:,} (aim {AIMS[n]})"] = ours[n]["ratio"], 1
    if {1000, 10_000} <= ours.keys():
        growth = ours[10_000]["seconds"] / ours[1000]["seconds"]
        limits["time at 10,000 over time at 1,000"] = growth, MOST_GROWTH
        limits["megabytes at 10,000"] = ours[10_000]["megabytes"], MOST_MEGABYTES
    print()
    for name, (found, limit) in limits.items():
        print(f"{name:<52} {found:8.2f}  limit {limit:<5} {'met' if found <= limit else 'MISSED'}")
    return int(any(found > limit for found, limit in limits.values()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
