from collections import Counter

import numpy as np
import pytest

from probe_stats.collect.calls import Call
from probe_stats.collect.log import Log
from probe_stats.collect.sampling import stratified_order
from probe_stats.study.setup.init import init
from support import invoke
from support.messages import said
from support.studies import SETTINGS, edit_file, essay_text, study_with_essays, write_rows


def freeze(study, *flags, status=0):
    return invoke("corpus", "freeze", *flags, "--study", study.root, status=status)


def load(study, rows, *flags):
    path = write_rows(study.root.parent / "more.csv", ["id", "text", "score"], rows)
    return invoke("corpus", "import", path, *flags, "--study", study.root)


def test_the_sample_takes_each_tenth_of_the_scores_alike(tmp_path):
    study = study_with_essays(tmp_path, scores=[n / 4 for n in range(200)])
    assert not said("freeze-few", freeze(study, "--n", 100).stderr)
    scores = [essay.human_score for essay in study.sample().values()]
    assert Counter(score // 5 for score in scores) == dict.fromkeys(range(10), 10)
    assert study.freeze().human_sd == pytest.approx(np.std(scores, ddof=1))


def test_the_draw_follows_the_seed_and_not_the_order_of_the_file():
    scores = {f"e{n}": n % 7 for n in range(60)}
    assert stratified_order(scores, 1) == stratified_order(dict(reversed(scores.items())), 1)
    assert set(stratified_order(scores, 1)[:20]) != set(stratified_order(scores, 2)[:20])


def test_the_sd_is_rescaled_by_the_declared_range(tmp_path):
    study = init(tmp_path / "s", settings=SETTINGS)
    load(study, [(s, essay_text(s), s) for s in (60, 70, 80)], "--human-scale", 0, 100)
    result = freeze(study)
    assert said("freeze-sd", result.stdout, sd="6.00", scale="0–60")
    assert said("freeze-few", result.stderr, protocol=100)


def test_duplicates_empty_essays_and_the_pilots_are_left_out(tmp_path):
    study = study_with_essays(tmp_path, 4)
    load(study, [("copy", essay_text(0), 45), ("blank", "", 45)])
    call = Call(
        id="1", key="k", purpose="pilot", judge="j", provider="p", outcome="ok", essay="essay-001"
    )
    Log(study.root / "calls.jsonl", Call).append(call)
    assert said("freeze-cannot-draw", freeze(study, "--n", 4, status=2).stderr, usable=3)
    freeze(study)
    assert sorted(study.sample()) == ["essay-000", "essay-002", "essay-003"]
    freeze(study, "--replace", "--keep-pilot")
    assert "essay-001" in study.sample()


def test_a_frozen_sample_stays_until_it_is_replaced(tmp_path):
    study = study_with_essays(tmp_path, 12)
    freeze(study, "--n", 5)
    first = study.freeze()
    assert said("corpus-not-in-sample", load(study, [("late", essay_text("late"), 3)]).stderr)
    assert said("freeze-same", freeze(study).stdout)
    assert "--replace" in freeze(study, "--n", 8, status=4).stderr
    assert study.freeze() == first
    freeze(study, "--n", 8, "--replace")
    assert len(study.sample()) == 8


def test_a_few_grades_need_a_declared_sd(tmp_path):
    study = study_with_essays(tmp_path, scores=[10, 30, 50] * 4)
    assert said("freeze-few-levels", freeze(study, status=2).stderr, levels=3)
    study = edit_file(study, "study.toml", "format = 2", "format = 2\nhuman_sd = 6.5")
    freeze(study)
    assert study.freeze().human_sd == 6.5


def test_grades_that_are_the_studys_own_scale_give_an_sd(tmp_path):
    study = init(tmp_path / "s", settings=SETTINGS.replace("0, max = 60", "1, max = 6"))
    load(study, [(n, essay_text(n), n % 6 + 1) for n in range(24)])
    load(study, [("fine", essay_text("fine"), 7)], "--human-scale", 2, 12)
    freeze(study)
    assert study.freeze().human_sd == pytest.approx(np.std([*range(1, 7)] * 4 + [3.5], ddof=1))


def test_an_sd_from_scores_since_corrected_cannot_be_registered(tmp_path):
    study = init(tmp_path / "s", settings=SETTINGS)
    rows = [(s, essay_text(s), s) for s in (30, 40, 50)]
    load(study, rows)
    freeze(study)
    assert "corpus freeze" in load(study, rows, "--human-scale", 0, 100).stderr
    assert "corpus freeze" in invoke("register", "--study", study.root, status=4).stderr
    freeze(study)
    invoke("register", "--study", study.root)
    assert study.freeze().human_sd == pytest.approx(6)
