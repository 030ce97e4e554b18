"""A pilot in one step: make the variants of a few essays, and have the judges score them."""

from probe_stats.collect.llm.ledger import SILENT, Listener
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.score import Scored, dry_run, score
from probe_stats.study.setup.cost import scoring_cost
from probe_stats.study.variants.perturb import Request, forecast, make_variants


def pilot(study: StudyFolder, essays: int, listener: Listener = SILENT) -> Scored:
    make_variants(study, Request(essays=essays), listener).check_complete()
    return score(study, True, essays, listener)


def pilot_cost(study: StudyFolder, essays: int) -> float:
    ahead = forecast(study, Request(essays=essays))
    if ahead.scripted or ahead.rewrites:
        n = min(essays, len(study.sample()))
        return ahead.likely_cost + scoring_cost(study, n, n * len(study.config.conditions))
    return dry_run(study, True, essays).likely_cost
