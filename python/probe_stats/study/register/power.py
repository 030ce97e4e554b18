"""The size of a study, from its own pilot."""

from dataclasses import replace
from typing import Any

import pandas as pd

from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import Message, joined
from probe_stats.effects.power.api import PowerResult, power
from probe_stats.effects.power.pilot_power import pilot_power
from probe_stats.study.corpus.freeze import (
    check_human_sd,
    expected_size,
    human_sd_of,
    reference_scores,
)
from probe_stats.study.folder.calls import read_receipts, spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.pilot_rows import current_pilot
from probe_stats.study.scoring.scores import scores_path


def study_power(study: StudyFolder, **options: Any) -> PowerResult:
    """`pilot_power` with the study's own pilot, human SD, size, seed and costs as the defaults.

    Before a pilot, it is the formula with the protocol's SD of 1.
    """
    config = study.config
    if config.pairwise and "pilot" not in options:
        raise InputError("power-pairwise")
    rows, stale = ([], 0) if "pilot" in options else current_pilot(study)
    earlier = [Message("power-stale-calls", n=stale)] if stale else []
    defaults = {
        "pilot": pd.DataFrame(rows) if stale else scores_path(study, pilot=True),
        "n": expected_size(study),
        "comparisons": max(len(config.probes), 1),
        "seed": config.seed,
    }
    settings: dict[str, Any] = defaults | options
    if "pilot" not in options and not rows:
        formula = ("effect", "n", "comparisons", "alpha", "target_power")
        result = power(**{name: settings[name] for name in formula if name in settings})
        advice = Message("power-old-pilot" if stale else "power-no-pilot")
        return replace(result, notes=[advice, *earlier, *result.notes])

    if "human_sd" not in settings:
        settings["human_sd"] = _study_human_sd(study)
    receipts = read_receipts(study)
    spent, priced = spend(study, receipts), []
    rewritten = {receipt.essay for receipt in receipts if receipt.purpose == "rewrite"}
    if "cost_per_essay" not in options and rewritten:
        rewriting = spent.by_purpose.get("rewrite", 0) / len(rewritten)
        settings["extra_cost"] = settings.get("extra_cost", 0) + rewriting
        priced.append(Message("power-rewriting", cost=f"{rewriting:.3g} {spent.currency}"))
    try:
        result = pilot_power(**settings)
    except InputError as error:  # the calls that were left out may be the cause
        raise InputError(joined([error.message, *earlier], "line")) from None
    notes = [*result.notes, *earlier, *priced]
    piloted = {*result.contrasts["judge"], *result.contrasts["condition"]}
    if absent := [name for name in (*config.judges, *config.probes) if name not in piloted]:
        notes.append(Message("power-lacks", names=listed(absent)))
    if (result.curve["cost"] > (left := spent.cap - spent.total)).any():
        notes.append(Message("power-over-budget", left=f"{left:.2f} {spent.currency}"))
    return replace(result, currency=spent.currency, notes=notes)


def _study_human_sd(study: StudyFolder) -> float:
    """Before a freeze, the whole corpus says more of it than the pilot's few essays."""
    if freeze := study.freeze():
        check_human_sd(study)
        return freeze.human_sd
    return human_sd_of(study, list(study.sample().values()), reference_scores(study))[0]
