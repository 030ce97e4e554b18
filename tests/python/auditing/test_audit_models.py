"""The audit of GLMMs and of models beyond statsmodels, and its tests of terms and of two models."""

import json
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import probe_stats as ps
from probe_stats.auditing import comparison
from probe_stats.auditing.engines import elimination, laplace, linear
from probe_stats.auditing.engines.elimination import Factorised, Pattern
from probe_stats.auditing.matrices import RandomBlock
from probe_stats.core.messages import code_of
from support import invoke
from support.messages import refused, said
from support.mixed_models import awkward_glmm
from support.plain_r import run_r

CBPP = "cbind(incidence, size - incidence) ~ factor(period) + (1 | herd)"
CROSSED = "y ~ x * f + (x | g) + (x | h)"
GLMMS = {  # glmer's further arguments, and the audit's
    "logit": ("cbpp", CBPP, "binomial", {"family": "binomial"}),
    "shares": (
        "cbpp",
        "I(incidence/size) ~ period + (1 | herd)",
        "binomial('probit'), weights = size",
        {"family": "binomial", "link": "probit", "weights": "size"},
    ),
    "offset": (
        "cbpp",
        "incidence ~ period + offset(log(size)) + (1 | herd)",
        "poisson",
        {"family": "Poisson"},
    ),
    "crossed": (
        "sim",
        "yes ~ x + f + (x | g) + (1 | h)",
        "binomial('cloglog')",
        {"family": "binomial", "link": "cloglog"},
    ),
}
LINEAR = {
    "crossed": CROSSED,
    "nested": "y ~ f + x + (x | g/h)",
    "one term": "y ~ f + (1 | g)",
    "three-way": "y ~ f * side * x + (1 | g) + (1 | h)",
    "no intercept": "y ~ 0 + f + f:x + side + (1 | g)",
    "empty cell": "y ~ f * gap + (1 | g)",
}
SCRIPT = f"""
library(lmerTest)
sim <- read.csv("sim.csv", stringsAsFactors = TRUE)
write.csv(cbpp, "cbpp.csv"); cbpp <- read.csv("cbpp.csv")
keep <- function(name, fit) {{
  write.csv(cbind(coef(summary(fit)), loglik = c(logLik(fit))), paste0(name, ".csv"))
  saveRDS(fit, paste0(name, ".rds"))
}}
precise <- glmerControl("bobyqa", tolPwrss = 1e-12)
fit <- glmer({CBPP}, cbpp, binomial)
keep("default", fit)
keep("quadrature", update(fit, nAGQ = 9))
keep("rough", update(fit, nAGQ = 0))
keep("negative", glmer.nb(TICKS ~ YEAR + (1 | LOCATION), grouseticks))
saveRDS(update(fit, control = glmerControl("bobyqa", optCtrl = list(maxfun = 12))), "stopped.rds")
changed <- fit; changed@frame[[1]][1, 1] <- 3; saveRDS(changed, "changed.rds")
saveRDS(update(fit, . ~ . + size, control = glmerControl(autoscale = TRUE)), "scaled-glmm.rds")
scaled <- lmerControl(autoscale = TRUE)
keep("scaled", lme4::lmer(y ~ I(50 * x + 9) + f + (1 | g), sim, control = scaled))
keep("scaled-test", lmer(y ~ I(50 * x + 9) + f + (1 | g), sim, control = scaled))
saveRDS(lme4::lmer(y ~ 0 + x + I(x^2) + (1 | g), sim, control = scaled), "recentred.rds")
keep("zeros", update(fit, weights = rep(c(0, 1, 1.5, 0.7), 14), control = precise))
keep("levels", update(fit, cut(incidence, c(-1, 0, 2, 99)) ~ .))
saveRDS(update(fit, incidence > 0 ~ ., weights = rep(c(1, 1.5), 28)), "half.rds")
bent <- fit; bent@optinfo$derivs$Hessian <- 1.4 * fit@optinfo$derivs$Hessian
saveRDS(bent, "bent.rds")
keep("no-hessian", update(fit, control = glmerControl(calc.derivs = FALSE)))
big <- lmer(y ~ x * f + (x | g), sim)
write.csv(anova(big, lmer(y ~ x + (x | g), sim)), "fixed-test.csv")
write.csv(anova(big, lmer(y ~ x * f + (1 | g), sim), refit = FALSE), "slope-test.csv")
write.csv(ranova(lmer(y ~ x + (1 | h), sim)), "only-test.csv")
write.csv(anova(fit, glm(cbind(incidence, size - incidence) ~ 1, binomial, cbpp)), "glm-test.csv")
"""


def simulated(seed, groups=24, items=8, repeats=3):
    random = np.random.default_rng(seed)
    g, h, _ = np.indices((groups, items, repeats)).reshape(3, -1)
    table = pd.DataFrame({"g": g, "h": h, "x": random.normal(size=len(g))})
    table["f"], table["side"] = random.choice([*"abc"], len(g)), random.choice([*"lr"], len(g))
    table["gap"] = table["side"].mask(table["f"] == "c", "l")
    level, slope = (
        sum(random.normal(0, sd, codes.max() + 1)[codes] for codes in (g, h, g * items + h))
        for sd in (0.7, 0.5)
    )
    mean = level + (0.5 + slope) * table["x"] + 0.4 * (table["f"] == "b")
    table["y"] = mean + random.normal(size=len(g))
    table["yes"] = random.random(len(g)) < expit(mean)
    return table.sample(frac=0.9, random_state=seed)


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    """What plain lmerTest and glmer print."""
    folder = tmp_path_factory.mktemp("models")
    simulated(1).replace({"yes": {True: "TRUE", False: "FALSE"}}).to_csv(folder / "sim.csv")
    lines = [
        f'keep("glmm-{name}", glmer({formula}, {data}, {more}, control = precise))'
        for name, (data, formula, more, _) in GLMMS.items()
    ]
    lines += [f'write.csv(anova(lmer({f}, sim)), "{name}.csv")' for name, f in LINEAR.items()]
    run_r(SCRIPT + "\n".join(lines), folder)
    return folder


def codes(result):
    return [code_of(note) for note in result.notes]


@given(
    st.lists(st.tuples(st.integers(2, 9), st.integers(1, 3)), min_size=1, max_size=3),
    st.integers(0, 99),
    st.sampled_from([0, 1e9]),
)
@settings(max_examples=40)
def test_the_sparse_factorisation_is_the_dense_one(terms, seed, gain):
    random, n = np.random.default_rng(seed), 20
    blocks = []
    for number, (levels, width) in enumerate(terms):
        # Sorted codes nest more or less, and so make several linked sets.
        drawn = random.integers(0, levels, n)
        drawn = np.unique(np.sort(drawn) if seed % 2 else drawn, return_inverse=True)[1]
        blocks.append(
            RandomBlock((str(number),), ("x",) * width, random.normal(size=(n, width)), drawn)
        )
    with patch("probe_stats.auditing.engines.elimination._DENSE_GAIN", gain):
        pattern, weights = Pattern(blocks), random.random(n)
    values = pattern.values([random.normal(size=(b.width, b.width - seed % 2)) for b in blocks])
    z, system = pattern.matrix(values).toarray(), Factorised(pattern, values, weights)
    dense = z.T @ (weights[:, None] * z) + np.eye(pattern.size)
    assert system.log_det == pytest.approx(np.linalg.slogdet(dense)[1], abs=1e-9)
    np.testing.assert_allclose(system.solve(z.T), np.linalg.solve(dense, z.T), atol=1e-9)
    hat = np.take_along_axis(z @ np.linalg.inv(dense), pattern.columns, 1)
    np.testing.assert_allclose(system.hat(), hat, atol=1e-9)


@pytest.mark.parametrize("name", LINEAR)
def test_each_terms_f_test_is_lmertests_in_both_engines(r, name):
    result, expected = ps.audit(r / "sim.csv", LINEAR[name]), pd.read_csv(r / f"{name}.csv")
    assert result.check == "agree", result.reason
    assert result.second_engine == (
        "scipy-sparse" if name in ("crossed", "nested") else "statsmodels"
    )
    assert result.anova["term"].tolist() == expected.iloc[:, 0].tolist()
    assert result.anova["num_df_lme4"].tolist() == expected["NumDF"].tolist()
    for suffix in ("_lme4", "_statsmodels"):
        np.testing.assert_allclose(result.anova["f" + suffix], expected["F value"], rtol=3e-3)
        np.testing.assert_allclose(result.anova["den_df" + suffix], expected["DenDF"], rtol=3e-3)
    np.testing.assert_allclose(result.anova["p_value_lme4"], expected["Pr(>F)"], atol=1e-3)


def test_the_f_tests_do_not_depend_on_the_coding_or_the_scales():
    table = simulated(2)
    plain = ps.audit(table, "y ~ f * side + x + (1 | g)").anova
    wild = ps.audit(table.assign(x=(table["x"] + 2000) * 1e6), "y ~ C(f, sum) * side + x + (1 | g)")
    figures = ["f", "den_df", "f_lme4", "den_df_lme4"]
    np.testing.assert_allclose(wild.anova[figures], plain[figures], rtol=1e-4)


@pytest.mark.parametrize("name", GLMMS)
def test_a_glmm_gives_what_glmer_prints_in_both_engines(r, name):
    data, formula, _, options = GLMMS[name]
    result, expected = (
        ps.audit(r / f"{data}.csv", formula, **options),
        pd.read_csv(r / f"glmm-{name}.csv"),
    )
    assert (result.check, result.second_engine) == ("agree", "scipy-laplace"), result.reason
    for estimate, se in (("estimate", "se_lme4"), ("estimate_statsmodels", "se_statsmodels")):
        np.testing.assert_allclose(result.fixed[estimate], expected["Estimate"], atol=1e-4)
        np.testing.assert_allclose(result.fixed[se], expected["Std. Error"], rtol=2e-3)
    np.testing.assert_allclose(result.fixed["p_value_lme4"], expected["Pr(>|z|)"], atol=1e-3)
    assert result.loglik_statsmodels == pytest.approx(expected["loglik"][0], abs=1e-5)
    assert "Residual" not in set(result.variances["group"])
    assert ps.audit(r / f"glmm-{name}.rds").check == "agree"


@pytest.mark.parametrize(
    ("name", "engine"),
    [("default", "laplace"), ("quadrature", "quadrature"), ("negative", "laplace")],
)
def test_a_saved_glmm_is_refitted_by_its_own_method(r, name, engine):
    """To the precision of glmer's defaults."""
    result, expected = ps.audit(r / f"{name}.rds"), pd.read_csv(r / f"{name}.csv")
    assert (result.check, result.second_engine) == ("agree", f"scipy-{engine}"), result.reason
    np.testing.assert_allclose(
        result.fixed["estimate_statsmodels"], expected["Estimate"], atol=1e-3
    )


@pytest.mark.parametrize("name", ["scaled", "zeros", "levels", "no-hessian"])
def test_a_saved_fit_with_less_usual_settings_agrees(r, name):
    result, expected = ps.audit(r / f"{name}.rds"), pd.read_csv(r / f"{name}.csv")
    assert result.check == "agree", result.reason
    np.testing.assert_allclose(result.fixed["estimate"], expected["Estimate"], atol=1e-3)


def test_lmertests_summary_of_a_rescaled_fit_agrees_only_if_it_is_lme4s(r):
    """lmerTest 3.2 does not scale the estimates back."""
    right, printed = (pd.read_csv(r / f"{name}.csv") for name in ("scaled", "scaled-test"))
    same = np.allclose(printed["Estimate"], right["Estimate"])
    assert ps.audit(r / "scaled-test.rds").check == ("agree" if same else "disagree")


def test_a_rescaled_glmm_agrees(r):
    assert ps.audit(r / "scaled-glmm.rds").check == "agree"


@pytest.mark.parametrize(
    ("name", "code"), [("recentred", "audit-saved-rescaled"), ("half", "audit-not-trials")]
)
def test_a_fit_that_is_not_the_model_of_its_formula_is_refused(r, name, code):
    with refused(code):
        ps.audit(r / f"{name}.rds")


def test_a_fit_with_nagq_0_is_told_that_the_figures_are_laplaces(r):
    result = ps.audit(r / "rough.rds")
    assert (result.check, codes(result)[0]) == ("agree", "audit-saved-nagq-zero")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("stopped", "audit-saved-short"),
        ("changed", "audit-saved-wrong"),
        ("bent", "audit-saved-se"),
    ],
)
def test_a_stopped_or_changed_glmm_disagrees(r, name, code):
    printed = invoke("audit", r / f"{name}.rds", "--format", "json", status=3).stdout
    assert said(code, json.loads(printed)["reason"])


@pytest.mark.parametrize("fault", ["row", "optimiser", "contrast"])
@pytest.mark.parametrize("family", [None, "binomial"])
def test_a_fault_planted_in_the_second_engine_is_caught(monkeypatch, fault, family):
    table, honest = simulated(3, 12, 6, 2), comparison.second_engine

    def with_fault(design):
        if fault == "row":
            y = design.y.copy()
            y[0] = 1 - y[0]
            design = replace(design, y=y)
        elif fault == "contrast":  # sum coding, under the names of treatment coding
            x = design.x.copy()
            x[:, 1:] -= (x[:, 1:].sum(axis=1) == 0)[:, None]
            design = replace(design, x=x)
        return honest(design)

    monkeypatch.setattr(comparison, "second_engine", with_fault)
    if fault == "optimiser":
        monkeypatch.setattr(
            laplace if family else linear, "optimum", lambda deviance, starts, rows: starts[0]
        )
    formula = "yes ~ f + (1 | g)" if family else "y ~ f + (x | g) + (1 | h)"
    assert ps.audit(table, formula, family=family).disagree


@pytest.mark.parametrize(
    ("name", "formula", "other", "method"),
    [
        ("fixed", "y ~ x * f + (x | g)", "y ~ x + (x | g)", "ML"),
        ("slope", "y ~ x * f + (1 | g)", "y ~ x * f + (x | g)", "REML"),
        ("only", "y ~ x + (1 | h)", "y ~ x", "REML"),
        ("glm", None, "cbind(incidence, size - incidence) ~ 1", "ML"),
    ],
)
def test_the_likelihood_ratio_test_is_that_of_anova(r, name, formula, other, method):
    result = ps.audit(r / ("sim.csv" if formula else "default.rds"), formula, against=other)
    (row,), expected = (
        result.against.to_dict("records"),
        pd.read_csv(r / f"{name}-test.csv").iloc[1],
    )
    chisq = expected["LRT" if name == "only" else "Chisq"]
    assert [row["chisq"], row["chisq_statsmodels"]] == pytest.approx([chisq] * 2, abs=2e-3)
    assert (row["df"], row["method"], row["check"]) == (expected["Df"], method, "agree")
    assert row["boundary"] == (name != "fixed")


def test_several_tests_are_each_what_it_is_alone():
    table, formula = simulated(4, 10, 4, 2), "y ~ x + f + (1 | g)"
    others = ["y ~ x + (1 | g)", "y ~ f + (1 | g)", "y ~ x * f + (1 | g)"]
    together = ps.audit(table, formula, against=others)
    alone = pd.concat([ps.audit(table, formula, against=own).against for own in others])
    pd.testing.assert_frame_equal(together.against, alone.reset_index(drop=True))
    assert list(together.anova["term"]) == ["x", "f"]
    assert together.checks["quantity"].is_unique


def test_a_fit_by_quadrature_is_tested_against_a_model_without_random_terms(r):
    result = ps.audit(r / "quadrature.rds", against=CBPP.removesuffix(" + (1 | herd)"))
    assert result.check == "agree", result.reason
    # logLik() of R's glm() for this model.
    assert result.against["loglik_smaller"][0] == pytest.approx(-99.0292, abs=1e-4)


def test_both_models_of_a_test_lose_the_same_rows():
    table = simulated(4)
    gaps = table.assign(x=table["x"].mask(table["h"] == 0))
    found, expected = (
        ps.audit(data, "y ~ f + (1 | g)", against="y ~ f + x + (1 | g)").against["chisq"][0]
        for data in (gaps, gaps.dropna())
    )
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"against": "y ~ f + side + (1 | g)"}, "audit-against-not-nested"),
        ({"against": "y ~ x + f + (1 | h)"}, "audit-against-not-nested"),
        ({"against": "y ~ I(2 * x) + (1 | g)"}, "audit-against-same"),
        ({"against": "I(y + 1) ~ 1 + (1 | g)"}, "audit-against-response"),
        ({"family": "binomial"}, "audit-not-shares"),
        ({"family": "poisson"}, "audit-not-counts"),
        ({"family": "gamma"}, "argument-not-one-of"),
        ({"family": "poisson", "link": "probit"}, "argument-not-one-of"),
    ],
)
def test_a_bad_second_model_or_family_is_named(options, code):
    with refused(code):
        ps.audit(simulated(4), "y ~ x + (1 | g)", **options)


@pytest.mark.parametrize("against", [None, "yes ~ x + (1 | g)", "yes ~ f + x"])
def test_separation_is_named_and_never_called_agreement(against):
    table = simulated(5, 12, 6, 2)
    table.loc[table["f"] == "c", "yes"] = False
    result = ps.audit(table, "yes ~ f + x + (1 | g)", family="binomial", against=against)
    assert (result.check, code_of(result.reason)) == ("unchecked", "audit-separated")
    assert result.reason.values["terms"] == '"fc"'
    assert result.fixed.set_index("term")["p_value"].isna().to_dict() == {
        "(Intercept)": False, "fb": False, "fc": True, "x": False,
    }  # fmt: skip
    assert "agree" not in result.text() + result.to_json()


@pytest.mark.parametrize(("response", "family"), [("y", None), ("yes", "binomial")])
@pytest.mark.parametrize("smaller", ["x + (1 | g)", "x"])
def test_a_model_over_the_limits_is_never_called_agreement(monkeypatch, response, family, smaller):
    monkeypatch.setattr(elimination, "MAX_LINKED", 3)
    formula, against = f"{response} ~ x + (1 | g) + (1 | h)", f"{response} ~ {smaller}"
    result = ps.audit(simulated(5, 12, 6, 2), formula, family=family, against=against)
    assert (result.check, code_of(result.reason)) == ("unchecked", "audit-many-links")
    assert result.against["chisq"][0] > 0
    assert "agree" not in result.text() + result.to_json()


@pytest.mark.parametrize("seed", [3, 27, 36, 42])
def test_awkward_glmms_are_neither_refused_nor_disputed(seed):
    table, formula, family, link = awkward_glmm(seed)
    result = ps.audit(table, formula, family=family, link=link)
    assert result.check == ("unchecked" if seed == 42 else "agree"), result.reason


@pytest.mark.parametrize("extra_sd", [0, 0.6])
def test_overdispersion_is_noted_where_it_was_planted(extra_sd):
    random, g = np.random.default_rng(6), np.arange(300) % 20
    rate = np.exp(1.5 + random.normal(0, 0.5, 20)[g] + random.normal(0, extra_sd, 300))
    table = pd.DataFrame({"n": random.poisson(rate), "g": g, "row": range(300)})
    plain = ps.audit(table, "n ~ 1 + (1 | g)", family="poisson")
    assert ("audit-overdispersed" in codes(plain)) == (extra_sd > 0)
    mended = ps.audit(table, "n ~ 1 + (1 | g) + (1 | row)", family="poisson")
    assert (mended.check, "audit-overdispersed" in codes(mended)) == ("agree", False)


@pytest.mark.parametrize(("groups", "size"), [(300, 2), (30, 40)])
def test_quadrature_replaces_laplace_for_pairs_of_binary_outcomes(groups, size):
    random, g = np.random.default_rng(7), np.arange(groups * size) % groups
    x = random.normal(size=len(g))
    yes = random.random(len(g)) < expit(x + random.normal(0, 2, groups)[g])
    table = pd.DataFrame({"yes": yes, "x": x, "g": g})
    result = ps.audit(table, "yes ~ x + (1 | g)", family="binomial")
    assert (result.check, "audit-laplace-replaced" in codes(result)) == ("agree", size == 2)
    assert result.method == ("ML, nAGQ = 25" if size == 2 else "ML, Laplace")


def test_the_command_saves_a_glmms_tables_and_speaks_chinese(r, tmp_path, monkeypatch):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "zh")
    against = CBPP.replace("factor(period)", "1")
    options = "--formula", CBPP, "--family", "binomial", "--against", against, "--out", tmp_path
    assert said("audit-title-against", invoke("audit", r / "cbpp.csv", *options).stdout, "zh")
    saved = json.loads((tmp_path / "audit.json").read_text("utf-8"))
    assert (saved["family"], saved["fixed"][0]["df_lme4"], saved["anova"][0]["num_df_lme4"]) == (
        "binomial",
        None,
        3,
    )
    assert {"anova.csv", "against.csv", "diagnostics.svg"} <= {p.name for p in tmp_path.iterdir()}
