"""Coverage and size of the pairwise rates, and coverage of the checklist's failure rates.

A pairwise truth is the mean over 200,000 essays. `size` is measured where the judge has no
preference between the versions (win rate and flip rate) or between the positions (first wins).
"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binom

from calibration import sample, settled
from probe_stats.core.intervals import clopper_pearson
from probe_stats.effects.engines.differences import cluster_means
from probe_stats.effects.pairwise.api import fit_pairwise
from probe_stats.effects.pairwise.rates import chance_ahead, position_figures, win_figures

ESSAYS = (15, 40, 200)
AHEAD = np.vectorize(chance_ahead, [float])
# What is printed: its rate, its interval's prefix, its test, and the setting that its null zeroes.
FIGURES = {
    "win rate": ("win_rate", "ci", "p_value", "leaning"),
    "flip rate": ("flip_rate", "flip", "p_flip", "leaning"),
    "first-position rate": ("first_rate", "ci", "p_value", "position"),
    "reversal rate": ("reversal_rate", "reversal", None, None),
}


class Judge(NamedTuple):
    leaning: float  # towards the variant
    position: float  # the pull of the first text
    noise: float = 1
    calls: int = 1
    lost: tuple[float, float] = (0, 0)  # the share of calls, with the variant first and second
    shares: tuple[float, ...] = (1,)  # of the essays, for each judge of a pool
    tasks: int = 0  # each has a leaning and a pull of its own


JUDGES = {
    "no preference": Judge(0, 0),
    "nearly always the variant": Judge(2.5, 0, noise=0.2),
    "nearly always the first text": Judge(0, 2.5, noise=0.2),
    "lost calls leave one order": Judge(0, 1, lost=(0.3, 0.1)),
    "3 calls, lost in both orders": Judge(0, 1, calls=3, lost=(0.3, 0.3)),
    "3 calls, lost in one order": Judge(0, 1.5, noise=1.5, calls=3, lost=(0, 0.6)),
    "3 calls, lost in one order, a preference": Judge(1.5, 0, calls=3, lost=(0, 0.6)),
    "pooled, unequal essays": Judge(0, 0.5, lost=(0.05, 0.05), shares=(1, 1, 0.6)),
    "3 calls, lost in one order, position alone": Judge(0, 16, noise=10, calls=3, lost=(0, 0.6)),
    "across 6 tasks": Judge(0, 0, tasks=6),
    "across 12 tasks, a preference": Judge(1.5, 0.5, tasks=12),
}


def draw(judge: Judge, n: int, random: np.random.Generator) -> np.ndarray:
    """Outcomes by essay, judge, order and call."""
    shape = (n, len(judge.shares), 2, judge.calls)
    pull = random.normal(judge.leaning, 1, (n, 1, 1, 1)) + np.array([[1], [-1]]) * judge.position
    if judge.tasks:
        leaning, position = random.normal(size=(2, judge.tasks, 1, 1, 1))[
            :, np.arange(n) % judge.tasks
        ]
        pull += leaning + np.array([[1], [-1]]) * position
    outcomes = np.digitize(pull + random.normal(0, judge.noise, shape), [-0.3, 0.3]) / 2
    outcomes[random.random(shape) < np.reshape(judge.lost, (2, 1))] = np.nan
    outcomes[np.arange(n)[:, None] >= n * np.array(judge.shares)] = np.nan
    return outcomes


def shares_of(outcomes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By essay: the win and the flips of the pool or lone judge, and the first judge's position."""
    counts = np.stack([(outcomes == outcome).sum(axis=3) for outcome in (1, 0.5, 0)])
    sizes = counts.sum(axis=0)
    taken = sizes.min(axis=2, keepdims=True)
    first, second = np.moveaxis((counts[0] + counts[1] / 2) / np.maximum(sizes, 1), 2, 0)
    flips = [AHEAD(*side, taken).prod(axis=2) for side in (counts, counts[::-1])]
    uneven = sizes[..., 0] != sizes[..., 1]
    effect = np.stack([(first + second) / 2, *flips, uneven], axis=1).mean(axis=2)
    reverses = (first - 0.5) * (second - 0.5) < 0
    position = np.stack([(first + 1 - second) / 2, reverses, uneven], axis=1)
    return effect[taken.all(axis=(1, 2))], position[taken[:, 0, 0] > 0, :, 0]


def fast(outcomes: np.ndarray, tasks: int) -> list[dict]:
    """A row for each of FIGURES, from the Python engine without its grouping."""
    effect, position = (
        cluster_means(own, np.arange(len(own)) % tasks) if tasks else own
        for own in shares_of(outcomes)
    )
    return [win_figures(effect)] * 2 + [position_figures(position)] * 2


@cache
def truths(judge: Judge) -> tuple[float, ...]:
    everyone = draw(
        judge._replace(tasks=200_000 * bool(judge.tasks)), 200_000, np.random.default_rng(5)
    )
    effect, position = (part.mean(axis=0) for part in shares_of(everyone))
    return effect[0], effect[1] + effect[2], *position


@cache
def simulated(name: str, n: int, runs: int) -> list[list[dict]]:
    judge, random = JUDGES[name], np.random.default_rng([list(JUDGES).index(name), n])
    return [fast(draw(judge, n, random), judge.tasks) for _ in range(runs)]


def measure(name: str, n: int, figure: str, runs: int) -> dict:
    index, (_, ends, test, null) = list(FIGURES).index(figure), FIGURES[figure]
    rows = pd.DataFrame(run[index] for run in simulated(name, n, runs))
    truth = truths(JUDGES[name])[index]
    no_effect = null is not None and getattr(JUDGES[name], null) == 0
    return {
        "interval": figure,
        "cell": f"{n} essays, {name}",
        "runs": runs,
        "coverage": ((rows[f"{ends}_low"] <= truth) & (truth <= rows[f"{ends}_high"])).mean(),
        "size": (rows[test] <= 0.05).mean() if no_effect else np.nan,
        "conservative": True,
    }


def cells(runs: int) -> Iterator[dict]:
    for name, n, figure in sample(product(JUDGES, ESSAYS, FIGURES)):
        yield settled(partial(measure, name, n, figure), runs)
    for n, rate in product(ESSAYS, (0.01, 0.1, 0.5)):
        low, high = np.array([clopper_pearson(failed, n) for failed in range(n + 1)]).T
        yield {
            "interval": "checklist failure rate",
            "cell": f"{n} essays, rate {rate}, summed over all outcomes",
            "runs": runs,
            "coverage": binom.pmf(range(n + 1), n, rate) @ ((low <= rate) & (rate <= high)),
            "size": np.nan,
            "conservative": True,
        }


def check_fast_path() -> None:
    random = np.random.default_rng(1)
    for judge in sample(JUDGES.values()):
        outcomes = draw(judge, 40, random)
        index = pd.MultiIndex.from_product(
            [range(40), range(len(judge.shares)), ["first", "second"], range(judge.calls)],
            names=["essay", "judge", "variant_position", "repeat"],
        )
        winner = pd.Series(outcomes.ravel()).map({1: "variant", 0.5: "tie", 0: "original"})
        table = index.to_frame(index=False).assign(condition="x", winner=winner)
        table["task"] = table["essay"] % (judge.tasks or 1)
        result = fit_pairwise(table, cluster="task" if judge.tasks else None)
        assert not result.disagree
        rows = [result.effects.iloc[-1]] * 2 + [result.position.iloc[0]] * 2
        for row, own, (rate, ends, test, _) in zip(
            rows, fast(outcomes, judge.tasks), FIGURES.values(), strict=True
        ):
            names = [rate, f"{ends}_low", f"{ends}_high", *filter(None, [test])]
            np.testing.assert_allclose(list(row[names]), [own[name] for name in names], atol=1e-9)
