"""The record of calls, and what has been spent. Loads no client and no statistics library."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from probe_stats.core.settings import Scale
from probe_stats.study.folder.config.names import NamedLog
from probe_stats.study.folder.config.siblings import siblings
from probe_stats.study.folder.log import Log, Record
from probe_stats.study.folder.study_folder import StudyFolder

Purpose = Literal["score", "pilot", "gate", "rewrite", "preflight", "drift"]
JUDGED = ("score", "pilot", "gate", "drift")  # whose replies are read for a score
Outcome = Literal["ok", "failed", "retry", "gave-up", "stop"]
Position = Literal["first", "second"]
Winner = Literal["variant", "original", "tie"]

# The version of the rules that read a reply. A change that reads any reply differently raises it,
# and the replies on record are then read again.
READER = 3


def digest(*parts: object) -> str:
    """A short hash of JSON values, the same on every machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class Usage(BaseModel):
    input: int
    output: int
    cached_input: int = 0


class Receipt(Record):
    """A line of calls.jsonl without its request, which is most of the file's bulk.

    Every attempt at one question shares a `key`. "ok" and "failed" settle the question; after
    "retry", "gave-up" or "stop" a later run asks it again.
    """

    model_config = ConfigDict(extra="ignore")

    id: str
    key: str
    purpose: Purpose
    judge: str  # its name in study.toml, or "rewriter"
    provider: str
    essay: str = ""
    condition: str = ""
    repeat: int = 1
    text_hash: str = ""
    scale: Scale | None = None  # the scale that a score was asked on
    variant_position: Position | None = None  # set in a pairwise call
    outcome: Outcome
    failure: str = ""
    score: float | None = None
    probabilities: dict[str, float] | None = None  # by point of the scale; `score` is their mean
    winner: Winner | None = None
    max_tokens: int | None = None
    requested_model: str = ""
    returned_model: str = ""
    fingerprint: str = ""
    status: int | None = None  # HTTP
    body: str = ""  # as it came, but for an echoed API key
    usage: Usage | None = None
    cost: float = 0  # without usage, the most that the call could have cost
    reader: int = READER  # which gave the outcome
    preset: dict[str, Any] | None = None  # what the provider's preset added to the request

    @property
    def settled(self) -> bool:
        return self.outcome in ("ok", "failed")

    def settles(self, max_tokens: int) -> bool:
        """A reply that was cut short is worth asking for again once it has more room."""
        return self.settled and (
            self.failure != "truncated" or max_tokens <= (self.max_tokens or 0)
        )


class Call(Receipt):
    """calls.jsonl: one attempt. A judge that needs no server has no request and no body."""

    model_config = ConfigDict(extra="allow")

    base_url: str = ""
    request: dict[str, Any] | None = None


class Reading(Record):
    """readings.jsonl: what a later reader makes of the call with this id, whose line stays."""

    id: str
    reader: int
    outcome: Outcome
    failure: str = ""
    score: float | None = None
    winner: Winner | None = None


class Reservation(Record):
    """reservations.jsonl, written before a request leaves: the most that it can cost.

    One without a call of the same id was in flight at a kill, and stays charged.
    """

    id: str
    cost: float


@dataclass(frozen=True)
class Spend:
    cap: float
    currency: str
    by_purpose: dict[str, float]  # also "carried", and "unanswered" for calls lost to a kill
    shared: float = 0  # by its siblings, under the same cap

    @property
    def total(self) -> float:
        return sum(self.by_purpose.values()) + self.shared


def call_log(study: StudyFolder) -> Log[Call]:
    return NamedLog(study.root / "calls.jsonl", Call, study)


def reservation_log(study: StudyFolder) -> Log[Reservation]:
    return Log(study.root / "reservations.jsonl", Reservation, study.upgrade)


def reading_log(study: StudyFolder) -> Log[Reading]:
    return Log(study.root / "readings.jsonl", Reading, study.upgrade)


def read_receipts(study: StudyFolder) -> list[Receipt]:
    return as_read(NamedLog(call_log(study).path, Receipt, study), reading_log(study))


def as_read(receipts: Iterable[Receipt], readings: Iterable[Reading]) -> list[Receipt]:
    fields = Reading.model_fields.keys() - {"at"}
    later = {reading.id: reading.model_dump(include=fields) for reading in readings}
    return [r.model_copy(update=later[r.id]) if r.id in later else r for r in receipts]


def deciding(receipts: Iterable[Receipt]) -> dict[str, Receipt]:
    """By key, the attempt that was answered, or else the latest."""
    found: dict[str, Receipt] = {}
    for receipt in receipts:
        if receipt.key not in found or found[receipt.key].outcome != "ok":
            found[receipt.key] = receipt
    return found


class _Charge(BaseModel):
    id: str
    cost: float = 0


def _charges(study: StudyFolder) -> dict[str, float]:
    """By id, so that calls which were copied along with a folder count once."""
    logs = reservation_log(study), call_log(study)
    return {charge.id: charge.cost for log in logs for charge in Log(log.path, _Charge)}


def spend(study: StudyFolder, receipts: Iterable[Receipt] | None = None) -> Spend:
    """All that counts against the cap."""
    theirs = {key: cost for other in siblings(study) for key, cost in _charges(other).items()}
    ours = _charges(study) if theirs else {}
    shared = sum(cost for key, cost in theirs.items() if key not in ours)
    return replace(own_spend(study, receipts), shared=shared)


def own_spend(study: StudyFolder, receipts: Iterable[Receipt] | None = None) -> Spend:
    budget = study.config.budget
    unanswered = {reservation.id: reservation.cost for reservation in reservation_log(study)}
    costs: dict[str, float] = {"carried": budget.carried}
    for receipt in read_receipts(study) if receipts is None else receipts:
        unanswered.pop(receipt.id, None)
        costs[receipt.purpose] = costs.get(receipt.purpose, 0) + receipt.cost
    costs["unanswered"] = sum(unanswered.values())
    return Spend(budget.cap, budget.currency, {name: cost for name, cost in costs.items() if cost})
