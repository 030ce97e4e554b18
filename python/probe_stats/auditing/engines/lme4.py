"""Any mixed model in lme4. R is given ASCII codes, never users' text."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from probe_stats.auditing.fit import Coefficients, Covariance, Fit, Omnibus
from probe_stats.auditing.model.formula import with_double_bars
from probe_stats.auditing.model.saved import Figures, read_figures
from probe_stats.auditing.model.structures import Structure
from probe_stats.auditing.model.syntax import Constant, Node, rewritten, source
from probe_stats.auditing.model.variables import Factor, Model, Numeric, Variable
from probe_stats.core.errors import InputError
from probe_stats.core.r.bridge import Pending, RError, r_session
from probe_stats.core.r.install import STRUCTURES_LME4, is_before

_CODE = re.compile(r"[VL]\d+_")
_NUMERAL = re.compile(r"[0-9.e+-]+|TRUE|FALSE")


@dataclass(frozen=True)
class Lme4Fit(Fit):
    kenward_roger: Coefficients | None
    default_loglik: float | None  # of lmer() with its default settings, unless that failed
    said: tuple[str, ...]  # its warnings and messages
    predictor: np.ndarray | None  # a GLMM's
    clustered: dict[str, np.ndarray]  # by factor: each effect's ratio of variances, and its df


def _readable(model: Model) -> Node:
    """The formula as the installed lme4 can fit it rightly."""
    tree, terms = model.formula.tree, [term for term in model.formula.random if term.structure]
    if not terms or not is_before(version := r_session().require()["lme4"] or "", STRUCTURES_LME4):
        return tree
    slopes = [model.variable(node) for term in terms for own in term.slopes.terms for node in own]
    if any(term.structure != Structure("diag", hom=False) for term in terms) or any(
        isinstance(slope, Factor) or len(slope.suffixes) > 1 for slope in slopes
    ):
        raise InputError("audit-old-lme4", version=version)
    return rewritten(tree, with_double_bars)


class Lme4:
    def __init__(self, model: Model) -> None:
        self._codes = {node: f"V{number}_" for number, node in enumerate(model.columns)}
        self._texts = {code: source(node) for node, code in self._codes.items()}
        self._level_codes: dict[str, str] = {}
        fixed = {variable for term in model.formula.fixed.terms for variable in term}
        self._model = {
            "formula": source(_readable(model), self._coded),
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
            "family": model.family and vars(model.family),
        }

    def start(
        self, effort: int, kenward_roger: bool, added: np.ndarray | None, refine: bool = True
    ) -> Pending:
        """`added` are contrasts to test before the terms.

        Without `refine`, a GLMM is reported as glmer's defaults leave it.
        """
        model = self._model | {"added": None if added is None else added.ravel(order="F")}
        options = {"effort": effort, "kenward_roger": kenward_roger, "refine": refine}
        return r_session().submit("audit_fit", model=model, **options)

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
            engine="lme4",
            fixed=self._coefficients(reply["fixed"]),
            anova=[Omnibus(t["num_df"], t.get("den_df", np.inf), t["f"]) for t in reply["anova"]],
            random=random,
            residual_variance=reply["sigma"] ** 2,
            loglik=reply["loglik"],
            kenward_roger=adjusted and self._coefficients(adjusted),
            default_loglik=reply["default_loglik"],
            said=tuple(map(self._decoded, reply["said"])),
            predictor=np.array(reply["predictor"], float) if "predictor" in reply else None,
            clustered={
                self._decoded(own["group"]): np.array([own["ratio"], own["df"]], float)
                for own in reply["clustered"]
            },
        )

    def plain_loglik(self) -> float:
        """Of a model without random terms."""
        return self._wait(r_session().submit("audit_plain_loglik", model=self._model))

    def figures_at(self, theta: list[float], beta: np.ndarray) -> Figures:
        given = {"model": self._model, "theta": theta, "beta": beta}
        reply = self._wait(r_session().submit("audit_figures_again", **given))
        names = {key: list(map(self._decoded, reply[key])) for key in ("terms", "effects")}
        return read_figures(reply | names)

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
        table = {"df": [np.inf] * len(table["term"]), **table}
        figures = (np.array(table[name], dtype=float) for name in ("estimate", "se", "df"))
        return Coefficients(tuple(map(self._decoded, table["term"])), *figures)
