"""The one description of a study's report, from which every form is written."""

from dataclasses import replace
from itertools import count

from probe_stats.report.document.parts import Chapter, Chart, Grid, Report, Section
from probe_stats.report.study.answer import answer, verdicts, warnings
from probe_stats.report.study.conduct import QUALITY, RECORD
from probe_stats.report.study.evidence import evidence, power
from probe_stats.report.study.findings import Findings
from probe_stats.report.study.words import Words
from probe_stats.stats.effects.design import SPARSE_BELOW


def describe(found: Findings, say: Words) -> Report:
    chapters = {
        "": [answer(found, say)],
        say("report-chapter-results"): [verdicts(found, say), *evidence(found, say)],
        say("report-chapter-quality"): [section(found, say) for section in (*QUALITY, power)],
        say("report-chapter-methods"): [section(found, say) for section in RECORD],
    }
    numbering = _Numbering(say)
    return Report(
        title=found.config.title or say("report-title"),
        language=say.language,
        banners=list(warnings(found, say)),
        mark=say.mark,
        chapters=[
            Chapter(title, [*map(numbering.section, own)]) for title, own in chapters.items()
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

    def chart(self, chart: Chart, name: str) -> Chart:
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
