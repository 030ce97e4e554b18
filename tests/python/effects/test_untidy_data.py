"""Tables as studies leave them, on which two engines could agree on a wrong answer."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import probe_stats as ps
from probe_stats.effects.engines import differences
from probe_stats.effects.engines.inference import interval_and_p, mean_effect
from probe_stats.effects.fit.paired import fit_paired
from probe_stats.effects.fit.scores import read_scores
from probe_stats.effects.power.pilot import achieved_power
from support import CASES, invoke
from support.designs import simulated_scores
from support.messages import refused, said
from support.plain_r import run_r

INFERENCE = CASES / "inference"


def last_effect(table, **options):
    result = ps.fit(table, **options)
    assert set(result.effects["check"]) <= {"agree", "degenerate"}, result.notes
    return result.effects.iloc[-1], " ".join(result.notes)


def paired(before, after, **columns):
    table = pd.DataFrame({"essay": range(len(before)), "original": before, "expand": after})
    table = table.assign(**columns)
    return table.melt(["essay", *columns], var_name="condition", value_name="score")


def test_a_noisy_judge_with_few_essays_sets_the_pools_error():
    row, _ = last_effect(INFERENCE / "unequal-judges.csv")
    assert (row["judge"], row["model"]) == ("pooled", "sandwich")
    assert [row["estimate"], row["se"]] == pytest.approx([-1.135, 0.35], abs=0.002)
    assert row["df"] == pytest.approx(26, abs=0.5)


def test_without_shared_rows_the_sandwich_is_welchs_test():
    random = np.random.default_rng(1)
    a, b = random.normal(0, 1, 40), random.normal(0, 3, 9)
    d = np.column_stack([np.r_[a, b * np.nan], np.r_[a * np.nan, b]])
    row, oracle = differences.mean_of_judges(d, 0), stats.ttest_ind(a, -b, equal_var=False)
    assert [row["df"], row["p_value"]] == pytest.approx([oracle.df, oracle.pvalue])


def test_a_singular_pool_is_the_t_test_on_essay_means():
    level, own = np.arange(8) * 5.0, np.array([3, -2, 4, -3, 1, 0, 2, -4])
    a, b = own, 1 - own + np.array([0, 1, 0, 2, 0, 0, 1, 0])
    table = pd.concat([paired(level, level + a, judge="a"), paired(level, level + b, judge="b")])
    row, _ = last_effect(table)
    assert row["singular"]
    assert [row["se"], row["df"]] == pytest.approx([stats.sem((a + b) / 2), 7])


def test_opposite_effects_on_unequal_essays_do_not_add_up_to_one():
    level, noise = np.arange(200.0) % 20, np.tile([-1, 1], 100)
    b = paired(level[:178], (level - 6 - noise)[:178] + np.tile([1, -1], 89) * 2, judge="b")
    row, _ = last_effect(pd.concat([paired(level, level + 6 + noise, judge="a"), b]))
    assert row["estimate"] == pytest.approx(0)
    assert row["p_permutation"] > 0.5


def test_an_effect_that_varies_by_task_draws_a_note_and_can_be_taken_across_tasks(tmp_path):
    row, notes = last_effect(INFERENCE / "tasks.csv")
    assert [row["ci_low"], row["ci_high"]] == pytest.approx([0.13, 0.97], abs=0.005)
    assert said("fit-varies-by-task", notes, task_f="6.62", p_task="2.7e-06")
    invoke("fit", INFERENCE / "tasks.csv", "--cluster", "Task", "--out", tmp_path)
    run_r((tmp_path / "replicate.R").read_text(), tmp_path)
    for name in ("effects.csv", "replicate_effects.csv"):
        row = pd.read_csv(tmp_path / name).iloc[0]
        figures = row[["se", "df", "ci_low", "ci_high", "n_clusters"]]
        assert list(figures) == pytest.approx([0.456, 7, -0.527, 1.631, 8], abs=0.001)


def test_verdicts_follow_the_clusters():
    table = pd.read_csv(INFERENCE / "tasks.csv")
    three = table[table["task"].isin(["T0", "T1", "T2"])]
    both = pd.concat([three, three.query("condition == 'original'").assign(condition="compress")])
    result = ps.fit(both, cluster="task", human_sd=6, verdicts=True)
    means = three.pivot_table("score", "task", "condition")
    oracle = stats.ttest_rel(means["expand"], means["original"]).confidence_interval()
    claims = result.verdicts.set_index("claim")
    for claim in ("H1 length", "H1 asymmetry"):
        assert list(claims.loc[claim, ["ci_low", "ci_high"]]) == pytest.approx(list(oracle))
    with refused("scores-one-cluster"):
        ps.fit(table.assign(task="one"), cluster="task")
    with refused("scores-two-clusters", essay='"E0-00"'):
        ps.fit(table.assign(task=range(len(table))), cluster="task")


def test_one_effect_in_every_task_draws_no_note():
    scores = simulated_scores(1, essays=40, effects={"expand": 2}, judges=1)
    row, notes = last_effect(scores.assign(题目=scores["essay"].str[-1]))
    assert row["p_task"] > 0.01
    assert not said("fit-varies-by-task", notes)


@pytest.mark.parametrize(
    ("limit", "scale"), [("ceiling", (0, 60)), ("ceiling", None), ("floor", (0, 60))]
)
def test_scores_at_a_limit_leave_a_small_effect_undecided(limit, scale):
    table = pd.read_csv(INFERENCE / "ceiling.csv")
    if limit == "floor":
        table["score"] = 60 - table["score"]
    result = ps.fit(table, human_sd=6, verdicts=ps.Rules(scale=scale))
    claims = result.verdicts.set_index("claim")
    row = claims.loc["equivalence"]
    assert (row["verdict"], row["verdict_statsmodels"]) == ("inconclusive", "inconclusive")
    assert (row["caveat"], row["share_at_limit"]) == (limit, 0.88)
    # A loss that the floor makes look smaller still refutes a gain.
    expected = "inconclusive" if limit == "ceiling" else "refuted"
    assert list(claims.loc["H1 length", ["verdict", "caveat"]]) == [expected, limit]
    assert said("fit-at-limit", repr(result), share="88%", limit=limit)


def test_a_few_top_scores_change_no_verdict():
    before = np.r_[np.arange(97) % 25 + 30, 60, 60, 60]
    table = paired(before, np.minimum(before + np.arange(100) % 3, 60))
    row = ps.fit(table, human_sd=6, verdicts=ps.Rules(scale=(0, 60))).verdicts.iloc[0]
    assert list(row[["verdict", "caveat", "share_at_limit"]]) == ["refuted", "", 0.03]


@pytest.mark.parametrize("name", ["trait", "aspect", "维度"])
@pytest.mark.parametrize("wide", [False, True])
def test_a_column_that_splits_a_cell_is_refused(name, wide):
    table = pd.read_csv(INFERENCE / "traits.csv").rename(columns={"trait": name})
    if wide:
        table = table.pivot_table("score", ["essay", name], "condition").reset_index()
    with refused("scores-split", column=f'"{name}"'):
        read_scores(table, wide=wide)


def test_a_model_column_is_not_averaged_over_but_other_columns_of_repeats_are():
    scores = simulated_scores(1, essays=30, effects={"expand": 1})
    with refused("scores-split", column='"model"') as caught:
        read_scores(scores.rename(columns={"judge": "model"}))
    assert said("scores-split-advice", str(caught.value))
    repeats = scores.rename(columns={"repeat": "run"}).assign(
        call=range(len(scores)), reply="score: " + scores["score"].astype(str)
    )
    assert said("scores-despite", read_scores(repeats).notes[0], columns='"run"')


def test_each_trait_is_analysed_apart(tmp_path):
    result = ps.fit(INFERENCE / "traits.csv", trait="trait", secondary="variance", verdicts=True)
    result.save(tmp_path)
    run_r((tmp_path / "replicate.R").read_text(), tmp_path)
    for effects in (result.effects, pd.read_csv(tmp_path / "replicate_effects.csv")):
        assert list(effects["trait"]) == ["content", "language"]
        figures = effects[["estimate", "se"]].to_numpy().ravel()
        assert figures == pytest.approx([1.867, 0.157, -2.1, 0.188], abs=0.001)
    assert "language" in repr(result)


def test_as_many_essays_move_by_chance_as_move_when_there_is_no_effect():
    row, _ = last_effect(INFERENCE / "noisy-judge.csv")
    assert row["share_moved"] == 0.86
    assert row["share_moved_by_chance"] == pytest.approx(0.86, abs=0.05)


@pytest.mark.parametrize("repeats", [2, 3, 8])
def test_chance_follows_the_noisy_essays_and_not_the_effect(repeats):
    """A fifth of the essays get noisy calls. One condition has no effect, and one moves all."""
    random = np.random.default_rng(repeats)
    noise = random.normal(0, 2, (3, 400, repeats)).round() * (np.arange(400) % 5 == 0)[:, None]
    scores = noise + np.arange(400)[:, None] % 20 + np.reshape([0, 0, 1], (3, 1, 1))
    levels = [["original", "none", "all"], range(400), range(repeats)]
    index = pd.MultiIndex.from_product(levels, names=["condition", "essay", "repeat"])
    effects = ps.fit(pd.DataFrame({"score": scores.ravel()}, index)).effects
    assert set(effects["check"]) == {"agree"}
    truth = effects["share_moved"][0]
    assert list(effects["share_moved_by_chance"]) == pytest.approx([truth, truth], abs=0.025)


def test_lost_pairs_that_differ_move_the_estimate():
    row, notes = last_effect(INFERENCE / "informative-loss.csv")
    figures = row[["estimate", "baseline_kept", "baseline_lost"]]
    assert list(figures) == pytest.approx([2.23, 39.98, 48.59], abs=0.006)
    assert said("fit-lost-pairs", notes)
    scores = pd.read_csv(INFERENCE / "informative-loss.csv").pivot_table(
        "score", "essay", "condition"
    )
    groups = (part for _, part in scores["original"].groupby(scores["expand"].isna()))
    assert row["p_loss"] == pytest.approx(stats.ttest_ind(*groups).pvalue, rel=1e-6, abs=0)


def test_pairs_lost_evenly_over_the_scores_keep_the_permutation_test():
    table = simulated_scores(1, effects={"expand": 1}, judges=1)
    ranked = table.query("condition == 'original'").groupby("essay")["score"].mean().sort_values()
    lost = table["essay"].isin(ranked.index[3::7]) & (table["condition"] == "expand")
    row, _ = last_effect(table.assign(score=table["score"].mask(lost)))
    assert row["n_lost"] == len(ranked[3::7])
    assert row["ci_method"] == "jackknife"
    assert row["p_permutation"] < 0.05


@given(st.integers(2, 200), st.floats(0, 0.49))
def test_the_sparse_bound_of_two_values_is_clopper_and_pearsons(n, share):
    moved = int(n * share)
    d = 2.0 * (np.arange(n) < moved)
    found = interval_and_p(d, {"estimate": d.mean()}, 1)
    exact = stats.binomtest(moved, n).proportion_ci()
    assert found["ci_high"] == pytest.approx(2 * exact.high, rel=1e-6)
    assert found["ci_low"] <= 2 * exact.low


@pytest.mark.parametrize("share", [0.01, 0.03, 0.1, 0.97])
def test_the_sparse_interval_holds_for_a_judge_that_seldom_moves(share):
    """The exact coverage, over the binomial number of essays that gain a point."""
    coverage = 0
    for moved in range(101):
        d = 1.0 * (np.arange(100) < moved)
        found = interval_and_p(d, {"estimate": d.mean()}, 1)
        holds = found["ci_low"] <= share <= found["ci_high"]
        coverage += holds * stats.binom.pmf(moved, 100, share)
    assert coverage >= 0.95


@pytest.mark.parametrize(
    ("d", "flag"),
    [
        ([0] * 100, "sparse"),
        ([1] * 97 + [0] * 3, "sparse"),
        ([-1, 0, 1] * 10 + [14, 20], "skewed"),
        ([-1, 0, 1, 2] * 10, None),
    ],
)
def test_which_rows_get_the_sparse_interval(d, flag):
    before = np.arange(len(d)) % 20 + 30
    row, _ = last_effect(paired(before, before + d))
    assert [name for name in ("sparse", "skewed") if row[name]] == [flag] * bool(flag)
    assert row["ci_low"] < np.mean(d) < row["ci_high"]
    assert row["ci_method"] == ("sparse" if flag else "t")


@pytest.mark.parametrize("judges", [1, 2])
def test_the_power_of_a_judge_that_never_moves_is_the_chance_that_enough_essays_do(judges):
    rows = product(range(40), ["original", "expand"], range(judges))
    table = pd.DataFrame(rows, columns=["essay", "condition", "judge"])
    design = read_scores(table.assign(score=30 + table["essay"] % 9)).design
    effects = fit_paired(design).effects
    # 0.1 points is one point for a tenth of the essays.
    gains = (1.0 * (np.arange(40) < k)[:, None] for k in range(6, 40))
    needed = next(d.sum() for d in gains if mean_effect(d, 1, 1e-9)["p_value"] <= 0.05)
    powers = [row["power"] for row in achieved_power(effects, design, 0.5, 0.2)]
    assert powers == pytest.approx([stats.binom.sf(needed - 1, 40, 0.1)] * len(effects))


@pytest.mark.parametrize(("room", "verdict"), [(0.05, "inconclusive"), (0.5, "supported")])
def test_skewed_differences_near_the_margin_do_not_prove_equivalence(room, verdict):
    d = stats.gamma(4).ppf((np.arange(60) + 0.5) / 60) - 4
    table = pd.DataFrame({"essay": range(60), "original": 30.0 + np.arange(60) % 17})
    high = stats.ttest_1samp(d, 0).confidence_interval(0.9).high
    rules = ps.Rules(equivalence_margin=high + room * stats.sem(d))
    result = ps.fit(table.assign(x=table["original"] + d), wide=True, human_sd=1, verdicts=rules)
    row = result.verdicts.query("claim == 'equivalence'").iloc[0]
    assert result.effects["skewness"][0] == pytest.approx(stats.skew(d))
    assert (row["verdict"], row["check"]) == (verdict, "agree")
    feared = stats.skew(d) * (1 + 80 / 59)
    johnson = feared * (2 * 1.644854**2 + 1) / (6 * np.sqrt(60)) * stats.sem(d)
    assert row["ci_high"] == pytest.approx(high + johnson)
