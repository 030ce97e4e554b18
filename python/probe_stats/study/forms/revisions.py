"""Whether a returned answer replaces the one on record. No clock decides it.

An answer comes with its history: the answers that it corrects, and then itself, as in 45>47.
page.js writes the same notation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from probe_stats.core.errors import listed
from probe_stats.core.messages import Message

THEN = ">"


@dataclass(frozen=True)
class Answer:
    history: Sequence[str]
    gist: str  # the part that two answers can conflict over; empty if nothing is decided
    details: object


def history_of(given: Sequence[str], mark: str) -> list[str]:
    """It ends in this answer's mark, also if someone typed the answer over the page's own.

    What follows a colon tells one edit from another, and is not compared here.
    """
    is_there = given and given[-1].partition(":")[0] == mark.partition(":")[0]
    return [*given] if is_there else [*given, mark]


@dataclass
class Arrivals:
    """Sorts the answers of one file. With `as_latest`, the user has decided for the file."""

    as_latest: bool
    older: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    def admit(self, name: str, new: Answer, recorded: Sequence[Answer]) -> bool:
        """Whether to record it. `recorded` are the answers to the same question, oldest first."""
        if not recorded:
            return True
        last = recorded[-1]
        if self.as_latest or new == last:
            return new != last
        differs = (new.gist, new.details) != (last.gist, last.details)
        is_revision = new.history != last.history
        if new in recorded or (is_revision and any(_leads_to(new, old) for old in recorded)):
            self.older += [name] if differs and new.history else []
            return False
        if is_revision and _leads_to(last, new):
            return True  # even if it says the same, so that the answers in between stay old
        if last.gist and last.gist != new.gist:
            here = new.gist or Message("form-decision", decision="withdraw", edit="")
            self.conflicts.append(Message("form-conflict-row", name=name, old=last.gist, new=here))
            return False
        return differs

    @property
    def notes(self) -> list[str]:
        return [Message("form-older", codes=listed(self.older, 8))] if self.older else []


def _leads_to(earlier: Answer, later: Answer) -> bool:
    """Whether one history holds all of the other, in order."""
    marks = iter(later.history)
    return all(mark in marks for mark in earlier.history)
