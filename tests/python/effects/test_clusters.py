"""`--cluster` holds for every table. The expected values are t tests on the tasks' means."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import probe_stats as ps
from probe_stats.core.messages import code_of
from support import CASES
from support.pairwise import verdicts

INTERVAL = ["ci_low", "ci_high"]


def case(name):
    """The table, and each essay's task and change."""
    table = pd.read_csv(CASES / "defaults" / f"{name}.csv")
    before, after = (own.set_index("essay") for _, own in table.groupby("condition", sort=False))
    return table, before.assign(d=after["score"] - before["score"])


def t_test(values):
    test = stats.ttest_1samp(values, 0)
    return pytest.approx([values.mean(), *test.confidence_interval(), test.pvalue])


@pytest.mark.parametrize("coding", [{}, {"native": 0, "learner": 1}])
def test_two_levels_differ_by_the_difference_of_their_effects(coding):
    table, essays = case("cluster-by")
    table["group"] = table["group"].map(coding or str)
    found = ps.fit(table, cluster="task", by="group")
    means = essays.pivot_table("d", "task", "group")
    row = found.moderators.iloc[0]
    assert [*row[["estimate", *INTERVAL, "p_value"]]] == t_test(means["learner"] - means["native"])
    assert [*row[["estimate", *INTERVAL]]] == pytest.approx([2.36, 0.70, 4.01], abs=0.005)
    assert found.by["estimate"].diff().iloc[1] == pytest.approx(row["estimate"])
    assert (row["n_clusters"], found.check) == (12, "agree")


def test_a_dose_of_0_or_1_has_the_effect_as_its_slope_in_the_table_and_the_figure():
    table, essays = case("cluster-dose")
    found = ps.fit(table, cluster="task", dose="k")
    row = found.dose.iloc[0]
    assert [*row[["slope", *INTERVAL, "p_value"]]] == t_test(essays.groupby("task")["d"].mean())
    for figures in (row[["slope", *INTERVAL]], found.effects.iloc[0][["estimate", *INTERVAL]]):
        assert [*figures] == pytest.approx([0.48, -0.27, 1.23], abs=0.005)
    for drawn in found.plot("dose").axes[0].lines[1:]:
        assert drawn.get_ydata() == pytest.approx([0, row["slope"]], abs=1e-6)
    assert found.check == "agree"


def test_grade_flips_allow_for_the_tasks():
    table, essays = case("cluster-cuts")
    row = ps.fit(table, cluster="task", cuts=36).flips.iloc[0]
    shares = [*row[["share_up", "share_up_low", "share_up_high"]]]
    assert shares == pytest.approx([0.153, 0, 0.32], abs=0.025)
    # Repeating one task's essays gives that task no more weight.
    more = table[table["task"] == essays["task"].iloc[0]].assign(essay=lambda t: t["essay"] + "b")
    again = ps.fit(pd.concat([table, more]), cluster="task", cuts=36).flips.iloc[0]
    assert [*again[["share_up", "share_up_low", "share_up_high"]]] == pytest.approx(shares)
    assert (row["n_clusters"], row["check"], again["n_essays"]) == (10, "agree", 330)


def test_the_posterior_and_the_bands_are_across_tasks():
    table, essays = case("cluster-dose")
    essays["human"] = 35 + np.arange(len(essays)) % 3
    table["human_score"] = table["essay"].map(essays["human"])
    found = ps.fit(table, cluster="task", secondary=["bayes", "bands"]).secondary
    row = found["bayes"].iloc[0]
    assert row["estimate"] == pytest.approx(0.48, abs=0.01)
    assert row["hdi_low"] < -0.2 and row["hdi_high"] > 1.2
    low = essays.query("human == 35").groupby("task")["d"].mean()
    assert [*found["bands"].iloc[0][["estimate", *INTERVAL, "p_value"]]] == t_test(low)


def test_pairwise_rates_count_each_task_once():
    table = verdicts([("variant", "variant")] * 30 + [("original", "original")] * 4)
    tasks = {essay: max(place - 29, 0) for place, essay in enumerate(table["essay"].unique())}
    found = ps.fit_pairwise(table.assign(task=table["essay"].map(tasks)), cluster="task")
    row, test = found.effects.iloc[0], stats.binomtest(1, 5)
    expected = [0.2, *test.proportion_ci(), test.pvalue, 34, 5]
    names = ["win_rate", *INTERVAL, "p_value", "n_essays", "n_clusters"]
    assert [*row[names]] == pytest.approx(expected)
    assert (found.position["n_clusters"][0], found.check) == (5, "agree")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"secondary": "ordinal"}, "secondary-unclustered"),
        ({"secondary": "variance"}, "secondary-unclustered"),
        ({"by": "task"}, "question-by-cluster"),
    ],
)
def test_what_cannot_be_clustered_is_refused(options, code):
    with pytest.raises(ps.InputError) as caught:
        ps.fit(case("cluster-by")[0], cluster="task", **options)
    assert code_of(caught.value.message) == code


@pytest.mark.parametrize("cluster", [None, "task"])
def test_with_lost_pairs_every_table_has_the_effects_own_estimate(cluster):
    table = pd.read_csv(CASES / "defaults" / "lost-pairs.csv")
    number = pd.factorize(table["essay"])[0]
    table = table.assign(task=number % 7, half=number % 2, k=1 * (table["condition"] != "original"))
    found = ps.fit(table, cluster=cluster, by="half", dose="k", secondary="bayes")
    effect = found.effects.iloc[0]
    assert [*found.dose.iloc[0][["slope", "se"]]] == pytest.approx([*effect[["estimate", "se"]]])
    assert found.secondary["bayes"]["estimate"][0] == pytest.approx(effect["estimate"], abs=0.02)
    assert found.moderators["estimate"][0] == pytest.approx(found.by["estimate"].diff()[1])
    assert found.checks["ok"].all()
