"""What a document is made of. Every text is plain, and already in the document's language."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Literal

from probe_stats.core.messages import Message, words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Mark = Literal["", "added", "removed"]


@dataclass(frozen=True)
class Grid:
    """A table. The first `left` columns are words, and the rest figures."""

    header: list[str]
    rows: list[list[str]]
    left: int = 1
    caption: str = ""  # the note under it
    title: str = ""  # by default, its section's
    label: str = ""  # such as "Table 3"


@dataclass(frozen=True)
class Plot:
    """A figure, drawn once and only if a form shows it."""

    draw: Callable[[], "Figure"]
    title: str
    caption: str = ""  # the note under it
    label: str = ""
    name: str = ""  # of its files

    @cached_property
    def figure(self) -> "Figure":
        return self.draw()

    @cached_property
    def images(self) -> dict[str, bytes]:
        from probe_stats.core.output.plot_style import image

        return {kind: image(self.figure, kind) for kind in ("png", "pdf")}


@dataclass(frozen=True)
class Passage:
    """A quoted text, in pieces that may be marked as changes."""

    title: str
    pieces: list[tuple[Mark, str]]


@dataclass(frozen=True)
class Section:
    name: str
    lead: list[str] = field(default_factory=list)  # paragraphs
    points: list[str] = field(default_factory=list)  # a list
    grids: list[Grid] = field(default_factory=list)
    charts: list[Plot] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # small print
    passages: list[Passage] = field(default_factory=list)
    title: str = ""


@dataclass(frozen=True)
class Chapter:
    """The first chapter is the first page, and has no title."""

    title: str
    sections: list[Section]


@dataclass(frozen=True)
class Report:
    """`banners` head every form. `mark` stands on every printed page."""

    title: str
    language: str
    banners: list[str]
    mark: str
    chapters: list[Chapter]
    sheet: bool = False  # set close, to fit one page, and without a list of contents

    @property
    def sections(self) -> Iterator[Section]:
        return (section for chapter in self.chapters for section in chapter.sections)

    @property
    def grids(self) -> Iterator[Grid]:
        return (grid for section in self.sections for grid in section.grids)

    @property
    def charts(self) -> Iterator[Plot]:
        return (chart for section in self.sections for chart in section.charts)

    def say(self, code: str, /, **values: object) -> str:
        return words(Message(code, **values), self.language)


def compose(
    title: str,
    chapters: Mapping[str, Sequence[Section]],
    language: str,
    banners: Sequence[str] = (),
    mark: str = "",
) -> Report:
    """A document from its chapters, by title. The first has the title "".

    Messages are put into the language, and tables and figures are numbered in the order of
    reading. A table without rows is left out, and so is a section that has nothing to say.
    """
    tables, figures = count(1), count(1)

    def say(text: str) -> str:
        return words(text, language)

    def numbered_grid(grid: Grid, section: Section) -> Grid:
        label = Message("document-table", n=next(tables))
        return replace(grid, label=say(label), title=say(grid.title or section.title))

    def numbered_chart(chart: Plot, section: Section) -> Plot:
        label = Message("document-figure", n=(n := next(figures)))
        name = f"figure-{n}-{section.name}"
        return Plot(chart.draw, say(chart.title), say(chart.caption), say(label), name)

    def finished(section: Section) -> Section:
        return replace(
            section,
            title=say(section.title),
            lead=[*map(say, section.lead)],
            points=[*map(say, section.points)],
            grids=[numbered_grid(grid, section) for grid in section.grids if grid.rows],
            charts=[numbered_chart(chart, section) for chart in section.charts],
            notes=[*map(say, section.notes)],
        )

    made = [
        Chapter(say(name), [finished(s) for s in own if s != Section(s.name, title=s.title)])
        for name, own in chapters.items()
    ]
    return Report(say(title), language, [*map(say, banners)], say(mark), made)
