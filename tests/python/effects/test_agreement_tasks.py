"""Agreement is measured within each task."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import probe_stats as ps
from probe_stats.core.messages import code_of
from probe_stats.effects.agreement.measures import _left_out, _moment_qwk
from probe_stats.effects.agreement.teachers import against_humans, between_teachers
from probe_stats.effects.fit.scores import read_scores
from support import CASES, invoke
from support.messages import said

TWO_TASKS = CASES / "defaults" / "agreement-two-tasks.csv"
COLUMNS = {"human": "human", "machine": "llm", "scale": (1, 6)}
FIGURES = ("qwk", "ci_low", "ci_high", "correlation", "smd", "prmse", "human_qwk")


def test_a_machine_that_only_tells_the_tasks_apart_passes_no_gate():
    flags = [TWO_TASKS, "--human", "human", "--machine", "llm", "--scale", 1, 6, "--reference", 0.7]
    printed = invoke("agreement", *flags, status=4).stdout
    assert said("agreement-within", printed, n=2, columns='"essay_set"')
    result = json.loads(invoke("agreement", *flags, "--format=json", status=4).stdout)
    assert (result["n_tasks"], result["check"], result["gate"]["passed"]) == (2, "agree", False)
    assert result["ci_low"] < 0 < result["ci_high"] < 0.2
    centred = pd.read_csv(TWO_TASKS).groupby("essay_set").transform(lambda x: x - x.mean())
    assert result["correlation"] == pytest.approx(centred["human"].corr(centred["llm"]))


def test_a_column_of_another_name_is_given_and_titles_are_not_tasks():
    table = pd.read_csv(TWO_TASKS).rename(columns={"essay_set": "paper"})
    titled = ps.agreement(table.assign(题目=range(200)), **COLUMNS)
    assert (titled.n_tasks, round(titled.qwk, 3)) == (1, 0.775)
    assert (
        ps.agreement(table, **COLUMNS, task="paper").qwk == ps.agreement(TWO_TASKS, **COLUMNS).qwk
    )


@pytest.mark.parametrize(
    ("change", "options", "code"),
    [
        (lambda t: t.assign(essay_set=t["essay_set"][[0, 100]]), {}, "agreement-no-task"),
        (lambda t: t.assign(title=range(200)), {"task": "title"}, "agreement-not-tasks"),
        (lambda t: t.assign(condition=["a", "b"] * 100).iloc[:, 1:], {}, "agreement-no-ids"),
    ],
)
def test_rows_whose_task_or_essay_is_unknown_are_refused(change, options, code):
    with pytest.raises(ps.InputError) as error:
        ps.agreement(change(pd.read_csv(TWO_TASKS)), **COLUMNS, **options)
    assert code_of(error.value.message) == code


def test_machines_in_rows_are_compared_within_tasks_and_their_own_prompt_is_no_task():
    table = pd.read_csv(TWO_TASKS)
    rows = [
        table.assign(judge="a", prompt="A"),
        table.assign(judge="b", prompt="B", llm=table.human),
    ]
    result = ps.agreement(pd.concat(rows), **COLUMNS, judge="judge")
    assert (result.check, result.task_columns) == ("agree", ["essay_set"])
    expected = ps.agreement(table, **COLUMNS).qwk - 1
    assert result.differences["estimate"][0] == pytest.approx(expected)


@settings(max_examples=20)
@given(st.lists(st.tuples(*[st.integers(1, 3)] * 4), min_size=6, max_size=12))
def test_no_figure_depends_on_the_level_of_a_task_in_either_engine(rows):
    table = pd.DataFrame(rows, columns=["task", "human", "llm", "second"])
    moved = table.add(0.7 * table["task"], axis=0)
    found = [ps.agreement(own, **COLUMNS, second_human="second") for own in (table, moved)]
    assert [result.check for result in found] == ["agree"] * 2
    figures = np.array([[getattr(result, name) for name in FIGURES] for result in found], float)
    np.testing.assert_allclose(*figures, atol=1e-9)


def test_many_small_tasks_do_not_shrink_the_qwk():
    random, tasks = np.random.default_rng(1), np.arange(20_000) // 2
    scores = random.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], len(tasks)).T + tasks % 7
    assert _moment_qwk(*scores, tasks) == pytest.approx(0.6, abs=0.02)


def test_the_jackknife_leaves_out_each_essay_of_each_task():
    tasks = np.array([0, 0, 0, 0, 1, 1, 2, 2, 2, 3])
    scores = np.random.default_rng(1).normal(size=(2, 10)) + np.arange(10)
    each = [_moment_qwk(*np.delete(scores, i, 1), np.delete(tasks, i)) for i in range(10)]
    np.testing.assert_allclose(1 - _left_out(*scores, tasks), each)


def test_a_studys_judges_and_teachers_are_measured_within_its_tasks():
    table = pd.read_csv(TWO_TASKS)
    calls = table.melt(["essay_id", "essay_set"], var_name="judge", value_name="score")
    calls = pd.concat(calls.assign(condition=name) for name in ("original", "expand"))
    humans = dict(zip(table["essay_id"].astype(str), table["human"], strict=True))
    judges = against_humans(read_scores(calls).design, humans, (1, 6)).set_index("judge")
    teachers = between_teachers(read_scores(calls, teachers=["human", "llm"]).design, (1, 6))
    within = ps.agreement(table, **COLUMNS).qwk
    assert [judges["qwk"]["llm"], teachers["qwk"][0]] == pytest.approx([within] * 2)
