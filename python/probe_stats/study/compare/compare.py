"""`compare`: two studies or bundles in, each effect's difference out."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from operator import itemgetter
from pathlib import Path

import pandas as pd

from probe_stats.collect.records import ORIGINAL
from probe_stats.core import checks
from probe_stats.core.arguments import typed
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, words
from probe_stats.core.output.table import CHECK, P_HOLM, Column, Table, View
from probe_stats.core.output.text import MISSING
from probe_stats.core.provenance import provenance
from probe_stats.core.r.bridge import r_session
from probe_stats.core.result import Result
from probe_stats.effects.between import Side, fit_between
from probe_stats.effects.engines.holm import add_holm
from probe_stats.effects.fit.api import simulated_notes
from probe_stats.effects.fit.design import TEACHERS, Design
from probe_stats.effects.fit.scores import side_arms
from probe_stats.effects.questions.answers import FIGURES, SECOND_ENGINE, Row
from probe_stats.study.compare.matching import (
    Match,
    design_differences,
    match_conditions,
    match_judges,
    recipe,
)
from probe_stats.study.compare.reading import EVEN, ScoredStudy, read_study

_LABELS = ("judge_a", "judge_b", "condition_a", "condition_b")
_COLUMNS = [
    *(*_LABELS, "same_dose", "n_a", "n_b", "n_shared", "estimate_a", "estimate_b", *FIGURES),
    *("p_value", "p_skew", "p_holm", "sparse", "skewed", "ci_method", "sparse_reach"),
    *(*SECOND_ENGINE, "check", "check_detail"),
]


def _named(row: Row, what: str) -> str:
    """A judge's or a condition's name, or both names if the studies have two."""
    return " → ".join(dict.fromkeys([row[f"{what}_a"], row[f"{what}_b"]]))


_DESIGN = Table(
    "design", [*map(Column, ("setting", "a", "b"))], title="compare-title-design", area="compare"
)


def _differences(effect: str) -> Table:
    """`effect` is the format of each study's own effect."""
    columns = [
        Column("condition", value=partial(_named, what="condition")),
        Column("n_essays", ">", value="{n_a:.0f}/{n_b:.0f}/{n_shared:.0f}".format_map),
        Column("estimate_a", effect, label="compare-label-a"),
        Column("estimate_b", effect, label="compare-label-b"),
        Column("estimate", "+.*f", interval="ci"),
        P_HOLM,
        CHECK,
    ]
    judge = Column("judge", value=partial(_named, what="judge"))
    return Table("differences", columns, group=[judge], title="compare-title", area="compare")


@dataclass(frozen=True, eq=False, repr=False)
class CompareResult(Result):
    """`design` has a row for each setting that differs, and `differences` one for each effect.

    A difference is B's effect less A's, in `unit`: "points" of A's scale, or "win rate".
    `warnings` say what is wrong with either study, such as drift, missing calls or changed files.
    """

    design: pd.DataFrame
    differences: pd.DataFrame
    unit: str
    simulated: list[str]
    warnings: list[str]

    _not_in_json = ("checks",)

    def _blocks(self) -> Iterator[View | str]:
        yield from self.warnings
        design = self.design.replace("", MISSING)
        yield _DESIGN.of(design) if len(design) else Message("compare-same-design")
        table = _differences("+.*f" if self.unit == "points" else ".*f")
        yield table.of(self.differences, unit=self.unit)

    def _files(self) -> dict[str, str | bytes]:
        lines = (f"{words(line)}\n" for line in (*self.warnings, *self.notes))
        return super()._files() | {"notes.txt": "".join(lines)}


@typed
def compare(
    a: str | os.PathLike[str],
    b: str | os.PathLike[str],
    *,
    judge: str | Sequence[str] = (),
    condition: str | Sequence[str] = (),
) -> CompareResult:
    """Estimate how far each effect in study `b` differs from the same in `a`, in R and in Python.

    Each is a study folder or a bundle. Essays with the same text are paired. Judges and conditions
    are matched by their settings; `judge` and `condition` add pairs, as "NAME_IN_A=NAME_IN_B".

        result = compare("spring.zip", "autumn", judge="deepseek=qwen")
        result.design, result.differences
    """
    r_session()
    first, second = read_study(Path(a), "A"), read_study(Path(b), "B")
    if first.config.scoring != second.config.scoring:
        raise InputError("compare-scoring")
    judges = match_judges(first, second, judge)
    conditions = match_conditions(first, second, condition)
    if not judges:
        raise InputError("compare-no-judges", a=listed(first.members), b=listed(second.members))
    if not conditions:
        names = [listed(study.config.conditions, 30) for study in (first, second)]
        raise InputError("compare-no-conditions", a=names[0], b=names[1])
    rows, compared, left_out = _fit(first, second, judges, conditions)
    table = checks.worded_frame(rows, _COLUMNS)
    simulated = [
        f"{name} ({label})"
        for label, study in zip("AB", (first, second), strict=True)
        for name in study.config.simulated
    ]
    notes = [*simulated_notes(simulated), *_notes(first, second, judges, conditions, table)]
    if left_out:
        notes.append(Message("compare-left-out", rows=listed(left_out, 4)))
    design = design_differences(first, second, judges, conditions)
    return CompareResult(
        pd.DataFrame(design, columns=["setting", "a", "b"]),
        table,
        "win rate" if first.config.pairwise else "points",
        simulated,
        [*first.warnings, *second.warnings],
        check=checks.worst_check(table["check"]),
        checks=compared,
        notes=notes,
        provenance=provenance(),
    )


def _joined(a: ScoredStudy, b: ScoredStudy) -> Design:
    """Both studies' calls on A's scale, with each judge's study before its name."""
    calls = b.calls
    if not a.config.pairwise and a.config.scale != b.config.scale:
        scores = [b.config.scale.rescale(score, a.config.scale) for score in calls["score"]]
        calls = calls.assign(score=scores)
    own = [a.calls.assign(judge="A" + a.calls["judge"]), calls.assign(judge="B" + calls["judge"])]
    both = pd.concat(own, ignore_index=True)
    # These use a part of the essays by design, so the other essays are not lost pairs.
    parts = (*side_arms([*both["condition"].unique()]), *(a.config.controls | b.config.controls))
    return Design(both, ORIGINAL, outside_holm=parts)


def _fit(
    a: ScoredStudy, b: ScoredStudy, judges: Sequence[Match], conditions: Sequence[Match]
) -> tuple[list[Row], pd.DataFrame, list[str]]:
    """The rows, their checks, and the names of the rows that have too few pairs."""
    design, pairwise = _joined(a, b), a.config.pairwise
    labels, questions, left_out = [], [], []
    for (judge_a, judge_b), both in product(judges, conditions):
        sides = (
            Side(["A" + name for name in a.scored_by(judge_a)], both[0]),
            Side(["B" + name for name in b.scored_by(judge_b)], both[1]),
        )
        if {ORIGINAL, *both} <= set(design.conditions):
            labels.append(dict(zip(_LABELS, (judge_a, judge_b, *both), strict=True)))
            questions.append(sides)
        elif judge_a != TEACHERS:
            left_out.append(f"{judge_a}, {both[0]}")
    if not questions:
        raise InputError("compare-no-pairs")
    fitted, compared = fit_between(design, questions, EVEN if pairwise else None)
    rows = []
    for place, label in enumerate(labels):
        if place not in fitted:
            if label["judge_a"] != TEACHERS:  # who rate only some conditions, by design
                left_out.append(f"{_named(label, 'judge')}, {_named(label, 'condition')}")
            continue
        row: Row = fitted[place] | label
        row["same_dose"] = recipe(a, label["condition_a"]) == recipe(b, label["condition_b"])
        for name in ("estimate_a", "estimate_b") if pairwise else ():
            row[name] += EVEN
        rows.append(row)
    if not rows:
        raise InputError("compare-no-pairs")
    tested = (row for row in rows if row["p_value"] >= 0 and "@" not in row["condition_a"])
    add_holm(tested, ("judge_a", "judge_b"), test=itemgetter("p_skew"))
    named = pd.DataFrame(labels).loc[compared.pop("place")].reset_index(drop=True)
    return rows, pd.concat([named, compared], axis=1), left_out


def _notes(
    a: ScoredStudy,
    b: ScoredStudy,
    judges: Sequence[Match],
    conditions: Sequence[Match],
    table: pd.DataFrame,
) -> Iterator[str]:
    if (table["check"] == checks.DISAGREE).any():
        yield Message("fit-disagree")
    if not a.config.pairwise and a.config.scale != b.config.scale:
        yield Message("compare-rescaled", a=a.config.scale.span, b=b.config.scale.span)
    if same := len(a.call_ids & b.call_ids):
        yield Message("compare-same-calls", n=f"{same:,}")
    in_both = [
        text == b.texts[essay, second]
        for (essay, name), text in a.texts.items()
        for first, second in conditions
        if name == first and (essay, second) in b.texts
    ]
    if other := in_both.count(False):
        yield Message("compare-other-variants", n=other, total=len(in_both))
    inner = [(x, y) for x, y in judges if x in a.config.judges and y in b.config.judges]
    for option, matches, names in (
        ("--judge", inner, [[n for n in s.members if n in s.config.judges] for s in (a, b)]),
        ("--condition", conditions, [list(study.config.conditions) for study in (a, b)]),
    ):
        alone = [[n for n in names[side] if all(n != m[side] for m in matches)] for side in (0, 1)]
        if all(alone):
            lists = {"a": listed(alone[0]), "b": listed(alone[1])}
            example = f"{option} {alone[0][0]}={alone[1][0]}"
            yield Message("compare-unmatched", example=example, **lists)
