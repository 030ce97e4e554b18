"""The manual builds as a site, its reference is whole, and every pointer to it leads somewhere."""

import html
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import probe_stats as ps
from probe_stats.collect.judges.judge import Judge
from probe_stats.collect.registry import JUDGES, PERTURBATIONS
from probe_stats.study.folder.config import Config, Gate, Hypotheses, Teachers
from support import ROOT
from support.manual import CORPUS_PAGE, PAGES, STUDY_PAGES, TABLE_PAGES, blocks, page

POINTING = ("python", "R", "man", "vignettes", "analysis", "prompts", "run", "run.cmd")
ROOT_PAGES = ("README.md", "README.zh.md", "CONTRIBUTING.md", "CHANGELOG.md")


def build(root, site):
    """In Chinese surroundings, which must not change the reference."""
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site]
    chinese = {**os.environ, "PROBE_STATS_LANGUAGE": "zh"}
    return subprocess.run(command, cwd=root, env=chinese, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    done = build(ROOT, folder := tmp_path_factory.mktemp("site"))
    assert done.returncode == 0, done.stderr
    return folder


def shown(site, name):
    """The words of a page, without the navigation."""
    article = (site / f"{name}.html").read_text("utf-8").partition("<article")[2]
    return html.unescape(re.sub("<.*?>", "", article.partition("</article>")[0]))


def test_a_broken_anchor_fails_the_build(tmp_path):
    settings = (ROOT / "mkdocs.yml").read_text("utf-8").partition("\nnav:")[0]
    (tmp_path / "mkdocs.yml").write_text(re.sub(r"(?m)^(hooks|watch):.*", "", settings), "utf-8")
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs" / "manual.css", tmp_path / "docs")
    (tmp_path / "docs" / "index.md").write_text("# Here\n\n[there](#there)\n")
    done = build(tmp_path, tmp_path / "site")
    assert done.returncode != 0
    assert "#there" in done.stderr


def pointers():
    """Each page that the product or a page in the root names, with its anchor."""
    paths = [path for name in POINTING for path in [ROOT / name, *(ROOT / name).rglob("*")]]
    for path in [*paths, *(ROOT / name for name in ROOT_PAGES)]:
        if path.is_file() and path.suffix != ".pyc":
            text = path.read_text("utf-8", errors="replace").replace("docs\\", "docs/")
            for name, anchor in re.findall(r"\bdocs/([\w/-]+)\.md(?:#([\w-]+))?", text):
                yield path.name, name, anchor


def test_every_pointer_to_the_manual_leads_somewhere(site):
    found = list(pointers())
    assert {"r.ftl", "run.cmd", "README.md"} <= {source for source, _, _ in found}
    for source, name, anchor in found:
        assert name in PAGES, source
        assert not anchor or f'id="{anchor}"' in (site / f"{name}.html").read_text("utf-8"), source


def test_the_readme_links_to_files_that_exist():
    links = re.findall(r"\]\(([^#)]+)", (ROOT / "README.md").read_text("utf-8"))
    assert links
    assert [link for link in links if not (ROOT / link).exists()] == []


def test_a_chinese_word_inside_a_sentence_can_be_searched_for(site):
    index = json.loads((site / "search" / "search_index.json").read_text("utf-8"))
    guide = " ".join(own["text"] for own in index["docs"] if own["location"].startswith("README"))
    assert {"密钥", "错别字"} <= set(re.split(index["config"]["separator"], guide))


def test_the_reference_has_every_key_of_study_toml(site):
    models = [Config, Gate, Hypotheses, Teachers, Judge]
    models += [*JUDGES.kinds.values(), *PERTURBATIONS.kinds.values()]
    named = set(re.findall(r"\w+", shown(site, "reference/settings")))
    assert {key for model in models for key in model.model_fields} - named == set()


def test_the_reference_explains_every_column_and_field(site):
    for name in ("results", "records"):
        built = (site / "reference" / f"{name}.html").read_text("utf-8")
        for body in re.findall(r"(?s)<th>(?:Column|Field)</th>\s*<th>Meaning.*?</table>", built):
            assert re.findall(r"<tr>\s*<td><code>(\w+)</code></td>\s*<td></td>", body) == []
    assert "The standard error." in shown(site, "reference/results")


def test_the_reference_has_the_whole_public_interface(site):
    python = shown(site, "reference/python")
    assert set(re.findall(r"\bps\.(\w+)", python)) == set(ps.__all__)
    for name, method in vars(ps.Study).items():
        if not name.startswith("_"):
            arguments = list(inspect.signature(method).parameters)[1:]
            assert re.search(rf"\n{name}\(" + ".*".join(["", *arguments]), python), name
    exported = re.findall(r"export\((\w+)\)", (ROOT / "NAMESPACE").read_text())
    assert [name for name in exported if f"`{name}(" not in page("reference/r")] == []


def test_a_name_from_the_released_manual_can_still_be_found(site):
    """Take a name off the list only when CHANGELOG.md says that it goes."""
    released = Path(__file__).with_name("released_names.txt").read_text("utf-8").split()
    text = " ".join(shown(site, name) for name in [*PAGES, "README.zh", "CONTRIBUTING"])
    assert set(released) - {*re.findall(r"[\w-]+", text), *re.findall(r"\w+", text)} == set()


def test_every_page_with_code_is_run_by_a_test():
    runnable = {"sh", "python", "r", "text"}
    with_code = {name for name in PAGES if runnable & {kind for kind, _ in blocks(page(name))}}
    assert with_code == {*TABLE_PAGES, *STUDY_PAGES, CORPUS_PAGE}
