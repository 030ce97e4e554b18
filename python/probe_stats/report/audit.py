"""An audit as text for the terminal."""

import math
from collections.abc import Iterable
from typing import Any

from probe_stats.messages import Message, words
from probe_stats.report.effects import without_empty_columns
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
    glmm, engine = audit.family != "gaussian", audit.second_engine
    method = f"{audit.family} ({audit.link}); " * glmm + audit.method
    outline = Message("audit-outline", method=method, rows=f"{audit.n_rows:,}", groups=groups)
    fixed = audit.fixed.to_dict("records")
    sections = [
        paragraph(audit.formula, "  ") + "\n" + paragraph(outline, "  "),
        _tests("audit-title-glmm" if glmm else "audit-title-fixed", fixed, ""),
    ]
    if audit.loglik is not None:
        if engine:
            sections.append(_second_opinions(fixed, engine))
        if not glmm:
            sections.append(_clustered(fixed))
        if "se_kr" in audit.fixed:
            sections.append(_tests("audit-title-kr", fixed, "_kr"))
        if (audit.anova["num_df"] > 1).any():  # else it only repeats the tests above
            sections.append(_anova(audit.anova.to_dict("records"), glmm))
        sections.append(_variances(audit.variances.to_dict("records"), engine))
        loglik = {"lme4": number(audit.loglik, 6), "other": number(audit.loglik_statsmodels, 6)}
        sections.append(paragraph(Message("audit-loglik", **loglik, engine=engine or "Python")))
        sections += [paragraph(_against(row), "  ") for row in audit.against.to_dict("records")]
    return "\n\n".join([*sections, paragraph(_verdict(audit), "  ")])


def _against(row: dict[str, Any]) -> str:
    figures = {"chisq": number(row["chisq"], 3), "df": row["df"], "p": p_value(row["p_value"])}
    models = {name: row[name] for name in ("smaller", "larger", "method")}
    return Message("audit-against", **models, **figures, check=term(row["check"]))


def _verdict(audit: Examination) -> str:
    if audit.check != AGREE:
        return Message("audit-check", check=term(audit.check), reason=audit.reason)
    agreed = Message("audit-agree", n=len(audit.checks), stored=len(audit.stored_checks))
    return Message("audit-agree-but", agreed=agreed) if audit.fixed["se_parts"].any() else agreed


def _table(title: str, header: list[str], rows: Iterable[list[str]], left: int = 1) -> str:
    return f"{words(title)}\n{terminal_table(*without_empty_columns(header, list(rows)), left)}"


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


def _df(df: float) -> str:
    return MISSING if math.isinf(df) else number(df, 1)


def _anova(rows: list[dict[str, Any]], glmm: bool) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        figures = [number(row["f"] * (row["num_df"] if glmm else 1)), str(row["num_df"])]
        return [
            row["term"],
            *figures,
            _df(row["den_df"]),
            p_value(row["p_value"]),
            term(row["check"]),
        ]

    header = headings("audit-header-wald" if glmm else "audit-header-anova")
    return _table(Message("audit-title-anova"), header, map(cells, rows))


def _tests(title: str, rows: list[dict[str, Any]], suffix: str) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        se, df, low, high, p = (
            row[k + suffix] for k in ("se", "df", "ci_low", "ci_high", "p_value")
        )
        estimate, interval = _figure(row["estimate"], se), _interval(low, high, se)
        return [row["term"], estimate, _figure(se), _df(df), interval, p_value(p)]

    return _table(Message(title), headings("audit-header-tests"), map(cells, rows))


def _second_opinions(rows: list[dict[str, Any]], engine: str) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        estimate, se, df = (row[f"{key}_statsmodels"] for key in ("estimate", "se", "df"))
        figures = [_figure(estimate, row["se"]), _figure(se), _df(df)]
        return [row["term"], *figures, term(row["check"])]

    title = Message("audit-title-second", engine=engine)
    return _table(title, headings("audit-header-second"), map(cells, rows))


def _clustered(rows: list[dict[str, Any]]) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        se, df, low, high = (row[f"{key}_clustered"] for key in ("se", "df", "ci_low", "ci_high"))
        figures = [_figure(se, row["se"]), number(df, 1), _interval(low, high, row["se"])]
        ratio = "! " * row["se_parts"] + number(se / row["se"])
        return [row["term"], row["cluster"], *figures, ratio]

    return _table(Message("audit-title-cr2"), headings("audit-header-cr2"), map(cells, rows), 2)


def _variances(rows: list[dict[str, Any]], engine: str | None) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        residual, check = is_absent(row["term"]), term(row["check"])
        name = Message("audit-residual") if residual else f"{row['group']}: {row['term']}"
        if is_absent(row["with_term"]):
            figures = [_figure(row[key]) for key in ("sd", "variance", "variance_statsmodels")]
            return [name, *figures, check]
        figures = [number(row[key], 3) for key in ("correlation", "correlation_statsmodels")]
        name = Message("audit-correlation", term=name, other=row["with_term"])
        return [name, "", *figures, check]

    header = words(Message("audit-header-random", engine=engine or "")).split("|")
    return _table(Message("audit-title-random"), header, map(cells, rows))
