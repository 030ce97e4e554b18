"""The commands of the pages on a study's materials run, and their settings load."""

import tomllib

import pytest

from probe_stats.study.folder.config import Config
from probe_stats.study.rating.key import read_key
from probe_stats.study.review.export import export_review
from probe_stats.study.setup.init import init
from support import invoke
from support.manual import PAGES, blocks, commands, page
from support.studies import SETTINGS, essay_text, study_with_variants, write_rows

EXAMPLES = [code for name in PAGES for language, code in blocks(page(name)) if language == "toml"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda code: code.split()[0])
def test_an_example_of_study_toml_loads(example):
    given = tomllib.loads(example)
    smallest = tomllib.loads(blocks(page("reference/settings"))[0][1])
    assert Config.model_validate(smallest | given).model_fields_set >= set(given)


def test_the_commands_for_the_corpus_and_the_registration_run(tmp_path, monkeypatch):
    study = init(tmp_path, settings=SETTINGS)
    monkeypatch.chdir(tmp_path)
    rows = [(n, essay_text(n), n % 100) for n in range(110)]
    write_rows(tmp_path / "essays.csv", ["id", "text", "score"], rows)
    for command in commands("how-to/essays", "how-to/register"):
        invoke(*command)
    assert (len(study.sample()), len(list(study.deviation_log))) == (100, 1)


def test_the_commands_for_reviewers_and_teachers_run(tmp_path, monkeypatch):
    study = study_with_variants(tmp_path, 3)
    monkeypatch.chdir(study.root)
    rows = [(code, "approve") for code in export_review(study).variants]
    write_rows(study.root / "reviewed.csv", ["code", "decision"], rows)
    for command in commands("how-to/review", "how-to/teachers"):
        rows = [(code, 40) for code, slot in read_key(study).slots.items() if slot.teacher == "T1"]
        write_rows(study.root / "scores-T1.csv", ["code", "score"], rows)
        invoke(*command)
    assert (len(list(study.review_log)), len(list(study.rating_log))) == (6, 9)
