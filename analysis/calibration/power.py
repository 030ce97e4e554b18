"""The power that `power` promises, against the true power of the test that `fit` reports.

The cells of the formula have normal differences. Each other cell draws pilots of 60 essays from a
known judge. For each pilot it runs 40 true studies of the size that the formula asks for
(`true_power`), and 10 of the product's simulated ones (`curve`). `promised` is the formula's power
at that size, and `shortfall` what the true power lacks of it.

The cells of `--repeats` draw pilots with 3 calls a text, and run the true studies with another
number of calls. They also hold each reliability against that of 50,000 essays scored twice over.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from calibration import sample, settled
from probe_stats.core.intervals import tested_p
from probe_stats.effects.engines.diagnostics import usual_move
from probe_stats.effects.engines.paired_statsmodels import (
    estimate_effect,
    fit_contrast,
    pair,
    permutation_figures,
)
from probe_stats.effects.fit.api import fit
from probe_stats.effects.fit.design import Design
from probe_stats.effects.power.analytic import PowerPlan, paired_power
from probe_stats.effects.power.pilot import PilotContrast, pilot_contrasts
from probe_stats.effects.power.pilot_power import pilot_power
from probe_stats.effects.power.simulation import simulate_power

PILOT_ESSAYS, STUDIES, LEVEL, TARGET = 60, 40, 0.05, 0.8


@dataclass(frozen=True)
class Judge:
    """A call is the rounded sum of the essay's quality, its reaction to the change, and noise.

    With `jump`, the effect is instead a gain of that many points for a share of the essays.
    A share `slips` of the calls is 3 points off.
    """

    name: str
    reaction_sd: float
    call_sd: float
    repeats: int
    jump: int = 0
    pilot_effect: float = 0.0
    slips: float = 0.0

    def calls(self, random: np.random.Generator, n: int, effect: float) -> np.ndarray:
        """An array over condition, essay and repeat."""
        latent = random.normal(40, 6, (n, 1)) + random.normal(0, self.call_sd, (2, n, self.repeats))
        reaction = random.normal(0, self.reaction_sd, (n, 1))
        if self.jump:
            step, share = self.jump, effect / self.jump
            latent[1] += step * (np.floor(reaction + random.random((n, 1))))
            latent[1] += step * (random.random((n, 1)) < share)
        else:
            latent[1] += reaction + effect
        if self.slips:
            latent += random.choice([-3, 3], latent.shape) * (
                random.random(latent.shape) < self.slips
            )
        return latent.round()

    def pilot(self, random: np.random.Generator) -> pd.DataFrame:
        scores = self.calls(random, PILOT_ESSAYS, self.pilot_effect)
        condition, essay, repeat = np.indices(scores.shape).reshape(3, -1)
        columns = {"essay": essay, "condition": np.array(["original", "expand"])[condition]}
        return pd.DataFrame({**columns, "repeat": repeat, "judge": "a", "score": scores.ravel()})


CELLS = [
    (Judge("never moves, 1 call", 0, 0, 1), (0.17, 0.6)),
    (Judge("never moves, 3 calls", 0, 0, 3), (0.17,)),
    (Judge("quiet, 1 call", 0.1, 0, 1), (0.17, 0.6)),
    (Judge("quiet, 3 calls", 0.1, 0.05, 3), (0.17, 0.6)),
    (Judge("quiet, the effect on top of its moves", 0.1, 0, 1, jump=1), (0.17, 0.6)),
    (Judge("quiet, moves by 3 points", 0.1, 0, 1, jump=3), (0.5,)),
    (Judge("quiet, the pilot has an effect of 0.3", 0.1, 0, 1, pilot_effect=0.3), (0.17,)),
    (Judge("slightly noisy, 3 calls", 0.2, 0.5, 3), (0.17, 0.6)),
    (Judge("slightly noisy, the effect in whole points", 0, 0.5, 3, jump=1), (0.17,)),
    (Judge("noisy, 1 call", 1, 1.5, 1), (0.5, 2.5)),
    (Judge("noisy, 3 calls", 1, 1.5, 3), (0.5, 2.5)),
]
REPEATS = (1, 3, 10)
REPEATED = [
    (Judge("never moves", 0, 0, 3), 0.17),
    (Judge("quiet, rounds a hidden score", 0.1, 0.05, 3), 0.17),
    (Judge("quiet, the effect on top of its moves", 0.1, 0.05, 3, jump=1), 0.17),
    (Judge("quiet, 3% of calls slip by 3 points", 0, 0, 3, jump=1, slips=0.03), 0.17),
    (Judge("slightly noisy", 0.2, 0.5, 3), 0.17),
    (Judge("slightly noisy, the effect in whole points", 0, 0.5, 3, jump=1), 0.17),
    (Judge("noisy", 1, 1.5, 3), 0.5),
    (Judge("noisy, no essay reacts apart", 0, 1.5, 3), 0.3),
]


FORMULA = [  # the effect in SD, the essays, and the comparisons
    *((1.5, 5, 1), (1.5, 6, 1), (1.3, 7, 1), (1.3, 8, 1), (1.1, 10, 1), (0.9, 14, 1)),
    *((0.75, 19, 1), (0.66, 20, 1), (0.4, 50, 1), (1.8, 8, 5), (1.4, 10, 5), (0.85, 20, 5)),
    *((1.1, 15, 5), (0.68, 30, 5), (0.5, 50, 5)),
]


def cells(runs: int) -> Iterator[dict]:
    for plan in sample(FORMULA):
        yield settled(partial(_by_formula, *plan), runs)
    for judge, effects in sample(CELLS):
        yield from (settled(partial(_by_pilot, judge, effect, None), runs) for effect in effects)
    for (judge, effect), calls in sample(product(REPEATED, REPEATS)):
        yield settled(partial(_by_pilot, judge, effect, calls), runs)


def _cell(interval: str, name: str, runs: int, found: dict) -> dict:
    shortfall = found["promised"] - found["true_power"]
    scored = {"coverage": np.nan, "size": np.nan, "conservative": True, "shortfall": shortfall}
    return {"interval": interval, "cell": name, "runs": runs, **scored, **found}


def _by_formula(effect: float, n: int, comparisons: int, runs: int) -> dict:
    plan, random = PowerPlan(effect, n, comparisons=comparisons), np.random.default_rng(n)
    before, gains = random.normal(size=(2, runs, n, 1))
    # On a grid of 0.01, the permutation test is exact and quick.
    studies = zip(before.round(2), (before.round(2) + effect + gains).round(2), strict=True)
    true = np.mean([tested_p(fit_contrast(*study)) <= plan.level for study in studies])
    found = {"essays": n, "promised": paired_power(plan, 1).power, "true_power": true}
    return _cell("power", f"effect {effect} SD, {comparisons} comparisons", runs, found)


def _by_pilot(judge: Judge, effect: float, calls: int | None, runs: int) -> dict:
    random = np.random.default_rng([*judge.name.encode(), round(100 * effect), calls or 0])
    pilots, name = max(runs // STUDIES, 1), f"{judge.name}, effect {effect:g}"
    rows = pd.DataFrame(_one_pilot(judge, effect, calls, random) for _ in range(pilots))
    found = rows.mean().to_dict() | {"essays": rows["essays"].median()}
    if not calls:
        return _cell("power --pilot", name, pilots * STUDIES, found)
    twice = replace(judge, repeats=2 * calls).calls(random, 50_000, 0)
    before, after = twice.reshape(2, -1, 2, calls).mean(axis=3)
    found["true_reliability_score"] = _correlation(before)
    found["true_reliability_difference"] = _correlation(after - before)
    return _cell("power --repeats", f"{name}, {calls} calls", pilots * STUDIES, found)


def _correlation(twice: np.ndarray) -> float:
    return np.corrcoef(twice.T)[0, 1] if np.ptp(twice) else np.nan


def _one_pilot(judge: Judge, effect: float, calls: int | None, random: np.random.Generator) -> dict:
    found, pilot = _promise(judge.pilot(random), effect, calls)
    n, planned = found["essays"], replace(judge, repeats=calls or judge.repeats)
    found["true_power"] = np.mean(
        [_detected(planned.calls(random, n, effect)) for _ in range(STUDIES)]
    )
    if not calls:
        seed = int(random.integers(2**31))
        return found | {"curve": simulate_power(pilot, effect, n, LEVEL, 10, seed).power}
    return found | {
        "reliability_score": pilot.score().reliability(calls),
        "reliability_difference": pilot.difference().reliability(calls),
    }


def _promise(table: pd.DataFrame, effect: float, calls: int | None) -> tuple[dict, PilotContrast]:
    (pilot,) = pilot_contrasts(Design(table, "original"))
    stepped = pilot.stepped(calls=calls or 0)
    n = stepped.n_required(PowerPlan(effect, PILOT_ESSAYS, LEVEL, target_power=TARGET))
    return {"essays": n, "promised": stepped.power(effect, n, LEVEL)}, pilot


def _detected(calls: np.ndarray) -> bool:
    before, after = calls.mean(axis=2, keepdims=True)
    pairs = pair(before, after, baseline=before)
    row = estimate_effect(pairs, usual_move(calls[0]))
    return row["p_value"] <= LEVEL and tested_p(row | permutation_figures(row, pairs)) <= LEVEL


def check_fast_path() -> None:
    """The promise is the command's, and a study's outcome is that of `fit`."""
    for seed, (judge, effect) in sample(enumerate(REPEATED)):
        table, calls = judge.pilot(np.random.default_rng(seed)), REPEATS[seed % len(REPEATS)]
        plain, repeated = (_promise(table, effect, own)[0] for own in (None, calls))
        slow = pilot_power(
            table, effect, plain["essays"], sizes=[10], simulations=1, repeats=[calls]
        )
        assert slow.check == "agree", slow.notes
        expected = [slow.n_required, slow.power, slow.repeats["n_required"][0]]
        np.testing.assert_allclose([*plain.values(), repeated["essays"]], expected)
        table = replace(judge, pilot_effect=effect).pilot(np.random.default_rng(seed))
        found = _detected(table["score"].to_numpy().reshape(2, PILOT_ESSAYS, -1))
        assert found == (fit(table).effects["p_holm"][0] <= LEVEL), judge.name
