import json
import re
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from probe_stats.core.errors import InputError
from probe_stats.core.output.text import display_width
from probe_stats.effects.engines.shares import share_interval, share_p
from probe_stats.effects.pairwise import analysis
from probe_stats.effects.pairwise.api import fit_pairwise
from probe_stats.effects.pairwise.rates import chance_ahead
from support.messages import refused, said
from support.pairwise import simulated_verdicts, verdicts

WINS, LOSES, TIES = ("variant", "variant"), ("original", "original"), ("tie", "tie")
FIRST, LEANS = ("variant", "original"), ("variant", "tie")


def only(table):
    (row,) = table.to_dict("records")
    assert row["check"] == "agree"
    return row


def test_rates_and_tests_follow_their_definitions():
    result = fit_pairwise(verdicts([WINS] * 6 + [LOSES, TIES, FIRST, LEANS]))
    row = only(result.effects)
    assert row["win_rate"] == pytest.approx((6 + 0 + 0.5 + 0.5 + 0.75) / 10)
    sums = np.array(list(product([-1, 1], repeat=8))) @ ([2] * 7 + [1])
    assert row["p_permutation"] == pytest.approx(np.mean(np.abs(sums) >= 12 - 2 + 1))
    assert (row["flip_to_variant"], row["flip_to_original"]) == pytest.approx((0.6, 0.1))
    assert (row["flip_low"], row["flip_high"]) == pytest.approx(binomtest(7, 10).proportion_ci())
    assert row["p_flip"] == pytest.approx(binomtest(6, 7).pvalue)
    position = only(result.position)
    assert (position["first_rate"], position["reversal_rate"]) == pytest.approx((0.575, 0.1))


def test_position_bias_alone_is_no_effect_and_is_reported_apart():
    result = fit_pairwise(verdicts([FIRST] * 20))
    row, position = only(result.effects), only(result.position)
    assert (row["win_rate"], row["flip_rate"], row["p_permutation"]) == (0.5, 0, 1)
    assert (position["first_rate"], position["p_permutation"]) == (1, pytest.approx(2**-19))
    assert said("pairwise-reverses", result.notes[0], share="100%")


@pytest.mark.parametrize(
    ("pair", "low", "high"),
    [(WINS, 0.025**0.05, 1), (TIES, 0.025**0.05 / 2, 1 - 0.025**0.05 / 2)],
)
def test_a_judge_that_never_varies_still_gets_an_interval_with_width(pair, low, high):
    row = only(fit_pairwise(verdicts([pair] * 20)).effects)
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((low, high))


def test_repeated_calls_are_not_more_essays():
    once = verdicts([WINS] * 5 + [LOSES, LEANS])
    thrice = pd.concat([once.assign(repeat=repeat) for repeat in (1, 2, 3)])
    pd.testing.assert_frame_equal(fit_pairwise(thrice).effects, fit_pairwise(once).effects)


def test_an_order_with_more_calls_does_not_weigh_more():
    table = verdicts([FIRST] * 4)
    extra = table[table["variant_position"] == "first"].assign(repeat=2)
    assert only(fit_pairwise(pd.concat([table, extra])).effects)["win_rate"] == 0.5


def test_position_bias_and_calls_lost_in_one_order_make_no_flip_direction():
    # Every outcome in its expected number, for a judge that picks the first text 2 times in 3.
    first, second = ["variant"] * 2 + ["original"], ["original"] * 2 + ["variant"]
    calls = list(product(first, first, first, second))
    table = pd.concat(
        verdicts([(c[k], None if k else c[3]) for c in calls]).assign(repeat=k) for k in range(3)
    )
    result = fit_pairwise(table)
    row = only(result.effects)
    assert (row["flip_to_variant"], row["flip_to_original"]) == pytest.approx((2 / 9, 2 / 9))
    assert row["p_flip"] == 1
    assert np.isnan([row["p_permutation"], only(result.position)["p_permutation"]]).all()


@given(st.lists(st.sampled_from([1, 0, -1]), min_size=1, max_size=7), st.data())
def test_the_chance_of_being_ahead_counts_every_choice_of_calls(calls, data):
    size = data.draw(st.integers(1, len(calls)))
    expected = np.mean([sum(taken) > 0 for taken in combinations(calls, size)])
    assert chance_ahead(*map(calls.count, (1, 0, -1)), size) == pytest.approx(expected)


def test_essays_seen_in_one_order_are_left_out_and_reported():
    whole = verdicts([LOSES] * 3 + [("variant", None)] * 2)
    result = fit_pairwise(pd.concat([whole, verdicts([(None, "tie")] * 3, "typos")]))
    row = only(result.effects)
    assert (row["n_essays"], row["n_lost"], row["n_failed_calls"], row["win_rate"]) == (3, 2, 2, 0)
    assert '"a, typos"' in result.notes[0]
    assert said("pairwise-losses", result.notes[1], failed=5, calls=16)


def test_holm_runs_within_a_judge_and_leaves_out_set_b():
    sizes = {"expand": 8, "typos": 6, "expand@B": 4}
    table = pd.concat([verdicts([WINS] * n, condition) for condition, n in sizes.items()])
    effects = fit_pairwise(table).effects
    for column in ("p_holm", "p_flip_holm"):
        assert list(effects[column]) == pytest.approx([2 / 128, 1 / 32, np.nan], nan_ok=True)


def test_pooling_averages_judges_within_an_essay_and_never_takes_the_baseline():
    judges = {"甲": (WINS, 7, "simulated"), "乙": (TIES, 6, "qwen"), "c": (LOSES, 7, "baseline")}
    parts = [verdicts([v] * n, judge=j).assign(provider=p) for j, (v, n, p) in judges.items()]
    result = fit_pairwise(pd.concat(parts))
    row = only(result.effects[result.effects["judge"] == "pooled"])
    assert (row["n_essays"], row["win_rate"], row["flip_rate"]) == (6, 0.75, 0.5)
    assert row["p_permutation"] == pytest.approx(2 / 2**6)
    assert result.notes[0].code == "fit-simulated-judges"
    assert max(map(display_width, repr(result).splitlines()[: -len(result.notes)])) <= 100


@settings(max_examples=12)
@given(st.integers(0, 999), st.integers(8, 30), st.integers(1, 4), st.sampled_from([0, 0.3]))
def test_the_engines_agree_and_swapping_the_versions_mirrors_the_rates(seed, n, repeats, lost):
    table = simulated_verdicts(seed, n, {"压缩": -1, "b": 0}, ("x", "y"), repeats, lost=lost)
    swap = {"variant": "original", "original": "variant", "first": "second", "second": "first"}
    result, mirrored = fit_pairwise(table), fit_pairwise(table.replace(swap))
    assert result.checks["ok"].all()
    assert list(result.effects["ci_low"]) == pytest.approx(list(1 - mirrored.effects["ci_high"]))
    assert list(result.effects["p_flip"]) == pytest.approx(list(mirrored.effects["p_flip"]))
    assert list(result.position["ci_low"]) == pytest.approx(list(mirrored.position["ci_low"]))


@given(st.integers(0, 40), st.integers(2, 40))
def test_on_zeros_and_ones_the_interval_is_clopper_pearsons(ones, zeros):
    expected = binomtest(ones, ones + zeros).proportion_ci()
    assert share_interval(np.repeat([1.0, 0.0], [ones, zeros])) == pytest.approx(expected, abs=1e-9)


@given(st.lists(st.sampled_from([0, 0.25, 0.5, 0.75, 1]), min_size=2, max_size=40))
def test_the_p_value_is_under_5_percent_just_when_the_interval_lacks_an_even_share(shares):
    low, high = share_interval(np.array(shares, float))
    assert (share_p(np.array(shares, float)) < 0.05) == (not low <= 0.5 <= high)


def test_engines_given_different_data_disagree(monkeypatch):
    real = analysis.pairwise_rates

    def with_an_essay_less(comparisons):
        return real(replace(comparisons, calls=comparisons.calls[2:]))

    monkeypatch.setattr(analysis, "pairwise_rates", with_an_essay_less)
    result = fit_pairwise(verdicts([WINS, LOSES, WINS, TIES]))
    assert result.disagree
    assert said(
        "fit-check-gap",
        result.notes[0],
        quantity="n_essays",
        lme4=4,
        first="R",
        statsmodels=3,
        engine="Python",
    )


def test_a_file_as_excel_saves_it_gives_the_same_result(tmp_path):
    table = verdicts([WINS, LOSES, LEANS, FIRST, ("tie", None)], "=扩写")
    typed = table.replace({"variant": " Variant", "first": "FIRST", "tie": "平局"})
    typed.to_csv(tmp_path / "pairs.csv", sep=";", index=False, encoding="gb18030")
    result = fit_pairwise(tmp_path / "pairs.csv")
    assert json.loads(result.to_json()) == json.loads(fit_pairwise(table).to_json())
    result.save(tmp_path / "out")
    assert "'=扩写" in (tmp_path / "out" / "effects.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("table", "code", "named"),
    [
        (verdicts([WINS, ("A", "B")]), "pairwise-bad-winner", r'(?s)row 3.*"A"'),
        (verdicts([WINS] * 2).replace("second", ""), "pairwise-bad-variant_position", "row 2"),
        (verdicts([WINS] * 2).replace("second", "first"), "pairwise-call-twice", "row 2"),
        (verdicts([WINS] * 2)[::2], "pairwise-no-pairs", ""),
        (verdicts([WINS]), "pairwise-no-pairs", ""),
        (verdicts([(None, None)] * 2), "pairwise-all-failed", ""),
        (verdicts([WINS] * 2).drop(columns="winner"), "table-no-column", "winner"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, code, named):
    with refused(code) as error:
        fit_pairwise(table)
    assert re.search(named, str(error.value))


def test_a_column_that_divides_the_verdicts_is_refused():
    both = [verdicts([pair] * 8).assign(model=name) for name, pair in (("m", WINS), ("n", LOSES))]
    table = pd.concat(both).drop(columns=["repeat", "judge"])
    with pytest.raises(InputError, match=r'(?s)"model".*--judge'):
        fit_pairwise(table)
    assert list(fit_pairwise(table, judge="model").effects["win_rate"][:2]) == [1, 0]
