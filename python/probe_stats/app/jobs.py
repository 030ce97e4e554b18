"""A long step, in a process of its own.

It goes on when its tab is closed. It halts when a pipe from the server closes, as it does if the
server is killed, and then waits to record the replies under way. Stop cuts that wait short.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from probe_stats.collect.llm.ledger import CallProgress, Listener
from probe_stats.collect.llm.waiting import PATIENCE
from probe_stats.core.errors import ProbeStatsError
from probe_stats.core.messages import SPOKEN, Message, code_of, current_language
from probe_stats.core.outcome import Outcome
from probe_stats.study.folder.calls import stop_calls
from probe_stats.study.folder.study_folder import StudyFolder

_PASSING = ("call-silent", "call-waiting")  # true only for a while


@dataclass(frozen=True)
class Task:
    """`step` takes the study and `listener`, and gives an Outcome or a result that has one."""

    title: str  # a message's code
    step: Callable[..., Any]
    pays: bool = True
    opens: bool = True  # if not, the step makes the study, and is given its path


class Job:
    def __init__(self, task: Task, root: Path, keys: Mapping[str, str]) -> None:
        self.task, self.stopping, self._root = task, False, root
        self.progress: CallProgress | None = None
        self.notices: list[str] = []
        self.outcome: Outcome | None = None  # once it has ended
        spawn = multiprocessing.get_context("spawn")
        self._events, tell = spawn.Pipe(duplex=False)
        leash, self._leash = spawn.Pipe(duplex=False)
        given = (task, root, dict(keys), current_language(), tell, leash)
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
        if self.task.pays:
            stop_calls(self._root)

    def wait(self) -> None:
        self._follower.join()

    def _follow(self) -> None:
        end = None
        with self._events, suppress(EOFError, OSError):
            while not isinstance(event := self._events.recv(), Outcome):
                if isinstance(event, CallProgress):
                    self.progress = event
                elif code_of(event) == "call-heard":
                    self.notices = [n for n in self.notices if _silent(n) != event.values["judge"]]
                elif event not in self.notices and code_of(event) != "call-draining":
                    self.notices.append(event)
            end = event
        self._process.join()
        if end is None or code_of(end.error) == "call-interrupted":
            ended = Message("app-stopped" if self.stopping else "app-died")
            end = Outcome(notes=[ended]) if self.stopping else Outcome(error=ended)
        self.outcome = Outcome(notes=[n for n in self.notices if code_of(n) not in _PASSING]) + end
        with self._closing:
            self._leash.close()


class Elsewhere:
    """Calls that another process is making: a terminal, or the step of an app that was closed."""

    task, progress, stopping = Task("app-task-elsewhere", stop_calls), None, False

    def __init__(self, root: Path) -> None:
        self.stop = partial(stop_calls, root)
        changed = max((path.stat().st_mtime for path in root.glob("*.jsonl")), default=time.time())
        quiet = round(time.time() - changed)
        self.notices = [Message("app-quiet", seconds=quiet)] if quiet > PATIENCE else []


def _silent(notice: Any) -> str | None:
    """The model whose silence it tells of."""
    return notice.values["judge"] if code_of(notice) in _PASSING else None


def _work(
    task: Task, root: Path, keys: dict[str, str], language: str, pipe: Any, leash: Any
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
        if not task.pays:
            os._exit(130)
        stopped.set()
        for halt in halts:
            halt()

    threading.Thread(target=watch, daemon=True).start()
    try:
        study = StudyFolder(root) if task.opens else root
        result = task.step(study, listener=Listener(tell, tell, on_start))
        outcome = result if isinstance(result, Outcome) else result.outcome(study)
        tell(replace(outcome, data=None))  # no page shows it
    except (ProbeStatsError, OSError) as error:
        tell(Outcome.of_error(error))
