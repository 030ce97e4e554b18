"""The secondary analyses. Each is asked for by name, and loads its libraries only then."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from probe_stats.core.errors import InputError, listed
from probe_stats.core.messages import joined
from probe_stats.effects.fit.design import Design

if TYPE_CHECKING:
    from xarray import Dataset

ANALYSES = ("ordinal", "bayes", "variance", "bands")
_BY_ESSAY = ("ordinal", "variance")  # their models have no term for a cluster


@dataclass(frozen=True)
class Secondary:
    """`tables` holds the analyses asked for, by name."""

    tables: dict[str, pd.DataFrame]
    notes: list[str]
    posterior: "Dataset | None" = None  # the Bayesian bootstrap's draws


def secondary_analyses(
    design: Design,
    wanted: Collection[str],
    human_sd: float | None = None,
    *,
    thresholds: Mapping[str, float] | None = None,
    seed: int = 1,
) -> Secondary:
    """`thresholds` are the Bayesian bootstrap's, in human SD by condition; the default is 0.2.

    What the data cannot support gives a table without rows, and a note that says why.
    """
    if unknown := [name for name in wanted if name not in ANALYSES]:
        raise InputError("secondary-unknown", names=listed(unknown), known=listed(ANALYSES))
    if design.clustered and (flags := [f"--{name}" for name in _BY_ESSAY if name in wanted]):
        raise InputError("secondary-unclustered", flags=joined(flags, "and"))
    found: dict[str, tuple[pd.DataFrame, list[str]]] = {}
    posterior = None
    if "ordinal" in wanted:
        from probe_stats.effects.secondary.ordinal import ordinal_effects

        found["ordinal"] = ordinal_effects(design)
    if "bayes" in wanted:
        from probe_stats.effects.secondary.bayes import draw_posterior, summarise_posterior

        posterior = draw_posterior(design, seed)
        found["bayes"] = summarise_posterior(posterior, human_sd, thresholds or {})
    if "variance" in wanted:
        from probe_stats.effects.secondary.variance import variance_split

        found["variance"] = variance_split(design)
    if "bands" in wanted:
        from probe_stats.effects.secondary.bands import band_effects

        found["bands"] = band_effects(design, human_sd)
    return Secondary(
        {name: table for name, (table, _) in found.items()},
        [note for _, notes in found.values() for note in notes],
        posterior,
    )
