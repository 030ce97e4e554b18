import pytest

from probe_stats.core.errors import InputError
from probe_stats.study.rating.export import export_ratings, issued_forms
from probe_stats.study.rating.import_ratings import import_ratings
from probe_stats.study.report.words import Words
from support.messages import said
from support.site import App
from support.studies import (
    add_variant,
    approve_all,
    study_with_essays,
    study_with_variants,
    write_rows,
)


def test_pasted_scores_that_conflict_are_taken_only_once_the_box_is_ticked(tmp_path):
    study = approve_all(study_with_variants(tmp_path, 2))
    code, _ = export_ratings(study).forms[0].versions
    with App(study.root) as app:

        def paste(score, history, **fields):
            text = f'"code","score","history"\n"{code}","{score}","{history}"'
            return app.post("teachers", "ratings_back", pasted=text, **fields)

        paste(45, "45")
        assert 'name="as_latest"' not in paste(47, "45>47").html
        refused = paste(50, "50", status=400)
        assert said("form-conflict", refused.text) and "47" in refused.text
        assert code in refused.html.partition("<textarea")[2]  # what she pasted is still there
        assert 'name="as_latest"' in refused.html and "--as-latest" not in refused.text
        assert study.ratings()[-1].score == 47
        paste(50, "50", as_latest=1, files=[("b.csv", b"code,score")], status=400)
        paste(50, "50", as_latest=1)
    assert [rating.score for rating in study.ratings()] == [45, 47, 50]


def test_every_conflicting_score_is_named(tmp_path):
    study = study_with_essays(tmp_path, 14)
    codes = export_ratings(study, reference=True).forms[0].versions
    rows = [(code, 40) for code in codes]
    import_ratings(study, write_rows(tmp_path / "a.csv", ["code", "score"], rows))
    other = write_rows(tmp_path / "b.csv", ["code", "score"], [(code, 41) for code in codes])
    with pytest.raises(InputError) as refusal:
        import_ratings(study, other)
    assert len(codes) == 14 and all(code in refusal.value.message for code in codes)


def test_reference_forms_are_not_offered_once_an_essay_has_changed(tmp_path):
    study = study_with_essays(tmp_path, 2)
    export_ratings(study, reference=True)
    assert issued_forms(study, "reference")
    essay = study.essays()["essay-000"]
    study.essay_log.append(essay.model_copy(update={"text": essay.text + "完。"}))
    assert not issued_forms(study, "reference")


def test_pages_label_conditions_and_lead_to_no_outdated_form_or_refused_pilot(tmp_path):
    study = approve_all(study_with_variants(tmp_path, 2))
    with App(study.root, "zh") as app:
        assert "/pilot" not in app.post("freeze", "freeze").html.partition("</h1>")[2]
        essay = study.essays()["essay-000"]
        study.essay_log.append(essay.model_copy(update={"essay": "spare", "text": "别的。" * 70}))
        assert "/pilot" in app.get("freeze").html.partition("</h1>")[2]

        made = app.post("teachers", "rating_forms")
        assert "file/forms/" in made.html
        assert Words(study.config, "zh").condition("expand") in made.text
        assert "expand" not in made.text
        refused = app.post("teachers", "rating_forms", status=400, n=1)
        assert "expand" not in refused.text  # there it is one of a list, in quotes
        add_variant(study, essay.essay, "compress", essay.text[:-70] + essay.text[-10:])
        approve_all(study)
        assert "file/forms/" not in app.get("teachers").html
        assert "file/forms/" in app.post("teachers", "rating_forms").html
