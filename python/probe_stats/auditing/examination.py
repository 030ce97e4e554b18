"""From a model to everything that its audit reports."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.auditing import against, notes
from probe_stats.auditing.comparison import Fits, fit_both
from probe_stats.auditing.design import build_design
from probe_stats.auditing.diagnostics import NODES, Suitability, exact_fit
from probe_stats.auditing.matrices import ADDED, Matrices
from probe_stats.auditing.means import about_grids, mean_tables, read_grid
from probe_stats.auditing.model.formula import Formula
from probe_stats.auditing.model.saved import Saved
from probe_stats.auditing.model.variables import Model
from probe_stats.auditing.result import KENWARD_ROGER_COLUMNS, AuditResult, frames
from probe_stats.auditing.stored import with_stored
from probe_stats.core.checks import (
    AGREE,
    DEGENERATE,
    DISAGREE,
    UNCHECKED,
    Comparison,
    Row,
    disagreement,
)
from probe_stats.core.errors import InputError, listed
from probe_stats.core.intervals import t_test
from probe_stats.core.messages import Message
from probe_stats.core.provenance import provenance

MAX_KENWARD_ROGER_ROWS = 3_000


def examine(
    model: Model,
    others: Sequence[Formula] = (),
    saved: Saved | None = None,
    kenward_roger: bool = False,
    means: Sequence[str] = (),
) -> AuditResult:
    """`others` are formulas to test the model against, and `saved` what its saved fit stores."""
    design = build_design(model)
    design = replace(design, grids=tuple(read_grid(model, text) for text in means))
    if kenward_roger:
        _check_kenward_roger(design)
    rivals = (replace(model, formula=other) for other in dict.fromkeys(others))
    nestings = [against.nest(model, design, rival) for rival in rivals]
    if (estimates := exact_fit(design)) is not None:
        return _degenerate(model, design, estimates)
    given = fit_both(model, against.tested(nestings, model, design), kenward_roger, saved)
    fits, said = _suited(given)
    if kenward_roger and not fits.first.kenward_roger:
        said.append(Message("audit-kr-failed"))
    ratio = against.ratio_tests(nestings, given, fits)
    result = _result(fits, ratio, said, provenance(["pbkrtest"] * kenward_roger))
    return with_stored(result, saved, given) if saved else result


def _suited(fits: Fits) -> tuple[Fits, list[str]]:
    """The fits to report, which for a GLMM may be new ones by quadrature, and the notes on that."""
    model, design = fits.model, fits.design
    if not (model.family and fits.second):
        return fits, []
    suitability = Suitability(design, fits.first, fits.second)
    said = [*suitability.overdispersion()]
    if not (poor := suitability.poor_laplace()):
        return fits, said
    if not design.has_one_scalar_term:
        return fits, [*said, Message("audit-laplace-poor", poor=poor)]
    family = replace(model.family, nodes=NODES)
    fits = fit_both(replace(model, family=family), replace(design, family=family))
    return fits, [*said, Message("audit-laplace-replaced", poor=poor, nodes=NODES)]


def _result(fits: Fits, ratio: Comparison, said: list[str], versions: Row) -> AuditResult:
    model, design, first, second = fits.model, fits.design, fits.first, fits.second
    (effects, terms), clusters = fits.tests, fits.compared_clusters()
    found = sum([*fits.compared.values(), clusters, ratio], Comparison()).found
    confounded = _confounded(fits)
    gaps = disagreement(found, second.engine if second else "")
    why = fits.why or confounded
    if not why and any(row["check"] == UNCHECKED for row in ratio.rows):
        why = Message("audit-against-unchecked")
    said = [
        *notes.about_clustering(design, first, effects),
        *said,
        *notes.about_data(model, design),
    ]
    said += [*notes.about_fit(design, first), *about_grids(design.grids)]
    if confounded and (fits.why or gaps):
        said.append(Message("audit-warning", reason=confounded))
    anova = (row for row in _judged(fits, "anova") if not row["term"].startswith(ADDED))
    tested, count = [*_tested_rows(fits, clusters)], len(design.terms)
    tables = frames(
        fixed=tested[:count],
        **mean_tables(design, tested[count:]),
        anova=[row | terms[row["term"]].term_row() for row in anova if not fits.separated],
        indices=_judged(fits, "indices"),
        against=ratio.rows,
        variances=_judged(fits, "variances"),
        checks=[check.row() for check in found],
    )
    if adjusted := first.kenward_roger:
        more = pd.DataFrame(adjusted.rows("_kr"), columns=KENWARD_ROGER_COLUMNS)
        tables["fixed"] = tables["fixed"].join(more.assign(check_kr=UNCHECKED))
    rows = model.row_numbers, fits.residuals.fitted, fits.residuals.residuals
    tables["residuals"] = pd.DataFrame(dict(zip(tables["residuals"], rows, strict=True)))
    return AuditResult(
        **_outline(model),
        **tables,
        n_groups={first.random[block.key].group: block.n_levels for block in design.blocks},
        check=DISAGREE if gaps else UNCHECKED if why else AGREE,
        reason=gaps or why,
        singular=first.singular,
        loglik=first.loglik,
        loglik_statsmodels=second.loglik if second else None,
        second_engine=second.engine if second else None,
        notes=said,
        r_warnings=first.said,
        provenance=versions,
        random_effects=fits.residuals.random_effects(),
    )


def _judged(fits: Fits, table: str) -> Iterator[Row]:
    """No row agrees unless the likelihoods do."""
    for row in fits.compared[table].rows:
        is_chance = row["check"] == AGREE and fits.compared["loglik"].check == DISAGREE
        yield row | {"check": DISAGREE if is_chance else row["check"]}


def _tested_rows(fits: Fits, clusters: Comparison) -> Iterator[Row]:
    """The fixed effects, and then their combinations.

    A separated effect has no finite estimate, so what rests on one has only lme4's own test.
    """
    terms, rows = fits.design.terms, [*_judged(fits, "fixed"), *_judged(fits, "combined")]
    weights = np.vstack([np.eye(len(terms)), fits.design.combinations[1]])
    infinite = (np.abs(weights[:, np.isin(terms, fits.separated)]) > 1e-12).any(axis=1)
    disputed = {row["term"] for row in clusters.rows if row["check"] == DISAGREE}
    for row, test, is_infinite in zip(rows, fits.tests[0], infinite, strict=True):
        first = {"estimate": row["estimate"], **test.effect_row(row["estimate"], row["se"])}
        yield {
            **row,
            **t_test(row["estimate"], row["se"], row["df"], "_lme4"),
            **(dict.fromkeys(first, np.nan) if is_infinite else first),
            "se_parts": bool(test.parting(len(terms))),
            "singular": fits.first.singular,
            "check": DISAGREE if row["term"] in disputed else row["check"],
        }


def _confounded(fits: Fits) -> str:
    found, terms = fits.confounding, fits.first.random.items()
    if not (groups := dict.fromkeys(term.group for key, term in terms if key in found.terms)):
        return ""
    if found.standard_errors:
        return Message("audit-confounded-fixed", groups=listed(groups))
    code = "audit-confounded-residual" if found.residual else "audit-confounded-own"
    return Message(code, groups=listed(groups))


def _check_kenward_roger(design: Matrices) -> None:
    if not design.reml:
        raise InputError("audit-kr-needs-reml")
    if any(block.structured for block in design.blocks):  # pbkrtest would ignore the structure
        raise InputError("audit-kr-structure")
    if len(design.y) > MAX_KENWARD_ROGER_ROWS:
        limit = f"{MAX_KENWARD_ROGER_ROWS:,}"
        raise InputError("audit-kr-too-large", limit=limit, rows=f"{len(design.y):,}")


def _outline(model: Model) -> dict[str, Any]:
    method = "REML" if model.reml else "ML"
    outline = {"formula": model.formula.text, "method": method, "n_rows": len(model.row_numbers)}
    if family := model.family:
        method = f"ML, nAGQ = {family.nodes}" if family.nodes > 1 else "ML, Laplace"
        outline |= {"method": method, "family": family.name, "link": family.link}
    return outline


def _degenerate(model: Model, design: Matrices, estimates: np.ndarray) -> AuditResult:
    known = {"se_parts": False, "singular": False, "check": DEGENERATE}
    pairs = zip(design.terms, estimates, strict=True)
    return AuditResult(
        **_outline(model),
        **frames(fixed=[known | {"term": term, "estimate": own} for term, own in pairs]),
        n_groups={block.label: block.n_levels for block in design.blocks},
        check=DEGENERATE,
        reason=Message("audit-exact-fit"),
        notes=list(notes.about_data(model, design)),
        provenance=provenance(),
    )
