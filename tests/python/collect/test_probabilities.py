"""A score as the mean under the score token's probabilities."""

import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probe_stats.collect.judges.parse import reading, reparse
from probe_stats.collect.llm.replies import read_reply
from probe_stats.core.errors import Stopped
from probe_stats.core.messages import code_of
from probe_stats.core.settings import Scale
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.config import parse_config
from probe_stats.study.scoring.check_judges import check_judges
from probe_stats.study.scoring.score import score
from support.loopback import Loopback, Raw
from support.messages import refused
from support.scoring import edit, ready_study, rows

SCALE = Scale(min=1, max=9)


def document(*pieces):
    """A piece is a token, or the probabilities of the rivals at its place, the chosen first."""
    places = [piece if isinstance(piece, dict) else {piece: 1.0} for piece in pieces]
    content = [
        {
            "token": next(iter(place)),
            "top_logprobs": [
                {"token": text, "logprob": math.log(p) if p else -9999} for text, p in place.items()
            ],
        }
        for place in places
    ]
    message = {"content": "".join(token["token"] for token in content)}
    choice = {"message": message, "finish_reason": "stop", "logprobs": {"content": content}}
    return {"model": "loopback-1", "choices": [choice]}


def read(*pieces, scale=SCALE):
    reply = read_reply("llama.cpp", 200, json.dumps(document(*pieces)))
    return reading(reply, scale, None, mean=True)


def test_the_mean_is_over_the_points_of_the_scale():
    found = read('{"score": ', {"8": 0.5, " 8": 0.1, "7": 0.36, "0": 0.01, '"': 0.03}, "}")
    assert found["probabilities"] == pytest.approx({"7": 0.36, "8": 0.6})
    assert found["score"] == pytest.approx((7 * 0.36 + 8 * 0.6) / 0.96)


@pytest.mark.parametrize("reason_first", [True, False])
def test_the_same_digit_in_a_reason_is_not_the_score(reason_first):
    reason = ['"reason": "有', {"8": 0.5, "2": 0.5}, '处错字"']
    given_score = ['"score": ', {"8": 0.75, "4": 0.25}]
    first, second = (reason, given_score) if reason_first else (given_score, reason)
    assert read("{", *first, ", ", *second, "}")["score"] == pytest.approx(7)


@pytest.mark.parametrize(
    "score_tokens",
    [
        [{"5": 0.6, "4": 0.4}, {"5": 0.6, "2": 0.4}],  # two tokens
        [{"55": 1.0, "50": 0, "52": 0}],  # probabilities after temperature 0
        [{"55": 0.4, "50": 0.3}],  # too much of it is not listed
        ["55"],
    ],
)
def test_unusable_probabilities_give_no_score(score_tokens):
    found = read('{"score": ', *score_tokens, "}", scale=Scale(min=0, max=60))
    assert found == {"failure": "no-probabilities", "probabilities": {}}


@given(st.lists(st.floats(0.01, 1), min_size=9, max_size=9))
def test_any_distribution_gives_its_mean(weights):
    rivals = {str(point): w / sum(weights) for point, w in enumerate(weights, 1)}
    expected = sum(point * w for point, w in enumerate(weights, 1)) / sum(weights)
    assert read('{"score": ', rivals, "}")["score"] == pytest.approx(expected, abs=1e-6)


def digit_by_digit(request):
    """As a local model answers: each digit is a token."""
    asked = re.search(r'exactly.*"score": (\d+)', request.prompt)
    digits = asked[1] if asked else "8"
    return Raw(200, document('{"score": ', *({digit: 0.75, "4": 0.25} for digit in digits), "}"))


def pilot_study(root, server, top):
    settings = server.settings(provider="llama.cpp", probabilities=True)
    study = ready_study(root, {"local": re.sub("price.*\n", "", settings)}, ready=False)
    return edit(study, "min = 0, max = 60", f"min = 1, max = {top}")


def test_a_local_judge_needs_no_price_and_its_scores_can_be_computed_again(tmp_path):
    with Loopback(digit_by_digit) as server:
        study = pilot_study(tmp_path, server, 9)
        assert score(study, pilot=True).spend.total == 0
        assert all(r.body["logprobs"] and '"reason"' not in r.prompt for r in server.requests)
    assert [float(row["score"]) for row in rows(study, "pilot_scores.csv")] == [7] * 4
    calls = [call for call in read_receipts(study) if call.purpose == "pilot"]
    assert [reparse(call) for call in calls] == [7] * 4
    assert calls[0].probabilities == pytest.approx({"4": 0.25, "8": 0.75})


@pytest.mark.parametrize(("reply", "top"), [(digit_by_digit, 10), (lambda _: '{"score": 9}', 9)])
def test_the_preflight_refuses_before_any_essay_is_sent(tmp_path, reply, top):
    with Loopback(reply) as server, pytest.raises(Stopped) as stop:
        score(pilot_study(tmp_path, server, top), pilot=True)
    assert code_of(stop.value.message) == "call-no-probabilities"
    assert not any(request.essays for request in server.requests)


def test_turning_it_on_is_another_judge(tmp_path):
    with Loopback(digit_by_digit) as server:
        study = edit(pilot_study(tmp_path, server, 9), "probabilities = true\n", "")
        score(study, pilot=True)
        study = edit(study, "[judges.local]\n", "[judges.local]\nprobabilities = true\n")
        assert score(study, pilot=True).sent == 4


@pytest.mark.parametrize("top", ['scoring = "pairwise"\nscale.min = 1', "scale.min = 0.5"])
def test_it_needs_whole_scores(top):
    judge = 'provider = "ollama"\nmodel = "m"\nprobabilities = true'
    config = parse_config(f"format = 2\n{top}\nscale.max = 9\n[conditions]\n[judges.j]\n{judge}")
    with refused("config-probabilities"):
        check_judges(config)
