"""A polars frame works where a pandas DataFrame does."""

import pandas as pd
import polars as pl
import pytest

import probe_stats as ps
from probe_stats.core.arguments import typed
from support import CASES

SCORES = CASES / "fit" / "missing-score.csv"


@typed
def received(table: pd.DataFrame | str):
    return table


def test_columns_keep_their_meaning():
    columns = {
        "id": ["007", "7"],
        "long": [2**60 + 1, None],
        "level": pl.Series(["low", "high"], dtype=pl.Enum(["low", "high"])),
    }
    frame = received(pl.LazyFrame(columns))
    assert list(frame["id"]) == ["007", "7"]
    assert (frame["long"][0], frame["long"].isna()[1]) == (2**60 + 1, True)
    assert list(frame["level"].cat.categories) == ["low", "high"]


@pytest.mark.parametrize("value", [pl.Series([1]), {"a": [1]}, 3])
def test_what_is_no_frame_is_refused_by_name(value):
    with pytest.raises(ps.InputError, match="table"):
        received(value)


@pytest.mark.parametrize(
    "analysis",
    [
        ps.fit,
        lambda table: ps.audit(table, "score ~ condition + (1 | essay)"),
        lambda table: ps.pilot_power(table, 1, 10, human_sd=5, sizes=[10], simulations=10, jobs=1),
    ],
    ids=["fit", "audit", "power"],
)
def test_the_result_is_that_of_pandas(analysis):
    ours, theirs = analysis(pl.read_csv(SCORES, null_values="NA")), analysis(pd.read_csv(SCORES))
    assert str(ours) == str(theirs)


def test_agreement_is_that_of_the_file():
    path, columns = CASES / "agreement" / "unused-levels.csv", {"human": "human", "machine": "llm"}
    ours, theirs = (ps.agreement(t, **columns, scale=(2, 12)) for t in (pl.read_csv(path), path))
    assert str(ours) == str(theirs)
