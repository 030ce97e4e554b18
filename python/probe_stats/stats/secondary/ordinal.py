"""Each contrast as a cumulative-logit mixed model. Only R has one, so it is never cross-checked."""

from collections import defaultdict

import pandas as pd

from probe_stats.errors import listed
from probe_stats.stats.checks import UNCHECKED
from probe_stats.stats.design import Design
from probe_stats.stats.engines.r_bridge import r_session

MAX_ESSAYS = 2_000
_FIGURES = ["log_odds", "se", "ci_low", "ci_high", "p_value"]
_COLUMNS = ["judge", "condition", "n_essays", "n_levels", *_FIGURES, "check", "check_detail"]


def ordinal_effects(design: Design) -> tuple[pd.DataFrame, list[str]]:
    if len(design.essays) > MAX_ESSAYS:
        return pd.DataFrame(columns=_COLUMNS), [
            f"No ordinal fit: it takes at most {MAX_ESSAYS:,} essays, not {len(design.essays):,}."
        ]
    session = r_session()
    session.require(["ordinal"])
    # A mean of calls is no level of the scale, and single calls are not independent.
    levels = design.calls.groupby(["judge", "condition", "essay"])["score"].quantile(
        0.5, interpolation="lower"
    )
    rows, reasons = [], defaultdict(list)
    for judge in design.judges:
        scores = levels[judge].unstack("condition").reindex(columns=design.conditions)
        for condition in design.conditions:
            if condition == design.baseline:
                continue
            before, after = scores[[design.baseline, condition]].dropna().to_numpy().T
            if len(before) < 2:
                continue
            row = session.call("ordinal_contrast", before=before, after=after)
            if problem := row.pop("problem", ""):
                reasons[problem].append(
                    condition if len(design.judges) == 1 else f"{judge}, {condition}"
                )
            detail = problem or "statsmodels has no ordinal mixed model"
            rows.append({"judge": judge, "condition": condition, **row, "check_detail": detail})
    table = pd.DataFrame(rows, columns=_COLUMNS).assign(check=UNCHECKED)
    notes = [
        f"No ordinal estimate for {listed(names, 4)}: {why}." for why, names in reasons.items()
    ]
    return table.astype(dict.fromkeys(_FIGURES, float)), notes
