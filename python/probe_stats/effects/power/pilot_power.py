"""`power` from a pilot's scores: each contrast by formula, a simulated curve, each size's cost."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.checks import worst_check
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, joined
from probe_stats.core.tables import Column
from probe_stats.core.tables.sources import Missing, Source, open_table
from probe_stats.effects.fit.api import simulated_notes
from probe_stats.effects.fit.design import Design
from probe_stats.effects.fit.scores import judge_providers, read_scores
from probe_stats.effects.power.analytic import PowerPlan
from probe_stats.effects.power.api import PowerResult, checked_stepped_power
from probe_stats.effects.power.pilot import (
    FEWEST_PILOT_PAIRS,
    PilotContrast,
    pilot_contrasts,
    simulate_power,
)
from probe_stats.effects.power.pilot_repeats import (
    USUAL_REPEATS,
    EssayCost,
    weigh_repeats,
)
from probe_stats.effects.power.repeats import RepeatedPilot
from probe_stats.effects.power.stepped import stepped_power

MAX_SIMULATED_ESSAYS = 5_000
MAX_SIZES = 20
MAX_SIMULATIONS = 100_000
MAX_REPEATS = 100
_CONTRAST_COLUMNS = [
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
    _check_settings(sizes or (), simulations, human_sd)
    _check_costs(budget, repeats or (), cost_per_essay, cost_per_call, extra_cost)
    names = {
        "essay": essay,
        "condition": condition,
        "judge": judge,
        "repeat": repeat,
        "score": score,
    }
    scores = read_scores(
        pilot,
        names=names,
        baseline=baseline,
        wide=wide,
        sheet=sheet,
        teachers=teachers,
        missing=missing,
    )
    design, human_sd = scores.design, human_sd or scores.human_sd
    if effect is None and human_sd is None:
        raise InputError("power-no-human-sd")
    effect, unit = 0.2 if effect is None else effect, human_sd or 1.0
    contrasts = pilot_contrasts(design)
    if comparisons is None:
        comparisons = len({contrast.condition for contrast in contrasts}) or 1
    plan = PowerPlan(effect, n, alpha, comparisons, target_power)
    table = _by_formula(contrasts, unit, plan)
    controls = _controls(design)
    sized = table[table["power"].notna()].sort_values(
        ["n_required", "sd_with_effect"], ascending=False, na_position="first"
    )
    if (candidates := sized.index[~sized["judge"].isin(controls)]).empty:
        fault = Message("power-no-spread", n=FEWEST_PILOT_PAIRS)
        raise InputError(joined([fault, *_about_controls(controls)], "line"))
    table["sets_size"] = table.index == candidates[0]
    hardest = checked_stepped_power(contrasts[candidates[0]].stepped(unit), plan)
    costs: np.ndarray | float
    if cost_per_essay is not None:
        costs = cost_per_essay / _per_essay(design, 1.0)
    else:
        recorded = cost_per_call is None and not wide
        costs = _recorded_costs(pilot, sheet, missing, design) if recorded else math.nan
        costs = costs if cost_per_call is None else cost_per_call
        cost_per_essay = _per_essay(design, costs)
    if budget is not None or repeats:
        cost, in_calls = _essay_cost(design, controls, costs, extra_cost, budget)
        pilots = [RepeatedPilot.of(design, contrasts[index]) for index in candidates]
        weighed, opinion = weigh_repeats(pilots, plan, unit, repeats or USUAL_REPEATS, cost, budget)
        hardest = replace(
            hardest,
            budget=budget,
            repeats=weighed,
            check=worst_check([hardest.check, opinion.check]),
            checks=pd.concat([hardest.checks, opinion.checks], ignore_index=True),
            notes=list(dict.fromkeys([*hardest.notes, *opinion.notes, *in_calls])),
        )

    points = []
    for contrast in (contrasts[i] for i in (sized.index if every_contrast else candidates[:1])):
        of = listed([contrast.judge, contrast.condition])
        for size in sorted(set(sizes or _sizes_around(n, hardest.n_required))):
            progress(Message("power-simulating", runs=f"{simulations:,}", n=f"{size:,}", of=of))
            point = simulate_power(
                contrast, effect * unit, size, plan.level, simulations, seed, jobs
            )
            points.append({"judge": contrast.judge, "condition": contrast.condition, **vars(point)})
    curve = pd.DataFrame(points)
    curve["calls"] = (curve["n"] * _per_essay(design, 1.0)).round().astype(int)
    curve["cost"] = curve["n"] * (cost_per_essay + extra_cost)

    notes = [*hardest.notes, *scores.notes, *_pilot_notes(table, curve, controls)]
    return replace(
        hardest,
        simulated=scores.simulated,
        unit="human SD" if human_sd else "points",
        human_sd=human_sd,
        contrasts=table,
        curve=curve,
        notes=simulated_notes(scores.simulated) + notes,
    )


def _check_settings(sizes: Sequence[int], simulations: int, human_sd: float | None) -> None:
    if len(sizes) > MAX_SIZES or not all(2 <= size <= MAX_SIMULATED_ESSAYS for size in sizes):
        raise InputError("power-many-sizes", most=MAX_SIZES, limit=f"{MAX_SIMULATED_ESSAYS:,}")
    if not 1 <= simulations <= MAX_SIMULATIONS:
        raise InputError("power-bad-simulations", limit=f"{MAX_SIMULATIONS:,}")
    if human_sd is not None and not 0 < human_sd < math.inf:
        raise InputError("power-bad-human-sd", value=human_sd)


def _check_costs(
    budget: float | None,
    repeats: Sequence[int],
    per_essay: float | None,
    per_call: float | None,
    extra: float,
) -> None:
    for cost in (per_essay, per_call, extra):
        if cost is not None and not 0 <= cost < math.inf:
            raise InputError("power-bad-cost", value=cost)
    if per_essay is not None and per_call is not None:
        raise InputError("power-cost-twice")
    if budget is not None and not 0 < budget < math.inf:
        raise InputError("power-bad-budget", value=budget)
    if len(repeats) > MAX_SIZES or not all(1 <= calls <= MAX_REPEATS for calls in repeats):
        raise InputError("power-many-repeats", most=MAX_SIZES, limit=MAX_REPEATS)


def _controls(design: Design) -> list[str]:
    """Teachers and the classical scorer are for comparison, unless there is no other judge."""
    classical = [j for j, kind in judge_providers(design.calls).items() if kind == "baseline"]
    controls = [judge for judge in design.judges if judge in (*design.teachers, *classical)]
    return controls if len(controls) < len(design.judges) else []


def _about_controls(controls: list[str]) -> list[str]:
    return [Message("power-controls", judges=listed(controls))] if controls else []


def _by_formula(contrasts: list[PilotContrast], unit: float, plan: PowerPlan) -> pd.DataFrame:
    rows = []
    for contrast in contrasts:
        row = {
            "judge": contrast.judge,
            "condition": contrast.condition,
            "n_pairs": len(contrast.complete),
            "n_lost": len(contrast.differences) - len(contrast.complete),
            "n_moved": np.count_nonzero(contrast.complete),
            "sd_difference": contrast.sd / unit,
        }
        if not math.isnan(contrast.sd):
            found = stepped_power(contrast.stepped(unit), plan)
            cautious = contrast.stepped(unit, cautious=True)
            needed = cautious.n_required(plan.effect, plan.level, plan.target_power)
            row = vars(found) | row | {"step": contrast.step, "sd_with_effect": found.sd_difference}
            row["n_required_cautious"] = needed and max(needed, found.n_required or 0)
        rows.append(row)
    table = pd.DataFrame(rows, columns=_CONTRAST_COLUMNS)
    return table.astype({"n_required": "Int64", "n_required_cautious": "Int64"})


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


def _essay_cost(
    design: Design,
    controls: list[str],
    costs: np.ndarray | float,
    extra: float,
    budget: float | None,
) -> tuple[EssayCost, list[str]]:
    """The original is one text among the others, whatever the number of conditions.

    Teachers and the classical scorer score a text once. Without prices, the cost is in calls.
    """
    calls = design.calls.assign(cost=costs)
    calls = calls[~calls["condition"].isin(design.outside_holm)]
    each = calls.groupby(["judge", "condition"])["cost"].mean()
    once = each.index.get_level_values("judge").isin(controls)
    cost = EssayCost(float(each[~once].sum(min_count=1)), float(each[once].sum()) + extra)
    if cost.round >= 0 and cost.at(1) > 0:
        return cost, []
    if budget is not None or extra:
        raise InputError("power-no-cost")
    return EssayCost(float((~once).sum()), 0), [Message("power-cost-in-calls")]


def _per_essay(design: Design, amounts: np.ndarray | float) -> float:
    """An amount given for each call, totalled over every judge and version of one essay."""
    calls = design.calls.assign(amount=amounts)
    calls = calls[~calls["condition"].isin(design.outside_holm)]
    cells = calls.groupby(["judge", "condition", "essay"])["amount"].sum(min_count=1)
    return float(cells.groupby(["judge", "condition"]).mean().sum(min_count=1))


def _pilot_notes(contrasts: pd.DataFrame, curve: pd.DataFrame, controls: list[str]) -> list[str]:
    def named(rows: pd.Series) -> str:
        return listed((contrasts["judge"] + ", " + contrasts["condition"])[rows], 4)

    notes = _about_controls(controls)
    if not (sized := contrasts["power"].notna()).all():
        notes.append(Message("power-few-pairs", of=named(~sized), n=FEWEST_PILOT_PAIRS))
    if (still := sized & (contrasts["n_moved"] == 0)).any():
        notes.append(Message("power-none-moved", of=named(still)))
    if failed := curve["n_failed"].sum():
        notes.append(Message("power-failed", n=failed, total=curve["n_simulations"].sum()))
    return notes
