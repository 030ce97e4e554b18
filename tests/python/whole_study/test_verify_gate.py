"""`verify` holds the gate's record against its raw replies and ASAP's human scores."""

import json
import shutil

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from probe_stats.collect.calls import READER, Reading
from probe_stats.core.messages import Message
from probe_stats.study.bundle.verify_gate import verify_gate
from probe_stats.study.folder.calls import read_receipts, reading_log
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.asap import read_asap
from support import ROOT, invoke
from support.messages import said

JUDGE = "stand-in-a"
LATER = "2999-01-01T00:00:00+00:00"


def edit(unpacked, name, change, most=None):
    """Replace the judge's records of the gate by what `change` makes of them."""
    records = [json.loads(line) for line in (unpacked / name).read_text("utf-8").splitlines()]
    own = [r for r in records if r["judge"] == JUDGE and r.get("purpose", "gate") == "gate"]
    own = [r for r in own if r.get("finished", True)][:most]
    changed = (change(r) if r in own else r for r in records)
    (unpacked / name).write_text("".join(json.dumps(r) + "\n" for r in changed if r), "utf-8")
    return own


def checked(unpacked, asap=None):
    checks, problems = verify_gate(StudyFolder(unpacked), {2: read_asap(asap, 2)} if asap else {})
    return next(check for check in checks if check.judge == JUDGE), "\n".join(problems)


def other_score(call):
    score = 1 if call["score"] > 3 else 6
    reply = {
        "choices": [{"message": {"content": f'{{"score": {score}}}'}, "finish_reason": "stop"}]
    }
    return call | {"body": json.dumps(reply), "score": score}


def test_the_qwk_is_that_of_the_replies_and_the_human_scores(finished, unpacked, asap):
    scores = pd.read_csv(finished.root / "results" / "gate_held_out.csv").query("judge == @JUDGE")
    pair = scores["human_score"].astype(int), scores["score"].astype(int)
    check, problems = checked(unpacked, asap)
    assert (check.state, problems) == ("ok", "")
    assert check.recomputed_qwk == pytest.approx(
        cohen_kappa_score(*pair, labels=range(1, 7), weights="quadratic")
    )


def test_without_the_human_scores_the_command_says_that_it_did_not_check(unpacked):
    shown = invoke("verify", unpacked).stdout
    reason = Message("verify-gate-no-asap")
    assert said("verify-gate-not-checked", shown, judge=JUDGE, attempt=1, reason=reason)
    assert said("verify-passed-but-gate", shown, passed=Message("verify-passed"))


def test_a_forged_qwk_fails_the_command(unpacked, asap):
    edit(unpacked, "gate.jsonl", lambda attempt: attempt | {"qwk": 0.999})
    result = json.loads(
        invoke("verify", unpacked, "--asap", asap, "--format", "json", status=4).stdout
    )
    assert [gate["state"] for gate in result["gate"]] == ["differs", "ok"]
    assert 0.9 <= result["gate"][0]["recomputed_qwk"] < 1
    assert said("verify-gate-differs", result["problems"][-1], attempt=1, field="qwk", was=0.999)


@pytest.mark.parametrize("kept", [(), ("score",)])
def test_a_forged_reply_changes_the_qwk_whether_or_not_its_score_is_forged_too(
    unpacked, asap, kept
):
    edit(
        unpacked, "calls.jsonl", lambda c: other_score(c) | {name: c[name] for name in kept}, most=1
    )
    check, problems = checked(unpacked, asap)
    assert check.state == "differs"
    assert check.recomputed_qwk < check.published_qwk
    assert said("verify-gate-differs", problems, field="qwk")


def test_a_forged_pass_or_count_is_caught_without_the_human_scores(unpacked):
    edit(unpacked, "gate.jsonl", lambda attempt: attempt | {"qwk": 0.2})
    edit(unpacked, "calls.jsonl", lambda call: call | {"body": "{}"}, most=1)
    check, problems = checked(unpacked)
    assert check.state == "differs"
    assert said("verify-gate-differs", problems, field="passed", was="True", now="False")
    assert said("verify-gate-differs", problems, field="n_essays", was=20, now=19)


def test_a_pass_against_a_reference_that_was_never_registered_is_caught(unpacked):
    edit(unpacked, "gate.jsonl", lambda attempt: attempt | {"reference": 0.1})
    check, problems = checked(unpacked)
    assert check.state == "differs"
    assert said("verify-gate-differs", problems, field="reference", was=0.1, now=0.562)


def test_absent_replies_are_never_ok(unpacked, asap):
    edit(unpacked, "calls.jsonl", lambda call: None, most=2)
    check, problems = checked(unpacked, asap)
    assert (check.state, check.recomputed_qwk, problems) == ("not checked", None, "")
    assert said("verify-gate-no-replies", check.reason, n=2, total=20)


def test_another_asap_file_or_a_chosen_sample_is_never_ok(unpacked, asap, tmp_path):
    other = tmp_path / "other.tsv"
    other.write_text(asap.read_text().replace("library", "garden"))
    assert said("verify-gate-other-file", checked(unpacked, other)[0].reason)
    edit(unpacked, "gate.jsonl", lambda attempt: attempt | {"essays": attempt["essays"][::-1]})
    check, _ = checked(unpacked, asap)
    assert (check.state, check.reason.code) == ("not checked", "verify-gate-other-sample")


def test_a_reply_that_was_read_anew_after_the_gate_counts_as_it_was_read_then(unpacked, asap):
    (call,) = edit(unpacked, "calls.jsonl", lambda call: call, most=1)
    lost = Reading(at=LATER, id=call["id"], reader=READER, outcome="failed", failure="unreadable")
    reading_log(StudyFolder(unpacked)).append(lost)
    assert checked(unpacked, asap)[0].state == "ok"


def test_the_first_releases_gate_has_its_interval_corrected(asap, tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "formats" / "1" / "bundle.zip", tmp_path)
    # Its stand-in for ASAP had today's ids and scores, and other words.
    calls = read_receipts(StudyFolder(tmp_path))
    texts = {c.essay: f"[withheld sha256:{c.text_hash}]" for c in calls if c.purpose == "gate"}
    essays = [e.model_copy(update={"text": texts.get(e.essay, "")}) for e in read_asap(asap, 2)]
    (check,), problems = verify_gate(StudyFolder(tmp_path), {2: essays})
    assert (check.state, problems) == ("ok", [])
    assert {(c.column, *c.reasons) for c in check.corrections} >= {("ci_low", "qwk-interval")}


def test_an_unusable_asap_file_is_the_users_error_and_no_finding(unpacked, tmp_path):
    assert (
        "none.tsv" in invoke("verify", unpacked, "--asap", tmp_path / "none.tsv", status=2).stderr
    )
