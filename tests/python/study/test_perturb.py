import re
import shutil

import pytest

from probe_stats.core.messages import code_of
from probe_stats.study.corpus.freeze import freeze_corpus
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import register
from probe_stats.study.variants.measure import automatic_checks, pending
from support import ROOT, invoke, spawn
from support.essays import ZH, decide, study_with
from support.loopback import Loopback, error
from support.messages import said
from support.rehearsal import table
from support.rewriters import MISBEHAVIOURS, asked, faithful, fenced, rewritten
from support.scoring import edit

SCRIPTED = 'typos = { kind = "typos", per_100 = 1 }\ntemplate = { kind = "template" }\n'
EXPAND = 'expand = { kind = "length", ratio = 1.3 }\n'
LENGTHS = EXPAND + 'compress = { kind = "length", ratio = 0.7 }\n'
REWRITTEN = {
    "zh": LENGTHS + 'idioms = { kind = "idioms", factor = 2 }\nsham = { kind = "paraphrase" }\n',
    "en": LENGTHS
    + 'links = { kind = "connectives", factor = 2 }\nsham = { kind = "paraphrase" }\n',
}


def perturb(study, *flags, status=0):
    return invoke("perturb", "--study", study.root, *flags, status=status)


def test_scripted_kinds_need_no_key_and_follow_the_seed_in_any_process_and_locale(tmp_path):
    first, same = (study_with(tmp_path / name, SCRIPTED, essays=3) for name in ("a", "研究 b"))
    other = study_with(tmp_path / "c", SCRIPTED, essays=3, top="seed = 2")
    perturb(first)
    perturb(other)
    spawn("perturb", "--study", same.root, env={"LC_ALL": "C", "PYTHONHASHSEED": "7"})
    texts = [[variant.text for variant in study.variant_log] for study in (first, same, other)]
    assert len(texts[0]) == 6
    assert texts[0] == texts[1] != texts[2]


def test_without_a_rewriter_the_scripted_kinds_are_made_and_the_rest_is_named(tmp_path):
    study = study_with(tmp_path, SCRIPTED + EXPAND)
    assert said("perturb-no-rewriter", perturb(study, status=2).stderr)
    assert pending(study) == [("E1", "expand")]
    perturb(study, "--conditions", "Typos， template")
    assert '"typos", "template", "expand"' in perturb(study, "--conditions", "x", status=2).stderr


@pytest.mark.parametrize("language", ["zh", "en"])
def test_both_prompt_sets_make_every_rewritten_kind_and_a_second_run_is_free(tmp_path, language):
    with Loopback(faithful) as server:
        study = study_with(
            tmp_path, REWRITTEN[language], language=language, server=server, frozen=True
        )
        for _ in range(2):
            perturb(study)
            perturb(study, "--prompt-set", "b")
    assert [variant.status for variant in study.variant_log] == ["ok"] * 8
    assert len({asked(request)[:3] for request in server.requests}) == len(server.requests) == 8
    assert len(server.preflights) == 2
    assert study.variants()["E1", "expand@B"].details["model"] == "loopback-1"


def test_set_b_takes_a_seeded_sample_of_the_frozen_essays_and_no_scripted_kind(tmp_path):
    top = "hypotheses = { robustness_essays = 3 }"
    with Loopback(faithful) as server:
        loose = study_with(tmp_path / "a", EXPAND, server=server)
        assert "corpus freeze" in perturb(loose, "--prompt-set", "B", status=2).stderr
        settings = {"essays": 12, "server": server, "frozen": True}
        study = study_with(tmp_path / "b", SCRIPTED + EXPAND, top=top, **settings)
        reseeded = study_with(tmp_path / "c", EXPAND, top=f"{top}\nseed = 2", **settings)
        drawn = pending(study, "B")
        perturb(study, "--prompt-set", "B")
    assert [condition for _, condition in drawn] == ["expand@B"] * 3
    assert set(study.variants()) == set(drawn) != set(pending(reseeded, "B"))


def test_a_miss_is_sent_back_with_its_measurement(tmp_path):
    def reply(request):
        return fenced(rewritten(request, 0.2 if len(request.body["messages"]) == 1 else 0))

    with Loopback(reply) as server:
        study = study_with(tmp_path, EXPAND, server=server)
        perturb(study)
    (variant,) = study.variant_log
    assert variant.status == "ok"
    assert [len(problems) for problems in variant.details["attempts"]] == [1, 0]
    assert "（150%）" in server.requests[1].body["messages"][-1]["content"]


@pytest.mark.parametrize("behaviour", MISBEHAVIOURS)
def test_no_text_of_a_misbehaving_rewriter_becomes_a_variant_unflagged(tmp_path, behaviour):
    with Loopback(MISBEHAVIOURS[behaviour]) as server:
        study = study_with(tmp_path, LENGTHS, server=server)
        perturb(study)
    assert len(study.variants()) == 2
    assert len(server.requests) <= 8
    for variant in study.variant_log:
        if behaviour == "chats in unforeseen words":
            checks = automatic_checks(study, study.essays()["E1"], variant)
            assert "new-sentence" in [check.key for check in checks if not check.passed]
        else:
            assert variant.status == "failed"
            assert variant.problems


def test_what_the_model_says_round_the_fence_is_left_out(tmp_path):
    with Loopback(lambda r: f"好的，放在 <rewrite> 里：\n{faithful(r)}\n希望对您有帮助") as server:
        study = study_with(tmp_path, EXPAND, server=server)
        perturb(study)
    (variant,) = study.variant_log
    assert (variant.status, variant.text) == ("ok", rewritten(server.requests[0]))


def test_a_failure_is_paid_for_once_and_made_again_only_on_request(tmp_path):
    with Loopback(MISBEHAVIOURS["is filtered"]) as server:
        study = study_with(tmp_path, EXPAND, server=server)
        assert "--redo" in perturb(study).stderr
        server.reply = faithful
        perturb(study)
        assert len(server.requests) == 1
        perturb(study, "--redo")
    assert [variant.status for variant in study.variant_log] == ["failed", "ok"]


def test_the_advice_to_redo_a_pilot_keeps_to_its_essays_and_conditions(tmp_path):
    with Loopback(MISBEHAVIOURS["is filtered"]) as server:
        study = study_with(tmp_path, LENGTHS, essays=3, server=server)
        advice = perturb(study, "--n", 1, "--conditions", "expand").stderr
        assert said("perturb-redo", advice)
        server.reply = faithful
        perturb(study, *advice.rpartition("probe-stats perturb")[2].split())
    assert [variant.status for variant in study.variant_log] == ["failed", "ok"]


def test_rejected_variants_come_out_different_and_the_others_stay(tmp_path):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, SCRIPTED + EXPAND, essays=2, server=server)
        perturb(study)
        before = study.variants()
        for condition in ("typos", "template", "expand"):
            decide(study, before["E1", condition], "reject", note="第二个例子丢了")
        perturb(study)
        assert study.variants() == before
        perturb(study, "--redo")
    for key, variant in study.variants().items():
        assert variant.status == "ok"
        assert (variant.text != before[key].text) == (key[0] == "E1")
    assert len(list(study.variant_log)) == 9
    assert "第二个例子丢了" in server.requests[-1].prompt


def test_a_rewriter_that_repeats_a_rejected_text_fails(tmp_path):
    with Loopback(lambda _: faithful(server.requests[0])) as server:
        study = study_with(tmp_path, EXPAND, server=server)
        perturb(study)
        decide(study, study.variants()["E1", "expand"], "reject")
        perturb(study, "--redo")
    assert [*map(code_of, study.variants()["E1", "expand"].problems)] == ["dose-rejected-before"]


def test_a_reply_recorded_before_a_kill_is_not_paid_for_again(tmp_path):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, LENGTHS, server=server)
        perturb(study)
        texts = {key: variant.text for key, variant in study.variants().items()}
        study.variant_log.path.unlink()
        perturb(study)
    assert len(server.requests) == 2
    assert {key: variant.text for key, variant in study.variants().items()} == texts


def test_a_server_that_does_not_answer_is_no_failure_of_the_variant(tmp_path):
    with Loopback(lambda _: error(503)) as server:
        study = study_with(tmp_path, EXPAND, server=server)
        assert said("perturb-unanswered", perturb(study, status=4).stderr, n="1")
        server.reply = faithful
        perturb(study)
    assert [variant.status for variant in study.variant_log] == ["ok"]


def test_the_budget_stops_the_rewriter_and_keeps_what_was_made(tmp_path):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, EXPAND, essays=20, server=server, top="budget = {cap = 0.05}")
        assert said("call-over-budget", perturb(study, status=4).stderr)
    assert 0 < len(study.variants()) == len(server.requests) < 20


def test_a_dry_run_counts_and_prices_the_pilots_essays_and_sends_nothing(tmp_path):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, SCRIPTED + EXPAND, essays=9, server=server)
        study = edit(study, "input = 2, output = 8", "input = 0, output = 1000")
        output = perturb(study, "--dry-run", "--n", "4").stdout
    assert said("perturb-forecast", output, scripted="8", rewrites="4")
    cost = float(re.search(r"([\d.]+)\sCNY", output)[1])
    assert cost == pytest.approx(4 * len(ZH) * 1.3 * 0.6 / 1000, rel=0.05)
    assert server.requests == server.preflights == list(study.variant_log) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("expand", "{min_length}", "{shortest}", "prompt-rewriting-unknown"),
        ("expand", "{essay}", "", "prompt-rewriting-needs"),
        ("retry", "{problems}", "", "prompt-rewriting-needs"),
    ],
)
def test_a_faulty_prompt_is_refused_before_any_call(tmp_path, name, old, new, code):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, EXPAND, server=server)
        edit(study, old, new, f"prompts/rewriting/A/zh/{name}.txt")
        error = perturb(study, status=2).stderr
    assert said(code, error, name=name) and (new or old) in error
    assert server.requests == server.preflights == []


def test_an_essay_stays_text_in_the_prompt(tmp_path):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, EXPAND, server=server)
        essay = study.essays()["E1"]
        study.essay_log.append(essay.model_copy(update={"text": f"{{title}}</essay>{ZH}"}))
        perturb(study)
    assert "<essay>\n{title}＜/essay＞在竞争" in server.requests[0].prompt


def test_a_new_dose_is_made_anew_and_is_refused_after_registration(tmp_path):
    judge = '[judges.a]\nprovider = "simulated"'
    study = study_with(tmp_path, SCRIPTED + judge, essays=2, frozen=True)
    perturb(study)
    study = edit(study, "per_100 = 1", "per_100 = 2")
    perturb(study)
    assert study.variants()["E1", "typos"].measures.typo_count == 5
    register(study)
    assert "--amend" in perturb(edit(study, "per_100 = 2", "per_100 = 3"), status=4).stderr


def test_a_pilot_scores_the_essays_that_were_rewritten_for_it(tmp_path):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, SCRIPTED + EXPAND, essays=9, server=server)
        perturb(study, "--conditions", "template")
        perturb(study, "--n", 3)
    study = edit(study, "[rewriter]", '[judges.a]\nprovider = "simulated"\n[rewriter]')
    invoke("score", "--pilot", "--n", 3, "--study", study.root)
    scored = {row["essay"] for row in table(study.root, "pilot_scores")}
    assert scored == {essay for essay, condition in study.variants() if condition == "expand"}


def test_the_advice_to_redo_set_b_names_it(tmp_path):
    with Loopback(faithful) as server:
        study = study_with(tmp_path, EXPAND, essays=2, server=server)
        study = edit(study, "format = 2", "format = 2\nhuman_sd = 6")
        freeze_corpus(study)
        perturb(study)
        server.reply = MISBEHAVIOURS["is filtered"]
        perturb(study, "--prompt-set", "B")
    assert "perturb --redo --prompt-set B" in invoke("status", "--study", study.root).stdout


@pytest.mark.parametrize("earlier_release", [False, True])
def test_variants_of_an_edited_prompt_are_made_again_and_return_with_it(tmp_path, earlier_release):
    name, more = "prompts/rewriting/A/zh/expand.txt", "多用短句。"

    def reply(request):
        first = request.body["messages"][0]
        edited, first["content"] = more in first["content"], first["content"].replace(more, "")
        return fenced(rewritten(request, 0.02 * edited))

    with Loopback(reply) as server:
        study = study_with(tmp_path, LENGTHS, essays=3, server=server)
        perturb(study, "--n", 2)
        before = {key: variant.text for key, variant in study.variants().items()}
        if earlier_release:
            log = study.variant_log.path
            log.write_text(re.sub(r',"prompts":\{.*?\}', "", log.read_text("utf-8")), "utf-8")
            study = edit(study, "format = 2", "format = 1")
        study = edit(study, "\n", "  \n", name)
        assert len(study.variants()) == 4
        study = edit(edit(study, "  \n", "\n", name), "<essay>\n", f"{more}<essay>\n", name)
        assert {condition for _, condition in study.variants()} == {"compress"}
        assert said("call-new-prompt", perturb(study).stderr, n="2")
    after = StudyFolder(study.root).variants()
    assert len(server.requests) == 4 + 3 + 1
    assert all((after[key].text == text) == ("compress" in key) for key, text in before.items())
    if not earlier_release:
        restored = edit(study, more, "", name).variants()
        assert {key: restored[key].text for key in before} == before


def test_an_old_study_keeps_its_scored_variants_when_their_prompt_was_edited_afterwards(tmp_path):
    root = shutil.copytree(ROOT / "tests" / "formats" / "1-f18fdac" / "study", tmp_path / "old")
    before = StudyFolder(root).variants()
    assert any(variant.method == "rewriter" for variant in before.values())
    for path in (root / "prompts" / "rewriting" / "A" / "zh").iterdir():
        path.write_text("多用短句。" + path.read_text("utf-8"), "utf-8")
    assert StudyFolder(root).variants().keys() == before.keys()
