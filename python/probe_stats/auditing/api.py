"""Refit a mixed model in lme4 and in Python, and say whether to trust it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from probe_stats.auditing.examination import examine
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.saved import Saved, read_saved
from probe_stats.auditing.model.variables import LINKS, Family, Model
from probe_stats.auditing.paper.models import audit_models
from probe_stats.auditing.paper.printed import Printed, read_printed
from probe_stats.auditing.paper.reported import Audited, checks_of, hold
from probe_stats.auditing.paper.result import ModelsResult as ModelsResult
from probe_stats.auditing.paper.sources import SAVED, SCRIPTS, TIME_LIMIT, SavedFits, Script
from probe_stats.auditing.result import COLUMNS
from probe_stats.auditing.result import AuditResult as AuditResult
from probe_stats.core.arguments import typed
from probe_stats.core.checks import worst_check
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.r.bridge import r_session
from probe_stats.core.r.install import CORE_PACKAGES
from probe_stats.core.tables import read_bytes
from probe_stats.core.tables.sources import Missing


@typed
def audit(
    data_or_rds: "pd.DataFrame | str | os.PathLike[str]",
    formula: str | None = None,
    *,
    ml: bool = False,
    factors: str | Sequence[str] = (),
    sheet: str | None = None,
    kenward_roger: bool = False,
    progress: Callable[[str], None] = lambda _: None,
    family: str | None = None,
    link: str | None = None,
    weights: str | None = None,
    against: str | Sequence[str] | None = None,
    missing: Missing = (),
    means: str | Sequence[str] = (),
    where: str | None = None,
    reported: "pd.DataFrame | str | os.PathLike[str] | None" = None,
    allow_commands: bool = False,
    time_limit: float = TIME_LIMIT,
) -> AuditResult | ModelsResult:
    """Audit a model: a table with an lme4 formula, or the path of a saved `lmer` or `glmer` fit.

    An R script (.R, .Rmd, .qmd), an .RData file or a saved list gives a ModelsResult, with a row
    for each fit. A script is run only with `allow_commands`, for `time_limit` seconds at most.
    `reported` is a table of a paper's printed numbers, to hold against the new fits.

    `factors` names columns whose numbers are category codes. `family` is "binomial" or "poisson"
    for a GLMM, `weights` names a column, and `against` has formulas for likelihood-ratio tests.
    `means` asks for marginal means and their contrasts, as "f" or "f | g". `where` selects rows,
    as in 'group == "a" & age >= 18'.
    `missing` gives marks or codes, such as -99, for no value, or "none" if every number is real.
    A saved fit brings its own formula, data and method. Reading an .rds file can run code, so it
    should come from someone trusted.
    """
    data = data_or_rds if isinstance(data_or_rds, pd.DataFrame) else Path(data_or_rds)
    suffix = data.suffix.lower() if isinstance(data, Path) else None
    if sheet is not None and suffix in (None, *SAVED, *SCRIPTS):
        raise InputError("audit-sheet")
    packages = [*CORE_PACKAGES, *["pbkrtest"] * kenward_roger]
    printed = read_printed(reported) if reported is not None else []
    named, against, means = map(_several, (factors, against, means))
    if isinstance(data, Path) and suffix in (*SAVED, *SCRIPTS):
        given = (formula is not None, where is not None, missing not in ((), []))
        if any([*given, ml, factors, family, link, weights]):
            raise InputError("audit-saved-options", name=data.name)
        if suffix == ".rds" and (one := _one_fit(data, against, packages)):
            model, saved = one
            return _held(examine(model, saved.also, saved, kenward_roger, means), printed)
        if means:
            raise InputError("audit-means-one-model", name=data.name)
        if against:
            raise InputError("paper-against", name=data.name)
        source = Script(data, allow_commands, time_limit) if suffix in SCRIPTS else SavedFits(data)
        return audit_models(source, packages, printed, kenward_roger, progress)
    if formula is None:
        raise InputError("audit-no-formula")
    others = [read_formula(text, mixed=False) for text in against]
    kind, parsed = _family(family, link), read_formula(formula)
    model = read_model(
        data, parsed, named, not (ml or kind), sheet, weights, others, kind, missing, where
    )
    r_session().require(packages)
    return _held(examine(model, others, None, kenward_roger, means), printed)


def check_out(folder: Path, *given: Path | None) -> None:
    """No table of the result may replace a file that the user gave."""
    names = (*COLUMNS, "reported", "models", "changes", "comparisons")
    written = [own for name in names if (own := folder / f"{name}.csv").exists()]
    for path in given:
        if path and path.exists() and any(map(path.samefile, written)):
            raise InputError("file-would-replace", name=path.name)


def _several(given: str | Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given or ()))


def _one_fit(path: Path, against: list[str], packages: list[str]) -> tuple[Model, Saved] | None:
    """None if the file holds anything else, such as a list."""
    content = read_bytes(path)
    r_session().require(packages)
    try:
        return read_saved(content, path.name, against)
    except InputError as error:
        if error.code != "audit-saved-other":
            raise
    return None


def _held(result: AuditResult, printed: list[Printed]) -> AuditResult:
    reported = hold(printed, [Audited("", (), result)])
    if (check := worst_check([result.check], checks_of(reported))) != result.check:
        reason = joined([Message("paper-not-confirmed"), result.reason], "semicolon")
        result = replace(result, check=check, reason=reason)
    return replace(result, reported=reported)


def _family(name: str | None, link: str | None) -> Family | None:
    known = {"gaussian": ("identity",), "binomial": LINKS["binomial"], "poisson": LINKS["poisson"]}
    name = (name or "gaussian").lower()
    if name not in known:
        raise InputError(
            "argument-not-one-of", name="family", known=listed(known), given=quoted(name)
        )
    if (link := (link or known[name][0]).lower()) not in known[name]:
        links = listed(known[name])
        raise InputError("argument-not-one-of", name="link", known=links, given=quoted(link))
    return None if name == "gaussian" else Family(name, link)
