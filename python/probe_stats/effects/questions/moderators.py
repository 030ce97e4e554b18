"""The effects by a column that describes the essays, guarded against regression to the mean."""

import numpy as np
import pandas as pd

from probe_stats.core.checks import Row
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.effects.fit.design import Contrast, Design
from probe_stats.effects.questions.answers import CONTRAST_COLUMNS, FIGURES, SECOND_ENGINE, Answer
from probe_stats.effects.questions.slopes import Slope, fit_slopes

MOST_LEVELS = 50
_MOST_DISTINCT_NUMBERS = 6
_FEWEST_TO_TELL = 10
_SORTS_ALIKE, _IS_BASELINE = 1, 2
_BY = (
    *("judge", "condition", "column", "level"),
    *(name for name in CONTRAST_COLUMNS if name != "p_holm"),
    "regression_to_mean",
)
_MODERATORS = (
    *("judge", "condition", "column", "term", "reference", "n_essays", *FIGURES, "p_value"),
    *("p_holm", "sparse", *SECOND_ENGINE, "check", "check_detail", "regression_to_mean"),
    *("ci_method", "n_clusters", "p_skew"),
)


def moderation(cells: pd.Series, found: Answer) -> None:
    """`cells` is the column, with a value for each call."""
    design = found.design
    column, x = str(cells.name), essay_values(design, cells, design.baseline)
    if x.isna().all():
        x = essay_values(design, cells)
    elif (cells.groupby(design.calls["essay"]).nunique() > 1).any():
        found.notes.append(Message("question-by-baseline-value", column=quoted(column)))
    scored = design.cells.calls[..., design.conditions.index(design.baseline)].any(axis=1)
    if blank := int(x[scored].isna().sum()):
        found.notes.append(Message("question-by-blank", column=quoted(column), n=blank))
    level = essay_levels(x)
    if not 2 <= (count := len(level.categories)) <= MOST_LEVELS:
        raise InputError("question-by-levels", column=quoted(column), n=count, most=MOST_LEVELS)
    if (
        design.clustered
        and pd.Series(design.clusters).groupby(level, observed=True).nunique().max() < 2
    ):
        names = {"column": quoted(column), "cluster": quoted(design.task_column)}
        raise InputError("question-by-cluster", **names)
    risk = {judge: _follows_baseline(design, x, judge) for judge in design.members}
    if not (judges := [judge for judge in risk if risk[judge] < _IS_BASELINE]):
        raise InputError("question-own-score", column=quoted(column))
    for code, degree in (
        ("question-by-left-out", _IS_BASELINE),
        ("question-by-risk", _SORTS_ALIKE),
    ):
        if named := [judge for judge in risk if risk[judge] == degree]:
            found.notes.append(Message(code, column=quoted(column), judges=listed(named)))

    asked = [
        (
            {"condition": name, "level": value},
            Contrast(
                f"{name} | {column} = {value}",
                judges,
                design.against_baseline(name),
                offset=np.where(level == value, 0, np.nan),
            ),
        )
        for name in design.varied
        for value in level.categories
    ]
    levels = found.contrast_rows("by", asked)
    slopes = _moderators(x, level, judges, found)
    for table, rows, columns in (("by", levels, _BY), ("moderators", slopes, _MODERATORS)):
        marked = [r | {"column": column, "regression_to_mean": risk[r["judge"]] > 0} for r in rows]
        found.add(table, marked, columns)


def essay_values(design: Design, cells: pd.Series, condition: str | None = None) -> pd.Series:
    """The column's one value for each essay, in that condition or in all; NaN where it has none."""
    calls = design.calls.dropna(subset="score")  # a failed call is in no table
    own = cells[(calls if condition is None else calls[calls["condition"] == condition]).index]
    values = own.groupby(calls["essay"])
    if (counts := values.nunique()).max() > 1:
        raise InputError(
            "question-two-values", column=quoted(cells.name), essay=quoted(counts.idxmax())
        )
    return values.first().reindex(design.essays)


def essay_levels(x: pd.Series) -> pd.Categorical:
    """Numbers with many values are cut into thirds, and equal numbers stay together."""
    if x.dtype != float:
        return pd.Categorical(x, x.dropna().unique())
    tops = np.unique(x.dropna())
    if len(tops) > _MOST_DISTINCT_NUMBERS:
        thirds = np.quantile(x.dropna(), [1 / 3, 2 / 3], method="inverted_cdf")
        tops = np.unique([*np.minimum(thirds, tops[-2]), tops[-1]])
    band = np.where(x.isna(), -1, np.searchsorted(tops, x))
    ends = ((x[band == place].min(), top) for place, top in enumerate(tops))
    names = [f"{low:.10g}" if low == top else f"[{low:.10g}, {top:.10g}]" for low, top in ends]
    return pd.Categorical.from_codes(band, names)


def on_essays(name: str, condition: str, x: np.ndarray, levels: np.ndarray) -> Slope:
    """The slope of a condition's effect on a number that describes the essay."""
    known = np.isfinite(x)
    terms = np.array([np.ones_like(x), x - x[known].mean()])[..., None]
    groups = len(np.unique(x[known])) == 2
    return Slope(name, [condition], terms, np.where(known, levels, np.nan), groups)


def _moderators(x: pd.Series, level: pd.Categorical, judges: list[str], found: Answer) -> list[Row]:
    """The slope on a number, or each level against the level with the most essays."""
    if x.dtype == float:
        reference, terms = "", {str(x.name): x.to_numpy()}
    else:
        reference = level.value_counts().idxmax()
        terms = {
            value: np.select([level == reference, level == value], [0.0, 1.0], np.nan)
            for value in level.categories.drop(reference)
        }
    asked = {f"{c} ~ {x.name}: {term}": (c, term) for c in found.design.varied for term in terms}
    slopes = [on_essays(name, c, terms[t], level.codes) for name, (c, t) in asked.items()]
    fitted = fit_slopes(slopes, found)
    keys = [(judge, name) for judge in judges for name in asked]
    found.note_missing("moderators", [", ".join(key) for key in keys if key not in fitted])
    rows = [
        fitted[key]
        | {"condition": asked[key[1]][0], "term": asked[key[1]][1], "reference": reference}
        for key in keys
        if key in fitted
    ]
    return found.with_holm(rows, "judge")


def _follows_baseline(design: Design, x: pd.Series, judge: str) -> int:
    """Whether the column is the judge's baseline score, or sorts the essays as that score does.

    The score's noise is then in the column and in the difference alike, and makes a slope.
    """
    scores = pd.DataFrame(design.means(judge, design.baseline), x.index)
    risk = 0
    for _, score in scores.assign(mean=scores.mean(axis=1)).round(9).items():
        score = score[x.notna()].dropna()
        ranges = score.groupby(x).agg(["min", "max"])
        if len(score) < _FEWEST_TO_TELL or len(ranges) < 2 or score.nunique() < 2:
            continue
        if x.dtype == float and abs(score.corr(x)) > 0.999:
            return _IS_BASELINE
        ends = ranges.to_numpy()
        orders = (ends, ends[::-1]) if x.dtype == float else (ends[ends.sum(axis=1).argsort()],)
        risk = max(risk, *(int((order[:-1, 1] <= order[1:, 0]).all()) for order in orders))
    return risk
