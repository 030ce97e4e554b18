"""Tables for people to open, in which text stays text."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from probe_stats.core.tables.cells import FORMULA_START
from probe_stats.core.tables.files import write_file

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet
    from pandas import DataFrame

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
Rows = Iterable[Sequence[object]]


def xml_text(text: str) -> str:
    """Without the characters that a workbook or a Word file cannot hold."""
    return _NOT_XML.sub("", text)


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if FORMULA_START.match(value) else value
    return None if isinstance(value, float) and math.isnan(value) else value


def _csv_text(header: Sequence[str], rows: Rows) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)
    return buffer.getvalue()


def frame_csv(frame: "DataFrame") -> str:
    return _csv_text(list(frame.columns), frame_rows(frame))


def write_frame(path: Path, frame: "DataFrame") -> None:
    write_csv(path, list(frame.columns), frame_rows(frame))


def frame_rows(frame: "DataFrame") -> list[list[object]]:
    """With None for a missing value."""
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def write_csv(path: Path, header: Sequence[str], rows: Rows) -> None:
    text = _csv_text(header, rows)
    # Excel reads Chinese only after a byte-order mark; plain ASCII is spared it.
    write_file(path, text if text.isascii() else "\ufeff" + text)


def write_xlsx(
    path: Path,
    header: Sequence[str],
    rows: Rows,
    dress: Callable[["Worksheet"], None] | None = None,
) -> None:
    """Write one sheet. `dress` may set widths, validation and the like before it is saved."""
    write_file(path, xlsx_bytes({"Sheet": [header, *rows]}, dress))


def xlsx_bytes(
    sheets: Mapping[str, Rows], dress: Callable[["Worksheet"], None] | None = None
) -> bytes:
    """A workbook with these sheets, each of which is then given to `dress`."""
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for position, value in enumerate(row, 1):
                cell = sheet.cell(number, position)
                if isinstance(value, str) or value in (math.inf, -math.inf):
                    cell.value = xml_text(str(value))
                    cell.data_type = "s"
                    cell.number_format = "@"
                else:
                    cell.value = _csv_cell(value)
        if dress:
            dress(sheet)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def frames_xlsx(frames: Mapping[str, "DataFrame"]) -> bytes:
    """A sheet for each table, with the cells of its CSV file."""

    def dress(sheet: "Worksheet") -> None:
        sheet.freeze_panes = "A2"
        for cell in sheet[1]:
            sheet.column_dimensions[cell.column_letter].width = max(14, len(str(cell.value)) + 2)

    sheets = {name: [list(frame.columns), *frame_rows(frame)] for name, frame in frames.items()}
    return xlsx_bytes(sheets, dress)
