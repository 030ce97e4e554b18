"""The secondary analyses as rows of text, and for the terminal."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from probe_stats.report.text import interval, number, p_value, paragraph, printable, terminal_table
from probe_stats.stats.effects.cautions import best_interval

_Cells = Callable[[Any], list[str]]


def _ordinal(row: Any) -> list[str]:
    return [
        *(row.condition, str(row.n_essays), str(row.n_levels), number(row.log_odds, sign=True)),
        *(interval(row.ci_low, row.ci_high), p_value(row.p_value), row.check),
    ]


def _bayes(row: Any) -> list[str]:
    return [
        *(row.condition, number(row.estimate, sign=True), interval(row.hdi_low, row.hdi_high)),
        *(_chance(row.p_positive), number(row.threshold), _chance(row.p_gain), _chance(row.p_loss)),
        row.check,
    ]


def _chance(share: float) -> str:
    """No number of draws shows certainty."""
    return "<0.001" if share < 0.001 else ">0.999" if share > 0.999 else number(share, 3)


def _variance(row: Any) -> list[str]:
    return [
        *(row.source.replace(":", " × "), str(row.n_essays), number(row.variance, 3)),
        *(number(row.sd), number(100 * row.share, 1), row.check),
    ]


def _bands(row: Any) -> list[str]:
    span = "–".join(dict.fromkeys(f"{end:.4g}" for end in (row.human_low, row.human_high)))
    flags = [flag for flag in ("sparse", "skewed") if getattr(row, flag) is True]
    return [
        *(row.condition, f"{row.band} {span}", str(row.n_essays)),
        *(number(row.estimate, sign=True), interval(*best_interval(row._asdict()))),
        *(number(row.estimate_sd, sign=True), ", ".join([row.check, *flags])),
    ]


_LAYOUTS: dict[str, tuple[str, list[str], _Cells]] = {
    "ordinal": (
        "ordinal fit. The log odds of a higher score for the same essay, from R alone.",
        ["condition", "essays", "levels", "log odds", "95% CI", "p", "check"],
        _ordinal,
    ),
    "bayes": (
        "Bayesian bootstrap over essays, in points. t is the threshold.",
        ["condition", "effect", "95% HDI", "P(> 0)", "t", "P(≥ t)", "P(≤ −t)", "check"],
        _bayes,
    ),
    "variance": (
        "where the variance of the baseline's scores comes from.",
        ["source", "essays", "variance", "SD", "%", "check"],
        _variance,
    ),
    "bands": (
        "effects by band of the human score. Bands are described, not tested against each other.",
        ["condition", "band", "essays", "points", "95% CI", "human SD", "check"],
        _bands,
    ),
}


def secondary_grid(name: str, table: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """The header and the rows of one analysis, the judge first."""
    _, header, cells = _LAYOUTS[name]
    return ["judge", *header], [[row.judge, *cells(row)] for row in table.itertuples()]


def secondary_text(tables: Mapping[str, pd.DataFrame]) -> str:
    """Each analysis that has rows, a table a judge. The notes are not included."""
    parts = []
    for name, table in tables.items():
        title, header, cells = _LAYOUTS[name]
        if len(table):
            parts.append(paragraph(f"Secondary: {title}"))
        for judge, rows in table.groupby("judge", sort=False):
            text = terminal_table(header, [*map(cells, rows.itertuples())], 1 + (name == "bands"))
            parts.append(text if judge == "judge" else f"Judge: {printable(str(judge))}\n{text}")
    return "\n\n".join(parts)
