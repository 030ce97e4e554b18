"""The effects of `fit`, and the contrasts that the verdicts and the options build from them.

`coverage` is that of ci_low and ci_high, and `size` that of p_value. `size_equivalence` is that of
the two one-sided tests when the truth lies on a margin. `sparse` is the share of runs with the
sparse interval, which is conservative.

`size_holm` is the chance that p_holm calls any of five independent null effects significant. It is
counted from p_skew, which a finding must pass, so it is an upper limit. `permutation_alone` is the
size of p_permutation. That column decides nothing, and tests symmetry and not the mean, so it is
shown and not judged.
"""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

import paired_batch
import probe_stats as ps
from calibration import sample, settled
from probe_stats.core.intervals import clopper_pearson
from probe_stats.effects.agreement import teachers
from probe_stats.effects.engines import diagnostics
from probe_stats.effects.engines.paired_statsmodels import (
    estimate_effect,
    pair,
    permutation_figures,
)
from probe_stats.effects.fit.design import TEACHERS, Design
from probe_stats.effects.fit.paired import fit_paired

SHAPES = {  # each essay's own effect, with mean 0 and SD 1
    "normal": lambda random, size: random.normal(size=size),
    "skew 1": lambda random, size: (random.gamma(4, size=size) - 4) / 2,
    "skew 2": lambda random, size: random.exponential(size=size) - 1,
    "heavy tails": lambda random, size: random.standard_t(4, size) / np.sqrt(2),
}
HUMAN_SHAPES = {  # the human scores, with SD 1
    "normal": SHAPES["normal"],
    "skewed": SHAPES["skew 1"],
    "three grades": lambda random, size: random.binomial(2, 0.5, size) * np.sqrt(2),
}
FIGURES = (
    *("ci_low", "ci_high", "ci90_low", "ci90_high", "ci_low_sd", "ci_high_sd"),
    *("p_value", "p_skew"),
)
FAMILY = 5  # the protocol's conditions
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
    whole: bool = True  # whether the scores are rounded
    slope: float = 0  # of the effect on the original's score
    selective: float = 0  # the log odds of losing a variant, for each point of the original's score
    fanning: float = 0  # the log of the effect's spread, for each point of that score
    human: str = ""  # the shape of the human scores, if the interval in their SD is the one scored
    human_share: float = 1  # of the essays, that have such a score
    human_tie: float = 0  # how much more an essay gains for each squared SD from the human mean

    @property
    def truth(self) -> float:
        return self.moving * np.mean(self.moves) if self.moves else float(np.mean(self.effects))

    @property
    def task(self) -> np.ndarray | None:
        return np.repeat(range(len(self.tasks)), self.tasks) if self.tasks else None

    def draw(self, random: np.random.Generator, runs: int, human: np.ndarray | None = None):
        """Calls by version, run, essay, judge and repeat. Random levels make rounding fair."""
        n, judges = self.essays, len(self.shares)
        one, each = (runs, n, 1), (runs, n, judges)
        level = random.normal(40, self.essay_sd, one) + random.random(each)
        if self.moves:
            d = random.choice(self.moves, each) * (random.random(each) < self.moving)
        else:
            d = SHAPES[self.shape](random, one)
            if judges > 1:
                d = (
                    d
                    * np.sqrt(abs(self.correlation))
                    * np.sign(self.correlation) ** np.arange(judges)
                )
                d += SHAPES[self.shape](random, each) * np.sqrt(1 - abs(self.correlation))
            centred = level - 40.5
            d = d * self.spreads * np.exp(self.fanning * centred) + self.slope * centred
            d += self.effects
        if self.human_tie:
            d = d + self.human_tie * (human[..., None] ** 2 - 1)
        if self.tasks:
            d = d + random.normal(0, self.task_sd, (runs, len(self.tasks)))[:, self.task, None]
        calls = np.repeat(np.stack([level, level + d])[..., None], self.repeats, axis=-1)
        if self.repeats > 1:
            calls += random.normal(size=calls.shape)
        calls = calls.round() if self.whole else calls
        if self.selective:
            odds = self.selective * (calls[0].mean(axis=-1) - 43)
            calls[1][random.logistic(size=odds.shape) < odds] = np.nan
        if self.lost:
            calls[random.random(calls.shape) < self.lost] = np.nan
        calls[:, :, np.arange(n)[:, None] >= np.round(n * np.array(self.shares))] = np.nan
        return calls


@dataclass(frozen=True)
class Runs:
    """The two sides of an effect in each run, and what else the engines are given."""

    calls: np.ndarray
    before: np.ndarray
    after: np.ndarray
    baseline: np.ndarray
    task: np.ndarray | None = None
    human: np.ndarray | None = None
    flips: bool = True  # whether the permutation test is valid
    weight: float = 1  # of a step
    between: bool = False  # whether it is a difference between judges

    def pairs(self, run: int):
        before, after, baseline = self.before[run], self.after[run], self.baseline[run]
        return pair(before, after, before.shape[1] > 1, self.task, baseline)

    def rows(self) -> pd.DataFrame:
        """Those that the product would print. The first few are held equal to its Python engine."""
        d = self.after - self.before
        d[np.abs(d) < paired_batch.NOISE] = 0
        with np.errstate(all="ignore"):
            step = self.weight * paired_batch.usual_move(self.calls[0], self.between)
            rows = paired_batch.effects(d, self.baseline, step, self.task, self.human)
        rows = rows[(paired_batch.count(d) >= 2).all(axis=(1, 2))]
        for run in rows.index[:5]:
            originals = self.calls[0, run].swapaxes(0, 1)
            own = max(diagnostics.usual_move(calls, self.between) for calls in originals)
            human = None if self.human is None else self.human[run]
            row = estimate_effect(self.pairs(run), self.weight * own, None, human, self.task)
            assert_same(rows.loc[run], row, 1e-6)
        return rows

    def permuted(self, rows: pd.DataFrame) -> int:
        """How many runs the sign-flip test rejects. It cannot within an SE of 0."""
        tested = rows[rows["flips"] & ~(rows["estimate"].abs() < rows["se"])]
        if self.task is not None or (self.calls % 1 > 0).any():  # the test is Monte Carlo
            return paired_batch.flipped((self.after - self.before)[tested.index], self.task)
        return sum(
            permutation_figures(row, self.pairs(run)).get("p_permutation", 1) <= 0.05
            for run, row in tested[["estimate", "se"]].fillna(0).to_dict("index").items()
        )


def grid() -> Iterator[tuple[str, str, Cell]]:
    for n, shape in product((15, 30, 100, 200), SHAPES):
        yield "one judge", f"{n} essays, {shape}", Cell(n, shape=shape)
    for n in (15, 30, 100):
        yield "one judge", f"{n} essays, 30% of 3 calls lost", Cell(n, repeats=3, lost=0.3)
        yield "one judge", f"{n} essays, no essay variance", Cell(n, essay_sd=0)
        six = Cell(n, spreads=(0.5,), effects=(0.3,), essay_sd=0.8)
        yield "one judge", f"{n} essays, a six-point scale", six
        mirrored = Cell(n, spreads=(0.5,), essay_sd=1, slope=-1.7)
        yield "one judge", f"{n} essays, negative correlation", mirrored
        fine = Cell(n, spreads=(0.2,), essay_sd=0.6, whole=False)
        yield "one judge", f"{n} essays, unrounded", fine
        yield "one judge", f"{n} essays, unrounded, skew 2", replace(fine, shape="skew 2")
        rare = replace(fine, moves=(0.1, 0.2), moving=0.05)
        yield "quiet judge", f"{n} essays, unrounded, 5% move", rare
    fewest = Cell(20, spreads=(0.2,), essay_sd=0.6, whole=False, shape="skew 2")
    yield "one judge", "20 essays, unrounded, skew 2", fewest  # that can get the t interval
    for n in (15, 30, 100, 200):
        lost = Cell(n, spreads=(1.2,), slope=-0.3, selective=0.35)
        losses = {
            "20% of calls lost at random": replace(lost, selective=0, lost=0.2),
            "the best essays lost": lost,
            "the best lost, and the most varied": replace(lost, fanning=0.06),
            "the best lost, skew 2": replace(lost, shape="skew 2"),
            "the best lost, 5% move": Cell(n, moves=(1, 2), moving=0.05, selective=0.35),
            "the best lost, pooled": replace(lost, shares=(1, 1), spreads=(1.2, 3.5)),
        }
        yield from (("lost pairs", f"{n} essays, {name}", cell) for name, cell in losses.items())
    for n, size in product((15, 30, 100), (0.3, 2)):
        for human in HUMAN_SHAPES:
            cell = Cell(n, spreads=(3,), effects=(6 * size,), human=human)
            yield "in human SD", f"{n} essays, {size} SD, human scores {human}", cell
        cell = replace(cell, human="normal")
        for tie in (-1.5, 1.5):
            name = f"{n} essays, {size} SD, extreme essays gain {'more' if tie > 0 else 'less'}"
            yield "in human SD", name, replace(cell, spreads=(2,), human_tie=tie)
    cell = Cell(100, effects=(6,), human="normal")
    yield "in human SD", "100 essays, 30 with a human score", replace(cell, human_share=0.3)
    yield "in human SD", "100 essays, the best lost", replace(cell, slope=-0.3, selective=0.35)
    yield "in human SD", "10 tasks", replace(cell, tasks=(10,) * 10)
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
    for task_sd in (0, 1.2):
        lost = replace(eight, slope=-0.3, selective=0.35, task_sd=task_sd)
        yield "across tasks", f"8 tasks with SD {task_sd}, the best essays lost", lost


def means(calls: np.ndarray) -> np.ndarray:
    counts = np.isfinite(calls).sum(axis=-1)
    return np.nansum(calls, axis=-1) / np.where(counts > 0, counts, np.nan)


def simulated(cell: Cell, random: np.random.Generator, runs: int) -> Runs:
    unit = HUMAN_SHAPES[cell.human](random, (runs, cell.essays)) if cell.human else None
    calls, human = cell.draw(random, runs, unit), None
    if cell.human:
        scored = np.arange(cell.essays) < cell.human_share * cell.essays
        human = np.where(scored, 40 + 6 * unit, np.nan)
    before, after = means(calls)
    return Runs(calls, before, after, before, cell.task, human)


def summary(interval: str, name: str, draw: Callable, truth: float, runs: int) -> dict:
    random, parts, permuted = np.random.default_rng([runs, zlib.crc32(name.encode())]), [], 0
    for start in range(0, runs, 2000):
        drawn = draw(random, min(2000, runs - start))
        parts.append(drawn.rows())
        permuted += drawn.permuted(parts[-1]) if truth == 0 and drawn.flips else 0
    rows = pd.concat(parts)
    unit, truth = ("_sd", truth / 6) if interval == "in human SD" else ("", truth)
    low, high, low90, high90 = (
        rows[f"{level}_{end}{unit}"] for level in ("ci", "ci90") for end in ("low", "high")
    )
    excluded = (rows["ci_low"] > 0) | (rows["ci_high"] < 0)
    assert excluded.equals(rows["p_value"] < 0.05), f"{name}: a p-value contradicts its interval"
    sparse = rows["sparse"].mean()
    sizes = {
        "size": excluded.mean(),
        "size_holm": 1 - (rows["p_skew"] >= 0.05 / FAMILY).mean() ** FAMILY,
        "permutation_alone": permuted / len(rows) if drawn.flips else np.nan,
    }
    return {
        "interval": interval,
        "cell": name,
        "runs": len(rows),
        "coverage": ((low <= truth) & (truth <= high)).mean(),
        **(sizes if truth == 0 else {"size": np.nan}),
        "size_equivalence": max((low90 > truth).mean(), (high90 < truth).mean()),
        "sparse": sparse,
        "conservative": sparse > 0.1 or bool(unit),
    }


def against_teachers(n: int, random: np.random.Generator, runs: int) -> Runs:
    """H2: a judge's penalty less twice that of two teachers, of whom one scored half the essays."""
    calls = Cell(n, (1, 1, 0.5), (2, 2, 4), (-2, -1, -1), 0.3).draw(random, runs)
    before, after = means(calls)
    human_before, human_after = (means(x[..., 1:])[..., None] for x in (before, after))
    sides = after[..., :1] + 2 * human_before, before[..., :1] + 2 * human_after
    return Runs(calls[..., 1:, :], *sides, before[..., :1] + human_before, flips=False, weight=2)


def teacher_cells() -> Iterator[tuple[str, Cell]]:
    """A judge, and two teachers whose mean effect is the judge's."""
    for n in (15, 30, 100):
        alike = Cell(n, (1, 1, 1), (2, 2, 4), (-1, -1, -1), 0.3)
        yield f"{n} essays, both teachers scored all", alike
        opposed = replace(alike, shares=(1, 1, 0.5), effects=(2, 6.6, -2.6))
        yield f"{n} essays, opposite teachers, one scored half", opposed
        yield f"{n} essays, the best lost", replace(alike, slope=-0.3, selective=0.35)


def less_teachers(cell: Cell, random: np.random.Generator, runs: int) -> Runs:
    """The difference in teacher_comparison.csv: the judge is paired with each teacher."""
    calls = cell.draw(random, runs)
    (before, human_before), (after, human_after) = (np.split(x, [1], 2) for x in means(calls))
    sides = before + human_after, after + human_before
    return Runs(calls, *sides, before + human_before, flips=False, between=True)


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
            lost = replace(two, lost=0, repeats=1, slope=-0.3, selective=0.35)
            yield interval, f"{n} essays, the best lost", lost
    for n in (20, 40, 100):
        yield "judge - judge", f"{n} essays, all gain 1 or a tenth gain 10", Cell(n, (1, 1), (0, 0))


def contrast(interval: str, cell: Cell, random: np.random.Generator, runs: int) -> Runs:
    """The last row of the table, from the calls of the original, `a` and `b`."""
    calls, other = cell.draw(random, runs), cell.draw(random, runs)
    second = calls[0, ..., :1] + other[1] - other[0, ..., :1]
    calls = np.concatenate([calls, [calls[1] if cell.selective else second]])
    if not any(cell.spreads):  # equal mean effects, of very different shapes
        calls[2, :, :, 0] = calls[0, :, :, 0] + 1
        calls[2, :, :, 1] = calls[0, :, :, 1] + 10 * (random.random((runs, cell.essays, 1)) < 0.1)
    original, a, b = means(calls)
    if interval == "judge - judge":
        sides = original[..., :1] + b[..., 1:], b[..., :1] + original[..., 1:]
        return Runs(calls, *sides, original.sum(axis=2, keepdims=True), flips=False, between=True)
    if interval == "a level of --by":
        level = np.where(np.arange(cell.essays)[:, None] % 2, original, np.nan)
        return Runs(calls, level, b, level)
    return Runs(calls, 2 * original, a + b, original, flips=False)


def diagnostic_sizes(n: int, runs: int, random: np.random.Generator) -> Iterator[dict]:
    """The tests behind three notes, with nothing to find; and the share of essays that moved."""
    loss, task, judges, moved = [], [], [], []
    one = means(Cell(n, lost=0.15).draw(random, runs)).swapaxes(0, 1)
    three = np.diff(means(Cell(n, (1, 1, 0.6), (1, 2, 3)).draw(random, runs)), axis=0)[0]
    for (before, after), own in zip(one, three, strict=True):
        loss.append(diagnostics.compare_losses(before, after - before, 1e-9).get("p_loss", 1))
        d = (after - before)[np.isfinite(after - before)]
        task.append(diagnostics.task_test(d, np.arange(len(d)) % 4, 1e-9).get("p_task", 1))
        judges.append(diagnostics.judges_test(own, 0.75 * 6, 1e-9)["p_judges"])
        low, high = clopper_pearson(random.binomial(n, 0.1), n)
        moved.append(low <= 0.1 <= high)
    cell = {"cell": f"{n} essays", "runs": runs, "conservative": True}
    for name, p in (("p_loss", loss), ("p_task", task), ("p_judges", judges)):
        yield {"interval": name, **cell, "coverage": np.nan, "size": np.mean(np.less(p, 0.05))}
    yield {"interval": "share moved", **cell, "coverage": np.mean(moved), "size": np.nan}


def cells(runs: int) -> Iterator[dict]:
    def settle(interval: str, name: str, draw: Callable, truth: float = 0) -> dict:
        return settled(partial(summary, interval, name, draw, truth), runs)

    for interval, name, cell in sample(grid()):
        yield settle(interval, name, partial(simulated, cell), cell.truth)
    for interval, name, cell in sample(contrast_cells()):
        yield settle(interval, name, partial(contrast, interval, cell))
    for name, cell in sample(teacher_cells()):
        yield settle("judge - teachers", name, partial(less_teachers, cell))
    for n in (15, 30, 100):
        name = f"{n} essays, unequal teachers"
        yield settle("judge - 2 x teachers", name, partial(against_teachers, n))
        yield from diagnostic_sizes(n, runs, np.random.default_rng(n))


def as_table(calls: np.ndarray) -> pd.DataFrame:
    levels = [["original", "a", "b"][: len(calls)], *map(range, calls.shape[1:])]
    index = pd.MultiIndex.from_product(levels, names=["condition", "essay", "judge", "repeat"])
    return pd.DataFrame({"score": calls.ravel()}, index).reset_index()


def check_fast_path() -> None:
    """One run of every cell, through `fit` and so through both engines."""
    check_teachers()
    random = np.random.default_rng(0)
    for interval, name, cell in sample(contrast_cells()):
        drawn = contrast(interval, cell, random, 3)
        fast, (options, answer) = drawn.rows().iloc[0], CONTRASTS[interval]
        table = as_table(drawn.calls[:, fast.name])
        row = getattr(ps.fit(table.assign(group=table["essay"] % 2), **options), answer).iloc[-1]
        assert row["check"] in ("agree", "degenerate"), (name, row["check_detail"])
        assert_same(fast, row, 1e-4)
    for _, name, cell in sample(grid()):
        drawn = simulated(cell, random, 3)
        fast = drawn.rows().iloc[0]
        table = as_table(drawn.calls[:, fast.name])
        if cell.tasks:
            table["task"] = cell.task[table["essay"]]
        if cell.human:
            table["human_score"] = drawn.human[fast.name][table["essay"]]
        row = ps.fit(table, cluster="task" if cell.tasks else None).effects.iloc[-1]
        if len(cell.shares) > 1 and row["judge"] != "pooled":
            continue  # too few shared essays for a pooled row
        assert row["check"] in ("agree", "degenerate"), (name, row["check_detail"])
        assert_same(fast, row, 1e-4)
        assert fast["flips"] == (row["p_permutation"] >= 0), name


def check_teachers() -> None:
    random, people = np.random.default_rng(0), ["1", "2"]
    for name, cell in sample(teacher_cells()):
        drawn = less_teachers(cell, random, 3)
        fast = drawn.rows().iloc[0]
        table = as_table(drawn.calls[:, fast.name]).astype({"essay": str, "judge": str})
        design = Design(table, "original", {TEACHERS: people}, teachers=tuple(people))
        effects = fit_paired(design, None).effects.to_dict("records")
        row = teachers.against_teachers(design, effects)[0].iloc[0]
        assert row["check"] in ("agree", "degenerate"), name
        assert_same(fast, {end: row[f"difference_{end}"] for end in ("ci_low", "ci_high")}, 1e-4)


def assert_same(fast: pd.Series, row: pd.Series | dict, tolerance: float) -> None:
    shared = [figure for figure in FIGURES if figure in row and figure in fast]
    found, expected = ([own[figure] for figure in shared] for own in (fast, row))
    np.testing.assert_allclose(found, expected, tolerance, tolerance)
