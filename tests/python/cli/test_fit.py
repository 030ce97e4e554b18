import contextlib
import io
import json
import os
import shutil
import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import probe_stats as ps
from probe_stats.core import checks
from probe_stats.core.messages.wrapping import display_width
from probe_stats.core.r.bridge import RSession
from probe_stats.core.r.install import find_r
from probe_stats.effects.engines import contrasts, paired_lme4, random_intercept
from support import CASES, COMMAND, ROOT, invoke, spawn
from support.designs import simulated_scores
from support.messages import said

FEW = CASES / "fit" / "few-essays.csv"
HOSTILE = ["=1+1", "<script>x</script>", r"\input{x}", '"); stop("run', "$x^$", "压缩"]


def effects_of(*arguments):
    return json.loads(invoke("fit", *arguments, "--format", "json").stdout)["effects"]


@pytest.fixture
def hostile(tmp_path):
    path = tmp_path / "我的 研究" / "分数 表.csv"
    path.parent.mkdir()
    scores = simulated_scores(1, essays=8, effects=dict.fromkeys(HOSTILE, 1), lost_calls=0.1)
    scores.replace({"original": "原文", "judge-1": "评审'甲"}).to_csv(path, index=False)
    return path


def test_missing_figures_are_null_and_the_bridge_is_recorded():
    document = json.loads(invoke("fit", CASES / "fit/plus-one.csv", "--format", "json").stdout)
    assert list(document) == ["effects", "notes", "provenance"]
    assert document["effects"][0]["se"] is None
    assert document["provenance"]["bridge"] == "rpy2"


def test_the_lost_pair_is_named():
    notes = invoke("fit", CASES / "fit/missing-score.csv").stderr
    assert said("fit-lost", notes, label="expand", n="1", pairs="6", essays='"E5"')


def test_a_wide_workbook_with_chinese_names_gives_the_long_files_result(tmp_path):
    table = pd.read_csv(FEW).pivot(index="essay", columns="condition", values="score")
    table = table.rename(columns={"original": "原文"}).rename_axis("作文编号").assign(备注="好")
    table.to_excel(tmp_path / "wide.xlsx", startrow=2)
    assert effects_of(tmp_path / "wide.xlsx", "--wide") == effects_of(FEW)
    assert "--wide" in invoke("fit", tmp_path / "wide.xlsx", status=2).stderr


def test_a_wide_tables_means_and_remarks_are_never_taken_for_scores(tmp_path):
    table = pd.read_csv(FEW).pivot(index="essay", columns="condition", values="score")
    table.assign(平均分=table.mean(axis=1), 班级="高二3班").to_csv(tmp_path / "wide.csv")
    assert effects_of(tmp_path / "wide.csv", "--wide") == effects_of(FEW)
    notes = invoke("fit", tmp_path / "wide.csv", "--wide").stderr
    assert said("scores-ignored-column", notes, column='"班级"')
    table.T.assign(**{"平均：": table.mean()}).T.to_csv(tmp_path / "wide.csv")
    assert effects_of(tmp_path / "wide.csv", "--wide") == effects_of(FEW)


def test_labels_stay_text_in_every_format(hostile):
    assert [row["condition"] for row in effects_of(hostile)[:6]] == HOSTILE
    table = invoke("fit", hostile).stdout
    assert max(map(display_width, table.splitlines())) <= 100
    exported = pd.read_csv(io.StringIO(invoke("fit", hostile, "--format", "csv").stdout))
    assert exported["condition"][0] == "'=1+1"
    assert "<script>" not in invoke("fit", hostile, "--format", "markdown").stdout
    assert r"\input" not in invoke("fit", hostile, "--format", "latex").stdout


@pytest.mark.parametrize("output_format", ["markdown", "latex"])
def test_a_simulated_judges_name_stays_text_in_the_banner(output_format, tmp_path):
    table = pd.read_csv(FEW).assign(judge=r"<b>\input{x}", provider="simulated")
    table.to_csv(tmp_path / "scores.csv", index=False)
    printed = invoke("fit", tmp_path / "scores.csv", "--format", output_format).stdout
    assert said("fit-simulated", printed.splitlines()[0])
    assert "<b>" not in printed


def test_replicate_r_gives_the_same_figures_under_the_c_locale(hostile):
    out, c_locale = hostile.parent / "结果 1", {"LC_ALL": "C", "PROBE_STATS_BRIDGE": "Rscript"}
    spawn("fit", hostile, "--human-sd", 6.2, "--out", out, env=c_locale)
    assert json.loads((out / "versions.json").read_bytes())["bridge"] == "Rscript"
    assert pd.read_csv(out / "checks.csv")["ok"].all()
    plot = (out / "forest.svg").read_text(encoding="utf-8")
    assert all(label in plot for label in ("压缩", "&lt;script&gt;", "$x^$", "Engines"))
    assert {path.name for path in (out / "figures").iterdir()} == {"forest.png", "forest.pdf"}
    sheet = pd.read_excel(out / "tables.xlsx", "effects", engine="openpyxl")
    own = pd.read_csv(out / "effects.csv")
    assert sheet["estimate"].tolist() == pytest.approx(own["estimate"].tolist())
    command = [find_r().with_name("Rscript"), out / "replicate.R"]
    subprocess.run(command, check=True, capture_output=True, env={**os.environ, **c_locale})
    ours, theirs = (pd.read_csv(out / name) for name in ("effects.csv", "replicate_effects.csv"))
    shared = ["judge", "condition", "estimate", "se", "df", "ci_low_sd", "p_permutation", "p_holm"]
    pd.testing.assert_frame_equal(ours[shared], theirs[shared], rtol=1e-6)


def test_an_engine_given_different_data_is_caught(monkeypatch):
    honest = contrasts.fit_contrasts

    def on_altered_data(design, *how):
        calls = design.calls.copy()
        calls.loc[0, "score"] += 0.001
        return honest(replace(design, calls=calls), *how)

    monkeypatch.setattr(contrasts, "fit_contrasts", on_altered_data)
    result = invoke("fit", FEW, status=3)
    assert "disagree" in result.stdout
    assert said("fit-check-gap", result.stderr, quantity="estimate", lme4="1.5", first="lme4")


@pytest.fixture
def stunted(monkeypatch):
    """statsmodels' first try starts far from the optimum, and stops after one step."""
    monkeypatch.setattr(random_intercept._Strata, "best_ratio", lambda self: 1.0)
    monkeypatch.setattr(random_intercept, "_FIRST_TRY", [{"method": "bfgs", "maxiter": 1}])


def test_a_fit_loads_neither_lmertest_nor_its_plotting_library(monkeypatch):
    with contextlib.closing(RSession()) as session:
        monkeypatch.setattr(paired_lme4, "r_session", lambda: session)
        assert ps.fit(FEW).check == "agree"
        loaded = set(session.call("loadedNamespaces"))
    assert loaded & {"lme4", "lmerTest", "ggplot2"} == {"lme4"}


def test_a_fit_that_needs_no_second_try_gets_none():
    assert ps.fit(FEW).provenance["retried"] is False


def test_both_engines_try_again_and_then_give_the_paired_t_tests_figures(stunted, monkeypatch):
    start, tries = paired_lme4.start_effects, []
    monkeypatch.setattr(paired_lme4, "start_effects", lambda *a: tries.append(a[1]) or start(*a))
    result = ps.fit(FEW)
    assert (tries, result.provenance["retried"], result.check) == ([False, True], True, "agree")
    row = result.effects.iloc[0]
    se = pd.Series([3, 0, 2, -1, 3, 2]).sem()  # the file's differences
    assert [row["se"], row["se_statsmodels"]] == pytest.approx([se, se], 1e-5)
    assert row["p_holm"] == pytest.approx(row["p_value"], 1e-3)


def test_an_optimiser_that_stays_stunted_is_caught(stunted, monkeypatch):
    monkeypatch.setattr(random_intercept, "_RETRIES", [])
    assert said("fit-check-better", invoke("fit", FEW, status=3).stderr, engine="lme4")


def test_the_engine_with_the_higher_likelihood_is_named():
    found = checks.compare([{"loglik": -9}], [{"loglik": -8}], [], {"loglik": checks.loglik})
    assert said("fit-check-better", found.gaps, engine="statsmodels")


def test_an_engine_that_cannot_fit_leaves_the_row_unchecked(monkeypatch):
    monkeypatch.setattr(random_intercept, "_FIRST_TRY", [])
    row = effects_of(FEW)[0]
    assert row["check"] == "unchecked"
    assert said("fit-check-failed", row["check_detail"], engine="statsmodels")


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("essay,condition,score\n1,a,1\n1,b,2\n2,a,1\n2,b,3\n", "scores-no-baseline"),
        ("essay,condition,mark\n1,original,1\n", "table-no-column"),
        ("essay,condition,score\n1,original,1\n1,b,缺考\n", "table-not-a-number"),
        ("essay,condition,repeat,score\n1,original,1,4\n1,original,1,5\n", "scores-call-twice"),
        ("essay,condition,score\n1,original,1\n1,b,2\n", "scores-one-essay"),
        ("essay,condition,score\n1,original,1\n2,original,2\n", "scores-only-baseline"),
        ("essay,condition,score\n1,original,1\n2,b,2\n", "fit-no-pairs"),
        ("essay,condition,score\n1,original,\n2,b,\n", "scores-none"),
        (
            "essay,condition,score,human_score\n1,original,1,3\n1,b,2,4\n2,b,2,4\n",
            "scores-two-human",
        ),
        ("essay,condition,score\n", "table-no-rows"),
        ("", "file-empty"),
    ],
)
def test_bad_input_gets_one_clear_message(tmp_path, content, code):
    (tmp_path / "scores.csv").write_text(content, encoding="utf-8")
    result = invoke("fit", tmp_path / "scores.csv", status=2)
    assert said(code, result.stderr)
    assert ("缺考" in content) == all(own in result.stderr for own in ("row 3", "缺考"))
    assert (result.stdout, result.stderr.count("Error:")) == ("", 1)


def test_rpy2_finds_the_r_code_in_a_chinese_folder_under_the_c_locale(tmp_path):
    for part in ("R", "python"):
        shutil.copytree(ROOT / part, tmp_path / "我的 代码" / part)
    moved = {"PYTHONPATH": str(tmp_path / "我的 代码" / "python"), "LC_ALL": "C"}
    result = json.loads(spawn("fit", FEW, "--format", "json", env=moved).stdout)
    assert (result["provenance"]["bridge"], result["effects"][0]["check"]) == ("rpy2", "agree")


def start_fit(*arguments):
    return subprocess.Popen(
        [*COMMAND, "fit", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def workers_with(process, library):
    """The ids of the process's children that have loaded the library."""
    workers = []
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
    for child in map(int, children.split()):
        with contextlib.suppress(OSError):  # a library's own short-lived child
            if library in Path(f"/proc/{child}/maps").read_text():
                workers.append(child)
    return workers


@pytest.fixture
def running_fit(tmp_path):
    """A long `fit`, and the id of its R worker once that has loaded lme4."""
    simulated_scores(1, essays=1000, repeats=1).to_csv(tmp_path / "big.csv", index=False)
    process = start_fit(tmp_path / "big.csv")
    while process.poll() is None:
        if workers := workers_with(process, "lme4.so"):
            yield process, workers[0]
            process.kill()
            return
        time.sleep(0.05)


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


def test_ctrl_c_ends_both_processes(running_fit):
    process, worker = running_fit
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=120)[1].strip() == "Interrupted."
    assert process.returncode == 130
    assert not is_running(worker)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core gets one R")
@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_r_outlives_an_ordinal_fit_that_is_stopped(how, status, tmp_path):
    simulated_scores(1, essays=40).to_csv(tmp_path / "scores.csv", index=False)
    process = start_fit(tmp_path / "scores.csv", "--ordinal")
    while len(workers := workers_with(process, "ordinal.so")) < 2:
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(how)
    process.communicate(timeout=120)
    assert process.returncode == status
    deadline = time.monotonic() + 120  # after a kill, each R finishes its row
    while how == signal.SIGKILL and any(map(is_running, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, workers))


def test_a_crashed_r_is_a_message_not_a_hang(running_fit):
    process, _ = running_fit
    while process.poll() is None:  # an R that dies before it is given work is started again
        for worker in workers_with(process, "lme4.so"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
        time.sleep(0.05)
    assert (shown := process.communicate(timeout=120)[1]).startswith("Error: ")
    assert said("r-died", shown)
    assert process.returncode == 2
