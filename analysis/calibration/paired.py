"""The effects of `fit`, and the contrasts that the verdicts and the options build from them.

`coverage` is the model's interval (a run without one is a miss), and `advised` the one that the
user is told to read. `size` is the permutation test's, and `size_equivalence` that of the two
one-sided tests when the truth lies on a margin.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

import probe_stats as ps
from probe_stats.stats.checks import ZERO_VARIANCE_SHARE
from probe_stats.stats.effects.cautions import best_interval, has_sparse_interval, hidden_by_skew
from probe_stats.stats.engines import diagnostics, differences
from probe_stats.stats.engines.paired_statsmodels import (
    LeftOut,
    allow_for_shape,
    pair,
    permutation_test,
)
from probe_stats.stats.intervals import clopper_pearson, t_interval

SHAPES = {  # each essay's own effect, with mean 0 and SD 1
    "normal": lambda random, size: random.normal(size=size),
    "skew 1": lambda random, size: (random.gamma(4, size=size) - 4) / 2,
    "skew 2": lambda random, size: random.exponential(size=size) - 1,
    "heavy tails": lambda random, size: random.standard_t(4, size) / np.sqrt(2),
}
MIXED_MOVES = (1, 1, 1, 1, 1, 2, 2, 3, 3, 5)


@dataclass(frozen=True)
class Cell:
    """The defaults are one judge, whole points out of 60, and no effect."""

    essays: int
    shares: tuple[float, ...] = (1,)  # of the essays, that each judge scored
    spreads: tuple[float, ...] = (2,)
    effects: tuple[float, ...] = (0,)
    correlation: float = 0.5  # of the judges' differences; below 0 for two judges only
    shape: str = "normal"
    essay_sd: float = 6
    repeats: int = 1
    lost: float = 0  # of the calls
    moves: tuple[int, ...] = ()  # a judge that moves by one of these, or not at all
    moving: float = 0
    tasks: tuple[int, ...] = ()  # each task's essays
    task_sd: float = 1.2

    @property
    def truth(self) -> float:
        return self.moving * np.mean(self.moves) if self.moves else float(np.mean(self.effects))

    @property
    def task(self) -> np.ndarray | None:
        return np.repeat(range(len(self.tasks)), self.tasks) if self.tasks else None

    def draw(self, random: np.random.Generator) -> np.ndarray:
        """Calls by version, essay, judge and repeat. Rounding is unbiased, as levels are random."""
        n, judges = self.essays, len(self.shares)
        level = random.normal(40, self.essay_sd, (n, 1)) + random.random((n, judges))
        if self.moves:
            d = random.choice(self.moves, (n, judges)) * (random.random((n, judges)) < self.moving)
        else:
            common = SHAPES[self.shape](random, (n, 1)) * np.sqrt(abs(self.correlation))
            own = SHAPES[self.shape](random, (n, judges)) * np.sqrt(1 - abs(self.correlation))
            d = common * np.sign(self.correlation) ** np.arange(judges) + own
            d = (SHAPES[self.shape](random, (n, 1)) if judges == 1 else d) * self.spreads
            d += self.effects
        if self.tasks:
            d = d + random.normal(0, self.task_sd, len(self.tasks))[self.task, None]
        calls = np.repeat(np.stack([level, level + d])[..., None], self.repeats, axis=3)
        calls = (calls + random.normal(0, self.repeats > 1, calls.shape)).round()
        unscored = np.arange(n)[:, None] >= np.round(n * np.array(self.shares))
        return np.where(
            (random.random(calls.shape) < self.lost) | unscored[..., None], np.nan, calls
        )


def grid() -> Iterator[tuple[str, str, Cell]]:
    for n, shape in product((15, 30, 100, 200), SHAPES):
        yield "one judge", f"{n} essays, {shape}", Cell(n, shape=shape)
    for n in (15, 30, 100):
        yield "one judge", f"{n} essays, 30% of 3 calls lost", Cell(n, repeats=3, lost=0.3)
        yield "one judge", f"{n} essays, no essay variance", Cell(n, essay_sd=0)
        six = Cell(n, spreads=(0.5,), effects=(0.3,), essay_sd=0.8)
        yield "one judge", f"{n} essays, a six-point scale", six
    for n, moving, moves in product((30, 100), (0, 0.03, 0.1, 0.3, 0.97), ((1,), MIXED_MOVES)):
        if moving in (0.03, 0.1, 0.3) or moves == (1,):
            name = f"{n} essays, {moving:.0%} gain {'1 point' if moves == (1,) else '1-5 points'}"
            yield "quiet judge", name, Cell(n, moves=moves, moving=moving)
    for n in (15, 30, 100, 200):
        two = Cell(n, shares=(1, 1), spreads=(1.2, 3.5), effects=(0, 0))
        pools = {
            "all shared": two,
            "negative correlation": replace(two, correlation=-0.5),
            "10% lost": replace(two, lost=0.1),
            "the noisy judge has a third": replace(two, shares=(1, 1 / 3)),
            "the steady judge has a third": replace(two, shares=(1 / 3, 1)),
            "opposite effects, 89% shared": replace(two, shares=(1, 0.89), effects=(3, -3)),
            "three judges, unequal": Cell(n, (1, 0.6, 0.4), (1, 2, 3), (0,), 0.8),
        }
        if n in (30, 100):
            pools["skew 2, half shared"] = replace(two, shares=(1, 0.5), shape="skew 2")
            pools["5% move, one has a fifth"] = Cell(n, (1, 0.2), moves=(1, 2), moving=0.05)
        yield from (("pooled", f"{n} essays, {name}", cell) for name, cell in pools.items())
    for tasks in ((33,) * 3, (12,) * 8, (5,) * 20, (90, 5, 5), (40, 20, 10, 10, 8, 6, 4, 2)):
        name = (
            f"{len(tasks)} tasks of {'-'.join(map(str, sorted({min(tasks), max(tasks)})))} essays"
        )
        yield "across tasks", name, Cell(sum(tasks), tasks=tasks)
    eight = Cell(96, tasks=(12,) * 8)
    yield "across tasks", "8 tasks with one effect", replace(eight, task_sd=0)
    yield "across tasks", "8 tasks, pooled", replace(eight, shares=(1, 0.5), spreads=(1.2, 3.5))


def means(calls: np.ndarray) -> np.ndarray:
    counts = np.isfinite(calls).sum(axis=-1)
    return np.nansum(calls, axis=-1) / np.where(counts > 0, counts, np.nan)


def fast_fit(before: np.ndarray, after: np.ndarray, step: float, task: np.ndarray | None) -> dict:
    """The engines' row, with the mixed model's solution in closed form."""
    pairs = pair(before, after, before.shape[1] > 1, task)
    row = differences.mean_of_judges(pairs.units, pairs.noise)
    if before.shape[1] == 1 and task is None and "se" in row:
        (a, both), (_, b) = np.cov(before[pairs.essays, 0], after[pairs.essays, 0])
        if both < ZERO_VARIANCE_SHARE * (a + b) / 2:  # singular: the two-sample t test
            row |= {"se": np.sqrt((a + b) / len(pairs.d)), "df": 2 * len(pairs.d) - 2}
            row["ci_low"], row["ci_high"] = t_interval(row["estimate"], row["se"], row["df"])
    absent = dict.fromkeys(("se", "df", "ci_low", "ci_high", "skewness"), np.nan)
    row |= {"n_essays": len(pairs.d), "n_clusters": np.nan if task is None else len(pairs.units)}
    return absent | row | allow_for_shape(row, pairs, step) | {"pairs": pairs}


def simulated(cell: Cell, random: np.random.Generator) -> tuple[np.ndarray, dict]:
    while True:
        calls = cell.draw(random)
        step = max(diagnostics.score_step(own) for own in calls[0].swapaxes(0, 1))
        try:
            return calls, fast_fit(*means(calls), step, cell.task)
        except LeftOut:  # the product prints no row
            continue


def summary(interval: str, name: str, rows: list[dict], truth: float) -> dict:
    def holds(ends: list[tuple]) -> float:
        return float(np.mean([low <= truth <= high for low, high in ends]))

    low90, high90 = np.transpose(
        [
            (row["ci90_low_sparse"], row["ci90_high_sparse"])
            if has_sparse_interval(row)
            else t_interval(row["estimate"], row["se"], row["df"], 0.9)
            + np.array(hidden_by_skew(row))
            for row in rows
        ]
    )
    rejected = [permutation_test(row["pairs"])[0] <= 0.05 for row in rows if truth == 0]
    few_tasks = interval == "across tasks" and len(rows[0]["pairs"].units) < 6
    return {
        "interval": interval,
        "cell": name,
        "runs": len(rows),
        "coverage": holds([(row["ci_low"], row["ci_high"]) for row in rows]),
        "size": np.mean(rejected) if rejected else np.nan,
        "caveat": 1.0 if few_tasks else np.mean([has_sparse_interval(row) for row in rows]),
        "conservative": False,
        "advised": holds([best_interval(row) for row in rows]),
        "size_equivalence": max(np.mean(low90 > truth), np.mean(high90 < truth)),
    }


def against_teachers(n: int, random: np.random.Generator) -> dict:
    """H2: a judge's penalty less twice that of two teachers, of whom one scored half the essays."""
    before, after = means(Cell(n, (1, 1, 0.5), (2, 2, 4), (-2, -1, -1), 0.3).draw(random))
    human_before, human_after = (np.nanmean(x[:, 1:], 1, keepdims=True) for x in (before, after))
    return fast_fit(after[:, :1] + 2 * human_before, before[:, :1] + 2 * human_after, 1, None)


CONTRASTS = {  # what `fit` is asked, and the table of its answer
    "judge - judge": ({"compare_judges": True}, "judge_differences"),
    "a + b - 2 x original": ({"contrast": "a+b-2*original"}, "contrasts"),
    "a level of --by": ({"by": "group"}, "by"),
}


def contrast_cells() -> Iterator[tuple[str, str, Cell]]:
    for interval, n in product(CONTRASTS, (15, 30, 100, 200)):
        two = Cell(n, (1, 1), (1.2, 3.5), (0, 0), repeats=2, lost=0.1)
        yield interval, f"{n} essays, two judges", two
        if n in (30, 100):
            yield interval, f"{n} essays, half shared", replace(two, shares=(1, 0.5))
            yield interval, f"{n} essays, skew 2", replace(two, shape="skew 2")
            yield interval, f"{n} essays, 5% move", Cell(n, (1, 1), moves=(-1, 1), moving=0.05)


def contrast(interval: str, cell: Cell, random: np.random.Generator) -> tuple[np.ndarray, dict]:
    """The calls of the original, `a` and `b`; and the last row of the table."""
    while True:
        calls, other = cell.draw(random), cell.draw(random)
        calls = np.concatenate([calls, [calls[0, ..., :1] + other[1] - other[0, ..., :1]]])
        original, a, b = means(calls)
        step = max(diagnostics.score_step(own) for own in calls[0].swapaxes(0, 1))
        if interval == "judge - judge":
            sides = original[:, :1] + b[:, 1:], b[:, :1] + original[:, 1:]
        elif interval == "a level of --by":
            sides = np.where(np.arange(len(a))[:, None] % 2, original, np.nan), b
        else:
            sides = 2 * original, a + b
        try:
            return calls, fast_fit(*sides, step, None)
        except LeftOut:
            continue


def diagnostic_sizes(n: int, runs: int, random: np.random.Generator) -> Iterator[dict]:
    """The tests behind three notes, with nothing to find; and the share of essays that moved."""
    loss, task, judges, moved = [], [], [], []
    for _ in range(runs):
        before, after = means(Cell(n, lost=0.15).draw(random))
        loss.append(diagnostics.compare_losses(before, after - before, 1e-9).get("p_loss", 1))
        d = (after - before)[np.isfinite(after - before)]
        task.append(diagnostics.task_test(d, np.arange(len(d)) % 4, 1e-9).get("p_task", 1))
        before, after = means(Cell(n, (1, 1, 0.6), (1, 2, 3)).draw(random))
        judges.append(diagnostics.judges_test(after - before, 1e-9)["p_judges"])
        low, high = clopper_pearson(random.binomial(n, 0.1), n)
        moved.append(low <= 0.1 <= high)
    cell = {"cell": f"{n} essays", "runs": runs, "caveat": 0, "conservative": True}
    for name, p in (("p_loss", loss), ("p_task", task), ("p_judges", judges)):
        yield {"interval": name, **cell, "coverage": np.nan, "size": np.mean(np.less(p, 0.05))}
    yield {"interval": "share moved", **cell, "coverage": np.mean(moved), "size": np.nan}


def cells(runs: int) -> Iterator[dict]:
    for interval, name, cell in grid():
        random = np.random.default_rng(zlib.crc32(name.encode()))
        rows = [simulated(cell, random)[1] for _ in range(runs)]
        yield summary(interval, name, rows, cell.truth)
    for interval, name, cell in contrast_cells():
        random = np.random.default_rng(zlib.crc32(name.encode()))
        yield summary(interval, name, [contrast(interval, cell, random)[1] for _ in range(runs)], 0)
    for n in (15, 30, 100):
        random = np.random.default_rng(n)
        rows = [against_teachers(n, random) for _ in range(runs)]
        yield summary("judge - 2 x teachers", f"{n} essays, unequal teachers", rows, 0)
        yield from diagnostic_sizes(n, runs, random)


def as_table(calls: np.ndarray) -> pd.DataFrame:
    levels = [["original", "a", "b"][: len(calls)], *map(range, calls.shape[1:])]
    index = pd.MultiIndex.from_product(levels, names=["condition", "essay", "judge", "repeat"])
    return pd.DataFrame({"score": calls.ravel()}, index).reset_index()


def check_fast_path() -> None:
    """One run of every cell, through `fit` and so through both engines."""
    random = np.random.default_rng(0)
    for interval, name, cell in contrast_cells():
        calls, fast = contrast(interval, cell, random)
        table, (options, answer) = as_table(calls), CONTRASTS[interval]
        row = getattr(ps.fit(table.assign(group=table["essay"] % 2), **options), answer).iloc[-1]
        assert row["check"] in ("agree", "degenerate"), (name, row["check_detail"])
        expected = best_interval(fast)
        np.testing.assert_allclose(best_interval(row), expected, 1e-4, 1e-4, err_msg=name)
    for _, name, cell in grid():
        calls, fast = simulated(cell, random)
        table = as_table(calls)
        if cell.tasks:
            table["task"] = cell.task[table["essay"]]
        row = ps.fit(table, cluster="task" if cell.tasks else None).effects.iloc[-1]
        if len(cell.shares) > 1 and row["judge"] != "pooled":
            continue  # too few shared essays for a pooled row
        assert row["check"] in ("agree", "degenerate"), (name, row["check_detail"])
        ends = ("ci_low", "ci_high", "ci_low_sparse", "ci_high_sparse")
        for engine in ("", "_statsmodels"):
            found = [row[end + engine] for end in ends]
            expected = [fast.get(end, np.nan) for end in ends]
            np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4, err_msg=name)
        p = permutation_test(fast["pairs"])[0]
        np.testing.assert_allclose(row["p_permutation_python"], p, err_msg=name)
