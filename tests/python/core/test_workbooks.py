"""Workbooks as spreadsheets and exporting programs write them."""

import zipfile

import openpyxl
import pytest

from probe_stats.core.tables import Column, read_table
from support.messages import refused

COLUMNS = {"id": Column(("id", "编号")), "score": Column(("score", "分数"))}
HEADER = ["id", "score", "note"]


@pytest.fixture
def read(tmp_path):
    def written_and_read(rows, merged=(), formats=None, edits=None):
        book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        for cell, code in (formats or {}).items():
            book.active[cell].number_format = code
        book.save(path)
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        for old, new in (edits or {}).items():
            assert any(old in text for text in parts.values()), old
            parts = {name: text.replace(old, new) for name, text in parts.items()}
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in parts.items():
                archive.writestr(name, text)
        return read_table(path, COLUMNS)

    return written_and_read


def scores(table):
    return list(zip(table.ids("id"), table.numbers("score"), strict=True))


@pytest.mark.parametrize(
    "edits",
    [
        {"</fills>": "<fill/></fills>"},
        {'<dimension ref="B2:C3"': '<dimension ref="A1"'},
        {
            "schemas.openxmlformats.org/spreadsheetml/2006": "purl.oclc.org/ooxml/spreadsheetml",
            "schemas.openxmlformats.org/officeDocument/2006": "purl.oclc.org/ooxml/officeDocument",
        },
    ],
    ids=["empty fill", "wrong size", "strict"],
)
def test_an_exporters_habits_change_nothing(read, edits):
    rows = [[], {"B": "id", "C": "score"}, {"B": "a", "C": 4.5}]
    table = read(rows, edits=edits)
    assert (scores(table), table.row_numbers) == ([("a", 4.5)], [3])


def test_an_escaped_carriage_return_is_one(read):
    assert read([HEADER, ["a", 1, "甲_x000D_乙"]]).texts(2) == ["甲\r乙"]


def test_numbers_keep_the_zeros_that_the_sheet_shows(read):
    rows = [HEADER, [3, 5], ["003", 6.5], [3, 7], [12, 8.25]]
    formats = {"A2": "000", "A5": '"E"0000_ ', "B2": "00", "B3": "00", "B5": "0.0"}
    assert scores(read(rows, formats=formats)) == [
        ("003", 5),
        ("003", 6.5),
        ("3", 7),
        ("E0012", 8.25),
    ]


def test_a_merged_cell_holds_for_every_row_that_it_covers(read):
    rows = [["期中"], HEADER, ["a", 1], [None, 2], ["b", 3], [], ["c", 4], ["d", None]]
    table = read(rows, ["A1:C1", "A3:A4", "A5:A6", "B5:B6"])
    assert scores(table) == [("a", 1), ("a", 2), ("b", 3), ("c", 4), ("d", None)]


TWO_ROWS = [["编号", "评分结果"], [None, "内容", "分数"], ["a", 20, 41]]


@pytest.mark.parametrize("merged", [[], ["A1:A2", "B1:C1"]])
def test_a_header_of_two_rows_is_one_header(read, merged):
    table = read(TWO_ROWS, merged)
    assert (table.header, scores(table)) == (["编号", "内容", "分数"], [("a", 41)])


def test_the_name_of_a_group_of_columns_is_not_taken_for_its_first_column(read):
    with refused("table-no-column", columns='"编号", "内容", "表达"'):
        read([["编号", "分数"], [None, "内容", "表达"], ["a", 20, 21]], ["A1:A2", "B1:C1"])


def test_a_first_row_with_gaps_is_not_taken_for_a_header(read):
    table = read([["id", None, "score"], ["a", "缺考", None], ["b", None, 2]])
    assert scores(table) == [("a", None), ("b", 2)]


FORMULA = '<c r="B2"><f>26+27</f><v></v></c>'


@pytest.mark.parametrize("stored", ["<v></v>", "", "<v>0</v>"])
def test_a_formula_that_was_never_computed_is_named(read, stored):
    table = read([HEADER, ["a", "=26+27"]], edits={FORMULA: FORMULA.replace("<v></v>", stored)})
    with refused("table-formula", place="t.xlsx, row 2", cell='"=26+27"'):
        table.numbers("score")


@pytest.mark.parametrize(
    ("cell", "score"),
    [('<c r="B2"><f>26+27</f><v>53</v></c>', 53), ('<c r="B2" t="str"><f>""</f><v/></c>', None)],
)
def test_a_computed_formula_is_its_value_and_an_unused_one_does_no_harm(read, cell, score):
    assert scores(read([HEADER, ["a", "=26+27", "=1"]], edits={FORMULA: cell})) == [("a", score)]


def test_an_error_is_not_an_empty_cell(read):
    with refused("table-bad-cell", cell='"#DIV/0!"'):
        scores(read([HEADER, ["a", "#DIV/0!"]]))


@pytest.mark.parametrize(
    ("edits", "code"),
    [
        ({'r="C2"': 'r="CA1000000"'}, "file-huge-sheet"),
        ({"<worksheet": '<!DOCTYPE w [<!ENTITY a "b">]><worksheet'}, "file-bad-workbook"),
        ({"</sheetData>": ""}, "file-bad-workbook"),
    ],
)
def test_a_huge_or_broken_sheet_is_refused(read, edits, code):
    with refused(code):
        read([HEADER, ["a", 1, 2]], edits=edits)
