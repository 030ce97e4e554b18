"""Both engines at work on one model, each told nothing of the other's answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from probe_stats.auditing.comparison import SHORT_OF_OPTIMUM, compare
from probe_stats.auditing.design import Matrices
from probe_stats.auditing.diagnostics import Confounding, find_confounding
from probe_stats.auditing.engines.elimination import TooLargeError
from probe_stats.auditing.engines.lme4 import Lme4, Lme4Fit
from probe_stats.auditing.engines.second import QUICK, THOROUGH, SecondEngine
from probe_stats.auditing.fit import Fit
from probe_stats.auditing.generalised import separated_terms
from probe_stats.auditing.model.variables import Model
from probe_stats.auditing.standard import Standard
from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message

ADDED = "added effects"  # the key of a hypothesis that is no term; it stands first
_RESOLVED = 1e-6
_VANISHED = 1e-4  # both engines hold variances as multiples of the residual's, so never reach zero


@dataclass(frozen=True)
class Fits:
    """`why` says why there is no `second`."""

    first: Lme4Fit
    second: Fit | None
    confounding: Confounding
    why: str = ""
    separated: tuple[str, ...] = ()


def fit_both(
    model: Model,
    design: Matrices,
    standard: Standard,
    kenward_roger: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> Fits:
    """On a mismatch, each engine searches further."""
    lme4, added = Lme4(model), design.hypotheses.get(ADDED)
    separated = separated_terms(design) if design.family else []
    why = Message("audit-separated", terms=listed(separated)) if separated else ""
    try:
        engine = SecondEngine(design, standard)
    except TooLargeError as error:
        progress(Message("audit-only-lme4", reason=(why := error.args[0])))
    if why:
        first = lme4.finish(lme4.start(QUICK, kenward_roger, added, refine=not design.family))
        confounding = find_confounding(standard, design)
        return Fits(_checked(design, first), None, confounding, why, tuple(separated))
    for effort in (engine.first_effort, THOROUGH):
        pending = lme4.start(effort, kenward_roger, added)
        confounding = find_confounding(standard, design)
        try:
            with np.errstate(all="ignore"):
                second = engine.fit(effort)
        except np.linalg.LinAlgError as error:
            why = Message("audit-second-fails", engine=engine.name, error=error)
        first = _checked(design, lme4.finish(pending))
        if why or compare(design, first, second, confounding).ok:
            break
        residual = max(first.residual_variance, second.residual_variance) / standard.y_unit**2
        if residual < _RESOLVED:
            why = Message("audit-rounding")
            break
    else:
        close = abs(first.loglik - second.loglik) < SHORT_OF_OPTIMUM
        if residual < _VANISHED and close and design.has_an_effect_for_each_row:
            why = Message("audit-no-residual")
    return Fits(first, None if why else second, confounding, why)


def _checked(design: Matrices, fit: Lme4Fit) -> Lme4Fit:
    """Figures are matched by name, so first the two sets of matrices must have the same columns."""
    ours = [*design.terms, *sorted(n for block in design.blocks for n in block.names)]
    theirs = [*fit.fixed.terms, *sorted(n for _, names in fit.random for n in names)]
    if ours != theirs or set(fit.random) != {block.key for block in design.blocks}:
        different = sorted(set(ours) ^ set(theirs)) or theirs
        raise InputError("audit-different-columns", names=listed(different))
    return fit
