"""The bias-reduced cluster-robust variance (CR2) and its degrees of freedom.

These are Bell and McCaffrey's (2002), for the regression that the fitted covariance whitens. A
cluster enters only through its information matrix, so no matrix of rows × rows is formed.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Sandwich:
    """For each contrast. The variance is the sum of the clusters' squared `scores`.

    `expected` is its mean if the model is right.
    """

    scores: np.ndarray
    expected: np.ndarray
    df: np.ndarray
    lost: np.ndarray  # the variance that rests on one cluster alone, which no residual shows


def cr2(
    x: np.ndarray,
    weighted: np.ndarray,
    residuals: np.ndarray,
    codes: np.ndarray,
    contrasts: np.ndarray,
) -> Sandwich:
    """The variance of `contrasts @ weighted.T @ y`.

    `weighted` is V⁻¹x, where V is the model's covariance, and links no two clusters of `codes`.
    """
    # Turn the columns so that the clusters' information matrices add up to the identity.
    values, vectors = np.linalg.eigh(x.T @ weighted)
    kept = values > _NEGLIGIBLE**1.5 * values[-1]
    roots, vectors = np.sqrt(values[kept]), vectors[:, kept]
    x, weighted = x @ (vectors / roots), weighted @ (vectors / roots)
    residuals = residuals - x @ (weighted.T @ residuals)
    scores = _members(codes) @ (weighted * residuals[:, None])

    owner, leverage, axes = _leverages(x, weighted, codes)
    members, loadings = _members(owner), axes @ (contrasts @ vectors * roots).T
    free = leverage < 1 - _NEGLIGIBLE
    stretch = free / np.sqrt(np.where(free, 1 - leverage, 1))
    adjusted = stretch * np.sum(axes * scores[owner], axis=1)
    scores = members @ (loadings * adjusted[:, None])

    # The clusters' adjusted scores have the variances `shares`, and the covariances -links·links.
    shares = members @ (loadings**2 * (leverage * free)[:, None])
    squares = np.sum(shares**2, axis=0)
    for term, column in enumerate(loadings.T):
        links = members.multiply(column * leverage * stretch) @ axes
        lengths = np.sum(links**2, axis=1)
        # A cluster of high leverage goes by itself: its own square would drown the others'.
        high, low = links[lengths > shares[:, term]], links[lengths <= shares[:, term]]
        squares[term] += np.sum((low.T @ low) ** 2) - np.sum(np.sum(low**2, axis=1) ** 2)
        squares[term] += 2 * (np.sum((high @ low.T) ** 2) + np.sum(np.tril(high @ high.T, -1) ** 2))
    expected = shares.sum(axis=0)
    df = expected**2 / np.where(squares > 0, squares, np.nan)
    return Sandwich(scores, expected, df, np.sum(loadings[~free] ** 2, axis=0))


def _leverages(
    x: np.ndarray, weighted: np.ndarray, codes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The eigenvalues of every cluster's information: whose each is, its value, and its vector.

    A cluster has no more of them than rows. Clusters of one size are solved in one call.
    """
    sizes, order = np.bincount(codes), np.argsort(codes, kind="stable")
    starts = np.cumsum(sizes) - sizes
    parts = []
    for size in np.unique(sizes):
        clusters = np.flatnonzero(sizes == size)
        rows = order[starts[clusters, None] + np.arange(size)]
        basis, triangle = np.linalg.qr(x[rows].swapaxes(1, 2))
        values, vectors = np.linalg.eigh(triangle @ (weighted[rows] @ basis))
        axes = (basis @ vectors).swapaxes(1, 2).reshape(-1, x.shape[1])
        parts.append((np.repeat(clusters, values.shape[1]), values.ravel().clip(0), axes))
    owner, leverage, axes = map(np.concatenate, zip(*parts, strict=True))
    return owner, leverage, axes


def _members(codes: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))
