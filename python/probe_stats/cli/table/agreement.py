from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import FILE, json_option, note
from probe_stats.errors import EXIT_DISAGREE, EXIT_STOPPED
from probe_stats.report.text import paragraph


def _selection(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    where = {
        name: value for name, sign, value in (t.partition("=") for t in given) if name and sign
    }
    if len(where) < len(given):
        raise click.BadParameter("write COL=VALUE, and name each column once.")
    return where


@click.command("agreement")
@click.argument("table", type=FILE)
@click.option("--human", required=True, metavar="COL", help="The column of human scores.")
@click.option("--machine", required=True, metavar="COL", help="The column of machine scores.")
@click.option(
    "--scale",
    required=True,
    type=(float, float),
    metavar="MIN MAX",
    help="The lowest and highest score that could be given.",
)
@click.option("--second-human", metavar="COL", help="A second rater's scores; adds PRMSE.")
@click.option(
    "--reference",
    type=float,
    metavar="QWK",
    help="Act as the gate: exit 4 unless QWK is at least this less 0.05.",
)
@click.option(
    "--where",
    multiple=True,
    callback=_selection,
    metavar="COL=VALUE",
    help="Keep only these rows, such as condition=original. May be repeated.",
)
@click.option(
    "--essay",
    multiple=True,
    metavar="COL",
    help="The column of essay ids. Repeat it if the id takes several columns.",
)
@click.option("--seed", type=click.IntRange(0), default=1, hidden=True)  # accepted, and unused
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@json_option
def command(table: Path, output_format: str, **options: Any) -> None:
    """QWK and other agreement between human and machine scores.

    TABLE is a CSV, TSV or xlsx file with a row for each essay.
    """
    from probe_stats.analyses.agreement import agreement
    from probe_stats.report.agreement import agreement_text
    from probe_stats.stats.checks import DISAGREE

    result = agreement(table, **options)
    if output_format == "json":
        click.echo(result.to_json())
    else:
        click.echo(agreement_text(result, result.human_qwk, result.gate, result.check))
        for text in result.notes:
            note(paragraph(f"Note: {text}", "  "))
    if result.check == DISAGREE:
        raise SystemExit(EXIT_DISAGREE)
    if result.gate and not result.gate.passed:
        raise SystemExit(EXIT_STOPPED)
