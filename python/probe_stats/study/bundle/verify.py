"""Check a bundle offline: its files, its raw replies, and every published figure."""

import csv
import io
import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from probe_stats._version import METHOD
from probe_stats.collect.calls import JUDGED
from probe_stats.collect.judges.probabilities import mean_score
from probe_stats.core.errors import InputError, Stopped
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
from probe_stats.study.bundle.documents import check_documents
from probe_stats.study.bundle.unpack import (
    bundle_method,
    check_files,
    checksum,
    is_inside,
    renamed,
    unpack,
)
from probe_stats.study.bundle.verify_gate import GateCheck, verify_gate
from probe_stats.study.bundle.withholding import is_withheld
from probe_stats.study.corpus.files import ASAP_SCALES
from probe_stats.study.corpus.freeze import check_human_sd, human_sd_scores
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.registration import changes_since, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.report.findings import TABLES, Findings
from probe_stats.study.results.findings import find
from probe_stats.study.scoring.asap import read_asap
from probe_stats.study.scoring.gate_state import attempts
from probe_stats.study.scoring.reread import misread, read_today
from probe_stats.study.scoring.scores import Row, scores_path

# Another machine's optimiser stops at a slightly different place. Its df moves most, and a tiny
# model p-value moves with it.
TOLERANCE = 1e-4
_DF_TOLERANCE = 1e-2
_FLOOR = 1e-6
# A later release may word these anew.
_WORDING = {"quantity", "rule", "reason", "check_detail", "unit"}
_SCORE_KEYS: tuple[str, ...] = ("essay", "condition", "judge", "repeat", "variant_position")
_Key = tuple[str, ...]
_Rows = dict[_Key, dict[str, str]]  # a table's cells, by each row's keys


@dataclass
class Verified:
    sha256: str | None = None  # of the zip
    files: int = 0
    replies: int = 0  # parsed again
    replies_withheld: int = 0
    coded: bool = False  # its ids are codes, so the registered hash cannot be computed again
    figures: int = 0  # cells of the tables, the corrected ones apart
    simulated: list[str] = field(default_factory=list)
    disagree: bool = False
    problems: list[str] = field(default_factory=list)
    method: int = METHOD  # by which the bundle was made
    current_method: int = METHOD
    corrections: list[Corrected] = field(default_factory=list)
    not_corrected: str = ""  # why today's method gives no figures for this study
    gate: list[GateCheck] = field(default_factory=list)


def verify(path: Path, asap: Path | None = None) -> Verified:
    """`problems` is empty only if every check passed. `gate` says what could not be checked.

    `asap` is ASAP's file, whose human scores no bundle holds.
    """
    with tempfile.TemporaryDirectory() as scratch:
        root = unpack(path, Path(scratch))
        result = Verified(sha256=checksum(path) if path.is_file() else None)
        result.files, result.problems = check_files(root)
        sets: set[int] = set()
        with _as_a_problem(result, root, path.name):
            study = StudyFolder(root)
            result.method = bundle_method(study)
            _refit(study, result)
            sets = {attempt.essay_set for attempt in attempts(study)}
        # A fault in this file is the user's, and no finding about the bundle.
        essays = {n: read_asap(asap, n) for n in sets & ASAP_SCALES.keys()} if asap else {}
        if sets:
            with _as_a_problem(result, root, path.name):
                result.gate, problems = verify_gate(study, essays)
                result.problems += problems
                result.corrections += (cell for gate in result.gate for cell in gate.corrections)
    return result


@contextmanager
def _as_a_problem(result: Verified, root: Path, name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, Stopped) as error:
        cause = renamed(error.message, str(root), name)
        result.problems.append(Message("verify-cannot-refit", cause=cause))


def _refit(study: StudyFolder, result: Verified) -> None:
    if not is_inside(study.config.text.idiom_lexicon or ""):
        raise InputError("verify-lexicon-outside")
    if not (history := registrations(study)):
        raise InputError("verify-not-registered")
    result.coded = bool(history[-1].public_digest)
    changes = changes_since(history[-1], study)
    result.problems += [Message("verify-not-as-registered", change=c) for c in changes]

    receipts = read_receipts(study)
    judged = [r for r in receipts if (r.requested_model or r.body) and r.purpose in JUDGED]
    readable = [receipt for receipt in judged if not is_withheld(receipt.body)]
    result.replies, result.replies_withheld = len(readable), len(judged) - len(readable)
    # A withheld reply's score still has to be the mean of its published probabilities.
    means = (r for r in judged if r.probabilities and is_withheld(r.body))
    forged = [call for call in means if call.score != mean_score(call.probabilities or {})]
    result.problems += [
        Message("verify-misread", id=call.id, call=[call.essay, call.condition, call.judge])
        for call in (*misread(readable), *forged)
    ]

    try:
        check_human_sd(study)
    except Stopped as error:
        result.not_corrected = error.message

    is_old = result.method < METHOD
    today = read_today(receipts)
    findings, calls = find(study, today)
    result.simulated, result.disagree = findings.simulated, findings.disagree
    fresh = _tables(study, findings, calls)
    # What a new reading of the replies has changed, and nothing else, is shown by a second fit.
    as_recorded = _tables(study, *find(study, receipts)) if is_old and today != receipts else fresh
    sd_estimated = human_sd_scores(study, findings.freeze) is not None
    cells = _Cells(result, fresh, as_recorded, sd_estimated)
    published: list[dict[str, str]] = []
    for name in fresh:
        path, file = study.results / f"{name}.csv", f"results/{name}.csv"
        if path.exists():
            rows = _rows(read_text(path), name)
            cells.compare(name, rows)
            published += rows.values()
        elif fresh[name] and (name not in TABLES or name in PUBLISHED.get(result.method, TABLES)):
            result.problems.append(Message("verify-table-missing", file=file))
    result.problems += check_documents(study.results, findings, published if is_old else None)


def _tables(study: StudyFolder, findings: Findings, calls: list[Row]) -> dict[str, _Rows]:
    frames = {scores_path(study).stem: pd.DataFrame(calls)}
    frames |= {name: findings.tables.get(name, pd.DataFrame()) for name in TABLES}
    return {name: _rows(frame_csv(frame), name) for name, frame in frames.items()}


class _Cells:
    """Sorts each published cell: confirmed, corrected, or a problem."""

    def __init__(
        self,
        result: Verified,
        fresh: dict[str, _Rows],
        as_recorded: dict[str, _Rows],
        sd_estimated: bool,
    ) -> None:
        self._result, self._fresh, self._as_recorded = result, fresh, as_recorded
        self._tables = {name: [*rows.values()] for name, rows in fresh.items()}
        self._sd_estimated = sd_estimated
        self._corrections = corrections_since(result.method)

    def compare(self, table: str, published: _Rows) -> None:
        fresh, result, empty = self._fresh[table], self._result, Message("verify-empty")
        for key in {**published, **fresh}:
            place = {"file": f"results/{table}.csv", "row": _label(key)}
            if key not in fresh or key not in published:
                was, now = ("present" if key in rows else "" for rows in (published, fresh))
                if not self._is_corrected(table, key, WHOLE_ROW, was, now):
                    code = "verify-row-missing" if now else "verify-row-extra"
                    result.problems.append(Message(code, **place))
                continue
            for column, was in published[key].items():
                if column in _WORDING or column in _keys(table):
                    continue
                today = column_today(column) if was and self._corrections else column
                if _same(column, was, now := fresh[key].get(today, "")):
                    result.figures += 1
                elif not self._is_corrected(table, key, column, was, now):
                    cell = {"column": column, "was": was or empty, "now": now or empty}
                    result.problems.append(Message("verify-cell", **cell, **place))

    def _is_corrected(self, table: str, key: _Key, column: str, was: str, now: str) -> bool:
        row = self._fresh[table].get(key) or dict(zip_longest(_keys(table), key, fillvalue=""))
        refit = Refit(row, self._tables, self._sd_estimated)
        reasons = [c.name for c in self._corrections if c.explains(table, column, refit)]
        recorded = self._as_recorded[table].get(key, {})
        then = "present" * bool(recorded) if column == WHOLE_ROW else recorded.get(column, now)
        if not _same(column, then, now) and (reasons or _same(column, was, then)):
            reasons.append(REPLIES)
        if reasons:
            cell = Corrected(table, _label(key), column, was, now, reasons)
            self._result.corrections.append(cell)
        return bool(reasons)


def _keys(table: str) -> Sequence[str]:
    return TABLES.get(table, _SCORE_KEYS)


def _label(key: _Key) -> str:
    return " / ".join(filter(None, key))


def _rows(text: str, table: str) -> _Rows:
    keys, file = _keys(table), f"results/{table}.csv"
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
