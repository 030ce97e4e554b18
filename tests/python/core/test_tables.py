import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.core.errors import InputError
from probe_stats.core.tables import (
    Column,
    check_archive,
    read_bytes,
    read_table,
    write_csv,
    write_xlsx,
)
from support import CASES
from support.messages import refused

COLUMNS = {"id": Column(("id", "编号")), "score": Column(("score", "分数"))}


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    table = read_table(tmp_path / "t.csv", COLUMNS)
    return dict(zip(table.ids("id"), table.numbers("score"), strict=True))


@pytest.mark.parametrize("name", ["ratings-bom.csv", "ratings-gbk.csv", "ratings-utf16.txt"])
def test_every_encoding_gives_the_same_ratings(name):
    table = read_table(CASES / "files" / name, COLUMNS)
    assert table.ids("id") == ["T-KM4", "T-RX7", "T-HW9", "T-CP3"]
    assert table.numbers("score") == [45, 48, None, 42]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize("rows", [2, 40, 600])
@pytest.mark.parametrize(
    ("header", "line"),
    [("编号,分数", "{},4"), ("id,score,备注", "{},4,original"), ("id,score", "{},４")],
)
def test_a_table_of_mostly_digits_keeps_its_chinese(
    tmp_path, monkeypatch, encoding, rows, header, line
):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "en" if encoding == "utf-8" else "zh")
    text = "\n".join([header, *map(line.format, range(rows))])
    assert read(tmp_path, text, encoding) == {str(number): 4 for number in range(rows)}
    assert read_table(tmp_path / "t.csv", COLUMNS).header == header.split(",")


def test_an_unclosed_quote_in_a_tsv_loses_no_row():
    table = read_table(CASES / "files" / "asap-cp1252.tsv", {"text": Column(("essay",))})
    assert len(table.rows) == 3
    assert "don’t" in table.texts("text")[0]
    assert table.texts("text")[1] == 'Our park… needs "more" trees.'


@pytest.mark.parametrize(
    "text",
    [
        "id;score\n007;4,5\n7;-3\n",
        "sep=;\nid;score\n007;4,5\n7;-3\n",
        "期中成绩,,\n\n ID , Score ,\n007, ４．５ ,\n,,\n7,−3分,\n",
        'Scores\nid\tscore\r\n"007"\t4.5\r\n7\t-3\r\n',
        "id，score\r007，4.5\r7，-3",
        "id,score\n007,4.5\nid,score\n7,-3\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, text):
    assert read(tmp_path, text) == {"007": 4.5, "7": -3}


@pytest.mark.parametrize(
    ("text", "code", "values"),
    [
        ("id,score\na,4,5\n", "table-extra-cells", {"row": "2"}),
        ("id;score\na;1,234\n", "table-unclear-comma", {}),
        ("id,score\na,inf\n", "table-not-a-number", {}),
        ("id,score\na,1_0\n", "table-not-a-number", {}),
        ("id,score\n5.21E+06,4\n", "table-rounded-id", {}),
        ("id,score\nE1,4\ne1,5\n", "table-twin-ids", {}),
        ("id,score\n,4\n", "table-empty-cell", {"place": "t.csv, row 2", "what": "id"}),
        ("id,score,Score\na,4,5\n", "table-column-twice", {}),
        ('id,score\n"a,4\nb,5\n', "table-open-quote", {"row": "2"}),
    ],
)
def test_an_ambiguous_file_gets_a_message_that_names_the_cause(tmp_path, text, code, values):
    with refused(code, **values):
        read(tmp_path, text)


def test_a_table_on_two_sheets_must_be_chosen(tmp_path):
    book = openpyxl.Workbook()
    for title, score in (("一班", 1), ("二班", 2)):
        sheet = book.create_sheet(title)
        sheet.append(["id", "score"])
        sheet.append([7.0, score])
    book.save(tmp_path / "t.xlsx")
    with refused("table-several-sheets"):
        read_table(tmp_path / "t.xlsx", COLUMNS)
    assert read_table(tmp_path / "t.xlsx", COLUMNS, sheet="二班").rows == [["7", "2"]]


def test_files_past_a_limit_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", "0" * 2_000_000)
    with refused("file-unpacks-too-large", limit="1"):
        check_archive(read_bytes(tmp_path / "t.xlsx"), "t.xlsx", limit=1_000_000)
    with refused("file-too-large"):
        read_bytes(tmp_path / "t.xlsx", limit=100)
    with refused("file-bad-workbook"):
        read_table(tmp_path / "t.xlsx", COLUMNS)


def test_text_is_never_written_as_a_formula(tmp_path):
    write_csv(tmp_path / "t.csv", ["id", "score"], [["=1+1", -2]])
    assert (tmp_path / "t.csv").read_text() == "id,score\n'=1+1,-2\n"
    write_xlsx(tmp_path / "t.xlsx", ["id", "score"], [["=1+1", -2]])
    assert openpyxl.load_workbook(tmp_path / "t.xlsx").active["A2"].data_type == "s"


@given(st.lists(st.text("ab=+-@',\"\t\n;文 ", min_size=1).map(lambda t: t + "x"), min_size=1))
def test_what_is_written_reads_back(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_csv(path, ["id", "score"], [[cell, 1.5] for cell in cells])
    assert read_table(path, COLUMNS).texts("id") == [cell.strip() for cell in cells]


@given(st.binary(max_size=60), st.sampled_from([b"", b"id,score\n", b"PK\x03\x04"]))
def test_any_bytes_give_a_table_or_a_named_error(tmp_path_factory, data, start):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_bytes(start + data)
    try:
        table = read_table(path, COLUMNS)
        assert len(table.numbers("score")) == len(table.rows) > 0
    except InputError as error:
        assert "noise.csv" in str(error)
