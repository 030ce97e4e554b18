"""Power for the terminal, and its curve as a figure."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from probe_stats.report.text import MISSING, interval, number, paragraph, printable, terminal_table
from probe_stats.stats.power.analytic import MAX_ESSAYS, PairedPower

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BAR = 20


def formula_text(found: PairedPower, check: str, unit: str | None = None) -> str:
    suffix = f" {unit}" if unit else ""
    level = f"two-sided alpha {found.alpha:g}"
    if found.comparisons > 1:
        level += f" / {found.comparisons} (Holm's strictest step)"
    needed = f"{found.n_required:,}" if found.n_required else f"over {MAX_ESSAYS:,}"
    smallest = MISSING if pd.isna(found.detectable_effect) else f"{found.detectable_effect:.3g}"
    rows = [
        [f"Power with {found.n:,} essays", number(found.power, 3)],
        [f"Essays needed for power {found.target_power:g}", needed],
        [f"Smallest effect that {found.n:,} essays detect", smallest],
    ]
    return "\n\n".join(
        [
            paragraph(
                f"Effect {found.effect:g}{suffix}, SD of the differences "
                f"{found.sd_difference:.3g}{suffix}, {level}."
            ),
            terminal_table(["By formula", "value"], rows),
            f"R and Python: {check}",
        ]
    )


def contrasts_text(contrasts: pd.DataFrame, n: int) -> str:
    header = ["condition", "judge", "pairs", "moved", "step", "SD"]
    header += [f"power at {n:,}", "needed", "cautious"]
    rows = [
        [
            *(row.condition, row.judge, str(row.n_pairs), str(row.n_moved)),
            MISSING if pd.isna(row.step) else f"{row.step:.3g}",
            *(number(row.sd_difference), number(row.power)),
            *(_count(row.n_required), _count(row.n_required_cautious)),
        ]
        for row in contrasts.itertuples()
    ]
    key = (
        "Step: the points by which a score moves. SD: that of the pilot's differences, before the "
        "effect\nwidens it. Cautious: essays needed at the SD's 80% upper confidence limit."
    )
    return f"{terminal_table(header, rows, left=2)}\n{key}"


def curve_text(curve: pd.DataFrame, currency: str | None) -> str:
    header = ["essays", "power", "95% CI", "failed", "calls", f"cost {currency or ''}".strip(), ""]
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
        runs = points["n_simulations"].iloc[0]
        title = paragraph(f"Simulated, {runs:,} studies of each size: {condition}, {judge}")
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
        axes.set(xlabel="Essays", ylabel="Simulated power, with 95% CI", ylim=(0, 1.03))
        axes.set_title(printable(title), fontsize=9)
        axes.legend(lines, labels, loc="lower right")
        if (price := curve["cost"].iloc[0] / curve["n"].iloc[0]) > 0:
            top = axes.secondary_xaxis("top", (lambda n: n * price, lambda cost: cost / price))
            top.set_xlabel(f"Cost ({currency})" if currency else "Cost")
    return figure


def _count(value: Any) -> str:
    return MISSING if pd.isna(value) else f"{value:,}"
