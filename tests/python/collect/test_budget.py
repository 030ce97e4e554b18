"""The cap, held against the bill that the server would write."""

import pytest

from probe_stats.collect.llm.ledger import Listener
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import Message, code_of
from probe_stats.study.folder.calls import spend
from probe_stats.study.scoring.score import dry_run, score
from support import invoke
from support.loopback import HANG_UP, Completion, Loopback
from support.messages import refused, said
from support.scoring import edit, ready_study, recorded

GOOD = '{"score": 45}'


def worst_usage(request):
    """A token for every byte, and a reply of the greatest length allowed."""
    sent = len(request.prompt.encode())
    return {"prompt_tokens": sent, "completion_tokens": request.body["max_tokens"]}


def worst_bill(requests):
    usages = map(worst_usage, requests)
    return sum(2 * u["prompt_tokens"] + 8 * u["completion_tokens"] for u in usages) / 1e6


@pytest.mark.parametrize(
    "reply",
    [
        lambda request: Completion(GOOD, usage=worst_usage(request)),
        lambda request: Completion(GOOD, usage=None),
        lambda request: Completion(GOOD, usage={"prompt_tokens": 0, "completion_tokens": 0}),
        lambda request: HANG_UP,
    ],
    ids=["usage", "no usage", "zero usage", "lost replies"],
)
def test_the_cap_holds_at_concurrency_32(tmp_path, reply):
    with Loopback(reply, latency=0.05) as server:
        judges = {"j": server.settings(concurrency=32)}
        study = ready_study(tmp_path, judges, essays=100, top="budget = { cap = 1 }")
        for _ in range(2):
            with refused("call-over-budget", Stopped):
                score(study)
    assert 0.95 < worst_bill(server.requests) <= spend(study).total <= 1


def test_a_study_that_fits_the_cap_is_not_stopped_by_what_is_only_set_aside(tmp_path):
    with Loopback(lambda request: GOOD, latency=0.01) as server:
        judges = {"j": server.settings(concurrency=32)}
        study = ready_study(tmp_path, judges, essays=25, top="budget = { cap = 0.1 }")
        assert score(study).tally.done == 50
    assert worst_bill(server.requests[:32]) > 0.3


def test_half_the_cap_is_announced_once_and_a_raised_cap_goes_on(tmp_path):
    with Loopback(lambda request: Completion(GOOD, usage=None)) as server:
        top = "budget = { cap = 10, carried = 4.99 }"
        study = ready_study(tmp_path, {"j": server.settings()}, essays=5, top=top)
        study = edit(study, "carried = 4.99", "carried = 9.95")
        stopped = invoke("score", "--study", tmp_path, status=4)
        assert 0 < len(server.requests) < 10
        assert said("call-over-budget", stopped.stderr, currency="CNY")
        study = edit(study, "cap = 10,", "cap = 20,")
        told = []
        score(study, listener=Listener(told.append))
        assert [*map(code_of, told)].count("call-half-budget") == 1
    assert len(server.requests) == 10
    assert spend(study).by_purpose["carried"] == 9.95


@pytest.mark.parametrize(
    "cached", [{"prompt_cache_hit_tokens": 600}, {"prompt_tokens_details": {"cached_tokens": 600}}]
)
def test_cached_tokens_are_charged_at_their_own_price(tmp_path, cached):
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, **cached}
    with Loopback(lambda request: Completion(GOOD, usage=usage)) as server:
        price = {"input": 2, "output": 8, "cached_input": 0.5}
        study = ready_study(tmp_path, {"j": server.settings(price=price)}, essays=1)
        score(study)
    assert recorded(study)[0]["cost"] == pytest.approx((400 * 2 + 600 * 0.5 + 50 * 8) / 1e6)


def test_a_dry_run_needs_nothing_sends_nothing_and_bounds_the_bill(tmp_path):
    with Loopback(lambda request: Completion(GOOD, usage=worst_usage(request))) as server:
        judges = {"j": server.settings(), "k": server.settings(api_key_env="NO_SUCH_KEY")}
        study = ready_study(tmp_path, judges, essays=3, conditions=2, repeats=2, ready=False)
        files = set(tmp_path.rglob("*"))
        result = invoke("score", "--dry-run", "--study", tmp_path)
        assert result.stdout.split(Message("call-all-judges"))[1].split()[0] == "36"
        assert said("register-missing", result.stderr)
        assert (server.preflights, set(tmp_path.rglob("*"))) == ([], files)
        study = edit(study, 'api_key_env = "NO_SUCH_KEY"', "")
        bound = sum(e.most_cost for e in dry_run(study, pilot=True).estimates.values())
        score(study, pilot=True)
    assert 0.95 * bound < worst_bill(server.requests) <= bound
    assert dry_run(study, pilot=True).estimates == {}
