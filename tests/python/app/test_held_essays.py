from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.study_folder import StudyFolder
from support.messages import said
from support.studies import essay_text, write_rows


def test_a_name_is_shown_and_deleted_and_a_false_alarm_is_kept(app, tmp_path):
    rows = [("a", f"姓名：<b>王小明\n{essay_text(1)}"), ("b", f"{essay_text(2)}\n司马迁")]
    study = StudyFolder(app.folder)
    import_corpus(study, write_rows(tmp_path / "e.csv", ["id", "text"], rows))
    assert "姓名：&lt;b&gt;王小明" in app.get("essays").html.partition('id="essays"')[0]
    app.post("essays", "clean_essays", keep="1", essay="b")
    app.post("essays", "clean_essays")
    assert [essay.text for essay in study.sample().values()] == [essay_text(1), rows[1][1]]
    assert 'id="held"' not in app.get("essays").html


def test_an_upload_with_low_scores_waits_for_their_scale(app, tmp_path):
    rows = [(f"e{n}", essay_text(n), 18 + n) for n in range(6)]
    path = write_rows(tmp_path / "e.csv", ["id", "text", "score"], rows)
    read = app.post("essays", "upload_essays", files=[path])
    assert said("corpus-low-scores", read.text)
    assert 'data-field="human_scale"' in read.html and 'name="human_scale"' in read.html
    app.post("essays", "import_essays", 400, batch=read.value("batch"))
    app.post("essays", "import_essays", batch=read.value("batch"), human_scale=25)
    assert StudyFolder(app.folder).essays()["e0"].human_scale.max == 25
