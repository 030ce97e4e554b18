"""The verdicts: in a sentence each on the first page, and in tables with their figures."""

from collections.abc import Iterator

from probe_stats.core.checks import DISAGREE
from probe_stats.core.output.parts import Grid, Section
from probe_stats.core.output.table import Column, Row, Table
from probe_stats.core.output.text import number
from probe_stats.effects.fit.tables import shown_verdict, verdict_unit
from probe_stats.effects.verdicts.rules import FEWEST_FOR_ROBUSTNESS, NOT_TESTED
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Words, bracketed, percent

_PER_CONDITION = ("equivalence", "robustness")


def hypotheses(found: Findings, say: Words) -> Section:
    """H1 and H2, for the judge that the first page describes."""
    if found.pairwise:
        return Section("hypotheses", [say("report-verdicts-pairwise")])
    claims = say.claims()
    points = [
        say(
            "report-hypotheses-point",
            claim=_label(found, row, say),
            states=claims[row["claim"]][3],
            verdict=say.joined(_verdict(found, row, say), "semicolon"),
        )
        for row in found.rows("hypotheses")
        if row["judge"] == found.judges[0] and row["claim"] not in _PER_CONDITION
    ]
    lead = [say("report-verdicts-amended")] if _is_amended(found) else []
    return Section("hypotheses", lead, points)


def verdicts(found: Findings, say: Words) -> Section:
    if found.pairwise:
        return Section("verdicts", [say("report-verdicts-pairwise")])
    rows = [r for judge in found.judges for r in found.rows("hypotheses") if r["judge"] == judge]
    groups = {"hypotheses": [row for row in rows if row["claim"] not in _PER_CONDITION]}
    groups |= {claim: [row for row in rows if row["claim"] == claim] for claim in _PER_CONDITION}
    rules = "report-verdicts-amended" if _is_amended(found) else "report-verdicts-registered"
    lead = [
        say("probe-unregistered" if found.config.exploratory else rules),
        say("report-verdicts-lead"),
    ]
    grids = [_grid(found, name, own, say) for name, own in groups.items()]
    return Section("verdicts", [say.joined(lead, "space")], grids=grids)


def _is_amended(found: Findings) -> bool:
    history = found.registrations
    return bool(history[0].calls_before) or any(r.calls_before and r.changes_rules for r in history)


def _grid(found: Findings, name: str, rows: list[Row], say: Words) -> Grid:
    def shown(row: Row) -> Row:
        claim, verdict = _label(found, row, say), "\n".join(_verdict(found, row, say))
        return row | {"claim": claim, "verdict": verdict} | _figures(row, found.digits)

    first = ("judge", "condition" if name in _PER_CONDITION else "claim", "verdict")
    figures = [Column("n_essays", ".0f"), Column("estimate", ">"), Column("threshold", ">")]
    table, claims = Table(name, [*map(Column, first), *figures], area="report"), say.claims()
    rules = [
        say("report-verdicts-rule", claim=claims[c][0], quantity=claims[c][1], rule=claims[c][2])
        for c in dict.fromkeys(row["claim"] for row in rows)
    ]
    caption = [say(f"report-verdicts-caption-{name}", fewest=FEWEST_FOR_ROBUSTNESS), *rules]
    title = say(f"report-verdicts-table-{name}")
    return say.table(table, map(shown, rows), title=title, note=say.joined(caption, "line"))


def _figures(row: Row, digits: int) -> Row:
    """In the unit that decides the claim."""
    if row["verdict"] == NOT_TESTED:
        return dict.fromkeys(["n_essays", "estimate", "threshold"])
    suffix, unit = verdict_unit(row)
    places, low, high = 2 if unit else digits, row["ci_low" + suffix], row["ci_high" + suffix]
    estimate = bracketed(number(row["estimate" + suffix], places, sign=True), low, high, places)
    return {
        "estimate": estimate + "*" * (row["interval"] == "sparse") + unit,
        "threshold": number(row["threshold" + suffix], places) + unit,
    }


def _label(found: Findings, row: Row, say: Words) -> str:
    """Among several doses of a kind, the claim's name does not say which one was tested."""
    name, conditions = say.claims()[row["claim"]][0], found.config.conditions
    tested = [row["condition"]] if row["condition"] in conditions else row["condition"].split(" + ")
    kinds = [own.name for own in conditions.values()]
    if {*tested} <= {*conditions} and any(kinds.count(conditions[c].name) > 1 for c in tested):
        return say.labelled(name, say.joined(map(say.condition, tested)))
    return name


def _verdict(found: Findings, row: Row, say: Words) -> Iterator[str]:
    """The verdict, then why."""
    verdict, margin = shown_verdict(row), found.config.hypotheses.equivalence_margin
    if row["claim"] == "equivalence" and verdict != NOT_TESTED:
        yield say("report-verdicts-bias", verdict=row["verdict"], margin=margin)
    else:
        yield say.term("verdict", verdict)
    if row["reason"]:
        yield say.term("reason", row["reason"])
    for caveat in (row["caveat"], DISAGREE * (row["check"] == DISAGREE)):
        if caveat not in ("", "sparse", "skewed"):  # the star marks those two
            share = percent(row["share_at_limit"])
            yield say(f"report-caveat-{caveat}", share=share)
