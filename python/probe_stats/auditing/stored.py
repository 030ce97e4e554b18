"""A saved fit's own figures, against its data and against the optimum."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from probe_stats.auditing.comparison import SHORT_OF_OPTIMUM, Fits, quantity_of
from probe_stats.auditing.engines.lme4 import Lme4
from probe_stats.auditing.model.saved import Figures, Saved
from probe_stats.auditing.notes import about_convergence
from probe_stats.auditing.result import COLUMNS, AuditResult
from probe_stats.core.checks import DISAGREE, TOLERANCE, UNCHECKED, Check, Rule, compare, loglik
from probe_stats.core.intervals import t_test
from probe_stats.core.messages import Message, joined

# glmer's defaults find the random effects' mode only roughly, which moved a log-likelihood by 0.006
# at most (toenail). Its SEs come from a numerical Hessian: in sound fits they were off by up to 5%,
# and where it fails, by 35% or more. See analysis/audit_simulated.py --glmm.
GLMM_LOGLIK_TOLERANCE = 0.02
GLMM_SE_TOLERANCE = 0.1
_LOGLIK, _BEST = Message("audit-quantity-loglik"), Message("audit-quantity-best")

Quantities = dict[str, tuple[float, float, float | Rule]]  # stored, found, and the widest gap


def with_stored(result: AuditResult, saved: Saved, fits: Fits) -> AuditResult:
    """`fits` are by the saved fit's own method."""
    stored, family = saved.figures, fits.model.family
    rough = [Message("audit-saved-nagq-zero")] if family and not family.nodes else []
    result = replace(result, notes=[*rough, *result.notes, Message("audit-trust")])
    if family and not result.second_engine:  # there is no optimum to hold it against
        return result
    again = Lme4(fits.model).figures_at(saved.theta, stored.estimate)
    counts = {len(own) for own in (stored.terms, stored.estimate, stored.se, again.terms)}
    if len(counts) > 1 or stored.effects != again.effects:
        unchecked = replace(result, check=UNCHECKED, reason=Message("audit-saved-columns"))
        return result if result.disagree else unchecked
    held = (_of_glmm if family else _of_linear)(stored, again, fits)
    kept, found, widest = ({name: own[n] for name, own in held.items()} for n in range(3))
    checks = compare([kept], [found], [], widest).found
    table = pd.DataFrame([own.row().values() for own in checks], columns=COLUMNS["stored_checks"])
    reached = again.loglik if family else stored.loglik  # a GLMM's stored one is rough
    result = replace(
        result,
        fixed=_beside_stored(result.fixed, saved),
        stored_checks=table,
        short_of_optimum=max(fits.first.loglik - reached, 0),
        loglik_best=fits.first.loglik - again.left_out,
    )
    if failed := [check for check in checks if not check.ok]:
        reason = joined([_fault(failed[0], bool(family)), result.reason], "semicolon")
        return replace(result, check=DISAGREE, reason=reason)
    reached = fits.first.loglik if family else reached  # with nAGQ = 0, it is meant to be short
    warned = about_convergence(Message("audit-saved-fit"), saved.said, reached, fits.first)
    return replace(result, notes=[*warned, *result.notes])


def _beside_stored(fixed: pd.DataFrame, saved: Saved) -> pd.DataFrame:
    """The tests that the saved fit gives. Where it has no df, they are those of the new fit."""
    stored = saved.figures
    df = np.array(saved.df or fixed["df_lme4"], float)
    rows = zip(stored.estimate, stored.se, df, strict=True)
    tests = pd.DataFrame(t_test(*row, "_stored") for row in rows)
    return fixed.assign(estimate_stored=stored.estimate).join(tests)


def _of_linear(stored: Figures, again: Figures, fits: Fits) -> Quantities:
    """`again` follows from the fit's data and parameters.

    Two steps let the first be strict, though a saved fit is seldom at the very optimum.
    """
    held: Quantities = {_LOGLIK: (stored.loglik, again.loglik, loglik)}
    held[Message("audit-quantity-sigma")] = stored.sigma, again.sigma, TOLERANCE * again.sigma
    for name in ("estimate", "se"):
        figures = zip(
            getattr(stored, name), getattr(again, name), TOLERANCE * again.se, strict=True
        )
        held |= zip((quantity_of(name, term) for term in stored.terms), figures, strict=True)
    return held | {_BEST: (stored.loglik, fits.first.loglik, SHORT_OF_OPTIMUM)}


def _of_glmm(stored: Figures, again: Figures, fits: Fits) -> Quantities:
    as_stored, best = again.loglik - again.left_out, fits.first
    held: Quantities = {_LOGLIK: (stored.loglik, as_stored, GLMM_LOGLIK_TOLERANCE)}
    if fits.model.family and fits.model.family.nodes:
        held[_BEST] = again.loglik, best.loglik, SHORT_OF_OPTIMUM
        nearer = min(best.fixed.se, again.se, key=lambda se: np.abs(stored.se / se - 1).max())
        figures = zip(stored.se, nearer, GLMM_SE_TOLERANCE * nearer, strict=True)
        held |= zip((quantity_of("se", term) for term in stored.terms), figures, strict=True)
    return held


def _fault(check: Check, is_glmm: bool) -> str:
    if check.quantity == _BEST and not math.isnan(check.gap):
        return Message("audit-saved-short", gap=f"{check.gap:.3g}")
    if is_glmm and check.quantity != _LOGLIK:
        pair = {"stored": f"{check.lme4:.3g}", "found": f"{check.statsmodels:.3g}"}
        return Message("audit-saved-se", what=check.quantity, **pair)
    pair = {"stored": f"{check.lme4:.8g}", "found": f"{check.statsmodels:.8g}"}
    return Message("audit-saved-wrong", what=check.quantity, **pair, gap=f"{check.gap:.2g}")
