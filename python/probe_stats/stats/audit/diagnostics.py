"""Whether a model suits its data, which no agreement between engines can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import chdtr

from probe_stats.stats.audit.design import Matrices, RandomBlock
from probe_stats.stats.audit.fit import Coefficients, Fit, TermKey
from probe_stats.stats.audit.sandwich import cr2
from probe_stats.stats.audit.standard import Standard, covariance_factor, penalised_solver

ENOUGH_CLUSTERS = 10
FEWEST_DF = 4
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


@dataclass(frozen=True)
class Clustered:
    """For each fixed effect: its clustered test, by which factor, and whether its SE parts."""

    tests: Coefficients
    cluster: list[str]
    parts: np.ndarray
    unchecked: dict[str, list[str]]  # by factor, the effects that its groups are too few to check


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
    """The data's departures from a fit. Rows are scaled by the root of their weights."""

    def __init__(self, design: Matrices, model: Standard, fit: Fit) -> None:
        self._model, self._fixed = model, fit.fixed
        self._labels = [fit.random[block.key].group for block in model.blocks]
        self._variance = fit.residual_variance
        self._z = z = model.z(relative_factors(model, fit))
        solver = penalised_solver(z)
        self._marginal = design.y - design.x @ fit.fixed.estimate
        self.spherical = solver.solve(z.T @ self._marginal)
        self.residuals = self._marginal - z @ self.spherical
        self.fitted = (design.y - self.residuals) / design.root_weights + design.offset

        sizes = [block.n_levels * block.width for block in model.blocks]
        self._owner = np.repeat(np.arange(len(sizes)), sizes)
        self._weighted = model.x - z @ solver.solve(z.T @ model.x)  # V⁻¹X
        self._contrasts = model.x_map @ np.linalg.inv(model.x.T @ self._weighted)

    def clustered(self) -> Clustered:
        """By every grouping factor, but for those inside one that has enough levels."""
        fixed, blocks = self._fixed, self._model.blocks
        label = dict(zip((block.key for block in blocks), self._labels, strict=True))
        factors = list({frozenset(block.group): block for block in blocks}.values())
        sizes = np.array([block.n_levels for block in factors])
        inside = np.array([[_nested(a, b) for b in factors] for a in factors])
        inside &= sizes[:, None] > sizes
        chosen = np.flatnonzero(~inside[:, sizes >= ENOUGH_CLUSTERS].any(axis=1))
        names = [label[factors[index].key] for index in chosen]
        found = [self._sandwich(factors[index]) for index in chosen]
        se, df, shown_df, below = map(np.array, zip(*found, strict=True))

        ratio, level = se / fixed.se, 0.05 / se.size
        larger = (ratio > PARTING_RATIO) & (1 - below < level)
        smaller = (ratio < 1 / PARTING_RATIO) & (below < level / 10)
        smaller &= sizes[chosen, None] >= ENOUGH_CLUSTERS
        checked = df > FEWEST_DF - 1e-6
        outermost = checked & ~(inside[np.ix_(chosen, chosen)] @ checked)
        # Shown is an SE that is too large, else an outermost one that can be trusted; the largest.
        best = np.lexsort((np.nan_to_num(se), outermost, larger), axis=0)[-1]
        at = best, np.arange(len(best))
        return Clustered(
            tests=replace(fixed, se=se[at], df=shown_df[at]),
            cluster=[names[index] for index in best],
            parts=(larger | smaller)[at],
            unchecked={
                name: [fixed.terms[term] for term in np.flatnonzero(~row)]
                for name, row in zip(names, checked, strict=True)
                if not row.all()
            },
        )

    def _sandwich(self, cluster: RandomBlock) -> tuple[np.ndarray, ...]:
        """The SEs, the clusters' df, the intervals' df, and the model's chance of a smaller SE.

        What the clusters cannot show keeps the variance that the model gives it: random terms that
        cut across them, and effects that one cluster alone decides.
        """
        fixed, weighted = self._fixed, self._weighted
        across = ~np.array([_nested(block, cluster) for block in self._model.blocks])[self._owner]
        within = self._z[:, np.flatnonzero(~across)]
        found = cr2(
            weighted + within @ (within.T @ weighted),  # X, less what the crossing terms take
            weighted,
            self.residuals + within @ self.spherical[~across],
            cluster.codes,
            self._contrasts,
        )
        total = np.sum(self._contrasts * self._model.x_map, axis=1)
        expected = np.where(found.expected > found.lost, found.expected, np.nan)
        df = np.where(np.isnan(expected), np.nan, found.df)
        variance = found.variance + self._variance * (total - expected).clip(0)
        shown_df = df
        if across.any():  # Satterthwaite's sum, with the model's df for the model's part
            share = found.variance / np.where(variance > 0, variance, np.nan)
            shown_df = 1 / (share**2 / df + (1 - share) ** 2 / fixed.df)
            shown_df = np.minimum(shown_df, np.maximum(df, fixed.df))
        below = chdtr(df, df * found.variance / (self._variance * expected))
        return np.sqrt(variance), df, shown_df, below


def _nested(inner: RandomBlock, outer: RandomBlock) -> bool:
    return len(np.unique(inner.codes * outer.n_levels + outer.codes)) == inner.n_levels
