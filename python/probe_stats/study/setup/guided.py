"""Steps that the app offers in one piece, where a terminal takes several commands or none."""

from dataclasses import astuple

from probe_stats.collect.judges.client import Client
from probe_stats.collect.llm.ledger import Listener
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.outcome import Outcome
from probe_stats.study.folder.calls import open_ledger
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.score import Scored, dry_run, score
from probe_stats.study.setup.cost import scoring_cost
from probe_stats.study.setup.settings import models
from probe_stats.study.variants.perturb import Forecast, Request, forecast, make_variants


def try_connection(study: StudyFolder, name: str, listener: Listener) -> Outcome:
    """Stops with the cause unless the model answers. The call is recorded and paid like any."""
    check_judges(study.config)
    if name not in (known := models(study.config)):
        raise InputError("config-no-such-judge", name=quoted(name), known=listed(known))
    with open_ledger(study, listener) as ledger:
        Client(ledger, name, known[name]).preflight(study.config.scale)
    return Outcome([Message("setup-connected", name=name)])


def pilot(study: StudyFolder, essays: int, listener: Listener) -> Scored:
    """Make the variants of a few essays, and have the judges score them."""
    make_variants(study, Request(essays=essays), listener).check_complete()
    return score(study, True, essays, listener)


def pilot_cost(study: StudyFolder, essays: int) -> tuple[float, Outcome]:
    ahead = forecast(study, Request(essays=essays))
    if ahead.scripted or ahead.rewrites:
        n = min(essays, len(study.sample()))
        cost = ahead.likely_cost + scoring_cost(study, n, n * len(study.config.conditions))
    else:
        cost = dry_run(study, True, essays).likely_cost
    return cost, Outcome([Message("setup-pilot", n=essays)])


def size_from_pilot(study: StudyFolder, listener: Listener) -> Outcome:
    from probe_stats.study.register.power import study_power  # loads the statistics

    result = study_power(study, progress=lambda text: None)
    if result.curve.empty:  # the formula's guess, which says nothing of this pilot
        return Outcome(error=Message("setup-power-none"))
    needed = f"{result.n_required:,}" if result.n_required else "–"
    said = Message("setup-power", n=result.n, power=f"{result.power:.0%}", needed=needed)
    return Outcome([said, result.text()], result.notes)


def _both_sets(study: StudyFolder, redo: bool) -> list[Request]:
    if study.freeze() is None:
        raise InputError("freeze-missing")
    has_b = study.config.rewriter and any(c.in_set_b for c in study.config.conditions.values())
    return [Request(prompt_set=name, redo=redo) for name in ("AB" if has_b else "A")]


def both_sets_cost(study: StudyFolder, redo: bool) -> tuple[float, Outcome]:
    ahead = (astuple(forecast(study, request)) for request in _both_sets(study, redo))
    whole = Forecast(*map(sum, zip(*ahead, strict=True)))
    return whole.likely_cost, whole.outcome(study)


def make_both_sets(study: StudyFolder, redo: bool, listener: Listener) -> Outcome:
    outcome = Outcome()
    for request in _both_sets(study, redo):
        outcome += make_variants(study, request, listener).outcome(study)
        if outcome.error:
            break
    return outcome
