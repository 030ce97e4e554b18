"""Wait for replies in a way that can be given up, and name a model that has gone silent."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from probe_stats.core.messages import Message

T = TypeVar("T")
PATIENCE = 60  # seconds without an answer, after which the user is told
_GLANCE = 0.2  # seconds; on Windows, Ctrl-C is only noticed between two waits


class Silence:
    """How long one model has owed an answer. Safe to share between threads."""

    def __init__(self, name: str, notify: Callable[[str], object]) -> None:
        self._name, self._notify = name, notify
        self._since: float | None = None
        self._patience, self._has_told = float(PATIENCE), False
        self._lock = threading.Lock()

    def goes_on(self) -> None:
        with self._lock:
            self._since = self._since or time.monotonic()
            if not self._has_told and (waited := time.monotonic() - self._since) > self._patience:
                self._has_told = True
                self._notify(Message("call-silent", judge=self._name, seconds=round(waited)))

    def ends(self) -> None:
        with self._lock:
            if self._has_told and self._since:
                self._notify(Message("call-heard", judge=self._name))
                # A model that is always this slow is not named at every call.
                self._patience = 2 * (time.monotonic() - self._since)
            self._since, self._has_told = None, False


def result_of(job: Callable[[], T], meanwhile: Callable[[], object]) -> T:
    """If `meanwhile` raises, the job is left behind. A socket's read cannot be interrupted."""
    future: Future[T] = Future()

    def work() -> None:
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while wait([future], _GLANCE).not_done:
        meanwhile()
    return future.result()
