"""Ctrl-C ends a command with one word, at whatever moment it comes.

A short command spends most of its time importing. There Python drops an interrupt that falls in a
callback, and a compiled module turns it into an ImportError, which an optional import then ignores.
So a dropped interrupt is raised again, and an error that follows one counts as the interrupt.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from probe_stats.core.messages import Message, words

_RETRY_SECONDS = 0.01


class _Interrupt(KeyboardInterrupt):
    """Once a plain KeyboardInterrupt has left an `exec`, `python -m` ignores the exit status."""

    raised = False

    def __del__(self) -> None:
        if signal.getsignal(signal.SIGALRM) is _interrupt:
            signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)


def _interrupt(*_: object) -> None:
    _Interrupt.raised = True
    raise _Interrupt


def _unraisable(dropped: "sys.UnraisableHookArgs") -> None:
    if dropped.exc_type is not _Interrupt:
        sys.__unraisablehook__(dropped)


@contextmanager
def clean_ctrl_c() -> Iterator[None]:
    ignored = signal.getsignal(signal.SIGINT) is signal.SIG_IGN  # as in a shell's background job
    if ignored or not hasattr(signal, "setitimer"):
        yield
        return
    sys.unraisablehook = _unraisable
    signal.signal(signal.SIGALRM, _interrupt)
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    except Exception:
        if not _Interrupt.raised:
            raise
        click.echo("\n" + words(Message("cli-interrupted")), err=True)
        sys.exit(130)
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)


def plain_ctrl_c() -> None:
    """Call this before code that catches Ctrl-C on purpose and goes on, as a server does."""
    if signal.getsignal(signal.SIGINT) is _interrupt:
        signal.signal(signal.SIGINT, signal.default_int_handler)
