"""Coverage and size of the ordinal fit, by a NumPy likelihood in place of R's slow one.

Both are shares of the runs that give an estimate. `size` is measured where there is no effect.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, logit
from scipy.stats import rankdata

from probe_stats.stats.effects.design import Design
from probe_stats.stats.secondary.ordinal import is_rough, matched_medians, ordinal_effects

Z = 1.959963984540054
MOST_LEVELS, WIDEST_SD = 20, 100


class Cell(NamedTuple):
    essays: int
    levels: int
    essay_sd: float  # in logits
    log_odds: float
    calls: int = 1
    lost: float = 0  # the share of the variant's calls
    skewed: bool = False  # lognormal essays, and noise that differs between them


CELLS = (
    Cell(15, 6, 2, 0),
    Cell(15, 6, 2, 1),
    Cell(15, 60, 4, 0),
    Cell(30, 6, 2, 1),
    Cell(30, 60, 4, 0),
    Cell(30, 4, 8, 0),
    Cell(60, 60, 4, 1),
    Cell(60, 6, 3, 0, skewed=True),
    Cell(100, 8, 8, 1),
    Cell(100, 10, 2, 0, calls=3, lost=0.4),
    Cell(200, 4, 2, 1),
    Cell(50, 60, 4, 0),
    Cell(50, 60, 8, 2),
    Cell(50, 6, 2, 0, calls=3, lost=0.4),
    Cell(100, 4, 12, 0),
    Cell(200, 60, 4, 2),
)


def draw(cell: Cell, random: np.random.Generator) -> np.ndarray:
    """Scores by essay, version and call."""
    quality = random.normal(size=(cell.essays, 1, 1))
    noise = random.logistic(size=(cell.essays, 2, cell.calls))
    if cell.skewed:
        quality, noise = (
            np.exp(0.7 * quality) - 1.5,
            noise * random.lognormal(0, 0.7, quality.shape),
        )
    latent = cell.essay_sd * quality + noise + [[0], [cell.log_odds]]
    cuts = np.hypot(cell.essay_sd, 1.8) * np.linspace(-1.5, 1.5, cell.levels - 1)
    scores = np.digitize(latent, cuts).astype(float)
    scores[:, 1][random.random((cell.essays, cell.calls)) < cell.lost] = np.nan
    return scores


def cost(at: np.ndarray, counts: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus the log-likelihood and its gradient: log odds, SD, first cut, logs of the gaps."""
    step = 0.8 / min(max(abs(at[1]), 1), WIDEST_SD)
    z = step * np.arange(-int(7 / step), int(7 / step) + 1)
    weights, gaps = step * np.exp(-z * z / 2) / np.sqrt(2 * np.pi), np.exp(at[3:].clip(max=50))
    cuts = np.concatenate([[-np.inf, at[2]], at[2] + gaps.cumsum(), [np.inf]])
    below = expit(cuts[:, None] - at[1] * z - np.array([[[0]], [[at[0]]]]))
    chance = below[:, 1:] - below[:, :-1]
    joint = np.maximum((chance[0] * weights) @ chance[1].T, 1e-200)
    ratio = counts / joint
    pull = np.stack([ratio @ chance[1], ratio.T @ chance[0]]) * weights
    slope = (pull[:, 1:] - pull[:, :-1]) * (below * (1 - below))[:, 1:-1]
    by_cut = slope.sum(axis=(0, 2))[::-1].cumsum()[::-1]
    first = [-slope[1].sum(), -slope.sum(axis=(0, 1)) @ z, by_cut[0]]
    return -(counts * np.log(joint)).sum(), np.concatenate([first, by_cut[1:] * gaps])


def hessian(at: np.ndarray, counts: np.ndarray) -> np.ndarray:
    slope = cost(at, counts)[1]
    rows = np.array([cost(at + h, counts)[1] - slope for h in 1e-6 * np.eye(len(at))]) / 1e-6
    return (rows + rows.T) / 2


def fast(scores: np.ndarray) -> tuple[float, float, bool]:
    """The log odds and its SE, NaN where the product gives none, and whether there is a note."""
    pairs = [tuple(tuple(s for s in calls if s == s) for calls in pair) for pair in scores.tolist()]
    both = matched_medians([pair for pair in pairs if all(pair)]).ravel()
    if len(set(both)) > MOST_LEVELS:
        both = MOST_LEVELS * (rankdata(both, "min") - 1) // len(both)
    first, second = levels = np.unique(both, return_inverse=True)[1].reshape(2, -1)
    one_way = (second >= first).all() or (second <= first).all()
    in_order = (np.diff(second[np.lexsort((second, first))]) >= 0).all()
    if (one_way and in_order) or first.max() <= second.min() or second.max() <= first.min():
        return np.nan, np.nan, True
    counts = np.zeros((levels.max() + 1,) * 2)
    np.add.at(counts, (first, second), 1)
    shared = np.clip(np.corrcoef(levels)[0, 1], 0.1, 0.98)
    cuts = logit(np.bincount(levels.ravel()).cumsum()[:-1] / levels.size) / np.sqrt(1 - shared)
    start = np.r_[0, 1.8 * np.sqrt(shared / (1 - shared)), cuts[0], np.log(np.diff(cuts))]
    # Whitened by the curvature at the start, the search takes few steps.
    values, vectors = np.linalg.eigh(hessian(start, counts))
    basis = vectors / np.sqrt(np.maximum(np.abs(values), 0.05))

    def whitened(move: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = cost(start + basis @ move, counts)
        return value, slope @ basis

    at = start + basis @ minimize(whitened, 0 * start, jac=True, method="L-BFGS-B", tol=1e-8).x
    curvature = hessian(at, counts)
    if abs(at[1]) > WIDEST_SD or np.linalg.eigvalsh(curvature)[0] <= 0:
        return np.nan, np.nan, True
    return at[0], np.sqrt(np.linalg.inv(curvature)[0, 0]), is_rough(*both.reshape(2, -1))


def cells(runs: int) -> Iterator[dict]:
    for seed, cell in enumerate(CELLS):
        random = np.random.default_rng([3, seed])
        estimate, se, caveat = np.array([fast(draw(cell, random)) for _ in range(runs)]).T
        given = ~np.isnan(se)
        coverage = np.mean((np.abs(estimate - cell.log_odds) <= Z * se)[given])
        yield {
            "interval": "ordinal log odds",
            "cell": f"{cell.essays} essays, {cell.levels} levels, essay SD {cell.essay_sd}, "
            f"log odds {cell.log_odds}"
            + ", lost calls" * (cell.lost > 0)
            + ", skewed" * cell.skewed,
            "runs": runs,
            "coverage": coverage,
            "size": np.nan if cell.log_odds else 1 - coverage,
            "caveat": caveat.mean(),
            "conservative": False,
            "given": given.mean(),
        }


def check_fast_path() -> None:
    random = np.random.default_rng(1)
    for cell in CELLS:
        scores = draw(cell, random)
        index = pd.MultiIndex.from_product(
            [range(cell.essays), ["original", "variant"], range(cell.calls)],
            names=["essay", "condition", "repeat"],
        )
        calls = index.to_frame(index=False).assign(judge="judge", score=scores.ravel())
        table, notes = ordinal_effects(Design(calls, "original"))
        *figures, caveat = fast(scores)
        np.testing.assert_allclose(table[["log_odds", "se"]].iloc[0], figures, 0.005, 0.002)
        assert caveat == any("rough" in note or "No ordinal" in note for note in notes)
