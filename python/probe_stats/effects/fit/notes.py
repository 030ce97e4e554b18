"""What a reader of the effects must act on: what was lost, and which rows to doubt."""

from collections.abc import Iterator

import numpy as np

from probe_stats.core import checks
from probe_stats.core.checks import Row
from probe_stats.core.errors import listed, quoted
from probe_stats.core.messages import Message, joined
from probe_stats.effects.fit import cautions
from probe_stats.effects.fit.design import Design
from probe_stats.effects.fit.paired import PairedFit

_LOSSES_NAMED = 3


def effect_notes(design: Design, fitted: PairedFit) -> Iterator[str]:
    calls = design.calls
    if failed := int(calls["score"].isna().sum()):
        yield Message("fit-failed-calls", failed=f"{failed:,}", calls=f"{len(calls):,}")
    for (judge, condition), reason in fitted.left_out.items():
        people = set(design.members[judge]) <= set(design.teachers)
        if people and not design.cut(design.cells.listed, judge, condition).any():
            continue  # teachers are given only some conditions
        yield Message("fit-left-out", label=_label(design, judge, condition), why=reason)
    for row in fitted.rows:
        if row["check"] in (checks.DISAGREE, checks.UNCHECKED):
            label = _label(design, row["judge"], row["condition"])
            state = Message("fit-word", word=row["check"])
            yield Message("fit-marked", label=label, state=state, why=row["check_detail"])
    own = [row for row in fitted.rows if row["judge"] not in design.pools]
    if lost := [_losses(design, row) for row in own if row["n_lost"] > 0]:
        more = Message("fit-lost-more", n=len(lost) - _LOSSES_NAMED) if lost[_LOSSES_NAMED:] else ""
        yield Message("fit-lost-pairs", losses=joined([*lost[:_LOSSES_NAMED], more], "semicolon"))
    yield from _limit_notes(design, own)
    yield from _task_notes(design, fitted.rows)
    differ = [*map(cautions.judges_differ, fitted.rows)]
    for pool, rows in fitted.effects[differ].groupby("judge", sort=False):
        name, conditions = Message("fit-judge", judge=pool), listed(rows["condition"])
        yield Message("fit-judges-differ", pool=name, conditions=conditions)


def _labels(design: Design, rows: list[Row]) -> str:
    return listed((_label(design, row["judge"], row["condition"]) for row in rows), 4)


def _limit_notes(design: Design, rows: list[Row]) -> Iterator[str]:
    for limit in ("ceiling", "floor"):
        near = [r for r in filter(cautions.is_at_limit, rows) if cautions.limit_of(r)[0] == limit]
        if near:
            share = f"{max(row[f'share_at_{limit}'] for row in near):.0%}"
            note = Message("fit-at-limit", labels=_labels(design, near), share=share, limit=limit)
            yield joined([note, "" if design.scale else Message("fit-give-scale")], "space")


def _task_notes(design: Design, rows: list[Row]) -> Iterator[str]:
    varying = sorted(filter(cautions.varies_by_task, rows), key=lambda row: row["p_task"])
    if varying and not design.clustered:
        column, labels = quoted(design.task_column), _labels(design, varying)
        test = {"task_f": f"{varying[0]['task_f']:.2f}", "p_task": f"{varying[0]['p_task']:.2g}"}
        yield Message("fit-varies-by-task", column=column, labels=labels, **test)


def _label(design: Design, judge: str, condition: str) -> str:
    both = Message("fit-label", condition=condition, judge=Message("fit-judge", judge=judge))
    return condition if len(design.judges) == 1 else both


def _losses(design: Design, row: Row) -> str:
    judge, condition = row["judge"], row["condition"]
    expected = design.expected(judge, condition)[:, 0]
    d = design.means(judge, condition) - design.means(judge, design.baseline)
    lost = np.array(design.essays)[expected & np.isnan(d[:, 0])]
    label, essays = _label(design, judge, condition), listed(lost, 3)
    return Message("fit-lost", label=label, n=len(lost), pairs=expected.sum(), essays=essays)
