"""A grader of the user's own: a command or a Python function, if allowed; or an external one."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any
from weakref import WeakSet

from pydantic import Field

from probe_stats.collect.judges import host
from probe_stats.collect.judges.child import Child
from probe_stats.collect.judges.judge import PromptlessJudge, Send
from probe_stats.collect.llm.ledger import Runtime
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.replies import Reply
from probe_stats.collect.records import is_withheld
from probe_stats.collect.registry import JUDGES
from probe_stats.core.errors import InputError, Stopped, quoted, system_cause
from probe_stats.core.messages import Message
from probe_stats.core.settings import Mistake


class _Launcher:
    """Nothing starts without one, and there is none without the user's permission."""

    def __init__(self, name: str, judge: "Program", runtime: Runtime) -> None:
        if runtime.is_bundle:
            raise Stopped("judge-in-bundle", judge=name)
        if not runtime.allow_commands:
            shown = "".join(char if char.isprintable() else "?" for char in judge.shown)
            raise Stopped("judge-not-allowed", judge=name, program=shown)
        self._name, self._runtime, self._has_told = name, runtime, False
        self._variables = _variables(runtime.key_variables, judge.api_key_env)
        self._children: WeakSet[Child] = WeakSet()
        runtime.cleanup.callback(self._close)

    def _close(self) -> None:
        """A program may be idle, or its reply was given up. Ending it is no fault to tell of."""
        self._has_told = True
        for child in list(self._children):
            child.close()

    def start(self, command: list[str]) -> Child:
        try:
            self._children.add(child := Child(command, self._runtime.folder, self._variables))
        except OSError as error:
            about = {"judge": self._name, "program": quoted(command[0], 200)}
            raise InputError("judge-not-started", **about, cause=system_cause(error)) from None
        return child

    def reply(self, child: Child, output: bytes) -> Reply:
        """Its stderr is shown and not recorded: a traceback names the user's folders."""
        if child.failure:
            return Reply(failure=child.failure)
        try:
            text = output.decode("utf-8-sig")
        except UnicodeDecodeError:
            cause = Message("judge-not-utf8")
        else:
            if text.strip() and not child.exit_status:
                return Reply(text=text, body=text)
            said = quoted(child.last_error, 300)
            cause = Message("judge-no-reply", status=child.exit_status or 0, said=said)
        if not self._has_told:
            self._has_told = True
            self._runtime.listener.notify(Message("judge-failed", judge=self._name, cause=cause))
        return Reply(failure="program-error", detail=child.last_error)


class Program(PromptlessJudge):
    takes = ("model", "api_key_env", "concurrency", "timeout", "retries", "retry_wait")
    runs_code = True

    concurrency: int = Field(1, ge=1, le=256)
    retries: int = Field(1, ge=0, le=20)

    @property
    def shown(self) -> str:
        """What would run, whole, for the user to decide on."""
        raise NotImplementedError


def _variables(secret: Iterable[str], own: str | None) -> dict[str, str]:
    """The environment, less every API key but the program's own."""
    keys = {name for provider in PROVIDERS.values() for name in provider.key_variables}
    keys |= {name.upper() for name in secret}
    kept = {
        name: value
        for name, value in os.environ.items()
        if not (name.upper() in keys or name.upper().endswith("API_KEY"))
    }
    if own and own in os.environ:  # in any case, on Windows
        kept[own] = os.environ[own]
    return kept | {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}


def _question(request: dict[str, Any]) -> bytes:
    """Escaped to ASCII, which a program reads rightly whatever its code page."""
    return json.dumps(json.loads(request["messages"][0]["content"])).encode() + b"\n"


@JUDGES.add("command")
class CommandJudge(Program):
    command: list[str]

    @property
    def shown(self) -> str:
        return json.dumps(self.command, ensure_ascii=False)

    def mistakes(self, rewriting: bool = False) -> Iterator[Mistake]:
        if not any(self.command[:1]) or any("\0" in part for part in self.command):
            yield Mistake("command", "judge-bad-command")

    def connect(self, name: str, runtime: Runtime) -> Send:
        launcher, (first, *arguments) = _Launcher(name, self, runtime), self.command
        is_path = "/" in first or os.sep in first
        if not (program := shutil.which(str(runtime.folder / first) if is_path else first)):
            raise InputError("judge-not-found", judge=name, program=quoted(first, 200))
        command = [str(Path(program).absolute()), *arguments]

        def send(request: dict[str, Any]) -> Reply:
            child = launcher.start(command)
            return launcher.reply(child, child.whole_output(_question(request), self.timeout))

        return send


@JUDGES.add("python")
class PythonJudge(Program):
    """In a process of its own, so that it can be ended; which stays, so that a model loads once."""

    entry_point: str

    @property
    def shown(self) -> str:
        return self.entry_point

    def mistakes(self, rewriting: bool = False) -> Iterator[Mistake]:
        if is_withheld(self.entry_point):
            return  # as a bundle publishes it; `connect` says why it cannot run
        if not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", self.entry_point):
            yield Mistake("entry_point", "judge-bad-entry-point", given=quoted(self.entry_point))

    def connect(self, name: str, runtime: Runtime) -> Send:
        launcher = _Launcher(name, self, runtime)
        command = [sys.executable, "-P", host.__file__, self.entry_point]
        idle: SimpleQueue[Child] = SimpleQueue()

        def send(request: dict[str, Any]) -> Reply:
            try:
                child = idle.get_nowait()
            except Empty:
                child = launcher.start(command)
            line = child.next_line(_question(request), self.timeout)
            reply = launcher.reply(child, line and json.loads(line).encode(errors="replace"))
            if line:
                idle.put(child)
            return reply

        return send


@JUDGES.add("external")
class External(PromptlessJudge):
    """It cannot be called. `study.scoring.external` sends its texts out in a file."""

    takes = ("model",)
    is_called = False
    by_file = True
