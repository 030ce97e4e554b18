"""The size of `audit`'s tests of a term and of `--against`, in a linear model.

In the tests of a factor `f`, which has three levels and no effect, the groups have 4 to 14 rows.
The tests of a slope's variance and of its correlation have 10 rows in each group.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from audit_paths import OneWay, scored
from calibration import sample, settled
from probe_stats.auditing.against import variance_p
from probe_stats.auditing.api import audit

TERM, FIXED, VARIANCE = "type III F", "against: a factor", "against: a variance"
BOTH, SLOPE, CORRELATION = "against: both", "against: a slope", "against: a correlation"
SMALLER = {
    FIXED: "y ~ (1 | g)",
    VARIANCE: "y ~ f",
    BOTH: "y ~ 1",
    SLOPE: "y ~ x + (1 | g)",
    CORRELATION: "y ~ x + (x || g)",
}
CELLS = [  # the test, the groups, and how f varies
    *(
        (test, groups, design)
        for test in (TERM, FIXED)
        for groups in (8, 40)
        for design in ("within", "between", "slope missed")
    ),
    (TERM, 3, "slope missed"),
    *((test, groups, "between") for test in (VARIANCE, BOTH) for groups in (8, 40)),
    *((test, groups, "") for test in (SLOPE, CORRELATION) for groups in (8, 40)),
]


def draw(test: str, groups: int, design: str, runs: int) -> tuple[pd.DataFrame, np.ndarray]:
    random = np.random.default_rng([groups, *test.encode(), *design.encode()])
    g = np.repeat(np.arange(groups), np.resize([4, 14, 7, 10] if design else [10], groups))
    f, x = (g if design == "between" else np.arange(len(g))) % 3, np.arange(len(g)) % 2 * 2 - 1
    levels, slopes = random.normal(0, 0.7, (2, runs, groups))[..., g]
    y = random.normal(size=(runs, len(g))) + levels * (test not in (VARIANCE, BOTH))
    y += slopes * x * (test == CORRELATION) + slopes * (f - 1) * (design == "slope missed")
    return pd.DataFrame({"g": g, "f": f, "x": x}), y


def cells(runs: int) -> Iterator[dict]:
    def measure(test: str, groups: int, design: str, runs: int) -> dict:
        found = _p_values(test, *draw(test, groups, design, runs))
        return scored(test, f"{groups} groups, {design}".strip(", "), found, is_test=True)

    return (settled(partial(measure, *cell), runs) for cell in sample(CELLS))


def check_fast_path() -> None:
    for test, groups, design in sample(cell for cell in CELLS if cell[1] < 40):
        table, y = draw(test, groups, design, 1)
        formula, factors = ("y ~ f + (1 | g)", "f") if design else ("y ~ x + (x | g)", ())
        result = audit(table.assign(y=y[0]), formula, factors=factors, against=SMALLER.get(test))
        slow = (result.anova if test == TERM else result.against)[["p_value", "p_value_lme4"]]
        np.testing.assert_allclose(_p_values(test, table, y), slow, atol=2e-3, err_msg=test)


def _p_values(test: str, table: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    if test in (SLOPE, CORRELATION):
        return _of_a_slope(test, table, y)
    g, f = table["g"].to_numpy(), table["f"].to_numpy()
    x = np.column_stack([f >= 0, f == 1, f == 2]).astype(float)
    model, triangle = OneWay(x, g, y), np.linalg.qr(x, "r")
    ratio = model.optimum()
    if test == TERM:
        return model.test((triangle / triangle.diagonal()[:, None])[1:], ratio)
    if test == VARIANCE:
        return _of_variances(model.at(0 * ratio)[0] - model.at(ratio)[0], 1)
    small, large = OneWay(x[:, :1], g, y, False), OneWay(x, g, y, False)
    best, p = large.at(large.optimum())[0], model.test(triangle[1:], ratio)["p"]
    if test == BOTH:
        p = (2 * np.minimum(p, _of_variances(large.at(0 * ratio)[0] - best, 1)["p"])).clip(0, 1)
    chisq = small.at(small.optimum() * (test == FIXED))[0] - best
    return pd.DataFrame({"p": p, "p_lme4": chdtrc(2 + (test == BOTH), chisq.clip(0))})


def _of_variances(chisq: np.ndarray, df: int, bartlett: float | None = None) -> pd.DataFrame:
    p = [variance_p(own * (bartlett or 1), df, not bartlett) for own in chisq]
    return pd.DataFrame({"p": p, "p_lme4": chdtrc(df, chisq.clip(0))})


def _of_a_slope(test: str, table: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    """In a balanced design, REML pools with the residual each mean square that is below it."""
    rows = y.reshape(len(y), -1, 10)
    scores = rows @ np.column_stack([np.ones(10), table["x"][:10]]) / np.sqrt(10)
    error = np.sum(rows**2, axis=(1, 2)) - np.sum(scores**2, axis=(1, 2))
    scores -= scores.mean(axis=1, keepdims=True)
    df, error_df = rows.shape[1] - 1, 8 * rows.shape[1]
    squares = scores.mT @ scores / df

    def deviance(free: np.ndarray, total: np.ndarray, count: float | np.ndarray) -> np.ndarray:
        kept = 0
        for own in np.sort(free).T:
            pooled = own < total / count
            total, count = total + pooled * df * own, count + pooled * df
            kept = kept + ~pooled * df * np.log(own)
        return kept + count * np.log(total / count)

    best, diagonal = (
        deviance(np.linalg.eigvalsh(squares), error, error_df),
        squares.diagonal(0, 1, 2),
    )
    if test == CORRELATION:
        return _of_variances(deviance(diagonal, error, error_df) - best, 1, 1 - 1.5 / df)
    null = deviance(diagonal[:, :1], error + df * diagonal[:, 1], error_df + df)
    return _of_variances(null - best, 2)
