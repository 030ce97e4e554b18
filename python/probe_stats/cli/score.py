from pathlib import Path

import click

from probe_stats.cli._options import FILE, allow_commands_option, dry_run_option, study_option
from probe_stats.cli._show import reporting, show
from probe_stats.core.errors import InputError
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.scoring import score as scoring
from probe_stats.study.scoring.external import import_scores


@click.command("score")
@study_option
@dry_run_option
@click.option("--pilot", is_flag=True)
@click.option("--n", "essays", type=click.IntRange(min=1))
@click.option("--on-sample", is_flag=True)
@allow_commands_option
@click.option("--import", "returned", type=FILE)
def command(
    study: StudyFolder,
    dry_run: bool,
    pilot: bool,
    essays: int | None,
    on_sample: bool,
    returned: Path | None,
) -> None:
    if returned:
        if dry_run or pilot or essays:
            raise InputError("judge-import-alone")
        show(import_scores(study, returned).outcome(study))
    elif dry_run:
        show(scoring.dry_run(study, pilot, essays, on_sample).outcome(study))
    else:
        with reporting(study.config.budget) as listener:
            scored = scoring.score(study, pilot, essays, listener, on_sample)
        show(scored.outcome(study))
