"""What each of the protocol's claims says about a design. Nothing is fitted here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from probe_stats.core.tables import fold
from probe_stats.effects.fit.design import Contrast, Design
from probe_stats.effects.fit.scores import find_label
from probe_stats.effects.verdicts.rules import CONVENTIONS, PARTS, Rules, StudyRules


@dataclass(frozen=True)
class Claim:
    """That a quantity is above `threshold`, unless it is a claim of equivalence or robustness.

    The quantity is the `contrast`, which holds each condition's effect `weight` times, or else the
    effect of the only condition. A proviso is a condition, whether it must be shown to lose for
    the claim to be supported, and the reason that is given otherwise.
    """

    name: str
    conditions: Sequence[str] = ()
    threshold: float = 0
    contrast: Contrast | None = None
    weight: float = 1
    below: bool = False  # the quantity is claimed to be below the threshold
    provisos: Sequence[tuple[str, bool, str]] = ()
    reference: Contrast | None = None  # the threshold is a share of its estimate
    untested: str = ""  # why the design cannot test it


def claims_about(design: Design, rules: Rules) -> Iterator[Claim]:
    expand, compress, idioms, typos = (_condition_for(part, design, rules) for part in PARTS)
    yield _at_least("H1 length", expand, rules.length_threshold)
    yield _asymmetry(design, expand, compress)
    yield _at_least("H1 idioms", idioms, rules.idioms_threshold)
    for name, human in (("H2 convention", _convention), ("H2 teachers", _teachers)):
        yield human(design, rules, name, typos) if typos else Claim(name, untested="no-condition")
    for condition in design.varied:
        if condition not in design.outside_holm:
            yield Claim("equivalence", [condition], rules.equivalence_margin)
        elif condition not in design.controls:
            yield _robustness(design, condition, rules.robustness_tolerance)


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
    if (named := getattr(rules, part)) is not None:
        return find_label(named, design.varied, "condition", f"--{part}")
    if isinstance(rules, StudyRules):
        return None  # a study's parts are registered, whatever its conditions are called
    return next((name for name in design.varied if fold(name) in PARTS[part]), None)


def _at_least(name: str, condition: str | None, threshold: float) -> Claim:
    return (
        Claim(name, [condition], threshold) if condition else Claim(name, untested="no-condition")
    )


def _asymmetry(design: Design, expand: str | None, compress: str | None) -> Claim:
    name = "H1 asymmetry"
    if expand is None or compress is None:
        return Claim(name, untested="no-condition")
    if expand == compress:
        return Claim(name, untested="one-condition")
    contrast = Contrast(name, design.machines, {expand: 1, compress: 1, design.baseline: -2})
    provisos = [(compress, True, "verdict-no-loss"), (expand, False, "verdict-both-lose")]
    return Claim(name, [expand, compress], contrast=contrast, below=True, provisos=provisos)


def _convention(design: Design, rules: Rules, name: str, typos: str) -> Claim:
    varied = design.calls[design.calls["condition"] == typos]
    if rules.human_penalty is not None:
        penalty = np.full(len(design.essays), rules.human_penalty)
    elif rules.typo_convention == "none":
        return Claim(name, [typos], untested="no-convention")
    elif rules.scale is None or "typo_count" not in varied or not varied["typo_count"].any():
        return Claim(name, [typos], untested="no-counts")
    else:
        counts = varied.groupby("essay")["typo_count"].max().reindex(design.essays)
        exam_scale, deduction = CONVENTIONS[rules.typo_convention]
        penalty = counts.map(deduction, na_action="ignore").to_numpy(float)
        penalty = penalty * (rules.scale[1] - rules.scale[0]) / exam_scale
    return _excess_penalty(design, name, typos, offset=rules.typo_ratio * penalty, all_essays=True)


def _teachers(design: Design, rules: Rules, name: str, typos: str) -> Claim:
    if not design.teachers:
        return Claim(name, [typos], untested="no-teachers")
    theirs = design.against_baseline(typos, rules.typo_ratio)
    return _excess_penalty(design, name, typos, others=design.teachers, other_weights=theirs)


def _excess_penalty(design: Design, name: str, typos: str, **human: Any) -> Claim:
    """The judge's penalty for typos, less the `human` terms of the contrast."""
    contrast = Contrast(name, design.machines, design.against_baseline(typos, -1), **human)
    provisos = [(typos, True, "verdict-no-penalty")]
    return Claim(name, [typos], contrast=contrast, weight=-1, provisos=provisos)


def _robustness(design: Design, arm: str, tolerance: float) -> Claim:
    condition, baseline, judges = arm.rpartition("@")[0], design.baseline, design.machines
    on_its_essays = {condition: 1, baseline: -1, arm: 0}
    set_a = Contrast(f"{condition} on the essays of {arm}", judges, on_its_essays)
    gap = Contrast(f"{arm} − {condition}", judges, {arm: 1, condition: -1, baseline: 0})
    return Claim("robustness", [arm], tolerance, gap, reference=set_a)
