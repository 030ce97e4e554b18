"""An lme4 formula: checked against the allow-list, and expanded into terms by R's rules."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce

from probe_stats.auditing.model.functions import FUNCTIONS, GROUPING, check_variable, misplaced
from probe_stats.auditing.model.structures import HOM_BY_DEFAULT, Structure
from probe_stats.auditing.model.syntax import (
    Constant,
    Name,
    Node,
    Operation,
    calls,
    parse,
    rewritten,
    source,
    walk,
)
from probe_stats.core.errors import InputError, quoted

MAX_TERMS = 200
MAX_RANDOM_TERMS = 20

Term = tuple[Node, ...]  # the variables that are multiplied together
_Product = frozenset[Node]


@dataclass(frozen=True)
class Terms:
    intercept: bool
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class RandomTerm:
    slopes: Terms
    group: tuple[Node, ...]
    structure: Structure | None = None


@dataclass(frozen=True)
class Formula:
    right: Node
    response: Node
    fixed: Terms
    random: tuple[RandomTerm, ...]
    offsets: tuple[Node, ...]

    @property
    def tree(self) -> Node:
        return Operation("~", (self.response, self.right))

    @property
    def text(self) -> str:
        return source(self.tree)

    @property
    def names(self) -> list[Name]:
        return list(dict.fromkeys(node for node in walk(self.tree) if isinstance(node, Name)))

    @property
    def variables(self) -> list[Node]:
        """The columns of lme4's model frame, such as x, log(x) and offset(x)."""
        return list(dict.fromkeys([self.response, *_variables(self.right)]))

    @property
    def predictors(self) -> list[Node]:
        sides = (self.fixed, *(term.slopes for term in self.random))
        return list(dict.fromkeys(v for side in sides for term in side.terms for v in term))


def read_formula(text: str, mixed: bool = True, known: Mapping[str, Node] | None = None) -> Formula:
    """With `mixed` false, the formula needs no random term. `known` are a saved fit's variables."""
    tree = rewritten(parse(text, known), _without_us)
    _check_functions(tree)
    if not calls(tree, "~"):
        raise InputError("formula-no-tilde")
    response, right = tree.arguments
    # y ~ 1 | g
    is_bare = calls(right, "|") and (known is not None or right.arguments[0] == Constant(1.0))
    expansion = _Expansion(outermost=True)
    fixed = expansion.terms(Operation("(", (right,)) if is_bare else right)
    check_variable(response, "cbind")
    random = [term for bar, structure in expansion.bars for term in _random_terms(bar, structure)]
    if mixed and not random:
        raise InputError("formula-no-random-term")
    if len(random) > MAX_RANDOM_TERMS:
        raise InputError("formula-too-many-random-terms", limit=MAX_RANDOM_TERMS)
    formula = Formula(right, response, fixed, tuple(random), tuple(expansion.offsets))
    if response in formula.predictors:
        raise InputError("formula-both-sides", part=quoted(source(response)))
    return formula


def with_random_terms(formula: Formula, other: Formula) -> Formula:
    """The fixed effects of `formula`, and the random terms of `other`."""
    computed = {part for own in (*formula.variables, *other.variables) for part in walk(own)}

    def is_random(node: Node) -> bool:
        is_bar = calls(node, "(") and calls(node.arguments[0], "|", "||") and node not in computed
        return is_bar or bool(_structure(node))

    rights = formula.right, other.right
    ours, theirs = (Operation("(", (right,)) if calls(right, "|") else right for right in rights)
    intercept = Constant(float(formula.fixed.intercept))
    fixed = rewritten(ours, lambda node: intercept if is_random(node) else node)
    right = chain("+", [fixed, *filter(is_random, walk(theirs))])
    return replace(formula, right=right, random=other.random)


def _variables(node: Node) -> Iterator[Node]:
    if isinstance(node, Name) or calls(node, *FUNCTIONS):
        yield node
    elif isinstance(node, Operation):
        for argument in node.arguments:
            yield from _variables(argument)


def _without_us(node: Node) -> Node:
    """us() in the spelling that every lme4 reads."""
    match node:
        case Operation("us", (Operation("|") as bar,)):
            return Operation("(", (bar,))
    return node


def _structure(node: Node) -> Structure | None:
    match node:
        case Operation(kind, (Operation("|"),), ("",)) if kind in HOM_BY_DEFAULT:
            return Structure(kind, HOM_BY_DEFAULT[kind])
        case Operation(kind, (Operation("|"), Constant(bool(hom))), ("", "hom")):
            return Structure(kind, hom) if kind in HOM_BY_DEFAULT else None
    return None


def chain(operator: str, nodes: Iterable[Node]) -> Node:
    return reduce(lambda left, right: Operation(operator, (left, right)), nodes)


def _check_functions(tree: Node) -> None:
    for node in walk(tree):
        if node == Name("."):
            raise InputError("formula-dot")
        match node:
            case Operation(name, arguments, keywords) if keywords or not arguments:
                if name in ("us", *HOM_BY_DEFAULT) and not _structure(node):
                    raise InputError("formula-structure")
                if name not in (*FUNCTIONS, *HOM_BY_DEFAULT, "c"):
                    known = sorted(own for own in FUNCTIONS if ":" not in own)
                    raise InputError("formula-function", name=quoted(name), names=known)


def _unique(products: Iterable[_Product]) -> list[_Product]:
    found: dict[_Product, None] = {}
    for product in products:
        found[product] = None
        if len(found) > MAX_TERMS:
            raise InputError("formula-too-many-terms", limit=MAX_TERMS)
    return list(found)


class _Expansion:
    """The algebra of R's `terms()`. A term's variables stand in the order first met."""

    def __init__(self, outermost: bool = False) -> None:
        self.outermost = outermost
        self.intercept = True
        self.variables: list[Node] = []
        self.bars: list[tuple[Operation, Structure | None]] = []
        self.offsets: list[Node] = []

    def terms(self, node: Node) -> Terms:
        products = sorted(self._sum(node, 1), key=len)
        return Terms(
            self.intercept, tuple(tuple(sorted(p, key=self.variables.index)) for p in products)
        )

    def _sum(self, node: Node, sign: int) -> list[_Product]:
        """`sign` is 1 in a sum, -1 after a minus, and 0 inside a product."""
        added = self.outermost and sign == 1
        match node:
            case Constant(float(value)) if sign and value in (0, 1):
                self.intercept = (value == 1) == (sign == 1)
            case Operation("(", (Operation("|" | "||") as bar,)) if added:
                self.bars.append((bar, None))
            case Operation(_, (Operation() as bar, *_)) if added and _structure(node):
                self.bars.append((bar, _structure(node)))
            case Operation("offset") if added and node not in self.offsets:
                check_variable(node, "offset")
                self.offsets.append(node)
            case Operation("(" | "+", parts):
                return _unique(product for part in parts for product in self._sum(part, sign))
            case Operation("-", (*minuend, subtrahend)):
                if minuend and _is_all_random(minuend[0]):
                    raise InputError("formula-minus", part=quoted(source(node)))
                kept = self._sum(minuend[0], sign) if minuend else []
                removed = self._sum(subtrahend, -sign)
                return [product for product in kept if product not in removed]
            case Operation("^", (base, Constant(float(power)))) if power in range(2, 10):
                products = factors = self._factors(base)
                for _ in range(int(power) - 1):
                    products = _unique(a | b for a in factors for b in products)
                return products
            case Operation(":" | "*" | "/" | "%in%" as operator, (left, right)):
                return _unique(_multiply(operator, self._factors(left), self._factors(right)))
            case Operation(function) if function not in FUNCTIONS:
                raise misplaced(node)
            case _:
                check_variable(node)
                self.variables.append(node)
                return [frozenset([node])]
        return []

    def _factors(self, node: Node) -> list[_Product]:
        if products := self._sum(node, 0):
            return products
        raise misplaced(node)


def _is_all_random(node: Node) -> bool:
    if calls(node, "(", "+"):
        return all(map(_is_all_random, node.arguments))
    return calls(node, "|", "||", *HOM_BY_DEFAULT)


def _multiply(operator: str, left: list[_Product], right: list[_Product]) -> list[_Product]:
    if operator == "/":
        return [*left, *(b.union(*left) for b in right)]
    if operator == "%in%":
        return [a.union(*right) for a in left]
    crossed = [a | b for a in left for b in right]
    return crossed if operator == ":" else [*left, *right, *crossed]


def _random_terms(bar: Operation, structure: Structure | None) -> list[RandomTerm]:
    left, right = bar.arguments
    slopes = _Expansion().terms(left)
    if not slopes.terms and (bar.function == "||" or not slopes.intercept):
        raise InputError("formula-no-slope", term=quoted(source(bar)))
    if not _is_group(right):
        raise InputError("formula-bad-group", part=quoted(source(right)))
    if any(isinstance(node, Name) and node in walk(left) for node in walk(right)):
        raise InputError("formula-slope-is-group", term=quoted(source(bar)))
    parts = [slopes]
    if bar.function == "||":
        parts = [Terms(True, ())] * slopes.intercept + [Terms(False, (t,)) for t in slopes.terms]
    groups = _Expansion().terms(right).terms
    return [RandomTerm(part, group, structure) for part in parts for group in groups]


def _is_group(node: Node) -> bool:
    if calls(node, "(", ":", "/"):
        return all(map(_is_group, node.arguments))
    return isinstance(node, Name) or calls(node, *GROUPING)
