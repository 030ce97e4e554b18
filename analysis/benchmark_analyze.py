"""`analyze` beside the same command at an earlier commit. Linux or macOS, in a git clone.

./run exec python analysis/benchmark_analyze.py [STUDY ...] [--against COMMIT] [--rounds 5]

Whole processes are timed, taking turns, on copies of each study; by default the demo's. The earlier
commit must be able to open the studies. CPU time includes R. The exit status is 1 if a median
ratio is above the aim.
"""

import argparse
import compileall
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
ONLY_HTML = "00976d0"  # the last commit whose report was one HTML page
AIM = 2


def timed(tree: Path, *arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and on the processors."""
    command = [sys.executable, "-m", "probe_stats", *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(tree / "python")}
    start, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


def compare(study: Path, earlier: Path, rounds: int) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        copies = [shutil.copytree(study, Path(scratch, name)) for name in ("earlier", "now")]
        turns = [*zip((earlier, ROOT), copies, strict=True)]
        times = np.array(
            [[timed(tree, "analyze", "--study", own) for tree, own in turns] for _ in range(rounds)]
        )
    ratios = times[:, 1] / times[:, 0]
    for place, name in enumerate(("clock", "CPU")):
        (then, now), own = np.median(times[..., place], axis=0), ratios[:, place]
        spread = f"{np.median(own):.2f} ({own.min():.2f}–{own.max():.2f})"
        print(f"{study.name}, {name}: {then:.1f} s, now {now:.1f} s; ratio {spread}", flush=True)
    return bool(np.median(ratios, axis=0).max() <= AIM)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", type=Path)
    parser.add_argument("--against", default=ONLY_HTML)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        earlier, demo = Path(scratch, "earlier"), Path(scratch, "demo")
        packed = subprocess.check_output(["git", "archive", options.against], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(earlier, filter="data")
        for tree in (earlier, ROOT):
            compileall.compile_dir(tree / "python", quiet=1)
        if not options.studies:
            timed(earlier, "demo", demo)
        met = [compare(study, earlier, options.rounds) for study in options.studies or [demo]]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
