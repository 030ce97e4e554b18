"""`agreement`: a table of human and machine scores in, QWK and the gate's decision out."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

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
from probe_stats.stats.r_check import RCheck
from probe_stats.stats.scores import Source, open_table
from probe_stats.tables import Column, Table
from probe_stats.tables.summaries import refuse_summary_rows

_FEW_ESSAYS = 30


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
) -> AgreementResult:
    """How well the `machine` column agrees with the `human` column, a row an essay.

    `scale` is the lowest and the highest score that could be given. A `second_human` column adds
    PRMSE, and a `reference` QWK adds the gate's decision.
    """
    check_scale(scale)
    names = {"human": human, "machine": machine, "second-human": second_human}
    columns = {
        f"{key} score": Column((), given=name, flag=f"--{key}")
        for key, name in names.items()
        if name is not None
    }
    rows = open_table(table, columns, sheet)
    refuse_summary_rows(rows)
    first, other, *rest = (_scores(rows, key, scale) for key in columns)
    second = rest[0] if rest else None
    in_r = RCheck("agreement_figures", human=first, machine=other, second_human=second)
    found = measure_agreement(first, other, scale, second_human=second, seed=seed)
    if found.n_essays < 2 and reference is None:
        raise InputError(f"{rows.name} needs at least two rows that have both scores.")
    gate = None if reference is None else decide_gate(found, reference)
    tolerances = {
        name: EXACT_TOLERANCE * max(1, abs(getattr(found, name) or 0))
        for name in ("qwk", "correlation", "smd", "prmse")
    }
    compared = in_r.compare(found, tolerances)
    compared.notes.extend(_notes(found, gate, first.count(None), second is not None))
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
    elif found.n_essays < _FEW_ESSAYS:
        notes.append(
            f"With under {_FEW_ESSAYS} essays the bootstrap interval is only a rough guide."
        )
    if found.smd is not None and abs(found.smd) > 2:
        notes.append("The means are over 2 human SD apart. Are both columns on the same scale?")
    if twice and found.prmse is None:
        notes.append("PRMSE is undefined: the two human scores show no variance in common.")
    elif found.prmse is not None and found.prmse > 1:
        notes.append("PRMSE is above 1: too few essays have two human scores to estimate it well.")
    if gate and gate.borderline:
        notes.append("The interval holds the threshold: other essays could turn the decision.")
    return notes
