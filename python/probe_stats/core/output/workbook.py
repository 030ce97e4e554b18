"""A report's tables as a workbook. Each figure is a number, rounded as the other forms show it."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from probe_stats.core.output.parts import Grid, Report
from probe_stats.core.output.text import MISSING, display_width
from probe_stats.core.tables.write import xlsx_bytes, xml_text

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

_NUMBER = r"[-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?"
# A figure, and what may follow it in its cell. Each part gets a column.
_CELL = re.compile(
    rf"(?P<value>{_NUMBER})(?P<unit>%?)"
    rf"(?: \[(?P<low>{_NUMBER}), (?P<high>{_NUMBER})\]| → (?P<after>{_NUMBER}))?(?P<mark>[*†])?"
)
_PARTS = ("value", "low", "high", "after", "mark")
_NOT_IN_A_NAME = re.compile(r"[\\/?*\[\]:']")
_LONGEST_NAME, _WIDEST_COLUMN = 31, 50
HEADER_ROW = 2


class Shown(NamedTuple):
    """A cell's value, and the format in which it reads as it does in the report."""

    value: str | float | None
    number_format: str = "@"


def table_cells(grid: Grid, report: Report) -> list[list[Shown]]:
    """The header and the rows."""
    columns = [
        column
        for place, (name, *cells) in enumerate(zip(grid.header, *grid.rows, strict=True))
        for column in _columns(name, cells, place >= grid.left, report)
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def _columns(name: str, cells: list[str], figures: bool, report: Report) -> Iterator[list[Shown]]:
    matches = [_CELL.fullmatch(cell) if figures else None for cell in cells]
    for part in _PARTS:
        if part == "value":
            own = [
                _shown(match, part) if match else Shown(None if cell == MISSING else cell)
                for match, cell in zip(matches, cells, strict=True)
            ]
            yield [Shown(name), *own]
        elif any(match and match[part] for match in matches):
            heading = report.say(f"document-column-{part}", name=name)
            yield [Shown(heading), *(_shown(m, part) if m else Shown(None) for m in matches)]


def _shown(match: re.Match[str], part: str) -> Shown:
    if (text := match[part]) is None or part == "mark":
        return Shown(text)
    value, decimals = float(text.replace(",", "")), re.search(r"\.\d+", text)
    pattern = "0" + re.sub(r"\d", "0", decimals[0] if decimals else "") + "E+00" * ("e" in text)
    return Shown(round(value / 100, 12), pattern + "%") if match["unit"] else Shown(value, pattern)


def workbook(report: Report) -> bytes:
    """A sheet may be copied out of the workbook, so each one ends with the warnings."""
    tables = {
        _NOT_IN_A_NAME.sub(" ", xml_text(f"{grid.label} {grid.title}"))[
            :_LONGEST_NAME
        ].strip(): grid
        for grid in report.grids
    }
    cells = {name: table_cells(grid, report) for name, grid in tables.items()}
    sheets = {name: _rows(grid, cells[name], report) for name, grid in tables.items()}
    return xlsx_bytes(sheets, lambda sheet: _dress(sheet, cells[sheet.title]))


def _rows(grid: Grid, cells: list[list[Shown]], report: Report) -> Iterator[Sequence[object]]:
    yield [f"{grid.label} {grid.title}" + f" [{report.mark}]" * bool(report.mark)]
    yield from ([cell.value for cell in row] for row in cells)
    yield []
    yield from ([line] for line in (*grid.caption.splitlines(), *report.banners))


def _dress(sheet: "Worksheet", cells: list[list[Shown]]) -> None:
    from openpyxl.styles import Alignment, Border, Font, Side

    bold, wrapped = Font(name="Calibri", bold=True), Alignment(vertical="top", wrap_text=True)
    thick, thin = Side("medium"), Side("thin")
    sheet.cell(1, 1).font = bold
    for place, column in enumerate(zip(*cells, strict=True), 1):
        for row, shown in enumerate(column, HEADER_ROW):
            last = sheet.cell(row, place)
            last.number_format, last.alignment = shown.number_format, wrapped
        last.border = Border(bottom=thick)
        head = sheet.cell(HEADER_ROW, place)
        head.font, head.border = bold, Border(top=thick, bottom=thin)
        widths = [display_width(str(shown.value or "")) for shown in column]
        width = max(8, min(widths[0], 16), *widths[1:])
        sheet.column_dimensions[head.column_letter].width = min(width, _WIDEST_COLUMN) + 2
    sheet.freeze_panes = sheet.cell(HEADER_ROW + 1, 1)
