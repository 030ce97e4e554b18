"""R's expression syntax, as far as model formulas need it: text to a tree, and back.

R evaluates a formula, so it is never handed the user's text, only a tree written out again.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeGuard

from probe_stats.core.errors import InputError, quoted

MAX_CHARACTERS = 2_000
MAX_DEPTH = 100
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
CONDITIONS = (*COMPARISONS, "%in%", "&", "|", "!")

_BINDING = {"~": 1, "|": 2, "||": 2, "&": 3, **dict.fromkeys(COMPARISONS, 5), "+": 6, "-": 6}
_BINDING |= {"*": 7, "/": 7, "%in%": 8, ":": 9, "^": 11}
_PREFIXES = {"!": 4, "+": 10, "-": 10}
_RESERVED = {"TRUE": True, "FALSE": False, "Inf": math.inf}
_NAME = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)L?"
    rf"|(?P<name>splines::[nb]s(?=\s*\()|{_NAME})"
    r"|`(?P<backticked>[^`\\]+)`"
    r"""|(?P<string>"[^"\\]*"|'[^'\\]*')"""
    r"""|(?P<mark>"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`"""  # escapes: only in a `Verbatim`
    r"|%in%|\|\||｜｜|\*\*|[=!<>]=|\S)"
)


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Verbatim(Name):
    """A variable of a saved fit, as R prints it. Its values are stored, so it is never read."""


@dataclass(frozen=True)
class Symbol:
    """A word that is no column, such as `sum` in C(f, sum)."""

    text: str


@dataclass(frozen=True)
class Constant:
    value: float | bool | str | Symbol


@dataclass(frozen=True)
class Operation:
    """A function, an operator or "(". `keywords` has an entry for each argument, or is empty."""

    function: str
    arguments: tuple["Node", ...]
    keywords: tuple[str, ...] = ()


Node = Name | Constant | Operation


def parse(text: str, known: Mapping[str, Node] | None = None) -> Node:
    """Where an operand is spelt like a key of `known`, that key's node is taken instead."""
    if len(text) > MAX_CHARACTERS:
        raise InputError("formula-too-long", limit=f"{MAX_CHARACTERS:,}")
    parser = _Parser(text, known or {})
    tree = parser.expression(0, 0)
    parser.expect("")
    return tree


def _words(text: str) -> list[str]:
    return [token[0] for token in _TOKEN.finditer(text)]


class _Parser:
    def __init__(self, text: str, known: Mapping[str, Node]) -> None:
        self.text = text
        self.words = _words(text)
        self.known = sorted(((_words(t), n) for t, n in known.items()), key=lambda k: -len(k[0]))
        self.tokens = [*_TOKEN.finditer(text), None]
        self.at = 0

    def mark(self, ahead: int = 0) -> str | None:
        """The punctuation that comes next, full-width or not; "" at the end, None at a word."""
        token = self.tokens[min(self.at + ahead, len(self.tokens) - 1)]
        if token is None:
            return ""
        return token["mark"] and unicodedata.normalize("NFKC", token["mark"]).replace("**", "^")

    def take(self, mark: str) -> bool:
        found = self.mark() == mark
        self.at += found
        return found

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            raise self.unexpected()

    def unexpected(self) -> InputError:
        token = self.tokens[self.at]
        if token is None:
            return InputError("formula-unfinished")
        if self.text[: token.end()].endswith("::"):
            return InputError("formula-package")
        return InputError("formula-unreadable", rest=quoted(self.text[token.start() :]))

    def expression(self, weakest: int, depth: int) -> Node:
        left = self.operand(depth)
        while (operator := self.mark() or "") and _BINDING.get(operator, 0) > weakest:
            self.at += 1
            depth += 1
            binding = _BINDING[operator] - (operator == "^")  # a power groups to the right
            left = Operation(operator, (left, self.expression(binding, depth)))
        return left

    def operand(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise InputError("formula-too-deep", limit=MAX_DEPTH)
        for words, node in self.known:
            if self.words[self.at : self.at + len(words)] == words:
                self.at += len(words)
                return node
        for sign, binding in _PREFIXES.items():
            if self.take(sign):
                return Operation(sign, (self.expression(binding, depth + 1),))
        if self.take("("):
            inner = self.expression(0, depth + 1)
            self.expect(")")
            return Operation("(", (inner,))
        token = self.tokens[self.at]
        if token is None or token["mark"] or not math.isfinite(float(token["number"] or 0)):
            raise self.unexpected()
        self.at += 1
        if token["number"]:
            return Constant(float(token["number"]))
        if token["string"]:
            return Constant(token["string"][1:-1])
        if token["name"] in _RESERVED:
            return Constant(_RESERVED[token["name"]])
        if token["name"] and self.take("("):
            return self.call(token["name"], depth + 1)
        return Name(token["name"] or token["backticked"])

    def call(self, function: str, depth: int) -> Operation:
        arguments: list[Node] = []
        keywords: list[str] = []
        while not self.take(")"):
            if arguments:
                self.expect(",")
            token = self.tokens[self.at]
            keyword = token["name"] if token and token["name"] and self.mark(1) == "=" else ""
            self.at += 2 * bool(keyword)
            argument = self.expression(0, depth)
            if keyword and argument in (Name("T"), Name("F")):
                argument = Constant(argument == Name("T"))
            if function == "C" and arguments and isinstance(argument, Name):
                argument = Constant(Symbol(argument.text))
            arguments.append(argument)
            keywords.append(keyword)
        return Operation(function, tuple(arguments), tuple(keywords))


def calls(node: Node, *functions: str) -> TypeGuard[Operation]:
    return isinstance(node, Operation) and node.function in functions


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Operation):
        for argument in node.arguments:
            yield from walk(argument)


def rewritten(node: Node, change: Callable[[Node], Node]) -> Node:
    """The tree with `change` applied to each part, from the leaves up."""
    if isinstance(node, Operation):
        node = replace(node, arguments=tuple(rewritten(part, change) for part in node.arguments))
    return change(node)


def source(node: Node, instead: Callable[[Node], str | None] = lambda _: None) -> str:
    """The tree as R prints it, which is how lme4 names terms. `instead` may respell any part."""
    if (respelt := instead(node)) is not None:
        return respelt
    if isinstance(node, Verbatim):
        return node.text
    if isinstance(node, Name):
        plain = re.fullmatch(_NAME, node.text) and node.text[0] != "_"
        return node.text if plain and node.text not in _RESERVED else f"`{node.text}`"
    if isinstance(node, Constant):
        if isinstance(node.value, Symbol):
            return node.value.text
        if isinstance(node.value, str):
            return f"'{node.value}'" if '"' in node.value else f'"{node.value}"'
        return str(node.value).upper() if isinstance(node.value, bool) else number_text(node.value)
    parts = [source(argument, instead) for argument in node.arguments]
    if node.function == "(":
        return f"({parts[0]})"
    if node.function not in (*_BINDING, *_PREFIXES):
        named = (f"{k} = {p}" if k else p for k, p in zip(node.keywords, parts, strict=True))
        return f"{node.function}({', '.join(named)})"
    if len(parts) == 1:
        return node.function + parts[0]
    return (node.function if node.function in "/:^" else f" {node.function} ").join(parts)


def number_text(value: float) -> str:
    """As R writes a number: 15 significant digits, in the shorter of the two notations."""
    if value == math.inf:
        return "Inf"
    mantissa, exponent = f"{value:z.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    return min(f"{value:z.{decimals}f}", f"{mantissa}e{exponent}", key=len)
