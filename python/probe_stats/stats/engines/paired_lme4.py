"""The paired analysis in R: `probestats::fit_effects` on the calls, under numeric codes.

R never sees a name: it would sort Chinese labels by its locale, and mangle them under LC_ALL=C.
"""

import math
from collections.abc import Callable
from typing import Any

from probe_stats.stats.effects.design import Design
from probe_stats.stats.engines.r_bridge import r_session


def coded_for_r(design: Design) -> tuple[dict[str, Any], dict[str, Any]]:
    """The scores and the other arguments of `fit_effects`, with each name's place from 1."""
    scores = {key: values + (key != "score") for key, values in design.coded.items()}
    if design.tasks is not None:
        scores["task"] = design.tasks[design.coded["essay"]] + 1
    judge = {name: str(place) for place, name in enumerate(design.members, 1)}
    condition = {name: str(place) for place, name in enumerate(design.conditions, 1)}
    scored = {design.judges[index] for index in set(design.coded["judge"].tolist())}
    pools = {
        judge[name]: [judge[member] for member in pool if member in scored]
        for name, pool in design.pools.items()
    }
    return scores, {
        "baseline": condition[design.baseline],
        "pools": {name: pool for name, pool in pools.items() if pool},
        "outside_holm": [condition[name] for name in design.outside_holm if name in condition],
        "cluster": "task" if design.clustered else None,
        "scale": list(design.scale) if design.scale else None,
    }


def start_effects(
    design: Design, thorough: bool = False
) -> Callable[[], dict[tuple[str, str], dict[str, Any]]]:
    """Set R to work, and return the function that waits for its effects by judge and condition."""
    session = r_session()
    judges, conditions = list(design.members), design.conditions
    scores, settings = coded_for_r(design)
    settings["steps"] = {str(i): design.steps.get(name) for i, name in enumerate(judges, 1)}
    pending = session.submit(
        "bridge_effects", scores=scores, thorough=thorough, method=design.method, **settings
    )

    def wait() -> dict[tuple[str, str], dict[str, Any]]:
        try:
            columns = pending.wait()
        finally:
            session.require()  # a missing package explains whatever else went wrong
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return {
            (judges[int(row.pop("judge")) - 1], conditions[int(row.pop("condition")) - 1]): {
                key: math.nan if value is None and key != "error" else value
                for key, value in row.items()
            }
            for row in rows
        }

    return wait
