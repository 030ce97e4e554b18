"""Any mixed model that statsmodels' MixedLM can express, fitted by it."""

import warnings
from typing import Any, TypeAlias

import numpy as np

from probe_stats.auditing.engines.search import Parameters
from probe_stats.auditing.standard import Standard, covariance_factor

MAX_SETS = 10_000
MAX_LINKED_EFFECTS = 800
MAX_Z_CELLS = 10_000_000
Results: TypeAlias = Any


def can_fit(model: Standard, sets: list[np.ndarray]) -> bool:
    """MixedLM loops over independent sets of rows, and holds a dense Z for each.

    It has one term of correlated effects at most, and all other factors must be nested in that one.
    """
    correlated = [block.n_levels for block in model.blocks if block.width > 1]
    if any(block.structured for block in model.blocks):
        return False
    if len(sets) > MAX_SETS or correlated not in ([], [len(sets)]):
        return False
    widths = [sum(len(np.unique(b.codes[rows])) * b.width for b in model.blocks) for rows in sets]
    cells = sum(len(rows) * width for rows, width in zip(sets, widths, strict=True))
    return max(widths) <= MAX_LINKED_EFFECTS and cells <= MAX_Z_CELLS


def climb(
    model: Standard, sets: list[np.ndarray], factors: Parameters, iterations: int
) -> tuple[Parameters, Results]:
    """MixedLM's optimum, reached from `factors`.

    Each term's effects are multiplied by its factor, so the start is the identity, and tiny
    variances stay clear of the threshold under which MixedLM takes a covariance for singular.
    """
    from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec  # loads while R fits

    correlated = [term for term, factor in enumerate(factors) if factor.shape[1] > 1]
    single = [term for term, factor in enumerate(factors) if factor.shape[1] == 1]
    groups = np.empty(len(model.y), dtype=int)
    components: list[list[np.ndarray]] = [[] for _ in single]
    for number, rows in enumerate(sets):
        groups[rows] = number
        for matrices, term in zip(components, single, strict=True):
            block = model.blocks[term]
            members = block.codes[rows, None] == np.unique(block.codes[rows])
            matrices.append(members * (block.values[rows] @ factors[term]))
    slopes = None if single else np.zeros((len(groups), 1))  # MixedLM needs some random effect
    for term in correlated:
        slopes = model.blocks[term].values @ factors[term]
    mixed = MixedLM(
        model.y,
        model.x,
        groups,
        exog_re=slopes,
        exog_vc=VCSpec([f"term{term}" for term in single], [[] for _ in single], components),
    )
    # The joint Hessian is slow, can be singular, and only feeds `bse`, which is not lme4's SE.
    mixed.hessian = lambda params: (-np.eye(params.k_tot), False)
    with warnings.catch_warnings(action="ignore"):  # convergence is judged by the comparison
        result = mixed.fit(reml=model.reml, method="bfgs", gtol=1e-8, maxiter=iterations)
        result.llf  # noqa: B018 - computed on first use, which may warn
    found = list(factors)
    for term, variance in zip(single, result.vcomp, strict=True):
        found[term] = factors[term] * np.sqrt(variance / result.scale)
    for term in correlated:
        found[term] = factors[term] @ covariance_factor(result.cov_re_unscaled)
    return found, result
