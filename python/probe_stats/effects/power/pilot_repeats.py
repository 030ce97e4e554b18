"""`power --budget`: more essays, or more calls for each text?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd

from probe_stats.core.checks import EXACT_TOLERANCE, worst_check
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message
from probe_stats.core.r.second_opinion import RCheck, SecondOpinion, labelled_checks
from probe_stats.effects.power.analytic import MAX_ESSAYS, PowerPlan
from probe_stats.effects.power.pilot import FEWEST_PILOT_PAIRS
from probe_stats.effects.power.repeats import RepeatedPilot

USUAL_REPEATS = (1, 2, 3, 5, 10)
_SPLIT = ["sd_between_texts", "sd_between_calls", "reliability_score", "reliability_difference"]


@dataclass(frozen=True)
class EssayCost:
    """`round` is one call for each text and judge, and `once` what repeats do not change."""

    round: float
    once: float

    def at(self, calls: int) -> float:
        return self.once + calls * self.round


def weigh_repeats(
    pilots: list[RepeatedPilot],
    plan: PowerPlan,
    unit: float,
    repeats: Sequence[int],
    cost: EssayCost,
    budget: float | None,
) -> tuple[pd.DataFrame, SecondOpinion]:
    """A row for each contrast and number of calls. R checks the rows that set the size."""
    notes: list[str] = []
    unsplit = [f"{p.contrast.judge}, {p.contrast.condition}" for p in pilots if not p.is_split]
    if len(unsplit) == len(pilots):
        repeats = [1]
        notes.append(Message("power-one-call", n=FEWEST_PILOT_PAIRS))
    elif unsplit:
        notes.append(Message("power-some-one-call", of=listed(unsplit, 4)))
    if budget is not None and budget < (least := 2 * cost.at(min(repeats))):
        raise InputError("power-small-budget", budget=f"{budget:g}", least=f"{least:g}")

    rows, opinions = [], []
    for calls in sorted(set(repeats)):
        price = cost.at(calls)
        n = plan.n if budget is None else int(min(budget / price + 1e-9, MAX_ESSAYS))
        own = [repeats_row(pilot, plan, unit, calls, n, price) for pilot in pilots]
        hardest = max(range(len(own)), key=lambda i: _hardness(own[i], budget))
        opinion = _checked(pilots[hardest], plan, unit, own[hardest])
        opinions.append(({"repeats": calls}, opinion))
        own[hardest] |= {"sets_size": True, "check": opinion.check}
        rows += own
    shown = [row for row in rows if row["sets_size"]]
    best = min(shown, key=lambda row: _hardness(row, budget))
    best["best"] = len(shown) > 1 and (budget is not None or best["n_required"] is not None)
    notes += dict.fromkeys(note for _, opinion in opinions for note in opinion.notes)
    check = worst_check(opinion.check for _, opinion in opinions)
    table = pd.DataFrame(rows).astype({"n_required": "Int64"})
    return table, SecondOpinion(check, labelled_checks(opinions), notes, {})


def repeats_row(
    pilot: RepeatedPilot, plan: PowerPlan, unit: float, calls: int, n: int, price: float
) -> dict:
    stepped, difference = pilot.stepped(calls, unit), pilot.difference()
    wary = pilot.stepped(calls, unit, cautious=True)
    power, cautious = (
        case.power(plan.effect, n, plan.level) if n >= 2 else math.nan for case in (stepped, wary)
    )
    needed = stepped.n_required(plan.effect, plan.level, plan.target_power)
    return {
        "repeats": calls,
        "judge": pilot.contrast.judge,
        "condition": pilot.contrast.condition,
        "sd_between_texts": math.sqrt(difference.between) / unit,
        "sd_between_calls": math.sqrt(difference.within) / unit,
        "reliability_score": pilot.score().reliability(calls),
        "reliability_difference": difference.reliability(calls),
        "cost_per_essay": price,
        "n": n,
        "cost": n * price,
        "power": power,
        "power_cautious": float(np.minimum(power, cautious)),
        "n_required": needed,
        "cost_required": needed * price if needed else math.nan,
        "sets_size": False,
        "best": False,
        "check": None,
    }


def _hardness(row: dict, budget: float | None) -> tuple[float, float]:
    """The lowest power for the budget; among equals, or without one, the dearest target."""
    power = 0.0 if budget is None or math.isnan(row["power"]) else round(row["power"], 3)
    return -power, row["cost_required"] if row["n_required"] else math.inf


def _checked(pilot: RepeatedPilot, plan: PowerPlan, unit: float, row: dict) -> SecondOpinion:
    stepped = pilot.stepped(row["repeats"], unit)
    in_r = RCheck(
        "repeat_figures",
        before=pilot.before.ravel() / unit,
        after=pilot.after.ravel() / unit,
        pilot=vars(stepped),
        calls=row["repeats"],
        fewest=FEWEST_PILOT_PAIRS,
        effect=plan.effect,
        n=row["n"],
        level=plan.level,
        target_power=plan.target_power,
        most=MAX_ESSAYS,
    )
    # The root of a variance that is 0 but for rounding is far from 0.
    tolerances = dict.fromkeys(_SPLIT[:2], 1e-7 * max(1, stepped.sd(0)))
    tolerances |= dict.fromkeys(_SPLIT[2:], EXACT_TOLERANCE)
    tolerances |= {"power": 1e-7, "n_required": 1e-5 * (row["n_required"] or 0)}
    return in_r.compare(SimpleNamespace(**row), tolerances)
