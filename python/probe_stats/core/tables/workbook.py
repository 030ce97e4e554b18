"""The sheets of a workbook, with each cell as the sheet shows it.

calamine reads the values. It gives an error and a formula without a value as empty cells, knows no
number formats, and holds a whole sheet as a rectangle. A scan for these comes first.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import zip_longest

from python_calamine import CalamineError, CalamineWorkbook

from probe_stats.core.errors import InputError
from probe_stats.core.tables.cells import Grid, Merged, Uncomputed, cell_text
from probe_stats.core.tables.office import BROKEN, OfficeFile, local

MAX_SHEET_CELLS = 20_000_000  # from A1 to the last row and column that are used

_PADDED = re.compile(r'((?:"[^"]*"|\\.)*)(00+)(?:_.|\\? )*(?:;.*)?')  # 000, or "E"000


def sheets(data: bytes, name: str) -> list[tuple[str | None, Grid]]:
    """The visible sheets by name. Each is read when its rows are asked for."""
    file = OfficeFile(data, name)

    def rows(title: str, part: str) -> Grid:
        with _readable(name):
            scan = _SheetScan(name, title, padding, stale)
            file.scan(part, scan.start, scan.end, scan.text)
            yield from _rows(values, title, scan)

    with _readable(name):
        main = file.links()["officeDocument"]
        book, links = file.tree(main), file.links(main)
        styles = file.tree(links.get("styles"))
        codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("numFmts/*")}
        padding = {
            str(index): (re.sub(r'"|\\(.)', r"\1", found[1]), len(found[2]))
            for index, style in enumerate(styles.iterfind("cellXfs/xf"))
            if (found := _PADDED.fullmatch(codes.get(style.get("numFmtId"), "")))
        }
        stale = any(c.get("fullCalcOnLoad") in ("1", "true") for c in book.iterfind("calcPr"))
        values = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            (sheet.attrib["name"], rows(sheet.attrib["name"], part))
            for sheet in book.iterfind("sheets/sheet")
            if sheet.get("state", "visible") == "visible"
            and "chartsheets/" not in (part := links.get(sheet.get("id", ""), ""))
        ]


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*BROKEN, CalamineError):
        raise InputError("file-bad-workbook", name=name) from None


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((ord(c) - 64) * 26**n for n, c in enumerate(reversed(letters[:9].upper()))) - 1


class _SheetScan:
    """Finds the cells whose value is not what they show. Rows and columns count from 0."""

    def __init__(
        self, name: str, title: str, padding: dict[str, tuple[str, int]], stale: bool
    ) -> None:
        self.name, self.title, self.padding, self.stale = name, title, padding, stale
        self.shown: defaultdict[int, dict[int, str]] = defaultdict(dict)
        self.height = self.width = 0
        self._row = self._column = -1
        self._cell: dict[str, str] = {}
        self._parts: dict[str, str] = {}  # of the cell: "f" its formula, "v" its value
        self._inside = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._inside = tag = local(tag)
        if tag == "c":
            self._cell, self._parts = attributes, {}
            place = attributes.get("r", "")
            if letters := place.rstrip("0123456789"):
                self._row, self._column = int(place[len(letters) :]) - 1, _column(letters)
            else:
                self._column += 1
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
        elif tag in ("f", "v", "is"):
            self._parts[tag] = ""

    def text(self, text: str) -> None:
        if self._inside in self._parts:
            self._parts[self._inside] += text

    def end(self, tag: str) -> None:
        self._inside = ""
        if not self._parts or local(tag) != "c":
            return
        if self._row >= self.height or self._column >= self.width:
            self.height = max(self.height, self._row + 1)
            self.width = max(self.width, self._column + 1)
            if self.height * self.width > MAX_SHEET_CELLS:
                limit = f"{MAX_SHEET_CELLS:,}"
                raise InputError("file-huge-sheet", name=self.name, sheet=self.title, limit=limit)
        kind, value = self._cell.get("t", "n"), self._parts.get("v", "").strip()
        is_empty_text = kind in ("str", "inlineStr") and len(self._parts) > 1
        # A program that cannot compute stores nothing, or stores 0 and asks for a recalculation.
        if "f" in self._parts and (self.stale and value == "0" if value else not is_empty_text):
            self.shown[self._row][self._column] = Uncomputed("=" + self._parts["f"])
        elif kind == "e":
            self.shown[self._row][self._column] = value
        elif kind == "n" and value and (padded := self.padding.get(self._cell.get("s", "0"))):
            digits = cell_text(float(value))
            shown = padded[0] + digits.zfill(padded[1]) if digits.isdigit() else digits
            self.shown[self._row][self._column] = shown


def _rows(book: CalamineWorkbook, title: str, scan: _SheetScan) -> Grid:
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    merged = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < bottom and column < scan.width:
            merged[top].append((column, bottom))
    margin = [""] * (sheet.start or (0, 0))[1]
    typed: Iterator[list] = sheet.iter_rows() if sheet.start else iter(())
    above: dict[int, tuple[str, int]] = {}  # by column: a merged cell's text, and its last row
    for index, row in zip_longest(range(scan.height), typed):
        if index is None:
            break
        cells = margin + [cell_text(value) for value in row or ()]
        cells += [""] * (scan.width - len(cells))
        for column, text in scan.shown.get(index, {}).items():
            cells[column] = text
        above = {column: held for column, held in above.items() if held[1] >= index}
        # A row with nothing of its own is only the lower part of the row above.
        if any(cell for column, cell in enumerate(cells) if column not in above):
            for column, (text, _) in above.items():
                cells[column] = Merged(text) if type(text) is str else text
            yield index + 1, cells[: max(n for n, cell in enumerate(cells, 1) if cell)]
        above |= {column: (cells[column], bottom) for column, bottom in merged.get(index, ())}
