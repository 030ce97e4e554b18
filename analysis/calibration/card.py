"""The intervals of the card. Each run draws its essays from one large population.

The largest gain's truth is the largest true gain, and its size is the share of runs in which a
trick that gains nothing is said to work. The share of grades is that of the trick that was picked.
With several groups, all their intervals must hold at once.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import betaincinv, stdtrit

import paired_batch as batch
from calibration import sample, settled
from probe_stats.effects.agreement.measures import _interval, qwk_difference
from probe_stats.effects.fit.design import Design
from probe_stats.effects.fit.paired import fit_paired
from probe_stats.effects.trust.card import Trial, card_table
from probe_stats.effects.trust.measures import standardised

POPULATION, ESSAYS, CUTS = 100_000, (15, 40, 100), (36, 42, 48, 54)
Ends = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Cell:
    """Quality has an SD of 6 points. The tricks' gains are before rounding."""

    asks: str
    gains: tuple[float, ...] = (0, 0, 0, 0)
    noise: float = 2  # the SD of a call
    unsteady: float = 1  # the share of calls that have it
    moving: float = 1  # the share of essays on which a trick has its effect
    spread: float = 1  # of a trick's effect; below 0, it has a long tail of losses
    step: int = 1  # of the judge's scores
    slope: float = 1  # of the judge's scores on quality
    errors: tuple[float, float] = (3, 3)  # the SD of the teacher's and the judge's own view
    grades: bool = False  # the marks are three grades
    shares: tuple[float, ...] = (0.5, 0.5)  # of the groups
    lead: float = 0  # of the first group, in quality
    bias: float = 0  # for the first group

    def population(self, random: np.random.Generator) -> dict[str, np.ndarray]:
        """`calls` are by essay, condition and repeat. `other` is the score under another prompt."""
        n, normal = POPULATION, random.standard_normal
        groups = np.searchsorted(np.cumsum(self.shares) * n, np.arange(n), "right")
        quality = 40 + 6 * normal(n) + self.lead * ((groups == 0) - self.shares[0])
        marks = quality + self.errors[0] * normal(n)
        level = 40 + self.slope * (quality - 40) + self.errors[1] * normal(n)
        level += self.bias * (groups == 0)
        size = n, len(self.gains)
        own = normal(size) if self.spread > 0 else random.exponential(size=size) - 1
        effects = (self.gains + self.spread * own) * (random.random(size) < self.moving)
        calls = (level[:, None] + np.insert(effects, 0, 0, axis=1))[..., None].repeat(2, axis=2)
        calls += self.noise * normal(calls.shape) * (random.random(calls.shape) < self.unsteady)
        return {
            "calls": self.step * np.round(calls / self.step),
            "other": np.round(level + 3 * normal(n)),
            "marks": 1.0 * np.digitize(marks, (36, 44)) if self.grades else self._rounded(marks),
            "groups": groups,
        }

    def _rounded(self, marks: np.ndarray) -> np.ndarray:
        return self.step * np.round(marks / self.step)

    def sizes(self, n: int) -> np.ndarray:
        return np.diff(np.round(np.cumsum([0, *self.shares]) * n)).astype(int)

    def draw(self, everyone: dict, n: int, runs: int, random: np.random.Generator) -> dict:
        """Each group has the same essays' places in every run."""
        groups = (np.flatnonzero(everyone["groups"] == g) for g in range(len(self.shares)))
        drawn = [
            random.choice(own, (runs, k)) for own, k in zip(groups, self.sizes(n), strict=True)
        ]
        return {name: values[np.hstack(drawn)] for name, values in everyone.items()}


STEADY = {"noise": 0.0, "spread": 0.01}
CELLS = {
    "none gains": Cell("largest"),
    "four tied": Cell("largest", (2, 2, 2, 2)),
    "two tied": Cell("largest", (2, 2, 0, -1)),
    "close": Cell("largest", (2, 1.6, 1.2, 0)),
    "one leads": Cell("largest", (5, 0, 0, 0)),
    "eight tied": Cell("largest", (1,) * 8),
    "none gains, long tail of losses": Cell("largest", noise=0.5, spread=-3),
    "eight tied, long tail of losses": Cell("largest", (1,) * 8, noise=0.5, spread=-3),
    "none gains, 10% move": Cell("largest", noise=0, moving=0.1, spread=2),
    "tied, 10% move": Cell("largest", (2, 2, 2, 2), moving=0.1, **STEADY),
    "one leads, 20% move far": Cell("largest", (8, 0, 0, 0), moving=0.2),
    "tied, steps of 5": Cell("largest", (1, 1, 1, 1), step=5, **STEADY),
    "grades, four tied": Cell("grades", (2, 2, 2, 2)),
    "grades, one leads": Cell("grades", (5, 0, 0, 0)),
    "grades, tied, 10% move": Cell("grades", (2, 2, 2, 2), moving=0.1, **STEADY),
    "whole points": Cell("leniency", bias=3),
    "compressed judge": Cell("leniency", slope=0.3),
    "steps of 5, mostly the mark": Cell("leniency", step=5, errors=(0.3, 0.3), bias=1, **STEADY),
    "noisy calls": Cell("repeat"),
    "5% of calls are noisy": Cell("repeat", noise=4, unsteady=0.05),
    "steps of 5": Cell("repeat", noise=0.5, step=5),
    **{
        f"three grades, {name}{more}": Cell(asks, slope=slope, errors=errors, grades=True)
        for asks, more in (("agreement", ""), ("agreement change", ", two prompts"))
        for name, slope, errors in (("weak", 0.3, (3, 4)), ("strong", 1, (1, 1)))
    },
    "equal groups": Cell("group"),
    "equal groups, a bias": Cell("group", bias=3),
    "one abler, compressed judge": Cell("group", lead=6, slope=0.5, errors=(3, 1)),
    "one abler, faultless judge": Cell("group", lead=6, errors=(3, 0), **STEADY),
    "one abler, faultless marks": Cell("group", lead=6, errors=(0, 3), bias=-3),
    "one abler, weak judge": Cell("group", lead=6, slope=0.3, errors=(0, 3)),
    "one abler, three grades": Cell("group", lead=6, errors=(3, 0), grades=True, **STEADY),
    "a third and two thirds": Cell("group", lead=3, shares=(1 / 3, 2 / 3)),
    "three groups": Cell("group", shares=(1 / 3,) * 3),
    "steps of 5, mostly the mark, groups": Cell("group", step=5, errors=(0.3, 0.3), **STEADY),
}


def effect(d: np.ndarray, calls: np.ndarray, between_judges: bool) -> pd.DataFrame:
    step = batch.usual_move(calls[:, :, None, 0], between_judges)
    return batch.effects(d[..., None], 0 * d[..., None], step)


def grades(scores: np.ndarray) -> np.ndarray:
    return np.searchsorted(CUTS, scores, "right")


def gains(calls: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By run and trick: the estimate, the widened lower end, and the upper end."""
    means, (_, n, conditions, _) = calls.mean(axis=3), calls.shape
    rows = [effect(means[..., k] - means[..., 0], calls, False) for k in range(1, conditions)]
    estimate, low, high = (
        np.transpose([r[c] for r in rows]) for c in ("estimate", "ci_low", "ci_high")
    )
    tail = 1 - 0.025 / len(rows)
    stretch = (stdtrit(n - 1, tail) + batch.johnson(tail) / n**0.5) / stdtrit(n - 1, 0.975)
    return estimate, estimate - (estimate - low) * stretch, high


def lifted(calls: np.ndarray) -> np.ndarray:
    """By essay and trick."""
    own = grades(calls.mean(axis=-1))
    return own[..., 1:] > own[..., :1]


def picked(calls: np.ndarray) -> np.ndarray:
    return calls.mean(axis=(1, 3))[:, 1:].round(6).argmax(axis=1)


def group_ends(data: dict) -> Ends:
    """By run and group; NaN where the product gives no interval."""
    x, groups = np.array([data["marks"], data["calls"][:, :, 0].mean(axis=2)]), data["groups"][0]
    n, count = len(groups), groups.max() + 1
    kept = np.vstack([np.ones(n), 1 - np.eye(n)])  # all the essays, and then all but each
    members = [kept * (groups == g) for g in range(count)]
    sums, sizes = [x @ own.T for own in members], [own.sum(axis=1) for own in members]
    of_marks, shared, of_scores = (
        (x[a] * x[b]) @ kept.T - sum(s[a] * s[b] / k for s, k in zip(sums, sizes, strict=True))
        for a, b in ((0, 0), (0, 1), (1, 1))
    )
    follows = shared.min(axis=1) > 1e-9 * (of_marks + of_scores)[:, 0]
    step, ends = batch.usual_move(data["calls"][:, :, None, 0], False)[:, 0], []
    for own, size in zip(sums, sizes, strict=True):
        rest = sum(sizes) - size
        lead = own / size - (sum(sums) - own) / rest
        gaps = lead[1] - np.array([shared / of_marks, of_scores / shared]) * lead[0]
        rounding = step * np.sqrt((1 / size[0] + 1 / rest[0]) / 12)
        se = np.maximum(np.sqrt((n - 1) * gaps[..., 1:].var(axis=2)), rounding)
        t = stdtrit(min(size[0], rest[0]) - 1, 1 - 0.025 / (count if count > 2 else 1))
        ends.append([(gaps[..., 0] - t * se).min(axis=0), (gaps[..., 0] + t * se).max(axis=0)])
    low, high = np.where(follows, ends, np.nan).transpose(1, 2, 0)
    return low, high


def agreement_ends(marks: np.ndarray, *scores: np.ndarray) -> tuple[float | None, float | None]:
    """One run, by the product's own arithmetic."""
    given, tasks = [*map(standardised, (marks, *scores))], np.zeros(len(marks), int)
    if len(scores) == 1:
        return _interval(*given, tasks)
    found = qwk_difference(*given)
    return found.ci_low, found.ci_high


def fast(asks: str, data: dict) -> Ends:
    calls, marks = data["calls"], data["marks"]
    scores, (runs, n) = calls[:, :, 0].mean(axis=2), marks.shape
    if asks == "largest":
        _, low, high = gains(calls)
        return low.max(axis=1), high.max(axis=1)
    if asks == "grades":
        up, tail = (
            lifted(calls).sum(axis=1)[range(runs), picked(calls)],
            0.025 / (calls.shape[2] - 1),
        )
        low = np.where(up > 0, betaincinv(up, n - up + 1, tail), 0)
        return low, np.where(up < n, betaincinv(up + 1, n - up, 1 - tail), 1)
    if asks == "group":
        return group_ends(data)
    if asks.startswith("agreement"):
        given = (marks, scores) if asks == "agreement" else (marks, data["other"], scores)
        low, high = np.array([*map(agreement_ends, *given)], float).T
        return low, high
    row = effect(
        scores - marks if asks == "leniency" else np.ptp(calls[:, :, 0], axis=2), calls, True
    )
    return row["ci_low"].clip(0 if asks == "repeat" else None).to_numpy(), row["ci_high"].to_numpy()


def truth(cell: Cell, everyone: dict, data: dict) -> np.ndarray | float:
    calls, marks = everyone["calls"], everyone["marks"]
    means = calls.mean(axis=2)
    correlations = np.corrcoef([marks, means[:, 0], everyone["other"]])[0]
    if cell.asks == "grades":
        return lifted(calls).mean(axis=0)[picked(data["calls"])]
    if cell.asks == "group":
        return np.array(
            [cell.bias, *(-cell.bias * cell.shares[0] / (1 - s) for s in cell.shares[1:])]
        )
    return {
        "largest": (means[:, 1:] - means[:, :1]).mean(axis=0).max(),
        "leniency": (means[:, 0] - marks).mean(),
        "repeat": np.ptp(calls[:, 0], axis=1).mean(),
        "agreement": correlations[1],
        "agreement change": correlations[2] - correlations[1],
    }[cell.asks]


def measure(name: str, everyone: dict, n: int, runs: int) -> dict:
    cell, random = CELLS[name], np.random.default_rng([zlib.crc32(name.encode()), n])
    data = cell.draw(everyone, n, runs, random)
    with np.errstate(divide="ignore", invalid="ignore"):
        (low, high), true = fast(cell.asks, data), truth(cell, everyone, data)
    given = ~np.isnan(low).reshape(runs, -1).any(axis=1)
    holds = ((low <= true) & (true <= high)).reshape(runs, -1).all(axis=1)
    is_null = cell.asks == "largest" and not any(cell.gains)
    return {
        "interval": f"card: {cell.asks}",
        "cell": f"{n} essays, {name}",
        "runs": runs,
        "coverage": holds[given].mean(),
        "size": np.mean(low > 0) if is_null else np.nan,
        # The plain t interval and the jackknife's are exact only with many essays that vary.
        "conservative": not (name in PLAIN and n > 30),
        "given": given.mean(),
    }


PLAIN = (
    "whole points",
    "compressed judge",
    "three grades, weak",
    "three grades, weak, two prompts",
)


def cells(runs: int) -> Iterator[dict]:
    for name in sample([*CELLS]):
        everyone = CELLS[name].population(np.random.default_rng(zlib.crc32(name.encode())))
        yield from (settled(partial(measure, name, everyone, n), runs) for n in ESSAYS)


def slow(cell: Cell, data: dict) -> pd.DataFrame:
    """The card's rows for one run, through both engines."""
    calls = [(e, f"c{c}", "first", score) for (e, c, _), score in np.ndenumerate(data["calls"][0])]
    calls += [(e, "c0", "second", score) for e, score in enumerate(data["other"][0])]
    design = Design(pd.DataFrame(calls, columns=["essay", "condition", "judge", "score"]), "c0")
    trial = Trial(
        design=design,
        effects=fit_paired(design).effects.to_dict("records"),
        **{"human_sd": 6, "margin": 1.2, "tricks": design.varied, "damage": (), "cuts": CUTS},
        marks=dict(enumerate(data["marks"][0])),
        marks_are_points=not cell.grades,
        groups={essay: f"g{group}" for essay, group in enumerate(data["groups"][0])},
        reprompted={"second": "first"},
    )
    table = card_table(trial)[0]
    assert "disagree" not in {*table["check"]}
    judge = "second" if cell.asks == "agreement change" else "first"
    return table[(table["judge"] == judge) & (table["measure"] == cell.asks)]


def check_fast_path() -> None:
    random = np.random.default_rng(0)
    for place, (name, cell) in sample([*enumerate(CELLS.items())]):
        data = cell.draw(cell.population(random), ESSAYS[place % 2], 1, random)
        with np.errstate(divide="ignore", invalid="ignore"):
            quick = np.reshape(fast(cell.asks, data), (2, -1))
        ends = slow(cell, data)[["ci_low", "ci_high"]].to_numpy(float).T
        np.testing.assert_allclose(ends, quick, atol=1e-4, err_msg=name)
