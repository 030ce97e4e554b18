"""What `fit` adds on request: verdicts, the secondary analyses, and pairwise tables."""

import json
import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from probe_stats.core.messages import Message, words
from probe_stats.core.messages.wrapping import display_width
from probe_stats.effects.pairwise import analysis
from probe_stats.effects.questions import variance
from support import invoke
from support.designs import simulated_scores
from support.messages import said
from support.pairwise import verdicts

SECONDARY = ("ordinal", "bayes", "variance", "bands")


@pytest.fixture
def scores(tmp_path):
    effects = {"长": 4, "a|b": -4}
    table = simulated_scores(1, essays=24, effects=effects, judges=1, step=2, call_sd=3)
    table["human_score"] = table["essay"].str[1:].astype(int)
    table.to_csv(tmp_path / "scores.csv", index=False)
    return tmp_path / "scores.csv"


@pytest.fixture
def pairs(tmp_path):
    table = verdicts([("variant", "variant")] * 7 + [("variant", "original")] * 3, "a|b")
    table.to_csv(tmp_path / "pairs.csv", index=False)
    return tmp_path / "pairs.csv"


def document(*arguments, status=0):
    return json.loads(invoke("fit", *arguments, "--format", "json", status=status).stdout)


def test_secondary_analyses_are_added_and_saved_and_change_no_effect(scores, tmp_path):
    plain = document(scores)
    full = document(scores, *(f"--{name}" for name in SECONDARY), "--out", tmp_path / "out")
    assert list(plain) == ["effects", "notes", "provenance"]
    assert list(full) == ["effects", *SECONDARY, "notes", "provenance"]
    assert full["effects"] == plain["effects"]
    for name, rows in zip(SECONDARY, (2, 2, 2, 6), strict=True):
        assert len(full[name]) == len(pd.read_csv(tmp_path / "out" / f"{name}.csv")) == rows
    assert [row["log_odds"] > 0 for row in full["ordinal"]] == [True, False]
    assert (tmp_path / "out" / "posterior.nc").read_bytes().startswith(b"\x89HDF")


def test_files_of_an_earlier_run_are_pointed_out(scores, tmp_path):
    first = invoke("fit", scores, "--verdicts", "--variance", "--out", tmp_path / "out")
    second = invoke("fit", scores, "--variance", "--out", tmp_path / "out")
    assert not said("fit-stale", first.stderr)
    assert said("fit-stale", second.stderr, files="verdicts.csv")


def test_the_flags_set_the_thresholds_of_verdicts_and_of_the_bootstrap(scores):
    flags = ("--human-sd", 2, "--expand", "长", "--length-threshold", 0.5)
    found = document(scores, "--bayes", *flags, "--equivalence-margin", 0.1)
    assert [row["threshold"] for row in found["bayes"]] == [1, 0.2]
    length = found["verdicts"][0]
    assert (length["condition"], length["threshold"], length["verdict"]) == ("长", 1, "supported")


@pytest.mark.parametrize(
    ("output_format", "label"),
    [("table", "a|b"), ("markdown", r"a\|b"), ("latex", r"a\textbar{}b")],
)
def test_every_format_labels_what_is_secondary_and_keeps_names_as_text(
    scores, pairs, output_format, label
):
    text = invoke("fit", scores, "--bands", "--format", output_format).stdout
    assert text.partition(Message("question-title-bands")[:20])[2].count(label) == 3
    rates = invoke("fit", pairs, "--pairwise", "--format", output_format).stdout
    assert label in rates
    assert "85.0" in rates
    if output_format == "table":
        assert max(map(display_width, (text + rates).splitlines())) <= 100


def test_tables_split_by_trait_name_the_trait(scores):
    table = pd.read_csv(scores).drop(columns="judge")
    pd.concat(table.assign(维度=name) for name in ("内容", "语言")).to_csv(scores, index=False)
    printed = invoke("fit", scores, "--trait", "维度", "--variance").stdout
    secondary = printed.partition("Secondary:")[2]
    assert re.findall("^内容|^语言", secondary, re.MULTILINE) == ["内容", "语言"]


def test_in_chinese_only_what_programs_read_stays_english(scores, pairs, tmp_path, monkeypatch):
    table = simulated_scores(1, essays=12, effects={"扩写": 2, "压缩": -2}, lost_calls=0.3)
    table.replace({"original": "原文", "judge-1": "甲", "judge-2": "乙"}).to_csv(
        scores, index=False
    )
    run = ("fit", scores, "--verdicts", "--human-sd", 6, *(f"--{name}" for name in SECONDARY[1:]))
    english = invoke(*run, "--format", "json").stdout
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "zh")
    assert invoke(*run, "--format", "json").stdout == english
    shown = invoke(*run, "--out", tmp_path).output + invoke("fit", pairs, "--pairwise").output
    shown = shown.replace(str(tmp_path), "")
    names = {"lme4", "statsmodels", "Holm", "HDI", "human_score"}
    assert set(re.findall(r"(?<![-\w])[A-Za-z]\w{2,}", shown, re.ASCII)) <= names
    assert max(map(display_width, shown.splitlines())) <= 100
    labels = {
        text.strip() for text in ElementTree.parse(tmp_path / "forest.svg").getroot().itertext()
    }
    axis = words(Message("fit-plot-labels"), "zh").split("|")[0]
    assert {axis, "合并", "扩写"} <= labels


def test_csv_says_that_it_leaves_out_the_other_tables(scores):
    result = invoke("fit", scores, "--verdicts", "--format", "csv")
    assert len(result.stdout.splitlines()) == 3
    assert said("fit-csv-only", result.stderr)


def test_a_disagreement_in_a_secondary_analysis_exits_with_3(scores, monkeypatch):
    monkeypatch.setattr(variance, "variance_components", lambda **_: {"essay": 1.0, "call": 1.0})
    assert document(scores, "--variance", status=3)["variance"][0]["check"] == "disagree"


def test_pairwise_rates_are_printed_and_saved(pairs, tmp_path):
    found = document(pairs, "--pairwise", "--out", tmp_path / "out")
    (effect,), (position,) = found["effects"], found["position"]
    assert (effect["win_rate"], effect["flip_rate"]) == pytest.approx((0.85, 0.7))
    assert (effect["p_flip"], position["first_rate"]) == pytest.approx((2 / 2**7, 0.65))
    assert pd.read_csv(tmp_path / "out" / "position.csv")["reversal_rate"][0] == pytest.approx(0.3)


def test_a_pairwise_disagreement_exits_with_3(pairs, monkeypatch):
    honest = analysis.pairwise_rates

    def skewed(comparisons):
        effects, positions = honest(comparisons)
        return [row | {"win_rate": 0.5} for row in effects], positions

    monkeypatch.setattr(analysis, "pairwise_rates", skewed)
    assert "win_rate" in document(pairs, "--pairwise", status=3)["effects"][0]["check_detail"]


@pytest.mark.parametrize("flags", [["--bayes"], ["--human-sd", "2"], ["--human-penalty", "0"]])
def test_options_for_scores_do_not_go_with_pairwise(pairs, flags):
    error = invoke("fit", pairs, "--pairwise", *flags, status=2).stderr
    assert said("pairwise-wrong-option", error, option=flags[0].removeprefix("--"))
