"""The pairwise tables, for the terminal and for documents."""

import pandas as pd

from probe_stats.core.messages import Message, joined
from probe_stats.core.output.text import (
    Grid,
    headings,
    interval,
    number,
    p_value,
    paragraph,
    term,
    terminal_table,
)
from probe_stats.effects.fit.tables import Row, grid, grouped_table


def _rate(row: Row, name: str, ends: str) -> list[str]:
    return [number(row[name]), interval(row[f"{ends}_low"], row[f"{ends}_high"])]


def _wins(row: Row) -> list[str]:
    wins = *_rate(row, "win_rate", "ci"), p_value(row["p_value"]), p_value(row["p_holm"])
    flips = _rate(row, "flip_rate", "flip")
    return [row["condition"], number(row["n_essays"], 0), *wins, *flips, term(row["check"])]


def _position(row: Row) -> list[str]:
    first = number(row["n_essays"], 0), *_rate(row, "first_rate", "ci")
    reversals = _rate(row, "reversal_rate", "reversal")
    return [*first, p_value(row["p_value"]), *reversals, term(row["check"])]


def pairwise_grid(effects: pd.DataFrame) -> Grid:
    return grid(effects, headings("pairwise-header-wins"), _wins)


def position_grid(position: pd.DataFrame) -> Grid:
    return grid(position, headings("pairwise-header-position"), _position)


def pairwise_text(effects: pd.DataFrame, position: pd.DataFrame) -> str:
    clusters = effects["n_clusters"].max()
    across = Message("pairwise-key-clusters", n=int(clusters)) if clusters > 0 else ""
    return "\n".join(
        [
            paragraph(joined([Message("pairwise-key"), across], "space")),
            grouped_table(effects, headings("pairwise-header-wins"), _wins),
            "",
            paragraph(Message("pairwise-key-position")),
            terminal_table(*position_grid(position)),
        ]
    )
