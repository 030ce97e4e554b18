"""R on its own, with none of this project's code: a source of data sets and of expected values."""

import os
import subprocess

from probe_stats.core.r.install import find_r


def run_r(script, folder):
    """Run a script in the folder, where it leaves its results as files."""
    (folder / "script.R").write_text(script, encoding="utf-8")
    done = subprocess.run(
        [find_r().with_name("Rscript"), "--no-init-file", "script.R"],
        cwd=folder,
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
