"""The one description of a study's report, from which every form is written."""

from collections.abc import Callable
from dataclasses import replace

from probe_stats.core.output.parts import Grid, Report, Section, compose
from probe_stats.effects.fit.design import SPARSE_BELOW
from probe_stats.study.report.answer import answer, warnings
from probe_stats.study.report.conduct import QUALITY, RECORD, deviations
from probe_stats.study.report.evidence import evidence, power
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.grading import grading
from probe_stats.study.report.methods import METHODS
from probe_stats.study.report.quoted import MATERIALS, published, references
from probe_stats.study.report.teachers import people, seen_before, teachers
from probe_stats.study.report.verdicts import hypotheses, verdicts
from probe_stats.study.report.words import Words


def describe(found: Findings, say: Words) -> Report:
    """A section that has nothing to say is left out."""

    def made(*makers: Callable[[Findings, Words], Section]) -> list[Section]:
        return [make(found, say) for make in makers]

    forest, effects, *further = evidence(found, say)
    chapters = {
        "": made(answer, hypotheses, people),
        say("report-chapter-results"): [
            forest,
            effects,
            *made(verdicts, teachers, seen_before, published),
            *further,
        ],
        say("report-chapter-quality"): made(grading, *QUALITY, power),
        say("report-chapter-methods"): made(*METHODS, *RECORD, references),
        say("report-chapter-appendix"): made(deviations, *MATERIALS),
    }
    return compose(
        found.config.title or say("report-title"),
        {title: [_titled(section, say) for section in own] for title, own in chapters.items()},
        say.language,
        [*warnings(found, say)],
        say.mark,
    )


def _titled(section: Section, say: Words) -> Section:
    title = section.title or say(f"report-{section.name.replace('_', '-')}-title")
    return replace(section, title=title, grids=[_explained(grid, say) for grid in section.grids])


def _explained(grid: Grid, say: Words) -> Grid:
    """A table may be copied out of the report, so its own note explains its signs in full."""
    notes = [line for line in grid.caption.split("\n") if line != say("fit-key-sparse")]
    if any("]*" in cell for row in grid.rows for cell in row):
        notes.append(say("report-sparse", n=SPARSE_BELOW))
    if say("report-engine-check") in grid.header:
        notes.append(say("report-engine-check-note"))
    return replace(grid, caption=say.joined(notes, "line"))
