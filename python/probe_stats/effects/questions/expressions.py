"""`NAME=expand+compress-2*original` as weights by condition. It is parsed, never evaluated."""

import ast
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.effects.fit.scores import find_label

_LONGEST = 1_000
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_SIGNS = str.maketrans("−–×÷", "--*/")


def read_contrasts(
    texts: Sequence[str], conditions: list[str], flag: str = "--contrast"
) -> dict[str, dict[str, float]]:
    """Each contrast's weights by its name, which is the expression itself where none is given."""
    found = {}
    for text in texts:
        if len(text) > _LONGEST:
            raise InputError("question-contrast-long", text=quoted(text), limit=_LONGEST)
        name, *named = re.split("(?:^(?=[^=＝`]*[=＝]))(.*?)[=＝]", text, maxsplit=1)[-2:]
        expression = named[0] if named else name
        if (name := name.strip() or expression.strip()) in found:
            raise InputError("question-contrast-twice", name=quoted(name))
        found[name] = _weights(name, expression, conditions, flag)
    return found


def _weights(name: str, expression: str, conditions: list[str], flag: str) -> dict[str, float]:
    refusal = InputError(
        "question-contrast-form", text=quoted(expression, 80), conditions=listed(conditions)
    )

    def value(node: ast.expr) -> np.ndarray:
        """A weight for each condition, and then a constant."""
        match node:
            case ast.Constant(int() | float() as number):
                return np.append(np.zeros(len(conditions)), number)
            case ast.Name(code) if re.fullmatch(r"c\d+", code):
                return np.eye(1, len(conditions) + 1, int(code[1:]))[0]
            case ast.UnaryOp(ast.UAdd() | ast.USub() as sign, operand):
                return value(operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left, operator, right):
                a, b = value(left), value(right)
                if isinstance(operator, ast.Add | ast.Sub):
                    return a + b if isinstance(operator, ast.Add) else a - b
                if isinstance(operator, ast.Mult) and not (a[:-1].any() and b[:-1].any()):
                    return a * b[-1] if a[:-1].any() else a[-1] * b
                if isinstance(operator, ast.Div) and b[-1] and not b[:-1].any():
                    return a / b[-1]
        raise refusal

    try:
        source = _coded(expression, conditions, flag)
        with np.errstate(all="ignore"):
            *weights, constant = value(ast.parse(source, mode="eval").body).tolist()
    except (SyntaxError, RecursionError):
        raise refusal from None
    largest = np.abs(weights).max()
    if constant or not 1e-9 < largest < 1e9:
        raise refusal
    if abs(total := sum(weights)) > 1e-9 * largest:
        raise InputError("question-contrast-sum", name=quoted(name), total=f"{total:g}")
    return {c: weight for c, weight in zip(conditions, weights, strict=True) if abs(weight) > 1e-12}


def _coded(expression: str, conditions: list[str], flag: str) -> str:
    """With c0, c1… for the names. One such as `typos-5` needs no backticks: the longest wins."""
    plain = {_plain(name): name for name in conditions if not _NUMBER.fullmatch(name)}
    known = "|".join(map(re.escape, sorted(plain, key=len, reverse=True))) or "(?!)"
    edge, word = r"(?![^-+*/() ])", r"[^-+*/() ]+"
    pattern = f"`([^`]*)`|({known}){edge}|(?P<number>{_NUMBER.pattern}){edge}|({word})"

    def code(found: re.Match[str]) -> str:
        if found["number"]:
            return repr(float(found["number"]))
        typed = found[0].strip("`")
        name = plain.get(typed) or find_label(typed, conditions, "condition", flag)
        return f" c{conditions.index(name)} "

    return re.sub(pattern, code, _plain(expression), flags=re.IGNORECASE).strip()


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).split())
