"""Count the essays that cross a grade boundary. R/flips.R is its R twin."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr

from probe_stats.core.checks import Row, exact
from probe_stats.core.errors import InputError
from probe_stats.core.intervals import t_interval
from probe_stats.core.messages import Message
from probe_stats.effects.engines.diagnostics import chance_of_moving, score_step
from probe_stats.effects.engines.differences import cluster_means
from probe_stats.effects.engines.paired_lme4 import start
from probe_stats.effects.engines.shares import BOUNDED, share_interval
from probe_stats.effects.fit.design import rounding_error
from probe_stats.effects.questions.answers import Answer

_SHARES = [
    f"share_{way}{end}" for way in ("up", "down", "changed") for end in ("", "_low", "_high")
]
_FIGURES = ("n_essays", "n_up", "n_down", *_SHARES, "share_by_chance", "p_value", "n_clusters")
_CLUSTER_REACH = 0.5  # how far an unseen cluster's share may be above the median


def grade_flips(cuts: Sequence[float], found: Answer) -> None:
    """Judges are not pooled, because an essay gets its grade from one judge."""
    design = found.design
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
        if (
            row := count_flips(originals[judge], design.repeats(judge, name), cuts, design.clusters)
        )
    }
    fitted = found.checked(wait(), python, dict.fromkeys(_FIGURES, exact(1e-9)))
    found.checks[-1]["condition"] += ": grade flips"
    rows = [row | {"condition": name, "ci_method": BOUNDED} for (_, name), row in fitted.items()]
    columns = ("judge", "condition", *_FIGURES, "ci_method", "check", "check_detail")
    found.add("flips", rows, columns)


def count_flips(
    before: np.ndarray, after: np.ndarray, cuts: Sequence[float], clusters: np.ndarray | None = None
) -> Row | None:
    """From one judge's calls, a row for each essay. A score on a cut has the higher grade."""
    paired = np.isfinite(before[:, 0] + after[:, 0])

    def units(x: np.ndarray) -> np.ndarray:
        """The paired essays' values, or else their clusters' means."""
        x = x if clusters is None else cluster_means(x[:, None], clusters[paired])[:, 0]
        return x[np.isfinite(x)]

    if not paired.any() or (n := len(units(np.ones(paired.sum())))) < 2:
        return None
    first, second = (np.nanmean(calls[paired], axis=1) for calls in (before, after))
    noise = rounding_error(first, second)

    def grade(scores: np.ndarray) -> np.ndarray:
        return np.searchsorted(sorted(cuts), scores + noise, "right")

    moves = np.sign(grade(second) - grade(first))
    ways = moves > 0, moves < 0, moves != 0
    shares = [x for way in ways for x in _share(units(1.0 * way), clusters is not None)]
    # The usual effect is taken out, in whole steps, so that what is shuffled is the calls' noise.
    step = score_step(before)
    shift = step * math.floor(np.median(second - first) / step + 0.500001)
    chances = units(chance_of_moving(before, after - shift, noise, grade)[paired])
    by_chance = float(chances.mean()) if chances.size else math.nan
    up, down = (int((sign * units(moves) > 0).sum()) for sign in (1, -1))
    p = min(1.0, 2 * float(bdtr(min(up, down), up + down, 0.5)))
    counts = len(moves), int(ways[0].sum()), int(ways[1].sum())
    figures = *counts, *shares, by_chance, p, math.nan if clusters is None else n
    return dict(zip(_FIGURES, figures, strict=True))


def _share(shares: np.ndarray, clustered: bool) -> tuple[float, float, float]:
    """The mean and its interval, which across clusters is never narrower than the t interval."""
    mean, n = float(shares.mean()), len(shares)
    if not clustered:
        return mean, *share_interval(shares)
    top = np.clip(np.median(shares) + _CLUSTER_REACH, shares.max(), 1)
    ends = [*share_interval(shares, top), *t_interval(mean, shares.std(ddof=1) / n**0.5, n - 1)]
    return mean, max(min(ends), 0), min(max(ends), 1)
