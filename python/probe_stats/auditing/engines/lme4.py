"""The first engine: any mixed model in lme4."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from probe_stats.auditing.fit import Coefficients, Covariance, Fit, Omnibus
from probe_stats.auditing.matrices import ADDED, Matrices
from probe_stats.auditing.model.codes import CODE, Codes
from probe_stats.auditing.model.saved import Figures, Saved, read_figures
from probe_stats.auditing.model.syntax import Node, Operation, calls, source
from probe_stats.auditing.model.variables import Factor, Model
from probe_stats.core.errors import InputError, listed
from probe_stats.core.r.bridge import Pending, RError, r_session
from probe_stats.core.r.install import STRUCTURES_LME4, is_before


@dataclass(frozen=True)
class Lme4Fit(Fit):
    kenward_roger: Coefficients | None
    default_loglik: float | None  # of lmer() with its default settings, unless that failed
    said: tuple[str, ...]  # its warnings and messages
    predictor: np.ndarray | None  # a GLMM's
    clustered: dict[str, np.ndarray]  # by factor: ratios of variances and df, fixed then combined


class Lme4:
    def __init__(self, model: Model) -> None:
        codes, formula = Codes(), model.formula
        is_structured = any(term.structure for term in formula.random)
        if is_structured and is_before(own := r_session().require()["lme4"] or "", STRUCTURES_LME4):
            raise InputError("audit-old-lme4", version=own)
        columns = {node: model.columns[node] for node in formula.variables}
        fixed = {node: columns[node] for term in formula.fixed.terms for node in term}

        def coded(node: Node) -> str | None:
            """A response such as a/b is one variable, but on the right side that means nesting."""
            if node not in columns or (isinstance(node, Operation) and not node.keywords):
                return None
            return f"offset({codes(node)})" if calls(node, "offset") else codes(node)

        self._codes, self._decoded = codes, codes.decoded
        self._model = {
            "formula": f"{codes(formula.response)} ~ {source(formula.right, coded)}",
            "columns": {codes(node): codes.column(value) for node, value in columns.items()},
            "contrasts": {
                codes(node): codes.column(value.contrasts)
                for node, value in fixed.items()
                if isinstance(value, Factor) and value.contrasts
            },
            "reml": model.reml,
            "weights": model.weights,
            "offset": model.offset,
            "family": model.family and vars(model.family),
        }

    def start(
        self,
        design: Matrices,
        effort: int,
        kenward_roger: bool,
        refine: bool = True,
        saved: Saved | None = None,
    ) -> Callable[[], Lme4Fit]:
        """Set R to work; the function waits for its fit.

        Of `design`, R gets the ADDED contrasts, and each grid's weights for its cells. Without
        `refine`, a GLMM is reported as glmer's defaults leave it. A `saved` one is R's start.
        """
        added = [
            own.ravel("F") for name, own in design.hypotheses.items() if name.startswith(ADDED)
        ]
        grids = [
            {"factors": [*map(self._codes, grid.factors)], "weights": grid.weights.ravel("F")}
            for grid in design.grids
        ]
        pending = r_session().submit(
            "audit_fit",
            model=self._model | {"added": added, "grids": grids},
            effort=effort,
            kenward_roger=kenward_roger,
            refine=refine,
            saved=saved and {"theta": saved.theta, "beta": saved.figures.estimate},
        )
        names = design.combinations[0]
        return lambda: _with_columns_of(design, self._fit(self._wait(pending), names))

    def _fit(self, reply: dict[str, Any], combined: tuple[str, ...]) -> Lme4Fit:
        random = {}
        for term in reply["random"]:
            group, names = self._group(term["group"]), tuple(map(self._decoded, term["names"]))
            matrix = np.array(term["covariance"], dtype=float).reshape(len(names), -1)
            random[group, names] = Covariance(self._decoded(term["group"]), matrix, term["rank"])
        terms, adjusted = tuple(map(self._decoded, reply["terms"])), reply["kenward_roger"]
        return Lme4Fit(
            engine="lme4",
            fixed=_coefficients(terms, reply["fixed"]),
            combined=_coefficients(combined, reply["fixed"], len(terms)),
            indices={
                (index, self._group(group)): value
                for index, group, value in zip(*reply["indices"].values(), strict=True)
            },
            anova=[Omnibus(t["num_df"], t.get("den_df", np.inf), t["f"]) for t in reply["anova"]],
            random=random,
            residual_variance=reply["sigma"] ** 2,
            loglik=reply["loglik"],
            kenward_roger=adjusted and _coefficients(terms, adjusted),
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

    def _group(self, coded: str) -> frozenset[str]:
        return frozenset(map(self._decoded, CODE.findall(coded)))


def _coefficients(names: tuple[str, ...], table: dict[str, Any], first: int = 0) -> Coefficients:
    """The rows of R's table from `first` on."""
    table = {"df": [np.inf] * len(table["se"]), **table}
    figures = (np.array(table[name], float)[first:] for name in ("estimate", "se", "df"))
    return Coefficients(names, *(own[: len(names)] for own in figures))


def _with_columns_of(design: Matrices, fit: Lme4Fit) -> Lme4Fit:
    """Figures are matched by name, so first the two sets of matrices must have the same columns."""
    ours = [*design.terms, *sorted(n for block in design.blocks for n in block.names)]
    theirs = [*fit.fixed.terms, *sorted(n for _, names in fit.random for n in names)]
    if ours != theirs or set(fit.random) != {block.key for block in design.blocks}:
        different = sorted(set(ours) ^ set(theirs)) or theirs
        raise InputError("audit-different-columns", names=listed(different))
    return fit
