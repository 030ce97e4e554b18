"""The public functions and result classes. A program written against these keeps working.

Each name loads its own module on first use, so that `fit` does not wait for scikit-learn.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from probe_stats.stats.verdict_rules import Rules as Rules
    from probe_stats.workflow.agreement import AgreementResult as AgreementResult
    from probe_stats.workflow.agreement import agreement as agreement
    from probe_stats.workflow.audit import AuditResult as AuditResult
    from probe_stats.workflow.audit import audit as audit
    from probe_stats.workflow.fit import FitResult as FitResult
    from probe_stats.workflow.fit import fit as fit
    from probe_stats.workflow.fit_pairwise import PairwiseResult as PairwiseResult
    from probe_stats.workflow.fit_pairwise import fit_pairwise as fit_pairwise
    from probe_stats.workflow.pilot_power import pilot_power as pilot_power
    from probe_stats.workflow.power import PowerResult as PowerResult
    from probe_stats.workflow.power import power as power

_MODULES = {
    "stats.verdict_rules": ("Rules",),
    "workflow.agreement": ("agreement", "AgreementResult"),
    "workflow.audit": ("audit", "AuditResult"),
    "workflow.fit": ("fit", "FitResult"),
    "workflow.fit_pairwise": ("fit_pairwise", "PairwiseResult"),
    "workflow.pilot_power": ("pilot_power",),
    "workflow.power": ("power", "PowerResult"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"probe_stats.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
