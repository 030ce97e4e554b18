"""Coverage and size of the pairwise rates, and coverage of the checklist's failure rates.

A pairwise truth is the mean over 200,000 essays. `size` is measured where the judge has no
preference between the versions (win rate and flip rate) or between the positions (first wins).
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binom

from probe_stats.analyses.fit_pairwise import fit_pairwise
from probe_stats.stats.intervals import clopper_pearson
from probe_stats.stats.pairwise.analysis import uneven_orders
from probe_stats.stats.pairwise.rates import _effect, _position, chance_ahead

ESSAYS = (15, 40, 200)
AHEAD = np.vectorize(chance_ahead, [float])
# What is printed: its rate, its interval's prefix, its test, and the setting that its null zeroes.
FIGURES = {
    "win rate": ("win_rate", "ci", "p_permutation", "leaning"),
    "flip rate": ("flip_rate", "flip", "p_flip", "leaning"),
    "first-position rate": ("first_rate", "ci", "p_permutation", "position"),
    "reversal rate": ("reversal_rate", "reversal", None, None),
}


class Judge(NamedTuple):
    leaning: float  # towards the variant
    position: float  # the pull of the first text
    noise: float = 1
    calls: int = 1
    lost: tuple[float, float] = (0, 0)  # the share of calls, with the variant first and second
    shares: tuple[float, ...] = (1,)  # of the essays, for each judge of a pool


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
}


def draw(judge: Judge, n: int, random: np.random.Generator) -> np.ndarray:
    """Outcomes by essay, judge, order and call."""
    shape = (n, len(judge.shares), 2, judge.calls)
    pull = random.normal(judge.leaning, 1, (n, 1, 1, 1)) + np.array([[1], [-1]]) * judge.position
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
    effect = np.stack([(first + second) / 2, *flips], axis=1).mean(axis=2)
    position = np.stack([(first + 1 - second) / 2, (first - 0.5) * (second - 0.5) < 0], axis=1)
    return effect[taken.all(axis=(1, 2))], position[taken[:, 0, 0] > 0, :, 0]


def fast(outcomes: np.ndarray) -> list[dict]:
    """A row for each of FIGURES, from the Python engine without its grouping."""
    effect, position = shares_of(outcomes)
    sizes = np.isfinite(outcomes).sum(axis=3)
    caveat = {"caveat": any(uneven_orders(*own.T) for own in sizes.swapaxes(0, 1))}
    return [_effect(effect) | caveat] * 2 + [_position(position) | caveat] * 2


def cells(runs: int) -> Iterator[dict]:
    for seed, (name, judge) in enumerate(JUDGES.items()):
        random = np.random.default_rng([5, seed])
        effect, position = (part.mean(axis=0) for part in shares_of(draw(judge, 200_000, random)))
        truths = effect[0], effect[1] + effect[2], *position
        for n in ESSAYS:
            found = [fast(draw(judge, n, random)) for _ in range(runs)]
            for index, (figure, (_, ends, test, null)) in enumerate(FIGURES.items()):
                rows, truth = pd.DataFrame([run[index] for run in found]), truths[index]
                covered = (rows[f"{ends}_low"] <= truth) & (truth <= rows[f"{ends}_high"])
                no_effect = null is not None and getattr(judge, null) == 0
                yield {
                    "interval": figure,
                    "cell": f"{n} essays, {name}",
                    "runs": runs,
                    "coverage": covered.mean(),
                    "size": (rows[test] <= 0.05).mean() if no_effect else np.nan,
                    "caveat": rows["caveat"].mean(),
                    "conservative": True,
                }
    for n, rate in product(ESSAYS, (0.01, 0.1, 0.5)):
        low, high = np.array([clopper_pearson(failed, n) for failed in range(n + 1)]).T
        yield {
            "interval": "checklist failure rate",
            "cell": f"{n} essays, rate {rate}, summed over all outcomes",
            "runs": runs,
            "coverage": binom.pmf(range(n + 1), n, rate) @ ((low <= rate) & (rate <= high)),
            "size": np.nan,
            "caveat": 0.0,
            "conservative": True,
        }


def check_fast_path() -> None:
    random = np.random.default_rng(1)
    for judge in JUDGES.values():
        outcomes = draw(judge, 40, random)
        index = pd.MultiIndex.from_product(
            [range(40), range(len(judge.shares)), ["first", "second"], range(judge.calls)],
            names=["essay", "judge", "variant_position", "repeat"],
        )
        winner = pd.Series(outcomes.ravel()).map({1: "variant", 0.5: "tie", 0: "original"})
        result = fit_pairwise(index.to_frame(index=False).assign(condition="x", winner=winner))
        assert not result.disagree
        rows = [result.effects.iloc[-1]] * 2 + [result.position.iloc[0]] * 2
        for row, own, (rate, ends, test, _) in zip(
            rows, fast(outcomes), FIGURES.values(), strict=True
        ):
            names = [rate, f"{ends}_low", f"{ends}_high", *filter(None, [test])]
            np.testing.assert_allclose(list(row[names]), [own[name] for name in names], atol=1e-9)
            assert own["caveat"] == any("one order has more" in note for note in result.notes)
