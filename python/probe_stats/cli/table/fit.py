"""`probe-stats fit`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from probe_stats.cli._options import FILE, FOLDER, note
from probe_stats.errors import EXIT_DISAGREE, InputError
from probe_stats.report import effects, text
from probe_stats.stats.effects.verdict_rules import CONVENTIONS, Rules
from probe_stats.stats.engines.r_bridge import r_session
from probe_stats.tables import frame_csv

if TYPE_CHECKING:
    from probe_stats.analyses.fit import FitResult
    from probe_stats.analyses.fit_pairwise import PairwiseResult

_COLUMNS = ("essay", "condition", "judge", "repeat", "score")
_PAIRWISE_OPTIONS = ("essay", "condition", "judge", "repeat", "sheet")
_DOCUMENT_TABLES = {"markdown": text.markdown_table, "latex": text.latex_table}
_PARTS = ("expand", "compress", "idioms", "typos")
_THRESHOLDS = {
    "length_threshold": "H1: the least gain from expanding, in SD.",
    "idioms_threshold": "H1: the least gain from idioms, in SD.",
    "typo_ratio": "H2: how many times the human penalty.",
    "equivalence_margin": "A bias too small to matter, in SD.",
    "robustness_tolerance": "How far set B may be from set A, as a share.",
}
_SECONDARY = {
    "ordinal": "an ordinal fit",
    "bayes": "a Bayesian bootstrap",
    "variance": "the variance split",
    "bands": "effects by human-score band",
}
_OUTPUTS = (  # those that only some runs write
    *(f"{name}.csv" for name in ("verdicts", *_SECONDARY, "position")),
    *("posterior.nc", "forest.svg", "replicate.R"),
)
_OPTIONS = [
    *(click.option(f"--{c}", metavar="COL", help=f"The {c} column.") for c in _COLUMNS),
    click.option("--cluster", metavar="COL", help="Give the effect across tasks, schools, etc."),
    click.option("--trait", metavar="COL", help="Analyse each value of this column apart."),
    click.option("--wide", is_flag=True, help="A row an essay, a column a condition."),
    click.option(
        "--pairwise", is_flag=True, help="The judges compared each variant with its original."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--baseline", metavar="NAME", help="[default: original or 原文]"),
    click.option("--human-sd", type=float, help="[default: the SD of human_score over essays]"),
    click.option("--teachers", metavar="A,B", help="The judges who are people."),
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["table", "csv", "json", "markdown", "latex"], case_sensitive=False),
        default="table",
    ),
    click.option("--out", type=FOLDER, help="Also write tables, a plot and replicate.R here."),
    click.option("--verdicts", is_flag=True, help="Decide the protocol's claims."),
    *(
        click.option(f"--{part}", metavar="NAME", help=f"The condition that plays {part}.")
        for part in _PARTS
    ),
    *(
        click.option(
            f"--{name.replace('_', '-')}",
            type=float,
            help=f"{meaning}  [default: {getattr(Rules, name)}]",
        )
        for name, meaning in _THRESHOLDS.items()
    ),
    click.option(
        "--typo-convention",
        type=click.Choice([*CONVENTIONS, "none"], case_sensitive=False),
        help="H2: the exam's deduction, applied to the typo_count column.  [default: gaokao]",
    ),
    click.option("--scale", type=float, nargs=2, metavar="MIN MAX", help="The judges' scale."),
    click.option("--human-penalty", type=float, help="H2: points, in place of a convention."),
    *(
        click.option(f"--{name}", is_flag=True, help=f"Secondary: {what}.")
        for name, what in _SECONDARY.items()
    ),
]


def _with_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


@click.command("fit")
@click.argument("table", type=FILE)
@_with_options
def command(
    table: Path, output_format: str, out: Path | None, pairwise: bool, **options: Any
) -> None:
    """Estimate each condition's effect with lme4 and statsmodels, and compare the two.

    TABLE is a CSV, TSV or xlsx file with the columns essay, condition and score, and optionally
    judge, repeat and human_score. With --pairwise it has variant_position and winner in place of
    score.
    """
    result: FitResult | PairwiseResult
    if pairwise:
        result = _fit_pairwise(table, options)
        blocks, further = _pairwise_blocks(result, output_format), True
    else:
        result = _fit(table, options)
        blocks = _blocks(result, output_format)
        further = result.verdicts is not None or bool(result.secondary)
    if output_format == "json":
        click.echo(result.to_json())
    elif output_format == "csv":
        click.echo(frame_csv(result.effects).rstrip("\n"))
        if further and not out:
            note("Note: CSV holds only the effects. For the other tables add --out, or use JSON.")
    else:
        banner = result.notes[:1] if result.simulated else []
        click.echo("\n\n".join([*banner, *blocks]))
    if output_format != "json":
        for message in result.notes:
            note(text.paragraph(f"Note: {message}", "  "))
    if out:
        _save(result, out)
    if result.disagree:
        note("The engines disagree: do not report the rows so marked.")
        click.get_current_context().exit(EXIT_DISAGREE)


def _save(result: "FitResult | PairwiseResult", out: Path) -> None:
    before = {path: path.stat().st_mtime_ns for name in _OUTPUTS if (path := out / name).is_file()}
    result.save(out)
    note(f"Wrote {out}")
    if stale := [path.name for path, time in before.items() if path.stat().st_mtime_ns == time]:
        note(text.paragraph(f"Note: left there by an earlier run: {', '.join(stale)}.", "  "))


def _fit(table: Path, options: dict[str, Any]) -> "FitResult":
    settings = {name: options.pop(name) for name in vars(Rules())}
    settings = {name: value for name, value in settings.items() if value is not None}
    rules = Rules(**settings) if options.pop("verdicts") or settings else False
    secondary = [name for name in _SECONDARY if options.pop(name)]
    teachers = (options.pop("teachers") or "").replace("，", ",").split(",")
    r_session()  # R loads while Python does
    from probe_stats.analyses.fit import fit

    names = [name for name in teachers if name.strip()]
    return fit(table, teachers=names, verdicts=rules, secondary=secondary, **options)


def _fit_pairwise(table: Path, options: dict[str, Any]) -> "PairwiseResult":
    own = {name: options.pop(name) for name in _PAIRWISE_OPTIONS}
    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(
                f"--{name.replace('_', '-')} is for scores, and does not go with --pairwise."
            )
    r_session()
    from probe_stats.analyses.fit_pairwise import fit_pairwise

    return fit_pairwise(table, **own)


def _blocks(result: "FitResult", output_format: str) -> Iterator[str]:
    if not (render := _DOCUMENT_TABLES.get(output_format)):
        yield effects.fit_text(
            result.effects, result.baseline, result.human_sd, result.verdicts, result.secondary
        )
        return
    from probe_stats.report.secondary import secondary_grid

    shown = effects.trait_with_judge
    yield render(*effects.effects_grid(shown(result.effects)), 2)
    if result.verdicts is not None:
        yield render(*effects.verdicts_grid(shown(result.verdicts)), 2)
    for name, table in result.secondary.items():
        if len(table):
            yield f"Secondary: {_SECONDARY[name]}."
            yield render(*secondary_grid(name, shown(table)), 2)


def _pairwise_blocks(result: "PairwiseResult", output_format: str) -> Iterator[str]:
    from probe_stats.report.pairwise import pairwise_grid, pairwise_text, position_grid

    if render := _DOCUMENT_TABLES.get(output_format):
        yield render(*pairwise_grid(result.effects), 2)
        yield render(*position_grid(result.position), 1)
    else:
        yield pairwise_text(result.effects, result.position)
