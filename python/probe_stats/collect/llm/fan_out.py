"""Many calls at once, such that a stop or Ctrl-C loses no reply that is under way."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import TypeVar

from probe_stats.collect.llm.ledger import Ledger
from probe_stats.core.processes import take

T = TypeVar("T")


@contextmanager
def fan_out(
    ledger: Ledger, queues: Iterable[tuple[int, Iterable[Callable[[], T]]]]
) -> Iterator[Iterator[T]]:
    """Run each queue of jobs in order on its own number of threads; give results as they come."""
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
            yield (take(done).result() for _ in futures)
        except BaseException:
            ledger.drain()
            raise
