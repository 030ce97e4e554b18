"""Essays whose mean score crosses a grade boundary. R/flips.R is its R twin."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr

from probe_stats.errors import InputError
from probe_stats.messages import Message
from probe_stats.stats.checks import Check, exact_check
from probe_stats.stats.effects.design import Design, rounding_error
from probe_stats.stats.engines.diagnostics import chance_of_moving, score_step
from probe_stats.stats.engines.paired_lme4 import start
from probe_stats.stats.intervals import clopper_pearson
from probe_stats.stats.questions.tables import Answer, Row, checked

_SHARES = [
    f"share_{way}{end}" for way in ("up", "down", "changed") for end in ("", "_low", "_high")
]
_FIGURES = ("n_essays", "n_up", "n_down", *_SHARES, "share_by_chance", "p_value")


def grade_flips(design: Design, cuts: Sequence[float], found: Answer) -> None:
    """Judges are not pooled, because an essay gets its grade from one judge."""
    low, high = design.scale or (design.calls["score"].min(), design.calls["score"].max())
    outside = [f"{cut:g}" for cut in cuts if not low < cut <= high]
    about = {"cuts": outside, "low": f"{low:g}", "high": f"{high:g}"}
    if len(outside) == len(cuts) or not np.isfinite(cuts).all():
        raise InputError("question-cuts-outside", **about)
    if outside:
        found.notes.append(Message("question-cuts-outside", **about))
    wait = start(design, "bridge_flips", design.conditions, cuts=list(cuts))
    originals = {judge: design.repeats(judge, design.baseline) for judge in design.judges}
    python = {
        (judge, name): row
        for judge in design.judges
        for name in design.varied
        if (row := count_flips(originals[judge], design.repeats(judge, name), cuts))
    }
    fitted = checked(wait(), python, _compare, found)
    found.checks[-1]["condition"] += ": grade flips"
    rows = [row | {"condition": name} for (_, name), row in fitted.items()]
    found.add("flips", rows, ("judge", "condition", *_FIGURES, "check", "check_detail"))
    if design.clustered:
        found.notes.append(Message("question-cuts-by-essay"))


def count_flips(before: np.ndarray, after: np.ndarray, cuts: Sequence[float]) -> Row | None:
    """From one judge's calls, a row for each essay. A score on a cut has the higher grade."""
    paired = np.isfinite(before[:, 0] + after[:, 0])
    if paired.sum() < 2:
        return None
    first, second = (np.nanmean(calls[paired], axis=1) for calls in (before, after))
    noise = rounding_error(first, second)

    def grade(scores: np.ndarray) -> np.ndarray:
        return np.searchsorted(sorted(cuts), scores + noise, "right")

    moves = grade(second) - grade(first)
    n, up, down = len(moves), int((moves > 0).sum()), int((moves < 0).sum())
    shares = [x for k in (up, down, up + down) for x in (k / n, *clopper_pearson(k, n))]
    # The usual effect is taken out, in whole steps, so that what is dealt out is the calls' noise.
    step = score_step(before)
    shift = step * math.floor(np.median(second - first) / step + 0.500001)
    chances = chance_of_moving(before, after - shift, noise, grade)
    by_chance = float(np.nanmean(chances)) if np.isfinite(chances).any() else math.nan
    p = min(1.0, 2 * float(bdtr(min(up, down), up + down, 0.5)))
    return dict(zip(_FIGURES, (n, up, down, *shares, by_chance, p), strict=True))


def _compare(r: Row, python: Row) -> list[Check]:
    return [exact_check(name, r[name], python[name], 1e-9) for name in _FIGURES]
