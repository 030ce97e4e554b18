"""What each provider is sent, and what is done about each thing that it can answer."""

import itertools
import json
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.collect.calls import REWRITER
from probe_stats.collect.judges.client import Client
from probe_stats.collect.judges.kinds.chat import Chat
from probe_stats.collect.llm.ledger import Listener
from probe_stats.collect.llm.providers import PROVIDERS
from probe_stats.collect.llm.replies import ACTIONS, read_reply
from probe_stats.collect.llm.wire import holds_key
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import code_of
from probe_stats.study.folder.calls import open_ledger, spend
from probe_stats.study.scoring.score import score
from support.loopback import HANG_UP, Completion, Loopback, Raw, error
from support.messages import refused
from support.scoring import edit, ready_study, recorded, rows

KEY = "sk-test-0123456789abcdef"
GOOD = '{"score": 45}'
ANY = "openai-compatible"


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for variable in ("DEEPSEEK_API_KEY", "ZAI_API_KEY", "DASHSCOPE_API_KEY"):
        monkeypatch.setenv(variable, KEY)


def serving(*first, then=GOOD):
    replies = itertools.chain(first, itertools.repeat(then))
    return Loopback(lambda request: next(replies))


def two_calls(tmp_path, server, **settings):
    return ready_study(tmp_path, {"j": server.settings(concurrency=1, **settings)}, essays=1)


def keep_alive():
    while True:
        yield b"\n"
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("provider", "fields"),
    [
        ("deepseek", {"thinking": {"type": "disabled"}}),
        ("zhipu", {"do_sample": False, "thinking": {"type": "disabled"}}),
        ("qwen", {"enable_thinking": False, "presence_penalty": 0, "repetition_penalty": 1}),
        (ANY, None),
    ],
)
def test_each_provider_is_sent_what_makes_temperature_zero_real(tmp_path, provider, fields):
    with serving() as server:
        study = two_calls(tmp_path, server, provider=provider)
        score(study)
    expected = {"model": "loopback-1", "temperature": 0, "stream": False, "max_tokens": 1024}
    if fields:
        expected |= {**fields, "response_format": {"type": "json_object"}}
    for request in server.preflights + server.requests:
        assert request.path == "/v1/chat/completions"
        assert {k: v for k, v in request.body.items() if k != "messages"} == expected
        assert "JSON" in request.prompt
        assert request.headers["authorization"] == f"Bearer {KEY if fields else 'none'}"
    assert len(server.preflights) == 1
    assert [call["request"] for call in recorded(study)] == [r.body for r in server.requests]


PARTIAL = {"x-dashscope-partialresponse": "true"}


@pytest.mark.parametrize(
    ("provider", "reply", "failure"),
    [
        ("deepseek", error(429), "throttled"),
        ("deepseek", error(503), "throttled"),
        ("deepseek", error(500), "server-error"),
        ("deepseek", Completion(""), "empty"),
        ("deepseek", Completion(GOOD, "insufficient_system_resource"), "server-error"),
        ("deepseek", Raw(200, b"\n\n\n"), "malformed"),
        ("zhipu", error(429, "1302"), "throttled"),
        ("zhipu", error(429, 1305), "throttled"),
        ("zhipu", Completion("总分：4", "network_error"), "server-error"),
        ("qwen", error(429, "insufficient_quota"), "throttled"),
        ("qwen", Completion("总分：4", headers=PARTIAL), "incomplete"),
        ("qwen", Completion("总分：4", None), "incomplete"),
        ("qwen", Completion(GOOD, None), "incomplete"),
        (ANY, Completion("总分：4.", None), "incomplete"),
        (ANY, error(200, "overloaded"), "malformed"),
        (ANY, error(200, 429), "throttled"),
        (ANY, error(429, message="This minute's quota is used up"), "throttled"),
        (ANY, Raw(502, b"<html>\xff Bad gateway</html>"), "server-error"),
        (ANY, Raw(200, b'{"choices": [{"message": {"content": "\\ud800"}}]}'), "malformed"),
        (ANY, HANG_UP, "connection-lost"),
    ],
)
def test_a_passing_fault_is_recorded_and_retried(tmp_path, provider, reply, failure):
    with serving(reply) as server:
        study = two_calls(tmp_path, server, provider=provider)
        score(study)
    attempts = [(call["outcome"], call["failure"]) for call in recorded(study)]
    assert attempts == [("retry", failure), ("ok", ""), ("ok", "")]
    assert len(server.requests) == 3
    assert [row["score"] for row in rows(study)] == ["45.0", "45.0"]


@pytest.mark.parametrize(
    ("provider", "reply", "failure"),
    [
        ("deepseek", Completion("", "content_filter"), "content-filter"),
        ("deepseek", error(400, "invalid_request_error", "Content Exists Risk"), "content-filter"),
        (ANY, error(400, "InputTextSensitiveContentDetected"), "content-filter"),
        (ANY, error(403, 403, "It needs moderation. Your input was flagged"), "content-filter"),
        ("zhipu", error(400, "1261"), "context-length"),
        ("zhipu", error(400, "1301"), "content-filter"),
        ("zhipu", Completion(GOOD, "sensitive"), "content-filter"),
        ("zhipu", Completion("", "model_context_window_exceeded"), "context-length"),
        ("qwen", error(400, "data_inspection_failed"), "content-filter"),
        (ANY, error(400, message="This model's maximum context length is 2048"), "context-length"),
        (ANY, Completion("总分：4", "length"), "truncated"),
        (ANY, '{"score": 85}', "off-scale"),
        (ANY, "无法评分。", "unreadable"),
        (ANY, Raw(200, itertools.repeat(b"x" * 65536)), "too-large"),
        (ANY, Raw(500, itertools.repeat(b"x" * 65536)), "too-large"),
    ],
)
def test_a_fault_of_the_text_is_a_failed_call_paid_for_once(tmp_path, provider, reply, failure):
    with serving(reply) as server:
        study = two_calls(tmp_path, server, provider=provider)
        score(study)
        tally = score(study).tally
    assert len(server.requests) == 2
    assert sorted((r["score"], r["failure"]) for r in rows(study)) == [("", failure), ("45.0", "")]
    assert (tally.done, tally.failed, tally.missing, tally.resendable) == (1, 1, 0, 0)


@pytest.mark.parametrize(
    ("provider", "reply", "cause"),
    [
        ("deepseek", error(402), "call-advice-no-balance"),
        ("zhipu", error(429, "1113"), "call-advice-no-balance"),
        ("qwen", error(400, "Arrearage"), "call-advice-no-balance"),
        (ANY, error(429, "insufficient_quota"), "call-advice-no-balance"),
        ("qwen", error(429, "PostpaidBillOverdue"), "call-advice-no-balance"),
        (ANY, error(400, "Arrearage"), "call-advice-no-balance"),
        ("qwen", error(403, "AllocationQuota.FreeTierOnly"), "call-advice-quota"),
        ("zhipu", error(429, "1304"), "call-advice-quota"),
        ("zhipu", error(400, "1211"), "call-advice-unknown-model"),
        (ANY, error(403, "insufficient_user_quota"), "call-advice-no-balance"),
        (ANY, error(403, message="quota of this user has run out"), "call-advice-no-balance"),
        (ANY, error(500, message="用户额度不足"), "call-advice-no-balance"),
        (ANY, error(503, message="模型 m-1 在本分组无可用渠道"), "call-advice-unknown-model"),
        (ANY, error(401), "call-advice-bad-key"),
        ("qwen", error(404, "model_not_found"), "call-advice-unknown-model"),
        (ANY, Raw(307, headers={"Location": "/elsewhere"}), "call-advice-not-found"),
        (ANY, error(429, headers={"Retry-After": "3600"}), "call-long-wait"),
    ],
)
def test_a_fault_of_the_account_stops_the_run_and_fails_no_call(tmp_path, provider, reply, cause):
    with serving(reply) as server:
        study = two_calls(tmp_path, server, provider=provider)
        with refused(cause, Stopped):
            score(study)
        assert len(server.requests) == 1
        assert score(study).tally.done == 2


def test_a_model_that_refuses_temperature_zero_gets_no_further_than_the_preflight(tmp_path):
    refusal = error(400, message="invalid temperature: only 1 is allowed")
    with Loopback(lambda request: refusal, own_preflight=True) as server:
        study = two_calls(tmp_path, server)
        with refused("call-preflight-rejected", Stopped) as caught:
            score(study)
    assert "only 1 is allowed" in str(caught.value)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("reply", "failure"),
    [
        (error(401), "bad-key"),
        (error(400, message="Model Not Exist"), "unknown-model"),
        (error(404, message="model 'loopback-1' not found"), "unknown-model"),
        (Raw(404, b"Not Found"), "not-found"),
        (Raw(200, b"<html>Welcome</html>"), "malformed"),
        (Completion(""), "empty"),
    ],
)
def test_the_preflight_says_what_is_wrong(tmp_path, reply, failure):
    with Loopback(lambda request: reply, own_preflight=True) as server:
        study = two_calls(tmp_path, server)
        with pytest.raises(Stopped) as stopped:
            score(study)
    assert code_of(what := stopped.value.message.values["what"]) == f"call-preflight-{failure}"
    assert what.values == {"address": server.url, "model": '"loopback-1"'}
    assert recorded(study) == []


def notices(study):
    told = []
    score(study, listener=Listener(told.append))
    return [code_of(notice) for notice in told]


def choice(**message):
    return Raw(200, {"choices": [{"message": message, "finish_reason": "stop"}]})


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Completion('{"ready": true}', model="loopback-1-2026-01-01"), []),
        (Completion('{"ready": true}', model="other.gguf"), ["call-other-model"]),
        (choice(content='{"ready": true}', reasoning="Easy."), ["call-thinks"]),
        ('[THINK]Easy.[/THINK]{"ready": true}', ["call-thinks"]),
        ("Hello!", []),  # the run goes on, and stops if the essays get no score either
        (Completion("Well", "length"), ["call-advice-truncated"]),
    ],
)
def test_the_preflight_warns_of_a_doubtful_reply(tmp_path, reply, expected):
    with Loopback(lambda r: choice(content=GOOD) if r.essays else reply, 0, True) as server:
        assert notices(two_calls(tmp_path, server)) == expected


THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": '{"score": 30}'}]}
PIECES = [{"type": "text", "text": '{"score": 4'}, {"type": "text", "text": "5}"}]


@pytest.mark.parametrize(
    "reply",
    [
        choice(content=[THOUGHT, *PIECES]),
        choice(content=[{"type": "text", "text": "30", "thought": True}, *PIECES]),
        Completion(GOOD, None),
        Completion("总分：45分。", None),
        Completion(GOOD, "STOP"),
    ],
)
def test_a_good_reply_in_another_shape_is_paid_for_once(tmp_path, reply):
    with serving(then=reply) as server:
        score(study := two_calls(tmp_path, server))
    assert [call["score"] for call in recorded(study)] == [45, 45]


@pytest.mark.parametrize("status", [400, 403, 422, 451])
def test_an_unknown_refusal_of_one_text_settles_as_a_lost_call(tmp_path, status):
    with Loopback(lambda r: error(status, "E77") if "第1稿" in r.prompt else GOOD) as server:
        study = two_calls(tmp_path, server)
        score(study)
        tally = score(study).tally  # the refusal may have come before any essay was answered
        assert score(study).sent == 0
    assert (tally.done, tally.failed, tally.resendable) == (1, 1, 0)
    assert [row["failure"] for row in rows(study)] == ["", "rejected"]


@pytest.mark.parametrize("status", [400, 403])
def test_an_unknown_refusal_of_the_account_loses_no_call(tmp_path, status):
    with serving('{"ready": true}', GOOD, *[error(status, "E78")] * 2) as server:
        server.own_preflight = True
        study = two_calls(tmp_path, server)
        with pytest.raises(Stopped, match=f"HTTP {status}"):
            score(study)
        assert score(study).tally.done == 2


def test_a_refusal_of_every_essay_settles_none(tmp_path):
    with serving(then=error(400, "E79")) as server:
        assert score(two_calls(tmp_path, server)).tally.resendable == 2


def test_a_model_that_wants_max_completion_tokens_gets_it(tmp_path):
    refusal = error(400, message="'max_tokens' is not supported. Use 'max_completion_tokens'.")
    with Loopback(lambda r: refusal if "max_tokens" in r.body else GOOD, 0, True) as server:
        study = two_calls(tmp_path, server, retries=0, max_tokens=77)
        assert score(study).tally.done == 2
    assert [r.body.get("max_completion_tokens") for r in server.requests] == [None, 77, 77, 77]
    assert [call["request"] for call in recorded(study)] == [r.body for r in server.requests[2:]]


def test_a_model_that_always_thinks_is_not_asked_to_stop_and_has_room_to_answer(tmp_path):
    def reply(request):
        needed = 2000 if request.body.get("reasoning_effort") == "low" else 30_000
        if "thinking" in request.body:
            return error(400, "1210")
        return GOOD if request.body["max_tokens"] > needed else Completion("", "length")

    with Loopback(reply) as server:
        study = two_calls(tmp_path, server, provider="zhipu", model="GLM-5.3")
        assert score(study).tally.done == 2


@pytest.mark.parametrize(
    "own",
    [{"model": "kimi-k3"}, {"extra": {"enable_thinking": True}}, {"model": "a-new-thinker"}],
    ids=str,
)
@pytest.mark.parametrize("obeys", [True, False])
def test_thinking_that_max_tokens_does_not_count_stays_within_the_cap(tmp_path, own, obeys):
    """A token costs 0.001, and an essay would get 30,000 tokens of thought."""

    def reply(request):
        if request.body["model"] == "kimi-k3" and "enable_thinking" in request.body:
            return error(400)
        limit = request.body.get("max_completion_tokens", 30_000) if obeys else 30_000
        message = {"content": GOOD, "reasoning_content": "Hmm."}
        usage = {"prompt_tokens": 9, "completion_tokens": limit if request.essays else 50}
        return Raw(
            200, {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}
        )

    with Loopback(reply, own_preflight=True) as server:
        price, threads = {"input": 0, "output": 1000}, 8 if obeys else 1
        judge = server.settings(provider="qwen", price=price, concurrency=threads, **own)
        study = ready_study(tmp_path, {"j": judge}, essays=30, top="budget = { cap = 50 }")
        with pytest.raises(Stopped) as stopped:
            score(study)
    assert stopped.value.code == "call-over-budget"
    assert 20 < spend(study).total <= 50


def test_nothing_that_the_environment_holds_for_openai_is_sent(tmp_path, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    own = "Authorization: Bearer private\nX-Team: private\nUser-Agent: private"
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", own)
    with serving() as server:
        score(two_calls(tmp_path, server, provider="deepseek"))
    for request in server.preflights + server.requests:
        assert "private" not in str(request.headers)
        assert request.headers["authorization"] == f"Bearer {KEY}"
        assert request.headers["host"] in server.url


@pytest.mark.parametrize(
    ("key", "pasted"),
    [("model", KEY), ("model", "sk-" + "9f" * 16), ("api_key_env", "gsk_" + "aB3d" * 13)],
)
def test_a_key_in_the_wrong_place_is_neither_sent_nor_shown_nor_recorded(tmp_path, key, pasted):
    with serving() as server:
        study = ready_study(tmp_path, {"j": server.settings(**{key: pasted})}, ready=False)
        with refused("call-key-misplaced") as caught:
            score(study, pilot=True)
    assert f"judges.j.{key}" in str(caught.value) and pasted not in str(caught.value)
    assert server.preflights == recorded(study, None) == []


@pytest.mark.parametrize(
    "model",
    ["Qwen/Qwen3-235B-A22B-Instruct-2507", "ep-20260101120000-abcde", f"sha256-{'0f' * 32}"],
)
def test_a_long_model_name_is_not_taken_for_a_key(model):
    assert not holds_key(model)


@pytest.mark.parametrize("cut_to", [512, 514, 70])
def test_a_prompt_that_ollama_cut_never_gives_a_score(tmp_path, cut_to):
    def reply(request):
        usage = {"prompt_tokens": min(len(request.prompt), limit), "completion_tokens": 5}
        return Completion(GOOD, fingerprint="fp_ollama", usage=usage)

    with Loopback(reply) as server:
        limit = cut_to
        study = ready_study(tmp_path, {"j": server.settings(concurrency=1)}, essays=1, padding=60)
        with refused("call-prompt-cut", Stopped, n=str(cut_to)):
            score(study)
        assert [row["score"] for row in rows(study)] == ["", ""]
        limit = 32_768
        assert score(study).tally.done == 2


def test_a_whole_prompt_of_a_round_length_is_used(tmp_path):
    def reply(request):
        usage = {"prompt_tokens": 512 if request.essays else 1300, "completion_tokens": 5}
        return Completion(GOOD, fingerprint="fp_ollama", usage=usage)

    with Loopback(reply) as server:
        assert score(two_calls(tmp_path, server)).tally.done == 2
    assert len(server.requests) == 4


def test_a_running_study_keeps_the_preset_that_it_began_with(tmp_path):
    with serving(GOOD, error(402)) as server:
        study = two_calls(tmp_path, server, provider="qwen", model="qwen-2026-01-01")
        with pytest.raises(Stopped):
            score(study)
        study = edit(study, ',"repetition_penalty":1.0}', "}", "calls.jsonl")
        assert notices(study) == []
    assert ["repetition_penalty" in r.body for r in server.requests] == [True, True, False]
    assert recorded(study)[-1]["preset"] == {"enable_thinking": False, "presence_penalty": 0}


def test_a_rewriters_reasoning_is_no_part_of_its_text(tmp_path):
    with serving("[THINK]先想想[/THINK]一稿") as server:
        study = two_calls(tmp_path, server)
        with open_ledger(study) as ledger:
            client = Client(ledger, REWRITER, study.config.judges["j"])
            assert client.rewrite([{"role": "user", "content": "扩写"}], "e", "c").text == "一稿"


def test_a_server_that_is_down_stops_the_run_and_costs_nothing(tmp_path):
    with serving() as server:
        study = two_calls(tmp_path, server)
    with refused("call-preflight-no-connection", Stopped, address=server.url):
        score(study)
    assert [call["cost"] for call in recorded(study, None)] == [0, 0]


def test_keep_alive_lines_before_a_reply_are_kept_and_do_no_harm(tmp_path):
    body = json.dumps({"choices": [{"message": {"content": GOOD}, "finish_reason": "stop"}]})
    with serving(Raw(200, [b"\n", b"\n", body.encode()])) as server:
        study = two_calls(tmp_path, server)
        score(study)
    assert (recorded(study)[0]["body"], recorded(study)[0]["score"]) == ("\n\n" + body, 45)


@pytest.mark.parametrize("status", [202, 307, 400, 429, 500])
def test_a_reply_of_any_status_is_on_record_as_it_came(tmp_path, status):
    with serving(Raw(status, [b" <p>\xff ", "繁忙</p>\n".encode()])) as server:
        study = two_calls(tmp_path, server)
        with suppress(Stopped):
            score(study)
    first = recorded(study)[0]
    assert (first["status"], first["body"]) == (status, " <p>\\xff 繁忙</p>\n")


@pytest.mark.parametrize("status", [200, 503])
def test_endless_keep_alive_lines_do_not_defeat_the_time_out(tmp_path, status):
    with serving(Raw(status, keep_alive())) as server:
        study = two_calls(tmp_path, server, timeout=0.5)
        assert score(study).tally.done == 2
    assert recorded(study)[0]["failure"] == "timeout"


@pytest.mark.parametrize("as_date", [False, True])
def test_no_request_leaves_before_retry_after(tmp_path, as_date):
    def reply(request):
        if len(server.requests) > 1:
            return GOOD
        date = format_datetime(datetime.now(UTC) + timedelta(seconds=1.5), usegmt=True)
        return error(429, headers={"Retry-After": date if as_date else "0.5"})

    with Loopback(reply) as server:
        score(two_calls(tmp_path, server))
    assert server.requests[1].received - server.requests[0].received >= 0.5


def test_retries_back_off_and_end_and_the_next_run_asks_again(tmp_path):
    with serving(*[error(500)] * 3) as server:
        study = two_calls(tmp_path, server, retries=2, retry_wait=0.1)
        tally = score(study).tally
        assert (tally.done, tally.failed, tally.resendable, len(server.requests)) == (1, 1, 1, 4)
        assert score(study).tally.done == 2
    assert server.requests[2].received - server.requests[1].received >= 0.15
    assert len(server.requests) == 5


def test_a_judge_that_never_gives_a_score_is_stopped_early(tmp_path):
    with serving(then="What a fine essay!") as server:
        study = ready_study(tmp_path, {"j": server.settings(concurrency=1)}, essays=50)
        with pytest.raises(Stopped, match="What a fine essay") as stopped:
            score(study)
    assert (stopped.value.code, len(server.requests)) == ("call-unscored", 7)


def test_a_key_that_the_server_echoes_reaches_no_file_and_no_message(tmp_path):
    with serving(GOOD, error(401, message=f"Incorrect API key: {KEY}")) as server:
        study = two_calls(tmp_path, server, provider="deepseek")
        with pytest.raises(Stopped, match="Incorrect API key") as stopped:
            score(study)
    assert KEY not in str(stopped.value)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert tmp_path / "calls.jsonl" in files
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_a_missing_key_is_named_before_any_judge_is_called(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serving() as server:
        judges = {"a": server.settings(), "b": server.settings(api_key_env="NO_SUCH_KEY")}
        with refused("call-key-missing", variables="NO_SUCH_KEY"):
            score(ready_study(tmp_path, judges))
    assert server.preflights == server.requests == []


@pytest.mark.parametrize(
    ("provider", "model", "warned"),
    [
        ("deepseek", "deepseek-flash", True),
        ("qwen", "qwen-plus", True),
        ("qwen", "qwen-plus-latest", True),
        ("qwen", "qwen3.7-plus-2026-05-26", False),
        ("zhipu", "glm-4-air-250414", False),
        ("zhipu", "glm-5.3-260801", True),
        (ANY, "my-model", False),
        (ANY, "llama3:latest", True),
    ],
)
def test_a_moving_alias_or_a_model_that_always_thinks_draws_a_warning(provider, model, warned):
    assert any(Chat(provider=provider, model=model).warnings("j")) == warned


def test_a_paid_rewrite_comes_from_the_record_unless_it_was_cut_and_now_has_room(tmp_path):
    def rewrite(study, attempt):
        with open_ledger(study) as ledger:
            client = Client(ledger, REWRITER, study.config.judges["j"])
            answer = client.rewrite([{"role": "user", "content": "扩写"}], "e", "c", attempt)
        return answer.text, answer.failure

    with serving("一稿", Completion("二", "length"), "二稿") as server:
        study = two_calls(tmp_path, server, provider="qwen", max_tokens=100)
        for _ in range(2):
            assert [rewrite(study, 1), rewrite(study, 2)] == [("一稿", ""), ("二", "truncated")]
        study = edit(study, "max_tokens = 100", "max_tokens = 200")
        assert [rewrite(study, 1), rewrite(study, 2)] == [("一稿", ""), ("二稿", "")]
    assert len(server.requests) == 3
    assert "response_format" not in server.requests[0].body


FIELDS = ["choices", "message", "content", "finish_reason", "usage", "prompt_tokens"]
FIELDS += ["completion_tokens", "error", "code", "model"]
DOCUMENTS = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.just("stop"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
)


@given(
    st.sampled_from(list(PROVIDERS)),
    st.just(200) | st.integers(100, 599),
    DOCUMENTS.map(json.dumps) | st.text() | st.just("[" * 100_000),
)
def test_any_body_is_a_text_or_a_failure_that_has_an_action(provider, status, body):
    reply = read_reply(provider, status, body)
    assert reply.failure in ACTIONS or (status == 200 and reply.text.strip())
