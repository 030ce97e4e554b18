"""The figure that an audit puts first holds where lme4's own does not."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import probe_stats as ps
from probe_stats.auditing import clustered
from probe_stats.auditing.model.formula import read_formula, with_random_terms
from probe_stats.core.messages import code_of

CASES = Path(__file__).parents[2] / "cases" / "defaults"


def test_a_glmm_that_lacks_a_slope_gets_the_clustered_interval_and_a_warning():
    """The true effect is 0. glmer gives it the SE 0.097, and 0.329 with the slope."""
    result = ps.audit(CASES / "glmm-missing-slope.csv", "y ~ x + (1 | subj)", family="binomial")
    row = result.fixed.iloc[1]
    assert (result.check, row["method"], row["se_parts"]) == ("agree", "clustered", True)
    assert (round(row["se_lme4"], 3), round(row["p_value_lme4"], 3)) == (0.097, 0.003)
    assert row["se"] == pytest.approx(0.329, rel=0.15)  # without the slope, the scale shrinks
    assert row["ci_low"] < 0 < row["ci_high"]
    assert result.anova["p_value"][0] == pytest.approx(row["p_value"])
    assert code_of(result.notes[0]) == "audit-too-narrow"
    _, _, tables = result.text().partition("y ~ x")  # the verdict before them has both
    assert tables.index(f"{row['p_value']:.3f}") < tables.index("0.003")


@pytest.mark.parametrize(
    ("name", "formula", "against", "right", "lme4"),
    [
        ("test-of-a-variance", "y ~ 1 + (1 | g)", "y ~ 1", 0.029, 0.058),
        ("test-between-groups", "y ~ x + (1 | g)", "y ~ 1 + (1 | g)", 0.079, 0.035),
        ("test-between-groups", "y ~ 1 + (1 | g)", "y ~ x + (1 | g)", 0.079, 0.035),
    ],
)
def test_against_gives_the_p_that_holds(name, formula, against, right, lme4):
    result = ps.audit(CASES / f"{name}.csv", formula, against=against)
    assert result.check == "agree"
    assert result.against[["p_value", "p_value_lme4"]].round(3).values.tolist() == [[right, lme4]]


def test_a_glmm_of_few_groups_has_one_p_for_an_effect_between_them():
    path = CASES / "glmm-few-groups.csv"
    result = ps.audit(path, "y ~ x + (1 | g)", family="poisson", against="y ~ 1 + (1 | g)")
    found = [table["p_value"].iloc[-1] for table in (result.fixed, result.anova, result.against)]
    assert found == pytest.approx([0.08] * 3, abs=0.005)
    assert round(result.fixed["p_value_lme4"][1], 3) == 0.016


def test_a_fixed_effect_and_a_variance_are_tested_separately():
    path, model = CASES / "test-between-groups.csv", "y ~ x + (1 | g)"
    both, one = (ps.audit(path, model, ml=True, against=other) for other in ("y ~ 1", "y ~ x"))
    assert (both.check, both.against["test"][0]) == ("agree", "Bonferroni")
    assert both.against["p_value"][0] == pytest.approx(2 * one.against["p_value"][0])


@pytest.mark.parametrize(
    ("larger", "smaller", "middle"),
    [
        ("y ~ 0 + f + (x | g)", "y ~ 1 | g", "y ~ 0 + f + (1 | g)"),
        ("y ~ cs(0 + t | g) + x + offset(w)", "y ~ (x || g)", "y ~ x + offset(w) + (x || g)"),
    ],
)
def test_the_middle_model_has_the_larger_fixed_and_the_smaller_random_part(larger, smaller, middle):
    found = read_formula(with_random_terms(read_formula(larger), read_formula(smaller)).text)
    assert {**vars(found), "right": None} == {**vars(read_formula(middle)), "right": None}


def test_a_term_that_varies_by_group_gets_greenhouse_and_geissers_test():
    random = np.random.default_rng(1)
    means = random.normal(size=(9, 4)) * [0.3, 1, 1, 3]
    g, f, _ = np.indices((9, 4, 5)).reshape(3, -1)
    table = pd.DataFrame({"g": g, "f": f, "y": means[g, f] + random.normal(size=len(g)) + g})
    scores = table.pivot_table("y", "g", "f").to_numpy()
    scores = scores - scores.mean(axis=1, keepdims=True)
    covariance = np.cov(scores.T)
    df = np.trace(covariance) ** 2 / np.sum(covariance**2)
    statistic = 9 * np.sum(scores.mean(axis=0) ** 2) / np.trace(covariance)
    row = ps.audit(table, "y ~ f + (1 | g)", factors="f").anova.iloc[0]
    assert row["p_value"] == pytest.approx(stats.f.sf(statistic, df, 8 * df))


def test_slopes_that_are_missed_by_two_crossed_factors_are_added():
    random = np.random.default_rng(2)
    g, h, x = np.indices((12, 12, 2)).reshape(3, -1)
    slopes = random.normal(size=12)[g] + random.normal(size=12)[h]
    y = slopes * (x - 0.5) + g / 4 + h / 4 + random.normal(0, 0.3, len(g))
    table = pd.DataFrame({"g": g, "h": h, "x": x, "y": y})
    row = ps.audit(table, "y ~ x + (1 | g) + (1 | h)").fixed.iloc[1]
    gains = np.diff(y.reshape(12, 12, 2))[..., 0]
    two_way = np.hypot(stats.sem(gains.mean(axis=0)), stats.sem(gains.mean(axis=1)))
    assert (row["cluster"], row["se"]) == ("g + h", pytest.approx(two_way, rel=0.05))


def test_a_computed_response_needs_no_written_intercept():
    result = ps.audit(CASES / "test-of-a-variance.csv", "exp(y) ~ (1 | g)")
    assert (result.check, list(result.fixed["term"])) == ("agree", ["(Intercept)"])


def test_r_checks_the_clustered_figures(monkeypatch):
    honest = clustered.cr2
    monkeypatch.setattr(clustered, "cr2", lambda x, w, left, *a: honest(x, w, 1.01 * left, *a))
    result = ps.audit(CASES / "test-of-a-variance.csv", "y ~ 1 + (1 | g)")
    assert (result.check, result.fixed["check"][0]) == ("disagree", "disagree")


def test_columns_are_found_by_the_names_that_r_gives_them():
    path = CASES / "spaces-in-names.csv"
    estimate = ps.audit(path, "Response.Score ~ 1 + (1 | g)").fixed["estimate"][0]
    assert estimate == pytest.approx(pd.read_csv(path)["Response Score"].mean())
    with pytest.raises(ps.InputError, match='"Response Score", "g", "x"'):
        ps.audit(path, "y ~ 1 + (1 | group)")
