import click

from probe_stats.cli._options import study_option
from probe_stats.cli._show import show
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.register.register import register


@click.command("register")
@click.option("--amend", metavar="REASON")
@study_option
def command(amend: str | None, study: StudyFolder) -> None:
    show(register(study, amend).outcome(study))
