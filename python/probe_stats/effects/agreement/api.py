"""`agreement`: a table of human and machine scores in, QWK and the gate's decision out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.checks import EXACT_TOLERANCE, Comparison, second_opinion
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.output.table import Column, Table, View
from probe_stats.core.output.text import number, term
from probe_stats.core.result import NOTES_AND_VERSIONS, Result, checked_by_r
from probe_stats.core.tables.sources import Missing, Source
from probe_stats.effects.agreement.essay_rows import (
    HUMAN,
    MACHINE,
    SECOND_HUMAN,
    TASK,
    Essays,
    read_essays,
)
from probe_stats.effects.agreement.measures import (
    Agreement,
    GateDecision,
    check_scale,
    decide_gate,
    measure_agreement,
    qwk_difference,
)

MAX_MACHINES = 10


def _equal(_: float, python: float) -> float:
    return EXACT_TOLERANCE * max(1, abs(python))


_AGREEMENT = dict.fromkeys(["qwk", "ci_low", "ci_high", "correlation", "smd", "prmse"], _equal)
_DIFFERENCE = dict.fromkeys(["estimate", "se", "df", "ci_low", "ci_high"], _equal)
_MACHINES = Table(
    "machines",
    [
        *(Column("machine"), Column("qwk", ".3f", interval="ci"), Column("correlation", ".3f")),
        *(Column("smd", "+.3f"), Column("exact_agreement", ".3f")),
        Column("prmse", ".3f", hide="empty"),
    ],
    note="agreement-key",
    area="agreement",
)
_DIFFERENCES = Table(
    "differences",
    [
        Column("pair", value=lambda row: f"{row['machine']} − {row['other']}"),
        Column("estimate", "+.3f", interval="ci"),
    ],
    area="agreement",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _Result(Result):
    """`human_qwk` is that of the two human scores. `task_columns` divide the essays into tasks."""

    task_columns: list[str]
    human_qwk: float | None

    _saves = (*NOTES_AND_VERSIONS, "agreement.json")

    def _closing(self, tasks: int) -> Iterator[str]:
        if tasks > 1:
            yield Message("agreement-within", n=tasks, columns=listed(self.task_columns))
        if self.human_qwk is not None:
            yield Message("agreement-humans", qwk=number(self.human_qwk, 3))
        yield Message("rcheck-line", check=term(self.check))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AgreementResult(_Result, Agreement):
    """One machine's agreement. `gate` is None without a reference."""

    machine: str
    gate: GateDecision | None

    def _blocks(self) -> Iterator[View | str]:
        yield _MACHINES.of([self], n=f"{self.n_essays:,}")
        yield from self._closing(self.n_tasks)
        if self.gate:
            code = "agreement-passed" if self.gate.passed else "agreement-failed"
            yield Message(code, reason=self.gate.reason)

    def _document(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MachinesResult(_Result):
    """Several machines on the `n_essays` that all scored. `n_dropped` others have a human score.

    `machines` has each one's agreement, and `differences` the QWK of `machine` minus `other`.
    """

    n_essays: int
    n_dropped: int
    machines: pd.DataFrame
    differences: pd.DataFrame

    def _blocks(self) -> Iterator[View | str]:
        yield _MACHINES.of(self.machines, n=f"{self.n_essays:,}")
        yield _DIFFERENCES.of(self.differences)
        yield from self._closing(self.machines["n_tasks"][0])


@typed
def agreement(
    table: Source,
    *,
    human: str,
    machine: str | Sequence[str],
    scale: tuple[float, float],
    second_human: str | None = None,
    reference: float | None = None,
    sheet: str | None = None,
    essay: str | Sequence[str] | None = (),
    where: Mapping[str, object] | None = None,
    judge: str | None = None,
    task: str | None = None,
    missing: Missing = (),
) -> AgreementResult | MachinesResult:
    """How well the `machine` column agrees with the `human` column, a row an essay.

    `scale` is the lowest and the highest score that could be given. A `second_human` column adds
    PRMSE, and a `reference` QWK adds the gate's decision. A table that repeats an essay is refused:
    `where={"condition": "original"}` keeps the rows with these values, and `essay` names the column
    or columns of the id. `missing` gives marks or codes that stand for no score.

    Essays are compared within their task. `task` names its column, if that has no usual name.

    To compare machines, give a list of columns as `machine`. If each machine has its own rows, give
    one column, and name the column that tells them apart as `judge`.
    """
    check_scale(scale)
    machines = [machine] if isinstance(machine, str) else list(machine)
    if not machines or (judge is not None and len(machines) > 1):
        raise InputError("agreement-which-machines")
    if reference is not None and (judge is not None or len(machines) > 1):
        raise InputError("agreement-one-gate")
    names = {HUMAN: human, SECOND_HUMAN: second_human, TASK: task}
    ids = [essay] if isinstance(essay, str) else essay or ()
    essays = read_essays(table, names, machines, judge, ids, where or {}, scale, sheet, missing)
    if judge is not None or len(machines) > 1:
        return _several(essays)
    found, compared = _measured(essays, essays.machines.iloc[:, 0])
    if found.n_essays < 2 and reference is None:
        raise InputError("agreement-few-rows", name=essays.source)
    gate = None if reference is None else decide_gate(found, reference)
    notes = [*compared.notes, *essays.notes, *_notes(essays, found)]
    return AgreementResult(
        **vars(found),
        **checked_by_r(compared),
        notes=[*notes, Message("agreement-borderline")] if gate and gate.borderline else notes,
        task_columns=essays.task_columns,
        human_qwk=_human_qwk(essays),
        machine=essays.machines.columns[0],
        gate=gate,
    )


def _measured(essays: Essays, scores: pd.Series, **labels: str) -> tuple[Agreement, Comparison]:
    human, second, tasks = essays.human, essays.second_human, essays.tasks
    given = {"human": human, "machine": scores.to_numpy(), "second_human": second, "task": tasks}
    python = partial(
        measure_agreement, human, scores, essays.scale, second_human=second, tasks=tasks
    )
    return second_opinion(python, _AGREEMENT, "agreement_figures", given, **labels)


def _human_qwk(essays: Essays) -> float | None:
    if essays.second_human is None:
        return None
    return measure_agreement(
        essays.human, essays.second_human, essays.scale, tasks=essays.tasks
    ).qwk


def _several(every: Essays) -> MachinesResult:
    names, rated = list(every.machines), every.machines[~np.isnan(every.human)]
    if not 2 <= len(names) <= MAX_MACHINES:
        raise InputError("agreement-machine-count", most=MAX_MACHINES, found=listed(names))
    missing, scores, notes = rated.isna().sum(), rated.dropna(), every.notes
    if len(scores) < 2:
        scored = [f"{quoted(name)} {n:,}" for name, n in rated.count().items()]
        raise InputError("agreement-few-shared", name=every.source, each=scored)
    unrated, dropped = len(every.human) - len(rated), len(rated) - len(scores)
    if unrated or dropped:
        notes.append(Message("agreement-dropped", human=f"{unrated:,}", machine=f"{dropped:,}"))
    if each := [f"{quoted(name)} {n:,}" for name, n in missing.items() if n]:
        notes.append(Message("agreement-dropped-by", each=each))

    essays = every.only(every.machines.index.isin(scores.index))
    rows, differences, compared = [], [], Comparison()
    about: dict[str, list[str]] = {}  # for each note, the machines or differences that have it
    for name in names:
        found, own = _measured(essays, scores[name], machine=name, other="")
        rows.append(
            {"machine": name, **vars(found), "n_missing": missing[name], "check": own.check}
        )
        for note in (*own.notes, *_notes(essays, found)):
            about.setdefault(note, []).append(name)
        compared += own
    for name, other in combinations(names, 2):
        labels = {"machine": name, "other": other}
        given = {key: scores[column].to_numpy() for key, column in labels.items()}
        given = {"human": essays.human, **given, "task": essays.tasks}
        python = partial(qwk_difference, *given.values())
        gap, own = second_opinion(python, _DIFFERENCE, "kappa_difference", given, **labels)
        differences.append({**labels, **vars(gap), "check": own.check})
        for note in own.notes + [Message("agreement-no-difference")] * (gap.ci_low is None):
            about.setdefault(note, []).append(f"{name} − {other}")
        compared += own
    notes += [Message("agreement-about", of=listed(of), note=note) for note, of in about.items()]
    if len(names) > 2:
        notes.append(Message("agreement-many-pairs", n=len(differences)))
    return MachinesResult(
        **checked_by_r(compared),
        notes=notes,
        n_essays=len(scores),
        n_dropped=dropped,
        task_columns=essays.task_columns,
        human_qwk=_human_qwk(essays),
        machines=pd.DataFrame(rows),
        differences=pd.DataFrame(differences),
    )


def _notes(essays: Essays, found: Agreement) -> Iterator[str]:
    if (unrated := int(np.isnan(essays.human).sum())) or found.n_missing:
        yield Message("agreement-left-out", human=unrated, machine=found.n_missing)
    if found.n_essays >= 2 and found.correlation is None:
        key = HUMAN if found.smd is None else MACHINE
        yield Message("agreement-constant", what=Message("table-noun", key=key))
    elif found.qwk is not None and found.ci_low is None:
        yield Message("agreement-no-interval")
    if found.smd is not None and abs(found.smd) > 2:
        yield Message("agreement-far-apart")
    if essays.second_human is not None and found.prmse is None:
        yield Message("agreement-no-prmse")
    elif found.prmse is not None and found.prmse > 1:
        yield Message("agreement-high-prmse")
