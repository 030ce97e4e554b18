"""A step is done only when its result can be used, and a quote is of what will happen."""

import pytest

from probe_stats import Study
from probe_stats.collect.llm.ledger import SILENT
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import code_of
from probe_stats.study.corpus.freeze import expected_size, freeze_corpus
from probe_stats.study.plan import progress
from probe_stats.study.rating.export import export_ratings, issued_forms
from probe_stats.study.register.register import register
from probe_stats.study.scoring.score import quote, score
from probe_stats.study.setup.guided import try_connection
from probe_stats.study.steps import walk
from support.loopback import Loopback, error
from support.messages import refused, said
from support.scoring import edit, planted, ready_study


@pytest.fixture
def server():
    with Loopback(planted) as running:
        yield running


def advice(study):
    return [code_of(message) for message in progress(study).next]


def fail(study, condition):
    own = (v for v in study.variants().values() if v.condition == condition)
    study.variant_log.append(*(v.model_copy(update={"status": "failed"}) for v in own))


def test_the_set_up_has_failed_until_the_model_answers(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()}, ready=False)
    server.own_preflight, server.reply = True, lambda request: error(401)
    with pytest.raises(Stopped):
        try_connection(study, "j", SILENT)
    assert (walk(study)["setup"].state, advice(study)[0]) == ("failed", "status-do-mend")
    server.own_preflight = False
    try_connection(study, "j", SILENT)
    assert walk(study)["setup"].state == "done"


@pytest.mark.parametrize("fault", [None, "j", "expand"])
def test_a_pilot_is_done_only_with_scores_for_all_that_it_tried(tmp_path, server, fault):
    study = ready_study(tmp_path, {"j": server.settings()}, conditions=2, ready=False)
    assert advice(study)[-2:] == ["status-do-pilot", "status-do-freeze"]
    fail(study, fault)
    server.reply = (lambda request: "不予评分") if fault == "j" else planted
    outcome, pilot = score(study, pilot=True).outcome(study), walk(study)["pilot"]
    assert (pilot.state, bool(outcome.error)) == (("failed", True) if fault else ("done", False))
    assert not fault or said("status-pilot-gaps", pilot.detail, names=fault)
    assert not {"status-do-pilot", "status-do-review"} & {*advice(study)}


def test_a_pilot_with_nothing_to_score_has_failed(tmp_path, server):
    fail(study := ready_study(tmp_path, {"j": server.settings()}, ready=False), "expand")
    assert walk(study)["pilot"].state == "failed" and "status-do-repilot" in advice(study)


def test_after_a_pilot_and_the_freeze_the_samples_variants_are_to_be_made(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()}, essays=6, ready=False)
    kept = study.variant_log.path.read_text("utf-8").splitlines(keepends=True)[:2]
    study.variant_log.path.write_text("".join(kept), "utf-8")
    score(study, pilot=True)
    assert expected_size(study) == len(freeze_corpus(study).freeze.essays) == 4
    assert advice(study) == ["gate-take", "status-do-rewriter"]


@pytest.mark.parametrize("registered", [False, True])
def test_a_condition_without_a_usable_variant_is_not_done(tmp_path, server, registered):
    study = ready_study(tmp_path, {"j": server.settings()}, essays=3, conditions=2, ready=False)
    assert freeze_corpus(study, 2).freeze.reserve  # which cannot make up for it
    if registered:
        register(study)
    fail(study, "expand")
    made = [v for v in study.variants().values() if v.essay in study.freeze().essays]
    study.variant_log.path.unlink()
    study.variant_log.append(*made)
    assert (variants := walk(study)["variants"]).state == "failed"
    assert said("status-do-redo", variants.advice, names="expand")


def test_scoring_has_failed_if_one_judge_gave_no_score(tmp_path, server):
    server.reply = lambda r: "不予评分" if r.body["model"] == "mute" else planted(r)
    judges = {"j": server.settings(), "k": server.settings(model="mute")}
    score(study := ready_study(tmp_path, judges))
    assert (scoring := walk(study)["score"]).state == "failed"
    assert said("status-do-replace", scoring.advice, names="k")


def test_a_quote_counts_the_calls_that_are_then_made_and_is_refused_with_its_step(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()}, essays=3, conditions=2)
    reviews = study.review_log.path.read_text("utf-8").splitlines(keepends=True)
    study.review_log.path.write_text("".join(reviews[:3]), "utf-8")
    quoted = quote(study).estimates["j"].calls
    score(study)
    assert quoted == len(server.requests) == 5
    with refused("register-changed", Stopped):
        quote(edit(study, "repeats = 1", "repeats = 2"))


def test_teachers_are_registered_for_no_more_than_the_sample_and_their_forms_are_found(tmp_path):
    study = ready_study(tmp_path, {"j": 'provider = "simulated"'}, essays=3)
    assert "| teachers.essays | 3 |" in (study.results / "preregistration.md").read_text("utf-8")
    forms = export_ratings(study).forms
    assert list(study.deviation_log) == []
    assert list(issued_forms(study, "blind")) == [form.path for form in forms]


@pytest.mark.parametrize("code", ["clean-held", "freeze-changed"])
def test_run_raises_for_a_fault_in_the_frozen_sample(tmp_path, code):
    study = ready_study(tmp_path, {"j": 'provider = "simulated"'}, ready=False)
    freeze_corpus(study)
    essay = study.essays()["ID-0000"]
    change = {"text": f"姓名：王小明\n{essay.text}"} if code == "clean-held" else {"human_score": 1}
    study.essay_log.append(essay.model_copy(update=change))
    with refused(code, Stopped):
        Study(tmp_path).run()


def test_an_essay_that_only_lent_its_text_to_a_variant_was_not_in_the_pilot(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()}, essays=2, ready=False)
    (first, _), lent = study.variant_log, study.essays()["ID-0001"].text
    study.variant_log.path.unlink()
    study.variant_log.append(first.model_copy(update={"text": lent}))
    score(study, pilot=True)
    assert study.piloted() == {"ID-0000"}
