"""Read a table of human and machine scores, and check that each essay counts once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.tables import Column, Table, fold
from probe_stats.core.tables.cells import cell_text
from probe_stats.core.tables.missing import outcomes
from probe_stats.core.tables.sources import Missing, Source, open_table
from probe_stats.effects.agreement.measures import task_codes
from probe_stats.effects.fit.columns import TASK_NAMES
from probe_stats.effects.fit.scores import BASELINES, NAMES

HUMAN, MACHINE, SECOND_HUMAN = "human score", "machine score", "second-human score"
TASK = "task"
_TEXTS = ("essay", "作文")  # these name the essay's text as often as its id
_ID_NAMES = tuple(sorted(NAMES["essay"], key=_TEXTS.__contains__))
_VERSIONS = {*NAMES["condition"], *NAMES["judge"], *NAMES["repeat"]}
_BY_CHANCE = 1e-4
_MANY_VALUES = 10


@dataclass(frozen=True)
class Essays:
    """The scores and the task of each essay, or NaN. `task_columns` gave the tasks."""

    source: str
    human: np.ndarray
    second_human: np.ndarray | None
    tasks: np.ndarray
    machines: pd.DataFrame
    scale: tuple[float, float]
    task_columns: list[str]
    notes: list[str]

    def only(self, kept: np.ndarray) -> "Essays":
        rows = {
            name: getattr(self, name) for name in ("human", "second_human", "tasks", "machines")
        }
        return replace(self, **{name: x[kept] for name, x in rows.items() if x is not None})


def read_essays(
    source: Source,
    names: Mapping[str, str | None],
    machines: Sequence[str],
    judge: str | None,
    ids: Sequence[str],
    where: Mapping[str, object],
    scale: tuple[float, float],
    sheet: str | None,
    missing: Missing,
) -> Essays:
    """`names` has the user's columns for HUMAN, SECOND_HUMAN and TASK."""
    # Several machines are looked for later, so that the error can point to --judge.
    names = {**names, MACHINE: machines[0] if len(machines) == 1 else None}
    columns = {
        key: Column((), given=names[key], flag=f"--{key.removesuffix(' score')}")
        for key in (HUMAN, MACHINE, SECOND_HUMAN, TASK)
        if names[key] is not None
    }
    scored = [key for key in columns if key != TASK]
    id_columns = {f"id {name}": Column((), given=name, flag="--essay") for name in ids}
    if judge is not None and not ids:
        id_columns["id"] = Column(_ID_NAMES, required=False)
    selectors = {f"where {name}": Column((), given=name, flag="--where") for name in where}
    table = whole = open_table(source, columns | id_columns | selectors, sheet, missing)
    for key, value in zip(selectors, where.values(), strict=True):
        table = _selected(table, key, cell_text(value))
    humans = pd.DataFrame({key: _scores(table, key, scale) for key in scored})
    notes, essays = list[str](), humans.index.to_series()
    if judge is not None:
        humans, found, essays = _scores_by_judge(table, judge, humans, list(id_columns))
    else:
        found = {name: humans[MACHINE] for name in machines if MACHINE in humans}
        for name in () if found else machines:
            table = _with_machine(table, name)
            scored.append(f"machine {name}")
            own = replace(table, positions=table.positions | {MACHINE: table.find(name)})
            found[table.header[table.find(name)]] = pd.Series(_scores(own, MACHINE, scale))
        notes = _check_essays(table, humans[HUMAN].dropna(), list(id_columns), scored)
    notes += table.notes
    if where:
        notes.append(Message("agreement-kept", n=f"{len(table.rows):,}", of=f"{len(whole.rows):,}"))
    by, tasks = _find_tasks(table, essays[essays.map(humans[HUMAN]).notna()])
    return Essays(
        source=table.name,
        human=humans[HUMAN].to_numpy(),
        second_human=humans[SECOND_HUMAN].to_numpy() if SECOND_HUMAN in humans else None,
        tasks=tasks.reindex(humans.index).to_numpy(),
        machines=pd.DataFrame(found).reindex(humans.index),
        scale=scale,
        task_columns=by,
        notes=notes,
    )


def _selected(table: Table, key: str, value: str) -> Table:
    cells = table.texts(key)
    if not (kept := [index for index, cell in enumerate(cells) if fold(cell) == fold(value)]):
        column, found = quoted(table.header[table.positions[key]]), listed(dict.fromkeys(cells))
        raise InputError("agreement-no-row", value=quoted(value), column=column, found=found)
    return table.only(kept)


def _with_machine(table: Table, name: str) -> Table:
    try:
        position = table.find(name)
    except InputError as error:
        raise InputError(joined([error.message, Message("agreement-use-judge")], "line")) from None
    if position in table.positions.values():
        raise InputError("table-column-reused", name=table.name, column=quoted(name))
    return replace(table, positions=table.positions | {f"machine {name}": position})


def _scores(table: Table, key: str, scale: tuple[float, float]) -> np.ndarray:
    scores = outcomes(table, key, of_call=key == MACHINE)
    if (outside := (scores < scale[0]) | (scores > scale[1])).any():
        row, what = int(outside.argmax()), Message("table-noun", key=key)
        about = {"place": table.place(row), "what": what, "score": quoted(table.texts(key)[row])}
        raise InputError("agreement-cell-outside", **about, low=scale[0], high=scale[1])
    return scores


def _scores_by_judge(
    table: Table, judge: str, scores: pd.DataFrame, ids: Sequence[str]
) -> tuple[pd.DataFrame, dict[str, pd.Series], pd.Series]:
    """From a row for each essay and judge: each essay's human scores, and each judge's scores.

    `scores` has the table's rows, and a column for each of its keys that holds a score. Also gives
    each row's essay.
    """
    position = table.find(judge)
    places = [table.positions[key] for key in ids if table.has(key)]
    if not places:
        raise InputError("agreement-judge-needs-id", name=table.name)
    keys = list(zip(*map(table.ids, places), strict=True))
    essays = pd.Series(pd.Series(keys).factorize()[0])
    humans = scores.drop(columns=MACHINE).groupby(essays)
    if (torn := (humans.transform("nunique") > 1).any(axis=1)).any():
        row = int(torn.idxmax())
        raise InputError("agreement-two-humans", place=table.place(row), id=listed(keys[row]))
    rated = humans.transform("first")[HUMAN].notna()
    machines = {}
    for name, own in scores.groupby(pd.Series(table.labels(position)), sort=False)[MACHINE]:
        rows = own.index[rated[own.index]]
        part = table.only(list(rows))
        _refuse_repeats(part, _cells(part, sorted({*places, *_others(table, scores)})), places)
        machines[name] = own[rows].set_axis(essays[rows])
    return humans.first(), machines, essays


def _find_tasks(table: Table, essays: pd.Series) -> tuple[list[str], pd.Series]:
    """The columns that say what task an essay answers, and each essay's task as a number.

    `essays` has the essay of each row that counts, by the row's index. Without --task, the columns
    are all those of a usual name that have one value for each essay, and are not its title.
    """
    usual, named = set(map(fold, TASK_NAMES)), table.has(TASK)
    found, places = {}, [p for p, name in enumerate(table.header) if fold(name) in usual]
    for place in [table.positions[TASK]] if named else places:
        cells = pd.Series(table.labels(place, filled=False))[essays.index]
        by_essay, column = cells.mask(cells == "").groupby(essays), table.header[place]
        labels = by_essay.first().fillna("")
        if by_essay.nunique().max() <= 1 and task_codes(labels.to_numpy(), len(labels)).any():
            if (blank := essays.map(labels) == "").any():
                about = {"place": table.place(int(blank.idxmax())), "column": quoted(column)}
                raise InputError("agreement-no-task", **about)
            found[column] = labels
        elif named and cells.nunique() > 1:
            raise InputError("agreement-not-tasks", column=quoted(column))
    codes = pd.Series(0, essays.unique()).sort_index()
    for column, labels in list(found.items()):
        finer = codes.groupby([codes, labels]).ngroup().to_numpy()
        if task_codes(finer, len(finer)).max() > codes.max():
            codes[:] = finer
        else:
            del found[column]
    return list(found), codes


def _others(table: Table, scores: Iterable[str]) -> list[int]:
    taken = {table.positions[key] for key in scores}
    return [p for p, name in enumerate(table.header) if name and p not in taken]


def _cells(table: Table, positions: list[int]) -> pd.DataFrame:
    cells = pd.DataFrame({p: table.texts(p) for p in positions}, range(len(table.rows)))
    return cells.mask(cells == "")


def _check_essays(
    table: Table, rated: pd.Series, ids: Sequence[str], scores: Sequence[str]
) -> list[str]:
    """Refuse an essay that has several rows with a human score. Gives notes on what is in doubt.

    `ids` are the keys of the columns that the user named as the id, and `scores` those of scores.
    """
    others = _others(table, scores)
    cells = _cells(table, others).loc[rated.index]
    if ids:
        _refuse_repeats(table, cells, [table.positions[key] for key in ids])
        return []
    names = {fold(table.header[p]): p for p in others}
    usual = [names[n] for n in map(fold, _ID_NAMES) if n in names][:1]
    for position in (*usual, *(p for p in others if _acts_as_id(cells[p], rated))):
        _refuse_repeats(table, cells, [position])
    if usual:
        return []
    for position in others:
        if fold(name := table.header[position]) in _VERSIONS and cells[position].nunique() > 1:
            raise InputError("agreement-no-ids", advice=_keep_one(name, cells[position]))
    doubtful = [
        table.header[p]
        for p in others
        if p != table.positions.get(TASK) and fold(table.header[p]) not in map(fold, TASK_NAMES)
        if cells[p].nunique() >= _MANY_VALUES and _evenly_repeated(cells[p])
    ]
    return [Message("agreement-maybe-repeated", columns=listed(doubtful))] if doubtful else []


def _keep_one(name: str, cells: pd.Series) -> Message:
    values = list(cells.dropna().unique())
    value = next((v for v in values if fold(v) in BASELINES), values[0])
    shown, where = listed(values, 4), quoted(f"{name}={value}")
    return Message("agreement-keep-one", column=quoted(name), values=shown, where=where)


def _evenly_repeated(column: pd.Series) -> bool:
    counts = column.value_counts()
    return bool(counts.min() == counts.max() > 1)


def _acts_as_id(column: pd.Series, human: pd.Series) -> bool:
    """Whether rows with one value share their human score, more often than chance allows."""
    scores = human.groupby(column)
    repeats = column.count() - column.nunique()
    same_by_chance = (human.value_counts(normalize=True) ** 2).sum()
    if same_by_chance**repeats > _BY_CHANCE or (scores.nunique() > 1).any():
        return False
    if column.nunique() <= human.nunique():  # the human score under other names, such as A to F
        return False
    # A finer mark, of which the human score is a band, rises or falls with it.
    by_value = scores.first().rename(lambda cell: pd.to_numeric(cell, errors="coerce"))
    ordered = by_value.sort_index()
    banded = ordered.is_monotonic_increasing or ordered.is_monotonic_decreasing
    return _evenly_repeated(column) or by_value.index.hasnans or not banded


def _refuse_repeats(table: Table, cells: pd.DataFrame, ids: list[int]) -> None:
    cells = cells.dropna(subset=ids, how="all")
    again = cells.duplicated(ids)
    if not again.any():
        return
    row, essays = again.idxmax(), int((~again).sum())
    # The column to select by leaves the fewest repeats, and has the fewest values.
    splits = sorted(
        (left, cells[p].nunique(), p)
        for p in cells
        if (left := cells.duplicated(list({*ids, p})).sum()) < again.sum()
    )
    advice = Message("agreement-delete-copies")
    if splits:
        splits.sort(key=lambda s: (fold(table.header[s[2]]) not in _VERSIONS, 2 * s[1] > essays))
        advice = _keep_one(table.header[splits[0][2]], cells[splits[0][2]])
    which = {"essay": quoted(table.texts(ids[-1])[row]), "column": quoted(table.header[ids[-1]])}
    counts = {"rows": f"{len(cells):,}", "essays": f"{essays:,}"}
    raise InputError("agreement-repeated", place=table.place(row), **which, **counts, advice=advice)
