"""Work on several models at once. Whatever goes wrong with one, the others go on."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from probe_stats.core.errors import ProbeStatsError
from probe_stats.core.messages import Message

T = TypeVar("T")
Task = Callable[[], T | str]  # waits, and gives the work's value or why it has none


class Workers:
    def __init__(self, pool: ThreadPool) -> None:
        self._pool = pool

    def start(self, work: Callable[[], T]) -> Task[T]:
        pending = self._pool.apply_async(work)

        def finish() -> T | str:
            while not pending.ready():  # Windows notices Ctrl-C only between two waits
                pending.wait(0.2)
            try:
                return pending.get()
            except ProbeStatsError as error:
                return error.message
            except Exception as error:
                return Message("paper-unexpected", error=f"{type(error).__name__}: {error}")

        return finish


@contextmanager
def two_workers() -> Iterator[Workers]:
    """They share one R, so each engine has a model to work on while the other finishes.

    A ThreadPool's threads do not hold up Ctrl-C. The filters of warnings belong to all threads, so
    an engine that silences statsmodels in one would otherwise undo that in the other.
    """
    with warnings.catch_warnings(action="ignore"), ThreadPool(2) as pool:
        yield Workers(pool)
