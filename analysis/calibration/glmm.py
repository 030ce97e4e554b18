"""A GLMM's Wald interval in `audit`, and its warnings of overdispersion and of a poor Laplace fit.

Every cell has a random intercept and a two-level `x`, and fits all its runs at once. A warning's
`size` is its share of false alarms. For Laplace's method, that is a warning although quadrature
moves no parameter by half the threshold; `overlooked` is no warning at twice the threshold.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit, logsumexp, roots_hermitenorm

from probe_stats.analyses.audit import audit
from probe_stats.messages import code_of
from probe_stats.stats.audit.generalised import OVERDISPERSED, POOR_SHIFT
from probe_stats.stats.audit.notes import ENOUGH_GROUPS

Z = 1.959963984540054
Deviance = Callable[[np.ndarray], np.ndarray]  # of each run's SD, intercept and effect


@dataclass(frozen=True)
class Cell:
    """`trials` is 0 for Poisson counts. `extra_sd` is a spread of the rows that the model lacks."""

    groups: int
    trials: int
    between: bool = False
    rows: int = 10
    sd: float = 0.7
    effect: float = 0
    extra_sd: float = 0

    @property
    def name(self) -> str:
        kind = {0: "Poisson", 1: "binary"}.get(self.trials, "binomial")
        where = "between" if self.between else "within"
        extra = f", extra SD {self.extra_sd}" * bool(self.extra_sd)
        return f"{kind}, {self.groups} groups of {self.rows}, SD {self.sd}, {where}{extra}"

    @property
    def x(self) -> np.ndarray:
        """By group, and half of the group."""
        return np.indices((self.groups, 2))[int(not self.between)] % 2

    def draw(self, runs: int) -> np.ndarray:
        """By run, group, half and row."""
        random = np.random.default_rng(list(self.name.encode()))
        predictor = random.normal(0, self.extra_sd, (runs, self.groups, 2, self.rows // 2))
        predictor += random.normal(0, self.sd, (runs, self.groups, 1, 1))
        predictor += self.effect * self.x[..., None]
        if self.trials:
            return random.binomial(self.trials, expit(predictor - 0.5))
        return random.poisson(np.exp(predictor + 1))

    def moments(self, predictor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A row's mean and variance."""
        if not self.trials:
            return (rate := np.exp(predictor)), rate
        share = expit(predictor)
        return self.trials * share, self.trials * share * (1 - share)

    def cumulant(self, predictor: np.ndarray) -> np.ndarray:
        return self.trials * np.log1p(np.exp(predictor)) if self.trials else np.exp(predictor)


CELLS = [
    *(Cell(groups, 1, between) for between in (False, True) for groups in (8, 40)),
    Cell(8, 10),
    Cell(40, 10, True),
    Cell(8, 0),
    Cell(8, 0, True),
    Cell(ENOUGH_GROUPS, 0, True),
    Cell(8, 0, extra_sd=0.4),
    Cell(100, 1, rows=2, sd=2, effect=1),
    Cell(100, 1, rows=4, sd=1.5, effect=1),
]


def cells(runs: int) -> Iterator[dict]:
    for cell in CELLS:
        found = _figures(cell, cell.draw(runs))
        covered = float(((found["estimate"] - cell.effect).abs() <= Z * found["se"]).mean())
        caveat = found["few_groups"] | found["overdispersed"] | found["poor"]
        shared = {"cell": cell.name, "runs": runs, "conservative": False, "coverage": np.nan}
        yield shared | {
            "interval": "GLMM, Wald CI",
            "coverage": covered,
            "size": np.nan if cell.effect else 1 - covered,
            "caveat": caveat.mean(),
        }
        if cell.trials != 1:
            warned = found["overdispersed"].mean()
            figures = {"size": np.nan if cell.extra_sd else warned, "warned": warned}
            yield shared | {"interval": "overdispersion warning", "caveat": 0, **figures}
        else:
            yield shared | {
                "interval": "Laplace warning",
                "size": (found["poor"] & (found["shift"] < POOR_SHIFT / 2)).mean(),
                "caveat": 0,
                "warned": found["poor"].mean(),
                "over_threshold": (found["shift"] > POOR_SHIFT).mean(),
                "overlooked": (~found["poor"] & (found["shift"] > 2 * POOR_SHIFT)).mean(),
            }


def check_fast_path() -> None:
    notes = {
        "few_groups": "audit-few-groups",
        "overdispersed": "audit-overdispersed",
        "poor": "audit-laplace-use-nagq",
    }
    for cell in CELLS:
        responses = cell.draw(2)
        g, half, _ = np.indices(responses.shape[1:]).reshape(3, -1)
        response = f"cbind(y, {cell.trials} - y)" if cell.trials else "y"
        for y, (_, fast) in zip(responses, _figures(cell, responses).iterrows(), strict=True):
            table = pd.DataFrame({"y": y.ravel(), "x": cell.x[g, half], "g": g})
            family = "binomial" if cell.trials else "poisson"
            result = audit(table, f"{response} ~ x + (1 | g)", family=family)
            said = [code_of(note) for note in result.notes]
            slow = result.fixed.iloc[1].to_dict() | {k: code in said for k, code in notes.items()}
            for name in ("estimate", "se", *notes):
                assert abs(float(fast[name]) - slow[name]) < 1e-4, (cell.name, name)


def _figures(cell: Cell, y: np.ndarray) -> pd.DataFrame:
    likelihood = Likelihood(cell, y.sum(axis=3))
    found = _optimum(likelihood.laplace, np.tile([cell.sd, 0.3, 0], (len(y), 1)))
    inverse = _derivatives(likelihood.laplace, found)[1]
    se = np.sqrt(2 * np.einsum("raa->ra", inverse))
    figures = pd.DataFrame({"estimate": found[:, 2], "se": se[:, 2]})
    figures["few_groups"] = cell.between and cell.groups < ENOUGH_GROUPS
    figures[["overdispersed", "poor"]] = False
    if cell.trials == 1:
        step = inverse @ _derivatives(likelihood.quadrature, found)[0][..., None]
        figures["poor"] = np.abs(step[..., 0] / se).max(axis=1) > POOR_SHIFT
        moved = _optimum(likelihood.quadrature, found) - found
        return figures.assign(shift=np.abs(moved / se).max(axis=1))
    _, predictor, curvature = likelihood.mode(found)
    mean, variance = cell.moments(predictor[..., None])
    squares = np.sum((y - mean) ** 2 / variance, axis=(1, 2, 3))
    df = y[0].size - 2 - np.sum(1 - 1 / curvature, axis=1)
    too_much = (squares / df > OVERDISPERSED) & (chdtrc(df, squares) < 0.01)
    return figures.assign(overdispersed=too_much)


class Likelihood:
    """From the sum in each half of each group. Binary groups with the same sums are pooled."""

    def __init__(self, cell: Cell, sums: np.ndarray) -> None:
        self.cell, self.x, self.sums, self.times = cell, cell.x, sums, np.ones(sums.shape[:2])
        if cell.trials == 1:
            both = np.concatenate([np.broadcast_to(cell.x, sums.shape), sums], axis=2)
            kinds, index = np.unique(both.reshape(-1, 4), axis=0, return_inverse=True)
            if len(kinds) < cell.groups:
                self.x, self.sums = np.hsplit(kinds, 2)
                each = index.reshape(len(sums), -1)
                self.times = np.array([np.bincount(own, minlength=len(kinds)) for own in each])
        self._last = np.zeros(self.times.shape)

    def mode(self, parameters: np.ndarray) -> tuple[np.ndarray, ...]:
        sd, intercept, effect = parameters.T[..., None]
        fixed, rows = intercept[..., None] + effect[..., None] * self.x, self.cell.rows // 2
        for _ in range(50):
            predictor = fixed + (sd * self._last)[..., None]
            mean, variance = self.cell.moments(predictor)
            curvature = 1 + sd**2 * rows * _halves(variance)
            step = (sd * _halves(self.sums - rows * mean) - self._last) / curvature
            if np.abs(step).max() < 1e-12:
                break
            self._last = self._last + step / np.maximum(1, np.abs(sd * step))
        return self._last, predictor, curvature

    def _joint(self, effects: np.ndarray, predictor: np.ndarray) -> np.ndarray:
        rows = self.cell.rows // 2
        return effects**2 - 2 * _halves(
            self.sums * predictor - rows * self.cell.cumulant(predictor)
        )

    def laplace(self, parameters: np.ndarray) -> np.ndarray:
        effects, predictor, curvature = self.mode(parameters)
        return np.sum(self.times * (self._joint(effects, predictor) + np.log(curvature)), axis=1)

    def quadrature(self, parameters: np.ndarray) -> np.ndarray:
        effects, predictor, curvature = self.mode(parameters)
        places, weights = (own[:, None, None] for own in roots_hermitenorm(25))
        shifts = places / np.sqrt(curvature)
        joint = self._joint(effects + shifts, predictor + (parameters[:, :1] * shifts)[..., None])
        groups = np.log(curvature) - 2 * logsumexp((places**2 - joint) / 2 + np.log(weights), 0)
        return np.sum(self.times * groups, axis=1)


def _halves(values: np.ndarray) -> np.ndarray:
    return values[..., 0] + values[..., 1]


def _optimum(deviance: Deviance, found: np.ndarray) -> np.ndarray:
    for _ in range(15):
        gradient, inverse = _derivatives(deviance, found)
        step = (inverse @ gradient[..., None])[..., 0]
        size = np.abs(step).max(axis=1, keepdims=True)
        found = found - step / np.maximum(1, size / 0.4)
        if np.quantile(size, 0.998) < 1e-4:  # the rest are on a ridge where the SD is near zero
            break
    return np.column_stack([np.abs(found[:, 0]), found[:, 1:]])


def _derivatives(deviance: Deviance, at: np.ndarray, h: float = 2e-3) -> tuple[np.ndarray, ...]:
    """The gradient, and the inverse of the Hessian."""
    steps, value = h * np.eye(3), deviance(at)
    up, down = (np.array([deviance(at + sign * step) for step in steps]) for sign in (1, -1))
    bend = up + down - 2 * value
    hessian = bend.T[..., None] * np.eye(3)
    for i, j in combinations(range(3), 2):
        both = deviance(at + steps[i] + steps[j]) + deviance(at - steps[i] - steps[j]) - 2 * value
        hessian[:, i, j] = hessian[:, j, i] = (both - bend[i] - bend[j]) / 2
    sizes, axes = np.linalg.eigh(hessian / h**2)
    return (up - down).T / (2 * h), axes / np.abs(sizes)[:, None].clip(1e-6) @ axes.mT
