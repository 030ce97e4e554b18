"""Two fits of one model side by side, quantity by quantity."""

import math
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from probe_stats.auditing.design import Matrices
from probe_stats.auditing.diagnostics import Confounding
from probe_stats.auditing.fit import Fit
from probe_stats.auditing.model.structures import Structure
from probe_stats.core.checks import (
    AGREE,
    DF_TOLERANCE,
    DISAGREE,
    SLOPE_TOLERANCE,
    TOLERANCE,
    UNCHECKED,
    Check,
    coefficient_checks,
    loglik_check,
)
from probe_stats.core.messages import Message

# lmer's default optimiser stops within about 1e-5 of the best log-likelihood. At 1e-3 short, no
# variance is further than a twentieth of its own standard error from its estimate.
SHORT_OF_OPTIMUM = 1e-3
# The largest gap was 1.6e-4 (toenail), from the numerical Hessian in R. A GLMM needs no wider
# tolerance for its log-likelihood. See analysis/audit_simulated.py --glmm.
GLMM_TOLERANCE = 5e-4
RESIDUAL = "Residual"
_COMPARED = ("estimate", "se", "df", "ci_low", "ci_high")


@dataclass(frozen=True)
class Comparison:
    fixed: list[dict[str, Any]]
    anova: list[dict[str, Any]]
    variances: list[dict[str, Any]]
    checks: list[Check]

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)


def compare(design: Matrices, lme4: Fit, other: Fit | None, confounding: Confounding) -> Comparison:
    """`other` is the second engine's fit, if any. What the data cannot fix is left unchecked."""
    slopes = any(block.names != ("(Intercept)",) for block in design.blocks)
    tolerance = GLMM_TOLERANCE if design.family else SLOPE_TOLERANCE if slopes else TOLERANCE
    loglik = [loglik_check(lme4.loglik, other.loglik)] if other else []
    checks = list(loglik)

    def judged(row: dict[str, Any], own: list[Check]) -> dict[str, Any]:
        own = [check for check in own if not math.isinf(check.lme4)]  # a z test's df
        checks.extend(own)
        verdict = AGREE if all(check.ok for check in own + loglik) else DISAGREE
        return row | {"check": verdict if own else UNCHECKED}

    fixed = []
    theirs = _coefficient_rows(other) if other else {}
    for term, row in _coefficient_rows(lme4).items():
        twin = theirs.get(term, dict.fromkeys(_COMPARED, math.nan))
        own = []
        if other and not confounding.standard_errors:
            own = coefficient_checks(row, twin, tolerance)
        beside = {f"{name}_statsmodels": twin[name] for name in _COMPARED}
        named = [replace(check, quantity=quantity_of(check.quantity, term)) for check in own]
        fixed.append(judged({"term": term, **row, **beside}, named))
    anova = []
    for place, (term, test) in enumerate(zip(design.hypotheses, lme4.anova, strict=False)):
        row = {"term": term, **asdict(test), "p_value": test.p_value}
        own = []
        if other and not confounding.standard_errors:
            second, root = other.anova[place], math.sqrt(test.f)
            row |= {"f_statsmodels": second.f, "den_df_statsmodels": second.den_df}
            allowed = (
                root + tolerance * (1 + root)
            ) ** 2 - test.f  # as an estimate and its SE allow
            limits = {"num_df": 0, "den_df": DF_TOLERANCE * test.den_df, "f": allowed}
            own = [
                Check(quantity_of(n, term), row[n], vars(second)[n], x) for n, x in limits.items()
            ]
        anova.append(judged(row, own))
    variances = [
        judged(row, own if other else [])
        for row, own in _variance_rows(design, lme4, other, confounding, tolerance)
    ]
    return Comparison(fixed, anova, variances, checks)


def quantity_of(figure: str, term: str) -> Message:
    return Message("audit-quantity-of", figure=figure, term=term)


def _coefficient_rows(fit: Fit) -> dict[str, dict[str, Any]]:
    columns = fit.fixed.columns()
    return {
        term: {name: float(values[index]) for name, values in columns.items()}
        for index, term in enumerate(fit.fixed.terms)
    }


def _variance_rows(
    design: Matrices, lme4: Fit, other: Fit | None, confounding: Confounding, tolerance: float
) -> list[tuple[dict[str, Any], list[Check]]]:
    # A slope's variance counts towards the total times the mean square of its column.
    moments = {b.key: b.values.T @ b.values / len(b.values) for b in design.blocks}
    total = lme4.residual_variance + sum(
        float(np.sum(term.matrix * moments[key])) for key, term in lme4.random.items()
    )
    rows, structures = [], {b.key: b.structured.structure for b in design.blocks if b.structured}
    for key, term in lme4.random.items():
        names, ours = key[1], term.matrix
        theirs = other.random[key].matrix if other else np.full_like(ours, math.nan)
        scales = np.maximum(total / np.diag(moments[key]), np.diag(ours))
        for i, name in enumerate(names):
            quantity = Message("audit-quantity-variance", term=name, group=term.group)
            check = Check(quantity, ours[i, i], theirs[i, i], tolerance * scales[i])
            rows.append((_row(term.group, name, None, check), check, key in confounding.terms))
        for i, j in _pairs(np.diag(ours), structures.get(key)):
            # As precise as the covariance behind it, which is held to the variances' tolerance.
            spread = math.sqrt(ours[i, i] * ours[j, j]) or math.nan
            check = Check(
                Message("audit-quantity-correlation", a=names[i], b=names[j], group=term.group),
                ours[i, j] / spread,
                theirs[i, j] / (math.sqrt(theirs[i, i] * theirs[j, j]) or math.nan),
                tolerance * math.sqrt(scales[i] * scales[j]) / spread,
            )
            row = _row(term.group, names[i], names[j], check)
            rows.append((row, check, key in confounding.terms))
    residual = other.residual_variance if other else math.nan
    quantity = Message("audit-quantity-residual")
    check = Check(quantity, lme4.residual_variance, residual, tolerance * total)
    if not design.family:
        rows.append((_row(RESIDUAL, None, None, check), check, confounding.residual))
    return [(row, [] if confounded else [check]) for row, check, confounded in rows]


def _pairs(variances: np.ndarray, structure: Structure | None) -> list[tuple[int, int]]:
    """The correlations to report. A structure has one at most: that of the nearest two effects."""
    pairs = list(combinations(range(len(variances)), 2))
    if not structure:
        return pairs
    nearest = min(pairs, key=lambda pair: (not variances[[*pair]].all(), pair[1] - pair[0]))
    return [nearest] * structure.correlated


VARIANCE_COLUMNS = [
    *("group", "term", "with_term", "variance", "sd", "correlation"),
    *("variance_statsmodels", "correlation_statsmodels", "check"),
]


def _row(group: str, term: str | None, with_term: str | None, check: Check) -> dict[str, Any]:
    kind = "correlation" if with_term else "variance"
    return {
        "group": group,
        "term": term,
        "with_term": with_term,
        "sd": math.nan if with_term else math.sqrt(check.lme4),
        kind: check.lme4,
        f"{kind}_statsmodels": check.statsmodels,
    }
