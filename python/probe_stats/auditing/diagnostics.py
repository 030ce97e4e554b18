"""Whether a model suits its data, which no agreement between engines can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np
from scipy import sparse

from probe_stats.auditing.design import Matrices, RandomBlock
from probe_stats.auditing.engines.families import Response
from probe_stats.auditing.fit import Fit, TermKey
from probe_stats.auditing.standard import Standard, covariance_factor, penalised_solver


def exact_fit(model: Standard) -> np.ndarray | None:
    """The fixed effects, if they and the random effects leave no residual at all."""
    if model.y_unit <= 1e-13 * np.linalg.norm(np.linalg.solve(model.x_map, model.ols)):
        return model.ols
    z = model.z([1e4 * np.eye(block.width) for block in model.blocks])  # all but unpenalised
    if z.shape[1] >= len(model.y):
        return None
    xy = np.column_stack([model.x, model.y])
    left = xy - z @ penalised_solver(z).solve(z.T @ xy)
    cross = xy.T @ left
    beta = np.linalg.lstsq(cross[:-1, :-1], cross[:-1, -1], rcond=None)[0]
    if np.mean((left[:, -1] - left[:, :-1] @ beta) ** 2) > 1e-13:
        return None
    return model.ols + model.y_unit * model.x_map @ beta


@dataclass(frozen=True)
class Confounding:
    """Variances that can trade off against each other and leave the likelihood as it is."""

    terms: frozenset[TermKey]
    residual: bool
    standard_errors: bool  # they change as the variances do


def times_covariance(block: RandomBlock, covariance: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """The term's part of the covariance of y, times `probes`."""
    return replace(block, values=block.values @ covariance).matrix() @ (block.matrix().T @ probes)


def covariance_parts(
    blocks: Sequence[RandomBlock], probes: np.ndarray
) -> Iterator[tuple[TermKey | None, np.ndarray]]:
    """What each variance and covariance multiplies, times `probes`. The residual's comes first."""
    yield None, probes
    for block in blocks:
        if term := block.structured:  # not linear: its directions at a point that is not special
            for half in term.slopes() @ term.factor().T:
                yield (
                    block.key,
                    times_covariance(block, (half + half.T) / np.linalg.norm(half), probes),
                )
            continue
        zs = [replace(block, values=column[:, None]).matrix() for column in block.values.T]
        for a, b in combinations_with_replacement(zs, 2):
            yield block.key, a @ (b.T @ probes) + b @ (a.T @ probes)


def find_confounding(model: Standard, design: Matrices) -> Confounding:
    """The covariance of y is linear in the variances; look for a dependence among its parts.

    Each part is seen through its product with a few seeded random vectors.
    """
    probes = np.random.default_rng(1).normal(size=(len(model.y), 3))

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


def random_effects(model: Standard, fit: Fit, spherical: np.ndarray) -> dict[str, np.ndarray]:
    """By group and name, from effects of variance 1 that go with `relative_factors`."""
    found: dict[str, np.ndarray] = {}
    for block, z_map, factor in zip(
        model.blocks, model.z_maps, relative_factors(model, fit), strict=True
    ):
        own, spherical = np.split(spherical, [block.n_levels * block.width])
        columns = z_map @ factor @ own.reshape(-1, block.width).T[: factor.shape[1]]
        names = [f"{fit.random[block.key].group}: {name}" for name in block.names]
        found |= dict(zip(names, columns, strict=True))
    return found


class Residuals:
    """The data's departures from a fit. Rows are scaled by the root of their weights.

    A GLMM is taken as the linear model of its working response at its linear `predictor`, which
    makes these Pearson's residuals.
    """

    def __init__(
        self, design: Matrices, model: Standard, fit: Fit, predictor: np.ndarray | None = None
    ) -> None:
        root, y = np.ones(len(design.y)), design.y
        if predictor is not None:
            rows = Response(design).rows(predictor)
            root = np.sqrt(rows.expected.clip(1e-300))
            y = predictor - design.offset + rows.score / root**2
        self.blocks, x = model.blocks, model.x * root[:, None]
        self._z = z = sparse.csr_array(model.z(relative_factors(model, fit)) * root[:, None])
        solver = penalised_solver(z)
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
