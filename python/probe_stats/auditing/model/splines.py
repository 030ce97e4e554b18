"""The bases of R's `splines` package. A missing value gives a row of NaN."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import BSpline

from probe_stats.core.errors import InputError

MAX_DF = 100

Numbers = float | Sequence[float]


def b_spline(
    x: np.ndarray,
    df: float | None = None,
    knots: Numbers | None = None,
    degree: float = 3,
    intercept: bool = False,
    boundary_knots: Numbers | None = None,
) -> np.ndarray:
    """bs(). Beyond the boundary knots, the outer polynomials go on."""
    if degree not in range(1, 10):
        raise InputError("formula-spline-degree")
    basis, _ = _basis(x, df, int(degree) + intercept, knots, int(degree), boundary_knots)
    return np.asarray(basis(x))[:, 1 - intercept :]


def natural_spline(
    x: np.ndarray,
    df: float | None = None,
    knots: Numbers | None = None,
    intercept: bool = False,
    boundary_knots: Numbers | None = None,
) -> np.ndarray:
    """ns(): the cubic splines that are straight from the boundary knots outwards."""
    basis, ends = _basis(x, df, 1 + intercept, knots, 3, boundary_knots)
    nearest, first = x.clip(*ends), 1 - intercept
    values = basis(nearest) + (x - nearest)[:, None] * basis(nearest, nu=1)
    # Of all bases with no curvature at the ends, R takes the one that Householder's QR gives.
    rotation = np.linalg.qr(basis(ends, nu=2)[:, first:].T, mode="complete")[0]
    return np.asarray(values[:, first:] @ rotation[:, 2:])


def _basis(
    x: np.ndarray,
    df: float | None,
    least_df: int,
    knots: Numbers | None,
    degree: int,
    boundary: Numbers | None,
) -> tuple[BSpline, np.ndarray]:
    """All the B-splines, and the two boundary knots."""
    x = x[np.isfinite(x)]
    if boundary is None:
        boundary = [x.min(initial=np.inf), x.max(initial=-np.inf)]
    ends = np.sort(np.ravel(boundary))
    inside = x[(ends[0] <= x) & (x <= ends[-1])]
    if len(ends) != 2 or not (np.isfinite(ends).all() and ends[0] < ends[1] and len(inside)):
        raise InputError("formula-spline-boundary")
    if knots is not None:
        inner = np.sort(np.ravel(knots))
    elif df is None or df in range(1, MAX_DF + 1):
        inner = _quantile_knots(inside, max(0, int(df or 0) - least_df), ends)
    else:
        raise InputError("formula-spline-df", most=MAX_DF)
    if not ((ends[0] < inner) & (inner < ends[1])).all():
        raise InputError("formula-spline-knots", low=f"{ends[0]:g}", high=f"{ends[1]:g}")
    every = np.sort(np.concatenate([inner, ends.repeat(degree + 1)]))
    return BSpline(every, np.eye(len(every) - degree - 1), degree), ends


def _quantile_knots(x: np.ndarray, count: int, ends: np.ndarray) -> np.ndarray:
    """As in R, a knot that ties put on a boundary moves an eighth of the way to the next knot."""
    knots = np.quantile(x, np.linspace(0, 1, count + 2)[1:-1])
    for end in ends:
        if len(others := knots[knots != end]):
            knots[knots == end] += (others[np.abs(others - end).argmin()] - end) / 8
    return knots
