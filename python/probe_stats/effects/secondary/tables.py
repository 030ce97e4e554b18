"""The secondary analyses, for the terminal and for documents."""

import pandas as pd

from probe_stats.core.messages import Message
from probe_stats.core.output.text import (
    Grid,
    headings,
    interval,
    number,
    p_value,
    paragraph,
    term,
)
from probe_stats.effects.fit.tables import Row, grid, grouped_table


def _ordinal(row: Row) -> list[str]:
    sizes = str(row["n_essays"]), str(row["n_levels"])
    odds = number(row["log_odds"], sign=True), interval(row["ci_low"], row["ci_high"])
    return [row["condition"], *sizes, *odds, p_value(row["p_value"]), term(row["check"])]


def _bayes(row: Row) -> list[str]:
    effect = number(row["estimate"], sign=True), interval(row["hdi_low"], row["hdi_high"])
    positive, *beyond = (_chance(row[name]) for name in ("p_positive", "p_gain", "p_loss"))
    threshold = number(row["threshold"])
    return [row["condition"], *effect, positive, threshold, *beyond, term(row["check"])]


def _chance(share: float) -> str:
    """No number of draws shows certainty."""
    return "<0.001" if share < 0.001 else ">0.999" if share > 0.999 else number(share, 3)


def _variance(row: Row) -> list[str]:
    source = " × ".join(map(term, row["source"].split(":")))
    figures = number(row["variance"], 3), number(row["sd"]), number(100 * row["share"], 1)
    return [source, str(row["n_essays"]), *figures, term(row["check"])]


def _bands(row: Row) -> list[str]:
    span = "–".join(dict.fromkeys(f"{row[end]:.4g}" for end in ("human_low", "human_high")))
    return [
        *(row["condition"], f"{term(row['band'])} {span}", str(row["n_essays"])),
        *(number(row["estimate"], sign=True), interval(row["ci_low"], row["ci_high"])),
        *(number(row["estimate_sd"], sign=True), term(row["check"])),
    ]


_CELLS = {"ordinal": _ordinal, "bayes": _bayes, "variance": _variance, "bands": _bands}


def secondary_grid(name: str, table: pd.DataFrame) -> Grid:
    return grid(table, headings(f"secondary-header-{name}"), _CELLS[name])


def secondary_text(name: str, table: pd.DataFrame) -> str:
    header, left = headings(f"secondary-header-{name}"), 1 + (name == "bands")
    title = paragraph(Message(f"secondary-title-{name}"))
    return f"{title}\n{grouped_table(table, header, _CELLS[name], left)}"
