"""The size of `audit`'s type III F test and of its likelihood-ratio tests, in a linear model.

The groups have 4 to 14 rows, and a factor `f` of three levels has no effect. The test of a variance
is measured where that variance is zero too.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from probe_stats.analyses.audit import audit
from probe_stats.messages import code_of
from probe_stats.stats.audit.notes import ENOUGH_GROUPS

F_TEST, FIXED, VARIANCE = "type III F", "LR test of a factor", "LR test of a variance"
CELLS = [  # groups, whether f varies only between them, and their SD
    (8, False, 0.7),
    (8, True, 0.7),
    (40, True, 0.7),
    (ENOUGH_GROUPS, True, 0.7),
    (8, False, 0),
]


def draw(groups: int, between: bool, sd: float, runs: int) -> tuple[np.ndarray, ...]:
    random = np.random.default_rng([groups, between, round(10 * sd)])
    g = np.repeat(np.arange(groups), np.resize([4, 14, 7, 10], groups))
    y = random.normal(0, sd, (runs, groups))[:, g] + random.normal(size=(runs, len(g)))
    return g, (g if between else np.arange(len(g))) % 3, y


def cells(runs: int) -> Iterator[dict]:
    for groups, between, sd in CELLS:
        found = _p_values(*draw(groups, between, sd, runs))
        for test in (F_TEST, FIXED) if sd else (VARIANCE,):
            yield {
                "interval": test,
                "cell": f"{groups} groups, SD {sd}, {'between' if between else 'within'}",
                "runs": runs,
                "coverage": np.nan,
                "size": float(np.mean(found[test] < 0.05)),
                "caveat": float(test == FIXED and between and groups < ENOUGH_GROUPS),
                "conservative": False,
            }


def check_fast_path() -> None:
    for groups, between, sd in CELLS:
        g, f, responses = draw(groups, between, sd, 2)
        fast = _p_values(g, f, responses)
        for run, y in enumerate(responses):
            table = pd.DataFrame({"y": y, "g": g, "f": f})
            other, test = ("y ~ (1 | g)", FIXED) if sd else ("y ~ f", VARIANCE)
            result = audit(table, "y ~ f + (1 | g)", factors="f", against=other)
            slow = result.anova["p_value"][0], result.against["p_value"][0]
            np.testing.assert_allclose([fast[F_TEST][run], fast[test][run]], slow, atol=1e-3)
            noted = "audit-against-few-groups" in map(code_of, result.notes)
            assert noted == (between and groups < ENOUGH_GROUPS)


def _p_values(g: np.ndarray, f: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    x = np.column_stack([f >= 0, f == 1, f == 2]).astype(float)
    small, large, model = (
        OneWay(own, g, y, reml) for own, reml in ((x[:, :1], False), (x, False), (x, True))
    )
    ratio = model.optimum()
    down, here, up = (model.at(ratio * np.exp(step)) for step in (-0.01, 0, 0.01))
    triangle = np.linalg.qr(x, "r")
    contrasts = (triangle / triangle.diagonal()[:, None])[1:]
    variances, axes = np.linalg.eigh(contrasts @ here[2] @ contrasts.T)
    parts = axes.mT @ contrasts
    moved = [np.einsum("rab,rbc,rac->ra", parts, own[2], parts) for own in (down, up)]
    bend = np.where(ratio > 0, up[0] + down[0] - 2 * here[0], 1)[:, None]
    dfs = 1 / (1 / model.dof + (np.log(moved[1] / moved[0]) / 2) ** 2 / bend)
    df = np.where(dfs.min(axis=1) > 2, 2 + 2 / np.sum(1 / (dfs - 2), axis=1), 2)
    statistic = np.mean((parts @ here[1])[..., 0] ** 2 / variances, axis=1)
    return {
        F_TEST: fdtrc(2, df, statistic),
        FIXED: chdtrc(2, (small.at(small.optimum())[0] - large.at(large.optimum())[0]).clip(0)),
        VARIANCE: chdtrc(1, (model.at(0 * ratio)[0] - here[0]).clip(0)),
    }


class OneWay:
    """A random intercept, for all runs at once. `ratio` is its relative variance."""

    def __init__(self, x: np.ndarray, g: np.ndarray, y: np.ndarray, reml: bool) -> None:
        members = 1.0 * (np.arange(g.max() + 1)[:, None] == g)
        self.sizes, self.x_sums, self.y_sums = members.sum(axis=1), members @ x, y @ members.T
        self.xx, self.xy, self.yy = x.T @ x, y @ x, np.sum(y**2, axis=1)
        self.reml, self.dof = reml, len(x) - reml * x.shape[1]

    def at(self, ratio: np.ndarray) -> tuple[np.ndarray, ...]:
        """The deviance, the fixed effects and their covariance."""
        shrink = ratio[:, None] / (1 + ratio[:, None] * self.sizes)
        bread = np.linalg.inv(self.xx - self.x_sums.T * shrink[:, None] @ self.x_sums)
        scores = (self.xy - shrink * self.y_sums @ self.x_sums)[..., None]
        beta = bread @ scores
        squares = self.yy - np.sum(shrink * self.y_sums**2, 1) - np.sum(beta * scores, (1, 2))
        deviance = np.log1p(ratio[:, None] * self.sizes).sum(axis=1) + self.dof * np.log(squares)
        deviance -= self.reml * np.linalg.slogdet(bread)[1]
        return deviance, beta, bread * squares[:, None, None] / self.dof

    def optimum(self) -> np.ndarray:
        low, high = np.full(len(self.yy), -14.0), np.full(len(self.yy), 6.0)
        for _ in range(26):
            middle = (low + high) / 2
            rising = self.at(np.exp(middle + 1e-3))[0] > self.at(np.exp(middle - 1e-3))[0]
            low, high = np.where(rising, low, middle), np.where(rising, middle, high)
        return np.exp(low) * (low > np.log(1e-5))
