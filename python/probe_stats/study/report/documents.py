"""The one description of a study's report, from which every form is written."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from probe_stats.core.output.parts import Chapter, Grid, Plot, Report, Section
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
    numbering = _Numbering(say)
    return Report(
        title=found.config.title or say("report-title"),
        language=say.language,
        banners=list(warnings(found, say)),
        mark=say.mark,
        chapters=[
            Chapter(title, [numbering.section(s) for s in own if s != Section(s.name)])
            for title, own in chapters.items()
        ],
    )


class _Numbering:
    """Gives each part its title and number, in the order of reading."""

    def __init__(self, say: Words) -> None:
        self.say, self.tables, self.figures = say, count(1), count(1)

    def section(self, section: Section) -> Section:
        title = self.say(f"report-{section.name.replace('_', '-')}-title")
        return replace(
            section,
            title=title,
            grids=[self.grid(grid, title) for grid in section.grids if grid.rows],
            charts=[self.chart(chart, section.name) for chart in section.charts],
        )

    def chart(self, chart: Plot, name: str) -> Plot:
        n = next(self.figures)
        return replace(chart, label=self.say("document-figure", n=n), name=f"figure-{n}-{name}")

    def grid(self, grid: Grid, title: str) -> Grid:
        """A table may be copied out of the report, so its own note explains its signs."""
        say, notes = self.say, [grid.caption]
        if any("]*" in cell for row in grid.rows for cell in row):
            notes.append(say("report-sparse", n=SPARSE_BELOW))
        if say("report-engine-check") in grid.header:
            notes.append(say("report-engine-check-note"))
        label = say("document-table", n=next(self.tables))
        caption = say.joined(notes, "line")
        return replace(grid, label=label, title=grid.title or title, caption=caption)
