"""Which R is used, and the command that installs what it lacks."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from probe_stats.errors import EngineError
from probe_stats.messages import Message

CORE_PACKAGES = ("lme4", "lmerTest")
OPTIONAL_PACKAGES = {"pbkrtest": "audit --kenward-roger", "ordinal": "fit --ordinal"}


def find_r() -> Path:
    """The `R` program: PROBE_STATS_R, else the one beside this Python, R_HOME's, or PATH's.

    A conda Python that is called without activation would otherwise pick up a foreign R.
    """
    if named := os.environ.get("PROBE_STATS_R"):
        if found := shutil.which(named):
            return Path(found)
        raise EngineError("r-bad-setting", named=named)
    folders = [str(Path(sys.prefix) / "bin")]
    if home := os.environ.get("R_HOME"):
        folders.append(str(Path(home) / "bin"))
    for path in (*folders, None):
        if found := shutil.which("R", path=path):
            return Path(found)
    raise EngineError("r-not-found", command=install_command(None, CORE_PACKAGES))


def install_command(r: Path | None, packages: Sequence[str]) -> str:
    """The command that gives this R the packages, or installs R with them."""
    prefix = r.parent.parent if r else Path(sys.prefix)
    lower = [package.lower() for package in packages]
    if (prefix / "conda-meta").is_dir():
        tool = next((t for t in ("micromamba", "mamba") if shutil.which(t)), "conda")
        names = " ".join(f"r-{name}" for name in lower)
        return f"{tool} install -p {shlex.quote(str(prefix))} -c conda-forge {names}"
    if Path("/etc/debian_version").exists() and (r is None or r.resolve().is_relative_to("/usr")):
        return "sudo apt-get install " + " ".join(f"r-cran-{name}" for name in lower)
    names = ", ".join(f'"{package}"' for package in packages)
    script = f"-e 'chooseCRANmirror(ind = 1); install.packages(c({names}))'"
    if r is None:
        return Message("r-install-first", script=script)
    return f"{shlex.quote(str(r))} {script}"
