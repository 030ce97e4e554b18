"""The interval and test for the mean of shares from 0 to 1. R/shares.R is its R twin.

Each end allows for one unseen essay or cluster at that end of the range, so the shares need not
vary. On zeros and ones these are Clopper and Pearson's interval and the exact binomial test.
"""

import numpy as np

from probe_stats.effects.engines.inference import Bound
from probe_stats.effects.engines.sign_flip import SMALLEST_P

BOUNDED = "bounded"  # the `ci_method`


def share_interval(shares: np.ndarray, top: float = 1) -> tuple[float, float]:
    """The 95% interval, if no share can be above `top`."""
    low, high = (
        Bound.of(x).quantile(0.975) if np.ptp(x) > 1e-12 else float(x[-1])
        for x in (np.append(-shares, 0), np.append(shares, top))
    )
    return abs(low), high


def share_p(shares: np.ndarray) -> float:
    """The p-value of an even share, 0.5, that inverts the interval."""
    leads = (shares - 0.5) * (-1 if shares.mean() > 0.5 else 1)
    return float(np.clip(2 * Bound.of(np.append(leads, 0.5)).chance_above_zero(), SMALLEST_P, 1))
