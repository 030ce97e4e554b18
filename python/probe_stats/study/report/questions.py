"""The sections after the average effect: one for each question that a study can ask."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from probe_stats.core.output.parts import Section
from probe_stats.core.output.table import Row, digits_for
from probe_stats.effects.questions.question import Reporting, study_questions
from probe_stats.study.folder.hypotheses import dose_series
from probe_stats.study.report.answer import judges_apart
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Words


def questions(found: Findings, say: Words) -> Iterator[Section]:
    apart = [
        say.labelled(say.condition(row["condition"]), sentence)
        for row in found.rows("effects")
        if row["judge"] == found.judges[0] and row["condition"] in found.config.conditions
        if (sentence := judges_apart(found, row, say))
    ]
    grid = partial(say.table, title="", digits=digits_for(found.tables["effects"]))
    shared = (
        dose_series(found.config),
        apart,
        grid,
        say.judge,
        say.condition,
        say.language,
        say.mark,
    )
    for question in study_questions():
        name = question.table.name
        left_out = found.answers.left_out.get(name)
        if rows := _ordered(found, name):
            section = question.section(Reporting(rows, found.answers.extras[name], *shared))
            status, *others = {row["status"] for row in rows}
            section.lead.insert(0, say(f"report-questions-{'mixed' if others else status}"))
        else:
            lead = question.said("none") if left_out is None else say("report-questions-few")
            section = Section(name, [lead])
        if left_out:
            names = say.joined(dict.fromkeys(left_out), "semicolon")
            section.notes.append(say("report-questions-left-out", names=names))
        yield replace(section, title=question.said("title"))


def _ordered(found: Findings, name: str) -> list[Row]:
    """The pool first, as in the main results."""
    judges = list(dict.fromkeys([*found.judges, *found.config.judges]))
    conditions = [None, *found.config.conditions]
    places = {judge: place for place, judge in enumerate(judges)}
    return sorted(
        found.rows(name),
        key=lambda row: (
            *(places.get(row.get(key, ""), -1) for key in ("judge", "other")),
            conditions.index(row.get("condition")),
        ),
    )
