"""What the audits of one model and of many share: a paper's numbers, and a referee's report."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import pandas as pd

from probe_stats.core.checks import AGREE, UNCHECKED, Row
from probe_stats.core.errors import EXIT_DISAGREE, InputError
from probe_stats.core.messages import Message, code_of, current_language, joined
from probe_stats.core.output.parts import Section, compose
from probe_stats.core.output.table import Column, Table, View
from probe_stats.core.result import Result

Blocks = Iterable[View | str]


def _refit(value: float, row: Row) -> str:
    """With one digit more than the paper has."""
    is_small = row["quantity"] == "p_value" and value < 1e-3
    return f"{value:.1e}" if is_small else f"{value:.{max(row['places'] + 1, 0)}f}"


PRINTED = Table(
    "reported",
    [
        *(Column("model", hide="empty"), Column("term"), Column("quantity", "paper-quantity")),
        *(Column("check", "paper-holds"), Column("printed", ">"), Column("refit", _refit)),
    ],
    title="paper-title-reported",
    area="paper",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Refereed(Result):
    """`reported` has a row for each number of the paper, and `check` covers these too."""

    reported: pd.DataFrame = field(default_factory=pd.DataFrame)

    _saves = ("audit.json", "{figure}.svg")
    _saves_empty_tables = False

    @property
    def exit_status(self) -> int:
        """The command's. A printed number that could not be checked is bad input."""
        is_unchecked = UNCHECKED in [*self.reported.get("check", ())]
        return EXIT_DISAGREE if self.disagree else InputError.exit_status * is_unchecked

    def _opening(self) -> Blocks:
        raise NotImplementedError

    def _details(self) -> Blocks:
        return ()

    def _chapters(self) -> dict[str, list[Section]]:
        """Those of the report, after its first page."""
        fits = section("model", Message("paper-report-fits"), self._details())
        return {Message("paper-report-model"): [fits]}

    def _blocks(self) -> Blocks:
        return chain(self._opening(), self._reported(), self._details())

    def _reported_verdict(self) -> str:
        checks = [*self.reported.get("check", ())]
        return Message("paper-reported", held=checks.count(AGREE), n=len(checks)) if checks else ""

    def _reported(self) -> Iterator[View | str]:
        """Each of the paper's numbers that does not hold."""
        if others := [row for row in self.reported.to_dict("records") if row["check"] != AGREE]:
            yield PRINTED.of(others)
            yield from dict.fromkeys(row["reason"] for row in others if row["reason"])

    def _files(self) -> dict[str, str | bytes]:
        from probe_stats.core.output.files import html_page, markdown_page
        from probe_stats.core.output.word import word_file

        used = ("probe_stats", "R", "lme4", "lmerTest", "statsmodels")
        versions = [f"{name.replace('_', '-')} {self.provenance[name]}" for name in used]
        method = [Message("paper-report-how"), Message("paper-report-limits")]
        first = [
            section("verdict", Message("paper-report-verdict"), self._opening(), self.notes),
            section("reported", Message("paper-report-reported"), self._reported()),
            section("method", Message("paper-report-method"), method, [joined(versions)]),
        ]
        chapters = {"": first, **self._chapters()}
        report = compose(Message("paper-report-title"), chapters, current_language())
        return super()._files() | {
            "report.docx": word_file(report),
            "report.html": html_page(report),
            "report.md": markdown_page(report),
        }


def section(name: str, title: str, blocks: Blocks, notes: Iterable[str] = ()) -> Section:
    """The blocks of a terminal, as part of a document. Advice on trusting files is not for it."""
    blocks = list(blocks)
    first = next((n for n, block in enumerate(blocks) if isinstance(block, View)), len(blocks))
    notes = [*(block for block in blocks[first:] if isinstance(block, str)), *notes]
    return Section(
        name,
        title=title,
        lead=[block for block in blocks[:first] if block and isinstance(block, str)],
        grids=[block.grid() for block in blocks if isinstance(block, View)],
        notes=[note for note in notes if code_of(note) != "audit-trust"],
    )
