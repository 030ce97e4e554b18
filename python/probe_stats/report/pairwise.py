"""The pairwise tables, for the terminal and for documents."""

import pandas as pd

from probe_stats.messages import Message
from probe_stats.report.effects import Row, grid, groups
from probe_stats.report.text import (
    Grid,
    headings,
    interval,
    number,
    p_value,
    paragraph,
    term,
    terminal_table,
)


def _rate(row: Row, name: str, ends: str) -> list[str]:
    return [number(row[name]), interval(row[f"{ends}_low"], row[f"{ends}_high"])]


def _wins(row: Row) -> list[str]:
    counts = number(row["n_essays"], 0), number(row["n_lost"], 0)
    tests = p_value(row["p_permutation"]), p_value(row["p_holm"])
    return [row["condition"], *counts, *_rate(row, "win_rate", "ci"), *tests, term(row["check"])]


def _flips(row: Row) -> list[str]:
    ways = number(row["flip_to_variant"]), number(row["flip_to_original"])
    tests = p_value(row["p_flip"]), p_value(row["p_flip_holm"])
    return [row["condition"], *_rate(row, "flip_rate", "flip"), *ways, *tests]


def _position(row: Row) -> list[str]:
    first = number(row["n_essays"], 0), *_rate(row, "first_rate", "ci")
    reversals = _rate(row, "reversal_rate", "reversal")
    return [*first, p_value(row["p_permutation"]), *reversals, term(row["check"])]


def pairwise_grid(effects: pd.DataFrame) -> Grid:
    header = headings("pairwise-header-wins") + headings("pairwise-header-flips")[1:]
    return grid(effects, header, lambda row: _wins(row) + _flips(row)[1:])


def position_grid(position: pd.DataFrame) -> Grid:
    return grid(position, headings("pairwise-header-position"), _position)


def pairwise_text(effects: pd.DataFrame, position: pd.DataFrame) -> str:
    blocks = [paragraph(Message("pairwise-key"))]
    for heading, rows in groups(effects):
        wins = terminal_table(headings("pairwise-header-wins"), [*map(_wins, rows)])
        flips = terminal_table(headings("pairwise-header-flips"), [*map(_flips, rows)])
        blocks += [heading + wins, flips]
    key = paragraph(Message("pairwise-key-position"))
    return "\n\n".join([*blocks, key, terminal_table(*position_grid(position))])
