"""Whether teachers' effects differ where they recognised a text."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from probe_stats.core.checks import UNCHECKED, Row
from probe_stats.effects.fit.design import TEACHERS, Design
from probe_stats.effects.questions.answers import FIGURES, SECOND_ENGINE, Answer
from probe_stats.effects.questions.slopes import Slope, fit_slopes

_FEWEST_PAIRS = 3  # of each kind
_COLUMNS = (
    *("condition", "n_seen", "n_unseen", *FIGURES, "p_value", "p_holm", "sparse"),
    *(*SECOND_ENGINE, "check", "check_detail", "ci_method", "p_skew"),
)


def seen_slopes(ratings: pd.DataFrame, baseline: str) -> tuple[Design, dict[str, Slope]]:
    """The unit is one teacher's scores of one essay, and the cluster is the essay.

    A pair counts as seen if either of its texts was marked. Each teacher has an effect of their
    own, so that one who marks more texts and is also stricter makes no difference appear.
    """
    unit = ratings.groupby(["judge", "essay"]).ngroup().astype(str)
    calls = ratings.assign(essay=unit, task=ratings["essay"], teacher=ratings["judge"])
    columns = ["essay", "condition", "judge", "score", "task"]
    design = Design(calls.assign(judge=TEACHERS)[columns], baseline, clustered=True)
    marked = calls.astype({"seen_before": float}).pivot_table("seen_before", "essay", "condition")
    marked = marked.reindex(design.essays, columns=[baseline, *design.varied])
    teacher = calls.groupby("essay")["teacher"].first()[design.essays]
    slopes, levels = {}, pd.factorize(teacher)[0].astype(float)
    for name in design.varied:
        seen = np.maximum(marked[baseline], marked[name])  # NaN without both scores
        own = [teacher == who for who in teacher[seen.notna()].unique()]
        terms = np.array([*own, seen], float)[..., None]
        slopes[name] = Slope(f"{name} ~ seen before", [name], terms, levels)
    return design, slopes


def seen_before(ratings: pd.DataFrame, baseline: str, order: Sequence[str]) -> Answer:
    """For each condition, the effect on pairs that were seen less that on the others."""
    design, slopes = seen_slopes(ratings, baseline)
    found = Answer(design)
    rows: dict[str, Row] = {}
    for name in filter(slopes.get, order):
        seen = slopes[name].terms[-1, :, 0]
        rows[name] = {"n_seen": int((seen == 1).sum()), "n_unseen": int((seen == 0).sum())}
    asked = [slopes[name] for name, row in rows.items() if min(row.values()) >= _FEWEST_PAIRS]
    fitted = fit_slopes(asked, found) if asked else {}
    table = [
        {"check": UNCHECKED, **fitted.get((TEACHERS, slopes[name].name), {}), **row}
        | {"condition": name}
        for name, row in rows.items()
    ]
    found.add("seen_before", found.with_holm(table), _COLUMNS)
    return found
