"""The coverage of the interval that `audit` puts first, in linear models.

Every cell tests the effect of `x`, which is truly 0. In a cell that misses a slope, the effect
differs between groups and the model does not say so.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from audit_paths import OneWay, python_engine, scored
from calibration import sample, settled
from probe_stats.auditing.api import audit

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
    ml: bool = False

    def draw(self, runs: int) -> tuple[pd.DataFrame, np.ndarray]:
        """The predictors, and a response for each run."""
        random = np.random.default_rng(list(self.name.encode()))
        g = np.repeat(np.arange(len(self.sizes)), self.sizes)
        x, h = (g if self.between else np.arange(len(g))) % 2, np.arange(len(g)) // 2
        if self.formula == CROSSED:
            h %= self.sizes[0] // 2

        def effects(codes: np.ndarray) -> np.ndarray:
            return random.normal(size=(runs, codes.max() + 1))[:, codes]

        slopes = effects(g) + effects(h) * (self.formula == CROSSED)
        y = 0.7 * effects(g) + self.slope_sd * slopes * (x - 0.5)
        y += 3 * effects(h) * (self.formula in (NESTED, CROSSED))
        return pd.DataFrame({"g": g, "h": h, "x": x}), y + random.normal(size=y.shape)


CELLS = [
    Cell("8 tasks, essays nested", NESTED, EIGHT),
    Cell("8 unequal tasks, essays nested", NESTED, UNEQUAL),
    Cell("4 groups", ONE_WAY, (24,) * 4),
    Cell("30 unequal groups", ONE_WAY, THIRTY),
    Cell("8 unequal groups, effect between groups", ONE_WAY, UNEQUAL, between=True),
    Cell("8 unequal groups, effect between groups, ML", ONE_WAY, UNEQUAL, between=True, ml=True),
    Cell("30 unequal groups, effect between groups", ONE_WAY, THIRTY, between=True),
    Cell("8 unequal groups, random slope", SLOPES, UNEQUAL, 0.8),
    Cell("6 judges crossed with 12 essays", CROSSED, (24,) * 6),
    Cell("8 tasks, essays nested, slope missed", NESTED, EIGHT, 0.8),
    Cell("8 unequal tasks, essays nested, slope missed", NESTED, UNEQUAL, 0.8),
    Cell("8 tasks, essays nested, small slope missed", NESTED, EIGHT, 0.4),
    Cell("3 tasks, essays nested, slope missed", NESTED, (24,) * 3, 0.8),
    Cell("4 groups, slope missed", ONE_WAY, (24,) * 4, 0.8),
    Cell("30 groups, slope missed", ONE_WAY, (24,) * 30, 0.8),
    Cell("6 judges crossed with 12 essays, both slopes missed", CROSSED, (24,) * 6, 0.8),
]


def cells(runs: int) -> Iterator[dict]:
    def measure(cell: Cell, runs: int) -> dict:
        runs //= 4 if cell.formula in (SLOPES, CROSSED) else 1  # these are fitted one by one
        return scored("audit, linear", cell.name, _p_values(cell, *cell.draw(runs)))

    return (settled(partial(measure, cell), runs) for cell in sample(CELLS))


def check_fast_path() -> None:
    for cell in sample(CELLS):
        table, responses = cell.draw(1)
        row = audit(table.assign(y=responses[0]), cell.formula, ml=cell.ml).fixed.iloc[1]
        fast = _p_values(cell, table, responses).iloc[0]
        np.testing.assert_allclose(fast, [row.p_value, row.p_value_lme4], 5e-3, err_msg=cell.name)
        assert (row.ci_low < 0 < row.ci_high) == (row.p_value > 0.05)


def _p_values(cell: Cell, table: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    g = table["g"].to_numpy()
    if cell.formula == NESTED:  # the effect rests on the essays' differences alone
        model = OneWay(np.ones((len(g) // 2, 1)), g[::2], y[:, 1::2] - y[:, ::2])
        return model.test(np.eye(1), np.zeros(len(y)))
    if cell.formula == ONE_WAY:
        model = OneWay(np.column_stack([np.ones(len(g)), table["x"]]), g, y, not cell.ml)
        return model.test(np.eye(2)[1:], model.optimum())
    return python_engine(cell.formula, table, y)
