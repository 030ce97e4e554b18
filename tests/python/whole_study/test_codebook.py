"""What a bundle says of itself: its codebook, its citation, and what it withholds."""

import json
import re
import zipfile

import pandas as pd
import pytest
from cffconvert import Citation

from probe_stats.collect.calls import Reading
from probe_stats.core.messages import Message, words
from probe_stats.effects.questions import seen
from probe_stats.study.bundle.codebook import codebook
from probe_stats.study.folder.records import Deviation
from probe_stats.study.results.files import CALL_TABLES, FILES, TABLES
from support import invoke
from support.messages import said
from support.simulated import TYPOS, scored_study, simulated_judge

JUDGES = simulated_judge("x", noise=2) + simulated_judge("y", noise=2)
FURTHER = '[questions]\ncuts = [30]\ncontrasts = ["many - typos"]\n'
NONE = "(no description)", "（没有说明）"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """With every further analysis, several tasks, and a title that is hard for YAML."""
    conditions = f'{TYPOS}\nmany = {{ kind = "typos", per_100 = 2 }}'
    title = r'title = "- a: \"b\" #c \\ \u0007\uFFFF 作文😀"'
    root = tmp_path_factory.mktemp("codebook") / "study"
    return scored_study(root, JUDGES + FURTHER, conditions=conditions, more=title)


@pytest.fixture(scope="module")
def packed(study):
    result = invoke(
        "bundle", "--study", study.root, "--language", "en", "--out", study.root / "a.zip"
    )
    return zipfile.ZipFile(study.root / "a.zip"), result.output


def assert_complete(archive):
    text = archive.read("CODEBOOK.txt").decode()
    assert [line for line in text.splitlines() if line.endswith(NONE)] == []
    sections = {name: part for part in text.split("\n\n") for name in part.splitlines()}
    for name in archive.namelist():
        found = set(re.findall(r"^    (\w+): ", sections[name], re.MULTILINE))
        if name.endswith(".csv"):
            assert found == set(pd.read_csv(archive.open(name))), name
        elif name.endswith(".jsonl"):
            assert found == {key for line in archive.open(name) for key in json.loads(line)}, name
    return text


def assert_listed(archive):
    names = {name.removeprefix("results/") for name in archive.namelist() if "results/" in name}
    assert {name for name in names if "figures/" not in name} - {*FILES} == {"preregistration.md"}


def test_the_list_of_result_files_has_all_that_an_analysis_writes(packed):
    assert_listed(packed[0])


def test_the_codebook_has_every_file_and_column_in_the_reports_language(finished):
    text = assert_complete(zipfile.ZipFile(finished.root / "results" / "bundle.zip"))
    assert f"    df: {words(Message('codebook-column-df'), 'zh')}" in text


def test_a_column_is_described_by_its_name_its_suffix_or_its_file(packed):
    text = assert_complete(packed[0])
    assert f"    df: {Message('codebook-column-df')}" in text
    assert f"    share_up_low: {Message('codebook-suffix-low', base='share_up')}" in text
    kind = re.escape(Message("codebook-column-dose-kind"))
    assert re.search(rf"results/dose.csv\n(.+\n)*?    kind: {kind}", text)


def test_a_pairwise_studys_codebook_is_complete_too(tmp_path):
    study = scored_study(tmp_path / "study", JUDGES, more='scoring = "pairwise"')
    invoke("bundle", "--study", study.root)
    archive = zipfile.ZipFile(study.results / "bundle.zip")
    assert "results/position.csv" in assert_complete(archive)
    assert_listed(archive)


def test_the_files_that_few_studies_have_are_described_and_an_unknown_one_would_show():
    files = {f"results/{name}": [] for name in FILES}
    files |= {f"results/{name}.csv": [*keys] for name, keys in (TABLES | CALL_TABLES).items()}
    files["results/seen_before.csv"] = [*seen._COLUMNS]
    files["results/earlier_scores.csv"].append("n")
    files["results/deviations.csv"] += ["at", "kind", "reason", "changes", "calls_before"]
    files |= {
        "readings.jsonl": [*Reading.model_fields],
        "deviations.jsonl": [*Deviation.model_fields],
    }
    assert NONE[0] not in codebook(files | {"idioms.json": [], "prompts/mine.txt": []}, "en")
    unknown = {"results/new.csv": [], "results/effects.csv": ["new", "new_sd", "judge_new"]}
    assert codebook(unknown, "en").count(NONE[0]) == 4


def test_the_citation_is_valid_and_invents_nobody(packed):
    citation = Citation(packed[0].read("CITATION.cff").decode())
    citation.validate()
    fields = citation._implementation.cffobj
    assert fields["authors"] == [{"name": "anonymous"}]
    assert fields["title"].split() == ["-", "a:", '"b"', "#c", "\\", "作文😀"]
    assert "SIMULATED" in fields["abstract"]


def test_the_default_is_said_to_miss_the_protocol_and_the_advice_opens_the_texts(study, packed):
    assert said("bundle-not-open", packed[1])
    assert "--publishable" in packed[1]
    readme = packed[0].read("README.txt").decode()
    assert said("bundle-readme-withheld", readme, withheld=8, essays=8)

    invoke("corpus", "import", study.root / "essays.csv", "--publishable", "--study", study.root)
    again = invoke("bundle", "--study", study.root, *("--author", "某: 甲") * 2, "--author", "null")
    assert not said("bundle-not-open", again.output)
    assert not said("bundle-no-author", again.output)
    with zipfile.ZipFile(study.results / "bundle.zip") as archive:
        assert b"[withheld" not in archive.read("essays.jsonl") + archive.read("variants.jsonl")
        citation = Citation(archive.read("CITATION.cff").decode())
    citation.validate()
    assert citation._implementation.cffobj["authors"] == [{"name": "某: 甲"}, {"name": "null"}]
