"""Work on several models at once. Whatever goes wrong with one, the others go on."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from probe_stats.core.errors import ProbeStatsError
from probe_stats.core.messages import Message

T = TypeVar("T")


class Workers:
    """Two threads share one R, so each engine has a model to work on while the other finishes."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2)

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def submit(self, work: Callable[[], T]) -> Future[T | str]:
        """Its value, or why there is none."""

        def attempt() -> T | str:
            try:
                return work()
            except ProbeStatsError as error:
                return error.message
            except Exception as error:
                return Message("paper-unexpected", error=f"{type(error).__name__}: {error}")

        return self._threads.submit(attempt)

    @staticmethod
    def wait(future: Future[T]) -> T:
        while not wait([future], 0.2).done:  # Windows notices Ctrl-C only between two waits
            pass
        return future.result()
