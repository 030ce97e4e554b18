"""How often does each 95% interval hold the truth, and each test reject a true null?

./run exec python analysis/calibration.py [--runs 2000] [--out FILE.csv] [PART ...]

Each module of calibration/ is a part. It simulates its cells through a fast path, which it first
holds equal to the product on a sample. A cell passes if its coverage is 93.5-96.5% (a conservative
interval: at least 93.5%) and its size is at most 6%. Otherwise the user must see a caveat in most
runs, and the interval that the caveat points to, if any, must cover 93.5%.
"""

import argparse
import importlib.util
import sys
from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).resolve().parent
PARTS = sorted(path.stem for path in (HERE / "calibration").glob("[a-z]*.py"))
LOWEST, HIGHEST, LARGEST_SIZE = 0.935, 0.965, 0.06


def outcome(cell: dict) -> str:
    coverage, size = cell["coverage"], np.fmax(cell["size"], cell.get("size_equivalence", np.nan))
    too_wide = coverage > HIGHEST and not cell["conservative"]
    if not (coverage < LOWEST or too_wide or size > LARGEST_SIZE):
        return "holds"
    return "caveat" if cell["caveat"] > 0.5 and not cell.get("advised", 1) < LOWEST else "MISSED"


def run(part: str, runs: int) -> pd.DataFrame:
    spec = importlib.util.spec_from_file_location(part, HERE / "calibration" / f"{part}.py")
    module = sys.modules[part] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.check_fast_path()
    table = pd.DataFrame(cell | {"outcome": outcome(cell)} for cell in module.cells(runs))
    shown = table.drop(columns=["runs", "conservative"]).round(4)
    print(f"\n{part}\n{shown.to_string(index=False, na_rep='')}", flush=True)
    return table.assign(part=part)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    sys.path += [str(HERE.parent / "tests" / "python"), str(HERE)]
    table = pd.concat(run(part, options.runs) for part in options.parts or PARTS)
    if options.out:
        table.to_csv(options.out, index=False)
    print(f"\n{pd.crosstab(table['part'], table['outcome'])}")
    return int((table["outcome"] == "MISSED").any())


if __name__ == "__main__":
    sys.exit(main())
