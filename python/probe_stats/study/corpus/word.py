"""The text of a Word file. Every visible character is read once, and what is not read is named.

python-docx, mammoth and docx2python each drop or double some ordinary parts without a word.
"""

import email
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from probe_stats.core.errors import InputError
from probe_stats.core.tables.files import OLD_OFFICE, decode, read_bytes
from probe_stats.core.tables.office import BROKEN, OfficeFile
from probe_stats.study.corpus.entries import MAX_ESSAY_CHARACTERS
from probe_stats.study.corpus.word_styles import WordStyles, is_on, setting

_MAX_PAGE_BYTES = 5_000_000
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_TRACKED = {"ins", "del", "moveFrom", "moveTo", "cellIns", "cellDel"}
_WRAPPERS = {
    *("document", "body", "tr", "tc", "hyperlink", "smartTag", "customXml", "sdt", "sdtContent"),
    *("fldSimple", "rubyBase", "dir", "bdo", "Choice", "Fallback", "txbxContent"),
}
# Formatting, bookmarks and the like; and "rt", the pinyin above a character.
_UNSEEN = re.compile(
    r".*(Pr|PrEx|Start|End)|tblGrid|proofErr|lastRenderedPageBreak|softHyphen|background|rt|fldData"
)
_NAMED = {
    "ruby": "pinyin",
    "tbl": "table",
    "oMath": "equation",
    "oMathPara": "equation",
    "sym": "symbol",
    "footnoteReference": "footnote",
    "endnoteReference": "footnote",
    "commentReference": "comment",
}
_PICTURES = {"blip", "imagedata", "chart", "relIds", "OLEObject", "contentPart"}
_UNSEEN_FIELD = re.compile(r"\s*(XE|TC|TA|RD|SET|ADDIN|PRIVATE)\b", re.IGNORECASE)
# WPS and older Word keep pinyin as a field: EQ \o\ad(\s\up 9(cū),粗)
_PINYIN_FIELD = re.compile(r"\s*EQ\b[^(]*\(\\s\\(?:up|do) ?\d+\([^()]*\)[,;]([^()]*)\)\s*", re.I)


def read_word(path: Path, limit: int) -> tuple[str, set[str]]:
    """The text, and the kinds of part that were left out or need a look, such as "picture".

    An element that is not known is given as "<its name>".
    """
    data = read_bytes(path, limit)
    if data.startswith(OLD_OFFICE):
        raise InputError("essays-other-format", name=path.name)
    try:
        reader = _WordReader(OfficeFile(data, path.name, 5 * limit))
        return reader.whole(), reader.remarks
    except InputError:
        raise
    except BROKEN:
        raise InputError("essays-bad-docx", name=path.name) from None


@dataclass
class _WordField:
    code: str = ""
    has_result: bool = False


class _WordReader:
    def __init__(self, file: OfficeFile) -> None:
        self.file, self.remarks = file, set[str]()
        main = file.links()["officeDocument"]
        self.root, self.links = file.tree(main), file.links(main)
        parts = (file.tree(self.links.get(kind)) for kind in ("styles", "numbering"))
        self.styles = WordStyles(next(parts), next(parts), self.remarks)
        self.fields: list[_WordField] = []  # those that are open, the innermost last
        self.boxes: list[str] = []  # the text boxes of this paragraph, which are put after it
        self.pages: set[str] = set()  # the embedded ones that were read

    def whole(self) -> str:
        if self.root.find("body") is None:
            raise ValueError("not a Word file")
        if any(element.tag in _TRACKED for element in self.root.iter()):
            raise InputError("essays-tracked-changes", name=self.file.name)
        if sum(1 for _ in self.root.iter("p")) > MAX_ESSAY_CHARACTERS:
            limit = f"{MAX_ESSAY_CHARACTERS:,}"
            raise InputError("essays-too-long", place=self.file.name, limit=limit)
        margins = (e for e in self.root.iter() if e.tag in ("headerReference", "footerReference"))
        for part in {self.links.get(margin.get("id", "")) for margin in margins}:
            text = "".join(t.text or "" for t in self.file.tree(part).iter("t"))
            if re.search(r"[^\W\d]", re.sub(r"(?i)[第共页]|page|of", "", text)):
                self.remarks.add("header")
        text = self.read(self.root, None)
        if not all(field.has_result for field in self.fields):  # it has swallowed the rest
            raise ValueError("a field that never ends")
        return text

    def inside(self, element: Element, paragraph: Element | None) -> str:
        return "".join(self.read(child, paragraph) for child in element)

    def read(self, element: Element, paragraph: Element | None) -> str:
        match tag := element.tag:
            case "p":
                return self.paragraph(element)
            case "r":
                return self.run(element, paragraph)
            case "t" | "instrText":
                return self.shown(element.text or "")
            case "fldChar":
                return self.field(element.get("fldCharType"))
            case "fldSimple" if not len(element):
                return self.without_result(element.get("instr", ""))
            case "sdt" if is_on(setting("sdtPr/showingPlcHdr", element)):
                self.remarks.add("placeholder")
                return ""
            case "AlternateContent":  # the same thing, for newer and for older programs
                with_text = [form for form in element if form.find(".//t") is not None]
                return self.read((with_text or list(element))[0], paragraph)
            case "drawing" | "pict" | "object":
                self.drawing(element)
                return ""
            case "altChunk":
                return self.embedded(self.links.get(element.get("id", ""), ""))
        if tag in _CHARACTERS:
            return self.shown(_CHARACTERS[tag])
        if _UNSEEN.fullmatch(tag):
            return ""
        if tag not in _WRAPPERS:
            self.remarks.add(_NAMED.get(tag, f"<{tag}>"))
        if tag.startswith("oMath"):
            return "".join(t.text or "" for t in element.iter("t"))
        return self.inside(element, paragraph)

    def run(self, element: Element, paragraph: Element | None) -> str:
        before = len(self.boxes)
        text = self.inside(element, paragraph)  # even if hidden, for it may open or close a field
        if not self.styles.hides(element, paragraph):
            return text
        if text.strip() or self.boxes[before:]:
            self.remarks.add("hidden")
        del self.boxes[before:]
        return ""

    def paragraph(self, element: Element) -> str:
        outer, self.boxes = self.boxes, []
        joins_next = self.styles.hides(element.find("pPr"), element)
        text = self.inside(element, element)
        label = "" if joins_next and not text else self.styles.label(element)
        boxes, self.boxes = self.boxes, outer
        return label + text + ("" if joins_next and not boxes else "\n") + "".join(boxes)

    def shown(self, text: str) -> str:
        """Text inside a field's code belongs to the code."""
        for field in reversed(self.fields):
            if not field.has_result:
                field.code += text
                return ""
        return text

    def field(self, mark: str | None) -> str:
        if mark == "begin":
            self.fields.append(_WordField())
        elif self.fields and mark == "separate":
            # A pinyin field is drawn from its code, whatever result it has.
            self.fields[-1].has_result = not _PINYIN_FIELD.fullmatch(self.fields[-1].code)
            self.fields[-1].code += "" if self.fields[-1].has_result else "\0"
        elif self.fields and not (field := self.fields.pop()).has_result:
            return self.without_result(field.code.partition("\0")[0])
        return ""

    def without_result(self, code: str) -> str:
        if pinyin := _PINYIN_FIELD.fullmatch(code):
            self.remarks.add("pinyin")
            return self.shown(pinyin[1])
        if not _UNSEEN_FIELD.match(code):
            self.remarks.add("field")
        return ""

    def drawing(self, element: Element) -> None:
        before, waiting = len(self.boxes), [element]
        while waiting:
            part = waiting.pop()
            if part.tag == "txbxContent":
                self.boxes.append(self.inside(part, None))
            elif part.tag == "textpath" and part.get("string"):  # WordArt
                self.boxes.append(part.attrib["string"] + "\n")
            elif part.tag in _PICTURES or part.tag == "t":
                self.remarks.add("picture")
            else:
                waiting += part[:1] if part.tag == "AlternateContent" else reversed(part)
        self.remarks.add("text-box" if self.boxes[before:] else "picture")

    def embedded(self, part: str) -> str:
        """A web page that Word converts when it opens the file, as web sites export them."""
        from inscriptis import get_text
        from inscriptis.css_profiles import CSS_PROFILES
        from inscriptis.html_properties import Display
        from inscriptis.model.config import ParserConfig
        from inscriptis.model.html_element import HtmlElement

        if not re.search(r"(?i)\.[mx]?ht(ml?)?$", part) or part in self.pages:
            raise InputError("essays-embedded", name=self.file.name)
        self.pages.add(part)
        data = self.file.read(part)
        if len(data) > _MAX_PAGE_BYTES:
            raise InputError("essays-embedded", name=self.file.name)
        if ".mht" in part.lower():
            pieces = email.message_from_bytes(data.lstrip()).walk()
            page = next((p for p in pieces if p.get_content_type() == "text/html"), None)
            if page is None or not isinstance(payload := page.get_payload(decode=True), bytes):
                raise InputError("essays-embedded", name=self.file.name)
            data = payload
        self.remarks.add("web-page")
        unseen = {tag: HtmlElement(display=Display.none) for tag in ("rt", "rp")}
        config = ParserConfig(css=CSS_PROFILES["strict"] | unseen)
        return get_text(decode(data, self.file.name), config) + "\n"
