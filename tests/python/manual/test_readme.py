"""The READMEs' table is what `fit` prints."""

import shlex

import pytest

from support import ROOT, invoke
from support.manual import blocks

READMES = [ROOT / "README.md", ROOT / "README.zh.md"]


@pytest.mark.parametrize("path", READMES, ids=lambda path: path.name)
def test_the_readmes_table_is_real(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PROBE_STATS_LANGUAGE", "zh" if ".zh" in path.suffixes else "en")
    shown = [code for language, code in blocks(path.read_text("utf-8")) if language == "console"]
    command, _, tables = "\n".join(shown).partition("\n")
    assert "off-topic" in tables
    assert tables in invoke(*shlex.split(command.removeprefix("$ ./run"))).stdout


def test_the_real_models_page_shows_what_fit_prints(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "real-model.md").read_text("utf-8")
    shown = next(code for language, code in blocks(page) if language == "console")
    command, _, tables = shown.partition("\n")
    assert "off-topic" in tables
    assert tables in invoke(*shlex.split(command.removeprefix("$ ./run"))).stdout
