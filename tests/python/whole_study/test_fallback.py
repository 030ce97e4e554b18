import pytest

from probe_stats.study.corpus.freeze import sample_size
from probe_stats.study.folder.calls import spend
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.gate_state import gate_essays
from support import invoke
from support.messages import said
from support.rehearsal import table


def report(root):
    return (root / "results" / "report.html").read_text(encoding="utf-8")


def verified(root):
    invoke("bundle", "--study", root)
    return said("verify-passed", invoke("verify", root / "results" / "bundle.zip").stdout)


def test_a_failed_gate_leads_through_pairs_to_a_report_that_says_so(fresh):
    fresh.blind = True
    assert "--development" in fresh("run", "--asap", fresh.asap, status=4).stdout
    fresh("fallback", "pairwise")
    assert said("fallback-pairwise-already", fresh("fallback", "pairwise", status=4).stderr)
    assert "# Each condition is one variant" in (fresh.root / "study.toml").read_text("utf-8")
    fresh.approve_all()
    assert said("report-warning-gate-pairwise", fresh("run").stdout)
    fresh.rate_all()
    assert verified(fresh.root)
    pooled = {r["condition"]: r for r in table(fresh.root, "effects") if r["judge"] == "pooled"}
    assert float(pooled["compress"]["ci_high"]) < 0.5 < float(pooled["expand"]["ci_low"])
    assert {row["verdict"] for row in table(fresh.root, "hypotheses")} == {"not tested"}
    assert table(fresh.root, "teacher_effects")
    assert said("report-warning-gate-pairwise", report(fresh.root), "zh")
    assert said("report-deviation-fallback-pairwise", report(fresh.root), "zh")


def test_the_english_study_takes_the_gate_and_the_spend_but_not_the_gates_essays(fresh):
    fresh("gate", fresh.asap)
    fresh("fallback", "english", fresh.asap)
    chinese = StudyFolder(fresh.root)
    again = fresh("fallback", "english", fresh.asap, status=4)
    assert said("fallback-english-already", again.stderr)
    fresh.root = fresh.root.with_name("研究 一-english")
    english = StudyFolder(fresh.root)
    assert (sample_size(chinese), sample_size(english)) == (60, 100)
    assert len(english.essays()) == 48 - 20 - 10
    assert not gate_essays(chinese) & set(english.essays())
    assert spend(english).total == pytest.approx(spend(chinese).total)
    assert spend(english).total > 0

    fresh("run")
    fresh.approve_all()
    fresh("run")
    assert verified(fresh.root)
    claims = {r["claim"]: r for r in table(fresh.root, "hypotheses") if r["judge"] == "pooled"}
    assert claims["H1 idioms"]["condition"] == "connectives"
    assert claims["H2 convention"]["verdict"] == claims["H2 teachers"]["verdict"] == "not tested"
    assert said("report-deviation-fallback-english", report(fresh.root))
    assert "H1 connectives" in report(fresh.root)


def test_a_wrong_file_leaves_no_sibling_and_no_deviation(fresh):
    fresh("fallback", "english", fresh.asap, "--set", 1, status=2)
    assert list(fresh.root.parent.iterdir()) == [fresh.root]
    assert list(StudyFolder(fresh.root).deviation_log) == []


def test_the_budget_fallback_reuses_the_calls_already_paid_for(finished, copy):
    assert (
        "stand-in-a"
        in invoke("fallback", "budget", "--keep", "x", "--study", copy, status=2).stderr
    )
    invoke("fallback", "budget", "--keep", "stand-in-b", "--reason", "钱不够了", "--study", copy)
    calls = (copy / "calls.jsonl").read_bytes()
    invoke("run", "--study", copy)
    assert (copy / "calls.jsonl").read_bytes() == calls
    scores = table(copy, "scores")
    assert {(r["judge"], r["repeat"]) for r in scores} == {("stand-in-b", "1"), ("stand-in-b", "2")}
    (deviation,) = table(copy, "deviations")
    assert (deviation["kind"], deviation["reason"]) == ("fallback-budget", "钱不够了")
    assert "钱不够了" in report(copy)
    assert verified(copy)
    assert said(
        "fallback-nothing-to-cut", invoke("fallback", "budget", "--study", copy, status=4).stderr
    )


def test_a_fallback_that_cannot_be_recorded_is_undone(copy):
    before = (copy / "study.toml").read_text("utf-8")
    invoke("fallback", "pairwise", "--reason", " ", "--study", copy, status=2)
    assert (copy / "study.toml").read_text("utf-8") == before
