"""Correcting and removing essays, score sheets on their own, and answers that came by chat."""

import csv
import io
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import probe_stats as ps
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
from support.studies import approve_all, study_with_essays, study_with_variants, write_rows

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
