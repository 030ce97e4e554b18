"""Tests that hold when the model lacks a random slope, or rests on few groups.

Each hypothesis has lme4's test, and a cluster-robust one for each grouping factor. The audit
reports the one with the widest 95% interval. A test of the model would not do to choose between
them: with few groups, it misses most wrong models.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import chdtr, chdtri, fdtri

from probe_stats.auditing.diagnostics import Residuals
from probe_stats.auditing.fit import Fit, Omnibus
from probe_stats.auditing.matrices import Matrices, RandomBlock
from probe_stats.auditing.sandwich import cr2
from probe_stats.core.checks import Row
from probe_stats.core.intervals import t_test

LME4, CLUSTERED = "lme4", "clustered"
ENOUGH_CLUSTERS = 10
PARTING_RATIO = 1.2
_SAME_WIDTH = 1 + 1e-3


@dataclass(frozen=True)
class Spread:
    """The variance of a hypothesis's estimates, as a `ratio` to the model's.

    An F test of several contrasts has Box's `num_df`, and `df` for each of those.
    """

    groups: tuple[str, ...]  # none for the model's own
    ratio: float
    num_df: float
    df: float
    cluster_df: float = np.nan  # without the part that the model supplies
    chance: float = np.nan  # of so large a ratio, if the model is right

    @property
    def width(self) -> float:
        """The model's F that is significant at 5%."""
        if np.isinf(self.df):
            return self.ratio * chdtri(self.num_df, 0.05) / self.num_df
        return self.ratio * fdtri(self.num_df, self.num_df * self.df, 0.95)


@dataclass(frozen=True)
class Clustered:
    """One hypothesis: lme4's test, and the spread by each factor whose groups can show one."""

    model: Omnibus
    spreads: list[Spread]

    @property
    def widest(self) -> Spread | None:
        return max(self.spreads, key=lambda spread: spread.width, default=None)

    @property
    def reported(self) -> Spread:
        own = Spread((), 1, self.model.num_df, self.model.den_df / self.model.num_df)
        return self.widest if self.widest and self.widest.width > own.width * _SAME_WIDTH else own

    @property
    def method(self) -> str:
        return CLUSTERED if self.reported.groups else LME4

    @property
    def test(self) -> Omnibus:
        spread = self.reported
        return Omnibus(spread.num_df, spread.num_df * spread.df, self.model.f / spread.ratio)

    def parting(self, effects: int) -> Spread | None:
        """The largest SE that chance does not explain, among the model's `effects` effects."""
        level = 0.05 / (effects * max(sum(len(own.groups) == 1 for own in self.spreads), 1))
        found = [s for s in self.spreads if s.ratio > PARTING_RATIO**2 and s.chance < level]
        return max(found, key=lambda spread: spread.ratio, default=None)

    def effect_row(self, estimate: float, se: float) -> Row:
        """The test that comes first, and the widest clustered one, from lme4's estimate and SE."""
        first, widest = self.reported, self.widest or Spread((), np.nan, 1, np.nan)
        return {
            **t_test(estimate, se * first.ratio**0.5, first.df),
            **t_test(estimate, se * widest.ratio**0.5, widest.df, "_clustered"),
            "method": self.method,
            "cluster": " + ".join(widest.groups) or None,
        }

    def term_row(self) -> Row:
        cluster = " + ".join(self.reported.groups) or None
        return (
            self.test.row() | self.model.row("_lme4") | {"method": self.method, "cluster": cluster}
        )


def clustered_tests(
    design: Matrices, fit: Fit, residuals: Residuals
) -> tuple[list[Clustered], dict[str, Clustered]]:
    """Those of the fixed effects and then of their combinations, and those of the hypotheses."""
    terms, x_map = dict(zip(design.hypotheses, fit.anova, strict=False)), design.standard.x_map
    tests = [
        Omnibus(1, df, f)
        for own in (fit.fixed, fit.combined)
        for df, f in zip(own.df, (own.estimate / own.se) ** 2, strict=True)
    ]
    count, tests = len(tests), [*tests, *terms.values()]
    single = np.vstack([x_map, design.combinations[1] @ x_map])
    rows = [*single[:, None], *(design.hypotheses[term] @ x_map for term in terms)]
    contrasts = np.vstack([_whitened(own, residuals.bread) for own in rows])
    factors = _factors(design)
    columns = [list(_spreads(block, fit, residuals, contrasts, tests)) for block in factors]
    outermost = [not any(_inside(a, b) for b in factors) for a in factors]
    found = []
    for test, spreads in zip(tests, zip(*columns, strict=True), strict=True):
        crossed = [s for s, outer in zip(spreads, outermost, strict=True) if s and outer]
        found.append(Clustered(test, [*filter(None, spreads), *_added(crossed)]))
    return found[:count], dict(zip(terms, found[count:], strict=True))


def _whitened(rows: np.ndarray, bread: np.ndarray) -> np.ndarray:
    """The same hypothesis, as contrasts that the model takes for independent, of variance 1."""
    basis = np.linalg.qr(rows.T)[0].T
    return np.linalg.solve(np.linalg.cholesky(basis @ bread @ basis.T), basis) @ bread


def _factors(design: Matrices) -> list[RandomBlock]:
    """Every grouping factor, but for those inside one that has enough levels."""
    factors = {frozenset(block.group): block for block in design.blocks}.values()
    large = [block for block in factors if block.n_levels >= ENOUGH_CLUSTERS]
    return [a for a in factors if not any(_inside(a, b) for b in large)]


def _spreads(
    cluster: RandomBlock,
    fit: Fit,
    residuals: Residuals,
    contrasts: np.ndarray,
    tests: list[Omnibus],
) -> Iterator[Spread | None]:
    """What the clusters cannot show keeps the variance that the model gives it.

    That is random terms that cut across them, and effects that one cluster alone decides.
    """
    across = np.array([not _nested(block, cluster) for block in residuals.blocks])
    x, left = residuals.without(across)
    found = cr2(x, residuals.weighted, left / fit.residual_variance**0.5, cluster.codes, contrasts)
    ends = np.cumsum([0, *(int(test.num_df) for test in tests)])
    for test, (start, end) in zip(tests, pairwise(ends), strict=True):
        scores, expected = found.scores[:, start:end], found.expected[start:end]
        if expected.sum() <= found.lost[start:end].sum() + 1e-12:
            yield None
            continue
        covariance = scores.T @ scores + np.diag((1 - expected).clip(0))
        seen, total = np.sum(scores**2), max(np.trace(covariance), 1e-150)
        df = own = expected.sum() ** 2 / np.nansum(expected**2 / found.df[start:end]) / test.num_df
        if across.any():  # Satterthwaite's sum, with the model's df for the model's part
            share, rest = seen / total, test.den_df / test.num_df
            df = min(1 / max(share**2 / own + (1 - share) ** 2 / rest, 1e-12), max(own, rest))
        yield Spread(
            groups=(fit.random[cluster.key].group,),
            ratio=total / test.num_df,
            num_df=max(total**2 / max(np.sum(covariance**2), 1e-300), 1),
            df=df,
            cluster_df=own,
            chance=1 - chdtr(own, own * seen / expected.sum()),
        )


def _added(crossed: list[Spread]) -> Iterator[Spread]:
    """An effect may vary by subject and by item at once, so what each adds is summed."""
    if len(over := [spread for spread in crossed if spread.ratio > _SAME_WIDTH]) > 1:
        ratio = 1 + sum(spread.ratio - 1 for spread in over)
        yield Spread(
            groups=tuple(spread.groups[0] for spread in over),
            ratio=ratio,
            num_df=min(spread.num_df for spread in over),
            df=ratio**2 / sum(spread.ratio**2 / spread.df for spread in over),
        )


def _nested(inner: RandomBlock, outer: RandomBlock) -> bool:
    return len(np.unique(inner.codes * outer.n_levels + outer.codes)) == inner.n_levels


def _inside(inner: RandomBlock, outer: RandomBlock) -> bool:
    return inner.n_levels > outer.n_levels and _nested(inner, outer)
