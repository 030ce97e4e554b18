"""Do the engines ever disagree without cause? Fits seeded hard designs, and counts.

./run exec python analysis/engine_agreement.py [DESIGNS=500] [FIRST_SEED=0]
"""

import sys
from pathlib import Path

import pandas as pd

import probe_stats as ps

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "python"))
from support.designs import awkward_scores


def main(designs: int = 500, first_seed: int = 0) -> int:
    effects, checks = [], []
    for seed in range(first_seed, first_seed + designs):
        result = ps.fit(awkward_scores(seed))
        effects.append(result.effects.assign(seed=seed))
        checks.append(result.checks)
    rows, compared = pd.concat(effects), pd.concat(checks)
    print(f"{designs} designs, {len(rows)} effects:", rows["check"].value_counts().to_dict())
    print(rows[["singular", "sparse"]].sum().to_dict(), rows["model"].value_counts().to_dict())
    print(rows["permutation"].value_counts().to_dict())
    print("\nLargest gap, as a share of its tolerance")
    shares = (compared["gap"] / compared["tolerance"]).groupby(compared["quantity"].to_numpy())
    print(shares.max().dropna().round(3).to_string())
    wrong = rows[rows["check"].isin(["disagree", "unchecked"])]
    for row in wrong.itertuples():
        print(
            f"seed {row.seed}, {row.judge}, {row.condition}, n {row.n_essays}: {row.check_detail}"
        )
    return int(len(wrong) > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
