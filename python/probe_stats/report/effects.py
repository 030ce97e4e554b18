"""The effects and verdicts tables, for the terminal and for documents."""

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from probe_stats.report.text import (
    MISSING,
    interval,
    is_absent,
    number,
    p_value,
    paragraph,
    printable,
    terminal_table,
)
from probe_stats.stats.effects.cautions import (
    has_sparse_interval,
    is_at_limit,
    limit_of,
    lost_pairs_differ,
)

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
Grid = tuple[list[str], list[list[str]]]


def digits_for(effects: "pd.DataFrame") -> int:
    """Two decimals, or as many as it takes to show the typical SE on a small scale."""
    se = effects["se"].median()
    return min(8, max(2, -math.floor(math.log10(se)))) if se > 0 else 2


def estimate_cells(row: Row, digits: int, suffix: str = "") -> list[str]:
    return [
        number(row["estimate" + suffix], digits, sign=True),
        interval(row["ci_low" + suffix], row["ci_high" + suffix], digits),
    ]


def _with_se(row: Row, digits: int, suffix: str) -> str:
    estimate = number(row["estimate" + suffix], digits, sign=True)
    return f"{estimate} ({number(row['se' + suffix], digits)})"


def trait_with_judge(table: "pd.DataFrame") -> "pd.DataFrame":
    """For display, where rows are grouped by judge: each judge's traits as groups of their own."""
    if "trait" not in table:
        return table
    judge = table["judge"].replace("judge", "")
    return table.assign(judge=(judge + ", " + table["trait"]).str.removeprefix(", "))


def _flags(row: Row, digits: int) -> str:
    flags = [flag for flag in ("singular",) if row[flag] is True]
    flags += [limit_of(row)[0]] * is_at_limit(row) + ["lost pairs"] * lost_pairs_differ(row)
    if has_sparse_interval(row):
        ends = interval(row["ci_low_sparse"], row["ci_high_sparse"], digits)
        flags.append(f"{'skewed' if row['skewed'] else 'sparse'} {ends}")
    return ", ".join(flags)


def _without_empty_columns(header: list[str], rows: list[list[str]]) -> Grid:
    kept = [i for i in range(len(header)) if any(row[i] not in ("", MISSING) for row in rows)]
    return [header[i] for i in kept], [[row[i] for i in kept] for row in rows]


def _by_judge(frame: "pd.DataFrame") -> Iterator[tuple[str, list[Row]]]:
    for judge, rows in trait_with_judge(frame).groupby("judge", sort=False):
        yield printable(str(judge)), rows.to_dict("records")


def effects_text(effects: "pd.DataFrame", baseline: str, human_sd: float | None) -> str:
    digits = digits_for(effects)
    unit = f"; human SD {human_sd:.3g}" if human_sd else ""
    if (clusters := effects["n_clusters"].max()) > 0:
        unit = f", across {clusters:g} clusters{unit}"
    blocks = [paragraph(f"Points gained or lost against {baseline}{unit}")]
    group = "Judge"
    if "trait" in effects:
        group = "Trait" if (effects["judge"] == "judge").all() else "Judge and trait"
    for judge, rows in _by_judge(effects):
        sizes = _without_empty_columns(
            ["condition", "n", "points", "95% CI", "in SD", "95% CI", "call SD", ""],
            [
                [
                    row["condition"],
                    number(row["n_essays"], 0),
                    *estimate_cells(row, digits),
                    *estimate_cells(row, 2, "_sd"),
                    number(row["call_sd"], digits),
                    _flags(row, digits),
                ]
                for row in rows
            ],
        )
        engines = (
            ["estimate (SE) from", "lme4", "statsmodels", "perm. p", "Holm p", "check"],
            [
                [
                    row["condition"],
                    _with_se(row, digits + 1, ""),
                    _with_se(row, digits + 1, "_statsmodels"),
                    p_value(row["p_permutation"]),
                    p_value(row["p_holm"]),
                    row["check"],
                ]
                for row in rows
            ],
        )
        title = "" if judge == "judge" else f"{group}: {judge}\n"
        blocks += [title + terminal_table(*sizes), terminal_table(*engines)]
    return "\n\n".join(blocks)


def effects_grid(effects: "pd.DataFrame") -> Grid:
    """One wide table, for Markdown and LaTeX."""
    digits = digits_for(effects)
    header = ["judge", "condition", "n", "lme4", "95% CI", "statsmodels", "95% CI", "in SD"]
    return _without_empty_columns(
        [*header, "95% CI", "call SD", "perm. p", "Holm p", "check", "flags"],
        [
            [
                row["judge"],
                row["condition"],
                number(row["n_essays"], 0),
                *estimate_cells(row, digits),
                *estimate_cells(row, digits, "_statsmodels"),
                *estimate_cells(row, 2, "_sd"),
                number(row["call_sd"], digits),
                p_value(row["p_permutation"]),
                p_value(row["p_holm"]),
                row["check"],
                _flags(row, digits),
            ]
            for row in effects.to_dict("records")
        ],
    )


def _claim(row: Row) -> str:
    return f"{row['claim']}: {row['condition']}" if row["condition"] else row["claim"]


def _reason(row: Row) -> str:
    at_limit = row["caveat"] in ("ceiling", "floor")
    share = f"{row['share_at_limit']:.0%} are at the {row['caveat']}" if at_limit else ""
    return "; ".join(filter(None, [row["reason"], share]))


def _verdict_cells(row: Row) -> list[str]:
    caveat = f" ({row['caveat']})" if row["caveat"] else ""
    return [
        *estimate_cells(row, 2),
        number(row["threshold"]),
        row["verdict"] + caveat,
        MISSING if is_absent(row["estimate"]) else row["check"],
    ]


_VERDICT_HEADER = ["points", "interval", "threshold", "verdict", "check"]


def verdicts_grid(verdicts: "pd.DataFrame") -> Grid:
    return (
        ["judge", "claim", *_VERDICT_HEADER, "reason"],
        [
            [row["judge"], _claim(row), *_verdict_cells(row), _reason(row)]
            for row in verdicts.to_dict("records")
        ],
    )


def verdicts_text(verdicts: "pd.DataFrame") -> str:
    blocks = []
    for judge, rows in _by_judge(verdicts):
        cells = [[_claim(row), *_verdict_cells(row)] for row in rows]
        title = "Verdicts" if judge == "judge" else f"Verdicts: {judge}"
        lines = [title, terminal_table(["claim", *_VERDICT_HEADER], cells)]
        lines += [paragraph(f"  {_claim(r)}: {_reason(r)}.", "  ") for r in rows if _reason(r)]
        blocks.append("\n".join(lines))
    tested = verdicts.dropna(subset="estimate").drop_duplicates("claim").to_dict("records")
    rules = [
        paragraph(f"{r['claim']}: {r['quantity']}; holds if {r['rule']}.", "  ") for r in tested
    ]
    return "\n\n".join([*blocks, "\n".join(rules)]).rstrip()


def fit_text(
    effects: "pd.DataFrame",
    baseline: str,
    human_sd: float | None,
    verdicts: "pd.DataFrame | None",
    secondary: Mapping[str, "pd.DataFrame"],
) -> str:
    """Every table of a fit, for the terminal."""
    blocks = [effects_text(effects, baseline, human_sd)]
    if verdicts is not None:
        blocks.append(verdicts_text(verdicts))
    if tables := {name: trait_with_judge(table) for name, table in secondary.items() if len(table)}:
        from probe_stats.report.secondary import secondary_text

        blocks.append(secondary_text(tables))
    return "\n\n".join(blocks)
