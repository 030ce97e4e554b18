"""The pairwise analysis: both engines at once, compared quantity by quantity."""

import math

import pandas as pd

from probe_stats.core import checks
from probe_stats.core.checks import Check
from probe_stats.core.errors import InputError, listed, quoted
from probe_stats.core.messages import Message
from probe_stats.core.r.bridge import r_session
from probe_stats.core.r.second_opinion import checks_table, disagreement
from probe_stats.effects.engines.shares import BOUNDED
from probe_stats.effects.engines.sign_flip import DRAWS, EXACT, MONTE_CARLO
from probe_stats.effects.pairwise.comparisons import Comparisons
from probe_stats.effects.pairwise.rates import Row, pairwise_rates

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
_ADJUSTED = ("p_holm", "p_flip_holm")


def fit_comparisons(
    comparisons: Comparisons,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, list[str]]:
    """R's effects and position bias, the checks with Python's figures beside them, and notes."""
    if comparisons.calls["outcome"].isna().all():
        raise InputError("pairwise-all-failed")
    (r_effects, r_positions), (python_effects, python_positions) = _both_engines(comparisons)
    if not (python_effects or r_effects):
        raise InputError("pairwise-no-clusters" if comparisons.clusters else "pairwise-no-pairs")
    effects, effect_checks = _compared(r_effects, python_effects, _EFFECT)
    position, position_checks = _compared(r_positions, python_positions, _POSITION)
    losses = _losses(comparisons)
    table = losses.merge(effects, on=["judge", "condition"])
    table["n_lost"] = table["n_listed"] - table["n_essays"]
    columns = ["judge", "condition", *_EFFECT, "n_lost", "n_failed_calls", *_STATUS]
    return (
        table[columns],
        position[["judge", *_POSITION, *_STATUS]],
        pd.concat([*effect_checks, *position_checks], ignore_index=True),
        _notes(table, position, losses, comparisons),
    )


def _both_engines(comparisons: Comparisons) -> list[tuple[list[Row], list[Row]]]:
    """R sees numbers in place of names, which it would sort and spell by its locale."""
    calls = comparisons.calls
    codes = {key: pd.factorize(calls[key]) for key in ("essay", "judge", "condition")}
    judges = [*codes["judge"][1], *comparisons.pools]
    conditions = list(codes["condition"][1])
    clusters = pd.factorize(calls["essay"].map(comparisons.clusters))[0]
    pending = r_session().submit(
        "pairwise_rates",
        calls={key: pair[0] for key, pair in codes.items()} | dict(calls[["first", "outcome"]]),
        cluster=clusters if comparisons.clusters else None,
        pools={
            str(judges.index(name)): [str(judges.index(judge)) for judge in pool]
            for name, pool in comparisons.pools.items()
        },
        outside_holm=[str(conditions.index(name)) for name in comparisons.outside_holm],
    )
    python = pairwise_rates(comparisons)  # while R works
    found = pending.wait()
    for row in (*found["effects"], *found["positions"]):
        row["judge"] = judges[int(row["judge"])]
        if "condition" in row:
            row["condition"] = conditions[int(row["condition"])]
    return [(found["effects"], found["positions"]), python]


def _compared(
    r_rows: list[Row], python_rows: list[Row], quantities: list[str]
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    r, python = (
        {(row["judge"], row.get("condition", "")): row for row in rows}
        for rows in (r_rows, python_rows)
    )
    # A judge's Holm p-values depend on one another, so one Monte Carlo test unsettles them all.
    sampled = {row["judge"] for row in (*r_rows, *python_rows) if MONTE_CARLO in row.values()}
    rows, tables = [], []
    for judge, condition in {**python, **r}:
        pair = r.get((judge, condition), {}), python.get((judge, condition), {})
        found = [
            _check(name, *pair)
            for name in quantities
            if not (name in _ADJUSTED and judge in sampled)
        ]
        gaps = disagreement(found)
        method = next((m for m in (MONTE_CARLO, EXACT) if m in pair[0].values()), math.nan)
        labels = {"judge": judge, "condition": condition}
        rows.append(
            {
                **labels,
                **{name: pair[0].get(name, math.nan) for name in quantities},
                "ci_method": BOUNDED,
                "permutation": method,
                "check": checks.DISAGREE if gaps else checks.AGREE,
                "check_detail": gaps,
            }
        )
        tables.append(checks_table(found, **labels))
    return checks.worded_frame(rows, ["judge", "condition", *quantities, *_STATUS]), tables


def _check(name: str, r: Row, python: Row) -> Check:
    figures = r.get(name, math.nan), python.get(name, math.nan)
    if MONTE_CARLO in (r.get(f"{name}_method"), python.get(f"{name}_method")):
        return checks.monte_carlo_check(name, *figures, DRAWS)
    return checks.exact_check(name, *figures, floor=0 if name.startswith("p_") else 1e-12)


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
    effects: pd.DataFrame, position: pd.DataFrame, losses: pd.DataFrame, comparisons: Comparisons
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
        for row in (*effects.to_dict("records"), *position.to_dict("records"))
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
    for row in position[position["reversal_rate"] > 0.5].itertuples():
        share = f"{row.reversal_rate:.0%}"
        notes.append(Message("pairwise-reverses", judge=quoted(row.judge), share=share))
    return notes
