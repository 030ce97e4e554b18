from pathlib import Path

import click

from probe_stats.cli._options import FILE, note, study_option
from probe_stats.cli._variants import print_summary
from probe_stats.study.folder import Study
from probe_stats.workflow.import_variants import import_variants


@click.group("variants")
def command() -> None:
    """Import variants made elsewhere."""


@command.command("import")
@click.argument("file", type=FILE)
@click.option("--essay", metavar="COL", help="The column of essay ids.")
@click.option("--condition", metavar="COL", help="The column of conditions.")
@click.option("--text", metavar="COL", help="The column of texts.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--replace", is_flag=True, help="Let a text take the place of a usable variant.")
@study_option
def import_(file: Path, replace: bool, folder: Path, **names: str | None) -> None:
    """Add the variants in FILE, measured against their doses.

    FILE is a CSV, TSV, xlsx or JSON Lines file with the columns essay, condition and text. A text
    that misses its dose is recorded as failed; mend it and import the file again.
    """
    study = Study(folder)
    result = import_variants(study, file, replace=replace, **names)
    print_summary(study, result.wanted)
    failed = sum(variant.status == "failed" for variant in result.added)
    click.echo(
        f"\n{len(result.added):,} added, of which {failed:,} failed; {result.unchanged:,} "
        f"unchanged; {result.empty:,} without a text."
    )
    if result.flagged:
        note(f"The automatic checks ask for attention in {result.flagged:,}; the review shows why.")
    if len(result.added) > failed:
        note("Next, have them checked: probe-stats review export")
