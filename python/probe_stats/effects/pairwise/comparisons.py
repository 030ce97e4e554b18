"""A user's table of pairwise verdicts, checked once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Column, Table, fold
from probe_stats.core.tables.cells import is_missing
from probe_stats.core.tables.sources import Missing, Source, open_table
from probe_stats.effects.controls import controls_among
from probe_stats.effects.fit.columns import check_splits, find_task
from probe_stats.effects.fit.scores import (
    MAX_EFFECTS,
    NAMES,
    judge_pools,
    judge_providers,
    side_arms,
)

_POSITIONS = {"first": True, "second": False, "前": True, "后": False}
_WINNERS = {"variant": 1.0, "original": 0.0, "tie": 0.5, "变体": 1.0, "原文": 0.0, "平局": 0.5}
_CELL = ["essay", "condition", "judge", "first"]


@dataclass(frozen=True)
class Comparisons:
    """`calls` has essay, condition, judge, `first` (whether the variant was shown first) and
    `outcome`: 1 if the variant won, 0 if the original did, 0.5 for a tie, NaN for a failed call.
    """

    calls: pd.DataFrame
    pools: dict[str, list[str]]
    outside_holm: tuple[str, ...]
    simulated: list[str]
    notes: Sequence[str] = ()
    clusters: Mapping[str, str] = field(default_factory=dict)  # by essay, under --cluster


def read_comparisons(
    source: Source, names: Mapping[str, str | None], sheet: str | None = None, missing: Missing = ()
) -> Comparisons:
    """`names` gives the user's own names for essay, condition, judge, repeat and cluster."""
    columns = {
        key: Column(NAMES[key], key in ("essay", "condition"), names.get(key), f"--{key}")
        for key in ("essay", "condition", "judge", "repeat", "provider", "cluster")
    }
    columns["variant_position"] = Column(("variant_position", "变体位置"))
    columns["winner"] = Column(("winner", "胜者"))
    table = open_table(source, columns, sheet, missing)
    calls = pd.DataFrame(
        {
            "essay": table.ids("essay"),
            "condition": table.labels("condition"),
            "judge": table.labels("judge") if table.has("judge") else "judge",
            "provider": [name.lower() for name in table.texts("provider")],
            "first": _decoded(table, "variant_position", _POSITIONS),
            "outcome": _decoded(table, "winner", _WINNERS),
        }
    ).astype({"outcome": float})
    placed = calls.assign(row=calls.index)
    check_splits(table, placed, _CELL, "outcome", Message("pairwise-split-advice"))
    task = find_task(table, placed) if table.has("cluster") else None
    if table.has("repeat"):
        again = calls.assign(repeat=table.labels("repeat")).duplicated([*_CELL, "repeat"])
        if again.any():
            raise InputError("pairwise-call-twice", place=table.place(again.argmax()))
    conditions, providers = list(calls["condition"].unique()), judge_providers(calls)
    if len(conditions) * len(providers) > MAX_EFFECTS:
        raise InputError("pairwise-too-many", name=table.name, most=f"{MAX_EFFECTS:,}")
    return Comparisons(
        calls,
        judge_pools(table.name, providers),
        (*side_arms(conditions), *controls_among(conditions)),
        [judge for judge, provider in providers.items() if provider == "simulated"],
        table.notes,
        dict(zip(calls["essay"], task[1], strict=True)) if task else {},
    )


def _decoded(table: Table, key: str, known: Mapping[str, float]) -> list[float | None]:
    cells = table.levels(key)
    meaning = {cell: known.get(fold(cell)) for cell in dict.fromkeys(cells)}
    for cell, value in meaning.items():
        if value is None and not (key == "winner" and is_missing(cell)):
            place = table.place(cells.index(cell))
            raise InputError(f"pairwise-bad-{key}", place=place, cell=quoted(cell))
    return [meaning[cell] for cell in cells]
