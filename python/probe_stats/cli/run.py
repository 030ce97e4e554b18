from pathlib import Path

import click

from probe_stats.cli._options import FILE, allow_commands_option, language_option, study_option
from probe_stats.cli._show import reporting, show
from probe_stats.study.folder.study_folder import StudyFolder


@click.command("run")
@study_option
@click.option("--asap", type=FILE)
@language_option
@allow_commands_option
def command(study: StudyFolder, asap: Path | None, language: str | None) -> None:
    from probe_stats.study.run import reached, run

    with reporting(study.config.budget, "done") as listener:
        analysed = run(study, asap, language, listener)
    show(reached(study, analysed))
