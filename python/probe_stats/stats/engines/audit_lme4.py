"""Any mixed model in lme4, and a fit that lme4 saved. R is given ASCII codes, never users' text."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from probe_stats.errors import InputError, quoted
from probe_stats.stats.audit.fit import Coefficients, Covariance, Fit
from probe_stats.stats.audit.formula import read_formula
from probe_stats.stats.audit.syntax import Constant, Node, Operation, parse, source, walk
from probe_stats.stats.audit.variables import Factor, Model, Numeric, Variable
from probe_stats.stats.engines.r_bridge import Pending, RError, r_session

DEFAULT_OPTIMUM, REFINED, THOROUGH = range(3)

_CODE = re.compile(r"[VL]\d+_")
_NUMERAL = re.compile(r"[0-9.e+-]+|TRUE|FALSE")


@dataclass(frozen=True)
class Lme4Fit(Fit):
    kenward_roger: Coefficients | None
    default_loglik: float | None  # of lmer() with its default settings, unless that failed
    said: tuple[str, ...]  # its warnings and messages


@dataclass(frozen=True)
class Figures:
    """What summary() prints of a fit. `effects` are the names of its random effects."""

    terms: list[str]
    effects: list[str]
    estimate: np.ndarray
    se: np.ndarray
    sigma: float
    loglik: float


@dataclass(frozen=True)
class Saved:
    theta: list[float]
    figures: Figures
    said: tuple[str, ...]


class Lme4:
    def __init__(self, model: Model) -> None:
        self._codes = {node: f"V{number}_" for number, node in enumerate(model.columns)}
        self._texts = {code: source(node) for node, code in self._codes.items()}
        self._level_codes: dict[str, str] = {}
        fixed = {variable for term in model.formula.fixed.terms for variable in term}
        self._model = {
            "formula": source(model.formula.tree, self._coded),
            "columns": {self._codes[n]: self._column(v) for n, v in model.columns.items()},
            "contrasts": {
                self._codes[node]: self._column(value.contrasts)
                for node, value in model.columns.items()
                if isinstance(value, Factor) and value.contrasts and node in fixed
            },
            "complete": model.complete,
            "reml": model.reml,
            "weights": model.weights,
            "offset": model.offset,
        }

    def start(self, effort: int, kenward_roger: bool) -> Pending:
        return r_session().submit(
            "audit_fit", model=self._model, effort=effort, kenward_roger=kenward_roger
        )

    def finish(self, pending: Pending) -> Lme4Fit:
        reply = self._wait(pending)
        random = {}
        for term in reply["random"]:
            group = frozenset(self._texts[code] for code in _CODE.findall(term["group"]))
            names = tuple(map(self._decoded, term["names"]))
            matrix = np.array(term["covariance"], dtype=float).reshape(len(names), -1)
            random[group, names] = Covariance(self._decoded(term["group"]), matrix, term["rank"])
        adjusted = reply["kenward_roger"]
        return Lme4Fit(
            fixed=self._coefficients(reply["fixed"]),
            random=random,
            residual_variance=reply["sigma"] ** 2,
            loglik=reply["loglik"],
            kenward_roger=adjusted and self._coefficients(adjusted),
            default_loglik=reply["default_loglik"],
            said=tuple(map(self._decoded, reply["said"])),
        )

    def figures_at(self, theta: list[float]) -> Figures:
        reply = self._wait(r_session().submit("audit_figures_at", model=self._model, theta=theta))
        names = {key: list(map(self._decoded, reply[key])) for key in ("terms", "effects")}
        return _figures(reply | names)

    def _wait(self, pending: Pending) -> Any:
        try:
            return pending.wait()
        except RError as error:
            raise InputError("audit-lme4-fails", error=self._decoded(str(error))) from None

    def _coded(self, node: Node) -> str | None:
        if isinstance(node, Constant) and isinstance(node.value, str):
            return f'"{self._level(node.value)}"'
        return self._codes.get(node)

    def _level(self, text: str) -> str:
        """Numerals stay, so that relevel(factor(dose), ref = "10") finds the level that R makes."""
        if not text or _NUMERAL.fullmatch(text):
            return text
        code = self._level_codes.setdefault(text, f"L{len(self._level_codes)}_")
        self._texts[code] = text
        return code

    def _decoded(self, text: str) -> str:
        return _CODE.sub(lambda code: self._texts.get(code[0], code[0]), text)

    def _column(self, value: Variable) -> dict[str, Any]:
        if isinstance(value, Numeric):
            suffixes = [self._level(suffix) for suffix in value.suffixes]
            return {"values": value.values.ravel(order="F"), "suffixes": suffixes}
        return {
            "codes": value.codes,
            "levels": [self._level(level) for level in value.levels],
            "ordered": value.ordered,
            "slope_contrasts": value.slope_contrasts and self._column(value.slope_contrasts),
        }

    def _coefficients(self, table: dict[str, list[Any]]) -> Coefficients:
        figures = (np.array(table[name], dtype=float) for name in ("estimate", "se", "df"))
        return Coefficients(tuple(map(self._decoded, table["term"])), *figures)


def read_saved(content: bytes, name: str) -> tuple[Model, Saved]:
    """The model and data inside an .rds file, and the figures that it stores."""
    with tempfile.TemporaryDirectory(prefix="probe-stats-") as folder:
        path = Path(folder) / "model.rds"  # R cannot open every name in every locale
        path.write_bytes(content)
        try:
            reply = r_session().call("audit_read_saved", path=path)
        except RError as error:
            raise InputError("audit-saved-unreadable", name=name, error=error) from None
    if reply["kind"] in ("glmerMod", "nlmerMod", "glmmTMB", "glmmPQL", "clmm"):
        raise InputError("audit-saved-glmm", name=name, kind=reply["kind"])
    if reply["kind"] != "lmerMod":
        raise InputError("audit-saved-other", name=name, kind=quoted(reply["kind"]))
    formula = read_formula(reply["formula"])
    if reply["rescaled"]:
        raise InputError("audit-saved-rescaled", name=name)
    columns: dict[Node, Variable] = {}
    for text, column in zip(reply["variables"], reply["columns"], strict=True):
        node = parse(text)
        if isinstance(node, Operation) and node.function == "offset":
            node = node.arguments[0]
        columns[node] = _variable(column)
    groups = (name for term in formula.random for name in term.group)
    for node in (formula.response, *formula.predictors, *formula.offsets, *groups):
        if node not in columns:
            raise InputError("audit-saved-lacks", name=name, part=quoted(source(node)))
    used = set(walk(formula.tree))
    columns = {node: column for node, column in columns.items() if node in used}
    rows = np.arange(len(columns[formula.response].missing)) + 1
    weights, offset = (reply[key] and np.array(reply[key], float) for key in ("weights", "offset"))
    if weights is not None and not (weights > 0).all():
        raise InputError("audit-saved-weights", name=name)
    model = Model(formula, columns, name, rows, reply["reml"], weights, offset)
    return model, Saved(reply["theta"], _figures(reply["stored"]), tuple(reply["said"]))


def _variable(column: dict[str, Any]) -> Variable:
    if "levels" not in column:
        return _numeric(column)
    fixed, slopes = (column[k] and _numeric(column[k]) for k in ("contrasts", "slope_contrasts"))
    codes = np.array([-1 if code is None else code for code in column["codes"]])
    return Factor(codes, tuple(column["levels"]), column["ordered"], fixed, slopes)


def _numeric(column: dict[str, Any]) -> Numeric:
    values, suffixes = np.array(column["values"], dtype=float), tuple(column["suffixes"])
    return Numeric(values if suffixes == ("",) else values.reshape(len(suffixes), -1).T, suffixes)


def _figures(reply: dict[str, Any]) -> Figures:
    estimate, se, scalars = (
        np.array(values, dtype=float)
        for values in (reply["estimate"], reply["se"], [reply["sigma"], reply["loglik"]])
    )
    return Figures(reply["terms"], reply["effects"], estimate, se, *scalars)
