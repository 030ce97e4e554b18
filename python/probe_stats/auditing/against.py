"""The test of a model against a smaller or a larger one, in both engines.

The likelihood ratio's chi-square p is too small for fixed effects that few groups inform, and too
large for a variance. So added fixed effects get the F test that a term gets, and added variances
get a mixture of chi-squares.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import orth
from scipy.optimize import least_squares
from scipy.special import chdtrc

from probe_stats.auditing.comparison import Fits, fit_both, quantity_of
from probe_stats.auditing.design import build_design
from probe_stats.auditing.diagnostics import (
    covariance_parts,
    exact_fit,
    separated_terms,
    times_covariance,
)
from probe_stats.auditing.engines.elimination import TooLargeError
from probe_stats.auditing.engines.laplace import Laplace
from probe_stats.auditing.engines.linear import Likelihood
from probe_stats.auditing.engines.lme4 import Lme4
from probe_stats.auditing.matrices import ADDED, Matrices, RandomBlock
from probe_stats.auditing.model.formula import with_random_terms
from probe_stats.auditing.model.variables import Model
from probe_stats.core.checks import Comparison, compare, loglik
from probe_stats.core.errors import InputError, quoted


@dataclass(frozen=True)
class Nesting:
    """`df` is the number of parameters that the larger model adds, and `random_df` those in Z.

    `added` are the contrasts of its fixed effects that the smaller model sets to zero, if any.
    """

    smaller: Model
    larger: Model
    df: int
    tests_variances: bool
    random_df: int
    added: np.ndarray | None
    bartlett: float

    @property
    def hypothesis(self) -> str:
        return f"{ADDED} to {self.smaller.formula.text}"


def tested(nestings: Sequence[Nesting], model: Model, design: Matrices) -> Matrices:
    """The design, with a hypothesis for the effects that its model adds to each smaller one."""
    larger = (own for own in nestings if own.larger.formula == model.formula)
    added = {own.hypothesis: own.added for own in larger if own.added is not None}
    return replace(design, hypotheses=added | design.hypotheses)


def nest(model: Model, design: Matrices, other: Model) -> Nesting:
    """The two models in order, by ML unless their fixed effects are the same."""
    theirs, shown = build_design(other), quoted(other.formula.text, 100)
    if not (np.allclose(design.y, theirs.y) and np.allclose(design.offset, theirs.offset)):
        raise InputError("audit-against-response", formula=shown)
    probes = np.random.default_rng(1).normal(size=(len(design.y), 3))
    spans = [
        (own.x, np.column_stack([part.ravel() for _, part in covariance_parts(own.blocks, probes)]))
        for own in (design, theirs)
    ]
    models, designs = [model, other], [design, theirs]
    if sum(part.shape[1] for part in spans[0]) > sum(part.shape[1] for part in spans[1]):
        spans, models, designs = spans[::-1], models[::-1], designs[::-1]
    added = [_rank(large) - _rank(small) for small, large in zip(*spans, strict=True)]
    within = [_rank(np.hstack(two)) == _rank(two[1]) for two in zip(*spans, strict=True)]
    if any(block.structured for block in designs[1].blocks):
        within[1] = _can_imitate(designs[1].blocks, designs[0].blocks, probes)
    if not all(within):
        raise InputError("audit-against-not-nested", formula=shown)
    if not sum(added):
        raise InputError("audit-against-same", formula=shown)
    # A restricted likelihood depends on the very columns, and not only on what they span.
    same = design.x.shape == theirs.x.shape and {*design.terms} == {*theirs.terms}
    smaller, larger = (replace(own, reml=model.reml and same) for own in models)
    # With the same effects, only correlations or the equality of variances are tested.
    effects = [{(b.key[0], name) for b in own.blocks for name in b.names} for own in designs]
    boundary = added[1] > 0 and effects[0] != effects[1]
    contrasts = _added_contrasts(designs[0], designs[1], added[0]) if added[0] else None
    bartlett = 1 if boundary else min(map(_bartlett, designs[1].blocks))
    return Nesting(smaller, larger, sum(added), boundary, added[1], contrasts, bartlett)


def _added_contrasts(smaller: Matrices, larger: Matrices, count: int) -> np.ndarray:
    basis, triangle = np.linalg.qr(larger.x)
    shared = np.linalg.qr(smaller.x)[0].T @ basis
    return np.linalg.svd(shared)[2][-count:] @ triangle


def _bartlett(block: RandomBlock) -> float:
    """Bartlett's factor for a test of the correlations of a term's effects, from few groups."""
    return max(1 - (block.width > 1) * (2 * block.width + 5) / (6 * (block.n_levels - 1)), 0.25)


def _can_imitate(
    larger: Sequence[RandomBlock], smaller: Sequence[RandomBlock], probes: np.ndarray
) -> bool:
    """Whether structured terms and others can give a covariance of y that `smaller` gives."""
    random, target = np.random.default_rng(2), probes.copy()
    for block in smaller:
        scales = np.sqrt(np.mean(block.values**2, axis=0))
        factor = random.normal(size=(block.width, block.width)) / scales[:, None]
        covariance = block.structured.covariance() if block.structured else factor @ factor.T
        target += times_covariance(block, covariance, probes)
    others = covariance_parts([block for block in larger if not block.structured], probes)
    linear = np.column_stack([part.ravel() for _, part in others])
    basis = orth(linear / np.linalg.norm(linear, axis=0), 1e-9)
    terms = [(block, block.structured) for block in larger if block.structured]
    ends = np.cumsum([block.n_parameters for block, _ in terms])

    def left(place: np.ndarray) -> np.ndarray:
        rest = target.copy()
        for (block, term), own in zip(terms, np.split(place, ends[:-1]), strict=True):
            rest -= times_covariance(block, replace(term, place=own).covariance(), probes)
        return (rest.ravel() - basis @ (basis.T @ rest.ravel())) / np.linalg.norm(target)

    starts = random.uniform(0.2, 1.3, (6, ends[-1]))
    fits = (least_squares(left, start, gtol=1e-15, max_nfev=100) for start in starts)
    return any(fit.cost < 1e-12 for fit in fits)


def _rank(columns: np.ndarray) -> int:
    return int(np.linalg.matrix_rank(columns / np.linalg.norm(columns, axis=0).clip(1e-300), 1e-9))


def ratio_tests(nestings: Sequence[Nesting], given: Fits, shown: Fits) -> Comparison:
    """A row for each. `given` are the fits of the shared model, and `shown` those in the tables.

    They differ if quadrature replaced the Laplace approximation. No model is fitted twice.
    """
    known = {(given.model.formula, given.model.reml): given}

    def fitted(own: Model) -> Fits:
        if (key := (own.formula, own.reml)) not in known:
            design = tested(nestings, own, build_design(own))
            if exact_fit(design) is not None:
                raise InputError("audit-against-exact", formula=quoted(own.formula.text, 100))
            known[key] = fit_both(own, design)
        return known[key]

    tests = (_ratio_test(own, n, fitted, shown) for n, own in enumerate(nestings, 1))
    return sum(tests, Comparison())


def _ratio_test(
    nesting: Nesting, number: int, fitted: Callable[[Model], Fits], shown: Fits
) -> Comparison:
    def logliks(own: Model) -> tuple[float, float]:
        if not own.formula.random:
            return _without_random_terms(own, nesting.larger)
        found = fitted(own)
        return found.first.loglik, found.second.loglik if found.second else math.nan

    smaller, larger = nesting.smaller, nesting.larger
    figures = {"loglik_smaller": logliks(smaller), "loglik_larger": logliks(larger)}
    chisq, second = (2 * np.diff([*figures.values()], axis=0)[0]).clip(0)
    tests = {}
    if nesting.added is not None:
        is_shown = nesting.hypothesis in shown.design.hypotheses
        fits = shown if is_shown else fitted(replace(larger, reml=shown.model.reml))
        tests["F"] = math.nan if fits.separated else fits.tests[1][nesting.hypothesis].test.p_value
    if nesting.random_df:
        if nesting.added is not None:
            formula = with_random_terms(larger.formula, smaller.formula)
            figures["loglik_middle"] = logliks(replace(larger, formula=formula))
        without = figures.get("loglik_middle", figures["loglik_smaller"])
        gain = 2 * (figures["loglik_larger"][0] - without[0])
        name = "mixture" if nesting.tests_variances else "Bartlett"
        tests[name] = variance_p(gain * nesting.bartlett, nesting.random_df, name == "mixture")
    in_r, in_python = ({name: two[engine] for name, two in figures.items()} for engine in (0, 1))
    row = {
        "smaller": smaller.formula.text,
        "larger": larger.formula.text,
        "method": "REML" if larger.reml else "ML",
        "chisq": chisq,
        "df": nesting.df,
        "p_value": np.minimum(len(tests) * np.min(list(tests.values())), 1),
        "chisq_statsmodels": second,
        "boundary": nesting.tests_variances,
        "test": "Bonferroni" if len(tests) > 1 else next(iter(tests)),
        "p_value_lme4": chdtrc(nesting.df, chisq),
    }
    which = " model" + f" of test {number}" * (number > 1)
    return compare(
        [row | in_r],
        [in_python],
        [],
        {} if np.isnan([*figures.values()]).any() else dict.fromkeys(figures, loglik),
        name=lambda name, _: quantity_of("loglik", name.replace("loglik_", "the ") + which),
    )


def variance_p(chisq: float, df: int, boundary: bool) -> float:
    """Stram and Lee's (1994) mixture for one random effect. For several, it is an upper bound."""
    if chisq < 1e-8:
        return 1
    fewer = chdtrc(df - 1, chisq) if df > 1 else 0
    return (fewer + chdtrc(df, chisq)) / 2 if boundary else chdtrc(df, chisq)


def _without_random_terms(model: Model, larger: Model) -> tuple[float, float]:
    """R fits a plain regression. Python holds a random term at zero, which needs no quadrature."""
    block, family = build_design(larger).blocks[0], model.family and replace(model.family, nodes=1)
    design, second = replace(build_design(model), blocks=(block,), family=family), math.nan
    if not separated_terms(design):
        with suppress(TooLargeError, np.linalg.LinAlgError), np.errstate(all="ignore"):
            engine = Laplace(design) if family else Likelihood(design)
            second = engine.maximise([[np.zeros((block.width, 0))]]).as_fit("", design).loglik
    return Lme4(model).plain_loglik(), second
