"""What the questions share: the answer that they fill, and rows that both engines computed."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Check
from probe_stats.core.errors import listed
from probe_stats.core.intervals import holm, tested_p
from probe_stats.core.messages import Message
from probe_stats.effects.fit.design import Contrast, Design
from probe_stats.effects.fit.paired import fit_paired

Row = dict[str, Any]

FIGURES = ("estimate", "se", "df", "ci_low", "ci_high")
SECOND_ENGINE = tuple(f"{name}_statsmodels" for name in FIGURES)
CONTRAST_COLUMNS = (
    *("n_essays", *FIGURES, "p_value", "p_permutation", "p_holm"),
    *("estimate_sd", "ci_low_sd", "ci_high_sd", "sparse", "skewed"),
    *("ci_method", "sparse_reach", "n_clusters", *SECOND_ENGINE, "check", "check_detail"),
    *("ci90_low", "ci90_high"),
)


@dataclass
class Answer:
    """The tables by name. `checks` has every figure on which the engines were compared.

    `curves` has the points and the line of each judge's dose curve, for drawing.
    """

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    checks: list[pd.DataFrame] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    curves: pd.DataFrame = field(default_factory=pd.DataFrame)

    def add(self, name: str, rows: Sequence[Row], columns: Sequence[str]) -> None:
        earlier = self.tables[name].to_dict("records") if name in self.tables else []
        self.tables[name] = checks.worded_frame([*earlier, *rows], list(columns))

    def note_missing(self, table: str, names: Sequence[str]) -> None:
        if names:
            self.notes.append(Message("question-left-out", table=table, rows=listed(names, 4)))


def contrast_rows(
    design: Design,
    human_sd: float | None,
    asked: Sequence[tuple[Row, Contrast]],
    table: str,
    found: Answer,
) -> list[Row]:
    """Each contrast's rows with its labels, in the order of the judges."""
    fitted = fit_paired(design, human_sd, [contrast for _, contrast in asked])
    found.checks.append(fitted.checks)
    found.note_missing(table, [", ".join(key) for key in fitted.left_out])
    labels = {contrast.name: own for own, contrast in asked}
    rows = [row | labels[row["condition"]] for row in fitted.effects.to_dict("records")]
    return by_judge(design, rows)


def by_judge(design: Design, rows: Sequence[Row]) -> list[Row]:
    order = {judge: place for place, judge in enumerate(design.members)}
    return sorted(rows, key=lambda row: order[row["judge"]])


def with_holm(design: Design, rows: list[Row], *family: str) -> list[Row]:
    """Holm's correction within each family."""
    families = defaultdict(list)
    for row in rows:
        if (p := tested_p(row)) >= 0 and row.get("condition") not in design.outside_holm:
            families[tuple(row[name] for name in family)].append((row, p))
    for members in families.values():
        for (row, _), p in zip(members, holm([p for _, p in members]), strict=True):
            row["p_holm"] = p
    return rows


def closed_form_checks(r: Row, python: Row, further: Sequence[str]) -> list[Check]:
    """Nothing here needs an optimiser, so every figure must be equal but for rounding."""
    floor = 1e-9 * abs(r["ci_high"] - r["ci_low"])
    return [
        checks.exact_check(name, r[name], python[name], 1e-8 if name == "p_value" else floor)
        for name in (*further, *FIGURES, "p_value")
        if not (math.isnan(r[name]) and math.isnan(python[name]))
    ]


def checked(
    r: dict[tuple[str, str], Row],
    python: dict[tuple[str, str], Row],
    compare: Callable[[Row, Row], list[Check]],
    found: Answer,
) -> dict[tuple[str, str], Row]:
    """R's rows with Python's figures and the `check`. A row that one engine lacks disagrees."""
    rows: dict[tuple[str, str], Row] = {}
    quantities = []
    for key in {**python, **r}:
        first, second = (defaultdict(lambda: math.nan, own.get(key, {})) for own in (r, python))
        compared = compare(first, second)
        quantities += [(*key, *check.row().values()) for check in compared]
        gaps = checks.disagreement(compared)
        agreed = checks.DEGENERATE if first["degenerate"] is True else checks.AGREE
        rows[key] = first | {"judge": key[0], "check": checks.DISAGREE if gaps else agreed}
        rows[key] |= {"check_detail": gaps, **{f"{n}_statsmodels": second[n] for n in FIGURES}}
    found.checks.append(pd.DataFrame(quantities, columns=["judge", "condition", *checks.COLUMNS]))
    return rows
