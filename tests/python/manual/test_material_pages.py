"""The manual's pages on a study's materials say what the program does."""

import re

import pytest

from probe_stats.collect.calls import Call, Reading, Reservation
from probe_stats.collect.judges.judge import Effects, Judge
from probe_stats.collect.llm.prices import Budget
from probe_stats.collect.records import Essay, Variant
from probe_stats.collect.registry import PERTURBATIONS
from probe_stats.study.folder import records
from probe_stats.study.folder.config import (
    Config,
    Gate,
    Hypotheses,
    Teachers,
    TextSettings,
    parse_config,
)
from probe_stats.study.folder.registration import Registration
from probe_stats.study.rating.key import read_key
from probe_stats.study.review.export import export_review
from probe_stats.study.scoring.gate_state import Attempt
from probe_stats.study.setup.init import init
from support import invoke
from support.manual import commands, page
from support.studies import SETTINGS, essay_text, study_with_variants, write_rows


def named(text):
    return set(re.findall(r"`\[?(\w+)", text))


def test_every_key_of_study_toml_is_described():
    sections = [Config, TextSettings, Hypotheses, Teachers, Judge, Budget, Effects, Gate]
    sections += PERTURBATIONS.kinds.values()
    text = page("formats").partition("## The study folder")[0]
    described = named(text + page("providers")) | set(re.findall(r"### (\w+)", text))
    assert {key for section in sections for key in section.model_fields} - described == set()
    assert list(parse_config(re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1]).conditions)


@pytest.mark.parametrize(
    ("name", "record"),
    {
        "essays.jsonl": Essay,
        "freeze.json": records.Freeze,
        "variants.jsonl": Variant,
        "reviews.jsonl": records.Review,
        "ratings.jsonl": records.Rating,
        "deviations.jsonl": records.Deviation,
        "calls.jsonl": Call,
        "readings.jsonl": Reading,
        "reservations.jsonl": Reservation,
        "gate.jsonl": Attempt,
        "registration.json": Registration,
    }.items(),
)
def test_every_field_of_a_record_is_described(name, record):
    section = page("formats").partition(f"### {name}\n")[2].partition("\n##")[0]
    assert set(record.model_fields) - named(section) == {"at"}


def test_the_commands_for_the_corpus_and_the_registration_run(tmp_path, monkeypatch):
    study = init(tmp_path, settings=SETTINGS)
    monkeypatch.chdir(tmp_path)
    rows = [(n, essay_text(n), n % 100) for n in range(110)]
    write_rows(tmp_path / "essays.csv", ["id", "text", "score"], rows)
    for command in commands("corpus") + commands("registration"):
        invoke(*command)
    assert (len(study.sample()), len(list(study.deviation_log))) == (100, 1)


def test_the_commands_for_reviewers_and_teachers_run(tmp_path, monkeypatch):
    study = study_with_variants(tmp_path, 3)
    monkeypatch.chdir(study.root)
    rows = [(code, "approve") for code in export_review(study).variants]
    write_rows(study.root / "reviewed.csv", ["code", "decision"], rows)
    for command in commands("review") + commands("teachers"):
        rows = [(code, 40) for code, slot in read_key(study).slots.items() if slot.teacher == "T1"]
        write_rows(study.root / "scores-T1.csv", ["code", "score"], rows)
        invoke(*command)
    assert (len(list(study.review_log)), len(list(study.rating_log))) == (6, 9)
