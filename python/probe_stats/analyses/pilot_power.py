"""`power` from a pilot's scores: each contrast by formula, a simulated curve, each size's cost."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from probe_stats.analyses.fit import simulated_notes
from probe_stats.analyses.power import PowerResult, checked_stepped_power
from probe_stats.arguments import typed
from probe_stats.errors import InputError, listed
from probe_stats.messages import Message, joined
from probe_stats.stats.effects.design import Design
from probe_stats.stats.effects.scores import Source, judge_providers, open_table, read_scores
from probe_stats.stats.power.analytic import PowerPlan
from probe_stats.stats.power.pilot import (
    FEWEST_PILOT_PAIRS,
    PilotContrast,
    pilot_contrasts,
    simulate_power,
)
from probe_stats.stats.power.stepped import stepped_power
from probe_stats.tables import Column

MAX_SIMULATED_ESSAYS = 5_000
MAX_SIZES = 20
MAX_SIMULATIONS = 100_000
_FEW_ESSAYS = 20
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
    score: str | None = None,
    baseline: str | float | None = None,
    wide: bool = False,
    sheet: str | None = None,
    teachers: Sequence[str] = (),
) -> PowerResult:
    """Size a study from a pilot's table of scores, which is read as `fit` reads it.

    `effect` is in human SD (0.2 by default), or in points where no human SD is known. The contrast
    that needs the most essays is simulated, or `every_contrast`. `teachers` names the judges who
    are people; they do not set the size. `jobs` is joblib's `n_jobs`.
    """
    _check_settings(sizes or (), simulations, human_sd, cost_per_essay)
    names = {"essay": essay, "condition": condition, "judge": judge, "repeat": repeat}
    names["score"] = score
    scores = read_scores(
        pilot, names=names, baseline=baseline, wide=wide, sheet=sheet, teachers=teachers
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
    if cost_per_essay is None:
        cost_per_essay = math.nan if wide else _recorded_cost(pilot, sheet, design)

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
    curve["cost"] = curve["n"] * cost_per_essay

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


def _check_settings(
    sizes: Sequence[int], simulations: int, human_sd: float | None, cost: float | None
) -> None:
    if len(sizes) > MAX_SIZES or not all(2 <= size <= MAX_SIMULATED_ESSAYS for size in sizes):
        raise InputError("power-many-sizes", most=MAX_SIZES, limit=f"{MAX_SIMULATED_ESSAYS:,}")
    if not 1 <= simulations <= MAX_SIMULATIONS:
        raise InputError("power-bad-simulations", limit=f"{MAX_SIMULATIONS:,}")
    if human_sd is not None and not 0 < human_sd < math.inf:
        raise InputError("power-bad-human-sd", value=human_sd)
    if cost is not None and not 0 <= cost < math.inf:
        raise InputError("power-bad-cost", value=cost)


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


def _recorded_cost(pilot: Source, sheet: str | None, design: Design) -> float:
    try:
        table = open_table(pilot, {"cost": Column(("cost", "费用"))}, sheet)
    except InputError:  # the table was read once already, so it only lacks the column
        return math.nan
    if len(table.rows) != len(design.calls):  # another sheet's, or a line above the header
        return math.nan
    costs = table.numbers("cost", Message("power-cost-cell"))
    return _per_essay(design, np.array(costs, float))


def _per_essay(design: Design, amounts: np.ndarray | float) -> float:
    """An amount given for each call, totalled over every judge and version of one essay."""
    calls = design.calls.assign(amount=amounts)
    calls = calls[~calls["condition"].isin(design.outside_holm)]
    cells = calls.groupby(["judge", "condition", "essay"])["amount"].sum(min_count=1)
    return float(cells.groupby(["judge", "condition"]).mean().sum(min_count=1))


def _pilot_notes(contrasts: pd.DataFrame, curve: pd.DataFrame, controls: list[str]) -> list[str]:
    def named(rows: pd.Series) -> str:
        return listed((contrasts["judge"] + ", " + contrasts["condition"])[rows], 4)

    hardest = contrasts[contrasts["sets_size"]].iloc[0]
    step = f"{hardest['step']:.3g}"
    notes: list[str] = [Message("power-steps", of=named(contrasts["sets_size"]), step=step)]
    notes += _about_controls(controls)
    if not (sized := contrasts["power"].notna()).all():
        notes.append(Message("power-few-pairs", of=named(~sized), n=FEWEST_PILOT_PAIRS))
    if (still := sized & (contrasts["n_moved"] == 0)).any():
        notes.append(Message("power-none-moved", of=named(still)))
    if pd.notna(hardest["n_required"]) and hardest["n_required"] < _FEW_ESSAYS:
        notes.append(Message("power-few-essays", n=_FEW_ESSAYS))
    if lost := contrasts["n_lost"].sum():
        notes.append(Message("power-lost", n=lost, total=lost + contrasts["n_pairs"].sum()))
    if failed := curve["n_failed"].sum():
        notes.append(Message("power-failed", n=failed, total=curve["n_simulations"].sum()))
    return notes
