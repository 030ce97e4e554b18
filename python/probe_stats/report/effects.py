"""The effects and verdicts tables, for the terminal and for documents."""

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from probe_stats.messages import Message, joined, words
from probe_stats.report.text import (
    MISSING,
    Grid,
    headings,
    interval,
    is_absent,
    number,
    p_value,
    paragraph,
    printable,
    term,
    terminal_table,
)
from probe_stats.stats.effects.cautions import (
    has_sparse_interval,
    is_at_limit,
    limit_of,
    lost_pairs_differ,
)
from probe_stats.stats.effects.verdict_rules import FEWEST_FOR_ROBUSTNESS, MET, NOT_MET, REFUTED

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
_ENGINES = ("", "_statsmodels")


def digits_for(effects: "pd.DataFrame") -> int:
    return digits_of(effects["se"].median())


def digits_of(se: float) -> int:
    """Two decimals, or as many as it takes to show the SE on a small scale."""
    return min(8, max(2, -math.floor(math.log10(se)))) if se > 0 else 2


def estimate_cells(row: Row, digits: int, suffix: str = "") -> list[str]:
    return [
        number(row["estimate" + suffix], digits, sign=True),
        interval(row["ci_low" + suffix], row["ci_high" + suffix], digits),
    ]


def _with_se(row: Row, digits: int, suffix: str) -> str:
    estimate = number(row["estimate" + suffix], digits, sign=True)
    return f"{estimate} ({number(row['se' + suffix], digits)})"


def group_label(row: Row) -> str:
    """A row's judge and trait. Empty if the table named neither."""
    judge = "" if row["judge"] == "judge" else Message("fit-judge", judge=row["judge"])
    return words(joined([judge, row.get("trait", "")]))


def _grouping(table: "pd.DataFrame") -> str:
    if "trait" not in table:
        return "judge"
    return "trait" if (table["judge"] == "judge").all() else "both"


def groups(table: "pd.DataFrame", code: str = "") -> Iterator[tuple[str, list[Row]]]:
    """The rows of each judge and trait, with the line that heads them, if they have a name."""
    for _, part in table.groupby([key for key in ("judge", "trait") if key in table], sort=False):
        rows = part.to_dict("records")
        heading = Message(code or f"fit-heading-{_grouping(table)}", name=group_label(rows[0]))
        yield printable(heading) + "\n" if group_label(rows[0]) else "", rows


def grid(table: "pd.DataFrame", header: list[str], cells: Callable[[Row], list[str]]) -> Grid:
    """One wide table, for Markdown and LaTeX, whose first column is the judge or the trait."""
    first = words(Message(f"fit-column-{_grouping(table)}"))
    rows = [[group_label(row) or first, *cells(row)] for row in table.to_dict("records")]
    return [first, *header], rows


def _flags(row: Row, digits: int) -> str:
    found = {"singular": row["singular"] is True, limit_of(row)[0]: is_at_limit(row)}
    found["lost pairs"] = lost_pairs_differ(row)
    flags = [term(flag) for flag, applies in found.items() if applies]
    if has_sparse_interval(row):
        ends = interval(row["ci_low_sparse"], row["ci_high_sparse"], digits)
        flags.append(f"{term('skewed' if row['skewed'] else 'sparse')} {ends}")
    return words(joined(flags))


def without_empty_columns(header: list[str], rows: list[list[str]]) -> Grid:
    kept = [i for i in range(len(header)) if any(row[i] not in ("", MISSING) for row in rows)]
    return [header[i] for i in kept], [[row[i] for i in kept] for row in rows]


def _tests(row: Row) -> list[str]:
    return [p_value(row["p_permutation"]), p_value(row["p_holm"]), term(row["check"])]


def _sizes(row: Row, digits: int, engines: tuple[str, ...] = ("",)) -> list[str]:
    points = [cell for engine in engines for cell in estimate_cells(row, digits, engine)]
    n, call_sd = number(row["n_essays"], 0), number(row["call_sd"], digits)
    return [row["condition"], n, *points, *estimate_cells(row, 2, "_sd"), call_sd]


def effects_text(effects: "pd.DataFrame", baseline: str, human_sd: float | None) -> str:
    digits, clusters = digits_for(effects), effects["n_clusters"].max()
    code = "fit-title-clusters" if clusters > 0 else "fit-title"
    unit = Message("fit-title-sd", sd=f"{human_sd:.3g}") if human_sd else ""
    blocks = [paragraph(joined([Message(code, baseline=baseline, n=clusters), unit], "semicolon"))]
    for heading, rows in groups(effects):
        cells = [[*_sizes(row, digits), _flags(row, digits)] for row in rows]
        sizes = without_empty_columns(headings("fit-header-sizes"), cells)
        engines = [
            [row["condition"], *(_with_se(row, digits + 1, e) for e in _ENGINES), *_tests(row)]
            for row in rows
        ]
        blocks.append(heading + terminal_table(*sizes))
        blocks.append(terminal_table(headings("fit-header-engines"), engines))
    return "\n\n".join(blocks)


def effects_grid(effects: "pd.DataFrame") -> Grid:
    def cells(row: Row) -> list[str]:
        return [*_sizes(row, digits, _ENGINES), *_tests(row), _flags(row, digits)]

    digits = digits_for(effects)
    return without_empty_columns(*grid(effects, headings("fit-header-wide"), cells))


def _claim(row: Row) -> str:
    claim, condition = term(row["claim"]), row["condition"]
    return Message("verdict-claim", claim=claim, condition=condition) if condition else claim


def _reason(row: Row) -> str:
    share = Message("verdict-at-limit", share=f"{row['share_at_limit']:.0%}", limit=row["caveat"])
    at_limit = row["caveat"] in ("ceiling", "floor")
    return joined([row["reason"], share if at_limit else ""], "semicolon")


def shown_verdict(row: Row) -> str:
    """The verdict's words for a reader. The tables keep the registered rule's own result."""
    if row["verdict"] in (MET, NOT_MET) and row["n_essays"] < FEWEST_FOR_ROBUSTNESS:
        return "too few essays"
    return (
        "bias shown"
        if (row["claim"], row["verdict"]) == ("equivalence", REFUTED)
        else row["verdict"]
    )


def _verdict_cells(row: Row) -> list[str]:
    caveat = f" ({term(row['caveat'])})" if row["caveat"] else ""
    check = MISSING if is_absent(row["estimate"]) else term(row["check"])
    figures = [*estimate_cells(row, 2), number(row["threshold"])]
    return [_claim(row), *figures, term(shown_verdict(row)) + caveat, check]


def verdicts_grid(verdicts: "pd.DataFrame") -> Grid:
    return grid(verdicts, headings("verdict-header"), lambda r: [*_verdict_cells(r), _reason(r)])


def verdicts_text(verdicts: "pd.DataFrame") -> str:
    blocks = []
    for heading, rows in groups(verdicts, "verdict-title-of"):
        table = terminal_table(headings("verdict-header")[:-1], [*map(_verdict_cells, rows)])
        reasons = [
            Message("verdict-why", claim=_claim(r), why=_reason(r)) for r in rows if _reason(r)
        ]
        title = heading or words(Message("verdict-title")) + "\n"
        blocks.append(
            "\n".join([title + table, *(paragraph(f"  {words(r)}", "  ") for r in reasons)])
        )
    tested = verdicts.dropna(subset="estimate").drop_duplicates("claim").to_dict("records")
    rules = [
        Message("verdict-rule", claim=term(r["claim"]), quantity=r["quantity"], rule=r["rule"])
        for r in tested
    ]
    return "\n\n".join([*blocks, "\n".join(paragraph(rule, "  ") for rule in rules)]).rstrip()
