"""Each contrast as a cumulative-logit mixed model. Only R has one, so it is never cross-checked."""

import math
from collections import defaultdict

import numpy as np
import pandas as pd

from probe_stats.core.checks import UNCHECKED
from probe_stats.core.errors import listed
from probe_stats.core.messages import Message
from probe_stats.core.r.bridge import r_session
from probe_stats.core.r.pool import call_each
from probe_stats.effects.questions.answers import Answer

MAX_ESSAYS = 2_000
_FIGURES = ["log_odds", "se", "ci_low", "ci_high", "p_value"]
_COLUMNS = [
    *("judge", "condition", "n_essays", "n_levels", *_FIGURES),
    *("check", "check_detail", "df", "ci_method"),
]

Calls = tuple[float, ...]


def ordinal_effects(found: Answer) -> None:
    design = found.design
    if len(design.essays) > MAX_ESSAYS:
        sizes = {"most": f"{MAX_ESSAYS:,}", "n": f"{len(design.essays):,}"}
        found.notes.append(Message("secondary-ordinal-too-many", **sizes))
        found.add("ordinal", [], _COLUMNS)
        return
    r_session().require(["ordinal"])
    scored = design.calls.dropna(subset="score")
    cells = scored.groupby(["judge", "condition", "essay"])["score"].agg(tuple)
    calls: dict[tuple[str, str], dict[str, Calls]] = defaultdict(dict)
    for (judge, condition, essay), scores in cells.to_dict().items():
        calls[judge, condition][essay] = scores
    medians = {}
    for judge in design.judges:
        originals = calls[judge, design.baseline]
        for condition in design.varied:
            variants = calls[judge, condition]
            if len(originals.keys() & variants.keys()) >= 2:
                pairs = [(own, variants.get(essay, ())) for essay, own in originals.items()]
                before, after = matched_medians(pairs)
                medians[judge, condition] = {"before": before, "after": after}
    fits = call_each("ordinal_contrast", list(medians.values()))
    rows, reasons = [], defaultdict(list)
    for (judge, condition), row in zip(medians, fits, strict=True):
        name = condition if len(design.judges) == 1 else f"{judge}, {condition}"
        problem = row.pop("problem", "")
        detail = Message(f"secondary-ordinal-why-{problem or 'one-engine'}")
        if problem:
            reasons[detail].append(name)
        rows.append({"judge": judge, "condition": condition, **row, "check_detail": detail})
    table = pd.DataFrame(rows, columns=_COLUMNS).assign(check=UNCHECKED)
    found.tables["ordinal"] = table.astype(dict.fromkeys(_FIGURES, float))
    found.notes += [
        Message("secondary-ordinal-none", names=listed(names, 4), why=why)
        for why, names in reasons.items()
    ]


def matched_medians(pairs: list[tuple[Calls, Calls]]) -> np.ndarray:
    """Two rows: each version's lower median, over as many calls as the other version has.

    A mean of calls is no level of the scale, and single calls are not independent. But a median's
    distribution depends on the number of calls, so the version with more gives up some at random.
    The seed is the data's ranks: no order of rows, name or fixed pattern of draws plays a part.
    A lost variant has NaN.
    """
    ordered = sorted((sorted(original), sorted(variant)) for original, variant in pairs)
    cells = [cell for pair in ordered for cell in pair]
    ranks = np.unique([score for cell in cells for score in cell], return_inverse=True)[1]
    generator = np.random.default_rng(ranks.astype(np.uint32))
    medians = []
    for pair in ordered:
        size = min(len(cell) for cell in pair if cell)
        for cell in pair:
            kept = sorted(generator.permutation(cell)[:size]) if len(cell) > size else cell
            medians.append(kept[(size - 1) // 2] if cell else math.nan)
    return np.reshape(medians, (-1, 2)).T
