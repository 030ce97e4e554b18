"""The coverage of `audit`'s marginal means and contrasts, and the size of Holm's family.

The groups are unequal, the factors `f` and `s` are unbalanced and interact in the model, and `x` is
a covariate. No fixed effect is there, so each marginal mean and contrast is truly 0.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.special import expit

from audit_paths import OneWay, python_tests, scored
from calibration import sample, settled
from probe_stats.auditing.api import audit
from probe_stats.auditing.design import build_design
from probe_stats.auditing.matrices import Matrices
from probe_stats.auditing.means import read_grid
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.variables import Family

FORMULA = "y ~ f * s + x + (1 | g)"
MEAN, CONTRAST, PAIRS = 2, 4, slice(3, 6)  # rows of the grid: c, a - c, and all three contrasts
FAMILIES = {"binomial": Family("binomial", "logit"), "poisson": Family("poisson", "log")}


@dataclass(frozen=True)
class Cell:
    groups: int
    design: str  # how f varies
    family: str = "gaussian"

    @property
    def name(self) -> str:
        return f"{self.family}, {self.groups} groups, {self.design}"

    def draw(self, runs: int) -> tuple[pd.DataFrame, np.ndarray]:
        random = np.random.default_rng(list(self.name.encode()))
        g = np.repeat(np.arange(self.groups), np.resize([12, 30, 18, 24], self.groups))
        f = g % 3 if self.design == "between" else random.choice(3, len(g), p=[0.45, 0.3, 0.25])
        table = pd.DataFrame({"g": g, "f": np.array([*"abc"])[f], "x": random.normal(2, 1, len(g))})
        table["s"] = random.choice([*"lr"], len(g), p=[0.6, 0.4])
        levels, slopes = random.normal(0, 0.7, (2, runs, self.groups))[..., g]
        mean = levels + slopes * (f - 1) * (self.design == "slope missed")
        if self.family == "gaussian":
            return table, random.normal(mean)
        is_count = self.family == "poisson"
        return table, random.poisson(np.exp(mean)) if is_count else random.binomial(1, expit(mean))


CELLS = [
    *(Cell(n, design) for n in (9, 30) for design in ("within", "between", "slope missed")),
    Cell(9, "within", "poisson"),
    Cell(30, "between", "poisson"),
    Cell(12, "within", "binomial"),
    Cell(30, "slope missed", "binomial"),
]


def cells(runs: int) -> Iterator[dict]:
    @cache
    def found(cell: Cell, runs: int) -> np.ndarray:
        runs = runs if cell.family == "gaussian" else max(runs // 5, 2)  # fitted one by one
        return _p_values(cell, *cell.draw(runs))

    def measure(cell: Cell, interval: str, runs: int) -> dict:
        p = found(cell, runs)
        # Holm's method rejects something exactly if the smallest p passes Bonferroni's limit.
        own = {"mean": p[MEAN], "contrast": p[CONTRAST], "Holm": 3 * p[PAIRS].min(axis=0)}[interval]
        table = pd.DataFrame(own, columns=["p", "p_lme4"])
        return scored(f"audit --means: {interval}", cell.name, table, is_test=interval == "Holm")

    for cell in sample(CELLS):
        for interval in ("mean", "contrast", "Holm"):
            yield settled(partial(measure, cell, interval), runs)


def check_fast_path() -> None:
    for cell in sample(CELLS):
        table, y = cell.draw(1)
        result = audit(table.assign(y=y[0]), FORMULA, family=cell.family, means="f")
        fast = _p_values(cell, table, y)[:, 0]
        slow = result.contrasts[["p_value", "p_value_lme4"]]
        np.testing.assert_allclose(fast[PAIRS], slow, atol=2e-3, err_msg=cell.name)
        means = result.means
        assert list((means["ci_low"] < 0) & (means["ci_high"] > 0)) == list(fast[:3, 0] > 0.05)


def _p_values(cell: Cell, table: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """By row of the grid and run: the reported p, and lme4's."""
    design = _design(cell, table.assign(y=y[0]))
    if cell.family == "gaussian":
        model = OneWay(design.x, table["g"].to_numpy(), y)
        ratio = model.optimum()
        return np.array([model.test(row[None], ratio) for row in design.combinations[1]])
    runs = (tests[len(design.terms) :] for tests, _ in python_tests(design, y))
    found = [[(own.test.p_value, own.model.p_value) for own in tests] for tests in runs]
    return np.swapaxes(found, 0, 1)


def _design(cell: Cell, table: pd.DataFrame) -> Matrices:
    family = FAMILIES.get(cell.family)
    model = read_model(table, read_formula(FORMULA), (), not family, family=family)
    return replace(build_design(model), grids=(read_grid(model, "f"),))
