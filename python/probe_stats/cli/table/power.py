import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from probe_stats.cli._options import FILE, FOLDER, json_option, note
from probe_stats.errors import EXIT_DISAGREE, InputError, quoted
from probe_stats.report.text import paragraph

if TYPE_CHECKING:
    from probe_stats.analyses.power import PowerResult

_SPREAD = {"sd", "correlation"}
_FORMULA = {"effect", "n", "comparisons", "alpha", "target_power", *_SPREAD}


def _sizes(text: str) -> list[int]:
    if not re.fullmatch(r"\d{1,9}(\s*[,，]\s*\d{1,9})*", text.strip()):
        raise ValueError(f"{quoted(text)} is not a list of whole numbers, such as 50,100,200.")
    return [int(size) for size in re.findall(r"\d+", text)]


def _names(text: str) -> list[str]:
    return [name for name in re.split("[,，]", text) if name.strip()]


@click.command("power")
@click.option("--effect", type=float, help="The effect to detect.  [default: 0.2]")
@click.option("--sd", type=float, help="The SD of an essay's difference.  [default: 1]")
@click.option("--correlation", type=float, help="Of an essay's two scores; --sd is then theirs.")
@click.option("--n", type=int, help="The essays planned.  [default: 100, or those frozen]")
@click.option(
    "--comparisons",
    type=int,
    help="Allow for Holm over this many conditions.  [default: 1, or the pilot's or study's]",
)
@click.option("--alpha", type=float, help="Two-sided.  [default: 0.05]")
@click.option("--target-power", type=float, help="[default: 0.8]")
@click.option("--pilot", type=FILE, help="A table of scores to take the spread from and simulate.")
@click.option("--study", "folder", type=FOLDER, help="Use this study's pilot.  [default: here]")
@click.option("--human-sd", type=float, help="[default: the study's, or that of human_score]")
@click.option("--sizes", type=_sizes, metavar="N,N,…", help="The numbers of essays to simulate.")
@click.option("--simulations", type=int, help="Studies simulated for each size.  [default: 200]")
@click.option("--every-contrast", is_flag=True, help="Simulate all, not only the hardest.")
@click.option("--cost-per-essay", type=float, help="[default: from the pilot's cost column]")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="[default: 1, or the study's]")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="[default: every core]")
@click.option("--out", type=FOLDER, help="Write the pilot's tables and the curve (SVG) here.")
@click.option("--essay", metavar="COL", help="This and the options below read the pilot as `fit`.")
@click.option("--condition", metavar="COL")
@click.option("--judge", metavar="COL")
@click.option("--repeat", metavar="COL")
@click.option("--score", metavar="COL")
@click.option("--baseline", metavar="NAME")
@click.option("--wide", is_flag=True)
@click.option("--sheet", metavar="NAME")
@click.option("--teachers", type=_names, metavar="A,B", help="These people do not set the size.")
@json_option
def command(folder: Path | None, out: Path | None, output_format: str, **options: Any) -> None:
    """Power, sample size and the smallest detectable effect.

    With --sd or --correlation it is a formula, and --effect is in the unit of --sd. With --pilot,
    or in a study folder, the spread is the pilot's and --effect is in human SD.
    """
    given = {k: v for k, v in options.items() if v is not None and v is not False}
    in_study = Path("study.toml").is_file() and given.keys().isdisjoint({"pilot", *_SPREAD})
    result = _compute(Path() if in_study and folder is None else folder, given)

    from probe_stats.stats.checks import DISAGREE

    if output_format == "json":
        click.echo(result.to_json())
    else:
        _show(result)
    if out:
        _write(result, out)
    if result.check == DISAGREE:
        raise SystemExit(EXIT_DISAGREE)


def _compute(folder: Path | None, given: dict[str, Any]) -> "PowerResult":
    if folder is None and "pilot" not in given:
        if stray := sorted(given.keys() - _FORMULA):
            raise InputError(f"--{stray[0].replace('_', '-')} needs --pilot TABLE or a study.")
        from probe_stats.analyses.power import power

        return power(**given)
    if stray := sorted(given.keys() & _SPREAD):
        raise InputError(f"--{stray[0]} cannot go with --pilot or --study, which give the spread.")
    from probe_stats.analyses.pilot_power import pilot_power
    from probe_stats.steps.register.power import study_power
    from probe_stats.study.folder import Study

    given = {"jobs": -1, "progress": note, **given}
    return pilot_power(**given) if folder is None else study_power(Study(folder), **given)


def _show(result: "PowerResult") -> None:
    from probe_stats.analyses.power import power_text

    banner = result.notes[:1] if result.simulated else []
    click.echo("\n\n".join([*map(paragraph, banner), power_text(result)]))
    for text in result.notes[len(banner) :]:
        note(paragraph(f"Note: {text}", "  "))


def _write(result: "PowerResult", out: Path) -> None:
    from probe_stats.report.figures import svg_text
    from probe_stats.report.power import curve_figure
    from probe_stats.tables import write_file, write_frame

    if result.curve.empty:
        note("Nothing was written: --out saves a pilot's tables and curve, and there is no pilot.")
        return
    write_frame(out / "power_contrasts.csv", result.contrasts)
    write_frame(out / "power_curve.csv", result.curve)
    title = result.notes[0] if result.simulated else ""
    figure = curve_figure(result.curve, result.target_power, result.currency, title)
    write_file(out / "power_curve.svg", svg_text(figure))
    note(f"Wrote power_contrasts.csv, power_curve.csv and power_curve.svg to {out}")
