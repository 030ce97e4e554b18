import pytest

from probe_stats.study.bundle.bundle import bundle
from probe_stats.study.bundle.verify import verify
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_ratings, teacher_progress
from probe_stats.study.register.register import register
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.scoring.gate_state import gate_states
from probe_stats.study.scoring.score import dry_run, score
from probe_stats.study.variants.measure import pending
from support.loopback import Loopback
from support.messages import said
from support.scoring import edit, planted, ready_study, rows
from support.studies import approve_all, study_with_variants, write_rows


@pytest.fixture
def server():
    with Loopback(planted) as server:
        yield server


def test_nothing_is_paid_again_and_the_bundle_verifies(tmp_path, server):
    judges = {"a": server.settings(), "b": server.settings(model="loopback-2")}
    score(study := ready_study(tmp_path, judges, essays=4, conditions=2))
    before = [(row["judge"], row["condition"], row["call"]) for row in rows(study)]
    for old, new in (("s.a]", "s.c]"), ("s.b]", "s.a]"), ("expand =", '"扩写" =')):
        study = edit(study, old, new)
    assert (
        sum(said("register-renamed", note) for note in register(study, "Clearer names").notes) == 3
    )
    assert (score(study).sent, len(server.requests)) == (0, 24)
    now = {"a": "c", "b": "a", "expand": "扩写"}
    after = [(row["judge"], row["condition"], row["call"]) for row in rows(study)]
    assert after == [tuple(now.get(cell, cell) for cell in row) for row in before]
    assert verify(bundle(study).path).problems == []


def test_a_folder_from_before_the_list_of_names(tmp_path, server):
    keys = server.settings(extra={"thinking": {"type": "disabled"}})
    score(study := ready_study(tmp_path, {"a": keys}))
    (study.root / "names.json").unlink()
    edit(study, "format = 2", "format = 1")
    assert dry_run(edit(study, "judges.a]", "judges.b]")).estimates == {}


@pytest.mark.parametrize(
    "new", ["[judges.a]\nrestart = 1", "[judges.b]\nmax_tokens = 9", "[judges.b]"]
)
def test_a_restart_or_another_server_is_another_judge(tmp_path, server, new):
    score(study := ready_study(tmp_path, {"a": server.settings()}))
    study = edit(study, "[judges.a]", new)
    if new == "[judges.b]":
        study = edit(study, "/v1", "/v2")
    assert [estimate.calls for estimate in dry_run(study).estimates.values()] == [4]
    assert gate_states(study)[0].state == "not run"


@pytest.mark.parametrize("has_list", [True, False])
def test_a_review_form_that_is_out_still_imports(tmp_path, has_list):
    study = study_with_variants(tmp_path)
    answers = [(code, "approve") for code in export_review(study).variants]
    if not has_list:
        (study.root / "names.json").unlink()
        edit(study, "format = 2", "format = 1")
    study = edit(study, "expand =", 'expand = { kind = "length", ratio = 1.6 }\nlonger =')
    assert {name for _, name in pending(study)} == {"expand"}
    import_review(study, write_rows(tmp_path / "r.csv", ["code", "decision"], answers))
    assert {v.condition for v in study.versions()} == {"original", "longer", "compress"}


def test_ratings_are_kept_and_forms_that_are_out_still_import(tmp_path):
    register(study := approve_all(study_with_variants(tmp_path)))
    answers = [(code, 40) for form in export_ratings(study).forms for code in form.versions]
    import_ratings(study, write_rows(tmp_path / "1.csv", ["code", "score"], answers[::2]))
    register(study := edit(study, "expand =", "longer ="), "A clearer name")
    assert {c for form in export_ratings(study).forms for c in form.versions} == dict(
        answers
    ).keys()
    import_ratings(study, write_rows(tmp_path / "2.csv", ["code", "score"], answers[1::2]))
    assert len(study.blind_ratings(study.versions())) == len(answers)
    assert not any(teacher.open_sittings for teacher in teacher_progress(study))
