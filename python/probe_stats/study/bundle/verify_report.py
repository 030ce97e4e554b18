"""Hold a bundle's report, in each of its forms, against the refit.

The wording and the layout are a release's own. The figures must be the refit's.
"""

import html
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import openpyxl
import pandas as pd

from probe_stats.core.errors import InputError
from probe_stats.core.messages import Message
from probe_stats.core.output.files import markdown_page
from probe_stats.core.output.parts import Grid, Report
from probe_stats.core.output.workbook import table_cells
from probe_stats.core.tables import check_archive, read_bytes, read_text
from probe_stats.core.tables.office import BROKEN, OfficeFile
from probe_stats.study.report.card import describe_card
from probe_stats.study.report.documents import describe
from probe_stats.study.report.findings import Findings
from probe_stats.study.report.words import Words
from probe_stats.study.results.files import CARD, CARDS, DOCUMENTS, WORD_FILE, WORKBOOK

# As a table has it, or as a sentence does: "falls by 2.00 points (95% CI [-2.71, -1.22]".
_INTERVAL = re.compile(
    r"(?<![\d.])(-?\d+\.\d+)%?( \D{1,12}95% \D{1,6})? \[(-?\d+\.\d+), (-?\d+\.\d+)\]"
)
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)?")
_PlacedRow = tuple[str, Sequence[Any]]  # where a row stands, and its cells


def check_report(
    results: Path, findings: Findings, published: Sequence[Mapping[str, str]] | None = None
) -> Iterator[str]:
    """An earlier release's report may also show its `published` rows, which have been held against
    the refit. Its tables had another layout, so only their intervals are checked.
    """
    report = describe(findings, Words(findings.config, "en"))
    known = [_figures(match) for match in _intervals_in(markdown_page(report)) if not match[2]]
    # The figure of a dose curve may show a digit more than its table.
    known += ([row["slope"], row["ci_low"], row["ci_high"]] for row in findings.rows("dose"))
    known += (figures for row in published or () for figures in _intervals_of(row))

    def invented(path: Path, file: str) -> list[str]:
        rows = [*_rows(path, report)]
        has_cells = published is None and path.name in (WORD_FILE, WORKBOOK)
        found = [*_invented_rows(rows, report, path.name)] if has_cells else []
        found += _invented_intervals(rows, known)
        return [Message("verify-interval", file=file, shown=shown) for shown in found]

    return _each_form(results, DOCUMENTS, invented)


def check_card(results: Path, findings: Findings) -> Iterator[str]:
    """The card's numbers must be the refit's, in their order, and so must its answer."""

    def forged(path: Path, file: str) -> list[str]:
        text, languages = _card_text(path), ("en", "zh")
        cards = (describe_card(findings, Words(findings.config, own)) for own in languages)
        is_true = any(_is_card(text, card) for card in cards)
        return [] if is_true else [Message("card-forged", file=file)]

    return _each_form(results, CARDS if findings.rows("card") else (), forged)


def _each_form(
    results: Path, names: Iterable[str], faults: Callable[[Path, str], list[str]]
) -> Iterator[str]:
    """A Word file or a workbook is checked only if it is there: early releases wrote none."""
    for name in names:
        path, file = results / name, f"results/{name}"
        try:
            if path.exists():
                yield from faults(path, file)
            elif path.suffix not in (".docx", ".xlsx"):
                yield Message("verify-file-missing", file=file)
        except InputError as error:
            yield error.message
        except BROKEN:
            yield Message("file-damaged", name=file)


def _card_text(path: Path) -> str:
    if path.name != CARD:
        return _text(_word_body(path))
    return html.unescape(re.sub(r"(?s)<(head|svg)\b.*?</\1>|<[^>]*>", " ", read_text(path)))


def _is_card(text: str, card: Report) -> bool:
    fresh = _NUMBER.findall(markdown_page(card).replace("\\", ""))
    figures = [(float(number), _slack(0, re.sub(r"\d", "0", number))) for number in fresh]
    has_answers = all(section.title in text for section in card.sections)
    return has_answers and _is_within([*map(float, _NUMBER.findall(text))], figures)


def _intervals_in(text: str) -> Iterator[re.Match[str]]:
    return _INTERVAL.finditer(re.sub(r"[\\{}]", "", text))  # Markdown's and LaTeX's escapes


def _intervals_of(row: Mapping[str, str]) -> Iterator[list[float]]:
    """Each interval of a table's row with any figure that lies in it, also in percent."""
    cells = pd.to_numeric(pd.Series(row), errors="coerce").dropna()
    for name, low in cells.items():
        high = cells.get(str(name).replace("_low", "_high"))
        if "_low" in str(name) and high is not None:
            for middle in cells[cells.between(low, high)]:
                yield from ([unit * middle, unit * low, unit * high] for unit in (1, 100))


def _figures(match: re.Match[str]) -> list[float]:
    return [*map(float, match.group(1, 3, 4))]


def _invented_intervals(rows: list[_PlacedRow], known: Sequence[Sequence[float]]) -> Iterator[str]:
    texts = (cell for _, row in rows for cell in row if isinstance(cell, str))
    for match in chain.from_iterable(map(_intervals_in, texts)):
        shown, last_digit = _figures(match), 10 ** -len(match[1].split(".")[1])
        if match[2] and shown[2] <= 0:  # the sentence gives the size of a loss
            shown[0] = -abs(shown[0])
        if not any(math.dist(shown, figures) < 2 * last_digit for figures in known):
            yield match[0]


def _rows(path: Path, report: Report) -> Iterator[_PlacedRow]:
    """Any form as rows of numbers and texts. What stands outside a table is one text."""
    if path.name not in (WORD_FILE, WORKBOOK):
        yield "", [read_text(path)]
        return
    if path.name == WORKBOOK:
        check_archive(data := read_bytes(path), path.name)
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True):
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                yield f"{sheet.title}!A{number}", row
        return
    body = _word_body(path)
    for number, table in enumerate([*body.iter("tbl")], 1):
        for row in table.iter("tr"):
            cells = [_text(cell) for cell in row.iter("tc")]
            for own in table_cells(Grid(cells, [cells], 0), report)[-1:]:
                yield f"#{number}", [cell.value for cell in own]
        table.clear()
    yield "", [_text(body)]


def _word_body(path: Path) -> Element:
    body = OfficeFile(read_bytes(path), path.name).tree("word/document.xml")
    for hyphen in body.iter("noBreakHyphen"):
        hyphen.text = "-"
    return body


def _text(part: Element) -> str:
    """A line for each paragraph, however Word has cut it into runs."""
    return "\n".join("".join(p.itertext()) for p in part.iter("p")).replace("−", "-")


def _invented_rows(rows: list[_PlacedRow], report: Report, name: str) -> Iterator[str]:
    """The numbers of each row must all stand, in their order, in one row of the refit's tables."""
    # In Word a label may look like a figure, so there every column is read as one.
    grids = (replace(grid, left=0) if name == WORD_FILE else grid for grid in report.grids)
    fresh = [
        [(value, _slack(value, form)) for value, form in row if type(value) is float]
        for grid in grids
        for row in table_cells(grid, report)
    ]
    for place, row in rows:
        shown = [value for value in row if type(value) in (int, float)]
        if shown and not any(_is_within(shown, figures) for figures in fresh):
            yield f"{', '.join(f'{value:g}' for value in shown)} ({place})"


def _slack(value: float, number_format: str) -> float:
    """One in the last digit, which another machine's optimiser may round the other way."""
    decimals = re.search(r"\.(0+)", number_format)
    unit = abs(value) if "E" in number_format else 0.01 if "%" in number_format else 1
    return 1.01 * unit * 10 ** -len(decimals[1]) if decimals else 0


def _is_within(shown: Sequence[float], figures: Sequence[tuple[float, float]]) -> bool:
    rest = iter(figures)
    return all(any(abs(value - own) <= slack for own, slack in rest) for value in shown)
