"""Coverage of the Bayesian bootstrap's HDI.

`size` is the share of runs in which P(effect > truth) is under 2.5% or over 97.5%, which is how
`p_positive`, `p_gain` and `p_loss` mislead. `worse_tail` is the larger of the two shares. The
cell in SD scores the central 95% of effect / SD, on which `p_gain` and `p_loss` rest.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from calibration import sample, settled
from probe_stats.effects.fit.design import POOLED, Design
from probe_stats.effects.questions.answers import Answer
from probe_stats.effects.questions.bayes import bayesian_bootstrap, draw_posterior

ESSAYS = (15, 30, 100)
IN_TASK = 8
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


def across_tasks(random: Random, shape: tuple[int, int]) -> np.ndarray:
    effects = random.normal(1, 2, (shape[0] // IN_TASK + 1, shape[1]))
    return random.normal(effects[np.arange(shape[0]) // IN_TASK], 2).round()


def losing(random: Random, shape: tuple[int, int]) -> np.ndarray:
    """Essays that scored high gain less, and often lose their pair."""
    level = baseline(shape[0])[:, None]
    lost = random.random(shape) < 0.6 * (level > 0)
    return np.where(lost, np.nan, random.normal(1 - level / 5, 2, shape).round())


def baseline(n: int) -> np.ndarray:
    return np.linspace(-10, 10, n)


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
    "high scores lose pairs": (1, losing),
    "across tasks of 8": (1, across_tasks),
}


def design_of(differences: np.ndarray, clustered: bool = False) -> Design:
    """Each run is one condition of a study."""
    differences = differences.reshape(len(differences), -1, differences.shape[-1])
    scores = np.insert(differences.astype(float), 0, 0, axis=2)
    scores += baseline(len(scores))[:, None, None]
    names = [[str(code) for code in range(size)] for size in scores.shape]
    index = pd.MultiIndex.from_product(names, names=["essay", "judge", "condition"])
    calls = index.to_frame(index=False).assign(score=scores.ravel())
    calls["task"] = calls["essay"].astype(int) // IN_TASK
    pools = {POOLED: names[1]} if len(names[1]) > 1 else {}
    return Design(calls, "0", pools, clustered=clustered)


def fast(design: Design, truth: float, seed: int) -> np.ndarray:
    """By run: the HDI and P(effect > truth), from the product's draws without arviz."""
    effect = draw_posterior(design, seed)["effect"].isel(judge=-1)
    draws = np.sort(effect.values.reshape(-1, len(design.varied)).T)
    span, runs = int(0.95 * draws.shape[1]), np.arange(len(draws))
    start = (draws[:, span:] - draws[:, :-span]).argmin(axis=1)
    return np.stack([draws[runs, start], draws[runs, start + span], (draws > truth).mean(axis=1)])


def summary(cell: str, covered: np.ndarray, above: np.ndarray, runs: int) -> dict:
    """Over the runs that give an interval. Where the differences do not vary, there is none."""
    tails = np.mean(above < 0.025), np.mean(above > 0.975)
    return {
        "interval": "Bayesian HDI",
        "cell": cell,
        "runs": runs,
        "coverage": covered.mean(),
        "size": sum(tails),
        "conservative": True,  # the df are lowered for any skewness that a sample shows
        "given": len(covered) / runs,
        "worse_tail": max(tails),
    }


def in_points(name: str, n: int, runs: int) -> dict:
    random = np.random.default_rng([list(DIFFERENCES).index(name), n])
    (truth, draw), found = DIFFERENCES[name], []
    for start in range(0, runs, RUNS_AT_ONCE):
        differences = draw(random, (n, min(RUNS_AT_ONCE, runs - start)))
        found.append(fast(design_of(differences, draw is across_tasks), truth, start))
    low, high, above = np.hstack(found)
    given = high - low > 1e-9
    covered = (low <= truth) & (truth <= high)
    return summary(f"{n} essays, {name}", covered[given], above[given], runs)


def in_sd(n: int, runs: int) -> dict:
    """An effect of 2 SD, which is larger for better essays."""
    random, above = np.random.default_rng(n), np.empty(runs)
    for run in range(runs):
        human = random.normal(size=n)
        design = design_of(random.normal(2 + human / 4, 0.5)[:, None])
        design = replace(design, sd_from=dict(zip(design.essays, human, strict=True)))
        posterior = draw_posterior(design, run)
        above[run] = np.mean(
            posterior["effect"].values[..., 0, 0] > 2 * posterior["human_sd"].values
        )
    return summary(f"{n} essays, 2 SD, the SD estimated", np.abs(above - 0.5) <= 0.475, above, runs)


def cells(runs: int) -> Iterator[dict]:
    for name, n in sample(product(DIFFERENCES, ESSAYS)):
        yield settled(partial(in_points, name, n), runs)
    yield settled(partial(in_sd, 30), runs)


def check_fast_path() -> None:
    random = np.random.default_rng(1)
    for _, draw in sample(DIFFERENCES.values()):
        differences, clustered = draw(random, (45, 3)), draw is across_tasks
        for run, expected in enumerate(fast(design_of(differences, clustered), 0, 7).T):
            design = design_of(differences[..., [run]], clustered)
            bayesian_bootstrap(answer := Answer(design, 1, seed=7))
            row = answer.tables["bayes"].iloc[-1]
            found = [row["hdi_low"], row["hdi_high"], row["p_positive"]]
            np.testing.assert_allclose(found, expected, atol=1e-9)
