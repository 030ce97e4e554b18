"""The paired analysis in R: `probestats::fit_effects` on the calls, under numeric codes.

R never sees a name: it would sort Chinese labels by its locale, and mangle them under LC_ALL=C.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from probe_stats.core.checks import Row
from probe_stats.core.r.bridge import r_session
from probe_stats.effects.fit.design import Contrast, Design

Keyed = dict[tuple[str, str], Row]  # by judge, and by condition or contrast


def labelled(rows: Keyed) -> list[Row]:
    return [row | {"judge": judge, "condition": name} for (judge, name), row in rows.items()]


def codes(names: Iterable[str]) -> dict[str, str]:
    return {name: str(place) for place, name in enumerate(names, 1)}


def coded_for_r(design: Design) -> tuple[dict[str, Any], dict[str, Any]]:
    """The scores and the other arguments of `fit_effects`, with each name's place from 1."""
    scores = {key: values + (key != "score") for key, values in design.coded.items()}
    if design.tasks is not None:
        scores["task"] = design.tasks[design.coded["essay"]] + 1
    judge, condition = codes(design.members), codes(design.conditions)
    scored = {design.judges[index] for index in set(design.coded["judge"].tolist())}
    pools = {
        judge[name]: [judge[member] for member in pool if member in scored]
        for name, pool in design.pools.items()
    }
    human = {}
    if design.human is not None:
        known = [(place, x) for place, x in enumerate(design.human.tolist(), 1) if math.isfinite(x)]
        human = {"human_scores": {str(place): x for place, x in known}}
    return scores, {
        **human,
        "baseline": condition[design.baseline],
        "pools": {name: pool for name, pool in pools.items() if pool},
        "outside_holm": [condition[name] for name in design.outside_holm if name in condition],
        "cluster": "task" if design.clustered else None,
        "scale": list(design.scale) if design.scale else None,
    }


def start_effects(
    design: Design, thorough: bool = False, contrasts: Sequence[Contrast] | None = None
) -> Callable[[], Keyed]:
    """The effects by judge and condition, or else the contrasts by judge and name."""
    if contrasts is None:
        return start(design, "bridge_effects", design.conditions, thorough)
    judge, condition = codes(design.members), codes(design.conditions)
    coded = [
        {
            "name": str(place),
            "judges": [judge[name] for name in own.judges],
            "weights": {condition[name]: weight for name, weight in own.weights.items()},
            "others": [judge[name] for name in own.others],
            "other_weights": {condition[name]: w for name, w in own.other_weights.items()},
            "offset": own.offset,
            "all_essays": own.all_essays,
        }
        for place, own in enumerate(contrasts, 1)
    ]
    return start(design, "bridge_effects", [c.name for c in contrasts], thorough, contrasts=coded)


def start(
    design: Design, function: str, names: Sequence[str], thorough: bool = False, **arguments: Any
) -> Callable[[], Keyed]:
    """Set R to work, and return the function that waits for its rows, by judge and by name."""
    session, judges = r_session(), list(design.members)
    scores, settings = coded_for_r(design)
    pending = session.submit(function, scores=scores, thorough=thorough, **settings, **arguments)

    def wait() -> Keyed:
        try:
            columns = pending.wait()
        finally:
            session.require()  # a missing package explains whatever else went wrong
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return {
            (judges[int(row.pop("judge")) - 1], names[int(row.pop("condition")) - 1]): {
                key: math.nan if value is None else value for key, value in row.items()
            }
            for row in rows
        }

    return wait
