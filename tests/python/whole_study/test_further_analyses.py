"""Judge differences, dose curves, grade flips and contrasts in a study, against planted effects."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from probe_stats.collect.records import Measures
from probe_stats.core.messages import Message, catalogue
from probe_stats.effects.fit.design import SPARSE_BELOW
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.corpus.import_essays import import_corpus
from probe_stats.study.folder.config import parse_config
from probe_stats.study.folder.registration import changes_since, current_design, registrations
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.results.files import TABLES
from probe_stats.study.setup.init import init
from probe_stats.study.variants.measure import measured_variant
from support import ROOT, invoke
from support.messages import said
from support.plain_r import run_r
from support.studies import approve_all, edit_file, essay_text, write_rows

QUESTIONS = ("judge_differences", "dose", "flips", "contrasts")
DESIGN = """\
format = 2
repeats = 2
scale = { min = 0, max = 60 }
[conditions]
long = { kind = "length", ratio = 1.3 }
short = { kind = "length", ratio = 0.7 }
typos = { kind = "typos", per_100 = 1 }
typos-3 = { kind = "typos", per_100 = 3 }
[judges]
a = { provider = "simulated", effects = { length = 6, typos = -0.5 } }
"""
SECOND = 'b = { provider = "simulated", effects = { length = 1.5, typos = -0.5 } }\n'
PLANNED = """\
[questions]
compare_judges = true
dose_curves = true
cuts = [33, 27]
contrasts = ["差距 = long - short"]
"""


def prepared(root, settings, essays):
    """Essays of 200 or 300 characters, and variants that have exactly their dose."""
    study = init(root / "study", settings=settings)
    rows = [(f"e{i}", essay_text(i, 200 + i % 2 * 100), 15 + i * 7 % 31) for i in range(essays)]
    import_corpus(study, write_rows(root / "essays.csv", ["essay", "text", "human_score"], rows))
    freeze_corpus(study)
    for name, essay in study.sample().items():
        text, hundreds = essay.text, len(essay.text) // 100
        variants = {
            "long": text + essay_text(name, 30 * hundreds).replace("\n", ""),
            "short": text[: -30 * hundreds],
            **{
                condition: re.sub(r"\w。", "错。", text, count=rate * hundreds)
                for condition, rate in (("typos", 1), ("typos-3", 3))
            },
        }
        made = [measured_variant(study, essay, *own, "import") for own in variants.items()]
        assert {variant.status for variant in made} == {"ok"}
        study.variant_log.append(*made)
    return approve_all(study)


def step(study, *arguments, **options):
    return invoke(*arguments, "--study", study.root, **options)


def result(study, name):
    return pd.read_csv(study.results / f"{name}.csv", dtype={"cuts": str})


def section(study, name):
    page = (study.results / "report.html").read_text("utf-8")
    return page.partition(f'<section id="{name}">')[2].partition("</section>")[0]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    study = prepared(tmp_path_factory.mktemp("planted"), DESIGN + SECOND + PLANNED, 24)
    step(study, "register")
    step(study, "score")
    study.printed = step(study, "analyze", "--language", "en").stdout
    study.means = result(study, "scores").pivot_table("score", "essay", ["judge", "condition"])
    return study


@pytest.fixture
def again(planted, tmp_path):
    return StudyFolder(shutil.copytree(planted.root, tmp_path / "again"))


def test_judges_that_differ_are_named_and_those_that_do_not_are_not(planted):
    rows = result(planted, "judge_differences").set_index("condition")
    for condition, truth in {"long": 4.5, "short": -4.5, "typos": 0, "typos-3": 0}.items():
        a, b = (planted.means[j][condition] - planted.means[j]["original"] for j in "ab")
        row = rows.loc[condition]
        low, high = stats.ttest_rel(a, b).confidence_interval()
        assert row["se"] == pytest.approx((a - b).sem(), abs=1e-4)
        if (a != b).sum() < SPARSE_BELOW:
            assert row["ci_method"] == "sparse" and row["ci_low"] < low < high < row["ci_high"]
        else:
            assert [row["ci_low"], row["ci_high"]] == pytest.approx([low, high], abs=1e-3)
        assert row["estimate"] == pytest.approx(truth, abs=3 * row["se"])
    points = re.findall("<li>(.*)</li>", section(planted, "answer"))
    assert [said("report-answer-judges-differ", p) for p in points] == [True, True, False, False]
    assert re.search(r"from \+1\.\d\d \(b\) to \+[56]\.\d\d \(a\)", points[0])
    assert said("analyze-judges-differ", planted.printed, conditions="long, short")


def test_with_no_sparse_interval_the_detectable_effect_is_detected_four_times_in_five(planted):
    row = result(planted, "power").iloc[0]
    draws = np.random.default_rng(1).normal(
        row["detectable_effect"], row["sd_difference"], (20_000, row["n_essays"])
    )
    # The t test, with the quantile that methods.md gives for a skewed sample at Holm's level.
    n, t = row["n_essays"], stats.ttest_1samp(draws, 0, axis=1).statistic
    skewness = np.clip(-stats.skew(draws, axis=1) * (1 + 80 / (n - 1)), 0, 5)
    holm, plain = stats.t.isf([0.025 / 4, 0.025], n - 1)
    detected = t > holm + skewness * (holm**2 - plain**2) / (3 * np.sqrt(n))
    assert detected.mean() == pytest.approx(0.8, abs=0.01)


def test_each_kind_has_its_own_slope_in_its_own_unit(planted):
    rows = result(planted, "dose").set_index(["kind", "judge"])
    truths = {"length": {"a": 2, "b": 0.5, "pooled": 1.25}, "typos": {"a": -0.5, "pooled": -0.5}}
    for kind, slopes in truths.items():
        for judge, truth in slopes.items():
            row = rows.loc[kind, judge]
            assert row["se"] < 0.05
            assert row["slope"] == pytest.approx(truth, abs=3 * row["se"])
            assert row["p_curvature"] > 0.01
    assert set(rows["unit"]) == {"10% of length", "typo"}
    assert said("question-report-dose-slope", section(planted, "dose"), unit="typo")
    assert re.search(r"<li>.* typo .* -0\.[45]", section(planted, "dose"))
    assert section(planted, "dose").count("<svg") == 2


def test_a_rewrite_of_idioms_is_assigned_the_least_that_its_check_accepts():
    config = parse_config(
        DESIGN.replace("[judges]", 'i = { kind = "idioms", factor = 2 }\n[judges]')
    )
    counts = [Measures(length=500, idiom_count=count) for count in (0, 1, 5)]
    assert [*map(config.conditions["i"].assigned, counts)] == [2, 2, 5]


def test_flips_and_contrasts_are_those_of_the_score_table(planted):
    flips = result(planted, "flips")
    assert len(flips) == 8
    assert flips["n_up"].sum() > 0 < flips["n_down"].sum()
    for row in flips.itertuples():
        grades = planted.means[row.judge].apply(np.digitize, bins=[27, 33])
        moved = grades[row.condition] - grades["original"]
        assert (row.n_up, row.n_down) == ((moved > 0).sum(), (moved < 0).sum())
    row, means = result(planted, "contrasts").set_index("judge").loc["a"], planted.means["a"]
    assert row["estimate"] == pytest.approx((means["long"] - means["short"]).mean())
    assert row["estimate"] == pytest.approx(12, abs=3 * row["se"])


def test_what_was_planned_is_registered_and_in_the_preregistration(planted):
    for name in QUESTIONS:
        assert set(result(planted, name)["status"]) == {"registered"}
        assert said("report-questions-registered", section(planted, name))
    document = (planted.results / "preregistration.md").read_text("utf-8")
    listed = document.partition("## 进一步的分析")[2].partition("## ")[0]
    assert said("question-prereg-judge_differences", listed, "zh")
    assert said("question-prereg-dose", listed, "zh", unit=Message("kind-typos-unit"))
    assert said("question-prereg-flips", listed, "zh", cuts="27、33")
    assert said("question-prereg-contrasts", listed, "zh", text="差距 = long")


def test_plain_r_gives_the_same_tables(again):
    run_r((again.results / "replicate.R").read_text("utf-8"), again.results)
    for name in QUESTIONS:
        keys = [key.replace("expression", "contrast") for key in TABLES[name]]
        ours, theirs = (
            result(again, prefix + name).set_index(keys).sort_index().select_dtypes("number")
            for prefix in ("", "replicate_")
        )
        shared = ours.columns.intersection(theirs.columns)
        assert len(shared) > 7
        pd.testing.assert_frame_equal(ours[shared], theirs[shared], check_dtype=False, rtol=1e-4)


def test_a_later_question_is_exploratory_and_hides_no_registered_one(planted, again):
    edit_file(again, "study.toml", "[33, 27]", "[59]")
    edit_file(again, "study.toml", "compare_judges = true", "compare_judges = false")
    edit_file(again, "study.toml", '"差距 = long - short"', '"差距 = long - typos-3"')
    assert said("register-exploratory", step(again, "register").stderr)
    assert registrations(again) == registrations(planted)
    step(again, "register", "--amend", "too late")
    step(again, "score")
    step(again, "bundle", "--language", "en")
    calls = [(study.root / "calls.jsonl").read_bytes() for study in (planted, again)]
    assert calls[0] == calls[1]
    flips, contrasts = result(again, "flips"), result(again, "contrasts")
    assert dict(zip(flips["cuts"], flips["status"], strict=True)) == {
        "27; 33": "registered",
        "59": "exploratory",
    }
    assert said("question-report-flips-nobody", section(again, "flips"))
    assert said("report-questions-mixed", section(again, "contrasts"))
    pd.testing.assert_frame_equal(contrasts[:3], result(planted, "contrasts"), check_dtype=False)
    assert list(contrasts["status"][3:]) == ["exploratory"] * 3
    assert set(result(again, "judge_differences")["status"]) == {"registered"}

    with zipfile.ZipFile(again.results / "bundle.zip") as bundle:
        bundle.extractall(unpacked := again.root.with_name("unpacked"))
    for name, old, new in (("flips", "exploratory", "registered"), ("dose", ",-0.", ",-1.")):
        path = unpacked / "results" / f"{name}.csv"
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))
    problems = json.loads(invoke("verify", unpacked, "--format", "json", status=4).stdout)
    assert len(problems["problems"]) == 4  # two checksums, and these two cells
    assert re.search("dose.csv.*(slope|curvature).*flips.csv.*status", str(problems["problems"]))


def test_an_amended_design_makes_what_rests_on_it_exploratory(again):
    edit_file(again, "study.toml", 'typos-3 = { kind = "typos", per_100 = 3 }\n', "")
    edit_file(again, "study.toml", SECOND, SECOND + 'c = { provider = "simulated" }\n')
    for command in (["register", "--amend", "why"], ["score"], ["analyze"]):
        step(again, *command)
    statuses = result(again, "dose").set_index(["judge", "kind"])["status"].to_dict()
    assert statuses == {
        **{(judge, "length"): "registered" for judge in "ab"},
        **{(judge, "length"): "exploratory" for judge in ("c", "pooled")},
    }
    rows = result(again, "judge_differences")
    assert list(rows["status"] == "registered") == list(rows["other"] == "b")


def test_the_engines_disagreeing_on_a_slope_sets_the_exit_status(again, monkeypatch):
    from probe_stats.effects.questions import slopes

    right = slopes.within_essays
    monkeypatch.setattr(slopes, "within_essays", lambda y, *rest: right(2 * y, *rest))
    assert said("analyze-disagree", step(again, "analyze", status=3).stderr)
    checks = result(again, "checks")
    assert checks[~checks["ok"]]["condition"].str.contains("dose").all()


def test_one_judge_and_two_essays_still_give_a_report(tmp_path):
    study = prepared(tmp_path, DESIGN, 2)
    step(study, "register")
    edit_file(study, "study.toml", DESIGN, DESIGN + "[questions]\ncuts = [30]")
    step(study, "register", "--amend", "in time")
    step(study, "score")
    step(study, "analyze", "--language", "en")
    assert said("question-report-judge_differences-none", section(study, "judge_differences"))
    assert said("report-questions-exploratory", section(study, "dose"))
    assert said("report-questions-registered", section(study, "flips"))
    assert said("question-report-contrasts-none", section(study, "contrasts"))
    assert not re.search(r"\bnan\b", "".join(section(study, name) for name in QUESTIONS))


def test_conditions_and_judges_without_scores_leave_their_questions_out(again):
    calls = (again.root / "calls.jsonl").read_text("utf-8").splitlines(keepends=True)
    kept = [
        line
        for line, call in zip(calls, map(json.loads, calls), strict=True)
        if call["judge"] == "a" and call["condition"] in ("original", "typos")
    ]
    (again.root / "calls.jsonl").write_text("".join(kept), "utf-8")
    step(again, "analyze", "--language", "en")
    assert [name for name in QUESTIONS if (again.results / f"{name}.csv").exists()] == [
        "dose",
        "flips",
    ]
    assert said("report-questions-few", section(again, "judge_differences"))
    for name, asked in (("contrasts", "差距 = long - short"), ("dose", "10% of length")):
        assert said("report-questions-left-out", section(again, name), names=asked)


def test_scoring_that_has_hardly_begun_is_named_as_the_cause(again):
    first = (again.root / "calls.jsonl").read_bytes().splitlines(keepends=True)[:3]
    (again.root / "calls.jsonl").write_bytes(b"".join(first))
    assert said("analyze-no-scores", step(again, "analyze", status=4).stderr)


@pytest.mark.parametrize(
    ("line", "code", "named"),
    [
        ("cuts = [30, 61]", "config-cuts", "questions.cuts.*0.*60.*61"),
        ('contrasts = ["x = long - shrot"]', "register-bad-contrast", "questions.contrasts.*shrot"),
        ('contrasts = ["x = long + short"]', "question-contrast-sum", '"x".* 2'),
    ],
)
def test_a_bad_question_is_refused_before_registration(tmp_path, line, code, named):
    (tmp_path / "study.toml").write_text(f"{DESIGN}[questions]\n{line}")
    refusal = invoke("register", "--study", tmp_path, status=2).stderr
    assert said(code, refusal) and re.search(named, refusal, re.DOTALL)


def test_a_released_study_keeps_its_hash():
    study = StudyFolder(ROOT / "tests" / "formats" / "1" / "study")
    design, registered = current_design(study), registrations(study)[-1]
    design.settings["format"] = 1  # that release also registered the number of its format
    assert design.digest == registered.digest
    assert changes_since(registered, study) == []


NEW_QUESTION = """
from probe_stats.core.output.table import N_ESSAYS, Column
from probe_stats.effects.questions.question import ESTIMATE, StudyQuestion, question_table, register


@register
class EachPair(StudyQuestion):
    name = key = "each_pair"
    tables = (question_table("pairs", Column("contrast"), N_ESSAYS, ESTIMATE),)
    row_keys = "judge", "contrast"

    def answer(self, value, found):
        from itertools import combinations

        from probe_stats.effects.fit.design import Contrast
        from probe_stats.effects.questions.answers import CONTRAST_COLUMNS

        asked = [
            ({"contrast": f"{a}/{b}"}, Contrast(f"{a}/{b}", found.design.judges, {a: 1, b: -1}))
            for a, b in combinations(found.design.varied, 2)
        ]
        found.add("pairs", found.contrast_rows("pairs", asked), (*self.row_keys, *CONTRAST_COLUMNS))

    def for_r(self, value, coder):
        return None
"""
NEW_WORDS = [
    *("question-help-each_pair", "question-title-pairs", "question-axis-pairs"),
    *(f"question-report-pairs-{part}" for part in ("title", "none", "lead", "caption")),
    *("question-prereg-pairs", "codebook-file-pairs_csv"),
]
# As if the module lay in kinds/ when the program started.
WITH_THE_NEW_QUESTION = """
import sys
from pathlib import Path

from probe_stats.core.messages import catalogue
from probe_stats.effects.questions import kinds

catalogue.FOLDER = Path("messages")
kinds.__path__.append("kinds")
import probe_stats as ps
from probe_stats.cli import cli


def run(line):
    assert not cli(line.split(), standalone_mode=False)


run("fit --help")
run("status --study study")
assert not {"numpy", "pandas", "scipy", "matplotlib"} & set(sys.modules)
for step in ("register", "score", "bundle"):
    run(f"{step} --study study")
run("fit study/results/scores.csv --each-pair --out out")
ps.fit("study/results/scores.csv", each_pair=True).pairs.to_csv("keyword.csv")
"""


def test_a_new_question_is_one_module_and_its_words(tmp_path):
    study = prepared(tmp_path, DESIGN, 4)
    with (study.root / "study.toml").open("a") as file:
        file.write("[questions]\ndose_curves = false\neach_pair = true\n")
    (tmp_path / "kinds").mkdir()
    (tmp_path / "kinds" / "each_pair.py").write_text(NEW_QUESTION)
    for folder in shutil.copytree(catalogue.FOLDER, tmp_path / "messages").glob("??"):
        for code in NEW_WORDS:
            with (folder / f"{code.split('-')[0]}.ftl").open("a") as file:
                file.write(f"{code} = {code.upper().replace('-', '.')}\n")
    printed = subprocess.check_output([sys.executable, "-c", WITH_THE_NEW_QUESTION], cwd=tmp_path)

    assert b"QUESTION.HELP.EACH_PAIR" in printed and b"QUESTION.TITLE.PAIRS" in printed
    means = result(study, "scores").groupby("condition")["score"].mean()
    for path in ("study/results/pairs.csv", "out/pairs.csv", "keyword.csv"):
        rows = pd.read_csv(tmp_path / path)
        expected = [means[a] - means[b] for a, b in rows["contrast"].str.split("/")]
        assert len(rows) == 6 and list(rows["estimate"]) == pytest.approx(expected)
    assert set(result(study, "pairs")["status"]) == {"registered"}
    assert "QUESTION.AXIS.PAIRS" in (tmp_path / "out" / "pairs.svg").read_text("utf-8")
    assert "long/short" in section(study, "pairs")
    assert "QUESTION.PREREG.PAIRS" in (study.results / "preregistration.md").read_text("utf-8")
    with zipfile.ZipFile(study.results / "bundle.zip") as bundle:
        assert "results/pairs.csv" in bundle.namelist()
        assert any(b"CODEBOOK.FILE.PAIRS_CSV" in bundle.read(name) for name in bundle.namelist())
