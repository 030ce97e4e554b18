"""How many points does an LLM essay grader give or take when only the surface changes?

The names in `__all__` are the public interface. Each loads on first use, so that importing the
package, or running a command, loads only what is needed.
"""

import importlib
from typing import TYPE_CHECKING, Any

from probe_stats._version import __version__
from probe_stats.errors import EngineError, InputError, ProbeStatsError, Stopped

if TYPE_CHECKING:
    from probe_stats.analyses.agreement import AgreementResult, MachinesResult, agreement
    from probe_stats.analyses.audit import AuditResult, audit
    from probe_stats.analyses.fit import FitResult, fit
    from probe_stats.analyses.fit_pairwise import PairwiseResult, fit_pairwise
    from probe_stats.analyses.pilot_power import pilot_power
    from probe_stats.analyses.power import PowerResult, power
    from probe_stats.stats.effects.verdict_rules import Rules
    from probe_stats.steps.compare.compare import CompareResult, compare
    from probe_stats.steps.study import Study

__all__ = [
    "AgreementResult",
    "AuditResult",
    "CompareResult",
    "EngineError",
    "FitResult",
    "InputError",
    "MachinesResult",
    "PairwiseResult",
    "PowerResult",
    "ProbeStatsError",
    "Rules",
    "Stopped",
    "Study",
    "__version__",
    "agreement",
    "audit",
    "compare",
    "fit",
    "fit_pairwise",
    "pilot_power",
    "power",
]
_MODULES = {
    "stats.effects.verdict_rules": ("Rules",),
    "analyses.agreement": ("agreement", "AgreementResult", "MachinesResult"),
    "analyses.audit": ("audit", "AuditResult"),
    "analyses.fit": ("fit", "FitResult"),
    "analyses.fit_pairwise": ("fit_pairwise", "PairwiseResult"),
    "analyses.pilot_power": ("pilot_power",),
    "analyses.power": ("power", "PowerResult"),
    "steps.compare.compare": ("compare", "CompareResult"),
    "steps.study": ("Study",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"probe_stats.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
