"""The coverage of `audit`'s two intervals, and how often its clustered SE draws the warning.

Every cell tests the effect of `x`, which is truly 0. In a cell that misses a slope, the effect
differs between groups and the model does not say so. `warned` is the share of runs in which the
effect is marked, and `warned_any` that in which any term is.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import chdtr, stdtrit

from probe_stats.analyses.audit import audit
from probe_stats.analyses.audit_table import read_model
from probe_stats.stats.audit.design import build_design
from probe_stats.stats.audit.diagnostics import Residuals
from probe_stats.stats.audit.engines.linear import Likelihood
from probe_stats.stats.audit.engines.search import optimum, starts
from probe_stats.stats.audit.model.formula import read_formula
from probe_stats.stats.audit.standard import standardise

ONE_WAY, NESTED = "y ~ x + (1 | g)", "y ~ x + (1 | g/h)"
SLOPES, CROSSED = "y ~ x + (x | g)", "y ~ x + (1 | g) + (1 | h)"
EIGHT, UNEQUAL, THIRTY = (24,) * 8, (8, 12, 16, 20, 24, 32, 36, 44), (4, 8, 12) * 10


@dataclass(frozen=True)
class Cell:
    """`sizes` are the groups' rows. The SDs are relative to the residual's."""

    name: str
    formula: str
    sizes: tuple[int, ...]
    slope_sd: float = 0.0
    between: bool = False  # x is the same throughout a group

    def draw(self, runs: int) -> tuple[pd.DataFrame, np.ndarray]:
        """The predictors, and a response for each run."""
        random = np.random.default_rng(list(self.name.encode()))
        g = np.repeat(np.arange(len(self.sizes)), self.sizes)
        x, h = (g if self.between else np.arange(len(g))) % 2, np.arange(len(g)) // 2
        if self.formula == CROSSED:
            h %= self.sizes[0] // 2

        def effects(codes: np.ndarray) -> np.ndarray:
            return random.normal(size=(runs, codes.max() + 1))[:, codes]

        y = 0.7 * effects(g) + self.slope_sd * effects(g) * (x - 0.5)
        y += 3 * effects(h) * (self.formula in (NESTED, CROSSED))
        return pd.DataFrame({"g": g, "h": h, "x": x}), y + random.normal(size=y.shape)


CELLS = [
    Cell("8 tasks, essays nested", NESTED, EIGHT),
    Cell("8 unequal tasks, essays nested", NESTED, UNEQUAL),
    Cell("4 groups", ONE_WAY, (24,) * 4),
    Cell("30 unequal groups", ONE_WAY, THIRTY),
    Cell("8 unequal groups, effect between groups", ONE_WAY, UNEQUAL, between=True),
    Cell("30 unequal groups, effect between groups", ONE_WAY, THIRTY, between=True),
    Cell("8 unequal groups, random slope", SLOPES, UNEQUAL, 0.8),
    Cell("6 judges crossed with 12 essays", CROSSED, (24,) * 6),
    Cell("8 tasks, essays nested, slope missed", NESTED, EIGHT, 0.8),
    Cell("8 unequal tasks, essays nested, slope missed", NESTED, UNEQUAL, 0.8),
    Cell("8 tasks, essays nested, small slope missed", NESTED, EIGHT, 0.4),
    Cell("4 groups, slope missed", ONE_WAY, (24,) * 4, 0.8),
    Cell("30 groups, slope missed", ONE_WAY, (24,) * 30, 0.8),
]


def cells(runs: int) -> Iterator[dict]:
    for cell in CELLS:
        found = _figures(cell, *cell.draw(runs))
        wrong = cell.slope_sd > 0 and cell.formula != SLOPES
        for name, suffix in (("model", ""), ("clustered", "_clustered")):
            half = stdtrit(found["df" + suffix], 0.975) * found["se" + suffix]
            coverage = float((found["estimate"].abs() <= half).mean())
            # A wrong model's own interval has no target: the warning is there to expose it.
            judged = bool(suffix) or not wrong
            yield {
                "interval": f"audit, {name} CI",
                "cell": cell.name,
                "runs": runs,
                "coverage": coverage if judged else np.nan,
                "size": 1 - coverage if judged and not suffix else np.nan,
                "caveat": float((found["warned_any"] | found["unchecked"]).mean()),
                "conservative": bool(suffix) and cell.formula == CROSSED,
                "covered": coverage,
                "warned": float(found["se_parts"].mean()),
                "warned_any": float(found["warned_any"].mean()),
            }


def check_fast_path() -> None:
    for cell in CELLS:
        table, responses = cell.draw(3)
        fast = _figures(cell, table, responses)
        for y, (_, row) in zip(responses, fast.iterrows(), strict=True):
            result = audit(table.assign(y=y), cell.formula)
            slow = result.fixed.iloc[1].to_dict()
            slow["warned_any"] = result.fixed["se_parts"].any()
            slow["unchecked"] = any(note.startswith("Not checked") for note in result.notes)
            expected = np.array([slow[name] for name in row.index], float)
            np.testing.assert_allclose(row.astype(float), expected, 2e-3, err_msg=cell.name)


def _figures(cell: Cell, table: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    g = table["g"].to_numpy()
    if cell.formula == NESTED:  # the effect rests on the essays' differences alone
        d = y[:, 1::2] - y[:, ::2]
        return _one_way(np.ones((d.shape[1], 1)), g[::2], d, np.zeros(len(d)), tests=4)
    if cell.formula == ONE_WAY:
        return _one_way(np.column_stack([np.ones(len(g)), table["x"]]), g, y, None, tests=2)
    return pd.DataFrame(_python_engine(cell.formula, table, y))


def _one_way(
    x: np.ndarray, g: np.ndarray, y: np.ndarray, ratio: np.ndarray | None, tests: int
) -> pd.DataFrame:
    """A random intercept, for all runs at once. `ratio` is its relative variance, if known."""
    members = 1.0 * (np.arange(g.max() + 1)[:, None] == g)
    sizes, x_sums, y_sums = members.sum(axis=1), members @ x, y @ members.T
    xx, xy = (
        np.einsum("gi,ia,ib->gab", members, x, x),
        np.stack([y * c @ members.T for c in x.T], 2),
    )
    yy, dof = np.sum(y**2, axis=1), len(x) - x.shape[1]

    def at(ratio: np.ndarray) -> tuple[np.ndarray, ...]:
        shrink = ratio[:, None] / (1 + ratio[:, None] * sizes)
        information = xx - shrink[..., None, None] * x_sums[:, None] * x_sums[..., None]
        scores = (xy - (shrink * y_sums)[..., None] * x_sums)[..., None]
        bread = np.linalg.inv(information.sum(axis=1))
        beta = bread @ scores.sum(axis=1)
        squares = yy - np.sum(shrink * y_sums**2, 1) - np.sum(beta * scores.sum(axis=1), (1, 2))
        deviance = np.log1p(ratio[:, None] * sizes).sum(axis=1) - np.linalg.slogdet(bread)[1]
        variances = np.einsum("raa->ra", bread) * squares[:, None] / dof
        scores = scores - information @ beta[:, None]
        return deviance + dof * np.log(squares), variances, beta, bread, information, scores

    df = np.full(len(y), float(dof))
    if ratio is None:
        low, high = np.full(len(y), -14.0), np.full(len(y), 6.0)
        for _ in range(26):
            middle = (low + high) / 2
            rising = at(np.exp(middle + 1e-3))[0] > at(np.exp(middle - 1e-3))[0]
            low, high = np.where(rising, low, middle), np.where(rising, middle, high)
        ratio = np.exp(low) * (low > np.log(1e-5))
        down, here, up = (at(ratio * np.exp(step)) for step in (-0.01, 0, 0.01))
        slope, bend = np.log(up[1] / down[1])[:, -1] / 2, up[0] + down[0] - 2 * here[0]
        df = 1 / (1 / dof + slope**2 / np.where(ratio > 0, bend, 1))
    _, variances, beta, bread, information, scores = at(ratio)

    root = np.linalg.cholesky(bread)[:, None]
    leverage = root.mT @ information @ root
    values, vectors = np.linalg.eigh(leverage)
    adjusted = vectors / np.sqrt(1 - values)[..., None, :] @ vectors.mT @ root.mT
    se = np.sqrt(np.sum((adjusted.mT @ root.mT @ scores)[..., 0] ** 2, axis=1))
    links = leverage @ adjusted
    own = np.einsum("rgac,rgac,gh->rcgh", adjusted, links, np.eye(len(sizes)))
    covariance = own - np.einsum("rgac,rhac->rcgh", links, links)
    freedom = np.einsum("rcgg->rc", covariance) ** 2 / np.sum(covariance**2, axis=(2, 3))
    times = se / np.sqrt(variances)
    below = chdtr(freedom, freedom * times**2)
    parts = (times > 1.2) & (1 - below < 0.05 / tests)
    parts |= (times < 1 / 1.2) & (below < 0.005 / tests) & (len(sizes) >= 10)
    return pd.DataFrame(
        {
            "estimate": beta[:, -1, 0],
            "se": np.sqrt(variances[:, -1]),
            "df": df,
            "se_clustered": se[:, -1],
            "df_clustered": freedom[:, -1],
            "se_parts": parts[:, -1],
            "warned_any": parts.any(axis=1),
            "unchecked": (freedom < 4).any(axis=1),
        }
    )


def _python_engine(formula: str, table: pd.DataFrame, responses: np.ndarray) -> Iterator[dict]:
    """The product's own likelihood and diagnostics, without R and statsmodels."""
    model = read_model(table.assign(y=responses[0]), read_formula(formula), (), True, None)
    outline = build_design(model)
    for y in responses:
        design = replace(outline, y=y)
        standard = standardise(design)
        likelihood = Likelihood(standard)
        factors = optimum(likelihood, starts(standard, 0), len(y))
        fit = likelihood.solution(factors).as_fit("", design, standard, factors)
        fixed, found = fit.fixed, Residuals(design, standard, fit).clustered()
        yield {
            "estimate": fixed.estimate[1],
            "se": fixed.se[1],
            "df": fixed.df[1],
            "se_clustered": found.tests.se[1],
            "df_clustered": found.tests.df[1],
            "se_parts": found.parts[1],
            "warned_any": found.parts.any(),
            "unchecked": bool(found.unchecked),
        }
