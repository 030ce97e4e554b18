"""How far each condition has come, and what its variants did to length, idioms and connectives."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from probe_stats.collect.records import Variant
from probe_stats.study.folder.study_folder import StudyFolder


@dataclass(frozen=True)
class ConditionSummary:
    """`before` and `after` are the means of each measure over the usable variants."""

    condition: str
    usable: int
    failed: list[Variant]
    rejected: int
    missing: int
    before: dict[str, float]
    after: dict[str, float]


def summarise(study: StudyFolder, wanted: Iterable[tuple[str, str]]) -> list[ConditionSummary]:
    """One row for each condition among these pairs of essay and condition."""
    current, good = study.variants(), study.usable()
    keys: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for key in wanted:
        keys[key[1]].append(key)
    rows = []
    for condition, its_keys in keys.items():
        made = [current[key] for key in its_keys if key in current]
        kept = [good[key] for key in its_keys if key in good]
        failed = [variant for variant in made if variant.status == "failed"]
        rows.append(
            ConditionSummary(
                condition,
                usable=len(kept),
                failed=failed,
                rejected=len(made) - len(kept) - len(failed),
                missing=len(its_keys) - len(made),
                before=_means([variant.original_measures.model_dump() for variant in kept]),
                after=_means([variant.measures.model_dump() for variant in kept]),
            )
        )
    return rows


def _means(rows: list[dict[str, int]]) -> dict[str, float]:
    return {key: sum(row[key] for row in rows) / len(rows) for key in (rows[0] if rows else ())}
