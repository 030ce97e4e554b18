import json
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.errors import InputError
from probe_stats.stats import agreement as python_engine
from probe_stats.stats.agreement import Agreement, decide_gate, measure_agreement
from probe_stats.workflow.agreement import agreement
from support import CASES, invoke, spawn

FLAGS = ["--human", "human", "--machine", "llm", "--scale", 2, 12]
UNUSED_LEVELS = CASES / "agreement" / "unused-levels.csv"


def as_json(table, *flags, status=0):
    return json.loads(
        invoke("agreement", table, *FLAGS, *flags, "--format=json", status=status).stdout
    )


def test_unused_levels_of_the_scale_still_count():
    result = as_json(UNUSED_LEVELS)
    assert result["qwk"] == pytest.approx(0.687259, abs=1e-6)
    assert (result["check"], result["gate"], result["prmse"]) == ("agree", None, None)


def test_a_score_off_the_scale_is_refused_by_row_and_value():
    result = invoke("agreement", CASES / "agreement" / "out-of-range.csv", *FLAGS, status=2)
    assert 'row 7: the machine score "13"' in result.stderr


def test_a_constant_judge_passes_no_gate_however_low():
    result = as_json(CASES / "agreement" / "constant-judge.csv", "--reference", 0.01, status=4)
    assert (result["qwk"], result["correlation"], result["gate"]["passed"]) == (0, None, False)


@pytest.mark.parametrize(("reference", "status"), [(0.737, 0), (0.738, 4)])
def test_the_gate_allows_five_hundredths_below_the_reference(reference, status):
    result = invoke("agreement", UNUSED_LEVELS, *FLAGS, "--reference", reference, status=status)
    assert ("Gate passed" in result.stdout) == (status == 0)


@pytest.mark.parametrize(
    ("found", "passed"),
    [
        (Agreement(100, 0, qwk=0.75), True),  # 0.8 - 0.05 is above 0.75 in floating point
        (Agreement(95, 5, qwk=0.9), True),
        (Agreement(94, 6, qwk=0.9), False),
        (Agreement(100, 0, qwk=None), False),
    ],
)
def test_the_gate_needs_a_defined_qwk_and_few_missing_scores(found, passed):
    assert decide_gate(found, 0.8).passed is passed


@pytest.mark.parametrize("machine", [[3, 3, 3], [None, None, None], [3, None, None]])
def test_an_undefined_qwk_is_none_in_both_engines(machine):
    table = pd.DataFrame({"h": [3, 3, 3], "m": machine})
    result = agreement(table, human="h", machine="m", scale=(1, 6), reference=0.5)
    assert (result.qwk, result.gate.passed, result.check) == (None, False, "agree")


@given(
    st.lists(st.tuples(st.integers(0, 120), st.integers(0, 120)), min_size=2, max_size=12),
    st.sampled_from([2, 3, 7]),  # half points, means of three calls, and no usual step
)
def test_qwk_is_one_less_observed_over_chance_disagreement(pairs, steps):
    human, machine = ([Fraction(x, steps) for x in side] for side in zip(*pairs, strict=True))
    chance = sum((h - m) ** 2 for h, m in product(human, machine)) / len(pairs)
    observed = sum((h - m) ** 2 for h, m in zip(human, machine, strict=True))
    qwk = python_engine._qwk(np.array(human, float), np.array(machine, float), (0, 60))
    assert qwk == (pytest.approx(float(1 - observed / chance), abs=1e-9) if chance else None)


def test_the_interval_is_scipys_paired_percentile_bootstrap():
    from scipy.stats import bootstrap

    def concordance(h, m, axis):
        chance = h.var(axis) + m.var(axis) + (h.mean(axis) - m.mean(axis)) ** 2
        return 1 - ((h - m) ** 2).mean(axis) / chance

    random = np.random.default_rng(1)
    human = random.integers(1, 7, 150)
    machine = np.clip(human + random.integers(-2, 3, 150), 1, 6)
    expected = bootstrap(
        (human, machine), concordance, paired=True, method="percentile", random_state=1
    )
    found = measure_agreement(human, machine, (1, 6))
    assert (found.ci_low, found.ci_high) == pytest.approx(expected.confidence_interval, abs=0.01)
    assert measure_agreement(human[::-1], machine[::-1], (1, 6)).ci_low == found.ci_low


def test_prmse_recovers_the_share_of_true_variance_though_raters_are_noisy():
    random = np.random.default_rng(2)
    true = random.normal(30, 4, 20_000)
    first, second, machine = (np.round(true + random.normal(0, s, true.size)) for s in (3, 3, 2))
    second[::2] = np.nan
    table = pd.DataFrame({"a": first, "b": second, "m": machine + 1})
    result = agreement(table, human="a", second_human="b", machine="m", scale=(0, 60))
    assert result.prmse == pytest.approx(1 - (4 + 1 + 1 / 12) / 16, abs=0.02)
    assert result.smd == pytest.approx(1 / 5, abs=0.02)
    assert result.human_qwk == pytest.approx(16 / 25, abs=0.02)
    assert result.check == "agree"


def test_a_wrong_python_figure_is_caught_by_r(monkeypatch):
    monkeypatch.setattr(python_engine, "_qwk", lambda *_: 0.75)
    result = as_json(UNUSED_LEVELS, status=3)
    assert result["check"] == "disagree"
    assert "qwk is 0.687258" in result["notes"][0]


def test_without_r_the_figures_stand_unchecked():
    env = {"PROBE_STATS_R": "no-such-r", "LC_ALL": "C"}
    result = json.loads(spawn("agreement", UNUSED_LEVELS, *FLAGS, "--format=json", env=env).stdout)
    assert (round(result["qwk"], 6), result["check"]) == (0.687259, "unchecked")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": (12, 2)}, "lowest score, then its highest"),
        ({"reference": 56.2}, "at most 1"),
        ({"machine": "gpt"}, "--machine"),
        ({"machine": "human"}, "two things at once"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(InputError, match=message):
        agreement(UNUSED_LEVELS, **{"human": "human", "machine": "llm", "scale": (2, 12)} | options)


def test_a_row_of_means_is_not_taken_for_an_essay(tmp_path):
    path = tmp_path / "grades.csv"
    path.write_text("编号,human,llm\n1,4,5\n2,8,7\n3,9,9\n平均：,7,7\n", "gb18030")
    assert (
        'row 5: "平均：" looks like a summary' in invoke("agreement", path, *FLAGS, status=2).stderr
    )


def test_released_llm_scores_give_the_known_qwks(corpora):
    scores = pd.read_csv(corpora / "asap-llm-scores" / "scores.csv")
    groups = scores.groupby(["judge", "essay_set", "prompt"])
    for row in pd.read_csv(corpora / "asap-llm-scores" / "expected_qwk.csv").itertuples():
        table = groups.get_group((row.judge, row.essay_set, row.prompt))
        factor, expected = (2, row.qwk_doubled) if row.essay_set == 1 else (1, row.qwk_as_is)
        table = table.assign(llm=factor * pd.to_numeric(table["total_score"], errors="coerce"))
        result = agreement(table, human="domain1_score", machine="llm", scale=(factor, 6 * factor))
        assert (round(result.qwk, 3), result.n_essays, result.check) == (expected, row.n, "agree")


@pytest.mark.parametrize(("essay_set", "expected"), [(1, 0.721), (2, 0.814)])
def test_asaps_raters_agree_as_published(corpora, essay_set, expected):
    table = pd.read_csv(corpora / "asap" / "asap_sets_1_2.tsv", sep="\t", quoting=3)
    table = table.loc[table["essay_set"] == essay_set, ["rater1_domain1", "rater2_domain1"]]
    result = agreement(table, human="rater1_domain1", machine="rater2_domain1", scale=(1, 6))
    assert round(result.qwk, 3) == expected
