"""`doctor`: what this installation has, and the command that mends what it lacks."""

import platform
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from probe_stats.errors import EngineError
from probe_stats.stats.engines.r_bridge import r_session
from probe_stats.stats.engines.r_install import CORE_PACKAGES, OPTIONAL_PACKAGES, install_command

OK, OPTIONAL, BROKEN = "ok", "optional", "broken"


@dataclass(frozen=True)
class Finding:
    part: str
    status: str
    found: str
    remedy: str = ""


def diagnose() -> Iterator[Finding]:
    yield Finding("Python", OK, f"{platform.python_version()} at {sys.executable}")
    try:
        session = r_session()
        versions = session.versions([*CORE_PACKAGES, *OPTIONAL_PACKAGES])
    except EngineError as error:
        cause, _, remedy = str(error).partition("\n")
        yield Finding("R", BROKEN, cause, remedy.strip())
        return
    yield Finding("R", OK, f"{versions['R']} at {session.r}")
    if session.bridge == "rpy2":
        yield Finding("bridge", OK, "rpy2")
    else:
        remedy = f"{shlex.quote(sys.executable)} -m pip install rpy2==3.5.17"
        yield Finding("bridge", OPTIONAL, f"Rscript, as {session.rpy2_fault}", remedy)
    for package in (*CORE_PACKAGES, *OPTIONAL_PACKAGES):
        remedy = install_command(session.r, [package])
        if found := versions[package]:
            yield Finding(package, OK, found)
        elif package in OPTIONAL_PACKAGES:
            yield Finding(
                package, OPTIONAL, f"missing; only for {OPTIONAL_PACKAGES[package]}", remedy
            )
        else:
            yield Finding(package, BROKEN, "missing", remedy)
    if all(versions[package] for package in CORE_PACKAGES):
        yield _trial_fit(install_command(session.r, ["Matrix", *CORE_PACKAGES]))


def _trial_fit(remedy: str) -> Finding:
    """A package can be present and fail, as lme4 does beside a Matrix it was not built for."""
    import pandas as pd

    from probe_stats.workflow.fit import fit

    scores = {"essay": range(5), "original": [3, 5, 4, 8, 7], "varied": [4, 5, 6, 9, 7]}
    try:
        effect = fit(pd.DataFrame(scores), wide=True).effects.iloc[0]
    except EngineError as error:
        return Finding("trial fit", BROKEN, str(error).partition("\n")[0], remedy)
    if effect["check"] != "agree":
        return Finding("trial fit", BROKEN, effect["check_detail"], remedy)
    return Finding("trial fit", OK, "lme4 and statsmodels agree")
