from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from probe_stats.cli._options import json_option
from probe_stats.errors import EXIT_DISAGREE, Stopped
from probe_stats.report.text import json_text, paragraph, terminal_table
from probe_stats.stats.engines.r_bridge import r_session

if TYPE_CHECKING:
    from probe_stats.steps.publish.verify import Verified

_SHOWN = 30


@click.command("verify")
@click.argument("path", metavar="BUNDLE", type=click.Path(path_type=Path))
@json_option
def command(path: Path, output_format: str) -> None:
    """Check a bundle's files, parse its raw replies again, and refit its tables in both engines.

    BUNDLE is the zip, or its unpacked folder. No network is used, and no code from it is run. The
    exit status is 4 if anything differs.
    """
    r_session()  # R loads while Python does
    from probe_stats.steps.publish.verify import verify

    result = verify(path)
    problems = result.problems
    if output_format == "json":
        click.echo(json_text({"verified": not problems and not result.disagree, **asdict(result)}))
    else:
        if result.sha256:
            click.echo(f"SHA-256: {result.sha256}")
        click.echo(
            f"Checked {result.files:,} files, {result.replies:,} raw replies and "
            f"{result.figures:,} cells of the tables."
        )
        if result.replies_withheld:
            click.echo(f"Replies withheld whole, and so not checked: {result.replies_withheld:,}.")
        if result.simulated:
            click.echo(
                paragraph(f"SIMULATED judges, no real model: {', '.join(result.simulated)}.")
            )
        if result.method < result.current_method:
            _show_corrections(result)
        for problem in problems[:_SHOWN]:
            click.echo(paragraph(f"  {problem}", "    "))
        if len(problems) > _SHOWN:
            click.echo(f"  … and {len(problems) - _SHOWN:,} more; --format json lists them all.")
        if problems:
            click.echo(f"NOT VERIFIED. Differences: {len(problems):,}.")
        elif result.disagree:
            click.echo("The figures are as published, but THE ENGINES DISAGREE on some of them.")
        else:
            click.echo("Verified: the files are whole, and the tables follow from the records.")
    if problems or result.disagree:
        click.get_current_context().exit(Stopped.exit_status if problems else EXIT_DISAGREE)


def _show_corrections(result: "Verified") -> None:
    def short(cell: str) -> str:
        try:
            return f"{float(cell):.3g}"
        except ValueError:
            return cell or "–"

    outcome = f"Figures that differ by method {result.current_method}: {len(result.corrections):,}."
    if result.not_corrected:
        outcome = (
            f"Do not rely on its figures: the corrected method refuses. {result.not_corrected}"
        )
    made = f"The bundle was made by method {result.method}, and is checked by it."
    click.echo(paragraph(f"{made} That method has since been corrected. {outcome}"))
    # Changed verdicts and figures first; then the intervals that the old method did not give.
    ordered = sorted(result.corrections, key=lambda c: (c.column != "verdict", not c.published))
    rows = [
        [f"{c.table}: {c.row}", c.column, short(c.published), short(c.corrected)] for c in ordered
    ]
    if rows:
        click.echo(terminal_table(["row", "column", "published", "corrected"], rows[:_SHOWN], 2))
    if len(rows) > _SHOWN:
        click.echo(f"  … and {len(rows) - _SHOWN:,} more; --format json lists them all.")
