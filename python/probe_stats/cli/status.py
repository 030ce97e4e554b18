import click

from probe_stats.cli._options import json_option, study_option
from probe_stats.cli._show import show
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import progress


@click.command("status")
@study_option
@click.option("--week", type=click.IntRange(min=1))
@json_option
def command(study: StudyFolder, week: int | None, output_format: str) -> None:
    show(progress(study, week).outcome(), output_format)
