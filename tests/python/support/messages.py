"""Finding a message by its code, so that a test outlives a change of wording."""

import html
import re
from contextlib import contextmanager
from functools import cache

import pytest
from fluent.syntax import FluentParser, ast

from probe_stats import InputError
from probe_stats.core.messages import catalogue, words


@cache
def _patterns(area, language):
    source = (catalogue.FOLDER / language / f"{area}.ftl").read_text("utf-8")
    entries = FluentParser(with_spans=False).parse(source).body
    return {entry.id.name: entry.value for entry in entries if isinstance(entry, ast.Message)}


def _squeezed(text):
    """The same in a wrapped line, in HTML and in Markdown."""
    return re.sub(r"[\s\\]", "", html.unescape(text))


def said(code, text, /, language="en", **values):
    """Whether `text` holds that message, with these values. Any other value matches anything."""
    pieces, unused = [""], set(values)
    for element in _patterns(code.split("-")[0], language)[code].elements:
        inside = getattr(element, "expression", None)
        if inside is None:
            pieces[-1] += element.value
        elif isinstance(inside, ast.VariableReference) and inside.id.name in values:
            pieces[-1] += words(values[inside.id.name], language)
            unused.discard(inside.id.name)
        else:
            pieces.append("")
    assert not unused, f"{code} does not show {unused}"
    pieces = [_squeezed(piece) for piece in pieces]
    assert len("".join(pieces)) >= 4, f"{code} has too few words of its own to be found"
    text, at = _squeezed(text), 0
    for piece in pieces:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True


@contextmanager
def refused(code, error=InputError, **values):
    """The block raises that error, which is or holds that message."""
    with pytest.raises(error) as caught:
        yield caught
    assert said(code, str(caught.value), **values), caught.value
