"""The same contrasts as one would script them with statsmodels and SciPy, for benchmark_fit.py.

python fit.py scores.csv
"""

import sys

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.stats import permutation_test


def effect(formula: str, data: pd.DataFrame, term: int, d: pd.Series) -> tuple[float, ...]:
    model = smf.mixedlm(formula, data, groups="essay").fit()
    test = permutation_test((d,), np.sum, permutation_type="samples", n_resamples=9999)
    return model.fe_params.iloc[term], model.bse_fe.iloc[term], test.pvalue


def main(path: str) -> None:
    means = pd.read_csv(path).pivot_table("score", ["judge", "essay"], "condition")
    print("judge,condition,estimate,se,p")
    for condition in means.columns.drop("original"):
        d = (means[condition] - means["original"]).rename("d")
        for judge in means.index.unique("judge"):
            pairs = means.loc[judge, ["original", condition]].reset_index().melt("essay")
            pairs["variant"] = (pairs["condition"] == condition).astype(int)
            print(judge, condition, *effect("value ~ variant", pairs, 1, d[judge]), sep=",")
        pooled = effect("d ~ C(judge, Sum)", d.reset_index(), 0, d.groupby("essay").sum())
        print("pooled", condition, *pooled, sep=",")


if __name__ == "__main__":
    main(sys.argv[1])
