import json
import re
import shutil

import pytest

from probe_stats.core.errors import Stopped
from probe_stats.study.register.register import register
from probe_stats.study.scoring.asap import draw, read_asap
from probe_stats.study.scoring.gate import gate
from probe_stats.study.scoring.gate_state import attempts, gate_essays, gate_states
from probe_stats.study.scoring.score import score
from support import CASES, invoke
from support.loopback import Completion, Loopback, error
from support.messages import refused, said
from support.scoring import edit, ready_study, rows

SMALL = "gate = { held_out = 24, development = 10 }"


@pytest.fixture
def asap(tmp_path):
    """Each essay says what its raters gave it."""
    lines = [f"{7000 + n}\t2\tEssay {n} deserves {n % 6 + 1}.\t{n % 6 + 1}" for n in range(90)]
    path = tmp_path / "asap.tsv"
    path.write_text("\n".join(["essay_id\tessay_set\tessay\tdomain1_score", *lines]))
    return path


def deserved(request):
    found = re.search(r"deserves (\d)", request.essays[0])
    return json.dumps({"score": int(found[1]) if found else 45})


@pytest.fixture
def server():
    with Loopback(deserved) as running:
        yield running


@pytest.fixture
def study(tmp_path, server):
    made = ready_study(tmp_path / "study", {"j": server.settings()}, top=SMALL)
    (made.root / "gate.jsonl").unlink()
    return made


def state(study):
    return gate_states(study)[0].state


def test_scoring_waits_for_a_pass_on_the_held_out_split(study, server, asap):
    invoke("gate", asap, "--development", "--study", study.root)
    assert (state(study), attempts(study)) == ("not run", [])
    assert said("gate-barred-not-run", invoke("score", "--study", study.root, status=4).stderr)
    assert "24" in invoke("gate", asap, "--dry-run", "--study", study.root).stdout
    assert len(server.requests) == 10
    for _ in range(2):
        output = invoke("gate", asap, "--study", study.root).stdout
        assert re.search(r"j +24 +1.000 .* 0.512 +passed", output)
    assert len(attempts(study)) == 1
    assert len({request.prompt for request in server.requests}) == len(server.requests) == 34
    assert len(gate_essays(study)) == 34
    assert not any(re.search(r"70\d\d", request.prompt) for request in server.requests)
    assert score(study).tally.done == 4


def test_the_qwk_is_that_of_the_recorded_scores(study, server, asap):
    from sklearn.metrics import cohen_kappa_score

    server.reply = lambda r: json.dumps({"score": min(json.loads(deserved(r))["score"] + 1, 5)})
    (attempt,) = gate(study, asap).attempts
    human = [(int(name) - 7000) % 6 + 1 for name in attempt.essays]
    machine = [min(value + 1, 5) for value in human]
    expected = cohen_kappa_score(human, machine, labels=range(1, 7), weights="quadratic")
    assert attempt.ci_low < attempt.qwk == pytest.approx(expected)
    assert [float(row["score"]) for row in rows(study, "gate_held_out.csv")] == machine


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (lambda r: '{"score": 4}', "agreement-chance"),
        (lambda r: "Pass." if "deserves 1" in r.prompt else deserved(r), "agreement-missing"),
    ],
)
def test_a_constant_or_often_unreadable_judge_fails(study, server, asap, reply, reason):
    server.reply = reply
    assert said(reason, invoke("gate", asap, "--study", study.root, status=4).stdout)
    with refused("gate-barred-failed", Stopped):
        score(study)


def test_truncated_replies_name_their_remedy_and_it_works(study, server, asap):
    server.reply = lambda r: (
        Completion(deserved(r), "length") if "deserves 1" in r.prompt else deserved(r)
    )
    stopped = invoke("gate", asap, "--study", study.root, status=4)
    assert said("call-advice-truncated", stopped.stderr)
    cut = sum("deserves 1" in request.prompt for request in server.requests)
    server.reply = deserved
    study = edit(study, "retry_wait", "max_tokens = 2000\nretry_wait")
    assert gate(study, asap).attempts[0].passed
    assert len(server.requests) == 24 + cut


def test_every_held_out_attempt_stays_on_record_even_a_stopped_one(study, server, asap):
    for reply, word in ((lambda r: error(402), "tenth"), (lambda r: '{"score": 4}', "10th")):
        server.reply = reply
        invoke("gate", asap, "--study", study.root, status=4)
        edit(study, f"{word}-grade", "10th-grade ", "prompts/scoring/asap-2.txt")
    server.reply = deserved
    assert said("gate-attempts", invoke("gate", asap, "--study", study.root).stdout, n="3")
    history = [(attempt.finished, attempt.passed) for attempt in attempts(study)]
    assert history == [(False, False), (True, False), (True, True)]


def test_the_reference_cannot_be_lowered_after_the_calls(study, server, asap):
    server.reply = lambda r: json.dumps({"score": 3 + (json.loads(deserved(r))["score"] > 5)})
    assert 0.1 < gate(study, asap).attempts[0].qwk < 0.5
    study = edit(study, "held_out = 24", "reference = 0.1, held_out = 25")
    with refused("gate-lowered", Stopped, key="reference"):
        gate(study, asap)
    assert state(study) == "changed"


def test_the_sample_cannot_be_cut_down_after_the_calls(study, asap):
    gate(study, asap)
    with refused("gate-lowered", Stopped, key="held_out", value="24"):
        gate(edit(study, "held_out = 24", "held_out = 20"), asap)


def test_going_back_to_the_rubric_that_passed_restores_its_pass_for_free(study, server, asap):
    server.reply = lambda r: '{"score": 4}' if "10th" in r.prompt else deserved(r)
    states = []
    for old, new in (("tenth", "tenth"), ("tenth", "10th"), ("10th", "tenth")):
        gate(edit(study, old, new, "prompts/scoring/asap-2.txt"), asap)
        states.append(state(study))
    assert states == ["passed", "failed", "passed"]
    assert (len(attempts(study)), len(server.requests)) == (2, 48)


@pytest.mark.parametrize(
    ("old", "new", "name", "after"),
    [
        ("loopback-1", "loopback-2", "study.toml", "changed"),
        ("retry_wait", "extra = { top_p = 0.5 }\nretry_wait", "study.toml", "changed"),
        ("{{rubric}}", "Be fair. {{rubric}}", "prompts/scoring/template.txt", "changed"),
        ("tenth", "10th", "prompts/scoring/asap-2.txt", "changed"),
        ("retry_wait", "concurrency = 2\nretry_wait", "study.toml", "passed"),
        ("中学", "高中", "prompts/scoring/rubric.zh.txt", "passed"),
    ],
)
def test_a_changed_judge_or_template_needs_a_new_pass(study, asap, old, new, name, after):
    gate(study, asap)
    assert state(edit(study, old, new, name)) == after


def test_a_copied_pass_holds_in_an_english_study_but_only_for_its_model(study, server, asap):
    gate(study, asap)
    sibling = ready_study(study.root.with_name("english"), {"j": server.settings()})
    sibling = edit(sibling, "format = 2", 'format = 2\nlanguage = "en"')
    register(sibling, amend="in English")
    shutil.copy(study.root / "gate.jsonl", sibling.root)
    server.model = "loopback-2"
    with refused("call-changed", Stopped):
        score(sibling)
    server.model = None
    assert score(sibling).tally.done == 4


def test_local_judges_take_no_gate(tmp_path, asap):
    study = ready_study(tmp_path / "study", {"s": 'provider = "simulated"'}, ready=False)
    assert said("gate-not-applicable", invoke("gate", asap, "--study", study.root).stdout)
    assert state(study) == "not applicable"


def test_the_splits_of_real_asap_share_no_essay_at_any_size(corpora):
    essays = read_asap(corpora / "asap" / "asap_sets_1_2.tsv", 2)
    held, tuned = (
        {essay.essay for essay in draw(essays, split, size)}
        for split, size in (("held-out", 1000), ("development", 500))
    )
    assert (len(essays), len(held), len(tuned), held & tuned) == (1800, 1000, 500, set())


def test_ids_saved_as_decimals_stay_in_their_splits(asap):
    clean = [essay.essay for essay in draw(read_asap(asap, 2), "held-out", 24)]
    asap.write_text(asap.read_text().replace("\t2\tEssay", ".0\t2.0\tEssay"))
    assert [essay.essay for essay in draw(read_asap(asap, 2), "held-out", 24)] == clean


def test_kaggle_s_encoding_and_stray_quotes_are_read():
    essays = read_asap(CASES / "files" / "asap-cp1252.tsv", 1)
    assert [essay.human_score for essay in essays] == [8, 9, 4]
    assert "don’t" in essays[0].text


@pytest.mark.parametrize(
    ("old", "new", "code", "place"),
    [
        ("deserves 6.\t6", "deserves 6.\t7", "gate-bad-essay", "row 7"),
        ("7001\t", "7000\t", "gate-twice", "row 3"),
        ("\t2\tEssay", "\t1\tEssay", "gate-empty-set", "asap.tsv"),
        ("7001\t2", "7001\t", "gate-no-set", "row 3"),
        ("domain1_score", "mark", "table-no-column", "asap.tsv"),
        pytest.param("Essay 3 ", "word " * 4000, "gate-too-long", "row 5", id="too-long"),
    ],
)
def test_a_file_that_is_not_asap_is_refused_before_any_call(
    study, server, asap, old, new, code, place
):
    asap.write_text(asap.read_text().replace(old, new))
    with refused(code) as caught:
        gate(study, asap)
    assert place in str(caught.value)
    assert server.preflights == []


@pytest.mark.parametrize("reply", ["服务器繁忙", error(500)], ids=["busy", "500"])
def test_calls_without_an_answer_do_not_fail_the_gate(study, server, asap, reply):
    server.reply = lambda r: reply if len(server.requests) > 12 else deserved(r)
    study = edit(study, "retry_wait", "concurrency = 1\nretries = 0\nretry_wait")
    with pytest.raises(Stopped) as stopped:
        gate(study, asap)
    assert any(said(code, str(stopped.value)) for code in ("call-outage", "call-gate-unanswered"))
    assert [judge.state for judge in gate_states(study)] == ["not run"]
    server.reply = deserved
    (attempt,) = gate(study, asap).attempts
    assert (attempt.passed, attempt.n_essays, attempt.failures) == (True, 24, {})
