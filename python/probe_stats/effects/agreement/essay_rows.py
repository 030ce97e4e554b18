"""The rows of a table that stand for one essay each: chosen by the user, and checked."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.tables import Table, fold
from probe_stats.effects.agreement.measures import task_codes
from probe_stats.effects.fit.columns import TASK_NAMES
from probe_stats.effects.fit.scores import BASELINES, NAMES

HUMAN, MACHINE, SECOND_HUMAN = "human score", "machine score", "second-human score"
TASK = "task"
_TEXTS = ("essay", "作文")  # these name the essay's text as often as its id
ID_NAMES = tuple(sorted(NAMES["essay"], key=_TEXTS.__contains__))
_VERSIONS = {*NAMES["condition"], *NAMES["judge"], *NAMES["repeat"]}
_BY_CHANCE = 1e-4
_MANY_VALUES = 10


def select_rows(table: Table, where: Mapping[str, str]) -> Table:
    """The rows that have each value in its column. The keys are the table's."""
    for key, value in where.items():
        cells = table.texts(key)
        kept = [index for index, cell in enumerate(cells) if fold(cell) == fold(value)]
        if not kept:
            column, found = quoted(table.header[table.positions[key]]), listed(dict.fromkeys(cells))
            raise InputError("agreement-no-row", value=quoted(value), column=column, found=found)
        table = table.only(kept)
    return table


def scores_by_judge(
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


def find_tasks(table: Table, essays: pd.Series) -> tuple[list[str], pd.Series]:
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


def check_essays(
    table: Table, human: Sequence[float | None], ids: Sequence[str], scores: Sequence[str]
) -> list[str]:
    """Refuse an essay that has several rows with a human score. Gives notes on what is in doubt.

    `ids` are the keys of the columns that the user named as the id, and `scores` those of scores.
    """
    rated = pd.Series(human, dtype=float).dropna()
    others = _others(table, scores)
    cells = _cells(table, others).loc[rated.index]
    if ids:
        _refuse_repeats(table, cells, [table.positions[key] for key in ids])
        return []
    names = {fold(table.header[p]): p for p in others}
    usual = [names[n] for n in map(fold, ID_NAMES) if n in names][:1]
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
