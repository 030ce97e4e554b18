"""Tables as other tools export them. The figures come from plain R on the clean data."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

import probe_stats as ps
from probe_stats.auditing.model.data import read_model
from probe_stats.auditing.model.formula import read_formula
from probe_stats.core.messages import code_of
from probe_stats.core.tables import Column, read_table
from probe_stats.core.tables.files import decode
from probe_stats.core.tables.missing import measures, outcomes
from probe_stats.core.tables.sources import open_table
from probe_stats.effects.fit.scores import read_scores
from support import CASES, invoke
from support.essays import EN, ZH
from support.messages import said

FIELD = CASES / "field"
FORMULA = "score ~ condition + (1 | essay)"


def expand_effects(scores):
    cells = scores.design.calls.pivot_table("score", ["judge", "essay"], "condition")
    moved = (cells["expand"] - cells["original"]).dropna().groupby("judge")
    return {judge: (len(d), round(d.mean(), 3)) for judge, d in moved}


def refusal(read, *args, **options):
    with pytest.raises(ps.InputError) as error:
        read(*args, **options)
    return error.value


def model(source, formula=FORMULA, **options):
    return read_model(source, read_formula(formula), (), True, **options)


@pytest.mark.parametrize(
    ("name", "wide", "effect", "notes"),
    [
        ("01-errors-scored-zero.csv", False, (26, 0.028), ["table-failed"]),
        ("04-subtotal-rows.xlsx", True, (24, 1.958), ["table-rows-ignored"]),
        ("08-row-number-column.csv", True, (16, 0.688), ["scores-ignored-column"]),
        ("13-question-text-rows.csv", False, (16, 1.75), ["table-rows-ignored"]),
        ("14-dot-for-missing-score.csv", False, (18, 1.667), []),
        ("15-one-record-a-line.jsonl", False, (16, 1.562), []),
        ("15-stata.dta", False, (16, 2.312), []),
        ("17-pivot-table.xlsx", True, (16, 2.438), ["table-rows-ignored", "scores-ignored-column"]),
    ],
)
def test_an_export_gives_the_effect_of_its_clean_data(name, wide, effect, notes):
    scores = read_scores(FIELD / name, wide=wide)
    assert expand_effects(scores) == {"judge": effect}
    assert set(scores.design.calls["condition"]) <= {"original", "expand", "typos"}
    assert [*map(code_of, scores.notes)] == notes


def test_each_judge_may_have_a_column():
    path = FIELD / "16-judges-as-columns.csv"
    assert said("scores-flag-score", str(refusal(read_scores, path)))
    found = expand_effects(read_scores(path, names={"score": ["qwen", "glm"]}))
    assert (found["qwen"][1], found["glm"][1]) == (2, 2.778)


def test_a_row_of_full_marks_passes_no_gate():
    path = FIELD / "05-full-marks-row.csv"
    result = ps.agreement(path, human="teacher", machine="llm", scale=(0, 60), reference=0.85)
    assert (result.n_essays, round(result.qwk, 3), result.gate.passed) == (25, 0.718, False)
    assert code_of(result.notes[0]) == "table-rows-ignored"


@pytest.mark.parametrize(
    ("name", "formula", "rows"),
    [
        ("02-dot-for-missing-label.csv", FORMULA, 114),
        ("03-mostly-skipped-number.csv", "score ~ condition + minutes + (1 | essay)", 52),
        ("09-write-table.tsv", FORMULA, 90),
    ],
)
def test_a_model_has_the_rows_of_its_clean_data(name, formula, rows):
    assert len(model(FIELD / name, formula).row_numbers) == rows


@pytest.mark.parametrize("separator", " ,;")
def test_write_table_may_use_any_separator(tmp_path, separator):
    text = (FIELD / "09-write-table.tsv").read_text().replace("\t", separator)
    (tmp_path / "d.txt").write_text(text)
    table = read_table(tmp_path / "d.txt", {"essay": Column(("essay",))})
    assert (table.header[0], table.rows[0]) == ("", ["1", "E01", "original", "40"])


def test_an_unknown_word_among_numbers_is_refused_until_it_is_declared():
    table = pd.read_csv(FIELD / "03-mostly-skipped-number.csv").replace("(跳过)", "未答")
    formula = "score ~ minutes + (1 | essay)"
    assert '--missing="未答"' in str(refusal(model, table, formula))
    assert len(model(table, formula, missing="未答").row_numbers) == 52


def test_a_code_is_refused_until_it_is_declared_missing_or_real():
    path = FIELD / "06-code-for-missing.csv"
    error = refusal(model, path)
    assert (error.code, error.message.values["value"]) == ("table-far", "-99")
    assert "row 4" in str(error)
    assert len(model(path, missing="none").row_numbers) == 120
    printed = invoke("audit", path, "--formula", FORMULA, "--missing", "-99", "--format", "json")
    assert round(json.loads(printed.stdout)["fixed"][1]["estimate"], 3) == -1.901


def test_a_missing_label_is_no_condition_and_a_code_is_still_an_id():
    assert refusal(read_scores, FIELD / "02-dot-for-missing-label.csv").code == "table-no-label"
    wide = pd.DataFrame({"essay": [98, 99, 100], "original": [40, 41, 99], "expand": [41, 44, 45]})
    assert expand_effects(read_scores(wide, wide=True, missing=99)) == {"judge": (2, 2)}


def column(values, **others):
    return open_table(pd.DataFrame({"y": values, **others}), {"y": Column(("y",))})


@given(
    st.lists(st.integers(35, 55), min_size=5, unique=True),
    st.sampled_from([0, -1, -9, -99, 99, 999, -9999]),
    st.integers(1, 30),
)
def test_no_usual_code_passes_for_a_score(scores, code, times):
    assert refusal(outcomes, column([*scores, *[code] * times]), "y").code == "table-far"


@pytest.mark.parametrize(
    ("read", "values"),
    [
        (outcomes, [0, 1, 2, 3, 4, 5, 6]),
        (outcomes, [-1, 0, 0, 1, 2, 3, 4, 5]),
        (outcomes, [-2, -1, 1, 2, 3, 4, 5]),
        (outcomes, [60, 70, 75, 80, 85, 99]),
        (outcomes, [0, 1, 1, 0]),
        (outcomes, [1, 2, 3, 5, 8, 4000]),
        (measures, [-1, 1, -1, 1]),
        (measures, [-9, -3, 3, 9]),
        (measures, [0, 50, 51, 52, 53, 54]),
    ],
)
def test_ordinary_numbers_are_no_codes(read, values):
    assert list(read(column(values), "y")) == values


def test_a_zero_for_failed_calls_leaves_a_dose_of_zero_alone():
    table = open_table(pd.DataFrame({"y": [0, 40]}), {"y": Column(("y",))}, missing=0)
    np.testing.assert_equal([outcomes(table, "y"), measures(table, "y")], [[np.nan, 40], [0, 40]])


def test_a_failed_test_keeps_its_score_and_a_failed_call_does_not():
    verdicts = outcomes(column([1, 0, 0], status=["PASS", "FAIL", "ERROR"]), "y")
    np.testing.assert_equal(verdicts, [1, 0, np.nan])
    np.testing.assert_equal(outcomes(column([1, 0], status=["ok", "failed"]), "y"), [1, np.nan])


def test_what_a_study_recorded_is_taken_as_it_is():
    table = pd.DataFrame({"essay": [*"abcde", "满分"], "y": [50, 51, 52, 53, 54, 0]})
    columns = {"y": Column(("y",))}
    exported = open_table(table.assign(text_hash="", called_at=""), columns)
    assert outcomes(exported, "y")[-1] == 0
    assert outcomes(open_table(table, columns, recorded=True), "y")[-1] == 0


def test_a_level_or_a_pupil_is_not_dropped_for_its_name():
    def rows(**columns):
        return len(open_table(pd.DataFrame(columns), {"y": Column(("y",))}).rows)

    assert rows(ability=["low", "average", "high"] * 2, y=range(6)) == 6
    assert rows(name=[*"abc"], y=[1, 2, 3], remark=["", "满分", ""]) == 3
    assert rows(name=["a", "b", "Mean", "Max", "Min"], y=[1, 3, 2, 3, 1]) == 2
    assert refusal(rows, name=["a", "Max", "b"], y=[1, 2, 3]).code == "table-summary-row"


def test_spss_gives_labels_and_its_own_missing_codes(tmp_path):
    frame = pd.DataFrame({"condition": [1, 2, 2], "score": [40, 42.5, -99]})
    labels = {"condition": {1: "原文", 2: "扩写"}, "score": {-99: "refused"}}
    path = tmp_path / "分数.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"score": [-99]})
    columns = {"score": Column(("score",))}
    assert read_table(path, columns).rows == [["原文", "40"], ["扩写", "42.5"], ["扩写", ""]]
    path.write_bytes(path.read_bytes()[:200])
    assert refusal(read_table, path, columns).code == "file-damaged"


@pytest.mark.parametrize(
    ("name", "language", "judges"),
    [
        ("07-utf8-two-raters.csv", "en", {"甲", "乙"}),
        ("07-utf8-two-raters.csv", "zh", {"甲", "乙"}),
        ("07-gbk-one-name.csv", "zh", {"豆包", "kimi"}),
    ],
)
def test_two_short_labels_keep_their_characters(monkeypatch, name, language, judges):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", language)
    assert set(read_scores(FIELD / name).design.calls["judge"]) == judges


@pytest.mark.parametrize("user", ["en", "zh"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(f"{EN} It’s “fine”.", "cp1252"), (ZH, "gbk"), (ZH, "utf-16")],
    ids=["cp1252", "gbk", "utf-16"],
)
def test_an_essay_is_decoded_whatever_the_users_language(monkeypatch, user, text, encoding):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", user)
    assert decode(text.encode(encoding), "essay.txt") == text
