import math
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probe_stats.core import checks
from probe_stats.core.errors import EngineError
from support.messages import said


def verdicts(r, python, tolerances):
    found = checks.compare(r, python, ["term"], tolerances)
    return {row["term"]: row["check"] for row in found.rows}


def test_rows_are_matched_by_their_keys_and_each_quantity_has_its_own_tolerance():
    r = pd.DataFrame({"term": ["b", "a"], "n": [4, 3], "x": [2.0, 1.0]})
    python = pd.DataFrame({"term": ["a", "b"], "n": [3, 4], "x": [1.05, 2.5]})
    found = checks.compare(r, python, ["term"], {"n": 0, "x": 0.1}, beside=["x"])
    assert [(row["x"], row["x_statsmodels"], row["check"]) for row in found.rows] == [
        (1.0, 1.05, "agree"),
        (2.0, 2.5, "disagree"),
    ]
    assert list(found.checks) == ["term", *checks.COLUMNS]
    assert found.checks["ok"].tolist() == [True, True, True, False]
    assert found.check == "disagree"
    assert said("fit-check-gap", found.gaps, quantity="x", lme4="2", first="lme4", gap="0.5")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.floats(-1e6, 1e6), st.floats(1e-6, 10), st.sampled_from([-2, -0.5, 0, 0.5, 2]))
def test_a_gap_agrees_only_within_the_tolerance(x, tolerance, times):
    r, python = [{"term": "a", "x": x}], [{"term": "a", "x": x + times * tolerance}]
    expected = "agree" if abs(times) < 1 else "disagree"
    assert verdicts(r, python, {"x": tolerance}) == {"a": expected}


def test_a_row_or_a_figure_that_one_engine_lacks_disagrees():
    r = [{"term": "r", "x": 1}, {"term": "half", "x": 1}, {"term": "neither", "x": None}]
    python = [{"term": "python", "x": 1}, {"term": "half"}, {"term": "neither", "x": math.nan}]
    expected = dict.fromkeys(["r", "python", "half"], "disagree") | {"neither": "agree"}
    assert verdicts(r, python, {"x": checks.exact()}) == expected


def test_a_failure_or_nothing_to_compare_is_unchecked_but_hides_no_gap():
    r = [
        {"term": "failed", "x": 1, "error": "no fit"},
        {"term": "failed and off", "x": 2, "error": "no fit"},
        {"term": "flat", "x": 1, "degenerate": True},
        {"term": "empty"},
    ]
    python = [{"term": row["term"], "x": 1} for row in r]
    found = verdicts(r, python, lambda row, _: {"x": 0} if "x" in row else {})
    assert list(found.values()) == ["unchecked", "disagree", "degenerate", "unchecked"]


@pytest.mark.parametrize(("value", "expected"), [(1, "agree"), (2, "disagree")])
def test_a_second_opinion_comes_from_r(value, expected):
    own = SimpleNamespace(x=value)
    found, compared = checks.second_opinion(lambda: own, {"x": 0}, "list", {"x": 1}, judge="a")
    assert (found, compared.check, len(compared.notes)) == (own, expected, value - 1)
    assert compared.checks[["judge", "r", "python"]].values.tolist() == [["a", 1, value]]


def test_without_r_the_figures_are_given_unchecked(monkeypatch):
    def missing():
        raise EngineError("R is not installed.")

    monkeypatch.setattr(checks, "r_session", missing)
    found, compared = checks.second_opinion(lambda: SimpleNamespace(x=1), {"x": 0}, "list", {})
    assert (found.x, compared.check, len(compared.checks)) == (1, "unchecked", 0)
    assert said("rcheck-unchecked", compared.notes[0], error="R is not installed.")
