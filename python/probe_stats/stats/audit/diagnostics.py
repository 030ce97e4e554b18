"""Whether a model suits its data, which no agreement between engines can show."""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np
from scipy import sparse
from scipy.special import chdtr

from probe_stats.stats.audit.design import Design, RandomBlock
from probe_stats.stats.audit.fit import Fit, TermKey
from probe_stats.stats.audit.standard import Standard, covariance_factor, penalised_solver

ENOUGH_CLUSTERS = 10
PARTING_RATIO = 1.2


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


def find_confounding(model: Standard) -> Confounding:
    """The covariance of y is linear in the variances; look for a dependence among its parts.

    Each part is seen through its product with a few seeded random vectors.
    """
    probes = np.random.default_rng(1).normal(size=(len(model.y), 3))

    def beside_x(columns: np.ndarray) -> np.ndarray:
        return columns - model.x @ (model.x.T @ columns) / len(columns)

    def null_space(restricted: bool) -> tuple[list[TermKey | None], np.ndarray]:
        seen = beside_x(probes) if restricted else probes
        owners: list[TermKey | None] = [None]
        parts = [seen]
        for block in model.blocks:
            zs = [replace(block, values=column[:, None]).matrix() for column in block.values.T]
            for a, b in combinations_with_replacement(zs, 2):
                owners.append(block.key)
                parts.append(a @ (b.T @ seen) + b @ (a.T @ seen))
        columns = np.column_stack([(beside_x(p) if restricted else p).ravel() for p in parts])
        values, vectors = np.linalg.eigh(columns.T @ columns)
        return owners, vectors[:, values < 1e-13 * values[-1]]

    owners, flat = null_space(model.reml)
    involved = {owner for owner, row in zip(owners, flat, strict=True) if row @ row > 1e-10}
    return Confounding(
        terms=frozenset(filter(None, involved)),
        residual=None in involved,
        standard_errors=bool(involved) and null_space(False)[1].shape[1] < flat.shape[1],
    )


@dataclass(frozen=True)
class Clustered:
    """For each fixed effect: the SE, the factor it is clustered by, and whether it parts."""

    se: np.ndarray
    cluster: list[str]
    parts: np.ndarray
    few_clusters: bool


class Residuals:
    """The data's departures from a fit. Rows are scaled by the root of their weights."""

    def __init__(self, design: Design, model: Standard, fit: Fit) -> None:
        self._model, self._se = model, fit.fixed.se
        self._labels = [fit.random[block.key].group for block in model.blocks]
        self._variance = fit.residual_variance
        factors = []
        for block, z_map in zip(model.blocks, model.z_maps, strict=True):
            back = np.linalg.inv(z_map)
            relative = back @ fit.random[block.key].matrix @ back.T / self._variance
            factors.append(covariance_factor(relative))
        self._z = z = model.z(factors)
        solver = penalised_solver(z)
        self._marginal = design.y - design.x @ fit.fixed.estimate
        self._spherical = solver.solve(z.T @ self._marginal)
        self.residuals = self._marginal - z @ self._spherical
        self.fitted = (design.y - self.residuals) / design.root_weights + design.offset

        sizes = [block.n_levels * block.width for block in model.blocks]
        self._owner = np.repeat(np.arange(len(sizes)), sizes)
        self.random_effects = {
            f"{label}: {name}": column
            for term, (block, label) in enumerate(zip(model.blocks, self._labels, strict=True))
            for name, column in zip(
                block.names,
                model.z_maps[term]
                @ factors[term]
                @ self._spherical[self._owner == term].reshape(-1, block.width).T,
                strict=True,
            )
        }
        weighted = model.x - z @ solver.solve(z.T @ model.x)  # V⁻¹X
        self._bread = np.linalg.inv(model.x.T @ weighted)
        self._influence = weighted @ self._bread @ model.x_map.T  # estimates = influence' y

    def clustered(self) -> Clustered:
        """By each outermost factor that has enough levels; the largest SE is kept."""
        blocks = self._model.blocks
        enough = [block for block in blocks if block.n_levels >= ENOUGH_CLUSTERS]
        chosen = [
            block
            for block in enough
            if not any(o.n_levels < block.n_levels and _nested(block, o) for o in enough)
        ] or [max(blocks, key=lambda block: block.n_levels)]
        chosen = list({frozenset(block.group): block for block in chosen}.values())
        ses, freedoms = map(np.array, zip(*map(self._sandwich, chosen), strict=True))
        best = np.nan_to_num(ses).argmax(axis=0)
        se, freedom = (values[best, np.arange(len(best))] for values in (ses, freedoms))
        # Under the model, ratio² is roughly chi-squared over its df; few clusters part by chance.
        ratio = se / self._se
        below, level = chdtr(freedom, freedom * ratio**2), 0.05 / len(se)
        larger = (ratio > PARTING_RATIO) & (1 - below < level)
        smaller = (ratio < 1 / PARTING_RATIO) & (below < level / 10) & bool(enough)
        label = dict(zip((block.key for block in blocks), self._labels, strict=True))
        return Clustered(se, [label[chosen[i].key] for i in best], larger | smaller, not enough)

    def _sandwich(self, cluster: RandomBlock) -> tuple[np.ndarray, np.ndarray]:
        """The SEs, and their effective degrees of freedom.

        Random terms that cut across the clusters keep the variance that the model gives them. The
        rest is estimated from the clusters' scores, and scaled to be unbiased under the model.
        """
        model, influence = self._model, self._influence
        across = ~np.array([_nested(block, cluster) for block in model.blocks])[self._owner]
        z = self._z[:, np.flatnonzero(across)]
        within = self._z[:, np.flatnonzero(~across)]
        members = sparse.csr_array(replace(cluster, values=np.ones((z.shape[0], 1))).matrix().T)
        scores = members @ (influence * (self._marginal - z @ self._spherical[across])[:, None])
        modelled = np.sum((z.T @ influence) ** 2, axis=0)
        # Each cluster's share of the model's variance, and what fitting X takes from its score.
        shares = members @ (influence * (influence + within @ (within.T @ influence)))
        absorbed = np.empty_like(shares)
        for term, column in enumerate(influence.T):
            if across.any():  # as for a weighted mean of the clusters
                absorbed[:, term] = shares[:, term] ** 2 / shares[:, term].sum()
            else:
                own = members @ (model.x * column[:, None])
                absorbed[:, term] = np.sum(own @ self._bread * own, axis=1)
        total, expected = shares.sum(axis=0), (shares - absorbed).sum(axis=0)
        expected[expected < 1e-6 * total] = np.nan  # one cluster alone decides the estimate
        variance = np.sum(scores**2, axis=0) * total / expected + self._variance * modelled
        freedom = (total + modelled) ** 2 / np.sum(shares**2, axis=0) * expected / total
        return np.sqrt(variance), freedom


def _nested(inner: RandomBlock, outer: RandomBlock) -> bool:
    return len(np.unique(inner.codes * outer.n_levels + outer.codes)) == inner.n_levels
