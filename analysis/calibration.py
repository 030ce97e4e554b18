"""How often does each 95% interval hold the truth, and each test reject a true null?

./run exec python analysis/calibration.py [--runs 2000] [--out FILE.csv] [--tiny] [PART ...]

Each module of calibration/ is a part. It simulates its cells through a fast path, which it first
holds equal to the product on a sample. `coverage` is that of ci_low and ci_high, as the user gets
them. A cell holds if its coverage is 93.5-96.5% (a conservative interval: at least 93.5%) and its
size is at most 6%. A promised power may be at most 0.05 above the true one.
A flag or a note earns no credit.

`--tiny` only shows that a part works: it checks the fast path on a few cells, and judges none.
"""

import argparse
import importlib.util
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

HERE = Path(__file__).resolve().parent
PARTS = sorted(path.stem for path in (HERE / "calibration").glob("[a-z]*.py"))
LOWEST, HIGHEST, LARGEST_SIZE = 0.935, 0.965, 0.06
LARGEST_SHORTFALL = 0.05
SIZES = ("size", "size_equivalence", "size_holm")
MORE_RUNS, TINY_RUNS = 6, 20
Case = TypeVar("Case")
options = argparse.Namespace(tiny=False)


def sample(cases: Iterable[Case]) -> list[Case]:
    """All of them, or with --tiny the first and the last."""
    every = list(cases)
    return [every[0], *every[1:][-1:]] if options.tiny else every


def outcome(cell: dict) -> str:
    if options.tiny:
        return "not judged"
    coverage = cell["coverage"]
    size = np.fmax.reduce([cell.get(name, np.nan) for name in SIZES])
    too_wide = coverage > HIGHEST and not cell["conservative"]
    short = coverage < LOWEST or cell.get("shortfall", 0) > LARGEST_SHORTFALL
    return "MISSED" if short or too_wide or size > LARGEST_SIZE else "holds"


def settled(measure: Callable[[int], dict], runs: int) -> dict:
    """The cell from `runs` runs. A miss may be chance, so it is measured again with more."""
    cell = measure(runs)
    return measure(MORE_RUNS * runs) if outcome(cell) == "MISSED" else cell


def run(part: str, runs: int) -> pd.DataFrame:
    spec = importlib.util.spec_from_file_location(part, HERE / "calibration" / f"{part}.py")
    module = sys.modules[part] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.check_fast_path()
    table = pd.DataFrame(cell | {"outcome": outcome(cell)} for cell in module.cells(runs))
    shown = table.drop(columns="conservative").round(4)
    print(f"\n{part}\n{shown.to_string(index=False, na_rep='')}", flush=True)
    return table.assign(part=part)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--out", type=Path)
    parser.add_argument("--tiny", action="store_true")
    parser.parse_args(namespace=options)
    sys.modules["calibration"] = sys.modules[__name__]  # the parts must see these options
    sys.path += [str(HERE.parent / "tests" / "python"), str(HERE)]
    runs = TINY_RUNS if options.tiny else options.runs
    table = pd.concat(run(part, runs) for part in options.parts or PARTS)
    if options.out:
        table.to_csv(options.out, index=False)
    print(f"\n{pd.crosstab(table['part'], table['outcome'])}")
    return int((table["outcome"] == "MISSED").any())


if __name__ == "__main__":
    sys.exit(main())
