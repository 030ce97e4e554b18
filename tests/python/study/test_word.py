"""Every visible character of a Word file is read once, and what is not read is named."""

import zipfile

import pytest

from probe_stats.core.messages import code_of
from probe_stats.core.tables import office
from probe_stats.study.corpus.documents import read_corpus
from support.messages import refused

USUAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
OPENING = "第一段。"


def r(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*content, properties=""):
    runs = "".join(part if part.startswith("<") else r(part) for part in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def tag(names, content=""):
    for name in reversed(names.split("/")):
        content = f"<w:{name}>{content}</w:{name}>"
    return content


def field(code, result=None):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = code if code.startswith("<") else tag("r/instrText", code)
    return mark("begin") + code + (mark("separate") + r(result) if result else "") + mark("end")


def links(targets):
    rows = (f'<Relationship Id="{k}" Type="x/{k}" Target="{v}"/>' for k, v in targets.items())
    return f"<Relationships>{''.join(rows)}</Relationships>"


@pytest.fixture
def read(tmp_path):
    def written_and_read(body, parts=None, namespace=USUAL):
        parts = {"main.xml": tag("body", p(OPENING) + body), **(parts or {})}
        with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
            archive.writestr("_rels/.rels", links({"officeDocument": "/word/main.xml"}))
            targets = {name.split(".")[0]: name for name in parts} | {"image": "NULL"}
            archive.writestr("word/_rels/main.xml.rels", links(targets))
            for name, content in parts.items():
                spaces = f'xmlns:w="{namespace}" xmlns:r="r" xmlns:mc="mc"'
                xml = f"<w:document {spaces}>{content}</w:document>"
                archive.writestr(f"word/{name}", xml if name.endswith(".xml") else content)
        (entry,), notes = read_corpus(tmp_path / "a.docx", {})
        assert entry.text.startswith(OPENING)
        named = [code_of(note).removeprefix("essays-").removeprefix("word-") for note in notes]
        named.remove("no-sheet")
        return entry.text.removeprefix(OPENING + "\n"), " ".join(named)

    return written_and_read


BOX = tag("txbxContent", p("框"))
TWICE = (
    f"<mc:AlternateContent><mc:Choice>{tag('drawing', BOX)}</mc:Choice>"
    f"<mc:Fallback>{tag('pict', BOX)}</mc:Fallback></mc:AlternateContent>"
)
EMOJI = (
    "<w:r><mc:AlternateContent><mc:Choice><w:symEx/></mc:Choice>"
    "<mc:Fallback><w:t>😊</w:t></mc:Fallback></mc:AlternateContent></w:r>"
)
PINYIN = r"EQ \* jc2 \* hps10 \o\ad(\s\up 9(yǐ),乙)"
INSIDE_A_PARAGRAPH = {
    "smart tag": (tag("smartTag/smartTag", r("乙")), "甲乙丙", ""),
    "content control": (tag("sdt/sdtContent", r("乙")), "甲乙丙", ""),
    "link": (tag("hyperlink", r("乙")), "甲乙丙", ""),
    "simple field": (tag("fldSimple", r("乙")), "甲乙丙", ""),
    "field": (field("DATE", "乙"), "甲乙丙", ""),
    "field in a field's code": (field(field("PAGE", "1"), "乙"), "甲乙丙", ""),
    "index entry": (field('XE "乙"'), "甲丙", ""),
    "field without a result": (field("SYMBOL 183"), "甲丙", "field"),
    "ruby": (tag("r/ruby", tag("rt", r("yǐ")) + tag("rubyBase", r("乙"))), "甲乙丙", "pinyin"),
    "pinyin field": (field(PINYIN), "甲乙丙", "pinyin"),
    "pinyin field with a result": (field(PINYIN, "乙(yǐ)"), "甲乙丙", "pinyin"),
    "hidden": (r("乙", "<w:vanish/>"), "甲丙", "hidden"),
    "not hidden": (r("乙", '<w:vanish w:val="0"/>'), "甲乙丙", ""),
    "text box": (tag("r", TWICE), "甲丙\n框", "text-box"),
    "emoji": (EMOJI, "甲😊丙", ""),
    "line break": (tag("r/br"), "甲\n丙", ""),
    "picture": (tag("r/drawing/blip"), "甲丙", "picture"),
    "footnote": (tag("r/footnoteReference"), "甲丙", "footnote"),
    "symbol": (tag("r/sym"), "甲丙", "symbol"),
    "equation": (tag("oMath/f/num", r("乙")), "甲乙丙", "equation"),
    "empty form field": (
        tag("sdt", tag("sdtPr/showingPlcHdr") + tag("sdtContent", r("单击此处"))),
        "甲丙",
        "placeholder",
    ),
    "unknown": (tag("novelty", r("乙")), "甲乙丙", "unknown-part"),
}


@pytest.mark.parametrize("case", INSIDE_A_PARAGRAPH)
def test_a_part_of_a_paragraph_is_read_once_or_named(read, case):
    xml, text, note = INSIDE_A_PARAGRAPH[case]
    assert read(p("甲", xml, "丙")) == (text, note)


def test_strict_open_xml_reads_like_the_usual_kind(read):
    assert read(p("甲", r("乙", "<w:vanish/>")), namespace=STRICT) == ("甲", "hidden")


def test_text_is_hidden_by_an_inherited_style_too(read):
    styles = (
        '<w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
    )
    body = p("甲", r("乙", '<w:rStyle w:val="b"/>')) + p("丙", properties='<w:pStyle w:val="b"/>')
    assert read(body + p("丁"), {"styles.xml": styles}) == ("甲\n丁", "hidden")


@pytest.mark.parametrize(("text", "note"), [("我的作文", "header"), ("第 1 页", "")])
def test_a_page_header_with_words_is_named(read, text, note):
    body = p("甲") + tag("sectPr", '<w:headerReference r:id="top"/>')
    assert read(body, {"top.xml": p(text)}) == ("甲", note)


def numbered(levels, items):
    """List 2 is list 1 begun anew. An item is a list and a level."""
    kinds = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:suff w:val="nothing"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (start, form, text) in enumerate(levels)
    )
    anew = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    lists = f'<w:abstractNum w:abstractNumId="0">{kinds}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{change}</w:num>'
        for n, change in ((1, ""), (2, anew))
    )
    place = '<w:numPr><w:ilvl w:val="{1}"/><w:numId w:val="{0}"/></w:numPr>'.format
    return "".join(p("文", properties=place(*item)) for item in items), {"numbering.xml": lists}


def test_lists_are_numbered_as_word_shows_them(read):
    levels = [(1, "decimal", "%1、"), (1, "lowerLetter", "%1.%2)")]
    items = [(1, 0), (1, 1), (1, 1), (0, 0), (1, 0), (1, 1), (2, 0), (2, 0)]
    text, _ = read(*numbered(levels, items))
    assert text.split() == ["1、文", "1.a)文", "1.b)文", "文", "2、文", "2.a)文", "1、文", "2、文"]


@pytest.mark.parametrize(
    ("level", "text", "note"),
    [
        ((10, "chineseCountingThousand", "%1、"), "十、文\n十一、文", ""),
        ((20, "japaneseCounting", "%1、"), "二十、文\n二十一、文", ""),
        ((8, "upperRoman", "%1."), "VIII.文\nIX.文", ""),
        ((1, "decimalEnclosedCircleChinese", "%1"), "①文\n②文", ""),
        ((1, "bullet", "\uf0b7"), "•文\n•文", ""),
        ((1, "hebrew1", "%1."), "1.文\n2.文", "numbering"),
    ],
)
def test_numbers_have_their_form_or_are_named(read, level, text, note):
    assert read(*numbered([level], [(1, 0)] * 2)) == (text, note)


PAGE = '<style>p {}</style><p>甲<ruby>乙<rt>yǐ</rt></ruby></p><p style="display:none">藏</p><p>丙'
EMBEDDED = '<w:altChunk r:id="page"/>'


@pytest.mark.parametrize(
    "parts", [{"page.html": PAGE}, {"page.mht": f"Content-Type: text/html\n\n{PAGE}"}]
)
def test_an_embedded_web_page_is_read(read, parts):
    assert read(EMBEDDED + p("丁"), parts) == ("甲乙\n丙\n丁", "web-page")


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (p(tag("moveTo", r("甲"))), "essays-tracked-changes"),
        (EMBEDDED, "essays-embedded"),
        (p('<w:r><w:fldChar w:fldCharType="begin"/></w:r>', "甲"), "essays-bad-docx"),
        ("<w:sdt>" * 2_000 + "</w:sdt>" * 2_000, "essays-bad-docx"),
        ("<w:p/>" * 5_000, "file-too-complex"),
    ],
    ids=["move", "rtf", "open field", "deep", "large"],
)
def test_what_cannot_be_trusted_is_refused(read, monkeypatch, body, code):
    monkeypatch.setattr(office, "MAX_ELEMENTS", 4_000)
    with refused(code):
        read(body, {"page.rtf": r"{\rtf1 x}"})
