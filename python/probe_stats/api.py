"""The public functions and result classes. A program written against these keeps working.

Each name loads its own module on first use, so that `fit` does not wait for scikit-learn.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from probe_stats.analyses.agreement import AgreementResult as AgreementResult
    from probe_stats.analyses.agreement import agreement as agreement
    from probe_stats.analyses.audit import AuditResult as AuditResult
    from probe_stats.analyses.audit import audit as audit
    from probe_stats.analyses.fit import FitResult as FitResult
    from probe_stats.analyses.fit import fit as fit
    from probe_stats.analyses.fit_pairwise import PairwiseResult as PairwiseResult
    from probe_stats.analyses.fit_pairwise import fit_pairwise as fit_pairwise
    from probe_stats.analyses.pilot_power import pilot_power as pilot_power
    from probe_stats.analyses.power import PowerResult as PowerResult
    from probe_stats.analyses.power import power as power
    from probe_stats.stats.effects.verdict_rules import Rules as Rules
    from probe_stats.steps.study import Study as Study

_MODULES = {
    "stats.effects.verdict_rules": ("Rules",),
    "analyses.agreement": ("agreement", "AgreementResult"),
    "analyses.audit": ("audit", "AuditResult"),
    "analyses.fit": ("fit", "FitResult"),
    "analyses.fit_pairwise": ("fit_pairwise", "PairwiseResult"),
    "analyses.pilot_power": ("pilot_power",),
    "analyses.power": ("power", "PowerResult"),
    "steps.study": ("Study",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"probe_stats.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
