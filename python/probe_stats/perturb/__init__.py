"""One module per kind of perturbation, named by its row in `study.config.conditions.KINDS`."""

import importlib
from typing import Protocol, cast

from probe_stats.perturb.task import Check, Draft, Task


class Perturbation(Protocol):
    """What the module of a kind defines."""

    def make(self, task: Task) -> Draft:
        """A variant's text. A kind that needs the rewriter finds it in the task."""

    def dose(self, task: Task, text: str) -> Check:
        """Whether a text meets the dose, whoever wrote it."""


def perturbation(kind: str) -> Perturbation:
    return cast(Perturbation, importlib.import_module(f"{__name__}.{kind}"))
