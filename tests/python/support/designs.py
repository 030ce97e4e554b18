"""Simulated tables of scores, for the tests and for analysis/."""

import numpy as np
import pandas as pd

EFFECTS = {"expand": 1.5, "compress": -2.5, "idioms": 1.0, "template": 0.0, "typos": -3.0}


def simulated_scores(
    seed,
    essays=100,
    effects=EFFECTS,
    judges=2,
    repeats=3,
    essay_sd=6.0,
    spread=1.5,
    call_sd=1.0,
    step=1.0,
    lost_calls=0.0,
    lost_cells=0.0,
    moving=1.0,
):
    """Scores with planted effects.

    `spread` is the SD of a version's own departure (one number, or one a condition), `step` the
    rounding (0 for none), and `moving` the share of variants that a judge tells from the original.
    """
    random = np.random.default_rng(seed)
    conditions = ["original", *effects]
    shape = (essays, len(conditions), judges, repeats)
    # Half of a version's departure is common to the judges, and half is each judge's own.
    departure = random.normal(size=(*shape[:2], 1, 1)) + random.normal(size=(*shape[:3], 1))
    departure *= np.reshape(spread, (-1, 1, 1)) / np.sqrt(2)
    departure += np.reshape([0, *effects.values()], (-1, 1, 1))
    departure = np.where(random.random(departure.shape) < moving, departure, departure[:, :1])
    level = 42 + random.normal(0, essay_sd, (essays, 1, 1, 1)) + random.normal(size=(judges, 1))
    scores = level + departure + random.normal(0, call_sd, shape)
    if step:
        scores = np.round(scores / step) * step
    lost = (random.random(shape) < lost_calls) | (random.random((*shape[:3], 1)) < lost_cells)
    labels = [
        [f"E{number}" for number in range(essays)],
        conditions,
        [f"judge-{number + 1}" for number in range(judges)],
        range(1, repeats + 1),
    ]
    index = pd.MultiIndex.from_product(labels, names=["essay", "condition", "judge", "repeat"])
    return pd.DataFrame({"score": np.where(lost, np.nan, scores).ravel()}, index).reset_index()


def awkward_scores(seed):
    """One of a family of hard designs: few essays, losses, boundary fits, ties, still judges."""
    random = np.random.default_rng([seed, 1])
    pick = random.choice
    return simulated_scores(
        seed,
        essays=int(np.round(np.exp(random.uniform(np.log(5), np.log(300))))),
        effects={"expand": pick([0, 1.5]), "typos": pick([0, -0.3, -6])},
        judges=random.integers(1, 5),
        repeats=pick([1, 2, 3]),
        essay_sd=pick([0, 0, 0.3, 6, 6, 12]),
        spread=pick([0.1, 0.5, 1.5]) * pick([1, 1.8], 3),
        call_sd=pick([0, 0, 0.2, 1]),
        step=pick([0, 0.5, 1, 1, 5]),
        lost_calls=pick([0, 0.05, 0.3]),
        lost_cells=pick([0, 0, 0.1]),
        moving=pick([1, 1, 1, 0.1, 0.02]),
    )
