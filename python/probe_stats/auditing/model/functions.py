"""The functions that a formula may call, and the constants that each one takes."""

from collections.abc import Callable
from typing import Any

from probe_stats.auditing.model.syntax import Constant, Node, Operation, Symbol, source
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import joined

CONTRASTS = ("sum", "helmert", "treatment", "poly", "SAS")
_LONGEST_RANGE = 1_000

_Test = Callable[[object], bool]


def _one(*kinds: type) -> _Test:
    return lambda value: isinstance(value, kinds)


def _several(kind: type) -> _Test:
    return lambda value: isinstance(value, tuple) and all(isinstance(v, kind) for v in value)


def _numbers(value: object) -> bool:
    return isinstance(value, float) or _several(float)(value)


_NUMBER, _FLAG = _one(float), _one(bool)
_KNOTS = {"df": _NUMBER, "knots": _numbers}
_ENDS = {"intercept": _FLAG, "Boundary.knots": _numbers}

# Each function takes one variable, and then these options, in R's order.
FUNCTIONS: dict[str, dict[str, _Test]] = {
    **{name: {} for name in ("I", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")},
    "log": {"base": _NUMBER},
    "scale": {"center": _FLAG, "scale": _FLAG},
    "poly": {"degree": _NUMBER, "raw": _FLAG},
    **dict.fromkeys(("ns", "splines::ns"), _KNOTS | _ENDS),
    **{name: _KNOTS | {"degree": _NUMBER} | _ENDS for name in ("bs", "splines::bs")},
    **{name: {} for name in ("factor", "as.factor", "ordered", "as.numeric", "offset", "cbind")},
    "relevel": {"ref": _one(str, float)},
    "cut": {
        "breaks": _numbers,
        "labels": lambda value: value is False or _several(str)(value),
        "include.lowest": _FLAG,
        "right": _FLAG,
        "dig.lab": _NUMBER,
        "ordered_result": _FLAG,
    },
    "interaction": {"drop": _FLAG},  # after any number of variables
    "C": {"contr": lambda v: isinstance(v, Symbol) and v.text.removeprefix("contr.") in CONTRASTS},
}
SPLINES = ("ns", "bs", "splines::ns", "splines::bs")
AS_FACTOR = ("factor", "as.factor", "ordered", "interaction", "C")  # these take numbers as codes


def operands(call: Operation) -> tuple[Node, ...]:
    """The arguments that are variables."""
    if call.function == "interaction":
        return tuple(a for k, a in zip(call.keywords, call.arguments, strict=True) if not k)
    return call.arguments if call.function == "cbind" or not call.keywords else call.arguments[:1]


def options(call: Operation) -> dict[str, Any]:
    """The constant arguments of an allowed function, by their names in Python's spelling."""
    allowed, count = FUNCTIONS[call.function], len(operands(call))
    part, names = quoted(source(call)), joined(allowed, "and") or "none"
    wrong = InputError("formula-arguments", part=part, function=call.function, options=names)
    if call.function == "C":
        wrong = InputError("formula-contrasts", part=part, names=list(CONTRASTS))
    if not count or any(call.keywords[:count]):
        raise wrong
    unnamed = (name for name in allowed if name not in (*call.keywords, "raw"))
    found: dict[str, Any] = {}
    for keyword, argument in zip(call.keywords[count:], call.arguments[count:], strict=True):
        name, value = keyword or next(unnamed, ""), _constant(argument)
        if name in found or name not in allowed or not allowed[name](value):
            raise wrong
        found[name] = value
    if call.function == "C" and not found:
        raise wrong
    return {name.lower().replace(".", "_"): value for name, value in found.items()}


def _constant(node: Node) -> object:
    """A constant, or a tuple for c(2, 5) and 1:3. Anything else is None."""
    if not isinstance(node, Operation):
        return node.value if isinstance(node, Constant) else None
    match node.function, [_constant(argument) for argument in node.arguments]:
        case "-", [float(value)]:
            return -value
        case ":", [float(low), float(high)] if 0 <= high - low <= _LONGEST_RANGE:
            return tuple(low + step for step in range(int(high - low) + 1))
        case "c", [_, *_] as parts if not any(node.keywords):
            return tuple(v for part in parts for v in (part if isinstance(part, tuple) else [part]))
    return None
