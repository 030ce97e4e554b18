"""Check a bundle offline: its files, its raw replies, and every published figure."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from probe_stats._version import METHOD
from probe_stats.collect.calls import JUDGED, Receipt
from probe_stats.collect.judges.probabilities import mean_score
from probe_stats.collect.records import is_withheld
from probe_stats.core.errors import EXIT_DISAGREE, EXIT_STOPPED, InputError, Stopped
from probe_stats.core.messages import Message, words
from probe_stats.core.outcome import Outcome
from probe_stats.core.output.table import Column, Row, Table, View
from probe_stats.core.output.text import MISSING, number, paragraph, printable
from probe_stats.core.tables.files import checksum
from probe_stats.study.bundle.corrections import Corrected
from probe_stats.study.bundle.unpack import check_files, open_bundle, renamed, unpack
from probe_stats.study.bundle.verify_gate import GateCheck, verify_gate
from probe_stats.study.bundle.verify_report import check_card, check_report
from probe_stats.study.bundle.verify_tables import as_written, check_tables, published_tables
from probe_stats.study.corpus.entries import ASAP_SCALES
from probe_stats.study.corpus.freeze import check_human_sd, human_sd_scores
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.registration import changes_since, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.results.findings import find
from probe_stats.study.scoring.asap import read_asap
from probe_stats.study.scoring.gate_state import attempts
from probe_stats.study.scoring.reread import misread, read_today

_PROBLEMS_SHOWN, _CORRECTIONS_SHOWN = 30, 12
# Corrected cells are shown in this order, and then the rest.
_HEADLINES = ("verdict", "direction", "estimate", "qwk", "ci_low|ci_high", "ci_(low|high)_sd")


def _short(cell: str, _: Row) -> str:
    with suppress(ValueError):
        return f"{float(cell):.3g}"
    return cell or MISSING


_CORRECTIONS = Table(
    "corrections",
    [
        Column("row", value=lambda cell: f"{cell['table']}: {cell['row']}"),
        Column("column"),
        Column("published", _short),
        Column("corrected", _short),
    ],
    area="verify",
)


@dataclass
class Verified:
    sha256: str | None = None  # of the zip
    files: int = 0
    replies: int = 0  # parsed again
    replies_withheld: int = 0
    coded: bool = False  # its ids are codes, so the registered hash cannot be computed again
    exploratory: bool = False  # it has no registration
    figures: int = 0  # cells of the tables, the corrected ones apart
    simulated: list[str] = field(default_factory=list)
    disagree: bool = False
    problems: list[str] = field(default_factory=list)
    method: int = METHOD  # by which the bundle was made
    current_method: int = METHOD
    corrections: list[Corrected] = field(default_factory=list)
    not_corrected: str = ""  # why today's method gives no figures for this study
    gate: list[GateCheck] = field(default_factory=list)

    def outcome(self) -> Outcome:
        status = EXIT_STOPPED if self.problems else EXIT_DISAGREE if self.disagree else 0
        data = {"verified": not status, **asdict(self)}
        data["problems"] = [_cause(problem, "en") for problem in self.problems]
        data["not_corrected"] = _cause(self.not_corrected, "en")
        said: list[str | View] = [*self._checked(), *self._corrected(), *self._verdict()]
        return Outcome(said, status=status, data=data)

    def _checked(self) -> Iterator[str]:
        if self.sha256:
            yield f"SHA-256: {self.sha256}"
        counts = {name: f"{getattr(self, name):,}" for name in ("files", "replies", "figures")}
        yield Message("verify-checked", **counts)
        if self.replies_withheld:
            yield Message("verify-withheld", n=f"{self.replies_withheld:,}")
        if self.exploratory:
            yield Message("verify-exploratory")
        elif self.coded:
            yield Message("verify-coded")
        for gate in self.gate:
            place = {"judge": printable(gate.judge), "attempt": gate.attempt}
            if gate.state == "ok":
                yield Message("verify-gate-ok", qwk=number(gate.recomputed_qwk, 3), **place)
            elif gate.state == "not checked":
                yield Message("verify-gate-not-checked", reason=gate.reason, **place)
        if self.simulated:
            yield Message("report-warning-simulated", judges=self.simulated)
        if self.not_corrected:
            yield Message("verify-not-corrected", cause=_cause(self.not_corrected))

    def _corrected(self) -> Iterator[str | View]:
        def rank(cell: Corrected) -> list[bool]:
            return [not re.fullmatch(pattern, cell.column) for pattern in _HEADLINES]

        if cells := sorted(self.corrections, key=rank):
            yield Message("verify-corrected", n=len(cells))
            names = dict.fromkeys(name for cell in cells for name in cell.reasons)
            yield _listed(words(Message(f"correction-{name}")) for name in names)
            yield _CORRECTIONS.of(cells[:_CORRECTIONS_SHOWN])
        if unshown := cells[_CORRECTIONS_SHOWN:]:
            yield Message("verify-more", n=len(unshown))

    def _verdict(self) -> Iterator[str]:
        if self.problems:
            yield _listed(map(_cause, self.problems[:_PROBLEMS_SHOWN]))
        if unshown := self.problems[_PROBLEMS_SHOWN:]:
            yield Message("verify-more", n=len(unshown))
        if self.problems:
            yield Message("verify-failed", n=len(self.problems))
        elif self.disagree:
            yield Message("verify-disagree")
        else:
            passed = Message("verify-passed-corrected" if self.corrections else "verify-passed")
            whole = all(gate.state == "ok" for gate in self.gate)
            yield passed if whole else Message("verify-passed-but-gate", passed=passed)


def _listed(sentences: Iterable[str]) -> str:
    return "\n".join(paragraph(f"- {sentence}", "  ") for sentence in sentences)


def _cause(problem: str, language: str | None = None) -> str:
    """The later lines of an error are advice for the study's author."""
    return words(problem, language).partition("\n")[0]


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
            study, result.method = open_bundle(root)
            _check_records(study, receipts := read_receipts(study), result)
            _check_results(study, receipts, result)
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


def _check_records(study: StudyFolder, receipts: Sequence[Receipt], result: Verified) -> None:
    if not (history := registrations(study)):
        raise InputError("verify-not-registered")
    result.exploratory = bool(study.config.exploratory)
    result.coded = bool(history[-1].public_digest)
    changes = changes_since(history[-1], study)
    result.problems += [Message("verify-not-as-registered", change=c) for c in changes]

    judged = [r for r in receipts if (r.requested_model or r.body) and r.purpose in JUDGED]
    withheld = [receipt for receipt in judged if is_withheld(receipt.body)]
    result.replies, result.replies_withheld = len(judged) - len(withheld), len(withheld)
    # A withheld reply's score still has to be the mean of its published probabilities.
    forged = [r for r in withheld if r.probabilities and r.score != mean_score(r.probabilities)]
    result.problems += [
        Message("verify-misread", id=call.id, call=[call.essay, call.condition, call.judge])
        for call in (*misread(judged), *forged)
    ]
    try:
        check_human_sd(study)
    except Stopped as error:
        result.not_corrected = error.message


def _check_results(study: StudyFolder, receipts: Sequence[Receipt], result: Verified) -> None:
    is_old, today = result.method < METHOD, read_today(receipts)
    findings, calls = find(study, today)
    result.simulated, result.disagree = findings.config.simulated, findings.disagree
    fresh = as_recorded = as_written(study, findings, calls)
    # What a new reading of the replies has changed, and nothing else, is shown by a second fit.
    if is_old and today != receipts:
        as_recorded = as_written(study, *find(study, receipts))
    published = published_tables(study, fresh)
    sd_estimated = human_sd_scores(study, findings.freeze) is not None
    result.figures, result.corrections, problems = check_tables(
        published, fresh, as_recorded, result.method, sd_estimated
    )
    rows = [row for table in published.values() for row in table.values()] if is_old else None
    result.problems += [*problems, *check_report(study.results, findings, rows)]
    result.problems += [] if is_old else check_card(study.results, findings)
