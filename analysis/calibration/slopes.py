"""The slopes of `fit --by` and `--dose`, and the shares of `--cuts`.

A slope is simulated with its true value taken out, so `size` is the share of p-values under 5%.
`bias` is that of `share_by_chance`, against the share that changes grade with no effect.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

import probe_stats as ps
from calibration import sample, settled
from probe_stats.effects.engines.diagnostics import usual_move
from probe_stats.effects.questions.flips import count_flips
from probe_stats.effects.questions.moderators import on_essays
from probe_stats.effects.questions.slopes import Slope, within_essays

CUTS = (36, 48)
GROUPS = ("two equal groups", "a group of a fifth")
DOSES = ("dose", "curvature")


@dataclass(frozen=True)
class Cell:
    """`column` is a kind of moderator, or one of DOSES. The spread grows with it if `uneven`."""

    essays: int  # in each task, if there are tasks
    column: str
    uneven: bool = False
    skewed: bool = False
    shares: tuple[float, ...] = (1,)
    tasks: int = 0
    large: float = 0  # the share of tasks that have ten times the essays, and a lower slope
    moving: float = 1
    lost: float = 0  # the share of variants, among the essays that scored above the mean

    def draw(self, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """Whole-point scores over judge, condition and essay; the column; each essay's task."""
        large = random.random(self.tasks) < self.large
        task = np.repeat(range(self.tasks), self.essays * (1 + 9 * large)) if self.tasks else None
        n, judges = self.essays if task is None else len(task), len(self.shares)
        x = {
            "a number": lambda: random.normal(size=n) * [[1], [1]],
            "a skewed number": lambda: random.exponential(size=n) * [[1], [1]],
            "two equal groups": lambda: np.arange(n) % 2.0 * [[1], [1]],
            "a group of a fifth": lambda: (np.arange(n) % 5 == 0) * np.ones((2, 1)),
        }.get(self.column, lambda: random.uniform(0.6, 1.4, n) * [[0], [0.3], [0.6], [1]])()
        size = (judges, *x.shape)
        draw = (lambda s: random.exponential(size=s) - 1) if self.skewed else random.standard_normal
        noise = 1.5 * (draw(x.shape) + draw(size) * np.arange(1, judges + 1)[:, None, None])
        noise *= (1 + np.abs(x) * self.uneven) * (random.random(size) < self.moving)
        noise[:, 0] *= bool(self.lost)
        if self.column in DOSES:  # each essay has a slope of its own
            noise += random.normal(size=n) * x * (self.moving == 1)
        if task is not None:  # and so has each task
            noise[:, 1:] += (random.normal(2 * (self.large - large))[task] * x)[1:]
        quality = 4 * (x[0] - x[0].mean()) + random.normal(40, 3, n)
        y = (quality + random.random((judges, 1, n)) + noise).round()
        y[:, 1:][(random.random(size) < self.lost * (y[:, :1] > 40))[:, 1:]] = np.nan
        scored = np.arange(n) < np.round(n * np.array(self.shares))[:, None, None]
        return np.where(scored, y, np.nan), x, task

    def fit(self, y: np.ndarray, x: np.ndarray, task: np.ndarray | None) -> dict | None:
        if self.column in DOSES:
            terms = np.array([x[1:].T, x[1:].T ** 2])[: 1 + DOSES.index(self.column)]
            slope = Slope("", [], terms, np.zeros(x.shape[1]))
        else:
            thirds = np.quantile(x[0], [1 / 3, 2 / 3], method="inverted_cdf")
            levels = x[0] if self.column in GROUPS else np.searchsorted(thirds, x[0])
            slope = on_essays("", "", x[0], levels)
        step = max(usual_move(own[0]) for own in y)
        return within_essays(y, slope, step, task, len(y) > 1)


def grid() -> Iterator[tuple[str, Cell]]:
    for column in ("a number", "a skewed number", *GROUPS, *DOSES):
        for n in (15, 30, 100):
            cell, name = Cell(n, column), f"{n} essays, {column}"
            yield f"{name}, uneven spread", replace(cell, uneven=True)
            if n == 30:
                yield name, cell
                yield f"{name}, skew 2", replace(cell, skewed=True)
            if n == 100:
                yield f"{name}, a tenth move", replace(cell, moving=0.1)
            if n == 100 and column in ("a number", GROUPS[0], "dose"):
                yield f"{name}, high scores lose pairs", replace(cell, lost=0.6)
                yield f"{name}, pooled, half shared", replace(cell, shares=(1, 0.5))
        if column in ("a number", GROUPS[0], *DOSES):
            yield f"6 tasks of 12 essays, {column}", Cell(12, column, tasks=6)
            yield f"12 tasks of 6 or 60 essays, {column}", Cell(6, column, tasks=12, large=0.2)
    yield "8 tasks of 20 essays, dose, high scores lose pairs", Cell(20, "dose", tasks=8, lost=0.6)
    yield "8 tasks of 12 essays, dose, pooled", Cell(12, "dose", tasks=8, shares=(1, 0.5))


def slope_cell(name: str, cell: Cell, runs: int) -> dict:
    random = np.random.default_rng(zlib.crc32(name.encode()))
    rows = pd.DataFrame(filter(None, (cell.fit(*cell.draw(random)) for _ in range(runs))))
    return {
        "interval": cell.column if cell.column in DOSES else "moderator",
        "cell": name,
        "runs": runs,
        "coverage": ((rows["ci_low"] <= 0) & (rows["ci_high"] >= 0)).mean(),
        "size": (rows["p_value"] < 0.05).mean(),
        "conservative": (rows["ci_method"] != "t").mean() > 0.5,  # as the other two methods are
    }


def draw_calls(
    n: int, noise: float, effect: float, tasks: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, tuple[int, ...], np.ndarray | None]:
    """The arguments of `count_flips`, with three calls of each version.

    Under a noise of 1, a call seldom differs from the others. Of several tasks, only three in ten
    have the effect; with no mean effect, each has its own.
    """
    task = np.arange(n) % tasks if tasks else None
    if tasks:
        own = effect * (random.random(tasks) < 0.3) if effect else random.normal(0, 2, tasks)
        effect = own[task, None]
    level = random.normal(42, 6, (n, 1)).round()
    before, after = ((level + e + random.normal(0, noise, (n, 3))).round() for e in (0, effect))
    return before, after, CUTS, task


def flip_cell(n: int, noise: float, effect: float, tasks: int, runs: int) -> dict:
    random, many = np.random.default_rng(n), 200_000
    truth = count_flips(*draw_calls(many, noise, effect, many * bool(tasks), random))["share_up"]
    chance = count_flips(*draw_calls(many, noise, 0, 0, random))["share_changed"]
    rows = pd.DataFrame(
        count_flips(*draw_calls(n, noise, effect, tasks, random)) for _ in range(runs)
    )
    return {
        "interval": "share that flips",
        "cell": f"{n} essays, noise {noise}, effect {effect}" + f", {tasks} tasks" * bool(tasks),
        "runs": runs,
        "coverage": ((rows["share_up_low"] <= truth) & (truth <= rows["share_up_high"])).mean(),
        "size": np.nan if effect else (rows["p_value"] <= 0.05).mean(),
        "conservative": True,
        "bias": np.nan if tasks else rows["share_by_chance"].mean() - chance,
    }


def cells(runs: int) -> Iterator[dict]:
    for name, cell in sample(grid()):
        yield settled(partial(slope_cell, name, cell), runs)
    for n, tasks in sample([(15, 0), (100, 0), (120, 6), (300, 10)]):
        for noise, effect in sample([(2, 0), (2, 3), (0.3, 4)]):
            yield settled(partial(flip_cell, n, noise, effect, tasks), runs)


def check_fast_path() -> None:
    """One run of the harder cells, through `fit` and so through both engines."""
    random = np.random.default_rng(0)
    hard = [(n, c) for n, c in grid() if c.large or c.lost or c.skewed or len(c.shares) > 1]
    for name, cell in sample(hard):
        y, x, task = cell.draw(random)
        keys = ["judge", "condition", "essay"]
        index = pd.MultiIndex.from_product(map(range, y.shape), names=keys)
        table = pd.DataFrame({"score": y.ravel(), "x": np.tile(x.ravel(), len(y))}, index)
        table, is_dose = table.reset_index(), cell.column in DOSES
        options = {"dose" if is_dose else "by": "x", "baseline": "0"}
        if cell.tasks:
            table["task"], options["cluster"] = task[table["essay"]], "task"
        result, fast = ps.fit(table, **options), cell.fit(y, x, task)
        row = (result.dose if is_dose else result.moderators).iloc[-1]
        assert row["check"] == "agree", (name, row["check_detail"])
        prefix = "curvature" if cell.column == "curvature" else "ci"
        for end in ("low", "high"):
            np.testing.assert_allclose(
                row[f"{prefix}_{end}"], fast[f"ci_{end}"], 1e-6, 0, True, name
            )
