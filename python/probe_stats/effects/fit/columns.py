"""What a table's further columns say: the essays' task, or that rows are not repeated calls."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.core.tables import Table, fold
from probe_stats.core.tables.cells import is_missing
from probe_stats.core.tables.missing import measures

TASK_NAMES = (
    *("task", "task_id", "prompt", "prompt_id", "prompt_name", "topic", "essay_set"),
    *("题目", "任务", "作文题", "话题", "主题"),
)
_NUMBER = re.compile(r"[-+−－]?[\d.,．]+([eE][-+]?\d+)?分?")
_THINGS = re.compile("trait|prompt|model|rubric|criteri|dimension|维度|提示|模型")


def _further(table: Table, calls: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Each column that was not asked for, by name. `calls["row"]` points into the table."""
    conditions = set(calls["condition"].unique())  # in a wide table, these are columns
    for position, name in enumerate(table.header):
        if name and position not in table.positions.values() and name not in conditions:
            cells = np.array(table.texts(position), object)[calls["row"]]
            yield name, pd.Series(cells, calls.index)


def asked_column(table: Table, calls: pd.DataFrame, name: str, flag: str) -> pd.Series:
    """The column of `--by` or `--dose`, for each call: numbers, or else labels. NaN is a blank."""
    position = table.find(name)
    name, cells = table.header[position], table.labels(position, filled=False)
    if position in (table.positions.get("score"), table.positions.get("baseline")):
        raise InputError("question-own-score", column=quoted(name))
    filled = [cell for cell in cells if not is_missing(cell)]
    numeric = 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in filled) > len(filled)
    is_task = position == table.positions.get("cluster") or fold(name) in map(fold, TASK_NAMES)
    if flag == "--dose" or (numeric and not is_task):
        # Rounded, so that 0.1 + 0.2 is the level 0.3.
        values = np.array([float(f"{x:.10g}") for x in measures(table, position)])
    else:
        values = np.array([cell or None for cell in cells], object)
    return pd.Series(values[calls["row"]], calls.index, values.dtype, name)


def find_task(table: Table, calls: pd.DataFrame) -> tuple[str, pd.Series] | None:
    """The column named with --cluster, or else one named like a task with one value an essay."""
    if table.has("cluster"):
        name = table.header[table.positions["cluster"]]
        tasks = pd.Series(np.array(table.labels("cluster"), object)[calls["row"]], calls.index)
        if (other := calls[tasks != tasks.groupby(calls["essay"]).transform("first")]).size:
            place, essay = table.place(other["row"].iloc[0]), quoted(other["essay"].iloc[0])
            raise InputError("scores-two-clusters", place=place, essay=essay, column=quoted(name))
        if tasks.nunique() < 2:
            raise InputError("scores-one-cluster", column=quoted(name))
        return name, tasks
    names = set(map(fold, TASK_NAMES))
    if names.isdisjoint(map(fold, table.header)):
        return None
    for name, cells in _further(table, calls):
        if fold(name) in names:
            # A task is often typed once, on the essay's first row.
            by_essay = cells.mask(cells == "").groupby(calls["essay"])
            if by_essay.nunique().max() == 1:
                return name, by_essay.transform("first").fillna("")
    return None


def check_splits(
    table: Table, calls: pd.DataFrame, keys: list[str], score: str, advice: str
) -> list[str]:
    """Refuse a column that divides rows with equal `keys` into different things.

    Such a column has a few values and divides most cells, and its name or the scores show that the
    values matter. Returns the columns that divide the cells without either sign.
    """
    cell = calls.groupby(keys, sort=False).ngroup()
    if cell.is_unique:
        return []
    harmless = []
    for name, cells in _further(table, calls):
        own = calls.assign(cell=cell, level=cells)[cells != ""]
        sizes, named = own["cell"].value_counts(), bool(_THINGS.search(fold(name)))
        if own.empty or own["level"].nunique() > 2 * sizes.max():
            continue
        divided = (own.groupby("cell")["level"].nunique() > 1).sum()
        if divided <= (sizes > 1).sum() * (0.5 if named else 0.8):
            continue
        if named or _scores_differ(own.dropna(subset=score), score):
            values = listed(own["level"].unique(), 4)
            split = Message("scores-split", name=table.name, column=quoted(name), values=values)
            raise InputError(joined([split, advice], "line"))
        harmless.append(name)
    return harmless


def _scores_differ(calls: pd.DataFrame, score: str) -> bool:
    """The F test of the level within cells, for each condition, at 0.1%."""
    deviation = calls[score] - calls.groupby("cell")[score].transform("mean")
    groups = deviation.groupby([calls["condition"], calls["level"]])
    explained = (groups.transform("mean") ** 2).sum()
    between = groups.ngroups - calls["condition"].nunique()
    within = len(calls) - calls["cell"].nunique() - between
    if min(between, within) < 1 or explained < 1e-12:
        return False
    error = max((deviation**2).sum() - explained, 1e-12) / within
    return bool(fdtrc(between, within, explained / between / error) < 0.001)
