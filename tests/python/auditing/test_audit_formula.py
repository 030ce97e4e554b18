import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from probe_stats.auditing.design import build_design
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.auditing.model.functions import FUNCTIONS
from probe_stats.auditing.model.syntax import Name, Operation, number_text, parse, source, walk
from probe_stats.core.errors import InputError
from support.messages import refused
from support.plain_r import run_r

OPERATORS = {"~", "(", "+", "-", "*", "/", ":", "^", "%in%", "|", "||"}
OPERATORS |= {"==", "!=", "<", "<=", ">", ">=", "&", "!"}
PIECES = [
    *OPERATORS,
    *[
        "log(",
        "poly(",
        "I(",
        "offset(",
        "system(",
        "x",
        "g",
        "分数",
        "`a b`",
        "0",
        "1",
        "2",
        "1e999",
    ],
    *[")", ")", ",", "=", "raw=", "TRUE", '"a"', "`", '"', "\\", ";", "\n", "#", "$", "::", "."],
]
sums = st.recursive(
    st.sampled_from(["a", "b", "分数", "`a b`", "log(a)", "poly(b, 2)", "I(-a^2/3)", "0", "1"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from([*"+-*/:", " %in% "]), inner).map("".join)
        | inner.map("({})".format)
        | inner.map("({})^2".format)
    ),
    max_leaves=8,
)
soup = st.lists(st.sampled_from(sorted(PIECES)), max_size=8).map(" ".join)


@settings(max_examples=500)
@given(st.text(max_size=30) | (sums | soup).map("y ~ {} + (1 | g)".format))
def test_any_text_is_refused_by_name_or_rebuilt_from_the_allow_list(text):
    try:
        formula = read_formula(text)
    except InputError:
        return
    assert parse(formula.text) == formula.tree
    called = {node.function for node in walk(formula.tree) if isinstance(node, Operation)}
    assert called <= OPERATORS | {*FUNCTIONS, "c"}


WITH_OPTION = ["log", "poly", "relevel", "ns", "bs", "cut", "interaction", "C"]
OPTIONS = st.sampled_from(["3", "sum", "c(-Inf, 2, Inf)", "0:4", "knots = 2", "degree = 1"])
variables = st.recursive(
    st.sampled_from(["x", "a", "k", "g", "pi", "0", "2", "1e300", '"p"', "TRUE", "Inf"]),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(sorted(FUNCTIONS)), inner)
        | st.builds("{}({}, {})".format, st.sampled_from(WITH_OPTION), inner, inner | OPTIONS)
        | st.builds("I({} {} {})".format, inner, st.sampled_from([*"+-*/^<", "=="]), inner)
    ),
    max_leaves=4,
)
SHAPES = ["{} ~ 1 + (1 | g)", "y ~ {} + (1 | g)", "y ~ a * {} + (1 | g)", "y ~ x + ({} | g)"]
SHAPES += ["y ~ x + (1 | {})", "y ~ diag({} | g)", "y ~ ar1({} | g)"]
TABLE = pd.DataFrame(np.random.default_rng(1).normal(2, 1, (48, 2)), columns=["y", "x"]).assign(
    a=[*"pq"] * 24, k=[0, 1, 2, 3, 4, None] * 8, g=np.arange(48) // 8
)


@settings(max_examples=400)
@example("y ~ {} + (1 | g)", "factor(pi)")
@example("y ~ {} + (1 | g)", "poly(log(k), 2)")
@given(st.sampled_from(SHAPES), variables)
def test_an_allowed_formula_gives_a_finite_full_rank_design_or_a_named_error(shape, variable):
    try:
        design = build_design(read_model(TABLE, read_formula(shape.format(variable)), (), True))
    except InputError:
        return
    for values in (design.y, design.x, *(block.values for block in design.blocks)):
        assert np.isfinite(values).all()
    assert np.linalg.matrix_rank(design.x / np.abs(design.x).max(axis=0)) == len(design.terms)


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        ('y ~ system("ls") + (1 | g)', "formula-function"),
        ("y ~ I(log(get(x))) + (1 | g)", "formula-function"),
        ("y ~ x + (1 | g) - quit()", "formula-function"),
        ("y ~ x + (1 | eval(g))", "formula-function"),
        ("y ~ `system`(x) + (1 | g)", "formula-unreadable"),
        ("y ~ base::log(x) + (1 | g)", "formula-package"),
        ("y ~ x + ar1(0 + x || g)", "formula-structure"),
        ("y ~ x + diag(x | g, TRUE)", "formula-structure"),
        ("y ~ x + cs(x | g, hom = x)", "formula-structure"),
        ("y ~ x + cs(get(x) | g)", "formula-function"),
        ("y ~ x:cs(x | g)", "formula-misplaced"),
        ("y ~ ns(x, knots = quantile(x)) + (1 | g)", "formula-function"),
        ("y ~ ns(x, knots = c(1, z)) + (1 | g)", "formula-arguments"),
        ("y ~ poly(x, 2, TRUE) + (1 | g)", "formula-arguments"),
        ("y ~ I(x + c(1, 2)) + (1 | g)", "formula-misplaced"),
        ("y ~ log(ns(x, 2)) + (1 | g)", "formula-misplaced"),
        ("y ~ C(f, quit) + (1 | g)", "formula-contrasts"),
        ("y ~ splines::spline(x) + (1 | g)", "formula-package"),
        ("y ~ as.Date(x) + (1 | g)", "formula-function"),
        ("y ~ x + (1 | log(g))", "formula-bad-group"),
        ("y ~ d$x + (1 | g)", "formula-unreadable"),
        ("y ~ x + (1 | g); q()", "formula-unreadable"),
        ("y ~ poly(x, n) + (1 | g)", "formula-arguments"),
        ("cbind(hits, misses, ties) ~ x + (1 | g)", "formula-cbind"),
        ("y ~ cbind(a, b) + (1 | g)", "formula-cbind"),
        ("Surv(time, dead) ~ x + (1 | g)", "formula-function"),
        ("y ~ bs(x, 2.5) + (1 | g)", "formula-whole"),
        ("y ~ bs(x, degree = 0) + (1 | g)", "formula-whole"),
        ("y ~ cut(x, c(1e9)) + (1 | g)", "formula-whole"),
        ("y ~ relevel(factor(x), 10) + (1 | g)", "formula-relevel"),
        ('y ~ I(x < "5") + (1 | g)', "formula-text"),
        ("y ~ x", "formula-no-random-term"),
        ("y ~ x + (1 | g", "formula-unfinished"),
        ("y ~ x * (1 | g)", "formula-misplaced"),
        ("y ~ . + (1 | g)", "formula-dot"),
        ("y ~ (1 | g) - 1 + x", "formula-minus"),
        ("y ~ y + (1 | g)", "formula-both-sides"),
        ("y ~ " + "x + " * 600 + "(1 | g)", "formula-too-long"),
        ("y ~ " + "(" * 900 + "x" + ")" * 900, "formula-too-deep"),
        ("y ~ " + "x+" * 900 + "(1 | g)", "formula-too-deep"),
        ("y ~ " + "*".join(f"x{i}" for i in range(40)) + " + (1 | g)", "formula-too-many-terms"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, code):
    with refused(code):
        read_formula(formula)


def test_full_width_punctuation_reads_as_ascii():
    assert read_formula("分数～条件＋（1｜作文）").text == "分数 ~ 条件 + (1 | 作文)"


def test_names_and_numbers_are_written_as_r_writes_them():
    assert [source(Name(text)) for text in ("a.b", "a b", "1st")] == ["a.b", "`a b`", "`1st`"]
    numbers = [100000, 10000, 0.0001, 0.001, 123456, 0.1 + 0.2]
    assert list(map(number_text, numbers)) == ["1e+05", "10000", "1e-04", "0.001", "123456", "0.3"]


def test_seeded_formulas_give_the_columns_that_lme4_gives(tmp_path):
    draw, numbers = random.Random(1), np.random.default_rng(1)
    table = pd.DataFrame(numbers.lognormal(size=(150, 3)), columns=["y", "x", "my w"])
    for name, levels in {"a": "pq", "b": "zYx", "k": [10, 2, 5], "g": range(8)}.items():
        table[name] = numbers.choice(list(levels), 150)
    table.loc[::17, "y"] = np.nan
    table.to_csv(tmp_path / "d.csv", index=False)
    variables = [*"abx", "`my w`", "factor(k)", "ordered(k)", "poly(x, 2)", "scale(x)", "I(x > 1)"]
    variables += ["log(x + 1, 2)", 'relevel(factor(k), ref = "5")']

    def expression(depth):
        if depth == 0 or draw.random() < 0.2:
            return draw.choice(variables)
        shape = draw.choice(["{} + {}", "{} * {}", "{}:{}", "{}/{}", "{} %in% {}", "({} + {})^2"])
        return f"({shape.format(expression(depth - 1), expression(depth - 1))})"

    endings = ["", "", " - 1", " + 0", " + k - a"]
    formulas = [f"y ~ {expression(2)}{draw.choice(endings)} + (1 | g)" for _ in range(60)]
    run_r(
        'd <- read.csv("d.csv", check.names = FALSE); d$b <- factor(d$b, c("x", "Y", "z"))\n'
        + "\n".join(
            f'write.csv(lme4::lFormula({formula}, d)$X, "{number}.csv", row.names = FALSE)'
            for number, formula in enumerate(formulas)
        ),
        tmp_path,
    )
    for number, formula in enumerate(formulas):
        design = build_design(read_model(table, read_formula(formula), (), reml=True))
        expected = pd.read_csv(tmp_path / f"{number}.csv")
        assert list(design.terms) == list(expected), formula
        np.testing.assert_allclose(design.x, expected, rtol=1e-9, atol=1e-11, err_msg=formula)
