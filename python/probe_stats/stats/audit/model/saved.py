"""The model, the data and the figures inside a fit that lme4 saved."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from probe_stats.errors import InputError, quoted
from probe_stats.stats.audit.model.formula import read_formula
from probe_stats.stats.audit.model.syntax import Node, Operation, parse, source, walk
from probe_stats.stats.audit.model.variables import Factor, Model, Numeric, Variable
from probe_stats.stats.engines.r_bridge import RError, r_session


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
    return model, Saved(reply["theta"], read_figures(reply["stored"]), tuple(reply["said"]))


def _variable(column: dict[str, Any]) -> Variable:
    if "levels" not in column:
        return _numeric(column)
    fixed, slopes = (column[k] and _numeric(column[k]) for k in ("contrasts", "slope_contrasts"))
    codes = np.array([-1 if code is None else code for code in column["codes"]])
    return Factor(codes, tuple(column["levels"]), column["ordered"], fixed, slopes)


def _numeric(column: dict[str, Any]) -> Numeric:
    values, suffixes = np.array(column["values"], dtype=float), tuple(column["suffixes"])
    return Numeric(values if suffixes == ("",) else values.reshape(len(suffixes), -1).T, suffixes)


def read_figures(reply: dict[str, Any]) -> Figures:
    estimate, se, scalars = (
        np.array(values, dtype=float)
        for values in (reply["estimate"], reply["se"], [reply["sigma"], reply["loglik"]])
    )
    return Figures(reply["terms"], reply["effects"], estimate, se, *scalars)
