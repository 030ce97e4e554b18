"""`agreement`: a table of human and machine scores in, QWK and the gate's decision out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from probe_stats.core.arguments import typed
from probe_stats.core.checks import EXACT_TOLERANCE, worst_check
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.r.second_opinion import RCheck, SecondOpinion, labelled_checks
from probe_stats.core.result import Result
from probe_stats.core.tables import Column, Table
from probe_stats.core.tables.cells import cell_text
from probe_stats.core.tables.missing import outcomes
from probe_stats.core.tables.sources import Missing, Source, open_table
from probe_stats.effects.agreement.essay_rows import (
    HUMAN,
    ID_NAMES,
    MACHINE,
    SECOND_HUMAN,
    TASK,
    check_essays,
    find_tasks,
    scores_by_judge,
    select_rows,
)
from probe_stats.effects.agreement.measures import (
    Agreement,
    GateDecision,
    check_scale,
    decide_gate,
    measure_agreement,
    qwk_difference,
)
from probe_stats.effects.agreement.tables import agreement_text, machines_text

MAX_MACHINES = 10


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AgreementResult(Result, Agreement):
    """`human_qwk` is that of the two human scores, and `gate` is None without a reference.

    `task_columns` are the columns that divide the essays into `n_tasks` tasks.
    """

    task_columns: list[str]
    human_qwk: float | None
    gate: GateDecision | None

    def text(self) -> str:
        return agreement_text(self, self.human_qwk, self.gate, self.check, self.task_columns)

    def _document(self) -> dict[str, Any]:
        return asdict(self)

    def _files(self) -> dict[str, str | bytes]:
        return super()._files() | {"agreement.json": self.to_json() + "\n"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MachinesResult(Result):
    """Several machines on the `n_essays` that all scored. `n_dropped` others have a human score.

    `machines` has each one's agreement, and `differences` the QWK of `machine` minus `other`.
    """

    n_essays: int
    n_dropped: int
    task_columns: list[str]
    human_qwk: float | None
    machines: pd.DataFrame
    differences: pd.DataFrame

    def text(self) -> str:
        return machines_text(
            self.machines, self.differences, self.human_qwk, self.check, self.task_columns
        )

    def _files(self) -> dict[str, str | bytes]:
        return super()._files() | {"agreement.json": self.to_json() + "\n"}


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
    names = {HUMAN: human, MACHINE: machines[0], SECOND_HUMAN: second_human}
    if len(machines) > 1:  # they are looked for later, so that the error can point to --judge
        del names[MACHINE]
    columns = {
        key: Column((), given=name, flag=f"--{key.removesuffix(' score')}")
        for key, name in names.items()
        if name is not None
    }
    ids = {
        f"id {name}": Column((), given=name, flag="--essay")
        for name in ([essay] if isinstance(essay, str) else essay or ())
    }
    if judge is not None and not ids:
        ids["id"] = Column(ID_NAMES, required=False)
    values = {f"where {name}": cell_text(value) for name, value in (where or {}).items()}
    selectors = {f"where {name}": Column((), given=name, flag="--where") for name in where or {}}
    if task is not None:
        selectors[TASK] = Column((), given=task, flag="--task")
    whole = open_table(table, columns | ids | selectors, sheet, missing)
    rows = select_rows(whole, values)
    scores = {key: _scores(rows, key, scale) for key in columns}
    counts = {"n": f"{len(rows.rows):,}", "of": f"{len(whole.rows):,}"}
    kept = rows.notes
    kept += [Message("agreement-kept", **counts)] if where else []
    humans = pd.DataFrame(scores, dtype=float)
    essays, found = humans.index.to_series(), None
    if judge is not None:
        humans, found, essays = scores_by_judge(rows, judge, humans, list(ids))
        notes = kept
    elif len(machines) > 1:
        found, notes = _machine_columns(rows, machines, scores, list(ids), scale)
        notes += kept
    else:
        notes = check_essays(rows, scores[HUMAN], list(ids), list(columns)) + kept
    by, tasks = find_tasks(rows, essays[essays.map(humans[HUMAN]).notna()])
    humans[TASK] = tasks
    if found is not None:
        return _several(rows.name, humans, found, by, scale, notes)
    given = scores[HUMAN], scores[MACHINE], scores.get(SECOND_HUMAN)
    result = _one(*given, humans[TASK].to_numpy(), by, scale, reference, notes)
    if result.n_essays < 2 and reference is None:
        raise InputError("agreement-few-rows", name=rows.name)
    return result


def _one(
    first: list[float | None],
    other: list[float | None],
    second: list[float | None] | None,
    tasks: np.ndarray,
    task_columns: list[str],
    scale: tuple[float, float],
    reference: float | None = None,
    notes: Sequence[str] = (),
) -> AgreementResult:
    in_r = RCheck("agreement_figures", human=first, machine=other, second_human=second, task=tasks)
    found = measure_agreement(first, other, scale, second_human=second, tasks=tasks)
    gate = None if reference is None else decide_gate(found, reference)
    compared = _compared(in_r, found, ["qwk", "ci_low", "ci_high", "correlation", "smd", "prmse"])
    compared.notes.extend([*notes, *_notes(found, gate, first.count(None), second is not None)])
    raters = second and measure_agreement(first, second, scale, tasks=tasks)
    return AgreementResult(
        **vars(found),
        **vars(compared),
        task_columns=task_columns,
        human_qwk=raters.qwk if raters else None,
        gate=gate,
    )


def _compared(in_r: RCheck, found: object, names: list[str]) -> SecondOpinion:
    sizes = {name: max(1, abs(getattr(found, name) or 0)) for name in names}
    return in_r.compare(found, {name: EXACT_TOLERANCE * size for name, size in sizes.items()})


def _machine_columns(
    rows: Table,
    names: list[str],
    humans: dict[str, list[float | None]],
    ids: list[str],
    scale: tuple[float, float],
) -> tuple[dict[str, pd.Series], list[str]]:
    positions, found = dict(rows.positions), {}
    for name in names:
        try:
            position = rows.find(name)
        except InputError as error:
            raise InputError(
                joined([error.message, Message("agreement-use-judge")], "line")
            ) from None
        if position in positions.values():
            raise InputError("table-column-reused", name=rows.name, column=quoted(name))
        positions[f"machine {name}"] = position
        own = _scores(replace(rows, positions=positions | {MACHINE: position}), MACHINE, scale)
        found[rows.header[position]] = pd.Series(own, dtype=float)
    keys = [*humans, *(f"machine {name}" for name in names)]
    return found, check_essays(replace(rows, positions=positions), humans[HUMAN], ids, keys)


def _several(
    source: str,
    humans: pd.DataFrame,
    machines: dict[str, pd.Series],
    task_columns: list[str],
    scale: tuple[float, float],
    notes: list[str],
) -> MachinesResult:
    if not 2 <= len(machines) <= MAX_MACHINES:
        raise InputError("agreement-machine-count", most=MAX_MACHINES, found=listed(machines))
    rated = humans.dropna(subset=HUMAN)
    scores = pd.DataFrame(machines).reindex(rated.index)
    missing, scores = scores.isna().sum(), scores.dropna()
    if len(scores) < 2:
        scored = [f"{quoted(name)} {len(rated) - n:,}" for name, n in missing.items()]
        raise InputError("agreement-few-shared", name=source, each=scored)
    human, dropped = rated[HUMAN][scores.index], len(rated) - len(scores)
    second = rated[SECOND_HUMAN][scores.index].tolist() if SECOND_HUMAN in rated else None
    if dropped or len(rated) < len(humans):
        each = [f"{quoted(name)} {n:,}" for name, n in missing.items() if n]
        counts = {"human": f"{len(humans) - len(rated):,}", "machine": f"{dropped:,}"}
        notes.append(Message("agreement-dropped", **counts))
        notes += [Message("agreement-dropped-by", each=each)] if each else []

    rows, differences, tasks = [], [], rated[TASK][scores.index].to_numpy()
    opinions: list[tuple[dict[str, str], Any]] = []
    for name in machines:
        one = _one(human.tolist(), scores[name].tolist(), second, tasks, task_columns, scale)
        figures = {key: getattr(one, key) for key in Agreement.__dataclass_fields__}
        rows.append({"machine": name, **figures, "n_missing": missing[name], "check": one.check})
        opinions.append(({"machine": name, "other": ""}, one))
    for name, other in combinations(machines, 2):
        pair = human.to_numpy(), scores[name].to_numpy(), scores[other].to_numpy()
        in_r = RCheck("kappa_difference", human=pair[0], machine=pair[1], other=pair[2], task=tasks)
        found = qwk_difference(*pair, tasks)
        compared = _compared(in_r, found, list(vars(found)))
        if found.ci_low is None:
            compared.notes.append(Message("agreement-no-difference"))
        labels = {"machine": name, "other": other}
        differences.append({**labels, **vars(found), "check": compared.check})
        opinions.append((labels, compared))
    notes += _named_notes(opinions)
    if len(machines) > 2:
        notes.append(Message("agreement-many-pairs", n=len(differences)))
    return MachinesResult(
        check=worst_check(opinion.check for _, opinion in opinions),
        checks=labelled_checks(opinions),
        notes=notes,
        provenance=one.provenance,
        n_essays=len(scores),
        n_dropped=dropped,
        task_columns=task_columns,
        human_qwk=one.human_qwk,
        machines=pd.DataFrame(rows),
        differences=pd.DataFrame(differences),
    )


def _named_notes(opinions: list[tuple[dict[str, str], Any]]) -> list[str]:
    """Each note once, after the machines or the differences that it is about."""
    about: dict[str, list[str]] = {}
    for labels, opinion in opinions:
        for note in opinion.notes:
            about.setdefault(note, []).append(" − ".join(filter(None, labels.values())))
    return [Message("agreement-about", of=listed(of), note=note) for note, of in about.items()]


def _scores(table: Table, key: str, scale: tuple[float, float]) -> list[float | None]:
    values = outcomes(table, key, of_call=key == MACHINE)
    scores = [None if np.isnan(score) else score for score in values.tolist()]
    for index, score in enumerate(scores):
        if score is not None and not scale[0] <= score <= scale[1]:
            what, cell = Message("table-noun", key=key), quoted(table.texts(key)[index])
            about = {"place": table.place(index), "what": what, "score": cell}
            raise InputError("agreement-cell-outside", **about, low=scale[0], high=scale[1])
    return scores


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
