"""The paired analysis in R: `probestats::fit_effects` on the calls, under numeric codes.

R never sees a name: it would sort Chinese labels by its locale, and mangle them under LC_ALL=C.
"""

import math
from collections.abc import Callable
from typing import Any

from probe_stats.stats.design import Design
from probe_stats.stats.engines.r_bridge import r_session


def start_effects(
    design: Design, thorough: bool = False
) -> Callable[[], dict[tuple[str, str], dict[str, Any]]]:
    """Set R to work, and return the function that waits for its effects by judge and condition."""
    session = r_session()
    judges, conditions = list(design.members), design.conditions
    scored = set(design.coded["judge"].tolist())
    pools = {
        str(judges.index(name)): [str(j) for j in map(judges.index, pool) if j in scored]
        for name, pool in design.pools.items()
    }
    pending = session.submit(
        "bridge_effects",
        scores=design.coded,
        baseline=str(conditions.index(design.baseline)),
        pools={name: pool for name, pool in pools.items() if pool},
        outside_holm=[str(i) for i, name in enumerate(conditions) if name in design.outside_holm],
        thorough=thorough,
    )

    def wait() -> dict[tuple[str, str], dict[str, Any]]:
        try:
            columns = pending.wait()
        finally:
            session.require()  # a missing package explains whatever else went wrong
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return {
            (judges[int(row.pop("judge"))], conditions[int(row.pop("condition"))]): {
                key: math.nan if value is None and key != "error" else value
                for key, value in row.items()
            }
            for row in rows
        }

    return wait
