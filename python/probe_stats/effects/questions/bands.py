"""The paired analysis again, within bands of the human score.

Bands of the judge's own baseline score would show regression to the mean as an effect.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from probe_stats.core.messages import Message
from probe_stats.effects.fit.design import Contrast
from probe_stats.effects.questions.answers import Answer

_FEWEST_ESSAYS = 5
_COLUMNS = [
    *("judge", "condition", "band", "human_low", "human_high", "n_essays", "estimate", "se", "df"),
    *("ci_low", "ci_high", "estimate_sd", "ci_low_sd", "ci_high_sd", "singular", "sparse"),
    *("estimate_statsmodels", "check", "check_detail"),
    *("skewed", "ci_method", "p_value", "n_clusters"),
]


def band_effects(found: Answer) -> None:
    design, calls = found.design, found.design.calls
    human = pd.Series(dtype=float)
    if "human_score" in calls:
        human = calls.groupby("essay")["human_score"].first().dropna()
    bands = score_bands(human)
    asked = [
        (
            {"condition": name, "band": band, "human_low": own.min(), "human_high": own.max()},
            Contrast(
                f"{name} | {band}",
                [*design.members],
                design.against_baseline(name),
                offset=0 * own.reindex(design.essays).to_numpy(float),
            ),
        )
        for name in design.varied
        for band, own in bands.items()
    ]
    found.add("bands", found.contrast_rows("bands", asked) if bands else [], _COLUMNS)
    if not bands:
        found.notes.append(Message("secondary-no-bands", n=_FEWEST_ESSAYS))
    elif unscored := len(design.essays) - len(human):
        found.notes.append(Message("secondary-no-human", n=unscored))


def score_bands(human: pd.Series) -> dict[str, pd.Series]:
    """Thirds, or else halves, as even as they can be while equal scores stay together."""
    ordered = human.sort_values()
    n = len(ordered)
    edges = np.flatnonzero(np.diff(ordered)) + 1
    for names in (("low", "middle", "high"), ("low", "high")):
        ideal = np.arange(1, len(names)) * n / len(names)
        near = sorted({e for cut in ideal for e in edges[np.argsort(np.abs(edges - cut))[:4]]})
        splits = [np.array([0, *cuts, n]) for cuts in combinations(near, len(ideal))]
        if splits := [split for split in splits if np.diff(split).min() >= _FEWEST_ESSAYS]:
            best = min(splits, key=lambda split: (np.diff(split) ** 2).sum())
            return {name: ordered.iloc[best[i] : best[i + 1]] for i, name in enumerate(names)}
    return {}
