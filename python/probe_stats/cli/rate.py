from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import (
    FILE,
    FOLDER,
    LANGUAGE,
    form_format_option,
    names_in,
    study_option,
)
from probe_stats.cli._show import show
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.rating.export import export_ratings
from probe_stats.study.rating.import_ratings import import_all_ratings

command = click.Group("rate")


@command.command("export")
@click.option("--n", type=click.IntRange(2))
@click.option("--conditions", metavar="A,B")
@click.option("--teachers", type=click.IntRange(1, 20), metavar="N")
@click.option("--reference", is_flag=True)
@form_format_option
@click.option("--language", type=LANGUAGE, default="zh", show_default=True)
@click.option("--out", type=FOLDER)
@click.option("--replace", is_flag=True)
@study_option
def export(study: StudyFolder, conditions: str | None, **options: Any) -> None:
    show(export_ratings(study, conditions=names_in(conditions), **options).outcome(study))


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--model-labelled", is_flag=True)
@click.option("--as-latest", is_flag=True)
@study_option
def import_(files: tuple[Path, ...], study: StudyFolder, **options: bool) -> None:
    show(import_all_ratings(study, files, **options))
