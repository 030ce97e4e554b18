"""`agreement`: a table of human and machine scores in, QWK and the gate's decision out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from probe_stats.analyses.result import Result
from probe_stats.arguments import typed
from probe_stats.errors import InputError, quoted
from probe_stats.messages import Message
from probe_stats.report.agreement import agreement_text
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


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AgreementResult(Result, Agreement):
    """`human_qwk` is that of the two human scores, and `gate` is None without a reference."""

    human_qwk: float | None
    gate: GateDecision | None

    def text(self) -> str:
        return agreement_text(self, self.human_qwk, self.gate, self.check)

    def _document(self) -> dict[str, Any]:
        return asdict(self)

    def _files(self) -> dict[str, str | bytes]:
        return super()._files() | {"agreement.json": self.to_json() + "\n"}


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
        notes.append(Message("agreement-kept", n=f"{len(rows.rows):,}", of=f"{len(whole.rows):,}"))
    in_r = RCheck("agreement_figures", human=first, machine=other, second_human=second)
    found = measure_agreement(first, other, scale, second_human=second)
    if found.n_essays < 2 and reference is None:
        raise InputError("agreement-few-rows", name=rows.name)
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
    scores = table.numbers(key, Message("agreement-bad-cell"))
    for index, score in enumerate(scores):
        if score is not None and not scale[0] <= score <= scale[1]:
            what, cell = Message("table-noun", key=key), quoted(table.texts(key)[index])
            about = {"place": table.place(index), "what": what, "score": cell}
            raise InputError("agreement-cell-outside", **about, low=scale[0], high=scale[1])
    return scores


def interval_caveats(found: Agreement, levels: set[float | None]) -> list[str]:
    """Where QWK takes few values, no interval can hold it in just 95% of samples."""
    if found.ci_low is None:
        return []
    differences = round(found.n_essays * (1 - (found.exact_agreement or 0)))
    counts = {
        "agreement-few-essays": (found.n_essays, _FEW_ESSAYS),
        "agreement-few-levels": (len(levels), _FEW_LEVELS),
        "agreement-few-differences": (differences, _FEW_DIFFERENCES),
    }
    rough: list[str] = [Message(code, n=few) for code, (n, few) in counts.items() if n < few]
    return rough[:1]


def _notes(found: Agreement, gate: GateDecision | None, unrated: int, twice: bool) -> list[str]:
    notes: list[str] = []
    if unrated or found.n_missing:
        notes.append(Message("agreement-left-out", human=unrated, machine=found.n_missing))
    if found.n_essays >= 2 and found.correlation is None:
        key = "human score" if found.smd is None else "machine score"
        notes.append(Message("agreement-constant", what=Message("table-noun", key=key)))
    elif found.qwk is not None and found.ci_low is None:
        notes.append(Message("agreement-no-interval"))
    if found.smd is not None and abs(found.smd) > 2:
        notes.append(Message("agreement-far-apart"))
    if twice and found.prmse is None:
        notes.append(Message("agreement-no-prmse"))
    elif found.prmse is not None and found.prmse > 1:
        notes.append(Message("agreement-high-prmse"))
    if gate and gate.borderline:
        notes.append(Message("agreement-borderline"))
    return notes
