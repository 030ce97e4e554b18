"""Power for the terminal, and its curve as a figure."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from probe_stats.core.messages import Message, words
from probe_stats.core.output.text import (
    MISSING,
    headings,
    interval,
    number,
    paragraph,
    printable,
    term,
    terminal_table,
)
from probe_stats.effects.power.analytic import MAX_ESSAYS, PairedPower

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BAR = 20


def formula_text(found: PairedPower, check: str, unit: str | None = None) -> str:
    def amount(figure: str) -> str:
        return Message("power-amount", figure=figure, unit=unit) if unit else figure

    sizes = {"effect": amount(f"{found.effect:g}"), "sd": amount(f"{found.sd_difference:.3g}")}
    holm = Message("power-holm", n=found.comparisons) if found.comparisons > 1 else ""
    over = Message("power-over", limit=f"{MAX_ESSAYS:,}")
    figures = [
        number(found.power, 3),
        f"{found.n_required:,}" if found.n_required else over,
        _shown(found.detectable_effect, ".3g"),
    ]
    labels = headings("power-rows", n=f"{found.n:,}", target=found.target_power)
    parts = [
        paragraph(Message("power-settings", **sizes, alpha=found.alpha, holm=holm)),
        terminal_table(headings("power-header"), list(zip(labels, figures, strict=True))),
        paragraph(Message("rcheck-line", check=term(check))),
    ]
    return "\n\n".join(parts)


def contrasts_text(contrasts: pd.DataFrame, n: int) -> str:
    header = headings("power-header-contrasts", n=f"{n:,}")
    rows = [
        [
            *(row.condition, row.judge, str(row.n_pairs), str(row.n_moved)),
            *(_shown(row.step, ".3g"), number(row.sd_difference), number(row.power)),
            *(_shown(row.n_required, ","), _shown(row.n_required_cautious, ",")),
        ]
        for row in contrasts.itertuples()
    ]
    return terminal_table(header, rows, left=2) + "\n" + paragraph(Message("power-key"))


def curve_text(curve: pd.DataFrame, currency: str | None) -> str:
    header = [*headings("power-header-curve"), _cost(currency), ""]
    parts = []
    for (judge, condition), points in curve.groupby(["judge", "condition"], sort=False):
        rows = [
            [
                *(f"{p.n:,}", number(p.power), interval(p.power_low, p.power_high)),
                *(str(p.n_failed), f"{p.calls:,}", number(p.cost)),
                ("█" * round(_BAR * p.power) if p.power > 0 else "").ljust(_BAR, "·"),
            ]
            for p in points.itertuples()
        ]
        runs = f"{points['n_simulations'].iloc[0]:,}"
        title = paragraph(Message("power-title-curve", runs=runs, of=[condition, judge]))
        parts.append(f"{title}\n{terminal_table(header, rows, left=0)}")
    return "\n\n".join(parts)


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


def repeats_text(
    repeats: pd.DataFrame, budget: float | None, target_power: float, currency: str | None
) -> str:
    shown = repeats[repeats["sets_size"]]
    rows = [
        [
            *(f"{row.condition}, {row.judge}", str(row.repeats)),
            *(number(row.reliability_score), number(row.reliability_difference)),
            *(f"{row.n:,}", number(row.power), number(row.power_cautious)),
            *(_shown(row.n_required, ","), number(row.cost_required)),
        ]
        for row in shown.itertuples()
    ]
    title = Message("power-title-repeats")
    if budget is not None:
        title = Message("power-title-budget", budget=_amount(budget, currency))
    best = []
    for row in shown[shown["best"]].itertuples():
        if budget is None:
            about = {"n": f"{row.n_required:,}", "cost": _amount(row.cost_required, currency)}
            best.append(Message("power-cheapest", k=row.repeats, target=target_power, **about))
        else:
            about = {"n": f"{row.n:,}", "power": number(row.power)}
            best.append(Message("power-best", k=row.repeats, **about))
    table = terminal_table([*headings("power-header-repeats"), _cost(currency)], rows)
    key = paragraph(Message("power-key-repeats", target=target_power))
    return "\n\n".join(["\n".join([paragraph(title), table, key]), *map(paragraph, best)])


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


def _shown(value: Any, form: str) -> str:
    return MISSING if pd.isna(value) else format(value, form)
