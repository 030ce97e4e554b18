"""Both engines at work on one model, and everything that the audit reports."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.errors import InputError, listed
from probe_stats.messages import Message, joined
from probe_stats.stats.audit import notes
from probe_stats.stats.audit.comparison import VARIANCE_COLUMNS, compare, stored_checks
from probe_stats.stats.audit.design import Matrices, build_design
from probe_stats.stats.audit.diagnostics import (
    Confounding,
    Residuals,
    exact_fit,
    find_confounding,
)
from probe_stats.stats.audit.engines import mixedlm
from probe_stats.stats.audit.engines.lme4 import (
    DEFAULT_OPTIMUM,
    REFINED,
    THOROUGH,
    Lme4,
    Lme4Fit,
)
from probe_stats.stats.audit.fit import Fit
from probe_stats.stats.audit.model.saved import Saved
from probe_stats.stats.audit.model.variables import Model
from probe_stats.stats.audit.standard import Standard, independent_sets, standardise
from probe_stats.stats.checks import AGREE, COLUMNS, DEGENERATE, DISAGREE, UNCHECKED, disagreement
from probe_stats.stats.provenance import provenance

MAX_KENWARD_ROGER_ROWS = 3_000
_RESOLVED = 1e-6
FIXED_COLUMNS = [
    *("term", "estimate", "se", "df", "ci_low", "ci_high", "p_value"),
    *(f"{name}_statsmodels" for name in ("estimate", "se", "df", "ci_low", "ci_high")),
    *("se_clustered", "cluster", "se_parts", "singular", "check"),
    *("df_clustered", "ci_low_clustered", "ci_high_clustered"),
]
STORED_COLUMNS = ["quantity", "stored", "recomputed", "gap", "tolerance", "ok"]


def _empty(columns: list[str]) -> Callable[[], pd.DataFrame]:
    return lambda: pd.DataFrame(columns=columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class Examination:
    """Unsuffixed figures are lme4's. `reason` explains any `check` other than "agree"."""

    formula: str
    method: str
    n_rows: int
    n_groups: dict[str, int]
    check: str
    reason: str
    singular: bool = False
    loglik: float | None = None
    loglik_statsmodels: float | None = None
    fixed: pd.DataFrame
    variances: pd.DataFrame = field(default_factory=_empty(VARIANCE_COLUMNS))
    checks: pd.DataFrame = field(default_factory=_empty(COLUMNS))
    stored_checks: pd.DataFrame = field(default_factory=_empty(STORED_COLUMNS))
    notes: list[str]
    r_warnings: tuple[str, ...] = ()
    provenance: dict[str, Any]
    residuals: pd.DataFrame = field(default_factory=_empty(["row", "fitted", "residual"]))
    random_effects: dict[str, np.ndarray] = field(default_factory=dict, repr=False)


def examine(
    model: Model, saved: Saved | None, kenward_roger: bool, progress: Callable[[str], None]
) -> Examination:
    design = build_design(model)
    if kenward_roger:
        _check_kenward_roger(design)
    standard = standardise(design)
    if (estimates := exact_fit(standard)) is not None:
        return _degenerate(model, design, estimates)
    sets = independent_sets(standard.blocks)
    obstacle = mixedlm.find_obstacle(standard, sets)
    confounding = find_confounding(standard)
    lme4 = Lme4(model)
    if obstacle:
        progress(Message("audit-only-lme4", reason=obstacle.reason))
        effort = DEFAULT_OPTIMUM if obstacle.too_large else REFINED
        first, second = _checked(design, lme4.finish(lme4.start(effort, kenward_roger))), None
        why = obstacle.reason
    else:
        first, second, why = _fit_both(lme4, design, standard, sets, confounding, kenward_roger)
    comparison = compare(design, first, second, confounding)
    if not comparison.ok:
        check, why = DISAGREE, disagreement(comparison.checks)
    elif why or confounding.terms:
        check, why = UNCHECKED, why or _confounded(first, confounding)
    else:
        check = AGREE

    residuals = Residuals(design, standard, first)
    clustered = residuals.clustered()
    with np.errstate(divide="ignore", invalid="ignore"):  # a clustered SE can be zero
        robust = clustered.tests.columns()
    fixed = pd.DataFrame(comparison.fixed).assign(
        **{f"{name}_clustered": values for name, values in robust.items()},
        cluster=clustered.cluster,
        se_parts=clustered.parts,
        singular=first.singular,
    )[FIXED_COLUMNS]
    said = [
        *notes.about_clustering(first, clustered),
        *notes.about_data(model, design),
        *notes.about_fit(design, first),
        *notes.about_unchecked(clustered),
    ]
    if confounding.terms and (obstacle or check == DISAGREE):
        said.append(Message("audit-warning", reason=_confounded(first, confounding)))
    if first.kenward_roger:
        adjusted = first.kenward_roger.columns()
        del adjusted["estimate"]
        fixed = fixed.assign(**{f"{k}_kr": v for k, v in adjusted.items()}, check_kr=UNCHECKED)
    elif kenward_roger:
        said.append(Message("audit-kr-failed"))
    findings = Examination(
        **_outline(model, design),
        n_groups={first.random[b.key].group: b.n_levels for b in design.blocks},
        check=check,
        reason=why,
        singular=first.singular,
        loglik=first.loglik,
        loglik_statsmodels=float(second.loglik) if second else None,
        fixed=fixed,
        variances=pd.DataFrame(comparison.variances, columns=VARIANCE_COLUMNS),
        checks=pd.DataFrame([check.row() for check in comparison.checks], columns=COLUMNS),
        notes=said,
        r_warnings=first.said,
        provenance=provenance(["pbkrtest"] * kenward_roger),
        residuals=pd.DataFrame(
            {
                "row": model.row_numbers[model.complete],
                "fitted": residuals.fitted,
                "residual": residuals.residuals,
            }
        ),
        random_effects=residuals.random_effects,
    )
    return _with_stored(findings, saved, lme4, first) if saved else findings


def _fit_both(
    lme4: Lme4,
    design: Matrices,
    standard: Standard,
    sets: list[np.ndarray],
    confounding: Confounding,
    kenward_roger: bool,
) -> tuple[Lme4Fit, Fit | None, str]:
    """On a mismatch each engine searches further, told nothing of the other's answer."""
    for effort in (REFINED, THOROUGH):
        pending = lme4.start(effort, kenward_roger)
        try:
            with np.errstate(all="ignore"):
                second = mixedlm.fit_statsmodels(
                    design, standard, sets, thorough=effort == THOROUGH
                )
        except np.linalg.LinAlgError as error:
            first = _checked(design, lme4.finish(pending))
            return first, None, Message("audit-statsmodels-fails", error=error)
        first = _checked(design, lme4.finish(pending))
        if compare(design, first, second, confounding).ok:
            break
        if max(first.residual_variance, second.residual_variance) < _RESOLVED * standard.y_unit**2:
            return first, None, Message("audit-rounding")
    return first, second, ""


def _checked(design: Matrices, fit: Lme4Fit) -> Lme4Fit:
    """Figures are matched by name, so first the two sets of matrices must have the same columns."""
    ours = [*design.terms, *sorted(n for block in design.blocks for n in block.names)]
    theirs = [*fit.fixed.terms, *sorted(n for _, names in fit.random for n in names)]
    if ours != theirs or set(fit.random) != {block.key for block in design.blocks}:
        different = sorted(set(ours) ^ set(theirs)) or theirs
        raise InputError("audit-different-columns", names=listed(different))
    return fit


def _confounded(fit: Fit, confounding: Confounding) -> str:
    groups = dict.fromkeys(t.group for key, t in fit.random.items() if key in confounding.terms)
    if confounding.standard_errors:
        return Message("audit-confounded-fixed", groups=listed(groups))
    code = "audit-confounded-residual" if confounding.residual else "audit-confounded-own"
    return Message(code, groups=listed(groups))


def _check_kenward_roger(design: Matrices) -> None:
    if not design.reml:
        raise InputError("audit-kr-needs-reml")
    if len(design.y) > MAX_KENWARD_ROGER_ROWS:
        limit = f"{MAX_KENWARD_ROGER_ROWS:,}"
        raise InputError("audit-kr-too-large", limit=limit, rows=f"{len(design.y):,}")


def _outline(model: Model, design: Matrices) -> dict[str, Any]:
    method = "REML" if model.reml else "ML"
    return {"formula": model.formula.text, "method": method, "n_rows": len(design.y)}


def _degenerate(model: Model, design: Matrices, estimates: np.ndarray) -> Examination:
    known = {"term": design.terms, "estimate": estimates, "se_parts": False, "singular": False}
    return Examination(
        **_outline(model, design),
        n_groups={block.label: block.n_levels for block in design.blocks},
        check=DEGENERATE,
        reason=Message("audit-exact-fit"),
        fixed=pd.DataFrame(known | {"check": DEGENERATE}).reindex(columns=FIXED_COLUMNS),
        notes=list(notes.about_data(model, design)),
        provenance=provenance(),
    )


def _with_stored(findings: Examination, saved: Saved, lme4: Lme4, best: Lme4Fit) -> Examination:
    stored, recomputed = saved.figures, lme4.figures_at(saved.theta)
    said = [*findings.notes, Message("audit-trust")]
    shape = [(len(f.terms), len(f.estimate), len(f.se), f.effects) for f in (stored, recomputed)]
    if shape[0] != shape[1] and findings.check != DISAGREE:
        return replace(findings, check=UNCHECKED, reason=Message("audit-saved-columns"), notes=said)
    checks = stored_checks(stored, recomputed, best.loglik) if shape[0] == shape[1] else []
    table = pd.DataFrame([check.row().values() for check in checks], columns=STORED_COLUMNS)
    findings = replace(findings, stored_checks=table, notes=said)
    if not (failed := [check for check in checks if not check.ok]):
        warned = notes.about_convergence(
            Message("audit-saved-fit"), saved.said, stored.loglik, best
        )
        return replace(findings, notes=[*warned, *said])
    first = failed[0]
    if first is checks[-1] and not math.isnan(first.gap):
        reason = Message("audit-saved-short", gap=f"{first.gap:.3g}")
    else:
        pair = {"stored": f"{first.lme4:.8g}", "found": f"{first.statsmodels:.8g}"}
        reason = Message("audit-saved-wrong", what=first.quantity, **pair, gap=f"{first.gap:.2g}")
    return replace(findings, check=DISAGREE, reason=joined([reason, findings.reason], "semicolon"))
