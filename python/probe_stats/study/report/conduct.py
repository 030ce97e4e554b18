"""The sections on how the study ran."""

from probe_stats.core.output.parts import Section
from probe_stats.core.output.text import number
from probe_stats.effects.agreement.measures import GATE_MARGIN
from probe_stats.study.report import tables
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Words
from probe_stats.study.tables import CHECKLIST, GATE, LOST_CALLS, OUTCOMES


def _gate(found: Findings, say: Words) -> Section:
    if found.config.exploratory:
        return Section("gate", [say("report-gate-exploratory")])
    states = [say("report-gate-state", judge=j, state=s) for j, s in found.gate_states.items()]
    grid = say.table(GATE, found.rows("gate"))
    return Section("gate", [say("report-gate-lead", margin=GATE_MARGIN)], states, [grid])


def _checklist(found: Findings, say: Words) -> Section:
    rows, lead = found.rows("checklist"), [say("report-checklist-lead")]
    if found.reserves:
        lead.append(say("report-checklist-reserves", n=found.reserves))
    if not any(row["stage"] == "spot-check" for row in rows):
        lead.append(say("report-checklist-no-spot-check"))
    return Section("checklist", lead, grids=[say.table(CHECKLIST, rows)])


def _side_effects(found: Findings, say: Words) -> Section:
    grid = say.table(tables.side_effects(found.config.language), found.rows("side_effects"))
    return Section("side_effects", [say("report-side-effects-lead")], grids=[grid])


def _lost_calls(found: Findings, say: Words) -> Section:
    rows = found.rows("lost_calls")
    affected = {row["judge"] for row in rows if row["failed"] or row["not_sent"]}
    totals = {name: sum(row[name] for row in rows) for name in OUTCOMES}
    lead = say("report-lost-calls-some" if affected else "report-lost-calls-none", **totals)
    grid = say.table(LOST_CALLS, (row for row in rows if row["judge"] in affected))
    return Section("lost_calls", [lead], grids=[grid])


def _drift(found: Findings, say: Words) -> Section:
    grid = say.table(tables.DRIFT, found.rows("drift"))
    lead = say("report-drift-lead" if grid.rows else "report-drift-unchecked")
    return Section("drift", [lead], grids=[grid])


def _models(found: Findings, say: Words) -> Section:
    grid = say.table(tables.MODELS, found.rows("models"))
    return Section("models", [say("report-models-lead")], grids=[grid])


def _spend(found: Findings, say: Words) -> Section:
    rows, budget = found.rows("spend"), found.config.budget
    total = number(sum(row["cost"] for row in rows))
    lead = say("report-spend-lead", total=total, cap=budget.cap, currency=budget.currency)
    shared = [say("report-spend-shared")] if budget.shared_with else []
    if (unconfirmed := found.materials.unconfirmed) >= 0.005:
        shared.insert(0, say("report-spend-unconfirmed", n=number(unconfirmed)))
    return Section("spend", [lead, *shared], grids=[say.table(tables.SPEND, rows)])


def deviations(found: Findings, say: Words) -> Section:
    first, latest = found.registrations[0], found.registrations[-1]
    began = {"at": first.at[:10], "calls": first.calls_before}
    if found.config.exploratory:
        return Section("deviations", [say("probe-unregistered")])
    lead = [say("report-deviations-lead", **began, digest=latest.digest)]
    if latest.pilot_overlap:
        lead.append(say("report-deviations-pilot", n=len(latest.pilot_overlap)))
    rows = [
        row | {"reason": deviation.reason, "changes": deviation.changes}  # still translatable
        for deviation, row in zip(found.deviations, found.rows("deviations"), strict=True)
    ]
    if changes := [correction.reason for correction in found.corrected]:
        about = {"kind": "correction", "reason": say("report-deviations-correction")}
        rows.append({**about, "changes": changes, "at": None, "calls_before": None})
    if not rows:
        lead.append(say("report-deviations-none"))
    return Section("deviations", lead, grids=[say.table(tables.DEVIATIONS, rows)])


def _provenance(found: Findings, say: Words) -> Section:
    versions = [
        f"{name} {value}"
        for name, value in found.provenance.items()
        if isinstance(value, str) and name not in ("baseline", "bridge")
    ]
    software = say(
        "report-provenance-versions", versions=versions, bridge=found.provenance["bridge"]
    )
    lead = [say("report-provenance-lead"), software]
    if found.notes:
        lead.append(say("report-provenance-notes", n=len(found.notes)))
    return Section("provenance", lead)


QUALITY = (_gate, _checklist, _side_effects, _lost_calls, _drift)
RECORD = (_models, _spend, _provenance)
