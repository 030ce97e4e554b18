"""Ctrl-C, held back until no import is under way.

Raised inside an import, the interrupt can be dropped by one of importlib's callbacks, or turned
into an ImportError by a compiled module; and a short command spends most of its time importing.
"""

import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_RETRY_SECONDS = 0.01


class _Interrupt(KeyboardInterrupt):
    """Once a plain KeyboardInterrupt has left an `exec`, `python -m` ignores the exit status."""


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    callers = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
    if "<frozen importlib._bootstrap>" in callers:
        signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)
    else:
        signal.setitimer(signal.ITIMER_REAL, 0)
        raise _Interrupt


@contextmanager
def ctrl_c_between_imports() -> Iterator[None]:
    ignored = signal.getsignal(signal.SIGINT) is signal.SIG_IGN  # as in a shell's background job
    if ignored or not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGALRM, _interrupt)
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
