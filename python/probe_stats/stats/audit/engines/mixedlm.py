"""Any mixed model that statsmodels' MixedLM can express, fitted by it."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from probe_stats.errors import listed
from probe_stats.messages import Message
from probe_stats.stats.audit.design import Matrices
from probe_stats.stats.audit.engines.likelihood import Factors, Likelihood, local_z
from probe_stats.stats.audit.fit import Coefficients, Covariance, Fit
from probe_stats.stats.audit.standard import Standard, covariance_factor

MAX_SETS = 10_000
MAX_LINKED_EFFECTS = 800
MAX_Z_CELLS = 10_000_000
_RESTARTS = 8


@dataclass(frozen=True)
class Obstacle:
    """Why statsmodels cannot fit a model."""

    reason: str
    too_large: bool = False


def find_obstacle(model: Standard, sets: list[np.ndarray]) -> Obstacle | None:
    """MixedLM loops over independent sets of rows, and holds a dense Z for each."""
    if len(sets) > MAX_SETS:
        reason = Message("audit-many-sets", n=f"{len(sets):,}", limit=f"{MAX_SETS:,}")
        return Obstacle(reason, too_large=True)
    widths = [sum(len(np.unique(b.codes[rows])) * b.width for b in model.blocks) for rows in sets]
    cells = sum(len(rows) * width for rows, width in zip(sets, widths, strict=True))
    if max(widths) > MAX_LINKED_EFFECTS or cells > MAX_Z_CELLS:
        size = {"effects": f"{max(widths):,}", "cells": f"{cells:,}"}
        limits = {"most": MAX_LINKED_EFFECTS, "limit": f"{MAX_Z_CELLS:,}"}
        return Obstacle(Message("audit-many-links", **size, **limits), too_large=True)
    correlated = [block for block in model.blocks if block.width > 1]
    groups = listed(block.label for block in correlated)
    if len(correlated) > 1:
        return Obstacle(Message("audit-many-correlated", n=len(correlated), groups=groups))
    if correlated and correlated[0].n_levels > len(sets):
        return Obstacle(Message("audit-not-outermost", group=groups))
    return None


def fit_statsmodels(
    design: Matrices, model: Standard, sets: list[np.ndarray], thorough: bool = False
) -> Fit:
    """`thorough` adds seeded random starts, for a likelihood with more than one peak."""
    likelihood = Likelihood(model, sets)
    factors = likelihood.optimum(_starts(model, _RESTARTS if thorough else 0))
    if any(factor.shape[1] < len(factor) for factor in factors):
        # MixedLM inverts each covariance, so it cannot stand on the boundary. It gets the model
        # without the zero variances, after a chance to climb away from just inside.
        inside = [covariance_factor(f @ f.T + 1e-3 * np.eye(len(f))) for f in factors]
        climbed, _ = _mixedlm(model, sets, inside, iterations=5)
        if likelihood.at(climbed).deviance < likelihood.at(factors).deviance:
            factors = likelihood.optimum([climbed])
    factors, result = _mixedlm(model, sets, factors, iterations=50)

    to_user = model.y_unit * model.x_map
    covariance = to_user @ likelihood.at(factors).beta_covariance @ to_user.T
    variance = result.scale * model.y_unit**2
    jacobian = np.log(design.root_weights).sum() - model.dof * np.log(model.y_unit)
    return Fit(
        fixed=Coefficients(
            terms=design.terms,
            estimate=model.ols + to_user @ result.fe_params,
            se=np.sqrt(np.diag(covariance)),
            df=likelihood.satterthwaite(factors, to_user),
        ),
        random={
            block.key: Covariance(block.label, variance * (z @ f) @ (z @ f).T, f.shape[1])
            for block, z, f in zip(model.blocks, model.z_maps, factors, strict=True)
        },
        residual_variance=variance,
        loglik=result.llf + jacobian + model.reml * np.linalg.slogdet(model.x_map)[1],
    )


def _starts(model: Standard, restarts: int) -> list[Factors]:
    widths = [block.width for block in model.blocks]
    random = np.random.default_rng(1)
    return [[size * np.eye(k) for k in widths] for size in (1, 0.2)] + [
        [random.lognormal(0, 1.5) * random.normal(size=(k, k)) for k in widths]
        for _ in range(restarts)
    ]


def _mixedlm(
    model: Standard, sets: list[np.ndarray], factors: Factors, iterations: int
) -> tuple[Factors, Any]:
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
        parts = local_z(model, rows)
        for matrices, term in zip(components, single, strict=True):
            matrices.append(parts[term] @ factors[term][:, 0])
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
