"""Power for the terminal, and its curve as a figure."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from probe_stats.core.messages import Message, words
from probe_stats.core.output.table import Column, Table, View
from probe_stats.core.output.table import figure as formatted
from probe_stats.core.output.text import headings, number, printable, terminal_table
from probe_stats.effects.power.analytic import MAX_ESSAYS, PairedPower

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BAR = 20
_ESSAYS, _NEEDED = Column("n", ",.0f"), Column("n_required", ",.0f")
CONTRASTS = Table(
    "contrasts",
    [
        *(Column("condition"), Column("judge"), Column("n_pairs", ".0f"), Column("n_moved", ".0f")),
        *(Column("step", ".3g"), Column("sd_difference", ".2f"), Column("power", ".2f")),
        *(_NEEDED, Column("n_required_cautious", ",.0f")),
    ],
    note="power-key",
    area="power",
)
CURVE = Table(
    "curve",
    [
        *(_ESSAYS, Column("power", ".2f", interval="power"), Column("n_failed", ".0f")),
        *(Column("calls", ",.0f"), Column("cost", ".2f")),
        Column("power", lambda power, _: ("█" * round(_BAR * power)).ljust(_BAR, "·"), label=""),
    ],
    title="power-title-curve",
    area="power",
)
REPEATS = Table(
    "repeats",
    [
        Column("hardest", value=lambda row: f"{row['condition']}, {row['judge']}"),
        Column("repeats", ".0f"),
        *(Column("reliability_score", ".2f"), Column("reliability_difference", ".2f")),
        *(_ESSAYS, Column("power", ".2f"), Column("power_cautious", ".2f")),
        *(_NEEDED, Column("cost_required", ".2f", label="power-label-cost")),
    ],
    note="power-key-repeats",
    area="power",
)


def formula_blocks(found: PairedPower, unit: str | None) -> Iterator[str]:
    def amount(figure: str) -> str:
        return Message("power-amount", figure=figure, unit=unit) if unit else figure

    sizes = {"effect": amount(f"{found.effect:g}"), "sd": amount(f"{found.sd_difference:.3g}")}
    holm = Message("power-holm", n=found.comparisons) if found.comparisons > 1 else ""
    yield Message("power-settings", **sizes, alpha=found.alpha, holm=holm)
    over = Message("power-over", limit=f"{MAX_ESSAYS:,}")
    needed = f"{found.n_required:,}" if found.n_required else over
    figures = number(found.power, 3), needed, formatted(found.detectable_effect, ".3g")
    labels = headings("power-rows", n=f"{found.n:,}", target=found.target_power)
    yield terminal_table(headings("power-header"), list(zip(labels, figures, strict=True)))


def curve_blocks(curve: pd.DataFrame, currency: str | None) -> Iterator[View]:
    for (judge, condition), points in curve.groupby(["judge", "condition"], sort=False):
        runs = f"{points['n_simulations'].iloc[0]:,}"
        yield CURVE.of(points, runs=runs, of=[condition, judge], cost=_cost(currency))


def curve_figure(
    curve: pd.DataFrame, target_power: float, currency: str | None, title: str = ""
) -> "Figure":
    from matplotlib.figure import Figure

    from probe_stats.core.output.plot_style import GREY, house_style

    with house_style():
        figure = Figure(figsize=(6.4, 4), layout="constrained")
        axes = figure.subplots()
        axes.axhline(target_power, color=GREY, linestyle="--", linewidth=0.8)
        lines, labels = [], []
        for (judge, condition), points in curve.groupby(["judge", "condition"], sort=False):
            lines += axes.plot(points["n"], points["power"], marker="o")
            labels.append(printable(f"{condition}, {judge}"))
            band = points["n"], points["power_low"], points["power_high"]
            axes.fill_between(*band, color=lines[-1].get_color(), alpha=0.15, linewidth=0)
        across, up = headings("power-plot-axes")
        axes.set(xlabel=across, ylabel=up, ylim=(0, 1.03))
        axes.set_title(printable(title), fontsize=9)
        axes.legend(lines, labels, loc="lower right")
        if (price := curve["cost"].iloc[0] / curve["n"].iloc[0]) > 0:
            top = axes.secondary_xaxis("top", (lambda n: n * price, lambda cost: cost / price))
            top.set_xlabel(_cost(currency))
    return figure


def repeats_blocks(
    repeats: pd.DataFrame, budget: float | None, target: float, currency: str | None
) -> Iterator[View | str]:
    shown, title = repeats[repeats["sets_size"]], Message("power-title-repeats")
    if budget is not None:
        title = Message("power-title-budget", budget=_amount(budget, currency))
    yield REPEATS.of(shown, title=title, target=target, cost=_cost(currency))
    for row in shown[shown["best"]].itertuples():
        if budget is None:
            about = {"n": f"{row.n_required:,}", "cost": _amount(row.cost_required, currency)}
            yield Message("power-cheapest", k=row.repeats, target=target, **about)
        else:
            yield Message("power-best", k=row.repeats, n=f"{row.n:,}", power=number(row.power))


def repeats_figure(
    repeats: pd.DataFrame,
    budget: float | None,
    target_power: float,
    currency: str | None,
    title: str = "",
) -> "Figure":
    from matplotlib.figure import Figure

    from probe_stats.core.output.plot_style import BLUE, GREY, ORANGE, house_style

    shown = repeats[repeats["sets_size"]]
    calls, best = shown["repeats"], shown[shown["best"]]
    across, power, cautious, chosen, reliability, *kinds = headings("power-plot-repeats")
    with house_style():
        figure = Figure(figsize=(8, 3.6), layout="constrained")
        left, right = figure.subplots(1, 2)
        gain = "cost_required" if budget is None else "power"
        left.plot(calls, shown[gain], color=BLUE, marker="o")
        if budget is None:
            up = Message("power-plot-cost", cost=_cost(currency), target=target_power)
            left.set(ylabel=words(up), ylim=(0, 1.1 * shown[gain].fillna(1).max()))
        else:
            left.plot(calls, shown["power_cautious"], ".:", color=BLUE, label=cautious)
            left.axhline(target_power, color=GREY, linestyle="--", linewidth=0.8)
            left.set(ylabel=power, ylim=(0, 1.03))
        ring = {"markersize": 12, "markerfacecolor": "none", "color": ORANGE}
        left.plot(best["repeats"], best[gain], "o", label=chosen, **ring)
        for kind, label, color in zip(("score", "difference"), kinds, (BLUE, ORANGE), strict=True):
            right.plot(calls, shown[f"reliability_{kind}"], color=color, marker="o", label=label)
        right.set(ylabel=reliability, ylim=(0, 1.03))
        for axes in (left, right):
            axes.set(xlabel=across, xticks=calls)
            axes.legend(loc="lower right")
        figure.suptitle(printable(title), fontsize=9)
    return figure


def _amount(cost: float, currency: str | None) -> str:
    return f"{cost:,.2f}".removesuffix(".00") + (f" {currency}" if currency else "")


def _cost(currency: str | None) -> str:
    return words(Message("power-cost-in", currency=currency) if currency else Message("power-cost"))
