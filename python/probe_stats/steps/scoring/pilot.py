"""A pilot in one step: make the variants of a few essays, and have the judges score them."""

from probe_stats.llm.ledger import SILENT, Listener
from probe_stats.steps.scoring.score import Scored, dry_run, score
from probe_stats.steps.setup.cost import scoring_cost
from probe_stats.steps.variants.perturb import Request, forecast, make_variants
from probe_stats.study.folder import StudyFolder


def pilot(study: StudyFolder, essays: int, listener: Listener = SILENT) -> Scored:
    make_variants(study, Request(essays=essays), listener).check_complete()
    return score(study, True, essays, listener)


def pilot_cost(study: StudyFolder, essays: int) -> float:
    ahead = forecast(study, Request(essays=essays))
    if ahead.scripted or ahead.rewrites:
        n = min(essays, len(study.sample()))
        return ahead.likely_cost + scoring_cost(study, n, n * len(study.config.conditions))
    return sum(e.likely_cost for e in dry_run(study, True, essays).estimates.values())
