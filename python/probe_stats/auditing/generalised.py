"""Whether a GLMM suits its data: separation, overdispersion, and the error of Laplace's method."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.optimize import linprog
from scipy.special import chdtrc

from probe_stats.auditing.design import Matrices
from probe_stats.auditing.diagnostics import relative_factors
from probe_stats.auditing.engines.laplace import Laplace
from probe_stats.auditing.engines.search import Chart
from probe_stats.auditing.fit import Fit
from probe_stats.auditing.standard import Standard
from probe_stats.core.errors import quoted
from probe_stats.core.messages import Message

OVERDISPERSED = 1.2
POOR_SHIFT = 0.25  # in SEs
NODES = 25


def separated_terms(design: Matrices) -> list[str]:
    """The fixed effects along which the likelihood rises for ever, found by linear programming.

    In that direction no row of zeros goes up, no row of successes goes down, and the rest stay.
    """
    assert design.family
    sign = (design.y == 1) * (design.family.name == "binomial") - 1.0 * (design.y == 0)
    rows = np.column_stack([design.x / np.abs(design.x).max(axis=0), sign])[design.counts > 0]
    rows = np.unique(rows, axis=0)
    mixed = rows[rows[:, -1] == 0, :-1]
    pure = (rows[:, :-1] * rows[:, -1:])[rows[:, -1] != 0]
    if not len(pure) or (len(mixed) and np.linalg.matrix_rank(mixed) == len(design.terms)):
        return []
    limits = -pure, np.zeros(len(pure)), mixed, np.zeros(len(mixed))
    best = linprog(-pure.sum(axis=0), *limits, bounds=(-1, 1))
    if not best.success or (pure @ best.x).max() < 1e-5:
        return []
    return [term for term, size in zip(design.terms, best.x, strict=True) if abs(size) > 1e-5]


class Suitability:
    """Whether the family and the Laplace approximation suit the data."""

    def __init__(self, design: Matrices, model: Standard, fit: Fit, second: Fit) -> None:
        self._design, self._fit, self._laplace = design, fit, Laplace(design, model)
        beta = np.linalg.solve(model.x_map, fit.fixed.estimate)
        factors = relative_factors(model, fit)
        self._mode = self._laplace.mode([*factors, beta])
        terms = zip(model.blocks, factors, strict=True)
        self._parameters = [*(second.random[b.key].structured or f for b, f in terms), beta]

    def dispersion(self) -> tuple[float, float]:
        """Pearson's chi-square over its df, and its p. The random effects use up their leverage."""
        mode, design = self._mode, self._design
        used = mode.rows.expected @ np.sum(mode.system.hat() * mode.values, axis=1)
        df = max(np.count_nonzero(design.counts) - len(design.terms) - used, 1)
        squares = np.sum(mode.rows.score**2 / mode.rows.expected.clip(1e-300))
        return float(squares / df), float(chdtrc(df, squares))

    def laplace_error(self) -> tuple[float, str]:
        """The furthest that quadrature would move a parameter, in its SEs, by one Newton step."""
        laplace, model = self._laplace, self._laplace.model
        chart = Chart(laplace, self._parameters)
        exact = Chart(partial(laplace.by_quadrature, NODES), self._parameters)
        step = chart.inverse_hessian @ exact.slope(exact.origin)[1]
        count = len(self._design.terms)
        shifts = np.abs(model.x_map @ step[-count:]) / self._fit.fixed.se
        spreads = np.sqrt(2 * chart.inverse_hessian.diagonal()[:-count])
        random = np.max(np.abs(step[:-count]) / spreads.clip(1e-12), initial=0)
        if random > shifts.max():
            return float(random), Message("audit-random-sd")
        return float(shifts.max()), quoted(self._design.terms[shifts.argmax()])

    def overdispersion(self) -> Iterator[str]:
        ratio, p = self.dispersion()
        if not self._design.is_binary and ratio > OVERDISPERSED and p < 0.01:
            yield Message("audit-overdispersed", ratio=f"{ratio:.2f}", p=f"{max(p, 1e-300):.2g}")

    def poor_laplace(self) -> str:
        """What quadrature would change, if that matters."""
        assert self._design.family
        if self._design.family.nodes > 1 or (error := self.laplace_error())[0] <= POOR_SHIFT:
            return ""
        return Message("audit-laplace", shift=f"{error[0]:.2f}", what=error[1])
