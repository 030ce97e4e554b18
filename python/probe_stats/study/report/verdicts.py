"""The verdicts: in a sentence each on the first page, and in tables with their figures."""

from functools import partial

from probe_stats.core.checks import DISAGREE
from probe_stats.core.output.parts import Section
from probe_stats.core.output.table import Row
from probe_stats.effects.fit.tables import shown_verdict, verdict_reason, verdicts_view
from probe_stats.effects.verdicts.rules import FEWEST_FOR_ROBUSTNESS
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Words

_PER_CONDITION = ("equivalence", "robustness")


def hypotheses(found: Findings, say: Words) -> Section:
    """H1 and H2, for the judge that the first page describes."""
    if found.pairwise:
        return Section("hypotheses", [say("report-verdicts-pairwise")])

    def point(row: Row) -> str:
        disagree = say("report-caveat-disagree") if row["check"] == DISAGREE else ""
        verdict = [say("fit-word", word=shown_verdict(row)), verdict_reason(row), disagree]
        return say(
            "report-hypotheses-point",
            claim=_label(found, say, row),
            states=say.claims()[row["claim"]][3],
            verdict=say.joined(verdict, "semicolon"),
        )

    rows = (row for row in found.rows("hypotheses") if row["judge"] == found.judges[0])
    points = [point(row) for row in rows if row["claim"] not in _PER_CONDITION]
    lead = [say("report-verdicts-amended")] if _is_amended(found) else []
    return Section("hypotheses", lead, points)


def verdicts(found: Findings, say: Words) -> Section:
    if found.pairwise:
        return Section("verdicts", [say("report-verdicts-pairwise")])
    rules = "report-verdicts-amended" if _is_amended(found) else "report-verdicts-registered"
    rules = "probe-unregistered" if found.config.exploratory else rules
    section = Section("verdicts", [say.joined([say(rules), say("report-verdicts-lead")], "space")])
    claims, groups = say.claims(), dict[str, list[Row]]()
    for row in (r for own in found.judges for r in found.rows("hypotheses") if r["judge"] == own):
        name = row["claim"] if row["claim"] in _PER_CONDITION else "hypotheses"
        groups.setdefault(name, []).append(row | {"judge": say.judge(row["judge"])})
    for name, rows in groups.items():
        caption = [say(f"report-verdicts-caption-{name}", fewest=FEWEST_FOR_ROBUSTNESS)]
        for label, quantity, rule, *_ in (claims[c] for c in {row["claim"]: 0 for row in rows}):
            caption.append(say("report-verdicts-rule", claim=label, quantity=quantity, rule=rule))
        title, label_of = say(f"report-verdicts-table-{name}"), partial(_label, found, say)
        view = verdicts_view(rows, label_of, caption, title=title, digits=found.digits)
        section.grids.append(grid := say.grid(view))
        if not grid.rows:  # nothing was tested, and only the reasons are left
            section.notes.extend(grid.caption.splitlines()[len(caption) :])
    return section


def _is_amended(found: Findings) -> bool:
    history = found.registrations
    return bool(history[0].calls_before) or any(r.calls_before and r.changes_rules for r in history)


def _label(found: Findings, say: Words, row: Row) -> str:
    """With its conditions, unless the claim's name says which they are."""
    name, conditions = say.claims()[row["claim"]][0], found.config.conditions
    if row["claim"] in _PER_CONDITION and row["condition"]:
        return say.labelled(name, say.condition(row["condition"]))
    tested = [row["condition"]] if row["condition"] in conditions else row["condition"].split(" + ")
    kinds = [own.name for own in conditions.values()]
    if {*tested} <= {*conditions} and any(kinds.count(conditions[c].name) > 1 for c in tested):
        return say.labelled(name, say.joined(map(say.condition, tested)))
    return name
