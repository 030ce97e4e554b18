"""Tables that would give a wrong number without a word."""

import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.effects.fit.scores import read_scores
from support.messages import refused, said

WIDE = pd.DataFrame(
    {"essay": [*"abcdef"], "original": [40, 45, 50, 38, 52, 47], "typos": [37, 45, 46, 37, 51, 41]}
)


def with_row(*cells):
    return pd.concat([WIDE, pd.DataFrame([cells], columns=WIDE.columns)])


def notes(table):
    return " ".join(read_scores(table, wide=True).notes)


@pytest.mark.parametrize("label", ["Mean score", "Average (n = 6)", "Std. dev.", "全班平均分"])
def test_a_summary_row_is_ignored_under_a_longer_name(label):
    scores = read_scores(with_row(label, 45, 43), wide=True)
    assert len(scores.design.essays) == 6
    assert label in scores.notes[0]


@pytest.mark.parametrize("means", [(45.33, 42.83), (272 / 6, 257 / 6), ("45,33", "42,83")])
def test_a_row_of_means_is_refused_whatever_its_name(means):
    with pytest.raises(ps.InputError, match="row 7") as caught:
        read_scores(with_row("everyone", *means), wide=True)
    assert said("table-means-row", str(caught.value))


@pytest.mark.parametrize("row", [("g", 45, 43), ("g", 45.3, 42.8), ("Maxine", 45.33, 44)])
def test_an_essay_near_the_means_is_kept(row):
    assert len(read_scores(with_row(*row), wide=True).design.essays) == 7


@pytest.mark.parametrize(
    ("row", "code"),
    [(("SD", 5.5, 5.5), "table-summary-row"), ((None, 45.33, 42.83), "table-means-row")],
)
def test_agreement_refuses_the_same_rows(row, code):
    with refused(code):
        ps.agreement(with_row(*row), human="original", machine="typos", scale=(0, 60))


@pytest.mark.parametrize("code", [-1, -999, 999])
def test_a_frequent_code_for_failed_calls_is_refused(code):
    table = WIDE.assign(typos=[code, code, 46, 37, 51, 41])
    with refused("table-far", place="The table, row 1", what="typos value", value=str(code)):
        notes(table)


def test_scores_centred_on_zero_draw_no_note():
    assert notes(WIDE.assign(original=WIDE["original"] - 45, typos=WIDE["typos"] - 45)) == ""


def test_a_wild_human_score_is_refused():
    with refused("table-far", place="The table, row 2", what="human_score", value="440"):
        notes(WIDE.assign(human_score=[41, 440, 50, 40, 50, 45]))


def test_pooled_judges_on_different_scales_are_pointed_at():
    small = WIDE.assign(judge="b", original=WIDE["original"] / 10, typos=WIDE["typos"] / 10)
    assert said("scores-scales-apart", notes(pd.concat([WIDE.assign(judge="a"), small])))
    assert notes(pd.concat([WIDE.assign(judge="a"), WIDE.assign(judge="b")])) == ""


def test_h2_is_not_decided_on_a_scale_that_the_scores_contradict():
    with refused("scores-off-scale", place="The table, row 1", value="40", low="1", high="6"):
        ps.fit(WIDE.assign(typo_count=3), wide=True, verdicts=ps.Rules(scale=(1, 6)))


@pytest.mark.parametrize("count", [-1, 0.02])
def test_a_typo_count_must_be_a_count(count):
    with refused("scores-typo-count"):
        read_scores(WIDE.assign(typo_count=count), wide=True)


def test_what_cannot_be_tested_is_said_and_printed():
    rules = ps.Rules(scale=(0, 60), expand="typos", compress="typos")
    table = WIDE.assign(typo_count=0, human_score=4)
    result = ps.fit(table, wide=True, verdicts=rules)
    assert set(result.verdicts["verdict"]) == {"not tested"}
    for code in ("verdict-untested-no-counts", "verdict-untested-one-condition", "fit-no-sd"):
        assert said(code, repr(result))


def test_a_baseline_may_be_a_code_and_a_table_must_be_a_table():
    coded = WIDE.rename(columns={"original": 0, "typos": 1})
    assert read_scores(coded, wide=True, baseline=0).design.baseline == "0"
    with pytest.raises(ps.InputError, match="not dict"):
        ps.fit(WIDE.to_dict())


def test_a_condition_that_a_teacher_was_never_given_needs_no_note():
    llm = WIDE.assign(expand=WIDE["typos"] + 4).melt("essay", var_name="condition")
    teacher = llm[llm["condition"] != "expand"].assign(judge="Wang")
    result = ps.fit(pd.concat([llm.assign(judge="llm"), teacher]), score="value", teachers="Wang")
    assert not any(said("fit-left-out", note) for note in result.notes)


def test_a_wide_tables_word_count_and_numbered_task_are_no_conditions():
    scores = {"original": [40, 45, 50, 38], "expand": [43, 45, 52, 37], "off-topic": [3, 5, 2, 4]}
    others = {"essay": list("abcd"), "n_words": [810, 790, 905, 640], "essay_set": [7, 7, 9, 9]}
    found = read_scores(pd.DataFrame(others | scores), wide=True)
    assert (found.design.conditions, found.design.has_several_tasks) == (list(scores), True)
    assert [note.code for note in found.notes] == ["scores-ignored-column"] * 2
