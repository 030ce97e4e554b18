"""Calls the functions of R/ in a worker process: through rpy2, or else through Rscript.

Loads no statistics library, so that a command can start R first and import while R loads.

    future = r_session().submit("function_name", data={"x": [1.0, 2.0]}, reml=True)
    ...  # the other engine works meanwhile
    value = future.wait()

Mappings and DataFrames arrive as named lists, sequences and arrays as vectors. An R data frame
comes back as a dict of lists, and NA as None.
"""

import atexit
import contextlib
import importlib.util
import json
import math
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from probe_stats.core.errors import EngineError
from probe_stats.core.messages import Message, joined
from probe_stats.core.processes import ProcessTree, take
from probe_stats.core.r import worker as r_worker
from probe_stats.core.r.install import CORE_PACKAGES, find_r, install_command, r_path
from probe_stats.core.resources import R_SOURCE

_RSCRIPT_MAIN = f"{r_worker.LOAD_ENGINE}$bridge_serve()\n"
_R_SETTINGS = {
    "LANGUAGE": "en",  # warnings are recognised by their English text
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Each function here runs a few times, so compiling costs more than it saves, and a roomy heap
    # spares the collections that loading Matrix sets off.
    "R_ENABLE_JIT": "0",
    "R_NSIZE": "4500k",
    "R_VSIZE": "160M",
    "R_DEFAULT_PACKAGES": "methods,stats,utils",
}


class RError(EngineError):
    """An R function raised an error. R itself is still running."""


class Pending:
    """A call that R is working on."""

    def __init__(self, session: "RSession", name: str, arguments: dict[str, Any]) -> None:
        self.name, self.arguments = name, arguments
        self._session = session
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
        pending = Pending(self, function, arguments)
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
            names, command = joined(missing, "and"), install_command(self.r, missing)
            raise EngineError("r-lacks-package", r=self.r, names=names, command=command)
        return versions

    def close(self) -> None:
        with self._launching:
            self.closed = True
            if self._process:
                self._process.end()
                self._process.wait()
            shutil.rmtree(self._scratch, ignore_errors=True)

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
        environment = {
            **os.environ,
            **_R_SETTINGS,
            "PATH": r_path(self.r),
            "PROBE_STATS_SOURCE": str(source),
            "TMPDIR": str(self._scratch),  # a killed R leaves its temporary folder behind
        }
        environment.pop("R_HOME", None)
        if bridge == "rpy2":
            # `R CMD` sets R_HOME and the library path as this R needs them.
            command = [str(self.r), "CMD", sys.executable, "-P", r_worker.__file__]
        else:
            command = [str(self.r.with_stem("Rscript")), "--no-init-file", str(script)]
        with self._launching, contextlib.suppress(OSError):
            if not self.closed:
                self.bridge = bridge
                source.write_bytes(b"\n".join(map(Path.read_bytes, sorted(R_SOURCE.glob("*.R")))))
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
        ready = self._reply() is not None
        if not ready and self.bridge == "rpy2" and self._wanted != "rpy2":
            self.rpy2_fault = Message("r-rpy2-fails", why=self._last_words())
            self._launch("Rscript")
            ready = self._reply() is not None
        death = None if ready else self._death("r-cannot-start")
        while True:
            pending = self._calls.get()
            try:
                reply = None if death else self._exchange(pending)
            except Exception as error:  # raised in the caller's thread; never leave it waiting
                pending.settle(error)
                continue
            if reply is None:
                death = death or self._death("r-died")
                pending.settle(death)
            else:
                pending.settle(
                    RError(f"R: {reply['error']}") if "error" in reply else reply["value"]
                )

    def _exchange(self, pending: Pending) -> dict[str, Any] | None:
        arguments = _plain(pending.arguments)
        if self.bridge == "rpy2":
            line = json.dumps([pending.name, arguments])
        else:
            line = f"bridge_call({r_literal(pending.name)}, {r_literal(arguments)})"
        assert self._process and self._process.stdin
        try:
            self._process.stdin.write(line.encode("ascii") + b"\n")
            self._process.stdin.flush()
        except OSError:
            return None
        return self._reply()

    def _reply(self) -> dict[str, Any] | None:
        mark = r_worker.REPLY_MARK.encode()
        for line in (self._process and self._process.stdout) or ():
            if line.startswith(mark) and line.endswith(b"\n"):
                return json.loads(line.removeprefix(mark))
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
                session.submit("bridge_load")
        return session


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping) or hasattr(value, "columns"):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Path) else value


def r_literal(value: Any) -> str:
    """R source, in ASCII, that evaluates to the value and does nothing else."""
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        safe = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{ord(c):08x}" for c in value)
        return '"' + "".join(safe).replace("\\U00000000", "") + '"'
    if isinstance(value, dict):
        if not value:
            return "list()"
        items = ",".join(map(r_literal, value.values()))
        return f"structure(list({items}),names={r_literal(list(value))})"
    if isinstance(value, list):
        if any(isinstance(item, dict | list) for item in value):
            return f"list({','.join(map(r_literal, value))})"
        items = ",".join("NA" if item is None else r_literal(item) for item in value)
        return f"c({items})" if value else "numeric()"
    if isinstance(value, int):
        return str(value)
    if math.isfinite(value):
        return float(value).hex()  # R's decimal parser can be off by one bit
    return "NA_real_" if math.isnan(value) else ("Inf" if value > 0 else "-Inf")
