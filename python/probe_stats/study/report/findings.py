"""Everything that a report says, before it is put into words."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from probe_stats.collect.records import Version
from probe_stats.core.checks import DISAGREE
from probe_stats.core.output.table import Row, digits_for
from probe_stats.effects.fit.design import POOLED, Design
from probe_stats.effects.fit.replicate import PartialRefit
from probe_stats.study.bundle.corrections import Correction, corrections_since
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.records import Deviation, Freeze
from probe_stats.study.folder.registration import Registration
from probe_stats.study.review.checklist import Checklist


@dataclass
class Answers:
    """What the fits add up to. `left_out` names, by table, what was asked and has no row."""

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    checks: list[pd.DataFrame] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    extras: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))  # by table
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    refits: list[PartialRefit] = field(default_factory=list)


@dataclass(frozen=True)
class Materials:
    """What the methods and the appendix tell of."""

    counts: dict[str, int]  # of essays: imported, flagged, not_drawn and sample; and of tasks
    human_scores: dict[str, float]  # by essay, on the study's scale
    ratings_due: int
    unconfirmed: float  # the part of the spend that no server has metered
    prompts: dict[str, str]  # by path
    checklists: dict[str, Checklist]  # by language
    examples: dict[str, Version]  # by condition; only texts that may be published


@dataclass(frozen=True)
class Findings:
    config: Config
    freeze: Freeze
    registrations: list[Registration]
    deviations: list[Deviation]
    tables: dict[str, pd.DataFrame]  # by the names of TABLES; a table with no row is left out
    checks: pd.DataFrame  # every quantity on which the engines were compared
    design: Design | None  # the absolute scores; in a pairwise study, the teachers' alone
    gate_states: dict[str, str]
    model_made: list[str]  # of "essays", "reference", "reviews" and "ratings"
    sources: list[str]  # of the essays
    unscored_variants: int  # not made yet, or awaiting review
    provenance: dict[str, Any]
    materials: Materials
    answers: Answers
    reserves: int  # that have joined the frozen essays

    @property
    def pairwise(self) -> bool:
        return self.config.pairwise

    @property
    def notes(self) -> list[str]:
        return self.answers.notes

    @cached_property
    def judges(self) -> list[str]:
        """Those with an effect: the pool, the LLMs, the baseline. The first page is the first's."""
        present, own = {row["judge"] for row in self.rows("effects")}, self.config.judges
        ordered = (POOLED, *sorted(own, key=lambda name: name not in self.config.pooled))
        return [judge for judge in ordered if judge in present] or sorted(present)

    @property
    def corrected(self) -> list[Correction]:
        """The corrections of the methods since the study was first registered."""
        return corrections_since(self.registrations[0].method)

    @property
    def disagree(self) -> bool:
        tables = self.tables.values()
        return any("check" in table and (table["check"] == DISAGREE).any() for table in tables)

    @cached_property
    def digits(self) -> int:
        """Of a figure in points."""
        return digits_for(self.rows("effects"))

    def rows(self, table: str) -> list[Row]:
        return [*self._rows.get(table, ())]

    def effects_of(self, judge: str) -> dict[str, Row]:
        """By condition."""
        return {row["condition"]: row for row in self.rows("effects") if row["judge"] == judge}

    @cached_property
    def _rows(self) -> dict[str, list[Row]]:
        return {name: table.to_dict("records") for name, table in self.tables.items()}
