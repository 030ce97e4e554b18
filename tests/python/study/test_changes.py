"""After a change of design, nothing old passes for new."""

import json
import zipfile
from statistics import fmean, stdev

import pytest

from probe_stats.study.bundle.withholding import public_copy
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.earlier import earlier_scores
from probe_stats.study.folder.registration import registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import progress
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.key import FILE
from probe_stats.study.register.register import check_registration, register
from probe_stats.study.results.record_tables import teacher_ratings
from probe_stats.study.scoring.pilot_rows import current_pilot
from probe_stats.study.scoring.score import score
from support import CASES, invoke
from support.loopback import Loopback
from support.messages import said
from support.scoring import edit, planted, ready_study, rows, rows_from_records
from support.studies import (
    add_variant,
    approve_all,
    essay_text,
    study_with_essays,
    study_with_variants,
    write_rows,
)

RUBRIC = "prompts/scoring/rubric.zh.txt"
RELEASED = CASES / "rescaled" / "bundle.zip"


def run(study, *arguments, status=0):
    return invoke(*arguments, "--study", study.root, status=status)


@pytest.fixture
def study(tmp_path):
    """Corpus scores of 30, 36 and 42 out of 60, whose SD is 6."""
    study = approve_all(study_with_variants(tmp_path, scores=[30, 36, 42]))
    register(study)
    return study


def amended(study, old="max = 60", new="max = 100", name="study.toml"):
    study = edit(study, old, new, name)
    freeze_corpus(study)
    register(study, "The design changed.")
    return study


def filled(study, points, name="back.csv", **options):
    forms = export_ratings(study, **options).forms
    scores = [(code, points(v)) for form in forms for code, v in form.versions.items()]
    return write_rows(study.root / name, ["code", "score"], scores)


def rate(study, points=lambda version: 45, **options):
    return run(study, "rate", "import", filled(study, points, **options))


def reimport(study, scores, *options, title="论坚持", status=0):
    essays = [(f"essay-{i:03}", title, essay_text(i), s) for i, s in enumerate(scores)]
    path = write_rows(study.root / "again.csv", ["essay", "title", "text", "human_score"], essays)
    return run(study, "corpus", "import", path, *options, status=status)


def human(study):
    return [essay.human_score_on(study.config.scale) for _, essay in sorted(study.sample().items())]


def teachers(study):
    return {row["score"] for row in teacher_ratings(study, study.versions())}


def facts(study):
    return {tuple(row.values()) for row in earlier_scores(study, study.versions())}


def step(study, name):
    return next(step for step in progress(study).steps if step.name == name)


def as_format_1(study, **times):
    """Take out the fields that format 1 was released without, and date the files' records."""

    def stripped(record, **more):
        drop = ("study_scale", "scale", "rubric", "heading")
        return {key: value for key, value in record.items() if key not in drop} | more

    for name in ("essays", "ratings"):
        if (path := study.root / f"{name}.jsonl").exists():
            at = {"at": times[name]} if name in times else {}
            lines = (stripped(json.loads(line), **at) for line in path.read_bytes().splitlines())
            path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    if (path := study.root / FILE).exists():
        key = json.loads(path.read_bytes())
        key["slots"] = {code: stripped(s, scale=s["scale"]) for code, s in key["slots"].items()}
        path.write_text(json.dumps(key))
    if (path := study.root / "registration.json").exists():
        document = json.loads(path.read_bytes())
        for year, registration in zip(("2010", "2020"), document["registrations"], strict=False):
            registration["at"] = year
        path.write_text(json.dumps(document))
    return edit(study, "format = 2", "format = 1")


def test_corpus_scores_and_ratings_are_converted_to_a_new_scale(study):
    rate(study)
    assert facts(study) == set()
    study = edit(study, "max = 60", "max = 100")
    assert step(study, "essays").state == "failed"
    frozen = run(study, "corpus", "freeze")
    assert said("freeze-sd", frozen.stdout, sd="10.00", scale="0–100")
    assert said("earlier-why-converted", frozen.stderr, scale="0–60", n=3)
    assert not any("essays" in change for change in register(study, "New scale").deviation.changes)
    assert human(study) == pytest.approx([50, 60, 70])
    assert teachers(study) == {75}
    assert facts(study) == {("corpus", "converted", "0–60", 3), ("blind", "converted", "0–60", 18)}


def test_the_same_number_on_new_forms_is_a_new_score(study):
    rate(study)
    study = amended(study)
    export_ratings(study)
    assert step(study, "teachers").state == "to do"
    assert said("rate-imported", rate(study).stdout, n=18)
    assert teachers(study) == {45}
    assert step(study, "teachers").state == "done"


def test_importing_again_never_moves_scores_to_the_new_scale_unasked(study):
    study = amended(study)
    assert said("corpus-scale-kept", reimport(study, [30, 36, 42], "--publishable").stderr)
    assert "--human-scale" in reimport(study, [30, 36, 48], status=2).stderr
    assert human(study) == pytest.approx([50, 60, 70])
    reimport(study, [30, 36, 42], "--human-scale", 0, 100)
    assert human(study) == pytest.approx([30, 36, 42])


def test_reference_scores_are_converted_and_belong_to_their_text(tmp_path):
    study = study_with_essays(tmp_path, scores=["", "", ""])
    rate(study, lambda v: 30 + 6 * int(v.essay.essay[-1]), reference=True)
    freeze_corpus(study)
    study = edit(study, "min = 0, max = 60", "min = 10, max = 40")
    assert human(study) == pytest.approx([25, 28, 31])
    assert freeze_corpus(study).freeze.human_sd == pytest.approx(3)
    assert human(study) == pytest.approx([25, 28, 31])
    assert facts(study) == {("reference", "converted", "0–60", 6)}
    rate(study, lambda v: 20, reference=True, teachers=3)
    assert step(study, "essays").state == "done"
    other = write_rows(tmp_path / "new.csv", ["essay", "text"], [("essay-000", essay_text(9))])
    run(study, "corpus", "import", other, "--replace")
    assert "corpus freeze" in run(study, "register", status=4).stderr


@pytest.mark.parametrize("is_right", [False, True])
def test_a_human_sd_set_by_hand_is_not_carried_to_a_new_scale(study, is_right):
    study = amended(study, "format = 2", "format = 2\nhuman_sd = 6")
    study = edit(study, "max = 60", "max = 100")
    assert said("freeze-other-scale", run(study, "corpus", "freeze", status=4).stderr, same=10)
    if is_right:
        run(study, "corpus", "freeze", "--keep-human-sd")
    else:
        study = edit(study, "human_sd = 6", "human_sd = 10")
    run(study, "corpus", "freeze")
    assert register(study, "New scale").registration.design.human_sd == (6 if is_right else 10)
    assert step(study, "essays").state == "done"


def test_ratings_under_an_earlier_rubric_are_counted_and_never_replace_newer_ones(study):
    late = filled(study, lambda version: 20, "late.csv")
    study = amended(study, "同等重要", "以内容为重", RUBRIC)
    assert "rate export" in step(study, "teachers").advice
    assert said("earlier-why-rubric", run(study, "rate", "import", late).stderr, n=18)
    assert (teachers(study), facts(study)) == ({20}, {("blind", "rubric", "", 18)})
    rate(study)
    run(study, "rate", "import", late)
    assert (teachers(study), facts(study)) == ({45}, set())


def test_ratings_under_an_earlier_title_are_pointed_out(study):
    rate(study)
    reimport(study, [30], title="论放弃")
    assert facts(study) == {("blind", "heading", "", 6)}


def test_the_teachers_are_not_done_once_a_rated_variant_is_replaced(study):
    rate(study)
    add_variant(study, "essay-000", "expand", study.variants()["essay-000", "expand"].text + "啊")
    assert said("status-outdated", step(approve_all(study), "teachers").detail, n=2)
    assert len(teacher_ratings(study, study.versions())) == 16


def test_variants_measured_with_an_earlier_lexicon_are_pointed_out(study):
    (study.root / "idioms.txt").write_text("学习生活\n", encoding="utf-8")
    study = amended(study, "[conditions]", '[text]\nidiom_lexicon = "idioms.txt"\n[conditions]')
    document = json.loads((study.root / "registration.json").read_bytes())
    document["registrations"][1]["at"] = "2999"
    (study.root / "registration.json").write_text(json.dumps(document))
    assert facts(study) == {("variants", "counter", "", 6)}


def test_the_key_gives_format_1_ratings_their_scale_and_a_bundle_keeps_it(study):
    rate(study)
    study = as_format_1(amended(study), essays="2005", ratings="2015")
    assert check_registration(study)
    assert (human(study), teachers(study)) == (pytest.approx([50, 60, 70]), {75})
    with public_copy(study) as (copy, _):
        assert {rating.scale.max for rating in copy.ratings()} == {60}


def test_a_format_1_score_whose_scale_cannot_be_known_is_not_guessed(study):
    study = as_format_1(amended(study), essays="2015")
    assert human(study) == [None] * 3
    assert facts(study) == {("corpus", "scale_unknown", "", 3)}
    assert said("freeze-unknown-scale", run(study, "corpus", "freeze", status=2).stderr)
    reimport(study, [30, 36, 42], "--human-scale", 0, 60)
    assert freeze_corpus(study).freeze.human_sd == pytest.approx(10)


def test_a_format_1_freeze_shows_the_scale_even_after_it_is_replaced(tmp_path):
    study = study_with_essays(tmp_path, scores=[30, 36, 42])
    freeze_corpus(study)
    freeze_corpus(edit(as_format_1(study, essays="2005"), "max = 60", "max = 100"))
    assert human(StudyFolder(study.root)) == pytest.approx([50, 60, 70])


@pytest.mark.parametrize(("year", "change"), [("2015", "rubric"), ("2025", "rubric_unknown")])
def test_the_registrations_give_format_1_ratings_their_rubric(study, year, change):
    rate(study)
    study = as_format_1(amended(study, "同等重要", "以内容为重", RUBRIC), ratings=year)
    assert facts(study) == {("blind", change, "", 18)}
    rate(study)
    assert facts(study) == set()


def test_format_1_forms_keep_their_codes(study):
    codes = [list(form.versions) for form in export_ratings(study).forms]
    assert [list(form.versions) for form in export_ratings(as_format_1(study)).forms] == codes


def test_a_bundle_released_after_a_change_of_scale_can_be_corrected(tmp_path):
    with zipfile.ZipFile(RELEASED) as bundle:
        bundle.extractall(tmp_path)
    study = StudyFolder(tmp_path)
    assert check_registration(study)
    assert "corpus freeze" in run(study, "analyze", status=4).stderr
    run(study, "corpus", "freeze")
    run(study, "register", "--amend", "The human SD is corrected.")
    assert registrations(study)[-1].design.human_sd == pytest.approx(stdev(range(40, 91, 10)))
    run(study, "score")
    run(study, "bundle")
    effect = next(row for row in rows(study, "effects.csv") if row["judge"] == "T1")
    assert float(effect["estimate"]) == pytest.approx(fmean([-3, -6]) * 100 / 60)
    invoke("verify", study.results / "bundle.zip")


@pytest.fixture
def server():
    with Loopback(planted) as running:
        yield running


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        (("max = 60", "max = 100"), 0),
        (("JSON", "strict JSON", "prompts/scoring/template.txt"), 0),
        (("同等重要", "以内容为重", RUBRIC), 0),
        (("format = 2", 'format = 2\nlanguage = "en"'), 0),
        (("[judges.b]", "[judges.b]\nextra = { top_p = 0.5 }"), 8),
        (("[judges.b]", "[judges.c]"), 16),
        (("[judges.b]", "[judges.b]\nrestart = 1"), 8),
        (("format = 2", 'format = 2\ntitle = "A title"'), 16),
    ],
)
def test_calls_of_an_earlier_design_leave_the_table_and_the_pilot(tmp_path, server, change, kept):
    judges = {"a": server.settings(), "b": server.settings(model="other")}
    study = ready_study(tmp_path, judges, repeats=2)
    score(study, pilot=True, on_sample=True)
    score(study)
    study = edit(study, *change)
    current, stale = current_pilot(study)
    assert (len(current), stale) == (kept, 16 - kept)
    assert sum(bool(row["score"]) for row in rows_from_records(study)) == kept


def test_a_pilot_outlives_the_freeze_but_not_its_dose(tmp_path, server):
    judges = {"a": server.settings(), "b": 'provider = "simulated"'}
    study = ready_study(tmp_path, judges, essays=6, conditions=2, ready=False)
    dosed = [
        v.model_copy(update={"details": {"dose": study.config.conditions[v.condition].settings}})
        for v in study.variant_log
    ]
    study.variant_log.path.unlink()
    study.variant_log.append(*dosed)
    score(study, pilot=True, essays=2)
    assert len(freeze_corpus(study).freeze.essays) == 4
    assert current_pilot(study) == (rows(study, "pilot_scores.csv"), 0)
    current, stale = current_pilot(edit(study, "ratio = 1.3", "ratio = 1.5"))
    assert ({row["condition"] for row in current}, stale) == ({"original", "typos"}, 4)
    assert current_pilot(edit(study, "max = 60", "max = 100")) == ([], 12)


@pytest.mark.parametrize("fallback", ["pairwise", "budget"])
def test_a_fallback_moves_the_earlier_results_aside(tmp_path, fallback):
    study = ready_study(tmp_path, {"a": 'provider = "simulated"'}, repeats=3)
    before = score(study).path.read_bytes()
    assert "before-deviation-1" in run(study, "fallback", fallback).stdout.replace("\n", "")
    assert not (study.results / "scores.csv").exists()
    assert (study.results / "before-deviation-1" / "scores.csv").read_bytes() == before
