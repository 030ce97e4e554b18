import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.linalg import fractional_matrix_power
from scipy.stats import ttest_rel

from probe_stats.auditing import comparison
from probe_stats.auditing.api import audit
from probe_stats.auditing.engines import elimination, linear
from probe_stats.cli import cli
from probe_stats.core.messages import code_of
from support.messages import refused, said
from support.mixed_models import awkward_design, single_calls
from support.plain_r import run_r

CASES = Path(__file__).parents[2] / "cases" / "fit"
SLEEP = "Reaction ~ Days + (Days | Subject)"
MODELS = [
    ("sleepstudy", SLEEP),
    ("sleepstudy", "Reaction ~ Days + (Days || Subject)"),
    ("Dyestuff", "Yield ~ 1 + (1 | Batch)"),
    ("Dyestuff2", "Yield ~ 1 + (1 | Batch)"),
    ("Pastes", "strength ~ 1 + (1 | batch/cask)"),
    ("Penicillin", "diameter ~ 1 + (1 | plate) + (1 | sample)"),
    ("cake", "angle ~ recipe * ordered(temperature) + (1 | recipe:replicate)"),
    ("airquality", "log(Ozone) ~ scale(Solar.R) + offset(Temp / 50) + (1 | Month)"),
]
SCRIPT = """
library(lmerTest)
keep <- function(name, fit, ...) {
  write.csv(coef(summary(fit, ...)), paste0(name, "-fixed.csv"))
  write.csv(cbind(as.data.frame(VarCorr(fit)), loglik = c(logLik(fit))), paste0(name, "-var.csv"))
  saveRDS(fit, paste0(name, ".rds"))
}
d <- sleepstudy[-seq(1, 100, 7), ]
write.csv(d, "unbalanced.csv")
keep("kr", lmer(Reaction ~ Days + (Days | Subject), d), ddf = "Kenward-Roger")
keep("ml", lmer(Reaction ~ Days + (Days | Subject), d, REML = FALSE))
d$w <- 1 + d$Days %% 3
d$`时 段` <- cut(d$Days, 3, c("早", "中", "晚"))
d$odd <- d$Days %% 2 == 1
d$Reaction[5] <- NA
keep("rich", lmer(
  log(Reaction) ~ `时 段` + odd + poly(Days, 2) + offset(Days / 9) + (`时 段` | Subject), d,
  weights = w, offset = w / 50, contrasts = list(`时 段` = "contr.sum"), na.action = na.exclude
))

fit <- lme4::lmer(Reaction ~ Days + (Days | Subject), sleepstudy)
tamper <- function(name, change) { eval(substitute(change)); saveRDS(fit, paste0(name, ".rds")) }
tamper("plain", NULL)
tamper("beta", fit@beta[2] <- fit@beta[2] + 0.001)
tamper("theta", fit@theta[3] <- fit@theta[3] * 1.01)
tamper("sigma", fit@devcomp$cmp["sigmaREML"] <- 25)
tamper("data", fit@frame$Reaction[1] <- 251)
tamper("call", attr(fit@frame, "formula") <- Reaction ~ file.create("ran") + (1 | Subject))
saveRDS(update(fit, control = lmerControl(optimizer = NULL)), "stunted.rds")
saveRDS(sleepstudy, "frame.rds")
"""


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    """Data sets, lmerTest's own figures and saved fits, all written by plain R."""
    folder = tmp_path_factory.mktemp("audit")
    lines = [
        f'write.csv({data}, "{data}.csv"); keep("{number}", lmer({formula}, {data}))'
        for number, (data, formula) in enumerate(MODELS)
    ]
    run_r(SCRIPT + "\n".join(lines), folder)
    return folder


def assert_as_in_r(result, folder, name, suffixes=("_lme4", "_statsmodels")):
    """To the precision of lmer's default optimiser."""
    expected = pd.read_csv(folder / f"{name}-fixed.csv", index_col=0)
    assert result.check == "agree", result.reason
    assert list(result.fixed["term"]) == list(expected.index)
    for suffix in suffixes:
        np.testing.assert_allclose(result.fixed["se" + suffix], expected["Std. Error"], rtol=1e-3)
        np.testing.assert_allclose(result.fixed["df" + suffix], expected["df"], rtol=3e-3)
    np.testing.assert_allclose(result.fixed["estimate"], expected["Estimate"], rtol=1e-3)
    variances = pd.read_csv(folder / f"{name}-var.csv")
    ours = result.variances["sd"].fillna(result.variances["correlation"])
    np.testing.assert_allclose(ours, variances["sdcor"], rtol=1e-3, atol=1e-3)
    assert result.loglik_statsmodels == pytest.approx(variances["loglik"][0], abs=1e-4)


def notes(result, code):
    return [note.values for note in result.notes if code_of(note) == code]


def run(*arguments):
    return CliRunner().invoke(cli, ["audit", *map(str, arguments)])


@pytest.mark.parametrize("number", range(len(MODELS)))
def test_both_engines_give_what_lmertest_prints(r, number):
    data, formula = MODELS[number]
    result = audit(r / f"{data}.csv", formula)
    assert_as_in_r(result, r, number)
    assert result.singular == (data == "Dyestuff2")
    assert result.singular == bool(notes(result, "audit-zero-variance"))


def test_ml_on_unbalanced_data(r):
    assert_as_in_r(audit(r / "unbalanced.csv", SLEEP, ml=True), r, "ml")


def test_a_saved_fit_may_hold_one_transform_inside_another(tmp_path):
    run_r(
        'fit <- lme4::lmer(weight ~ relevel(factor(Diet), ref = "3") + (1 | Chick), ChickWeight)\n'
        'saveRDS(fit, "nested.rds")',
        tmp_path,
    )
    assert audit(tmp_path / "nested.rds").check == "agree"


def test_one_of_several_sheets_is_chosen_by_name(r, tmp_path):
    sleep = pd.read_csv(r / "unbalanced.csv")
    with pd.ExcelWriter(book := tmp_path / "sleep.xlsx") as writer:
        sleep.assign(Reaction=-sleep["Reaction"]).to_excel(writer, sheet_name="old", index=False)
        sleep.to_excel(writer, sheet_name="new", index=False)
    command = ["audit", str(book), "--formula", SLEEP, "--format", "json"]
    assert "--sheet" in CliRunner().invoke(cli, command).stderr
    fixed = json.loads(CliRunner().invoke(cli, [*command, "--sheet", "new"]).stdout)["fixed"]
    expected = pd.read_csv(r / "kr-fixed.csv")["Estimate"]
    assert [row["estimate"] for row in fixed] == pytest.approx(list(expected), rel=1e-5)
    with refused("audit-sheet"):
        audit(r / "kr.rds", sheet="new")


def test_kenward_roger_is_pbkrtests_and_is_marked_single_engine(r):
    result = audit(r / "unbalanced.csv", SLEEP, kenward_roger=True)
    assert_as_in_r(result, r, "kr", suffixes=["_kr"])
    assert set(result.fixed["check_kr"]) == {"unchecked"}


@pytest.mark.parametrize("seed", [*range(10), 368])  # in 368 lmer's own deviance is noise
def test_awkward_designs_draw_no_false_disagreement(seed):
    frame, formula, ml = awkward_design(seed)
    assert audit(frame, formula, ml=ml).check == "agree"


def test_wild_scales_change_only_the_units(r):
    table = pd.read_csv(r / "unbalanced.csv")
    tame = audit(table, SLEEP).fixed.iloc[1]
    wild = audit(
        table.assign(Days=1.7e9 + 86400 * table.Days, Reaction=table.Reaction / 1e6), SLEEP
    )
    assert wild.check == "agree"
    assert wild.fixed["se"][1] * 86400e6 == pytest.approx(tame["se"], rel=1e-6)
    assert wild.fixed["df"][1] == pytest.approx(tame["df"], rel=1e-4)


def test_a_zero_variance_takes_the_df_of_the_model_without_it():
    result = audit(CASES / "constant-baseline.csv", "score ~ condition + (1 | essay)")
    assert (result.check, result.singular) == ("agree", True)
    assert list(result.fixed.loc[1, ["se_lme4", "df_lme4"]]) == pytest.approx(
        [0.410561, 22], abs=1e-5
    )


def test_an_exact_fit_is_degenerate():
    result = audit(CASES / "plus-one.csv", "score ~ condition + (1 | essay)")
    assert result.check == "degenerate"
    assert abs(result.fixed["estimate"][1]) == pytest.approx(1)
    assert json.loads(result.to_json())["fixed"][1]["se"] is None


def test_chinese_names_and_numeric_codes_as_excel_saves_them(r, tmp_path):
    table = pd.read_csv(r / "cake.csv")[["angle", "recipe", "temp", "replicate"]]
    table["recipe"] = table["recipe"].map({"A": "丙", "B": "乙", "C": "甲"})
    table.columns = ["角度", "配方", "烘焙 温度", "批次"]
    table.to_csv(tmp_path / "蛋糕.csv", index=False, encoding="utf-8-sig")
    formula = '角度 ~ relevel(配方, "乙") + `烘焙 温度` + (1 | 配方:批次)'
    result = audit(tmp_path / "蛋糕.csv", formula, factors="烘焙 温度")
    effects = result.fixed.set_index("term")["estimate"]
    by_recipe, by_heat = (table.groupby(name)["角度"].mean() for name in ("配方", "烘焙 温度"))
    assert result.check == "agree"
    assert effects['relevel(配方, "乙")丙'] == pytest.approx(by_recipe["丙"] - by_recipe["乙"])
    assert effects["`烘焙 温度`225"] == pytest.approx(by_heat[225] - by_heat[175])


def test_a_categorical_keeps_its_order_and_aliased_columns_are_dropped(r):
    table = pd.read_csv(r / "cake.csv")
    table["recipe"] = pd.Categorical(table["recipe"], ["C", "unused", "A", "B"])
    result = audit(table, "angle ~ recipe + temp + temperature + (1 | replicate)")
    assert list(result.fixed["term"]) == ["(Intercept)", "recipeA", "recipeB", "temp"]
    assert notes(result, "audit-dropped") == [{"terms": '"temperature"'}]


def test_codes_held_as_text_in_a_dataframe_are_categories(r):
    table = pd.read_csv(r / "cake.csv", dtype={"temp": str}).query("temp < '200'")
    terms = audit(table, "angle ~ temp + (1 | replicate)").fixed["term"]
    assert list(terms) == ["(Intercept)", "temp185", "temp195"]


@pytest.mark.parametrize(
    ("column", "slip"), [("recipe", "a"), ("recipe", "A."), ("replicate", "01")]
)
def test_levels_that_differ_only_in_typing_are_refused(r, column, slip):
    table = pd.read_csv(r / "cake.csv", dtype={"replicate": str})
    table.loc[0, column] = slip
    with refused("audit-twin-labels", column=f'"{column}"'):
        audit(table, "angle ~ recipe + (1 | replicate)")


def test_such_levels_are_kept_apart_if_they_are_declared(r):
    table = pd.read_csv(r / "cake.csv")
    table.loc[0, "recipe"] = "A."
    table["replicate"] = table["replicate"].replace({1: "1_11", 2: "11_1"})
    result = audit(table, "angle ~ recipe + (1 | replicate)", factors="recipe")
    twins = notes(result, "audit-twin-levels")
    assert twins == [{"column": '"recipe"', "levels": '"A", "A."'}]


def test_a_row_of_totals_is_not_taken_for_a_group_but_a_group_may_be_named_total():
    table = pd.DataFrame({"g": [*"aabbcc", "Total"], "y": [1, 2, 4, 3, 6, 8, 24]})
    result = audit(table, "y ~ 1 + (1 | g)")
    assert (result.n_groups, '"Total"' in result.notes[0]) == ({"g": 3}, True)
    table.loc[5, "g"] = "Total"
    assert audit(table, "y ~ 1 + (1 | g)").n_groups == {"g": 4}


def test_an_empty_column_is_named():
    table = pd.DataFrame({"g": [*"aabb"], "x": np.nan, "y": [1, 2, 4, 3]})
    with refused("audit-empty-columns", columns='"x"'):
        audit(table, "y ~ x + (1 | g)")


def test_a_residual_lost_in_rounding_is_unchecked_not_a_disagreement():
    table = single_calls(seed=1, essays=20, interaction_sd=0)
    table["score"] += 1e5 * np.sin(table["essay"])
    result = audit(table, "score ~ condition + (1 | essay)")
    assert (result.check, code_of(result.reason)) == ("unchecked", "audit-rounding")


def test_single_calls_draw_the_clustered_warning_and_the_right_model_does_not():
    table = single_calls(seed=1, essays=40, interaction_sd=1)
    wrong = audit(table, "score ~ condition + (1 | essay)")
    assert wrong.check == "agree"
    assert code_of(wrong.notes[0]) == "audit-too-narrow"
    # In a balanced design the clustered SE is that of the essays' paired differences.
    means = table.pivot_table("score", "essay", "condition")
    assert wrong.fixed["se_clustered"][1] == pytest.approx((means["c1"] - means["c0"]).sem())
    assert not audit(table, "score ~ condition + (1 | essay/condition)").fixed["se_parts"].any()


def test_eight_tasks_are_enough_to_cluster_by():
    path = CASES.parent / "inference" / "tasks.csv"
    result = audit(path, "score ~ condition + (1 | task/essay)")
    means = pd.read_csv(path).pivot_table("score", "task", "condition")
    row = result.fixed.iloc[1]
    assert row["se_clustered"] == pytest.approx((means["expand"] - means["original"]).sem())
    assert (row["cluster"], row["se_parts"], row["df_clustered"]) == (
        "task",
        True,
        pytest.approx(7),
    )
    assert (round(row["ci_low"], 2), round(row["ci_high"], 2)) == (-1.63, 0.53)
    assert row["se"] / row["se_lme4"] == pytest.approx(2.16, abs=0.005)
    assert f"{row['se_lme4']:.4f}!" in result.text()


def test_three_tasks_give_an_interval_on_two_df():
    table = single_calls(seed=2, essays=30, interaction_sd=0)
    result = audit(table.assign(task=table["essay"] % 3), "score ~ condition + (1 | task/essay)")
    means = table.pivot_table("score", table["essay"] % 3, "condition")
    tests = [ttest_rel(means[f"c{number}"], means["c0"]) for number in range(1, 6)]
    lows = [test.confidence_interval().low for test in tests]
    assert (result.fixed["ci_low"][1:] <= np.array(lows) + 1e-6).all()
    assert result.fixed["ci_low"][1:].isin(result.fixed["ci_low_lme4"]).sum() < 5


def test_the_clustered_se_and_df_are_those_of_the_dense_formulas():
    random = np.random.default_rng(3)
    g = np.repeat(np.arange(9), [2, 2, 3, 5, 8, 8, 12, 20, 60])
    x, w = random.normal(size=len(g)), random.normal(size=9)[g]
    y = random.normal(size=9)[g] * 2 + random.normal(size=len(g))
    result = audit(pd.DataFrame({"g": g, "x": x, "w": w, "y": y}), "y ~ x + w + (1 | g)")
    between, within = result.variances["variance"]
    white = fractional_matrix_power(between * (g[:, None] == g) + within * np.eye(len(g)), -0.5)
    columns = white @ np.column_stack([np.ones(len(g)), x, w])
    influence = np.linalg.pinv(columns)
    rest = np.eye(len(g)) - columns @ influence
    adjusted = fractional_matrix_power(rest * (g[:, None] == g), -0.5)
    for term, row in zip(influence, result.fixed.itertuples(), strict=True):
        scores = (term * (np.arange(9)[:, None] == g)) @ adjusted @ rest
        values = np.linalg.eigvalsh(scores @ scores.T)
        assert row.se_clustered == pytest.approx(np.linalg.norm(scores @ white @ y))
        assert row.df_clustered == pytest.approx(values.sum() ** 2 / np.sum(values**2))


def test_an_effect_that_single_groups_decide_gets_no_clustered_se():
    table = single_calls(seed=1, essays=12, interaction_sd=1).assign(x=np.arange(216) % 6 - 2.5)
    result = audit(table, "score ~ x + factor(essay) + (0 + x | essay)")
    assert list(result.fixed["se_clustered"].notna()) == [False, True] + [False] * 11
    assert set(result.fixed["method"][2:]) == {"lme4"}


def test_variances_that_the_data_cannot_separate_are_unchecked(r):
    result = audit(r / "cake.csv", "angle ~ temp + (recipe || replicate)")
    assert result.check == "unchecked"
    assert code_of(result.reason) == "audit-confounded-own"
    assert result.fixed["se"].notna().all()


def test_a_model_past_the_size_limit_is_left_to_lme4(r, monkeypatch):
    monkeypatch.setattr(elimination, "MAX_LINKED", 5)
    result = audit(r / "Penicillin.csv", MODELS[5][1])
    assert (result.check, result.loglik_statsmodels, result.second_engine) == (
        "unchecked",
        None,
        None,
    )
    assert said("audit-many-links", result.reason, n="6")
    assert result.fixed["se_lme4"][0] == pytest.approx(0.8086, abs=1e-4)
    assert "agree" not in result.text() + result.to_json()


def test_different_data_in_one_engine_exits_with_3(r, monkeypatch):
    def one_score_off(design):
        return linear.Statsmodels(replace(design, y=design.y + (np.arange(len(design.y)) == 0) / 2))

    monkeypatch.setattr(comparison, "second_engine", one_score_off)
    done = run(r / "sleepstudy.csv", "--formula", SLEEP, "--format", "json")
    assert done.exit_code == 3
    assert {row["check"] for row in json.loads(done.stdout)["fixed"]} == {"disagree"}


def test_mixedlm_reaches_the_optimum_from_a_poor_start(r, monkeypatch):
    monkeypatch.setattr(linear, "optimum", lambda deviance, starts, rows: starts[0])
    assert audit(r / "unbalanced.csv", SLEEP).check == "agree"


def test_a_stunted_optimiser_disagrees_and_the_better_engine_is_named(r, monkeypatch):
    climb = linear.Statsmodels.climb
    monkeypatch.setattr(linear, "optimum", lambda deviance, starts, rows: starts[0])
    monkeypatch.setattr(linear.Statsmodels, "climb", lambda *a, iterations: climb(*a, 1))
    result = audit(r / "sleepstudy.csv", SLEEP)
    assert result.check == "disagree"
    assert said("fit-check-better", result.reason, engine="lme4")


def test_a_saved_fit_keeps_its_weights_offsets_contrasts_and_names(r):
    result = audit(r / "rich.rds")
    assert_as_in_r(result, r, "rich")
    assert len(result.stored_checks) == 15
    assert notes(result, "audit-trust")


@pytest.mark.parametrize("name", ["plain", "ml", "1", "4", "6", "7"])
def test_an_honest_saved_fit_agrees(r, name):
    assert audit(r / f"{name}.rds").check == "agree"


@pytest.mark.parametrize(
    ("name", "code", "values"),
    [
        ("beta", "audit-saved-wrong", {"what": "estimate of Days"}),
        ("theta", "audit-saved-wrong", {"what": "log-likelihood"}),
        ("sigma", "audit-saved-wrong", {"what": "residual SD"}),
        ("data", "audit-saved-wrong", {"what": "log-likelihood"}),
        ("stunted", "audit-saved-short", {}),
    ],
)
def test_a_tampered_or_unconverged_saved_fit_exits_with_3(r, name, code, values):
    done = run(r / f"{name}.rds", "--format", "json")
    assert done.exit_code == 3
    assert said(code, json.loads(done.stdout)["reason"], **values)


def test_other_saved_objects_are_refused(r):
    with refused("formula-function", name='"file.create"'):
        audit(r / "call.rds")
    assert not Path("ran").exists()
    with refused("audit-saved-other", kind='"data.frame"'):
        audit(r / "frame.rds")


@pytest.mark.parametrize(
    ("formula", "code", "named"),
    [
        ("y ~ hours + (1 | g)", "table-no-named-column", '"hours"'),
        ("y ~ typed + (1 | g)", "table-not-a-number", 'row 4: the typed value "缺考"'),
        ("y ~ log(x) + (1 | g)", "formula-undefined", 'row 2: "log(x)"'),
        ("g ~ x + (1 | one)", "audit-not-numbers", '"g"'),
        ("y ~ x + (1 | one)", "audit-one-group", '"one"'),
        ("y ~ one + (1 | g)", "audit-one-level", '"k"'),
        ("y ~ 1 + (1 | x)", "audit-small-groups", '"x"'),
        ("y ~ sqrt(g) + (1 | g)", "formula-labels", '"a", "b"'),
        ("y ~ x + (1 | g) + (1 | g)", "formula-term-twice", ""),
    ],
)
def test_bad_data_gets_one_message(tmp_path, formula, code, named):
    path = tmp_path / "d.csv"
    path.write_text("y,x,typed,g,one\n3,0,1,a,k\n1,1,2,a,k\n4,2,缺考,b,k\n2,3,4,b,k\n", "utf-8")
    with refused(code) as caught:
        audit(path, formula)
    assert named in str(caught.value)


def test_the_command_prints_tables_and_writes_plots(r, tmp_path):
    done = run(r / "sleepstudy.csv", "--formula", SLEEP, "--out", tmp_path)
    assert done.exit_code == 0
    assert "251.405" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 100
    assert "Normal QQ, Subject: Days" in (tmp_path / "diagnostics.svg").read_text("utf-8")
    # lme4's residuals(fit)[1] for this model.
    assert pd.read_csv(tmp_path / "residuals.csv")["residual"][0] == pytest.approx(-4.104, abs=1e-3)
    assert json.loads((tmp_path / "audit.json").read_text("utf-8"))["check"] == "agree"
