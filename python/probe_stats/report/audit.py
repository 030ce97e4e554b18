"""An audit as text for the terminal."""

import math
from collections.abc import Iterable
from typing import Any

from probe_stats.messages import Message, words
from probe_stats.report.text import (
    MISSING,
    headings,
    is_absent,
    number,
    p_value,
    paragraph,
    term,
    terminal_table,
)
from probe_stats.stats.audit.result import Examination
from probe_stats.stats.checks import AGREE


def audit_text(audit: Examination) -> str:
    groups = [f"{count:,} {name}" for name, count in audit.n_groups.items()]
    outline = Message("audit-outline", method=audit.method, rows=f"{audit.n_rows:,}", groups=groups)
    fixed = audit.fixed.to_dict("records")
    sections = [
        paragraph(audit.formula, "  ") + "\n" + paragraph(outline, "  "),
        _tests("audit-title-fixed", fixed, ""),
    ]
    if audit.loglik is not None:
        sections += [_second_opinions(fixed), _clustered(fixed)]
        if "se_kr" in audit.fixed:
            sections.append(_tests("audit-title-kr", fixed, "_kr"))
        lme4, other = number(audit.loglik, 6), number(audit.loglik_statsmodels, 6)
        sections.append(_variances(audit.variances.to_dict("records")))
        sections.append(paragraph(Message("audit-loglik", lme4=lme4, statsmodels=other)))
    return "\n\n".join([*sections, paragraph(_verdict(audit), "  ")])


def _verdict(audit: Examination) -> str:
    if audit.check != AGREE:
        return Message("audit-check", check=term(audit.check), reason=audit.reason)
    agreed = Message("audit-agree", n=len(audit.checks), stored=len(audit.stored_checks))
    return Message("audit-agree-but", agreed=agreed) if audit.fixed["se_parts"].any() else agreed


def _table(title: str, header: str, rows: Iterable[list[str]], left: int = 1) -> str:
    return f"{words(Message(title))}\n{terminal_table(headings(header), list(rows), left)}"


def _figure(value: float, unit: float | None = None) -> str:
    """To the place of the fourth significant digit of `unit`, which by default is the value."""
    if is_absent(value):
        return MISSING
    size = abs(value if unit is None or is_absent(unit) else unit)
    if size and not 1e-4 <= size < 1e7:
        return f"{value:.3e}"
    return number(value, max(0, 3 - math.floor(math.log10(size))) if size else 0)


def _interval(low: float, high: float, se: float) -> str:
    return MISSING if is_absent(low) else f"[{_figure(low, se)}, {_figure(high, se)}]"


def _tests(title: str, rows: list[dict[str, Any]], suffix: str) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        se, df, low, high, p = (
            row[k + suffix] for k in ("se", "df", "ci_low", "ci_high", "p_value")
        )
        estimate, interval = _figure(row["estimate"], se), _interval(low, high, se)
        return [row["term"], estimate, _figure(se), number(df, 1), interval, p_value(p)]

    return _table(title, "audit-header-tests", map(cells, rows))


def _second_opinions(rows: list[dict[str, Any]]) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        estimate, se, df = (row[f"{key}_statsmodels"] for key in ("estimate", "se", "df"))
        figures = [_figure(estimate, row["se"]), _figure(se), number(df, 1)]
        return [row["term"], *figures, term(row["check"])]

    return _table("audit-title-second", "audit-header-second", map(cells, rows))


def _clustered(rows: list[dict[str, Any]]) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        se, df, low, high = (row[f"{key}_clustered"] for key in ("se", "df", "ci_low", "ci_high"))
        figures = [_figure(se, row["se"]), number(df, 1), _interval(low, high, row["se"])]
        ratio = "! " * row["se_parts"] + number(se / row["se"])
        return [row["term"], row["cluster"], *figures, ratio]

    return _table("audit-title-cr2", "audit-header-cr2", map(cells, rows), 2)


def _variances(rows: list[dict[str, Any]]) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        residual, check = is_absent(row["term"]), term(row["check"])
        name = Message("audit-residual") if residual else f"{row['group']}: {row['term']}"
        if is_absent(row["with_term"]):
            figures = [_figure(row[key]) for key in ("sd", "variance", "variance_statsmodels")]
            return [name, *figures, check]
        figures = [number(row[key], 3) for key in ("correlation", "correlation_statsmodels")]
        name = Message("audit-correlation", term=name, other=row["with_term"])
        return [name, "", *figures, check]

    return _table("audit-title-random", "audit-header-random", map(cells, rows))
