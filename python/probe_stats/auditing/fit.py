"""What an engine reports, in the user's units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from probe_stats.auditing.indices import Indices, fit_indices
from probe_stats.auditing.matrices import Matrices, TermKey
from probe_stats.auditing.model.structures import Part, Structured, as_arrays
from probe_stats.core.checks import Row
from probe_stats.core.intervals import t_test


@dataclass(frozen=True)
class Coefficients:
    terms: tuple[str, ...]
    estimate: np.ndarray
    se: np.ndarray
    df: np.ndarray

    def rows(self, suffix: str = "") -> list[Row]:
        return [
            {"term": term, "estimate": estimate, **t_test(estimate, se, df, suffix)}
            for term, estimate, se, df in zip(*vars(self).values(), strict=True)
        ]


@dataclass(frozen=True)
class Omnibus:
    """A Wald test of several contrasts at once."""

    num_df: float
    den_df: float
    f: float

    @property
    def p_value(self) -> float:
        if np.isinf(self.den_df):
            return float(chdtrc(self.num_df, self.num_df * self.f))
        return float(fdtrc(self.num_df, self.den_df, self.f))

    def row(self, suffix: str = "") -> Row:
        return {name + suffix: x for name, x in (vars(self) | {"p_value": self.p_value}).items()}


@dataclass(frozen=True)
class Covariance:
    """One random term. `rank` is below the number of effects in a singular fit."""

    group: str
    matrix: np.ndarray
    rank: int
    structured: Structured | None = None  # as the second engine found it


@dataclass(frozen=True)
class Fit:
    """`anova` has a test for each of the design's `hypotheses`, and `combined` its `combinations`.

    A GLMM's residual variance is 1.
    """

    engine: str
    fixed: Coefficients
    anova: Sequence[Omnibus]
    random: dict[TermKey, Covariance]
    residual_variance: float
    loglik: float
    combined: Coefficients
    indices: Indices

    @property
    def singular(self) -> bool:
        return any(term.rank < len(term.matrix) for term in self.random.values())


@dataclass(frozen=True)
class Solution:
    """A Python engine's optimum, in standard units. `df` gives those of each row of contrasts."""

    parts: Sequence[Part]  # one for each random term
    beta: np.ndarray
    covariance: np.ndarray
    df: Callable[[np.ndarray], np.ndarray]
    variance: float
    loglik: float

    def as_fit(self, engine: str, design: Matrices) -> Fit:
        model = design.standard
        to_user, variance = model.y_unit * model.x_map, self.variance * model.y_unit**2
        estimate = model.ols + to_user @ self.beta

        def coefficients(names: tuple[str, ...], rows: np.ndarray) -> Coefficients:
            own = rows @ to_user
            se = np.sqrt(np.sum(own @ self.covariance * own, axis=1))
            return Coefficients(names, rows @ estimate, se, self.df(own))

        tests = [self._test(h @ to_user, h @ estimate) for h in design.hypotheses.values()]
        random, factors = {}, []
        for block, z_map, part in zip(model.blocks, model.z_maps, self.parts, strict=True):
            factor = z_map @ as_arrays([part])[0]
            matrix, own = (
                variance * factor @ factor.T,
                part if isinstance(part, Structured) else None,
            )
            random[block.key] = Covariance(block.label, matrix, factor.shape[1], own)
            factors.append(variance**0.5 * factor)
        jacobian = np.log(design.root_weights).sum() - model.dof * np.log(model.y_unit)
        loglik = self.loglik + jacobian + model.reml * np.linalg.slogdet(model.x_map)[1]
        fixed = coefficients(design.terms, np.eye(len(estimate)))
        indices = fit_indices(design, estimate, factors, variance, loglik)
        combined = coefficients(*design.combinations)
        return Fit(engine, fixed, tests, random, variance, float(loglik), combined, indices)

    def _test(self, contrasts: np.ndarray, values: np.ndarray) -> Omnibus:
        """Fai and Cornelius's df: F gets the mean of its independent parts' squared t values."""
        variances, axes = np.linalg.eigh(contrasts @ self.covariance @ contrasts.T)
        dfs = self.df(axes.T @ contrasts)
        if np.isinf(dfs).all() or np.ptp(dfs) < 1e-8:
            df = dfs[0]
        else:
            df = 2 + len(dfs) / np.sum(1 / (dfs - 2)) if dfs.min() > 2 else 2
        return Omnibus(len(dfs), float(df), float(np.mean((axes.T @ values) ** 2 / variances)))
