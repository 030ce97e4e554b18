"""The public functions and result classes. A program written against these keeps working."""

from probe_stats.stats.verdict_rules import Rules
from probe_stats.workflow.fit import FitResult, fit

__all__ = ["FitResult", "Rules", "fit"]
