"""`probestats::audit()`, called in plain R."""

import json
import sys

import pandas as pd
import pytest

from probe_stats.core.resources import R_SOURCE
from support.messages import said
from support.plain_r import run_r
from support.warm import warm_python

START = f"""
source({json.dumps(str(R_SOURCE / "audit_command.R"))})
d <- setNames(lme4::sleepstudy, c("y", "天 数", "T"))
model <- lme4::lmer(y ~ `天 数` + (1 | T), d)
fault <- function(code) writeLines(tryCatch(code, error = conditionMessage), "fault.txt")
"""


def in_session(script, folder, python=None):
    run_r(f"python <- {json.dumps(python or warm_python())}{START}{script}", folder)


def test_a_model_in_the_session_is_audited_and_its_tables_come_back(tmp_path):
    script = """
    options(probestats.command = c(python, "-m", "probe_stats"))
    before <- Sys.getenv()
    smaller <- . ~ . - `天 数`
    both <- list(smaller, . ~ . - (1 | T))
    capture.output(result <- audit(model, both, kenward_roger = TRUE), file = "printed.txt")
    stopifnot(
      identical(Sys.getenv(), before),
      identical(result$check, "agree"),
      identical(result$fixed$term, names(lme4::fixef(model))),
      identical(result$variances$group[1], "T"),
      is.logical(result$checks$ok), all(result$checks$ok),
      is.character(result$notes),
      all.equal(result$residuals$residual, unname(residuals(model)), tolerance = 1e-5)
    )
    write.csv(result$fixed, "fixed.csv")
    expected <- anova(model, update(model, smaller))$Chisq[2]
    stopifnot(nrow(result$against) == 2)
    stopifnot(all.equal(result$against$chisq[1], expected, tolerance = 1e-6))
    counts <- lme4::glmer(incidence ~ period + (1 | herd), lme4::cbpp, poisson)
    counts@beta[2] <- 1
    z <- audit(counts, means = ~period)
    stopifnot(identical(z$contrasts$df_lme4, rep(Inf, 6)), is.logical(z$fixed$singular))
    stopifnot(is.logical(z$singular), length(z$notes) > 0)
    stopifnot(identical(z$check, "disagree"), is.null(z$against))
    stopifnot(identical(c(z$fixed$df_lme4, z$anova$den_df_lme4), rep(Inf, 5)))
    fault(audit(update(model, REML = FALSE), kenward_roger = TRUE))
    """
    in_session(script, tmp_path)
    assert "`天 数`" in (tmp_path / "printed.txt").read_text("utf-8")
    # The design is balanced, so the slope has 180 - 18 - 1 df.
    assert pd.read_csv(tmp_path / "fixed.csv")["df_kr"][1] == pytest.approx(161)
    assert said("audit-kr-needs-reml", (tmp_path / "fault.txt").read_text("utf-8"))


def test_a_list_gives_a_row_and_an_audit_for_each_fit(tmp_path):
    script = """
    fits <- list(all = model, flat = update(model, . ~ 1 + (1 | T)))
    printed <- data.frame(model = "flat", term = "Intercept", estimate = c("298.5", "289.5"))
    result <- audit(fits, reported = printed, command = c(python, "-m", "probe_stats"))
    stopifnot(
      identical(result$models$model, names(fits)),
      identical(result$models$check, c("agree", "agree")),
      identical(c(result$reported$check, result$check), c("agree", "disagree", "disagree")),
      all.equal(result$audits$flat$fixed$estimate, mean(d$y))
    )
    """
    in_session(script, tmp_path)


def test_a_formula_reaches_the_command_as_one_argument_unchanged(tmp_path):
    (tmp_path / "my echo.py").write_text(
        "import sys; print(sys.argv[-1], file=sys.stderr); sys.exit(2)"
    )
    against = """y ~ `天 数` + I(a$b == "it's") + I(x > 1) + (1 | T)"""
    script = f'fault(audit(model, against = {against}, command = c(python, "my echo.py")))'
    in_session(script, tmp_path, sys.executable)
    assert (tmp_path / "fault.txt").read_text("utf-8").splitlines()[-1] == f"--against={against}"


def test_without_the_command_a_python_is_tried_and_then_the_user_is_told_what_to_install(tmp_path):
    script = """
    programs <- c(python3 = python)
    Sys.which <- function(names) ifelse(names %in% names(programs), programs[names], "")
    stopifnot(identical(audit_find_command(NULL), c(python, "-m", "probe_stats")))
    programs <- c(python3 = unname(base::Sys.which("false")))
    fault(audit(model))
    """
    in_session(script, tmp_path)
    assert "pip install" in (tmp_path / "fault.txt").read_text("utf-8")
