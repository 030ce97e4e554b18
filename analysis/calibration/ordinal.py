"""Coverage and size of the ordinal fit, by a NumPy likelihood in place of R's slow one.

Both are shares of the runs that give an estimate. `size` is measured where there is no effect.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, logit, stdtrit
from scipy.stats import rankdata

from calibration import sample, settled
from probe_stats.effects.fit.design import Design
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.ordinal import matched_medians, ordinal_effects

MOST_LEVELS, WIDEST_SD = 20, 100


class Cell(NamedTuple):
    essays: int
    levels: int
    essay_sd: float  # in logits
    log_odds: float
    calls: int = 1
    lost: float = 0  # the share of the variant's calls
    skewed: bool = False  # lognormal essays, and noise that differs between them
    selective: bool = False  # most essays that scored high lose their variant


CELLS = (
    Cell(15, 6, 2, 0),
    Cell(15, 6, 2, 1),
    Cell(15, 60, 4, 0),
    Cell(30, 6, 2, 1),
    Cell(30, 60, 4, 0),
    Cell(30, 4, 8, 0),
    Cell(60, 6, 3, 0, skewed=True),
    Cell(100, 8, 8, 1),
    Cell(100, 10, 2, 0, calls=3, lost=0.4),
    Cell(200, 4, 2, 1),
    Cell(50, 60, 8, 2),
    Cell(50, 6, 2, 0, calls=3, lost=0.4),
    Cell(100, 4, 12, 0),
    Cell(100, 6, 2, 0, selective=True),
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
    high = scores[:, 0, 0] >= cell.levels / 2
    scores[high & (random.random(cell.essays) < 0.7 * cell.selective), 1] = np.nan
    return scores


def cost(at: np.ndarray, counts: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus the log-likelihood and its gradient: log odds, SD, first cut, logs of the gaps.

    The last column of `counts` has the essays whose variant is lost.
    """
    step = 0.8 / min(max(abs(at[1]), 1), WIDEST_SD)
    z = step * np.arange(-int(7 / step), int(7 / step) + 1)
    weights, gaps = step * np.exp(-z * z / 2) / np.sqrt(2 * np.pi), np.exp(at[3:].clip(max=50))
    cuts = np.concatenate([[-np.inf, at[2]], at[2] + gaps.cumsum(), [np.inf]])
    below = expit(cuts[:, None] - at[1] * z - np.array([[[0]], [[at[0]]]]))
    chance = below[:, 1:] - below[:, :-1]
    second = np.vstack([chance[1], np.ones(len(z))])
    joint = np.maximum((chance[0] * weights) @ second.T, 1e-200)
    ratio = counts / joint
    pull = np.stack([ratio @ second, ratio.T[:-1] @ chance[0]]) * weights
    slope = (pull[:, 1:] - pull[:, :-1]) * (below * (1 - below))[:, 1:-1]
    by_cut = slope.sum(axis=(0, 2))[::-1].cumsum()[::-1]
    first = [-slope[1].sum(), -slope.sum(axis=(0, 1)) @ z, by_cut[0]]
    return -(counts * np.log(joint)).sum(), np.concatenate([first, by_cut[1:] * gaps])


def hessian(at: np.ndarray, counts: np.ndarray) -> np.ndarray:
    slope = cost(at, counts)[1]
    rows = np.array([cost(at + h, counts)[1] - slope for h in 1e-6 * np.eye(len(at))]) / 1e-6
    return (rows + rows.T) / 2


def fast(scores: np.ndarray) -> tuple[float, float]:
    """The log odds and its interval's half-width; NaN where the product gives none."""
    pairs = [tuple(tuple(s for s in calls if s == s) for calls in pair) for pair in scores.tolist()]
    medians = matched_medians(pairs)
    both = medians[known := np.isfinite(medians)]
    if len(set(both)) > MOST_LEVELS:
        both = MOST_LEVELS * (rankdata(both, "min") - 1) // len(both)
    levels, coded = np.unique(both, return_inverse=True)[1], np.full(medians.shape, -1)
    coded[known] = levels
    first, second = coded[:, known[1]]
    one_way = (second >= first).all() or (second <= first).all()
    in_order = (np.diff(second[np.lexsort((second, first))]) >= 0).all()
    if (one_way and in_order) or first.max() <= second.min() or second.max() <= first.min():
        return np.nan, np.nan
    counts = np.zeros((levels.max() + 1, levels.max() + 2))
    np.add.at(counts, tuple(coded), 1)
    shared = np.clip(np.corrcoef(first, second)[0, 1], 0.1, 0.98)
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
        return np.nan, np.nan
    return at[0], stdtrit(len(first) - 1, 0.975) * np.sqrt(np.linalg.inv(curvature)[0, 0])


def measure(cell: Cell, runs: int) -> dict:
    random = np.random.default_rng([3, CELLS.index(cell)])
    estimate, half_width = np.array([fast(draw(cell, random)) for _ in range(runs)]).T
    given = ~np.isnan(half_width)
    coverage = np.mean((np.abs(estimate - cell.log_odds) <= half_width)[given])
    return {
        "interval": "ordinal log odds",
        "cell": f"{cell.essays} essays, {cell.levels} levels, essay SD {cell.essay_sd}, "
        f"log odds {cell.log_odds}"
        + ", lost calls" * (cell.lost > 0)
        + ", skewed" * cell.skewed
        + ", high scores lose pairs" * cell.selective,
        "runs": runs,
        "coverage": coverage,
        "size": np.nan if cell.log_odds else 1 - coverage,
        # A Wald interval is too wide where few essays change their level.
        "conservative": cell.essays <= 30 or cell.essay_sd > cell.levels,
        "given": given.mean(),
    }


def cells(runs: int) -> Iterator[dict]:
    return (settled(partial(measure, cell), runs) for cell in sample(CELLS))


def check_fast_path() -> None:
    random = np.random.default_rng(1)
    for cell in sample(CELLS):
        scores = draw(cell, random)
        index = pd.MultiIndex.from_product(
            [range(cell.essays), ["original", "variant"], range(cell.calls)],
            names=["essay", "condition", "repeat"],
        )
        calls = index.to_frame(index=False).assign(judge="judge", score=scores.ravel())
        ordinal_effects(answer := Answer(Design(calls, "original")))
        row = answer.tables["ordinal"].iloc[0]
        found = row["log_odds"], row["ci_high"] - row["log_odds"]
        np.testing.assert_allclose(found, fast(scores), 0.005, 0.002)
