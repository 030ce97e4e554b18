"""`power` by formula, in statsmodels and again in R."""

from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from probe_stats.arguments import typed
from probe_stats.report.power import contrasts_text, curve_text, formula_text
from probe_stats.report.text import json_text
from probe_stats.stats.power.analytic import (
    MAX_ESSAYS,
    PairedPower,
    correlation_needed,
    paired_power,
)
from probe_stats.stats.power.stepped import Stepped, fewest_moved, stepped_power
from probe_stats.stats.r_check import RCheck


@dataclass(frozen=True, repr=False, kw_only=True)
class PowerResult(PairedPower):
    """With a pilot, the inherited figures are those of its hardest contrast, in `unit`.

    `contrasts` then has the formula's answer for each contrast, and `curve` the simulation's.
    """

    check: str
    checks: pd.DataFrame
    notes: list[str]
    provenance: dict[str, Any]
    unit: str | None = None  # "human SD" or "points"
    human_sd: float | None = None
    currency: str | None = None
    simulated: list[str] = field(default_factory=list)  # the pilot's simulated judges
    contrasts: pd.DataFrame = field(default_factory=pd.DataFrame)
    curve: pd.DataFrame = field(default_factory=pd.DataFrame)

    def to_json(self) -> str:
        return json_text(asdict(self))

    def __repr__(self) -> str:
        return "\n".join([power_text(self), *self.notes])


def power_text(result: PowerResult) -> str:
    """The tables, without the notes."""
    formula = formula_text(result, result.check, result.unit)
    if result.curve.empty:
        return formula
    scale = f" One human SD is {result.human_sd:.3g} points." if result.human_sd else ""
    lead = f"The contrast that needs the most essays sets the size.{scale}"
    parts = [lead, formula]
    parts += [contrasts_text(result.contrasts, result.n), curve_text(result.curve, result.currency)]
    return "\n\n".join(parts)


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
    rule: dict[str, Any] = {
        "correlation": correlation,
        "comparisons": comparisons,
        "alpha": alpha,
        "target_power": target_power,
    }
    in_r = RCheck("power_figures", effect=effect, sd=sd, n=n, most=MAX_ESSAYS, **rule)
    result = _compared(paired_power(effect, sd, n, **rule), in_r)
    if min(n, result.n_required or n) < (fewest := fewest_moved(alpha / comparisons)):
        result.notes.append(
            f"The formula is for the t test. The permutation test cannot reach this alpha with "
            f"fewer than {fewest} essays, whatever the effect."
        )
    needed = correlation_needed(result) if result.power < target_power else 1
    if correlation is None and needed < 0.995:
        result.notes.append(
            f"The SD of {sd:g} is taken for that of the differences. If it is that of the scores, "
            f"{n:,} essays are enough only when an essay's two scores correlate at about "
            f"{needed:.2f} or more. See --correlation and --pilot."
        )
    return result


def checked_stepped_power(
    pilot: Stepped, effect: float, n: int, comparisons: int, alpha: float, target_power: float
) -> PowerResult:
    rule = {"level": alpha / comparisons, "target_power": target_power, "most": MAX_ESSAYS}
    in_r = RCheck("stepped_figures", **vars(pilot), effect=effect, n=n, **rule)
    return _compared(stepped_power(pilot, effect, n, comparisons, alpha, target_power), in_r)


def _compared(found: PairedPower, in_r: RCheck) -> PowerResult:
    # R's noncentral t is good to about 1e-9, which can move a sample size in the millions by one.
    tolerances = {
        "power": 1e-7,
        "n_required": 1e-5 * (found.n_required or 0),
        "detectable_effect": 1e-5 * found.detectable_effect,
    }
    return PowerResult(**vars(found), **vars(in_r.compare(found, tolerances)))
