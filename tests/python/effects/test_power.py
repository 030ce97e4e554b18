import json
import math
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib import parallel_config
from scipy.stats import binom, norm

from probe_stats.collect.calls import Call
from probe_stats.core.intervals import tested_p as finding_p
from probe_stats.core.messages import Message
from probe_stats.effects.engines.inference import interval_and_p, mean_effect
from probe_stats.effects.engines.paired_statsmodels import LeftOut, fit_contrast
from probe_stats.effects.power import analytic, pilot, simulation
from probe_stats.effects.power.api import power
from probe_stats.effects.power.pilot import PilotContrast
from probe_stats.effects.power.pilot_power import pilot_power
from probe_stats.effects.power.simulation import simulate_power
from probe_stats.study.folder.calls import call_log
from probe_stats.study.scoring.score import score
from support import invoke
from support.designs import simulated_scores
from support.loopback import Loopback
from support.messages import refused, said
from support.scoring import edit, planted, ready_study

QUIET = Path(__file__).parents[2] / "cases" / "inference" / "quiet-pilot.csv"
QUICK = ["--simulations", 2, "--sizes", "10,20", "--jobs", 1]


def as_json(*flags, status=0):
    return json.loads(invoke("power", *flags, "--format", "json", status=status).stdout)


def contrast(differences):
    before = np.random.default_rng(1).normal(40, 6, (len(differences), 1)).round()
    return PilotContrast("a", "expand", before, before + np.array(differences)[:, None], 1)


def chance_of_enough_gains(n, share):
    """Of a finding by a judge that moves nothing else: `fit` is asked for each number of gains."""
    gains = (1.0 * (np.arange(n) < k)[:, None] for k in range(1, n + 1))
    needed = next(
        (d.sum() for d in gains if d.sum() >= 6 and mean_effect(d, 1, 1e-9)["p_value"] <= 0.05),
        n + 1,
    )
    return binom.sf(needed - 1, n, share)


@pytest.fixture
def table():
    """Six essays whose differences have the SD 2 in `noisy`, 1 in `calm` and 0 in `still`."""
    pattern = np.array([-2, -1, 0, 0, 1, 2]) / math.sqrt(2)
    before = np.array([30, 35, 40, 44, 47, 52])
    wide = {"original": before, "calm": before + pattern, "noisy": before + 2 * pattern + 5}
    frame = pd.DataFrame({**wide, "still": before + 1}).rename_axis("essay").reset_index()
    return frame.melt("essay", var_name="condition", value_name="score")


def test_the_protocols_hundred_essays_have_half_the_power_it_hopes_for():
    result = as_json("--effect", 0.2, "--sd", 1, "--n", 100)
    assert (round(result["power"], 3), result["n_required"]) == (0.508, 199)
    assert result["check"] == "agree"
    assert said("power-which-sd", result["notes"][0], r="0.75")


def test_holm_is_allowed_for_at_its_strictest_step():
    assert power(0.2, 1, 100, comparisons=5).n_required == 296


def test_a_correlation_turns_the_scores_sd_into_that_of_the_differences():
    result = power(0.2, 1, 100, correlation=0.75)
    assert result.sd_difference == pytest.approx(math.sqrt(0.5))
    assert (result.power, result.check) == (pytest.approx(0.8, abs=0.001), "agree")


@settings(max_examples=8)
@given(
    st.sampled_from([0, 0.001, -0.2, 0.7, 3, 80]),
    st.sampled_from([2, 3, 30, 5_000, 1_000_000]),
    st.sampled_from([1, 5, 100]),
    st.sampled_from([0.5, 0.8, 0.99]),
)
def test_the_engines_agree_and_the_detectable_effect_has_the_target_power(
    effect, n, family, target
):
    rule = {"comparisons": family, "target_power": target}
    result = power(effect, 1, n, **rule)
    assert result.check == "agree", result.notes
    if n < 30:  # too few for the exact test
        assert (result.power, math.isnan(result.detectable_effect)) == (0, True)
        return
    at_limit = analytic.paired_power(analytic.PowerPlan(result.detectable_effect, n, **rule), 1)
    assert at_limit.power == pytest.approx(target)


def test_a_wrong_python_power_is_caught_by_r(monkeypatch):
    right = analytic.t_power
    monkeypatch.setattr(analytic, "t_power", lambda size, n, level: right(size, n, 2 * level))
    assert as_json(status=3)["check"] == "disagree"


@given(st.sampled_from([0, 0.3, 5]), st.integers(6, 60), st.sampled_from([0.001, 0.01, 0.05]))
def test_at_the_least_mean_the_p_of_a_typical_samples_bound_is_the_level(step, n, level):
    sample = norm.ppf((np.arange(n) + 0.3) / (n - 0.4))
    mean = analytic._least_mean(sample.std(ddof=1), step, n, level)
    found = interval_and_p(sample + mean, {"estimate": mean}, step, sparse=True)
    assert found["p_value"] == pytest.approx(level)


def test_five_essays_show_no_effect_and_six_only_if_all_move_one_way():
    five, six = (as_json("--effect", 1.5, "--sd", 1, "--n", n) for n in (5, 6))
    assert (five["power"], five["detectable_effect"], five["check"]) == (0, None, "agree")
    assert said("power-too-few-for-test", five["notes"][0], n=6)  # 2 / 2**6 is under 0.05
    assert (round(six["power"], 2), six["check"]) == (0.66, "agree")
    assert power(5, 1, 100).n_required == 6


def test_a_small_study_is_promised_the_power_of_fits_own_test():
    before, gains = np.random.default_rng(1).normal(size=(2, 600, 14, 1)).round(2)
    found = [
        finding_p(fit_contrast(a, a + 0.8 + d)) <= 0.05 for a, d in zip(before, gains, strict=True)
    ]
    result = power(0.8, 1, 14)  # the t test would have 0.79
    assert (result.power, result.check) == (pytest.approx(np.mean(found), abs=0.04), "agree")


@pytest.mark.parametrize(
    ("flags", "code", "values"),
    [
        (["--sd", 0], "argument-not-positive", {"name": "sd"}),
        (["--sd", "nan"], "argument-not-positive", {"name": "sd"}),
        (["--effect", "inf"], "range", {"name": "effect"}),
        (["--n", 1], "range", {"name": "n"}),
        (["--correlation", 1], "range", {"name": "correlation"}),
        (["--alpha", 5], "range", {"name": "alpha"}),
        (["--target-power", 80], "range", {"name": "target_power"}),
        (["--simulations", 5], "needs-pilot", {"option": "simulations"}),
        (["--pilot", "x.csv", "--sd", 1], "spread-twice", {"option": "sd"}),
        (["--pilot", "x.csv", "--sizes", "10-20"], "bad-sizes", {"example": "50,100,200"}),
        (["--pilot", "x.csv", "--sizes", "99999"], "range", {"high": "5,000"}),
        (["--budget", 5], "needs-pilot", {"option": "budget"}),
        (["--pilot", "x.csv", "--budget", 0], "argument-not-positive", {"name": "budget"}),
        (["--pilot", "x.csv", "--repeats", "0,1"], "range", {"high": 100}),
        (["--pilot", "x.csv", "--repeats", "two"], "bad-sizes", {"example": "1,2,3,5"}),
        (["--pilot", "x.csv", "--extra-cost", -1], "bad-cost", {}),
        (["--pilot", "x.csv", "--cost-per-call", 1, "--cost-per-essay", 1], "cost-twice", {}),
        (["--pilot", QUIET, "--effect", 1, "--budget", 9], "no-cost", {}),
        (
            ["--pilot", QUIET, "--effect", 1, "--budget", 3, "--cost-per-call", 1],
            "small-budget",
            {"least": 4},
        ),
    ],
)
def test_bad_settings_are_named(flags, code, values):
    code = code if code.startswith("argument-") else f"power-{code}"
    assert said(code, invoke("power", *flags, status=2).stderr, **values)


def test_the_noisiest_contrast_of_a_pilot_sets_the_size(table):
    result = pilot_power(table, human_sd=2, comparisons=1, sizes=[10], simulations=1)
    rows = result.contrasts.set_index("condition")
    assert rows["sd_difference"].to_dict() == pytest.approx({"calm": 0.5, "noisy": 1, "still": 0})
    assert (result.n_required, result.unit) == (pytest.approx(199, abs=1), "human SD")
    assert rows.loc["noisy", "n_required_cautious"] > 199
    assert list(result.curve["condition"]) == ["noisy"]


def test_without_a_human_sd_the_effect_must_be_given_in_points(table):
    with refused("power-no-human-sd"):
        pilot_power(table)
    result = pilot_power(table, 0.4, sizes=[10], simulations=1, every_contrast=True)
    assert (result.unit, result.comparisons, len(result.curve)) == ("points", 3, 3)


def test_a_pilot_of_four_essays_is_refused(table):
    with refused("power-no-spread"):
        pilot_power(table[table["essay"] < 4], 1)


def moved_by(differences, grid=1, repeats=1, judge="a"):
    before = grid * (np.arange(len(differences)) % 4 + 2)
    wide = pd.DataFrame({"original": before, "expand": before + differences})
    calls = wide.reset_index(names="essay").melt("essay", var_name="condition", value_name="score")
    return pd.concat(calls.assign(judge=judge, repeat=repeat) for repeat in range(repeats))


def test_a_quiet_judge_is_not_promised_a_fraction_of_a_point():
    result = pilot_power(QUIET, 0.17, 25, sizes=[25], simulations=400)
    assert result.power == pytest.approx(chance_of_enough_gains(25, 0.17), abs=0.03)
    assert result.curve["power"][0] == pytest.approx(result.power, abs=0.03)
    assert (result.check, result.contrasts["step"][0]) == ("agree", 1)


@pytest.mark.parametrize(("grid", "repeats"), [(1, 1), (1, 3), (5, 1), (0.5, 3)])
def test_a_judge_that_never_moves_needs_enough_essays_to_move(grid, repeats):
    scores = moved_by(np.zeros(30), grid, repeats)
    result = pilot_power(scores, 0.17 * grid, 25, sizes=[10], simulations=1)
    assert result.power == pytest.approx(chance_of_enough_gains(25, 0.17))
    n = result.n_required
    assert chance_of_enough_gains(n - 1, 0.17) < 0.8 < chance_of_enough_gains(n, 0.17)
    assert (result.contrasts["n_required_cautious"][0] > n, result.check) == (True, "agree")
    assert said("power-none-moved", result.notes[0])


def test_a_judge_that_seldom_moves_but_jumps_has_its_jump_for_a_step():
    result = pilot_power(moved_by([3, -3, 4, -2] + [0] * 56), 0.5, sizes=[10], simulations=1)
    assert result.contrasts["step"][0] == 3


@settings(max_examples=10)
@given(
    st.lists(st.sampled_from([0, 0, 0, 1, -1, 4]), min_size=5, max_size=30),
    st.sampled_from([0, 0.01, -0.17, 0.5, 1, 3.3]),
    st.sampled_from([4, 12, 100]),
)
def test_a_planted_effect_has_its_size_in_whole_points_and_r_agrees(differences, effect, n):
    low, chance = contrast(differences).stepped().planted(effect)
    assert (low == low.round()).all()
    assert (low + chance).mean() == pytest.approx(abs(effect))
    result = pilot_power(moved_by(differences), effect, n, sizes=[10], simulations=1)
    assert result.check == "agree", result.notes


@pytest.mark.parametrize("provider", ["teacher", "baseline", None])
def test_a_teacher_or_the_classical_scorer_does_not_set_the_size(provider, tmp_path):
    other = moved_by([-6, 6] * 15, judge="王").assign(provider=provider or "qwen")
    scores = pd.concat([moved_by(np.zeros(30)).assign(provider="qwen"), other])
    scores.to_csv(tmp_path / "pilot.csv", index=False)
    flags = [] if provider else ["--teachers", "王"]
    result = as_json("--pilot", tmp_path / "pilot.csv", "--effect", 0.17, *QUICK, *flags)
    assert (result["n_required"] < 100, result["curve"][0]["judge"]) == (True, "a")
    assert result["contrasts"][1]["n_required"] > 5_000
    assert pilot_power(other, 0.17, sizes=[10], simulations=1).n_required > 5_000


def test_simulated_power_matches_an_exact_calculation():
    found = simulate_power(contrast([0] * 60), 0.2, 50, 0.05, 200)
    assert found.power_low < chance_of_enough_gains(50, 0.2) < found.power_high
    assert found.n_failed == 0


def test_a_failed_fit_is_neither_detected_nor_missed(monkeypatch):
    real, turns = simulation.fit_contrast, count()

    def fit(*scores):
        if next(turns) % 2:
            raise LeftOut
        return real(*scores)

    monkeypatch.setattr(simulation, "fit_contrast", fit)
    found = simulate_power(contrast(range(8)), 50, 12, 0.05, 10)
    assert (found.power, found.n_failed) == (1, 5)


def test_a_study_that_loses_its_pairs_counts_as_failed():
    found = simulate_power(contrast([1, 2, *[np.nan] * 400]), 1, 2, 0.05, 5)
    assert found.n_failed == 5
    assert math.isnan(found.power)


def test_the_result_does_not_depend_on_the_workers():
    arguments = (contrast(range(8)), 1.5, 12, 0.05, 30)
    with parallel_config("loky", n_jobs=2):
        fanned_out = simulate_power(*arguments)
    assert fanned_out == simulate_power(*arguments)
    assert 0 < fanned_out.power < 1


def test_each_size_is_costed_and_labels_stay_text_in_the_figure(table, tmp_path):
    table = table.replace("noisy", "<b>$错别字$").assign(cost=0.01, provider="simulated")
    table.to_csv(tmp_path / "pilot.csv", index=False, encoding="utf-8-sig")
    flags = ["--pilot", tmp_path / "pilot.csv", "--effect", 1, *QUICK, "--out", tmp_path]
    assert invoke("power", *flags).stdout.startswith("SIMULATED")
    assert "SIMULATED" in (tmp_path / "power_curve.svg").read_text(encoding="utf-8")
    curve = pd.read_csv(tmp_path / "power_curve.csv")
    assert list(curve["calls"]) == [40, 80]
    assert list(curve["cost"]) == pytest.approx([0.4, 0.8])
    assert (
        "<b>$错别字$, judge" in ElementTree.parse(tmp_path / "power_curve.svg").getroot().itertext()
    )


def test_a_study_gives_its_pilot_its_human_sd_and_its_costs(tmp_path, monkeypatch):
    study = ready_study(tmp_path / "我的 研究", {}, essays=12, conditions=2)
    monkeypatch.chdir(study.root)
    before = as_json()
    assert (before["n"], before["comparisons"], before["curve"]) == (12, 2, [])
    assert said("power-no-pilot", before["notes"][0])

    study.results.mkdir(exist_ok=True)
    scores = simulated_scores(1, 8, {"expand": 1}, judges=1).assign(cost=0.5)
    scores.to_csv(study.results / "pilot_scores.csv", index=False)
    rewrite = {"purpose": "rewrite", "judge": "rewriter", "provider": "qwen", "outcome": "ok"}
    call_log(study).append(Call(id="1", key="1", essay="ID-0001", cost=8, **rewrite))
    result = as_json(*QUICK)
    assert (result["human_sd"], result["currency"]) == (6, "CNY")
    assert [point["cost"] for point in result["curve"]] == [10 * (6 * 0.5 + 8), 20 * 11]
    assert said("power-lacks", result["notes"][-2], names='"typos"')
    assert said("power-over-budget", result["notes"][-1], left="192.00 CNY")
    assert as_json("--sd", 1)["n_required"] == 199
    weighed = as_json(*QUICK, "--budget", 120, "--repeats", "1,3", "--extra-cost", 1)["repeats"]
    assert [(row["cost_per_essay"], row["n"]) for row in weighed] == [(10, 12), (12, 10)]


@pytest.fixture
def piloted(tmp_path):
    """A frozen study whose two judges each scored six essays and their variants."""
    with Loopback(planted) as server:
        judges = {"a": server.settings(), "b": server.settings(model="other")}
        study = ready_study(tmp_path, judges, essays=6)
        score(study, pilot=True, essays=6, on_sample=True)
        yield study


def test_a_study_leaves_out_the_pilot_calls_of_a_judge_that_changed(piloted):
    before = as_json("--study", piloted.root, *QUICK)
    edit(piloted, "[judges.b]", "[judges.b]\nextra = { top_p = 0.5 }")
    after = as_json("--study", piloted.root, *QUICK)
    assert [(row["judge"], row["n_pairs"]) for row in before["contrasts"]] == [("a", 6), ("b", 6)]
    assert after["contrasts"] == before["contrasts"][:1]
    assert after["curve"][0]["cost"] == pytest.approx(before["curve"][0]["cost"] / 2)
    assert after["curve"][0]["cost"] > 0
    assert said("power-stale-calls", " ".join(after["notes"]), n=12)
    assert not said("power-stale-calls", " ".join(before["notes"]))


def test_a_pilot_that_is_all_out_of_date_gives_way_to_the_formula(piloted):
    edit(piloted, "max = 60", "max = 100")
    result = as_json("--study", piloted.root, *QUICK)
    assert (result["n_required"], result["curve"]) == (199, [])
    assert said("power-stale-calls", result["notes"][1], n=24)
    assert said("power-old-pilot", result["notes"][0])


def test_a_pilot_that_is_left_without_pairs_says_why(piloted):
    changed = [v.model_copy(update={"text": v.text + "啊"}) for v in piloted.variant_log]
    piloted.variant_log.append(*changed[:2])
    assert said("power-stale-calls", invoke("power", "--study", piloted.root, status=2).stderr, n=4)


def test_a_frozen_human_sd_of_an_earlier_scale_is_not_used(piloted):
    as_imported = {"study_scale": piloted.config.scale}
    piloted.essay_log.append(*(e.model_copy(update=as_imported) for e in piloted.essays().values()))
    invoke("corpus", "freeze", "--study", piloted.root)
    score(edit(piloted, "max = 60", "max = 100"), pilot=True, essays=6, on_sample=True)
    assert "corpus freeze" in invoke("power", "--study", piloted.root, *QUICK, status=4).stderr
    assert as_json("--study", piloted.root, "--human-sd", 7, *QUICK)["human_sd"] == 7
    invoke("corpus", "freeze", "--study", piloted.root)
    expected = np.std(range(30, 36), ddof=1) * 100 / 60
    assert as_json("--study", piloted.root, *QUICK)["human_sd"] == pytest.approx(expected)


def noisy_calls(random, essays, calls, effect=0.0, call_sd=2):
    """Over condition, essay and call. Essays have the SD 3, and their reactions the SD 1."""
    scores = random.normal(40, 3, (essays, 1)) + random.normal(0, call_sd, (2, essays, calls))
    scores[1] += random.normal(effect, 1, (essays, 1))
    return scores.round()


def noisy_pilot(essays=40, calls=3, **options):
    scores = noisy_calls(np.random.default_rng(1), essays, calls, **options)
    condition, essay, repeat = np.indices(scores.shape).reshape(3, -1)
    columns = {"essay": essay, "condition": np.array(["original", "expand"])[condition]}
    return pd.DataFrame({**columns, "repeat": repeat, "judge": "a", "score": scores.ravel()})


def weighed(table, effect=0.5, **options):
    result = pilot_power(table, effect, sizes=[10], simulations=1, **options)
    assert result.check == "agree", result.notes
    return result


def test_promised_power_and_reliability_hold_for_a_judge_whose_truth_is_known():
    costs = {"budget": 1_000, "cost_per_call": 1, "extra_cost": 6}
    rows = weighed(noisy_pilot(2_000), repeats=[1, 4, 20], **costs).repeats
    assert list(rows["n"]) == [1_000 // 8, 1_000 // 14, 1_000 // 46]
    assert list(rows["best"]) == [False, True, False]
    random, noise = np.random.default_rng(2), 4 + 1 / 12
    for row in rows.itertuples():
        studies = (noisy_calls(random, row.n, row.repeats, 0.5).mean(axis=2) for _ in range(800))
        detected = [finding_p(fit_contrast(*study[..., None])) <= 0.05 for study in studies]
        assert row.power == pytest.approx(np.mean(detected), abs=0.06)
        assert row.reliability_score == pytest.approx(9 / (9 + noise / row.repeats), abs=0.02)
        expected = 1 / (1 + 2 * noise / row.repeats)
        assert row.reliability_difference == pytest.approx(expected, abs=0.06)


def test_the_pilots_own_repeats_give_the_usual_size_and_the_anova_reliability():
    result = weighed(table := noisy_pilot(200), repeats=[3])
    row = result.repeats.iloc[0]
    assert (row["n_required"], row["power"]) == (result.n_required, pytest.approx(result.power))
    originals = table[table["condition"] == "original"].groupby("essay")["score"]
    icc = 1 - originals.var().mean() / (3 * originals.mean().var())  # Shrout and Fleiss's (1, k)
    assert row["reliability_score"] == pytest.approx(icc)
    assert (row["cost_per_essay"], result.notes[0].code) == (6, "power-cost-in-calls")


def test_repeats_buy_nothing_from_a_judge_that_never_moves():
    rows = weighed(moved_by(np.zeros(30), repeats=3), 0.17, budget=100, cost_per_call=1).repeats
    expected = [chance_of_enough_gains(n, 0.17) for n in (50, 25, 16, 10, 5)]
    assert list(rows["power"]) == pytest.approx(expected)
    assert (rows["n_required"].nunique(), rows["best"][0]) == (1, True)
    assert list(rows["reliability_score"]) == [1] * 5


def test_an_effect_below_one_step_is_not_promised_all_that_repeats_seem_to_give():
    table = noisy_pilot(200, call_sd=0.5)
    originals = table[table["condition"] == "original"]
    again = np.random.default_rng(2).normal(0, 0.5, (2, len(originals)))
    level = originals.groupby("essay")["score"].transform("mean")
    table["score"] = (level.to_numpy() + again).round().ravel()  # no essay reacts
    result = weighed(table, 0.17, repeats=[10])
    # 17% of the essays gain a point, beside the noise of 2 × 10 rounded calls.
    sd = math.sqrt(0.17 * 0.83 + 2 * (0.25 + 1 / 12) / 10)
    needed = result.repeats["n_required"][0]
    assert needed == pytest.approx(power(0.17, sd).n_required, rel=0.2)


def test_a_pilot_that_loses_half_its_pairs_needs_twice_the_essays():
    whole = moved_by([-2, -1, 1, 2] * 20)
    lost = whole.assign(score=whole["score"].mask(whole.index >= 120))
    full, half = (weighed(own) for own in (whole[whole["essay"] < 40], lost))
    assert half.n_required == 2 * full.n_required


def test_the_originals_calls_are_paid_once_and_a_teachers_are_not_repeated():
    table = noisy_pilot().assign(cost=0.25)
    typos = table[table["condition"] == "expand"].assign(condition="typos", cost=0.5)
    teacher = table[table["repeat"] == 0].assign(judge="王", cost=5)
    table = pd.concat([table, typos, teacher])
    rows = weighed(table, repeats=[1, 4], extra_cost=2, teachers=["王"]).repeats
    assert list(rows["cost_per_essay"]) == [1 + 12, 1 + 12, 4 + 12, 4 + 12]
    assert set(rows["judge"]) == {"a"}


def test_the_hardest_judge_is_found_again_for_each_number_of_calls():
    steady = moved_by([-2, 2] * 20, repeats=3, judge="steady")
    rows = weighed(pd.concat([noisy_pilot(), steady]), repeats=[1, 10]).repeats
    assert list(rows.loc[rows["sets_size"], "judge"]) == ["a", "steady"]


def test_a_pilot_with_one_call_for_each_text_promises_nothing_for_repeats():
    once = noisy_pilot(calls=1)
    result = weighed(once, budget=200, cost_per_call=1)
    assert result.repeats[["repeats", "n", "best"]].to_numpy().tolist() == [[1, 100, False]]
    assert result.repeats["reliability_score"].isna().all()
    assert result.notes[0].code == "power-one-call"
    mixed = weighed(pd.concat([noisy_pilot(), once.assign(judge="b")]), repeats=[1, 5])
    assert mixed.repeats.groupby("judge")["n_required"].nunique().to_dict() == {"a": 2, "b": 1}
    assert said("power-some-one-call", mixed.notes[0], of='"b, expand"')


def test_lost_calls_and_repeats_of_the_originals_alone_still_split_the_variance():
    table = noisy_pilot(600).sample(frac=0.8, random_state=1)
    table = table[(table["condition"] == "original") | (table["repeat"] == 0)]
    row = weighed(table, repeats=[2]).repeats.iloc[0]
    assert row["sd_between_calls"] == pytest.approx(math.sqrt(2 * (4 + 1 / 12)), rel=0.07)


def test_the_budgets_table_is_printed_saved_and_checked_by_r(tmp_path, monkeypatch):
    noisy_pilot().to_csv(path := tmp_path / "pilot.csv", index=False)
    flags = ["--pilot", path, "--effect", 0.5, *QUICK]
    assert not said("power-key-repeats", invoke("power", *flags).stdout)
    flags += ["--budget", 12, "--cost-per-essay", 3]
    assert said("power-best", invoke("power", *flags, "--out", tmp_path).stdout, n=12, k=1)
    saved = pd.read_csv(tmp_path / "power_repeats.csv")
    assert (list(saved["n"]), saved["power"].isna().sum()) == ([12, 6, 4, 2, 1], 1)
    assert Message("power-plot-repeats").split("|")[0] in (
        tmp_path / "power_repeats.svg"
    ).read_text(encoding="utf-8")
    monkeypatch.setattr(pilot, "_noise_left", lambda calls: 0)
    assert as_json(*flags, status=3)["check"] == "disagree"
