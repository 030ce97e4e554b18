"""How well one set of scores agrees with another, and the gate's rule. Needs no R.

Essays are compared only with others of their task. Else a machine that tells nothing but the tasks
apart would seem to agree with the humans.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probe_stats.core.errors import InputError
from probe_stats.core.intervals import t_interval
from probe_stats.core.messages import Message

GATE_MARGIN = 0.05
MAX_MISSING_SHARE = 0.05
MAX_ESSAYS = 100_000
_MAX_LEVELS = 2_001  # scikit-learn builds a square table of the scale's levels
_STEPS_PER_POINT = (1, 2, 3, 4, 5, 6, 10, 20, 100)

Scores = Iterable[float | None]


@dataclass(frozen=True)
class Agreement:
    """`n_missing` counts essays with a human score and no machine score. Undefined is None."""

    n_essays: int
    n_missing: int
    qwk: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    correlation: float | None = None
    smd: float | None = None
    exact_agreement: float | None = None
    prmse: float | None = None
    n_tasks: int = 1


@dataclass(frozen=True)
class QwkDifference:
    """One machine's QWK minus another's, on the same essays. Undefined is None."""

    estimate: float | None = None
    se: float | None = None
    df: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None


@dataclass(frozen=True)
class GateDecision:
    """`reason` is a Message. `borderline` says that the interval holds the threshold."""

    passed: bool
    reference: float
    threshold: float
    borderline: bool
    reason: str


def measure_agreement(
    human: Scores,
    machine: Scores,
    scale: tuple[float, float],
    *,
    second_human: Scores | None = None,
    tasks: np.ndarray | None = None,
) -> Agreement:
    """Compare scores essay by essay. None or NaN is a missing score; nothing is rounded."""
    first, other = _on_scale(human, scale), _on_scale(machine, scale)
    if len(first) > MAX_ESSAYS:
        raise InputError("agreement-too-many", limit=f"{MAX_ESSAYS:,}", n=f"{len(first):,}")
    paired = ~np.isnan(first) & ~np.isnan(other)
    n_missing = int((~np.isnan(first) & np.isnan(other)).sum())
    h, m = first[paired], other[paired]
    if len(h) < 2:
        return Agreement(len(h), n_missing)
    own = task_codes(None if tasks is None else tasks[paired], len(h))
    qwk = _moment_qwk(h, m, own) if own.any() else _qwk(h, m, scale)
    low, high = (None, None) if qwk is None else _interval(h, m, own)
    dh, dm = _centred(h, own), _centred(m, own)
    human_sd = math.sqrt(dh @ dh / _freedom(own))
    return Agreement(
        n_essays=len(h),
        n_missing=n_missing,
        qwk=qwk,
        ci_low=low,
        ci_high=high,
        correlation=float(np.corrcoef(dh, dm)[0, 1]) if dh.any() and dm.any() else None,
        smd=float((m.mean() - h.mean()) / human_sd) if human_sd else None,
        exact_agreement=float(np.mean(h == m)),
        prmse=None
        if second_human is None
        else _prmse(np.column_stack([h, _on_scale(second_human, scale)[paired]]), m, own),
        n_tasks=int(own.max()) + 1,
    )


def task_codes(labels: np.ndarray | None, n: int) -> np.ndarray:
    """From 0. Labels with under two essays each, on average, are titles: they make one task."""
    codes = np.zeros(n, int) if labels is None else pd.factorize(labels)[0]
    return codes * (2 * len(set(codes)) <= n)


def qwk_difference(
    human: np.ndarray, machine: np.ndarray, other: np.ndarray, tasks: np.ndarray | None = None
) -> QwkDifference:
    """A t interval with the jackknife's SE, which leaves an essay out of both QWKs at once.

    No score may be missing.
    """
    own = task_codes(tasks, len(human))
    qwk, other_qwk = _moment_qwk(human, machine, own), _moment_qwk(human, other, own)
    if qwk is None or other_qwk is None:
        return QwkDifference()
    estimate = qwk - other_qwk
    first, second = _left_out(human, machine, own), _left_out(human, other, own)
    if first is None or second is None or (se := _jackknife_se(first - second)) < 1e-9:
        return QwkDifference(estimate)
    # Only the essays on which the machines differ show the spread.
    df = min(_df(human, (machine + other) / 2, own, factor=2), 2.0 * np.sum(machine != other))
    low, high = t_interval(estimate, se, df)
    return QwkDifference(estimate, se, df, max(low, -2.0), min(high, 2.0))


def decide_gate(agreement: Agreement, reference: float) -> GateDecision:
    """Pass at QWK ≥ reference − 0.05, if QWK is defined and above 0 and few scores are missing."""
    if not 0 < reference <= 1:
        raise InputError("agreement-bad-reference", value=reference)
    threshold = round(reference - GATE_MARGIN, 12)
    qwk, low, high = agreement.qwk, agreement.ci_low, agreement.ci_high
    total = agreement.n_essays + agreement.n_missing
    passed = borderline = False
    if agreement.n_missing > MAX_MISSING_SHARE * total:
        most = f"{MAX_MISSING_SHARE:.0%}"
        reason = Message("agreement-missing", n=agreement.n_missing, total=total, most=most)
    elif qwk is None:
        reason = Message("agreement-undefined")
    elif round(qwk, 12) <= 0:
        reason = Message("agreement-chance", qwk=f"{qwk:z.3f}")
    else:
        passed = round(qwk, 12) >= threshold
        borderline = low is not None and high is not None and low < threshold < high
        digits = 3 if passed or round(qwk, 3) < round(threshold, 3) else 6
        shown = {"qwk": f"{qwk:.{digits}f}", "threshold": f"{threshold:.{digits}f}"}
        code = "agreement-reaches" if passed else "agreement-below"
        reason = Message(code, **shown, reference=reference, margin=GATE_MARGIN)
    return GateDecision(passed, reference, threshold, borderline, reason)


def check_scale(scale: tuple[float, float]) -> None:
    low, high = scale
    if not (math.isfinite(low) and math.isfinite(high) and low < high):
        raise InputError("agreement-bad-scale", low=low, high=high)


def _on_scale(scores: Scores, scale: tuple[float, float]) -> np.ndarray:
    check_scale(scale)
    values = np.array(list(scores), dtype=float)
    # scikit-learn would drop such a score without a word.
    if (outside := values[(values < scale[0]) | (values > scale[1])]).size:
        raise InputError("agreement-outside", score=outside[0], low=scale[0], high=scale[1])
    return values


def _qwk(human: np.ndarray, machine: np.ndarray, scale: tuple[float, float]) -> float | None:
    from sklearn.metrics import cohen_kappa_score

    both = np.stack([human, machine]) - scale[0]
    if not np.ptp(both):
        return None
    if not (np.ptp(human) and np.ptp(machine)):
        return 0.0
    for steps in _STEPS_PER_POINT:
        levels = math.ceil((scale[1] - scale[0]) * steps) + 1
        codes = np.rint(both * steps)
        if levels <= _MAX_LEVELS and np.abs(both * steps - codes).max() < 1e-11:
            # Its weights count positions in `labels`, so unused levels must be named too.
            kappa = cohen_kappa_score(
                *codes.astype(int), labels=np.arange(levels), weights="quadratic"
            )
            return float(kappa)
    return _moment_qwk(human, machine, np.zeros(len(human), int))


def _centred(scores: np.ndarray, tasks: np.ndarray) -> np.ndarray:
    """Less the task's mean, and exactly 0 in a task whose scores are all the same."""
    scores = scores - scores[np.unique(tasks, return_index=True)[1]][tasks]
    return scores - (np.bincount(tasks, scores) / np.bincount(tasks))[tasks]


def _freedom(tasks: np.ndarray) -> int:
    return len(tasks) - int(tasks.max()) - 1


def _moment_qwk(human: np.ndarray, machine: np.ndarray, tasks: np.ndarray) -> float | None:
    """1 − observed / chance squared difference, on any real scores.

    By chance it is larger by twice the covariance, which is pooled within the tasks.
    """
    products = _centred(human, tasks) @ _centred(machine, tasks)
    shared = 2 * products * (len(human) - 1) / _freedom(tasks)
    chance = np.sum((human - machine) ** 2) + shared
    return max(float(shared / chance), -1.0) if chance else None


def _interval(
    human: np.ndarray, machine: np.ndarray, tasks: np.ndarray
) -> tuple[float | None, float | None]:
    """A t interval on Fisher's z scale, with the jackknife's SE. None where that says nothing."""
    if np.array_equal(human, machine):
        # The exact limit for the share of essays that could still be scored by chance.
        return 0.025 ** (1 / (_freedom(tasks) + 1)), 1.0
    qwk, left_out = _moment_qwk(human, machine, tasks), _left_out(human, machine, tasks)
    if qwk is None or left_out is None or min(se := _jackknife_se(left_out), 1 - abs(qwk)) < 1e-9:
        return None, None
    low, high = t_interval(math.atanh(qwk), se / (1 - qwk**2), _df(human, machine, tasks))
    return math.tanh(low), math.tanh(high)


def _left_out(human: np.ndarray, machine: np.ndarray, tasks: np.ndarray) -> np.ndarray | None:
    """1 − QWK without each essay in turn. None if all the variation comes from one essay."""
    sizes, squares = np.bincount(tasks)[tasks], (human - machine) ** 2
    products = _centred(human, tasks) * _centred(machine, tasks)
    left = products.sum() - products * sizes / (sizes - 1).clip(1)
    observed, freedom = squares.sum() - squares, _freedom(tasks) - (sizes > 1)
    chance = observed + 2 * left * (len(human) - 2) / freedom.clip(1)
    return None if chance.min() <= 1e-9 * chance.max() else observed / chance


def _jackknife_se(left_out: np.ndarray) -> float:
    return math.sqrt((len(left_out) - 1) * np.var(left_out))


def _df(human: np.ndarray, machine: np.ndarray, tasks: np.ndarray, factor: int = 4) -> float:
    """Where scores are skewed, the few essays in the tail decide QWK, so the df are cut.

    So they are for under 15 essays, whose QWK is too low on average.
    The factors were chosen by simulation; analysis/calibration/qwk.py measures the result.
    """
    freedom, h, m = _freedom(tasks), _centred(human, tasks), _centred(machine, tasks)
    level = h + m
    varies = level.var() > 1e-9 * np.mean(h**2 + m**2)
    skew = np.mean(level**3) / level.std() ** 3 if varies else 0
    usable = freedom - max(14 - freedom, 0) / 3
    return float(max(usable / (1 + factor * skew**2), min(freedom, 2)))


def _prmse(ratings: np.ndarray, machine: np.ndarray, tasks: np.ndarray) -> float | None:
    """The share of true-score variance that the machine explains. Some essays may be rated once.

    The variances are the nested ANOVA estimates for unequal groups: ratings in essays in tasks.
    """
    counts = (~np.isnan(ratings)).sum(axis=1)
    total, n = counts.sum(), len(counts)
    means, by_task = np.nanmean(ratings, axis=1), np.bincount(tasks, counts)
    if total == n or not _centred(means, tasks).any():
        return None
    error = np.nansum((ratings - means[:, None]) ** 2) / (total - n)
    levels = np.bincount(tasks, counts * means) / by_task
    between = counts @ (means - levels[tasks]) ** 2 - _freedom(tasks) * error
    if between <= 1e-9 * error:
        return None
    true_variance = between / (total - counts**2 @ (1 / by_task[tasks]))
    true_mse = (counts @ (means - machine) ** 2 - n * error) / total
    return float(1 - true_mse / true_variance)
