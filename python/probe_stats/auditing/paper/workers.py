"""Work on several models at once. Whatever goes wrong with one, the others go on."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import TypeVar

from probe_stats.core.errors import ProbeStatsError
from probe_stats.core.messages import Message

T = TypeVar("T")


@contextmanager
def two_workers() -> Iterator[ThreadPool]:
    """They share one R, so each engine has a model to work on while the other finishes.

    A ThreadPool's threads do not hold up Ctrl-C. The filters of warnings belong to all threads, so
    an engine that silences statsmodels in one would otherwise undo that in the other.
    """
    with warnings.catch_warnings(action="ignore"), ThreadPool(2) as pool:
        yield pool


def awaited(work: AsyncResult[T]) -> T | str:
    """Its value, or why it has none."""
    while not work.ready():  # Windows notices Ctrl-C only between two waits
        work.wait(0.2)
    try:
        return work.get()
    except ProbeStatsError as error:
        return error.message
    except Exception as error:
        return Message("paper-unexpected", error=f"{type(error).__name__}: {error}")
