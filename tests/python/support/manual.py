"""The manual's pages, and the commands in them."""

import re
import shlex

from support import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(text):
    """The language and the content of each code block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(name):
    """The arguments of each command in a page's `sh` blocks."""
    lines = "".join(code for language, code in blocks(page(name)) if language == "sh").splitlines()
    assert lines
    return [shlex.split(line, comments=True)[1:] for line in lines]
