"""The one way to spend: within the cap, and on the record."""

import math
import sys
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from probe_stats.collect.calls import Call, Reading, Receipt, Reservation, as_read, deciding
from probe_stats.collect.llm.prices import Budget
from probe_stats.collect.llm.waiting import Silence, result_of
from probe_stats.collect.log import GroupCommit, Log
from probe_stats.core.errors import ProbeStatsError, Stopped
from probe_stats.core.messages import Message
from probe_stats.core.processes import take

T = TypeVar("T")
GRACE = 5  # seconds for the replies under way to come, once the user has asked to stop


def spending(spent: float, unconfirmed: float, cap: float, currency: str) -> dict[str, object]:
    """The values of a message about money. It shows the `unconfirmed` part of `spent` apart."""
    more = Message("call-unconfirmed", n=f"{unconfirmed:.2f}") if unconfirmed >= 0.005 else ""
    return {"spent": f"{spent - unconfirmed:z.2f}", "more": more, "cap": cap, "currency": currency}


@dataclass(frozen=True)
class CallProgress:
    """Counts of this run's calls. `spent` is the whole study's, with its `unconfirmed` part."""

    finished: int
    total: int
    failed: int
    spent: float
    unconfirmed: float = 0


@dataclass(frozen=True)
class Listener:
    """Whoever runs a step: told of each notice, and of each call as it ends.

    Before any call, `on_start` is given a function that stops them. Any thread may call that, and
    the replies under way are still recorded.
    """

    notify: Callable[[str], object] = lambda message: None
    on_progress: Callable[[CallProgress], object] = lambda progress: None
    on_start: Callable[[Callable[[], object]], object] = lambda stop: None


SILENT = Listener()


@dataclass(frozen=True)
class Runtime:
    """What a judge may use when it is connected."""

    folder: Path  # where a program of the user's runs
    is_bundle: bool
    allow_commands: bool
    key_variables: Sequence[str]  # that the study's judges name
    listener: Listener
    cleanup: ExitStack  # closed once the last reply is recorded


class Ledger:
    """Safe to share between threads. Once halted, it lets no further request leave."""

    def __init__(
        self,
        budget: Budget,
        spent: float,
        receipts: list[Receipt],
        *,
        unconfirmed: float,
        calls: Log[Call],
        reservations: Log[Reservation],
        readings: Log[Reading],
        runtime: Runtime,
    ) -> None:
        self._budget, self.spent, self.receipts, self.runtime = budget, spent, receipts, runtime
        self.notify, self._unconfirmed = runtime.listener.notify, unconfirmed
        self._calls, self._reservations = GroupCommit(calls), GroupCommit(reservations)
        self._readings = readings
        self._deciding = deciding(receipts)
        self._in_flight: dict[str, float] = {}
        self._changed = threading.Condition()
        self._halted = threading.Event()
        self._cause: ProbeStatsError | None = None
        self._told_half, self._give_up_at = False, math.inf

    def find(self, key: str) -> Receipt | None:
        return self._deciding.get(key)

    def halt(self, cause: ProbeStatsError | None = None) -> ProbeStatsError:
        """Refuse every later request. Returns the first cause given, to be raised."""
        with self._changed:
            self._cause = self._cause or cause or Stopped("call-interrupted")
            self._halted.set()
            self._changed.notify_all()
            return self._cause

    def stop(self) -> None:
        """Halt, and soon give up the replies under way. What was set aside for them stays spent."""
        self._give_up_at = min(self._give_up_at, time.monotonic() + GRACE)
        self.halt()

    def reply_to(self, send: Callable[[], T], silence: Silence) -> T:
        def meanwhile() -> None:
            if time.monotonic() > self._give_up_at:
                raise self.halt()
            silence.goes_on()

        silence.goes_on()
        return result_of(send, meanwhile)

    def pause(self, seconds: float) -> None:
        if self._halted.wait(max(seconds, 0)):
            raise self.halt()

    @contextmanager
    def reserve(self, most: float) -> Iterator[str]:
        """Set aside the most that a request can cost, and give the id to record it under.

        Unless it is recorded inside the block, all that was set aside stays spent.
        """
        reservation = Reservation(id=uuid.uuid4().hex, cost=most)
        try:
            self._admit(reservation.id, most)
            with self._halting():
                self._reservations.append(reservation)
            yield reservation.id
        finally:
            with self._changed:
                self.spent += (lost := self._in_flight.pop(reservation.id, 0))
                self._unconfirmed += lost
                self._changed.notify_all()

    def _admit(self, reservation: str, most: float) -> None:
        """Near the cap, wait for the calls in flight: they mostly cost less than was set aside."""
        with self._changed:
            while most and self.spent + sum(self._in_flight.values()) + most > self._budget.cap:
                if self._halted.is_set() or not self._in_flight:
                    raise self.halt(Stopped("call-over-budget", **self._spending()))
                self._changed.wait()
            self.pause(0)
            self._in_flight[reservation] = most

    def record(self, *made: Call) -> None:
        with self._halting():
            self._calls.append(*made)
        with self._changed:
            for call in made:
                receipt = call.model_copy(update={"request": None})
                self.receipts.append(receipt)
                self._deciding[call.key] = receipt
                self._in_flight.pop(call.id, None)
                self.spent += call.cost
                self._unconfirmed += 0 if call.usage else call.cost
            self._changed.notify_all()
            cap = self._budget.cap
            if self.spent > cap / 2 and not self._told_half and any(call.cost for call in made):
                self._told_half = True
                self.notify(Message("call-half-budget", **self._spending()))

    def revise(self, *readings: Reading) -> None:
        """Record what has since been found out about these calls."""
        with self._changed, self._halting():
            self._readings.append(*readings)
            self.receipts = as_read(self.receipts, readings)
            self._deciding = deciding(self.receipts)

    def _spending(self) -> dict[str, object]:
        return spending(self.spent, self._unconfirmed, self._budget.cap, self._budget.currency)

    def fan_out(
        self, queues: Iterable[tuple[int, Iterable[Callable[[], T]]]], finish: Callable[[T], object]
    ) -> None:
        """Run each queue of jobs in order on its own number of threads.

        This thread gives `finish` each result as it comes. A halt loses no reply.
        """
        with ExitStack() as stack:
            futures: list[Future[T]] = []
            done: SimpleQueue[Future[T]] = SimpleQueue()
            try:
                for concurrency, jobs in queues:
                    pool = ThreadPoolExecutor(concurrency)
                    stack.callback(pool.shutdown, cancel_futures=True)
                    futures += map(pool.submit, jobs)
                for future in futures:
                    future.add_done_callback(done.put)
                for _ in futures:
                    finish(take(done).result())
            except BaseException:
                self.drain()
                raise

    def counter(self, total: int) -> Callable[[bool], None]:
        """A function to call as each job ends, with whether it failed. It tells the listener."""
        ended: Counter[bool] = Counter()

        def count(failed: bool) -> None:
            ended[failed] += 1
            now = CallProgress(ended.total(), total, ended[True], self.spent, self._unconfirmed)
            self.runtime.listener.on_progress(now)

        return count

    def drain(self) -> None:
        """Halt, and wait until the replies under way are recorded: they are paid for.

        After Ctrl-C, whether it came before or comes meanwhile, the wait is short.
        """
        if isinstance(sys.exception(), KeyboardInterrupt):
            self.stop()
        try:
            with self._changed:
                self.halt()
                if self._in_flight:
                    self.notify(Message("call-draining", n=len(self._in_flight)))
                while self._in_flight:
                    self._changed.wait(0.2)  # on Windows, Ctrl-C is only noticed between two waits
        finally:
            self.stop()

    @contextmanager
    def _halting(self) -> Iterator[None]:
        try:
            yield
        except Stopped as cause:
            raise self.halt(cause) from None
