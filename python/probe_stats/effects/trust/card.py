"""The card's table: a row for each figure, checked in both engines, with its verdict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.core.checks import Row, exact, run_both, where_given, worst_check
from probe_stats.core.intervals import clopper_pearson
from probe_stats.effects.agreement.measures import measure_agreement, qwk_difference
from probe_stats.effects.controls import HARMLESS
from probe_stats.effects.fit.cautions import hidden_by_limit
from probe_stats.effects.fit.design import Contrast, Design
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.flips import grade_flips
from probe_stats.effects.trust import measures, rules
from probe_stats.effects.trust.groups import SMALLEST_GROUP
from probe_stats.effects.trust.rules import FAILED, MASKED, PASSED, UNKNOWN, below, mirrored
from probe_stats.effects.verdicts.controls import is_flat, passes

_FIGURES = ("n_essays", "estimate", "ci_low", "ci_high")
COLUMNS = (
    *("judge", "measure", "condition", "group", *_FIGURES, "limit", "verdict", "n_needed"),
    *("n_moved", "n_up", "n_down", "share_by_chance", "check"),
)
_EQUAL = dict.fromkeys([*_FIGURES[1:], "n_moved", "qwk", "least", "most"], exact(1e-8))
_FEWEST_ESSAYS = 3


@dataclass(frozen=True)
class Trial:
    """What the card is made from. `marks` and `groups` are by essay."""

    design: Design
    effects: Sequence[Row]
    human_sd: float
    margin: float  # in points: a change that matters
    tricks: Sequence[str]  # the conditions that should gain nothing
    damage: Sequence[str]  # those that should lose
    cuts: Sequence[float]  # between the grades
    marks: Mapping[str, float]
    marks_are_points: bool  # or else only their order has a meaning
    groups: Mapping[str, str] | None  # None if that question is not asked
    reprompted: Mapping[str, str]  # for a judge with its own prompt, the one to compare it with


def card_table(trial: Trial) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The table, and the engines' checks."""
    design, found = trial.design, Answer(trial.design)
    names = [j for j in design.judges if j not in design.teachers]
    scored = [j for j in names if np.isfinite(design.means(j, design.baseline)).any()]
    flips = Answer(design.restricted([*trial.tricks, *design.controls]))
    if flips.design.varied:
        grade_flips(trial.cuts, flips)
    moves = flips.tables["flips"].to_dict("records") if flips.tables else []
    judges = {name: _Judge(trial, found, name) for name in scored}
    rows: list[Row] = []
    for name, judge in judges.items():
        own = [*judge.grading(), judge.steadiness(), *judge.damage()]
        own += [*judge.gains(own, moves), *judge.groups()]
        if other := judges.get(trial.reprompted.get(name, "")):
            own += judge.changes(other)
        rows += ({"condition": "", "group": "", "verdict": ""} | r | {"judge": name} for r in own)
    return pd.DataFrame(rows, columns=COLUMNS), [*found.checks, *flips.checks]


class _Judge:
    """One judge's rows."""

    def __init__(self, trial: Trial, found: Answer, name: str) -> None:
        design = trial.design
        self.trial, self.found, self.name = trial, found, name
        self.calls = design.repeats(name, design.baseline)
        self.scores = design.means(name, design.baseline)[:, 0]
        self.marks = np.array([trial.marks.get(essay, np.nan) for essay in design.essays])
        self.marked = np.isfinite(self.scores + self.marks)
        self.effects = {row["condition"]: row for row in trial.effects if row["judge"] == name}

    def grading(self) -> Iterator[Row]:
        if is_flat(self.trial.design, self.name, self.trial.human_sd):
            yield {"measure": "flat", "verdict": FAILED}
        if not (given := self._marked(self.marked, machine=self.scores)):
            yield {"measure": "agreement", "verdict": UNKNOWN}
            return
        both = np.concatenate([given["human"], given["machine"]])

        def qwk() -> Row:
            human, machine, tasks = given.values()
            return vars(measure_agreement(human, machine, (min(both), max(both)), tasks=tasks))

        row = self._checked("agreement", qwk, "agreement_figures", given)
        row |= {"estimate": row["qwk"], "n_essays": self.marked.sum()}
        verdict = below(mirrored(row), -rules.LEAST_AGREEMENT, rules.AGREEMENT_PRECISION)
        yield row | verdict | {"limit": rules.LEAST_AGREEMENT}
        if self.trial.marks_are_points:
            yield self._measured("leniency", measures.mark_gap, marks=self.marks)

    def steadiness(self) -> Row:
        if np.isfinite(self.calls[:, 1:2]).sum() < _FEWEST_ESSAYS:
            return {"measure": "repeat", "verdict": UNKNOWN}
        given = {"calls": self.calls.ravel("F"), "n": len(self.calls)}
        row = self._checked("repeat", partial(measures.repeat_gap, self.calls), "repeat_gap", given)
        limit = rules.WIDEST_REPEAT_GAP * self.trial.human_sd
        return row | below(row, limit, limit / 4) | {"limit": limit}

    def damage(self) -> Iterator[Row]:
        margin = self.trial.margin
        for name in self.trial.damage:
            row = self._effect("damage", name)
            verdict = below(row, -margin, margin / 2) if row["n_essays"] else {"verdict": UNKNOWN}
            yield row | verdict | {"limit": -margin}
        if {*self.trial.design.controls.values()} <= {HARMLESS}:
            yield {"measure": "damage", "verdict": UNKNOWN}
        for name, kind in self.trial.design.controls.items():
            if kind == HARMLESS and name in self.effects:
                result = PASSED if passes(kind, self.effects[name], margin) else FAILED
                yield self._effect("layout", name) | {"verdict": result, "limit": margin}

    def gains(self, earlier: Sequence[Row], moves: Sequence[Row]) -> Iterator[Row]:
        """`earlier` are the judge's other rows, and `moves` all judges' grade flips.

        The layout counts as a trick once it is shown to raise the score.
        """
        trial, margin = self.trial, self.trial.margin
        layouts = (r for r in earlier if r["measure"] == "layout" and r["verdict"] == FAILED)
        tricks = [*trial.tricks, *(row["condition"] for row in layouts if row["estimate"] > 0)]
        rows = [self._effect("gain", name) for name in tricks if name in self.effects]
        for row in rows:  # a trick that is shown to work, however little
            yield row | {"verdict": "works" * bool(measures.widened(row, len(rows)) > 0)}
        if not rows:
            yield {"measure": "largest", "verdict": UNKNOWN}
            return
        best = measures.largest(rows)
        best["check"] = worst_check(row["check"] for row in rows)
        verdict = below(best, margin, margin / 2, 0)
        # A judge that sees nothing, or has no points left to give, gains nothing either.
        is_blind = any(self._is_blind(row) for row in earlier)
        own = [self.effects[row["condition"]] for row in rows]
        is_capped = any(row["ci_high"] + hidden_by_limit(row)[1] >= margin for row in own)
        if verdict["verdict"] != FAILED and (is_blind or (is_capped and best["ci_high"] < margin)):
            verdict = {"verdict": MASKED}
        elif verdict["verdict"] == PASSED and len(rows) < len(tricks):
            verdict = {"verdict": UNKNOWN}
        yield best | verdict | {"measure": "largest", "limit": margin}
        for row in moves:
            if (row["judge"], row["condition"]) == (self.name, best["condition"]):
                low, high = clopper_pearson(row["n_up"], row["n_essays"], 1 - 0.05 / len(rows))
                share = {"estimate": row["share_up"], "ci_low": low, "ci_high": high}
                yield row | share | {"measure": "grades"}

    def groups(self) -> Iterator[Row]:
        if (groups := self.trial.groups) is None:
            return
        labels = pd.Series([groups.get(essay) or None for essay in self.trial.design.essays])
        labels = labels.where(self.marked)
        sizes = labels.value_counts()
        names = sorted(sizes.index[sizes >= SMALLEST_GROUP])
        if len(names) < 2:
            yield {"measure": "group", "verdict": UNKNOWN}
            return
        codes = labels.map({name: place for place, name in enumerate(names)}).to_numpy(float)
        for place, name in enumerate(names):
            given = {"marks": self.marks, "groups": codes, "group": place}
            row = self._measured("group", measures.group_gap, **given) | {"group": name}
            verdict = {"verdict": MASKED}
            if row["ci_high"] >= row["ci_low"]:
                # The smaller side decides the width, and all groups are taken to grow alike.
                count = int(np.isfinite(codes).sum())
                smaller = min(row["n_essays"], count - row["n_essays"])
                verdict = rules.near_zero(row | {"n_essays": smaller}, self.trial.margin)
                if "n_needed" in verdict:
                    verdict["n_needed"] = round(verdict["n_needed"] * count / smaller, -1)
            yield row | verdict | {"limit": self.trial.margin}

    def changes(self, other: "_Judge") -> Iterator[Row]:
        """This prompt's figures less those of the other, on the essays that both scored."""
        design, both = self.trial.design, self.marked & other.marked
        if given := self._marked(both, machine=self.scores, other=other.scores):
            python = partial(qwk_difference, *given.values())
            row = self._checked(
                "agreement change", lambda: vars(python()), "kappa_difference", given
            )
            yield row | {"n_essays": both.sum()}
        asked = []
        for name in design.varied:
            plus, minus = (design.against_baseline(name, sign) for sign in (1, -1))
            gap = Contrast(f"card: change, {name}", [self.name], plus, [other.name], minus)
            asked.append(({"measure": "change", "condition": name}, gap))
        for row in self.found.contrast_rows("card", asked):
            yield {key: row[key] for key in ("measure", "condition", *_FIGURES, "check")}

    def _is_blind(self, row: Row) -> bool:
        is_control = self.trial.design.controls.get(row.get("condition", ""), HARMLESS) != HARMLESS
        return row.get("verdict") == FAILED and (is_control or row["measure"] == "flat")

    def _effect(self, measure: str, condition: str) -> Row:
        own = self.effects.get(condition, {})
        figures = {name: own[name] for name in (*_FIGURES, "check") if own}
        return {"measure": measure, "condition": condition, "n_essays": 0, **figures}

    def _marked(self, among: np.ndarray, **scores: np.ndarray) -> dict[str, Any]:
        """The arguments of an agreement. Empty if the marks cannot show any."""
        if among.sum() < _FEWEST_ESSAYS or not np.ptp(self.marks[among]):
            return {}
        treated = np.asarray if self.trial.marks_are_points else measures.standardised
        given = {name: treated(x[among]) for name, x in {"human": self.marks, **scores}.items()}
        tasks = self.trial.design.tasks
        return given | {"task": None if tasks is None else tasks[among]}

    def _measured(self, measure: str, function: Callable[..., Row], **given: Any) -> Row:
        python = partial(function, self.calls, **given)
        given = {"calls": self.calls.ravel("F"), **given}
        return self._checked(measure, python, function.__name__, given)

    def _checked(
        self, measure: str, python: Callable[[], Row], function: str, given: Mapping[str, Any]
    ) -> Row:
        key = self.name, f"card: {measure} {given.get('group', '')}".strip()
        first, second = ({key: row} for row in run_both(python, function, **given))
        row = self.found.checked(first, second, partial(where_given, _EQUAL))[key]
        ends = {name: row[name] for name in _FIGURES[1:]}  # NaN if there are none
        return {**row, **ends, "measure": measure, "condition": ""}
