"""Both engines at work on one model, each told nothing of the other's answer, and their gaps."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from probe_stats.auditing.clustered import Clustered, clustered_tests
from probe_stats.auditing.diagnostics import (
    Confounding,
    Residuals,
    find_confounding,
    separated_terms,
)
from probe_stats.auditing.engines.elimination import TooLargeError
from probe_stats.auditing.engines.laplace import Laplace
from probe_stats.auditing.engines.linear import Likelihood, Statsmodels
from probe_stats.auditing.engines.lme4 import Lme4, Lme4Fit
from probe_stats.auditing.engines.search import QUICK, REFINED, THOROUGH, starts
from probe_stats.auditing.fit import Coefficients, Fit
from probe_stats.auditing.indices import CRITERIA
from probe_stats.auditing.matrices import Matrices
from probe_stats.auditing.model.saved import Saved
from probe_stats.auditing.model.structures import Structured
from probe_stats.auditing.model.variables import Model
from probe_stats.core import checks
from probe_stats.core.checks import Comparison, Row, Tolerances, compare
from probe_stats.core.errors import listed
from probe_stats.core.messages import Message

# lmer's default optimiser stops within about 1e-5 of the best log-likelihood. At 1e-3 short, no
# variance is further than a twentieth of its own standard error from its estimate.
SHORT_OF_OPTIMUM = 1e-3
# The largest gap was 1.6e-4 (toenail), from the numerical Hessian in R. A GLMM needs no wider
# tolerance for its log-likelihood. See analysis/audit_simulated.py --glmm.
GLMM_TOLERANCE = 5e-4
_LARGE = 2_000  # random effects, or rows of a GLMM; above it, the first search is a quick one
_RESOLVED = 1e-6
_VANISHED = 1e-4  # both engines hold variances as multiples of the residual's, so never reach zero


def quantity_of(figure: str, term: str) -> Message:
    return Message("audit-quantity-of", figure=figure, term=term)


@dataclass(frozen=True)
class Fits:
    """`why` says why there is no `second`. What the data cannot fix is left unchecked."""

    model: Model
    design: Matrices
    first: Lme4Fit
    second: Fit | None
    confounding: Confounding
    why: str = ""
    separated: Sequence[str] = ()

    @cached_property
    def residuals(self) -> Residuals:
        return Residuals(self.design, self.first, self.first.predictor)

    @cached_property
    def tests(self) -> tuple[list[Clustered], dict[str, Clustered]]:
        """The clustered tests of lme4's `fixed` and `combined`, and those of the hypotheses."""
        return clustered_tests(self.design, self.first, self.residuals)

    @cached_property
    def compared(self) -> dict[str, Comparison]:
        """The likelihood, and the rows of each table."""

        def table(rows: Callable[[Fit], list[Row]], known: bool, *beside: str) -> Comparison:
            """Each of lme4's rows has its own `tolerances`, and the `names` of their checks."""
            return compare(
                rows(self.first),
                rows(self.second) if self.second else [],
                ["key"],
                lambda row, _: row["tolerances"] if self.second and known else {},
                beside=beside,
                name=lambda figure, row: row["names"][figure],
            )

        known = not self.confounding.standard_errors
        return {
            "loglik": table(_loglik_rows, True),
            "fixed": table(lambda fit: self._tested_rows(fit.fixed), known, *checks.COEFFICIENT),
            "combined": table(lambda f: self._tested_rows(f.combined), known, *checks.COEFFICIENT),
            "anova": table(self._anova_rows, known, "f", "den_df"),
            "variances": table(
                lambda fit: [*self._variance_rows(fit)], True, "variance", "correlation"
            ),
            "indices": table(lambda fit: [*self._index_rows(fit)], True, "value"),
        }

    def compared_clusters(self) -> Comparison:
        """R's clustered SE and df of each effect by each factor, against Python's."""
        first, in_r, in_python = self.first, [], []
        for place, own in enumerate([*first.fixed.rows(), *first.combined.rows()]):
            term, se = own["term"], own["se"]
            ours = {spread.groups: spread for spread in self.tests[0][place].spreads}
            for group, (ratios, dfs) in first.clustered.items():
                if self.second and not self.confounding.terms and (spread := ours.get((group,))):
                    ses = se * np.sqrt([ratios[place], spread.ratio])
                    row = {"term": term, "key": f"{term} by {group}", "unit": max(se, ses[1])}
                    in_r.append(row | {"se": ses[0], "df": dfs[place]})
                    in_python.append(row | {"se": ses[1], "df": spread.cluster_df})
        return compare(
            in_r,
            in_python,
            ["key"],
            lambda r, _: {
                "se": checks.SLOPE_TOLERANCE * r["unit"],
                "df": checks.DF_TOLERANCE * r["df"],
            },
            name=lambda figure, row: quantity_of(f"clustered {figure}", row["key"]),
        )

    @property
    def _tolerance(self) -> float:
        if self.design.family:
            return GLMM_TOLERANCE
        slopes = any(block.names != ("(Intercept)",) for block in self.design.blocks)
        return checks.SLOPE_TOLERANCE if slopes else checks.TOLERANCE

    def _tested_rows(self, figures: Coefficients) -> list[Row]:
        return [
            _of_term(row, checks.coefficient(row["se"], row["df"], self._tolerance))
            | {"key": place}
            for place, row in enumerate(figures.rows())
        ]

    def _index_rows(self, fit: Fit) -> Iterator[Row]:
        """A share may move as far as all its variances together. Arbitrary figures give none."""
        groups = {key[0]: term.group for key, term in self.first.random.items()}
        widest = self._tolerance * (len(self.design.blocks) + 2)
        for (index, group), value in fit.indices.items():
            row = {"key": (index, group), "index": index, "group": groups.get(group)}
            name = quantity_of(index, groups[group]) if group else index
            if index in CRITERIA:
                yield row | _figure("value", value, 2 * checks.loglik(fit.loglik, 0), name, True)
            elif not (self.confounding.terms or self.separated):
                yield row | _figure("value", value, widest, name, True)

    def _anova_rows(self, fit: Fit) -> list[Row]:
        rows = []
        for term, test in zip(self.design.hypotheses, fit.anova, strict=False):
            root = math.sqrt(test.f)  # it may move as far as an estimate and its SE allow
            f = (root + self._tolerance * (1 + root)) ** 2 - test.f
            widest = {"num_df": 0, "den_df": checks.DF_TOLERANCE * test.den_df, "f": f}
            rows.append(_of_term({"term": term, **test.row()}, widest))
        return rows

    def _variance_rows(self, fit: Fit) -> Iterator[Row]:
        # A slope's variance counts towards the total times the mean square of its column.
        blocks, first = {block.key: block for block in self.design.blocks}, self.first
        moments = {key: b.values.T @ b.values / len(b.values) for key, b in blocks.items()}
        total = first.residual_variance
        total += sum(np.sum(term.matrix * moments[key]) for key, term in first.random.items())
        for key, term in first.random.items():
            group, names, matrix = term.group, key[1], fit.random[key].matrix
            known = key not in self.confounding.terms
            scales = self._tolerance * np.maximum(
                total / moments[key].diagonal(), term.matrix.diagonal()
            )
            for i, name in enumerate(names):
                said = Message("audit-quantity-variance", term=name, group=group)
                row = {"key": (key, i), "group": group, "term": name, "sd": matrix[i, i] ** 0.5}
                yield row | _figure("variance", matrix[i, i], scales[i], said, known)
            for i, j in _pairs(term.matrix.diagonal(), blocks[key].structured):
                # As precise as the covariance behind it, which is held to the variances' tolerance.
                spread = math.sqrt(matrix[i, i] * matrix[j, j]) or math.nan
                widest = math.sqrt(scales[i] * scales[j]) / spread
                said = Message("audit-quantity-correlation", a=names[i], b=names[j], group=group)
                row = {"key": (key, i, j), "group": group, "term": names[i], "with_term": names[j]}
                yield row | _figure("correlation", matrix[i, j] / spread, widest, said, known)
        if not self.design.family:
            variance, said = fit.residual_variance, Message("audit-quantity-residual")
            row = {"key": (), "group": "Residual", "sd": variance**0.5}
            known = not self.confounding.residual
            yield row | _figure("variance", variance, self._tolerance * total, said, known)


def _loglik_rows(fit: Fit) -> list[Row]:
    return [{"key": ()} | _figure("loglik", fit.loglik, checks.loglik, "loglik", True)]


def _figure(figure: str, value: float, widest: float | checks.Rule, name: str, known: bool) -> Row:
    return {figure: value, "tolerances": {figure: widest} if known else {}, "names": {figure: name}}


def _of_term(row: Row, tolerances: Tolerances) -> Row:
    """Without the infinite df of a z test."""
    finite = {figure: own for figure, own in tolerances.items() if not math.isinf(row[figure])}
    names = {figure: quantity_of(figure, row["term"]) for figure in finite}
    return row | {"key": row["term"], "tolerances": finite, "names": names}


def _pairs(variances: np.ndarray, term: Structured | None) -> list[tuple[int, int]]:
    """The correlations to report. A structure has one at most: that of the nearest two effects."""
    pairs = list(combinations(range(len(variances)), 2))
    if not term:
        return pairs
    nearest = min(pairs, key=lambda pair: (not variances[[*pair]].all(), pair[1] - pair[0]))
    return [nearest] * term.structure.correlated


def second_engine(design: Matrices) -> Likelihood | Laplace:
    """Raises TooLargeError if the model is over the limits."""
    if design.family:
        return Laplace(design)
    return Statsmodels(design) if Statsmodels.can_fit(design.blocks) else Likelihood(design)


def fit_both(
    model: Model, design: Matrices, kenward_roger: bool = False, saved: Saved | None = None
) -> Fits:
    """On a mismatch, each engine searches further. Only lme4 is told of the `saved` fit."""
    lme4, separated = Lme4(model), separated_terms(design)
    why = Message("audit-separated", terms=listed(separated)) if separated else ""
    try:
        engine = second_engine(design)
    except TooLargeError as error:
        why = error.args[0]
    if why:
        first = lme4.start(design, QUICK, kenward_roger, refine=not design.family)()
        return Fits(model, design, first, None, find_confounding(design), why, separated)
    effects = sum(block.n_levels * block.width for block in design.blocks)
    is_large = max(effects, len(design.y) * bool(design.family)) > _LARGE
    for effort in (QUICK if is_large else REFINED, THOROUGH):
        finish = lme4.start(design, effort, kenward_roger, saved=saved)
        confounding = find_confounding(design)
        try:
            with np.errstate(all="ignore"):
                second = engine.maximise(starts(engine.model, effort)).as_fit(engine.name, design)
        except np.linalg.LinAlgError as error:
            why = Message("audit-second-fails", engine=engine.name, error=error)
            return Fits(model, design, finish(), None, confounding, why)
        fits = Fits(model, design, first := finish(), second, confounding)
        if all(table.check != checks.DISAGREE for table in fits.compared.values()):
            return fits
        left = max(first.residual_variance, second.residual_variance) / design.standard.y_unit**2
        if left < _RESOLVED:
            return replace(fits, second=None, why=Message("audit-rounding"))
    is_close = abs(first.loglik - second.loglik) < SHORT_OF_OPTIMUM
    if left < _VANISHED and is_close and design.has_an_effect_for_each_row:
        return replace(fits, second=None, why=Message("audit-no-residual"))
    return fits
