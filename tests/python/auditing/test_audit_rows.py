"""Selecting rows, and the formulas, names and saved fits that people really have."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.auditing.design import build_design
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from support import invoke
from support.messages import refused, said
from support.plain_r import run_r

FIELD = Path(__file__).parents[2] / "cases" / "field"
TABLE = pd.DataFrame(np.random.default_rng(1).normal(2, 1, (48, 2)), columns=["y", "x"]).assign(
    f=[*"bca"] * 16, k=[3, 1, 2, 1, 3, 2, 2, None] * 6, g=np.arange(48) // 8
)
CONDITIONS = [
    'f != "a" & x > 1',
    'f == "a" | k >= 2 & !g %in% 1:2',
    '!(f %in% c("a", "c")) | is.na(k)',
    "!k == 2",
    "abs(y - mean(y)) < 1.5 * sd(y)",
    "k > median(k, na.rm = TRUE) - 1",
]
VARIABLES = [
    'factor(f, levels = c("c", "a", "b"))',
    'factor(k, c(3, 1, 2), c("hi", "lo", "mid"), ordered = TRUE)',
    "as.ordered(k)",
    'ifelse(x > 2, "z", "a")',
    'ifelse(f == "a", k, 0)',
    "ifelse(is.na(k), 0, k)",
    "I(k %in% c(1, 3))",
    'I(f %in% c("a", "b") & !g == 1)',
    "I(x - mean(x))",
    "dummy(f)",
    'dummy(f, "c")',
]


def model(right="1", table=TABLE, **options):
    return read_model(table, read_formula(f"y ~ {right} + (1 | g)"), (), True, **options)


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    TABLE.to_csv(folder / "d.csv", index=False)
    lines = ['library(lme4); d <- read.csv("d.csv")']
    lines += [f'write.csv(subset(d, {c}), "rows{n}.csv")' for n, c in enumerate(CONDITIONS)]
    lines += [
        f'write.csv(lFormula(y ~ {v} + (1 | g), d)$X, "x{n}.csv")' for n, v in enumerate(VARIABLES)
    ]
    run_r("\n".join(lines), folder)
    return folder


@pytest.mark.parametrize("condition", CONDITIONS)
def test_where_keeps_the_rows_that_subset_keeps(r, condition):
    expected = pd.read_csv(r / f"rows{CONDITIONS.index(condition)}.csv", index_col=0)
    found = model(table=r / "d.csv", where=condition)
    assert list(found.row_numbers - 1) == list(expected.index)
    assert said("audit-where", found.notes[0], kept=str(len(expected)), total="48")


@pytest.mark.parametrize("variable", VARIABLES)
def test_a_variable_has_the_rows_and_columns_that_lme4_gives_it(r, variable):
    expected = pd.read_csv(r / f"x{VARIABLES.index(variable)}.csv", index_col=0)
    design = build_design(model(variable))
    assert list(design.terms) == list(expected)
    np.testing.assert_allclose(design.x, expected, atol=1e-12)


def test_rows_are_selected_before_their_cells_are_judged_or_scaled():
    table = TABLE.assign(y=TABLE["y"].mask(TABLE["g"] == 0, -99))
    found = build_design(model("scale(x)", table, where="y != -99"))
    np.testing.assert_allclose(found.x, build_design(model("scale(x)", table[8:])).x)


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        ('f = "a"', "audit-where-unreadable"),
        ("x + 1", "audit-where-unreadable"),
        ("", "audit-where-unreadable"),
        ("nchar(f) > 0", "audit-where-unreadable"),
        ("f == a", "table-no-named-column"),
        ('f %in% c("a", "B")', "formula-no-level"),
        ("f > 1", "formula-labels"),
        ("mean(x) > 1", "audit-where-fails"),
        ("x > 100", "audit-where-none"),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(condition, code):
    with refused(code):
        model(where=condition)


def test_a_saved_fit_keeps_its_rows():
    with refused("audit-saved-options"):
        ps.audit(FIELD / "10-na-as-a-level.rds", where="score > 40")


def test_columns_are_found_by_the_names_that_read_csv_gives_them():
    table = TABLE.set_axis(["y", "x (ms)", "repeat", "x (ms)", "g"], axis=1)
    design = build_design(model("x..ms..1 + repeat.", table, where='repeat. != "c"'))
    np.testing.assert_equal(design.x[:, 1], TABLE.query("f != 'c'")["k"].dropna().to_numpy())


DUMMY = 'score ~ condition + (1 | essay) + (0 + dummy(condition, "expand") | essay)'


@pytest.mark.parametrize(
    ("name", "formula", "rows", "effects"),
    [
        ("10-na-as-a-level.rds", None, 84, {"original": -2.679, "NA": -4.321}),
        ("11-fit-inside-a-list.rds", None, 84, {"original": -1.5, "typos": -3.714}),
        ("12-formula-forms.csv", DUMMY, 180, {"original": -1.967, "typos": -4.310}),
    ],
)
def test_the_cases_from_the_field_give_plain_rs_results(name, formula, rows, effects):
    result = ps.audit(FIELD / name, formula)
    (result,) = result.audits.values() if "list" in name else [result]
    assert (result.check, result.n_rows) == ("agree", rows)
    found = result.fixed[1:].set_index("term")["estimate"].rename(lambda t: t[len("condition") :])
    assert found.to_dict() == pytest.approx(effects, abs=5e-4)
    assert not formula or result.loglik == pytest.approx(-410.107, abs=5e-4)


def test_an_exact_fit_shows_no_interval(tmp_path):
    TABLE.assign(y=2 * TABLE["x"] + TABLE["g"]).to_csv(tmp_path / "d.csv")
    printed = invoke("audit", tmp_path / "d.csv", "--formula", "y ~ x + (1 | g)").stdout
    assert said("audit-exact-fit", printed)
    assert "95%" not in printed
