"""Coverage of the Bayesian bootstrap's HDI.

`size` is the share of runs in which P(effect > truth) is under 2.5% or over 97.5%, which is how
`p_positive`, `p_gain` and `p_loss` mislead. `worse_tail` is the larger of the two shares.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
import pandas as pd

from probe_stats.stats.effects.design import POOLED, Design
from probe_stats.stats.secondary import secondary_analyses
from probe_stats.stats.secondary.bayes import draw_posterior

ESSAYS = (15, 30, 200)
RUNS_AT_ONCE = 100
Random = np.random.Generator


def pool(random: Random, shape: tuple[int, int], overlap: bool) -> np.ndarray:
    """Three judges. The noisy one has a third of the essays."""
    n = shape[0]
    shared = random.normal(1, 1, (n, 1, shape[1]))
    differences = (shared + random.normal(size=(n, 3, shape[1])) * [[1], [1], [4]]).round()
    differences[n // 3 :, 2] = np.nan
    if not overlap:
        differences[: n // 3, :2] = np.nan
        differences[::2, 0] = differences[1::2, 1] = np.nan
    return differences


# The true effect, and a draw of differences by essay, (judge,) and run.
DIFFERENCES: dict[str, tuple[float, Callable[[Random, tuple[int, int]], np.ndarray]]] = {
    "whole points": (1, lambda r, s: r.normal(1, 2, s).round()),
    "-1, 0 or 1": (0.2, lambda r, s: r.choice([-1, 0, 1], s, p=[0.1, 0.6, 0.3])),
    "heavy tails": (0, lambda r, s: r.standard_t(4, s)),
    "skewness 1": (4, lambda r, s: r.gamma(4, 1, s)),
    "skewness 2": (1, lambda r, s: r.exponential(1, s)),
    "a tenth move": (0.1, lambda r, s: r.random(s) < 0.1),
    "pooled, unequal essays": (1, lambda r, s: pool(r, s, True)),
    "pooled, no essay in common": (1, lambda r, s: pool(r, s, False)),
}


def design_of(differences: np.ndarray) -> Design:
    """Each run is one condition of a study."""
    differences = differences.reshape(len(differences), -1, differences.shape[-1])
    scores = np.insert(differences.astype(float), 0, 0, axis=2)
    names = [[str(code) for code in range(size)] for size in scores.shape]
    index = pd.MultiIndex.from_product(names, names=["essay", "judge", "condition"])
    calls = index.to_frame(index=False).assign(score=scores.ravel())
    return Design(calls, "0", {POOLED: names[1]} if len(names[1]) > 1 else {})


def fast(differences: np.ndarray, truth: float, seed: int) -> np.ndarray:
    """By run: the HDI, P(effect > truth) and the caveat, from the product's draws without arviz."""
    effect = draw_posterior(design_of(differences), seed)["effect"].isel(judge=-1)
    draws = np.sort(effect.values.reshape(-1, differences.shape[-1]).T)
    span, runs = int(0.95 * draws.shape[1]), np.arange(len(draws))
    start = (draws[:, span:] - draws[:, :-span]).argmin(axis=1)
    ends = draws[runs, start], draws[runs, start + span]
    return np.stack([*ends, (draws > truth).mean(axis=1), effect["rough"].values])


def cells(runs: int) -> Iterator[dict]:
    for seed, (name, n) in enumerate(product(DIFFERENCES, ESSAYS)):
        random, (truth, draw) = np.random.default_rng([12, seed]), DIFFERENCES[name]
        low, high, above, caveat = np.hstack(
            [
                fast(draw(random, (n, min(RUNS_AT_ONCE, runs - start))), truth, start)
                for start in range(0, runs, RUNS_AT_ONCE)
            ]
        )
        given = high - low > 1e-9
        tails = np.mean(above[given] < 0.025), np.mean(above[given] > 0.975)
        yield {
            "interval": "Bayesian HDI",
            "cell": f"{n} essays, {name}",
            "runs": runs,
            "coverage": np.mean(((low <= truth) & (truth <= high))[given]),
            "size": sum(tails),
            "caveat": np.mean((caveat > 0) | ~given),
            "conservative": False,
            "given": given.mean(),
            "worse_tail": max(tails),
        }


def check_fast_path() -> None:
    random = np.random.default_rng(1)
    for _, draw in DIFFERENCES.values():
        differences = draw(random, (45, 3))
        for run, expected in enumerate(fast(differences, 0, 7).T):
            result = secondary_analyses(design_of(differences[..., [run]]), ["bayes"], 1, seed=7)
            row = result.tables["bayes"].iloc[-1]
            found = [row["hdi_low"], row["hdi_high"], row["p_positive"], len(result.notes)]
            np.testing.assert_allclose(found, expected, atol=1e-9)
