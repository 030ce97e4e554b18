"""Quantities that join several conditions or judges, each fitted as a paired effect of its own."""

from typing import Any

import numpy as np
import pandas as pd

from probe_stats.stats.effects.design import Design
from probe_stats.stats.effects.paired import fit_paired
from probe_stats.stats.engines.diagnostics import score_step


class Derived:
    """Fits pairs of per-essay quantities for the design's judges other than teachers.

    Quantities are essay-by-judge matrices; one column stands for every judge. The checks of every
    fit are kept in `checks`, under the name that the fit was given.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self.judges = [judge for judge in design.judges if judge not in design.teachers]
        self.pools = {name: pool for name, pool in design.pools.items() if pool[0] in self.judges}
        self.checks: list[pd.DataFrame] = []

    def means(self, condition: str) -> np.ndarray:
        return np.hstack([self.design.means(judge, condition) for judge in self.judges])

    def teacher_means(self, condition: str) -> tuple[np.ndarray, np.ndarray]:
        """Each essay's baseline and varied score, averaged over the teachers who scored both."""
        before, after = (
            np.hstack([self.design.means(teacher, name) for teacher in self.design.teachers])
            for name in (self.design.baseline, condition)
        )
        both = np.isfinite(before + after)
        count = np.where(both.any(axis=1), both.sum(axis=1), np.nan)[:, None]
        return (
            before.sum(axis=1, where=both, keepdims=True) / count,
            after.sum(axis=1, where=both, keepdims=True) / count,
        )

    def fit(self, name: str, before: np.ndarray, after: np.ndarray) -> dict[str, dict[str, Any]]:
        """The effect `after - before`, as a row of the effects table for each judge and pool."""
        before, after = np.broadcast_arrays(before, after)
        essay, judge = np.nonzero(np.isfinite(before + after))
        if not essay.size:
            return {}
        keys = pd.DataFrame({"essay": essay, "judge": np.array(self.judges, object)[judge]})
        design = self.design
        if design.clustered and design.tasks is not None:
            keys["task"] = design.tasks[essay]
        calls = pd.concat(
            keys.assign(condition=condition, score=scores[essay, judge])
            for condition, scores in (("", before), (name, after))
        )
        steps = {j: score_step(design.repeats(j, design.baseline)) for j in keys["judge"].unique()}
        derived = Design(
            calls, "", self.pools, method=design.method, clustered=design.clustered, steps=steps
        )
        fitted = fit_paired(derived.restricted([name]))
        self.checks.append(fitted.checks)
        return {row["judge"]: row for row in fitted.effects.to_dict("records")}


def only_where(mask: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The values where `mask` is a number, so that several effects stand on the same essays."""
    return np.where(np.isfinite(mask), values, np.nan)
