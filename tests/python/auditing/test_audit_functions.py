"""A formula's functions, from a table and in a saved fit, against plain R."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from probe_stats.auditing.api import audit
from probe_stats.auditing.design import build_design
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.saved import read_saved
from probe_stats.core.r.bridge import RSession
from support.messages import refused
from support.plain_r import run_r

TERMS = [
    *(f"ns(x, {df}{more})" for df in range(2, 8) for more in ("", ", intercept = TRUE")),
    *("ns(x)", "splines::ns(x, df = 3) * a", "ns(log(x), knots = c(0.5, -0.2))", "ns(k, 3)"),
    *("ns(tied, 4)", "bs(tied, 6)", "ns(x, 3, Boundary.knots = c(0.5, 2))", "ns(k, knots = 2:4)"),
    *("bs(x)", "bs(x, 6)", "splines::bs(x, knots = 1, degree = 1)", "bs(x, degree = 1)"),
    *("bs(x, 5, degree = 2, intercept = TRUE)", "bs(x, knots = 1, Boundary.knots = c(3, 0.4))"),
    *("as.numeric(a)", "as.numeric(flag)", "as.numeric(factor(flag))", "as.numeric(x > 1)"),
    *("as.numeric(factor(k))", "as.numeric(x)", "as.numeric(interaction(a, k))"),
    *("cut(x, 3)", "cut(k, 3)", "cut(k, 3, right = FALSE)", "cut(x * 10000, 4)"),
    *("cut(x + 5000, 3)", "cut(x, c(-Inf, 1, Inf))", "cut(x, c(0, 0.12345, 1, Inf), dig.lab = 4)"),
    *("cut(k, c(0, 3, 9), include.lowest = TRUE)", "cut(k, 3, labels = FALSE)"),
    "cut(k, c(0, 3, 9), right = FALSE, include.lowest = TRUE)",
    'cut(k, 3, c("low", "mid", "high"), ordered_result = TRUE)',
    'relevel(cut(k, c(-1, 3, 9)), "(3,9]")',
    *("interaction(a, flag)", "interaction(flag, k > 4, a, drop = TRUE)"),
    *(
        f"C(a, {p}{c})"
        for c in ("sum", "helmert", "treatment", "poly", "SAS")
        for p in ("", "contr.")
    ),
    *("C(k, sum) * flag", "0 + C(a, sum)", "C(ordered(a), treatment)"),
    *('I(a == "q")', 'I(k * (k != "5"))', 'I(interaction(a, flag) == "p.TRUE")', "I(flag * x)"),
]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """A table with gaps, and beside it lme4's matrix for each of the terms."""
    folder, random, n = tmp_path_factory.mktemp("functions"), np.random.default_rng(2), 240
    frame = pd.DataFrame({"x": random.lognormal(0, 0.6, n), "g": np.arange(n) % 12})
    frame["y"] = random.normal(size=n) + random.normal(size=12)[frame.g]
    frame["tied"] = (frame.x - 0.9).clip(0)
    for name, levels in {"a": [*"pqr"], "k": range(10), "flag": ["TRUE", "FALSE"]}.items():
        frame[name] = random.choice(levels, n)
    for step, name in enumerate(["y", "x", "a", "flag", "k"]):
        frame[name] = frame[name].mask(frame.index % 31 == step)
    frame.to_csv(folder / "d.csv", index=False, na_rep="NA")
    lines = [
        f'write.csv(lme4::lFormula(y ~ {term} + (1 | g), d)$X, "{number}.csv", row.names = FALSE)'
        for number, term in enumerate(TERMS)
    ]
    run_r(
        "\n".join(['library(splines); d <- read.csv("d.csv"); d$a <- factor(d$a)', *lines]), folder
    )
    return folder / "d.csv"


def design_of(data, term, **options):
    formula = read_formula(f"y ~ {term} + (1 | g)")
    return build_design(read_model(data, formula, options.get("factors", ()), True))


@pytest.mark.parametrize("term", TERMS)
def test_a_function_gives_the_columns_that_r_gives(table, term):
    design, expected = design_of(table, term), pd.read_csv(table.with_stem(str(TERMS.index(term))))
    assert list(design.terms) == list(expected)
    np.testing.assert_allclose(design.x, expected, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize(
    ("right", "groups"),
    [
        ("ns(x, 3) + splines::bs(k, 4) + as.numeric(flag) + (1 | factor(g))", {"factor(g)": 12}),
        (
            "C(a, sum) + cut(x, c(-Inf, 1, Inf)) + (1 | interaction(g, a))",
            {"interaction(g, a)": 36},
        ),
        ('cut(x, 2, c("低", "高")) + interaction(a, flag) + us(1 | g)', {"g": 12}),
        ('relevel(cut(k, c(-1, 3, 9)), "(3,9]") + as.numeric(a) + diag(x | g)', {"g": 12}),
        ("x + (C(flag, sum) | g)", {"g": 12}),
        ("x * k + offset(x * k) + (1 | g)", {"g": 12}),
        ("1 | g", {"g": 12}),
    ],
)
def test_both_engines_read_the_functions_alike(table, right, groups):
    result = audit(table, f"y ~ {right}")
    assert (result.check, result.n_groups) == ("agree", groups)


@pytest.mark.parametrize(
    ("term", "code"),
    [
        ("ns(x, knots = 99)", "formula-cannot-compute"),
        ("bs(tied > 1, 5)", "formula-cannot-compute"),
        ("ns(tied > 1, 3)", "formula-cannot-compute"),
        ("ns(x, Boundary.knots = 1)", "formula-cannot-compute"),
        ("cut(x, c(1, 1))", "formula-cannot-compute"),
        ('cut(x, 3, c("a", "b"))', "formula-cannot-compute"),
        ("poly(k, 12)", "formula-cannot-compute"),
        ("cut(k, c(0, 5, 9))", "formula-undefined"),
        ("factor(log(k))", "formula-undefined"),
        ("C(cut(k, c(-1, 4, 9, 20)), sum)", "formula-contrasts-lost"),
        ('I(x * (a == "P"))', "formula-no-level"),
        ('relevel(a, "z")', "formula-no-level"),
        ("I(a + 1)", "formula-labels"),
        ("I(a == 1)", "formula-labels"),
        ("factor(pi)", "formula-no-column"),
    ],
)
def test_a_function_that_cannot_be_computed_is_refused_with_its_cause(table, term, code):
    with refused(code):
        design_of(table, term)


def test_r_is_sent_no_name_and_no_label(table, monkeypatch):
    sent, honest = [], RSession.submit

    def recorded(self, function, /, **arguments):
        sent.append(repr(arguments))
        return honest(self, function, **arguments)

    monkeypatch.setattr(RSession, "submit", recorded)
    frame = pd.read_csv(table).replace({"a": {"p": "密p", "q": "密q"}}).add_prefix("密")
    result = audit(
        frame,
        'cbind(密 = 密k, 9 - 密k) ~ relevel(密a, "密q")'
        ' + cut(密x, 2, c("密低", "密高")) + (1 | 密g)',
        family="binomial",
    )
    assert result.fixed["term"][1] == 'relevel(密a, "密q")r'
    assert "cut(" in "".join(sent) and "密" not in "".join(sent)


def test_an_interaction_of_many_levels_has_only_the_combinations_that_occur():
    g = np.arange(800) // 2
    frame = pd.DataFrame({"y": np.sin(range(800)), "g": g, "h": 400 - g})
    model = read_model(frame, read_formula("y ~ (1 | interaction(g, h))"), (), True)
    *_, cells = model.columns.values()
    assert len(cells.levels) == 400
    assert [cells.levels[code] for code in cells.codes] == [f"{n}.{400 - n}" for n in g]


def with_column(values):
    return pd.DataFrame({"y": range(12), "g": [*"abc"] * 4, "day": [*values] * 3})


def test_as_numeric_reads_the_numbers_in_a_dataframes_text():
    design = design_of(with_column(["10", "2", "35", "4"]), "as.numeric(day)")
    assert list(design.x[:4, 1]) == [10, 2, 35, 4]


@pytest.mark.parametrize("term", ["poly(day, 2)", "ns(day, 2)", "as.numeric(day)"])
def test_an_empty_column_is_named_whatever_its_function(term):
    with refused("audit-few-rows", n="0"):
        design_of(with_column([np.nan] * 4), term)


def test_combinations_that_r_would_merge_are_refused():
    frame = with_column(["a.b", "a", "c", "c"]).assign(h=["c", "b.c", "c", "d"] * 3)
    with refused("formula-interaction-twins"):
        design_of(frame, "interaction(day, h)")


DAYS = [datetime(2024, 1, 2), datetime(2024, 3, 1), None, datetime(2023, 12, 25)]


STYLES = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d-%b-%y", "%B %d, %Y"]
STYLES += ["%Y年%m月%d日", "%d%b%Y", "%b. %dth, %Y", "%Y-%m-%dT08:00+08:00"]


@pytest.mark.parametrize("style", [*STYLES, "frame", "xlsx"])
def test_a_date_is_a_number_or_a_factor_only_when_the_formula_says_which(style, tmp_path):
    data = with_column([day and day.strftime(style) for day in DAYS] if "%" in style else DAYS)
    if style == "xlsx":
        data.to_excel(data := tmp_path / "d.xlsx", index=False)
    for term in ("day", "scale(day)", "factor(day) + day"):
        with refused("formula-date", column="day"):
            design_of(data, term)
    # R's as.numeric(as.Date(c("2024-01-02", "2024-03-01", "2023-12-25")))
    assert list(design_of(data, "as.numeric(day)").x[:3, 1]) == [19724, 19783, 19716]
    assert design_of(data, "factor(day)").x.shape == (9, 3)
    assert design_of(data, "day", factors=["day"]).x.shape == (9, 3)
    assert design_of(data, "(1 | day)").blocks[0].n_levels == 3


@pytest.mark.parametrize(
    ("cells", "code", "cell"),
    [
        (["01/02/2024", "03/04/2024", "05/05/2024", ""], "formula-date-order", "01/02/2024"),
        (["2024-01-02", "2024-02-30", "2024-01-04", ""], "formula-date-bad", "2024-02-30"),
        (["2024-01-02", "2024-01-03", "soon", "2024-01-04"], "formula-date-bad", "soon"),
        (["13/01/2024", "01/13/2024", "14/01/2024", ""], "formula-date-bad", "01/13/2024"),
    ],
)
def test_a_date_is_never_guessed(cells, code, cell):
    with refused(code, cell=f'"{cell}"'):
        design_of(with_column(cells), "as.numeric(day)")


def test_a_year_of_two_digits_is_read_as_r_reads_it_and_a_time_is_part_of_a_day():
    cells = ["1/13/70", "1/1/69 6:00 PM", "1/1/68", "1/2/70 12:00"]
    assert list(design_of(with_column(cells), "as.numeric(day)").x[:4, 1]) == [
        12,
        -364.25,
        35794,
        1.5,
    ]


SAVED = [
    "log1p(Reaction) %% 100 ~ twice(Days) + stats::qlogis(0.05 + Days / 10) + (1 | Subject)",
    "d$Reaction ~ d$Days + d$m[, 2] + (1 | d$Subject)",
    'Reaction ~ Days %% 2 + (!late) + ifelse(Days > 6, "a\\"b", "c\\\\") + (1 | Subject)',
    "Reaction ~ m + poly(Days, 2L, raw = T) + offset(twice(Days) + 1) + (twice(Days) | Subject)",
    'Reaction ~ splines::ns(Days, quantile(1:3, 0.5)) + (dummy(late, "TRUE") | Subject)',
    "Reaction ~ C(f, sum) + sapply(Days, function(v) v^2) + (1 | Subject) + (1 | date)",
    'Reaction ~ exp(as.numeric(Days > 4)) + relevel(cut(Days, c(-1, 2, 9)), "(2,9]") + (1 | pair)',
    "Reaction ~ (Days > 4) + (1 | Subject)",
    "Reaction ~ date + (1 | Subject)",
    "Reaction ~ . - Subject - m - date - pair + (1 | Subject)",
    "Reaction ~ 1 | Subject",
    "Reaction ~ Days + us(Days | Subject)",
    "Reaction ~ Days + diag(Days | Subject) + (1 | f)",
    "Reaction ~ Days + (1 | f) + diag(Days | Subject)",
    "Reaction ~ Days + diag(Days | pair / Subject)",
]
SCRIPT = """
library(lme4)
set.seed(1)
d <- transform(sleepstudy, late = Days > 4, f = gl(3, 1, 180), date = as.Date("2024-01-01") + Days)
d$m <- cbind(u = rnorm(180), v = rnorm(180))
d$pair <- gl(9, 20)
twice <- function(x) 2 * x
keep <- function(name, formula) {
  fit <- try(lmer(formula, d, control = lmerControl("bobyqa")))
  if (!isS4(fit)) return(stopifnot(packageVersion("lme4") < "2.0"))
  saveRDS(fit, paste0(name, ".rds"))
  write.csv(data.frame(term = names(fixef(fit)), estimate = fixef(fit)), paste0(name, ".csv"))
}
"""


@pytest.fixture(scope="module")
def fits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fits")
    run_r(SCRIPT + "\n".join(f"keep({n}, {f})" for n, f in enumerate(SAVED)), folder)

    def path_of(formula):
        if not (path := folder / f"{SAVED.index(formula)}.rds").exists():
            pytest.skip("needs lme4 2.0")
        return path

    return path_of


@pytest.mark.parametrize("formula", SAVED)
def test_a_saved_fit_may_use_any_function_and_keeps_its_names(fits, formula):
    result, expected = audit(fits(formula)), pd.read_csv(fits(formula).with_suffix(".csv"))
    assert result.check == "agree", result.reason
    assert len(result.stored_checks) and result.stored_checks["ok"].all()
    assert list(result.fixed["term"]) == list(expected["term"])
    np.testing.assert_allclose(result.fixed["estimate"], expected["estimate"], rtol=1e-4)


def test_a_second_formula_may_name_any_variable_of_the_saved_fit(fits):
    content = fits(SAVED[1]).read_bytes()
    model, saved = read_saved(content, "m.rds", ["d$Reaction~d$m[,2]+I(d$Days^2)"])
    design = build_design(replace(model, formula=saved.also[0]))
    assert design.terms == ("(Intercept)", "d$m[, 2]", "I(d$Days^2)")
    assert list(design.x[:4, 2]) == [0, 1, 4, 9]
    with refused("formula-function", name='"twice"'):
        read_saved(content, "m.rds", ["d$Reaction ~ twice(d$Days)"])
