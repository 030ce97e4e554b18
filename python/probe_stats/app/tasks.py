"""The long steps. Each runs in a job's process, and one that pays is quoted first."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probe_stats.app.jobs import Outcome
from probe_stats.app.uploads import Sent
from probe_stats.collect.llm.ledger import Listener
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message, code_of
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring import score as scoring
from probe_stats.study.scoring.calling import DryRun
from probe_stats.study.scoring.gate import gate, gate_dry_run, kept_asap
from probe_stats.study.scoring.pilot import pilot, pilot_cost
from probe_stats.study.setup.connection import try_connection
from probe_stats.study.variants.perturb import Request, forecast, make_variants


@dataclass(frozen=True)
class Quote:
    likely_cost: float
    lines: list[str]


@dataclass(frozen=True)
class LongStep:
    work: Callable[..., Outcome]  # of the study, a listener and the options
    options: Callable[[Sent], dict[str, Any]] = lambda sent: {}
    quote: Callable[..., Quote] | None = None  # of the study and the options
    pays: bool = True


def run(name: str, options: dict[str, Any], root: Path, listener: Listener) -> Outcome:
    return LONG_STEPS[name].work(StudyFolder(root), listener, **options)


def run_demo(language: str, root: Path, listener: Listener) -> Outcome:
    from probe_stats.study.demo import demo

    demo(root, language, listener)
    return Outcome([Message("app-demo-done")])


def _test(study: StudyFolder, listener: Listener, name: str) -> Outcome:
    try_connection(study, name, listener)
    return Outcome([Message("app-connected", name=name)])


def _quoted(dry: DryRun) -> Quote:
    lines: list[str] = [
        Message(
            "app-quote-judge",
            judge=judge,
            calls=f"{own.calls:,}",
            likely=f"{own.likely_cost:.2f}",
            most=f"{own.most_cost:.2f}",
            currency=dry.spend.currency,
        )
        for judge, own in dry.estimates.items()
    ]
    lines = lines or [Message("app-quote-none")]
    return Quote(sum(own.likely_cost for own in dry.estimates.values()), lines + dry.notes)


def _asap(study: StudyFolder) -> Path:
    if (path := kept_asap(study)) is None:
        raise InputError("app-no-asap")
    return path


def _gate(study: StudyFolder, listener: Listener, development: bool) -> Outcome:
    attempts = gate(study, _asap(study), development, (), listener).attempts
    said: list[str] = [Message("gate-remarks", judge=a.judge, remarks=a.reason) for a in attempts]
    if not development and not all(attempt.passed for attempt in attempts):
        return Outcome(error=Message("gate-advice"), notes=said)
    if development and attempts:
        return Outcome([Message("app-trial-done")])
    return Outcome(said or [Message("gate-not-applicable")])


def _scored(scored: scoring.Scored) -> Outcome:
    done, failed = (f"{n:,}" for n in (scored.tally.done, scored.tally.failed))
    steady = [line for line in scored.drift if code_of(line) == "drift-none"]
    said = [Message("run-scored", n=done, failed=failed), *steady, *scored.awaited]
    return Outcome(said, [line for line in scored.drift if line not in steady] + scored.notes)


def _power(study: StudyFolder, listener: Listener) -> Outcome:
    from probe_stats.study.register.power import study_power

    result = study_power(study, progress=lambda text: None)
    if result.curve.empty:  # the formula's guess, which says nothing of this pilot
        return Outcome(error=Message("app-power-none"))
    needed = f"{result.n_required:,}" if result.n_required else "–"
    said = Message("app-power", n=result.n, power=f"{result.power:.0%}", needed=needed)
    return Outcome([said], result.notes, details=result.text())


def _requests(study: StudyFolder, redo: bool) -> list[Request]:
    if study.freeze() is None:
        raise InputError("freeze-missing")
    has_b = study.config.rewriter and any(c.in_set_b for c in study.config.conditions.values())
    return [Request(prompt_set=name, redo=redo) for name in ("AB" if has_b else "A")]


def _quote_variants(study: StudyFolder, redo: bool) -> Quote:
    ahead = [forecast(study, request) for request in _requests(study, redo)]
    scripted, rewrites = sum(a.scripted for a in ahead), sum(a.rewrites for a in ahead)
    lines: list[str] = [Message("perturb-forecast", scripted=scripted, rewrites=rewrites)]
    return Quote(
        sum(a.likely_cost for a in ahead), lines + [Message("app-retries")] * (rewrites > 0)
    )


def _variants(study: StudyFolder, listener: Listener, redo: bool) -> Outcome:
    said: list[str] = []
    for request in _requests(study, redo):
        (result := make_variants(study, request, listener)).check_complete()
        counts = {"n": f"{len(result.made):,}", "failed": result.failed}
        said.append(Message("run-made", set=request.prompt_set, **counts))
    return Outcome(said)


def _analyze(study: StudyFolder, listener: Listener, language: str) -> Outcome:
    from probe_stats.study.results.analyze import analyze

    found = analyze(study, language, listener).findings
    error = Message("analyze-disagree") if found.disagree else ""
    return Outcome([Message("app-report-done")], error=error)


def _bundle(study: StudyFolder, listener: Listener, language: str, authors: list[str]) -> Outcome:
    from probe_stats.study.bundle.bundle import bundle

    packed = bundle(study, None, language, listener, authors)
    counts = {name: f"{getattr(packed, name):,}" for name in ("files", "withheld", "essays")}
    said = Message("bundle-wrote", path=packed.path.name, sha256=packed.sha256, **counts)
    error = Message("analyze-disagree") if packed.findings.disagree else ""
    return Outcome([said], [Message("bundle-licence")], error)


def _language(sent: Sent) -> dict[str, Any]:
    return {"language": "en" if sent.text("language") == "en" else "zh"}


LONG_STEPS = {
    # Its button says that it costs a fraction of a cent.
    "test": LongStep(_test, lambda sent: {"name": sent.text("name")}),
    "gate": LongStep(
        _gate,
        lambda sent: {"development": sent.ticked("development")},
        lambda study, development: _quoted(gate_dry_run(study, _asap(study), development)),
    ),
    "pilot": LongStep(
        lambda study, listener, n: _scored(pilot(study, n, listener)),
        lambda sent: {"n": sent.count("n")},
        lambda study, n: Quote(pilot_cost(study, n), [Message("app-quote-pilot", n=n)]),
    ),
    "power": LongStep(_power, pays=False),
    "variants": LongStep(_variants, lambda sent: {"redo": sent.ticked("redo")}, _quote_variants),
    "score": LongStep(
        lambda study, listener: _scored(scoring.score(study, listener=listener)),
        quote=lambda study: _quoted(scoring.dry_run(study)),
    ),
    "analyze": LongStep(_analyze, _language, pays=False),
    "bundle": LongStep(
        _bundle, lambda sent: _language(sent) | {"authors": sent.lines("authors")}, pays=False
    ),
}
