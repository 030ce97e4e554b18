"""How many points does an LLM essay grader give or take when only the surface changes?

The names in `__all__` are the public interface. Each loads on first use, so that importing the
package, or running a command, loads only what is needed.
"""

import importlib
from typing import TYPE_CHECKING, Any

from probe_stats._version import __version__
from probe_stats.core.errors import EngineError, InputError, ProbeStatsError, Stopped

if TYPE_CHECKING:
    from probe_stats.auditing.api import AuditResult, ModelsResult, audit
    from probe_stats.effects.agreement.api import AgreementResult, MachinesResult, agreement
    from probe_stats.effects.fit.api import FitResult, fit
    from probe_stats.effects.pairwise.api import PairwiseResult, fit_pairwise
    from probe_stats.effects.power.api import PowerResult, power
    from probe_stats.effects.power.pilot_power import pilot_power
    from probe_stats.effects.verdicts.rules import Rules
    from probe_stats.study.api import Study
    from probe_stats.study.compare.compare import CompareResult, compare
    from probe_stats.study.probe.api import probe

__all__ = [
    "AgreementResult",
    "AuditResult",
    "CompareResult",
    "EngineError",
    "FitResult",
    "InputError",
    "MachinesResult",
    "ModelsResult",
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
    "probe",
]
_MODULES = {
    "effects.verdicts.rules": ("Rules",),
    "effects.agreement.api": ("agreement", "AgreementResult", "MachinesResult"),
    "auditing.api": ("audit", "AuditResult", "ModelsResult"),
    "effects.fit.api": ("fit", "FitResult"),
    "effects.pairwise.api": ("fit_pairwise", "PairwiseResult"),
    "effects.power.pilot_power": ("pilot_power",),
    "effects.power.api": ("power", "PowerResult"),
    "study.compare.compare": ("compare", "CompareResult"),
    "study.probe.api": ("probe",),
    "study.api": ("Study",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"probe_stats.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
