"""The sections on how the study ran."""

from probe_stats.core.messages import words
from probe_stats.core.output.parts import Section
from probe_stats.core.output.text import MISSING, is_absent, number
from probe_stats.effects.agreement.measures import GATE_MARGIN
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Words, bracketed, percent, percent_interval


def _counts(text: str, kind: str, say: Words) -> str:
    """A table's "name 3; other 1", translated."""
    pairs = (part.rpartition(" ") for part in text.split("; ") if part)
    counted = (say("report-name-own", label=say.term(kind, word), name=n) for word, _, n in pairs)
    return say.joined(counted) or MISSING


def _gate(found: Findings, say: Words) -> Section:
    states = [
        say("report-gate-state", judge=judge, state=state)
        for judge, state in found.gate_states.items()
    ]
    cells = [
        [
            row["judge"],
            row["at"][:10],
            *(number(row[name], 0) for name in ("attempt", "essay_set", "n_essays")),
            bracketed(number(row["qwk"], 3), row["ci_low"], row["ci_high"], 3),
            number(row["reference"] - GATE_MARGIN, 3),
            say.term(
                "result",
                "passed" if row["passed"] else "failed" if row["finished"] else "unfinished",
            )
            + "*" * row["borderline"],
        ]
        for row in found.rows("gate")
    ]
    caption = say("report-gate-borderline") * any(row["borderline"] for row in found.rows("gate"))
    grid = say.grid("report-gate-header", cells, 2, caption)
    return Section("gate", [say("report-gate-lead", margin=GATE_MARGIN)], states, [grid])


def _checklist(found: Findings, say: Words) -> Section:
    rows = found.rows("checklist")
    cells = [
        [
            say(f"report-stage-{row['stage']}"),
            say.condition(row["condition"]),
            _counts(row["failed_items"], "item", say),
            number(row["n"], 0),
            number(row["failed"], 0),
            percent_interval(row["rate"], row["ci_low"], row["ci_high"]),
        ]
        for row in rows
    ]
    lead = [say("report-checklist-lead")]
    if found.reserves:
        lead.append(say("report-checklist-reserves", n=found.reserves))
    if "reviews" in found.model_made:
        lead.append(say("report-checklist-model-labelled"))
    if not any(row["stage"] == "spot-check" for row in rows):
        lead.append(say("report-checklist-no-spot-check"))
    return Section("checklist", lead, grids=[say.grid("report-checklist-header", cells, 3)])


def _side_effects(found: Findings, say: Words) -> Section:
    language = found.config.language
    features = ("idiom", "connective") if language == "zh" else ("connective",)
    cells = [
        [
            say.condition(row["condition"]),
            _counts(row["methods"], "method", say),
            f"{row['length_before']:.0f} → {row['length_after']:.0f}",
            percent(row["length_after"] / max(row["length_before"], 1)),
            *(
                f"{row[f'{f}_density_before']:.2f} → {row[f'{f}_density_after']:.2f}"
                for f in features
            ),
            number(row["typo_count_after"], 1),
        ]
        for row in found.rows("side_effects")
    ]
    grid = say.grid(f"report-side-effects-header-{language}", cells, 2)
    return Section("side_effects", [say("report-side-effects-lead")], grids=[grid])


def _lost_calls(found: Findings, say: Words) -> Section:
    rows = found.rows("lost_calls")
    affected = {row["judge"] for row in rows if row["failed"] or row["not_sent"]}
    totals = {name: sum(row[name] for row in rows) for name in ("answered", "failed", "not_sent")}
    cells = [
        [
            row["judge"],
            say.condition(row["condition"]),
            _counts(row["causes"], "failure", say),
            *(f"{row[name]:,}" for name in totals),
            percent(1 - row["answered"] / sum(row[name] for name in totals)),
        ]
        for row in rows
        if row["judge"] in affected
    ]
    lead = say("report-lost-calls-some" if affected else "report-lost-calls-none", **totals)
    return Section("lost_calls", [lead], grids=[say.grid("report-lost-calls-header", cells, 3)])


def _drift(found: Findings, say: Words) -> Section:
    cells = [
        [
            row["judge"],
            say(f"drift-{row['moment']}", run=row["run"]),
            row["at"][:16].replace("T", " "),
            say(
                "report-drift-first"
                if is_absent(row["p_value"])
                else f"report-drift-{'yes' if row['drift'] else 'no'}"
            ),
            str(row["n_texts"]),
            number(row["shift"], sign=True),
            MISSING if is_absent(row["p_value"]) else f"{row['p_value']:.2g}",
        ]
        for row in found.rows("drift")
    ]
    lead = say("report-drift-lead" if cells else "report-drift-unchecked")
    return Section("drift", [lead], grids=[say.grid("report-drift-header", cells, 4)])


def _models(found: Findings, say: Words) -> Section:
    cells = [
        [
            say(f"report-purpose-{row['purpose']}"),
            row["judge"],
            row["provider"],
            "\n".join(dict.fromkeys([row["requested_model"], row["returned_model"]])) or MISSING,
            row["fingerprints"].replace("; ", "\n") or MISSING,
            " – ".join(dict.fromkeys([row["first_call"][:10], row["last_call"][:10]])),
            f"{row['calls']:,}",
        ]
        for row in found.rows("models")
    ]
    return Section(
        "models", [say("report-models-lead")], grids=[say.grid("report-models-header", cells, 6)]
    )


def _spend(found: Findings, say: Words) -> Section:
    rows, budget = found.rows("spend"), found.config.budget
    total = sum(row["cost"] for row in rows)
    cells = [[say(f"report-purpose-{row['purpose']}"), number(row["cost"])] for row in rows]
    lead = say("report-spend-lead", total=number(total), cap=budget.cap, currency=budget.currency)
    shared = [say("report-spend-shared")] if budget.shared_with else []
    return Section("spend", [lead, *shared], grids=[say.grid("report-spend-header", cells)])


def deviations(found: Findings, say: Words) -> Section:
    first, latest = found.registrations[0], found.registrations[-1]
    lead = [
        say(
            "report-deviations-lead",
            at=first.at[:10],
            calls=first.calls_before,
            digest=latest.digest,
        )
    ]
    if latest.pilot_overlap:
        lead.append(say("report-deviations-pilot", n=len(latest.pilot_overlap)))
    cells = [
        [
            deviation.at[:10],
            say(f"report-deviation-{deviation.kind}"),
            words(deviation.reason, say.language),
            say.joined(deviation.changes, "line") or MISSING,
            f"{row['calls_before']:,}",
        ]
        for deviation, row in zip(found.deviations, found.rows("deviations"), strict=True)
    ]
    if found.corrected:
        change = say.joined([correction.reason for correction in found.corrected], "line")
        reason = say("report-deviations-correction")
        cells.append([MISSING, say("report-deviation-correction"), reason, change, MISSING])
    if not cells:
        lead.append(say("report-deviations-none"))
    return Section("deviations", lead, grids=[say.grid("report-deviations-header", cells, 4)])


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
