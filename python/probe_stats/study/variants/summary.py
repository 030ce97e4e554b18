"""How far each condition has come, and what its variants did to length, idioms and connectives."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

from probe_stats.collect.records import Variant
from probe_stats.core.messages import Message, joined, words
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.table import Column, Table
from probe_stats.study.folder.study_folder import StudyFolder

_SHOWN = 5


@dataclass
class ConditionSummary:
    condition: str
    kept: list[Variant] = field(default_factory=list)
    failed: list[Variant] = field(default_factory=list)
    rejected: int = 0
    missing: int = 0

    @property
    def usable(self) -> int:
        return len(self.kept)


def summarise(study: StudyFolder, wanted: Iterable[tuple[str, str]]) -> list[ConditionSummary]:
    """One row for each condition among these pairs of essay and condition."""
    current, good = study.variants(), study.usable()
    rows: dict[str, ConditionSummary] = {}
    for key in wanted:
        row = rows.setdefault(key[1], ConditionSummary(key[1]))
        if key in good:
            row.kept.append(good[key])
        elif key not in current:
            row.missing += 1
        elif current[key].status == "failed":
            row.failed.append(current[key])
        else:
            row.rejected += 1
    return list(rows.values())


def _measure(name: str, shown: str) -> Column:
    """`shown` is given the usable variants' mean, their originals' mean, and the ratio."""

    def cell(kept: list[Variant]) -> str:
        after = fmean(getattr(variant.measures, name) for variant in kept)
        before = fmean(getattr(variant.original_measures, name) for variant in kept)
        return shown.format(before=before, after=after, ratio=after / max(before, 1))

    return Column(name, ">", value=lambda row: cell(row["kept"]) if row["kept"] else None)


def summary_outcome(study: StudyFolder, rows: list[ConditionSummary]) -> Outcome:
    """A row for each condition, with its side effects; then why the first few variants failed."""
    counts = ["idiom_count"] * (study.config.language == "zh") + ["connective_count"]
    columns = [
        Column("condition"),
        Column("usable", ",.0f"),
        Column("failed", ",.0f", value=lambda row: len(row["failed"])),
        *(Column(name, ",.0f") for name in ("rejected", "missing")),
        _measure("length", "{ratio:.0%}"),
        *(_measure(name, "{before:.1f} → {after:.1f}") for name in counts),
        _measure("typo_count", "{after:.1f}"),
    ]
    outcome = Outcome([Table("variants", columns, area="variants").of(rows)])
    failed = [variant for row in rows for variant in row.failed]
    for variant in failed[:_SHOWN]:
        problems = words(joined(variant.problems, "space"))[:300]
        where = {"essay": variant.essay, "condition": variant.condition}
        outcome.notes.append(Message("variants-failed", problems=problems, **where))
    if len(failed) > _SHOWN:
        outcome.notes.append(Message("variants-more-failed", n=f"{len(failed) - _SHOWN:,}"))
    return outcome
