"""The model, the data and the figures inside a fit that lme4 saved."""

import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from probe_stats.auditing.model.codes import Codes
from probe_stats.auditing.model.evaluation import evaluated
from probe_stats.auditing.model.formula import Formula, chain, read_formula
from probe_stats.auditing.model.syntax import (
    CONDITIONS,
    Node,
    Operation,
    Verbatim,
    calls,
    source,
    walk,
)
from probe_stats.auditing.model.variables import LINKS, Factor, Family, Model, Variable
from probe_stats.core.errors import InputError, quoted
from probe_stats.core.r.bridge import RError, r_session


@dataclass(frozen=True)
class Figures:
    """What summary() prints of a fit. `effects` are the names of its random effects."""

    terms: list[str]
    effects: list[str]
    estimate: np.ndarray
    se: np.ndarray
    sigma: float
    loglik: float
    left_out: float = 0  # the part of `loglik` that lme4 does not store under quadrature


@dataclass(frozen=True)
class Saved:
    theta: list[float]
    figures: Figures
    said: tuple[str, ...]
    also: Sequence[Formula] = ()
    df: list[float] | None = None  # lmerTest's


def read_saved(content: bytes, name: str, also: Sequence[str] = ()) -> tuple[Model, Saved]:
    """The model and data inside an .rds file, and the figures that it stores.

    The model also has the variables of the formulas `also`. Those may use any
    variable of the fit, whatever its function; `Saved.also` is then what was read.
    """
    return saved_model(opened_in_r("audit_read_saved", content, name), name, also)


def opened_in_r(function: str, content: bytes, name: str, **more: Any) -> Any:
    """The value of an R function that takes the `path` of a saved file."""
    with tempfile.TemporaryDirectory(prefix="probe-stats-") as folder:
        path = Path(folder) / "saved"  # R cannot open every name in every locale
        path.write_bytes(content)
        try:
            return r_session().call(function, path=path, **more)
        except RError as error:
            raise InputError("audit-saved-unreadable", name=name, error=error) from None


def saved_model(reply: dict[str, Any], name: str, also: Sequence[str] = ()) -> tuple[Model, Saved]:
    """From a fit as R's `audit_saved_fit` takes it apart."""
    if reply["kind"] == "nlmerMod":
        raise InputError("formula-saved-nonlinear", name=name)
    if reply["kind"] not in ("lmerMod", "glmerMod"):
        raise InputError("audit-saved-other", name=name, kind=quoted(reply["kind"]))
    family = reply["family"] and _family(Family(**reply["family"]), name)
    if reply["recentred"]:
        raise InputError("audit-saved-rescaled", name=name)
    columns: dict[Node, Variable] = {}
    known: dict[str, Node] = {}
    for text, column in zip(reply["variables"], reply["columns"], strict=True):
        inner = re.fullmatch(r"offset\((.*)\)", text)
        node = _node(inner[1] if inner else text)
        columns[node] = Codes().variable(column)
        if isinstance(node, Verbatim):
            known[text] = Operation("offset", (node,), ("",)) if inner else node
    others = [_node(text) for text in reply["others"]]
    dot = {".": Operation("(", (chain("+", others),))} if others else {}
    formula = read_formula(reply["formula"], known=known | dot)
    formulas = [formula, *(read_formula(text, mixed=False, known=known) for text in also)]
    rows = np.arange(len(columns[formula.response].missing)) + 1
    used = {node for each in formulas for node in walk(each.tree)}
    columns = {node: column for node, column in columns.items() if node in used}
    weights, offset = (reply[key] and np.array(reply[key], float) for key in ("weights", "offset"))
    if weights is not None and not (weights >= 0 if family else weights > 0).all():
        raise InputError("audit-saved-weights", name=name)
    if family and isinstance(outcome := columns[formula.response], Factor):
        columns[formula.response] = _first_against_rest(outcome)
    model = Model(formula, columns, name, rows, reply["reml"], weights, offset, family)
    stored = read_figures(reply["stored"])
    saved = Saved(reply["theta"], stored, tuple(reply["said"]), formulas[1:], reply["df"])
    return evaluated(model, formulas), saved


def _first_against_rest(outcome: Factor) -> Factor:
    """As glmer reads a factor: its first level is a failure, and every other one a success."""
    first, *rest = outcome.levels
    return Factor(outcome.codes.clip(max=1), (first, " / ".join(rest))) if rest else outcome


def _node(text: str) -> Node:
    """A variable as any formula would hold it, or else just its name."""
    with suppress(InputError):
        node = read_formula(f"{text} ~ 1", mixed=False).response
        if source(node) == text and not calls(node, *CONDITIONS):
            return node
    return Verbatim(text)


def _family(family: Family, name: str) -> Family:
    if family.link not in LINKS.get(family.name, ()):
        names = [f"{each} ({', '.join(links)})" for each, links in LINKS.items()]
        about = {"family": quoted(family.name), "link": quoted(family.link)}
        raise InputError("formula-saved-family", name=name, **about, known=names)
    return family


def read_figures(reply: dict[str, Any]) -> Figures:
    estimate, se = (np.array(reply[key], dtype=float) for key in ("estimate", "se"))
    scalars = np.array([reply.get(key, 0) for key in ("sigma", "loglik", "left_out")], dtype=float)
    return Figures(reply["terms"], reply["effects"], estimate, se, *scalars)
