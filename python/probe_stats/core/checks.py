"""The one comparison of two engines: their rows and a tolerance for each quantity go in.

r, python = run_both(lambda: count(calls), "count", calls=calls)
found = compare(r, python, ["judge"], {"n": 0, "share": exact(), "p": monte_carlo(9999)})
found.rows      # R's rows, each with its `check` and `check_detail`
found.checks    # judge, quantity, lme4, statsmodels, gap, tolerance, ok
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

import pandas as pd
from scipy.special import stdtrit

from probe_stats.core.errors import EngineError
from probe_stats.core.messages import Message, joined
from probe_stats.core.r.bridge import r_session

AGREE, DISAGREE, DEGENERATE, UNCHECKED = "agree", "disagree", "degenerate", "unchecked"
MODELS, LANGUAGES = ("lme4", "statsmodels"), ("R", "Python")  # what the two engines are called
COLUMNS = ["quantity", "lme4", "statsmodels", "gap", "tolerance", "ok"]
COEFFICIENT = ("estimate", "se", "df", "ci_low", "ci_high")

TOLERANCE = 1e-5  # estimates in SEs, SEs relative, variances as a share of the total
SLOPE_TOLERANCE = 1e-4  # the same for models with random slopes
DF_TOLERANCE = 1e-3
EXACT_TOLERANCE = 1e-9  # exact p-values, and whatever else needs no optimiser
ZERO_VARIANCE_SHARE = 1e-5
_MONTE_CARLO_SDS = 5

T = TypeVar("T")
Row = dict[str, Any]
Rows: TypeAlias = pd.DataFrame | Iterable[Mapping[str, Any]]
Rule = Callable[[float, float], float]  # the widest gap that R's figure and Python's may have
Tolerances = Mapping[str, float | Rule]


def exact(floor: float = 0.0) -> Rule:
    """Equal to 1e-9 relative. `floor` is the rounding error of a quantity that may be zero."""
    return lambda r, _: max(EXACT_TOLERANCE * abs(r), floor)


def monte_carlo(draws: int) -> Rule:
    """For two p-values, at least one of them from `draws` random sign flips."""

    def widest(r: float, python: float) -> float:
        p = (r + python) / 2
        return _MONTE_CARLO_SDS * math.sqrt(2 * p * (1 - p) / draws) + 1 / draws

    return widest


def loglik(r: float, _: float) -> float:
    return max(1e-6, 1e-9 * abs(r))


def coefficient(se: float, df: float, tolerance: float = TOLERANCE) -> dict[str, float]:
    """The tolerances of an estimate, its SE, df and interval, from R's SE and df."""
    # An end of the interval may move as far as the three tolerances together can move it.
    t, t_wider = stdtrit(df, 0.975), stdtrit(df * (1 - DF_TOLERANCE), 0.975)
    end = float(se * (tolerance * (1 + t) + t_wider - t))
    widest = tolerance * se, tolerance * se, DF_TOLERANCE * df, end, end
    return dict(zip(COEFFICIENT, widest, strict=True))


def where_given(tolerances: Tolerances, r: Row, python: Row) -> dict[str, float | Rule]:
    """Without the quantities that neither engine has, so that `checks` has no row for them."""
    given = (name for name in tolerances if not (math.isnan(r[name]) and math.isnan(python[name])))
    return {name: tolerances[name] for name in given}


class Figures(dict[str, Any]):
    """One engine's row. A figure that it lacks is NaN."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        super().__init__({name: math.nan if x is None else x for name, x in row.items()})

    def __missing__(self, _: str) -> float:
        return math.nan


@dataclass(frozen=True)
class Check:
    """One quantity from each engine. NaN is "no figure", and agrees only with NaN."""

    quantity: str
    lme4: float
    statsmodels: float
    tolerance: float
    labels: Mapping[str, Any] = field(default_factory=dict)  # the keys of its row

    @property
    def gap(self) -> float:
        return abs(self.lme4 - self.statsmodels)

    @property
    def ok(self) -> bool:
        return self.gap <= self.tolerance or (
            math.isnan(self.lme4) and math.isnan(self.statsmodels)
        )

    def row(self) -> Row:
        return {column: getattr(self, column) for column in COLUMNS}


@dataclass(frozen=True)
class Comparison:
    """R's `rows` with their verdicts, and every quantity that was compared. `a + b` has both."""

    rows: list[Row] = field(default_factory=list)
    found: list[Check] = field(default_factory=list)
    keys: Sequence[str] = ()
    engines: tuple[str, str] = MODELS

    def __add__(self, other: "Comparison") -> "Comparison":
        keys = list(dict.fromkeys([*self.keys, *other.keys]))
        return Comparison(self.rows + other.rows, self.found + other.found, keys, other.engines)

    @property
    def checks(self) -> pd.DataFrame:
        table = [{**check.labels, **check.row()} for check in self.found]
        names = {"lme4": "r", "statsmodels": "python"} if self.engines == LANGUAGES else {}
        return pd.DataFrame(table, columns=[*self.keys, *COLUMNS]).rename(columns=names)

    @property
    def check(self) -> str:
        return worst_check(row["check"] for row in self.rows)

    @property
    def gaps(self) -> str:
        """Empty when every quantity agrees."""
        return disagreement(self.found, self.engines[1], self.engines[0])

    @property
    def notes(self) -> list[str]:
        """For a result that has no table in which to show its `check_detail`."""
        missing = [row["check_detail"] for row in self.rows if row["check"] == UNCHECKED]
        gaps = [Message("rcheck-disagree", gaps=self.gaps)] if self.gaps else []
        return [*dict.fromkeys(filter(None, missing)), *gaps]


def compare(
    r: Rows,
    python: Rows,
    keys: Sequence[str],
    tolerances: Tolerances | Callable[[Row, Row], Tolerances],
    *,
    engines: tuple[str, str] = MODELS,
    beside: Sequence[str] = (),
    name: Callable[[str, Row], str] = lambda quantity, _: quantity,
) -> Comparison:
    """Match the engines' rows by `keys`, and hold each quantity of `tolerances` to its own.

    `tolerances` may be a function of R's row and Python's. Python's figures for the quantities
    `beside` join R's row as `NAME_statsmodels`. `name` gives a quantity's name in `checks`.

    A row disagrees if a quantity does, as when only one engine has the row. Otherwise it is
    unchecked if either engine gives an `error` or nothing was compared, and degenerate if R's says
    `degenerate`. The rows come in Python's order.
    """
    in_r, in_python = _by_key(r, keys), _by_key(python, keys)
    rows: list[Row] = []
    found = []
    for key in {**in_python, **in_r}:
        labels = dict(zip(keys, key, strict=True))
        first, second = (Figures(own.get(key, labels)) for own in (in_r, in_python))
        own = []
        declared = tolerances(first, second) if callable(tolerances) else tolerances
        for quantity, rule in declared.items():
            pair = first[quantity], second[quantity]
            widest = rule(*pair) if callable(rule) else rule
            own.append(Check(name(quantity, first), *pair, widest, labels))
        check, detail = _verdict(first, second, own, engines)
        further = {f"{quantity}_statsmodels": second[quantity] for quantity in beside}
        rows.append(Figures({**first, **further, "check": check, "check_detail": detail}))
        found += own
    return Comparison(rows, found, keys, engines)


def _by_key(rows: Rows, keys: Sequence[str]) -> dict[tuple[Any, ...], Mapping[Any, Any]]:
    records = rows.to_dict("records") if isinstance(rows, pd.DataFrame) else rows
    return {tuple(row[key] for key in keys): row for row in records}


def _verdict(r: Row, python: Row, own: list[Check], engines: tuple[str, str]) -> tuple[str, str]:
    if gaps := disagreement(own, engines[1], engines[0]):
        return DISAGREE, gaps
    for engine, error in zip(engines, (r["error"], python["error"]), strict=True):
        if isinstance(error, str) and error:
            return UNCHECKED, Message("fit-check-failed", engine=engine, error=error)
    return (DEGENERATE if r["degenerate"] is True else AGREE if own else UNCHECKED), ""


def run_both(python: Callable[[], T], function: str, /, **arguments: Any) -> tuple[Any, T]:
    """The value of R's `function` and that of `python`, which works meanwhile."""
    pending = r_session().submit(function, **arguments)
    found = python()
    return pending.wait(), found


def second_opinion(
    python: Callable[[], T],
    tolerances: Tolerances | Callable[[Row, Row], Tolerances],
    function: str,
    arguments: Mapping[str, Any],
    **labels: Any,
) -> tuple[T, Comparison]:
    """One row that needs no mixed model: the attributes of `python`'s value against R's.

    Without R the value is still given, unchecked. `labels` are the keys of the row.
    """
    try:
        r, found = run_both(python, function, **arguments)
    except EngineError as error:
        row = {"check": UNCHECKED, "check_detail": Message("rcheck-unchecked", error=error)}
        return python(), Comparison([labels | row], [], list(labels), LANGUAGES)
    rows = [r | labels], [vars(found) | labels]
    return found, compare(*rows, list(labels), tolerances, engines=LANGUAGES)


def disagreement(checks: Iterable[Check], second: str = MODELS[1], first: str = MODELS[0]) -> str:
    """Empty when all agree; else the quantities that do not, and who found the better optimum."""
    checks = list(checks)
    failed = [check for check in checks if not check.ok]
    if not failed:
        return ""
    parts = [
        Message(
            "fit-check-gap",
            quantity=failed[0].quantity,
            lme4=f"{failed[0].lme4:.8g}",
            statsmodels=f"{failed[0].statsmodels:.8g}",
            first=first,
            engine=second,
            gap=f"{failed[0].gap:.2g}",
            tolerance=f"{failed[0].tolerance:.2g}",
        )
    ]
    if others := [check.quantity for check in failed[1:]]:
        parts.append(Message("fit-check-also", quantities=others))
    for check in checks:
        if check.quantity == "loglik" and not math.isnan(check.gap):
            engine = first if check.lme4 > check.statsmodels else second
            better = Message("fit-check-better", engine=engine)
            parts.append(Message("fit-check-equal") if check.ok else better)
    return joined(parts, "semicolon")


def worst_check(*columns: Iterable[str]) -> str:
    """The worst state in these `check` columns."""
    found = set().union(*columns)
    return next((s for s in (DISAGREE, UNCHECKED, DEGENERATE, AGREE) if s in found), UNCHECKED)


def worded_frame(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    """A table whose explanations are still Messages. pandas would store them as plain text."""
    worded = [name for name in ("check_detail", "reason", "quantity", "rule") if name in columns]
    kept = pd.DataFrame(rows, columns=worded, dtype=object)
    return pd.DataFrame(rows, columns=columns).assign(**{name: kept[name] for name in worded})
