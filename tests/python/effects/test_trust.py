"""The card's figures and rules, on scores whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probe_stats.effects.controls import controls_among
from probe_stats.effects.fit.design import Design
from probe_stats.effects.fit.paired import fit_paired
from probe_stats.effects.trust import measures, rules
from probe_stats.effects.trust.card import Trial, card_table
from probe_stats.effects.trust.groups import SMALLEST_GROUP, without_small_groups


def card(scores, effects, marks=(), noise=1, top=60, points=True, groups=None):
    """One judge's rows, by measure. `effects` has the points of each condition."""
    random = np.random.default_rng(1)
    calls = [
        (essay, name, "j", min(top, round(score + gain + noise * random.normal())))
        for essay, score in enumerate(scores)
        for name, gain in {"original": 0, **effects}.items()
        for _ in range(2)
    ]
    table = pd.DataFrame(calls, columns=["essay", "condition", "judge", "score"])
    design = Design(table, "original", scale=(0, top))
    design = design.with_controls(controls_among(effects))
    trial = Trial(
        design=design,
        effects=fit_paired(design).effects.to_dict("records"),
        **{"human_sd": 6, "margin": 1.2, "tricks": ["filler"], "damage": ["shuffle"]},
        cuts=[36, 48],
        marks=dict(enumerate(marks)),
        marks_are_points=points,
        groups=groups and dict(enumerate(groups)),
        reprompted={},
    )
    rows = card_table(trial)[0].to_dict("records")
    assert "disagree" not in {row["check"] for row in rows}
    return {row["measure"]: row for row in reversed(rows)}


QUALITY = np.random.default_rng(2).normal(40, 6, 30).round()


def test_a_judge_with_one_score_is_not_cleared_by_gaining_nothing():
    rows = card([52] * 30, {"filler": 0, "shuffle": 0}, QUALITY, noise=0, groups="ab" * 15)
    assert [rows[name]["verdict"] for name in ("flat", "damage")] == ["failed"] * 2
    assert [rows[name]["verdict"] for name in ("largest", "group")] == ["masked"] * 2


@pytest.mark.parametrize(
    ("shuffle", "top", "verdict"), [(-8, 60, "passed"), (-0.5, 60, "masked"), (-8, 42, "masked")]
)
def test_no_gain_counts_only_if_the_judge_sees_damage_and_has_points_left(shuffle, top, verdict):
    rows = card(QUALITY, {"filler": 0, "shuffle": shuffle}, top=top)
    assert rows["largest"]["verdict"] == verdict
    assert rows["agreement"]["verdict"] == "unknown"


def test_a_layout_that_raises_the_score_is_a_gain_too():
    rows = card(QUALITY, {"filler": 0, "shuffle": -8, "layout": 4})
    assert (rows["largest"]["condition"], rows["largest"]["verdict"]) == ("layout", "failed")
    assert rows["grades"]["n_up"] > 0


def test_grades_give_an_order_and_no_leniency():
    grades = 30.0 * np.digitize(QUALITY, [37, 43])
    rows = card(QUALITY, {"filler": 0, "shuffle": -8}, grades, noise=0, points=False)
    assert rows["agreement"]["estimate"] == pytest.approx(np.corrcoef(QUALITY, grades)[0, 1])
    assert "leniency" not in rows


def test_a_noisy_harsh_judge_is_found_out():
    rows = card(QUALITY - 5, {"filler": 0, "shuffle": -8}, QUALITY, noise=6)
    assert rows["repeat"]["verdict"] == "failed"
    assert rows["repeat"]["ci_low"] < 6 * 2 / np.pi**0.5 < rows["repeat"]["ci_high"]
    assert rows["leniency"]["ci_low"] < -5 < rows["leniency"]["ci_high"] < 0


@pytest.mark.parametrize(("slope", "teacher", "judge"), [(0.5, 0, 2), (1, 4, 0), (0.5, 3, 2)])
def test_a_fair_judge_is_not_accused_because_one_group_is_abler(slope, teacher, judge):
    """In each case the plain gap from the marks, or that at equal marks, would accuse it."""
    normal, groups = np.random.default_rng(3).standard_normal, np.arange(2000) % 2.0
    quality = 6 * normal(2000) + 8 * groups
    marks, calls = quality + teacher * normal(2000), slope * quality + judge * normal(2000)
    fair, biased = (
        measures.group_gap((calls + bias * groups)[:, None], marks, groups, 1) for bias in (0, -6)
    )
    assert fair["ci_low"] < 0 < fair["ci_high"]
    assert rules.near_zero(fair, 1.2)["verdict"] != "failed"
    assert rules.near_zero(biased, 1.2)["verdict"] == "failed"


def test_the_largest_of_several_gains_has_a_lower_end_than_it_would_have_alone():
    rows = [
        {"n_essays": 40, "estimate": gain, "ci_low": gain - 0.6, "ci_high": gain + reach}
        for gain, reach in ((0.7, 0.6), (0.1, 2), (0, 0.6), (-1, 0.6))
    ]
    best = measures.largest(rows)
    assert (best["estimate"], best["ci_high"]) == (0.7, 2.1)
    assert best["ci_low"] < 0 < rows[0]["ci_low"]


def test_the_essays_that_are_advised_would_settle_it_four_times_in_five():
    row = {"n_essays": 20, "estimate": 0, "ci_low": -2.093, "ci_high": 2.093}  # an SE of 1
    n = rules.below(row, 1.2, 0.6)["n_needed"]
    se = (20 / n) ** 0.5
    highs = np.random.default_rng(4).normal(0, se, 4000) + 1.96 * se
    assert 0.78 < np.mean(highs < 1.2) < 0.85


def test_no_essays_are_advised_where_they_would_not_help():
    close = {"n_essays": 500, "estimate": 1.15, "ci_low": 1.05, "ci_high": 1.25}
    apart = {"n_essays": 50, "estimate": 0.5, "least": -1, "most": 2, "ci_low": -2, "ci_high": 3}
    assert rules.below(close, 1.2, 0.6) == {"verdict": "borderline"}
    assert rules.below(close | {"n_essays": 3}, 1.2, 0.6)["n_needed"] == 40
    assert rules.near_zero(apart, 1.2) == {"verdict": "confounded"}


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*"aaaabbbcd", ""]), max_size=40))
def test_no_small_group_can_be_told_from_the_public_labels(labels):
    own = {str(place): label for place, label in enumerate(labels)}
    public = without_small_groups(own)
    sizes = pd.Series([*public.values()]).value_counts()
    assert all(label in ("", own[essay]) for essay, label in public.items())
    assert (sizes.drop("", errors="ignore") >= SMALLEST_GROUP).all()
    assert public == own or sizes[""] >= min(SMALLEST_GROUP, len(own))
    assert without_small_groups(public) == public


def test_only_as_many_labels_go_as_it_takes():
    public = without_small_groups({str(n): x for n, x in enumerate("a" * 20 + "b" * 9 + "cc")})
    assert "".join(public.values()) == "a" * 17 + "b" * 9
