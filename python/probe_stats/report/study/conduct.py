"""The sections on how the study ran, and the published results to set it beside."""

import tomllib
from collections.abc import Iterator

from probe_stats.report.study.findings import Findings
from probe_stats.report.study.words import Section, Words, joined, percent, percent_interval
from probe_stats.report.text import MISSING, number
from probe_stats.resources import DATA
from probe_stats.stats.agreement import GATE_MARGIN


def quality(found: Findings, say: Words) -> Iterator[Section]:
    for section in (_gate, _checklist, _side_effects, _lost_calls):
        yield section(found, say)


def record(found: Findings, say: Words) -> Iterator[Section]:
    for section in (_models, _spend, _deviations, _published, _provenance):
        yield section(found, say)


def _counts(text: str, table: str, say: Words) -> str:
    """A table's "name 3; other 1", translated."""
    pairs = (part.rpartition(" ") for part in text.split("; ") if part)
    return say.listed([f"{say.term(table, name)} {count}" for name, _, count in pairs]) or MISSING


def _gate(found: Findings, say: Words) -> Section:
    states = [
        say("gate.state", judge=judge, state=say.term("gate_state", state))
        for judge, state in found.gate_states.items()
    ]
    cells = [
        [
            row["judge"],
            row["at"][:10],
            *(number(row[name], 0) for name in ("attempt", "essay_set", "n_essays")),
            joined(number(row["qwk"], 3), row["ci_low"], row["ci_high"], 3),
            number(row["reference"] - GATE_MARGIN, 3),
            say.term(
                "gate_state",
                "passed" if row["passed"] else "failed" if row["finished"] else "unfinished",
            )
            + "*" * row["borderline"],
        ]
        for row in found.rows("gate")
    ]
    caption = say("gate.borderline") * any(row["borderline"] for row in found.rows("gate"))
    grid = say.grid("gate.header", cells, 2, caption)
    return Section("gate", [say("gate.lead", margin=GATE_MARGIN)], states, [grid])


def _checklist(found: Findings, say: Words) -> Section:
    rows = found.rows("checklist")
    cells = [
        [
            say.term("stage", row["stage"]),
            say.condition(row["condition"]),
            _counts(row["failed_items"], "item", say),
            f"{row['failed']}/{row['n']}",
            percent_interval(row["rate"], row["ci_low"], row["ci_high"]),
        ]
        for row in rows
    ]
    lead = [say("checklist.lead")]
    if "reviews" in found.model_made:
        lead.append(say("checklist.model_labelled"))
    if not any(row["stage"] == "spot-check" for row in rows):
        lead.append(say("checklist.no_spot_check"))
    return Section("checklist", lead, grids=[say.grid("checklist.header", cells, 3)])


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
    grid = say.grid(f"side_effects.header_{language}", cells, 2)
    return Section("side_effects", [say("side_effects.lead")], grids=[grid])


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
    lead = say("lost_calls.some" if affected else "lost_calls.none", **totals)
    return Section("lost_calls", [lead], grids=[say.grid("lost_calls.header", cells, 3)])


def _models(found: Findings, say: Words) -> Section:
    cells = [
        [
            say.term("purpose", row["purpose"]),
            row["judge"],
            row["provider"],
            "\n".join(dict.fromkeys([row["requested_model"], row["returned_model"]])) or MISSING,
            row["fingerprints"].replace("; ", "\n") or MISSING,
            " – ".join(dict.fromkeys([row["first_call"][:10], row["last_call"][:10]])),
            f"{row['calls']:,}",
        ]
        for row in found.rows("models")
    ]
    return Section("models", [say("models.lead")], grids=[say.grid("models.header", cells, 6)])


def _spend(found: Findings, say: Words) -> Section:
    rows, budget = found.rows("spend"), found.config.budget
    total = sum(row["cost"] for row in rows)
    cells = [[say.term("purpose", row["purpose"]), number(row["cost"])] for row in rows]
    lead = say("spend.lead", total=total, cap=budget.cap, currency=budget.currency)
    return Section("spend", [lead], grids=[say.grid("spend.header", cells)])


def _deviations(found: Findings, say: Words) -> Section:
    first, latest = found.registrations[0], found.registrations[-1]
    lead = [
        say("deviations.lead", at=first.at[:10], calls=first.calls_before, digest=latest.digest)
    ]
    if latest.pilot_overlap:
        lead.append(say("deviations.pilot", n=len(latest.pilot_overlap)))
    cells = [
        [
            row["at"][:10],
            say.term("deviation", row["kind"]),
            row["reason"],
            row["changes"].replace("; ", "\n") or MISSING,
            f"{row['calls_before']:,}",
        ]
        for row in found.rows("deviations")
    ]
    if found.corrected:
        change = say("deviations.methods", old=first.method, new=found.method)
        reason = say("deviations.correction")
        cells.append([MISSING, say("deviation.correction"), reason, change, MISSING])
    if not cells:
        lead.append(say("deviations.none"))
    return Section("deviations", lead, grids=[say.grid("deviations.header", cells, 4)])


def _published(found: Findings, say: Words) -> Section:
    results = tomllib.loads((DATA / "published.toml").read_text(encoding="utf-8"))["result"]
    cells = [[r["source"] + "†" * r.get("second_hand", False), r[say.language]] for r in results]
    return Section(
        "published",
        [say("published.lead")],
        grids=[say.grid("published.header", cells, 2)],
        notes=[say("published.second_hand")],
    )


def _provenance(found: Findings, say: Words) -> Section:
    versions = [
        f"{name} {value}"
        for name, value in found.provenance.items()
        if isinstance(value, str) and name != "baseline"
    ]
    lead = [say("provenance.lead"), say("provenance.versions", versions=", ".join(versions))]
    if found.sources:
        lead.insert(0, say("provenance.sources", sources=say.listed(found.sources)))
    if found.notes:
        lead.append(say("provenance.notes", n=len(found.notes)))
    return Section("provenance", lead)
