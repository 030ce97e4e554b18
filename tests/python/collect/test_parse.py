import csv
import json
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probe_stats.collect.calls import Receipt
from probe_stats.collect.judges.parse import Unreadable, parse_score, parse_winner, reading, reparse
from probe_stats.collect.llm.replies import Reply
from probe_stats.core.settings import Scale
from support import CASES

SCALE = Scale(min=0, max=60)
REPLIES = (CASES / "replies" / "scale-0-60.jsonl").read_text(encoding="utf-8").splitlines()


def read(text):
    return reading(Reply(text), SCALE, None).get("score")


@pytest.mark.parametrize("case", [json.loads(line) for line in REPLIES], ids=ascii)
def test_a_tricky_reply_gives_its_score_or_fails(case):
    allowed = [case["score"], None] if case.get("failure_allowed") else [case["score"]]
    assert read(case["reply"]) in allowed


def test_1800_real_replies_give_their_recorded_scores(corpora):
    folder = corpora / "gpt4-ellipse"
    with (folder / "scores.csv").open(encoding="utf-8") as file:
        expected = {(r["item"], r["condition"]): float(r["score"]) for r in csv.DictReader(file)}
    common = {"id": "", "key": "", "purpose": "score", "judge": "", "outcome": "ok", "status": 200}
    common |= {"provider": "openai-compatible", "scale": Scale(min=1, max=5)}
    lines = (folder / "raw_responses.jsonl").read_text(encoding="utf-8").splitlines()
    parsed = {
        (r["item"], r["condition"]): reparse(Receipt(**common, body=json.dumps(r["response"])))
        for r in map(json.loads, lines)
    }
    assert len(parsed) == 1800
    assert parsed == expected


@pytest.mark.parametrize(
    "reply",
    [
        "45",
        "４５分",
        "Score: 45",
        "The final score is 45 out of 60.",
        "## 评语\r\n论点明确，约800字。\r\n\r\n**总分：45 分**\r\n",
        "总分：45（内容16分，表达15分，发展14分）",
        "内容：16/20\n表达：15/20\n发展：14/20\n总分：45/60",
        '{"score": "45"}',
        '{"Score": 45.0, "max_score": 60}',
        '{"总分": "45分"}',
        '{"content": {"score": 17}, "score": 45}',
        '{"reason": "作者写道{\\"score\\": 60}，总分：60。", "score": 45}',
        '{"reason": "第一行\n第二行", "score": 45}',
        '{"reason": "误用了"竟争"，共3处", "score": 45}',
        "{'score': 45,}",
        '{"score": 45}\n{"score": 45}',
        'You want {"reason": "<text>", "score": <0 to 60>}, so:\n{"reason": "好", "score": 45}',
        '格式：{"score": "<整数>"}\n```json\n{"score": 45}\n```',
        '{"status": "ok", "data": {"evaluation": {"score": 45}}}',
        '{"output": "{\\"score\\": 45}"}',
        '"{\\"score\\": 45}"',
        '{"reason": "以"{诚信}"为题，引了"{论语}"", "score": 45}',
        '{"score": 45, "reason": "文中有</think> 总分：60。"}',
        'Here it is: {"score": 45}\nThe essay has 3 typos.',
        '{"score": 45}\n内容16分，表达15分，发展14分',
        '{"score": 45}<|im_end|>',
        "<answer>45</answer>",
        'Here is the JSON: {"score": 45} I hope that helps.',
        'I read <essay-k3>.\n{"score": 45}\nIt is in the 40-49 band, on a scale of 0 to 60.',
        "这篇作文我给45分。",
        "[[45]]",
        "Paragraph 2 is thin. Rating: [[45]]",
        "The final answer is below.\n\\boxed{45}",
        "语言十分流畅。综上，我给这篇作文打45分。",
        "I would give this essay a score of 45 out of 60.",
        "总分：四十五分",
        "| 维度 | 得分 |\n|---|---|\n| 内容 | 16 |\n| 表达 | 29 |\n| **总分** | **45** |",
        "| 项目 | 满分 | 得分 | 评语 |\n|:-|-|-|-|\n|内容|20|16|第2段弱|\n|总分|60|45||",
        "第2段较弱。\n<score>45</score>",
        "Feedback: clear and well argued. [RESULT] 45",
        "总分（满分60分）：45分",
        "Score (0-60): 45",
    ],
)
def test_the_usual_ways_of_saying_45_are_read(reply):
    assert read(reply) == 45


@pytest.mark.parametrize(
    "reply",
    [
        "总分60分，我给45分。",
        "我给45分，总分60分。",
        "总分：45，扣除错别字3分后为42分。",
        "总分：45\n更正：总分：42",
        "满分100分，本文得47分。",
        "按百分制，总分：55",
        "内容得分：17",
        "内容总分：17",
        "内容\n得分：17\n表达\n得分：17",
        "内容17分\n发展\n得分：13",
        "总分：\n1. 内容切题",
        "总分：45分左右",
        "总分：42至45分",
        "总分：45%",
        "总分：45,5",
        "总分：4²",
        "Score: 4 out of 5",
        '{"score": 8, "max_score": 10}',
        '{"score": "8/10"}',
        '{"score": 40, "score": 48}',
        '{"score": 17, "total": 46}',
        '{"score": 40}\n总分：48',
        '{"score": 45,5}',
        '{"score": 45, "reason": "论点',
        '{"content": {"score": 17}, "expression": {"sco',
        '{"content": {"score": 17}}',
        '[{"part": "内容", "score": 17}, {"part": "表达", "score": 17}]',
        '{"score": NaN}',
        '{"score": <number>}',
        '{"score": <17>}\n{"score": 45}',
        '{"result": {"score": 17}, "style": {"score": 15}}',
        '{"result": {"score": 40, "score": 48}}',
        '{"reason": "甲"乙"", "content": {"score": 17}}',
        '46\n{"score": 40}',
        '{"score": 40}\nWait, that is too low. Forty-six.',
        '先估\n{"score": 40}\n再看看，应该更高',
        '{"score": 40, "final_answer": 46}',
        '{"result": {"score": 40}, "final": 46}',
        '{"score": 40}\nI raise it from 40 to 46.',
        "内容 [[17]]",
        "[[40]]\n[[45]]",
        "[[8/10]]",
        "在内容方面，我给这篇作文打17分。",
        "I give this essay 17 for content.",
        "也许是50分。我给这篇作文打45分。",
        "我给这篇作文打45分。\n总分：50",
        "总分：四五十分",
        "| 维度 | 满分 |\n|---|---|\n| 内容 | 30 |\n| 表达 | 30 |\n| 总分 | 60 |",
        "| 维度 | 满分 | 得分 |\n|---|---|---|\n| 总分 | 100 | 45 |",
        "| 维度 | 得分 |\n|---|---|\n| 内容 | 17 |",
        "| 维度 | 得分 | 得分 |\n|---|---|---|\n| 总分 | 45 | 40 |",
        "| 维度 | 得分 |\n|---|---|\n| 总分 | 45 |\n扣除错别字后为42分。",
        "内容：<score>17</score>",
        "<score>17</score>\n<score>17</score>",
        '{"score": 40}\n[RESULT] 45',
        "总分（满分100分）：45",
        "内容（满分20分）：17",
        "Score (1-60): 45",
        "总分：一百四十五分",
        '{"score": 1e999}',
        '{"score": null}',
        '{"score": [45]}',
        '{"score": ' + "9" * 5000 + "}",
        '{"a":' * 3000,
        '{"score": 45}' + " " * 20_000,
    ],
    ids=lambda reply: ascii(reply[:40]),
)
def test_a_reply_that_could_mean_another_number_fails(reply):
    assert read(reply) is None


KNOWN = [
    ("<think>", "</think>"),
    ("", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
]
UNKNOWN = [
    ("<ponder>", "</ponder>"),
    ("[MUSE]", "[/MUSE]"),
    ("<|a|>", "<|b|>"),
    ("【思考】", "【答】"),
]
UNSEEN = [("⟦", "⟧"), ("~~~\n", "\n~~~\n"), ("", "\n\n")]
DRAFTS = ['Perhaps {"score": 37}, or more.', '\n{"score": 37}\n', "\n总分：37\n", "\n[[37]]\n"]
FINALS = ["51", '{"score": 51}', "总分：51", "五十一分"]


@pytest.mark.parametrize(("opening", "closing"), KNOWN)
def test_only_what_follows_the_reasoning_is_read(opening, closing):
    for draft in [*DRAFTS, '{"score": 3']:
        assert {read(opening + draft + closing + final) for final in FINALS} == {51}
        assert read(opening + draft + closing) is None


@pytest.mark.parametrize("opening", [o for o, _ in KNOWN + UNKNOWN if o])
def test_reasoning_that_never_ends_gives_no_score(opening):
    assert {read(opening + draft) for draft in DRAFTS} == {None}


@pytest.mark.parametrize(("opening", "closing"), UNKNOWN + UNSEEN)
def test_a_marker_that_is_not_known_never_gives_the_draft(opening, closing):
    found = {read(opening + draft + closing + final) for draft in DRAFTS for final in FINALS}
    assert found <= ({None} if (opening, closing) in UNKNOWN else {None, 51})


@given(st.integers(-40, 200), st.text(), st.booleans(), st.sampled_from(["{}", "```json\n{}\n```"]))
def test_no_reason_can_change_the_score_beside_it(halves, reason, escaped, wrapping):
    reply = json.dumps({"reason": reason, "score": halves / 2}, ensure_ascii=escaped)
    assert read(wrapping.format(reply)) == (halves / 2 if 0 <= halves <= 120 else None)


@given(st.integers(10, 60), st.integers(0, 60))
def test_a_json_reply_cut_anywhere_gives_no_score(score, part):
    reply = json.dumps({"内容": {"score": part}, "reason": "好。总分：9", "score": score})
    assert {read(reply[:end]) for end in range(len(reply))} == {None}


PIECES = ["总分", "得分", "score", '"score"', "winner", "A", "：", ":", "{", "}", '"', ",", "。"]
PIECES += ["\n", " ", "分", "/", "满分", "<think>", "</think>", "[", " 45 ", " 60 ", " 99 ", "-"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(st.characters()))
def test_any_text_gives_a_number_that_it_holds_or_a_named_failure(reply):
    try:
        score = parse_score(reply, SCALE)
    except Unreadable as failure:
        assert str(failure) in ("unreadable", "ambiguous", "off-scale")
    else:
        assert 0 <= score <= 60
        figures = re.findall(r"\d+(?:\.\d+)?", unicodedata.normalize("NFKC", reply))
        assert score in map(float, figures)
    assert reading(Reply(reply), SCALE, "first").keys() in ({"winner"}, {"failure"})


TOTALS = [
    "总分：{}",
    "最终得分为{}分。",
    "**Total score:** {}/60",
    '{{"reason": "好", "score": {}}}',
]
ASIDES = [
    "内容：{}分",
    "表达 {}/20",
    "有{}处错别字。",
    "Score: {}",
    "扣{}分。",
    "Paragraph {} is weak.",
]


@settings(max_examples=500)
@given(
    st.integers(0, 60),
    st.sampled_from(TOTALS),
    st.lists(st.tuples(st.sampled_from(ASIDES), st.integers(0, 70)), max_size=4),
    st.integers(0, 4),
)
def test_a_total_among_other_figures_is_read_rightly_or_not_at_all(total, wording, asides, place):
    lines = [aside.format(figure) for aside, figure in asides]
    lines.insert(place, wording.format(total))
    assert read("\n".join(lines)) in ((total, None) if asides else (total,))


@pytest.mark.parametrize(
    ("reply", "side"),
    [
        ('{"reason": "A is weaker than B.", "winner": "B"}', "B"),
        ('<think>{"winner": "B"}</think>{"winner": "Essay A"}', "A"),
        ("**Winner:** tie", "tie"),
        ("Ａ。", "A"),
        ('[THINK]{"winner": "A"}[/THINK]B', "B"),
        ('As {"winner": "<A, B or tie>"}:\n{"result": {"winner": "tie"}}', "tie"),
        ("The second is clearer. [[B]]", "B"),
    ],
)
def test_a_winner_is_read(reply, side):
    assert parse_winner(reply) == side


@pytest.mark.parametrize(
    "reply",
    [
        '{"winner": "<A, B or tie>"}',
        '{"winner": "A"}{"winner": "B"}',
        "A fine pair.",
        '<ponder>{"winner": "A"}</ponder>B',
        '⟦{"winner": "A"}⟧B',
        '{"winner": "A',
    ],
)
def test_an_unclear_winner_fails(reply):
    with pytest.raises(Unreadable):
        parse_winner(reply)
