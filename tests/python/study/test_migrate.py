"""Folders of format 1 become today's. The old sentences are copied from the first release."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from probe_stats.core.errors import InputError
from probe_stats.core.messages import code_of, words
from probe_stats.study.folder import upgrade
from probe_stats.study.folder.calls import read_receipts
from probe_stats.study.folder.records import Deviation
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.key import read_key
from probe_stats.study.register.register import check_registration
from support import ROOT

RELEASED = sorted((ROOT / "tests" / "formats").glob("1*/study"))
NOTE = Deviation(kind="amendment", reason="A note")


@pytest.fixture(params=RELEASED, ids=lambda path: path.parent.name)
def root(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "研究")


def on_disk(root):
    paths = (path for path in root.rglob("[!.]*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def seen(root):
    study = StudyFolder(root)
    records = study.essays(), study.ratings(), read_receipts(study), read_key(study)
    return *records, study.freeze(), check_registration(study), study.config


def test_reading_changes_nothing_and_the_first_write_converts(root):
    before, expected = on_disk(root), seen(root)
    assert on_disk(root) == before
    StudyFolder(root).deviation_log.append(NOTE)
    after = on_disk(root)
    assert after["study.toml"] == before["study.toml"].replace(b"format = 1", b"format = 2")
    assert seen(root) == expected
    for name in before.keys() - {"deviations.jsonl"}:
        assert after.get(f"private/format-1/{name}", after[name]) == before[name]


def test_a_kill_after_any_file_loses_nothing(root, tmp_path, monkeypatch):
    whole = shutil.copytree(root, tmp_path / "whole")
    StudyFolder(whole).upgrade.save()
    expected, write, written = seen(whole), upgrade.write_file, set()

    def one_more(path, content):
        write(path, content)
        if path not in written:
            written.add(path)
            raise KeyboardInterrupt

    monkeypatch.setattr(upgrade, "write_file", one_more)
    while b"format = 1" in (root / "study.toml").read_bytes():
        with pytest.raises(KeyboardInterrupt):
            StudyFolder(root).upgrade.save()
        assert seen(root) == expected
    assert on_disk(root) == on_disk(whole)


def test_converting_twice_changes_nothing_more(root):
    settings = (root / "study.toml").read_bytes()
    StudyFolder(root).upgrade.save()
    once = on_disk(root)
    (root / "study.toml").write_bytes(settings)
    StudyFolder(root).upgrade.save()
    assert on_disk(root) == once


def test_folders_that_were_opened_before_the_conversion_lose_no_record(root):
    studies = [StudyFolder(root) for _ in range(5)]
    n = len(list(studies[0].deviation_log))
    with (root / "study.toml").open("a") as file:
        file.write("# added meanwhile\n")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda study: study.deviation_log.append(NOTE), studies[1:]))
    assert len(list(studies[0].deviation_log)) == n + 4
    assert b"added meanwhile" in (root / "study.toml").read_bytes()


@pytest.mark.parametrize(
    ("line", "code"), [("no JSON\n", "file-bad-record"), ("{}\n", "folder-old-damaged")]
)
def test_a_damaged_record_stops_the_conversion(root, line, code):
    with (root / "ratings.jsonl").open("a") as file:
        file.write(line)
    with pytest.raises(InputError) as caught:
        StudyFolder(root)
    assert code_of(caught.value.message) == code


@pytest.fixture
def old(tmp_path):
    def opened(name, **fields):
        settings = (
            "format = 1\nscale = { min = 0, max = 60 }\n[conditions]\nt = { kind = 'template' }"
        )
        (tmp_path / "study.toml").write_text(settings)
        (tmp_path / name).write_text(json.dumps({"at": "2026"} | fields))
        return StudyFolder(tmp_path)

    return opened


@pytest.mark.parametrize(
    ("provider", "edition", "fields"),
    [
        ("qwen", {}, ["enable_thinking", "presence_penalty"]),
        ("qwen", {"preset": 2}, ["enable_thinking", "presence_penalty", "repetition_penalty"]),
        ("zhipu", {}, ["do_sample", "thinking"]),
        ("zhipu", {"preset": 2}, ["do_sample"]),
        ("deepseek", {}, ["thinking"]),
    ],
)
def test_an_edition_of_a_preset_becomes_its_fields(old, provider, edition, fields):
    call = {"id": "", "key": "", "purpose": "score", "judge": "j", "outcome": "ok", **edition}
    (call,) = read_receipts(
        old("calls.jsonl", **call, provider=provider, requested_model="GLM-5.3")
    )
    assert (list(call.preset), call.reader) == (fields, 1)


def read(old, **fields):
    study = old("deviations.jsonl", **{"kind": "amendment", "reason": ""} | fields)
    study.upgrade.save()
    return next(iter(study.deviation_log))


@pytest.mark.parametrize(
    ("stored", "code"),
    [
        ("human_sd in study.toml", "record-sd-setting"),
        ("the corpus's scores of 100 essays", "record-sd-corpus"),
        ("the teachers' mean reference scores of 30 essays", "record-sd-teachers"),
        ("model-labelled reference scores of 30 essays", "record-sd-model-labelled"),
    ],
)
def test_an_old_source_of_the_human_sd_keeps_its_meaning_and_its_text(old, stored, code):
    study = old("freeze.json", essays=[], human_sd=6, human_sd_source=stored, seed=1)
    source = study.freeze().human_sd_source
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
def test_an_old_change_reads_in_chinese(old, stored, chinese):
    (change,) = read(old, changes=[stored]).changes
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
def test_an_old_fallback_reads_in_chinese(old, stored, chinese):
    reason = read(old, reason=stored).reason
    assert reason == stored
    assert chinese in words(reason, "zh")


@pytest.mark.parametrize("reason", ["teacher 2: removed", "record-reason-english", "{ $n }"])
def test_a_users_own_reason_stays_plain_text(old, reason):
    assert read(old, reason=reason).model_dump()["reason"] == reason
