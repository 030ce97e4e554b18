"""`doctor`: what this installation has, and the command that installs what it lacks."""

import platform
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from probe_stats.core.errors import EngineError
from probe_stats.core.messages import Message
from probe_stats.core.processes import as_typed
from probe_stats.core.r.bridge import r_session
from probe_stats.core.r.install import (
    CORE_PACKAGES,
    OPTIONAL_PACKAGES,
    STRUCTURES_LME4,
    install_command,
    is_before,
)

OK, OPTIONAL, BROKEN = "ok", "optional", "broken"


@dataclass(frozen=True)
class Finding:
    part: str
    status: str
    found: str
    remedy: str = ""


def diagnose(trial_fit: Callable[[], str]) -> Iterator[Finding]:
    """`trial_fit` fits a small table, and returns how the engines disagree, or "" if they agree."""
    python = Message("doctor-at", version=platform.python_version(), path=sys.executable)
    yield Finding("Python", OK, python)
    packages = ["jsonlite", *CORE_PACKAGES, *OPTIONAL_PACKAGES]
    try:
        session = r_session()
        versions = session.versions(packages)
    except EngineError as error:
        yield Finding("R", BROKEN, error.message)
        return
    yield Finding("R", OK, Message("doctor-at", version=versions["R"], path=session.r))
    if session.bridge == "rpy2" or sys.platform == "win32":
        yield Finding("bridge", OK, session.bridge)
    else:
        # rpy2 3.6 cannot load an R before 4.5, and R 4.6 needs rpy2 3.6.7.
        rpy2 = "rpy2==3.5.17" if is_before(versions["R"] or "", "4.5") else '"rpy2>=3.6.7"'
        remedy = f"{as_typed(sys.executable)} -m pip install {rpy2}"
        yield Finding("bridge", OPTIONAL, Message("doctor-rscript", why=session.rpy2_fault), remedy)
    for package in packages:
        yield _package(package, versions[package], install_command(session.r, [package]))
    if all(versions[package] for package in CORE_PACKAGES):
        # A package can be present and fail, as lme4 does beside a Matrix it was not built for.
        try:
            fault = trial_fit()
        except EngineError as error:
            fault = error.message
        if fault:
            remedy = install_command(session.r, ["Matrix", *CORE_PACKAGES])
            yield Finding("trial fit", BROKEN, fault, remedy)
        else:
            yield Finding("trial fit", OK, Message("doctor-agree"))


def _package(name: str, version: str | None, remedy: str) -> Finding:
    if version and name == "lme4" and is_before(version, STRUCTURES_LME4):
        old = Message("doctor-old-lme4", version=version, needed=STRUCTURES_LME4)
        return Finding(name, OPTIONAL, old)
    if version:
        return Finding(name, OK, version)
    if name in OPTIONAL_PACKAGES:
        missing = Message("doctor-only-for", use=OPTIONAL_PACKAGES[name])
        return Finding(name, OPTIONAL, missing, remedy)
    return Finding(name, BROKEN, Message("doctor-missing"), remedy)
