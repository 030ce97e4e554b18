"""Both engines at work on one model, and everything that the audit reports."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.auditing import against, notes
from probe_stats.auditing.clustered import clustered_tests
from probe_stats.auditing.comparison import VARIANCE_COLUMNS, compare
from probe_stats.auditing.design import Matrices, build_design
from probe_stats.auditing.diagnostics import Confounding, Residuals, exact_fit, random_effects
from probe_stats.auditing.engines.both import ADDED, Fits, fit_both
from probe_stats.auditing.engines.lme4 import Lme4, Lme4Fit
from probe_stats.auditing.fit import Fit
from probe_stats.auditing.generalised import NODES, Suitability
from probe_stats.auditing.model.formula import Formula
from probe_stats.auditing.model.saved import Saved
from probe_stats.auditing.model.variables import Model
from probe_stats.auditing.reported import (
    ANOVA_COLUMNS,
    FIXED_COLUMNS,
    anova_table,
    clustered_checks,
    fixed_table,
)
from probe_stats.auditing.standard import standardise
from probe_stats.auditing.stored import stored_checks, stored_fault
from probe_stats.core.checks import (
    AGREE,
    COLUMNS,
    DEGENERATE,
    DISAGREE,
    UNCHECKED,
    Check,
    disagreement,
)
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, joined
from probe_stats.core.provenance import provenance

MAX_KENWARD_ROGER_ROWS = 3_000
STORED_COLUMNS = ["quantity", "stored", "recomputed", "gap", "tolerance", "ok"]


def _empty(columns: list[str]) -> Callable[[], pd.DataFrame]:
    return lambda: pd.DataFrame(columns=columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class Examination:
    """`reason` explains any `check` other than "agree".

    An unsuffixed test is lme4's or a clustered one, as its `method` says. Figures that end in
    `_lme4` are always lme4's, and those in `_statsmodels` are from `second_engine`.
    """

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
    second_engine: str | None = None
    family: str = "gaussian"
    link: str = "identity"
    anova: pd.DataFrame = field(default_factory=_empty(ANOVA_COLUMNS))
    against: pd.DataFrame = field(default_factory=_empty(against.COLUMNS))


def examine(
    model: Model,
    saved: Saved | None,
    kenward_roger: bool,
    progress: Callable[[str], None],
    other: Formula | None = None,
) -> Examination:
    """`other` is the formula to test the model against."""
    design = build_design(model)
    if kenward_roger:
        _check_kenward_roger(design)
    nesting = other and against.nest(model, design, other)
    standard = standardise(design)
    if not design.family and (estimates := exact_fit(standard)) is not None:
        return _degenerate(model, design, estimates)
    design = nesting.tested(model, design) if nesting else design
    given = fits = fit_both(model, design, standard, kenward_roger, progress)
    used, said = model, list[str]()
    if model.family and fits.second:
        suitability = Suitability(design, standard, fits.first, fits.second)
        said += suitability.overdispersion()
        if (poor := suitability.poor_laplace()) and design.has_one_scalar_term:
            used = replace(model, family=replace(model.family, nodes=NODES))
            design = replace(design, family=used.family)
            fits = fit_both(used, design, standard)
            said.append(Message("audit-laplace-replaced", poor=poor, nodes=NODES))
        elif poor:
            said.append(Message("audit-laplace-poor", poor=poor))
    first, second, confounding = fits.first, fits.second, fits.confounding
    comparison = compare(design, first, second, confounding)
    residuals = Residuals(design, standard, first, first.predictor)
    effects, terms = clustered_tests(design, standard, first, residuals)
    compared = pd.DataFrame(comparison.fixed).assign(singular=first.singular)
    fixed = fixed_table(compared, first.fixed, effects, fits.separated)
    tests, checks = [], comparison.checks
    for term, own in clustered_checks(first, effects) if second and not confounding.terms else ():
        checks.append(own)
        fixed.loc[(fixed["term"] == term) & (not own.ok), "check"] = DISAGREE
    if nesting:
        row, further = against.ratio_test(nesting, model, given, terms.get(ADDED))
        tests, checks = [row], checks + further
    check, why = _verdict(fits, checks, tests)
    rows = {"row": model.row_numbers[model.complete], "fitted": residuals.fitted}
    said = [*notes.about_clustering(first, effects), *said, *notes.about_data(model, design)]
    shown = set() if fits.separated else set(terms) - {ADDED}
    findings = Examination(
        **_outline(used, design),
        n_groups={first.random[b.key].group: b.n_levels for b in design.blocks},
        check=check,
        reason=why,
        singular=first.singular,
        loglik=first.loglik,
        loglik_statsmodels=second.loglik if second else None,
        second_engine=second.engine if second else None,
        fixed=fixed,
        anova=anova_table([row for row in comparison.anova if row["term"] in shown], terms),
        against=pd.DataFrame(tests, columns=against.COLUMNS),
        variances=pd.DataFrame(comparison.variances, columns=VARIANCE_COLUMNS),
        checks=pd.DataFrame([check.row() for check in checks], columns=COLUMNS),
        notes=[*said, *notes.about_fit(design, first)],
        r_warnings=first.said,
        provenance=provenance(["pbkrtest"] * kenward_roger),
        residuals=pd.DataFrame(rows | {"residual": residuals.residuals}),
        random_effects=random_effects(standard, first, residuals.spherical),
    )
    if confounding.terms and (fits.why or check == DISAGREE):
        findings.notes.append(Message("audit-warning", reason=_confounded(first, confounding)))
    if first.kenward_roger:
        adjusted = {
            f"{k}_kr": v for k, v in first.kenward_roger.columns().items() if k != "estimate"
        }
        findings = replace(findings, fixed=findings.fixed.assign(**adjusted, check_kr=UNCHECKED))
    elif kenward_roger:
        findings.notes.append(Message("audit-kr-failed"))
    return _with_stored(findings, saved, model, given.first) if saved else findings


def _verdict(fits: Fits, checks: list[Check], tests: list[dict[str, Any]]) -> tuple[str, str]:
    if gaps := disagreement(checks, fits.second.engine if fits.second else ""):
        return DISAGREE, gaps
    if fits.why or fits.confounding.terms:
        return UNCHECKED, fits.why or _confounded(fits.first, fits.confounding)
    if any(row["check"] == UNCHECKED for row in tests):
        return UNCHECKED, Message("audit-against-unchecked")
    return AGREE, ""


def _confounded(fit: Fit, confounding: Confounding) -> str:
    groups = dict.fromkeys(t.group for key, t in fit.random.items() if key in confounding.terms)
    if confounding.standard_errors:
        return Message("audit-confounded-fixed", groups=listed(groups))
    code = "audit-confounded-residual" if confounding.residual else "audit-confounded-own"
    return Message(code, groups=listed(groups))


def _check_kenward_roger(design: Matrices) -> None:
    if not design.reml:
        raise InputError("audit-kr-needs-reml")
    if any(block.structured for block in design.blocks):  # pbkrtest would ignore the structure
        raise InputError("audit-kr-structure")
    if len(design.y) > MAX_KENWARD_ROGER_ROWS:
        limit = f"{MAX_KENWARD_ROGER_ROWS:,}"
        raise InputError("audit-kr-too-large", limit=limit, rows=f"{len(design.y):,}")


def _outline(model: Model, design: Matrices) -> dict[str, Any]:
    method = "REML" if model.reml else "ML"
    outline = {"formula": model.formula.text, "method": method, "n_rows": len(design.y)}
    if family := model.family:
        method = f"ML, nAGQ = {family.nodes}" if family.nodes > 1 else "ML, Laplace"
        outline |= {"method": method, "family": family.name, "link": family.link}
    return outline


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


def _with_stored(findings: Examination, saved: Saved, model: Model, best: Lme4Fit) -> Examination:
    stored = saved.figures
    said = [*findings.notes, Message("audit-trust")]
    if model.family and not model.family.nodes:
        said.insert(0, Message("audit-saved-nagq-zero"))
    if model.family and not findings.second_engine:  # there is no optimum to hold it against
        return replace(findings, notes=said)
    again = Lme4(model).figures_at(saved.theta, stored.estimate)
    shape = [(len(f.terms), len(f.estimate), f.effects) for f in (stored, again)]
    alike = shape[0] == shape[1] and len(stored.se) == len(stored.terms)
    if not alike and findings.check != DISAGREE:
        return replace(findings, check=UNCHECKED, reason=Message("audit-saved-columns"), notes=said)
    checks = stored_checks(stored, again, best, model.family) if alike else []
    table = pd.DataFrame([check.row().values() for check in checks], columns=STORED_COLUMNS)
    findings = replace(findings, stored_checks=table, notes=said)
    if fault := stored_fault(checks, model.family):
        return replace(
            findings, check=DISAGREE, reason=joined([fault, findings.reason], "semicolon")
        )
    loglik = best.loglik if model.family else stored.loglik  # a GLMM's stored one is rough
    warned = notes.about_convergence(Message("audit-saved-fit"), saved.said, loglik, best)
    return replace(findings, notes=[*warned, *said])
