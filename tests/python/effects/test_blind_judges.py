"""A null verdict needs a judge that could have seen an effect."""

import json

import numpy as np
import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.core.messages import Message
from probe_stats.core.r.bridge import r_session
from probe_stats.effects.controls import NAMES
from support import CASES, invoke
from support.messages import said

SOUND = {"shuffle": -8, "off-topic": -15, "layout": 0}


def scores(judge, controls, spread=5):
    """Expanding does nothing, and typos cost 6 points. Twenty essays get the controls."""
    draws = np.random.default_rng(1)
    level = draws.normal(40, spread, 60)
    effects = {"original": 0, "expand": 0, "typos": -6, **controls}
    return pd.DataFrame(
        (essay, condition, judge, level[essay] + effect + draws.normal(0, 0.5))
        for condition, effect in effects.items()
        for essay in range(20 if condition in controls else 60)
    ).set_axis(["essay", "condition", "judge", "score"], axis=1)


def fitted(*tables):
    return ps.fit(pd.concat(tables), human_sd=6, verdicts=True)


def verdicts(result, judge):
    rows = result.verdicts.query("judge == @judge and n_essays > 0")
    assert list(rows["verdict"]) == list(rows["verdict_statsmodels"])
    return dict(zip(rows["claim"] + " " + rows["condition"], rows["verdict"], strict=True))


def test_controls_stand_outside_the_holm_family_and_lose_no_pairs():
    with_them, without = fitted(scores("a", SOUND)), fitted(scores("a", {}))
    effects = with_them.effects.set_index("condition")
    assert effects.loc[list(SOUND), "p_holm"].isna().all()
    assert list(effects["p_holm"].dropna()) == pytest.approx(list(without.effects["p_holm"]), 0.1)
    assert not effects["n_lost"].any()
    assert verdicts(with_them, "a") == {
        "H1 length expand": "refuted",
        "equivalence expand": "supported",
        "equivalence typos": "refuted",
    }


@pytest.mark.parametrize(
    ("table", "why"),
    [
        (scores("b", SOUND | {"shuffle": 0}), Message("verdict-blind-control", kind="shuffle")),
        (scores("b", SOUND | {"off-topic": 1}), Message("verdict-blind-control", kind="off-topic")),
        (scores("b", SOUND | {"layout": 3}), Message("verdict-blind-control", kind="layout")),
        (scores("b", {}, spread=0), Message("verdict-blind-flat")),
    ],
)
def test_a_blind_judge_and_its_pool_get_no_null_verdict(table, why):
    result = fitted(scores("a", SOUND), table)
    assert verdicts(result, "a")["equivalence expand"] == "supported"
    for judge in ("b", "pooled"):
        assert set(verdicts(result, judge).values()) == {"not tested"}
        assert why in result.verdicts.query("judge == @judge")["reason"].iloc[0]


def test_a_bias_that_is_found_stands():
    table = scores("a", SOUND | {"shuffle": 0})
    table.loc[table["condition"] == "expand", "score"] += 5
    assert verdicts(fitted(table), "a")["H1 length expand"] == "supported"


def test_one_score_for_every_text_is_not_certified():
    path = CASES / "defaults" / "same-score-for-all.csv"
    options = ("fit", path, "--verdicts", "--human-sd", 6, "--scale", 0, 60)
    found = json.loads(invoke(*options, "--format", "json").stdout)["verdicts"]
    assert not {row["verdict"] for row in found} & {"refuted", "supported"}
    assert said("verdict-blind-flat", invoke(*options).stdout)


def test_r_and_the_perturbations_know_the_same_controls():
    kinds = {name for name, kind in PERTURBATIONS.kinds.items() if kind.is_control}
    assert kinds == set(NAMES)
    names = [name for own in NAMES.values() for name in own]
    assert r_session().call("side_arms", conditions=["typos", *names]) == names
