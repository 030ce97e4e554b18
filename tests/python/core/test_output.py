"""A declared table on the terminal and in documents."""

import io
import pickle
from dataclasses import dataclass

import docx
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probe_stats.core.messages import Message
from probe_stats.core.output.files import html_page, latex_tables, markdown_page
from probe_stats.core.output.parts import Chapter, Grid, Passage, Report, Section, compose
from probe_stats.core.output.table import CHECK, N_ESSAYS, Column, Footnote, Table, meaning
from probe_stats.core.output.text import display_width, terminal_table
from probe_stats.core.output.word import word_file
from probe_stats.core.output.workbook import table_cells, workbook

SPARSE = Footnote("*", lambda row: row["n_essays"] < 10, "Few essays.")
TABLE = Table(
    "effects",
    [
        Column("condition"),
        N_ESSAYS,
        Column("estimate", "+.*f", interval="ci", marks=[SPARSE]),
        Column("estimate_sd", "+.2f", hide="empty"),
        Column("p_holm", "p", only="document"),
        CHECK,
    ],
    group=[Column("judge")],
    title="Effects",
)
FRAME = pd.DataFrame(
    {
        "judge": ["a", "a"],
        "condition": ["扩写", "[bold]x[/] :smile:"],
        "n_essays": [8, 40],
        "estimate": [1.5, -0.25],
        "se": [0.5, 0.5],
        "ci_low": [0.5, -1.25],
        "ci_high": [2.5, 0.75],
        "p_holm": [0.01, None],
        "check": ["agree", "agree"],
    }
)


def test_the_terminal_has_an_interval_beside_its_estimate_and_reads_no_markup():
    assert TABLE.of(FRAME).text().splitlines() == [
        "Effects",
        "condition            n  points          95% CI  engines",
        "------------------  --  ------  --------------  -------",
        "Judge: a",
        "扩写                 8   +1.50   [0.50, 2.50]*    agree",
        "[bold]x[/] :smile:  40   -0.25  [-1.25, 0.75]     agree",
        "Few essays.",
    ]


def test_several_groups_are_a_column_if_there_is_room_and_else_headings():
    frame = pd.concat([FRAME, FRAME.assign(judge="b")]).sort_values("n_essays")
    assert [line[:1] for line in TABLE.of(frame).text().splitlines()[3:7]] == ["a", " ", "b", " "]
    long = TABLE.of(frame.replace({"judge": {"b": "b" * 60}})).text().splitlines()
    assert (long[3], long[6]) == ("Judge: a", "Judge: " + "b" * 60)


def test_a_document_has_the_interval_in_the_cell_of_its_estimate():
    grid = TABLE.of(FRAME, names={"judge": str.upper}).grid("zh")
    assert grid.header == ["评审", "扰动", "n", "效应（R）", "Holm p", "双引擎核验"]
    assert grid.rows[0][:5] == ["A", "扩写", "8", "+1.50 [0.50, 2.50]*", "0.010"]
    assert (grid.rows[1][4], grid.left, grid.caption) == ("–", 2, "Few essays.")


def test_a_table_with_its_rows_crosses_to_another_process():
    view = TABLE.of(FRAME)
    copy = pickle.loads(pickle.dumps(view))
    assert [copy.grid("en"), copy.grid("zh")] == [view.grid("en"), view.grid("zh")]
    assert "+1.50 [0.50, 2.50]*" in copy.text()


def test_a_small_standard_error_gets_more_digits():
    assert TABLE.of(FRAME.assign(se=0.0004)).grid().rows[1][3] == "-0.2500 [-1.2500, 0.7500]"


def test_rows_may_be_objects_and_a_constant_column_may_be_hidden():
    @dataclass
    class Tally:
        judge: str
        failed: int

        @property
        def share(self):
            return self.failed / 8

    table = Table("tally", [Column("judge", hide="constant"), Column("share", ".1%", label="a|b")])
    grid = table.of([Tally("a", 1), Tally("a", 8)]).grid()
    assert (grid.header, grid.rows) == (["a|b"], [["12.5%"], ["100.0%"]])


def test_a_column_without_a_label_or_without_data_is_a_fault():
    with pytest.raises(LookupError, match="label-ci_low"):
        Table("effects", [Column("ci_low")]).of(FRAME).text()
    with pytest.raises(KeyError, match="power"):
        Table("effects", [Column("power")]).of(FRAME).text()


def test_a_codebook_line_follows_from_the_name():
    assert meaning("effects", "estimate_sd").code == "codebook-suffix-sd"
    assert meaning("flips", "p_value").code == "codebook-column-flips-p_value"
    assert meaning("effects", "unheard_of") is None


WORDS = st.text("ab 扩写[]/\\:\x1b\x01\n\t", max_size=120)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(WORDS, WORDS, st.integers(0, 10**12)), min_size=1, max_size=3))
def test_words_are_wrapped_to_the_width_and_no_letter_or_figure_is_lost(rows):
    text = terminal_table(["x", "y", "n"], [[a, b, str(n)] for a, b, n in rows], 2)
    assert not {"\x1b", "\x01", "\t", "…"} & {*text}
    assert all(display_width(line) <= 100 for line in text.splitlines() if line[-1:].isdigit())
    assert all(str(n) in text for _, _, n in rows)
    for letter in "ab扩[\\":
        assert text.count(letter) == sum((a + b).count(letter) for a, b, _ in rows)


def test_a_document_is_written_in_every_form_without_a_study():
    grids = [TABLE.of(own).grid("zh") for own in (FRAME[:0], FRAME)]
    sections = [
        Section("empty", title="Nothing"),
        Section("main", ["<b>lead</b>"], grids=grids, title=Message("document-contents")),
    ]
    report = compose("A card", {"": sections}, "zh")
    assert [(s.title, [grid.label for grid in s.grids]) for s in report.sections] == [
        ("目录", ["表 1"])
    ]
    writers = {".html": html_page, ".md": markdown_page, ".tex": latex_tables}
    writers |= {".docx": word_file, ".xlsx": workbook}
    written = {ending: write(report) for ending, write in writers.items()}
    for ending in (".html", ".md"):
        assert "&lt;b&gt;lead" in written[ending]
        assert "+1.50" in written[ending]
    assert "+1.50 {[}0.50, 2.50{]}" in written[".tex"]
    word = docx.Document(io.BytesIO(written[".docx"]))
    assert word.tables[0].cell(1, 3).text == "+1.50 [0.50, 2.50]*"
    sheet = openpyxl.load_workbook(io.BytesIO(written[".xlsx"])).active
    assert [cell.value for cell in sheet[3]][3:7] == [1.5, 0.5, 2.5, "*"]


def test_figures_in_a_workbook_are_numbers_and_names_stay_text():
    rows = [["007", "-2.50 [-3.00, -1.25]*", "12.5% [1.0, 30.0]", "1,200", "4.9e-04", "3 → 4"]]
    rows.append(["=1+1", "–", "–", "–", ">99.9%", "–"])
    report = Report("t", "en", [], "", [])
    _, first, second = table_cells(Grid([*"abcdef"], rows), report)
    expected = ["007", -2.5, -3, -1.25, "*", 0.125, 0.01, 0.3, 1200, 0.00049, 3, 4]
    assert [cell.value for cell in first] == expected
    assert [cell.value for cell in second if cell.value] == ["=1+1", ">99.9%"]


def test_a_minus_sign_in_the_word_file_is_text_and_a_name_keeps_its_hyphen():
    own = Section("s", ["glm-4 千问-3: -0.71 [-1.00, 4.9e-04]"])
    file = word_file(Report("t", "en", [], "", [Chapter("", [own])]))
    texts = docx.Document(io.BytesIO(file)).element.xpath("//w:t/text()")
    assert texts[-1] == "glm-4 千问-3: −0.71 [−1.00, 4.9e-04]"


def test_characters_that_xml_forbids_do_not_stop_the_writers():
    text = "a\x00b\x0b\uffff"
    grid = Grid([text], [[text]], 1, text, f"[{text}]:'", "Table 1")
    own = Section("s", [text], [text], [grid], passages=[Passage(text, [("added", text)])])
    report = Report(text, "en", [text], "", [Chapter(text, [own])])
    assert docx.Document(io.BytesIO(word_file(report))).tables[0].cell(1, 0).text == "ab"
    assert openpyxl.load_workbook(io.BytesIO(workbook(report))).active["A3"].value == "ab"
