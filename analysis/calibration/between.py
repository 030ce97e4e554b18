"""The difference between an effect in two studies, as `compare` gives it.

Scores are whole points. `size` is the share of runs in which the t test rejects the true
difference, and `advised` the coverage of the interval that the command shows.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from probe_stats.stats.between import Side, effect_difference, fit_between
from probe_stats.stats.effects.cautions import best_interval, has_sparse_interval
from probe_stats.stats.effects.design import Design

EFFECTS = (1, 2.5)


@dataclass(frozen=True)
class Cell:
    """`alike` is the correlation of a shared essay's differences in the two studies."""

    essays: tuple[int, int]
    shared: int
    sd: tuple[float, float] = (2, 2)
    alike: float = 0.5
    judges: tuple[int, int] = (1, 1)
    lost: float = 0
    skewed: bool = False
    moving: tuple[float, float] = (1, 1)  # the share of essays whose score can change
    rerun: float = 0  # B repeats A's scores, but for this share of essays, which gain 2 points

    @property
    def truth(self) -> float:
        return 2 * self.rerun or float(np.diff(np.multiply(EFFECTS, self.moving))[0])

    def draw(self, random: np.random.Generator) -> list[np.ndarray]:
        """Each study's differences, over all essays and its own judges."""
        n = sum(self.essays) - self.shared
        draw = (lambda s: random.exponential(size=s) - 1) if self.skewed else random.standard_normal
        common, sides = draw((n, 1)), []
        for side, judges in enumerate(self.judges):
            own = (draw((n, 1)) + draw((n, judges))) / np.sqrt(2)
            noise = np.sign(self.alike) ** side * abs(self.alike) ** 0.5 * common
            noise = self.sd[side] * (noise + (1 - abs(self.alike)) ** 0.5 * own)
            d = np.floor(EFFECTS[side] + noise + random.random((n, judges)))  # keeps the mean
            sides.append(d * (random.random((n, 1)) < self.moving[side]))
        if self.rerun:
            sides[1] = sides[0] + 2 * (random.random((n, 1)) < self.rerun)
        sides[0][self.essays[0] :] = sides[1][: n - self.essays[1]] = np.nan
        return [np.where(random.random(d.shape) < self.lost, np.nan, d) for d in sides]


def grid() -> Iterator[tuple[str, Cell]]:
    for essays in ((15, 15), (40, 40), (100, 100), (30, 100)):
        for overlap, share in (("full", 1), ("half", 0.5), ("no", 0)):
            cell = Cell(essays, int(share * min(essays)))
            name = f"{essays[0]} and {essays[1]} essays, {overlap} overlap"
            yield name, cell
            yield f"{name}, SD 4 and 1", replace(cell, sd=(4, 1))
            if essays == (30, 100):
                yield f"{name}, SD 1 and 4", replace(cell, sd=(1, 4))
            if essays[1] == 100:
                yield f"{name}, 2 and 3 judges, 10% lost", replace(cell, judges=(2, 3), lost=0.1)
                yield f"{name}, skew, SD 4 and 1", replace(cell, skewed=True, sd=(4, 1))
                yield f"{name}, 3% and 10% move", replace(cell, moving=(0.03, 0.1))
            if essays[1] == 100 and share:
                yield f"{name}, correlation 0.95", replace(cell, alike=0.95)
                yield f"{name}, correlation -0.5", replace(cell, alike=-0.5)
    for shared in (100, 95):
        yield f"100 essays, {shared} shared, 3% differ", Cell((100, 100), shared, rerun=0.03)
    yield "100 essays, 95 shared, correlation 0.95", Cell((100, 100), 95, alike=0.95)
    yield "100 essays, 1 shared", Cell((100, 100), 1)


def cells(runs: int) -> Iterator[dict]:
    for name, cell in grid():
        random = np.random.default_rng(zlib.crc32(name.encode()))
        rows = [effect_difference(*cell.draw(random), 1, 1e-9) for _ in range(runs)]
        ends = [(row["ci_low"], row["ci_high"]) for row in rows if "se" in row]
        coverage, advised = (
            np.mean([low <= cell.truth <= high for low, high in own])
            for own in (ends, map(best_interval, rows))
        )
        yield {
            "interval": "difference between studies",
            "cell": name,
            "runs": runs,
            "coverage": coverage,
            "size": 1 - coverage,
            "caveat": np.mean([has_sparse_interval(row) for row in rows]),
            "advised": advised,
            "conservative": False,
        }


def check_fast_path() -> None:
    """One run of every cell, as calls, through both engines."""
    random = np.random.default_rng(0)
    for name, cell in grid():
        sides, calls = cell.draw(random), []
        judges = [[f"{side} {j}" for j in range(n)] for side, n in enumerate(cell.judges)]
        for d, names in zip(sides, judges, strict=True):
            for (essay, judge), change in np.ndenumerate(d):
                for condition, score in (("original", essay), ("variant", essay + change)):
                    calls.append((essay, condition, names[judge], score))
        design = Design(
            pd.DataFrame(calls, columns=["essay", "condition", "judge", "score"]), "original"
        )
        row = fit_between(design, [tuple(Side(own, "variant") for own in judges)])[0][0]
        assert row["check"] != "disagree", (name, row["check_detail"])
        fast = effect_difference(*sides, 1, 1e-9)
        np.testing.assert_allclose(best_interval(row), best_interval(fast), err_msg=name)
