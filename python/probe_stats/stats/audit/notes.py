"""What an audit found, in plain words. Warnings start with "Warning:"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from probe_stats.errors import listed, quoted
from probe_stats.stats.audit.comparison import SHORT_OF_OPTIMUM
from probe_stats.stats.audit.design import Design
from probe_stats.stats.audit.diagnostics import FEWEST_DF, Clustered
from probe_stats.stats.audit.fit import Fit
from probe_stats.stats.audit.syntax import source
from probe_stats.stats.audit.variables import Factor, Model, Numeric
from probe_stats.stats.engines.audit_lme4 import Lme4Fit
from probe_stats.tables import fold

TRUST = "Reading an .rds file can run code. Audit only files from someone you trust."
_FEW_LEVELS = 5
_CONVERGENCE_WORDS = ("converge", "unidentifiable", "Hessian", "gradient", "positive definite")


def about_data(model: Model, design: Design) -> Iterator[str]:
    if lost := len(model.row_numbers) - len(design.y):
        columns = [source(node) for node, column in model.columns.items() if column.missing.any()]
        yield (
            f"{lost:,} of {len(model.row_numbers):,} rows were left out of both engines, for a "
            f"missing value in {listed(columns)}."
        )
    if design.dropped:
        yield (
            f"Dropped, as lme4 drops them, because earlier columns already span them: "
            f"{listed(design.dropped)}. The remaining effects take up their part."
        )
    for node, column in model.columns.items():
        if isinstance(column, Factor):
            spellings = defaultdict(list)
            for level in column.levels:
                spellings[_plain(level)].append(level)
            if twins := next((same for same in spellings.values() if len(same) > 1), None):
                yield (
                    f"Warning: in {quoted(source(node))}, {listed(twins)} differ only in how "
                    "they are typed, and count as different levels. Spell them alike if they "
                    "are one."
                )
    response = model.variable(model.formula.response)
    if isinstance(response, Numeric) and len(np.unique(response.values)) == 2:
        yield (
            "Warning: the response takes only two values. This is a linear model of it; "
            "a binomial GLMM, which cannot be audited here, is the usual choice."
        )


def _plain(level: str) -> str | float:
    """1, 01 and 1.0 are one level to R's read.csv(), and three here."""
    if re.fullmatch(r"\d{1,9}(\.\d{1,6})?", level):
        return float(level)
    return "".join(filter(str.isprintable, fold(level))).rstrip(".。")


def about_fit(design: Design, fit: Lme4Fit) -> Iterator[str]:
    for (_, names), term in fit.random.items():
        if term.rank == 0:
            yield (
                f"Singular fit: the variance of {listed(names)} by {quoted(term.group)} is "
                "estimated as zero. The groups differ no more than chance would make them. This "
                "is no failure to converge; the SEs and df are those of the model without the term."
            )
        elif term.rank < len(names):
            yield (
                f"Singular fit: the {len(names)} random effects by {quoted(term.group)} vary in "
                f"only {term.rank} of {len(names)} dimensions, as with a correlation of ±1. The "
                "data cannot support them all. This is no failure to converge; try || or fewer "
                "slopes."
            )
    few = {fit.random[b.key].group: b.n_levels for b in design.blocks if b.n_levels < _FEW_LEVELS}
    for group, count in few.items():
        yield (
            f"{quoted(group)} has only {count} levels, so its variance is poorly estimated. "
            "It may serve better as a fixed effect."
        )
    if any("different scales" in line for line in fit.said):
        yield (
            "lmer warns that the predictors are on very different scales. Both engines worked in "
            "rescaled units, so the figures here, in your units, are not affected."
        )
    yield from about_convergence("lmer with its defaults", fit.said, fit.default_loglik, fit)


def about_convergence(
    subject: str, said: Sequence[str], loglik: float | None, best: Fit
) -> Iterator[str]:
    warned = [line for line in said if any(word in line for word in _CONVERGENCE_WORDS)]
    words = quoted(warned[0].splitlines()[0], 120) if warned else "nothing"
    if loglik is None:
        yield f"Warning: {subject} fails on this model. The figures here are from rescaled columns."
    elif best.loglik - loglik > SHORT_OF_OPTIMUM:
        yield (
            f"Warning: {subject} stopped {best.loglik - loglik:.3g} short of the best "
            f"log-likelihood, and said {words}. Its figures differ from the ones here. Centre and "
            "scale the predictors, or try lme4::allFit()."
        )
    elif warned:
        yield (
            f"Convergence: {subject} said {words}. That means its own test of the optimum failed. "
            f"Its log-likelihood is within {SHORT_OF_OPTIMUM:g} of the best one found here."
        )


def about_clustering(fit: Fit, clustered: Clustered) -> Iterator[str]:
    ratio = clustered.tests.se / fit.fixed.se
    for side, meaning in (
        (
            ratio > 1,
            "The model's intervals are probably too narrow, although the engines may agree. The "
            "effect differs between groups more than the model allows, or rows are repeats of one "
            "measurement. Add a random slope or a term such as (1 | essay:condition), or average "
            "the repeats.",
        ),
        (
            ratio < 1,
            "The model's intervals are probably too wide there: the spread is not the same in "
            "all rows, as the model assumes.",
        ),
    ):
        if len(parting := np.flatnonzero(clustered.parts & side)):
            worst = max(parting, key=lambda index: max(ratio[index], 1 / max(ratio[index], 1e-9)))
            yield (
                "Warning: the clustered SE parts from the model's SE for "
                f"{listed((fit.fixed.terms[index] for index in parting), 4)}: clustered by "
                f"{quoted(clustered.cluster[worst])}, it is {ratio[worst]:.2f} times as large for "
                f"{quoted(fit.fixed.terms[worst])}. {meaning}"
            )


def about_unchecked(clustered: Clustered) -> Iterator[str]:
    for group, terms in clustered.unchecked.items():
        yield (
            f"Not checked by {quoted(group)}: {listed(terms, 4)}. Too few of its groups bear on "
            f"the estimate (under {FEWEST_DF} df), so a clustered SE close to the model's does not "
            "show that the model is right, and either interval may be too narrow."
        )
