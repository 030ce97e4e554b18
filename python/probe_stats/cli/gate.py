from pathlib import Path

import click

from probe_stats.cli._options import FILE, dry_run_option, study_option
from probe_stats.cli._show import reporting, show
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring.gate import gate, gate_dry_run


@click.command("gate")
@click.argument("asap_file", type=FILE)
@study_option
@click.option("--development", is_flag=True)
@click.option("--judge", "judges", multiple=True)
@dry_run_option
def command(
    asap_file: Path, study: StudyFolder, development: bool, judges: tuple[str, ...], dry_run: bool
) -> None:
    if dry_run:
        show(gate_dry_run(study, asap_file, development, judges).outcome(study))
        return
    with reporting(study.config.budget) as listener:
        gated = gate(study, asap_file, development, judges, listener)
    show(gated.outcome(study))
