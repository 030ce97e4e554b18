"""A judge that answers without a score does not go on being paid."""

import itertools

import pytest

from probe_stats.study.scoring.score import score
from support import invoke
from support.loopback import Loopback
from support.messages import said
from support.scoring import marks, planted, ready_study, recorded


def study_for(root, server):
    return ready_study(root, {"j": server.settings(concurrency=1)}, essays=30, conditions=5)


@pytest.mark.parametrize("pilot", [[], ["--pilot", "--on-sample"]])
@pytest.mark.parametrize(
    ("replies", "advice"),
    [
        (['{"score": 85}'] * 4 + ['{"score": 60}'], "call-advice-off-scale"),
        (["写得不错。", '{"score": 40}'], "call-advice-unreadable"),
    ],
)
def test_it_stops_within_twenty_calls_and_shows_two_replies(tmp_path, pilot, replies, advice):
    turns = itertools.cycle(replies)
    with Loopback(lambda _: next(turns)) as server:
        study = study_for(tmp_path, server)
        error = invoke("score", *pilot, "--study", study.root, status=4).stderr
    sent = [request for request in server.requests if request.essays]
    assert len(recorded(study, "pilot" if pilot else "score")) == len(sent) <= 20
    assert error.count(replies[0][-3:]) == 2
    assert said(advice, error)


def test_a_few_replies_or_essays_without_a_score_do_not_stop_it(tmp_path):
    def reply(request):
        essay, version = marks(request.essays[0])
        return (
            "不予评分。" if essay in (3, 4) or (essay % 5, version) == (0, 1) else planted(request)
        )

    with Loopback(reply) as server:
        tally = score(study_for(tmp_path, server)).tally
    assert (tally.done, tally.failed) == (162, 18)
