import click

from probe_stats.cli._findings import exit_if_engines_disagree, language_option, print_findings
from probe_stats.cli._options import json_option, study_option
from probe_stats.core.output.text import json_text
from probe_stats.core.r.bridge import r_session
from probe_stats.study.folder.study_folder import StudyFolder


@click.command("analyze")
@study_option
@language_option
@json_option
def command(study: StudyFolder, language: str | None, output_format: str) -> None:
    r_session()  # R loads while Python does
    from probe_stats.cli._calls import reporting
    from probe_stats.study.results.analyze import analyze

    with reporting(study.config.budget) as listener:
        analysed = analyze(study, language, listener)
    found = analysed.findings
    if output_format == "json":
        about = {name: getattr(found, name) for name in ("simulated", "gate_states", "notes")}
        click.echo(json_text({**found.tables, **about, "report": str(analysed.report)}))
    else:
        print_findings(analysed)
    exit_if_engines_disagree(found)
