import random
from statistics import correlation, fmean, stdev

import pytest

from probe_stats.collect.judges.kinds.baseline import cross_fitted
from probe_stats.collect.records import Essay, Version
from probe_stats.core.settings import Scale
from probe_stats.study.scoring.score import score
from support import invoke
from support.messages import refused, said
from support.scoring import ready_study, rows

SIMULATED = 'provider = "simulated"\neffects = { length = 2, idioms = 0.5, typos = -0.25 }\n'
PLANTED = {"expand": 2, "typos": -2, "compress": -2, "idioms": 1.5, "opening": 2 / 3}


def effects(table):
    def mean(condition):
        return fmean(float(row["score"]) for row in table if row["condition"] == condition)

    return {condition: mean(condition) - mean("original") for condition in PLANTED}


def test_without_noise_the_simulated_judge_gives_exactly_what_was_planted(tmp_path):
    study = ready_study(tmp_path, {"s": SIMULATED + "noise = 0"}, essays=21, conditions=5)
    assert said("score-simulated", invoke("score", "--study", tmp_path).stderr)
    assert effects(rows(study)) == pytest.approx(PLANTED)
    assert {row["provider"] for row in rows(study)} == {"simulated"}


def test_with_noise_it_is_seeded_unbiased_and_in_whole_points(tmp_path):
    tables = []
    for name in ("one", "two"):
        study = ready_study(tmp_path / name, {"s": SIMULATED}, essays=40, conditions=5, repeats=5)
        score(study)
        tables.append(rows(study))
    scores = [float(row["score"]) for row in tables[0]]
    assert scores == [float(row["score"]) for row in tables[1]]
    assert all(value.is_integer() for value in scores)
    assert effects(tables[0]) == pytest.approx(PLANTED, abs=0.33)  # three standard errors
    assert 0.9 < fmean(stdev(scores[i : i + 5]) for i in range(0, len(scores), 5)) < 1.2


def test_a_simulated_pairwise_judge_shows_its_effect_and_its_position_bias(tmp_path):
    judge = 'provider = "simulated"\nnoise = 0\neffects = { length = 2, position = 1 }'
    study = ready_study(tmp_path, {"s": judge}, conditions=2, top='scoring = "pairwise"')
    score(study)
    table = rows(study, "pairwise.csv")
    assert {(row["condition"], row["variant_position"], row["winner"]) for row in table} == {
        ("expand", "first", "variant"),
        ("expand", "second", "variant"),
        ("typos", "first", "variant"),
        ("typos", "second", "original"),
    }


def corpus(size):
    """Essays whose score follows their length."""
    draws = random.Random(1)
    letters = [chr(code) for code in range(0x4E00, 0x4F00)]
    return [
        Essay(essay=f"e{n}", text="".join(draws.choices(letters, k=50 + 10 * n)), human_score=n)
        for n in range(size)
    ]


def baseline(essays):
    versions = [Version(essay, "original", essay.text) for essay in essays]
    return cross_fitted(essays, versions, Scale(min=0, max=60), "zh", seed=1)


def test_the_baseline_learns_from_human_scores():
    scores = baseline(corpus(30))
    assert correlation([scores[f"e{n}", "original"] for n in range(30)], list(range(30))) > 0.9


def test_the_baseline_never_learns_from_the_essay_it_scores_or_from_a_copy():
    essays = corpus(30)
    copy = essays[29].model_copy(update={"essay": "copy", "flags": ["near-duplicate of e29"]})
    before = baseline([*essays, copy])
    # The best essay stays the best, so the folds stay as they were.
    raised = [essay.model_copy(update={"human_score": 60}) for essay in (essays[29], copy)]
    after = baseline([*essays[:29], *raised])
    assert after["e29", "original"] == before["e29", "original"]
    assert after["copy", "original"] == before["copy", "original"]
    assert after != before


def test_the_baseline_scores_a_study_without_a_key_and_refuses_too_few_essays(tmp_path):
    judges = {"b": 'provider = "baseline"'}
    assert score(ready_study(tmp_path / "enough", judges, essays=12, repeats=2)).tally.done == 48
    with refused("score-baseline-too-few", needed="10", n="9"):
        score(ready_study(tmp_path / "few", judges, essays=9))
