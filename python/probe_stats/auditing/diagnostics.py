"""Whether a model suits its data, which no agreement between engines can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.linalg import SuperLU, splu
from scipy.special import chdtrc

from probe_stats.auditing.engines.laplace import Laplace, Response
from probe_stats.auditing.engines.search import Chart
from probe_stats.auditing.fit import Fit
from probe_stats.auditing.matrices import (
    Matrices,
    RandomBlock,
    Standard,
    TermKey,
    covariance_factor,
)
from probe_stats.core.errors import quoted
from probe_stats.core.messages import Message

OVERDISPERSED = 1.2
POOR_SHIFT = 0.25  # in SEs
NODES = 25


def _penalised_solver(z: sparse.csr_array) -> SuperLU:
    """Solves with Z'Z + I, in an order that keeps the factors sparse."""
    matrix = sparse.csc_matrix(z.T @ z + sparse.identity(z.shape[1]))
    return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


def exact_fit(design: Matrices) -> np.ndarray | None:
    """A linear model's fixed effects, if they and the random effects leave no residual at all."""
    if design.family:
        return None
    model = design.standard
    if model.y_unit <= 1e-13 * np.linalg.norm(np.linalg.solve(model.x_map, model.ols)):
        return model.ols
    z = model.z([1e4 * np.eye(block.width) for block in model.blocks])  # all but unpenalised
    if z.shape[1] >= len(model.y):
        return None
    xy = np.column_stack([model.x, model.y])
    left = xy - z @ _penalised_solver(z).solve(z.T @ xy)
    cross = xy.T @ left
    beta = np.linalg.lstsq(cross[:-1, :-1], cross[:-1, -1], rcond=None)[0]
    if np.mean((left[:, -1] - left[:, :-1] @ beta) ** 2) > 1e-13:
        return None
    return model.ols + model.y_unit * model.x_map @ beta


def separated_terms(design: Matrices) -> list[str]:
    """The fixed effects along which the likelihood rises for ever, found by linear programming.

    In that direction no row of zeros goes up, no row of successes goes down, and the rest stay.
    """
    if not design.family:
        return []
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


@dataclass(frozen=True)
class Confounding:
    """Variances that can trade off against each other and leave the likelihood as it is."""

    terms: frozenset[TermKey]
    residual: bool
    standard_errors: bool  # they change as the variances do


def times_covariance(block: RandomBlock, covariance: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """The term's part of the covariance of y, times `probes`."""
    return block.matrix(covariance) @ (block.matrix().T @ probes)


def covariance_parts(
    blocks: Sequence[RandomBlock], probes: np.ndarray
) -> Iterator[tuple[TermKey | None, np.ndarray]]:
    """What each variance and covariance multiplies, times `probes`. The residual's comes first."""
    yield None, probes
    for block in blocks:
        if term := block.structured:  # not linear: its directions at a point that is not special
            for half in term.slopes() @ term.factor().T:
                direction = (half + half.T) / np.linalg.norm(half)
                yield block.key, times_covariance(block, direction, probes)
            continue
        zs = [replace(block, values=column[:, None]).matrix() for column in block.values.T]
        for a, b in combinations_with_replacement(zs, 2):
            yield block.key, a @ (b.T @ probes) + b @ (a.T @ probes)


def find_confounding(design: Matrices) -> Confounding:
    """The covariance of y is linear in the variances; look for a dependence among its parts.

    Each part is seen through its product with a few seeded random vectors.
    """
    model, probes = design.standard, np.random.default_rng(1).normal(size=(len(design.y), 3))

    def beside_x(columns: np.ndarray) -> np.ndarray:
        return columns - model.x @ (model.x.T @ columns) / len(columns)

    def null_space(restricted: bool) -> tuple[list[TermKey | None], np.ndarray]:
        seen = beside_x(probes) if restricted else probes
        found = list(covariance_parts(model.blocks, seen))
        # Counts have a known variance, but a binary outcome cannot show one of its own.
        owners, parts = zip(*found[bool(design.family) and not design.is_binary :], strict=True)
        columns = np.column_stack([(beside_x(p) if restricted else p).ravel() for p in parts])
        values, vectors = np.linalg.eigh(columns.T @ columns)
        return list(owners), vectors[:, values < 1e-13 * values[-1]]

    owners, flat = null_space(model.reml)
    involved = {owner for owner, row in zip(owners, flat, strict=True) if row @ row > 1e-10}
    return Confounding(
        terms=frozenset(filter(None, involved)),
        residual=None in involved,
        standard_errors=bool(involved) and null_space(False)[1].shape[1] < flat.shape[1],
    )


def relative_factors(model: Standard, fit: Fit) -> list[np.ndarray]:
    """A fit's random terms in standard units, with as many columns as their rank."""
    factors = []
    for block, z_map in zip(model.blocks, model.z_maps, strict=True):
        back, term = np.linalg.inv(z_map), fit.random[block.key]
        factor = covariance_factor(back @ term.matrix @ back.T / fit.residual_variance)
        factors.append(factor[:, ::-1][:, : term.rank])
    return factors


class Residuals:
    """The data's departures from a fit. Rows are scaled by the root of their weights.

    A GLMM is taken as the linear model of its working response at its linear `predictor`, which
    makes these Pearson's residuals.
    """

    def __init__(self, design: Matrices, fit: Fit, predictor: np.ndarray | None = None) -> None:
        self._model, self._fit, self.blocks = design.standard, fit, design.blocks
        root, y = np.ones(len(design.y)), design.y
        if predictor is not None:
            rows = Response(design).rows(predictor)
            root = np.sqrt(rows.expected.clip(1e-300))
            y = predictor - design.offset + rows.score / root**2
        self._factors, x = relative_factors(self._model, fit), self._model.x * root[:, None]
        self._z = z = sparse.csr_array(self._model.z(self._factors) * root[:, None])
        solver = _penalised_solver(z)
        marginal = root * (y - design.x @ fit.fixed.estimate)
        self.spherical = solver.solve(z.T @ marginal)
        self.residuals = marginal - z @ self.spherical
        self.fitted = (design.y - self.residuals) / design.root_weights + design.offset
        if predictor is not None:
            self.fitted = rows.mean
        self.weighted = x - z @ solver.solve(z.T @ x)  # V⁻¹X
        self.bread = np.linalg.pinv(x.T @ self.weighted, hermitian=True)

    def without(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """X and the marginal residuals, less what the marked random terms take of them."""
        kept = np.repeat(~terms, [block.n_levels * block.width for block in self.blocks])
        z = self._z[:, np.flatnonzero(kept)]
        return self.weighted + z @ (z.T @ self.weighted), self.residuals + z @ self.spherical[kept]

    def random_effects(self) -> dict[str, np.ndarray]:
        """By group and name."""
        model, found, rest = self._model, dict[str, np.ndarray](), self.spherical
        for block, z_map, factor in zip(model.blocks, model.z_maps, self._factors, strict=True):
            own, rest = np.split(rest, [block.n_levels * block.width])
            columns = z_map @ factor @ own.reshape(-1, block.width).T[: factor.shape[1]]
            names = [f"{self._fit.random[block.key].group}: {name}" for name in block.names]
            found |= dict(zip(names, columns, strict=True))
        return found


class Suitability:
    """Whether a GLMM's family and the Laplace approximation suit the data."""

    def __init__(self, design: Matrices, fit: Fit, second: Fit) -> None:
        self._design, self._fit, self._laplace = design, fit, Laplace(design)
        beta = np.linalg.solve(design.standard.x_map, fit.fixed.estimate)
        factors = relative_factors(design.standard, fit)
        self._mode = self._laplace.mode([*factors, beta])
        terms = zip(design.blocks, factors, strict=True)
        self._parameters = [*(second.random[b.key].structured or f for b, f in terms), beta]

    def overdispersion(self) -> Iterator[str]:
        """By Pearson's chi-square. The random effects use up their leverage of its df."""
        mode, design = self._mode, self._design
        used = mode.rows.expected @ np.sum(mode.system.hat() * mode.values, axis=1)
        df = max(np.count_nonzero(design.counts) - len(design.terms) - used, 1)
        squares = np.sum(mode.rows.score**2 / mode.rows.expected.clip(1e-300))
        ratio, p = squares / df, chdtrc(df, squares)
        if not design.is_binary and ratio > OVERDISPERSED and p < 0.01:
            yield Message("audit-overdispersed", ratio=f"{ratio:.2f}", p=f"{max(p, 1e-300):.2g}")

    def poor_laplace(self) -> str:
        """What quadrature would move furthest, by one Newton step, if that matters."""
        laplace, terms = self._laplace, self._design.terms
        if laplace.response.family.nodes > 1:
            return ""
        chart = Chart(laplace, self._parameters)
        exact = Chart(partial(laplace.by_quadrature, NODES), self._parameters)
        step, count = chart.inverse_hessian @ exact.slope(exact.origin)[1], len(terms)
        spreads = np.sqrt(2 * chart.inverse_hessian.diagonal()[:-count]).clip(1e-12)
        fixed = laplace.model.x_map @ step[-count:] / self._fit.fixed.se
        shifts = np.abs([*fixed, *step[:-count] / spreads])
        if shifts[worst := shifts.argmax()] <= POOR_SHIFT:
            return ""
        what = quoted(terms[worst]) if worst < count else Message("audit-random-sd")
        return Message("audit-laplace", shift=f"{shifts[worst]:.2f}", what=what)
