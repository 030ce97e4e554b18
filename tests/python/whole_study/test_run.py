import json
import os
import subprocess
import sys
from statistics import fmean

import pytest
from scipy.stats import ttest_1samp

from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import progress
from support import invoke
from support.messages import said
from support.rehearsal import JUDGES, table
from support.scoring import edit


def status(root, *more):
    return json.loads(invoke("status", "--study", root, "--format", "json", *more).stdout)


def states(root):
    return {step["name"]: step["state"] for step in status(root)["steps"]}


def test_run_stops_for_the_reviewer_and_then_for_the_teachers(finished):
    first, second = finished.said
    assert "review import" in first
    assert "report.html" not in first
    assert "report.html" in second
    assert "rate import" in second


def test_each_effect_is_the_mean_difference_of_the_scores_that_were_given(finished):
    rows = table(finished.root, "effects")
    assert {row["judge"] for row in rows} == {*JUDGES, "pooled", "T1", "T2", "teachers"}
    assert {"expand@B", "compress@B", "idioms@B"} < {row["condition"] for row in rows}
    checks = table(finished.root, "checks")
    lme4 = {(check["judge"], check["condition"], check["quantity"]): check for check in checks}
    for row in rows:
        judges = {"pooled": JUDGES, "teachers": ("T1", "T2")}.get(row["judge"], [row["judge"]])
        given = [finished.differences(judge, row["condition"]) for judge in judges]
        assert int(row["n_essays"]) == len(given[0])
        assert float(row["estimate"]) == pytest.approx(fmean(map(fmean, given)), abs=1e-6), row
        assert row["check"] == "agree"
        if len(judges) == 1 and row["singular"] == "False":
            low, high = ttest_1samp(given[0], 0).confidence_interval()
            ends = (lme4[row["judge"], row["condition"], f"model_ci_{e}"] for e in ("low", "high"))
            assert [float(end["lme4"]) for end in ends] == pytest.approx([low, high], abs=1e-2)
            assert row["ci_method"] == "sparse"  # for so few essays; it holds the t interval
            assert float(row["ci_low"]) <= low + 1e-2 and high - 1e-2 <= float(row["ci_high"])


@pytest.mark.usefixtures("stored_findings")
def test_running_a_finished_study_again_sends_nothing(finished, copy):
    sent = [len(server.requests) + len(server.preflights) for server in finished.servers.values()]
    assert "probe-stats bundle" in invoke("run", "--study", copy).stdout
    assert [len(s.requests) + len(s.preflights) for s in finished.servers.values()] == sent


def test_nothing_is_registered_or_scored_before_the_gate(fresh):
    fresh("run")
    fresh.approve_all()
    assert "probe-stats gate ASAP_FILE" in fresh("run").stdout
    assert not (fresh.root / "registration.json").exists()
    assert fresh.servers["stand-in-a"].requests == []
    assert said("register-missing", fresh("analyze", status=4).stderr)


def test_an_empty_study_says_what_it_lacks(tmp_path):
    invoke("init", tmp_path)
    for command in ("run", "status"):
        output = invoke(command, "--study", tmp_path).stdout
        assert said("status-do-judges", output)
        assert "corpus import" in output


@pytest.mark.usefixtures("stored_findings")
def test_a_report_is_done_only_if_it_is_whole_and_of_these_records(copy):
    invoke("analyze", "--study", copy)
    os.utime(copy / "calls.jsonl", (4e9, 4e9))
    (copy / "results" / "report.docx").write_bytes(b"with the user's own words")
    assert set(states(copy).values()) == {"done"}
    for name in ("results/report.html", "results/effects.csv", "ratings.jsonl"):
        whole = (copy / name).read_bytes()
        (copy / name).write_bytes(whole[: whole.index(b"\n") + 1])
        os.utime(copy / name, (1e9, 1e9))
        assert states(copy)["report"] == "to do", name
        (copy / name).write_bytes(whole)
    workbook = (copy / "results" / "tables.xlsx").rename(copy / "moved.xlsx")
    assert states(copy)["report"] == "to do"
    workbook.rename(copy / "results" / "tables.xlsx")
    assert states(copy)["report"] == "done"
    invoke("register", "--amend", "A teacher left.", "--study", copy)
    assert states(copy)["report"] == "to do"


def test_an_unrecorded_change_stops_the_analysis(copy):
    edit(
        StudyFolder(copy), "robustness_essays = 4", "robustness_essays = 4\nlength_threshold = 0.01"
    )
    assert states(copy)["register"] == "failed"
    for command in ("analyze", "bundle", "run"):
        assert "length_threshold" in invoke(command, "--study", copy, status=4).stderr


@pytest.mark.parametrize(
    ("week", "expected"),
    [
        (4, ["open", "open", "open", "open"]),
        (5, ["no-go", "open", "open", "open"]),
        (7, ["no-go", "no-go", "open", "open"]),
        (13, ["no-go", "no-go", "no-go", "go"]),
    ],
)
def test_the_protocols_gates_fall_due_by_the_week(fresh, week, expected):
    points = status(fresh.root, "--week", week)["checkpoints"]
    assert [(p["week"], p["state"]) for p in points] == list(
        zip((4, 6, 8, 12), expected, strict=True)
    )


def test_the_week_counts_from_the_first_record_and_half_the_budget_is_a_no_go(fresh):
    study = StudyFolder(fresh.root)
    assert progress(study).week == 1
    old = next(iter(study.essay_log)).model_copy(update={"at": "2020-01-01T00:00:00+00:00"})
    study.essay_log.append(old)
    now = progress(edit(study, "cap = 200,", "cap = 200, carried = 101,"))
    assert now.week > 300
    assert "fallback budget" in now.checkpoints[-1].advice


@pytest.mark.parametrize("arguments", [["--help"], ["status"]])
def test_help_and_status_load_no_statistics_library(finished, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "probe_stats", *arguments]
    done = subprocess.run(command, cwd=finished.root, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "scipy", "statsmodels", "rpy2", "sklearn", "openai"}
