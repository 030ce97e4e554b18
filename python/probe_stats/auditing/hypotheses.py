"""Each term's type III hypothesis, by the definition that SAS and lmerTest use.

Start from a column for every level and cell. A term's hypothesis is made of the estimable functions
that involve only the term and those that contain it, and is orthogonal to the hypotheses of those.
So it does not depend on how the factors are coded.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular

Variables = tuple[frozenset[object], frozenset[object]]  # a term's numbers, and its factors


def type_three(
    x: np.ndarray,
    treatment: np.ndarray,
    owners: np.ndarray,
    full: np.ndarray,
    terms: Sequence[Variables],
) -> dict[int, np.ndarray]:
    """Contrasts of the columns of `x`, by the place of each term that has any.

    `treatment` is `x` in treatment coding, and `owners` has the term of each of its columns.
    """
    present = [place for place in range(len(terms)) if place in owners]
    if (
        len(terms) == 1
    ):  # lmerTest then takes the sequential contrasts, which changes the df a little
        triangle = np.linalg.qr(x, "r")
        return {0: (triangle / triangle.diagonal()[:, None])[owners == 0]} if present else {}
    basis, triangle = np.linalg.qr(treatment)
    functions, recoded = (solve_triangular(triangle, basis.T @ own) for own in (full, x))
    found: dict[int, np.ndarray] = {}
    for place in sorted(present, key=lambda place: -len(terms[place][1])):
        numbers, factors = terms[place]
        outer = [i for i, term in enumerate(terms) if term[0] == numbers and term[1] > factors]
        rows = np.hstack([functions, recoded])[owners == place]
        if known := [found[i] for i in outer if i in found]:
            others, width = np.vstack(known), full.shape[1]
            rows -= np.linalg.lstsq(others[:, :width].T, rows[:, :width].T)[0].T @ others
        found[place] = rows
    return {place: found[place][:, full.shape[1] :] for place in present}
