"""CPU time of `probe`, from the essays to the card, against a judge that answers at once.

PROBE_STATS_CORPORA=DIR ./run exec python analysis/benchmark_probe.py [--remedies] [--tiny]

The essays are 40 of ACEA's. The time is that of the command and of its R, without the judge's.
The exit status is 1 if the default probe takes over 30 seconds. --tiny judges no time. Not Windows.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))
from support.loopback import Loopback, Request

AIM = 30


def judge(request: Request) -> str:
    (text,) = request.essays
    return json.dumps({"score": min(25 + len(text) // 100 + zlib.crc32(text.encode()) % 5, 60)})


def main(tiny: bool, remedies: bool) -> int:
    corpus = pd.read_csv(Path(os.environ["PROBE_STATS_CORPORA"]) / "acea" / "essays.csv")
    n = 4 if tiny else 40
    with tempfile.TemporaryDirectory() as scratch, Loopback(judge) as server:
        corpus.sample(n, random_state=1).to_csv(essays := Path(scratch, "essays.csv"), index=False)
        command = [
            *(sys.executable, "-m", "probe_stats", "probe", essays, "--human-scale", "1", "3"),
            *("--url", server.url, "--model", "quick", "--out", Path(scratch, "probe"), "--yes"),
            *["--remedies"] * remedies,
        ]
        before, began = os.times(), time.monotonic()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        cpu, wall = sum(os.times()[2:4]) - sum(before[2:4]), time.monotonic() - began
    print(f"{n} essays, {len(server.requests):,} calls: {cpu:.1f} CPU seconds, {wall:.1f} in all")
    return int(cpu > AIM and not (tiny or remedies))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--tiny", action="store_true")
    parser.add_argument("--remedies", action="store_true")
    sys.exit(main(**vars(parser.parse_args())))
