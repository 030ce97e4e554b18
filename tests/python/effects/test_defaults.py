"""Under default settings a row has one estimate and one interval, and they are the right ones."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import probe_stats as ps
from probe_stats.core.messages import code_of
from probe_stats.core.resources import R_SOURCE
from probe_stats.effects.engines.inference import mean_effect
from probe_stats.effects.engines.losses import jackknife_values
from support import CASES, invoke
from support.designs import simulated_scores
from support.plain_r import run_r

DEFAULTS = CASES / "defaults"
ENDS = ["ci_low", "ci_high"]
ENDS_SD = ["ci_low_sd", "ci_high_sd"]
LOAD_R = f'for (file in dir("{R_SOURCE.as_posix()}", "[.]R$", full.names = TRUE)) source(file)\n'


def fitted(name, **options):
    result = ps.fit(DEFAULTS / f"{name}.csv", **options)
    assert result.check in ("agree", "degenerate"), result.notes
    return result


def of_lme4(result, *quantities):
    return list(result.checks.set_index("quantity").loc[list(quantities), "lme4"])


def test_four_essays_that_move_show_no_effect_and_lme4s_interval_is_in_the_checks():
    result = fitted("sparse")
    row = result.effects.iloc[0]
    assert list(row[ENDS]) == pytest.approx([-0.035, 0.123], abs=5e-4)
    assert (row["ci_method"], row["p_value"] > 0.05) == ("sparse", True)
    assert of_lme4(result, "model_ci_low", "model_ci_high") == pytest.approx(
        [1e-3, 0.079], abs=5e-4
    )


def test_a_singular_fit_keeps_the_pairing():
    result = fitted("negative-correlation")
    row = result.effects.iloc[0]
    assert list(row[[*ENDS, "df", "p_value"]]) == pytest.approx(
        [-0.344, 0.024, 99, 0.088], abs=5e-4
    )
    assert (row["singular"], of_lme4(result, "model_df")) == (True, [198])


def test_lost_pairs_are_allowed_for_in_the_effect_and_in_a_contrast():
    result = fitted("lost-pairs", contrast="same=variant-original")
    row = result.effects.iloc[0]
    assert row["estimate"] == pytest.approx(0.93, abs=0.005)
    assert row["ci_low"] < 0.98 < row["ci_high"] < 1.5
    assert (row["ci_method"], np.isnan(row["p_permutation"])) == ("jackknife", True)
    assert list(result.contrasts.iloc[0][ENDS]) == pytest.approx(list(row[ENDS]))
    assert of_lme4(result, "model_estimate") == pytest.approx([2.02] * 2, abs=0.005)
    assert "fit-lost-pairs" in map(code_of, result.notes)


def test_a_lost_variants_missing_typo_count_does_not_undo_the_allowance():
    table = pd.read_csv(DEFAULTS / "lost-pairs.csv").dropna().assign(typo_count=1)
    result = ps.fit(table, verdicts=ps.Rules(typos="variant", scale=(0, 60)))
    row = result.verdicts.set_index("claim").loc["H2 convention"]
    assert (row["estimate"], row["check"]) == (pytest.approx(-0.93 - 2, abs=0.005), "agree")


@given(st.integers(0, 1000), st.booleans())
def test_the_jackknife_equals_refitting_without_each_unit(seed, clustered):
    random = np.random.default_rng(seed)
    x, d = random.normal(40, 6, 24), random.normal(size=24)
    d[np.argsort(x[:12])[-5:]] = np.nan
    unit = np.arange(24) % 6 if clustered else np.arange(24)
    table = pd.DataFrame({"x": x, "d": d, "group": unit * clustered})

    def estimate(part):
        design = pd.get_dummies(part["group"], dtype=float).assign(x=part["x"])
        kept = part["d"].notna()
        fit = design @ np.linalg.lstsq(design[kept], part["d"][kept], rcond=None)[0]
        return fit.groupby(part["group"]).mean().mean()

    without = np.array([estimate(table[unit != one]) for one in set(unit)])
    values = jackknife_values(d, x, unit if clustered else None, 0)
    assert values.mean() == pytest.approx(estimate(table))
    assert stats.sem(values) == pytest.approx(without.std() * np.sqrt(len(without) - 1))


def test_an_estimated_human_sd_widens_the_interval_in_sd_and_a_stated_one_does_not():
    rules = ps.Rules(expand="variant", length_threshold=0.89)
    estimated = fitted("in-sd", verdicts=rules)
    stated = fitted("in-sd", verdicts=rules, human_sd=estimated.human_sd)
    # The first is the bootstrap's.
    assert list(estimated.effects.iloc[0][ENDS_SD]) == pytest.approx([0.86, 1.22], abs=0.04)
    assert list(stated.effects.iloc[0][ENDS_SD]) == pytest.approx([0.91, 1.11], abs=0.005)
    for result, verdict in ((estimated, "inconclusive"), (stated, "supported")):
        assert list(result.verdicts.iloc[0][["verdict", "verdict_statsmodels"]]) == [verdict] * 2


def test_the_interval_in_sd_is_narrower_where_the_effect_and_the_sd_err_together():
    human = stats.norm.ppf((np.arange(200) + 0.5) / 200)
    table = pd.DataFrame({"essay": range(200), "original": 40 + 6 * human})
    table["human_score"] = table["original"]

    def width(sign):
        d = 12 + sign * (human**2 - 1) + np.tile([-1.5, 1.5], 100)
        row = ps.fit(table.assign(x=table["original"] + d), wide=True).effects.iloc[0]
        assert row["check"] == "agree"
        return row["ci_high_sd"] - row["ci_low_sd"]

    # The delta method gives (2 - 1/3)² × 2 + 1/4 for one, and (2 + 1/3)² × 2 + 1/4 for the other.
    assert width(1) / width(-1) == pytest.approx(np.sqrt(5.81 / 11.14), abs=0.04)


def test_human_scores_on_another_scale_give_no_effect_in_sd():
    table = pd.read_csv(DEFAULTS / "in-sd.csv")
    result = ps.fit(table.assign(human_score=table["human_score"] // 10))
    assert (result.human_sd, [*map(code_of, result.notes)]) == (None, ["fit-no-sd"])


def test_two_judges_are_compared_without_a_permutation_test():
    result = fitted("two-judges", compare_judges=True)
    row = result.judge_differences.iloc[0]
    assert list(row[ENDS]) == pytest.approx([-0.32, 1.67], abs=0.005)
    assert np.isnan(row["p_permutation"])
    assert min(row["p_value"], row["p_holm"], result.effects["p_judges"].iloc[-1]) > 0.05


def test_judges_are_not_told_apart_while_ones_rare_large_moves_may_be_unseen():
    table = pd.read_csv(DEFAULTS / "two-judges.csv").query("'E002' <= essay <= 'E021'")
    result = ps.fit(table, compare_judges=True)
    row = result.judge_differences.iloc[0]
    assert (row["estimate"], row["check"], row["p_value"] > 0.05) == (1, "degenerate", True)
    assert result.effects["p_judges"].iloc[-1] == pytest.approx(row["p_value"])


def test_a_pool_across_tasks_has_the_df_of_the_judge_with_fewest_tasks():
    table = simulated_scores(1, essays=80, effects={"expand": 1}, repeats=1)
    table["task"] = table["essay"].str[1:].astype(int) % 8
    row = ps.fit(table.query("judge == 'judge-1' or task < 4"), cluster="task").effects.iloc[-1]
    assert list(row[["judge", "df", "check"]]) == ["pooled", 3, "agree"]


def test_holms_p_is_not_significant_where_the_interval_holds_0():
    table = pd.DataFrame({"essay": range(100), "original": np.arange(100) % 20})
    row = ps.fit(table.assign(x=table["original"] + (table["essay"] < 7)), wide=True).effects.iloc[
        0
    ]
    assert row["p_permutation"] == pytest.approx(2 / 2**7)
    assert row["ci_low"] < 0 < 0.05 < row["p_holm"]


@given(st.lists(st.integers(-3, 9), min_size=2, max_size=60), st.sampled_from([1, 0.37]))
def test_p_is_5_percent_at_each_end_of_the_interval(whole, step):
    d = step * np.array(whole, float)[:, None] + 100  # every essay moves, wherever 0 is put
    row = mean_effect(d, step, 1e-9)
    assert row["ci_low"] <= row["ci90_low"] < d.mean() < row["ci90_high"] <= row["ci_high"]
    for end in ENDS:
        assert mean_effect(d - row[end], step, 1e-9)["p_value"] == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("human", "used"), [([1, 3, 4, 6], False), ([30, 70, 80, 95], False), ([20, 30, 41, 50], True)]
)
def test_human_scores_that_only_touch_the_judges_range_give_no_sd(human, used):
    table = {"essay": list("abcd"), "original": [40, 45, 50, 38], "expand": [43, 45, 52, 5]}
    result = ps.fit(pd.DataFrame(table).assign(human_score=human), wide=True)
    assert (result.human_sd is not None) == used


def test_skewed_changes_give_few_false_findings_after_holm_and_few_false_equivalences():
    changes = np.random.default_rng(1).exponential(size=(3_000, 15, 1)) - 1
    rows = pd.DataFrame(mean_effect(d, 0.3, 1e-9) for d in changes)
    plain, allowed = (1 - (rows[p] >= 0.01).mean() ** 5 for p in ("p_value", "p_skew"))
    assert allowed < 0.6 * plain  # analysis/calibration.py has the runs to hold it to 6%
    assert (rows["ci90_high"] < 0).mean() <= 0.06
    assert (rows["p_skew"] < 0.05).equals(rows["p_value"] < 0.05)


def test_a_judge_that_adds_a_point_to_most_essays_is_not_doubted_for_the_rest():
    row = mean_effect(1.0 * (np.arange(14) < 11)[:, None], 1, 1e-9)
    assert row["p_skew"] == row["p_value"] < 0.001


def test_r_gives_the_same_rows_from_the_same_file(tmp_path):
    mixed = simulated_scores(1, essays=12, effects={"a": 1, "a@B": 1}, repeats=1)
    mixed = mixed.rename(columns={"judge": "Rater", "essay": "essay_id"})
    mixed.assign(condition=mixed["condition"].mask(mixed.index == 0, "Original")).to_csv(
        tmp_path / "mixed.csv", index=False
    )
    files = [DEFAULTS / "teachers.csv", DEFAULTS / "in-sd.csv", tmp_path / "mixed.csv"]
    calls = (
        f'write.csv(fit_effects(read.csv("{file.as_posix()}"))$effects, "{place}.csv")\n'
        for place, file in enumerate(files)
    )
    run_r(LOAD_R + "".join(calls), tmp_path)
    for place, file in enumerate(files):
        in_r, effects = pd.read_csv(tmp_path / f"{place}.csv"), ps.fit(file).effects
        columns = ["judge", "condition", "estimate", *ENDS, "p_value", "p_holm", "ci_method"]
        columns += ENDS_SD * int(effects["ci_low_sd"].notna().any())
        pd.testing.assert_frame_equal(in_r[columns], effects[columns], check_dtype=False)
    pooled = pd.read_csv(tmp_path / "0.csv", index_col="judge").loc["pooled", ["estimate", *ENDS]]
    assert list(pooled) == pytest.approx([3.10, 2.81, 3.39], abs=0.005)


def test_every_face_gives_the_same_interval(tmp_path):
    """The report of a study is held to the same in whole_study/test_report.py."""
    scores = pd.read_csv(DEFAULTS / "in-sd.csv")
    table = scores.pivot_table("score", ["essay", "human_score"], "condition").reset_index()
    table = table.rename(columns={"variant": "expand"})
    table["quiet"] = table["original"] + (table.index < 4)
    table["lossy"] = table["expand"].mask(table["original"] > 45)
    table = table.melt(["essay", "human_score"], var_name="condition", value_name="score")
    table.to_csv(path := tmp_path / "scores.csv", index=False)
    result = ps.fit(path, verdicts=True)
    effects, figures = result.effects, [*ENDS, *ENDS_SD]
    assert list(effects["ci_method"]) == ["t", "sparse", "jackknife"]

    def printed(form, *more):
        return invoke("fit", path, "--format", form, *more).stdout

    in_csv = printed("csv", "--out", tmp_path)
    script = """fit <- fit_effects(read.csv("scores.csv"))
        write.csv(cbind(fit$effects[c("ci_low_sd", "ci_high_sd")], setNames(
          data.frame(confint.probestats_fit(fit)), c("ci_low", "ci_high"))), "confint.csv")"""
    run_r((tmp_path / "replicate.R").read_text() + LOAD_R + script, tmp_path)
    frames = [
        pd.read_csv(io.StringIO(in_csv)),
        pd.DataFrame(json.loads(printed("json"))["effects"]),
    ]
    frames += [pd.read_csv(tmp_path / f"{n}.csv") for n in ("replicate_effects", "confint")]
    for frame in (*frames, pd.read_excel(tmp_path / "tables.xlsx", "effects", engine="openpyxl")):
        np.testing.assert_allclose(frame[figures], effects[figures], rtol=1e-6)
    drawn = result.plot().axes[0].collections[0].get_segments()
    np.testing.assert_allclose([line[:, 0] for line in drawn], effects[ENDS])
    assert list(result.verdicts.iloc[0][figures]) == list(effects.iloc[0][figures])
    for form in ("table", "markdown", "latex"):
        lines = printed(form).translate(dict.fromkeys(map(ord, "\\{}"))).splitlines()
        for row in effects.to_dict("records"):
            [line] = [line for line in lines if f"{row['condition']} " in line]
            shown = "[{:.2f}, {:.2f}]"
            assert line.count("[") == 2
            assert all(shown.format(*map(row.get, ends)) in line for ends in (ENDS, ENDS_SD))
