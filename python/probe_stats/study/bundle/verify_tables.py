"""Hold each cell of a bundle's tables against the refit: confirmed, corrected or a problem."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import zip_longest

import pandas as pd

from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message
from probe_stats.core.tables import frame_csv, read_text
from probe_stats.study.bundle.corrections import (
    PUBLISHED,
    REPLIES,
    WHOLE_ROW,
    Corrected,
    Refit,
    column_today,
    corrections_since,
)
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.report.findings import Findings
from probe_stats.study.results.files import CALL_TABLES, TABLES, WORDING
from probe_stats.study.scoring.scores import Row, scores_path

# Another machine's optimiser stops at a slightly different place. Its df moves most, and a tiny
# model p-value moves with it.
TOLERANCE = 1e-4
_DF_TOLERANCE = 1e-2
_FLOOR = 1e-6
_KEYS: dict[str, tuple[str, ...]] = {**TABLES, **CALL_TABLES}
_Key = tuple[str, ...]
_Rows = dict[_Key, dict[str, str]]  # a table's cells, by each row's keys
Tables = dict[str, _Rows]


def as_written(study: StudyFolder, findings: Findings, calls: list[Row]) -> Tables:
    """Every table of a refit, with the cells that its file would have."""
    frames = {scores_path(study).stem: pd.DataFrame(calls)}
    frames |= {name: findings.tables.get(name, pd.DataFrame()) for name in TABLES}
    return {name: _rows(frame_csv(frame), name) for name, frame in frames.items()}


def published_tables(study: StudyFolder, fresh: Tables) -> Tables:
    paths = (study.results / f"{name}.csv" for name in fresh)
    return {path.stem: _rows(read_text(path), path.stem) for path in paths if path.exists()}


def check_tables(
    published: Tables, fresh: Tables, as_recorded: Tables, method: int, sd_estimated: bool
) -> tuple[int, list[Corrected], list[str]]:
    """How many cells are confirmed, those that are corrected since `method`, and the problems.

    `as_recorded` is the refit without today's reading of the replies.
    """
    since, tables = corrections_since(method), {name: [*fresh[name].values()] for name in fresh}
    confirmed, corrected, problems = 0, [], list[str]()
    for table, rows in fresh.items():
        file = f"results/{table}.csv"
        if table not in published:
            if rows and (table not in TABLES or table in PUBLISHED.get(method, TABLES)):
                problems.append(Message("verify-table-missing", file=file))
            continue
        for key, column, was, now in _cells(table, published[table], rows, bool(since)):
            if _same(column, was, now):
                confirmed += 1
                continue
            row = rows.get(key) or dict(zip_longest(_KEYS[table], key, fillvalue=""))
            refit, label = Refit(row, tables, sd_estimated), " / ".join(filter(None, key))
            reasons = [own.name for own in since if own.explains(table, column, refit)]
            recorded = as_recorded[table].get(key, {})
            then = "present" * bool(recorded) if column == WHOLE_ROW else recorded.get(column, now)
            if not _same(column, then, now) and (reasons or _same(column, was, then)):
                reasons.append(REPLIES)
            if reasons:
                corrected.append(Corrected(table, label, column, was, now, reasons))
            elif column == WHOLE_ROW:
                code = "verify-row-missing" if now else "verify-row-extra"
                problems.append(Message(code, file=file, row=label))
            else:
                cell = {"row": label, "column": column, "was": _shown(was), "now": _shown(now)}
                problems.append(Message("verify-cell", file=file, **cell))
    return confirmed, corrected, problems


def _shown(cell: str) -> str:
    """Six digits show any gap that is beyond the tolerance."""
    if re.fullmatch(r"-?\d+\.\d{7,}(e-\d+)?", cell):
        return f"{float(cell):.6g}"
    return cell or Message("verify-empty")


def _cells(
    table: str, published: _Rows, fresh: _Rows, is_old: bool
) -> Iterator[tuple[_Key, str, str, str]]:
    """Each cell's row and column, and its text as published and as recomputed."""
    for key in {**published, **fresh}:
        if key not in published or key not in fresh:
            yield key, WHOLE_ROW, "present" * (key in published), "present" * (key in fresh)
            continue
        for column, was in published[key].items():
            if column not in WORDING and column not in _KEYS[table]:
                today = column_today(column) if was and is_old else column
                yield key, column, was, fresh[key].get(today, "")


def _rows(text: str, table: str) -> _Rows:
    keys, file = _KEYS[table], f"results/{table}.csv"
    try:
        rows = list(csv.DictReader(io.StringIO(text), restkey="(unnamed)", restval=""))
    except csv.Error as error:
        raise InputError("verify-not-csv", file=file, cause=error) from None
    keyed = {tuple(row[key] for key in keys if key in row): row for row in rows}
    if len(keyed) < len(rows):
        raise InputError("verify-row-twice", file=file)
    return keyed


def _same(column: str, published: str, fresh: str) -> bool:
    if published == fresh:
        return True
    try:
        was, now = float(published), float(fresh)
    except (ValueError, TypeError):
        return False
    if column == "p_value" and min(was, now) > 0:
        return math.isclose(math.log(was), math.log(now), rel_tol=_DF_TOLERANCE, abs_tol=TOLERANCE)
    if column.startswith("df"):
        return math.isclose(was, now, rel_tol=_DF_TOLERANCE)
    floor = 0 if column.startswith("p_") else _FLOOR
    return math.isclose(was, now, rel_tol=TOLERANCE, abs_tol=floor)
