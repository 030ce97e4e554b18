"""From a figure and its interval to an answer, under fixed rules."""

import math
from collections.abc import Iterable

from scipy.special import ndtri, stdtrit

from probe_stats.core.checks import Row

PASSED, FAILED, UNKNOWN = "passed", "failed", "unknown"
# Why a question stays open, though it was measured.
TOO_FEW, BORDERLINE, CONFOUNDED, MASKED = "too-few", "borderline", "confounded", "masked"

LEAST_AGREEMENT, AGREEMENT_PRECISION = 0.6, 0.1
WIDEST_REPEAT_GAP = 0.5  # in human SD
_USUAL_ESSAYS = 40  # fewer say too little of the spread for any advice to go below this
_POWER = 0.8


def below(row: Row, limit: float, precision: float, real: float | None = None) -> Row:
    """The verdict on a figure that should be below `limit`, with the essays needed if it is open.

    It fails if it reaches the limit, and its interval is above `real`, by default the limit too.
    More essays are advised only until a distance of `precision` from the limit would show.
    """
    estimate, low, high = (row.get(name, math.nan) for name in ("estimate", "ci_low", "ci_high"))
    real, n = limit if real is None else real, row["n_essays"]
    if math.isnan(high):
        return _too_few(max(_USUAL_ESSAYS, 2 * n))
    if high < limit:
        return {"verdict": PASSED}
    if estimate >= limit and low > real:
        return {"verdict": FAILED}
    # More essays shrink the interval to the estimate, or to these bounds if there are any.
    least, most = row.get("least", estimate), row.get("most", estimate)
    reach, room = (high - most, limit - most) if estimate < limit else (least - low, least - real)
    if room <= 0 and least < most:
        return {"verdict": CONFOUNDED}
    se = reach / stdtrit(n - 1, 0.975)
    needed = n * (se * (ndtri(0.975) + ndtri(_POWER)) / max(room, precision)) ** 2
    if n < _USUAL_ESSAYS:
        needed = max(needed, _USUAL_ESSAYS, 2 * n)
    return _too_few(needed) if needed > n else {"verdict": BORDERLINE}


def _too_few(needed: float) -> Row:
    return {"verdict": TOO_FEW, "n_needed": 10 * math.ceil(needed / 10)}


def mirrored(row: Row) -> Row:
    """The figure with its sign changed, for a rule that says "above"."""
    pairs = ("estimate", "estimate"), ("ci_low", "ci_high"), ("least", "most")
    return row | {a: -row[b] for pair in pairs for a, b in (pair, pair[::-1]) if b in row}


def near_zero(row: Row, margin: float) -> Row:
    """For a figure that should lie within `margin` of 0."""
    verdicts = [below(side, margin, margin / 2, 0) for side in (row, mirrored(row))]
    worst = together(own["verdict"] for own in verdicts)
    alike = (own for own in verdicts if own["verdict"] == worst)
    return max(alike, key=lambda own: own.get("n_needed", 0))


def together(verdicts: Iterable[str]) -> str:
    """Of several figures, the verdict that is furthest from a pass."""
    found, order = {*verdicts}, (FAILED, MASKED, CONFOUNDED, TOO_FEW, BORDERLINE, UNKNOWN, PASSED)
    return next((verdict for verdict in order if verdict in found), UNKNOWN)
