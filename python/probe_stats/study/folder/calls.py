"""A study's calls, and what it and its siblings have spent.

Siblings are studies that share one cap. It is enough that one of two names the other.
"""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from probe_stats.collect.calls import Call, Reading, Receipt, Reservation, Usage, as_read
from probe_stats.collect.llm.ledger import SILENT, Ledger, Listener, Runtime, spending
from probe_stats.collect.log import Log
from probe_stats.core.errors import InputError, Stopped
from probe_stats.core.messages import Message
from probe_stats.core.tables import read_text, write_file
from probe_stats.study.folder.study_folder import StudyFolder, StudyLog

_NAMED_BY = "private/shared_with.txt"  # the folders that have named this one, one a line
_LOCK = ".spending.lock"
_STOP = ".stop"  # asks whoever holds the lock to stop


@dataclass(frozen=True)
class Spend:
    cap: float
    currency: str
    by_purpose: dict[str, float]  # also "carried", and "unanswered" for calls lost to a kill
    shared: float = 0  # by its siblings, under the same cap
    unconfirmed: float = 0  # the part of the total that no server has metered: only an upper bound

    @property
    def total(self) -> float:
        return sum(self.by_purpose.values()) + self.shared

    @property
    def line(self) -> str:
        money = spending(self.total, self.unconfirmed, self.cap, self.currency)
        line = Message("call-spent", **money)
        if self.shared:
            return Message("call-spent-shared", line=line, shared=f"{self.shared:.2f}")
        return line


class _Charge(BaseModel):
    id: str
    cost: float = 0
    usage: Usage | None = None


def call_log(study: StudyFolder) -> StudyLog[Call]:
    return StudyLog(study, "calls.jsonl", Call)


def reservation_log(study: StudyFolder) -> StudyLog[Reservation]:
    return StudyLog(study, "reservations.jsonl", Reservation)


def reading_log(study: StudyFolder) -> StudyLog[Reading]:
    return StudyLog(study, "readings.jsonl", Reading)


def read_receipts(study: StudyFolder) -> list[Receipt]:
    return as_read(study.receipt_log, reading_log(study))


def spend(study: StudyFolder, receipts: Iterable[Receipt] | None = None) -> Spend:
    """All that counts against the cap."""
    theirs = {key: own for other in _siblings(study) for key, own in _charges(other).items()}
    ours = _charges(study) if theirs else {}
    shared, own = [theirs[key] for key in theirs if key not in ours], own_spend(study, receipts)
    unconfirmed = own.unconfirmed + sum(charge.cost for charge in shared if not charge.usage)
    return replace(own, shared=sum(charge.cost for charge in shared), unconfirmed=unconfirmed)


def own_spend(study: StudyFolder, receipts: Iterable[Receipt] | None = None) -> Spend:
    budget = study.config.budget
    unanswered = {reservation.id: reservation.cost for reservation in reservation_log(study)}
    costs: dict[str, float] = {"carried": budget.carried}
    unmetered = 0.0
    for receipt in read_receipts(study) if receipts is None else receipts:
        unanswered.pop(receipt.id, None)
        costs[receipt.purpose] = costs.get(receipt.purpose, 0) + receipt.cost
        unmetered += 0 if receipt.usage else receipt.cost
    costs["unanswered"] = sum(unanswered.values())
    paid = {name: cost for name, cost in costs.items() if cost}
    return Spend(budget.cap, budget.currency, paid, unconfirmed=unmetered + costs["unanswered"])


def _charges(study: StudyFolder) -> dict[str, _Charge]:
    """By id, so that calls which were copied along with a folder count once."""
    logs = reservation_log(study), call_log(study)
    return {charge.id: charge for log in logs for charge in Log(log.path, _Charge)}


@contextmanager
def open_ledger(study: StudyFolder, listener: Listener = SILENT) -> Iterator[Ledger]:
    """The system drops a lock when its process dies, so a kill leaves nothing to clear.

    Its siblings are locked too, so that what they have spent cannot grow meanwhile.
    """
    with ExitStack() as stack:
        family = {member.root.resolve() for member in (study, *_siblings(study, strict=True))}
        for root in sorted(family):
            try:
                stack.enter_context(FileLock(root / _LOCK, timeout=0.5))  # `is_calling` looks in
            except Timeout:
                raise Stopped("call-sibling-locked" if len(family) > 1 else "call-locked") from None
        _introduce(study)
        config, receipts = study.config, read_receipts(study)
        keys = [model.api_key_env for model in config.models.values()]
        spent = spend(study, receipts)
        ledger = Ledger(
            config.budget,
            spent.total,
            receipts,
            unconfirmed=spent.unconfirmed,
            calls=call_log(study),
            reservations=reservation_log(study),
            readings=reading_log(study),
            runtime=Runtime(
                folder=study.root.absolute(),
                is_bundle=study.is_bundle,
                allow_commands=study.allow_commands,
                key_variables=[*filter(None, keys)],
                listener=listener,
                cleanup=stack,
            ),
        )
        stack.enter_context(_stoppable(ledger, [root / _STOP for root in family]))
        try:
            listener.on_start(ledger.halt)
            yield ledger
        finally:
            ledger.drain()


@contextmanager
def _stoppable(ledger: Ledger, requests: list[Path]) -> Iterator[None]:
    """A file asks for the stop, so that any process can: an app that was started later, too."""
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(0.2):
            if any(map(Path.exists, requests)):
                ledger.stop()

    for earlier in requests:
        earlier.unlink(missing_ok=True)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def is_calling(root: Path) -> bool:
    """Whether any process is making calls for this study, or for one that shares its cap."""
    try:
        with FileLock(root / _LOCK, timeout=0.1) if (root / _LOCK).exists() else nullcontext():
            return False
    except OSError as error:  # a folder that cannot be written to has no calls
        return isinstance(error, Timeout)


def stop_calls(root: Path) -> None:
    if is_calling(root):
        (root / _STOP).touch()


def _siblings(study: StudyFolder, strict: bool = False) -> list[StudyFolder]:
    """The siblings of siblings too. `strict` stops at a lost one, whose spending is unknown."""
    found, unread = {study.root.resolve(): study}, [] if study.is_bundle else [study]
    while unread:
        here = unread.pop()
        links = dict.fromkeys(_named_by(here.root), _NAMED_BY)
        links |= dict.fromkeys(here.config.budget.shared_with, "study.toml")
        for link, file in links.items():
            if "\0" in link or not (here.root / link / "study.toml").is_file():
                if strict:
                    raise Stopped("call-sibling-lost", folder=link, file=here.root / file)
            elif (root := (here.root / link).resolve()) not in found:
                unread.append(found.setdefault(root, _opened(root, study)))
    return list(found.values())[1:]


def _introduce(study: StudyFolder) -> None:
    """Tell each folder that it names, so that the other counts this one's spending too."""
    here = study.root.resolve()
    for link in () if study.is_bundle else study.config.budget.shared_with:
        known = _named_by(root := (here / link).resolve())
        if here not in {root, *((root / name).resolve() for name in known)}:
            lines = [*known, link_to(here, root)]
            write_file(root / _NAMED_BY, "".join(f"{line}\n" for line in lines))


def link_to(folder: Path, start: Path) -> str:
    try:
        return Path(os.path.relpath(folder, start)).as_posix()
    except ValueError:  # on another drive
        return folder.as_posix()


def _named_by(root: Path) -> list[str]:
    path = root / _NAMED_BY
    lines = read_text(path).splitlines() if path.exists() and path.stat().st_size else []
    return [line for line in lines if line.strip()]


def _opened(root: Path, study: StudyFolder) -> StudyFolder:
    try:
        sibling = StudyFolder(root)
    except InputError as error:
        raise InputError("call-sibling-unreadable", folder=root, cause=error.message) from None
    if (theirs := sibling.config.budget.currency) != (ours := study.config.budget.currency):
        raise InputError("call-sibling-currency", folder=root, theirs=theirs, ours=ours)
    return sibling
