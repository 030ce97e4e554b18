"""The sparse Cholesky factorisation of A = M'WM + I, where M is Z times the terms' factors.

The effects of the largest grouping factor make a block-diagonal corner of A, and are eliminated
first, in closed form. What is left falls into linked sets, which LAPACK factorises as dense
matrices. Unlike a general sparse solver, this also gives A's inverse wherever A is not zero, and
the exact gradient of log det A needs that.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.csgraph import connected_components

from probe_stats.auditing.matrices import RandomBlock
from probe_stats.core.messages import Message

MAX_LINKED = 5_000
MAX_PAIRS = 40_000_000
_DENSE_GAIN = 30  # times as many products as BLAS takes in the time of one that is looked up


class TooLargeError(Exception):
    """Its argument says which limit the model is over."""


class Pattern:
    """Where A is not zero. M is held as an array with a row's own effects, term after term.

    An entry is a level of the leading factor together with another effect that it meets.
    """

    def __init__(self, blocks: Sequence[RandomBlock]) -> None:
        self.blocks, sizes = blocks, Counter[tuple[str, ...]]()
        for block in blocks:
            sizes[block.group] += block.n_levels * block.width
        lead = next(block for block in blocks if block.group == sizes.most_common(1)[0][0])
        self.size, self.level, levels = sizes.total(), lead.codes, lead.n_levels
        starts = np.cumsum([0, *(block.n_levels * block.width for block in blocks)])
        own = (b.codes[:, None] * b.width + np.arange(b.width) for b in blocks)
        self.columns = np.hstack([c + start for c, start in zip(own, starts, strict=False)])
        self.leading = np.concatenate([[b.group == lead.group] * b.width for b in blocks])
        self.first = np.empty((levels, self.leading.sum()), int)
        self.first[self.level] = self.columns[:, self.leading]

        others = self.columns[:, ~self.leading]
        keys, entry = np.unique(self.level[:, None] * self.size + others, return_inverse=True)
        self.entry, (self.owner, self.met) = entry.reshape(others.shape), divmod(keys, self.size)
        self.lengths = np.bincount(self.owner, minlength=levels)[self.owner]
        if (pairs := self.lengths.sum() + len(others) * len(self.leading) ** 2) > MAX_PAIRS:
            raise TooLargeError(Message("audit-many-pairs", n=f"{pairs:,}", limit=f"{MAX_PAIRS:,}"))

        # The linked sets lie one after another in a flat array, with those of one size together.
        rest, first_met = np.unique(self.met), np.searchsorted(self.owner, self.owner)
        links = np.ones(len(keys)), (self.met, self.met[first_met])
        label = connected_components(sparse.coo_matrix(links, (self.size,) * 2), False)[1][rest]
        order = np.lexsort((label, np.bincount(label)[label]))
        rest, width = rest[order], np.bincount(label)[label][order]
        if (linked := round(np.sqrt(width.sum()))) > MAX_LINKED:
            limit = f"{MAX_LINKED:,}"
            raise TooLargeError(Message("audit-many-links", n=f"{linked:,}", limit=limit))
        self.sets = [rest[width == size].reshape(-1, size) for size in np.unique(width)]
        row, place = np.zeros((2, self.size), int)
        row[rest] = np.cumsum(width) - width
        for stack in self.sets:
            place[stack] = np.arange(stack.shape[1])
        self.flat, self.diagonal = int(width.sum()), (row + place)[rest]
        self.row_cells = row[others][:, :, None] + place[others][:, None, :]
        # Where most subjects meet most items, a product of dense matrices gives all the pairs.
        self.place, is_one_set = place[self.met], self.flat == len(rest) ** 2
        self.is_dense = is_one_set and levels * self.flat < _DENSE_GAIN * self.lengths.sum()
        if self.is_dense:
            return
        self.ends = np.append(0, np.cumsum(self.lengths))  # each entry's pairs, within its level
        self.partner = np.arange(self.ends[-1]) - np.repeat(
            self.ends[:-1] - first_met, self.lengths
        )
        self.pair_cells = np.repeat(row[self.met], self.lengths) + self.place[self.partner]

    def dense(self, entries: np.ndarray) -> np.ndarray:
        """With a row for each effect of the one linked set, and a column for each leading one."""
        matrix = np.zeros((self.sets[0].size, *self.first.shape))
        matrix[self.place, self.owner] = entries
        return matrix.reshape(len(matrix), -1)

    def values(self, factors: Sequence[np.ndarray]) -> np.ndarray:
        """M."""
        return np.hstack([b.times(f) for b, f in zip(self.blocks, factors, strict=True)])

    def matrix(self, values: np.ndarray) -> sparse.csr_array:
        starts = np.arange(len(values) + 1) * values.shape[1]
        parts = values.ravel(), self.columns.ravel(), starts
        return sparse.csr_array(parts, shape=(len(values), self.size))

    def by_factor(self, slopes: np.ndarray, factors: Sequence[np.ndarray]) -> list[np.ndarray]:
        """A gradient by M's values, as a gradient by each factor."""
        parts = np.hsplit(slopes, np.cumsum([block.width for block in self.blocks])[:-1])
        terms = zip(self.blocks, parts, factors, strict=True)
        return [block.values.T @ part[:, : factor.shape[1]] for block, part, factor in terms]


class Factorised:
    """A, for the values of M and the rows' weights."""

    def __init__(self, pattern: Pattern, values: np.ndarray, weights: np.ndarray | float = 1):
        self._pattern = p = pattern
        self._values = lead, other = values[:, p.leading], values[:, ~p.leading]
        heavy, k = values * np.reshape(weights, (-1, 1)), lead.shape[1]
        left = heavy[:, p.leading]
        corner = _sums(p.level, left[:, :, None] * lead[:, None], len(p.first)) + np.eye(k)
        edge = _sums(p.entry, other[:, :, None] * left[:, None], len(p.met))
        self._corner = np.linalg.inv(corner)
        self._gain = np.einsum("eab,eb->ea", self._corner[p.owner], edge)
        self._flat = _sums(p.row_cells, heavy[:, ~p.leading, None] * other[:, None], p.flat)
        if p.is_dense:
            self._flat -= (p.dense(edge) @ p.dense(self._gain).T).ravel()
        else:
            taken = (
                np.repeat(edge[:, a], p.lengths) * self._gain[:, a][p.partner] for a in range(k)
            )
            self._flat -= _sums(p.pair_cells, np.asarray(sum(taken)), p.flat)
        self._flat[p.diagonal] += 1
        parts = np.split(self._flat, np.cumsum([s.size * s.shape[1] for s in p.sets]))
        self._stacks = [x.reshape(*s.shape, -1) for x, s in zip(parts, p.sets, strict=False)]
        self.log_det = np.linalg.slogdet(corner)[1].sum() + sum(map(_invert, self._stacks))

    def solve(self, right: np.ndarray) -> np.ndarray:
        p, sides = self._pattern, right.reshape(len(right), -1)
        places = p.first[p.owner].ravel(), p.met.repeat(p.first.shape[1])
        gain = sparse.coo_array((self._gain.ravel(), places), shape=(p.size, p.size))
        reduced, solved = sides - gain.T @ sides, np.zeros(sides.shape)
        for effects, inverse in zip(p.sets, self._stacks, strict=True):
            solved[effects] = inverse @ reduced[effects]
        solved[p.first] = self._corner @ sides[p.first]
        return (solved - gain @ solved).reshape(right.shape)

    def hat(self) -> np.ndarray:
        """M A⁻¹, at the places of M's values."""
        p, (lead, other) = self._pattern, self._values
        if p.is_dense:
            whole = self._stacks[0][0] @ p.dense(self._gain)
            edge = -whole.reshape(-1, *p.first.shape)[p.place, p.owner]
        else:
            pairs = self._flat[p.pair_cells], p.partner, p.ends
            edge = -(sparse.csr_array(pairs, (len(p.met),) * 2) @ self._gain)
        corner = self._corner - _sums(p.owner, self._gain[:, :, None] * edge[:, None], len(p.first))
        met, hat = edge[p.entry], np.empty(p.columns.shape)
        hat[:, p.leading] = np.einsum("na,nab->nb", lead, corner[p.level])
        hat[:, p.leading] += np.einsum("nc,ncb->nb", other, met)
        hat[:, ~p.leading] = np.einsum("na,nca->nc", lead, met)
        hat[:, ~p.leading] += np.einsum("nd,ndc->nc", other, self._flat[p.row_cells])
        return hat


def _sums(index: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """The sum for each value of `index`, whose shape is that of the first axes of `values`."""
    shape = values.shape[index.ndim :]
    columns = values.reshape(index.size, int(np.prod(shape))).T
    sums = [np.bincount(index.ravel(), column, size) for column in columns]
    return np.array(sums, float).T.reshape(size, *shape)


def _invert(stack: np.ndarray) -> float:
    """Invert each matrix in its place, and return the sum of their log determinants."""
    if len(stack) > stack.shape[1]:  # many small ones, which NumPy takes in one call
        log_det = np.linalg.slogdet(stack)[1].sum()
        stack[:] = np.linalg.inv(stack)
        return float(log_det)
    log_det = 0.0
    for matrix in stack:
        root, failed = lapack.dpotrf(matrix.T, overwrite_a=True)
        if failed:
            return np.inf
        log_det += 2 * np.log(root.diagonal()).sum()
        triangle = lapack.dpotri(root, overwrite_c=True)[0]
        matrix[:] = triangle + triangle.T
        np.fill_diagonal(matrix, matrix.diagonal() / 2)
    return log_det
