"""The likelihood-ratio test of a model against a smaller or a larger one, in both engines."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg import orth
from scipy.optimize import least_squares
from scipy.special import chdtrc

from probe_stats.errors import InputError, quoted
from probe_stats.messages import Message
from probe_stats.stats.audit.comparison import quantity_of
from probe_stats.stats.audit.design import Matrices, RandomBlock, build_design
from probe_stats.stats.audit.diagnostics import covariance_parts, exact_fit, times_covariance
from probe_stats.stats.audit.engines.both import Fits, fit_both
from probe_stats.stats.audit.engines.elimination import TooLargeError
from probe_stats.stats.audit.engines.lme4 import Lme4
from probe_stats.stats.audit.engines.second import QUICK, SecondEngine
from probe_stats.stats.audit.generalised import separated_terms
from probe_stats.stats.audit.model.formula import Formula
from probe_stats.stats.audit.model.variables import Model
from probe_stats.stats.audit.notes import about_few_groups
from probe_stats.stats.audit.standard import standardise
from probe_stats.stats.checks import AGREE, DISAGREE, UNCHECKED, Check, loglik_check

COLUMNS = [
    *("smaller", "larger", "method", "loglik_smaller", "loglik_larger", "chisq", "df", "p_value"),
    *("chisq_statsmodels", "boundary", "check"),
]


@dataclass(frozen=True)
class Nesting:
    """`df` is the number of parameters that the larger model adds."""

    smaller: Model
    larger: Model
    df: int
    tests_variances: bool
    notes: list[str]


def nest(model: Model, design: Matrices, formula: Formula) -> Nesting:
    """The two models in order, by ML unless their fixed effects are the same."""
    other = replace(model, formula=formula)
    theirs, shown = build_design(other), quoted(formula.text, 100)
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
    notes = [*about_few_groups("audit-against-few-groups", designs[1], designs[0].terms)]
    # With the same effects, only correlations or the equality of variances are tested.
    effects = [{(b.key[0], name) for b in own.blocks for name in b.names} for own in designs]
    boundary = added[1] > 0 and effects[0] != effects[1]
    notes += [Message("audit-against-boundary")] * boundary
    return Nesting(smaller, larger, sum(added), boundary, notes)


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


def ratio_test(nesting: Nesting, model: Model, fits: Fits) -> tuple[dict[str, Any], list[Check]]:
    """The row and its checks. `fits` are those of `model`, which may be one of the two."""
    models, logliks = (nesting.smaller, nesting.larger), []
    for own in models:
        known = own.formula == model.formula and own.reml == model.reml
        if not own.formula.random:
            logliks.append(_without_random_terms(own, nesting.larger))
            continue
        found = fits if known else _fitted(own)
        logliks.append((found.first.loglik, found.second.loglik if found.second else math.nan))
    chisq, second = (2 * np.diff(logliks, axis=0)[0]).clip(0)
    names = ("smaller", "larger")
    checks = [
        replace(loglik_check(*two), quantity=quantity_of("loglik", f"the {name} model"))
        for name, two in zip(names, logliks, strict=True)
        if not math.isnan(second)
    ]
    verdict = AGREE if all(check.ok for check in checks) else DISAGREE
    row = {name: own.formula.text for name, own in zip(names, models, strict=True)}
    return row | {
        "method": "REML" if nesting.larger.reml else "ML",
        "loglik_smaller": logliks[0][0],
        "loglik_larger": logliks[1][0],
        "chisq": chisq,
        "df": nesting.df,
        "p_value": chdtrc(nesting.df, chisq),
        "chisq_statsmodels": second,
        "boundary": nesting.tests_variances,
        "check": verdict if checks else UNCHECKED,
    }, checks


def _fitted(model: Model) -> Fits:
    design = build_design(model)
    standard = standardise(design)
    if not design.family and exact_fit(standard) is not None:
        raise InputError("audit-against-exact", formula=quoted(model.formula.text, 100))
    return fit_both(model, design, standard)


def _without_random_terms(model: Model, larger: Model) -> tuple[float, float]:
    """R fits a plain regression. Python holds the larger model's random terms at zero."""
    design = replace(build_design(model), blocks=build_design(larger).blocks[:1])
    second = math.nan
    if not (design.family and separated_terms(design)):
        with suppress(TooLargeError, np.linalg.LinAlgError), np.errstate(all="ignore"):
            second = SecondEngine(design, standardise(design)).fit(QUICK, zero=True).loglik
    return Lme4(model).plain_loglik(), second
