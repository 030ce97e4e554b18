import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import binomtest, chi2, norm, sem, t
from statsmodels.tools.numdiff import approx_hess

from probe_stats.core.output.text import display_width
from probe_stats.core.r import pool as r_pool
from probe_stats.effects.fit.scores import read_scores
from probe_stats.effects.fit.tables import shown
from probe_stats.effects.questions import variance
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.asked import answer, asked_by
from probe_stats.effects.questions.bands import score_bands
from probe_stats.effects.questions.bayes import draw_posterior, posterior_netcdf
from probe_stats.effects.questions.ordinal import matched_medians
from probe_stats.effects.questions.question import questions
from probe_stats.effects.verdicts.rules import Rules
from support import CASES
from support.designs import awkward_scores, simulated_scores
from support.messages import refused, said


def secondary_analyses(design, names, human_sd=None, threshold=0.2):
    rules = Rules(length_threshold=threshold)
    return answer(Answer(design, human_sd, rules=rules), asked_by({}, names))


def analyse(table, name, human_sd=None, **options):
    result = secondary_analyses(read_scores(table).design, [name], human_sd, **options)
    return result.tables[name], result


def pairs(before, after, **columns):
    wide = pd.DataFrame({"essay": range(len(before)), "original": before, "扩写": after, **columns})
    return wide.melt(["essay", *columns], var_name="condition", value_name="score")


def test_the_ordinal_fit_recovers_planted_log_odds_from_the_order_of_scores_alone():
    random = np.random.default_rng(1)
    latent = random.normal(0, 2, 150) + random.logistic(size=(2, 150)) + [[0], [1.5]]
    levels = np.digitize(latent, [-2, 0, 2])
    table, _ = analyse(pairs(*levels), "ordinal")
    (row,) = table.itertuples()
    assert 0.5 < row.ci_low < 1.5 < row.ci_high < 2.5
    assert (row.n_levels, row.check) == (4, "unchecked")
    stretched, _ = analyse(pairs(*levels**3), "ordinal")
    assert stretched["log_odds"][0] == row.log_odds


@pytest.mark.parametrize(("essay_sd", "n_levels", "n"), [(8, 10, 60), (12, 4, 200)])
def test_the_ordinal_fit_is_the_likelihoods_where_essays_differ_widely(essay_sd, n_levels, n):
    random = np.random.default_rng(1)
    latent = random.normal(0, essay_sd, n) + random.logistic(size=(2, n)) + [[0], [-2]]
    true_cuts = np.quantile(latent, np.arange(1, n_levels) / n_levels)
    levels = np.digitize(latent, true_cuts)
    z = norm.ppf((np.arange(2_000) + 0.5) / 2_000)

    def cost(at):
        cuts = np.r_[-np.inf, at[2:], np.inf]
        centre = at[1] * z + np.array([0, at[0]])[:, None, None]
        chance = np.diff(expit(cuts[:, None] - centre), axis=1)
        joint = np.mean(chance[0, levels[0]] * chance[1, levels[1]], axis=1)
        return -np.log(np.maximum(joint, 1e-300)).sum()

    best = minimize(cost, np.r_[-2, essay_sd, true_cuts]).x
    se = np.sqrt(np.linalg.inv(approx_hess(best, cost))[0, 0])
    (row,) = analyse(pairs(*levels), "ordinal")[0].itertuples()
    assert (row.log_odds, row.se) == pytest.approx((best[0], se), rel=0.005)


@pytest.mark.parametrize(("case", "why"), [("no-change", "unmoved"), ("plus-one", "one-way")])
def test_the_ordinal_fit_gives_no_figure_where_there_is_none(case, why):
    table, result = analyse(CASES / "fit" / f"{case}.csv", "ordinal")
    assert table["log_odds"].isna().all()
    assert said(f"secondary-ordinal-why-{why}", result.notes[0])


def test_two_r_processes_give_the_ordinal_rows_of_one(monkeypatch):
    scores = simulated_scores(1, essays=30, repeats=1)
    scores = scores[scores["judge"] == scores["judge"][0]].assign(score=scores["score"] // 8)
    tables = []
    for cores in (1, 2):
        monkeypatch.setattr(r_pool, "_cores", lambda cores=cores: cores)
        tables.append(analyse(scores, "ordinal")[0])
    assert tables[0]["log_odds"].nunique() >= 3
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_losing_the_variants_of_high_scores_makes_no_ordinal_effect():
    random = np.random.default_rng(1)
    before, after = np.digitize(
        random.normal(0, 2, 300) + random.logistic(size=(2, 300)), [-2, 0, 2]
    )
    lost = (before >= 2) & (random.random(300) < 0.8)
    assert binomtest(sum((after > before)[~lost]), sum((after != before)[~lost])).pvalue < 0.001
    (row,) = analyse(pairs(before, np.where(lost, np.nan, after)), "ordinal")[0].itertuples()
    assert row.ci_low < 0 < row.ci_high


def test_scores_that_do_not_overlap_have_no_log_odds():
    table, result = analyse(pairs([1, 2, 1, 2, 2, 1], [4, 3, 3, 4, 3, 4]), "ordinal")
    assert table["log_odds"].isna().all()
    assert said("secondary-ordinal-why-apart", result.notes[0])


def test_lost_calls_alone_make_no_ordinal_effect_in_any_order_of_rows():
    scores = pd.read_csv(CASES / "inference" / "lost-calls.csv")
    table, _ = analyse(scores, "ordinal")
    assert table["ci_low"][0] < 0 < table["ci_high"][0]
    shuffled, _ = analyse(scores.sample(frac=1, random_state=1), "ordinal")
    pd.testing.assert_frame_equal(shuffled, table)


@pytest.mark.parametrize(("first", "second"), [(3, 2), (1, 3), (2, 5), (4, 1)])
def test_medians_of_unequal_numbers_of_skewed_calls_rise_as_often_as_they_fall(first, second):
    calls = np.random.default_rng(1).exponential(size=(4_000, first + second))
    before, after = matched_medians([(tuple(row[:first]), tuple(row[first:])) for row in calls])
    assert binomtest(int(np.sum(after > before)), 4_000).pvalue > 0.01
    assert abs(np.mean(after - before)) < 3 * sem(after - before)


def test_equal_numbers_of_calls_are_all_used():
    found = matched_medians([((9, 1, 2), (5, 7, 6)), ((4, 3), (8, 6))])
    assert found.tolist() == [[2, 3], [6, 6]]


def test_the_posterior_of_a_small_symmetric_sample_is_students_t():
    moves = 1 + 2 * norm.ppf((np.arange(10) + 0.5) / 10)
    table, _ = analyse(pairs(np.zeros(10), moves), "bayes", 2, threshold=1.1)
    (row,), exact = table.itertuples(), t(9, 1, sem(moves))
    assert (row.estimate, row.threshold) == pytest.approx((1, 2.2))
    found = row.p_positive, row.p_gain, row.p_loss
    assert found == pytest.approx((exact.sf(0), exact.sf(2.2), exact.cdf(-2.2)), abs=0.012)
    assert exact.cdf(row.hdi_high) - exact.cdf(row.hdi_low) == pytest.approx(0.95, abs=0.012)


def test_a_threshold_in_an_estimated_sd_allows_for_that_estimate():
    human = 40 + 5 * norm.ppf((np.arange(20) + 0.5) / 20)
    design = read_scores(pairs(human, human + 10 + np.tile([0.1, -0.1], 10))).design
    estimated = replace(design, sd_from=dict(zip(design.essays, human, strict=True)))
    stated, unsure = (
        secondary_analyses(own, ["bayes"], 5, threshold=1.7).tables["bayes"]["p_gain"][0]
        for own in (design, estimated)
    )
    # With normal scores, the SD's posterior is a scaled inverse χ².
    exact = chi2.sf(19 * human.var(ddof=1) / (10 / 1.7) ** 2, 19)
    assert (stated, unsure) == (1, pytest.approx(exact, abs=0.06))


def test_the_posterior_of_15_essays_holds_the_true_effect_in_95_percent_of_samples():
    moves = np.random.default_rng(1).normal(1, 2, (15, 1_500)).round()
    wide = pd.DataFrame(moves).add_prefix("run").assign(original=0, essay=range(15))
    long = wide.melt("essay", var_name="condition", value_name="score")
    posterior = draw_posterior(read_scores(long).design)
    above = (posterior["effect"] > 1).mean(["chain", "draw"]).values
    assert 0.935 <= np.mean((above > 0.025) & (above < 0.975)) <= 0.965


def test_the_bayesian_bootstrap_claims_no_certainty_without_variation():
    table, _ = analyse(CASES / "fit" / "plus-one.csv", "bayes", 1)
    assert (table["estimate"][0], table["check"][0]) == (pytest.approx(1), "degenerate")
    assert table[["hdi_low", "p_positive", "p_gain"]].isna().all(axis=None)


def test_a_copied_judge_adds_no_information_to_the_pooled_posterior():
    scores = simulated_scores(1, 30, {"expand": 1}, judges=1)
    table, _ = analyse(pd.concat([scores, scores.assign(judge="copy")]), "bayes")
    assert list(table["judge"]) == ["judge-1", "copy", "pooled"]
    assert list(table["hdi_low"]) == pytest.approx([table["hdi_low"][0]] * 3)


def test_arviz_reads_the_saved_draws(tmp_path):
    table, result = analyse(simulated_scores(1, 30, {"扩写": 1}), "bayes")
    (tmp_path / "后验.nc").write_bytes(posterior_netcdf(result.extras["bayes"]))
    with warnings.catch_warnings(action="ignore"):
        import arviz
    saved = arviz.from_netcdf(str(tmp_path / "后验.nc"))
    draws = saved.posterior["effect"].sel(judge="pooled", condition="扩写")
    assert float(draws.mean()) == pytest.approx(table["estimate"].iloc[-1])
    assert list(arviz.hdi(draws.values.ravel(), 0.95)) == list(
        table.iloc[-1][["hdi_low", "hdi_high"]]
    )
    assert float((draws > 0).mean()) == table["p_positive"].iloc[-1]
    assert len(arviz.summary(saved)) == 3


def test_the_variance_split_of_a_balanced_design_is_the_anova_estimate():
    scores = simulated_scores(3, 40, {"expand": 0}, judges=3, repeats=2)
    y = scores.loc[scores["condition"] == "original", "score"].to_numpy().reshape(40, 3, 2)
    cells = y.mean(2)
    rest = cells - cells.mean(0) - cells.mean(1, keepdims=True) + cells.mean()
    within, interaction = y.var(2, ddof=1).mean(), 2 * (rest**2).sum() / (39 * 2)
    expected = {
        "essay": (6 * cells.mean(1).var(ddof=1) - interaction) / 6,
        "judge": (80 * cells.mean(0).var(ddof=1) - interaction) / 80,
        "essay:judge": (interaction - within) / 2,
        "call": within,
    }
    table, _ = analyse(scores, "variance")
    pooled = table[table["judge"] == "pooled"].set_index("source")
    assert pooled["variance"].to_dict() == pytest.approx(expected, rel=1e-5)
    assert (pooled["share"].sum(), set(table["check"])) == (pytest.approx(1), {"agree"})


def test_judges_at_temperature_zero_have_a_call_variance_of_exactly_zero():
    table, _ = analyse(simulated_scores(1, 20, call_sd=0, step=0.1), "variance")
    assert list(table.loc[table["source"] == "call", "variance"]) == [0, 0, 0]
    assert set(table["check"]) == {"agree"}


def test_a_wrong_python_variance_is_caught_by_lme4(monkeypatch):
    wrong = {"essay": 1.0, "call": 1.0}
    monkeypatch.setattr(variance, "variance_components", lambda **_: wrong)
    table, _ = analyse(simulated_scores(1, 10, judges=1), "variance")
    assert set(table["check"]) == {"disagree"}


def test_bands_show_an_effect_that_only_weak_essays_have():
    human = np.repeat([20, 35, 50, np.nan], 6)
    before = np.arange(24) * 2
    after = before + np.tile([-1, 1], 12) + 4 * (human == 20)
    table, result = analyse(pairs(before, after, human_score=human), "bands", 2)
    assert list(table["band"]) == ["low", "middle", "high"]
    assert list(table["estimate_sd"]) == pytest.approx([2, 0, 0], abs=1e-9)
    assert set(table["check"]) == {"agree"}
    assert said("secondary-no-human", result.notes[0], n=6)


@given(st.lists(st.integers(1, 8), max_size=60))
def test_bands_hold_every_essay_once_and_never_part_equal_scores(scores):
    bands = list(score_bands(pd.Series(scores, dtype=float)).values())
    ordered = sorted(scores)
    assert bool(bands) == any(ordered[i - 1] < ordered[i] for i in range(5, len(scores) - 4))
    if bands:
        assert list(pd.concat(bands)) == ordered
        assert min(map(len, bands)) >= 5
        assert sum(band.nunique() for band in bands) == len(set(scores))


@pytest.mark.parametrize("seed", range(4))
def test_hard_designs_give_tables_that_fit_the_terminal_and_no_disagreement(seed):
    scores = awkward_scores(seed)
    scores["human_score"] = scores["essay"].str[1:].astype(int) % 4
    result = secondary_analyses(read_scores(scores).design, ["bayes", "variance", "bands"], 6)
    for name, table in result.tables.items():
        view = shown(questions()[name].tables[0], table)
        assert max(map(display_width, view.text().splitlines())) <= 100
        assert "disagree" not in set(table["check"])
        assert len(view.grid().rows) == len(table)


def test_what_the_data_cannot_support_is_a_note_and_an_unknown_analysis_an_error():
    design = read_scores(CASES / "fit" / "no-change.csv").design
    result = secondary_analyses(design, ["ordinal", "bayes", "variance", "bands"])
    assert result.tables["variance"].empty and result.tables["bands"].empty
    assert [note.code for note in result.notes[-2:]] == [
        "secondary-scored-once",
        "secondary-no-bands",
    ]
    with refused("secondary-unknown", known='"ordinal", "bayes", "variance", "bands"'):
        secondary_analyses(design, ["bayesian"])
