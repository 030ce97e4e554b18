"""Hold each recorded result of the gate against its raw replies and ASAP's human scores."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from probe_stats.collect.calls import READER, Receipt, as_read, deciding
from probe_stats.collect.judges.parse import reparse
from probe_stats.collect.records import Essay, is_withheld, text_hash
from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message
from probe_stats.effects.agreement.measures import Agreement, decide_gate, measure_agreement
from probe_stats.study.bundle.corrections import Corrected, Refit, corrections_since
from probe_stats.study.bundle.withholding import gate_texts
from probe_stats.study.corpus.entries import ASAP_SCALES
from probe_stats.study.folder.calls import reading_log
from probe_stats.study.folder.registration import registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.asap import REFERENCES, draw, reference_qwk
from probe_stats.study.scoring.gate_state import Attempt, attempts, gate_log
from probe_stats.study.scoring.slots import slots_for

_FILE = "gate.jsonl"
_FIGURES = ("qwk", "ci_low", "ci_high", "correlation", "smd")


@dataclass(frozen=True)
class GateCheck:
    """One finished attempt on the held-out essays, numbered as in gate.csv."""

    judge: str
    attempt: int
    state: Literal["ok", "differs", "not checked"]
    published_qwk: float | None
    recomputed_qwk: float | None
    reason: str  # why it is not checked
    corrections: list[Corrected]


def verify_gate(
    study: StudyFolder, asap: Mapping[int, list[Essay]]
) -> tuple[list[GateCheck], list[str]]:
    """Each attempt's state, and the differences. `asap` has the essays of the sets at hand.

    What needs no human score is compared in any case.
    """
    finished = {a.id: a for a in gate_log(study) if a.split == "held-out" and a.finished}
    calls = list(study.receipt_log)
    lowered = _unregistered_passes(study, list(finished.values()), calls)
    tries: Counter[str] = Counter()
    checks: list[GateCheck] = []
    problems: list[str] = []
    for last in attempts(study):
        attempt = finished.get(last.id, last)
        tries[attempt.judge] += 1
        if attempt.essay_set not in ASAP_SCALES or (attempt.passed and not attempt.finished):
            raise InputError("verify-damaged", file=_FILE)
        if not attempt.finished:
            continue
        fresh, why = _recomputed(study, attempt, calls, asap.get(attempt.essay_set, []))
        if attempt.id in lowered:
            fresh["reference"] = lowered[attempt.id]
        judge, n, since = attempt.judge, tries[attempt.judge], corrections_since(attempt.method)
        found, corrected, refit = [], [], Refit({"n_essays": str(attempt.n_essays)}, {})
        for name, was, now in _differences(attempt, fresh):
            if reasons := [c.name for c in since if not why and c.explains(_FILE, name, refit)]:
                corrected.append(Corrected(_FILE, f"{judge} / {n}", name, was, now, reasons))
            else:
                cell = {"field": name, "was": was, "now": now}
                found.append(Message("verify-gate-differs", judge=judge, attempt=n, **cell))
        state: Any = "differs" if found else "not checked" if why else "ok"
        qwk = None if why else fresh["qwk"]
        checks.append(GateCheck(judge, n, state, attempt.qwk, qwk, why, corrected))
        problems += found
    return checks, problems


def _unregistered_passes(
    study: StudyFolder, finished: Sequence[Attempt], calls: Sequence[Receipt]
) -> dict[str, float]:
    """The registered reference, by id of each pass that cannot have let its judge score.

    `score` needs a pass against a registered reference, so a judge that has scored must have one.
    """
    terms = (made.design.settings for made in registrations(study))
    known = [t.get("gate.reference") or REFERENCES.get(t.get("gate.essay_set", 0)) for t in terms]
    scored = {call.judge for call in calls if call.purpose == "score" and not call.variant_position}
    passes = [attempt for attempt in finished if attempt.passed and attempt.judge in scored]
    cleared = {attempt.judge for attempt in passes if attempt.reference in known}
    return {a.id: reference_qwk(study.config.gate) for a in passes if a.judge not in cleared}


def _recomputed(
    study: StudyFolder, attempt: Attempt, receipts: Sequence[Receipt], asap: list[Essay]
) -> tuple[dict[str, Any], str]:
    """The attempt's fields as far as they can be worked out, and what stood in the way."""
    texts = gate_texts(call for call in receipts if call.essay in attempt.essays)
    slots = slots_for(study, texts, "gate", attempt.judge, attempt.setup)
    keys = {("gate", slot.key, slot.version.essay.essay) for slot in slots}
    own = [call for call in receipts if (call.purpose, call.key, call.essay) in keys]
    readings = list(reading_log(study))
    # A later run may have asked again, and a later reader may have read a reply anew.
    then = as_read(
        (call for call in own if call.at <= attempt.at), (r for r in readings if r.at <= attempt.at)
    )
    results = [_result(study, attempt, calls, asap) for calls in (then, as_read(own, readings))]
    # The second serves where a computer's clock was set back during the run.
    complete = [result for result in results if "n_essays" in result[0]] or results[1:]
    return min(complete, key=lambda result: len(list(_differences(attempt, result[0]))))


def _result(
    study: StudyFolder, attempt: Attempt, receipts: Sequence[Receipt], asap: list[Essay]
) -> tuple[dict[str, Any], str]:
    total = len(attempt.essays)
    figures = {name: getattr(attempt, name) for name in _FIGURES}
    published = Agreement(attempt.n_essays, total - attempt.n_essays, **figures)
    fresh = _decision(published, attempt)
    found = {call.essay: call for call in deciding(receipts).values()}
    if absent := total - len(found):
        return fresh, Message("verify-gate-no-replies", n=absent, total=total)
    calls = [found[name] for name in attempt.essays]
    scores: list[Any] = [
        reparse(c) if c.settled and c.reader == READER and not is_withheld(c.body) else c.score
        for c in calls
    ]
    fresh["n_essays"] = sum(score is not None for score in scores)
    fresh["failures"] = dict(Counter(call.failure for call in calls if call.failure))
    if not asap:
        return fresh, Message("verify-gate-no-asap")
    human = {(essay.essay, text_hash(essay.text)): essay.human_score for essay in asap}
    if lacking := sum((call.essay, call.text_hash) not in human for call in calls):
        return fresh, Message("verify-gate-other-file", n=lacking, total=total)

    scale = ASAP_SCALES[attempt.essay_set]
    marks = [human[call.essay, call.text_hash] for call in calls]
    agreement = measure_agreement(marks, scores, scale.ends)
    fresh |= {name: getattr(agreement, name) for name in _FIGURES} | _decision(agreement, attempt)
    return fresh, "" if _is_the_draw(attempt, asap) else Message("verify-gate-other-sample")


def _is_the_draw(attempt: Attempt, asap: list[Essay]) -> bool:
    try:
        return [e.essay for e in draw(asap, attempt.split, len(attempt.essays))] == attempt.essays
    except InputError:  # too few of the file's essays are held out
        return False


def _decision(agreement: Agreement, attempt: Attempt) -> dict[str, Any]:
    decision = decide_gate(agreement, attempt.reference)
    return {"passed": decision.passed, "borderline": decision.borderline}


def _differences(attempt: Attempt, fresh: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    for name, now in fresh.items():
        was = getattr(attempt, name)
        numbers = isinstance(was, float) and isinstance(now, float)
        if not (math.isclose(was, now, abs_tol=1e-9) if numbers else was == now):
            yield name, _shown(was), _shown(now)


def _shown(value: object) -> str:
    if value is None:
        return Message("verify-empty")
    return f"{value:.10g}" if isinstance(value, float) else str(value)
