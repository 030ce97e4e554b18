from pathlib import Path

import click

from probe_stats.cli._options import FILE, study_option
from probe_stats.cli._show import show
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
    show(import_variants(study, file, replace=replace, keep=keep, **names).outcome(study))
