"""A saved fit's own figures, against its data and against the optimum."""

import math
from dataclasses import replace

import numpy as np

from probe_stats.auditing.comparison import SHORT_OF_OPTIMUM, quantity_of
from probe_stats.auditing.fit import Fit
from probe_stats.auditing.model.saved import Figures
from probe_stats.auditing.model.variables import Family
from probe_stats.core.checks import TOLERANCE, Check, loglik_check
from probe_stats.core.messages import Message

# glmer's defaults find the random effects' mode only roughly, which moved a log-likelihood by 0.006
# at most (toenail). Its SEs come from a numerical Hessian: in sound fits they were off by up to 5%,
# and where it fails, by 35% or more. See analysis/audit_simulated.py --glmm.
GLMM_LOGLIK_TOLERANCE = 0.02
GLMM_SE_TOLERANCE = 0.1


def stored_checks(stored: Figures, again: Figures, best: Fit, family: Family | None) -> list[Check]:
    """`again` follows from the fit's data and parameters. The stored figure stands first.

    Two steps let the first be strict, though a saved fit is seldom at the very optimum.
    """
    loglik = replace(
        loglik_check(stored.loglik, again.loglik), quantity=Message("audit-quantity-loglik")
    )
    optimum = Check(Message("audit-quantity-best"), stored.loglik, best.loglik, SHORT_OF_OPTIMUM)
    if family:
        nearer = min(best.fixed.se, again.se, key=lambda se: np.abs(stored.se / se - 1).max())
        ses = zip(stored.terms, stored.se, nearer, strict=True)
        checks = [Check(quantity_of("se", term), a, b, GLMM_SE_TOLERANCE * b) for term, a, b in ses]
        loglik = replace(
            loglik, statsmodels=again.loglik - again.left_out, tolerance=GLMM_LOGLIK_TOLERANCE
        )
        return [loglik, replace(optimum, lme4=again.loglik), *checks] if family.nodes else [loglik]
    sigma = Check(
        Message("audit-quantity-sigma"), stored.sigma, again.sigma, TOLERANCE * again.sigma
    )
    checks = [
        Check(quantity_of(name, term), a, b, TOLERANCE * se)
        for name in ("estimate", "se")
        for term, a, b, se in zip(
            stored.terms, getattr(stored, name), getattr(again, name), again.se, strict=True
        )
    ]
    return [loglik, sigma, *checks, optimum]


def stored_fault(checks: list[Check], family: Family | None) -> str:
    """Empty if every check passes."""
    first = next((check for check in checks if not check.ok), None)
    if first is None:
        return ""
    if first.quantity == Message("audit-quantity-best") and not math.isnan(first.gap):
        return Message("audit-saved-short", gap=f"{first.gap:.3g}")
    if family and first is not checks[0]:
        pair = {"stored": f"{first.lme4:.3g}", "found": f"{first.statsmodels:.3g}"}
        return Message("audit-saved-se", what=first.quantity, **pair)
    pair = {"stored": f"{first.lme4:.8g}", "found": f"{first.statsmodels:.8g}"}
    return Message("audit-saved-wrong", what=first.quantity, **pair, gap=f"{first.gap:.2g}")
