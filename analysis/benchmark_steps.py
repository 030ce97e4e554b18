"""CPU time of `perturb`, `review export` and `status`: this checkout against another. Not Windows.

PROBE_STATS_CORPORA=DIR ./run exec python analysis/benchmark_steps.py [OTHER] [--essays N] [--tiny]

Each checkout runs the three commands on its own copy of one study: ACEA's first essays, with five
scripted conditions. Without OTHER, the checkout runs against itself, which shows the noise.
The exit status is 1 if the two make different variants, or if a ratio is above --aim.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]
STEPS = ("perturb", "review export", "status")
SETTINGS = """\
format = 2
scale = { min = 0, max = 60 }
human_sd = 6
[conditions]
few-typos = { kind = "typos", per_100 = 0.5 }
typos = { kind = "typos", per_100 = 1 }
many-typos = { kind = "typos", per_100 = 2 }
template = { kind = "template" }
both = { kind = "combined", of = ["template", "typos"] }
[judges.simulated]
provider = "simulated"
"""


def cpu_seconds(checkout: Path, *arguments: object) -> float:
    """Of one whole command, from the start of Python."""
    before = os.times()
    subprocess.run(
        [sys.executable, "-m", "probe_stats", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(checkout / "python")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def frozen_study(checkout: Path, folder: Path, essays: int) -> Path:
    """Made by the other checkout, since a later one opens what an earlier one wrote."""
    study, table = folder / "study", folder / "essays.csv"
    corpus = Path(os.environ["PROBE_STATS_CORPORA"]) / "acea" / "essays.csv"
    with (
        corpus.open(encoding="utf-8", newline="") as source,
        table.open("w", encoding="utf-8") as to,
    ):
        csv.writer(to).writerows(islice(csv.reader(source), 1 + essays * 11 // 10))
    cpu_seconds(checkout, "init", study)
    (study / "study.toml").write_text(SETTINGS, encoding="utf-8")
    cpu_seconds(checkout, "corpus", "import", table, "--human-scale", 1, 3, "--study", study)
    cpu_seconds(checkout, "corpus", "clean", "--keep", "--study", study)
    cpu_seconds(checkout, "corpus", "freeze", "--n", essays, "--reserve", 0, "--study", study)
    return study


def variants(study: Path) -> list[dict[str, object]]:
    """Whole records, but for their times."""
    with (study / "variants.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) | {"at": ""} for line in lines]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", nargs="?", type=Path, default=HERE)
    parser.add_argument("--essays", type=int, default=1000)
    parser.add_argument("--tiny", action="store_true", help="10 essays, to show that it runs")
    parser.add_argument("--aim", type=float, default=float("inf"), help="the highest ratio")
    options = parser.parse_args()
    if not (options.other / "python" / "probe_stats").is_dir():
        parser.error(f"{options.other} is no checkout of probe-stats")
    essays, other, ratios = 10 if options.tiny else options.essays, options.other.resolve(), []
    with tempfile.TemporaryDirectory() as scratch:
        theirs = frozen_study(other, Path(scratch), essays)
        ours = shutil.copytree(theirs, Path(scratch) / "copy")
        print(f"{f'{essays:,} essays':16}{'this':>9}{'other':>9}{'ratio':>7}")
        for step in STEPS:
            new, old = (
                cpu_seconds(checkout, *step.split(), "--study", study)
                for checkout, study in ((HERE, ours), (other, theirs))
            )
            ratios.append(new / old)
            print(f"{step:16}{new:7.1f} s{old:7.1f} s{new / old:7.2f}", flush=True)
        made = variants(ours)
        same = bool(made) and made == variants(theirs)
    print(f"{len(made):,} variants, {'identical' if same else 'DIFFERENT'}")
    return int(not same or max(ratios) > options.aim)


if __name__ == "__main__":
    sys.exit(main())
