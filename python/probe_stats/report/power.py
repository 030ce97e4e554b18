"""Power for the terminal, and its curve as a figure."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from probe_stats.messages import Message, words
from probe_stats.report.text import (
    MISSING,
    headings,
    interval,
    number,
    paragraph,
    printable,
    term,
    terminal_table,
)
from probe_stats.stats.power.analytic import MAX_ESSAYS, PairedPower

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

    from probe_stats.report.figures import GREY, house_style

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


def _cost(currency: str | None) -> str:
    return words(Message("power-cost-in", currency=currency) if currency else Message("power-cost"))


def _shown(value: Any, form: str) -> str:
    return MISSING if pd.isna(value) else format(value, form)
