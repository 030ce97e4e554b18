"""`power` by formula, in statsmodels and again in R."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.checks import second_opinion
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.table import View
from probe_stats.core.output.text import term
from probe_stats.core.result import Result, checked_by_r
from probe_stats.effects.power import tables
from probe_stats.effects.power.analytic import (
    MAX_ESSAYS,
    TOLERANCES,
    PairedPower,
    PowerPlan,
    fewest_moved,
    paired_power,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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

    _saves = ("power.json", "{figure}.svg")

    def _blocks(self) -> Iterator[View | str]:
        if not self.curve.empty:
            scale = Message("power-human-sd", sd=f"{self.human_sd:.3g}") if self.human_sd else ""
            yield joined([Message("power-lead"), scale], "space")
        yield from tables.formula_blocks(self, self.unit)
        yield Message("rcheck-line", check=term(self.check))
        if not self.curve.empty:
            yield tables.CONTRASTS.of(self.contrasts, n=f"{self.n:,}")
            yield from tables.curve_blocks(self.curve, self.currency)
        if not self.repeats.empty:
            yield from tables.repeats_blocks(self.repeats, *self._asked)

    def _tables(self) -> dict[str, pd.DataFrame]:
        own = {f"power_{name}": getattr(self, name) for name in ("contrasts", "curve", "repeats")}
        return {name: table for name, table in own.items() if not table.empty}

    def _figures(self) -> "dict[str, Callable[[], Figure]]":
        title = self.notes[0] if self.simulated else ""
        draw = {
            "power_curve": partial(tables.curve_figure, self.curve, *self._asked[1:], title),
            "power_repeats": partial(tables.repeats_figure, self.repeats, *self._asked, title),
        }
        return {name: draw[name] for name in draw if name in self._tables()}

    @property
    def _asked(self) -> tuple[float | None, float, str | None]:
        return self.budget, self.target_power, self.currency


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
    given = {**vars(plan), "sd": sd, "correlation": correlation, "most": MAX_ESSAYS}
    by_formula = partial(paired_power, plan, sd, correlation)
    found, compared = second_opinion(by_formula, TOLERANCES, "power_figures", given)
    notes = compared.notes
    if n < (fewest := fewest_moved(plan.level)):
        notes.append(Message("power-too-few-for-test", n=fewest))
    # A plan that says only "SD = 1" may mean the scores' SD. This correlation would then save it.
    needed = 1 - (effect / found.detectable_effect) ** 2 / 2 if found.power < target_power else 1
    if correlation is None and needed < 0.995:
        notes.append(Message("power-which-sd", sd=sd, n=f"{n:,}", r=f"{needed:.2f}"))
    return PowerResult(**vars(found), **checked_by_r(compared), notes=notes)
