"""An append-only JSON Lines file that survives a kill, or a full disk, at any moment.

A record counts once its whole JSON is on disk. A last line cut short was never acknowledged:
readers ignore it and the next append replaces it.
"""

import io
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import BinaryIO, Generic, TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from probe_stats.core.errors import InputError, Stopped, system_cause
from probe_stats.core.tables.files import patiently

R = TypeVar("R", bound=BaseModel)
_BOM = b"\xef\xbb\xbf"
_BLOCK = 65_536


def lock_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.lock")


class Log(Generic[R]):
    """Safe to share between threads and between processes."""

    def __init__(self, path: Path, model: type[R]) -> None:
        self.path, self._model = path, model

    def __iter__(self) -> Iterator[R]:
        return self.read()

    def read(self, content: bytes | None = None) -> Iterator[R]:
        """`content` stands in for what the file holds."""
        if not self.path.exists():
            return
        with io.BytesIO(content) if content else self.path.open("rb", 16 * _BLOCK) as file:
            for number, line in enumerate(file, 1):
                if not (record := line.removeprefix(_BOM).strip()):
                    continue
                try:
                    yield self._model.model_validate_json(record)
                except ValidationError as error:
                    if not line.endswith(b"\n") and _is_torn(line):
                        return
                    fault = error.errors()[0]
                    why = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
                    raise InputError(
                        "file-bad-record", name=self.path.name, line=number, why=why
                    ) from None

    def append(self, *records: R) -> None:
        """Return only when the records are on disk; on failure leave the file as it was."""
        if not records:
            return
        data = "".join(record.model_dump_json() + "\n" for record in records).encode()
        lock = lock_path(self.path)
        try:
            with FileLock(lock), patiently(lambda: self.path.open("a+b", buffering=0)) as file:
                size = self._close_last_line(file)
                try:
                    unwritten = memoryview(data)
                    while unwritten:
                        unwritten = unwritten[file.write(unwritten) :]
                    os.fsync(file.fileno())
                except OSError:
                    file.truncate(size)
                    raise
        except OSError as error:
            raise Stopped("file-not-recorded", path=self.path, cause=system_cause(error)) from None

    def _close_last_line(self, file: BinaryIO) -> int:
        """End a whole last record with its newline, or drop a torn one. Returns the new size."""
        start = size = file.seek(0, os.SEEK_END)
        tail = b""
        while start and b"\n" not in tail:
            length = min(_BLOCK if tail else 1, start)
            start = file.seek(start - length)
            tail = file.read(length) + tail
        tail = tail.rpartition(b"\n")[2]
        if not tail:
            return size
        if _is_torn(tail):
            return file.truncate(size - len(tail))
        return size + file.write(b"\n")


class GroupCommit(Generic[R]):
    """Appends from many threads that share one sync of the disk.

    A sync takes milliseconds, so one a record would cap a run at a few dozen calls a second.
    """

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


def _is_torn(line: bytes) -> bool:
    """JSON that stops early, or the zeros that a power cut leaves. Other damage is not ours."""
    written, zeros, _ = line.removeprefix(_BOM).partition(b"\0")
    try:
        from_json(written)
    except ValueError as error:
        return str(error).startswith("EOF")
    return bool(zeros)
