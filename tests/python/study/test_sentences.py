"""Sentences as the first release stored them, copied from its source."""

import json

import pytest

from probe_stats.messages import code_of, words
from probe_stats.study.records import Deviation, Freeze


def read(**fields):
    return Deviation.model_validate_json(json.dumps({"kind": "amendment", "reason": ""} | fields))


@pytest.mark.parametrize(
    ("stored", "code"),
    [
        ("human_sd in study.toml", "record-sd-setting"),
        ("the corpus's scores of 100 essays", "record-sd-corpus"),
        ("the teachers' mean reference scores of 30 essays", "record-sd-teachers"),
        ("model-labelled reference scores of 30 essays", "record-sd-model-labelled"),
    ],
)
def test_an_old_source_of_the_human_sd_keeps_its_meaning_and_its_text(stored, code):
    source = Freeze(essays=[], human_sd=6, human_sd_source=stored, seed=1).human_sd_source
    assert (code_of(source), source) == (code, stored)


@pytest.mark.parametrize(
    ("stored", "chinese"),
    [
        ("human SD: 6.0 → unset", "人工分 SD：6.0 → 未设置"),
        ('questions.contrasts: unset → ["a", "b"]', 'questions.contrasts：未设置 → ["a", "b"]'),
        ("scale.max: 60 → 100", "满分（scale.max）：60 → 100"),
        ('essays added: "e1" and 3 more', '以下作文是新增的："e1"，以及另外 3 篇'),
        ("prompts/scoring/template.txt: changed", "prompts/scoring/template.txt 有改动"),
        ("judges.b: removed", "judges.b 已删除"),
        ("main study: ASAP set 2, in English", "主研究：ASAP 第 2 题组，英文"),
        ("Chinese study: 30 essays scored by teachers", "中文研究：30 篇作文，由教师评分"),
        (
            "registration.json: edited, so that it no longer has its recorded hash",
            "registration.json 被改动过，与其中记录的哈希值不再相符",
        ),
    ],
)
def test_an_old_change_reads_in_chinese_also_after_it_is_written_again(stored, chinese):
    written = read(changes=[stored]).model_dump(mode="json")
    assert set(written["changes"][0]) == {"code", "values"}
    (change,) = read(**written).changes
    assert (change, words(change, "zh")) == (stored, chinese)


@pytest.mark.parametrize(
    ("stored", "chinese"),
    [
        ("Fallback A of the protocol: no scored Chinese corpus could be had.", "无法获得"),
        ("Fallback B of the protocol. The gate: a failed, b not run.", "a 未通过、b 尚未校验"),
        ("Fallback B of the protocol. The gate: no judge yet.", "还没有评审"),
        ("The protocol's budget fallback, with 61.20 of 100 CNY spent.", "已用去 61.20"),
    ],
)
def test_an_old_fallback_reads_in_chinese(stored, chinese):
    reason = read(reason=stored).reason
    assert reason == stored
    assert chinese in words(reason, "zh")


@pytest.mark.parametrize("reason", ["teacher 2: removed", "record-reason-english", "{ $n }"])
def test_a_users_own_reason_stays_plain_text(reason):
    assert read(reason=reason).model_dump()["reason"] == reason
