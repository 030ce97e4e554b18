"""The interval that `audit` puts first in a GLMM, its test of a variance, and its warning.

Most cells have a random intercept and a two-level `x`, and fit all their runs at once. The `size`
of the warning of overdispersion is its share of false alarms.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit, logsumexp, roots_hermitenorm, stdtr

from audit_paths import python_engine, reported, scored
from calibration import sample, settled
from probe_stats.auditing.against import variance_p
from probe_stats.auditing.api import audit
from probe_stats.auditing.diagnostics import OVERDISPERSED, POOR_SHIFT
from probe_stats.auditing.model.variables import Family
from probe_stats.core.messages import code_of

Deviance = Callable[[np.ndarray], np.ndarray]  # of each run's SD, intercept and effect


@dataclass(frozen=True)
class Cell:
    """`trials` is 0 for Poisson counts. The model lacks the spreads `extra_sd` and `slope_sd`."""

    groups: int
    trials: int
    between: bool = False
    rows: int = 10
    sd: float = 0.7
    effect: float = 0
    extra_sd: float = 0
    slope_sd: float = 0

    @property
    def name(self) -> str:
        kind = {0: "Poisson", 1: "binary"}.get(self.trials, "binomial")
        where = "between" if self.between else "within"
        extra = f", extra SD {self.extra_sd}" * bool(self.extra_sd)
        extra += f", slope of SD {self.slope_sd} missed" * bool(self.slope_sd)
        return f"{kind}, {self.groups} groups of {self.rows}, SD {self.sd}, {where}{extra}"

    @property
    def x(self) -> np.ndarray:
        """By group, and half of the group."""
        return np.indices((self.groups, 2))[int(not self.between)] % 2

    def draw(self, runs: int) -> np.ndarray:
        """By run, group, half and row."""
        random = np.random.default_rng(list(self.name.encode()))
        predictor = random.normal(0, self.extra_sd, (runs, self.groups, 2, self.rows // 2))
        predictor += random.normal(0, self.sd, (runs, self.groups, 1, 1))
        slopes = random.normal(0, self.slope_sd, (runs, self.groups, 1, 1))
        predictor += self.effect * self.x[..., None] + slopes * (self.x[..., None] - 0.5)
        if self.trials:
            return random.binomial(self.trials, expit(predictor - 0.5))
        return random.poisson(np.exp(predictor + 1))

    def moments(self, predictor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A row's mean and variance."""
        if not self.trials:
            return (rate := np.exp(predictor)), rate
        share = expit(predictor)
        return self.trials * share, self.trials * share * (1 - share)

    def cumulant(self, predictor: np.ndarray) -> np.ndarray:
        return self.trials * np.log1p(np.exp(predictor)) if self.trials else np.exp(predictor)


CELLS = [
    *(Cell(groups, 1, between) for between in (False, True) for groups in (8, 40)),
    Cell(8, 10),
    Cell(40, 10, True),
    Cell(8, 0),
    Cell(8, 0, True),
    Cell(100, 0, True),
    Cell(8, 1, rows=60, slope_sd=1.5),
    Cell(30, 1, rows=60, slope_sd=1.5),
    Cell(30, 1, slope_sd=1.5),
    Cell(8, 0, slope_sd=0.5),
    Cell(30, 0, slope_sd=0.5),
    Cell(8, 0, sd=0),
    Cell(40, 1, sd=0),
    Cell(8, 0, extra_sd=0.4),
    Cell(100, 1, rows=2, sd=2, effect=1),
    Cell(100, 1, rows=4, sd=1.5, effect=1),
]
ONE_BY_ONE = {  # the formula, and the family; the last term has no effect
    "Poisson, 3 levels between 9 groups": ("y ~ f + (1 | g)", Family("poisson", "log")),
    "Poisson, 9 by 8 crossed, slopes missed": ("y ~ x + (1|g) + (1|h)", Family("poisson", "log")),
}


def cells(runs: int) -> Iterator[dict]:
    def measure(cell: Cell, runs: int) -> dict:
        found = _figures(cell, cell.draw(runs))
        if not cell.sd:
            return scored("GLMM, against: a variance", cell.name, found, is_test=True)
        row = scored("GLMM", cell.name, found) | found[["overdispersed", "poor"]].mean().to_dict()
        right = not (cell.extra_sd or cell.slope_sd)
        return row | {"size": max(row["size"], right * row["overdispersed"])}

    def one_by_one(name: str, runs: int) -> dict:
        formula, family = ONE_BY_ONE[name]
        found = python_engine(formula, *_counts(name, runs // 5), family)
        return scored("GLMM", name, found, is_test="f" in formula)

    yield from (settled(partial(measure, cell), runs) for cell in sample(CELLS))
    yield from (settled(partial(one_by_one, name), runs) for name in sample(ONE_BY_ONE))


def _counts(name: str, runs: int) -> tuple[pd.DataFrame, np.ndarray]:
    random, (g, h, x) = np.random.default_rng(list(name.encode())), np.indices((9, 8, 2))
    by_g, by_h = (
        random.normal(0, 0.5, (2, runs, 9, 1, 1)),
        random.normal(0, 0.5, (2, runs, 1, 8, 1)),
    )
    crossed = by_h[0] + (by_g[1] + by_h[1]) * (x - 0.5)
    y = random.poisson(np.exp(1 + by_g[0] + crossed * ("crossed" in name))).reshape(runs, -1)
    table = pd.DataFrame({"g": g.ravel(), "h": h.ravel(), "x": x.ravel()})
    return table.assign(f=np.array([*"abc"])[table["g"] % 3]), y


def check_fast_path() -> None:
    for cell in sample(CELLS):
        y = cell.draw(1)
        g, half, _ = np.indices(y.shape[1:]).reshape(3, -1)
        fixed = f"cbind(y, {cell.trials} - y) ~ x" if cell.trials else "y ~ x"
        table = pd.DataFrame({"y": y.ravel(), "x": cell.x[g, half], "g": g})
        family, against = "binomial" if cell.trials else "poisson", None if cell.sd else fixed
        result = audit(table, f"{fixed} + (1 | g)", family=family, against=against)
        fast, slow = _figures(cell, y).iloc[0], result.fixed.iloc[1]
        if against:
            assert abs(fast["p"] - result.against["p_value"][0]) < 1e-3, cell.name
            continue
        p = 2 * stdtr(slow["df"], -abs(slow["estimate"] - cell.effect) / slow["se"])
        assert abs(fast["p"] - p) < 1e-3, cell.name
        said = [code_of(note) for note in result.notes]
        assert fast["overdispersed"] == ("audit-overdispersed" in said), cell.name
        assert fast["poor"] == ("audit-laplace-replaced" in said), cell.name
    for name, (formula, family) in ONE_BY_ONE.items():
        table, y = _counts(name, 1)
        slow = audit(table.assign(y=y[0]), formula, family=family.name).anova["p_value"][0]
        assert abs(python_engine(formula, table, y, family)["p"][0] - slow) < 1e-3, name


def _figures(cell: Cell, y: np.ndarray) -> pd.DataFrame:
    sums, rows = y.sum(axis=3), cell.rows // 2
    likelihood = Likelihood(cell, sums)
    found = _optimum(likelihood.laplace, np.tile([cell.sd or 0.3, 0.3, 0], (len(y), 1)))
    if not cell.sd:
        plain = _optimum(lambda at: likelihood.laplace(at * [0, 1, 1]), found) * [0, 1, 1]
        chisq = (likelihood.laplace(plain) - likelihood.laplace(found)).clip(0)
        p = [variance_p(own, 1, True) for own in chisq]
        return pd.DataFrame({"p": p, "p_lme4": chdtrc(1, chisq)})
    inverse = _derivatives(likelihood.laplace, found)[1]
    se, poor = np.sqrt(2 * np.einsum("raa->ra", inverse)), np.zeros(len(y), bool)
    lme4 = chdtrc(1, ((found[:, 2] - cell.effect) / se[:, 2]) ** 2)
    if cell.trials == 1 and cell.rows <= 10:  # larger groups are far from needing quadrature
        step = inverse @ _derivatives(likelihood.quadrature, found)[0][..., None]
        if (poor := np.abs(step[..., 0] / se).max(axis=1) > POOR_SHIFT).any():
            exact = Likelihood(cell, sums[poor]).quadrature
            found[poor] = _optimum(exact, found[poor])
            se[poor] = np.sqrt(2 * np.einsum("raa->ra", _derivatives(exact, found[poor])[1]))
    _, predictor, curvature = Likelihood(cell, sums, pooled=False).mode(found)
    mean, variance = cell.moments(predictor)
    x = np.stack([np.ones(cell.x.shape), cell.x], axis=2)
    totals = np.einsum("rgh,gha->rga", rows * variance, x)
    taken = (
        (found[:, :1] ** 2 / curvature)[..., None, None] * totals[..., None] * totals[:, :, None]
    )
    information = np.einsum("rgh,gha,ghb->rgab", rows * variance, x, x) - taken
    scores = np.einsum("rgh,gha->rga", sums - rows * mean, x)
    f = ((found[:, 2] - cell.effect) / se[:, 2]) ** 2
    figures = reported(information, scores, np.eye(2)[1:], f, np.full(len(y), np.inf))
    squares = np.sum((y - mean[..., None]) ** 2 / variance[..., None], axis=(1, 2, 3))
    df = y[0].size - 2 - np.sum(1 - 1 / curvature, axis=1)
    too_much = (squares / df > OVERDISPERSED) & (chdtrc(df, squares) < 0.01) & (cell.trials != 1)
    return figures.assign(p_lme4=lme4, overdispersed=too_much, poor=poor)


class Likelihood:
    """From the sum in each half of each group. Binary groups with the same sums are pooled."""

    def __init__(self, cell: Cell, sums: np.ndarray, pooled: bool = True) -> None:
        self.cell, self.x, self.sums, self.times = cell, cell.x, sums, np.ones(sums.shape[:2])
        if cell.trials == 1 and pooled:
            both = np.concatenate([np.broadcast_to(cell.x, sums.shape), sums], axis=2)
            kinds, index = np.unique(both.reshape(-1, 4), axis=0, return_inverse=True)
            if len(kinds) < cell.groups:
                self.x, self.sums = np.hsplit(kinds, 2)
                each = index.reshape(len(sums), -1)
                self.times = np.array([np.bincount(own, minlength=len(kinds)) for own in each])
        self._last = np.zeros(self.times.shape)

    def mode(self, parameters: np.ndarray) -> tuple[np.ndarray, ...]:
        sd, intercept, effect = parameters.T[..., None]
        fixed, rows = intercept[..., None] + effect[..., None] * self.x, self.cell.rows // 2
        for _ in range(50):
            predictor = fixed + (sd * self._last)[..., None]
            mean, variance = self.cell.moments(predictor)
            curvature = 1 + sd**2 * rows * _halves(variance)
            step = (sd * _halves(self.sums - rows * mean) - self._last) / curvature
            if np.abs(step).max() < 1e-12:
                break
            self._last = self._last + step / np.maximum(1, np.abs(sd * step))
        return self._last, predictor, curvature

    def _joint(self, effects: np.ndarray, predictor: np.ndarray) -> np.ndarray:
        rows = self.cell.rows // 2
        return effects**2 - 2 * _halves(
            self.sums * predictor - rows * self.cell.cumulant(predictor)
        )

    def laplace(self, parameters: np.ndarray) -> np.ndarray:
        effects, predictor, curvature = self.mode(parameters)
        return np.sum(self.times * (self._joint(effects, predictor) + np.log(curvature)), axis=1)

    def quadrature(self, parameters: np.ndarray) -> np.ndarray:
        effects, predictor, curvature = self.mode(parameters)
        places, weights = (own[:, None, None] for own in roots_hermitenorm(25))
        shifts = places / np.sqrt(curvature)
        joint = self._joint(effects + shifts, predictor + (parameters[:, :1] * shifts)[..., None])
        groups = np.log(curvature) - 2 * logsumexp((places**2 - joint) / 2 + np.log(weights), 0)
        return np.sum(self.times * groups, axis=1)


def _halves(values: np.ndarray) -> np.ndarray:
    return values[..., 0] + values[..., 1]


def _optimum(deviance: Deviance, found: np.ndarray) -> np.ndarray:
    for _ in range(15):
        gradient, inverse = _derivatives(deviance, found)
        step = (inverse @ gradient[..., None])[..., 0]
        size = np.abs(step).max(axis=1, keepdims=True)
        found = found - step / np.maximum(1, size / 0.4)
        if np.quantile(size, 0.998) < 1e-4:  # the rest are on a ridge where the SD is near zero
            break
    return np.column_stack([np.abs(found[:, 0]), found[:, 1:]])


def _derivatives(deviance: Deviance, at: np.ndarray, h: float = 2e-3) -> tuple[np.ndarray, ...]:
    """The gradient, and the inverse of the Hessian."""
    steps, value = h * np.eye(3), deviance(at)
    up, down = (np.array([deviance(at + sign * step) for step in steps]) for sign in (1, -1))
    bend = up + down - 2 * value
    hessian = bend.T[..., None] * np.eye(3)
    for i, j in combinations(range(3), 2):
        both = deviance(at + steps[i] + steps[j]) + deviance(at - steps[i] - steps[j]) - 2 * value
        hessian[:, i, j] = hessian[:, j, i] = (both - bend[i] - bend[j]) / 2
    sizes, axes = np.linalg.eigh(hessian / h**2)
    return (up - down).T / (2 * h), axes / np.abs(sizes)[:, None].clip(1e-6) @ axes.mT
