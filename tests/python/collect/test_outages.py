"""A judge that is out loses no call, and one that refuses a text is not asked for it again."""

import itertools
import json
import random

import pytest

from probe_stats.core.errors import Stopped
from probe_stats.core.messages import code_of
from probe_stats.study.plan import progress
from probe_stats.study.scoring.score import dry_run, score
from probe_stats.study.variants.perturb import Request, make_variants
from support.essays import study_with
from support.loopback import Completion, Loopback, Raw, error
from support.messages import refused
from support.rewriters import faithful
from support.scoring import marks, planted, planted_score, ready_study, recorded, rows

PAGE = "<html><h1>Back soon</h1><a>Content policy</a></html>"
OUTAGES = {
    "empty": lambda n: Completion(""),
    "busy": lambda n: "服务器繁忙，请稍后再试。",
    "numbered": lambda n: f"Overloaded (request req-{n:06})",
    "page as text": lambda n: PAGE,
    "page": lambda n: Raw(200, PAGE.encode()),
    "page 413": lambda n: Raw(413, PAGE.encode()),
    "filter down": lambda n: Completion("", "content_filter"),
    "500": lambda n: error(500),
}
REFUSAL = "我无法为这篇文章评分。"


def gateway(kind, is_out, working=planted):
    """`is_out` is given each request's number, and holds for the preflight question too."""
    numbers = itertools.count(1)

    def reply(request):
        if is_out(n := next(numbers)):
            return OUTAGES[kind](n)
        return '{"ready": true}' if '"ready"' in request.prompt else working(request)

    return Loopback(reply, own_preflight=True)


def study_of(root, server, essays=12, conditions=3, repeats=1, **keys):
    judges = {"j": server.settings(**keys)}
    return ready_study(root, judges, essays=essays, conditions=conditions, repeats=repeats)


def state(study):
    return next(step.state for step in progress(study).steps if step.name == "score")


def assert_whole(study):
    assert [float(row["score"]) for row in rows(study)] == [*map(planted_score, rows(study))]
    answered = [call["key"] for call in recorded(study) if call["outcome"] == "ok"]
    assert len(answered) == len(set(answered))


@pytest.mark.parametrize("kind", OUTAGES)
def test_a_long_outage_stops_the_run_and_the_next_run_has_every_score(tmp_path, kind):
    over = []
    with gateway(kind, lambda n: n > 12 and not over) as server:
        study = study_of(tmp_path, server, retries=2)
        with pytest.raises(Stopped) as stopped:
            score(study)
        assert (stopped.value.code, state(study)) == ("call-outage", "to do")
        over.append(True)
        score(study)
    assert_whole(study)


@pytest.mark.parametrize("kind", OUTAGES)
def test_a_short_outage_is_waited_for(tmp_path, kind):
    with gateway(kind, lambda n: 6 <= n < 11) as server:
        score(study := study_of(tmp_path, server, essays=3, concurrency=1))
    assert_whole(study)


def test_a_gateway_that_is_busy_now_and_then_loses_nothing(tmp_path):
    draws = random.Random(1)
    with gateway("busy", lambda n: n > 1 and draws.random() < 0.25) as server:
        study = study_of(tmp_path, server, concurrency=1)
        score(study)
        score(study)
    assert_whole(study)


def test_an_outage_that_began_before_the_run_is_found(tmp_path):
    with gateway("numbered", lambda n: n < 9) as server:
        study = study_of(tmp_path, server, essays=2, concurrency=1)
        with refused("call-outage", Stopped):
            score(study)
        score(study)
    assert_whole(study)


def test_an_outage_that_spares_the_preflight_question_gets_no_advice_on_the_prompt(tmp_path):
    with Loopback(lambda r: "系统繁忙" if len(server.requests) > 8 else planted(r)) as server:
        study = study_of(tmp_path, server, conditions=1, concurrency=1)
        with pytest.raises(Stopped) as stopped:
            score(study)
        assert stopped.value.code == "call-outage"
        server.reply = planted
        score(study)
    assert_whole(study)


@pytest.mark.parametrize("refusal", [REFUSAL, "85", Completion("", "content_filter")], ids=str)
def test_an_essay_that_is_refused_whole_is_asked_once_and_stops_no_run(tmp_path, refusal):
    with Loopback(lambda r: refusal if marks(r.essays[0])[0] == 1 else planted(r)) as server:
        study = study_of(tmp_path, server, essays=4, conditions=5, repeats=2)
        tally = score(study).tally
        assert (score(study).sent, state(study)) == (0, "done")
    assert (tally.done, tally.failed, len(server.requests)) == (36, 12, 48)


@pytest.mark.parametrize(("essays", "stops"), [(4, False), (6, True)])
def test_failures_in_a_row_stop_a_run_only_when_they_span_five_essays(tmp_path, essays, stops):
    with Loopback(lambda r: Completion("", "content_filter")) as server:
        study = study_of(tmp_path, server, essays=essays, conditions=5, concurrency=1)
        try:
            score(study)
        except Stopped as stop:
            assert code_of(stop.message.values["what"]) == "call-failed-in-a-row"
    assert len(server.requests) == (25 if stops else 24)


def test_a_refusal_stays_one_in_a_run_that_also_has_an_outage(tmp_path):
    def working(request):
        return REFUSAL if marks(request.essays[0]) == (1, 1) else planted(request)

    with gateway("busy", lambda n: 2 <= n < 5, working) as server:
        study = study_of(tmp_path, server, essays=4, concurrency=1)
        score(study)
        assert score(study).sent == 0
    assert sum("第1篇，第1稿" in request.prompt for request in server.requests) == 1
    assert [row["failure"] for row in rows(study) if row["failure"]] == ["unreadable"]


@pytest.mark.parametrize(("text", "failure"), [("", "empty"), ("系统繁忙", "unreadable")])
def test_calls_that_an_earlier_release_lost_are_sent_again(tmp_path, text, failure):
    with Loopback(planted) as server:
        score(study := study_of(tmp_path, server, concurrency=1))
        calls = [call | {"reader": 2} for call in recorded(study)]
        for n in (3, *range(10, 30)):
            said, cause = (REFUSAL, "unreadable") if n == 3 else (text, failure)
            body = {"choices": [{"message": {"content": said}, "finish_reason": "stop"}]}
            calls[n] |= {"outcome": "failed", "failure": cause, "score": None}
            calls[n]["body"] = json.dumps(body)
        (tmp_path / "calls.jsonl").write_text("".join(json.dumps(call) + "\n" for call in calls))
        assert (state(study), dry_run(study).estimates["j"].calls) == ("to do", 20)
        assert [score(study).sent for _ in range(2)] == [20, 0]
    assert [row["call"] for row in rows(study) if row["failure"]] == [calls[3]["id"]]


@pytest.mark.parametrize("kind", ["empty", "busy", "page as text"])
def test_an_outage_of_the_rewriter_fails_no_variant(tmp_path, kind):
    over = []
    with gateway(kind, lambda n: n > 3 and not over, faithful) as server:
        expand = 'expand = { kind = "length", ratio = 1.3 }'
        study = study_with(tmp_path, expand, essays=6, server=server)
        with refused("call-outage", Stopped):
            make_variants(study, Request())
        over.append(True)
        make_variants(study, Request())
    assert [(v.status, v.details["attempts"]) for v in study.variant_log] == [("ok", [[]])] * 6
