"""`compare` on whole studies. Expected figures come from each study's own table of scores."""

import json
import re
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from scipy import stats

import probe_stats as ps
from probe_stats.core.messages import code_of
from probe_stats.core.output.table import digits_for
from probe_stats.effects import between
from probe_stats.study.bundle.bundle import bundle
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.report.words import with_best_interval
from probe_stats.study.setup.init import init
from support import ROOT, invoke
from support.messages import said
from support.simulated import TYPOS
from support.simulated import scored_study as scored
from support.simulated import simulated_judge as judge
from support.studies import edit_file, write_rows

FORMAT_1 = ROOT / "tests" / "formats" / "1"


def gains(study, name, condition):
    """Each essay's change of score, from the study's own table."""
    scores = pd.read_csv(study.results / "scores.csv").query("judge == @name")
    means = scores.pivot_table("score", "essay", "condition")
    return means[condition] - means["original"]


def codes(result):
    return [code_of(note) for note in result.notes]


def pairs(result, what):
    return list(
        dict.fromkeys(map(tuple, result.differences[[f"{what}_a", f"{what}_b"]].to_numpy()))
    )


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return scored(tmp_path_factory.mktemp("first") / "study", judge("strict", -1, noise=1))


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    """Four of the first's essays under other ids, other names, and twice the scale."""
    conditions = 'slips = { kind = "typos", per_100 = 1 }\nmany = { kind = "typos", per_100 = 2 }'
    root = tmp_path_factory.mktemp("second") / "study"
    return scored(root, judge("lenient", -1, noise=1), slice(4, 12), conditions, top=120)


def test_essays_are_paired_by_text_and_names_and_scales_are_matched(first, second):
    result = ps.compare(first.root, second.root)
    (row,) = result.differences.to_dict("records")
    a, b = gains(first, "strict", "typos"), gains(second, "lenient", "slips") / 2
    b.index += 4
    covariance = ((a - a.mean()) * (b - b.mean())).sum() / (8 * 7)
    assert (row["judge_b"], row["condition_b"], row["n_shared"]) == ("lenient", "slips", 4)
    assert (row["estimate_a"], row["estimate_b"]) == pytest.approx((a.mean(), b.mean()))
    assert row["se"] ** 2 == pytest.approx(a.sem() ** 2 + b.sem() ** 2 - 2 * covariance)
    design = {setting: (x, y) for setting, x, y in result.design.to_numpy()}
    assert design["scale"] == ("0–60", "0–120")
    assert design["conditions.many"] == ("", "typos 2")
    assert "repeats" not in design
    assert codes(result)[:2] == ["fit-simulated-judges", "compare-rescaled"]


def test_a_control_has_no_lost_pairs_and_its_withheld_texts_are_not_called_different(tmp_path):
    conditions = f'{TYPOS}\nshuffle = {{ kind = "shuffle", essays = 5 }}'
    study = scored(tmp_path / "study", judge("strict", -1, noise=1), conditions=conditions)
    result = ps.compare(bundle(study, tmp_path / "a.zip").path, study.root)
    assert "compare-other-variants" not in codes(result)
    _, row = result.differences.to_dict("records")
    own = gains(study, "strict", "shuffle").mean()
    assert (row["n_a"], row["estimate_a"]) == (5, pytest.approx(own))


def test_a_bundle_that_withholds_its_texts_compares_as_its_study_does(first, second, tmp_path):
    packed = bundle(second, tmp_path / "b.zip")
    assert packed.withheld == 8
    before = {path: path.read_bytes() for path in first.root.rglob("*") if path.is_file()}
    found, expected = (ps.compare(first.root, other) for other in (packed.path, second.root))
    pd.testing.assert_frame_equal(found.differences, expected.differences)
    # A short task could be guessed, so the bundle has no hash of it that another study shares.
    assert set(found.design["setting"]) == {*expected.design["setting"], "essays.task"}
    assert {path: path.read_bytes() for path in first.root.rglob("*") if path.is_file()} == before


def test_another_dose_is_compared_only_when_asked_and_is_marked(first, second):
    result = ps.compare(first.root, second.root, condition="typos=many")
    assert pairs(result, "condition") == [("typos", "many")]
    assert not result.differences["same_dose"].any()
    assert not result.differences["same_dose"].all()
    assert "conditions.typos → many.per_100" in list(result.design["setting"])


def test_judges_that_cannot_be_told_apart_are_compared_as_a_pool_or_as_asked(first, tmp_path):
    other = scored(tmp_path / "b", judge("x", -2) + judge("y", -3), slice(8, 12))
    result = ps.compare(first.root, other.root)
    assert pairs(result, "judge") == [("strict", "pooled")]
    assert "--judge strict=x" in result.notes[-1]
    (row,) = ps.compare(first.root, other.root, judge="strict=y").differences.to_dict("records")
    a, b = gains(first, "strict", "typos"), gains(other, "y", "typos")
    welch = stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    assert (row["n_shared"], row["ci_low"], row["ci_high"]) == pytest.approx((0, *welch))


def test_a_model_is_matched_under_another_name_and_never_with_a_simulated_judge(finished, copy):
    toml = (copy / "study.toml").read_text("utf-8")
    (copy / "study.toml").write_text(toml.replace("judges.stand-in-a", "judges.again"), "utf-8")
    invoke("register", "--amend", "a new name", "--study", copy)
    result = ps.compare(finished.root, copy)
    names = [
        ("stand-in-a", "again"),
        *((name, name) for name in ("stand-in-b", "pooled", "teachers")),
    ]
    assert pairs(result, "judge") == names
    assert (result.differences["estimate"].abs() < 1e-9).all()
    assert "compare-same-calls" in codes(result)


def test_each_effect_is_the_one_that_its_study_published(finished):
    result = ps.compare(finished.root, FORMAT_1 / "bundle.zip")
    assert pairs(result, "judge") == [("stand-in-a", "stand-in-a"), ("teachers", "teachers")]
    effects = pd.read_csv(finished.root / "results" / "effects.csv", index_col=[0, 1])
    published = effects.loc[
        zip(*(result.differences[c] for c in ("judge_a", "condition_a")), strict=True)
    ]
    assert list(result.differences["estimate_a"]) == pytest.approx(list(published["estimate"]))


def test_unequal_teachers_have_one_effect_in_the_report_effects_csv_and_compare(copy):
    ratings = (copy / "ratings.jsonl").read_text("utf-8").splitlines(keepends=True)
    (copy / "ratings.jsonl").write_text("".join(ratings[:-3]), "utf-8")
    invoke("analyze", "--study", copy)
    effects, beside = (
        pd.read_csv(copy / "results" / f"{name}.csv") for name in ("effects", "teacher_comparison")
    )
    assert effects.query("judge in ('T1', 'T2')")["n_essays"].nunique() > 1
    theirs = effects.query("judge == 'teachers'").set_index("condition")
    compared = ps.compare(copy, copy).differences.query("judge_a == 'teachers'")
    assert dict(compared[["condition_a", "estimate_a"]].to_numpy()) == pytest.approx(
        dict(theirs["estimate"])
    )
    assert {*beside["condition"]} == {"expand", "typos"}
    page, digits = (copy / "results" / "report.html").read_text("utf-8"), digits_for(effects)
    for row in beside.to_dict("records"):
        own = theirs.loc[row["condition"], ["estimate", "ci_low", "ci_high"]]
        assert [row[f"teachers_{name}"] for name in own.index] == pytest.approx(list(own))
        assert with_best_interval(dict(own), digits) in page


def test_pairwise_studies_are_compared_by_their_win_rates(first, tmp_path):
    a, b = (
        scored(
            tmp_path / name, judge("x", typos, 3) + judge("y", 0, 3), more='scoring = "pairwise"'
        )
        for name, typos in (("a", -2), ("b", 0.2))
    )
    result = ps.compare(a.root, b.root)
    for side, study in (("a", a), ("b", b)):
        rates = ps.fit_pairwise(study.results / "pairwise.csv").effects["win_rate"]
        assert list(result.differences[f"estimate_{side}"]) == pytest.approx(list(rates))
    assert (result.unit, result.disagree) == ("win rate", False)
    assert said("compare-scoring", invoke("compare", first.root, a.root, status=2).stderr)


def test_the_command_lists_the_designs_first_and_the_result_has_the_one_shape(
    first, second, tmp_path
):
    shown = invoke("compare", first.root, second.root, "--out", tmp_path)
    assert shown.stdout.index("0–120") < re.search("typos → slips +8/8/4", shown.stdout).start()
    assert said("fit-simulated", shown.stdout)
    files = ["checks.csv", "design.csv", "differences.csv", "notes.txt", "versions.json"]
    assert sorted(path.name for path in tmp_path.iterdir()) == files
    result = ps.compare(first.root, second.root)
    assert isinstance(result, ps.CompareResult)
    assert result.text() in shown.stdout
    assert repr(result).startswith(result.text())
    assert result.checks["ok"].all()
    chinese = {"env": {"PROBE_STATS_LANGUAGE": "zh"}}
    assert said(
        "compare-title-design", invoke("compare", first.root, second.root, **chinese).stdout, "zh"
    )
    document = invoke("compare", first.root, second.root, "--format", "json", **chinese).stdout
    assert json.loads(document) == json.loads(result.to_json())


def test_a_judge_is_not_given_the_settings_of_one_whose_name_extends_its_own(first, tmp_path):
    judges = judge("strict", -1, noise=1) + judge('"strict.5"', -3, noise=2)
    design = ps.compare(first.root, scored(tmp_path / "s", judges).root).design
    assert [s for s in design["setting"] if s.startswith("judges.strict")] == ["judges.strict.5"]


def test_an_unfinished_study_and_an_earlier_rubric_are_named_before_the_figures(first, tmp_path):
    other = ps.Study(shutil.copytree(first.root, tmp_path / "s"))
    rows = [(code, 40) for code in other.export_ratings().forms[0].versions]
    other.import_ratings(write_rows(tmp_path / "back.csv", ["code", "score"], rows))
    with (other.path / "prompts/scoring/rubric.zh.txt").open("a", encoding="utf-8") as rubric:
        rubric.write("书写也计分。")
    other.register(amend="A new rubric.")
    other.score()
    edit_file(StudyFolder(other.path), "study.toml", "repeats = 2", "repeats = 3")
    other.register(amend="One more repeat.")
    result = ps.compare(first.root, other.path)
    states = [code_of(warning.values["state"]) for warning in result.warnings]
    assert states == ["report-warning-not-sent", "report-warning-unrated", "earlier-why-rubric"]
    assert result.text().split()[:3] == result.warnings[0].split()[:3]
    assert result.warnings[0].values["study"] == "B"
    result.save(tmp_path / "out")
    assert said("earlier-why-rubric", (tmp_path / "out" / "notes.txt").read_text("utf-8"), n=8)


def test_engines_that_disagree_give_status_3(first, second, monkeypatch):
    right = between.effect_difference
    monkeypatch.setattr(
        between,
        "effect_difference",
        lambda a, *rest: right(replace(a, values=a.values * 1.001), *rest),
    )
    shown = invoke("compare", first.root, second.root, status=3)
    assert "disagree" in shown.stdout
    assert said("fit-disagree", shown.stderr)


def test_what_cannot_be_compared_is_refused_with_the_cause(first, finished, tmp_path):
    def refusal(other, *options, status=2):
        return invoke("compare", first.root, other, *options, status=status).stderr

    assert said("compare-no-study", refusal(tmp_path))
    assert said("verify-no-file", refusal(tmp_path / "none.zip"))
    assert said("compare-no-judges", refusal(finished.root))
    assert said("compare-no-match", refusal(first.root, "--judge", "strict=nobody"))
    changed = init(tmp_path / "new")
    assert said("compare-cannot-read", refusal(changed.root, status=4), study="B")
    shutil.copytree(first.root, changed.root, dirs_exist_ok=True)
    edit_file(changed, "study.toml", "repeats = 2", "repeats = 1")
    assert "repeats" in refusal(changed.root, status=4)
