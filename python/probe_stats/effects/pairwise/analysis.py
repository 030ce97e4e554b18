"""The pairwise analysis: both engines at once, compared quantity by quantity."""

import math
from collections import Counter

import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Comparison, Row
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.effects.engines.holm import holm_tolerance
from probe_stats.effects.engines.shares import BOUNDED
from probe_stats.effects.engines.sign_flip import DRAWS, EXACT, MONTE_CARLO
from probe_stats.effects.pairwise.comparisons import Comparisons
from probe_stats.effects.pairwise.rates import pairwise_rates

_KEYS = ["judge", "condition"]
_EFFECT = [
    *("n_essays", "win_rate", "ci_low", "ci_high", "p_permutation", "p_holm"),
    *("flip_rate", "flip_low", "flip_high", "flip_to_variant", "flip_to_original"),
    *("p_flip", "p_flip_holm", "p_value", "n_clusters"),
]
_POSITION = [
    *("n_essays", "first_rate", "ci_low", "ci_high", "p_permutation"),
    *("reversal_rate", "reversal_low", "reversal_high", "p_value", "n_clusters"),
]
_STATUS = ["ci_method", "permutation", "check", "check_detail"]


def fit_comparisons(
    comparisons: Comparisons,
) -> tuple[pd.DataFrame, pd.DataFrame, Comparison, list[str]]:
    """R's effects and position bias, their comparison with Python's, and notes."""
    calls = comparisons.calls
    if calls["outcome"].isna().all():
        raise InputError("pairwise-all-failed")
    # R sees numbers in place of names, which it would sort and spell by its locale.
    codes = {key: pd.factorize(calls[key]) for key in ("essay", *_KEYS)}
    judges, conditions = [*codes["judge"][1], *comparisons.pools], list(codes["condition"][1])
    clusters = pd.factorize(calls["essay"].map(comparisons.clusters))[0]
    r, python = checks.run_both(
        lambda: pairwise_rates(comparisons),
        "pairwise_rates",
        calls={key: pair[0] for key, pair in codes.items()} | dict(calls[["first", "outcome"]]),
        cluster=clusters if comparisons.clusters else None,
        pools={
            str(judges.index(name)): [str(judges.index(judge)) for judge in pool]
            for name, pool in comparisons.pools.items()
        },
        outside_holm=[str(conditions.index(name)) for name in comparisons.outside_holm],
    )
    if not (python[0] or r["effects"]):
        raise InputError("pairwise-no-clusters" if comparisons.clusters else "pairwise-no-pairs")
    for row in (*r["effects"], *r["positions"]):
        row["judge"] = judges[int(row["judge"])]
        row["condition"] = conditions[int(row["condition"])] if "condition" in row else ""
    wins = _compared(r["effects"], python[0], _EFFECT)
    order = _compared(r["positions"], python[1], _POSITION)
    position = checks.worded_frame(order.rows, ["judge", *_POSITION, *_STATUS])
    losses = _losses(comparisons)
    effects = losses.merge(checks.worded_frame(wins.rows, [*_KEYS, *_EFFECT, *_STATUS]), on=_KEYS)
    effects["n_lost"] = effects["n_listed"] - effects["n_essays"]
    effects = effects[[*_KEYS, *_EFFECT, "n_lost", "n_failed_calls", *_STATUS]]
    return effects, position, wins + order, _notes(effects, wins + order, losses, comparisons)


def _compared(r: list[Row], python: list[Row], quantities: list[str]) -> Comparison:
    sampled = {row["judge"] for row in (*r, *python) if MONTE_CARLO in row.values()}
    sizes = Counter(row["judge"] for row in python)

    def tolerance(name: str, first: Row, second: Row) -> checks.Rule:
        if name.endswith("_holm"):
            return holm_tolerance(max(sizes[first["judge"]], 1), first["judge"] in sampled)
        if MONTE_CARLO in (first[f"{name}_method"], second[f"{name}_method"]):
            return checks.monte_carlo(DRAWS)
        return checks.exact(0 if name.startswith("p_") else 1e-12)

    def tolerances(first: Row, second: Row) -> checks.Tolerances:
        return {name: tolerance(name, first, second) for name in quantities}

    found = checks.compare(r, python, _KEYS, tolerances, engines=checks.LANGUAGES)
    for row in found.rows:
        method = next((m for m in (MONTE_CARLO, EXACT) if m in row.values()), math.nan)
        row |= {"ci_method": BOUNDED, "permutation": method}
    return found


def _losses(comparisons: Comparisons) -> pd.DataFrame:
    """The essays sent and the calls that failed, in the table's own order of appearance."""
    calls = comparisons.calls.assign(failed=comparisons.calls["outcome"].isna())
    judges = {judge: [judge] for judge in calls["judge"].unique()} | comparisons.pools
    counts = {
        name: calls[calls["judge"].isin(members)]
        .groupby("condition", sort=False)
        .agg(n_listed=("essay", "nunique"), n_failed_calls=("failed", "sum"))
        for name, members in judges.items()
    }
    return pd.concat(counts, names=["judge"]).reset_index()


def _notes(
    effects: pd.DataFrame, compared: Comparison, losses: pd.DataFrame, comparisons: Comparisons
) -> list[str]:
    def named(rows: pd.DataFrame) -> list[str]:
        return list(rows["judge"] + ", " + rows["condition"])

    notes: list[str] = [
        Message(
            "pairwise-disagree",
            judge=quoted(row["judge"]),
            what=quoted(row["condition"]) if row["condition"] else Message("pairwise-position"),
            why=row["check_detail"],
        )
        for row in compared.rows
        if row["check"] == checks.DISAGREE
    ]
    fitted = set(named(effects))
    if absent := [name for name in named(losses) if name not in fitted]:
        notes.append(Message("pairwise-left-out", names=listed(absent, 4)))
    failed = comparisons.calls["outcome"].isna()
    lost = effects.loc[~effects["judge"].isin(comparisons.pools), "n_lost"].sum()
    if failed.any() or lost:
        counts = {"failed": failed.sum(), "calls": len(failed), "lost": lost}
        notes.append(Message("pairwise-losses", **{k: f"{n:,.0f}" for k, n in counts.items()}))
    for row in (row for row in compared.rows if row["reversal_rate"] > 0.5):
        share = f"{row['reversal_rate']:.0%}"
        notes.append(Message("pairwise-reverses", judge=quoted(row["judge"]), share=share))
    return notes
