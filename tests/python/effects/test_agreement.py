import json
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from probe_stats.core.errors import InputError
from probe_stats.effects.agreement import measures as python_engine
from probe_stats.effects.agreement.api import agreement
from probe_stats.effects.agreement.measures import Agreement, decide_gate, measure_agreement
from support import CASES, invoke, spawn
from support.messages import refused, said

FLAGS = ["--human", "human", "--machine", "llm", "--scale", 2, 12]
COLUMNS = {"human": "h", "machine": "m", "scale": (1, 6)}
UNUSED_LEVELS = CASES / "agreement" / "unused-levels.csv"


def as_json(table, *flags, status=0):
    return json.loads(
        invoke("agreement", table, *FLAGS, *flags, "--format=json", status=status).stdout
    )


def test_unused_levels_of_the_scale_still_count():
    result = as_json(UNUSED_LEVELS)
    assert result["qwk"] == pytest.approx(0.687259, abs=1e-6)
    assert (result["check"], result["gate"], result["prmse"]) == ("agree", None, None)


def test_a_score_off_the_scale_is_refused_by_row_and_value():
    result = invoke("agreement", CASES / "agreement" / "out-of-range.csv", *FLAGS, status=2)
    assert said("agreement-cell-outside", result.stderr, score='"13"')
    assert said("table-row", result.stderr, row=7)


def test_a_constant_judge_passes_no_gate_however_low():
    result = as_json(CASES / "agreement" / "constant-judge.csv", "--reference", 0.01, status=4)
    assert (result["qwk"], result["correlation"], result["gate"]["passed"]) == (0, None, False)


@pytest.mark.parametrize(("reference", "status"), [(0.737, 0), (0.738, 4)])
def test_the_gate_allows_five_hundredths_below_the_reference(reference, status):
    result = invoke("agreement", UNUSED_LEVELS, *FLAGS, "--reference", reference, status=status)
    assert said("agreement-passed", result.stdout) == (status == 0)


@pytest.mark.parametrize(
    ("found", "passed"),
    [
        (Agreement(100, 0, qwk=0.75), True),  # 0.8 - 0.05 is above 0.75 in floating point
        (Agreement(95, 5, qwk=0.9), True),
        (Agreement(94, 6, qwk=0.9), False),
        (Agreement(100, 0, qwk=None), False),
    ],
)
def test_the_gate_needs_a_defined_qwk_and_few_missing_scores(found, passed):
    assert decide_gate(found, 0.8).passed is passed


@pytest.mark.parametrize("machine", [[3, 3, 3], [None, None, None], [3, None, None]])
def test_an_undefined_qwk_is_none_in_both_engines(machine):
    table = pd.DataFrame({"h": [3, 3, 3], "m": machine})
    result = agreement(table, human="h", machine="m", scale=(1, 6), reference=0.5)
    assert (result.qwk, result.gate.passed, result.check) == (None, False, "agree")


@given(
    st.lists(st.tuples(st.integers(0, 120), st.integers(0, 120)), min_size=2, max_size=12),
    st.sampled_from([2, 3, 7]),  # half points, means of three calls, and no usual step
)
def test_qwk_is_one_less_observed_over_chance_disagreement(pairs, steps):
    human, machine = ([Fraction(x, steps) for x in side] for side in zip(*pairs, strict=True))
    chance = sum((h - m) ** 2 for h, m in product(human, machine)) / len(pairs)
    observed = sum((h - m) ** 2 for h, m in zip(human, machine, strict=True))
    qwk = python_engine._qwk(np.array(human, float), np.array(machine, float), (0, 60))
    assert qwk == (pytest.approx(float(1 - observed / chance), abs=1e-9) if chance else None)


def test_the_interval_is_the_jackknife_of_scikit_learns_kappa_on_fishers_scale():
    from scipy import stats
    from sklearn.metrics import cohen_kappa_score

    def kappa(pairs):
        return cohen_kappa_score(*pairs.T, labels=range(1, 7), weights="quadratic")

    pairs = np.array([[6, 6, 5, 6, 5, 4, 6, 2, 5, 6, 3, 5], [6, 5, 5, 6, 6, 5, 4, 1, 4, 6, 4, 5]]).T
    pseudo = [12 * kappa(pairs) - 11 * kappa(np.delete(pairs, i, axis=0)) for i in range(12)]
    df = max(2, (11 - 3 / 3) / (1 + 4 * stats.skew(pairs.sum(axis=1)) ** 2))
    se = stats.sem(pseudo) / (1 - kappa(pairs) ** 2)
    expected = np.tanh(stats.t.interval(0.95, df, np.arctanh(kappa(pairs)), se))
    result = agreement(pd.DataFrame(pairs, columns=["h", "m"]), **COLUMNS)
    assert (result.ci_low, result.ci_high) == pytest.approx(expected)
    assert result.checks.set_index("quantity").loc["ci_low", "r"] == pytest.approx(expected[0])


@pytest.mark.parametrize("n", [15, 30])
def test_the_interval_holds_the_true_qwk_in_95_percent_of_small_samples(n):
    pairs = np.random.default_rng(n).multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], (3_000, n))
    low, high = np.array([python_engine._interval(*p.T, np.zeros(n, int)) for p in pairs]).T
    assert 0.935 <= np.mean((low <= 0.7) & (high >= 0.7)) <= 0.965


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3)), min_size=2, max_size=6))
def test_the_engines_agree_on_the_interval_of_tiny_tables_or_that_there_is_none(pairs):
    result = agreement(pd.DataFrame(pairs, columns=["h", "m"]) * 1.1, **COLUMNS)
    assert result.check == "agree"
    assert result.ci_low is None or -1 <= result.ci_low < result.ci_high <= 1


def test_perfect_agreement_on_a_sample_is_not_certain_and_a_constant_judge_has_no_interval():
    scores = [1, 2, 3, 4, 5] * 4
    assert measure_agreement(scores, scores, (1, 6)).ci_low == pytest.approx(0.8316, abs=1e-4)
    assert measure_agreement(scores, [3] * 20, (1, 6)).ci_low is None


def essays(n=30, **columns):
    random = np.random.default_rng(1)
    human = random.integers(1, 7, n)
    machine = np.clip(human + random.integers(-1, 2, n), 1, 6)
    return pd.DataFrame({**columns, "h": human, "m": machine})


@pytest.mark.parametrize("ids", ["essay_id", "作文编号", "item"])
@pytest.mark.parametrize(
    ("column", "values"),
    [("condition", ["typos", "original"]), ("model", ["a", "b"]), ("repeat", [1, 2])],
)
def test_repeated_essays_are_refused_until_one_row_of_each_is_selected(ids, column, values):
    once = essays(**{ids: range(30)})
    table = pd.concat([once.assign(m=1, **{column: values[0]}), once.assign(**{column: values[1]})])
    with refused("agreement-repeated", column=f'"{ids}"', rows=60, essays=30) as error:
        agreement(table, **COLUMNS)
    assert f'--where "{column}=' in str(error.value)
    result = agreement(table, **COLUMNS, where={column: values[1]})
    assert (result.n_essays, result.qwk) == (30, agreement(once, **COLUMNS).qwk)
    assert said("agreement-kept", result.notes[0], n=30, of=60)


def test_an_id_may_take_two_columns():
    table = essays(班级=["甲"] * 15 + ["乙"] * 15, 编号=[*range(15)] * 2)
    with refused("agreement-repeated"):
        agreement(table, **COLUMNS)
    assert agreement(table, **COLUMNS, essay=["班级", "编号"]).n_essays == 30


def test_columns_that_follow_the_human_score_are_not_taken_for_ids():
    table = essays(200)
    table = table.assign(grade=[*map("-FEDCBA".__getitem__, table["h"])], task=["a", "b"] * 100)
    table["marks"] = 10 * table["h"] + np.arange(200) % 7
    result = agreement(table, **COLUMNS)
    assert (result.n_essays, result.notes) == (200, [])


def test_what_may_be_repeats_draws_a_note_and_a_named_id_settles_it():
    table = essays(text=[*range(15)] * 2, trait=["content"] * 15 + ["language"] * 15)
    assert said("agreement-maybe-repeated", agreement(table, **COLUMNS).notes[0], columns='"text"')
    with refused("agreement-keep-one", where='"trait=content"'):
        agreement(table, **COLUMNS, essay="text")


@pytest.mark.parametrize(
    ("where", "code", "named"),
    [
        ("set", "agreement-bad-where", ""),
        ("set=3", "agreement-no-row", '"1", "2"'),
        ("x=1", "", "--where"),
    ],
)
def test_a_selection_that_cannot_be_made_is_named(tmp_path, where, code, named):
    (path := tmp_path / "grades.csv").write_text("set,human,llm\n1,4,5\n2,8,7\n", "utf-8")
    refusal = invoke("agreement", path, *FLAGS, "--where", where, status=2).stderr
    assert named in refusal and (not code or said(code, refusal))


def test_nine_versions_of_200_essays_are_not_1800_essays(corpora):
    flags = ["--human", "human_score", "--machine", "score", "--scale", 1, 5, "--format=json"]
    command = ["agreement", corpora / "gpt4-ellipse" / "scores.csv", *flags]
    assert '--where "condition=original"' in invoke(*command, status=2).stderr
    result = json.loads(invoke(*command, "--where", "condition=original").stdout)
    assert (result["n_essays"], result["n_tasks"], result["check"]) == (200, 41, "agree")
    assert result["qwk"] == pytest.approx(0.470, abs=0.01)  # that of all essays as one task


def test_prmse_recovers_the_share_of_true_variance_though_raters_are_noisy():
    random = np.random.default_rng(2)
    true = random.normal(30, 4, 20_000)
    first, second, machine = (np.round(true + random.normal(0, s, true.size)) for s in (3, 3, 2))
    second[::2] = np.nan
    table = pd.DataFrame({"a": first, "b": second, "m": machine + 1})
    result = agreement(table, human="a", second_human="b", machine="m", scale=(0, 60))
    assert result.prmse == pytest.approx(1 - (4 + 1 + 1 / 12) / 16, abs=0.02)
    assert result.smd == pytest.approx(1 / 5, abs=0.02)
    assert result.human_qwk == pytest.approx(16 / 25, abs=0.02)
    assert result.check == "agree"


def test_a_wrong_python_figure_is_caught_by_r(monkeypatch):
    monkeypatch.setattr(python_engine, "_qwk", lambda *_: 0.75)
    result = as_json(UNUSED_LEVELS, status=3)
    assert result["check"] == "disagree"
    assert re.search(r"qwk.*0\.687258", result["notes"][0])


def test_without_r_the_figures_stand_unchecked():
    env = {"PROBE_STATS_R": "no-such-r", "LC_ALL": "C"}
    result = json.loads(spawn("agreement", UNUSED_LEVELS, *FLAGS, "--format=json", env=env).stdout)
    assert (round(result["qwk"], 6), result["check"]) == (0.687259, "unchecked")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"scale": (12, 2)}, "agreement-bad-scale"),
        ({"reference": 56.2}, "agreement-bad-reference"),
        ({"machine": "human"}, "table-column-reused"),
    ],
)
def test_bad_settings_are_named(options, code):
    with refused(code):
        agreement(UNUSED_LEVELS, **{"human": "human", "machine": "llm", "scale": (2, 12)} | options)


def test_a_missing_column_points_to_its_option():
    with pytest.raises(InputError, match="--machine"):
        agreement(UNUSED_LEVELS, human="human", machine="gpt", scale=(2, 12))


def test_a_row_of_means_is_not_taken_for_an_essay(tmp_path):
    path = tmp_path / "grades.csv"
    path.write_text("编号,human,llm\n1,4,5\n2,8,7\n3,9,9\n平均：,7,7\n", "gb18030")
    assert as_json(path)["n_essays"] == 3


def test_released_llm_scores_give_the_known_qwks(corpora):
    scores = pd.read_csv(corpora / "asap-llm-scores" / "scores.csv")
    groups = scores.groupby(["judge", "essay_set", "prompt"])
    for row in pd.read_csv(corpora / "asap-llm-scores" / "expected_qwk.csv").itertuples():
        table = groups.get_group((row.judge, row.essay_set, row.prompt))
        factor, expected = (2, row.qwk_doubled) if row.essay_set == 1 else (1, row.qwk_as_is)
        table = table.assign(llm=factor * pd.to_numeric(table["total_score"], errors="coerce"))
        result = agreement(table, human="domain1_score", machine="llm", scale=(factor, 6 * factor))
        assert (round(result.qwk, 3), result.n_essays, result.check) == (expected, row.n, "agree")


@pytest.mark.parametrize(("essay_set", "expected"), [(1, 0.721), (2, 0.814)])
def test_asaps_raters_agree_as_published(corpora, essay_set, expected):
    table = pd.read_csv(corpora / "asap" / "asap_sets_1_2.tsv", sep="\t", quoting=3)
    table = table.loc[table["essay_set"] == essay_set, ["rater1_domain1", "rater2_domain1"]]
    result = agreement(table, human="rater1_domain1", machine="rater2_domain1", scale=(1, 6))
    assert round(result.qwk, 3) == expected


@pytest.fixture
def graded():
    """Forty essays. `a` follows the human closely, `b` loosely, and `c` hardly."""
    random = np.random.default_rng(3)
    human = random.integers(1, 7, 40)
    noise = {"a": 0.7, "b": 1.5, "c": 4}
    scores = {k: (human + random.normal(0, sd, 40)).round().clip(1, 6) for k, sd in noise.items()}
    return pd.DataFrame({"essay_id": [f"E{i}" for i in range(40)], "h": human, **scores})


def kappa(table, machine):
    scores = table["h"], table[machine].astype(int)
    return cohen_kappa_score(*scores, labels=range(1, 7), weights="quadratic")


def compared(table, **options):
    return agreement(table, **COLUMNS | {"machine": ["a", "b"]} | options)


def stacked(table):
    rows = table.melt(["essay_id", "h"], ["a", "b"], var_name="judge", value_name="m")
    return rows.dropna(subset="m")


def test_two_machines_are_compared_essay_by_essay_on_those_that_both_scored(graded):
    graded.loc[:2, "a"] = graded.loc[2:3, "b"] = graded.loc[9, "h"] = np.nan
    result, both = compared(graded), graded.dropna()
    assert (result.n_essays, result.n_dropped, result.check) == (35, 4, "agree")
    assert list(result.machines["n_missing"]) == [3, 2]
    assert list(result.machines["qwk"]) == pytest.approx([kappa(both, "a"), kappa(both, "b")])
    assert said("agreement-dropped", result.notes[0], human=1, machine=4)
    left_out = [kappa(both.drop(i), "a") - kappa(both.drop(i), "b") for i in both.index]
    row = result.differences.iloc[0]
    assert row["estimate"] == pytest.approx(kappa(both, "a") - kappa(both, "b"))
    assert row["se"] == pytest.approx(np.sqrt(34 * np.var(left_out)))
    assert row["ci_high"] - row["estimate"] == pytest.approx(2.035 * row["se"], rel=0.01)


def test_machines_in_rows_give_what_machines_in_columns_give(graded):
    graded.loc[:2, "a"] = np.nan
    rows = stacked(graded).sample(frac=1, random_state=1).sort_values("judge")
    rows.loc[rows["judge"].eq("a"), "h"] = np.nan  # the human score is written once for each essay
    wide, long = compared(graded), compared(rows, machine="m", judge="judge")
    pd.testing.assert_frame_equal(long.machines, wide.machines)
    pd.testing.assert_frame_equal(long.differences, wide.differences)
    assert long.notes == wide.notes


def test_a_list_of_one_machine_is_that_machine(graded):
    assert compared(graded, machine=["a"]).to_json() == compared(graded, machine="a").to_json()


def test_three_machines_give_every_pair_and_their_files(graded, tmp_path, monkeypatch):
    graded.to_csv(path := tmp_path / "grades.csv", index=False)
    flags = [path, "--human", "h", "--scale", 1, 6, *(f"--machine={m}" for m in "abc")]
    result = invoke("agreement", *flags, "--out", tmp_path)
    assert re.search(rf"b − c +\+{kappa(graded, 'b') - kappa(graded, 'c'):.3f} +\[", result.stdout)
    assert said("agreement-many-pairs", result.stderr, n=3)
    saved = pd.read_csv(tmp_path / "differences.csv")
    assert list(saved["machine"] + saved["other"]) == ["ab", "ac", "bc"]
    monkeypatch.setattr(python_engine, "_jackknife_se", lambda _: 0.1)
    wrong = json.loads(invoke("agreement", *flags, "--format=json", status=3).stdout)
    assert {row["check"] for row in wrong["differences"]} == {"disagree"}


@pytest.mark.parametrize(
    "change",
    [lambda t: t.assign(b=t["a"]), lambda t: t.assign(a=3, b=4), lambda t: t.assign(h=3, b=3)],
)
def test_a_difference_without_an_interval_says_so(graded, change):
    result = compared(change(graded))
    assert result.check == "agree", result.notes
    assert any('"a − b"' in note and said("agreement-no-difference", note) for note in result.notes)
    assert "a − b" in result.text()


@pytest.mark.parametrize(
    ("change", "options", "code", "values"),
    [
        (lambda t: t, {"machine": ["a", "A"]}, "table-column-reused", {}),
        (lambda t: t, {"machine": ["a", "h"]}, "table-column-reused", {}),
        (lambda t: t, {"machine": []}, "agreement-which-machines", {}),
        (lambda t: t, {"reference": 0.5}, "agreement-one-gate", {}),
        (lambda t: t.assign(b=7), {}, "agreement-cell-outside", {}),
        (lambda t: t.assign(b=None), {}, "agreement-few-shared", {"each": '"a" 40, "b" 0'}),
        (lambda t: pd.concat([t, t]), {}, "agreement-repeated", {}),
        (stacked, {}, "agreement-use-judge", {}),
        (stacked, {"judge": "judge"}, "agreement-which-machines", {}),
    ],
)
def test_machines_that_cannot_be_compared_are_refused(graded, change, options, code, values):
    with refused(code, **values):
        compared(change(graded), **options)


@pytest.mark.parametrize(
    ("change", "code", "values"),
    [
        (lambda t: t.drop(columns="essay_id"), "judge-needs-id", {}),
        (lambda t: t[t["judge"] == "a"], "machine-count", {"found": '"a"'}),
        (lambda t: t.assign(h=t["h"].where(t["judge"] == "a", 1)), "two-humans", {}),
        (
            lambda t: pd.concat([t.assign(prompt="A"), t.assign(prompt="B")]),
            "keep-one",
            {"where": '"prompt=A"'},
        ),
    ],
)
def test_rows_that_cannot_be_matched_are_refused(graded, change, code, values):
    with refused(f"agreement-{code}", **values):
        compared(change(stacked(graded)), machine="m", judge="judge")


def test_llama_agrees_better_than_chatgpt_on_asaps_second_set(corpora):
    columns = {"human": "domain1_score", "machine": "total_score", "judge": "judge"}
    path = corpora / "asap-llm-scores" / "scores.csv"
    result = agreement(path, **columns, scale=(1, 6), where={"essay_set": 2})
    assert list(result.machines["qwk"].round(3)) == [0.193, 0.562]
    assert (result.differences["ci_high"][0] < -0.3, result.check) == (True, "agree")


@pytest.mark.parametrize("name", ["essay_id", "Essay ID"])
def test_one_repeated_essay_is_found_by_the_usual_name_of_its_id(name):
    table = pd.DataFrame({name: [1, 2, 3, 4, 4], "a": [1, 2, 3, 4, 3], "b": [1, 3, 3, 4, 2]})
    with refused("agreement-repeated", column=f'"{name}"'):
        agreement(table, human="a", machine="b", scale=(1, 4))
