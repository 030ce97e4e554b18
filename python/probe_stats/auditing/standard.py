"""The same model in units that suit an optimiser, whatever the scales of the user's columns."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import SuperLU, splu

from probe_stats.auditing.design import Matrices, RandomBlock


@dataclass(frozen=True)
class Standard:
    """X and each random term have orthogonal columns of mean square 1; y is the OLS residual.

    A GLMM's response cannot be moved or stretched, so it stays in the design, and y is 0.
    Fixed effects b of this model are `ols + y_unit * x_map @ b` in the user's units, and random
    effects u are `y_unit * z_maps[term] @ u`.
    """

    y: np.ndarray
    x: np.ndarray
    blocks: tuple[RandomBlock, ...]
    reml: bool
    ols: np.ndarray
    y_unit: float
    x_map: np.ndarray
    z_maps: tuple[np.ndarray, ...]

    @property
    def dof(self) -> int:
        return len(self.y) - self.reml * self.x.shape[1]

    def z(self, factors: list[np.ndarray]) -> sparse.csr_array:
        """Z times Lambda, where each term's relative covariance is `factor @ factor.T`."""
        parts = (
            replace(
                block, values=block.values @ factor @ np.eye(factor.shape[1], block.width)
            ).matrix()
            for block, factor in zip(self.blocks, factors, strict=True)
        )
        return sparse.csr_array(sparse.hstack(list(parts)))


def standardise(design: Matrices) -> Standard:
    x, x_map = _orthogonal(design.x)
    y = 0 * design.y if design.family else design.y
    fitted = x.T @ y / len(x)
    residual = y - x @ fitted
    unit = float(np.sqrt(np.mean(residual**2))) or 1.0
    parts = [_orthogonal(block.values) for block in design.blocks]
    return Standard(
        y=residual / unit,
        x=x,
        blocks=tuple(_turned(b, *part) for b, part in zip(design.blocks, parts, strict=True)),
        reml=design.reml,
        ols=x_map @ fitted,
        y_unit=unit,
        x_map=x_map,
        z_maps=tuple(z_map for _, z_map in parts),
    )


def _turned(block: RandomBlock, values: np.ndarray, z_map: np.ndarray) -> RandomBlock:
    term = block.structured
    turned = term and replace(term, base=np.linalg.solve(z_map, term.base))
    return replace(block, values=values, structured=turned)


def _orthogonal(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`matrix @ map`, and the map."""
    basis, triangle = np.linalg.qr(matrix)
    root = np.sqrt(len(matrix))
    return basis * root, np.linalg.inv(triangle) * root


def independent_sets(blocks: tuple[RandomBlock, ...]) -> list[np.ndarray]:
    """The rows, split into the smallest sets that share no random effect."""
    starts = np.cumsum([0, *(block.n_levels for block in blocks)])
    ends = np.concatenate([b.codes + start for b, start in zip(blocks, starts, strict=False)])
    links = (np.ones(len(ends)), (np.tile(blocks[0].codes, len(blocks)), ends))
    graph = sparse.coo_matrix(links, shape=(starts[-1], starts[-1]))
    labels = connected_components(graph, directed=False)[1][blocks[0].codes]
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def penalised_solver(z: sparse.csr_array) -> SuperLU:
    """Solves with Z'Z + I, in an order that keeps the factors sparse."""
    matrix = sparse.csc_matrix(z.T @ z + sparse.identity(z.shape[1]))
    return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


def covariance_factor(covariance: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(covariance)
    return vectors * np.sqrt(values.clip(0))
