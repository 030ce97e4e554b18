"""Which R is used, and the command that installs what it lacks."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from probe_stats.core.errors import EngineError
from probe_stats.core.messages import Message
from probe_stats.core.processes import as_typed

CORE_PACKAGES = ("lme4", "lmerTest")
OPTIONAL_PACKAGES = {"pbkrtest": "audit --kenward-roger", "ordinal": "fit --ordinal"}
STRUCTURES_LME4 = "2.0-6"  # structures came with 2.0, and gave wrong results until this version
# In a conda environment: where R lies, and where its DLLs lie on Windows.
_PROGRAMS = ("bin", "lib/R/bin/x64", "Scripts")
_LIBRARIES = (".", "Library/ucrt64/bin", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin")


def is_before(version: str, other: str) -> bool:
    first, second = ([*map(int, re.findall(r"\d+", text))] for text in (version, other))
    return first < second


def find_r() -> Path:
    """The `R` program: PROBE_STATS_R, else the one beside this Python, R_HOME's, or PATH's.

    A conda Python that is called without activation would otherwise pick up a foreign R.
    """
    if named := os.environ.get("PROBE_STATS_R"):
        if found := shutil.which(named) or shutil.which(f"{named}.exe"):
            return Path(found)
        raise EngineError("r-bad-setting", named=named)
    folders = [str(Path(sys.prefix, folder)) for folder in _PROGRAMS]
    if home := os.environ.get("R_HOME"):
        folders.append(str(Path(home) / "bin"))
    for path in (*folders, None):
        if found := shutil.which("R", path=path):
            return Path(found)
    raise EngineError("r-not-found", command=install_command(None, [*CORE_PACKAGES, "jsonlite"]))


def r_environment(r: Path, scratch: Path) -> dict[str, str]:
    """Warnings are recognised by their English text, and a killed R leaves its temporary files."""
    environment = {**os.environ, "LANGUAGE": "en", "PATH": r_path(r), "TMPDIR": str(scratch)}
    environment.pop("R_HOME", None)
    return environment


def r_path(r: Path) -> str:
    """The PATH with which this R starts, whether or not its environment is activated."""
    folders = [r.parent]
    if sys.platform == "win32" and (prefix := _conda_prefix(r)):
        folders += [prefix / folder for folder in _LIBRARIES]
    return os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])


def _conda_prefix(program: Path) -> Path | None:
    return next((folder for folder in program.parents if (folder / "conda-meta").is_dir()), None)


def install_command(r: Path | None, packages: Sequence[str]) -> str:
    """The command that gives this R the packages, or installs R with them."""
    lower = [package.lower() for package in packages]
    if prefix := _conda_prefix(r or Path(sys.prefix, "R")):
        names = " ".join(f"r-{name}" for name in lower)
        # run.cmd's own micromamba is on no PATH but its own.
        if (own := os.environ.get("PROBE_STATS_INSTALLER")) and prefix == Path(sys.prefix):
            return f"{own} {names}"
        tool = next((t for t in ("micromamba", "mamba") if shutil.which(t)), "conda")
        return f"{tool} install -p {as_typed(prefix)} -c conda-forge {names}"
    if Path("/etc/debian_version").exists() and (r is None or r.resolve().is_relative_to("/usr")):
        return "sudo apt-get install " + " ".join(f"r-cran-{name}" for name in lower)
    names = ", ".join(f"'{package}'" for package in packages)
    script = f'-e "chooseCRANmirror(ind = 1); install.packages(c({names}))"'
    if r is None:
        return Message("r-install-first", script=script)
    return f"{as_typed(r)} {script}"
