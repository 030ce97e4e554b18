"""The audit of lme4 2.0's covariance structures: diag(), cs() and ar1()."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import probe_stats as ps
from probe_stats.auditing import against, comparison
from probe_stats.auditing.design import build_design
from probe_stats.auditing.engines import linear
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.structures import Structure
from probe_stats.core.messages import code_of
from probe_stats.core.r.bridge import RSession, r_session
from probe_stats.core.r.install import is_before
from support.messages import refused, said
from support.mixed_models import awkward_structure, repeated_measures, structured_covariance
from support.plain_r import run_r

TABLE = repeated_measures(1, structured_covariance("ar1", [1, 1.3, 1.5, 1.2], 0.4), 24, 2)
TABLE["h"] = np.arange(len(TABLE)) % 5
AR1 = "y ~ x + arm + ar1(0 + t | g)"
LINEAR = [
    AR1,
    "y ~ x + (1 | h) + ar1(0 + t | g, hom = FALSE)",
    "y ~ x + cs(0 + t | g)",
    "y ~ x + cs(0 + t | g, hom = TRUE)",
    "I(y + x * sin(g)) ~ x + cs(x | g)",
    "y ~ x + diag(0 + t | g)",
    "y ~ x + diag(x | g, hom = TRUE)",
]
SCRIPT = f"""
library(lmerTest)
d <- read.csv("d.csv")
keep <- function(name, fit, table = coef(summary(fit))) {{
  write.csv(cbind(table, loglik = c(logLik(fit))), paste0(name, ".csv"))
  write.csv(VarCorr(fit)[[1]][, ], paste0(name, "-covariance.csv"), row.names = FALSE)
  saveRDS(fit, paste0(name, ".rds"))
}}
tight <- lmerControl("bobyqa", optCtrl = list(rhoend = 1e-9))
{"; ".join(f"keep({n}, lmer({formula}, d, control = tight))" for n, formula in enumerate(LINEAR))}
m <- glmer(count ~ x + t + arm + ar1(0 + t | g), d, poisson, glmerControl(tolPwrss = 1e-12))
se <- sqrt(diag(solve(m@optinfo$derivs$Hessian / 2)))[-(1:2)]
keep("glmm", m, cbind(Estimate = fixef(m), `Std. Error` = se))
saveRDS(lme4::lmer({AR1}, d, control = lmerControl(optCtrl = list(maxeval = 4))), "stopped.rds")
changed <- lme4::lmer({AR1}, d)
changed@frame$y[1] <- 9
saveRDS(changed, "changed.rds")
"""


@pytest.fixture(scope="module")
def new_lme4():
    if is_before(r_session().versions()["lme4"], "2.0-6"):
        pytest.skip("needs lme4 2.0-6")


@pytest.fixture(scope="module")
def r(new_lme4, tmp_path_factory):
    folder = tmp_path_factory.mktemp("structures")
    TABLE.to_csv(folder / "d.csv")
    run_r(SCRIPT, folder)
    return folder


@given(st.sampled_from(["cs", "ar1"]), st.integers(2, 6), st.integers(0, 99))
def test_any_parameters_give_a_covariance_of_the_structure_and_its_slopes(kind, k, seed):
    place = np.random.default_rng(seed).normal(0, 2, k + 1)
    term = replace(Structure(kind, hom=False).of(np.ones((1, k))), place=place)
    covariance = term.covariance()
    sds = np.sqrt(covariance.diagonal())
    rho = covariance[0, 1] / sds[0] / sds[1]
    np.testing.assert_allclose(covariance, structured_covariance(kind, sds, rho), atol=1e-10)
    for step, slope in zip(1e-6 * np.eye(k + 1), term.slopes(), strict=True):
        up, down = (replace(term, place=place + s).factor() for s in (step, -step))
        np.testing.assert_allclose(slope, (up - down) / 2e-6, atol=1e-6)


@pytest.mark.parametrize("name", [*range(len(LINEAR)), "glmm"])
def test_both_engines_give_what_lmertest_prints(r, name):
    result, expected = ps.audit(r / f"{name}.rds"), pd.read_csv(r / f"{name}.csv")
    assert result.check == "agree", result.reason
    assert len(result.stored_checks) and result.stored_checks["ok"].all()
    assert result.loglik_statsmodels == pytest.approx(expected["loglik"][0], abs=1e-4)
    for column, theirs in {"estimate": "Estimate", "se": "Std. Error", "df": "df"}.items():
        for suffix in (
            ("_lme4" * (column != "estimate"), "_statsmodels") if theirs in expected else ()
        ):
            found = result.fixed[column + suffix]
            np.testing.assert_allclose(found, expected[theirs], rtol=2e-3, atol=1e-4)
    covariance = pd.read_csv(r / f"{name}-covariance.csv")
    variances = result.variances["variance_statsmodels"].dropna()[: len(covariance)]
    np.testing.assert_allclose(variances, np.diag(covariance), rtol=2e-3, atol=1e-5)


@pytest.mark.parametrize(
    ("term", "sds", "rho", "repeats"),
    [
        ("ar1(0 + t | g)", [2] * 6, 0.7, 1),
        ("ar1(0 + t | g, hom = FALSE)", [1, 2, 3], -0.95, 2),
        ("cs(0 + t | g)", [1, 2, 3], -0.3, 2),
    ],
)
def test_a_known_truth_is_found(new_lme4, term, sds, rho, repeats):
    covariance = structured_covariance(term.partition("(")[0], sds, rho)
    result = ps.audit(repeated_measures(2, covariance, 700, repeats), f"y ~ x + {term}")
    assert result.check == "agree", result.reason
    np.testing.assert_allclose(result.variances["sd"].dropna(), [*sds, 1], rtol=0.1)
    assert result.variances["correlation"].dropna().tolist() == [pytest.approx(rho, abs=0.05)]
    assert abs(result.fixed["estimate"][1] - 0.5) < 3 * result.fixed["se"][1]


def test_the_engines_agree_where_parameters_reach_their_limits(new_lme4):
    drawn = map(awkward_structure, range(5, 10))
    results = [ps.audit(frame, formula, ml=ml) for frame, formula, ml in drawn]
    assert {result.check for result in results} == {"agree"}
    assert sum(result.singular for result in results) >= 2


def test_what_the_data_cannot_show_is_never_called_agreement(new_lme4):
    result = ps.audit(TABLE[::2], "y ~ x + cs(0 + t | g, hom = TRUE)")
    assert (result.check, code_of(result.reason)) == ("unchecked", "audit-confounded-residual")
    frame, formula, ml = awkward_structure(53)
    result = ps.audit(frame, formula, ml=ml)
    assert (result.check, code_of(result.reason)) == ("unchecked", "audit-no-residual")
    assert "agree" not in result.text() + result.to_json()


@pytest.mark.parametrize(
    ("name", "code"), [("stopped", "audit-saved-short"), ("changed", "audit-saved-wrong")]
)
def test_a_stopped_or_changed_fit_disagrees(r, name, code):
    result = ps.audit(r / f"{name}.rds")
    assert result.disagree and said(code, result.reason)


@pytest.mark.parametrize("fault", ["row", "optimiser", "structure", "order"])
def test_a_fault_planted_in_the_second_engine_is_caught(new_lme4, monkeypatch, fault):
    honest = comparison.second_engine

    def with_fault(design):
        (block,) = design.blocks
        if fault == "row":
            design = replace(design, y=np.append(design.y[:-1], 0))
        elif fault == "structure":
            block = replace(block, structured=Structure("cs", hom=True).of(block.values))
        elif fault == "order":
            block = replace(block, values=block.values[:, [1, 0, 2, 3]])
        return honest(replace(design, blocks=(block,)))

    monkeypatch.setattr(comparison, "second_engine", with_fault)
    if fault == "optimiser":
        monkeypatch.setattr(linear, "optimum", lambda deviance, starts, rows: starts[0])
    assert ps.audit(TABLE, AR1).disagree


def nesting(first, other):
    model = read_model(TABLE, read_formula(f"y ~ x + {first}"), (), True)
    rival = replace(model, formula=read_formula(f"y ~ x + {other}", mixed=False))
    return against.nest(model, build_design(model), rival)


@pytest.mark.parametrize(
    ("larger", "smaller", "df", "boundary"),
    [
        ("ar1(0 + t | g)", "1", 2, True),
        ("ar1(0 + t | g)", "(1 | g)", 1, True),
        ("ar1(0 + t | g)", "diag(0 + t | g, hom = TRUE)", 1, False),
        ("ar1(0 + t | g) + (x | g)", "ar1(0 + t | g) + (1 | g)", 2, True),
        ("ar1(0 + t | g, hom = FALSE)", "ar1(0 + t | g)", 3, False),
        ("cs(0 + t | g)", "diag(0 + t | g)", 1, False),
        ("(0 + t | g)", "cs(0 + t | g)", 5, False),
        ("(x | g)", "(x || g)", 1, False),
    ],
)
def test_a_likelihood_ratio_test_counts_a_structures_parameters(larger, smaller, df, boundary):
    found = nesting(larger, smaller)
    assert (found.df, found.tests_variances) == (df, boundary)


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ("cs(0 + t | g)", "ar1(0 + t | g)"),
        ("ar1(0 + t | g, hom = FALSE)", "cs(0 + t | g, hom = TRUE)"),
        ("ar1(0 + t | g)", "cs(0 + t | g, hom = TRUE)"),
        ("ar1(0 + t | g) + (x | g)", "diag(0 + t | g)"),
    ],
)
def test_different_structures_are_not_nested(first, other):
    with refused("audit-against-not-nested"):
        nesting(first, other)


def test_kenward_roger_is_refused():
    with refused("audit-kr-structure"):
        ps.audit(TABLE, AR1, kenward_roger=True)


@pytest.mark.parametrize("old", ["1.1-35", "2.0-1"])
def test_an_old_lme4_is_named(monkeypatch, old):
    honest = RSession.versions
    monkeypatch.setattr(RSession, "versions", lambda *given: honest(*given) | {"lme4": old})
    for formula in (AR1, "y ~ diag(x | g)"):
        with refused("audit-old-lme4", version=old):
            ps.audit(TABLE, formula)
