"""R's second opinion on figures that need no mixed model. Without R they stand, unchecked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probe_stats.errors import EngineError
from probe_stats.stats.checks import AGREE, DISAGREE, UNCHECKED, Check
from probe_stats.stats.engines.r_bridge import r_session
from probe_stats.stats.provenance import provenance

_COLUMNS = ["quantity", "r", "python", "gap", "tolerance", "ok"]


@dataclass(frozen=True)
class Comparison:
    check: str
    checks: pd.DataFrame
    notes: list[str]
    provenance: dict[str, Any]


class RCheck:
    """Sets R to work at once, so that Python can compute its own figures meanwhile."""

    def __init__(self, function: str, /, **arguments: Any) -> None:
        self._missing: EngineError | None = None
        try:
            self._pending = r_session().submit(function, **arguments)
        except EngineError as error:
            self._missing = error

    def compare(self, python: object, tolerances: Mapping[str, float]) -> Comparison:
        """Compare the attributes of `python` that `tolerances` names. None is "undefined"."""
        try:
            if self._missing:
                raise self._missing
            r = self._pending.wait()
        except EngineError as error:
            note = f"These figures are Python's alone, and unchecked. {error}"
            return Comparison(UNCHECKED, checks_table([]), [note], {})
        found = [
            Check(name, _figure(r[name]), _figure(getattr(python, name)), tolerance)
            for name, tolerance in tolerances.items()
        ]
        gaps = disagreement(found)
        return Comparison(
            DISAGREE if gaps else AGREE,
            checks_table(found),
            [f"The engines disagree: {gaps}."] if gaps else [],
            provenance(libraries=["scikit-learn"]),
        )


def checks_table(found: Iterable[Check], **labels: str) -> pd.DataFrame:
    rows = [[*labels.values(), *check.row().values()] for check in found]
    return pd.DataFrame(rows, columns=[*labels, *_COLUMNS])


def disagreement(found: Iterable[Check]) -> str:
    """Empty when all agree. It names R and Python, since neither lme4 nor statsmodels need run."""
    return "; ".join(
        f"{check.quantity} is {check.lme4:.10g} in R and {check.statsmodels:.10g} in Python"
        for check in found
        if not check.ok
    )


def _figure(value: float | None) -> float:
    return math.nan if value is None else value
