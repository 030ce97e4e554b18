"""`fit`'s further tables as a user asks for them, reads them and saves them."""

import json
import re
import shlex
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.core.messages.wrapping import display_width
from probe_stats.core.output.text import interval
from probe_stats.core.r.install import find_r
from probe_stats.effects.fit.tables import shown
from probe_stats.effects.questions.question import questions
from support import invoke
from support.designs import simulated_scores
from support.manual import CORPUS_PAGE, blocks, is_described, page
from support.messages import said

TABLES = ("judge_differences", "contrasts", "by", "moderators", "dose", "flips")
OPTIONS = shlex.split(
    "--compare-judges --contrast '@SUM(1)=多-少' --contrast 弯曲=多-2*少+original"
    " --by 年级 --by length --dose 错字 --cuts 36，48"
)


@pytest.fixture
def scores(tmp_path):
    table = simulated_scores(1, 36, {"少": -2, "多": -4}, lost_cells=0.05)
    number = table["essay"].str[1:].astype(int)
    table["年级"] = (number % 3).map({0: "高一", 1: "=高二", 2: "<b>$高三$"})
    table["length"] = 600 + number * 7 % 100
    table["错字"] = table["condition"].map({"少": 3, "多": 6})
    table.to_csv(tmp_path / "scores.csv", index=False)
    return tmp_path / "scores.csv"


def test_each_option_adds_a_table_a_file_and_a_figure_and_changes_no_effect(scores, tmp_path):
    out = tmp_path / "out"
    full = json.loads(invoke("fit", scores, *OPTIONS, "--format", "json", "--out", out).stdout)
    assert list(full) == ["effects", *TABLES, "notes", "provenance"]
    for name in TABLES:
        saved = pd.read_csv(out / f"{name}.csv")
        assert len(saved) == len(full[name]) > 0
        assert set(saved["check"]) == {"agree"}
        assert "judge-1" in "".join(ElementTree.parse(out / f"{name}.svg").getroot().itertext())
        assert [column for column in saved.columns if not is_described(name, column)] == []
    assert "'=高二" in (out / "by.csv").read_text("utf-8")
    assert "<b>$高三$" in "".join(ElementTree.parse(out / "by.svg").getroot().itertext())
    subprocess.run([find_r().with_name("Rscript"), out / "replicate.R"], check=True)
    for name in TABLES:  # the R package puts its tables together by itself
        again = pd.read_csv(out / f"replicate_{name}.csv", dtype={"df": float})
        again = again.drop(columns="degenerate", errors="ignore")
        pd.testing.assert_frame_equal(
            again, pd.read_csv(out / f"{name}.csv")[again.columns], check_dtype=False
        )
    plain = invoke("fit", scores, "--format", "json", "--out", out)
    assert json.loads(plain.stdout)["effects"] == full["effects"]
    assert "dose.svg" in plain.stderr  # left from the earlier run


def test_a_printed_table_keeps_every_figure_beside_its_judge_and_level():
    table = simulated_scores(1, 12, {"a": -2}, repeats=1)
    by = ps.fit(table.assign(half=table["essay"].str[1:].astype(int) % 2), by="half").by
    for own in (by, by[:-1], by.assign(column="x" * 30), by.assign(judge=by["judge"] * 9)):
        text = shown(questions()["by"].tables[0], own).text()
        expected = [(row.level, interval(row.ci_low, row.ci_high)) for row in own.itertuples()]
        assert re.findall(r": (\d) .*?(\[.*?])", text) == expected
        assert re.findall(r"(?:judge-\d|pooled)+", text) == list(own["judge"].unique())
        assert max(map(display_width, text.splitlines())) <= 100


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_tables_are_printed_in_the_users_language(scores, monkeypatch, language):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", language)
    printed = invoke("fit", scores, *OPTIONS).stdout
    assert said("question-title-dose", printed, language)
    assert max(map(display_width, printed.splitlines())) <= 100
    assert (
        invoke("fit", scores, *OPTIONS, "--format", "markdown").stdout.count("| :-- | :-- |") == 7
    )


def test_cuts_that_are_no_numbers_are_named(scores):
    refusal = invoke("fit", scores, "--cuts", "36-48", status=2).stderr
    assert said("question-cuts-form", refusal, given='"36-48"')


def test_the_worked_example_prints_what_the_manual_shows(corpora, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scores.csv").write_bytes((corpora / "gpt4-ellipse/scores.csv").read_bytes())
    printed, checked = "", 0
    for language, code in blocks(page(CORPUS_PAGE)):
        if language == "python":
            exec(code, {})
        elif language == "sh":
            printed = invoke(*shlex.split(code)[1:]).stdout
        else:
            assert code in printed
            checked += 1
    assert checked >= 4
