"""Appends from many threads that share one sync of the disk.

A sync takes milliseconds, so one for each record would cap a run at a few dozen calls a second.
"""

import threading
from concurrent.futures import Future
from typing import Generic

from probe_stats.study.log import Log, R


class GroupCommit(Generic[R]):
    def __init__(self, log: Log[R]) -> None:
        self._log = log
        self._joining, self._writing = threading.Lock(), threading.Lock()
        self._records: list[R] = []
        self._written: Future[None] | None = None

    def append(self, *records: R) -> None:
        """As Log.append. The first thread to join a group writes it, once the disk is free."""
        with self._joining:
            leads = self._written is None
            written = self._written = self._written or Future()
            self._records += records
        if leads:
            with self._writing:
                with self._joining:
                    group, self._records, self._written = self._records, [], None
                try:
                    self._log.append(*group)
                    written.set_result(None)
                except BaseException as error:
                    written.set_exception(error)
        written.result()
