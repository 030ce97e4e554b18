"""Marginal means and contrasts against emmeans; ICC, R², AIC and BIC against lme4 and the truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from statsmodels.stats.multitest import multipletests

import probe_stats as ps
from probe_stats.auditing import means
from probe_stats.core.messages import code_of
from support import invoke
from support.messages import refused, said
from support.plain_r import run_r

RIGHT = "f * side + f * x + flag + (1 | g)"
SCRIPT = f"""
library(emmeans)
d <- read.csv("d.csv")
fits <- list(
  y = lmerTest::lmer(y ~ {RIGHT}, d, weights = w),
  yes = lme4::glmer(yes ~ {RIGHT}, d, binomial, lme4::glmerControl("bobyqa", tolPwrss = 1e-12))
)
for (name in names(fits)) {{
  keep <- function(what, table) write.csv(table, paste0(name, what, ".csv"))
  grid <- ref_grid(fits[[name]], lmer.df = "satterthwaite")
  each <- list(emmeans(grid, ~f), emmeans(grid, ~ f | side), emmeans(grid, ~flag))
  stacked <- function(table, columns) {{
    do.call(rbind, lapply(each, function(own) {{
      found <- as.data.frame(table(own))
      unname(as.matrix(found[ncol(found) - columns]))
    }}))
  }}
  keep("-means", stacked(summary, 4:0))
  keep("-response", stacked(function(own) summary(own, type = "response"), c(4, 1, 0)))
  keep("-tukey", stacked(pairs, c(4:2, 0)))
  keep("-criteria", c(AIC(fits[[name]]), BIC(fits[[name]])))
  saveRDS(fits[[name]], paste0(name, ".rds"))
}}
"""


def unbalanced(seed, groups=20, n=300, slope_sd=0.0):
    random = np.random.default_rng(seed)
    g, x = random.integers(0, groups, n), random.normal(1, 1, n)
    f, side = random.choice(3, n, p=[0.5, 0.3, 0.2]), random.choice(2, n, p=[0.7, 0.3])
    level, slope = random.normal(0, [[0.8], [slope_sd]], (2, groups))[:, g]
    mean = level + (0.4 + slope) * (f - 1) + 0.5 * f * side + 0.3 * x - 0.5
    table = pd.DataFrame({"g": g, "x": x, "f": np.array([*"abc"])[f], "w": 1 + g % 3})
    table["side"], table["flag"] = np.array([*"lr"])[side], 1 * (random.random(n) < 0.2)
    return table.assign(y=mean + random.normal(size=n), yes=1 * (random.random(n) < expit(mean)))


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    folder = tmp_path_factory.mktemp("means")
    unbalanced(1).to_csv(folder / "d.csv")
    run_r(SCRIPT, folder)
    return folder


@pytest.mark.parametrize("name", ["y", "yes"])
def test_means_and_contrasts_are_those_of_emmeans_in_both_engines(r, name):
    result = ps.audit(r / f"{name}.rds", means=["f", "f | side", "flag"])
    assert result.check == "agree", result.reason

    def same(found, what, columns=slice(None), rows=slice(None)):
        expected = pd.read_csv(r / f"{name}-{what}.csv", index_col=0).to_numpy()[rows, columns]
        np.testing.assert_allclose(found.to_numpy(float)[rows], expected, rtol=2e-3, atol=2e-4)

    for own, estimate in (("_lme4", "estimate"), ("_statsmodels", "estimate_statsmodels")):
        figures = [estimate, *(f"{figure}{own}" for figure in ("se", "df", "ci_low", "ci_high"))]
        same(result.means[figures], "means")
        same(result.contrasts[figures[:3]], "tukey", slice(3))
    same(result.contrasts["p_tukey_lme4"], "tukey", 3)
    same(result.indices["value"][-2:], "criteria", 0)
    if name == "yes":
        same(result.means["response"], "response", 0)
    for _, own in result.contrasts.groupby(["factor", "by"], dropna=False):
        np.testing.assert_allclose(own["p_holm"], multipletests(own["p_value"], method="holm")[1])
    assert list(result.contrasts["contrast"][:3]) == ["a - b", "a - c", "b - c"]


def test_a_contrast_is_as_safe_as_the_coefficient_that_it_equals():
    result = ps.audit(unbalanced(2, slope_sd=1.5), "y ~ f + (1 | g)", means="f")
    contrasts, fixed = result.contrasts, result.fixed[1:]
    figures = ["se", "df", "p_value"]
    np.testing.assert_allclose(contrasts[figures][:2], fixed[figures], rtol=1e-6)
    assert set(contrasts["method"]) == {"clustered"}
    assert (contrasts["se"] > 1.2 * contrasts["se_lme4"]).all()
    assert said("audit-advice-slope", result.notes[0], term="(f | g)")


def test_a_fault_in_pythons_grid_is_caught(monkeypatch):
    honest = means.cell_rows

    def by_frequency(model, factors, weights):
        rows, estimable = honest(model, factors, weights)
        return rows * [1, 1, 1, 0.6], estimable

    monkeypatch.setattr(means, "cell_rows", by_frequency)
    result = ps.audit(unbalanced(3), "y ~ f + side + (1 | g)", means="f")
    assert result.disagree
    assert set(result.means["check"]) == {"disagree"}


def test_a_mean_that_rests_on_an_empty_cell_is_left_out_and_named():
    table = unbalanced(3).query("f != 'c' or side == 'l'")
    result = ps.audit(table, "y ~ f * side + (1 | g)", means="f")
    assert (result.check, list(result.means["level"])) == ("agree", ["a", "b"])
    assert list(result.contrasts["contrast"]) == ["a - b"]
    assert "audit-means-lost" in map(code_of, result.notes)


def test_means_do_not_depend_on_the_coding_and_stand_at_the_mean_offset(tmp_path):
    (table := unbalanced(3)).to_csv(tmp_path / "d.csv")
    plain = ps.audit(
        table.assign(y=table.y - table.w), "y ~ f * side + x + I(x^2) + (1 | g)", means="f"
    )
    formula = "y ~ 0 + C(f, sum) * ordered(side) + poly(x, 2) + offset(w) + (1 | g)"
    options = "--formula", formula, "--means", "f", "--out", tmp_path
    assert said("audit-note-contrasts", invoke("audit", tmp_path / "d.csv", *options).stdout)
    found = pd.read_csv(tmp_path / "means.csv")
    for figure in ("estimate", "ci_low"):
        np.testing.assert_allclose(found[figure], plain.means[figure] + table.w.mean(), rtol=1e-5)


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ("x", "audit-means-factor"),
        ("g", "audit-means-factor"),
        ("f |", "audit-means-factor"),
        ("f | f", "audit-means-twice"),
        ("factor(w)", "audit-means-shared"),
    ],
)
def test_means_that_the_model_cannot_give_are_refused(asked, code):
    with refused(code):
        ps.audit(unbalanced(3), "y ~ f + x + w:x + factor(w) + (1 | g)", means=asked)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_the_indices_and_the_means_find_the_truth(family):
    random, g = np.random.default_rng(5), np.arange(4000) % 200
    x, f = random.normal(1, 1, len(g)), random.random(len(g)) < 0.3
    level, slope = np.linalg.qr(random.normal(size=(200, 2)))[0].T * 200**0.5
    fixed = 1 + 0.3 * x - 0.5 * f
    added = 0.5 * (level - level.mean())[g] + 0.3 * (slope - slope.mean())[g] * x
    y, residual = {
        "gaussian": (fixed + added + random.normal(size=len(g)), 1),
        "binomial": (random.binomial(5, expit(fixed + added)), np.pi**2 / 3),
        "poisson": (n := random.poisson(np.exp(fixed + added)), np.log1p(1 / n.mean())),
    }[family]
    response = "cbind(y, 5 - y)" if family == "binomial" else "y"
    table = pd.DataFrame({"y": y, "x": x, "f": f, "g": g})
    result = ps.audit(table, f"{response} ~ x + f + (x | g)", family=family, means="f")
    assert result.check == "agree", result.reason
    a, b = fixed.var(), added.var()
    truth = [b / (b + residual), a / (a + b + residual), (a + b) / (a + b + residual)]
    np.testing.assert_allclose(result.indices["value"][:3], truth, atol=0.025)
    np.testing.assert_allclose(result.means["estimate"], [1.3, 0.8], atol=0.07)


def test_each_grouping_factor_has_its_part_of_the_icc():
    table = unbalanced(6).assign(h=np.arange(300) % 7)
    result = ps.audit(table, "I(y + h / 3) ~ x + (1 | g) + (1 | h)")
    variances = result.variances.set_index("group")["variance"]
    parts = result.indices.dropna(subset="group").set_index("group")["value"]
    assert parts.to_dict() == pytest.approx((variances / variances.sum())[:2].to_dict())
