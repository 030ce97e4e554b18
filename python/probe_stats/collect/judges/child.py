"""A judge's own process: started without a shell, read within bounds, and ended with its tree."""

import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, cast

from probe_stats.collect.llm.replies import MAX_REPLY_BYTES
from probe_stats.core.processes import ProcessTree

_KEPT_ERROR_BYTES = 4096
_GRACE = 5  # seconds for the pipes of an ended process to empty


class Child:
    """Its pipes have threads of their own, so a process that ignores one cannot hold us."""

    def __init__(self, command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        self._process = ProcessTree(
            command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=variables
        )
        self._lines: SimpleQueue[bytes] = SimpleQueue()  # b"" when there is no more
        self._errors, self._unread = b"", 0
        self._ending = threading.Lock()
        self.failure = ""  # "timeout" or "too-large", if that is why it was ended
        self._readers = [_in_background(self._read_output), _in_background(self._read_errors)]

    def whole_output(self, question: bytes, seconds: float) -> bytes:
        """All that it prints before it exits."""
        _in_background(lambda: self._write(question, close=True))
        with self._within(seconds):
            self._process.wait()
        self.close()
        return b"".join(iter(self._lines.get, b""))

    def next_line(self, question: bytes, seconds: float) -> bytes:
        """The answer of a process that stays. Empty if it has ended instead."""
        self._unread = 0
        _in_background(lambda: self._write(question, close=False))
        line = b""
        with self._within(seconds), suppress(Empty):
            line = self._lines.get(timeout=seconds + _GRACE)
        if line.endswith(b"\n") and not self.failure:
            return line
        self.close()
        return b""

    @property
    def exit_status(self) -> int | None:
        return self._process.returncode

    @property
    def last_error(self) -> str:
        """The last line on its stderr, which in a traceback is the cause."""
        return self._errors.decode(errors="replace").strip().rpartition("\n")[2]

    def close(self) -> None:
        self._end()
        self._process.wait()
        for reader in self._readers:
            reader.join(_GRACE)
        self._lines.put(b"")
        _in_background(lambda: self._write(b"", close=True))

    def _end(self, failure: str = "") -> None:
        with self._ending:
            self.failure = self.failure or failure
            self._process.end()

    @contextmanager
    def _within(self, seconds: float) -> Iterator[None]:
        timer = threading.Timer(seconds, self._end, ["timeout"])
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _write(self, data: bytes, close: bool) -> None:
        stdin = cast(IO[bytes], self._process.stdin)
        with suppress(OSError, ValueError):  # it has ended, or does not read
            stdin.write(data)
            stdin.flush()
        if close:
            with suppress(OSError):
                stdin.close()

    def _read_output(self) -> None:
        with cast(IO[bytes], self._process.stdout) as stdout:
            while line := stdout.readline(MAX_REPLY_BYTES + 1):
                self._unread += len(line)
                if self._unread > MAX_REPLY_BYTES:
                    self._end("too-large")
                    break
                self._lines.put(line)
        self._lines.put(b"")

    def _read_errors(self) -> None:
        with cast(BufferedReader, self._process.stderr) as stderr:
            while chunk := stderr.read1():
                self._errors = (self._errors + chunk)[-_KEPT_ERROR_BYTES:]


def _in_background(job: Callable[[], None]) -> threading.Thread:
    (thread := threading.Thread(target=job, daemon=True)).start()
    return thread
