"""What a step has to say, described once for every face."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeGuard

from probe_stats.core.errors import ProbeStatsError, system_cause
from probe_stats.core.messages import Message, joined
from probe_stats.core.output.table import View


def is_sentence(part: str | View) -> TypeGuard[str]:
    """Plain text of several lines is laid out already, like a table."""
    return isinstance(part, Message) or (isinstance(part, str) and "\n" not in part)


@dataclass
class Outcome:
    """Any message here may have actions: see `core/messages/actions.toml`."""

    said: list[str | View] = field(default_factory=list)  # what the step did, in order
    notes: list[str] = field(default_factory=list)  # what needs a person's attention
    files: dict[Path, str] = field(default_factory=dict)  # to open or send; a label may be empty
    next: list[str] = field(default_factory=list)  # what to do now
    error: str = ""  # why the result cannot be used as it is
    status: int = 0  # of the command's exit
    data: Mapping[str, Any] | None = None  # for `--format json`
    warnings: list[str] = field(default_factory=list)  # must stay with the figures

    @classmethod
    def of_error(cls, error: ProbeStatsError | OSError) -> "Outcome":
        if isinstance(error, ProbeStatsError):
            return cls(error=error.message, status=error.exit_status)
        place = error.filename or Message("cli-the-system")
        failed = Message("cli-system-error", place=place, cause=system_cause(error))
        return cls(error=failed, status=ProbeStatsError.exit_status)

    @property
    def sentences(self) -> list[str]:
        return [part for part in self.said if is_sentence(part)]

    @property
    def tables(self) -> list[str | View]:
        return [part for part in self.said if not is_sentence(part)]

    @property
    def written(self) -> list[str]:
        """The files in words, for a reader who has no links."""
        return [
            Message("cli-file", label=label, path=path)
            if label
            else Message("cli-wrote", path=path)
            for path, label in self.files.items()
        ]

    def __add__(self, later: "Outcome") -> "Outcome":
        """Two steps in turn. The later one says what is next, if it does."""
        errors = [error for error in (self.error, later.error) if error]
        return Outcome(
            self.said + later.said,
            list(dict.fromkeys(self.notes + later.notes)),
            self.files | later.files,
            later.next or self.next,
            joined(errors, "line") if errors[1:] else self.error or later.error,
            later.status or self.status,
            later.data or self.data,
            self.warnings + later.warnings,
        )
