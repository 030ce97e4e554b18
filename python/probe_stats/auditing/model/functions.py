"""The allow-list: the functions that a formula may call, and the constants that each one takes."""

from collections.abc import Callable

from probe_stats.auditing.model.syntax import (
    CONDITIONS,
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


def _labels(values: list[object]) -> bool:
    return any(_several(kind)(values) for kind in (str, float, bool))


# Each function takes one variable, and then these options, in R's order.
FUNCTIONS: dict[str, dict[str, _Test]] = {
    **{name: {} for name in ("I", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")},
    "log": {"base": _NUMBER},
    "scale": {"center": _FLAG, "scale": _FLAG},
    "poly": {"degree": _NUMBER, "raw": _FLAG},
    **dict.fromkeys(("ns", "splines::ns"), _KNOTS | _ENDS),
    **{name: _KNOTS | {"degree": _NUMBER} | _ENDS for name in ("bs", "splines::bs")},
    **{name: {} for name in ("as.factor", "as.ordered", "as.numeric", "is.na", "offset")},
    **{name: {"na.rm": _FLAG} for name in ("mean", "median", "sd", "min", "max")},
    **{name: {} for name in ("cbind", "ifelse")},  # of two and of three variables
    "factor": {"levels": _labels, "labels": _labels, "ordered": _FLAG},
    "ordered": {"levels": _labels, "labels": _labels},
    "dummy": {"levelsToKeep": _labels},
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
GROUPING = ("factor", "as.factor", "ordered", "as.ordered", "interaction")
AS_FACTOR = (*GROUPING, "C", "dummy")  # these take numbers as codes
# Inside another function, these would lose their columns or contrasts.
_OUTERMOST = ("poly", "C", "dummy", "ns", "bs", "splines::ns", "splines::bs")
_BY_NAME = ("raw", "ordered", "na.rm")  # in R, other options come before these
_ARITHMETIC = ("(", "+", "-", "*", "/", "^", *CONDITIONS)


def operands(call: Operation) -> tuple[Node, ...]:
    """The arguments that are variables."""
    if call.function == "interaction":
        return tuple(a for k, a in zip(call.keywords, call.arguments, strict=True) if not k)
    is_all = call.function in ("cbind", "ifelse") or not (call.keywords or call.function == "%in%")
    return call.arguments if is_all else call.arguments[:1]


def named_levels(call: Operation) -> list[str]:
    """The labels in relevel(f, "a"), f == "a", f %in% c("a", "b") or dummy(f, "a")."""
    if calls(call, "relevel", "==", "!=", "%in%", "dummy") and len(call.arguments) == 2:
        values = _constant(call.arguments[1])
        if call.function == "dummy" or _several(str)(values):
            return [*map(label, values)]
    return []


def label(value: object) -> str:
    """A constant as the level that R makes of it."""
    return source(Constant(value)) if isinstance(value, float | bool) else str(value)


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
    if calls(node, "ifelse") and node.keywords != ("", "", ""):
        raise InputError("formula-ifelse", part=quoted(source(node)))
    if calls(node, "%in%") and not _labels(_constant(node.arguments[1])):
        raise InputError("formula-in", part=quoted(source(node)))
    if node.function not in _ARITHMETIC:
        inside = calls(node, *_OUTERMOST, "offset") and node.function not in outermost
        if inside or node.function not in FUNCTIONS:
            raise misplaced(node)
        if node.function != "cbind":
            options(node)
    for place, operand in enumerate(operands(node)):
        may_be_label = place and calls(node, "ifelse", "==", "!=")
        if not (may_be_label and isinstance(operand, Constant)):
            _check_call(operand)


def options(call: Operation) -> dict[str, list[object]]:
    """The constants of a call by name, if they are allowed."""
    allowed, count, part = FUNCTIONS[call.function], len(operands(call)), quoted(source(call))
    needs_one = {
        "C": Message("formula-contrasts", part=part, names=list(CONTRASTS)),
        "relevel": Message("formula-relevel", part=part),
    }.get(call.function)
    about = {"part": part, "function": call.function, "options": joined(allowed, "and") or "none"}
    wrong = InputError(needs_one or Message("formula-arguments", **about))
    if not count or any(call.keywords[:count]) or (needs_one and len(call.arguments) == count):
        raise wrong
    unnamed = (name for name in allowed if name not in (*call.keywords, *_BY_NAME))
    found = {}
    for keyword, argument in zip(call.keywords[count:], call.arguments[count:], strict=True):
        name, values = keyword or next(unnamed, ""), _constant(argument)
        if name in found or name not in allowed or not allowed[name](values):
            raise wrong
        if name in _LARGEST and len(values) == 1 and values[0] not in range(1, _LARGEST[name] + 1):
            raise InputError("formula-whole", part=part, option=name, most=_LARGEST[name])
        found[name] = values
    return found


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
