"""Refit a mixed model in lme4 and in Python, and say whether to trust it."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from probe_stats.auditing.examination import examine
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.saved import read_saved
from probe_stats.auditing.model.variables import LINKS, Family
from probe_stats.auditing.result import AuditResult as AuditResult
from probe_stats.core.arguments import typed
from probe_stats.core.errors import InputError, listed, quoted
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
    against: str | None = None,
    missing: Missing = (),
) -> AuditResult:
    """Audit a model: a table with an lme4 formula, or the path of a saved `lmer` or `glmer` fit.

    `factors` names columns whose numbers are category codes. `family` is "binomial" or "poisson"
    for a GLMM, `weights` names a column, and `against` is the formula for a likelihood-ratio test.
    `missing` gives marks or codes, such as -99, for no value, or "none" if every number is real.
    A saved fit brings its own formula, data and method. Reading an .rds file can run code, so it
    should come from someone trusted.
    """
    data = data_or_rds if isinstance(data_or_rds, pd.DataFrame) else Path(data_or_rds)
    suffix = data.suffix.lower() if isinstance(data, Path) else None
    if sheet is not None and suffix in (None, ".rds"):
        raise InputError("audit-sheet")
    packages = [*CORE_PACKAGES, *["pbkrtest"] * kenward_roger]
    if isinstance(data, Path) and suffix == ".rds":
        if any([formula is not None, ml, factors, family, link, weights, missing not in ((), [])]):
            raise InputError("audit-saved-options", name=data.name)
        content = read_bytes(data)
        r_session().require(packages)
        model, saved = read_saved(content, data.name, against)
        return examine(model, saved.also, saved, kenward_roger, progress)
    if suffix in (".rdata", ".rda"):
        raise InputError("audit-workspace", name=data.name)
    if formula is None:
        raise InputError("audit-no-formula")
    named = [factors] if isinstance(factors, str) else factors
    other = None if against is None else read_formula(against, mixed=False)
    kind, parsed = _family(family, link), read_formula(formula)
    model = read_model(data, parsed, named, not (ml or kind), sheet, weights, other, kind, missing)
    r_session().require(packages)
    return examine(model, other, None, kenward_roger, progress)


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
