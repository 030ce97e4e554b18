"""The slopes of `fit --by` and `--dose`, and the shares of `--cuts`.

A slope is simulated with its true value taken out, so `size` is the share of intervals without 0.
`bias` is that of `share_by_chance`, against the share that changes grade with no effect.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import probe_stats as ps
from probe_stats.stats.questions.flips import count_flips
from probe_stats.stats.questions.moderators import on_essays
from probe_stats.stats.questions.slopes import is_sparse, within_essays

CUTS = (36, 48)


@dataclass(frozen=True)
class Cell:
    """`column` is a kind of moderator, or "dose". The spread grows with it if `uneven`."""

    essays: int
    column: str
    uneven: bool = False
    skewed: bool = False
    shares: tuple[float, ...] = (1,)
    tasks: int = 0
    moving: float = 1
    lost: float = 0

    @property
    def task(self) -> np.ndarray | None:
        return np.arange(self.essays) % self.tasks if self.tasks else None

    def draw(self, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Whole-point scores over essay, condition and judge; the column by essay and condition."""
        n, judges = self.essays, len(self.shares)
        x = {
            "a number": lambda: random.normal(size=(n, 1)) * [1, 1],
            "a skewed number": lambda: random.exponential(size=(n, 1)) * [1, 1],
            "two equal groups": lambda: (np.arange(n)[:, None] % 2.0) * [1, 1],
            "a group of a fifth": lambda: (np.arange(n)[:, None] % 5 == 0) * np.ones(2),
            "dose": lambda: random.uniform(0.6, 1.4, (n, 1)) * [0, 0.3, 0.6, 1],
        }[self.column]()
        size = (*x.shape, judges)
        draw = (lambda s: random.exponential(size=s) - 1) if self.skewed else random.standard_normal
        noise = (draw((*x.shape, 1)) + draw(size) * (1 + np.arange(judges))) * 1.5
        noise *= (1 + np.abs(x) * self.uneven)[..., None] * (random.random(size) < self.moving)
        noise[:, 0] = 0
        if self.column == "dose":  # each essay has a slope of its own
            noise += (random.normal(size=(n, 1)) * x)[..., None] * (self.moving == 1)
        if self.tasks:  # and so has each task
            noise[:, 1:] += (random.normal(size=self.tasks)[self.task, None] * x)[:, 1:, None]
        y = (random.normal(40, 6, (n, 1, 1)) + random.random((n, 1, judges)) + noise).round()
        unscored = np.arange(n)[:, None, None] >= np.round(n * np.array(self.shares))
        return np.where(unscored | (random.random(size) < self.lost), np.nan, y), x

    def terms(self, x: np.ndarray) -> dict[str, np.ndarray]:
        if self.column == "dose":
            return {"dose": np.array([x]), "curvature": np.array([x, x**2])}
        return {"moderator": on_essays("", [], x[:, 0]).terms}


def grid() -> Iterator[tuple[str, Cell]]:
    columns = ("a number", "a skewed number", "two equal groups", "a group of a fifth", "dose")
    for n in (15, 30, 100):
        for column in columns:
            cell, name = Cell(n, column), f"{n} essays, {column}"
            yield name, cell
            yield f"{name}, uneven spread", replace(cell, uneven=True)
            if column in ("a number", "dose"):
                yield f"{name}, skew 2, 10% lost", replace(cell, skewed=True, lost=0.1)
                yield f"{name}, pooled, half shared", replace(cell, shares=(1, 0.5))
                yield f"{name}, a tenth move", replace(cell, moving=0.1)
    for column in ("a number", "dose"):
        yield f"200 essays, {column}", Cell(200, column)
        yield f"8 tasks of 12 essays, {column}", Cell(96, column, tasks=8)


def slope_cells(name: str, cell: Cell, runs: int) -> Iterator[dict]:
    random, found = np.random.default_rng(zlib.crc32(name.encode())), {}
    for _ in range(runs):
        y, x = cell.draw(random)
        for interval, terms in cell.terms(x).items():
            row = within_essays(y, terms, cell.task, len(cell.shares) > 1)
            found.setdefault(interval, []).append(row)
    for interval, rows in found.items():
        printed = [row for row in rows if row and "se" in row]
        coverage = np.mean([row["ci_low"] <= 0 <= row["ci_high"] for row in printed])
        yield {
            "interval": interval,
            "cell": name,
            "runs": runs,
            "coverage": coverage,
            "size": 1 - coverage,
            "caveat": np.mean([is_sparse(row) for row in printed]),
            "conservative": False,
        }


def draw_calls(n: int, noise: float, effect: float, random: np.random.Generator) -> np.ndarray:
    """Three calls of each version. Under a noise of 1, a call seldom differs from the others."""
    level = random.normal(42, 6, (1, n, 1)).round() + np.array([0, effect])[:, None, None]
    return (level + random.normal(0, noise, (2, n, 3))).round()


def flip_cell(n: int, noise: float, effect: float, runs: int) -> dict:
    random = np.random.default_rng(n)
    truth = count_flips(*draw_calls(200_000, noise, effect, random), CUTS)["share_up"]
    chance = count_flips(*draw_calls(200_000, noise, 0, random), CUTS)["share_changed"]
    rows = pd.DataFrame(
        count_flips(*draw_calls(n, noise, effect, random), CUTS) for _ in range(runs)
    )
    return {
        "interval": "share that flips",
        "cell": f"{n} essays, noise {noise}, effect {effect}",
        "runs": runs,
        "coverage": ((rows["share_up_low"] <= truth) & (truth <= rows["share_up_high"])).mean(),
        "size": np.nan if effect else (rows["p_value"] <= 0.05).mean(),
        "caveat": 0,
        "conservative": True,
        "bias": rows["share_by_chance"].mean() - chance,
    }


def cells(runs: int) -> Iterator[dict]:
    for name, cell in grid():
        yield from slope_cells(name, cell, runs)
    for n in (15, 100):
        for noise, effect in ((2, 0), (2, 3), (0.3, 0), (0.3, 3)):
            yield flip_cell(n, noise, effect, runs)


def check_fast_path() -> None:
    """One run of each cell of 30 essays or of tasks, through `fit` and so through both engines."""
    random = np.random.default_rng(0)
    for name, cell in grid():
        if cell.essays not in (30, 96) or cell.moving < 1:
            continue
        y, x = cell.draw(random)
        index = pd.MultiIndex.from_product(
            map(range, y.shape), names=["essay", "condition", "judge"]
        )
        table = pd.DataFrame({"score": y.ravel(), "x": x.repeat(y.shape[2])}, index).reset_index()
        options = {"dose" if cell.column == "dose" else "by": "x", "baseline": "0"}
        if cell.tasks:
            table["task"], options["cluster"] = cell.task[table["essay"]], "task"
        result = ps.fit(table, **options)
        row = (result.dose if cell.column == "dose" else result.moderators).iloc[-1]
        terms = next(iter(cell.terms(x).values()))
        fast = within_essays(y, terms, cell.task, len(cell.shares) > 1)
        assert row["check"] == "agree", (name, row["check_detail"])
        for end in ("ci_low", "ci_high"):
            np.testing.assert_allclose(row[end], fast[end], rtol=1e-6, err_msg=name)
