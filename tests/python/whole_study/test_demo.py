import re
from functools import partial
from pathlib import Path
from statistics import fmean

from probe_stats.collect.records import Version
from probe_stats.study.folder.study_folder import StudyFolder
from support import invoke, spawn
from support.messages import said
from support.rehearsal import table


def test_the_demo_is_a_whole_study_that_says_what_it_is(tmp_path):
    here = tmp_path / "演示 folder"
    (here / "probe-stats-demo").mkdir(parents=True)  # an earlier one is left alone
    output = spawn("demo", cwd=here, env={"LC_ALL": "C"}).stdout
    root = here / "probe-stats-demo-2"
    assert f"Report: {Path(root.name, 'results', 'report.html')}" in output
    assert all(word in output for word in ("SIMULATED", "model-written", "model-labelled", "agree"))
    assert len(output.splitlines()) < 25
    assert "<ins>" in (root / "results" / "report.html").read_text("utf-8")
    page = (root / "results" / "report.html").read_text("utf-8").partition("<nav>")[0]
    assert said("report-warning-simulated", page, "zh")
    for step in ("essays", "reviews", "ratings"):
        assert said(f"report-model-made-{step}", page, "zh")

    assert "model-written" not in (root / "results" / "report.html").read_text("utf-8")
    assert all(table(root, name) for name in ("judge_differences", "dose", "flips", "contrasts"))

    study = StudyFolder(root)
    assert all(variant.status == "ok" for variant in study.variants().values())
    config = study.config
    rows = [row for row in table(root, "effects") if row["judge"] in config.judges]
    assert len(rows) == 16
    for row in rows:
        true = partial(config.judges[row["judge"]].true_score, scale=config.scale, seed=config.seed)
        truth = fmean(
            true(v) - true(Version(v.essay, "original", v.essay.text))
            for v in study.versions()
            if v.condition == row["condition"]
        )
        # Noise of 1.5 points over three calls, in both versions.
        assert (
            abs(float(row["estimate"]) - truth) < 3.5 * 1.5 * (2 / 3 / int(row["n_essays"])) ** 0.5
        )
    assert said("demo-not-empty", invoke("demo", root, status=2).stderr)


def test_in_chinese_the_only_english_words_are_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = (["demo", "演示"], ["status", "--study", "演示"])
    output = "".join(invoke(*c, env={"PROBE_STATS_LANGUAGE": "zh"}).output for c in commands)
    output += (tmp_path / "演示" / "results" / "notes.txt").read_text("utf-8")
    conditions = {"original", *StudyFolder(tmp_path / "演示").config.conditions}
    names = "sim lme statsmodels Holm QWK CNY results report html probe stats perturb redo"
    names += " review export import spot check anon"
    assert set(re.findall("[A-Za-z]{3,}", output)) - conditions - {*names.split()} == set()
