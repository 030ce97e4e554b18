"""Three full-size studies, from `init` to `verify`, against stand-ins with planted effects.

    ./run exec python analysis/rehearsals.py CORPORA [main] [english] [pairwise]
                                             [--keep DIR] [--tiny]

The essays are real, and every score is made up. The exit status is 1 if a planted effect lies
outside its 99.9% interval, or the engines disagree. --tiny takes three essays, and judges only
the engines.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))

from support import spawn
from support.rehearsal import FIRST_BONUS, Rehearsal, table

WIDER = 1.75  # a 99.9% interval against a 95% one, at 29 degrees of freedom or more
TINY = """[gate]
held_out = 20
development = 10
[hypotheses]
robustness_essays = 2
[teachers]
essays = 3
conditions = ["typos"]
"""


def import_acea(study: Rehearsal, corpora: Path) -> None:
    study("corpus", "import", corpora / "acea" / "essays.csv", "--human-scale", 1, 3)


def finish(study: Rehearsal, tiny: bool) -> None:
    if tiny:
        study("corpus", "freeze", "--n", 3, "--reserve", 0)
    study("run", "--asap", study.asap)
    study.approve_all()
    study("run")
    study.rate_all()
    study("bundle")
    print(spawn("verify", study.root / "results" / "bundle.zip").stdout.strip())


def main_study(study: Rehearsal, corpora: Path, tiny: bool) -> None:
    study.start("human_sd = 6\ndrift_texts = 0", TINY * tiny)
    import_acea(study, corpora)
    finish(study, tiny)


def english(study: Rehearsal, corpora: Path, tiny: bool) -> None:
    study.start("drift_texts = 0", TINY * tiny)
    study("gate", study.asap)
    study("fallback", "english", study.asap)
    study.root = study.root.with_name(f"{study.root.name}-english")
    finish(study, tiny)


def pairwise(study: Rehearsal, corpora: Path, tiny: bool) -> None:
    study.blind = True
    study.start("human_sd = 6\ndrift_texts = 0", TINY * tiny)
    import_acea(study, corpora)
    study("gate", study.asap, status=4)
    study("fallback", "pairwise")
    finish(study, tiny)


def recovered(study: Rehearsal, tiny: bool) -> bool:
    """Print each estimate beside its truth."""
    rows = [
        (row, study.planted(row["judge"], row["condition"])) for row in table(study.root, "effects")
    ]
    if "win_rate" in rows[0][0]:
        rows += [(row, 0.5 + FIRST_BONUS) for row in table(study.root, "position")]
    covered, far = 0, 0
    for row, truth in rows:
        estimate = float(row.get("estimate") or row.get("win_rate") or row["first_rate"])
        low, high = float(row["ci_low"]), float(row["ci_high"])
        covered += low <= truth <= high
        far += (
            not estimate - WIDER * (estimate - low) <= truth <= estimate + WIDER * (high - estimate)
        )
        print(
            f"  {row['judge']:11}{row.get('condition', 'first wins'):14} n {row['n_essays']:>3}  "
            f"planted {truth:6.2f}  found {estimate:6.2f} [{low:.2f}, {high:.2f}]  {row['check']}"
        )
    agree = sum(row["check"] == "agree" for row, _ in rows)
    calls = sum(int(row["answered"]) for row in table(study.root, "lost_calls"))
    print(f"{calls:,} calls; {len(rows)} rows: {covered} cover the truth, {agree} agree, {far} far")
    return (tiny or not far) and agree == len(rows)


def main() -> int:
    studies = {"main": main_study, "english": english, "pairwise": pairwise}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--keep", type=Path, help="a folder to leave the studies in")
    parser.add_argument("--tiny", action="store_true")
    options, passed = parser.parse_args(), True
    asap = next((options.corpora / "asap").glob("*.tsv"))
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.names or studies:
            print(f"\n== {name}", flush=True)
            start = time.monotonic()
            with Rehearsal((options.keep or Path(scratch)) / name, spawn, asap) as study:
                studies[name](study, options.corpora, options.tiny)
                passed &= recovered(study, options.tiny)
            print(f"{time.monotonic() - start:.0f} s", flush=True)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
