"""An audit as text for the terminal."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from probe_stats.auditing.reported import LME4
from probe_stats.auditing.result import Examination
from probe_stats.core.checks import AGREE
from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import (
    MISSING,
    headings,
    is_absent,
    number,
    p_value,
    paragraph,
    term,
    terminal_table,
)
from probe_stats.effects.fit.tables import without_empty_columns

Row = dict[str, Any]


def audit_text(audit: Examination) -> str:
    groups = [f"{count:,} {name}" for name, count in audit.n_groups.items()]
    glmm, engine = audit.family != "gaussian", audit.second_engine
    method = f"{audit.family} ({audit.link}); " * glmm + audit.method
    outline = Message("audit-outline", method=method, rows=f"{audit.n_rows:,}", groups=groups)
    fixed = audit.fixed.to_dict("records")
    sections = [paragraph(audit.formula, "  ") + "\n" + paragraph(outline, "  ")]
    if (audit.fixed["method"] != LME4).any():
        title = "audit-title-reported-glmm" if glmm else "audit-title-reported"
        sections.append(_tests(title, fixed, "", {Message("audit-column-from"): _source}))
    if audit.loglik is not None:
        title = "audit-title-glmm" if glmm else "audit-title-fixed"
        sections.append(_tests(title, fixed, "_lme4", _second_opinion(engine)))
        if "se_kr" in audit.fixed:
            sections.append(_tests("audit-title-kr", fixed, "_kr", {}))
        if (audit.anova["num_df_lme4"] > 1).any():  # else it only repeats the tests above
            sections.append(_anova(audit.anova.to_dict("records")))
        sections.append(_variances(audit.variances.to_dict("records"), engine))
        loglik = {"lme4": number(audit.loglik, 6), "other": number(audit.loglik_statsmodels, 6)}
        sections.append(paragraph(Message("audit-loglik", **loglik, engine=engine or "Python")))
        sections += map(_against, audit.against.to_dict("records"))
    return "\n\n".join([*sections, paragraph(_verdict(audit), "  ")])


def _against(row: Row) -> str:
    models = {name: row[name] for name in ("smaller", "larger", "test")}
    own = {"chisq": number(row["chisq"], 3), "df": row["df"], "p": p_value(row["p_value_lme4"])}
    lines = [
        Message("audit-against", **models, p=p_value(row["p_value"])),
        Message("audit-against-lme4", **own, method=row["method"], check=term(row["check"])),
    ]
    return "\n".join(paragraph(line, "  ") for line in lines)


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


def _source(row: Row) -> str:
    if is_absent(row["method"]):
        return MISSING
    return LME4 if row["method"] == LME4 else Message("audit-by", group=row["cluster"])


def _second_opinion(engine: str | None) -> dict[str, Callable[[Row], str]]:
    def estimate(row: Row) -> str:
        return _figure(row["estimate_statsmodels"], row["se_lme4"])

    check = Message("audit-column-check")
    return {engine: estimate, check: lambda row: term(row["check"])} if engine else {}


def _anova(rows: list[Row]) -> str:
    def cells(row: Row) -> list[str]:
        test = [number(row["f"]), f"{row['num_df']:.3g}", _df(row["den_df"])]
        beside = [_source(row), p_value(row["p_value_lme4"]), term(row["check"])]
        return [row["term"], *test, p_value(row["p_value"]), *beside]

    return _table(Message("audit-title-anova"), headings("audit-header-anova"), map(cells, rows))


def _tests(title: str, rows: list[Row], suffix: str, more: dict[str, Callable[[Row], str]]) -> str:
    """`more` are further columns, by their headings."""

    def cells(row: Row) -> list[str]:
        se, df, low, high, p = (
            row[k + suffix] for k in ("se", "df", "ci_low", "ci_high", "p_value")
        )
        shown = "! " * (row["se_parts"] and suffix == "_lme4") + _figure(se)
        test = [_figure(row["estimate"], se), shown, _df(df), _interval(low, high, se), p_value(p)]
        return [row["term"], *test, *(cell(row) for cell in more.values())]

    return _table(Message(title), [*headings("audit-header-tests"), *more], map(cells, rows))


def _variances(rows: list[Row], engine: str | None) -> str:
    def cells(row: Row) -> list[str]:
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
