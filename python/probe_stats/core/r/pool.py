"""Slow calls that do not depend on each other, shared between two R processes."""

import os
import queue
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from probe_stats.core.r.bridge import RSession, r_session

_FEWEST_CALLS = 3  # that repay the start of a second R


def call_each(function: str, calls: Sequence[Mapping[str, Any]]) -> list[Any]:
    """The function's value for each set of arguments, in their order.

    Each R is given one call at a time, so none works on for long if this process is killed.
    """
    sessions = [r_session()]
    if len(calls) >= _FEWEST_CALLS and _cores() > 1:
        sessions.append(r_session(second=True))
    idle: queue.SimpleQueue[RSession] = queue.SimpleQueue()
    for session in sessions:
        idle.put(session)

    def call(arguments: Mapping[str, Any]) -> Any:
        session = idle.get()
        try:
            return session.call(function, **arguments)
        finally:
            idle.put(session)

    threads = ThreadPoolExecutor(len(sessions))
    try:
        return list(threads.map(call, calls))
    except KeyboardInterrupt:
        for session in sessions:
            session.close()
        raise
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
