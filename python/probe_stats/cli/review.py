from pathlib import Path
from typing import Any

import click

from probe_stats.cli._options import (
    FILE,
    LANGUAGE,
    form_format_option,
    json_option,
    names_in,
    study_option,
)
from probe_stats.cli._show import show
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.review.export import export_review
from probe_stats.study.review.import_decisions import import_reviews
from probe_stats.study.review.rates import rates_outcome

command = click.Group("review")


@command.command("export")
@form_format_option
@click.option("--out", type=FILE)
@click.option("--conditions", metavar="A,B")
@click.option("--all", "decided_too", is_flag=True)
@click.option("--spot-check", type=click.IntRange(1), metavar="N")
@click.option("--language", type=LANGUAGE)
@study_option
def export(study: StudyFolder, conditions: str | None, **options: Any) -> None:
    show(export_review(study, conditions=names_in(conditions), **options).outcome(study))


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--reviewer", metavar="NAME")
@click.option("--model-labelled", is_flag=True)
@click.option("--as-latest", is_flag=True)
@study_option
def import_(files: tuple[Path, ...], study: StudyFolder, **options: Any) -> None:
    show(import_reviews(study, files, **options))


@command.command("rates")
@json_option
@study_option
def rates(output_format: str, study: StudyFolder) -> None:
    show(rates_outcome(study), output_format)
