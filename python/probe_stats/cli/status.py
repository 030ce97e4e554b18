import click

from probe_stats.cli._calls import spend_line
from probe_stats.cli._options import json_option, say, study_option
from probe_stats.cli._progress import print_next, print_steps
from probe_stats.core.messages import Message
from probe_stats.core.output.text import headings, json_text, terminal_table
from probe_stats.study.folder.study_folder import StudyFolder
from probe_stats.study.plan import progress


@click.command("status")
@study_option
@click.option("--week", type=click.IntRange(min=1))
@json_option
def command(study: StudyFolder, week: int | None, output_format: str) -> None:
    now = progress(study, week)
    if output_format == "json":
        click.echo(json_text(now.document()))
        return
    print_steps(now)
    rows = [
        [Message("status-week", week=p.week), p.question, Message("status-state", state=p.state)]
        for p in now.checkpoints
    ]
    click.echo("\n" + terminal_table(headings("status-header"), rows, 3) + "\n")
    say("status-summary", week=now.week, spent=spend_line(now.spend), deviations=now.deviations)
    print_next(now)
