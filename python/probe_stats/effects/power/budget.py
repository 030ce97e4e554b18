"""What a study of each size costs, and `power --budget`: more essays, or more calls for each?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd

from probe_stats.core.checks import EXACT_TOLERANCE, Comparison, Row, second_opinion
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message
from probe_stats.effects.fit.design import Design
from probe_stats.effects.power.analytic import MAX_ESSAYS, TOLERANCES, PowerPlan
from probe_stats.effects.power.pilot import FEWEST_PILOT_PAIRS, PilotContrast

USUAL_REPEATS = (1, 2, 3, 5, 10)


@dataclass(frozen=True)
class EssayCost:
    """`round` is one call for each text and judge, and `once` what repeats do not change."""

    round: float
    once: float

    def at(self, calls: int) -> float:
        return self.once + calls * self.round


def per_essay(design: Design, amounts: np.ndarray | float) -> float:
    """An amount given for each call, totalled over every judge and version of one essay."""
    cells = _by(design, amounts, "essay").sum(min_count=1)
    return float(cells.groupby(["judge", "condition"]).mean().sum(min_count=1))


def essay_cost(
    design: Design, controls: list[str], costs: np.ndarray | float, extra: float
) -> EssayCost:
    """The original is one text among the others, whatever the number of conditions.

    Teachers and the classical scorer, the `controls`, score a text once.
    """
    each = _by(design, costs).mean()
    once = each.index.get_level_values("judge").isin(controls)
    return EssayCost(float(each[~once].sum(min_count=1)), float(each[once].sum()) + extra)


def _by(design: Design, amounts: np.ndarray | float, *keys: str) -> pd.api.typing.SeriesGroupBy:
    calls = design.calls.assign(amount=amounts)
    calls = calls[~calls["condition"].isin(design.outside_holm)]
    return calls.groupby(["judge", "condition", *keys])["amount"]


def weigh_repeats(
    pilots: list[PilotContrast],
    plan: PowerPlan,
    unit: float,
    repeats: Sequence[int],
    cost: EssayCost,
    budget: float | None,
) -> tuple[pd.DataFrame, Comparison, list[str]]:
    """A row for each contrast and number of calls, R's check of the hardest ones, and notes."""
    notes: list[str] = []
    unsplit = [f"{pilot.judge}, {pilot.condition}" for pilot in pilots if not pilot.is_split]
    if len(unsplit) == len(pilots):
        repeats = [1]
        notes.append(Message("power-one-call", n=FEWEST_PILOT_PAIRS))
    elif unsplit:
        notes.append(Message("power-some-one-call", of=listed(unsplit, 4)))
    if budget is not None and budget < (least := 2 * cost.at(min(repeats))):
        raise InputError("power-small-budget", budget=f"{budget:g}", least=f"{least:g}")

    def hardness(row: Row) -> tuple[float, float]:
        """The lowest power for the budget; among equals, or without one, the dearest target."""
        power = 0.0 if budget is None or math.isnan(row["power"]) else round(row["power"], 3)
        return -power, row["cost_required"] if row["n_required"] else math.inf

    rows, compared = [], Comparison()
    for calls in sorted(set(repeats)):
        price = cost.at(calls)
        n = plan.n if budget is None else int(min(budget / price + 1e-9, MAX_ESSAYS))
        own = [(_row(pilot, plan, unit, calls, n, price), pilot) for pilot in pilots]
        row, pilot = max(own, key=lambda pair: hardness(pair[0]))
        compared += (checked := _checked(row, pilot, plan, unit))
        row |= {"sets_size": True, "check": checked.check}
        rows += [row for row, _ in own]
    shown = [row for row in rows if row["sets_size"]]
    best = min(shown, key=hardness)
    best["best"] = len(shown) > 1 and (budget is not None or best["n_required"] is not None)
    return pd.DataFrame(rows).astype({"n_required": "Int64"}), compared, notes


def _row(
    pilot: PilotContrast, plan: PowerPlan, unit: float, calls: int, n: int, price: float
) -> Row:
    stepped, wary = (pilot.stepped(unit, cautious, calls) for cautious in (False, True))
    power, cautious = (
        case.power(plan.effect, n, plan.level) if n >= 2 else math.nan for case in (stepped, wary)
    )
    needed, difference = stepped.n_required(plan), pilot.difference()
    return {
        "repeats": calls,
        "judge": pilot.judge,
        "condition": pilot.condition,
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


def _checked(row: Row, pilot: PilotContrast, plan: PowerPlan, unit: float) -> Comparison:
    stepped = pilot.stepped(unit, calls=(calls := row["repeats"]))
    before, after = (side.ravel() / unit for side in pilot.pairs)
    given = {"before": before, "after": after, "calls": calls, "fewest": FEWEST_PILOT_PAIRS}
    given |= stepped.for_r(plan) | {"n": row["n"]}
    # The root of a variance that is 0 but for rounding is far from 0.
    tolerances = {
        **dict.fromkeys(["sd_between_texts", "sd_between_calls"], 1e-7 * max(1, stepped.sd(0))),
        **dict.fromkeys(["reliability_score", "reliability_difference"], EXACT_TOLERANCE),
        **{name: TOLERANCES[name] for name in ("power", "n_required")},
    }
    figures = SimpleNamespace(**row)
    return second_opinion(lambda: figures, tolerances, "repeat_figures", given, repeats=calls)[1]
