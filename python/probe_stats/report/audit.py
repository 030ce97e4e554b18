"""An audit as text for the terminal."""

import math
from typing import Any

from probe_stats.report.text import MISSING, is_absent, number, p_value, paragraph, terminal_table
from probe_stats.stats.audit.result import Findings
from probe_stats.stats.checks import AGREE


def audit_text(audit: Findings) -> str:
    groups = ", ".join(f"{count:,} {name}" for name, count in audit.n_groups.items())
    fixed = audit.fixed.to_dict("records")
    sections = [
        paragraph(audit.formula, "  ")
        + "\n"
        + paragraph(f"{audit.method}; {audit.n_rows:,} rows; groups: {groups}", "  "),
        "Fixed effects (lme4, Satterthwaite df)\n" + _tests(fixed, ""),
    ]
    if audit.loglik is not None:
        sections.append("Second opinions\n" + _second_opinions(fixed))
        sections.append("Clustered (CR2, Python alone)\n" + _clustered(fixed))
        if "se_kr" in audit.fixed:
            sections.append("Kenward–Roger (lme4 alone, so unchecked)\n" + _tests(fixed, "_kr"))
        sections += [
            "Random effects\n" + _variances(audit.variances.to_dict("records")),
            f"Log-likelihood: {number(audit.loglik, 6)} in lme4, "
            f"{number(audit.loglik_statsmodels, 6)} in statsmodels",
        ]
    return "\n\n".join([*sections, paragraph(_verdict(audit), "  ")])


def _verdict(audit: Findings) -> str:
    if audit.check != AGREE:
        return f"Check: {audit.check}: {audit.reason}."
    text = f"Check: agree, on all {len(audit.checks)} quantities"
    if len(audit.stored_checks):
        text += f", and on the saved fit's {len(audit.stored_checks)} stored figures"
    if audit.fixed["se_parts"].any():
        return text + ". But the clustered SEs marked ! part from the model's: it may be wrong."
    return text + "."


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


def _tests(rows: list[dict[str, Any]], suffix: str) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        se, df, low, high, p = (
            row[k + suffix] for k in ("se", "df", "ci_low", "ci_high", "p_value")
        )
        estimate, interval = _figure(row["estimate"], se), _interval(low, high, se)
        return [row["term"], estimate, _figure(se), number(df, 1), interval, p_value(p)]

    return terminal_table(["term", "estimate", "SE", "df", "95% CI", "p"], list(map(cells, rows)))


def _second_opinions(rows: list[dict[str, Any]]) -> str:
    return terminal_table(
        ["term", "statsmodels", "SE", "df", "check"],
        [
            [
                row["term"],
                _figure(row["estimate_statsmodels"], row["se"]),
                _figure(row["se_statsmodels"]),
                number(row["df_statsmodels"], 1),
                row["check"],
            ]
            for row in rows
        ],
    )


def _clustered(rows: list[dict[str, Any]]) -> str:
    return terminal_table(
        ["term", "by", "SE", "df", "95% CI", "÷ model SE"],
        [
            [
                *(row["term"], row["cluster"], _figure(row["se_clustered"], row["se"])),
                number(row["df_clustered"], 1),
                _interval(row["ci_low_clustered"], row["ci_high_clustered"], row["se"]),
                "! " * row["se_parts"] + number(row["se_clustered"] / row["se"]),
            ]
            for row in rows
        ],
        left=2,
    )


def _variances(rows: list[dict[str, Any]]) -> str:
    def cells(row: dict[str, Any]) -> list[str]:
        name = row["group"] + ("" if is_absent(row["term"]) else f": {row['term']}")
        if is_absent(row["with_term"]):
            figures = [_figure(row[key]) for key in ("sd", "variance", "variance_statsmodels")]
            return [name, *figures, row["check"]]
        figures = [number(row[key], 3) for key in ("correlation", "correlation_statsmodels")]
        return [f"{name}, correlation with {row['with_term']}", "", *figures, row["check"]]

    return terminal_table(
        ["term", "SD", "variance", "statsmodels", "check"], list(map(cells, rows))
    )
