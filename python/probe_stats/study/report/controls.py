"""For the first page: whether each judge noticed the controls."""

from collections.abc import Iterator

from probe_stats.core.output.text import number
from probe_stats.effects.fit.tables import digits_for
from probe_stats.effects.verdicts.controls import passes
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Row, Words, bracketed, percent_interval


def control_sentences(found: Findings, say: Words) -> Iterator[str]:
    controls = found.config.controls
    margin = found.config.hypotheses.equivalence_margin * found.freeze.human_sd
    for judge in found.config.judges:
        own = {row["condition"]: row for row in found.rows("effects") if row["judge"] == judge}
        results = [
            (control.kind, passes(control.kind, own[name], margin), _figure(found, own[name]))
            for name, control in controls.items()
            if name in own
        ]
        if results:
            clauses = [
                say(f"report-control-{'passed' if ok else 'failed'}", kind=kind, figure=figure)
                for kind, ok, figure in results
            ]
            state = "passed" if all(ok for _, ok, _ in results) else "failed"
            clause = say.joined(clauses, "semicolon")
            yield say("report-control-judge", judge=judge, state=state, results=clause)


def _figure(found: Findings, row: Row) -> str:
    low, high = row["ci_low"], row["ci_high"]
    if found.pairwise:
        return percent_interval(row["win_rate"], low, high)
    digits = digits_for(found.tables["effects"])
    return bracketed(number(row["estimate"], digits, sign=True), low, high, digits)
