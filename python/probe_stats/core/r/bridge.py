"""Calls the functions of R/ in a worker process: through rpy2, or else through Rscript.

Loads no statistics library, so that a command can start R first and import while R loads.

    future = r_session().submit("function_name", data={"x": [1.0, 2.0]}, reml=True)
    ...  # the other engine works meanwhile
    value = future.wait()

protocol.py says what each kind of value becomes.
"""

import atexit
import contextlib
import importlib.util
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from probe_stats.core.errors import EngineError
from probe_stats.core.messages import Message, joined
from probe_stats.core.processes import ProcessTree, take
from probe_stats.core.r import protocol, worker
from probe_stats.core.r.install import CORE_PACKAGES, find_r, install_command, r_environment
from probe_stats.core.resources import R_SOURCE

_RSCRIPT_MAIN = f"{worker.LOAD_ENGINE}$bridge_serve()\n"
_R_SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Each function here runs a few times, so compiling costs more than it saves, and a roomy heap
    # spares the collections that loading Matrix sets off. A larger one costs more in fresh pages.
    "R_ENABLE_JIT": "0",
    "R_NSIZE": "3000k",
    "R_VSIZE": "100M",
    "R_DEFAULT_PACKAGES": "NULL",  # the engine attaches the three that it needs
}


def engine_source() -> bytes:
    """All of R/ as one file."""
    return b"\n".join(map(Path.read_bytes, sorted(R_SOURCE.glob("*.R"))))


class RError(EngineError):
    """An R function raised an error. R itself is still running."""


class Pending:
    """A call that R is working on."""

    def __init__(self, session: "RSession", request: bytes) -> None:
        self._session, self.request = session, request
        self._outcome: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def settle(self, outcome: Any) -> None:
        self._outcome.put(outcome)

    def wait(self) -> Any:
        try:
            outcome = take(self._outcome)
        except KeyboardInterrupt:
            self._session.close()
            raise
        self._outcome.put(outcome)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


class RSession:
    """One R process, started in the background, that takes calls in order from any thread."""

    def __init__(self) -> None:
        self.r = find_r()
        self.bridge = ""  # "rpy2" or "Rscript", once R has answered
        self.rpy2_fault = ""
        self.closed = False
        self._wanted = os.environ.get("PROBE_STATS_BRIDGE", "").lower()
        if self._wanted not in ("", "rpy2", "rscript"):
            raise EngineError("r-bad-bridge")
        self._scratch = Path(tempfile.mkdtemp(prefix="probe-stats-"))
        self._process: ProcessTree | None = None
        self._launching = threading.Lock()
        self._calls: queue.SimpleQueue[Pending] = queue.SimpleQueue()
        self._launch("rpy2" if self._rpy2_possible() else "Rscript")
        threading.Thread(target=self._serve, daemon=True).start()
        atexit.register(self.close)

    def submit(self, function: str, /, **arguments: Any) -> Pending:
        pending = Pending(self, protocol.request(function, arguments))
        self._calls.put(pending)
        return pending

    def call(self, function: str, /, **arguments: Any) -> Any:
        return self.submit(function, **arguments).wait()

    def versions(self, packages: Sequence[str] = CORE_PACKAGES) -> dict[str, str | None]:
        """R's version and each package's; None for one that is missing."""
        return self.call("bridge_versions", packages=list(packages))

    def require(self, packages: Sequence[str] = CORE_PACKAGES) -> dict[str, str | None]:
        """The versions, or an error that gives the command to install what is missing."""
        versions = self.versions(packages)
        if missing := [name for name in packages if versions[name] is None]:
            raise self._lacks(missing)
        return versions

    def close(self) -> None:
        with self._launching:
            self.closed = True
            if self._process:
                self._process.end()
                self._process.wait()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _lacks(self, packages: Sequence[str]) -> EngineError:
        names, command = joined(packages, "and"), install_command(self.r, packages)
        return EngineError("r-lacks-package", r=self.r, names=names, command=command)

    def _rpy2_possible(self) -> bool:
        if self._wanted == "rscript":
            self.rpy2_fault = Message("r-rscript-asked")
        elif sys.platform == "win32":
            self.rpy2_fault = Message("r-on-windows")
        elif self._wanted != "rpy2" and importlib.util.find_spec("rpy2") is None:
            self.rpy2_fault = Message("r-no-rpy2")
        return not self.rpy2_fault

    def _launch(self, bridge: str) -> None:
        # A copy, as an R on Windows may not open a folder with a Chinese name; and a script in
        # place of `-e`, which passes through cmd there.
        source, script = self._scratch / "engine.R", self._scratch / "serve.R"
        environment = r_environment(self.r, self._scratch) | _R_SETTINGS
        environment["PROBE_STATS_SOURCE"] = str(source)
        if bridge == "rpy2":
            # `R CMD` sets R_HOME and the library path as this R needs them.
            command = [str(self.r), "CMD", sys.executable, "-P", worker.__file__]
        else:
            command = [str(self.r.with_stem("Rscript")), "--no-init-file", str(script)]
        with self._launching, contextlib.suppress(OSError):
            if not self.closed:
                self.bridge = bridge
                source.write_bytes(engine_source())
                script.write_text(_RSCRIPT_MAIN, "ascii")
                with (self._scratch / "stderr").open("wb") as errors:
                    self._process = ProcessTree(
                        command,
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=errors,
                        env=environment,
                    )

    def _serve(self) -> None:
        greeting = self._reply()
        if greeting is None and self.bridge == "rpy2" and self._wanted != "rpy2":
            self.rpy2_fault = Message("r-rpy2-fails", why=self._last_words())
            self._launch("Rscript")
            greeting = self._reply()
        fault = None
        if greeting is None:
            fault = self._death("r-cannot-start")
        elif not greeting["value"]:
            fault = self._lacks(["jsonlite"])
            self.close()
        while True:
            pending = self._calls.get()
            try:
                reply = None if fault else self._exchange(pending.request)
            except Exception as error:  # raised in the caller's thread; never leave it waiting
                pending.settle(error)
                continue
            if reply is None:
                fault = fault or self._death("r-died")
                pending.settle(fault)
            elif "error" in reply:
                pending.settle(RError(f"R: {reply['error']}"))
            else:
                pending.settle(reply["value"])

    def _exchange(self, request: bytes) -> dict[str, Any] | None:
        assert self._process and self._process.stdin
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
        except OSError:
            return None
        return self._reply()

    def _reply(self) -> dict[str, Any] | None:
        for line in (self._process and self._process.stdout) or ():
            if line.startswith(worker.REPLY_MARK) and line.endswith(b"\n"):
                return protocol.reply(line.removeprefix(worker.REPLY_MARK))
        return None

    def _last_words(self) -> str:
        try:
            said = (self._scratch / "stderr").read_text("utf-8", "replace").strip().splitlines()
        except OSError:
            said = []
        status = self._process.wait() if self._process else None
        return said[-1][:200] if said else Message("r-exit-status", status=status)

    def _death(self, code: str) -> EngineError:
        error = EngineError(code, why=self._last_words())
        self.close()
        return error


_current: dict[tuple[int, bool], RSession] = {}
_starting = threading.Lock()


def r_session(second: bool = False) -> RSession:
    """This process's R, started now if need be. Returns without waiting for it.

    The `second` R is for work on another core, and loads no package in advance.
    """
    with _starting:
        session = _current.get((os.getpid(), second))
        if session is None or session.closed:
            session = _current[os.getpid(), second] = RSession()
            if not second:
                session.submit("bridge_load", packages=["lme4"])
        return session
