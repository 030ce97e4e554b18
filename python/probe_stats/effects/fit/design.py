"""The calls of a paired design, as both engines receive them. Loads no modelling library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

POOLED = "pooled"
TEACHERS = "teachers"
SPARSE_BELOW = 20  # essays that moved


def rounding_error(*means: np.ndarray) -> float:
    """Two means closer than this differ by rounding alone."""
    return 1e-11 * max(float(np.nanmax(np.abs(values), initial=0)) for values in means)


@dataclass(frozen=True)
class Cells:
    """Arrays over essay, judge and condition. `mean` is NaN where no call succeeded."""

    mean: np.ndarray
    calls: np.ndarray
    listed: np.ndarray  # whether the table has a row for the cell, failed or not
    squares: np.ndarray  # the calls' squared deviations from their mean


@dataclass(frozen=True, eq=False)
class Contrast:
    """A weighted sum of each essay's cell means, with a row for each of `judges`.

    `weights` are by condition, for the row's own judge; a cell with weight 0 must still be there.
    `other_weights` are for the mean of those of `others` who have all these cells. `offset` is
    subtracted, and leaves an essay out where it is NaN; with `all_essays`, that is a lost pair.
    The positive and the negative terms are fitted as the two sides of a paired effect.
    """

    name: str
    judges: Sequence[str]
    weights: Mapping[str, float]
    others: Sequence[str] = ()
    other_weights: Mapping[str, float] = field(default_factory=dict)
    offset: np.ndarray | None = None
    all_essays: bool = False


@dataclass(frozen=True)
class Design:
    """`calls` has a row a call: essay, condition, judge, and score (NaN for a failed call).

    It may also have `human_score`, `typo_count` and `task`. `pools` names the sets of judges that
    get a pooled row, and `outside_holm` the conditions that stand outside the Holm family.
    """

    calls: pd.DataFrame
    baseline: str
    pools: dict[str, list[str]] = field(default_factory=dict)
    outside_holm: tuple[str, ...] = ()
    teachers: tuple[str, ...] = ()  # the judges who are people
    scale: tuple[float, float] | None = None
    task_column: str = "task"  # as the user's table names it
    clustered: bool = False  # whether the effects are across tasks
    sd_from: Mapping[str, float] | None = None  # by essay, the scores that estimate the human SD
    controls: Mapping[str, str] = field(default_factory=dict)  # the kind of each, by condition

    @cached_property
    def _factors(self) -> dict[str, tuple[np.ndarray, list[str]]]:
        pairs = {key: pd.factorize(self.calls[key]) for key in ("essay", "judge", "condition")}
        return {key: (codes, list(levels)) for key, (codes, levels) in pairs.items()}

    @property
    def essays(self) -> list[str]:
        return self._factors["essay"][1]

    @property
    def judges(self) -> list[str]:
        return self._factors["judge"][1]

    @property
    def conditions(self) -> list[str]:
        """In order of appearance, the baseline among them."""
        return self._factors["condition"][1]

    @property
    def varied(self) -> list[str]:
        return [name for name in self.conditions if name != self.baseline]

    @property
    def machines(self) -> list[str]:
        """The judges and pools other than teachers."""
        return [name for name, own in self.members.items() if own[0] not in self.teachers]

    def against_baseline(self, condition: str, weight: float = 1) -> dict[str, float]:
        return {condition: weight, self.baseline: -weight}

    @property
    def members(self) -> dict[str, list[str]]:
        """The judges behind each value of an effect's `judge`."""
        return {**{judge: [judge] for judge in self.judges}, **self.pools}

    @cached_property
    def tasks(self) -> np.ndarray | None:
        """Each essay's task, numbered from 0."""
        if "task" not in self.calls:
            return None
        return pd.factorize(self.calls.drop_duplicates("essay")["task"])[0]

    @property
    def clusters(self) -> np.ndarray | None:
        return self.tasks if self.clustered else None

    @cached_property
    def human(self) -> np.ndarray | None:
        """`sd_from` for each essay, NaN where it has none, and then for essays with no calls."""
        if self.sd_from is None:
            return None
        essays = dict.fromkeys([*self.essays, *self.sd_from])
        return np.array([self.sd_from.get(essay, np.nan) for essay in essays], float)

    @property
    def has_several_tasks(self) -> bool:
        return self.tasks is not None and bool(self.tasks.any())

    @cached_property
    def coded(self) -> dict[str, np.ndarray]:
        """The calls that succeeded, with positions in the lists above in place of names."""
        score = self.calls["score"].to_numpy(float)
        kept = ~np.isnan(score)
        codes = {key: codes[kept] for key, (codes, _) in self._factors.items()}
        return {**codes, "score": score[kept]}

    @cached_property
    def cells(self) -> Cells:
        shape = (len(self.essays), len(self.judges), len(self.conditions))
        essay, judge, condition, score = self.coded.values()
        cell = np.ravel_multi_index((essay, judge, condition), shape)
        size = int(np.prod(shape))
        calls = np.bincount(cell, minlength=size)
        mean = np.bincount(cell, score, size) / np.where(calls > 0, calls, np.nan)
        squares = np.bincount(cell, (score - mean[cell]) ** 2, size)
        listed = np.zeros(shape, bool)
        listed[tuple(codes for codes, _ in self._factors.values())] = True
        return Cells(mean.reshape(shape), calls.reshape(shape), listed, squares.reshape(shape))

    @cached_property
    def _by_cell(self) -> dict[tuple[int, int], np.ndarray]:
        return pd.DataFrame(self.coded).groupby(["judge", "condition"]).indices

    def repeats(self, judge: str, condition: str) -> np.ndarray:
        """A judge's calls in one condition: a row for each essay, with NaN after its last call."""
        cell = self.judges.index(judge), self.conditions.index(condition)
        rows = self._by_cell.get(cell, np.array([], int))
        rows = rows[np.argsort(self.coded["essay"][rows])]
        essay = self.coded["essay"][rows]
        place = np.arange(len(rows)) - np.searchsorted(essay, essay)
        calls = np.full((len(self.essays), place.max(initial=0) + 1), np.nan)
        calls[essay, place] = self.coded["score"][rows]
        return calls

    def cut(self, values: np.ndarray, judge: str, condition: str) -> np.ndarray:
        """The essay-by-judge matrix of one condition, for a judge or a pool, from a cell array."""
        judges = [self.judges.index(name) for name in self.members[judge]]
        return values[:, judges, self.conditions.index(condition)]

    def means(self, judge: str, condition: str) -> np.ndarray:
        return self.cut(self.cells.mean, judge, condition)

    def expected(self, judge: str, condition: str) -> np.ndarray:
        """Where a pair was to be had. A side arm runs on its own few essays by design."""
        listed = self.cut(self.cells.listed, judge, condition)
        if condition in self.outside_holm:
            return listed
        return listed | self.cut(self.cells.listed, judge, self.baseline)

    def with_controls(self, controls: Mapping[str, str]) -> "Design":
        """The same design with these controls, which stand outside the Holm family."""
        arms = [name for name in self.outside_holm if name not in self.controls]
        controls = {name: kind for name, kind in controls.items() if name in self.varied}
        return replace(self, controls=controls, outside_holm=(*arms, *controls))

    def restricted(self, conditions: list[str]) -> "Design":
        """The same design with the baseline and these conditions only."""
        calls = self.calls[self.calls["condition"].isin([self.baseline, *conditions])]
        present = set(calls["judge"].unique())
        pools = {name: [j for j in pool if j in present] for name, pool in self.pools.items()}
        pools = {name: pool for name, pool in pools.items() if pool}
        return replace(self, calls=calls, pools=pools)
