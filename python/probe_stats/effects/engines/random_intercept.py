"""One coefficient of `y ~ X + (1 | essay)` by REML in statsmodels.

statsmodels finds the variances, the coefficients and the likelihood. NumPy supplies what it lacks:
a good start, the SE from (X'V⁻¹X)⁻¹ (its own `bse_fe` inverts the joint Hessian, and is 1–17% from
lme4's), and Satterthwaite's df.
"""

import contextlib
import warnings
from typing import Any

import numpy as np
from scipy.optimize import brentq
from statsmodels.regression.mixed_linear_model import MixedLM, MixedLMParams, VCSpec

from probe_stats.core.checks import ZERO_VARIANCE_SHARE
from probe_stats.core.intervals import t_test

# statsmodels takes a variance ratio under 1e-10 for an infinite one, so zero is stood in for.
_NEARLY_ZERO = 2e-10
_RATIOS = np.geomspace(1e-8, 1e14, 45)
_BATCH = 30  # essays
_FIRST_TRY: list[dict[str, Any]] = [{"method": "bfgs", "gtol": 1e-4}]
_RETRIES: list[dict[str, Any]] = [
    {"method": "powell", "ftol": 1e-12, "xtol": 1e-10},
    {"method": "nm", "ftol": 1e-12, "xtol": 1e-10, "maxiter": 500},
]


class _Strata:
    """The data as essay means and deviations from them, in which V is diagonal.

    A mean of m scores, times √m, has the variance σ²(1 + m × ratio); a deviation has σ².
    """

    def __init__(self, y: np.ndarray, x: np.ndarray, essay: np.ndarray) -> None:
        data = np.column_stack([x, y])
        sizes = np.bincount(essay)
        means = np.column_stack([np.bincount(essay, column) for column in data.T]) / sizes[:, None]
        # Essays of one size weigh alike, so each stratum shrinks to its triangular factor.
        distinct, essays = np.unique(sizes, return_counts=True)
        blocks = [data - means[essay], *(means[sizes == m] * np.sqrt(m) for m in distinct)]
        factors = [np.linalg.qr(block, mode="r") for block in blocks]
        self.size = np.array([0, *distinct])
        self.count = np.array([len(y) - len(sizes), *essays])
        self.stratum = np.repeat(np.arange(len(factors)), [len(factor) for factor in factors])
        stacked = np.vstack(factors)
        self.x, self.y = stacked[:, :-1], stacked[:, -1]
        self.residual_df = len(y) - x.shape[1]

    def solve(self, ratio: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, Any]:
        """Each row's weight, (X'WX)⁻¹, the residuals and σ², for a ratio or for each of several."""
        weight = 1 / (1 + np.multiply.outer(ratio, self.size[self.stratum]))
        weighted = self.x.T * weight[..., None, :]
        inverse = np.linalg.inv(weighted @ self.x)
        residual = self.y - (inverse @ (weighted @ self.y)[..., None])[..., 0] @ self.x.T
        return weight, inverse, residual, (weight * residual**2).sum(axis=-1) / self.residual_df

    def criterion(self, ratio: float) -> float:
        """-2 × the REML log-likelihood, up to a constant."""
        _, inverse, _, variance = self.solve(ratio)
        volume = self.count @ np.log1p(self.size * ratio) - np.linalg.slogdet(inverse)[1]
        return float(self.residual_df * np.log(variance) + volume)

    def slope(self, ratio: Any) -> Any:
        """The criterion's derivative."""
        weight, inverse, residual, variance = self.solve(ratio)
        change = weight**2 * self.size[self.stratum]
        leverage = (self.x @ inverse * self.x).sum(axis=-1)
        volume = self.size / (1 + np.multiply.outer(ratio, self.size)) @ self.count
        return volume - (change * (leverage + residual**2 / variance[..., None])).sum(axis=-1)

    def best_ratio(self) -> float:
        slopes = self.slope(_RATIOS)
        minima = [
            brentq(self.slope, _RATIOS[i], _RATIOS[i + 1], xtol=1e-16, rtol=1e-13)
            for i in np.flatnonzero((slopes[:-1] < 0) & (slopes[1:] >= 0))
        ]
        return min([_NEARLY_ZERO, *minima], key=self.criterion)

    def satterthwaite(self, ratio: float, position: int) -> float:
        """2v² / (g'I⁻¹g), for the coefficient's variance v and the observed REML information I.

        I = y'PAPBPy - tr(PAPB) / 2, where A and B are derivatives of V, here by the logs of the
        two variances, which keeps I well scaled.
        """
        weight, inverse, residual, variance = self.solve(ratio)
        shares = np.array([self.size * ratio, np.ones(len(self.size))]) / (1 + self.size * ratio)
        by_row = shares[:, self.stratum]
        x, residual = self.x * np.sqrt(weight)[:, None], residual * np.sqrt(weight / variance)
        hat = x @ inverse @ x.T
        rest = np.eye(len(hat)) - hat
        trace = (
            shares * self.count @ shares.T
            - 2 * (by_row * np.diag(hat)) @ by_row.T
            + by_row @ hat**2 @ by_row.T
        )
        information = (by_row * residual) @ rest @ (by_row * residual).T - trace / 2
        gradient = by_row @ (x @ inverse[position]) ** 2
        spread = gradient @ np.linalg.solve(information, gradient)
        return float(2 * inverse[position, position] ** 2 / spread)


class _Model(MixedLM):
    """The essays as a variance component within batches of essays.

    The likelihood is that of a group for each essay, but MixedLM loops over its groups in Python.
    """

    def __init__(self, y: np.ndarray, x: np.ndarray, essay: np.ndarray) -> None:
        batch = essay // _BATCH
        members = [essay[batch == number] for number in np.unique(batch)]
        dummies = [np.equal.outer(own, np.unique(own)).astype(float) for own in members]
        names = [[str(column) for column in range(own.shape[1])] for own in dummies]
        super().__init__(y, x, batch, exog_vc=VCSpec(["essay"], [names], [dummies]))
        self._solved: dict[float, Any] = {}

    def get_fe_params(self, cov_re: np.ndarray, vcomp: np.ndarray, tol: float = 1e-10) -> Any:
        """MixedLM asks for the coefficients three times at each variance ratio."""
        if vcomp[0] not in self._solved:
            self._solved[vcomp[0]] = super().get_fe_params(cov_re, vcomp, tol)
        return self._solved[vcomp[0]]

    def hessian(self, params: Any) -> tuple[np.ndarray, bool]:
        """A stand-in: the real one is dear, and serves only `bse`, which is not used."""
        return -np.eye(self.k_params), False


def _optimum(model: MixedLM, start: float, thorough: bool) -> tuple[float, np.ndarray, float]:
    """statsmodels' best variance ratio, with its coefficients and log-likelihood."""
    params = MixedLMParams.from_components(np.zeros(model.k_fe), vcomp=np.array([start]))
    fits = []
    for options in _FIRST_TRY + _RETRIES * thorough:
        with contextlib.suppress(np.linalg.LinAlgError):
            fit = model.fit(start_params=params.copy(), reml=True, **options)
            if np.isfinite(fit.llf):
                fits.append(fit)
    if not fits:
        raise np.linalg.LinAlgError("no optimiser reached a finite likelihood")
    # A gain within rounding error is no gain.
    best = next(f for f in fits if f.llf >= max(g.llf for g in fits) - 1e-9)
    return float(best.vcomp[0] / best.scale), best.fe_params, float(best.llf)


def fit_coefficient(
    y: np.ndarray, x: np.ndarray, essay: np.ndarray, position: int, thorough: bool = False
) -> dict[str, Any]:
    """`essay` numbers the groups from 0. With `thorough`, more optimisers get a turn."""
    strata = _Strata(y, x, essay)
    with warnings.catch_warnings(action="ignore"):  # the comparison with lme4 is the real check
        model = _Model(y, x, essay)
        ratio, coefficients, loglik = _optimum(model, strata.best_ratio(), thorough)
    singular = ratio / (1 + ratio) < ZERO_VARIANCE_SHARE
    if singular:
        ratio, coefficients = 0.0, np.linalg.lstsq(x, y, rcond=None)[0]
    _, inverse, _, variance = strata.solve(ratio)
    se = float(np.sqrt(variance * inverse[position, position]))
    df = float(strata.residual_df) if singular else strata.satterthwaite(ratio, position)
    estimate = float(coefficients[position])
    return {
        "estimate": estimate,
        **t_test(estimate, se, df),
        "var_essay": ratio * float(variance),
        "var_residual": float(variance),
        "loglik": loglik,
        "singular": singular,
    }
