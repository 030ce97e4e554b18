from probe_stats.study.rating.export import export_ratings
from support.messages import said
from support.site import App
from support.studies import approve_all, study_with_variants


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
