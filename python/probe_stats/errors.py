"""The errors a user can meet. Each carries the exit status of the command line."""

from collections.abc import Iterable

EXIT_DISAGREE = 3
EXIT_STOPPED = 4


class ProbeStatsError(Exception):
    """A fault with a known cause; the message says what to do."""

    exit_status = 2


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


def listed(values: Iterable[object], most: int = 12) -> str:
    """Several values for a message, with a count in place of a long tail."""
    items = list(values)
    shown = ", ".join(quoted(item) for item in items[:most])
    return f"{shown} and {len(items) - most} more" if len(items) > most else shown
