"""A report as a Word file: three-line tables, figures, and captions that Word can renumber."""

import io
import re
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any

from docx.shared import Cm, Emu, Inches, Pt
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from probe_stats.core.output.parts import Grid, Passage, Plot, Report, Section
from probe_stats.core.output.text import display_width
from probe_stats.core.output.word_styles import (
    CELL_MARGIN,
    TABLE_POINTS,
    TEXT_WIDTH,
    blank_document,
    element,
)
from probe_stats.core.tables.write import xml_text

_MINUS = re.compile(r"(?<!\w)-(?=\d)")
_TALLEST_FIGURE, _TALLEST_ON_A_SHEET = Cm(21), Cm(5.2)
_ROWS_KEPT_TOGETHER = 16
_LONGEST_WORD = 14  # columns of text that a cell is given before it must break a word


def word_file(report: Report) -> bytes:
    writer = _WordWriter(report)
    writer.paragraph("Title", report.title)
    for banner in report.banners:
        writer.paragraph("Warning", banner)
    for chapter in report.chapters:
        if chapter.title:
            writer.paragraph("Heading 1", chapter.title)
        for section in chapter.sections:
            writer.section(section)
    buffer = io.BytesIO()
    writer.document.save(buffer)
    return buffer.getvalue()


class _WordWriter:
    def __init__(self, report: Report) -> None:
        self.document = blank_document(report.language, report.sheet)
        self.sheet = report.sheet
        self.three_lines = self.document.styles["Three Lines"]
        about, page = self.document.core_properties, self.document.sections[0]
        about.title, about.author, about.comments = xml_text(report.title)[:255], "", "probe-stats"
        about.created = about.modified = datetime.now(UTC)
        page.header.paragraphs[0].text = report.mark
        _field(page.footer.paragraphs[0], "PAGE", "1")

    def paragraph(self, style: str, text: str = "") -> Paragraph:
        return _filled(self.document.add_paragraph(), style, text)

    def section(self, section: Section) -> None:
        self.paragraph("Heading 2", section.title)
        for text in section.lead:
            lead = self.paragraph("Normal", text)
            if self.sheet and section.grids:  # if a sheet runs over, it breaks before this section
                lead.paragraph_format.keep_with_next = True
        for chart in section.charts:
            self.chart(chart)
        for text in section.points:
            self.paragraph("List Bullet", text)
        for grid in section.grids:
            self.grid(grid)
        for passage in section.passages:
            self.passage(passage)
        for text in section.notes:
            self.paragraph("Note", text)

    def caption(self, part: Grid | Plot, keep_with_next: bool) -> None:
        """Its number is a field, in the sequence that Word's own captions use."""
        word, _, number = part.label.rpartition(" ")
        paragraph = self.paragraph("Caption", f"{word} ")
        _field(paragraph, f"SEQ {word} \\* ARABIC", number)
        paragraph.add_run(f"  {xml_text(part.title)}")
        paragraph.paragraph_format.keep_with_next = keep_with_next

    def chart(self, chart: Plot) -> None:
        width, height = map(Inches, chart.figure.get_size_inches())
        tallest = _TALLEST_ON_A_SHEET if self.sheet else _TALLEST_FIGURE
        shrunk = min(1, TEXT_WIDTH / width, tallest / height)
        run = self.paragraph("Figure").add_run()
        run.add_picture(io.BytesIO(chart.images["png"]), Emu(int(width * shrunk)))
        _xml(run).xpath(".//wp:docPr")[0].set("descr", xml_text(chart.title))
        self.caption(chart, bool(chart.caption))
        if chart.caption:
            self.paragraph("Note", chart.caption)

    def grid(self, grid: Grid) -> None:
        self.caption(grid, True)
        table = self.document.add_table(0, len(grid.header))
        table.style, table.autofit = self.three_lines, False
        for column, width in zip(table.columns, _widths(grid), strict=True):
            column.width = Emu(int(width))
        for place, cell in enumerate(table.add_row().cells):
            style = "Table Text" if place < grid.left else "Table Figure"
            run = _filled(cell.paragraphs[0], style).add_run()
        # This row is copied for each line, which is much quicker than building it.
        (blank,) = _xml(run).xpath("ancestor::w:tr")
        blank.get_or_add_trPr().append(element("cantSplit"))
        lines = [grid.header, *grid.rows]
        for number, line in enumerate(lines):
            blank.addprevious(row := deepcopy(blank))
            row.trPr.extend([] if number else [element("tblHeader")])
            for own, text in zip(row.xpath(".//w:r"), line, strict=True):
                own.text = _typeset(text)
            is_kept = number < 2 or len(lines) <= _ROWS_KEPT_TOGETHER
            if grid.caption if number == len(grid.rows) else is_kept:
                row.tc_lst[0].p_lst[0].pPr.keepNext_val = True
        blank.getparent().remove(blank)
        self.paragraph("Note", grid.caption)

    def passage(self, passage: Passage) -> None:
        self.paragraph("Heading 3", passage.title)
        paragraph = self.paragraph("Passage")
        for mark, text in passage.pieces:
            for number, line in enumerate(text.split("\n")):
                if number and paragraph.text:
                    paragraph = self.paragraph("Passage")
                if line:
                    _xml(paragraph.add_run(xml_text(line))).style = mark.title() or None


def _xml(part: Paragraph | Run) -> Any:
    """Its element, for what python-docx has no property for."""
    return (part.font if isinstance(part, Run) else part.paragraph_format).element


def _filled(paragraph: Paragraph, style: str, text: str = "") -> Paragraph:
    _xml(paragraph).style = style.replace(" ", "")  # by its id: a look-up by name is slow
    if text:
        paragraph.add_run(_typeset(text))
    return paragraph


def _typeset(text: str) -> str:
    """After a hyphen, a line may break between a number and its sign."""
    return _MINUS.sub("−", xml_text(text))


def _field(paragraph: Paragraph, instruction: str, shown: str) -> None:
    field = element("fldSimple", instr=f" {instruction} ")
    field.append(_xml(paragraph.add_run(shown)))
    _xml(paragraph).append(field)


def _widths(grid: Grid) -> list[float]:
    """Figures stay on one line. Words share what is left, and wrap."""

    def needed(texts: Sequence[str]) -> float:
        """A Chinese character is one em wide, and a letter or a digit about 0.45."""
        lines = (line for text in texts for line in text.split("\n"))
        ems = max(0.55 * display_width(line) - 0.1 * len(line) for line in lines)
        return Pt(TABLE_POINTS) * (ems + 0.6) + 2 * CELL_MARGIN

    least, most = [], []
    for place, (name, *cells) in enumerate(zip(grid.header, *grid.rows, strict=True)):
        pieces = re.findall(r"[!-~]+|\S{1,2}", " ".join([name, *cells])) or [""]
        unbroken = [piece[:_LONGEST_WORD] for piece in pieces]
        least.append(needed(unbroken + cells * (place >= grid.left)))
        most.append(needed([name, *cells]))
    if sum(most) <= TEXT_WIDTH or sum(least) >= TEXT_WIDTH:
        widths = most if sum(most) <= TEXT_WIDTH else least
        return [width * TEXT_WIDTH / sum(widths) for width in widths]
    # By the square root, so that one long cell does not starve the short columns.
    wants = [(high - low) ** 0.5 for low, high in zip(least, most, strict=True)]
    spare = (TEXT_WIDTH - sum(least)) / sum(wants)
    return [low + want * spare for low, want in zip(least, wants, strict=True)]
