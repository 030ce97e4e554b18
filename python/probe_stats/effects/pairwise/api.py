"""`fit --pairwise`: a table of pairwise verdicts in, win rates and flip rates out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.messages import Message, words
from probe_stats.core.output.table import View
from probe_stats.core.provenance import provenance
from probe_stats.core.r.bridge import r_session
from probe_stats.core.result import FOR_A_PAPER, NOTES_AND_VERSIONS, Result
from probe_stats.core.tables.sources import Missing, Source
from probe_stats.effects.fit.api import SIMULATED, simulated_notes
from probe_stats.effects.fit.tables import group_label
from probe_stats.effects.pairwise.analysis import fit_comparisons
from probe_stats.effects.pairwise.comparisons import Comparisons, read_comparisons
from probe_stats.effects.pairwise.tables import pairwise_views, win_rate_plot


@dataclass(frozen=True, eq=False, repr=False)
class PairwiseResult(Result):
    """`effects` has a row for each judge and condition, and `position` one for each judge."""

    effects: pd.DataFrame
    position: pd.DataFrame
    simulated: list[str]  # the judges whose verdicts are simulated

    _not_in_json = ("check", "checks", "simulated")
    _saves = (*NOTES_AND_VERSIONS, *FOR_A_PAPER)

    def _blocks(self) -> list[View]:
        return pairwise_views(self.effects, self.position)

    def _figures(self) -> dict[str, Callable[[], Any]]:
        lines = [(group_label(r), r["condition"], r) for r in self.effects.to_dict("records")]
        axis, title = Message("report-forest-win-rate"), SIMULATED if self.simulated else ""
        return {"forest": partial(win_rate_plot, lines, words(axis), words(title))}


@typed
def fit_pairwise(
    table: Source,
    *,
    essay: str | None = None,
    condition: str | None = None,
    judge: str | None = None,
    repeat: str | None = None,
    sheet: str | None = None,
    missing: Missing = (),
    cluster: str | None = None,
) -> PairwiseResult:
    """Estimate how often each variant beats its original, in R and in Python.

    `table` has a row a call: essay, condition, variant_position (first or second), winner (variant,
    original, tie, or empty), and optionally judge and repeat. `cluster` names a column, such as
    the task, across whose values the rates are wanted.
    """
    r_session()
    names = {"essay": essay, "condition": condition, "judge": judge, "repeat": repeat}
    return pairwise_result(read_comparisons(table, names | {"cluster": cluster}, sheet, missing))


def pairwise_result(comparisons: Comparisons) -> PairwiseResult:
    effects, position, compared, notes = fit_comparisons(comparisons)
    return PairwiseResult(
        effects,
        position,
        comparisons.simulated,
        check=compared.check,
        checks=compared.checks,
        notes=[*simulated_notes(comparisons.simulated), *comparisons.notes, *notes],
        provenance=provenance(),
    )
