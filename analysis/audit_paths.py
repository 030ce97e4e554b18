"""Fast paths to what `audit` reports, for the parts of calibration/ that simulate it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtri, fdtrc, fdtri

from probe_stats.auditing.clustered import Clustered, clustered_tests
from probe_stats.auditing.design import build_design
from probe_stats.auditing.diagnostics import Residuals, relative_factors
from probe_stats.auditing.engines.laplace import Laplace
from probe_stats.auditing.engines.linear import Likelihood
from probe_stats.auditing.engines.search import QUICK, starts
from probe_stats.auditing.matrices import Matrices
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.variables import Family

_INFINITE = 1e9  # df


def reported(
    information: np.ndarray, scores: np.ndarray, rows: np.ndarray, f: np.ndarray, df: np.ndarray
) -> pd.DataFrame:
    """The reported p of `rows`, and lme4's, from lme4's `f` and `df`.

    `information` and `scores` are by run and cluster, for residuals of variance 1.
    """
    bread, q = np.linalg.inv(information.sum(axis=1)), len(rows)
    scores = scores[..., None]
    scores = scores - information @ (bread @ scores.sum(axis=1))[:, None]
    root = np.linalg.cholesky(bread)[:, None]
    contrasts = np.linalg.solve(np.linalg.cholesky(rows @ bread @ rows.T), rows @ root[:, 0])
    leverage = root.mT @ information @ root
    values, vectors = np.linalg.eigh(leverage)
    adjusted = vectors / np.sqrt(1 - values)[..., None, :] @ vectors.mT @ contrasts.mT[:, None]
    parts, links = (adjusted.mT @ root.mT @ scores)[..., 0], leverage @ adjusted
    own, lengths = np.sum(adjusted * links, axis=2), np.sum(links**2, axis=2)
    cross = np.einsum("rgac,rgbc->rcab", links, links)
    squares = np.sum(own**2 - 2 * own * lengths, axis=1) + np.sum(cross**2, axis=(2, 3))
    covariance = parts.mT @ parts
    ratio = np.einsum("raa->r", covariance) / q
    num = (q * ratio) ** 2 / np.sum(covariance**2, axis=(1, 2))
    den = num / squares.mean(axis=1)
    width = np.where(np.isinf(df), chdtri(q, 0.05) / q, fdtri(q, df, 0.95))
    wider = ratio * fdtri(num, den, 0.95) > 1.001 * width
    lme4 = fdtrc(q, np.minimum(df, _INFINITE), f)
    return pd.DataFrame({"p": np.where(wider, fdtrc(num, den, f / ratio), lme4), "p_lme4": lme4})


class OneWay:
    """A random intercept, for all runs at once. `ratio` is its relative variance."""

    def __init__(self, x: np.ndarray, g: np.ndarray, y: np.ndarray, reml: bool = True) -> None:
        members = 1.0 * (np.arange(g.max() + 1)[:, None] == g)
        self.sizes, self.x_sums, self.y_sums = members.sum(axis=1), members @ x, y @ members.T
        self.xx, self.yy = np.einsum("gi,ia,ib->gab", members, x, x), np.sum(y**2, axis=1)
        self.xy = np.stack([y * column @ members.T for column in x.T], 2)
        self.reml, self.dof = reml, len(x) - reml * x.shape[1]

    def at(self, ratio: np.ndarray) -> tuple[np.ndarray, ...]:
        """The deviance, the fixed effects, their covariance, and the residual variance."""
        shrink = ratio[:, None] / (1 + ratio[:, None] * self.sizes)
        bread = np.linalg.inv(self.xx.sum(axis=0) - self.x_sums.T * shrink[:, None] @ self.x_sums)
        scores = (self.xy.sum(axis=1) - shrink * self.y_sums @ self.x_sums)[..., None]
        beta = bread @ scores
        squares = self.yy - np.sum(shrink * self.y_sums**2, 1) - np.sum(beta * scores, (1, 2))
        deviance = np.log1p(ratio[:, None] * self.sizes).sum(axis=1) + self.dof * np.log(squares)
        deviance -= self.reml * np.linalg.slogdet(bread)[1]
        return deviance, beta, bread * squares[:, None, None] / self.dof, squares / self.dof

    def optimum(self) -> np.ndarray:
        low, high = np.full(len(self.yy), -14.0), np.full(len(self.yy), 6.0)
        for _ in range(26):
            middle = (low + high) / 2
            rising = self.at(np.exp(middle + 1e-3))[0] > self.at(np.exp(middle - 1e-3))[0]
            low, high = np.where(rising, low, middle), np.where(rising, middle, high)
        return np.exp(low) * (low > np.log(1e-5))

    def test(self, rows: np.ndarray, ratio: np.ndarray) -> pd.DataFrame:
        """Of the contrasts in `rows`, with Satterthwaite's df combined by Fai and Cornelius."""
        down, here, up = (self.at(ratio * np.exp(step)) for step in (-0.01, 0, 0.01))
        variances, axes = np.linalg.eigh(rows @ here[2] @ rows.T)
        parts = axes.mT @ rows
        moved = [np.einsum("rab,rbc,rac->ra", parts, own[2], parts) for own in (down, up)]
        bend = np.where(ratio > 0, up[0] + down[0] - 2 * here[0], 1)[:, None]
        dfs = 1 / (1 / self.dof + (np.log(moved[1] / moved[0]) / 2) ** 2 / bend)
        df = np.where(dfs.min(axis=1) > 2, 2 + len(rows) / np.sum(1 / (dfs - 2), axis=1), 2)
        f = np.mean((parts @ here[1])[..., 0] ** 2 / variances, axis=1)
        shrink, sums = (ratio[:, None] / (1 + ratio[:, None] * self.sizes))[..., None], self.x_sums
        information = self.xx - shrink[..., None] * sums[:, None] * sums[..., None]
        scores = (self.xy - shrink * self.y_sums[..., None] * sums) / here[3][:, None, None] ** 0.5
        return reported(information, scores, rows, f, dfs[:, 0] if len(rows) == 1 else df)


def python_tests(
    outline: Matrices, responses: np.ndarray
) -> Iterator[tuple[list[Clustered], dict[str, Clustered]]]:
    """Each run's tests, by the product's own likelihood, without R and statsmodels."""
    for y in responses:
        design, predictor = replace(outline, y=1.0 * y), None
        engine = Laplace(design) if design.family else Likelihood(design)
        solution = engine.maximise(starts(design.standard, QUICK))
        fit = solution.as_fit(engine.name, design)
        if design.family:
            factors = relative_factors(design.standard, fit)
            predictor = engine.mode([*factors, solution.beta]).predictor
        yield clustered_tests(design, fit, Residuals(design, fit, predictor))


def python_engine(
    formula: str, table: pd.DataFrame, responses: np.ndarray, family: Family | None = None
) -> pd.DataFrame:
    """The test of the last term."""
    given = table.assign(y=responses[0]), read_formula(formula), (), not family
    outline = build_design(read_model(*given, family=family))
    lasts = ([*terms.values()][-1] for _, terms in python_tests(outline, responses))
    return pd.DataFrame({"p": last.test.p_value, "p_lme4": last.model.p_value} for last in lasts)


def scored(interval: str, cell: str, found: pd.DataFrame, is_test: bool = False) -> dict:
    """`found` has the p-values of the true value, which is in the interval if p is over 0.05.

    The wider of two intervals is conservative. `lme4` is lme4's own coverage, or size.
    """
    size, lme4 = (float((found[name] < 0.05).mean()) for name in ("p", "p_lme4"))
    return {
        "interval": interval,
        "cell": cell,
        "runs": len(found),
        "coverage": np.nan if is_test else 1 - size,
        "size": size,
        "conservative": True,
        "lme4": lme4 if is_test else 1 - lme4,
    }
