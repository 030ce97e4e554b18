"""What a reader of the effects must know: what was lost and why, and which rows to doubt."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from probe_stats.errors import listed, quoted
from probe_stats.stats import checks
from probe_stats.stats.effects import cautions
from probe_stats.stats.effects.design import Design
from probe_stats.stats.effects.paired import PairedFit
from probe_stats.stats.engines.sign_flip import DRAWS, MONTE_CARLO

Row = dict[str, Any]


def effect_notes(design: Design, fitted: PairedFit) -> Iterator[str]:
    calls = design.calls
    if failed := int(calls["score"].isna().sum()):
        yield f"{failed:,} of {len(calls):,} calls have no score and count as failed."
    for (judge, condition), reason in fitted.left_out.items():
        people = set(design.members[judge]) <= set(design.teachers)
        if people and not design.cut(design.cells.listed, judge, condition).any():
            continue  # teachers are given only some conditions
        yield f"{_label(design, judge, condition)} is left out: {reason}."
    for row in fitted.effects.to_dict("records"):
        label = _label(design, row["judge"], row["condition"])
        if row["n_lost"] > 0 and row["judge"] not in design.pools:
            yield f"{label} lost {_losses(design, row['judge'], row['condition'])}."
        if row["check"] != checks.AGREE:
            yield f"{label} is marked {row['check']}: {row['check_detail']}."
        yield from _cautions(design, label, row)
        if row["singular"] is True and row["model"] != "sandwich":
            yield f"{label} is singular: its essay variance is zero, and is left out of the model."
        if row["model"] == "essay means":
            yield f"{label} uses essay means: the judges' differences match up to a constant."
        if row["permutation"] == MONTE_CARLO and not design.clustered:
            yield f"{label} has a Monte Carlo permutation p ({DRAWS:,} draws), not an exact one."
    yield from _task_notes(design, fitted.effects.to_dict("records"))


def _cautions(design: Design, label: str, row: Row) -> Iterator[str]:
    if cautions.has_sparse_interval(row):
        by_chance = row["share_moved_by_chance"]
        chance = "" if np.isnan(by_chance) else f"; {by_chance:.0%} would move by chance"
        why = (
            f"{label} is skewed, so the t interval and the permutation test may claim too much"
            if row["skewed"]
            else f"{label} is sparse: {row['n_moved']} of {row['n_essays']} essays moved "
            f"({row['share_moved']:.0%}; 95% CI {row['share_moved_low']:.0%} to "
            f"{row['share_moved_high']:.0%}{chance})"
        )
        yield (
            f"{why}. Use its sparse interval, [{row['ci_low_sparse']:.3g}, "
            f"{row['ci_high_sparse']:.3g}], which assumes that no difference lies more than "
            f"{row['sparse_reach']:.3g} points from the median."
        )
    if cautions.is_at_limit(row):
        limit, share = cautions.limit_of(row)
        guess = "" if design.scale else " If that is not the end of the scale, give --scale."
        yield (
            f"{label} has {share:.0%} of one version's scores at the {limit}. They cannot move "
            f"past it, so the effect may be larger than it looks.{guess}"
        )
    if cautions.lost_pairs_differ(row):
        means = (
            ""
            if np.isnan(row["baseline_kept"])
            else f"{row['baseline_lost']:.2f} against {row['baseline_kept']:.2f}, "
        )
        yield (
            f"{label} may be biased: its lost pairs differ from the kept ones in baseline score "
            f"({means}p = {row['p_loss']:.2g}). Adjusted for that score, the effect is "
            f"{row['estimate_adjusted']:+.2f} (estimate_adjusted)."
        )


def _task_notes(design: Design, rows: list[Row]) -> Iterator[str]:
    column = quoted(design.task_column)
    if design.clustered:
        fewest = min(row["n_clusters"] for row in rows)
        if fewest < cautions.FEW_CLUSTERS:
            yield (
                f"{fewest:g} clusters of {column} are too few to say much: the interval is wide, "
                "and the permutation test cannot reach 5%."
            )
    elif varying := sorted(filter(cautions.varies_by_task, rows), key=lambda row: row["p_task"]):
        labels = [_label(design, row["judge"], row["condition"]) for row in varying]
        yield (
            f"The effect varies by task (column {column}) for {listed(labels, 4)}; for the first, "
            f"F = {varying[0]['task_f']:.2f}, p = {varying[0]['p_task']:.2g}. The intervals hold "
            "for these tasks only. For the effect across tasks, name the column with --cluster."
        )


def _label(design: Design, judge: str, condition: str) -> str:
    return condition if len(design.judges) == 1 else f"{condition} ({judge})"


def _losses(design: Design, judge: str, condition: str) -> str:
    expected = design.expected(judge, condition)[:, 0]
    before, after = (np.isnan(design.means(judge, c)[:, 0]) for c in (design.baseline, condition))
    reasons = {design.baseline: expected & before, condition: expected & after & ~before}
    parts = [
        f"no {name} score for {listed(np.array(design.essays, object)[lost], 3)}"
        for name, lost in reasons.items()
        if lost.any()
    ]
    return f"{(expected & (before | after)).sum()} of {expected.sum()} pairs: {'; '.join(parts)}"
