"""The power that `power --pilot` promises, against the true power of the permutation test.

Each cell draws pilots of 60 essays from a known judge. For each pilot it runs 20 true studies of
the size that the formula asks for (`true_power`), 20 of them without an effect (`size`), and 20
of the product's simulated ones (`curve`). `promised` is the formula's power at that size, and
`cautious` the true power at the cautious size.

The cells of `--repeats` draw pilots with 3 calls a text, and run the true studies with another
number of calls. They also hold each reliability against that of 200,000 essays scored twice over.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from probe_stats.analyses.pilot_power import pilot_power
from probe_stats.analyses.pilot_repeats import repeats_row, rests_on_fine_steps
from probe_stats.messages import code_of
from probe_stats.stats.effects.design import Design
from probe_stats.stats.engines.sign_flip import sign_flip_test
from probe_stats.stats.power.analytic import PowerPlan
from probe_stats.stats.power.pilot import PilotContrast, draw_study, pilot_contrasts
from probe_stats.stats.power.repeats import RepeatedPilot

PILOT_ESSAYS, STUDIES, LEVEL, TARGET = 60, 20, 0.05, 0.8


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


def cells(runs: int) -> Iterator[dict]:
    for judge, effects in CELLS:
        for effect in effects:
            random = np.random.default_rng([*judge.name.encode(), round(100 * effect)])
            pilots = max(runs // STUDIES, 1)
            found = pd.DataFrame(_one_pilot(judge, effect, random, seed) for seed in range(pilots))
            yield {
                "interval": "power --pilot",
                "cell": f"{judge.name}, effect {effect:g}",
                "runs": pilots * STUDIES,
                "coverage": np.nan,
                "conservative": True,
                **found.mean().to_dict(),
                "essays": float(found["essays"].median()),
            }
    yield from repeat_cells(runs)


def repeat_cells(runs: int) -> Iterator[dict]:
    for judge, effect in REPEATED:
        for calls in REPEATS:
            random = np.random.default_rng([*judge.name.encode(), calls])
            pilots = max(runs // STUDIES, 1)
            found = pd.DataFrame(_repeated(judge, effect, calls, random) for _ in range(pilots))
            twice = replace(judge, repeats=2 * calls).calls(random, 200_000, 0)
            before, after = twice.reshape(2, -1, 2, calls).mean(axis=3)
            yield {
                "interval": "power --repeats",
                "cell": f"{judge.name}, effect {effect:g}, {calls} calls",
                "runs": pilots * STUDIES,
                "coverage": np.nan,
                "conservative": True,
                **found.mean().to_dict(),
                "essays": float(found["essays"].median()),
                "true_reliability_score": _correlation(before),
                "true_reliability_difference": _correlation(after - before),
            }


def _correlation(twice: np.ndarray) -> float:
    return np.corrcoef(twice.T)[0, 1] if np.ptp(twice) else np.nan


def _row(table: pd.DataFrame, effect: float, calls: int) -> dict:
    """The product's row, with the power at the size that it asks for."""
    design = Design(table, "original")
    pilot = RepeatedPilot.of(design, pilot_contrasts(design)[0])
    n = pilot.stepped(calls).n_required(effect, LEVEL, TARGET)
    return repeats_row(pilot, PowerPlan(effect, n), 1, calls, n, 2 * calls)


def _repeated(judge: Judge, effect: float, calls: int, random: np.random.Generator) -> dict:
    row, planned = _row(judge.pilot(random), effect, calls), replace(judge, repeats=calls)
    found = {"essays": row["n"], "promised": row["power"], "power_cautious": row["power_cautious"]}
    for name, size in {"true_power": effect, "size": 0}.items():
        studies = (planned.calls(random, row["n"], size) for _ in range(STUDIES))
        found[name] = np.mean([_detected(*study.mean(axis=2)) for study in studies])
    reliabilities = {name: row[name] for name in ("reliability_score", "reliability_difference")}
    return found | reliabilities | {"caveat": row["n"] < 20 or rests_on_fine_steps(row)}


def check_fast_path() -> None:
    for seed, (judge, effects) in enumerate(CELLS):
        table = judge.pilot(np.random.default_rng(seed))
        fast = _promise(pilot_contrasts(Design(table, "original"))[0], effects[-1], seed)
        n = fast["essays"]
        slow = pilot_power(table, effects[-1], n, sizes=[n], simulations=STUDIES, seed=seed)
        warned = "power-few-essays" in map(code_of, slow.notes)
        expected = [slow.n_required, slow.power, slow.curve["power"][0], warned]
        np.testing.assert_allclose(list(fast.values()), expected, err_msg=judge.name)
    for seed, (judge, effect) in enumerate(REPEATED):
        table = judge.pilot(np.random.default_rng(seed))
        for calls in REPEATS:
            row = _row(table, effect, calls)
            slow = pilot_power(table, effect, row["n"], sizes=[10], simulations=1, repeats=[calls])
            assert slow.check == "agree", slow.notes
            figures = pd.Series(row).drop(["judge", "condition", "sets_size", "best", "check"])
            expected = slow.repeats.loc[0, figures.index].astype(float)
            np.testing.assert_allclose(figures.astype(float), expected, err_msg=judge.name)


def _one_pilot(judge: Judge, effect: float, random: np.random.Generator, seed: int) -> dict:
    contrast = pilot_contrasts(Design(judge.pilot(random), "original"))[0]
    found = _promise(contrast, effect, seed)
    n, cautious = found["essays"], contrast.stepped(cautious=True).n_required(effect, LEVEL, TARGET)
    plans = {"true_power": (n, effect), "cautious": (max(n, cautious), effect), "size": (n, 0)}
    for name, plan in plans.items():
        studies = (judge.calls(random, *plan) for _ in range(STUDIES))
        found[name] = np.mean([_detected(*calls.mean(axis=2)) for calls in studies])
    return found


def _promise(contrast: PilotContrast, effect: float, seed: int) -> dict:
    pilot = contrast.stepped()
    n = pilot.n_required(effect, LEVEL, TARGET)
    studies = (draw_study(contrast, effect, n, (seed, n, run)) for run in range(STUDIES))
    return {
        "essays": n,
        "promised": pilot.power(effect, n, LEVEL),
        "curve": np.mean([_detected(*study) for study in studies]),
        "caveat": n < 20,
    }


def _detected(before: np.ndarray, after: np.ndarray) -> bool:
    return sign_flip_test((after - before).ravel())[0] <= LEVEL
