"""What `audit` reads from a table or a saved fit, before either engine fits anything."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from probe_stats.auditing.design import build_design
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.saved import read_saved
from probe_stats.auditing.model.variables import Family
from support.messages import refused, said
from support.plain_r import run_r

SCRIPT = """
library(lme4)
keep <- function(name, fit) {
  saveRDS(fit, paste0(name, ".rds"))
  write.csv(cbind(coef(summary(fit)), loglik = c(logLik(fit))), paste0(name, ".csv"))
}
d <- transform(cbpp, ill = factor(incidence > 0, labels = c("no", "yes")), x = seq(56) / 56)
write.csv(d, "d.csv")
counts <- cbind(incidence, size - incidence) ~ period + (1 | herd)
for (n in c(0, 1, 7)) keep(paste0("nodes", n), glmer(counts, d, binomial, nAGQ = n))
keep("shares", glmer(incidence / size ~ x + (1 | herd), d, binomial("probit"), weights = size))
keep("factor", glmer(ill ~ x + (1 | herd), d, binomial))
keep("rates", glmer(incidence ~ x + (1 | herd), d, poisson, offset = log(size)))
keep("nb", nb <- glmer.nb(incidence ~ period + (1 | herd), d))
writeLines(format(getME(nb, "glmer.nb.theta"), digits = 15), "size.txt")
keep("gamma", glmer(size ~ 1 + (1 | herd), d, Gamma("log")))
keep("root", glmer(size ~ 1 + (1 | herd), d, poisson("sqrt")))
start <- c(Asym = 200, xmid = 725, scal = 350)
growth <- circumference ~ SSlogis(age, Asym, xmid, scal) ~ Asym | Tree
saveRDS(do.call(nlmer, list(growth, Orange, start = start)), "curve.rds")
"""


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    run_r(SCRIPT, folder := tmp_path_factory.mktemp("inputs"))
    return folder


def saved(folder, name, *also):
    content = (folder / f"{name}.rds").read_bytes()
    return read_saved(content, name, also)


def response(model):
    return model.columns[model.formula.response]


@pytest.mark.parametrize(
    ("name", "family"),
    [
        *((f"nodes{n}", Family("binomial", "logit", nodes=n)) for n in (0, 1, 7)),
        ("shares", Family("binomial", "probit")),
        ("rates", Family("poisson", "log")),
        ("nb", Family("negative binomial", "log")),
    ],
)
def test_a_saved_glmm_has_its_family_and_the_figures_of_its_summary(r, name, family):
    (model, stored), summary = saved(r, name), pd.read_csv(r / f"{name}.csv")
    size = pytest.approx(float((r / "size.txt").read_text())) if name == "nb" else None
    assert (model.family, model.reml) == (replace(family, size=size), False)
    assert (stored.figures.sigma, len(stored.theta)) == (1, 1)
    np.testing.assert_allclose(stored.figures.estimate, summary["Estimate"])
    np.testing.assert_allclose(stored.figures.se, summary["Std. Error"])
    np.testing.assert_allclose(stored.figures.loglik, summary["loglik"])


def test_a_saved_glmm_has_its_response_weights_and_offset_as_given(r):
    d = pd.read_csv(r / "d.csv")
    counts, shares, factor, rates = (
        saved(r, n)[0] for n in ("nodes1", "shares", "factor", "rates")
    )
    np.testing.assert_equal(response(counts).values, np.c_[d.incidence, d["size"] - d.incidence])
    assert counts.weights is None
    np.testing.assert_equal(shares.weights, d["size"].to_numpy())
    np.testing.assert_allclose(response(shares).values, d.incidence / d["size"])
    assert [response(factor).levels[code] for code in response(factor).codes] == list(d.ill)
    np.testing.assert_allclose(rates.offset, np.log(d["size"]))


@pytest.mark.parametrize(
    ("name", "code", "values"),
    [
        ("gamma", "formula-saved-family", {"family": '"Gamma"'}),
        ("root", "formula-saved-family", {"link": '"sqrt"'}),
        ("curve", "formula-saved-nonlinear", {}),
    ],
)
def test_other_families_links_and_nonlinear_fits_are_refused(r, name, code, values):
    with refused(code, **values):
        saved(r, name)


def test_a_second_formula_may_compute_with_what_the_saved_fit_holds(r):
    model, _ = saved(r, "rates", also := "incidence ~ x + I(x^2)")
    design = build_design(replace(model, formula=read_formula(also, mixed=False)))
    np.testing.assert_allclose(design.x[:, 2], (np.arange(1, 57) / 56) ** 2)
    with refused("audit-saved-lacks", part='"period"'):
        saved(r, "rates", "incidence ~ x + factor(period) + (1 | herd)")


TABLE = pd.DataFrame(
    {
        "hits": [1, 2, 0, 3, 1, 2],
        "n": [4, 5, 6, 7, 8, 9],
        "w": [1, None, 2, 3, 4, 5],
        "x": [1, 2, 3, None, 5, 7],
        "g": [*"aabbcc"],
    }
)


def test_a_missing_weight_or_a_gap_in_the_second_formula_makes_a_row_incomplete():
    first = read_formula("cbind(hits, n - hits) ~ 1 + (1 | g)")
    also = read_formula("cbind(hits, n - hits) ~ x", mixed=False)
    model = read_model(TABLE, first, (), False, weights="W", also=[also])
    assert list(model.weights) == [1, 2, 4, 5]
    assert response(model).values.tolist() == [[1, 3], [0, 6], [1, 7], [2, 7]]
    assert list(model.columns[also.predictors[0]].values) == [1, 3, 5, 7]


def test_weights_keep_to_their_rows_when_poly_drops_some():
    model = read_model(TABLE, read_formula("hits ~ poly(x, 2) + (1 | g)"), (), True, weights="n")
    assert list(model.weights) == [4, 5, 6, 8, 9]
    assert said("audit-rows-lost", model.notes[0], lost="1", total="6", columns='"x"')


@pytest.mark.parametrize(
    ("column", "code", "named"),
    [
        ("hits", "formula-weight", "row 2"),
        ("g", "table-not-a-number", '"a"'),
        ("v", "table-no-named-column", '"v"'),
    ],
)
def test_bad_weights_are_refused(column, code, named):
    with refused(code) as caught:
        read_model(TABLE, read_formula("n ~ 1 + (1 | g)"), (), True, weights=column)
    assert named in str(caught.value)
