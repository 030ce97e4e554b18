"""Steps that the app offers in one piece, where a terminal takes several commands or none."""

from dataclasses import astuple, replace

from pydantic import BaseModel

from probe_stats.collect.calls import digest
from probe_stats.collect.judges.client import Client
from probe_stats.collect.llm.ledger import Listener
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message, Stored, code_of
from probe_stats.core.outcome import Outcome
from probe_stats.study.corpus.freeze import expected_size, sample_size
from probe_stats.study.folder.calls import open_ledger
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.pilot_rows import current_pilot
from probe_stats.study.scoring.score import dry_run, score
from probe_stats.study.setup.cost import scoring_cost
from probe_stats.study.variants.perturb import Forecast, Request, forecast, make_variants
from probe_stats.study.variants.summary import summarise

_SIZE = "private/sample_size.json"
_ON_THE_PAGE = ("variants-failed", "variants-more-failed", "perturb-redo", "perturb-reserves")


class _SampleSize(BaseModel):
    basis: str
    said: Stored


def try_connection(study: StudyFolder, name: str, listener: Listener) -> Outcome:
    """Stops with the cause unless the model answers. The call is recorded and paid like any."""
    check_judges(study.config)
    if name not in (known := study.config.models):
        raise InputError("config-no-such-judge", name=quoted(name), known=listed(known))
    with open_ledger(study, listener) as ledger:
        Client(ledger, name, known[name]).preflight(study.config.scale)
    return Outcome([Message("setup-connected", name=name)])


def _make(study: StudyFolder, requests: list[Request], listener: Listener) -> tuple[int, Outcome]:
    """How many are usable. Why the others failed is on the page, which reads it from the study."""
    told = Outcome()
    wanted: list[tuple[str, str]] = []
    for request in requests:
        made = make_variants(study, request, listener)
        told, wanted = told + made.outcome(study), wanted + made.wanted
        if told.error:
            break
    rows = summarise(study, wanted)
    usable, failed = sum(row.usable for row in rows), sum(len(row.failed) for row in rows)
    counts = Message("setup-made", n=usable, total=len(wanted), failed=failed)
    notes = [note for note in told.notes if code_of(note) not in _ON_THE_PAGE]
    return usable, replace(told, said=[counts, *told.tables], notes=notes, next=[])


def pilot(study: StudyFolder, essays: int, listener: Listener) -> Outcome:
    """Make the variants of a few essays, the failed ones again, and have the judges score them."""
    usable, outcome = _make(study, [Request(redo=True, essays=essays)], listener)
    if usable and not outcome.error:
        outcome += score(study, True, essays, listener).outcome(study)
    if code_of(outcome.error) == "status-pilot-gaps" or not (usable or outcome.error):
        outcome += Outcome(error=Message("status-do-repilot"))
    return outcome


def pilot_cost(study: StudyFolder, essays: int) -> tuple[float, Outcome]:
    """What is made or scored already is not counted. It stops wherever `pilot` would."""
    check_judges(study.config, required=True)
    ahead = forecast(study := study.for_pilot(), Request(redo=True, essays=essays))
    if ahead.rewrites and not study.config.rewriter:
        raise InputError("perturb-no-rewriter")
    chosen = study.pilot_essays({*study.sample()}, essays)
    begun = chosen & {version.essay.essay for version in study.versions(approved_only=False)}
    cost = dry_run(study, True, len(begun)).likely_cost if begun else 0
    cost += scoring_cost(study, len(chosen - begun), ahead.scripted + ahead.rewrites)
    outcome = Outcome([Message("setup-pilot", n=len(chosen))])
    left = len(study.sample().keys() - chosen - study.piloted())
    if not study.freeze() and left < sample_size(study):
        outcome.notes.append(Message("setup-pilot-leaves", n=left))
    return cost + ahead.likely_cost, outcome


def size_from_pilot(study: StudyFolder, listener: Listener) -> Outcome:
    # These load the statistics.
    from probe_stats.effects.power.pilot_power import FEWEST_PILOT_PAIRS
    from probe_stats.study.register.power import study_power

    try:
        result = study_power(study, progress=lambda text: None)
    except InputError as error:
        if any("sd" in action.options for action in error.actions):  # which no page takes
            raise InputError("setup-power-few", n=FEWEST_PILOT_PAIRS) from None
        raise
    if result.curve.empty:  # the formula's guess, which says nothing of this pilot
        return Outcome(error=Message("setup-power-none"))
    needed = f"{result.n_required:,}" if result.n_required else "–"
    said = Message("setup-power", n=result.n, power=f"{result.power:.0%}", needed=needed)
    study.write_document(_SIZE, _SampleSize(basis=_basis(study), said=said))
    return Outcome([said, result.text()], result.notes)


def known_size(study: StudyFolder) -> str:
    """What `size_from_pilot` found, for as long as the pilot and the essays are the same."""
    found = study.read_document(_SIZE, _SampleSize)
    return found.said if found and found.basis == _basis(study) else ""


def _basis(study: StudyFolder) -> str:
    calls = [row.get("call") for row in current_pilot(study)[0]]
    scores = [essay.human_score for essay in study.essays().values()]
    return digest(calls, scores, expected_size(study), study.config.human_sd)


def _both_sets(study: StudyFolder, redo: bool) -> list[Request]:
    if study.freeze() is None:
        raise InputError("freeze-missing")
    has_b = study.config.rewriter and any(c.in_set_b for c in study.config.conditions.values())
    return [Request(prompt_set=name, redo=redo) for name in ("AB" if has_b else "A")]


def both_sets_cost(study: StudyFolder, redo: bool) -> tuple[float, Outcome]:
    ahead = (astuple(forecast(study, request)) for request in _both_sets(study, redo))
    whole = Forecast(*map(sum, zip(*ahead, strict=True)))
    if whole.rewrites and not (whole.scripted or study.config.rewriter):
        raise InputError("perturb-no-rewriter")
    return whole.likely_cost, whole.outcome(study)


def make_both_sets(study: StudyFolder, redo: bool, listener: Listener) -> Outcome:
    return _make(study, _both_sets(study, redo), listener)[1]
