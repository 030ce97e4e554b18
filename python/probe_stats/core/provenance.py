"""The versions behind a result."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from probe_stats._version import __version__
from probe_stats.core.r.bridge import r_session
from probe_stats.core.r.install import CORE_PACKAGES


def provenance(r_packages: Sequence[str] = (), libraries: Sequence[str] = ()) -> dict[str, Any]:
    """Both engines' versions and the bridge that ran. The arguments add to the usual ones."""
    session = r_session()
    r_versions = session.versions([*CORE_PACKAGES, "Matrix", *r_packages])
    names = ["statsmodels", "numpy", "scipy", "pandas", *libraries]
    if session.bridge == "rpy2":
        names.append("rpy2")
    return {
        "probe_stats": __version__,
        "bridge": session.bridge,
        **r_versions,
        "python": platform.python_version(),
        **{name: version(name) for name in names},
    }
