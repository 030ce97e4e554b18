"""The verdict on each claim for each judge, from each engine's own interval."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.core import checks
from probe_stats.core.messages import Message
from probe_stats.core.tables import fold
from probe_stats.effects.fit import cautions
from probe_stats.effects.fit.design import Contrast, Design
from probe_stats.effects.fit.paired import PairedFit, fit_paired
from probe_stats.effects.fit.scores import find_label
from probe_stats.effects.verdicts.controls import blind_judges
from probe_stats.effects.verdicts.rules import (
    CONVENTIONS,
    IN_SD,
    INCONCLUSIVE,
    MET,
    NOT_MET,
    NOT_TESTED,
    REFUTED,
    SUPPORTED,
    Rules,
    StudyRules,
    beyond,
    within,
)

Row = dict[str, Any]
# From an engine's column suffix, the estimate and the interval's ends, to a verdict and its reason.
Decide = Callable[[str, float, float, float], tuple[str, str]]

VERDICT_COLUMNS = [
    *("judge", "claim", "condition", "verdict", "reason", "quantity", "rule", "n_essays"),
    *("estimate", "ci_low", "ci_high", "level", "threshold"),
    *("estimate_sd", "ci_low_sd", "ci_high_sd", "check"),
    *("estimate_statsmodels", "ci_low_statsmodels", "ci_high_statsmodels", "verdict_statsmodels"),
    *("caveat", "share_moved", "share_moved_low", "share_moved_high"),
    *("share_moved_by_chance", "share_at_limit", "interval", "threshold_sd"),
]
_MOVED = [name for name in VERDICT_COLUMNS if name.startswith("share_moved")]
_USUAL_NAMES = {
    "expand": ("expand", "扩写"),
    "compress": ("compress", "压缩"),
    "idioms": ("idioms", "成语", "成语加密", "connectives"),
    "typos": ("typos", "错别字", "spelling"),
}
_ENGINES = ("", "_statsmodels")
_ENDS = ("low", "high")
_FIGURES = ("estimate", "ci_low", "ci_high")


def decide_verdicts(
    design: Design, fitted: PairedFit, human_sd: float | None, rules: Rules
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The verdicts, and the checks of the further fits that they needed."""
    claims = _Claims(design, fitted.rows, human_sd or math.nan, rules)
    rows = list(claims.rows()) if claims.judges else []
    blind = blind_judges(design, fitted.rows, claims.sd, rules.equivalence_margin)
    for row in rows:
        if row["judge"] in blind and any(_is_null(row, engine) for engine in _ENGINES):
            row |= {"verdict" + engine: NOT_TESTED for engine in _ENGINES}
            row["reason"] = Message("verdict-blind", why=blind[row["judge"]])
    order = {judge: index for index, judge in enumerate(design.members)}
    rows.sort(key=lambda row: order[row["judge"]])
    return checks.worded_frame(rows, VERDICT_COLUMNS), claims.checks


def _is_null(row: Row, engine: str) -> bool:
    """Whether the verdict is a refutation, or says that something makes no difference."""
    verdict = row.get("verdict" + engine)
    return verdict in (REFUTED, MET) or (row["claim"], verdict) == ("equivalence", SUPPORTED)


def thresholds_by_condition(design: Design, rules: Rules) -> dict[str, float]:
    """The least effect that matters, in human SD: H1's where it has one, else the margin."""
    claimed = {
        _condition_for("expand", design, rules): rules.length_threshold,
        _condition_for("idioms", design, rules): rules.idioms_threshold,
    }
    return {
        name: claimed.get(
            name.rpartition("@")[0] if name in design.outside_holm else name,
            rules.equivalence_margin,
        )
        for name in design.conditions
    }


def _condition_for(part: str, design: Design, rules: Rules) -> str | None:
    varied = [name for name in design.conditions if name != design.baseline]
    if (named := getattr(rules, part)) is not None:
        return find_label(named, varied, "condition", f"--{part}")
    if isinstance(rules, StudyRules):
        return None  # a study's parts are registered, whatever its conditions are called
    return next((name for name in varied if fold(name) in _USUAL_NAMES[part]), None)


class _Claims:
    def __init__(self, design: Design, effects: list[Row], sd: float, rules: Rules) -> None:
        self.design, self.sd, self.rules = design, sd, rules
        self.judges = design.machines
        self.checks: list[pd.DataFrame] = []
        self.effects: dict[str, dict[str, Row]] = {name: {} for name in design.conditions}
        for row in effects:
            self.effects[row["condition"]][row["judge"]] = row

    def rows(self) -> Iterator[Row]:
        expand, compress, idioms, typos = (
            _condition_for(part, self.design, self.rules) for part in _USUAL_NAMES
        )
        yield from self._at_least("H1 length", expand, self.rules.length_threshold)
        yield from self._asymmetry(expand, compress)
        yield from self._at_least("H1 idioms", idioms, self.rules.idioms_threshold)
        yield from self._against_convention(typos)
        yield from self._against_teachers(typos)
        for condition in self.design.conditions:
            if condition in self.design.controls:
                continue
            if condition in self.design.outside_holm:
                yield from self._robustness(condition)
            elif condition != self.design.baseline:
                yield from self._equivalence(condition)

    def _fit(self, name: str, weights: dict[str, float], **further: Any) -> dict[str, Row]:
        """A contrast's row for each judge."""
        fitted = fit_paired(self.design, self.sd, [Contrast(name, self.judges, weights, **further)])
        self.checks.append(fitted.checks)
        return {row["judge"]: row for row in fitted.rows}

    def _at_least(self, claim: str, condition: str | None, threshold: float) -> Iterator[Row]:
        if condition is None:
            return self._untested(claim, "", "no-condition")
        if math.isnan(self.sd):
            return self._untested(claim, condition, "no-sd")
        return self._each(
            claim,
            [condition],
            self.effects[condition],
            lambda judge: (threshold, lambda _, __, low, high: (beyond(low, high, threshold), "")),
        )

    def _equivalence(self, condition: str) -> Iterator[Row]:
        if math.isnan(self.sd):
            return self._untested("equivalence", condition, "no-sd")
        margin = self.rules.equivalence_margin
        return self._each(
            "equivalence",
            [condition],
            self.effects[condition],
            lambda judge: (margin, lambda _, __, low, high: (within(low, high, margin), "")),
            level=0.90,
        )

    def _loses(self, condition: str, judge: str, engine: str) -> bool:
        return self.effects[condition][judge]["ci_high" + engine] < 0

    def _asymmetry(self, expand: str | None, compress: str | None) -> Iterator[Row]:
        if expand is None or compress is None:
            return self._untested("H1 asymmetry", "", "no-condition")
        if expand == compress:
            return self._untested("H1 asymmetry", "", "one-condition")

        def rule(judge: str) -> tuple[float, Decide]:
            def decide(engine: str, _: float, low: float, high: float) -> tuple[str, str]:
                verdict = beyond(-high, -low, 0)
                if verdict == SUPPORTED and not self._loses(compress, judge, engine):
                    return INCONCLUSIVE, Message("verdict-no-loss")
                if verdict == SUPPORTED and self._loses(expand, judge, engine):
                    return INCONCLUSIVE, Message("verdict-both-lose")
                return verdict, ""

            return 0, decide

        fitted = self._fit("H1 asymmetry", {expand: 1, compress: 1, self.design.baseline: -2})
        return self._each("H1 asymmetry", [expand, compress], fitted, rule)

    def _against_convention(self, typos: str | None) -> Iterator[Row]:
        claim, rules, calls = "H2 convention", self.rules, self.design.calls
        if typos is None:
            return self._untested(claim, "", "no-condition")
        if rules.human_penalty is not None:
            return self._excess_penalty(
                claim, typos, np.full(len(self.design.essays), rules.human_penalty)
            )
        if rules.typo_convention == "none":
            return self._untested(claim, typos, "no-convention")
        varied = calls[calls["condition"] == typos]
        if rules.scale is None or "typo_count" not in varied or not varied["typo_count"].any():
            return self._untested(claim, typos, "no-counts")
        counts = varied.groupby("essay")["typo_count"].max().reindex(self.design.essays)
        exam_scale, deduction = CONVENTIONS[rules.typo_convention]
        penalty = counts.map(deduction, na_action="ignore").to_numpy(float)
        width = rules.scale[1] - rules.scale[0]
        return self._excess_penalty(claim, typos, penalty * width / exam_scale)

    def _against_teachers(self, typos: str | None) -> Iterator[Row]:
        if typos is None:
            return self._untested("H2 teachers", "", "no-condition")
        if not self.design.teachers:
            return self._untested("H2 teachers", typos, "no-teachers")
        return self._excess_penalty("H2 teachers", typos, None)

    def _excess_penalty(self, claim: str, typos: str, penalty: np.ndarray | None) -> Iterator[Row]:
        """Against each essay's human `penalty`, or else the teachers'."""

        def rule(judge: str) -> tuple[float, Decide]:
            def decide(engine: str, _: float, low: float, high: float) -> tuple[str, str]:
                verdict = beyond(low, high, 0)
                if verdict == SUPPORTED and not self._loses(typos, judge, engine):
                    return INCONCLUSIVE, Message("verdict-no-penalty")
                return verdict, ""

            return 0, decide

        ratio, against = self.rules.typo_ratio, self.design.against_baseline
        people = self.design.teachers if penalty is None else ()
        theirs = [row for name, row in self.effects[typos].items() if name in people]
        further = [(ratio / len(theirs), row) for row in theirs]
        human: dict[str, Any]
        if penalty is None:
            human = {"others": people, "other_weights": against(typos, ratio)}
        else:
            human = {"offset": ratio * penalty, "all_essays": True}
        fitted = self._fit(claim, against(typos, -1), **human)
        return self._each(claim, [typos], fitted, rule, weight=-1, further=further)

    def _robustness(self, arm: str) -> Iterator[Row]:
        condition = arm.rpartition("@")[0]
        baseline = self.design.baseline
        set_a = self._fit(
            f"{condition} on the essays of {arm}", {condition: 1, baseline: -1, arm: 0}
        )
        fitted = self._fit(f"{arm} − {condition}", {arm: 1, condition: -1, baseline: 0})

        def rule(judge: str) -> tuple[float, Decide]:
            def allowed(engine: str) -> float:
                return self.rules.robustness_tolerance * abs(set_a[judge]["estimate" + engine])

            def decide(engine: str, estimate: float, low: float, high: float) -> tuple[str, str]:
                # The slack lets a gap of exactly 30% pass in both engines despite rounding.
                verdict = MET if abs(estimate) <= allowed(engine) + 1e-9 else NOT_MET
                differ = low > 0 or high < 0
                return verdict, Message("verdict-sets-differ" if differ else "verdict-sets-alike")

            return allowed(""), decide

        return self._each("robustness", [arm], fitted, rule)

    def _row(self, claim: str, judge: str, condition: str, **fields: Any) -> Row:
        quantity, rule = self.rules.wording(claim)
        names = {"judge": judge, "claim": claim, "condition": condition}
        return {**names, "quantity": quantity, "rule": rule, "caveat": "", **fields}

    def _untested(
        self, claim: str, condition: str, why: str, judges: list[str] | None = None
    ) -> Iterator[Row]:
        reason = Message(f"verdict-untested-{why}")
        for judge in judges or self.judges:
            yield self._row(
                claim, judge, condition, verdict=NOT_TESTED, reason=reason, check=checks.UNCHECKED
            )

    def _each(
        self,
        claim: str,
        conditions: list[str],
        fitted: dict[str, Row],
        rule: Callable[[str], tuple[float, Decide]],
        level: float = 0.95,
        weight: float = 1,
        further: Sequence[tuple[float, Row]] = (),
    ) -> Iterator[Row]:
        """A row for each judge, from its fitted quantity and its (threshold, decision).

        The quantity holds the conditions' effects `weight` times, and `further` effects as given.
        For a claim IN_SD, the threshold and the interval that decides it are in human SD.
        """
        name = "ci" if level == 0.95 else "ci90"
        unit, points = ("_sd", self.sd) if claim in IN_SD else ("", 1)
        for judge in self.judges:
            sources = [self.effects[condition].get(judge, {}) for condition in conditions]
            if judge not in fitted or not all(sources):
                yield from self._untested(claim, " + ".join(conditions), "few-pairs", [judge])
                continue
            effect, (threshold, decide) = fitted[judge], rule(judge)
            row = self._row(claim, judge, " + ".join(conditions), level=level)
            row |= {"threshold": threshold * points, "threshold_sd": threshold * points / self.sd}
            row |= {"n_essays": effect["n_essays"], "check": effect["check"]}
            row["interval"] = "sparse" if effect["ci_method"] == "sparse" else "model"
            row["caveat"] = _caveat(effect, sources)
            parts = [*((weight, source) for source in sources), *further]
            limit, share = max((cautions.limit_of(part) for _, part in parts), key=lambda x: x[1])
            row["share_at_limit"] = share if limit or self.design.scale else math.nan
            for engine in reversed(_ENGINES):  # lme4's reason is the one kept
                for scale in (engine, "_sd" + engine):
                    row["estimate" + scale] = effect["estimate" + scale]
                    row |= {f"ci_{end}{scale}": effect[f"{name}_{end}{scale}"] for end in _ENDS}
                estimate, low, high = (row[figure + unit + engine] for figure in _FIGURES)
                verdict, row["reason"] = decide(engine, estimate, low, high)
                below, above = np.sum(
                    [sorted(w * x for x in cautions.hidden_by_limit(p, engine)) for w, p in parts],
                    0,
                )
                if (
                    decide(engine, estimate, low + below / points, high + above / points)[0]
                    != verdict
                ):
                    verdict, row["caveat"] = INCONCLUSIVE, limit
                    row["reason"] = Message("verdict-hidden", limit=limit)
                elif share >= cautions.HEAVY_AT_LIMIT:
                    row["caveat"] = limit
                row["verdict" + engine] = verdict
            stillest = min(sources, key=lambda source: source["n_moved"])
            yield row | {column: stillest[column] for column in _MOVED}


def _caveat(effect: Row, sources: list[Row]) -> str:
    """The weightiest, other than a limit of the scale."""
    stillest = min(sources, key=lambda source: source["n_moved"])
    found = {
        "degenerate": checks.DEGENERATE in (effect["check"], stillest["check"]),
        "sparse": stillest["sparse"] or effect["sparse"],
        "skewed": effect["skewed"],
    }
    return next((caveat for caveat, applies in found.items() if applies), "")
