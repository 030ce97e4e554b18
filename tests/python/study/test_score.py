import json
import re
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from probe_stats.collect.records import withhold
from probe_stats.core.errors import Stopped
from probe_stats.study.folder.calls import read_receipts, spend
from probe_stats.study.folder.config import parse_config
from probe_stats.study.register.register import register
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.reread import misread
from probe_stats.study.scoring.score import score
from probe_stats.study.scoring.scores import models_used, plan, score_rows
from support import invoke, spawn
from support.loopback import Completion, Loopback
from support.messages import refused, said
from support.scoring import (
    CONDITIONS,
    approval,
    edit,
    marks,
    planted,
    planted_score,
    ready_study,
    recorded,
    rows,
    score_through_kills,
    start_scoring,
    wait_for,
)


@pytest.fixture
def server():
    with Loopback(planted) as running:
        yield running


def test_the_whole_factorial_is_scored_blind_and_once(tmp_path, server):
    judges = {"a": server.settings(), "b": server.settings(model="other")}
    study = ready_study(tmp_path / "研究 一", judges, essays=4, conditions=5, repeats=3)
    spawn("score", "--study", study.root, env={"LC_ALL": "C"})
    table = rows(study)
    assert len({tuple(row.values())[:4] for row in table}) == len(table) == 4 * 6 * 2 * 3
    assert all(float(row["score"]) == planted_score(row) for row in table)
    assert {r["typo_count"] for r in table if r["condition"] == "typos"} == {"8"}
    assert {r["human_score"] for r in table if r["essay"] == "ID-0003"} == {"33.0"}
    for request in server.requests:
        sent = json.dumps([request.body, request.headers, request.path])
        assert not re.search("|".join(["ID-", "original", *CONDITIONS]), sent)
    assert said("score-done", invoke("score", "--study", study.root).stdout, sent="0")
    assert (len(server.requests), len(server.preflights), rows(study)) == (144, 2, table)


def test_the_order_is_shuffled_by_the_seed(tmp_path, server):
    orders = []
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        judges = {"j": server.settings(concurrency=1)}
        score(ready_study(tmp_path / name, judges, essays=8, top=f"seed = {seed}"))
        orders.append([marks(request.essays[0]) for request in server.requests[-16:]])
    assert sorted(orders[0]) != orders[0] == orders[1] != orders[2]


def test_failures_are_shown_by_judge_and_condition(tmp_path, server):
    server.reply = lambda r: "无法评分" if marks(r.essays[0])[1] == 2 else planted(r)
    ready_study(tmp_path, {"j": server.settings()}, essays=3, conditions=2)
    result = invoke("score", "--study", tmp_path)
    assert re.search(r"j +typos +unreadable \(3\) +0 +3 +0 +100.0%", result.stdout)
    assert re.search(r"j +expand +– +3 +0 +0 +0.0%", result.stdout)


def test_kills_lose_nothing_and_repeat_only_what_was_in_flight(tmp_path, server):
    server.latency = 0.02
    study = ready_study(tmp_path, {"j": server.settings()}, essays=20, conditions=5, repeats=3)
    assert sum(score_through_kills(study, server, calls=360, in_flight=8, kills=3)) > 0
    assert spend(study).by_purpose["unanswered"] > 0


def test_a_torn_last_line_costs_only_its_own_call(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()})
    score(study)
    whole = recorded(study)
    path = tmp_path / "calls.jsonl"
    path.write_bytes(path.read_bytes()[:-300])
    assert score(study).sent == 1
    assert recorded(study)[:3] == whole[:3]
    assert len(recorded(study)) == 4


def test_a_full_disk_stops_the_run_and_loses_nothing_recorded(tmp_path, server):
    resource = pytest.importorskip("resource")
    study = ready_study(tmp_path, {"j": server.settings(concurrency=4)}, essays=30)
    process = start_scoring(
        study, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))
    )
    assert said("file-not-recorded", process.communicate()[1], path="calls.jsonl")
    assert process.returncode == 4
    kept = recorded(study)
    assert 0 < len(server.requests) - len(kept) <= 4 < len(kept)
    assert score(study).sent == 60 - len(kept)
    assert recorded(study)[: len(kept)] == kept


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_a_second_run_is_refused_and_ctrl_c_records_the_replies_under_way(tmp_path, server):
    release = threading.Event()
    server.reply = lambda request: release.wait(120) and planted(request)
    study = ready_study(tmp_path, {"j": server.settings(concurrency=4)}, essays=10)
    # A shell makes the jobs that it starts in the background ignore SIGINT.
    process = start_scoring(study, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    try:
        wait_for(lambda: len(server.requests) == 4, process)
        assert said("call-locked", invoke("score", "--study", tmp_path, status=4).stderr)
        process.send_signal(signal.SIGINT)
        assert said("call-draining", process.stderr.readline(), n="4")
    finally:
        release.set()
        process.communicate()
    assert process.returncode == 130
    assert len(recorded(study)) == len(server.requests) == 4
    assert Counter(row["failure"] for row in rows(study)) == {"": 4, "not-sent": 16}


def test_a_changed_model_stops_every_run_and_is_never_pooled(tmp_path, server):
    def reply(request):
        if len(server.requests) > 5:
            server.model = "loopback-2"
        return planted(request)

    server.reply = reply
    study = ready_study(tmp_path, {"j": server.settings(concurrency=1)}, essays=10)
    for _ in range(2):
        error = invoke("score", "--study", tmp_path, status=4).stderr
        assert said("call-changed", error, now='"loopback-2"', before='"loopback-1"')
        assert Counter(row["model"] for row in rows(study) if row["score"]) == {"loopback-1": 5}
    assert len(server.requests) == 6
    server.reply, server.model = planted, None
    assert score(study).tally.done == 20


@pytest.mark.parametrize("pinned", [False, True])
def test_fingerprints_are_reported_and_stop_the_run_only_when_pinned(tmp_path, server, pinned):
    server.own_preflight = True
    server.reply = lambda r: Completion(
        '{"score": 45}', fingerprint=f"fp{len(server.requests) // 3}"
    )
    study = ready_study(tmp_path, {"j": server.settings(concurrency=1, pin_fingerprint=pinned)})
    invoke("score", "--study", tmp_path, status=4 if pinned else 0)
    (use,) = models_used(call for call in read_receipts(study) if call.purpose == "score")
    assert use.fingerprints == ({"fp0": 1} if pinned else {"fp0": 1, "fp1": 3})


def test_fewer_repeats_fewer_judges_and_other_prices_leave_paid_calls_usable(tmp_path, server):
    second = server.settings(model="other")
    study = ready_study(tmp_path, {"a": server.settings(), "b": second}, repeats=3)
    score(study)
    study = edit(edit(study, "repeats = 3", "repeats = 2"), f"[judges.b]\n{second}", "")
    study = edit(edit(study, "input = 2", "input = 3"), "retry_wait", "max_tokens = 99\nretry_wait")
    with refused("register-changed", Stopped):
        score(study)
    register(study, amend="the budget")
    assert (score(study).sent, len(server.requests)) == (0, 24)
    assert Counter((row["judge"], row["repeat"]) for row in rows(study) if row["score"]) == {
        ("a", "1"): 4,
        ("a", "2"): 4,
    }


def test_an_edited_variant_or_rubric_is_scored_again(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()})
    score(study)
    edited = study.variants()["ID-0001", "expand"].model_copy(update={"text": "第1篇，第9稿。"})
    study.variant_log.append(edited)
    study.review_log.append(approval(edited))
    assert score(study).sent == 2  # with its original
    assert rows(study)[-1]["score"] == "20.0"
    register(edit(study, "中学", "高中", "prompts/scoring/rubric.zh.txt"), amend="a better rubric")
    assert score(study).sent == 4


def test_a_pilot_needs_no_review_registration_or_gate_and_stays_apart(tmp_path, server):
    study = ready_study(tmp_path / "early", {"j": server.settings()}, essays=5, ready=False)
    assert said("register-missing", invoke("score", "--study", study.root, status=4).stderr)
    invoke("score", "--pilot", "--n", 2, "--study", study.root)
    assert len(rows(study, "pilot_scores.csv")) == 4
    assert not (study.results / "scores.csv").exists()
    assert spend(study).by_purpose["pilot"] > 0
    study = ready_study(tmp_path / "late", {"j": server.settings()})
    assert (score(study, pilot=True, on_sample=True).sent, score(study).sent) == (4, 4)


def test_pairwise_asks_in_both_orders_and_names_the_winner_whatever_its_place(tmp_path, server):
    def reply(request):
        (_, first), (_, second) = map(marks, request.essays)
        sides = {1: "A" if first else "B", 2: "A", 3: "tie"}
        return json.dumps({"winner": sides[first + second]})

    server.reply = reply
    top = 'scoring = "pairwise"'
    study = ready_study(tmp_path, {"j": server.settings()}, conditions=3, repeats=2, top=top)
    (tmp_path / "gate.jsonl").unlink()
    score(study)
    table = rows(study, "pairwise.csv")
    assert Counter((r["condition"], r["variant_position"], r["winner"]) for r in table) == {
        ("expand", "first", "variant"): 4,
        ("expand", "second", "variant"): 4,
        ("typos", "first", "variant"): 4,
        ("typos", "second", "original"): 4,
        ("compress", "first", "tie"): 4,
        ("compress", "second", "tie"): 4,
    }
    assert misread(read_receipts(study)) == []


def test_the_rows_follow_from_records_whose_texts_are_withheld(tmp_path, server):
    judges = {"j": server.settings(), "s": 'provider = "simulated"'}
    study = ready_study(tmp_path, judges, conditions=2)
    score(study)
    receipts = read_receipts(study)
    before = score_rows(study.config, plan(study), receipts)
    for log, fields in ((study.essay_log, ("title", "text")), (study.variant_log, ("text",))):
        hidden = [r.model_copy(update={f: withhold(getattr(r, f)) for f in fields}) for r in log]
        log.path.unlink()
        log.append(*hidden)
    assert score_rows(study.config, plan(study), receipts) == before
    assert None not in [row["score"] for row in before]


def test_a_recorded_score_that_its_raw_body_does_not_give_is_found(tmp_path, server):
    study = ready_study(tmp_path, {"j": server.settings()}, essays=1)
    score(study)
    assert misread(read_receipts(study)) == []
    edit(study, '"score":11.0', '"score":12.0', "calls.jsonl")
    assert [call.condition for call in misread(read_receipts(study))] == ["expand"]


def test_the_state_of_scoring_is_read_without_a_heavy_library():
    code = "import sys; from probe_stats.study.scoring import score, gate; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "probe_stats.study.scoring.scores" in loaded.split()
    assert {"numpy", "openai", "sklearn", "pandas"}.isdisjoint(loaded.split())


PAID = 'provider = "qwen"\nmodel = "m"\nprice = { input = 1, output = 1 }\n'


@pytest.mark.parametrize(
    ("table", "key", "code"),
    [
        ('[judges.j]\nprovider = "kimi"', "judges.j.provider", "one-of"),
        ('[judges.j]\nprovider = "qwen"', "judges.j.model", "required"),
        ('[judges.j]\nprovider = "qwen"', "judges.j.price", "price"),
        ('[judges.j]\nprovider = "openai-compatible"', "judges.j.base_url", "required"),
        ('[judges.j]\nprovider = "baseline"\nmodel = "m"', "judges.j.model", "not-taken"),
        ('[rewriter]\nprovider = "simulated"', "rewriter.provider", "one-of"),
        (f"[judges.j]\n{PAID}noise = 2", "judges.j.noise", "not-taken"),
        (f"[judges.j]\n{PAID}extra = {{ temperature = 1 }}", "j.extra.temperature", "our-field"),
        (f'[judges.j]\n{PAID}api_key_env = "sk-SECRET"', "judges.j.api_key_env", "key-variable"),
        (f'[judges.j]\n{PAID}base_url = "http://me:SECRET@127.0.0.1/v1"', "base_url", "url-secret"),
        (f'[judges.j]\n{PAID}base_url = "127.0.0.1:8000/v1"', "judges.j.base_url", "url"),
    ],
)
def test_a_mistake_in_a_judge_is_named_by_key(table, key, code):
    settings = f"format = 2\nscale = {{ min = 0, max = 60 }}\n[conditions]\n{table}"
    with refused(f"config-{code}") as caught:
        check_judges(parse_config(settings))
    assert key in str(caught.value) and "SECRET" not in str(caught.value)
