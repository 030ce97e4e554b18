"""R's second opinion on figures that need no mixed model. Without R they are unchecked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probe_stats.core.checks import AGREE, DISAGREE, UNCHECKED, Check
from probe_stats.core.errors import EngineError
from probe_stats.core.messages import Message, joined
from probe_stats.core.provenance import provenance
from probe_stats.core.r.bridge import r_session

_COLUMNS = ["quantity", "r", "python", "gap", "tolerance", "ok"]


@dataclass(frozen=True)
class SecondOpinion:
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

    def compare(self, python: object, tolerances: Mapping[str, float]) -> SecondOpinion:
        """Compare the attributes of `python` that `tolerances` names. None is "undefined"."""
        try:
            if self._missing:
                raise self._missing
            r = self._pending.wait()
        except EngineError as error:
            note = Message("rcheck-unchecked", error=error)
            return SecondOpinion(UNCHECKED, checks_table([]), [note], {})
        found = [
            Check(name, _figure(r[name]), _figure(getattr(python, name)), tolerance)
            for name, tolerance in tolerances.items()
        ]
        gaps = disagreement(found)
        return SecondOpinion(
            DISAGREE if gaps else AGREE,
            checks_table(found),
            [Message("rcheck-disagree", gaps=gaps)] if gaps else [],
            provenance(libraries=["scikit-learn"]),
        )


def checks_table(found: Iterable[Check], **labels: str) -> pd.DataFrame:
    rows = [[*labels.values(), *check.row().values()] for check in found]
    return pd.DataFrame(rows, columns=[*labels, *_COLUMNS])


def labelled_checks(opinions: Iterable[tuple[Mapping[str, Any], Any]]) -> pd.DataFrame:
    """The `checks` of several comparisons as one table, each after its labels."""
    parts = [opinion.checks.assign(**labels)[[*labels, *_COLUMNS]] for labels, opinion in opinions]
    return pd.concat(parts, ignore_index=True)


def disagreement(found: Iterable[Check]) -> str:
    """Empty when all agree. It names R and Python, since neither lme4 nor statsmodels need run."""
    gaps = (
        Message("rcheck-gap", what=c.quantity, r=f"{c.lme4:.10g}", python=f"{c.statsmodels:.10g}")
        for c in found
        if not c.ok
    )
    return joined(gaps, "semicolon")


def _figure(value: float | None) -> float:
    return math.nan if value is None else value
