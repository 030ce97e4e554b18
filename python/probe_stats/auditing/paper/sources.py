"""Where many fits come from. R writes them to a folder, with a log of events: see R/audit_log.R."""

import re
import subprocess
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import BinaryIO

from probe_stats.auditing.model.saved import opened_in_r
from probe_stats.core.checks import Row
from probe_stats.core.errors import InputError, Stopped, quoted
from probe_stats.core.messages import Message
from probe_stats.core.processes import ProcessTree
from probe_stats.core.r import protocol
from probe_stats.core.r.bridge import engine_source
from probe_stats.core.r.install import find_r, r_environment
from probe_stats.core.tables import read_bytes, read_text

SAVED, SCRIPTS = (".rds", ".rdata", ".rda"), (".r", ".rmd", ".qmd")
TIME_LIMIT = 3600.0
MOST_REPEATS = 100  # more fits of one formula at one line are a bootstrap or a simulation
# The engine looks its functions up in R's own packages, before any that the script defines.
_RUNNER = """local({
  engine <- new.env(parent = asNamespace("stats"))
  sys.source("engine.R", engine, keep.source = FALSE)
  cat(engine$bridge_answer(readLines("request")), file = stderr())
})
"""


class SavedFits:
    """An .RData file, or an .rds file with a list such as afex's result."""

    caveat = Message("audit-trust")

    def __init__(self, path: Path) -> None:
        self.name, self._content = path.name, read_bytes(path)
        self._is_workspace = path.suffix.lower() != ".rds"

    def events(self, folder: Path) -> Generator[Row, None, None]:
        more = {"folder": folder, "workspace": self._is_workspace}
        kind = opened_in_r("audit_unpack", self._content, self.name, **more)
        if not (log := folder / "events").exists():
            if self._is_workspace:
                raise InputError("paper-no-fits", name=self.name)
            raise InputError("audit-saved-other", name=self.name, kind=quoted(kind))
        yield from map(protocol.reply, log.read_bytes().splitlines())


class Script:
    """An R script or document. Its events come while it runs, so the audits need not wait."""

    caveat = Message("paper-not-compared")

    def __init__(self, path: Path, allowed: bool, time_limit: float) -> None:
        self.name, self._path, self._limit = path.name, path.resolve(), time_limit
        self._lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if not allowed:
            raise Stopped("paper-is-code", name=path.name)
        if not time_limit > 0:
            raise InputError("paper-time-limit")

    def events(self, folder: Path) -> Generator[Row, None, None]:
        (log := folder / "events").touch()
        process, deadline = self._start(folder), time.monotonic() + self._limit
        place: Row = {"files": [self.name], "lines": [1]}
        has_ended = False
        try:
            with log.open("rb") as file:
                for event in _followed(file, process, deadline):
                    place = event["place"] if event["event"] == "line" else place
                    has_ended |= event["event"] in ("end", "failed")
                    yield event
            status = process.poll()
        finally:
            process.end()
            process.wait()
        if status is None and not has_ended:
            yield {"event": "late", "place": place, "seconds": f"{self._limit:g}"}
        elif not has_ended:
            said = (folder / "stderr").read_text("utf-8", "replace").strip().splitlines()
            why = said[-1][:200] if said else Message("r-exit-status", status=status)
            if status or said:
                yield {"event": "failed", "place": place, "why": why}
            elif any(re.match(r"\s*[^#\s]", line) for line in self._lines[place["lines"][0] :]):
                yield {"event": "quit", "place": place}  # before its last line

    def _start(self, folder: Path) -> ProcessTree:
        places = {"path": self._path.as_posix(), "start": Path.cwd(), "folder": folder}
        arguments = {"lines": self._lines, **places, "most": MOST_REPEATS}
        (folder / "request").write_bytes(protocol.request("audit_script", arguments))
        (folder / "engine.R").write_bytes(engine_source())
        (folder / "run.R").write_text(_RUNNER, "ascii")
        r = find_r()
        with (folder / "stderr").open("wb") as errors:
            return ProcessTree(
                [str(r.with_stem("Rscript")), "--no-init-file", "run.R"],
                cwd=folder,
                env=r_environment(r, folder),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )


def _followed(file: BinaryIO, process: ProcessTree, deadline: float) -> Iterator[Row]:
    """Each whole line of a growing file, until its writer ends or the time is up."""
    begun, is_last = b"", False
    while not is_last:
        time.sleep(0.05)
        is_last = process.poll() is not None or time.monotonic() > deadline
        *lines, begun = (begun + file.read()).split(b"\n")
        yield from map(protocol.reply, lines)
