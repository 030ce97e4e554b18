"""The pairwise tables, for the terminal and for documents."""

from typing import TYPE_CHECKING, Any

from probe_stats.report.text import interval, number, p_value, paragraph, printable, terminal_table

if TYPE_CHECKING:
    import pandas as pd

Grid = tuple[list[str], list[list[str]]]

_WINS = ["n", "lost", "win rate", "95% CI", "perm. p", "Holm p", "check"]
_FLIPS = ["flip rate", "95% CI", "to variant", "to original", "flip p", "Holm p"]
_POSITION = ["judge", "n", "first wins", "95% CI", "perm. p", "reversals", "95% CI", "check"]
_KEY = (
    "Win rate: how often the variant beats its original, over both orders, a tie counting half. "
    "Flip rate: the share of essays in which one version wins in both orders, though the content "
    "is the same. Chance flips both ways alike; flip p tests the direction. "
    "The intervals are conservative: they hold the true rate in 95% of samples or more."
)
_POSITION_KEY = (
    "Position bias. First wins: how often the text shown first wins (0.5 is no bias). "
    "Reversals: the share of pairs whose winner changes with the order."
)


def _wins(row: Any) -> list[str]:
    return [
        *(number(row.n_essays, 0), number(row.n_lost, 0), number(row.win_rate)),
        *(interval(row.ci_low, row.ci_high), p_value(row.p_permutation), p_value(row.p_holm)),
        row.check,
    ]


def _flips(row: Any) -> list[str]:
    return [
        *(number(row.flip_rate), interval(row.flip_low, row.flip_high)),
        *(number(row.flip_to_variant), number(row.flip_to_original)),
        *(p_value(row.p_flip), p_value(row.p_flip_holm)),
    ]


def pairwise_grid(effects: "pd.DataFrame") -> Grid:
    rows = [[row.judge, row.condition, *_wins(row), *_flips(row)] for row in effects.itertuples()]
    return ["judge", "condition", *_WINS, *_FLIPS], rows


def position_grid(position: "pd.DataFrame") -> Grid:
    return _POSITION, [
        [
            *(row.judge, number(row.n_essays, 0), number(row.first_rate)),
            *(interval(row.ci_low, row.ci_high), p_value(row.p_permutation)),
            *(number(row.reversal_rate), interval(row.reversal_low, row.reversal_high), row.check),
        ]
        for row in position.itertuples()
    ]


def pairwise_text(effects: "pd.DataFrame", position: "pd.DataFrame") -> str:
    blocks = [paragraph(_KEY)]
    for judge, rows in effects.groupby("judge", sort=False):
        wins, flips = (
            terminal_table(
                ["condition", *header], [[r.condition, *cells(r)] for r in rows.itertuples()]
            )
            for header, cells in ((_WINS, _wins), (_FLIPS, _flips))
        )
        title = "" if judge == "judge" else f"Judge: {printable(str(judge))}\n"
        blocks += [title + wins, flips]
    return "\n\n".join(
        [*blocks, paragraph(_POSITION_KEY), terminal_table(*position_grid(position))]
    )
