"""`power` by formula, in statsmodels and again in R."""

from dataclasses import dataclass, field

import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.text import paragraph
from probe_stats.core.r.second_opinion import RCheck
from probe_stats.core.result import Result
from probe_stats.effects.power.analytic import (
    MAX_ESSAYS,
    PairedPower,
    PowerPlan,
    correlation_needed,
    fewest_moved,
    paired_power,
)
from probe_stats.effects.power.stepped import Stepped, stepped_power
from probe_stats.effects.power.tables import (
    contrasts_text,
    curve_figure,
    curve_text,
    formula_text,
    repeats_figure,
    repeats_text,
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PowerResult(Result, PairedPower):
    """With a pilot, the inherited figures are those of its hardest contrast, in `unit`.

    `contrasts` then has the formula's answer for each contrast, and `curve` the simulation's.
    `repeats` weighs more essays against more calls for each text, if that was asked for.
    """

    unit: str | None = None  # "human SD" or "points"
    human_sd: float | None = None
    currency: str | None = None
    simulated: list[str] = field(default_factory=list)  # the pilot's simulated judges
    contrasts: pd.DataFrame = field(default_factory=pd.DataFrame)
    curve: pd.DataFrame = field(default_factory=pd.DataFrame)
    budget: float | None = None
    repeats: pd.DataFrame = field(default_factory=pd.DataFrame)

    def text(self) -> str:
        formula = formula_text(self, self.check, self.unit)
        if self.curve.empty:
            return formula
        scale = Message("power-human-sd", sd=f"{self.human_sd:.3g}") if self.human_sd else ""
        lead = paragraph(joined([Message("power-lead"), scale], "space"))
        tables = [contrasts_text(self.contrasts, self.n), curve_text(self.curve, self.currency)]
        if not self.repeats.empty:
            tables.append(repeats_text(self.repeats, self.budget, self.target_power, self.currency))
        return "\n\n".join([lead, formula, *tables])

    def _tables(self) -> dict[str, pd.DataFrame]:
        tables = {"power_contrasts": self.contrasts, "power_curve": self.curve}
        tables["power_repeats"] = self.repeats
        return {name: table for name, table in tables.items() if not table.empty}

    def _files(self) -> dict[str, str | bytes]:
        from probe_stats.core.output.plot_style import svg_text

        files: dict[str, str | bytes] = {"power.json": self.to_json() + "\n"}
        title = self.notes[0] if self.simulated else ""
        if not self.curve.empty:
            figure = curve_figure(self.curve, self.target_power, self.currency, title)
            files["power_curve.svg"] = svg_text(figure)
        if not self.repeats.empty:
            asked = self.budget, self.target_power, self.currency
            files["power_repeats.svg"] = svg_text(repeats_figure(self.repeats, *asked, title))
        return files


@typed
def power(
    effect: float = 0.2,
    sd: float = 1.0,
    n: int = 100,
    *,
    correlation: float | None = None,
    comparisons: int = 1,
    alpha: float = 0.05,
    target_power: float = 0.8,
) -> PowerResult:
    """Power, sample size and smallest detectable effect of a paired design, by formula.

    `effect` and `sd` share a unit. `sd` is that of an essay's difference between two conditions or,
    with `correlation`, that of the scores. `comparisons` is the size of the Holm family.
    """
    plan = PowerPlan(effect, n, alpha, comparisons, target_power)
    in_r = RCheck("power_figures", **vars(plan), sd=sd, correlation=correlation, most=MAX_ESSAYS)
    result = _compared(paired_power(plan, sd, correlation), in_r)
    if n < (fewest := fewest_moved(plan.level)):
        result.notes.append(Message("power-too-few-for-test", n=fewest))
    needed = correlation_needed(result) if result.power < target_power else 1
    if correlation is None and needed < 0.995:
        result.notes.append(Message("power-which-sd", sd=sd, n=f"{n:,}", r=f"{needed:.2f}"))
    return result


def checked_stepped_power(pilot: Stepped, plan: PowerPlan) -> PowerResult:
    rule = {"level": plan.level, "target_power": plan.target_power, "most": MAX_ESSAYS}
    in_r = RCheck("stepped_figures", pilot=vars(pilot), effect=plan.effect, n=plan.n, **rule)
    return _compared(stepped_power(pilot, plan), in_r)


def _compared(found: PairedPower, in_r: RCheck) -> PowerResult:
    # R's noncentral t is good to about 1e-9, which can move a sample size in the millions by one.
    tolerances = {
        "power": 1e-7,
        "n_required": 1e-5 * (found.n_required or 0),
        "detectable_effect": 1e-5 * found.detectable_effect,
    }
    return PowerResult(**vars(found), **vars(in_r.compare(found, tolerances)))
