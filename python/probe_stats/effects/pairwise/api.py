"""`fit --pairwise`: a table of pairwise verdicts in, win rates and flip rates out."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.checks import worst_check
from probe_stats.core.messages import Message, words
from probe_stats.core.provenance import provenance
from probe_stats.core.r.bridge import r_session
from probe_stats.core.result import Result
from probe_stats.core.tables.sources import Missing, Source
from probe_stats.core.tables.write import frames_xlsx
from probe_stats.effects.fit.api import SIMULATED, simulated_notes
from probe_stats.effects.fit.tables import group_label
from probe_stats.effects.pairwise.analysis import fit_comparisons
from probe_stats.effects.pairwise.comparisons import Comparisons, read_comparisons
from probe_stats.effects.pairwise.tables import pairwise_text


@dataclass(frozen=True, eq=False, repr=False)
class PairwiseResult(Result):
    """`effects` has a row for each judge and condition, and `position` one for each judge."""

    effects: pd.DataFrame
    position: pd.DataFrame
    simulated: list[str]  # the judges whose verdicts are simulated

    def text(self) -> str:
        return pairwise_text(self.effects, self.position)

    def _document(self) -> dict[str, Any]:
        names = ("effects", "position", "notes", "provenance")
        return {name: getattr(self, name) for name in names}

    def _files(self) -> dict[str, str | bytes]:
        from probe_stats.core.output.plot_style import images
        from probe_stats.study.report.figures import win_rate_plot

        lines = [(group_label(r), r["condition"], r) for r in self.effects.to_dict("records")]
        axis, title = Message("report-forest-win-rate"), words(SIMULATED) if self.simulated else ""
        figures = images(win_rate_plot(lines, words(axis), title))
        return {
            **super()._files(),
            **{f"figures/forest.{kind}": image for kind, image in figures.items()},
            "tables.xlsx": frames_xlsx(self._tables()),
        }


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
    return fit_verdicts(read_comparisons(table, names | {"cluster": cluster}, sheet, missing))


def fit_verdicts(comparisons: Comparisons) -> PairwiseResult:
    effects, position, checks, notes = fit_comparisons(comparisons)
    return PairwiseResult(
        effects,
        position,
        comparisons.simulated,
        check=worst_check(effects["check"], position["check"]),
        checks=checks,
        notes=[*simulated_notes(comparisons.simulated), *comparisons.notes, *notes],
        provenance=provenance(),
    )
