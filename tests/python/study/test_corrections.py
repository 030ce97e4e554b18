"""Correcting and removing essays, score sheets on their own, and answers that came by chat."""

import csv
import io
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import probe_stats as ps
from probe_stats.collect.records import withhold
from probe_stats.study.bundle.withholding import public_copy
from probe_stats.study.corpus.freeze import draw_sample
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.form import read_scores
from probe_stats.study.rating.import_ratings import import_ratings
from probe_stats.study.register.register import register
from probe_stats.study.scoring.score import score
from probe_stats.study.steps import walk
from support import invoke
from support.messages import refused, said
from support.scoring import ready_study
from support.studies import (
    approve_all,
    essay_text,
    study_with_essays,
    study_with_variants,
    write_rows,
)

SIMULATED = {"j": 'provider = "simulated"'}


def scores(study):
    return [essay.human_score for essay in study.essays().values()]


def test_a_workbook_with_a_sheet_for_each_class_corrects_scores_unless_they_disagree(tmp_path):
    study, book = study_with_essays(tmp_path, scores=[40, 41, 42]), openpyxl.Workbook()

    def with_sheet(name, *row):
        for cells in (("编号", "分数"), row):
            (book[name] if name in book else book.create_sheet(name)).append(cells)
        book.save(path := tmp_path / "班级.xlsx")
        return path

    with_sheet("一班", "essay-000", 50)
    invoke("corpus", "import", with_sheet("二班", "essay-002", 52), "--study", study.root)
    with refused("essays-two-scores", id='"essay-002"'):
        import_corpus(study, with_sheet("期末", "essay-002", 30))
    with refused("essays-sheet-alone"):
        import_corpus(study, write_rows(tmp_path / "s.csv", ["id", "score"], [("other", 30)]))
    assert scores(study) == [50, 41, 52]


def sheet(folder, header, *rows):
    return write_rows(folder / "成绩.csv", header.split(), rows)


@pytest.mark.parametrize(
    ("header", "marks", "points"),
    [
        ("编号 内容 表达 发展 总分", (18, 17, 15, 50), 50),
        ("编号 作文", (50,), 50),
        ("编号 正文 分数", ("", 50), 50),
        ("编号 得分（满分25）", (20,), 48),
    ],
)
def test_a_sheet_of_marks_is_never_read_as_texts(tmp_path, header, marks, points):
    study = study_with_essays(tmp_path, scores=[40])
    text = study.essays()["essay-000"].text
    path = sheet(tmp_path, header, ("essay-000", *marks), ("缺考的同学",))
    (essay,) = import_corpus(study, path, replace=True).essays
    assert (essay.text, essay.human_score_on(study.config.scale)) == (text, points)


@pytest.mark.parametrize(
    ("header", "rows", "code"),
    [
        ("编号 分数", [], "table-no-rows"),
        ("编号 分数", [("essay-000", 50, "好")], "table-extra-cells"),
        ("编号 语文", [("essay-000", 50)], "essays-no-columns"),
        ("编号 作文 总分", [("essay-000", 42, 58)], "essays-several-scores"),
        ("编号 作文分（初评） 作文分（复评）", [("essay-000", 42, 44)], "essays-several-scores"),
    ],
)
def test_a_score_sheet_is_refused_for_its_own_fault(tmp_path, header, rows, code):
    study, folder = study_with_essays(tmp_path, scores=[40]), tmp_path / "class"
    folder.mkdir()
    (folder / "essay-000.txt").write_text(study.essays()["essay-000"].text, "utf-8")
    for path in (sheet(folder, header, *rows), folder):
        with refused(code):
            import_corpus(study, path)


def test_a_faulty_worksheet_does_not_leave_its_class_without_scores(tmp_path):
    study, book = study_with_essays(tmp_path, scores=[40, 41]), openpyxl.Workbook()
    for rows in ([("essay-000", 50)], [("essay-001", 51, "好")], []):
        page = book.create_sheet()
        for cells in (("编号", "分数"), *rows):
            page.append(cells)
    book.save(path := tmp_path / "班级.xlsx")
    with refused("table-extra-cells"):
        import_corpus(study, path)
    book.worksheets[2]["C1"] = "备注"
    book.save(path)
    import_corpus(study, path)
    assert scores(study) == [50, 51]


def test_a_table_of_essays_is_read_beside_documents_and_its_scores_are_not_overruled(tmp_path):
    study, folder = study_with_essays(tmp_path, scores=[40]), tmp_path / "class"
    folder.mkdir()
    (folder / "a.txt").write_text(essay_text(1), "utf-8")
    write_rows(folder / "late.csv", ["id", "text", "score"], [("b", essay_text(2), 42)])
    sheet(folder, "编号 分数", ("a", 41), ("b", 52))
    with refused("essays-two-scores", id='"b"'):
        import_corpus(study, folder)
    sheet(folder, "编号 分数", ("a", 41), ("b", ""))
    assert {e.essay: e.human_score for e in import_corpus(study, folder).essays} == {
        "a": 41,
        "b": 42,
    }


def test_a_corrected_sheet_may_name_a_removed_essay_but_not_an_old_id(tmp_path):
    study = study_with_essays(tmp_path, scores=[40, 41, 42])
    path = sheet(tmp_path, "编号 分数", *((name, 50) for name in study.essays()))
    ps.Study(study.root).remove_essays(["essay-001"])
    import_corpus(study, path)
    assert scores(study) == [50, 50]
    ps.Study(study.root).edit_essays("essay-002", new_id="2")
    with refused("essays-no-file", ids='"essay-002"'):
        import_corpus(study, path)


def test_a_faulty_sheet_beside_documents_stops_the_import_and_a_roster_does_not(tmp_path):
    study, folder = study_with_essays(tmp_path), tmp_path / "class"
    folder.mkdir()
    (folder / "a.txt").write_text(essay_text("a"), "utf-8")
    write_rows(folder / "名单.csv", ["学号", "姓名"], [(1, "甲")])
    assert import_corpus(study, folder).notes[0].code == "essays-table-ignored"
    write_rows(folder / "一班.csv", ["编号", "作文", "总分"], [("a", 42, 58)])
    with refused("essays-several-scores"):
        import_corpus(study, folder)


def test_a_withheld_text_is_no_essay(tmp_path):
    study, rows = study_with_essays(tmp_path), [("a", withhold("甲")), ("b", essay_text("b"))]
    with refused("essays-withheld"):
        import_corpus(study, write_rows(tmp_path / "e.csv", ["id", "text"], rows[:1]))
    imported = import_corpus(study, write_rows(tmp_path / "e.csv", ["id", "text"], rows))
    assert [essay.essay for essay in imported.essays] == ["b"]


def test_edits_by_command_and_by_method_only_append(tmp_path):
    study = study_with_essays(tmp_path, scores=[40, 41, 42])
    before, api = study.essay_log.path.read_bytes(), ps.Study(study.root)
    invoke("corpus", "edit", "essay-000", "--id", "7", "--human-score", 45, "--study", study.root)
    invoke("corpus", "remove", "essay-001", "--study", study.root)
    api.edit_essays(publishable=True)
    with refused("corpus-edit-id-taken"):
        api.edit_essays("7", new_id="ESSAY-002")
    with refused("corpus-edit-what"):
        api.edit_essays(title="all")
    with refused("clean-unknown"):
        api.remove_essays(["7", "essay-001"])
    held = {name: (essay.human_score, essay.publishable) for name, essay in study.essays().items()}
    assert held == {"7": (45, True), "essay-002": (42, True)}
    assert study.essay_log.path.read_bytes().startswith(before)


def test_a_removal_after_registration_is_an_amendment_and_publishes_nothing_of_it(tmp_path):
    study = approve_all(study_with_variants(tmp_path, 3))
    (api := ps.Study(study.root)).edit_essays(publishable=True)
    register(study)
    gone, form = study.essays()["essay-001"], export_ratings(study).forms[0]
    answers = write_rows(tmp_path / "t.csv", ["code", "score"], [(c, 40) for c in form.versions])
    import_ratings(study, answers)
    with refused("corpus-edit-id-used", ps.Stopped):
        api.edit_essays(gone.essay, new_id="other")
    removal = invoke("corpus", "remove", gone.essay, "--from-sample", "--study", study.root)
    assert said("corpus-amend", removal.stderr) and walk(study)["register"].state == "failed"
    register(study, f"{gone.essay} was withdrawn")
    assert import_ratings(study, answers).notes[0].code == "rate-removed"
    with public_copy(study) as (copy, public):
        everything = b"".join(public.files.values()).decode()
        assert len(copy.essays()) == len(copy.ratings()) == 2
        assert re.search(r"anon-\d+ was withdrawn", everything)
    assert gone.essay not in everything and gone.text[:20] not in everything


def test_a_piloted_essay_stays_out_of_the_draw_under_a_new_id(tmp_path):
    study = ready_study(tmp_path, SIMULATED, essays=3, ready=False)
    score(study, pilot=True, essays=1)
    (essay,) = map(study.essays().get, study.piloted())
    study.essay_log.append(essay.model_copy(update={"removed": True}))
    study.essay_log.append(essay.model_copy(update={"essay": "again"}))
    assert {*draw_sample(study)[0]} == study.essays().keys() - {"again"}


def test_no_pilot_scores_a_frozen_sample_unasked(tmp_path):
    with refused("score-pilot-no-essays", ps.Stopped):
        score(ready_study(tmp_path, SIMULATED), pilot=True)


CHAT = st.sampled_from(["", "王老师：", "\n王老师 2026/12/31 20:15\n", '\n好了，"谢谢"\n', "\n\n"])
CODES = ["T-BC2BC2", "T-BC3BC3", "T-BC4BC4"]


@pytest.fixture(scope="module")
def pasted(tmp_path_factory):
    return tmp_path_factory.mktemp("chat") / "pasted.txt"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(CHAT, min_size=6, max_size=6), st.booleans(), st.text('a,"\n好', max_size=5))
def test_whatever_a_chat_adds_the_scores_are_the_pages(pasted, around, has_header, note):
    header = ["code", "score", "seen_before", "note", "answered_at", "history"]
    rows = [[code, 40 + n, 0, note, "", 40 + n] for n, code in enumerate(CODES)]
    rows += [rows[0], [CODES[1], 50, 0, note, "", "41>50"]]  # sent again, and corrected
    text = io.StringIO()
    for words, row in zip(around, [header] * has_header + rows, strict=False):
        text.write(words)
        csv.writer(text, quoting=csv.QUOTE_ALL).writerow(row)
    pasted.write_text(text.getvalue() + around[0], "utf-8")
    found = {row.code: (own, row.cells["note"]) for row, own, _ in read_scores(pasted, CODES)}
    assert found == {c: (own, note.strip()) for c, own in zip(CODES, (40, 50, 42), strict=True)}


@pytest.mark.parametrize(
    "text",
    [
        "王老师 20:15\nT-BC2BC2 45分\n\n王老师 20:16\nｔ－ｂｃ３ｂｃ３：42.5。\n好了，谢谢",
        "评好了T-BC2BC2=45，T-BC3BC3 42.5\r\nT-BC2BC2\t45\r\n",
        "王老师\n编号\t分数\nT-BC2BC2\t45\nT-BC3BC3\t42.5\n平均分\t43.75\n辛苦了",
        '"code"\t"score"\n"T-BC2BC2"\t"45"\n"T-BC3BC3"\t"42.5"',
        '"code","score"\n"T-BC2BC2",45\n"T-BC3BC3",42.5',
    ],
)
def test_scores_that_were_typed_or_copied_from_a_spreadsheet_are_read(pasted, text):
    pasted.write_bytes(text.encode())
    assert [(row.code, own) for row, own, _ in read_scores(pasted, CODES)] == [
        (CODES[0], 45),
        (CODES[1], 42.5),
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("T-BC2BC2 45，不对，47", "form-unclear"),
        ("T-BC2BC2 45,5", "form-unclear"),
        ("T-BC2BC2 45\nT-BC2BC2 47", "form-repeated-codes"),
        ("第1篇 45\n第2篇 47", "form-no-answers"),
        ('"code","score"\n"T-BC2BC2","45"\n"T\n王老师\n-BC3BC3","47"', "form-cut"),
        ('"code","decision"\n"R-ABCDEFGHIJ","approve"', "form-unknown-codes"),
    ],
)
def test_a_message_that_leaves_a_score_in_doubt_is_refused(pasted, text, code):
    pasted.write_text(text, "utf-8")
    with refused(code):
        list(read_scores(pasted, CODES))
