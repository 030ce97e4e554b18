"""A study whose essays were written to several tasks."""

import pandas as pd
import pytest
from scipy import stats

from probe_stats.study.folder.study_folder import StudyFolder
from support import invoke
from support.messages import said
from support.plain_r import run_r
from support.studies import add_variant, approve_all, essay_text, write_rows

SETTINGS = """\
format = 2
scale = { min = 0, max = 60 }
budget = { cap = 200 }
conditions.expand = { kind = "length", ratio = 1.3 }
judges.fake = { provider = "simulated", noise = 3 }
"""


def test_the_report_and_the_script_give_both_readings(tmp_path):
    root = tmp_path / "study"
    invoke("init", root)
    (root / "study.toml").write_text(SETTINGS)
    rows = [(f"e{i}", f"题目{i % 4}", essay_text(i), 20 + i) for i in range(28)]
    essays = write_rows(tmp_path / "essays.csv", ["essay", "task", "text", "human_score"], rows)
    invoke("corpus", "import", essays, "--study", root)
    invoke("corpus", "freeze", "--study", root)
    study = StudyFolder(root)
    for name, essay in study.sample().items():
        add_variant(study, name, "expand", essay.text + essay_text(name, 60).replace("\n", ""))
    approve_all(study)
    for step in (["register"], ["score"], ["analyze", "--language", "en"]):
        invoke(*step, "--study", root)

    means = pd.read_csv(study.results / "scores.csv").pivot_table("score", "task", "condition")
    oracle = stats.ttest_rel(means["expand"], means["original"]).confidence_interval()
    run_r((study.results / "replicate.R").read_text(), study.results)
    for name in ("task_effects.csv", "replicate_task_effects.csv"):
        row = pd.read_csv(study.results / name).iloc[0]
        assert list(row[["n_clusters", "ci_low", "ci_high"]]) == pytest.approx([4, *oracle])
    report = (study.results / "report.html").read_text("utf-8")
    assert said("report-tasks-lead", report)
    assert said("report-tasks-few", report, n=4)
    assert f"[{oracle.low:.2f}, {oracle.high:.2f}]" in report
