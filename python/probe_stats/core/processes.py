"""Other programs, and Ctrl-C, alike on every system."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE
    _RIGHTS = 0x0100 | 0x0001  # PROCESS_SET_QUOTA and PROCESS_TERMINATE, which a job needs

    def _group(pid: int) -> int:
        """A job object, which the process's own children join. Popen keeps the pid from reuse."""
        job = _kernel.CreateJobObjectW(None, None)
        process = HANDLE(_kernel.OpenProcess(_RIGHTS, False, pid))
        _kernel.AssignProcessToJobObject(HANDLE(job), process)
        _kernel.CloseHandle(process)
        return job

    def _end_group(group: int) -> None:
        _kernel.TerminateJobObject(HANDLE(group), 1)
        _kernel.CloseHandle(HANDLE(group))

else:
    _APART: dict[str, Any] = {"start_new_session": True}

    def _group(pid: int) -> int:
        return pid

    def _end_group(group: int) -> None:
        os.killpg(group, signal.SIGKILL)


class ProcessTree(subprocess.Popen[bytes]):
    """A program that Ctrl-C does not reach, and that `end` kills with all that it started."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        super().__init__(command, **_APART, **options)
        # Taken once, as the number is then free for reuse; and never by a fork of this process.
        self._groups = {os.getpid(): _group(self.pid)}

    def end(self) -> None:
        with suppress(KeyError, OSError):
            _end_group(self._groups.pop(os.getpid()))
        self.kill()


def take(queue: SimpleQueue[T]) -> T:
    """Wait for the next item. On Windows, Ctrl-C is only noticed between two waits."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=0.2)


def as_typed(*command: object) -> str:
    """A command as the user would type it in this system's terminal."""
    parts = list(map(str, command))
    return subprocess.list2cmdline(parts) if sys.platform == "win32" else shlex.join(parts)
