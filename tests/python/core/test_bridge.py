"""Both bridges to R speak one protocol, in which every value arrives as it was sent."""

import math
import struct
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from probe_stats.core.r.bridge import RError, RSession

DOUBLES = st.floats() | st.none()
TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=8)
LABELS = TEXT | st.sampled_from(["NA", "NaN", "Inf", "null", "1"])
EDGES = [0.1, -0.0, 5e-324, 2.0**-1022, 1.7976931348623157e308, math.inf, -math.inf, math.nan, None]
quick = settings(max_examples=40, derandomize=True, deadline=None)


@pytest.fixture(scope="module", params=["rpy2", "Rscript"])
def r(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBE_STATS_BRIDGE", request.param)
        patch.setenv("LC_ALL", "C")  # where text is most easily lost
        patch.setenv("TWO_LINES", "我的\n=研究")  # rpy2 reads every variable back from R
        session = RSession()
    with closing(session):
        yield session
        assert session.bridge == request.param


def bits(values):
    return [None if x is None or math.isnan(x) else struct.pack("d", x) for x in values]


@quick
@given(st.lists(DOUBLES, max_size=20))
@example(EDGES)
@example([])
@example([None])
def test_doubles_come_back_bit_for_bit(r, values):
    assert bits(r.call("I", x=values)) == bits(values)


@quick
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_r_holds_the_double_that_was_sent(r, value):
    assert float.fromhex(r.call("sprintf", fmt="%a", x=value)) == value


def test_python_gets_the_double_that_r_made(r):
    assert r.call("/", e1=[1, 1, -1, 0], e2=[3, 0, 0, 0]) == [1 / 3, math.inf, -math.inf, None]


@quick
@given(st.lists(LABELS | st.none(), min_size=1, max_size=6).filter(any))
def test_labels_come_back_as_they_were(r, labels):
    assert r.call("I", x=labels) == labels


@quick
@given(st.dictionaries(TEXT.filter(bool), LABELS | st.booleans() | st.none(), max_size=4))
def test_a_mapping_comes_back_as_it_was(r, fields):
    assert r.call("identity", x=fields) == fields


@pytest.mark.parametrize(
    ("value", "as_r_has_it"),
    [
        (None, "NULL"),
        (1, "1"),
        ([], "numeric(0)"),
        ([np.int64(2)], "2"),
        (np.array([1.5, np.nan]), "c(1.5, NA)"),
        ([True, None], "c(TRUE, NA)"),
        (pd.Series(["NA", None]), 'c("NA", NA)'),
        ([[1], [], ["a"]], 'list(1, numeric(0), "a")'),
        ([{"a": None}, None], "list(list(a = NULL), NULL)"),
        (pd.DataFrame({"x": [1], "y": ["a"]}), 'list(x = 1, y = "a")'),
    ],
)
def test_what_each_kind_of_value_becomes_in_r(r, value, as_r_has_it):
    assert r.call("deparse", expr=value) == as_r_has_it


def test_one_value_is_a_scalar_except_in_a_data_frame(r):
    assert repr(r.call("sum", x=[1, 1])) == "2.0"
    assert repr(r.call("length", x=[1, 1])) == "2"
    assert r.call("data.frame", x=1, y="a", z=True) == {"x": [1.0], "y": ["a"], "z": [True]}
    assert r.call("factor", x=["b", "a"]) == ["b", "a"]
    assert r.call("matrix", data=[1, 2, 3, 4], nrow=2) == [1, 2, 3, 4]
    assert [r.call(empty) for empty in ("character", "integer", "list")] == [[], [], []]
    assert r.call("as.integer", x=[None]) is None


def test_an_error_in_r_is_raised_and_r_goes_on(r):
    with pytest.raises(RError, match="no such"):
        r.call("stop", x="no such fit")
    assert r.call("cat", x="what R prints is no reply") is None
    assert r.call("abs", x=-1) == 1
