"""`power` from a pilot's scores: each contrast by formula, a simulated curve, each size's cost."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.checks import Row, second_opinion
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, joined
from probe_stats.core.result import checked_by_r
from probe_stats.core.tables import Column
from probe_stats.core.tables.sources import Missing, Source, open_table
from probe_stats.effects.fit.api import simulated_notes
from probe_stats.effects.fit.design import Design
from probe_stats.effects.fit.scores import judge_providers, read_scores
from probe_stats.effects.power.analytic import TOLERANCES, PowerPlan, check_positive, check_range
from probe_stats.effects.power.api import PowerResult
from probe_stats.effects.power.budget import (
    USUAL_REPEATS,
    EssayCost,
    essay_cost,
    per_essay,
    weigh_repeats,
)
from probe_stats.effects.power.pilot import FEWEST_PILOT_PAIRS, PilotContrast, pilot_contrasts
from probe_stats.effects.power.simulation import simulate_power
from probe_stats.effects.power.stepped import stepped_power

MAX_SIMULATED_ESSAYS = 5_000
MAX_SIMULATIONS = 100_000
MAX_REPEATS = 100
_COLUMNS = [
    *("judge", "condition", "n_pairs", "n_lost", "n_moved", "sd_difference", "power"),
    *("n_required", "n_required_cautious", "detectable_effect"),
    *("step", "sd_with_effect", "sets_size"),
]


@typed
def pilot_power(
    pilot: Source,
    effect: float | None = None,
    n: int = 100,
    *,
    human_sd: float | None = None,
    comparisons: int | None = None,
    alpha: float = 0.05,
    target_power: float = 0.8,
    sizes: Sequence[int] | None = None,
    simulations: int = 200,
    every_contrast: bool = False,
    cost_per_essay: float | None = None,
    seed: int = 1,
    jobs: int | None = None,
    progress: Callable[[str], None] = lambda text: None,
    essay: str | None = None,
    condition: str | None = None,
    judge: str | None = None,
    repeat: str | None = None,
    score: str | Sequence[str] | None = None,
    baseline: str | float | None = None,
    wide: bool = False,
    sheet: str | None = None,
    teachers: Sequence[str] = (),
    budget: float | None = None,
    repeats: Sequence[int] | None = None,
    cost_per_call: float | None = None,
    extra_cost: float = 0,
    missing: Missing = (),
) -> PowerResult:
    """Size a study from a pilot's table of scores, which is read as `fit` reads it.

    `effect` is in human SD (0.2 by default), or in points where no human SD is known. The contrast
    that needs the most essays is simulated, or `every_contrast`. `teachers` names the judges who
    are people; they do not set the size. `jobs` is joblib's `n_jobs`.

    A `budget`, or numbers of calls for each text in `repeats`, adds the table that weighs more
    essays against more repeats. `extra_cost` is what an essay costs beside its calls.
    """
    for size in sizes or ():
        check_range("sizes", size, 2, MAX_SIMULATED_ESSAYS)
    for calls in repeats or ():
        check_range("repeats", calls, 1, MAX_REPEATS)
    check_range("simulations", simulations, 1, MAX_SIMULATIONS)
    check_positive(human_sd=human_sd, budget=budget)
    for amount in (cost_per_essay, cost_per_call, extra_cost):
        if amount is not None and not 0 <= amount < math.inf:
            raise InputError("power-bad-cost", value=amount)
    if cost_per_essay is not None and cost_per_call is not None:
        raise InputError("power-cost-twice")

    names = {"essay": essay, "condition": condition, "judge": judge, "repeat": repeat}
    layout = {"baseline": baseline, "wide": wide, "sheet": sheet, "missing": missing}
    scores = read_scores(pilot, names=names | {"score": score}, teachers=teachers, **layout)
    design, human_sd = scores.design, human_sd or scores.human_sd
    if effect is None and human_sd is None:
        raise InputError("power-no-human-sd")
    effect, unit = 0.2 if effect is None else effect, human_sd or 1.0
    contrasts, controls = pilot_contrasts(design), _controls(design)
    if comparisons is None:
        comparisons = len({contrast.condition for contrast in contrasts}) or 1
    plan = PowerPlan(effect, n, alpha, comparisons, target_power)

    table = pd.DataFrame([_by_formula(own, unit, plan) for own in contrasts], columns=_COLUMNS)
    table = table.astype({"n_required": "Int64", "n_required_cautious": "Int64"})
    sized = table[table["power"].notna()].sort_values(
        ["n_required", "sd_with_effect"], ascending=False, na_position="first"
    )
    about_controls = [Message("power-controls", judges=listed(controls))] if controls else []
    if (candidates := sized.index[~sized["judge"].isin(controls)]).empty:
        fault = Message("power-no-spread", n=FEWEST_PILOT_PAIRS)
        raise InputError(joined([fault, *about_controls], "line"))
    table["sets_size"] = table.index == candidates[0]
    hardest = contrasts[candidates[0]].stepped(unit)
    found, compared = second_opinion(
        partial(stepped_power, hardest, plan), TOLERANCES, "stepped_figures", hardest.for_r(plan)
    )

    costs: np.ndarray | float = math.nan if cost_per_call is None else cost_per_call
    if cost_per_essay is not None:
        costs = cost_per_essay / per_essay(design, 1.0)
    elif cost_per_call is None and not wide:
        costs = _recorded_costs(pilot, sheet, missing, design)
    weighed, notes = pd.DataFrame(), list[str]()
    if budget is not None or repeats:
        cost, in_calls = essay_cost(design, controls, costs, extra_cost), []
        if not (cost.round >= 0 and cost.at(1) > 0):
            if budget is not None or extra_cost:
                raise InputError("power-no-cost")
            cost = EssayCost(essay_cost(design, controls, 1.0, 0).round, 0)
            in_calls.append(Message("power-cost-in-calls"))
        pilots, repeats = [contrasts[index] for index in candidates], repeats or USUAL_REPEATS
        weighed, further, notes = weigh_repeats(pilots, plan, unit, repeats, cost, budget)
        compared, notes = compared + further, notes + in_calls

    points = []
    for own in (contrasts[i] for i in (sized.index if every_contrast else candidates[:1])):
        of = listed([own.judge, own.condition])
        for size in sorted(set(sizes or _sizes_around(n, found.n_required))):
            progress(Message("power-simulating", runs=f"{simulations:,}", n=f"{size:,}", of=of))
            point = simulate_power(own, effect * unit, size, plan.level, simulations, seed, jobs)
            points.append({"judge": own.judge, "condition": own.condition, **vars(point)})
    curve = pd.DataFrame(points)
    curve["calls"] = (curve["n"] * per_essay(design, 1.0)).round().astype(int)
    price = per_essay(design, costs) if cost_per_essay is None else cost_per_essay
    curve["cost"] = curve["n"] * (price + extra_cost)

    notes += [*scores.notes, *about_controls, *_notes(table, curve)]
    return PowerResult(
        **vars(found),
        **checked_by_r(compared),
        notes=[*simulated_notes(scores.simulated), *compared.notes, *notes],
        simulated=scores.simulated,
        unit="human SD" if human_sd else "points",
        human_sd=human_sd,
        contrasts=table,
        curve=curve,
        budget=budget,
        repeats=weighed,
    )


def _controls(design: Design) -> list[str]:
    """Teachers and the classical scorer are for comparison, unless there is no other judge."""
    classical = [j for j, kind in judge_providers(design.calls).items() if kind == "baseline"]
    controls = [judge for judge in design.judges if judge in (*design.teachers, *classical)]
    return controls if len(controls) < len(design.judges) else []


def _by_formula(contrast: PilotContrast, unit: float, plan: PowerPlan) -> Row:
    row = {
        "judge": contrast.judge,
        "condition": contrast.condition,
        "n_pairs": len(contrast.complete),
        "n_lost": len(contrast.differences) - len(contrast.complete),
        "n_moved": np.count_nonzero(contrast.complete),
        "sd_difference": contrast.sd() / unit,
    }
    if math.isnan(contrast.sd()):
        return row
    found = stepped_power(contrast.stepped(unit), plan)
    cautious = contrast.stepped(unit, cautious=True).n_required(plan)
    row["n_required_cautious"] = cautious and max(cautious, found.n_required or 0)
    return vars(found) | row | {"step": contrast.step, "sd_with_effect": found.sd_difference}


def _sizes_around(n: int, required: int | None) -> list[int]:
    around = [math.ceil(required * share) for share in (0.5, 0.75, 1, 1.5)] if required else []
    around = [size for size in around if size == required or abs(size - n) > 0.1 * n]
    # Under 10 essays the exact test can hardly reach a corrected alpha, whatever the effect.
    return [min(max(size, 10), MAX_SIMULATED_ESSAYS) for size in (n, *around)]


def _recorded_costs(
    pilot: Source, sheet: str | None, missing: Missing, design: Design
) -> np.ndarray | float:
    try:
        table = open_table(pilot, {"cost": Column(("cost", "费用"))}, sheet, missing)
    except InputError:  # the table was read once already, so it only lacks the column
        return math.nan
    if len(table.rows) != len(design.calls):  # another sheet's, or a line above the header
        return math.nan
    return np.array(table.numbers("cost", Message("power-cost-cell")), float)


def _notes(contrasts: pd.DataFrame, curve: pd.DataFrame) -> Iterator[str]:
    names = contrasts["judge"] + ", " + contrasts["condition"]
    if not (sized := contrasts["power"].notna()).all():
        yield Message("power-few-pairs", of=listed(names[~sized], 4), n=FEWEST_PILOT_PAIRS)
    if (still := sized & (contrasts["n_moved"] == 0)).any():
        yield Message("power-none-moved", of=listed(names[still], 4))
    if failed := curve["n_failed"].sum():
        yield Message("power-failed", n=failed, total=curve["n_simulations"].sum())
