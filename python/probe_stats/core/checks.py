"""What it means for the two engines to agree."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from scipy.special import stdtrit

from probe_stats.core.messages import Message, joined

AGREE, DISAGREE, DEGENERATE, UNCHECKED = "agree", "disagree", "degenerate", "unchecked"
COLUMNS = ["quantity", "lme4", "statsmodels", "gap", "tolerance", "ok"]

TOLERANCE = 1e-5  # estimates in SEs, SEs relative, variances as a share of the total
SLOPE_TOLERANCE = 1e-4  # the same for models with random slopes
DF_TOLERANCE = 1e-3
EXACT_TOLERANCE = 1e-9  # exact p-values, and whatever else needs no optimiser
ZERO_VARIANCE_SHARE = 1e-5
_MONTE_CARLO_SDS = 5


@dataclass(frozen=True)
class Check:
    """One quantity from each engine. NaN is "no figure", and agrees only with NaN."""

    quantity: str
    lme4: float
    statsmodels: float
    tolerance: float

    @property
    def gap(self) -> float:
        return abs(self.lme4 - self.statsmodels)

    @property
    def ok(self) -> bool:
        return self.gap <= self.tolerance or (
            math.isnan(self.lme4) and math.isnan(self.statsmodels)
        )

    def row(self) -> dict[str, Any]:
        return {column: getattr(self, column) for column in COLUMNS}


def coefficient_checks(
    lme4: Mapping[str, Any], statsmodels: Mapping[str, Any], tolerance: float = TOLERANCE
) -> list[Check]:
    """Compare `estimate`, `se`, `df`, `ci_low` and `ci_high`."""
    se, df = lme4["se"], lme4["df"]
    # An end of the interval may move as far as the three tolerances together can move it.
    t, t_wider = stdtrit(df, 0.975), stdtrit(df * (1 - DF_TOLERANCE), 0.975)
    end = float(se * (tolerance * (1 + t) + t_wider - t))
    allowed = {
        "estimate": tolerance * se,
        "se": tolerance * se,
        "df": DF_TOLERANCE * df,
        "ci_low": end,
        "ci_high": end,
    }
    return [Check(name, lme4[name], statsmodels[name], limit) for name, limit in allowed.items()]


def loglik_check(lme4: float, statsmodels: float) -> Check:
    return Check("loglik", lme4, statsmodels, max(1e-6, 1e-9 * abs(lme4)))


def exact_check(quantity: str, lme4: float, statsmodels: float, floor: float = 0.0) -> Check:
    """Equal to 1e-9 relative. `floor` is the rounding error of a quantity that may be zero."""
    return Check(quantity, lme4, statsmodels, max(EXACT_TOLERANCE * abs(lme4), floor))


def monte_carlo_check(quantity: str, lme4: float, statsmodels: float, draws: int) -> Check:
    """Two p-values, at least one of them from `draws` random sign flips."""
    p = (lme4 + statsmodels) / 2
    spread = math.sqrt(2 * p * (1 - p) / draws)
    return Check(quantity, lme4, statsmodels, _MONTE_CARLO_SDS * spread + 1 / draws)


def disagreement(checks: Iterable[Check], second: str = "statsmodels") -> str:
    """Empty when all agree; else the quantities that do not, and who found the better optimum."""
    checks = list(checks)
    failed = [check for check in checks if not check.ok]
    if not failed:
        return ""
    first = failed[0]
    parts = [
        Message(
            "fit-check-gap",
            quantity=first.quantity,
            lme4=f"{first.lme4:.8g}",
            statsmodels=f"{first.statsmodels:.8g}",
            engine=second,
            gap=f"{first.gap:.2g}",
            tolerance=f"{first.tolerance:.2g}",
        )
    ]
    if others := [check.quantity for check in failed[1:]]:
        parts.append(Message("fit-check-also", quantities=others))
    for check in checks:
        if check.quantity == "loglik" and not math.isnan(check.gap):
            engine = "lme4" if check.lme4 > check.statsmodels else second
            better = Message("fit-check-better", engine=engine)
            parts.append(Message("fit-check-equal") if check.ok else better)
    return joined(parts, "semicolon")


def worst_check(*columns: Iterable[str]) -> str:
    """The worst state in these `check` columns."""
    found = set().union(*columns)
    return next((s for s in (DISAGREE, UNCHECKED, DEGENERATE, AGREE) if s in found), UNCHECKED)


def worded_frame(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    """A table whose explanations are still Messages. pandas would store them as plain text."""
    worded = [name for name in ("check_detail", "reason", "quantity", "rule") if name in columns]
    kept = pd.DataFrame(rows, columns=worded, dtype=object)
    return pd.DataFrame(rows, columns=columns).assign(**{name: kept[name] for name in worded})
