"""The READMEs' table is what `fit` prints, and every link of the manual leads somewhere."""

import re
import shlex

import pytest

from support import ROOT, invoke
from support.manual import blocks

READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
PAGES = sorted((ROOT / "docs").glob("*.md"))


def prose(path):
    return re.sub(r"^```.*?^```", "", path.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(path):
    return [link for link in re.findall(r"\]\((.+?)\)", prose(path)) if "://" not in link]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", READMES + PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    for link in links(path):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("path", READMES, ids=lambda path: path.name)
def test_the_readme_lists_every_page(path):
    assert {f"docs/{page.name}" for page in PAGES} <= set(links(path))


@pytest.mark.parametrize("path", READMES, ids=lambda path: path.name)
def test_the_readmes_table_is_real(path, corpora, monkeypatch):
    monkeypatch.chdir(corpora / "gpt4-ellipse")
    code = [content for _, content in blocks(path.read_text("utf-8"))]
    at = next(n for n, content in enumerate(code) if content.startswith("./run fit"))
    assert code[at + 1] in invoke(*shlex.split(code[at])[1:]).stdout
