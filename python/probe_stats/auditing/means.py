"""Marginal means of factors and their pairwise contrasts, as emmeans defines them.

Each is a combination of the fixed effects, and is tested as one of those is.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from probe_stats.auditing.design import cell_rows, levels_of
from probe_stats.auditing.engines.laplace import Response
from probe_stats.auditing.matrices import Grid, Matrices
from probe_stats.auditing.model.syntax import Name, Node, source, walk
from probe_stats.auditing.model.variables import Model
from probe_stats.core.checks import Row
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.intervals import holm
from probe_stats.core.messages import Message
from probe_stats.core.tables import fold

MAX_ROWS = 500  # means and contrasts of one request


def read_grid(model: Model, text: str) -> Grid:
    """`text` is as in emmeans: f, f:g for their cells, or f | g for f within each level of g."""
    sides = text.rpartition("~")[2].replace("｜", "|").split("|", 1)
    compared, within = _factors(model, sides[0]), _factors(model, *sides[1:]) if sides[1:] else []
    if len({*within, *compared}) < len(factors := (*within, *compared)):
        raise InputError("audit-means-twice", means=quoted(text))
    outer, inner = ([levels_of(model.columns[f]) for f in own] for own in (within, compared))
    size, count = math.prod(map(len, inner)), math.prod(map(len, outer))
    if count * math.comb(size + 1, 2) > MAX_ROWS:
        raise InputError("audit-means-many", means=quoted(text), limit=MAX_ROWS)
    cells, places = [", ".join(own) for own in product(*inner)], np.eye(count * size)
    labels, weights = [], []
    for levels, own in zip(product(*outer), np.split(places, count), strict=True):
        by = ", ".join(f"{source(f)} = {level}" for f, level in zip(within, levels, strict=True))
        about = {"factor": ":".join(map(source, compared)), "by": by or None}
        labels += [about | {"level": cell} for cell in cells]
        labels += [about | {"contrast": f"{a} - {b}"} for a, b in combinations(cells, 2)]
        weights += [*own, *(a - b for a, b in combinations(own, 2))]
    rows, estimable = cell_rows(model, factors, np.array(weights))
    if not estimable.any():
        raise InputError("audit-means-none", means=quoted(text))
    kept = [label for label, own in zip(labels, estimable, strict=True) if own]
    lost = [label for label in labels if "level" in label and label not in kept]
    return Grid(factors, np.array(weights)[estimable], rows[estimable], kept, lost, size)


def _factors(model: Model, text: str) -> list[Node]:
    """A factor may be named by its column alone, as `dose` for factor(dose)."""
    fixed = dict.fromkeys(node for term in model.formula.fixed.terms for node in term)
    columns = {node: {own for own in walk(node) if isinstance(own, Name)} for node in fixed}
    known = {fold(name.text): node for node in fixed for name in columns[node]}
    known |= {fold(source(node).strip("`")): node for node in fixed}
    found = []
    for word in [text] if fold(text).strip("`") in known else re.split("[:*+,：，]", text):
        node = known.get(fold(word).strip("`"))
        if not (node and levels_of(model.columns[node])):
            factors = listed(source(own) for own in fixed if levels_of(model.columns[own]))
            raise InputError(
                "audit-means-factor", name=quoted(word.strip()), factors=factors or "-"
            )
        if twins := [source(own) for own in fixed if own != node and columns[own] & columns[node]]:
            raise InputError("audit-means-shared", name=quoted(source(node)), others=listed(twins))
        found.append(node)
    return found


def about_grids(grids: Sequence[Grid]) -> Iterator[str]:
    if lost := [Grid.name(label) for grid in grids for label in grid.lost]:
        yield Message("audit-means-lost", means=listed(lost))


def mean_tables(design: Matrices, tests: Sequence[Row]) -> dict[str, list[Row]]:
    """`tests` has a row for each of the design's combinations."""
    means, families, rest = [], defaultdict(list), iter(tests)
    for number, grid in enumerate(design.grids):
        for label, test in zip(grid.labels, rest, strict=False):
            if "level" in label:
                means.append(_on_both_scales(design, test | label))
            else:
                families[number, label["by"]].append(test | label | _tukey(test, grid.size))
    contrasts = [
        row | {"p_holm": p if row["p_value"] >= 0 else math.nan}
        for rows in families.values()
        for row, p in zip(rows, holm([np.fmin(row["p_value"], 1) for row in rows]), strict=True)
    ]
    return {"means": means, "contrasts": contrasts}


def _on_both_scales(design: Matrices, row: Row) -> Row:
    """At the mean offset. In a GLMM, `response` is that of a group whose random effects are 0."""
    moved = (name for name in row if name.startswith(("estimate", "ci_")))
    row = row | {name: row[name] + design.offset.mean() for name in moved}
    if not design.family:
        return row
    figures = Response(design).linked(np.array([row["estimate"], row["ci_low"], row["ci_high"]]))[0]
    return row | dict(zip(("response", "response_low", "response_high"), figures, strict=True))


def _tukey(test: Row, means: int) -> Row:
    """What emmeans prints by default. It takes the model's SEs for right."""
    from scipy.stats import studentized_range

    gap = math.sqrt(2) * abs(test["estimate"] / test["se_lme4"])
    p = studentized_range.sf(gap, means, min(test["df_lme4"], 1e9)) if means > 2 else None
    return {"p_tukey_lme4": test["p_value_lme4"] if p is None else p}
