"""How many points does an LLM essay grader give or take when only the surface changes?

The names in `__all__` are the public interface. Each loads on first use, so that importing the
package, or running a command, loads only what is needed.
"""

from typing import TYPE_CHECKING, Any

from probe_stats._version import __version__
from probe_stats.errors import EngineError, InputError, ProbeStatsError, Stopped

if TYPE_CHECKING:
    from probe_stats.api import (
        AgreementResult,
        AuditResult,
        FitResult,
        PairwiseResult,
        PowerResult,
        Rules,
        Study,
        agreement,
        audit,
        fit,
        fit_pairwise,
        pilot_power,
        power,
    )

__all__ = [
    "AgreementResult",
    "AuditResult",
    "EngineError",
    "FitResult",
    "InputError",
    "PairwiseResult",
    "PowerResult",
    "ProbeStatsError",
    "Rules",
    "Stopped",
    "Study",
    "__version__",
    "agreement",
    "audit",
    "fit",
    "fit_pairwise",
    "pilot_power",
    "power",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from probe_stats import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
