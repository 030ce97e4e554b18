"""`fit --pairwise`: a table of pairwise verdicts in, win rates and flip rates out."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probe_stats.analyses.fit import SIMULATED
from probe_stats.report.pairwise import pairwise_text
from probe_stats.report.text import json_text
from probe_stats.stats.checks import DISAGREE
from probe_stats.stats.effects.scores import Source
from probe_stats.stats.engines.r_bridge import r_session
from probe_stats.stats.pairwise.analysis import PairwiseFit, fit_comparisons
from probe_stats.stats.pairwise.comparisons import Comparisons, read_comparisons
from probe_stats.stats.provenance import provenance
from probe_stats.tables import write_file, write_frame


@dataclass(frozen=True, repr=False)
class PairwiseResult(PairwiseFit):
    """`effects` has a row for each judge and condition, and `position` one for each judge."""

    provenance: dict[str, Any]
    simulated: list[str]  # the judges whose verdicts are simulated

    @property
    def disagree(self) -> bool:
        return any((table["check"] == DISAGREE).any() for table in (self.effects, self.position))

    def to_json(self) -> str:
        names = ("effects", "position", "notes", "provenance")
        return json_text({name: getattr(self, name) for name in names})

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the tables, the notes and the versions."""
        for name in ("effects", "position", "checks"):
            write_frame(Path(folder, f"{name}.csv"), getattr(self, name))
        write_file(Path(folder, "notes.txt"), "".join(f"{note}\n" for note in self.notes))
        write_file(Path(folder, "versions.json"), json_text(self.provenance) + "\n")

    def __repr__(self) -> str:
        return "\n".join([pairwise_text(self.effects, self.position), *self.notes])


def fit_pairwise(
    table: Source,
    *,
    essay: str | None = None,
    condition: str | None = None,
    judge: str | None = None,
    repeat: str | None = None,
    sheet: str | None = None,
) -> PairwiseResult:
    """Estimate how often each variant beats its original, in R and in Python.

    `table` has a row a call: essay, condition, variant_position (first or second), winner (variant,
    original, tie, or empty), and optionally judge and repeat.
    """
    r_session()
    names = {"essay": essay, "condition": condition, "judge": judge, "repeat": repeat}
    return fit_verdicts(read_comparisons(table, names, sheet))


def fit_verdicts(comparisons: Comparisons) -> PairwiseResult:
    fitted = fit_comparisons(comparisons)
    simulated = comparisons.simulated
    banner = [f"{SIMULATED}: {', '.join(simulated)}."] if simulated else []
    notes = [*banner, *fitted.notes]
    return PairwiseResult(
        fitted.effects, fitted.position, fitted.checks, notes, provenance(), simulated
    )
