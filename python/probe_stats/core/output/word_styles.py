"""The page and the styles of the Word file. A user restyles the whole file by changing these."""

from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor

TEXT_WIDTH = Cm(16.6)
TABLE_POINTS = 8.5
CELL_MARGIN = Pt(3)
_LATIN, _SONG, _HEI = "Times New Roman", "宋体", "黑体"
_BLACK, _RED, _GREEN = "000000", "A4161A", "14663A"


class _Look(NamedTuple):
    points: float
    before: float = 0
    after: float = 0
    heading: bool = False
    align: WD_ALIGN_PARAGRAPH | None = None
    keep_with_next: bool = False
    colour: str = _BLACK


_CENTRE = WD_ALIGN_PARAGRAPH.CENTER
_PARAGRAPHS = {
    "Normal": _Look(10.5, 0, 4),
    "Title": _Look(17, 0, 6, heading=True, align=_CENTRE),
    "Heading 1": _Look(15, 18, 4, heading=True, keep_with_next=True),
    "Heading 2": _Look(12, 9, 3, heading=True, keep_with_next=True),
    "Heading 3": _Look(10.5, 8, 3, heading=True, keep_with_next=True),
    "List Bullet": _Look(10, 0, 1.5),
    "Caption": _Look(9, 5, 3, heading=True, align=_CENTRE),
    "Header": _Look(9, align=_CENTRE, colour=_RED),
    "Footer": _Look(9, align=_CENTRE),
    "Warning": _Look(9, 0, 3, heading=True, colour=_RED),
    "Figure": _Look(10.5, 3, 0, align=_CENTRE, keep_with_next=True),
    "Note": _Look(8.5, 3, 5),
    "Passage": _Look(9, 0, 2),
    "Table Text": _Look(TABLE_POINTS, 1.5, 1.5),
    "Table Figure": _Look(TABLE_POINTS, 1.5, 1.5, align=WD_ALIGN_PARAGRAPH.RIGHT),
}
_SHEET = {
    "Normal": _Look(9, 0, 1),
    "Title": _Look(15, 0, 3, heading=True, align=_CENTRE),
    "Heading 2": _Look(10.5, 5, 1, heading=True, keep_with_next=True),
    "Caption": _Look(8, 2, 2, align=_CENTRE),
    "Warning": _Look(8, 0, 1, heading=True, colour=_RED),
    "Note": _Look(8, 1, 0),
}
_THREE_LINES = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ThreeLines">
  <w:name w:val="Three Lines"/>
  <w:basedOn w:val="TableNormal"/>
  <w:tblPr>
    <w:tblBorders>
      <w:top w:val="single" w:sz="12" w:space="0" w:color="000000"/>
      <w:bottom w:val="single" w:sz="12" w:space="0" w:color="000000"/>
    </w:tblBorders>
    <w:tblCellMar>
      <w:left w:w="{CELL_MARGIN.twips}" w:type="dxa"/>
      <w:right w:w="{CELL_MARGIN.twips}" w:type="dxa"/>
    </w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:tcPr><w:tcBorders>
      <w:top w:val="single" w:sz="12" w:space="0" w:color="000000"/>
      <w:bottom w:val="single" w:sz="6" w:space="0" w:color="000000"/>
    </w:tcBorders></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def element(tag: str, **attributes: str) -> Any:
    return docx.oxml.OxmlElement(f"w:{tag}", {qn(f"w:{k}"): v for k, v in attributes.items()})


def blank_document(language: str, sheet: bool = False) -> Document:
    """A4, with every style that the report uses. A `sheet` is set closer."""
    document = docx.Document()
    page, styles = document.sections[0], document.styles
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2.2)
    page.top_margin = page.bottom_margin = Cm(1.6 if sheet else 2)
    page.header_distance = page.footer_distance = Cm(0.8 if sheet else 1.27)
    for name, look in (_PARAGRAPHS | (_SHEET if sheet else {})).items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        _apply(styles[name], look, language)
    styles["Passage"].paragraph_format.left_indent = Cm(0.6)
    added, removed = (styles.add_style(n, WD_STYLE_TYPE.CHARACTER) for n in ("Added", "Removed"))
    added.font.underline, added.font.color.rgb = True, RGBColor.from_string(_GREEN)
    removed.font.strike, removed.font.color.rgb = True, RGBColor.from_string(_RED)
    styles.element.append(parse_xml(_THREE_LINES))
    for own in styles.element.xpath("w:docDefaults//w:lang"):
        own.set(qn("w:eastAsia"), "zh-CN")
    settings = document.settings.element
    for own in settings.xpath("w:themeFontLang"):
        own.set(qn("w:eastAsia"), "zh-CN")
    for own in settings.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        own.set(qn("w:val"), "15")
    return document


def _apply(style: Any, look: _Look, language: str) -> None:
    # The template's own fonts, rules and spacing would otherwise win.
    for own in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        own.getparent().remove(own)
    font, layout = style.font, style.paragraph_format
    font.name, font.size, font.bold = _LATIN, Pt(look.points), look.heading
    font.color.rgb = RGBColor.from_string(look.colour)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), _HEI if look.heading else _SONG)
    if language == "zh":  # so that quotation marks and dashes are the full-width ones
        style.element.rPr.rFonts.set(qn("w:hint"), "eastAsia")
    layout.space_before, layout.space_after = Pt(look.before), Pt(look.after)
    layout.alignment, layout.keep_with_next = look.align, look.keep_with_next
    layout.line_spacing = 1
