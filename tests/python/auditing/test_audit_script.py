"""The audit of all the models of a script, a document or a saved list."""

import json
import time
from types import SimpleNamespace

import docx
import pandas as pd
import pytest
from click.testing import CliRunner

from probe_stats import Stopped, audit
from probe_stats.auditing.paper import catch, sources
from probe_stats.cli import cli
from support.messages import refused, said
from support.plain_r import run_r

TOOLS = """fit_one <- function(d) {
  lme4::lmer(Reaction ~ Days + (1 | Subject), d)
}
"""
ANALYSIS = """rm(list = ls()); install.packages("no.such.package")
setwd("C:\\\\Users\\\\ann\\\\paper"); library(no.such.package); library(lmerTest)
source("code/tools.R"); Filter <- function(...) stop("not R's own")
d <- read.csv("/Users/ann/paper/sleep.csv"); View(d); pdf("no/such/a.pdf"); plot(d$Days)
好 <- lmer(Reaction ~ Days + (Days | Subject), d, REML = FALSE)
null <- update(好, . ~ . - Days)
stunted <- lmerControl(optCtrl = list(maxeval = 3))
bad <- lme4::lmer(formula(好), d, REML = FALSE, control = stunted, start = c(0.1, 0, 0.01))
write.csv(anova(null, 好), "good.csv"); write.csv(anova(bad, null), "bad.csv")
fits <- list()
for (k in 1:2) {
  fits[[letters[k]]] <- fit_one(d[d$Days > k, ])
}
again <- lmer(Reaction ~ Days + (Days | Subject), d, REML = FALSE)
plain <- fit_one(d); other <- lme4::lmer(Reaction ~ log1p(Days) + (Days | Subject), d)
write.csv(anova(plain, lm(Reaction ~ Days, d)), "lm.csv"); anova(plain, other)
d$Reaction <- 0; rm(d)
nlme <- nlme::lme(distance ~ age, nlme::Orthodont, ~ 1 | Subject)
saveRDS(list(a = list(plain), b = bad, 3), "list.rds"); save(plain, k, file = "all.RData")
read.csv("missing.csv")
late <- fit_one(sleepstudy[-1, ])
"""
DOCUMENT = """---
params:
  days: 5
---
```{r setup, echo=FALSE}
d <- subset(lme4::sleepstudy, Days < params$days)
```
```{python}
import this
```
```{r, eval = FALSE}
stop("never run")
```
```{r}
#| eval: false
stop("never run")
```
```{r error=TRUE}
stop("allowed")
```
```{r}
for (i in 1:4) m <- lme4::lmer(Reaction + rnorm(90) ~ 1 + (1 | Subject), d)
file.create("waiting"); Sys.sleep(1e4)
```
"""
DROPPING = """library(lmerTest)
slopes <- Reaction ~ Days + (Days | Subject)
stunted <- lmerControl(optCtrl = list(maxeval = 3))
bad <- lme4::lmer(Reaction ~ Days + (1 | Subject), sleepstudy, REML = FALSE, control = stunted)
drop1(bad, test = "Chisq")
m <- lmer(Reaction ~ Days + (1 | Subject), sleepstudy[-1, ])
slope <- lmer(slopes, sleepstudy)
tests <- c(ranova(m)$LRT[2], rand(slope)$LRT[2])
by_ml <- lmer(slopes, sleepstudy[-1, ], REML = FALSE); anova(m, by_ml, refit = FALSE)
loglik <- function(fixed) logLik(nlme::lme(fixed, sleepstudy, ~ 1 | Subject, method = "ML"))
write.csv(c(2 * (loglik(Reaction ~ Days) - loglik(Reaction ~ 1)), tests), "expected.csv")
quit(save = "no")
"""
PRINTED = """model,term,b,SE,p,95% CI
好,Intercept,251.41***,6.63,< .001,"[237.5, 265.3]"
,Days,10.47,1.55,,"[7.52, 13.41]"
bad,Days,,6.51,,
nobody,Days,1,,,
"""


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    (folder / "code").mkdir()
    run_r('write.csv(lme4::sleepstudy, "sleep.csv")', folder)
    files = {"code/tools.R": TOOLS, "code/analysis.R": ANALYSIS, "printed.csv": PRINTED}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    flags = ["--allow-commands", "--reported", folder / "printed.csv", "--out", folder / "out"]
    done = CliRunner().invoke(cli, list(map(str, ["audit", folder / "code/analysis.R", *flags])))
    assert done.exit_code == 4, done.output
    found = json.loads((folder / "out" / "audit.json").read_text("utf-8"))
    models = {row["model"]: row for row in found["models"]}
    return SimpleNamespace(folder=folder, text=done.stdout, found=found, models=models)


def test_each_fit_is_one_row_with_its_place(paper):
    assert {name: row["place"] for name, row in paper.models.items()} == {
        "好": "analysis.R:5, analysis.R:14",
        "null": "analysis.R:6",
        "bad": "analysis.R:8",
        "fits$a": "analysis.R:12 > tools.R:2",
        "fits$b": "analysis.R:12 > tools.R:2",
        "plain": "analysis.R:15 > tools.R:2",
        "other": "analysis.R:15",
        "nlme": "analysis.R:18",
    }
    checks = {name: row["check"] for name, row in paper.models.items() if row["check"] != "agree"}
    assert checks == {"bad": "disagree", "nlme": "unchecked"}
    assert said("audit-saved-other", paper.models["nlme"]["reason"], kind='"lme"')


def test_the_failing_line_and_each_repair_are_named(paper):
    assert said("paper-failed", paper.found["stopped"], place="analysis.R:20")
    assert paper.text.split()[:5] == paper.found["stopped"].split()[:5]
    assert "missing.csv" in paper.found["stopped"]
    notes = "\n".join(paper.found["notes"])
    assert said("paper-no-install", notes)
    assert said("paper-not-compared", notes)
    assert said("paper-lacks", notes, names='"no.such.package"')
    assert said("paper-moved", notes, place="analysis.R:4", found='"../sleep.csv"')
    assert not [*paper.folder.rglob("Rplots*")]


def test_a_fit_that_stops_short_is_shown_beside_the_optimum(paper):
    good, bad = (pd.read_csv(paper.folder / f"{name}.csv").iloc[1] for name in ("good", "bad"))
    row = paper.models["bad"]
    assert row["short_of_optimum"] == pytest.approx(good["logLik"] - bad["logLik"], abs=1e-3)
    assert (row["changes"], paper.models["好"]["changes"]) == (["Days"], [])
    assert paper.models["plain"]["se_ratio"] > 1.5  # it lacks the slope
    assert said("paper-title-stored-of", paper.text, model="bad")
    sound, wrong, with_lm, apart = paper.found["comparisons"]
    assert (sound["check"], wrong["check"], wrong["changes"]) == ("agree", "disagree", True)
    assert wrong["chisq_stored"] == pytest.approx(bad["Chisq"])
    assert wrong["chisq"] == pytest.approx(good["Chisq"], abs=1e-3)
    expected = pd.read_csv(paper.folder / "lm.csv")["Chisq"][1]
    assert with_lm["chisq"] == pytest.approx(expected, abs=1e-3)
    assert said("audit-against-not-nested", apart["reason"])


def test_printed_numbers_are_held_against_the_new_fit(paper):
    rows = paper.found["reported"]
    others = {(r["model"], r["quantity"]): r["check"] for r in rows if r["check"] != "agree"}
    assert len(rows) == 11
    assert others == {
        ("好", "se"): "disagree",  # that of REML
        ("好", "ci_low"): "other-method",  # Wald's z
        ("好", "ci_high"): "other-method",
        ("bad", "se"): "stored",
        ("nobody", "estimate"): "unchecked",
    }


def test_the_report_has_the_same_tables_in_each_form_and_no_path(paper):
    out, short = paper.folder / "out", f"{paper.models['bad']['short_of_optimum']:.3f}"
    table = docx.Document(out / "report.docx").tables[0]
    assert [row.cells[0].text for row in table.rows[1:]] == list(paper.models)
    for name in ("report.html", "report.md"):
        text = (out / name).read_text("utf-8")
        assert short in text
        assert said("paper-failed", text)
        assert paper.folder.name not in text


def test_a_list_and_a_workspace_are_audited_likewise(paper):
    models = audit(paper.folder / "list.rds").models
    assert [*zip(models["model"], models["check"], strict=True)] == [
        ("a[[1]]", "agree"),
        ("b", "disagree"),
    ]
    assert [*audit(paper.folder / "all.RData").audits] == ["plain"]
    with refused("paper-against"):
        audit(paper.folder / "list.rds", against="Reaction ~ 1")


def test_the_smaller_fits_of_afex_and_drop1_change_no_conclusion(tmp_path):
    (tmp_path / "a.R").write_text(
        "m <- lme4::lmer(angle ~ recipe + temp + I(temp^2) + (1 | replicate), lme4::cake)\n"
        "m.matrix <- model.matrix(m)\n"
        "less <- lme4::lmer(angle ~ 0 + m.matrix[, -5L] + (1 | replicate), lme4::cake)\n"
        "drop1(m, ~ I(temp^2))\n"
    )
    result = audit(tmp_path / "a.R", allow_commands=True)
    assert all([*own.changes()] for own in result.audits.values())
    assert [*result.models["changes"].map(bool)] == [True, False, False]
    assert set(result.changes["model"]) == {"m"}


def test_drop1_and_ranova_are_held_against_the_optimum(tmp_path):
    (tmp_path / "a.R").write_text(DROPPING)
    result = audit(tmp_path / "a.R", allow_commands=True)
    assert (result.stopped, result.exit_status) == ("", 3)
    tests = result.comparisons
    assert tests[["smaller", "larger", "check"]].to_numpy().tolist() == [
        ["bad - Days", "bad", "disagree"],
        ["Reaction ~ Days", "m", "agree"],
        ["slope - Days in (Days | Subject)", "slope", "agree"],
        ["m", "by_ml", "disagree"],
    ]
    expected = pd.read_csv(tmp_path / "expected.csv")["x"]
    assert [*tests["chisq"][:3]] == pytest.approx([*expected], abs=1e-3)
    assert said("paper-anova-reml", tests["reason"][3])


def test_the_result_cannot_replace_a_file_that_was_given(tmp_path):
    (given := tmp_path / "reported.csv").write_text(PRINTED, "utf-8")
    flags = ["--reported", given, "--out", tmp_path]
    done = CliRunner().invoke(cli, list(map(str, ["audit", tmp_path / "a.rds", *flags])))
    assert said("file-would-replace", done.stderr, name="reported.csv")


@pytest.mark.parametrize(
    ("term", "estimate", "check", "status"),
    [("Days", "10.47", "agree", 0), ("Days", "10.74", "disagree", 3), ("Day", "1", "unchecked", 2)],
)
def test_the_verdict_covers_the_printed_numbers(paper, term, estimate, check, status):
    printed = pd.DataFrame({"term": [term], "b": [estimate]})
    result = audit(paper.folder / "sleep.csv", "Reaction ~ Days + (1 | Subject)", reported=printed)
    assert (result.check, result.exit_status) == (check, status)


def test_a_script_is_not_run_without_leave(tmp_path):
    (tmp_path / "a.R").write_text('file.create("ran")')
    with refused("paper-is-code", Stopped):
        audit(tmp_path / "a.R")
    assert not (tmp_path / "ran").exists()


def test_a_document_is_audited_up_to_its_time_limit_and_a_bootstrap_in_part(tmp_path, monkeypatch):
    clock = SimpleNamespace(
        sleep=time.sleep, monotonic=lambda: 1e6 * (tmp_path / "waiting").exists()
    )
    monkeypatch.setattr(sources, "time", clock)
    monkeypatch.setattr(sources, "MOST_REPEATS", 3)
    monkeypatch.setattr(catch, "FIRST_REPEATS", 2)
    (tmp_path / "a.qmd").write_text(DOCUMENT)
    result = audit(tmp_path / "a.qmd", allow_commands=True)
    assert said("paper-late", result.stopped, place="a.qmd:23")
    assert (result.check, [*result.models["check"]]) == ("unchecked", ["agree"] * 2)
    assert [own.n_rows for own in result.audits.values()] == [90, 90]
    assert said("paper-repeats", result.notes[0], place="a.qmd:22", n="4")


@pytest.mark.parametrize(
    ("script", "code"),
    [("x <- 1\nquit()\nstop()", "paper-quit"), ("x <- 1\ny <- (2 3)\nquit()", "paper-failed")],
)
def test_a_script_without_fits_is_refused_with_where_it_ended(tmp_path, script, code):
    (tmp_path / "a.R").write_text(script)
    with refused(code, place="a.R:2"):
        audit(tmp_path / "a.R", allow_commands=True)


def test_a_folder_far_above_the_script_is_not_named_in_a_note(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text("x\n1\n")
    (folder := tmp_path / "code" / "models").mkdir(parents=True)
    (folder / "a.R").write_text('setwd("/Users/ann/paper"); read.csv("d.csv")')
    with refused("paper-moved", found='"../.."'):
        audit(folder / "a.R", allow_commands=True)
