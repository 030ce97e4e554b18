"""The design's own guards: reserves, deviations that record themselves, and `status`."""

import random

import pytest

from probe_stats.collect.llm.ledger import Listener
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import Message, code_of
from probe_stats.study.bundle.codes import Codes
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.plan import progress
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_ratings
from probe_stats.study.register.register import check_registration, register
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_review
from probe_stats.study.run import advance
from probe_stats.study.scoring.score import dry_run, score
from probe_stats.study.setup.init import init
from probe_stats.study.variants.import_variants import import_variants
from probe_stats.study.variants.perturb import Request, forecast, make_variants
from support import invoke
from support.essays import ZH, decide
from support.messages import refused, said
from support.studies import approve_all, edit_file, essay_text, study_with_essays, write_rows

SETTINGS = """\
format = 2
scale = { min = 0, max = 60 }
repeats = 1
drift_texts = 0
[conditions]
template = { kind = "template" }
typos = { kind = "typos", per_100 = 0.5 }
[judges.sim]
provider = "simulated"
[teachers]
essays = 4
"""


def imported(root, essays=10, more=""):
    study = init(root / "study", settings=SETTINGS + more)
    rows = [
        (f"E{i}", "谈积累", essay_text(i, 300) + "\n" + ZH.split("\n")[i % 4], 20 + 3 * i)
        for i in range(essays)
    ]
    import_corpus(study, write_rows(root / "e.csv", ["essay", "title", "text", "score"], rows))
    return study


def reviewed(root, n=6, reserve=3):
    study = imported(root)
    freeze_corpus(study, n, reserve=reserve)
    make_variants(study, Request())
    return approve_all(study)


def scored(root):
    study = reviewed(root)
    register(study)
    score(study)
    return study


def reject(study, essay, condition):
    decide(study, study.variants()[essay, condition], "reject")


def answer(study, key, decision, text="", **export):
    variants = export_review(study, decided_too=True, **export).variants
    code = next(code for code, v in variants.items() if key in (None, (v.essay, v.condition)))
    header, row = ["code", "decision", "note", "edited_text"], (code, decision, "why", text)
    return import_review(study, write_rows(study.forms / "back.csv", header, [row]), as_latest=True)


def step(study, name):
    return next(step for step in progress(study).steps if step.name == name)


def changes(study):
    return [(d.kind, *map(code_of, d.changes)) for d in study.deviation_log]


def test_the_reserve_continues_the_draw_and_leaves_the_sample_and_its_sd_alone(tmp_path):
    study = study_with_essays(tmp_path, 30)
    plain = freeze_corpus(study, 20, reserve=0).freeze
    larger = freeze_corpus(study, 24, replace=True).freeze
    usual = freeze_corpus(study, 20, replace=True).freeze
    assert (usual.essays, usual.human_sd) == (plain.essays, plain.human_sd)
    assert usual.essays + usual.reserve == larger.essays
    assert not freeze_corpus(study).is_new
    with pytest.raises(Stopped, match="--replace"):
        freeze_corpus(study, reserve=2)
    with refused("freeze-cannot-reserve", left=10):
        freeze_corpus(study, 20, replace=True, reserve=11)


def test_the_fewest_reserves_keep_every_condition_at_n(tmp_path):
    study, draws = reviewed(tmp_path, n=5, reserve=5), random.Random(3)
    order, lost = [*study.frozen()], set()

    def enough(names):
        return all(sum((e, c) not in lost for e in names) >= 5 for c in ("template", "typos"))

    while len(study.sample()) < 10:
        lost.add(key := draws.choice([k for k in study.usable() if k[0] in study.sample()]))
        reject(study, *key)
        make_variants(study, Request())
        sample = [*study.sample()]
        assert sample == order[: len(sample)]
        assert enough(sample) or len(sample) == 10
        assert not enough(sample[:-1])


def test_a_reserve_joins_a_registered_study_and_only_it_is_scored(tmp_path):
    study = reviewed(tmp_path)
    freeze, registration = study.freeze(), register(study)
    assert Codes(study).essay(freeze.reserve[0]) in registration.path.read_text("utf-8")
    reject(study, freeze.essays[0], "typos")
    assert not advance(study)
    assert advance(approve_all(study))
    asked = [(c.essay, c.condition) for c in read_receipts(study)]
    assert sum(condition == "typos" for _, condition in set(asked)) == 6
    assert {essay for essay, _ in asked} == {*freeze.essays, freeze.reserve[0]}
    assert check_registration(study) == registration.registration
    assert changes(study) == []
    assert said("status-reserve", step(study, "essays").detail, n=1, total=3)


def test_the_reserve_and_its_order_are_registered(tmp_path):
    study = reviewed(tmp_path)
    register(study)
    freeze = study.freeze()
    for reserve, code, values in (
        (freeze.reserve[::-1], "deviation-reserve-order", {}),
        (freeze.reserve[1:], "deviation-reserve", {"how": "removed"}),
    ):
        study.write_document("freeze.json", freeze.model_copy(update={"reserve": reserve}))
        with refused(code, Stopped, **values):
            check_registration(study)


def test_the_dry_runs_cost_the_reserve(tmp_path):
    paid = 'provider = "openai-compatible"\nbase_url = "http://127.0.0.1:9/v1"\nmodel = "m"\n'
    paid += "price = { input = 200, output = 800 }\n"
    study = imported(tmp_path, more=f"[judges.paid]\n{paid}[rewriter]\n{paid}")
    freeze_corpus(study, 6, reserve=3)
    make_variants(study, Request())
    dry = dry_run(study)
    note = next(note for note in dry.notes if code_of(note) == "freeze-reserve-cost")
    assert float(note.values["cost"]) == pytest.approx(dry.estimates["paid"].likely_cost / 2, 0.01)
    longer = '[conditions]\nexpand = { kind = "length", ratio = 1.3 }'
    ahead = forecast(study := edit_file(study, "study.toml", "[conditions]", longer), Request())
    freeze_corpus(study, 9, replace=True)
    whole = forecast(study, Request()).likely_cost
    assert ahead.reserve_cost == pytest.approx(whole - ahead.likely_cost)


def test_forms_with_fewer_essays_than_the_registered_sample_are_a_deviation_once(tmp_path):
    study = edit_file(reviewed(tmp_path), "study.toml", "essays = 4", "essays = 30")
    heard = []
    advance(study, listener=Listener(heard.append))
    assert {"register-whole-sample", "register-no-pilot"} <= set(map(code_of, heard))
    assert changes(study) == []
    export_ratings(study, n=5, replace=True)
    export_ratings(study)
    assert [d.changes for d in study.deviation_log] == [["teachers.essays: 6 → 5"]]


def test_forms_that_went_out_before_the_registration_are_held_against_it(tmp_path):
    study = reviewed(tmp_path)
    export_ratings(study, n=3)
    assert changes(study) == []
    assert "篇数（teachers.essays）：4 → 3" in register(study).path.read_text("utf-8")


def test_a_pilot_silences_the_note_and_remakes_before_scoring_are_no_deviation(tmp_path):
    study = imported(tmp_path)
    make_variants(study, Request(essays=2))
    score(study, pilot=True)
    assert step(study, "essays").advice == Message("status-do-freeze", n=8)
    essay = freeze_corpus(study, 8).freeze.essays[0]
    make_variants(study, Request())
    assert "register-no-pilot" not in map(code_of, register(study).notes)
    answer(study, (essay, "typos"), "reject")
    assert make_variants(study, Request(redo=True)).made
    assert changes(study) == []


def test_every_way_to_change_a_scored_variant_is_a_deviation(tmp_path):
    study = scored(tmp_path)
    first, second, third = study.freeze().essays[:3]
    assert code_of(answer(study, (first, "typos"), "reject").notes[-1]) == "deviation-recorded"
    answer(study, (first, "typos"), "approve")
    answer(study, (first, "typos"), "reject")
    make_variants(study, Request(redo=True))
    opened = {
        name: "这是另外写的一段开头，足够长。\n" + e.text for name, e in study.sample().items()
    }
    answer(study, (second, "template"), "edit", opened[second])
    rows = [(third, "template", opened[third])]
    path = write_rows(tmp_path / "v.csv", ["essay", "condition", "text"], rows)
    for _ in range(2):
        import_variants(study, path, replace=True)
    approve_all(study)
    ways = ("dropped", "restored", "dropped", "replaced", "replaced", "replaced")
    assert changes(study) == [("variants", f"deviation-{way}") for way in ways]
    assert list(study.deviation_log)[-1].changes[0].values["number"] == 2
    assert said("report-deviation-variants", register(study).path.read_text("utf-8"), "zh")


def test_the_spot_check_is_asked_for_after_the_teachers_and_before_the_bundle(tmp_path):
    study = scored(tmp_path)
    assert (step(study, "spot check").state, step(study, "spot check").advice) == ("to do", "")
    rows = [(code, 40) for form in export_ratings(study).forms for code in form.versions]
    import_ratings(study, write_rows(tmp_path / "r.csv", ["code", "score"], rows))
    assert "--spot-check 20" in invoke("status", "--study", study.root).stdout
    answer(study, None, "reject", spot_check=1)
    assert step(study, "spot check").state == "done"
    assert changes(study) == []


def test_status_advises_the_freeze_only_when_it_will_hold(tmp_path):
    study = study_with_essays(tmp_path, 12, scores=[20, 30, 40] * 4)  # too few levels for an SD
    assert "--reference --n 12" in step(study, "essays").advice
    for form in export_ratings(study, reference=True).forms:
        assert code_of(step(study, "essays").advice) == "status-do-references-back"
        assert not advance(study) and study.freeze() is None
        rows = [(code, 20 + n) for n, code in enumerate(form.versions)]
        import_ratings(study, write_rows(tmp_path / "r.csv", ["code", "score"], rows))
    invoke(
        *step(study, "essays").advice.partition("probe-stats ")[2].split(), "--study", study.root
    )
    assert step(study, "essays").state == "done"
