"""What the rewriter is told must stay as released: a paid call is found again by its words."""

import json
from itertools import cycle

import pytest

from probe_stats.core.messages import code_of
from support import CASES, invoke
from support.essays import EN, ZH, decide, study_with
from support.loopback import Loopback
from support.rewriters import faithful, fenced
from support.studies import edit_file


def feedback(root, language):
    """Four bad replies for each condition, a good one, a rejection, and the good one again."""
    text, dense = (ZH, "idioms") if language == "zh" else (EN, "connectives")
    half = text[: len(text) // 2]
    bad = cycle([text, *map(fenced, [f"**{half}", text * 2, "No."])])
    kinds = ('"length", ratio = 0.7', f'"{dense}", factor = 2', '"paraphrase"')
    conditions = "\n".join(f"c{n} = {{ kind = {kind} }}" for n, kind in enumerate(kinds))
    with Loopback(lambda request: next(bad)) as server:
        study = study_with(root, conditions, language=language, server=server)
        study = edit_file(study, "study.toml", "[rewriter]", "[rewriter]\nconcurrency = 1")
        (root / f"prompts/rewriting/A/{language}/retry.txt").write_text("{problems}")
        invoke("perturb", "--study", root)
        server.reply = faithful
        invoke("perturb", "--redo", "--study", root)
        for variant in study.variants().values():
            decide(study, variant, "reject", failed_items=["thesis"], note="?")
        server.reply = lambda request: fenced(variant.text)
        invoke("perturb", "--redo", "--conditions", variant.condition, "--study", root)
    sent = (request.body["messages"] for request in server.requests)
    return study, [messages[-1]["content"] for messages in sent if len(messages) > 1]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_feedback_is_what_the_first_release_sent(tmp_path, monkeypatch, language):
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "en" if language == "zh" else "zh")
    study, sent = feedback(tmp_path, language)
    assert sent == json.loads((CASES / "feedback.json").read_text(encoding="utf-8"))[language]

    last = json.loads(study.variant_log.path.read_text(encoding="utf-8").splitlines()[-1])
    assert last["problems"] == [{"code": "dose-rejected-before", "values": {}}]
    assert code_of(list(study.variant_log)[-1].problems[0]) == "dose-rejected-before"
