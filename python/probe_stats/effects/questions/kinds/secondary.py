"""The same scores in other ways. What the data cannot support gives no rows, and a note."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from probe_stats.core.output.table import N_ESSAYS, P_VALUE, Column, Row
from probe_stats.core.output.text import number, term
from probe_stats.effects.questions.question import ESTIMATE, Question, question_table, register

if TYPE_CHECKING:
    from xarray import Dataset

    from probe_stats.effects.questions.answers import Answer


def _chance(share: float, _: Row) -> str:
    """No number of draws shows certainty."""
    return "<0.001" if share < 0.001 else ">0.999" if share > 0.999 else number(share, 3)


def _band(row: Row) -> str:
    span = "–".join(dict.fromkeys(f"{row[end]:.4g}" for end in ("human_low", "human_high")))
    return f"{term(row['band'])} {span}"


_ORDINAL = question_table(
    "ordinal",
    *(Column("condition"), N_ESSAYS, Column("n_levels", ".0f")),
    *(Column("log_odds", "+.2f", interval="ci"), P_VALUE),
)
_BAYES = question_table(
    "bayes",
    *(Column("condition"), Column("estimate", "+.2f", interval="hdi")),
    *(Column("p_positive", _chance), Column("threshold", ".2f")),
    *(Column("p_gain", _chance), Column("p_loss", _chance)),
)
_VARIANCE = question_table(
    "variance",
    Column("source", value=lambda row: " × ".join(map(term, row["source"].split(":")))),
    *(N_ESSAYS, Column("variance", ".3f"), Column("sd", ".2f"), Column("share", ".1%")),
)
_BANDS = question_table(
    "bands",
    *(Column("condition"), Column("band", value=_band), N_ESSAYS),
    *(ESTIMATE, Column("estimate_sd", "+.2f", hide="empty")),
)


@register
class Ordinal(Question):
    name, tables, place = "ordinal", (_ORDINAL,), 201
    secondary = by_essay = True

    def answer(self, value: bool, found: "Answer") -> None:
        from probe_stats.effects.questions.ordinal import ordinal_effects

        ordinal_effects(found)


@register
class Bayes(Question):
    name, tables, place = "bayes", (_BAYES,), 202
    secondary, extra, extra_file = True, "posterior", "posterior.nc"

    def answer(self, value: bool, found: "Answer") -> "Dataset":
        from probe_stats.effects.questions.bayes import bayesian_bootstrap

        return bayesian_bootstrap(found)

    def stacked(self, extras: Mapping[str, Any]) -> "Dataset":
        import pandas as pd
        import xarray

        traits = pd.Index(list(extras), name="trait", dtype=object)
        draws = xarray.concat(list(extras.values()), traits, coords="all", join="outer")
        return draws.transpose("chain", "draw", ...)

    def saved(self, extra: "Dataset") -> bytes:
        from probe_stats.effects.questions.bayes import posterior_netcdf

        return posterior_netcdf(extra)


@register
class Variance(Question):
    name, tables, place = "variance", (_VARIANCE,), 203
    secondary = by_essay = True

    def answer(self, value: bool, found: "Answer") -> None:
        from probe_stats.effects.questions.variance import variance_split

        variance_split(found)


@register
class Bands(Question):
    name, tables, place = "bands", (_BANDS,), 204
    secondary = True

    def answer(self, value: bool, found: "Answer") -> None:
        from probe_stats.effects.questions.bands import band_effects

        band_effects(found)
