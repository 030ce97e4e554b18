"""A long step, in a process of its own.

It goes on when its tab is closed. It stops when a pipe from the server closes, whether the user
asked for that or the server was killed. A step that pays then records the replies under way.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from probe_stats.collect.llm.ledger import CallProgress, Listener
from probe_stats.core.errors import ProbeStatsError, system_cause
from probe_stats.core.messages import SPOKEN, Message, code_of, current_language

Work = Callable[[Path, Listener], "Outcome"]


@dataclass
class Outcome:
    """What an action has to say, on the page where it was taken."""

    said: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str = ""
    files: list[tuple[str, Path]] = field(default_factory=list)  # each with its label
    details: str = ""  # a table as the terminal shows it
    page: str = ""
    query: dict[str, str] = field(default_factory=dict)  # of the address to go on to


def cause(error: ProbeStatsError | OSError) -> str:
    if isinstance(error, ProbeStatsError):
        return error.message
    place = error.filename or Message("cli-the-system")
    return Message("cli-system-error", place=place, cause=system_cause(error))


class Job:
    def __init__(
        self, task: str, page: str, root: Path, work: Work, keys: Mapping[str, str], pays: bool
    ) -> None:
        self.task, self.running, self.stopping = task, True, False
        self.progress: CallProgress | None = None
        self.outcome = Outcome(page=page)
        spawn = multiprocessing.get_context("spawn")
        self._events, tell = spawn.Pipe(duplex=False)
        leash, self._leash = spawn.Pipe(duplex=False)
        given = (root, work, dict(keys), current_language(), pays, tell, leash)
        self._process = spawn.Process(target=_work, args=given)
        with tell, leash:
            self._process.start()
        self._closing = threading.Lock()
        self._follower = threading.Thread(target=self._follow, daemon=True)
        self._follower.start()

    def stop(self) -> None:
        with self._closing:
            self.stopping = True
            self._leash.close()

    def wait(self) -> None:
        self._follower.join()

    def _follow(self) -> None:
        end, outcome = None, self.outcome
        with self._events, suppress(EOFError, OSError):
            while not isinstance(event := self._events.recv(), Outcome):
                if isinstance(event, CallProgress):
                    self.progress = event
                elif event not in outcome.notes and code_of(event) != "call-draining":
                    outcome.notes.append(event)
            end = event
        self._process.join()
        if end is None or code_of(end.error) == "call-interrupted":
            ended = Message("app-stopped" if self.stopping else "app-died")
            end = Outcome([ended]) if self.stopping else Outcome(error=ended)
        vars(outcome).update(vars(end), notes=outcome.notes + end.notes, page=outcome.page)
        self.running = False
        self.stop()


def _work(
    root: Path, work: Work, keys: dict[str, str], language: str, pays: bool, pipe: Any, leash: Any
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the server, which stops us
    os.environ.update(keys)
    SPOKEN.set(language)
    sending, stopped, halts = threading.Lock(), threading.Event(), []

    def tell(event: object) -> None:
        with sending, suppress(OSError):  # the replies are recorded even if no one listens
            pipe.send(event)

    def on_start(halt: Callable[[], object]) -> None:
        halts.append(halt)
        if stopped.is_set():
            halt()

    def watch() -> None:
        with suppress(EOFError, OSError):
            leash.recv()
        if not pays:
            os._exit(130)
        stopped.set()
        for halt in halts:
            halt()

    threading.Thread(target=watch, daemon=True).start()
    try:
        tell(work(root, Listener(tell, tell, on_start)))
    except (ProbeStatsError, OSError) as error:
        tell(Outcome(error=cause(error)))
