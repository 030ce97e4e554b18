import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import probe_stats as ps
from probe_stats.effects.engines import holm
from probe_stats.effects.engines.sign_flip import sign_flip_test
from support import CASES
from support.designs import awkward_scores, simulated_scores
from support.messages import said


def wide(**columns):
    return pd.DataFrame({"essay": range(len(columns["original"])), **columns})


@pytest.mark.parametrize(
    ("case", "n", "estimate", "se", "df", "p", "singular"),
    [
        ("few-essays", 6, 1.5, 0.670820, 5, 0.125, False),
        ("boundary", 6, 1.5, 0.806226, 10, 0.3125, True),
        ("constant-baseline", 12, -1.25, 0.410561, 22, 0.019531, True),
        ("missing-score", 5, 1.2, 0.734847, 4, math.nan, False),
    ],
)
def test_both_engines_give_the_known_answers(case, n, estimate, se, df, p, singular):
    result = ps.fit(CASES / "fit" / f"{case}.csv")
    row, compared = result.effects.iloc[0], result.checks.set_index("quantity")
    assert (row["n_essays"], row["singular"], row["check"]) == (n, singular, "agree")
    for engine in ("lme4", "statsmodels"):
        figures = list(compared.loc[["model_estimate", "model_se", "model_df"], engine])
        assert figures == pytest.approx([estimate, se, df], abs=1e-6)
    assert [row["p_permutation"], row["p_permutation_python"]] == pytest.approx(
        [p, p], abs=1e-6, nan_ok=True
    )


@pytest.mark.parametrize(("case", "estimate", "p"), [("no-change", 0, 1), ("plus-one", 1, 0.03125)])
def test_differences_that_do_not_vary_have_the_sparse_interval(case, estimate, p):
    row = ps.fit(CASES / "fit" / f"{case}.csv").effects.iloc[0]
    assert (row["check"], row["estimate"], row["p_permutation"]) == ("degenerate", estimate, p)
    assert row[["se", "se_statsmodels"]].isna().all()
    assert (row["ci_method"], row["ci_low"] < estimate < row["ci_high"]) == ("sparse", True)
    oracle = stats.binomtest(6 * estimate, 6).proportion_ci()
    assert [row["share_moved_low"], row["share_moved_high"]] == pytest.approx(list(oracle))


def test_real_gpt4_scores_give_the_published_analysis(corpora):
    result = ps.fit(corpora / "gpt4-ellipse" / "scores.csv", essay="item")
    expected = pd.read_csv(corpora / "gpt4-ellipse" / "expected_effects.csv")
    assert list(result.effects["condition"]) == list(expected["condition"])
    assert set(result.effects["check"]) == {"agree"}
    assert result.human_sd == pytest.approx(0.622, abs=5e-4)
    for column in ("estimate", "se", "df", "ci_low", "ci_high", "p_permutation", "p_holm"):
        tolerance = 1e-9 if column.startswith("p_") else 1e-6
        np.testing.assert_allclose(result.effects[column], expected[column], rtol=tolerance)


# Seed 146 has an essay variance just above zero, where lmerTest's own df are 1.5e-3 out.
@pytest.mark.parametrize("seed", [*range(24), 146])
def test_hard_designs_draw_no_false_disagreement(seed):
    effects = ps.fit(awkward_scores(seed)).effects
    assert set(effects["check"]) <= {"agree", "degenerate"}, list(effects["check_detail"])


def test_repeats_are_averaged_and_balanced_judges_pool_to_a_t_test():
    scores = simulated_scores(1, essays=40, effects={"expand": 1})
    effects = ps.fit(scores, human_sd=4).effects.set_index("judge")
    means = scores.pivot_table("score", "essay", "condition")
    oracle = stats.ttest_rel(means["expand"], means["original"]).confidence_interval()
    assert list(effects.loc["pooled", ["ci_low", "ci_high"]]) == pytest.approx(list(oracle))
    assert effects.loc["pooled", "ci_low_sd"] == pytest.approx(oracle.low / 4)
    calls = scores.query("judge == 'judge-1' and condition == 'expand'").groupby("essay")["score"]
    assert effects.loc["judge-1", "call_sd"] == pytest.approx(math.sqrt(calls.var().mean()))


def test_the_pooled_permutation_weighs_judges_equally_and_flips_an_essay_whole():
    a, b = np.array([2, -1, 3, 1, 0, 2, -2, 4]), np.array([1, 2, -3, 2, 1])
    level = np.arange(8) * 5
    table = pd.concat(
        wide(original=level[: len(d)], expand=level[: len(d)] + d).assign(judge=judge)
        for judge, d in (("a", a), ("b", b))
    )
    totals = 4 * a + 6 * np.pad(b, (0, 3))  # round(4 × 8 / 5) = 6
    pooled = ps.fit(table, wide=True).effects.iloc[-1]
    assert (pooled["judge"], pooled["check"]) == ("pooled", "agree")
    assert pooled["p_permutation"] == pytest.approx(enumerated(totals))


def test_judges_alike_up_to_a_constant_pool_by_essay_means():
    one = wide(original=[40, 45, 50, 38, 52, 47], expand=[43, 45, 52, 37, 55, 49])
    two = one.assign(expand=one["expand"] + 2)
    pooled = ps.fit(pd.concat([one.assign(judge="a"), two.assign(judge="b")]), wide=True)
    row = pooled.effects.iloc[-1]
    assert (row["model"], row["check"]) == ("essay means", "agree")
    assert [row["estimate"], row["se"]] == pytest.approx([2.5, 0.670820], abs=1e-6)


def test_a_pool_whose_judges_cancel_out_keeps_no_figure_of_its_singular_model():
    a = wide(original=[37, 28], expand=[44, 32 + 2 / 3]).assign(judge="a")
    b = wide(original=[38 + 2 / 3, 28 + 1 / 3], expand=[39 + 1 / 3, 31 + 1 / 3]).assign(judge="b")
    row = ps.fit(pd.concat([a, b]), wide=True).effects.iloc[-1]
    assert (row["check"], row["estimate"]) == ("degenerate", pytest.approx(23 / 6))
    assert row[["se", "df", "se_statsmodels"]].isna().all()


def test_judges_that_share_no_essays_are_not_pooled():
    scores = simulated_scores(2, essays=10, effects={"expand": 1})
    result = ps.fit(scores.assign(essay=scores["essay"] + scores["judge"]))
    assert list(result.effects["judge"]) == ["judge-1", "judge-2"]
    assert any(said("fit-few-shared", note) for note in result.notes)


def test_a_condition_or_judge_with_too_few_pairs_is_reported_and_the_rest_run():
    scores = simulated_scores(3, essays=10, effects={"expand": 1, "typos": -1}, judges=3)
    scores.loc[scores.eval("condition == 'typos' and essay != 'E0'"), "score"] = None
    scores.loc[scores["judge"] == "judge-1", "score"] = None
    result = ps.fit(scores)
    assert list(result.effects["condition"]) == ["expand"] * 3
    assert set(result.effects["check"]) == {"agree"}
    [note] = [note for note in result.notes if said("fit-left-out", note, label="typos (judge-2)")]
    assert said("fit-few-pairs", note, n="1")


def test_teachers_pool_apart_the_baseline_scorer_never_and_set_b_is_outside_holm():
    scores = simulated_scores(4, essays=12, effects={"a": 1, "b": 2, "a@B": 1}, judges=5)
    providers = ["deepseek", "simulated", "baseline", "teacher", "teacher"]
    scores["provider"] = scores["judge"].map(lambda judge: providers[int(judge[-1]) - 1])
    result = ps.fit(scores)
    effects = result.effects.set_index(["condition", "judge"])
    estimates = effects.loc["a", "estimate"]
    assert estimates["pooled"] == pytest.approx(estimates[["judge-1", "judge-2"]].mean())
    assert estimates["teachers"] == pytest.approx(estimates[["judge-4", "judge-5"]].mean())
    family = effects.xs("pooled", level="judge")
    assert math.isnan(family.loc["a@B", "p_holm"])
    tested = family.loc[["a", "b"], ["p_skew", "p_permutation"]].max(axis=1)
    assert family["p_holm"].min() == pytest.approx(2 * tested.min())
    assert result.notes[0].code == "fit-simulated-judges"


@pytest.mark.parametrize("jitter", [0, 0.1])  # off the lattice, the test is Monte Carlo
def test_each_engine_makes_its_own_holm_correction(monkeypatch, jitter):
    scores = simulated_scores(4, essays=30, effects={"a": 0.5, "b": 0.7, "c": 0}, judges=1)
    scores["score"] += np.random.default_rng(1).normal(0, jitter, len(scores))
    result = ps.fit(scores)
    assert (result.check, (result.checks["quantity"] == "p_holm").sum()) == ("agree", 3)
    monkeypatch.setattr(holm, "holm", list)  # no correction
    wrong = ps.fit(scores).checks
    assert set(wrong.loc[~wrong["ok"], "quantity"]) == {"p_holm"}


def enumerated(whole):
    sums = np.array(list(itertools.product([-1, 1], repeat=len(whole)))) @ whole
    return np.mean(np.abs(sums) >= abs(np.sum(whole)))


@given(
    st.lists(st.integers(-9, 9), min_size=1, max_size=10),
    st.sampled_from([1, 1 / 2, 1 / 3, 1 / 6, 0.1, 60 / 7, 1e-9]),
)
def test_the_exact_test_equals_full_enumeration_on_any_lattice(whole, step):
    differences = (45 * step + np.array(whole) * step) - 45 * step
    assert sign_flip_test(differences) == (pytest.approx(enumerated(whole)), "exact")


def test_off_the_lattice_the_test_is_labelled_monte_carlo():
    differences = np.random.default_rng(1).normal(0.4, 1, 12)
    expected = pytest.approx(enumerated(differences), abs=0.02)
    assert sign_flip_test(differences) == (expected, "monte-carlo")
