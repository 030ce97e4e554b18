"""`agreement`: a table of human and machine scores in, QWK and the gate's decision out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from probe_stats.arguments import typed
from probe_stats.errors import InputError, quoted
from probe_stats.report.agreement import agreement_text
from probe_stats.report.text import json_text
from probe_stats.stats.agreement import (
    Agreement,
    GateDecision,
    check_scale,
    decide_gate,
    measure_agreement,
)
from probe_stats.stats.checks import EXACT_TOLERANCE
from probe_stats.stats.effects.scores import Source, open_table
from probe_stats.stats.essay_rows import check_essays, select_rows
from probe_stats.stats.r_check import RCheck
from probe_stats.tables import Column, Table
from probe_stats.tables.grids import cell_text
from probe_stats.tables.summaries import refuse_summary_rows

_FEW_ESSAYS = 15
_FEW_LEVELS = 4
_FEW_DIFFERENCES = 10


@dataclass(frozen=True, repr=False, kw_only=True)
class AgreementResult(Agreement):
    """`human_qwk` is that of the two human scores, and `gate` is None without a reference."""

    human_qwk: float | None
    gate: GateDecision | None
    check: str
    checks: pd.DataFrame
    notes: list[str]
    provenance: dict[str, Any]

    def to_json(self) -> str:
        return json_text(asdict(self))

    def __repr__(self) -> str:
        return "\n".join([agreement_text(self, self.human_qwk, self.gate, self.check), *self.notes])


@typed
def agreement(
    table: Source,
    *,
    human: str,
    machine: str,
    scale: tuple[float, float],
    second_human: str | None = None,
    reference: float | None = None,
    seed: int = 1,
    sheet: str | None = None,
    essay: str | Sequence[str] | None = (),
    where: Mapping[str, object] | None = None,
) -> AgreementResult:
    """How well the `machine` column agrees with the `human` column, a row an essay.

    `scale` is the lowest and the highest score that could be given. A `second_human` column adds
    PRMSE, and a `reference` QWK adds the gate's decision. A table that repeats an essay is refused:
    `where={"condition": "original"}` keeps the rows with these values, and `essay` names the column
    or columns of the id. `seed` has no effect.
    """
    check_scale(scale)
    names = {"human": human, "machine": machine, "second-human": second_human}
    columns = {
        f"{key} score": Column((), given=name, flag=f"--{key}")
        for key, name in names.items()
        if name is not None
    }
    ids = {
        f"id {name}": Column((), given=name, flag="--essay")
        for name in ([essay] if isinstance(essay, str) else essay or ())
    }
    values = {f"where {name}": cell_text(value) for name, value in (where or {}).items()}
    selectors = {f"where {name}": Column((), given=name, flag="--where") for name in where or {}}
    whole = open_table(table, columns | ids | selectors, sheet)
    refuse_summary_rows(whole)
    rows = select_rows(whole, values)
    first, other, *rest = (_scores(rows, key, scale) for key in columns)
    second = rest[0] if rest else None
    notes = check_essays(rows, first, list(ids), list(columns))
    if where:
        notes.append(f"--where keeps {len(rows.rows):,} of {len(whole.rows):,} rows.")
    in_r = RCheck("agreement_figures", human=first, machine=other, second_human=second)
    found = measure_agreement(first, other, scale, second_human=second)
    if found.n_essays < 2 and reference is None:
        raise InputError(f"{rows.name} needs at least two rows that have both scores.")
    gate = None if reference is None else decide_gate(found, reference)
    tolerances = {
        name: EXACT_TOLERANCE * max(1, abs(getattr(found, name) or 0))
        for name in ("qwk", "ci_low", "ci_high", "correlation", "smd", "prmse")
    }
    compared = in_r.compare(found, tolerances)
    notes += _notes(found, gate, first.count(None), second is not None)
    compared.notes.extend(notes + interval_caveats(found, {*first, *other} - {None}))
    return AgreementResult(
        **vars(found),
        **vars(compared),
        human_qwk=None if second is None else measure_agreement(first, second, scale).qwk,
        gate=gate,
    )


def _scores(table: Table, key: str, scale: tuple[float, float]) -> list[float | None]:
    scores = table.numbers(key, "Leave the cell empty if there is no score.")
    for index, score in enumerate(scores):
        if score is not None and not scale[0] <= score <= scale[1]:
            raise InputError(
                f"{table.place(index)}: the {key} {quoted(table.texts(key)[index])} is outside "
                f"the scale {scale[0]:g} to {scale[1]:g}.\n"
                "Put every column on the scale given with --scale; empty a cell that is no score."
            )
    return scores


def interval_caveats(found: Agreement, levels: set[float | None]) -> list[str]:
    """Where QWK takes few values, no interval can hold it in just 95% of samples."""
    if found.ci_low is None:
        return []
    differences = round(found.n_essays * (1 - (found.exact_agreement or 0)))
    reasons = {
        f"there are under {_FEW_ESSAYS} essays": found.n_essays < _FEW_ESSAYS,
        f"under {_FEW_LEVELS} levels of the scale are used": len(levels) < _FEW_LEVELS,
        f"the scores differ on under {_FEW_DIFFERENCES} essays": differences < _FEW_DIFFERENCES,
    }
    holding = [reason for reason, holds in reasons.items() if holds]
    return [f"The interval is only a rough guide, because {holding[0]}."] if holding else []


def _notes(found: Agreement, gate: GateDecision | None, unrated: int, twice: bool) -> list[str]:
    notes = []
    if unrated or found.n_missing:
        notes.append(
            f"Rows left out: {unrated} without a human score, "
            f"{found.n_missing} without a machine score."
        )
    if found.n_essays >= 2 and found.correlation is None:
        whose = "human" if found.smd is None else "machine"
        notes.append(f"Every {whose} score is the same, so agreement cannot exceed chance.")
    elif found.qwk is not None and found.ci_low is None:
        notes.append("QWK has no interval: too few essays differ from the others.")
    if found.smd is not None and abs(found.smd) > 2:
        notes.append("The means are over 2 human SD apart. Are both columns on the same scale?")
    if twice and found.prmse is None:
        notes.append("PRMSE is undefined: the two human scores show no variance in common.")
    elif found.prmse is not None and found.prmse > 1:
        notes.append("PRMSE is above 1: too few essays have two human scores to estimate it well.")
    if gate and gate.borderline:
        notes.append("The interval holds the threshold: other essays could turn the decision.")
    return notes
