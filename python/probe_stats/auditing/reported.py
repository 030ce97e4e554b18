"""The tests that an audit puts first, as the columns of its tables, with lme4's own beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from probe_stats.auditing.clustered import Clustered, Spread
from probe_stats.auditing.comparison import quantity_of
from probe_stats.auditing.engines.lme4 import Lme4Fit
from probe_stats.auditing.fit import Coefficients
from probe_stats.core.checks import DF_TOLERANCE, SLOPE_TOLERANCE, Check

LME4, CLUSTERED = "lme4", "clustered"
_TEST = ("se", "df", "ci_low", "ci_high", "p_value")
FIXED_COLUMNS = [
    *("term", "estimate", *_TEST),
    *(f"{name}_statsmodels" for name in ("estimate", "se", "df", "ci_low", "ci_high")),
    *("se_clustered", "cluster", "se_parts", "singular", "check"),
    *("df_clustered", "ci_low_clustered", "ci_high_clustered"),
    *("method", *(f"{name}_lme4" for name in _TEST)),
]
ANOVA_COLUMNS = [
    *("term", "num_df", "den_df", "f", "p_value", "f_statsmodels", "den_df_statsmodels", "check"),
    *("method", "cluster", *(f"{name}_lme4" for name in ("num_df", "den_df", "f", "p_value"))),
]


def fixed_table(
    compared: pd.DataFrame, own: Coefficients, tests: Sequence[Clustered], separated: Sequence[str]
) -> pd.DataFrame:
    """`compared` has lme4's figures. A `separated` effect has no finite estimate, so no test."""

    def columns(spreads: list[Spread], suffix: str) -> dict[str, np.ndarray]:
        ratio, df = np.array([(spread.ratio, spread.df) for spread in spreads]).T
        found = replace(own, se=own.se * np.sqrt(ratio), df=df).columns()
        return {name + suffix: found[name] for name in _TEST}

    widest = [test.widest or Spread((), np.nan, 1, np.nan) for test in tests]
    table = compared.rename(columns={name: f"{name}_lme4" for name in _TEST}).assign(
        **columns([test.reported for test in tests], ""),
        **columns(widest, "_clustered"),
        method=[CLUSTERED if test.reported.groups else LME4 for test in tests],
        cluster=[" + ".join(spread.groups) or None for spread in widest],
        se_parts=[bool(test.parting(len(tests))) for test in tests],
    )[FIXED_COLUMNS]
    void = ["estimate", *_TEST, "method", *table.filter(like="cluster")]
    table.loc[table["term"].isin(separated), void] = np.nan
    return table


def anova_table(rows: list[dict], tests: dict[str, Clustered]) -> pd.DataFrame:
    """`rows` have lme4's figures."""

    def row(own: dict) -> dict:
        test, groups = tests[own["term"]].test, tests[own["term"]].reported.groups
        figures = vars(test) | {"p_value": test.p_value}
        source = {"method": CLUSTERED if groups else LME4, "cluster": " + ".join(groups) or None}
        return own | {f"{name}_lme4": own[name] for name in figures} | figures | source

    return pd.DataFrame(map(row, rows), columns=ANOVA_COLUMNS)


def clustered_checks(fit: Lme4Fit, tests: Sequence[Clustered]) -> Iterator[tuple[str, Check]]:
    """R's clustered SE and df of each effect by each factor, against Python's."""
    for place, (term, test) in enumerate(zip(fit.fixed.terms, tests, strict=True)):
        se, ours = fit.fixed.se[place], {spread.groups: spread for spread in test.spreads}
        for group, (ratios, dfs) in fit.clustered.items():
            if spread := ours.get((group,)):
                name, df = f"{term} by {group}", dfs[place]
                in_r, in_python = se * np.sqrt([ratios[place], spread.ratio])
                limit = SLOPE_TOLERANCE * max(se, in_python)
                yield term, Check(quantity_of("clustered se", name), in_r, in_python, limit)
                limit = DF_TOLERANCE * df
                yield term, Check(quantity_of("clustered df", name), df, spread.cluster_df, limit)
