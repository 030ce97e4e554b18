"""The difference between an effect in two studies, as `compare` gives it.

Scores are whole points. `size` is the share of runs whose interval lacks the true difference,
which is when the test of that difference rejects it.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from calibration import sample, settled
from probe_stats.effects.between import Side, effect_difference, fit_between
from probe_stats.effects.engines.paired_statsmodels import pair
from probe_stats.effects.fit.design import Design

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
    selective: bool = False  # B loses the pairs of essays that scored high, and those gain less
    skewed: bool = False
    moving: tuple[float, float] = (1, 1)  # the share of essays whose score can change
    rerun: float = 0  # B repeats A's scores, but for this share of essays, which gain 2 points

    @property
    def truth(self) -> float:
        return 2 * self.rerun or float(np.diff(np.multiply(EFFECTS, self.moving))[0])

    def draw(self, random: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each study's scores before and after, over all essays and its own judges."""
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
        level, lost = random.integers(-10, 11, (n, 1)), [self.lost] * 2
        if self.selective:
            sides[1], lost[1] = sides[1] - (level / 4).round(), 0.7 * (level > 0)
        sides[0][self.essays[0] :] = sides[1][: n - self.essays[1]] = np.nan
        return [
            (40 + level + 0 * d, np.where(random.random(d.shape) < share, np.nan, 40 + level + d))
            for d, share in zip(sides, lost, strict=True)
        ]


def fast(sides: list[tuple[np.ndarray, np.ndarray]]) -> dict:
    return effect_difference(*(pair(before, after, baseline=before) for before, after in sides), 1)


def grid() -> Iterator[tuple[str, Cell]]:
    for essays in ((15, 15), (40, 40), (100, 100), (30, 100)):
        for overlap, share in (("full", 1), ("half", 0.5), ("no", 0)):
            cell = Cell(essays, int(share * min(essays)))
            name = f"{essays[0]} and {essays[1]} essays, {overlap} overlap"
            if essays in ((40, 40), (100, 100)):
                yield name, cell
            yield f"{name}, SD 4 and 1", replace(cell, sd=(4, 1))
            if essays == (30, 100):
                yield f"{name}, SD 1 and 4", replace(cell, sd=(1, 4))
            if essays == (40, 40):
                yield f"{name}, high scores lose pairs", replace(cell, selective=True)
            if essays[1] == 100:
                yield f"{name}, 2 and 3 judges, 10% lost", replace(cell, judges=(2, 3), lost=0.1)
                yield f"{name}, skew, SD 4 and 1", replace(cell, skewed=True, sd=(4, 1))
                yield f"{name}, 3% and 10% move", replace(cell, moving=(0.03, 0.1))
            if essays == (100, 100) and share:
                yield f"{name}, correlation 0.95", replace(cell, alike=0.95)
                yield f"{name}, correlation -0.5", replace(cell, alike=-0.5)
    for shared in (100, 95):
        yield f"100 essays, {shared} shared, 3% differ", Cell((100, 100), shared, rerun=0.03)
    yield "100 essays, 95 shared, correlation 0.95", Cell((100, 100), 95, alike=0.95)
    yield "100 essays, 1 shared", Cell((100, 100), 1)


def measure(name: str, cell: Cell, runs: int) -> dict:
    random = np.random.default_rng(zlib.crc32(name.encode()))
    rows = pd.DataFrame(fast(cell.draw(random)) for _ in range(runs))
    coverage = ((rows["ci_low"] <= cell.truth) & (cell.truth <= rows["ci_high"])).mean()
    return {
        "interval": "difference between studies",
        "cell": name,
        "runs": runs,
        "coverage": coverage,
        "size": 1 - coverage,
        "conservative": (rows["ci_method"] != "t").mean() > 0.5,  # as the other two methods are
    }


def cells(runs: int) -> Iterator[dict]:
    return (settled(partial(measure, name, cell), runs) for name, cell in sample(grid()))


def check_fast_path() -> None:
    """One run of every cell, as calls, through both engines."""
    random = np.random.default_rng(0)
    for name, cell in sample(grid()):
        sides, calls = cell.draw(random), []
        judges = [[f"{side} {j}" for j in range(n)] for side, n in enumerate(cell.judges)]
        for scores, names in zip(sides, judges, strict=True):
            for (version, essay, judge), score in np.ndenumerate(np.array(scores)):
                calls.append((essay, ("original", "variant")[version], names[judge], score))
        design = Design(
            pd.DataFrame(calls, columns=["essay", "condition", "judge", "score"]), "original"
        )
        row = fit_between(design, [tuple(Side(own, "variant") for own in judges)], 1)[0][0]
        assert row["check"] != "disagree", (name, row["check_detail"])
        for end in ("ci_low", "ci_high"):
            np.testing.assert_allclose(row[end], fast(sides)[end], atol=1e-9, err_msg=name)
