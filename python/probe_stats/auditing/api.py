"""Refit a mixed model in lme4 and in Python, and say whether to trust it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.saved import read_saved
from probe_stats.auditing.model.variables import LINKS, Family
from probe_stats.auditing.result import Examination, examine
from probe_stats.auditing.tables import audit_text
from probe_stats.core.arguments import typed
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.r.bridge import r_session
from probe_stats.core.r.install import CORE_PACKAGES
from probe_stats.core.result import Result
from probe_stats.core.tables import read_bytes, write_file, write_frame
from probe_stats.core.tables.files import check_closed
from probe_stats.core.tables.sources import Missing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AuditResult(Result, Examination):
    """`check` is the verdict; `fixed`, `variances` and `checks` are tidy DataFrames."""

    def text(self) -> str:
        return audit_text(self)

    def _document(self) -> dict[str, Any]:
        per_row = ("residuals", "random_effects")
        return {name: value for name, value in super()._document().items() if name not in per_row}

    def plot(self) -> "Figure":
        """Residuals against fitted values, and normal QQ plots."""
        from probe_stats.auditing.figures import diagnostics_figure

        if self.residuals.empty:
            raise InputError("audit-no-residuals")
        return diagnostics_figure(self)

    @typed
    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the tables, the JSON and the plots."""
        from probe_stats.core.output.plot_style import svg_text

        folder = Path(folder)
        check_closed(folder / f"{name}.csv" for name in self._tables())
        write_file(folder / "audit.json", self.to_json() + "\n")
        for name in (
            "fixed",
            "anova",
            "against",
            "variances",
            "checks",
            "stored_checks",
            "residuals",
        ):
            table, path = getattr(self, name), folder / f"{name}.csv"
            if len(table) or path.exists():  # an earlier audit's rows must not stay
                write_frame(path, table)
        if len(self.residuals):
            write_file(folder / "diagnostics.svg", svg_text(self.plot()))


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
    if sheet is not None and (isinstance(data, pd.DataFrame) or data.suffix.lower() == ".rds"):
        raise InputError("audit-sheet")
    notes: list[str] = []
    packages = [*CORE_PACKAGES, *["pbkrtest"] * kenward_roger]
    if isinstance(data, Path) and data.suffix.lower() == ".rds":
        if (
            formula is not None
            or ml
            or factors
            or family
            or link
            or weights
            or missing not in ((), [])
        ):
            raise InputError("audit-saved-options", name=data.name)
        content = read_bytes(data)
        r_session().require(packages)
        model, saved = read_saved(content, data.name, against)
        other = saved.also
    elif isinstance(data, Path) and data.suffix.lower() in (".rdata", ".rda"):
        raise InputError("audit-workspace", name=data.name)
    elif formula is None:
        raise InputError("audit-no-formula")
    else:
        named = [factors] if isinstance(factors, str) else factors
        other = None if against is None else read_formula(against, mixed=False)
        kind, parsed = _family(family, link), read_formula(formula)
        model = read_model(
            data, parsed, named, not (ml or kind), sheet, weights, other, kind, missing, notes
        )
        saved = None
        r_session().require(packages)
    result = AuditResult(**vars(examine(model, saved, kenward_roger, progress, other)))
    result.notes[:0] = notes
    return result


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
