"""`doctor`: what this installation has, and the command that installs what it lacks."""

import platform
import sys
from collections.abc import Iterator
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


def diagnose() -> Iterator[Finding]:
    python = Message("doctor-at", version=platform.python_version(), path=sys.executable)
    yield Finding("Python", OK, python)
    try:
        session = r_session()
        versions = session.versions([*CORE_PACKAGES, *OPTIONAL_PACKAGES])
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
    for package in (*CORE_PACKAGES, *OPTIONAL_PACKAGES):
        remedy = install_command(session.r, [package])
        found = versions[package]
        if found and package == "lme4" and is_before(found, STRUCTURES_LME4):
            old = Message("doctor-old-lme4", version=found, needed=STRUCTURES_LME4)
            yield Finding(package, OPTIONAL, old)
        elif found:
            yield Finding(package, OK, found)
        elif package in OPTIONAL_PACKAGES:
            missing = Message("doctor-only-for", use=OPTIONAL_PACKAGES[package])
            yield Finding(package, OPTIONAL, missing, remedy)
        else:
            yield Finding(package, BROKEN, Message("doctor-missing"), remedy)
    if all(versions[package] for package in CORE_PACKAGES):
        yield _trial_fit(install_command(session.r, ["Matrix", *CORE_PACKAGES]))


def _trial_fit(remedy: str) -> Finding:
    """A package can be present and fail, as lme4 does beside a Matrix it was not built for."""
    import pandas as pd

    from probe_stats.effects.fit.api import fit

    scores = {"essay": range(5), "original": [3, 5, 4, 8, 7], "varied": [4, 5, 6, 9, 7]}
    try:
        effect = fit(pd.DataFrame(scores), wide=True).effects.iloc[0]
    except EngineError as error:
        return Finding("trial fit", BROKEN, error.message, remedy)
    if effect["check"] != "agree":
        return Finding("trial fit", BROKEN, effect["check_detail"], remedy)
    return Finding("trial fit", OK, Message("doctor-agree"))
