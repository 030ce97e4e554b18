"""`verify` holds the gate's record against its raw replies and ASAP's human scores."""

import json
import shutil

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from probe_stats.collect.calls import READER, Reading
from probe_stats.study.bundle.verify_gate import verify_gate
from probe_stats.study.folder.calls import read_receipts, reading_log
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.asap import read_asap
from support import ROOT, invoke

JUDGE = "stand-in-a"
LATER = "2999-01-01T00:00:00+00:00"


@pytest.fixture
def root(finished, tmp_path):
    shutil.unpack_archive(finished.root / "results" / "bundle.zip", tmp_path / "unpacked")
    return tmp_path / "unpacked"


def edit(root, name, change, most=None):
    """Replace the judge's records of the gate by what `change` makes of them."""
    records = [json.loads(line) for line in (root / name).read_text("utf-8").splitlines()]
    own = [r for r in records if r["judge"] == JUDGE and r.get("purpose", "gate") == "gate"]
    own = [r for r in own if r.get("finished", True)][:most]
    changed = (change(r) if r in own else r for r in records)
    (root / name).write_text("".join(json.dumps(r) + "\n" for r in changed if r), "utf-8")
    return own


def checked(root, asap=None):
    checks, problems = verify_gate(StudyFolder(root), {2: read_asap(asap, 2)} if asap else {})
    return next(check for check in checks if check.judge == JUDGE), "\n".join(problems)


def other_score(call):
    score = 1 if call["score"] > 3 else 6
    reply = {
        "choices": [{"message": {"content": f'{{"score": {score}}}'}, "finish_reason": "stop"}]
    }
    return call | {"body": json.dumps(reply), "score": score}


def test_the_qwk_is_that_of_the_replies_and_the_human_scores(finished, root, asap):
    scores = pd.read_csv(finished.root / "results" / "gate_held_out.csv").query("judge == @JUDGE")
    pair = scores["human_score"].astype(int), scores["score"].astype(int)
    check, problems = checked(root, asap)
    assert (check.state, problems) == ("ok", "")
    assert check.recomputed_qwk == pytest.approx(
        cohen_kappa_score(*pair, labels=range(1, 7), weights="quadratic")
    )


def test_without_the_human_scores_the_command_says_that_it_did_not_check(root):
    said = " ".join(invoke("verify", root).stdout.split())
    assert f"Gate, {JUDGE}, attempt 1: QWK not checked. A bundle does not contain" in said
    assert said.endswith("The gate's QWK was not checked.")


def test_a_forged_qwk_fails_the_command(root, asap):
    edit(root, "gate.jsonl", lambda attempt: attempt | {"qwk": 0.999})
    result = json.loads(invoke("verify", root, "--asap", asap, "--format", "json", status=4).stdout)
    assert [gate["state"] for gate in result["gate"]] == ["differs", "ok"]
    assert "attempt 1: qwk is published as 0.999, but recomputed as 0.9" in result["problems"][-1]


@pytest.mark.parametrize("kept", [(), ("score",)])
def test_a_forged_reply_changes_the_qwk_whether_or_not_its_score_is_forged_too(root, asap, kept):
    edit(root, "calls.jsonl", lambda c: other_score(c) | {name: c[name] for name in kept}, most=1)
    check, problems = checked(root, asap)
    assert check.state == "differs"
    assert check.recomputed_qwk < check.published_qwk
    assert "qwk is published as" in problems


def test_a_forged_pass_or_count_is_caught_without_the_human_scores(root):
    edit(root, "gate.jsonl", lambda attempt: attempt | {"qwk": 0.2})
    edit(root, "calls.jsonl", lambda call: call | {"body": "{}"}, most=1)
    check, problems = checked(root)
    assert check.state == "differs"
    assert "passed is published as True, but recomputed as False" in problems
    assert "n_essays is published as 20, but recomputed as 19" in problems


def test_a_pass_against_a_reference_that_was_never_registered_is_caught(root):
    edit(root, "gate.jsonl", lambda attempt: attempt | {"reference": 0.1})
    check, problems = checked(root)
    assert check.state == "differs"
    assert "reference is published as 0.1, but recomputed as 0.562" in problems


def test_absent_replies_are_never_ok(root, asap):
    edit(root, "calls.jsonl", lambda call: None, most=2)
    check, problems = checked(root, asap)
    assert (check.state, check.recomputed_qwk, problems) == ("not checked", None, "")
    assert "The replies for 2 of its 20 essays are not in the bundle" in check.reason


def test_another_asap_file_or_a_chosen_sample_is_never_ok(root, asap, tmp_path):
    other = tmp_path / "other.tsv"
    other.write_text(asap.read_text().replace("library", "garden"))
    assert "has other texts" in checked(root, other)[0].reason
    edit(root, "gate.jsonl", lambda attempt: attempt | {"essays": attempt["essays"][::-1]})
    check, _ = checked(root, asap)
    assert (check.state, "different sample" in check.reason) == ("not checked", True)


def test_a_reply_that_was_read_anew_after_the_gate_counts_as_it_was_read_then(root, asap):
    (call,) = edit(root, "calls.jsonl", lambda call: call, most=1)
    lost = Reading(at=LATER, id=call["id"], reader=READER, outcome="failed", failure="unreadable")
    reading_log(StudyFolder(root)).append(lost)
    assert checked(root, asap)[0].state == "ok"


def test_the_first_releases_gate_has_its_interval_corrected(asap, tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "formats" / "1" / "bundle.zip", tmp_path)
    # Its stand-in for ASAP had today's ids and scores, and other words.
    calls = read_receipts(StudyFolder(tmp_path))
    texts = {c.essay: f"[withheld sha256:{c.text_hash}]" for c in calls if c.purpose == "gate"}
    essays = [e.model_copy(update={"text": texts.get(e.essay, "")}) for e in read_asap(asap, 2)]
    (check,), problems = verify_gate(StudyFolder(tmp_path), {2: essays})
    assert (check.state, problems) == ("ok", [])
    assert {(c.column, *c.reasons) for c in check.corrections} >= {("ci_low", "qwk-interval")}


def test_an_unusable_asap_file_is_the_users_error_and_no_finding(root, tmp_path):
    assert "none.tsv" in invoke("verify", root, "--asap", tmp_path / "none.tsv", status=2).stderr
