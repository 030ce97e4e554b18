"""The record of calls. Loads no client and no statistics library."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from probe_stats.collect.records import Record
from probe_stats.core.settings import Scale

REWRITER = "rewriter"  # in place of a judge's name
Purpose = Literal["score", "pilot", "gate", "rewrite", "preflight", "drift"]
JUDGED = ("score", "pilot", "gate", "drift")  # whose replies are read for a score
CallOutcome = Literal["ok", "failed", "retry", "gave-up", "stop"]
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
    judge: str  # its name in study.toml, or REWRITER
    provider: str
    essay: str = ""
    condition: str = ""
    repeat: int = 1
    text_hash: str = ""
    scale: Scale | None = None  # the scale that a score was asked on
    variant_position: Position | None = None  # set in a pairwise call
    planned_with: tuple[str, ...] = ()  # the start of the key of each version in its run
    outcome: CallOutcome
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
    """readings.jsonl: what was later found out about the call with this id, whose line stays."""

    id: str
    reader: int
    outcome: CallOutcome
    failure: str = ""
    score: float | None = None
    winner: Winner | None = None


class Reservation(Record):
    """reservations.jsonl, written before a request leaves: the most that it can cost.

    One without a call of the same id was in flight at a kill, and stays charged.
    """

    id: str
    cost: float


def replaced(call: Receipt) -> Reading:
    """Opens its question again, to be answered beside a late variant of its essay."""
    return Reading(id=call.id, reader=READER, outcome="retry", failure="replaced")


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
