"""What an audit found, as notes."""

from collections.abc import Iterator, Sequence

import numpy as np

from probe_stats.auditing.clustered import Clustered
from probe_stats.auditing.comparison import SHORT_OF_OPTIMUM
from probe_stats.auditing.engines.lme4 import Lme4Fit
from probe_stats.auditing.fit import Fit
from probe_stats.auditing.matrices import Matrices
from probe_stats.auditing.model.variables import Factor, Model, Numeric
from probe_stats.core.errors import listed, quoted
from probe_stats.core.messages import Message

_FEW_LEVELS = 5
_CONVERGENCE_WORDS = ("converge", "unidentifiable", "Hessian", "gradient", "positive definite")


def about_data(model: Model, design: Matrices) -> Iterator[str]:
    yield from model.notes
    if design.dropped:
        yield Message("audit-dropped", terms=listed(design.dropped))
    response = model.columns[model.formula.response]
    if design.family and isinstance(response, Factor):
        yield Message("audit-success", level=quoted(response.levels[1]))
    elif not design.family and isinstance(response, Numeric) and len({*response.values}) == 2:
        yield Message("audit-binary")


def about_fit(design: Matrices, fit: Lme4Fit) -> Iterator[str]:
    for (_, names), term in fit.random.items():
        group = quoted(term.group)
        if term.rank == 0:
            yield Message("audit-zero-variance", terms=listed(names), group=group)
        elif term.rank < len(names):
            yield Message("audit-low-rank", n=len(names), group=group, rank=term.rank)
    few = {fit.random[b.key].group: b.n_levels for b in design.blocks if b.n_levels < _FEW_LEVELS}
    for group, count in few.items():
        yield Message("audit-few-levels", group=quoted(group), n=count)
    default = Message("audit-default-lmer", lmer="glmer" if design.family else "lmer")
    yield from about_convergence(default, fit.said, fit.default_loglik, fit)


def about_convergence(
    subject: str, said: Sequence[str], loglik: float | None, best: Fit
) -> Iterator[str]:
    warned = [line for line in said if any(word in line for word in _CONVERGENCE_WORDS)]
    first = quoted(warned[0].splitlines()[0], 120) if warned else Message("audit-no-warning")
    if loglik is None:
        yield Message("audit-fit-fails", fit=subject)
    elif (gap := best.loglik - loglik) > SHORT_OF_OPTIMUM:
        yield Message("audit-fit-short", fit=subject, gap=f"{gap:.3g}", warning=first)
    elif warned:
        yield Message("audit-fit-warned", fit=subject, warning=first, gap=SHORT_OF_OPTIMUM)


def about_clustering(design: Matrices, fit: Fit, tests: Sequence[Clustered]) -> Iterator[str]:
    terms = design.terms
    found = zip(terms, (test.parting(len(terms)) for test in tests), strict=False)
    if marked := {term: spread for term, spread in found if spread}:
        term, worst = max(marked.items(), key=lambda item: item[1].ratio)
        about = {"term": quoted(term), "group": quoted(worst.groups[0]), "terms": listed(marked, 4)}
        advice = _advice(design, fit, terms.index(term), worst.groups[0])
        yield Message("audit-too-narrow", ratio=f"{worst.ratio**0.5:.2f}", **about, advice=advice)


def _advice(design: Matrices, fit: Fit, effect: int, group: str) -> str:
    """A slope can be added if the effect varies within groups, lacks one, and the rows suffice."""
    blocks = [block for block in design.blocks if fit.random[block.key].group == group]
    column, codes = design.x[:, effect] / design.root_weights, blocks[0].codes
    first = column[np.unique(codes, return_index=True)[1]][codes]
    is_there = any(design.terms[effect] in block.names for block in blocks)
    effects = blocks[0].n_levels * (1 + design.owners.count(design.owners[effect]))
    if np.allclose(column, first) or is_there or effects >= len(codes):
        return Message("audit-advice-between", group=quoted(group))
    return Message("audit-advice-slope", term=f"({design.owners[effect]} | {group})")
