"""What a reader of the effects must know: what was lost and why, and which rows to doubt."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from probe_stats.errors import listed, quoted
from probe_stats.messages import Message, joined
from probe_stats.stats import checks
from probe_stats.stats.effects import cautions
from probe_stats.stats.effects.design import Design
from probe_stats.stats.effects.paired import PairedFit
from probe_stats.stats.engines.sign_flip import DRAWS, MONTE_CARLO

Row = dict[str, Any]


def effect_notes(design: Design, fitted: PairedFit) -> Iterator[str]:
    calls = design.calls
    if failed := int(calls["score"].isna().sum()):
        yield Message("fit-failed-calls", failed=f"{failed:,}", calls=f"{len(calls):,}")
    for (judge, condition), reason in fitted.left_out.items():
        people = set(design.members[judge]) <= set(design.teachers)
        if people and not design.cut(design.cells.listed, judge, condition).any():
            continue  # teachers are given only some conditions
        yield Message("fit-left-out", label=_label(design, judge, condition), why=reason)
    for row in fitted.effects.to_dict("records"):
        label = _label(design, row["judge"], row["condition"])
        if row["n_lost"] > 0 and row["judge"] not in design.pools:
            yield _losses(design, label, row["judge"], row["condition"])
        if row["check"] != checks.AGREE:
            state = Message("fit-word", word=row["check"])
            yield Message("fit-marked", label=label, state=state, why=row["check_detail"])
        yield from _cautions(design, label, row)
        if row["singular"] is True and row["model"] != "sandwich":
            yield Message("fit-singular", label=label)
        if row["model"] == "essay means":
            yield Message("fit-essay-means", label=label)
        if row["permutation"] == MONTE_CARLO and not design.clustered:
            yield Message("fit-monte-carlo", label=label, draws=f"{DRAWS:,}")
    yield from _task_notes(design, fitted.effects.to_dict("records"))
    differ = [*map(cautions.judges_differ, fitted.effects.to_dict("records"))]
    for pool, rows in fitted.effects[differ].groupby("judge", sort=False):
        name, conditions = Message("fit-judge", judge=pool), listed(rows["condition"])
        yield Message("fit-judges-differ", pool=name, conditions=conditions)


def _shown(row: Row, style: str, *names: str) -> dict[str, str]:
    return {name: format(row[name], style) for name in names}


def _cautions(design: Design, label: str, row: Row) -> Iterator[str]:
    if cautions.has_sparse_interval(row):
        why = Message("fit-skewed", label=label)
        if not row["skewed"]:
            share = row["share_moved_by_chance"]
            chance = "" if np.isnan(share) else Message("fit-by-chance", share=f"{share:.0%}")
            figures = _shown(row, ".0f", "n_moved", "n_essays")
            figures |= _shown(row, ".0%", "share_moved", "share_moved_low", "share_moved_high")
            why = Message("fit-sparse", label=label, chance=chance, **figures)
            if row["n_moved"] > row["n_essays"] / 2:
                why = Message("fit-sparse-few", label=label)
        ends = _shown(row, ".3g", "ci_low_sparse", "ci_high_sparse", "sparse_reach")
        yield Message("fit-use-sparse", why=why, **ends)
    if cautions.is_at_limit(row):
        limit, share = cautions.limit_of(row)
        at_limit = Message("fit-at-limit", label=label, share=f"{share:.0%}", limit=limit)
        yield joined([at_limit, "" if design.scale else Message("fit-give-scale")], "space")
    if cautions.lost_pairs_differ(row):
        means = Message("fit-lost-means", **_shown(row, ".2f", "baseline_lost", "baseline_kept"))
        figures = _shown(row, ".2g", "p_loss") | _shown(row, "+.2f", "estimate_adjusted")
        figures["means"] = "" if np.isnan(row["baseline_kept"]) else means
        yield Message("fit-lost-differ", label=label, **figures)


def _task_notes(design: Design, rows: list[Row]) -> Iterator[str]:
    column = quoted(design.task_column)
    if design.clustered:
        if (fewest := min(row["n_clusters"] for row in rows)) < cautions.FEW_CLUSTERS:
            yield Message("fit-wide-clusters", n=fewest, column=column)
    elif varying := sorted(filter(cautions.varies_by_task, rows), key=lambda row: row["p_task"]):
        labels = listed((_label(design, row["judge"], row["condition"]) for row in varying), 4)
        test = _shown(varying[0], ".2f", "task_f") | _shown(varying[0], ".2g", "p_task")
        yield Message("fit-varies-by-task", column=column, labels=labels, **test)


def _label(design: Design, judge: str, condition: str) -> str:
    both = Message("fit-label", condition=condition, judge=Message("fit-judge", judge=judge))
    return condition if len(design.judges) == 1 else both


def _losses(design: Design, label: str, judge: str, condition: str) -> str:
    expected = design.expected(judge, condition)[:, 0]
    before, after = (np.isnan(design.means(judge, c)[:, 0]) for c in (design.baseline, condition))
    reasons = {design.baseline: expected & before, condition: expected & after & ~before}
    parts = [
        Message("fit-no-score", condition=name, essays=listed(np.array(design.essays)[lost], 3))
        for name, lost in reasons.items()
        if lost.any()
    ]
    n, why = (expected & (before | after)).sum(), joined(parts, "semicolon")
    return Message("fit-lost", label=label, n=n, pairs=expected.sum(), why=why)
