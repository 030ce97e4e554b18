"""The slope and the curvature of the change with a dose, in both engines."""

import numpy as np
import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Row
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.effects.fit.design import Design
from probe_stats.effects.questions.answers import SECOND_ENGINE, Answer
from probe_stats.effects.questions.moderators import essay_values
from probe_stats.effects.questions.slopes import Slope, fit_slopes, scores_of, unit_values

_MOST_POINTS = 8
_CURVATURE = {
    "curvature": "estimate",
    "curvature_low": "ci_low",
    "curvature_high": "ci_high",
    "p_curvature": "p_value",
    "curvature_method": "ci_method",
}
_COLUMNS = (
    *("judge", "column", "n_essays", "slope", "se", "df", "ci_low", "ci_high", "p_value"),
    *(*_CURVATURE, "sparse", "slope_statsmodels", *SECOND_ENGINE[1:], "check", "check_detail"),
    *("ci_method", "n_clusters"),
)


def doses(design: Design, cells: pd.Series) -> pd.DataFrame:
    """Each essay's dose less its baseline's, in the conditions where that is ever other than 0."""
    dose = pd.DataFrame({name: essay_values(design, cells, name) for name in design.conditions})
    start = dose.pop(design.baseline)
    added = dose.sub(start if start.any() else 0, axis=0)  # an original's dose is often left blank
    return added[[c for c in design.varied if c not in design.outside_holm and added[c].any()]]


def dose_response(cells: pd.Series, found: Answer) -> list[Row]:
    """`cells` is the column, with a number for each call. Returns the points of the curves."""
    design = found.design
    column, added = str(cells.name), doses(design, cells)
    if added.empty:
        raise InputError("question-dose-constant", column=quoted(column))
    x, levels = added.to_numpy(float), np.zeros(len(added))
    line = Slope(f"~ {column}", [*added], np.array([x]), levels)
    curve = Slope(f"~ {column}^2", [*added], np.array([x, x**2]), levels)
    fitted = fit_slopes([line, curve], found)
    rows: list[Row] = []
    for judge in design.members:
        if row := fitted.get((judge, line.name)):
            bend = fitted.get((judge, curve.name), {})
            row |= {name: bend.get(figure, np.nan) for name, figure in _CURVATURE.items()}
            if bend.get("check") == checks.DISAGREE:
                row |= {name: bend[name] for name in ("check", "check_detail")}
            slopes = {"slope": row["estimate"], "slope_statsmodels": row["estimate_statsmodels"]}
            rows.append(row | slopes | {"column": column})
    found.add("dose", rows, _COLUMNS)
    found.note_missing("dose", [j for j in design.members if (j, line.name) not in fitted])
    found.notes.append(
        Message("question-dose-conditions", column=quoted(column), names=listed(added))
    )
    if bent := [row["judge"] for row in rows if row["p_curvature"] < 0.05]:
        found.notes.append(
            Message("question-dose-bends", column=quoted(column), judges=listed(bent))
        )
    return [point for row in rows for point in _curve(design, line, row)]


def _curve(design: Design, line: Slope, row: Row) -> list[Row]:
    """The mean change at each dose, or in bands of doses, and the fitted line's value there."""
    own = [unit_values(y, line, design.clusters) for y in scores_of(design, row["judge"], line)]
    values = np.concatenate(own, axis=1).round(9)
    dose, change = np.insert(values, 0, np.where(np.isfinite(values).any(axis=3), 0, np.nan), 3)
    cells = pd.DataFrame({"dose": dose.ravel(), "change": change.ravel()}).dropna()
    band = cells["dose"]
    if band.nunique() > _MOST_POINTS:
        band = pd.qcut(band[band != 0], _MOST_POINTS, labels=False, duplicates="drop")
    points = cells.groupby(band.reindex(cells.index).fillna(-1).to_numpy()).mean()
    points["line"] = cells["change"].mean() + row["slope"] * (points["dose"] - cells["dose"].mean())
    points = points.assign(judge=row["judge"], column=row["column"])
    return points.sort_values("dose").to_dict("records")
