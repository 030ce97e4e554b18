"""Replies that an earlier release recorded are read again, with no call and no change to them."""

import json
import zipfile

import pytest

from probe_stats.collect.calls import REWRITER
from probe_stats.collect.judges.client import Client
from probe_stats.collect.llm.ledger import Listener
from probe_stats.core.messages import Message
from probe_stats.study.bundle.verify import verify
from probe_stats.study.folder.calls import open_ledger
from probe_stats.study.scoring.reread import reread
from probe_stats.study.scoring.score import dry_run, score
from support import invoke
from support.loopback import Completion, Loopback, Request, error
from support.messages import said
from support.scoring import edit, planted, ready_study, recorded, rows


def attempt(reply, outcome, failure="", score=None):
    if isinstance(reply, Completion):
        status, body = 200, reply.document(Request("", {}, {"messages": []}), "loopback-1")
    else:
        status, body = reply.status, reply.body
    fields = {"outcome": outcome, "failure": failure, "score": score}
    return {**fields, "status": status, "body": json.dumps(body)}


def unfinished(text, outcome):
    return attempt(Completion(text, None), outcome, "incomplete")


DRAFT = '[THINK]{"score": 30}'
PARTS = [{"type": "text", "text": '{"score": 42}'}]
# The attempts at a call as release 0.1.0 recorded them, and its row in the table today.
HISTORY = [
    ([attempt(Completion(DRAFT + "[/THINK]41"), "ok", score=30)], "41.0"),
    ([attempt(Completion(DRAFT), "ok", score=30)], "unreadable"),
    ([attempt(Completion(PARTS), "failed", "empty")], "42.0"),
    ([unfinished('{"score": 43}', "retry"), unfinished('{"score": 50}', "gave-up")], "43.0"),
    ([unfinished('{"score": 50}', "retry"), attempt(Completion("44"), "ok", score=44)], "44.0"),
    ([attempt(Completion("[[45]]"), "failed", "unreadable")], "45.0"),
    ([attempt(Completion("总分：四十六分"), "ok", score=46)], "46.0"),
    ([attempt(error(400, None, "Content Exists Risk"), "gave-up", "rejected")], "content-filter"),
]


def earlier_study(root, server, history):
    study = ready_study(root, {"j": server.settings()}, essays=8)
    score(study)
    calls = sorted(
        recorded(study), key=lambda call: (call["essay"], call["condition"] != "original")
    )
    lines = calls[len(history) :]
    for call, attempts in zip(calls, history, strict=False):
        ids = [call["id"], call["id"] + "-2"]
        lines += [call | fields | {"id": id} for fields, id in zip(attempts, ids, strict=False)]
    old = (line | {"reader": 1} for line in lines)
    (root / "calls.jsonl").write_text("".join(json.dumps(line) + "\n" for line in old))
    return study


def test_replies_on_record_are_read_again_once_and_the_change_is_reported(tmp_path):
    with Loopback(planted) as server:
        study, told = earlier_study(tmp_path, server, [calls for calls, _ in HISTORY]), []
        before = (tmp_path / "calls.jsonl").read_bytes()
        assert dry_run(study).estimates == {}
        assert [score(study, listener=Listener(told.append)).sent for _ in range(2)] == [0, 0]
    assert (tmp_path / "calls.jsonl").read_bytes() == before
    assert [r["score"] or r["failure"] for r in rows(study)[: len(HISTORY)]] == [
        row for _, row in HISTORY
    ]
    counts = Message("call-reread-counts", judge="j", purpose="score", gained=3, changed=1, lost=1)
    assert [counts in notice for notice in told] == [True]
    assert [(d.kind, d.changes) for d in study.deviation_log] == [("reread", [counts])]


@pytest.mark.parametrize("failure", ["incomplete", "timeout", "model-changed"])
def test_a_fault_that_the_body_does_not_show_stays_a_fault(tmp_path, failure):
    with Loopback(planted) as server:
        study = earlier_study(tmp_path, server, [[attempt(Completion("4"), "gave-up", failure)]])
        assert score(study).sent == 1
    assert (rows(study)[0]["score"], list(study.deviation_log)) == ("10.0", [])


def test_a_study_that_was_read_again_says_so_and_its_bundle_verifies(tmp_path):
    with Loopback(planted) as server:
        study = earlier_study(tmp_path, server, [calls for calls, _ in HISTORY])
    path = tmp_path / "out.zip"
    told = invoke("bundle", "--study", study.root, "--out", path, "--language", "en").stderr
    assert said("call-reread-counts", told, gained="3")
    with zipfile.ZipFile(path) as archive:
        assert said("report-deviation-reread", archive.read("results/report.html").decode())
    assert verify(path).problems == []


def test_a_rewrite_that_was_thrown_away_is_not_paid_for_again(tmp_path):
    def rewrite():
        with open_ledger(study) as ledger:
            client = Client(ledger, REWRITER, study.config.judges["j"])
            return client.rewrite([{"role": "user", "content": "扩写"}], "e", "c").text

    with Loopback(lambda request: "二稿。") as server:
        study = ready_study(tmp_path, {"j": server.settings()}, ready=False)
        rewrite()
        old = recorded(study, "rewrite")[0] | unfinished("一稿。", "gave-up") | {"reader": 1}
        (tmp_path / "calls.jsonl").write_text(json.dumps(old) + "\n")
        reread(study)
        assert (rewrite(), len(server.requests), list(study.deviation_log)) == ("一稿。", 1, [])


@pytest.mark.parametrize("command", ["analyze", "score"])
def test_a_score_that_its_reply_does_not_give_is_refused(tmp_path, command):
    with Loopback(planted) as server:
        score(study := ready_study(tmp_path, {"j": server.settings()}))
    (changed,) = (call for call in recorded(study) if call["score"] == 12)
    edit(study, '"score":12.0', '"score":40.0', "calls.jsonl")
    assert changed["id"] in invoke(command, "--study", tmp_path, status=2).stderr
    assert "40.0" not in [row["score"] for row in rows(study)]
