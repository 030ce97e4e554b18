from pathlib import Path

import click

from probe_stats.cli._calls import allow_commands_option, reporting, spend_line
from probe_stats.cli._findings import exit_if_engines_disagree, language_option, print_findings
from probe_stats.cli._options import FILE, say, study_option
from probe_stats.cli._progress import print_next, print_steps
from probe_stats.core.errors import Stopped
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import progress


@click.command("run")
@study_option
@click.option("--asap", type=FILE)
@language_option
@allow_commands_option
def command(study: StudyFolder, asap: Path | None, language: str | None) -> None:
    from probe_stats.study.run import run

    with reporting(study.config.budget, "done") as listener:
        analysed = run(study, asap, language, listener)
    now = progress(study)
    if analysed:
        print_findings(analysed)
    else:
        print_steps(now)
    say(spend_line(now.spend))
    print_next(now)
    if analysed:
        exit_if_engines_disagree(analysed.findings)
    elif any(step.state == "failed" for step in now.steps):
        click.get_current_context().exit(Stopped.exit_status)
