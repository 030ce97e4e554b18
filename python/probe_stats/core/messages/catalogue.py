"""The Fluent files. `table-empty` is in `LANGUAGE/table.ftl`, which is read when first needed."""

import re
import textwrap
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from fluent.syntax import FluentParser, ast
from fluent.syntax.serializer import serialize_pattern

FOLDER = Path(__file__).parent
_LONGEST_VALUE = 2000  # Fluent refuses more than 2,500 characters
_FUNCTIONS: dict[str, Any] = {
    "PLURAL": lambda n, one, other: one if n in (1, "1") else other,
    "KEY": lambda word: re.sub("[ .]", "-", str(word)),  # a selector's keys hold no space or dot
}
_compiling = Lock()  # a bundle compiles a message in place, on first use


def has(code: str) -> bool:
    return bool(re.fullmatch(r"[a-z]+-[\w-]+", code)) and code in _parsed(code.split("-")[0], "en")


def text(code: str, language: str, values: dict[str, str | int] | None = None) -> str:
    return _formatted(code, language, *(values or {}).items())


@lru_cache(maxsize=512)  # a form says the same of thousands of variants
def _formatted(code: str, language: str, *values: tuple[str, str | int]) -> str:
    area = code.split("-")[0]
    first, *rest = _parsed(area, language)[code].value.elements
    if isinstance(first, ast.TextElement) and not rest:
        return first.value  # Loading Fluent's runtime would add half to the time of `--help`.
    from fluent.runtime.types import fluent_number

    given: dict[str, Any] = dict(values)
    long = {name: value for name, value in given.items() if len(str(value)) > _LONGEST_VALUE}
    inner = (getattr(element, "expression", None) for element in (first, *rest))
    selects = any(isinstance(expression, ast.SelectExpression) for expression in inner)
    for name, value in given.items():
        if isinstance(
            value, int
        ):  # Fluent is slow to print a number, and only a selector needs one
            given[name] = fluent_number(value, useGrouping=False) if selects else str(value)
        elif name in long:
            given[name] = f"\0{name}\0"
    with _compiling:
        bundle = _bundle(area, language)
        result, errors = bundle.format_pattern(bundle.get_message(code).value, given)
    if errors:
        raise LookupError(f"{code}: {errors[0]}")
    return re.sub(r"\0(\w+)\0", lambda found: long.get(found[1], found[0]), result)


@cache
def entries(area: str, language: str) -> dict[str, str]:
    """The source of each message of an area, by its code."""
    messages = _parsed(area, language).items()
    return {code: textwrap.dedent(serialize_pattern(m.value)).strip() for code, m in messages}


@cache
def _parsed(area: str, language: str) -> dict[str, Any]:
    path = FOLDER / language / f"{area}.ftl"
    source = path.read_text(encoding="utf-8") if path.is_file() else ""
    body = FluentParser(with_spans=False).parse(source).body
    return {entry.id.name: entry for entry in body if isinstance(entry, ast.Message)}


@cache
def _bundle(area: str, language: str) -> Any:
    from fluent.runtime import FluentBundle

    bundle = FluentBundle([language], _FUNCTIONS, use_isolating=False)
    bundle.add_resource(ast.Resource(list(_parsed(area, language).values())))
    return bundle
