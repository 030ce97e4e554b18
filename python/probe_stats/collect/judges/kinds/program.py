"""A grader of the user's own: a command, or a Python function. Neither runs unless allowed."""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self

from pydantic import Field, PrivateAttr

from probe_stats.collect.judges import host
from probe_stats.collect.judges.child import Child
from probe_stats.collect.judges.judge import PromptlessJudge, Send
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.replies import Reply
from probe_stats.collect.registry import JUDGES
from probe_stats.core.errors import InputError, Stopped, quoted, system_cause
from probe_stats.core.messages import Message
from probe_stats.core.settings import Mistake
from probe_stats.study.folder.records import withhold
from probe_stats.study.folder.study_folder import StudyFolder


@dataclass
class _Permit:
    """The user's say-so, and where and how the program then runs."""

    name: str
    folder: Path
    variables: dict[str, str]
    notify: Callable[[str], object]
    told: list[str] = field(default_factory=list)

    def start(self, command: list[str]) -> Child:
        try:
            return Child(command, self.folder, self.variables)
        except OSError as error:
            about = {"judge": self.name, "program": quoted(command[0], 200)}
            raise InputError("judge-not-started", **about, cause=system_cause(error)) from None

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
        if not self.told:
            self.told.append(cause)
            self.notify(Message("judge-failed", judge=self.name, cause=cause))
        return Reply(failure="program-error", detail=child.last_error)


class Program(PromptlessJudge):
    takes = ("model", "api_key_env", "concurrency", "timeout", "retries", "retry_wait")
    runs_code = True

    concurrency: int = Field(1, ge=1, le=256)
    retries: int = Field(1, ge=0, le=20)
    _permit: _Permit = PrivateAttr()  # only `admitted` sets it, and nothing starts without it

    @property
    def shown(self) -> str:
        """What would run, whole, for the user to decide on."""
        raise NotImplementedError

    def admitted(self, study: StudyFolder, name: str, notify: Callable[[str], object]) -> Self:
        if study.is_bundle:
            raise Stopped("judge-in-bundle", judge=name)
        if not study.allow_commands:
            shown = "".join(char if char.isprintable() else "?" for char in self.shown)
            raise Stopped("judge-not-allowed", judge=name, program=shown)
        allowed = self.model_copy()
        allowed._permit = _Permit(name, study.root.absolute(), self._variables(study), notify)
        return allowed

    def _variables(self, study: StudyFolder) -> dict[str, str]:
        """The environment, less every API key but the one that `api_key_env` names."""
        tables = [*study.config.judges.values(), study.config.rewriter]
        keys = {name for provider in PROVIDERS.values() for name in provider.key_variables}
        keys |= {table.api_key_env.upper() for table in tables if table and table.api_key_env}
        kept = {
            name: value
            for name, value in os.environ.items()
            if not (name.upper() in keys or name.upper().endswith("API_KEY"))
        }
        if self.api_key_env and self.api_key_env in os.environ:  # in any case, on Windows
            kept[self.api_key_env] = os.environ[self.api_key_env]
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

    def connect(self, name: str, cleanup: ExitStack) -> Send:
        permit, (first, *arguments) = self._permit, self.command
        is_path = "/" in first or os.sep in first
        if not (program := shutil.which(str(permit.folder / first) if is_path else first)):
            raise InputError("judge-not-found", judge=name, program=quoted(first, 200))
        command = [str(Path(program).absolute()), *arguments]

        def send(request: dict[str, Any]) -> Reply:
            child = permit.start(command)
            return permit.reply(child, child.whole_output(_question(request), self.timeout))

        return send


@JUDGES.add("python")
class PythonJudge(Program):
    """In a process of its own, so that it can be ended; which stays, so that a model loads once."""

    entry_point: str

    @property
    def shown(self) -> str:
        return self.entry_point

    def mistakes(self, rewriting: bool = False) -> Iterator[Mistake]:
        if withhold(self.entry_point) == self.entry_point:
            return  # as a bundle publishes it; `admitted` says why it cannot run
        if not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", self.entry_point):
            yield Mistake("entry_point", "judge-bad-entry-point", given=quoted(self.entry_point))

    def connect(self, name: str, cleanup: ExitStack) -> Send:
        permit, command = self._permit, [sys.executable, "-P", host.__file__, self.entry_point]
        idle: SimpleQueue[Child] = SimpleQueue()

        def send(request: dict[str, Any]) -> Reply:
            try:
                child = idle.get_nowait()
            except Empty:
                cleanup.callback((child := permit.start(command)).close)
            line = child.next_line(_question(request), self.timeout)
            reply = permit.reply(child, line and json.loads(line).encode(errors="replace"))
            if line:
                idle.put(child)
            return reply

        return send
