"""The difference between two studies' effects, against textbook tests and a known truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import probe_stats as ps
from probe_stats.effects.between import Side, effect_difference, fit_between
from probe_stats.effects.engines.paired_statsmodels import pair
from probe_stats.effects.fit.design import Design
from support import CASES


def changes(seed, n, first=0, judges=1, sd=2.0):
    """By judge, a Series of each essay's change of score."""
    random = np.random.default_rng(seed)
    return [
        pd.Series(random.normal(1, sd, n).round(1), range(first, first + n)) for _ in range(judges)
    ]


def fit(a, b):
    calls = [
        (essay, condition, f"{label}{judge}", 30 + essay % 7 + change * (condition == "variant"))
        for label, study in (("a", a), ("b", b))
        for judge, own in enumerate(study)
        for essay, change in own.items()
        for condition in ("original", "variant")
    ]
    table = pd.DataFrame(calls, columns=["essay", "condition", "judge", "score"])
    sides = [Side([f"{x}{j}" for j in range(len(s))], "variant") for x, s in (("a", a), ("b", b))]
    return fit_between(Design(table, "original"), [tuple(sides)])[0].get(0)


def assert_is(row, test):
    assert row["check"] == "agree"
    expected = (*test.confidence_interval(), test.df, test.pvalue)
    for engine in ("", "_statsmodels"):
        found = [row[name + engine] for name in ("ci_low", "ci_high", "df")]
        assert [*found, row["p_value"]] == pytest.approx(expected)


def test_with_the_same_essays_it_is_the_paired_t_test_on_the_judges_means():
    a, b = changes(1, 40, judges=2), changes(2, 40, judges=3, sd=5)
    assert_is(fit(a, b), stats.ttest_rel(sum(b) / 3, sum(a) / 2))


def test_with_no_shared_essay_it_is_welchs_test():
    a, b = changes(1, 25, sd=5, judges=2), changes(2, 60, first=100)
    row = fit(a, b)
    assert (row["n_a"], row["n_b"], row["n_shared"]) == (25, 60, 0)
    assert_is(row, stats.ttest_ind(b[0], sum(a) / 2, equal_var=False))


def test_with_some_shared_essays_every_essay_counts_and_the_pairing_narrows_the_interval():
    (a,), (noise,) = changes(1, 60), changes(2, 60, first=20, sd=1)
    b = noise + a.reindex(noise.index, fill_value=1)
    row = fit([a], [b])
    covariance = ((a - a.mean()) * (b - b.mean())).sum() / (60 * 59)
    assert (row["check"], row["n_shared"]) == ("agree", 40)
    assert row["estimate"] == pytest.approx(b.mean() - a.mean())
    assert row["se"] ** 2 == pytest.approx(a.sem() ** 2 + b.sem() ** 2 - 2 * covariance)
    assert row["se"] < 0.7 * np.hypot(a.sem(), b.sem())


@pytest.mark.parametrize("seed", range(12))
def test_the_engines_agree_and_swapping_the_studies_mirrors_the_interval(seed):
    random = np.random.default_rng(seed)
    a, b = (
        [
            own.sample(frac=0.9, random_state=random).round() * (seed % 4 > side)
            for own in changes([seed, side], *random.integers([3, 0, 1], [60, 30, 4]), sd=seed % 3)
        ]
        for side in (0, 1)
    )
    there, back = fit(a, b), fit(b, a)
    assert {there["check"], back["check"]} <= {"agree", "degenerate"}
    assert [there["ci_low"], there["ci_high"]] == pytest.approx([-back["ci_high"], -back["ci_low"]])


def test_two_runs_that_differ_on_few_essays_get_the_wider_interval():
    a = changes(1, 100)
    row = fit(a, [a[0] + (a[0].index < 2)])
    assert (row["check"], row["ci_method"]) == ("agree", "sparse")
    assert row["ci_high"] > stats.binomtest(2, 100).proportion_ci().high
    assert row["ci_low"] < 0 and row["p_value"] > 0.05


def test_with_lost_pairs_each_side_is_the_studys_own_effect():
    lost = pd.read_csv(CASES / "defaults" / "lost-pairs.csv")
    own = ps.fit(lost).effects.iloc[0]
    still = lost.assign(score=lost.groupby("essay")["score"].transform("first"))
    design = Design(pd.concat([still.assign(judge="a"), lost.assign(judge="b")]), "original")
    row = fit_between(design, [(Side(["a"], own["condition"]), Side(["b"], own["condition"]))])[0][
        0
    ]
    assert [row["estimate_b"], row["se"]] == pytest.approx([own["estimate"], own["se"]])
    assert row["ci_low"] < 0.98 < row["ci_high"]
    assert row["check"] == "agree"


def test_a_study_with_one_pair_has_no_row():
    assert fit(changes(1, 1), changes(2, 30)) is None


def test_the_interval_covers_a_known_difference_under_partial_overlap():
    random, covered = np.random.default_rng(1), 0
    for _ in range(600):
        a, b = random.normal(0, 2, (70, 1)) + random.normal(
            [[[1]], [[3]]], [[[2]], [[0.5]]], (2, 70, 1)
        )
        a[30:], b[:10] = np.nan, np.nan
        row = effect_difference(pair(0 * a, a), pair(0 * b, b), 1)
        covered += row["ci_low"] < 2 < row["ci_high"]
    assert 0.93 < covered / 600 < 0.97
