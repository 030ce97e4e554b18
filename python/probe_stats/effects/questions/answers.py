"""What the questions share: the answer that they fill, and rows that both engines computed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Row
from probe_stats.core.errors import listed
from probe_stats.core.messages import Message
from probe_stats.effects.engines.holm import add_holm
from probe_stats.effects.engines.paired_lme4 import Keyed, labelled
from probe_stats.effects.fit.design import Contrast, Design
from probe_stats.effects.fit.paired import fit_paired
from probe_stats.effects.verdicts.rules import Rules

FIGURES = checks.COEFFICIENT
SECOND_ENGINE = tuple(f"{name}_statsmodels" for name in FIGURES)
CONTRAST_COLUMNS = (
    *("n_essays", *FIGURES, "p_value", "p_permutation", "p_holm"),
    *("estimate_sd", "ci_low_sd", "ci_high_sd", "sparse", "skewed"),
    *("ci_method", "sparse_reach", "n_clusters", *SECOND_ENGINE, "check", "check_detail"),
    *("ci90_low", "ci90_high", "p_skew"),
)


@dataclass
class Answer:
    """The scores that are asked about, and then what was found.

    `checks` has every figure on which the engines were compared, and `extras` what each question
    returned besides its tables.
    """

    design: Design
    human_sd: float | None = None
    columns: Mapping[str, pd.Series] = field(default_factory=dict)  # with a value for each call
    rules: Rules | None = None
    seed: int = 1  # of any random draws
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    checks: list[pd.DataFrame] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)

    def add(self, name: str, rows: Sequence[Row], columns: Sequence[str]) -> None:
        earlier = self.tables[name].to_dict("records") if name in self.tables else []
        self.tables[name] = checks.worded_frame([*earlier, *rows], list(columns))

    def note_missing(self, table: str, names: Sequence[str]) -> None:
        if names:
            self.notes.append(Message("question-left-out", table=table, rows=listed(names, 4)))

    def contrast_rows(self, table: str, asked: Sequence[tuple[Row, Contrast]]) -> list[Row]:
        """Each contrast's rows with its labels, in the order of the judges."""
        fitted = fit_paired(self.design, self.human_sd, [contrast for _, contrast in asked])
        self.checks.append(fitted.checks)
        self.note_missing(table, [", ".join(key) for key in fitted.left_out])
        labels = {contrast.name: own for own, contrast in asked}
        rows = [row | labels[row["condition"]] for row in fitted.effects.to_dict("records")]
        return sorted(rows, key=lambda row: [*self.design.members].index(row["judge"]))

    def checked(self, r: Keyed, python: Keyed, tolerances: Any) -> Keyed:
        """R's rows with Python's figures and the `check`. See `checks.compare`."""
        keys = "judge", "condition"
        compared = checks.compare(labelled(r), labelled(python), keys, tolerances, beside=FIGURES)
        self.checks.append(compared.checks)
        return {(row["judge"], row["condition"]): row for row in compared.rows}

    def with_holm(self, rows: list[Row], *family: str) -> list[Row]:
        """Holm's correction within each family."""
        add_holm(rows, family, self.design.outside_holm)
        return rows


def closed_form(further: Sequence[str], r: Row, python: Row) -> checks.Tolerances:
    """Nothing here needs an optimiser, so every figure must be equal but for rounding."""
    equal = dict.fromkeys(
        (*further, *FIGURES), checks.exact(1e-9 * abs(r["ci_high"] - r["ci_low"]))
    )
    tests = dict.fromkeys(("p_value", "p_skew"), checks.exact(1e-8))
    return checks.where_given(equal | tests, r, python)
