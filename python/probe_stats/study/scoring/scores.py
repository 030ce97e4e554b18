"""What the recorded calls add up to. Offline, and light enough for `status`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from probe_stats.collect.calls import Purpose, Receipt, deciding
from probe_stats.collect.records import ORIGINAL, Version
from probe_stats.core.tables import write_csv
from probe_stats.study.folder.config import Config
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.slots import Slot, judge_prompts, setup_hash, slots_for
from probe_stats.study.tables import as_cell

NOT_SENT = "not-sent"
_SHARED = ("provider", "model", "fingerprint", "called_at", "failure", "cost", "text_hash", "call")
_PLACE = ("essay", "condition", "judge", "repeat")
COLUMNS = {
    "absolute": (*_PLACE, "score", "human_score", "typo_count", *_SHARED, "task"),
    "pairwise": (*_PLACE, "variant_position", "winner", *_SHARED),
}

Row = dict[str, object]


@dataclass(frozen=True)
class Cell:
    """The calls of one judge in one condition."""

    judge: str
    condition: str
    done: int
    missing: int
    failures: dict[str, int]  # by cause

    @property
    def failed(self) -> int:
        return sum(self.failures.values())

    @property
    def row(self) -> Row:
        """Of lost_calls.csv."""
        place = {"judge": self.judge, "condition": self.condition}
        counts = {"answered": self.done, "failed": self.failed, "not_sent": self.missing}
        return {**place, **counts, "causes": as_cell(self.failures)}


@dataclass(frozen=True)
class Tally:
    cells: list[Cell]
    done: int
    failed: int
    missing: int
    resendable: int  # of the failed: not the text's fault, so the next `score` asks again


@dataclass(frozen=True)
class ModelUse:
    judge: str
    provider: str
    requested_model: str
    returned_model: str
    fingerprints: dict[str, int]  # calls by fingerprint
    calls: int
    first_call: str
    last_call: str


def plan(
    study: StudyFolder, pilot: bool = False, versions: list[Version] | None = None
) -> list[Slot]:
    """Every call of the design as it now stands, judge by judge."""
    config, prompts = study.config, judge_prompts(study)
    if versions is None:
        versions = study.versions(False, study.essays()) if pilot else study.versions()
    # In study.toml's order, whichever variant happened to be finished first.
    rank = {name: index for index, name in enumerate([ORIGINAL, *config.conditions])}
    versions = sorted(
        versions, key=lambda v: (v.essay.essay, rank.get(v.condition, len(rank)), v.condition)
    )
    purpose: Purpose = "pilot" if pilot else config.purpose
    slots: list[Slot] = []
    for name, judge in config.judges.items():
        setup, pairwise = setup_hash(study, judge, prompts[name]), config.pairwise
        slots += slots_for(study, versions, purpose, name, setup, config.repeats, pairwise)
    return slots


def unsettled(config: Config, slots: Sequence[Slot], receipts: Iterable[Receipt]) -> list[Slot]:
    """The slots that a run would send: those without an answer, and the outdated ones."""
    found = deciding(receipts)
    again = _outdated(config, slots, found)
    return [s for s in slots if s.key in again or not _is_settled(config, found.get(s.key))]


def _outdated(config: Config, slots: Sequence[Slot], found: Mapping[str, Receipt]) -> set[str]:
    """The keys of the scores that were given before a further version of their essay was planned.

    A judge may shift between two runs, and a late variant would take the shift for its effect. So
    its essay's other versions are scored again beside it. A stop splits essays at random, which
    favours no condition, so a run that only goes on repeats nothing.
    """
    blocks = defaultdict(list)
    for slot in slots:
        judge, is_paired = config.judges[slot.judge], not slot.position
        if is_paired and slot.purpose == config.purpose and (judge.is_called or judge.by_file):
            blocks[slot.judge, slot.version.essay.essay, slot.repeat].append(slot)
    keys = set()
    for block in blocks.values():
        tags, is_open = {slot.tag for slot in block}, any(s.key not in found for s in block)
        for call in (found[slot.key] for slot in block if slot.key in found):
            # A call that does not say, as in a bundle, is outdated by any version that is unasked.
            is_behind = bool(tags.difference(call.planned_with)) if call.planned_with else is_open
            if is_behind and call.outcome == "ok":
                keys.add(call.key)
    return keys


def score_rows(config: Config, slots: Iterable[Slot], receipts: Sequence[Receipt]) -> list[Row]:
    """One row a slot, with the keys of COLUMNS. A call that was not answered has no score."""
    found, rows = deciding(receipts), []
    roles = {name: config.role(name) for name in config.judges}
    costs: defaultdict[str, float] = defaultdict(float)
    for attempt in receipts:
        costs[attempt.key] += attempt.cost
    for slot in slots:
        version, call = slot.version, found.get(slot.key)
        row: Row = {
            "essay": version.essay.essay,
            "condition": version.condition,
            "judge": slot.judge,
            "repeat": slot.repeat,
            "variant_position": slot.position,
            "human_score": version.essay.human_score_on(config.scale),
            "typo_count": version.variant.measures.typo_count if version.variant else 0,
            "provider": roles[slot.judge],
            "text_hash": version.text_hash,
            "task": version.essay.task_label,
            "failure": NOT_SENT,
        }
        if call:
            row |= {
                "score": call.score,
                "winner": call.winner,
                "model": call.returned_model,
                "fingerprint": call.fingerprint,
                "called_at": call.at,
                "failure": call.failure,
                "cost": round(costs[slot.key], 9),
                "call": call.id,
            }
        rows.append({column: row.get(column) for column in COLUMNS[config.scoring]})
    return rows


def scores_path(study: StudyFolder, pilot: bool = False) -> Path:
    name = "pairwise.csv" if study.config.pairwise else "scores.csv"
    return study.results / (f"pilot_{name}" if pilot else name)


def write_scores(study: StudyFolder, rows: Iterable[Row], pilot: bool = False) -> Path:
    path = scores_path(study, pilot)
    write_csv(path, COLUMNS[study.config.scoring], (list(row.values()) for row in rows))
    return path


def tally(config: Config, slots: Iterable[Slot], receipts: Iterable[Receipt]) -> Tally:
    found, resendable = deciding(receipts), 0
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for slot in slots:
        call = found.get(slot.key)
        state = NOT_SENT if call is None or call.outcome in ("retry", "stop") else call.failure
        counts[slot.judge, slot.version.condition][state] += 1
        resendable += state != NOT_SENT and not _is_settled(config, call)
    cells = [
        Cell(judge, condition, states.pop("", 0), states.pop(NOT_SENT, 0), dict(states))
        for (judge, condition), states in counts.items()
    ]
    return Tally(
        cells,
        done=sum(cell.done for cell in cells),
        failed=sum(cell.failed for cell in cells),
        missing=sum(cell.missing for cell in cells),
        resendable=resendable,
    )


def models_used(receipts: Iterable[Receipt]) -> list[ModelUse]:
    """Who answered, and when, in the calls that succeeded."""
    groups: defaultdict[tuple[str, str, str, str], list[Receipt]] = defaultdict(list)
    for call in receipts:
        if call.outcome == "ok":
            who = (call.judge, call.provider, call.requested_model, call.returned_model)
            groups[who].append(call)
    return [
        ModelUse(
            *who,
            fingerprints=dict(Counter(call.fingerprint for call in calls if call.fingerprint)),
            calls=len(calls),
            first_call=min(call.at for call in calls),
            last_call=max(call.at for call in calls),
        )
        for who, calls in sorted(groups.items())
    ]


def _is_settled(config: Config, call: Receipt | None) -> bool:
    return call is not None and call.settles(config.judges[call.judge].token_limit())
