"""The errors a user can meet. Each carries the exit status of the command line."""

import errno
from collections.abc import Iterable

from probe_stats.core.messages import Message, actions_of, as_message, catalogue, code_of, joined

EXIT_DISAGREE = 3
EXIT_STOPPED = 4


class ProbeStatsError(Exception):
    """A fault with a known cause; the message says what to do.

    It takes a message's code and values, a Message, or a plain sentence, whose `code` is None.
    """

    exit_status = 2

    def __init__(self, /, *args: object, **values: object) -> None:
        text = as_message(args[0], values) if len(args) == 1 and isinstance(args[0], str) else None
        super().__init__(*(args if text is None else [text]))
        self.message, self.code = text or str(self), code_of(text)
        self.actions = actions_of(text)  # what would mend it


class InputError(ProbeStatsError, ValueError):
    """A file, flag or setting cannot be used as it is."""


class EngineError(ProbeStatsError):
    """R is missing, lacks a package, or died."""


class Stopped(ProbeStatsError):
    """A gate, the budget or a guard stopped the work. What was recorded stays."""

    exit_status = EXIT_STOPPED


def quoted(value: object, width: int = 40) -> str:
    """A user's value as it stands in a message: in quotes, on one line, cut short."""
    text = "".join(char if char.isprintable() else " " for char in str(value)[: width + 1])
    return f'"{text[:width]}…"' if len(text) > width else f'"{text}"'


def listed(values: Iterable[object], most: int = 12) -> Message:
    """Several values for a message, with a count in place of a long tail."""
    items = list(values)
    shown = joined(map(quoted, items[:most]))
    return Message("list-more", shown=shown, more=len(items) - most) if items[most:] else shown


def system_cause(error: OSError) -> str:
    """What the operating system said; from the catalogue where the cause is a common one."""
    code = f"system-{errno.errorcode.get(error.errno or 0, '').lower()}"
    return Message(code) if catalogue.has(code) else error.strerror or str(error)
