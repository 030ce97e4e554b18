import click

from probe_stats.cli._options import json_option, language_option, study_option
from probe_stats.cli._show import reporting, show
from probe_stats.core.r.bridge import r_session
from probe_stats.study.folder.study_folder import StudyFolder


@click.command("analyze")
@study_option
@language_option
@json_option
def command(study: StudyFolder, language: str | None, output_format: str) -> None:
    r_session()  # R loads while Python does
    from probe_stats.study.results.analyze import analyze

    with reporting(study.config.budget) as listener:
        analysed = analyze(study, language, listener)
    show(analysed.outcome(study), output_format)
