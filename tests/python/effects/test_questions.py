"""The tables that follow the average effect, against independent calculations and known truths."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import probe_stats as ps
from probe_stats.core.messages import code_of
from probe_stats.effects.questions import flips, slopes
from probe_stats.effects.questions.expressions import read_contrasts
from support.designs import awkward_scores, simulated_scores
from support.messages import said

CONDITIONS = ["original", "expand", "typos-5", "typos", "加 成语", "expand@B"]


def cell_means(table, judge):
    own = table[table["judge"] == judge]
    return own.pivot_table("score", "essay", "condition", sort=False)


def assert_t_test(row, differences):
    test = stats.ttest_1samp(differences.dropna(), 0)
    expected = [differences.mean(), *test.confidence_interval()]
    assert [row["estimate"], row["se"]] == pytest.approx([expected[0], differences.sem()], abs=1e-4)
    if row["ci_method"] == "t":
        assert [row["ci_low"], row["ci_high"]] == pytest.approx(expected[1:], abs=1e-4)
    else:
        assert row["ci_low"] <= expected[1] + 1e-4 and expected[2] - 1e-4 <= row["ci_high"]
    assert (row["n_essays"], row["check"]) == (differences.count(), "agree")


def codes(result):
    return [code_of(note) for note in result.notes]


def refusal(table, **options):
    with pytest.raises(ps.InputError) as caught:
        ps.fit(table, **options)
    return str(caught.value)


@pytest.fixture(scope="module")
def table():
    table = simulated_scores(3, 60, {"expand": 2, "compress": -3})
    number = table["essay"].str[1:].astype(int)
    table["quality"] = np.random.default_rng(0).normal(size=60)[number]
    table["school"] = np.array(["north", "south", "north", "东"])[number % 4]
    table["score"] += (table["condition"] == "expand") * (
        (2 * table["quality"]).round() + 3 * (table["judge"] == "judge-2")
    )
    return table


@pytest.fixture(scope="module")
def result(table):
    contrast = {"asymmetry": "expand+compress-2*original", "range": "expand - compress"}
    return ps.fit(table, compare_judges=True, contrast=contrast, by=["quality", "school"])


def test_a_judge_difference_is_the_t_test_on_the_shared_essays(table, result):
    first, second = (cell_means(table, f"judge-{n}") for n in (1, 2))
    gap = first["expand"] - first["original"] - (second["expand"] - second["original"])
    row = result.judge_differences.iloc[0]
    assert [*row[["judge", "other", "condition"]]] == ["judge-1", "judge-2", "expand"]
    assert_t_test(row, gap)
    assert row["ci_low"] < -3 < row["ci_high"]


def test_a_pool_of_judges_that_differ_gets_a_note_without_being_asked(table):
    (note,) = [n for n in ps.fit(table).notes if code_of(n) == "fit-judges-differ"]
    assert "expand" in note
    assert "compress" not in note


def test_a_contrast_is_the_t_test_on_each_essays_sum(table, result):
    means, rows = cell_means(table, "judge-2"), result.contrasts.set_index(["judge", "contrast"])
    asymmetry = means["expand"] + means["compress"] - 2 * means["original"]
    assert_t_test(rows.loc["judge-2", "asymmetry"], asymmetry)
    assert_t_test(rows.loc["judge-2", "range"], means["expand"] - means["compress"])
    # Only weights that mirror each other have a sign-flip test.
    assert rows["p_permutation"].notna().tolist() == [False, True] * 3


def test_the_asymmetry_verdict_is_that_contrast(table, result):
    verdicts = ps.fit(table, human_sd=6, verdicts=True).verdicts.query("claim == 'H1 asymmetry'")
    rows = result.contrasts.query("contrast == 'asymmetry'")
    assert verdicts["estimate"].tolist() == pytest.approx(rows["estimate"].tolist())


def test_a_moderator_is_a_regression_with_the_jackknife_or_for_two_groups_hc2(table, result):
    means = cell_means(table, "judge-1")
    essays = table.groupby("essay")[["quality", "school"]].first()
    essays["d"] = means["expand"] - means["original"]
    rows = result.moderators.query("judge == 'judge-1' and condition == 'expand'").set_index("term")
    for term, formula, data, sandwich, factor in (
        ("quality", "d ~ quality", essays, "HC3", (59 / 60) ** 0.5),
        ("东", "d ~ school", essays.query("school != 'south'"), "HC2", 1),
    ):
        model = smf.ols(formula, data).fit(cov_type=sandwich)
        expected = model.params.iloc[-1], model.bse.iloc[-1] * factor
        assert [*rows.loc[term, ["estimate", "se"]]] == pytest.approx(expected)
    assert rows.loc["东", "reference"] == "north"
    assert abs(rows.loc["quality", "estimate"] - 2) < 3 * rows.loc["quality", "se"]
    assert set(result.moderators["check"]) == {"agree"}
    levels = result.by.query("judge == 'judge-1' and condition == 'expand'")
    assert_t_test(levels.set_index("level").loc["东"], essays.query("school == '东'")["d"])
    assert levels.groupby("column")["n_essays"].sum().tolist() == [essays["d"].count()] * 2


def test_a_judges_own_baseline_score_is_no_moderator():
    """With no effect at all, its slope would be clearly negative."""
    table = simulated_scores(1, 200, {"expand": 0}, repeats=1, essay_sd=2)
    own = cell_means(table, "judge-1")["original"]
    table = table.assign(
        own=table["essay"].map(own),
        half=table["essay"].map(own > own.median()).map({True: "good", False: "poor"}),
    )
    alone = table.query("judge == 'judge-1'")
    for column in ("own", "score"):
        assert said("question-own-score", refusal(alone, by=column))
    both = ps.fit(table, by="own")
    assert set(both.moderators["judge"]) == {"judge-2"}
    assert "question-by-left-out" in codes(both)
    halves = ps.fit(alone, by="half")
    assert halves.moderators["regression_to_mean"].all()
    assert "question-by-risk" in codes(halves)


@pytest.mark.parametrize("bend", [0, 0.05])
def test_a_dose_slope_finds_the_planted_line_or_curve(bend):
    doses = {"a": 2, "b": 5, "c": 10}
    effects = {name: -0.6 * dose + bend * dose**2 for name, dose in doses.items()}
    table = simulated_scores(2, 80, effects | {"expand": 5})
    table["typos"] = table["condition"].map(doses)  # blank for the original and for expand
    found = ps.fit(table, dose="typos")
    row = found.dose.iloc[0]
    cells = table.query("judge == 'judge-1' and condition != 'expand'").fillna({"typos": 0})
    cells = cells.groupby(["essay", "condition"], as_index=False)[["score", "typos"]].mean()
    assert row["slope"] == pytest.approx(smf.ols("score ~ essay + typos", cells).fit().params.typos)
    assert row["curvature_low"] < bend < row["curvature_high"]
    assert ("question-dose-bends" in codes(found)) == (row["p_curvature"] < 0.05) == (bend > 0)
    assert bend or abs(row["slope"] + 0.6) < 3 * row["se"]
    assert found.dose["slope"].iloc[2] == pytest.approx(found.dose["slope"].iloc[:2].mean())
    assert found.check == "agree"


@pytest.mark.parametrize("moved", [0, 3])
def test_a_quiet_judges_slope_on_a_dose_of_0_or_1_has_the_effects_sparse_interval(moved):
    table = pd.DataFrame({"essay": [*range(60)] * 2, "k": np.repeat([0, 1], 60)})
    table["condition"] = table["k"].map({0: "original", 1: "typos"})
    table["score"] = 30 + table["essay"] % 9 - table["k"] * (table["essay"] < moved)
    found, names = ps.fit(table, dose="k"), ["ci_low", "ci_high", "p_value"]
    assert [*found.dose.iloc[0][names]] == pytest.approx([*found.effects.iloc[0][names]])
    assert found.dose["ci_method"][0] == "sparse" and found.dose["ci_high"][0] > 0
    assert not found.disagree


def test_flips_are_counted_and_a_score_on_a_cut_has_the_higher_grade():
    table = {"essay": range(6), "original": [35, 36, 47, 48, 40, 30], "x": [36, 35, 48, 47, 47, 50]}
    row = ps.fit(pd.DataFrame(table), wide=True, cuts=[48, 36]).flips.iloc[0]
    assert [*row[["n_up", "n_down", "check"]]] == [3, 2, "agree"]
    expected = stats.binomtest(3, 6).proportion_ci()
    assert [row["share_up_low"], row["share_up_high"]] == pytest.approx(expected)
    assert np.isnan(row["share_by_chance"])


def test_flips_by_chance_are_those_of_no_effect_even_under_a_large_one():
    table = simulated_scores(1, 3000, {"none": 0, "gain": 6}, judges=1, spread=0, call_sd=2)
    none, gain = ps.fit(table, cuts=[36, 48]).flips.to_dict("records")
    assert gain["share_up"] > 0.4
    for row in (none, gain):
        assert row["share_by_chance"] == pytest.approx(none["share_changed"], abs=0.015)


@pytest.mark.parametrize("seed", range(8))
def test_the_engines_agree_on_hard_designs(seed):
    table = awkward_scores(seed)
    number = table["essay"].str[1:].astype(int)
    table["x"], table["task"] = number % 7, number % 4
    table["dose"] = table["condition"].map({"original": 0, "expand": 1, "typos": 3}) * (number + 9)
    found = ps.fit(
        table,
        compare_judges=table["judge"].nunique() > 1,
        contrast="expand+typos-2*original",
        by="x",
        dose="dose",
        cuts=table["score"].max(),
        cluster="task" if seed % 3 == 0 else None,
    )
    assert len(found.dose)
    assert found.check in ("agree", "degenerate"), found.checks.query("not ok")


@pytest.mark.parametrize(
    ("module", "function", "figure", "name"),
    [(slopes, "within_essays", "se", "moderators"), (flips, "count_flips", "share_up", "flips")],
)
def test_a_fault_in_one_engine_is_a_disagreement(
    table, monkeypatch, module, function, figure, name
):
    right = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *a: (r := right(*a)) | {figure: r[figure] + 0.01})
    found = ps.fit(table, by="quality", cuts=42)
    assert found.disagree
    assert set(getattr(found, name)["check"]) == {"disagree"}
    assert "fit-marked" in codes(found)


def test_each_trait_gets_its_own_rows(table, result):
    both = pd.concat([table.assign(trait="a"), table.assign(trait="b", score=table["score"] * 2)])
    both["dose"] = both["condition"].map({"original": 1, "expand": 1.3, "compress": 0.7})
    found = ps.fit(both, trait="trait", by="quality", dose="dose")
    a, b = (part["estimate"].to_numpy() for _, part in found.moderators.groupby("trait"))
    assert a == pytest.approx(result.moderators.query("column == 'quality'")["estimate"])
    assert b == pytest.approx(2 * a)
    assert len(found.plot("dose").axes) == 6


@given(st.lists(st.integers(-9, 9), min_size=5, max_size=5).filter(any), st.booleans())
def test_an_expression_gives_back_its_weights(weights, quote):
    weights = dict(zip(CONDITIONS, [-sum(weights), *weights], strict=True))
    text = "".join(f"{w:+}*{f'`{name}`' if quote else name}" for name, w in weights.items())
    assert read_contrasts([f"x={text}"], CONDITIONS) == {
        "x": {c: w for c, w in weights.items() if w}
    }


def test_an_expression_may_be_typed_with_a_chinese_keyboard():
    found = read_contrasts(["平均＝（Expand＋加 成语）÷2−ORIGINAL"], CONDITIONS)
    assert found == {"平均": {"original": -1, "expand": 0.5, "加 成语": 0.5}}


@pytest.mark.parametrize(
    ("text", "code", "named"),
    [
        ("x=expnad-original", "", "expnad"),
        ("x=expand+typos-original", "sum", " 1,"),
        ("x=expand*typos-original", "form", "expand*typos"),
        ("x=expand-original+1", "form", ""),
        ("x=(expand-original)/0", "form", ""),
        ("x=expand-expand", "form", ""),
        ("x=", "form", ""),
        ("x=__import__('os').getcwd()", "", "__import__"),
        ("x=" + "(" * 450 + "expand-original" + ")" * 450, "form", ""),
        ("x=" + "expand+" * 200, "long", ""),
    ],
)
def test_a_bad_expression_is_named(text, code, named):
    with pytest.raises(ps.InputError) as caught:
        read_contrasts([text], CONDITIONS)
    assert named in str(caught.value)
    assert not code or caught.value.message.code == f"question-contrast-{code}"


@pytest.mark.parametrize(
    ("options", "code", "named"),
    [
        ({"by": "qualty"}, "", "qualty"),
        ({"by": "repeat"}, "question-two-values", "repeat"),
        ({"by": "essay"}, "question-by-levels", "50"),
        ({"by": "slip"}, "", "4o"),
        ({"dose": "school"}, "", "north"),
        ({"dose": "quality"}, "question-dose-constant", "quality"),
        ({"cuts": 600}, "question-cuts-outside", "600"),
        ({"cuts": "36,48"}, "argument-wrong", "cuts"),
        (
            {"contrast": ["a=expand-original", "a=compress-original"]},
            "question-contrast-twice",
            '"a"',
        ),
    ],
)
def test_a_bad_column_or_cut_is_named(table, options, code, named):
    slip = table["quality"].astype(object).mask(table["essay"] == "E3", "4o")
    message = refusal(table.assign(slip=slip), **options)
    assert named in message and (not code or said(code, message))


def test_numbers_that_differ_by_rounding_are_one_level(table):
    x = table["school"].map({"north": 0.3, "south": 0.1 + 0.2, "东": 1})
    assert set(ps.fit(table.assign(x=x), by="x").by["level"]) == {"0.3", "1"}


def test_a_wide_tables_moderator_is_not_a_condition(table):
    wide = cell_means(table, "judge-1").assign(Quality=table.groupby("essay")["quality"].first())
    found = ps.fit(wide, wide=True, by="quality")
    long = ps.fit(table.query("judge == 'judge-1'"), by="quality")
    assert found.moderators["estimate"].tolist() == pytest.approx(long.moderators["estimate"])


def test_chatgpt_gains_and_llama_loses_under_asaps_prompt_c(corpora):
    table = pd.read_csv(corpora / "asap-llm-scores/scores.csv", dtype=str)
    table = table[table["essay_id"].isin(table["essay_id"].unique()[:300])]
    table = table.assign(score=pd.to_numeric(table["total_score"], errors="coerce"))
    table = table[table["prompt"].isin(["A", "C"])]
    found = ps.fit(table, condition="prompt", baseline="A", compare_judges=True)
    assert found.effects["estimate"].round(2).tolist()[:2] == [0.43, -0.36]
    row = found.judge_differences.round(2).iloc[0]
    assert [*row[["estimate", "ci_low", "ci_high"]]] == [0.78, 0.65, 0.92]
    assert "fit-judges-differ" in codes(found)
