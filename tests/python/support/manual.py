"""The manual's pages, and the commands in them."""

import re
import shlex

from probe_stats.core.output.table import meaning
from support import ROOT

DOCS = ROOT / "docs"
PAGES = sorted(path.relative_to(DOCS).with_suffix("").as_posix() for path in DOCS.rglob("*.md"))
# Each page with code to run is in one of these lists, and test_site.py holds that.
TABLE_PAGES = (
    "tutorials/statistician",
    *(f"how-to/{name}" for name in ("fit", "questions", "audit", "power", "agreement")),
    "reference/python",
    "reference/r",
)
STUDY_PAGES = (
    *(f"how-to/{name}" for name in ("essays", "register", "review", "teachers")),
    *(f"how-to/{name}" for name in ("study", "gate", "variants", "score", "report", "publish")),
    "tutorials/replicator",
)
CORPUS_PAGE = "tutorials/example"


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def blocks(text):
    """The language and the content of each code block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(*names):
    """The arguments of each command in the pages' `sh` blocks."""
    found = [code for name in names for language, code in blocks(page(name)) if language == "sh"]
    assert found
    return [shlex.split(line, comments=True)[1:] for line in "".join(found).splitlines()]


def is_described(table, column):
    """By the codebook, from which the reference is made, or on the page of the questions."""
    return bool(meaning(table, column)) or f"`{column}`" in page("how-to/questions")
