from pathlib import Path

import click

from probe_stats.cli._options import FILE, note, note_each, say, study_option
from probe_stats.cli._variants import print_summary
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.variants.import_variants import import_variants

command = click.Group("variants")


@command.command("import")
@click.argument("file", type=FILE)
@click.option("--essay", metavar="COL")
@click.option("--condition", metavar="COL")
@click.option("--text", metavar="COL")
@click.option("--sheet", metavar="NAME")
@click.option("--replace", is_flag=True)
@click.option("--keep", is_flag=True)
@study_option
def import_(file: Path, replace: bool, keep: bool, study: StudyFolder, **names: str | None) -> None:
    result = import_variants(study, file, replace=replace, keep=keep, **names)
    print_summary(study, result.wanted)
    failed = sum(variant.status == "failed" for variant in result.added)
    counts = (len(result.added), failed, result.unchanged, result.empty)
    added, lost, same, empty = (f"{n:,}" for n in counts)
    say("variants-imported", added=added, failed=lost, unchanged=same, empty=empty)
    note_each(result.notes)
    if result.flagged:
        note("variants-flagged", n=f"{result.flagged:,}")
    if len(result.added) > failed:
        note("variants-next")
