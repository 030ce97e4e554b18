"""The power of a study that has been run."""

import math
from collections.abc import Iterator

import pandas as pd

from probe_stats.core.checks import DEGENERATE
from probe_stats.effects.fit.cautions import Row
from probe_stats.effects.fit.design import Design
from probe_stats.effects.power.analytic import PowerPlan, paired_power
from probe_stats.effects.power.pilot import stepped_effect
from probe_stats.effects.power.stepped import stepped_power


def achieved_power(
    effects: pd.DataFrame, design: Design, human_sd: float, margin: float
) -> Iterator[Row]:
    """What the study could detect, given the spread that it met; the estimates play no part."""
    main = effects[~effects["condition"].isin(design.outside_holm)]
    families = main["judge"].value_counts()
    for row in main.to_dict("records"):
        n = int(row["n_essays"])
        plan = PowerPlan(margin * human_sd, n, comparisons=int(families[row["judge"]]))
        if row["sparse"] or row["check"] == DEGENERATE:
            found = stepped_power(stepped_effect(design, row["judge"], row["condition"]), plan)
        elif row["se"] > 0:
            found = paired_power(plan, row["se"] * math.sqrt(n))
        else:
            continue
        yield {
            "judge": row["judge"],
            "condition": row["condition"],
            "n_essays": n,
            "sd_difference": found.sd_difference,
            "effect_sd": margin,
            "power": found.power,
            "detectable_effect": found.detectable_effect,
            "detectable_effect_sd": found.detectable_effect / human_sd,
        }
