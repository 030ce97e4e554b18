"""A question about the scores, beyond the average effect.

Each is a class under `@register` in a module of kinds/. `fit`, a study and their outputs loop over
`questions()` and name none. A question's words are in question.ftl.
"""

import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from itertools import takewhile
from typing import TYPE_CHECKING, Any, TypeVar

from probe_stats.core.messages import Message, words
from probe_stats.core.output.parts import Grid, Section
from probe_stats.core.output.table import CHECK, Column, Row, Table
from probe_stats.effects.fit.tables import GROUP, SPARSE, group_label
from probe_stats.effects.questions import kinds

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from probe_stats.effects.questions.answers import Answer
    from probe_stats.effects.questions.asked import Coder

ESTIMATE = Column("estimate", "+.*f", interval="ci", marks=[SPARSE])
# A table may be copied out of a study's report, so each row has its own status.
_STATUS = Column("status", "report-term-status", hide="empty")


def question_table(name: str, *columns: Column) -> Table:
    title = f"question-title-{name}"
    return Table(name, [*columns, _STATUS, CHECK], group=GROUP, title=title, area="question")


@dataclass(frozen=True)
class Drawing:
    """What a figure of `fit` may show. `title` marks simulated scores."""

    table: Table
    frame: "pd.DataFrame"
    extra: Any
    human_sd: float | None
    title: str


class Question:
    """One that `fit` can be asked. Only `name`, `tables` and `answer` have no default."""

    name: str  # the keyword of `ps.fit`; with dashes, the flag of `fit`
    tables: Sequence[Table]
    place = 100  # among the results
    takes: Any = bool  # the keyword's type
    default: Any = False  # with (), the flag may be repeated
    metavar = ""  # of the flag's value, if it has one
    secondary = False  # asked for in `secondary=`; it has no figure and no R twin in replicate.R
    by_essay = False  # whether its model has no term for a cluster
    extra = ""  # the attribute of the result that has what `answer` returns
    extra_file = ""  # in which that is saved
    r_files: Sequence[str] = ()  # that replicate.R needs for it
    r_labels: Sequence[str] = ()  # the columns of R's tables that hold a Coder's codes

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    def parsed(self, typed: Any) -> Any:
        """The keyword's value, from the flag's."""
        return typed

    def tidied(self, value: Any) -> Any:
        """The one form of the keyword's value that the methods below are given."""
        return several(value) if self.default == () else value

    def columns(self, value: Any) -> Sequence[str]:
        """The further columns to read from the user's table."""
        return ()

    def answer(self, value: Any, found: "Answer") -> Any:
        """Add its tables, checks and notes. Returns anything else that it needs later."""
        raise NotImplementedError

    def for_r(self, value: Any, coder: "Coder") -> Any:
        """The argument of the same name of R's `fit_effects`. With None, R is not asked."""
        return value

    def figure(self, drawing: Drawing) -> "Figure":
        """By default a forest, whose lines are named by the table's first columns."""
        from probe_stats.effects.fit.forest import forest_plot

        rows, columns = drawing.frame.to_dict("records"), drawing.table.columns
        names = [*takewhile(lambda column: column.is_words, columns)]
        labels = [", ".join(c.value(r) if c.value else r[c.name] for c in names) for r in rows]
        lines = drawing.frame.assign(judge=[*map(group_label, rows)], condition=labels)
        axis = words(Message(f"question-axis-{drawing.table.name}"))
        return forest_plot(lines, drawing.human_sd, drawing.title, [axis])

    def stacked(self, extras: Mapping[str, Any]) -> Any:
        """What `answer` returned for each trait, as one."""

    def saved(self, extra: Any) -> bytes:
        """The content of `extra_file`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Series:
    """A study's conditions of one kind, at several doses."""

    unit: str
    conditions: list[str]


@dataclass(frozen=True)
class Outline:
    """What a question may know of a study that is being analysed."""

    conditions: list[str]  # that have scores, with the baseline
    n_pooled: int  # judges
    series: Mapping[str, Series]  # by kind
    doses: "Callable[[str], pd.Series]"  # of a kind, for each call
    amended: Mapping[str, str | None]  # the tables of study.toml, each with its earlier kind


@dataclass(frozen=True)
class Ask:
    """A question as a study puts it once. With the value None, it can no longer be answered."""

    value: Any
    planned: bool  # whether it was in the registration before scoring
    name: str = ""  # which tells it from the others of its question
    parts: Sequence[str] = ()  # named in its place if it has no result
    fixed: Mapping[str, str] = field(default_factory=dict)  # columns that every row gets
    labels: Callable[[Row], Row] = lambda row: {}  # those that depend on the row
    conditions: Callable[[Row], Iterable[str]] = lambda row: [row.get("condition", "")]
    rests_on: Sequence[str] = ()  # tables of study.toml, besides a row's judges and `conditions`
    columns: "Mapping[str, pd.Series]" = field(default_factory=dict)  # that the value names
    pooled_only: bool = False  # whether it leaves out the judges that are not pooled


@dataclass(frozen=True)
class Reporting:
    """What a section of the report is made from. The functions give the report's own words."""

    rows: list[Row]  # the pool's first
    extras: list[Any]  # what `answer` returned each time
    series: Mapping[str, Series]
    apart: list[str]  # a sentence for each pooled effect whose judges clearly differ
    grid: Callable[..., Grid]  # of a Table and rows, with the keywords of `Table.of`
    judge: Callable[[str], str]
    condition: Callable[[str], str]
    language: str
    mark: str  # for a figure of simulated scores


class StudyQuestion(Question):
    """One that a study can register too. Its one table is a file of results/."""

    key: str  # under [questions] in study.toml
    setting: Any = bool  # the key's type; if it is text, list the key in bundle/public_design.py
    row_keys: Sequence[str]  # the columns that name a row
    section_place = 100  # in the report

    @property
    def table(self) -> Table:
        return self.tables[0]

    def said(self, part: str, **values: object) -> Message:
        """One of its title, none, lead and caption in the report."""
        return Message(f"question-report-{self.table.name}-{part}", **values)

    def check_scale(self, value: Any, low: float, high: float) -> None:
        """Raise an InputError if it does not suit the scale. Runs whenever study.toml is read."""

    def check_conditions(self, value: Any, conditions: list[str]) -> None:
        """Likewise for the conditions, before a registration and before an analysis."""

    def preregistered(
        self, value: Any, series: Mapping[str, Series], escaped: Callable[[str], str]
    ) -> Iterator[str]:
        """Its lines in the preregistration. They are Markdown, so users' text must be `escaped`."""
        yield Message(f"question-prereg-{self.table.name}")

    def asks(self, planned: Any, current: Any, study: Outline) -> Iterator[Ask]:
        """From its value in the registration and now. Either may be None, but neither is hidden."""
        if planned and planned != current:
            yield Ask(planned, True)
        if current:
            yield Ask(current, current == planned)

    def section(self, report: Reporting) -> Section:
        grid = report.grid(self.table, report.rows, note=self.said("caption"))
        return Section(self.table.name, [self.said("lead")], grids=[grid])


Q = TypeVar("Q", bound=type[Question])
_registered: list[Question] = []


def register(kind: Q) -> Q:
    _registered.append(kind())
    return kind


@cache
def questions() -> dict[str, Question]:
    """By name, in the order of `fit`'s results."""
    for module in pkgutil.iter_modules(kinds.__path__):
        import_module(f"{kinds.__name__}.{module.name}")
    return {own.name: own for own in sorted(_registered, key=lambda own: own.place)}


def study_questions() -> list[StudyQuestion]:
    """In the order of the report."""
    found = (own for own in questions().values() if isinstance(own, StudyQuestion))
    return sorted(found, key=lambda own: own.section_place)


def several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]
