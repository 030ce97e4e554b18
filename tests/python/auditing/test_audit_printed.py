"""The reader of a paper's printed numbers."""

from math import inf

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.auditing.paper.printed import read_printed
from support.messages import refused


def spans(column, cell):
    found = read_printed(pd.DataFrame({"term": ["x"], column: [cell]}))
    return {own.quantity: pytest.approx((own.low, own.high)) for own in found}


ENDS = {"ci_low": (-1.55, -1.45), "ci_high": (-0.45, -0.35)}


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("p", "< .001", {"p_value": (-inf, 0.001)}),
        ("p", "p<0,05", {"p_value": (-inf, 0.05)}),
        ("p", "= .030*", {"p_value": (0.0295, 0.0305)}),
        ("Pr(>|t|)", "<2e-16 ***", {"p_value": (-inf, 2e-16)}),
        ("p", "1.2 × 10⁻³", {"p_value": (0.00115, 0.00125)}),
        ("p", "**", {"p_value": (-inf, 0.01)}),
        ("p", "n.s.", {"p_value": (0.05, inf)}),
        ("p", "0", {"p_value": (-0.005, 0.005)}),
        ("b", "−0.50**", {"estimate": (-0.505, -0.495)}),
        ("b", "1,234.5", {"estimate": (1234.45, 1234.55)}),
        ("b", "2.5*** (0.3)", {"estimate": (2.45, 2.55), "se": (0.25, 0.35)}),
        ("b", "-1 [-1.5, -0.4]", {"estimate": (-1.5, -0.5), **ENDS}),
        ("SE", "(0.3)", {"se": (0.25, 0.35)}),
        ("t", "t(17) = 6.8", {"df": (16.5, 17.5), "t": (6.75, 6.85)}),
        *(
            ("95% CI", cell, ENDS)
            for cell in ("[−1.5, −.4]", "(-1,5; -0,4)", "-1.5 – -0.4", "-1.5 to -0.4", "[-1.5,-.4]")
        ),
    ],
)
def test_a_cell_is_read_as_papers_print_it(column, cell, expected):
    assert spans(column, cell) == expected


@given(st.floats(-1e6, 1e6), st.integers(0, 6))
def test_a_number_lies_in_the_span_of_its_own_rounding(value, places):
    frame = pd.DataFrame({"term": ["x"], "estimate": [f"{value:.{places}f}".replace("-", "−")]})
    (found,) = read_printed(frame)
    assert found.low - 1e-9 <= value <= found.high + 1e-9
    assert found.high - found.low == pytest.approx(10.0**-places, rel=1e-3)


@pytest.mark.parametrize(
    ("column", "cell", "code"),
    [
        ("b", "about 3", "paper-bad-number"),
        ("b", "(0.99)", "paper-bad-number"),
        ("b", "1,234", "paper-bad-number"),
        ("CI", "[1.5]", "paper-bad-number"),
        ("OR", "1.25", "paper-other-column"),
        ("p", "—", "paper-no-numbers"),
    ],
)
def test_what_cannot_be_read_is_refused(column, cell, code):
    with refused(code):
        spans(column, cell)
