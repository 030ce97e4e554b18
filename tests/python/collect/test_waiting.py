"""A judge that hangs is named, can be left, and what it may have cost is shown apart."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from probe_stats.collect.llm import ledger, waiting
from probe_stats.collect.llm.ledger import Listener
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import code_of
from probe_stats.study.folder.calls import is_calling, spend, stop_calls
from probe_stats.study.scoring.score import score
from support.loopback import HANG_UP, Loopback
from support.messages import refused, said
from support.scoring import planted, ready_study, recorded
from support.site import until


@pytest.fixture
def hanging(tmp_path, monkeypatch):
    """A run whose judge has been named for its silence. It answers once `release` is set."""
    monkeypatch.setattr(waiting, "PATIENCE", 0.3)
    monkeypatch.setattr(ledger, "GRACE", 0)
    release, told = threading.Event(), []
    with (
        Loopback(lambda r: release.wait(300) and planted(r)) as server,
        ThreadPoolExecutor() as pool,
    ):
        study = ready_study(tmp_path, {"j": server.settings(timeout=3600)})
        run = pool.submit(score, study, listener=Listener(told.append))
        until(lambda: len(server.requests) == 4 and code_of(told and told[-1]) == "call-silent")
        yield study, run, release, told
        release.set()


def test_a_silent_judge_is_named_and_so_is_its_return(hanging):
    _, run, release, told = hanging
    assert told[-1].values["judge"] == "j"
    release.set()
    assert run.result().tally.done == 4
    assert code_of(told[-1]) == "call-heard"


def test_any_process_can_stop_a_run_that_gets_no_reply_and_the_cap_still_counts_it(hanging):
    study, run, release, _ = hanging
    assert is_calling(study.root)
    stop_calls(study.root)
    with refused("call-interrupted", Stopped):
        run.result()
    assert not is_calling(study.root) and recorded(study) == []
    assert (lost := spend(study).unconfirmed) > 4 * 1024 * 8 / 1e6  # the longest replies
    release.set()
    assert score(study).tally.done == 4  # the old request to stop is not this run's
    assert spend(study).unconfirmed == lost


def test_the_confirmed_spend_is_what_the_server_metered(tmp_path):
    def reply(request):
        return HANG_UP if len(server.requests) % 2 else planted(request)

    seen = []
    with Loopback(reply) as server:
        price = {"input": 200, "output": 800}
        study = ready_study(tmp_path, {"j": server.settings(concurrency=1, price=price)})
        score(study, listener=Listener(on_progress=seen.append))
    usages = [call["usage"] for call in recorded(study, None) if call["usage"]]
    metered = sum(200 * usage["input"] + 800 * usage["output"] for usage in usages) / 1e6
    spent = spend(study)
    assert spent.total - spent.unconfirmed == pytest.approx(metered)
    assert seen[-1].unconfirmed == pytest.approx(spent.unconfirmed) and spent.unconfirmed > metered
    assert said("call-spent", spent.line, spent=f"{metered:.2f}")
    assert said("call-unconfirmed", spent.line, n=f"{spent.unconfirmed:.2f}")
