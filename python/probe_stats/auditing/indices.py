"""The ICC, R², AIC and BIC of a fit. R/audit_indices.R is its R twin.

The variances are those of Nakagawa, Johnson and Schielzeth (2017). A random term counts with the
variance that it adds to a row, on average, which allows for random slopes (Johnson 2014).
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from probe_stats.auditing.matrices import Matrices

Indices = dict[tuple[str, frozenset[str]], float]  # by name, and by group for a part of the ICC
CRITERIA = ("aic", "bic")
_LATENT = {"logit": np.pi**2 / 3, "probit": 1, "cloglog": np.pi**2 / 6}


def fit_indices(
    design: Matrices,
    beta: np.ndarray,
    factors: Sequence[np.ndarray],
    variance: float,
    loglik: float,
) -> Indices:
    """`factors` are those of the random terms' covariances, in the user's units."""
    n, family, root = len(design.y), design.family, design.root_weights
    groups, residual = defaultdict[frozenset[str], float](float), _row_variance(design, variance)
    for block, factor in zip(design.blocks, factors, strict=True):
        added = np.sum((block.values / root[:, None] @ factor) ** 2) / n
        if family and block.n_levels == n:  # an effect for each row is overdispersion
            residual += added
        else:
            groups[frozenset(block.group)] += added
    fixed, random = np.var(design.x @ beta / root, ddof=1), sum(groups.values())
    count = len(beta) + sum(block.n_parameters for block in design.blocks)
    count += not family or family.size is not None
    parts = {frozenset[str](): random} | (groups if len(groups) > 1 else {})
    whole = {
        "r2_marginal": fixed / (fixed + random + residual),
        "r2_conditional": (fixed + random) / (fixed + random + residual),
        "aic": 2 * count - 2 * loglik,
        "bic": np.log(n) * count - 2 * loglik,
    }
    icc = {("icc", group): own / (random + residual) for group, own in parts.items()}
    return icc | {(name, frozenset()): value for name, value in whole.items()}


def _row_variance(design: Matrices, variance: float) -> float:
    """On the link's scale: that of one trial, or for counts the lognormal one at their mean."""
    if not (family := design.family):
        return variance * float(np.mean(design.root_weights**-2))
    if family.link in _LATENT:
        return _LATENT[family.link]
    return np.log1p(1 / np.average(design.y, weights=design.counts) + 1 / (family.size or np.inf))
