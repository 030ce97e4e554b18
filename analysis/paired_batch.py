"""The paired analysis of many runs at once. calibration/paired.py holds it equal to the product.

Arrays are by run, essay and judge, with NaN for a lost score.
"""

import numpy as np
import pandas as pd
from scipy.special import betainc, betaincinv, ndtri, stdtr, stdtrit

NOISE = 1e-8
TAILS = {"ci": 0.975, "ci90": 0.95}
SIDES = {"low": -1, "high": 1}


def count(x: np.ndarray) -> np.ndarray:
    return np.isfinite(x).sum(axis=1, keepdims=True)


def total(x: np.ndarray) -> np.ndarray:
    return np.nansum(x, axis=1, keepdims=True)


def mean(x: np.ndarray) -> np.ndarray:
    return total(x) / count(x)


def median(x: np.ndarray) -> np.ndarray:
    ordered, n = np.sort(x, axis=1), count(x)
    return sum(np.take_along_axis(ordered, place, 1) for place in ((n - 1) // 2, n // 2)) / 2


def by_task(x: np.ndarray, task: np.ndarray) -> np.ndarray:
    """Sums over each task's essays, which stand together."""
    return np.add.reduceat(np.nan_to_num(x), np.unique(task, return_index=True)[1], axis=1)


def task_means(x: np.ndarray, task: np.ndarray) -> np.ndarray:
    return by_task(x, task) / by_task(1.0 * np.isfinite(x), task)


def usual_move(calls: np.ndarray, between_judges: bool) -> np.ndarray:
    """From the original's calls, which have a last axis of repeats."""
    scores = np.concatenate(np.moveaxis(calls, -1, 0), axis=1)
    gaps = np.diff(np.sort(scores, axis=1), axis=1)
    step = np.nan_to_num(median(np.where(gaps > 0, gaps, np.nan)), nan=1)
    spread = np.sqrt(mean((scores - mean(scores)) ** 2))
    return np.fmax(step, 0.75 * spread if between_judges else spread / 10).max(axis=2)


def jackknife(d: np.ndarray, baseline: np.ndarray, task: np.ndarray | None) -> np.ndarray:
    x = baseline - mean(baseline + 0 * d)
    own, least = x + 0 * d, 1e-9 * total((x + 0 * d) ** 2)
    if task is None:
        parts = [1 + 0 * x, x, 1 + 0 * d, own, d, own**2, own * d]
    else:
        level, centre = task_means(d, task), task_means(own, task)
        within = own - centre[:, task]
        parts = [1 + 0 * level, level, task_means(x, task) - centre]
        parts += [by_task(within * z, task) for z in (within, d)]

    def estimate(sums: list[np.ndarray]) -> np.ndarray:
        if task is None:
            n, all_x, m, sx, sy, xx, xy = sums
            sums = [1, sy / m, all_x / n - sx / m, xx - sx * sx / m, xy - sx * sy / m]
        n, level, shift, squares, products = sums
        return (level + shift * products / np.where(squares > least, squares, np.inf)) / n

    without = estimate([total(part) - np.nan_to_num(part) for part in parts]) * parts[0]
    return estimate([*map(total, parts)]) + (count(without) - 1) * (mean(without) - without)


def is_sparse(d: np.ndarray) -> np.ndarray:
    moved, unlike, seen = np.abs(d) > 0, np.abs(d - median(d)) > NOISE, np.isfinite(d)
    own = [marks.sum(axis=1) for marks in (moved, unlike, seen)]
    whole = [marks.any(axis=2).sum(axis=1, keepdims=True) for marks in (moved, unlike, seen)]
    alone, together = ((a < 20) | (b < np.minimum(20, n / 2)) for a, b, n in (own, whole))
    return together | (alone & (2 * own[2] <= whole[2])).any(axis=1, keepdims=True)


def effects(
    d: np.ndarray,
    baseline: np.ndarray,
    step: np.ndarray,
    task: np.ndarray | None = None,
    human: np.ndarray | None = None,
) -> pd.DataFrame:
    """A row for each run. `flips` says whether it would get a permutation test."""
    units = d if task is None else task_means(d, task)
    kept = baseline + 0 * d
    adjusted = (count(d) >= 3) & (count(d) < count(baseline))
    adjusted &= mean((kept - mean(kept)) ** 2) > NOISE
    own = np.where(adjusted, jackknife(d, baseline, task), units) if adjusted.any() else units
    judges, n, used = d.shape[2], count(own), np.isfinite(own).any(axis=2)
    rows, estimate = used.sum(axis=1, keepdims=True), mean(own).mean(axis=2)
    centred = np.nan_to_num(own - mean(own)) / judges
    parts = centred / np.sqrt(n * (n - 1))
    se, variances = np.sqrt(total(parts.sum(axis=2) ** 2)), total(parts**2)
    se = np.where(se > NOISE, se, np.nan)
    free = count(units) - 1 - adjusted * (task is None)
    df = np.minimum(variances.sum(axis=2) ** 2 / (variances**2 / free).sum(axis=2), rows - 1)
    df = df if task is None else np.minimum(df, free.min(axis=2))
    errors = np.where(used, (centred * rows[..., None] / n).sum(axis=2), np.nan)
    weight = (np.isfinite(units) / count(units)).mean(axis=2).max(axis=1, keepdims=True) * rows
    thin = is_sparse(d) | np.isnan(se)
    skew = np.where(np.isnan(se), 0, mean(errors * errors**2) / mean(errors**2) ** 1.5)
    sparse = thin | ((task is None) & (rows < 25 * skew**2))
    lean = (skew if task is not None else np.clip(skew * (1 + 80 / df), -5, 5)) / np.sqrt(rows)
    row = {"estimate": estimate, "se": se, "sparse": sparse}
    furthest = np.nanmax(np.abs(errors - median(errors)), axis=1, keepdims=True)
    reach, p = np.maximum(furthest, 2 * step * weight), 2 * stdtr(df, -np.abs(estimate / se))
    lean *= ~sparse | (reach < 1.999999 * furthest)
    chances = []
    for side, sign in SIDES.items():
        x = sign * (estimate + np.hstack([errors, median(errors) + sign * reach]))
        lowest = np.nanmin(x, axis=1, keepdims=True)
        width = x[:, -1:] - lowest
        share = np.where(sparse, (mean(x) - lowest) / width, np.nan)
        size = share * (1 - share) * (rows + 2) * width**2 / mean((x - mean(x)) ** 2) - 1
        a, b = share * size, (1 - share) * size
        chances.append(betainc(b, a, np.clip(1 + lowest / width, 0, 1)))
        wide, narrow = (
            np.fmax(
                sign * estimate + se * stdtrit(df, tail), lowest + width * betaincinv(a, b, tail)
            )
            for tail in TAILS.values()
        )
        narrow += np.fmax(sign * lean * se, 0) * johnson(TAILS["ci90"])
        row[f"ci_{side}"], row[f"ci90_{side}"] = sign * wide, sign * np.minimum(narrow, wide)
    row["p_value"] = p = np.fmax(p, 2 * np.minimum(*chances)).clip(max=1)
    back = np.fmax(-np.sign(estimate) * lean, 0) / 3
    reached = back * stdtrit(df, 0.975) ** 2 - stdtrit(df, p.clip(1e-300) / 2)
    row["p_skew"] = np.fmax(p, 2 * stdtr(df, -2 * reached / (1 + np.sqrt(1 + 4 * back * reached))))
    row["flips"] = np.abs(estimate - mean(units).mean(axis=2)) <= np.nan_to_num(se) / 4 + NOISE
    if human is not None:
        row |= in_sd(row, errors, human, task)
    return pd.DataFrame({name: column[:, 0] for name, column in row.items()})


def flipped(d: np.ndarray, task: np.ndarray | None) -> int:
    """How many runs the sign-flip test rejects at 5%, with the same 9,999 draws for all."""
    with np.errstate(invalid="ignore"):
        units = d if task is None else task_means(d, task)
    totals = np.nansum(units / count(units), axis=2)
    signs = np.random.default_rng(1).choice([-1.0, 1.0], (totals.shape[1], 9999))
    hits = (np.abs(totals @ signs) >= np.abs(total(totals)) - NOISE).sum(axis=1)
    return int((hits + 1 <= 500).sum())


def johnson(tail: float) -> float:
    return (2 * ndtri(tail) ** 2 + 1) / 6


def in_sd(row: dict, errors: np.ndarray, human: np.ndarray, task: np.ndarray | None) -> dict:
    n, squares = count(human), (human - mean(human)) ** 2
    sd, excess = np.sqrt(total(squares) / (n - 1)), squares / mean(squares) - 1
    se = np.sqrt((np.maximum(mean(excess**2), 2) + 3 / n) / (n - 1)) / 2
    df = np.minimum(n - 1, 2 * n / np.maximum(mean((excess**2) ** 2) / mean(excess**2) ** 2 - 1, 1))
    parts = excess / (2 * n)
    if task is not None:
        parts = by_task(parts, task)
        se = np.hstack([se, np.sqrt(total(parts**2) / (1 - 1 / count(parts)))])
        df = np.hstack([df, count(parts) - 1])
    lean = total(parts * parts**2) / total(parts**2) ** 1.5
    tie = total(errors * parts) / np.sqrt(total(errors**2)) / se.max(axis=1, keepdims=True)
    found = {}
    for name, tail in TAILS.items():
        t = stdtrit(df, tail)
        least = (se * (se - t)).min(axis=1, keepdims=True)
        most = (se * (np.maximum(se, lean * johnson(tail)) + t)).max(axis=1, keepdims=True)
        for side, sign in SIDES.items():
            effect, low = -sign * row["estimate"] / sd, -sign * row[f"{name}_{side}"] / sd
            gap = np.abs(np.expm1(np.where(low > 0, most, least)))
            b, c = effect + sign * tie * (effect - low) * gap, low * (2 * effect - low)
            root = np.sqrt(b * b - (1 - gap**2) * c)
            ratio = np.where(low > 0, c / (b + root), (b - root) / (1 - gap**2))
            found[f"{name}_{side}_sd"] = -sign * ratio
    return found
