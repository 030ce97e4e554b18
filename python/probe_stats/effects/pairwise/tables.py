"""The pairwise tables and their figure."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from probe_stats.core.messages import Message, joined
from probe_stats.core.output.table import CHECK, N_ESSAYS, P_HOLM, P_VALUE, Column, Table, View
from probe_stats.effects.fit.tables import GROUP, shown

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

WINS = Table(
    "effects",
    [
        Column("condition"),
        N_ESSAYS,
        Column("win_rate", ".1%", interval="ci"),
        P_VALUE,
        P_HOLM,
        Column("flip_rate", ".1%", interval="flip"),
        Column("flip_to_variant", ".1%", only="document"),
        Column("flip_to_original", ".1%", only="document"),
        CHECK,
    ],
    group=GROUP,
    area="pairwise",
)
POSITION = Table(
    "position",
    [
        N_ESSAYS,
        Column("first_rate", ".1%", interval="ci"),
        P_VALUE,
        Column("reversal_rate", ".1%", interval="reversal"),
        CHECK,
    ],
    group=GROUP,
    title="pairwise-key-position",
    area="pairwise",
)


def pairwise_views(effects: "pd.DataFrame", position: "pd.DataFrame") -> list[View]:
    clusters = effects["n_clusters"].max()
    across = Message("pairwise-key-clusters", n=int(clusters)) if clusters > 0 else ""
    title = joined([Message("pairwise-key"), across], "space")
    return [shown(WINS, effects, title=title), shown(POSITION, position)]


def win_rate_plot(
    lines: Sequence[tuple[str, str, Mapping[str, Any]]], axis: str, title: str
) -> "Figure":
    """Each of the `lines` is a heading, a label and a row of the effects."""
    from matplotlib.ticker import PercentFormatter

    from probe_stats.core.output.plot_rows import row_figure
    from probe_stats.core.output.plot_style import BLUE, GREY

    with row_figure(lines, axis, title) as (figure, axes, placed):
        y = [height for height, _ in placed]
        rate, low, high = ([row[n] for _, row in placed] for n in ("win_rate", "ci_low", "ci_high"))
        axes.axvline(0.5, color=GREY, linewidth=0.8)
        axes.hlines(y, low, high, BLUE)
        axes.plot(rate, y, "o", color=BLUE, markersize=4.5)
        axes.set(xlim=(-0.02, 1.02), xticks=[0, 0.25, 0.5, 0.75, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure
