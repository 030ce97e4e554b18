"""R on its own, with none of this project's code: a source of data sets and of expected values."""

import atexit
import os
import subprocess
import sys
from functools import cache

from probe_stats.core.r.install import find_r

# Loading lme4 takes longer than most scripts. So one R loads it, and forks for each folder.
_SERVER = """local({
  loadNamespace("lme4")
  folders <- file("stdin", "r")
  while (length(folder <- readLines(folders, 1L))) {
    job <- parallel::mcparallel(silent = TRUE, {
      setwd(folder)
      sink(file(nullfile(), "w"), type = "message")
      source("script.R", print.eval = TRUE)
      "done"
    })
    writeLines(deparse1(c(parallel::mccollect(job)[[1L]])))
    flush(stdout())
  }
})"""


def _start(*arguments, **options):
    command = [find_r().with_stem("Rscript"), "--no-init-file", *arguments]
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.Popen(command, env=environment, encoding="utf-8", **options)


@cache
def _server():
    server = _start("-e", _SERVER, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(lambda: server.stdin.close())  # it ends when its input does
    return server


def run_r(script, folder):
    """Run a script in the folder, where it leaves its results as files. It must not quit."""
    (folder / "script.R").write_text(script, encoding="utf-8")
    if sys.platform == "win32":  # it cannot fork
        assert _start("script.R", cwd=folder).wait() == 0
        return
    print(folder.resolve(), file=_server().stdin, flush=True)
    assert (ended := _server().stdout.readline()) == '"done"\n', ended
