"""The allow-list: the functions that a formula may call, and the constants that each one takes."""

from collections.abc import Callable

from probe_stats.auditing.model.syntax import (
    COMPARISONS,
    Constant,
    Name,
    Node,
    Operation,
    Symbol,
    calls,
    source,
    walk,
)
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.messages import Message, joined

PI = Name("pi")  # the constant, unless the table has such a column
CONTRASTS = ("sum", "helmert", "treatment", "poly", "SAS")
_LONGEST_RANGE = 1_000
_LARGEST = {"df": 100, "degree": 15, "breaks": 100_000, "dig.lab": 15}  # whole numbers, from 1

_Test = Callable[[list[object]], bool]  # of a constant, which in R is a vector


def _one(kind: type) -> _Test:
    return lambda values: len(values) == 1 and isinstance(values[0], kind)


def _several(kind: type) -> _Test:
    return lambda values: all(isinstance(value, kind) for value in values)


_NUMBER, _NUMBERS, _FLAG = _one(float), _several(float), _one(bool)
_KNOTS = {"df": _NUMBER, "knots": _NUMBERS}
_ENDS = {"intercept": _FLAG, "Boundary.knots": _NUMBERS}
_CODINGS = [[Symbol(prefix + name)] for name in CONTRASTS for prefix in ("", "contr.")]

# Each function takes one variable, and then these options, in R's order.
FUNCTIONS: dict[str, dict[str, _Test]] = {
    **{name: {} for name in ("I", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")},
    "log": {"base": _NUMBER},
    "scale": {"center": _FLAG, "scale": _FLAG},
    "poly": {"degree": _NUMBER, "raw": _FLAG},
    **dict.fromkeys(("ns", "splines::ns"), _KNOTS | _ENDS),
    **{name: _KNOTS | {"degree": _NUMBER} | _ENDS for name in ("bs", "splines::bs")},
    **{name: {} for name in ("factor", "as.factor", "ordered", "as.numeric", "offset", "cbind")},
    "relevel": {"ref": _one(str)},
    "cut": {
        "breaks": _NUMBERS,
        "labels": lambda values: (_FLAG(values) and not values[0]) or _several(str)(values),
        "include.lowest": _FLAG,
        "right": _FLAG,
        "dig.lab": _NUMBER,
        "ordered_result": _FLAG,
    },
    "interaction": {"drop": _FLAG},  # after any number of variables
    "C": {"contr": _CODINGS.__contains__},
}
AS_FACTOR = ("factor", "as.factor", "ordered", "interaction", "C")  # these take numbers as codes
SPLINES = ("ns", "bs", "splines::ns", "splines::bs")
_OUTERMOST = ("poly", "C", *SPLINES)  # another function would lose their columns or contrasts
_ARITHMETIC = ("(", "+", "-", "*", "/", "^", *COMPARISONS)


def operands(call: Operation) -> tuple[Node, ...]:
    """The arguments that are variables."""
    if call.function == "interaction":
        return tuple(a for k, a in zip(call.keywords, call.arguments, strict=True) if not k)
    return call.arguments if call.function == "cbind" or not call.keywords else call.arguments[:1]


def named_level(call: Operation) -> str | None:
    """The label in relevel(f, "a") or in f == "a"."""
    match call:
        case Operation("relevel" | "==" | "!=", (_, Constant(str(level)))):
            return level
    return None


def misplaced(node: Node) -> InputError:
    return InputError("formula-misplaced", part=quoted(source(node)))


def check_variable(node: Node, *also: str) -> None:
    """Refuse whatever R must not be given. The variable may `also` be a call of these functions."""
    _check_call(node, (*_OUTERMOST, *also))
    if not any(isinstance(part, Name) for part in walk(node)):
        raise misplaced(node)


def _check_call(node: Node, outermost: tuple[str, ...] = ()) -> None:
    if isinstance(node, Constant) and isinstance(node.value, str):
        raise InputError("formula-text", text=source(node)[:40])
    if not isinstance(node, Operation):
        return
    if calls(node, "cbind") and ("cbind" not in outermost or len(node.arguments) != 2):
        raise InputError("formula-cbind")
    if node.function not in _ARITHMETIC:
        inside = calls(node, *_OUTERMOST, "offset") and node.function not in outermost
        if inside or node.function not in FUNCTIONS:
            raise misplaced(node)
        if node.function != "cbind":
            _check_options(node)
    for operand in operands(node) if named_level(node) is None else node.arguments[:1]:
        _check_call(operand)


def _check_options(call: Operation) -> None:
    allowed, count, part = FUNCTIONS[call.function], len(operands(call)), quoted(source(call))
    needs_one = {
        "C": Message("formula-contrasts", part=part, names=list(CONTRASTS)),
        "relevel": Message("formula-relevel", part=part),
    }.get(call.function)
    about = {"part": part, "function": call.function, "options": joined(allowed, "and") or "none"}
    wrong = InputError(needs_one or Message("formula-arguments", **about))
    if not count or any(call.keywords[:count]) or (needs_one and len(call.arguments) == count):
        raise wrong
    unnamed = (name for name in allowed if name not in (*call.keywords, "raw"))
    unused = dict(allowed)
    for keyword, argument in zip(call.keywords[count:], call.arguments[count:], strict=True):
        name, values = keyword or next(unnamed, ""), _constant(argument)
        if name not in unused or not unused.pop(name)(values):
            raise wrong
        if name in _LARGEST and len(values) == 1 and values[0] not in range(1, _LARGEST[name] + 1):
            raise InputError("formula-whole", part=part, option=name, most=_LARGEST[name])


def _constant(node: Node) -> list[object]:
    """The values of a constant, such as 3, c(2, 5) or 1:3. None stands for anything else."""
    if not isinstance(node, Operation):
        return [node.value if isinstance(node, Constant) else None]
    match node.function, [_constant(argument) for argument in node.arguments]:
        case "-", [[float(value)]]:
            return [-value]
        case ":", [[float(low)], [float(high)]] if 0 <= high - low <= _LONGEST_RANGE:
            return [low + step for step in range(int(high - low) + 1)]
        case "c", [_, *_] as parts if not any(node.keywords):
            return [value for part in parts for value in part]
    return [None]
