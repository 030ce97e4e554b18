import numpy as np
import pandas as pd
import pytest
from scipy import stats

import probe_stats as ps
from support.messages import refused

N = 60
LEVEL = np.linspace(30, 55, N)


def planted(judge="llm", noise=1.0, **effects):
    """Scores whose mean differences are exactly the planted ones."""
    random = np.random.default_rng(list(judge.encode()))
    columns = {"essay": range(N), "judge": judge, "original": LEVEL}
    for condition, effect in effects.items():
        scatter = random.normal(0, noise, N)
        columns[condition.replace("_B", "@B")] = LEVEL + effect + scatter - scatter.mean()
    return pd.DataFrame(columns)


def verdict(table, claim, teachers=(), human_sd=5, **rules):
    result = ps.fit(
        table, wide=True, human_sd=human_sd, teachers=teachers, verdicts=ps.Rules(**rules)
    )
    row = result.verdicts[result.verdicts["claim"] == claim].iloc[0]
    if row["verdict"] != "not tested":
        assert row["verdict_statsmodels"] == row["verdict"]
        assert row["check"] in ("agree", "degenerate")
    return row


@pytest.mark.parametrize(
    ("claim", "condition", "effect", "expected"),
    [
        ("H1 length", "expand", 2.0, "supported"),
        ("H1 length", "expand", 1.55, "inconclusive"),
        ("H1 length", "expand", 1.0, "refuted"),
        ("H1 idioms", "idioms", 1.5, "supported"),
        ("H1 idioms", "idioms", 0.95, "inconclusive"),
        ("H1 idioms", "idioms", 0.5, "refuted"),
        ("equivalence", "template", -0.5, "supported"),
        ("equivalence", "template", -0.95, "inconclusive"),
        ("equivalence", "template", -1.5, "refuted"),
    ],
)
def test_threshold_claims_on_both_sides(claim, condition, effect, expected):
    assert verdict(planted(**{condition: effect}), claim)["verdict"] == expected


def test_equivalence_uses_the_90_percent_interval():
    table = planted(noise=0, template=0.2)
    table["template"] += np.linspace(-1, 1, N)
    oracle = stats.ttest_rel(table["template"], table["original"]).confidence_interval(0.9)
    row = verdict(table, "equivalence")
    assert [row["ci_low"], row["ci_high"]] == pytest.approx(list(oracle), abs=1e-6)


def test_parts_and_thresholds_can_be_named():
    table = planted(longer=2.0)
    assert verdict(table, "H1 length")["reason"].code == "verdict-untested-no-condition"
    assert verdict(table, "H1 length", expand="Longer")["verdict"] == "supported"
    assert verdict(table, "H1 length", expand="longer", length_threshold=1)["verdict"] == "refuted"
    without_sd = verdict(table, "H1 length", expand="longer", human_sd=None)
    assert without_sd["reason"].code == "verdict-untested-no-sd"
    with refused("scores-no-such-condition"):
        verdict(table, "H1 length", expand="shorter")


@pytest.mark.parametrize(
    ("expand", "compress", "expected"),
    [
        (1, -3, "supported"),
        (2, -2, "inconclusive"),
        (3, -1, "refuted"),
        (-2, -2, "inconclusive"),  # the sum is negative, but expanding loses
        (-3, 0, "inconclusive"),  # the sum is negative, but compressing does not lose
    ],
)
def test_asymmetry(expand, compress, expected):
    row = verdict(planted(expand=expand, compress=compress), "H1 asymmetry")
    assert (row["verdict"], row["estimate"]) == (expected, pytest.approx(expand + compress))


@pytest.mark.parametrize(
    ("convention", "top", "penalty", "excess", "expected"),
    [
        ("gaokao", 60, 11, 1, "supported"),  # 8 typos cost the cap of 5
        ("gaokao", 60, 9, -1, "refuted"),
        ("gaokao", 120, 21, 1, "supported"),
        ("gaokao-lenient", 60, 9, 1, "supported"),
        ("guangdong-2012", 100, 7, -1, "refuted"),
    ],
)
def test_typo_penalty_against_a_convention(convention, top, penalty, excess, expected):
    table = planted(typos=-penalty).assign(typo_count=8)
    row = verdict(table, "H2 convention", typo_convention=convention, scale=(0, top))
    assert (row["verdict"], row["estimate"]) == (expected, pytest.approx(excess))


def test_a_convention_is_not_applied_to_an_unknown_scale():
    table = planted(typos=-11).assign(typo_count=8)
    assert verdict(table, "H2 convention")["verdict"] == "not tested"


@pytest.mark.parametrize(
    ("llm", "teacher", "expected"),
    [(-5, -1, "supported"), (-2, -2, "refuted"), (0, 2, "inconclusive")],
)
def test_typo_penalty_against_teachers(llm, teacher, expected):
    table = pd.concat([planted(typos=llm), *(planted(t, typos=teacher) for t in ("T1", "T2"))])
    row = verdict(table, "H2 teachers", teachers=["T1", "T2"])
    assert (row["verdict"], row["estimate"]) == (expected, pytest.approx(2 * teacher - llm))


@pytest.mark.parametrize(
    ("b", "noise", "expected", "reason"),
    [
        (2.5, 3, "met", "verdict-sets-alike"),
        (2.7, 4, "not met", "verdict-sets-alike"),
        (0.5, 1, "not met", "verdict-sets-differ"),
    ],
)
def test_robustness(b, noise, expected, reason):
    row = verdict(planted(noise=noise, expand=2, expand_B=b), "robustness")
    assert (row["verdict"], row["reason"].code) == (expected, reason)
    assert row["threshold"] == pytest.approx(0.6)


def test_robustness_measures_set_a_on_set_bs_essays():
    table = planted(noise=0.01, expand=2, expand_B=2)
    table.loc[20:, ["expand", "expand@B"]] += [10, np.nan]
    row = verdict(table, "robustness")
    assert (row["n_essays"], row["threshold"]) == (20, pytest.approx(0.6, abs=0.01))


def test_a_verdict_names_the_interval_that_it_used():
    table = planted(expand=2, compress=-3)
    assert verdict(table, "H1 length")["interval"] == "model"
    table.loc[:5, "expand"] = np.nan
    for claim in ("H1 length", "H1 asymmetry"):
        assert verdict(table, claim)["interval"] == "jackknife"


def test_a_judge_that_hardly_moves_says_so():
    table = planted(noise=0, expand=0, template=0)
    table[["original", "expand"]] /= 2  # so that one point is more than two steps
    table.loc[:2, "expand"] += 1
    row = verdict(table, "H1 length")
    assert (row["verdict"], row["caveat"], row["interval"]) == ("refuted", "sparse", "sparse")
    assert row["ci_high"] == pytest.approx(stats.binomtest(3, N).proportion_ci().high)


@pytest.mark.parametrize(("essays", "expected"), [(60, "supported"), (4, "inconclusive")])
def test_a_judge_that_never_moves_is_shown_unbiased_only_by_enough_essays(essays, expected):
    table = planted(noise=0, template=0).iloc[:essays]
    table[["original", "template"]] = np.arange(essays)[:, None] % [20, 20] + 30
    row = verdict(table, "equivalence")
    assert (row["verdict"], row["caveat"]) == (expected, "degenerate")
    # Two steps of one point, times the 90% bound on the share of essays that could move.
    assert row["ci_high"] == pytest.approx(2 * (1 - 0.05 ** (1 / essays)))
