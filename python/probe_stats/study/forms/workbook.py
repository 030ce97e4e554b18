"""A form as one sheet, in which a long text can be read to its end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from probe_stats.core.settings import Scale
from probe_stats.core.tables import write_xlsx

if TYPE_CHECKING:
    from openpyxl.worksheet.datavalidation import DataValidation
    from openpyxl.worksheet.worksheet import Worksheet

# A row is at most 409 points high and hides the rest, so a longer text goes on in the next row.
_LINE_POINTS = 16
_MOST_LINES = 24


@dataclass(frozen=True)
class Field:
    """A column. People fill in those without `texts`: any text, one of some words, or a score."""

    heading: str
    width: int
    texts: Sequence[str] = ()
    allowed: Sequence[str] | Scale = ()


def write_workbook(path: Path, preamble: Sequence[str], fields: Sequence[Field]) -> None:
    page_width = sum(field.width for field in fields[:4])
    rows: list[list[str | None]] = [
        [piece] for line in preamble for piece in _pieces(line, page_width)
    ]
    rows.append([field.heading for field in fields])
    top, spans = len(rows), []
    for item in zip_longest(*(field.texts for field in fields)):
        texts = zip(item, fields, strict=True)
        cells = ([None] if text is None else _pieces(text, field.width) for text, field in texts)
        first = len(rows) + 1
        rows.extend(map(list, zip_longest(*cells)))
        spans.append((first, len(rows)))

    def dress(sheet: "Worksheet") -> None:
        from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

        wrapped, rule = Alignment(wrap_text=True, vertical="top"), Side("thin", color="999999")
        for number, row in enumerate(rows, 1):
            widths = [page_width] if number < top else [field.width for field in fields]
            lines = max(_lines(text or "", width) for text, width in zip(row, widths, strict=True))
            sheet.row_dimensions[number].height = _LINE_POINTS * lines + 8
            for cell in sheet[number]:
                cell.alignment = wrapped
            if number < top:
                sheet.merge_cells(None, number, 1, number, 4)
        for position, field in enumerate(fields, 1):
            heading = sheet.cell(top, position)
            heading.font, heading.fill = Font(bold=True), PatternFill("solid", "E4EAF2")
            sheet.column_dimensions[heading.column_letter].width = field.width
            for first, last in spans:
                cell = sheet.cell(first, position)
                cell.border = Border(top=rule)
                if not field.texts:
                    cell.fill = PatternFill("solid", "FFF9E0")
                    cell.number_format = "General" if field.allowed else "@"
                    if last > first:
                        sheet.merge_cells(None, first, position, last, position)
            if field.allowed:
                letter = heading.column_letter
                sheet.add_data_validation(_validation(field, f"{letter}{top}:{letter}{len(rows)}"))

    write_xlsx(path, [str(rows[0][0])], rows[1:], dress)


def _validation(field: Field, cells: str) -> "DataValidation":
    from openpyxl.worksheet.datavalidation import DataValidation

    if isinstance(scale := field.allowed, Scale):
        rule = DataValidation("decimal", str(scale.min), str(scale.max), operator="between")
        rule.error = f"{scale.min:g} – {scale.max:g}"
    else:
        rule = DataValidation("list", f'"{",".join(scale)}"')
        rule.error = " / ".join(scale)
    rule.allow_blank = rule.showErrorMessage = True
    rule.add(cells)
    return rule


def _lines(text: str, width: int) -> int:
    """A Chinese character is about two units of a column's width."""
    units = (sum(1.1 if char.isascii() else 2.1 for char in line) for line in text.split("\n"))
    return sum(max(1, math.ceil(length / (width - 1))) for length in units)


def _pieces(text: str, width: int) -> list[str]:
    """As many paragraphs to a row as fit. A longer one is halved, at a space if one is near."""
    pieces: list[str] = []
    for paragraph in text.split("\n"):
        if _lines(paragraph, width) > _MOST_LINES:
            middle = len(paragraph) // 2
            cut = paragraph.find(" ", middle, middle + 20) + 1 or middle
            pieces += _pieces(paragraph[:cut], width) + _pieces(paragraph[cut:], width)
        elif pieces and _lines(f"{pieces[-1]}\n{paragraph}", width) <= _MOST_LINES:
            pieces[-1] += "\n" + paragraph
        else:
            pieces.append(paragraph)
    return pieces
