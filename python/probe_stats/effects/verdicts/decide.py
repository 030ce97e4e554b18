"""The verdict on each claim for each judge, from each engine's own interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Row
from probe_stats.core.messages import Message
from probe_stats.effects.engines.paired_lme4 import Keyed
from probe_stats.effects.fit import cautions
from probe_stats.effects.fit.design import Design
from probe_stats.effects.fit.paired import PairedFit, fit_paired
from probe_stats.effects.verdicts.claims import Claim, claims_about
from probe_stats.effects.verdicts.controls import blindness
from probe_stats.effects.verdicts.rules import (
    IN_SD,
    INCONCLUSIVE,
    MET,
    NOT_MET,
    NOT_TESTED,
    REFUTED,
    SUPPORTED,
    Rules,
    beyond,
    within,
)

VERDICT_COLUMNS = [
    *("judge", "claim", "condition", "verdict", "reason", "quantity", "rule", "n_essays"),
    *("estimate", "ci_low", "ci_high", "level", "threshold"),
    *("estimate_sd", "ci_low_sd", "ci_high_sd", "check"),
    *("estimate_statsmodels", "ci_low_statsmodels", "ci_high_statsmodels", "verdict_statsmodels"),
    *("caveat", "share_moved", "share_moved_low", "share_moved_high"),
    *("share_moved_by_chance", "share_at_limit", "interval", "threshold_sd"),
]
_MOVED = [name for name in VERDICT_COLUMNS if name.startswith("share_moved")]
_ENGINES = ("_statsmodels", "")  # the suffixes of their columns; the last one's reason is kept
_FIGURES = ("estimate", "ci_low", "ci_high")


def decide_verdicts(
    design: Design, fitted: PairedFit, human_sd: float | None, rules: Rules
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The verdicts, and the checks of the further fits that they needed."""
    sd, claims = human_sd or math.nan, list(claims_about(design, rules) if design.machines else ())
    asked = [own for claim in claims for own in (claim.reference, claim.contrast) if own]
    further = [fit_paired(design, sd, asked)] if asked else []
    effects, contrasts = (
        {(row["judge"], row["condition"]): row for fit in fits for row in fit.rows}
        for fits in ([fitted], further)
    )
    rows = []
    for judge in design.machines:
        blind = blindness(design, judge, fitted.rows, sd, rules.equivalence_margin)
        for claim in claims:
            row = {"judge": judge, "claim": claim.name, "condition": " + ".join(claim.conditions)}
            row["quantity"], row["rule"] = rules.wording(claim.name)
            row |= _Test(claim, judge, effects, contrasts, sd).row(bool(design.scale))
            if blind and any(_is_null(row, engine) for engine in _ENGINES):
                row |= {"verdict" + engine: NOT_TESTED for engine in _ENGINES}
                row["reason"] = Message("verdict-blind", why=blind)
            rows.append(row)
    return checks.worded_frame(rows, VERDICT_COLUMNS), [fit.checks for fit in further]


def _is_null(row: Row, engine: str) -> bool:
    """Whether the verdict is a refutation, or says that something makes no difference."""
    verdict = row.get("verdict" + engine)
    return verdict in (REFUTED, MET) or (row["claim"], verdict) == ("equivalence", SUPPORTED)


def _untested(why: str) -> Row:
    reason = Message(f"verdict-untested-{why}")
    return {"verdict": NOT_TESTED, "reason": reason, "check": checks.UNCHECKED, "caveat": ""}


@dataclass(frozen=True)
class _Test:
    """One claim about one judge. `sd` is NaN where there is no human SD."""

    claim: Claim
    judge: str
    effects: Keyed
    contrasts: Keyed
    sd: float

    def row(self, has_scale: bool) -> Row:
        """For a claim IN_SD, the threshold and the interval that decides it are in human SD."""
        claim = self.claim
        unit, points = ("_sd", self.sd) if claim.name in IN_SD else ("", 1)
        if claim.untested or math.isnan(points):
            return _untested(claim.untested or "no-sd")
        sources = [self.effects.get((self.judge, name), {}) for name in claim.conditions]
        effect = (
            self.contrasts.get((self.judge, claim.contrast.name)) if claim.contrast else sources[0]
        )
        if not effect or not all(sources):
            return _untested("few-pairs")
        row = self._figures(effect, sources, self._threshold("") * points)
        parts = [*((claim.weight, source) for source in sources), *self._teachers()]
        limit, share = max((cautions.limit_of(part) for _, part in parts), key=lambda x: x[1])
        row["share_at_limit"] = share if limit or has_scale else math.nan
        for engine in _ENGINES:
            estimate, low, high = (row[figure + unit + engine] for figure in _FIGURES)
            verdict, row["reason"] = self._decide(engine, estimate, low, high)
            hidden = [sorted(w * x for x in cautions.hidden_by_limit(p, engine)) for w, p in parts]
            below, above = np.sum(hidden, axis=0) / points
            if self._decide(engine, estimate, low + below, high + above)[0] != verdict:
                verdict, row["caveat"] = INCONCLUSIVE, limit
                row["reason"] = Message("verdict-hidden", limit=limit)
            elif share >= cautions.HEAVY_AT_LIMIT:
                row["caveat"] = limit
            row["verdict" + engine] = verdict
        return row

    def _figures(self, effect: Row, sources: Sequence[Row], threshold: float) -> Row:
        level, ends = (0.90, "ci90") if self.claim.name == "equivalence" else (0.95, "ci")
        least_moved = min(sources, key=lambda source: source["n_moved"])
        caveats = {  # the weightiest first; a limit of the scale outweighs them all
            "degenerate": checks.DEGENERATE in (effect["check"], least_moved["check"]),
            "sparse": least_moved["sparse"] or effect["sparse"],
            "skewed": effect["skewed"],
        }
        method = effect["ci_method"]
        return {
            **{
                name + unit + engine: effect[name.replace("ci", ends) + unit + engine]
                for name in _FIGURES
                for unit in ("", "_sd")
                for engine in _ENGINES
            },
            **{name: effect[name] for name in ("n_essays", "check")},
            **{name: least_moved[name] for name in _MOVED},
            "level": level,
            "threshold": threshold,
            "threshold_sd": threshold / self.sd,
            "interval": method if method in ("sparse", "jackknife") else "model",
            "caveat": next((caveat for caveat, applies in caveats.items() if applies), ""),
        }

    def _teachers(self) -> list[tuple[float, Row]]:
        """The teachers' effects that the quantity holds, each with its weight."""
        contrast, condition = self.claim.contrast, self.claim.conditions[0]
        if not contrast:
            return []
        rows = [row for name in contrast.others if (row := self.effects.get((name, condition)))]
        return [(contrast.other_weights[condition] / len(rows), row) for row in rows]

    def _threshold(self, engine: str) -> float:
        if reference := self.claim.reference:
            estimate = self.contrasts[self.judge, reference.name]["estimate" + engine]
            return self.claim.threshold * abs(estimate)
        return self.claim.threshold

    def _decide(self, engine: str, estimate: float, low: float, high: float) -> tuple[str, str]:
        """The verdict and its reason."""
        claim, threshold = self.claim, self._threshold(engine)
        if claim.name == "equivalence":
            return within(low, high, threshold), ""
        if claim.name == "robustness":
            # The slack lets a gap of exactly 30% pass in both engines despite rounding.
            verdict = MET if abs(estimate) <= threshold + 1e-9 else NOT_MET
            differ = low > 0 or high < 0
            return verdict, Message("verdict-sets-differ" if differ else "verdict-sets-alike")
        verdict = beyond(-high, -low, -threshold) if claim.below else beyond(low, high, threshold)
        for condition, loses, reason in claim.provisos if verdict == SUPPORTED else ():
            if (self.effects[self.judge, condition]["ci_high" + engine] < 0) != loses:
                return INCONCLUSIVE, Message(reason)
        return verdict, ""
