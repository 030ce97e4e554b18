from pathlib import Path

import click

from probe_stats.cli._options import note, study_option
from probe_stats.report.text import paragraph
from probe_stats.steps.register.register import register
from probe_stats.study.folder import Study


@click.command("register")
@click.option("--amend", metavar="REASON", help="Record what has changed since as a deviation.")
@study_option
def command(amend: str | None, folder: Path) -> None:
    """Fix the essays, prompts, judges, conditions and rules before scoring.

    After that, a change stops the study until --amend records it. Every report lists deviations.
    """
    result = register(Study(folder), amend)
    registration = result.registration
    if result.deviation:
        click.echo(paragraph(f"Deviation recorded: {result.deviation.reason}"))
        for change in result.deviation.changes:
            click.echo(paragraph(f"  {change}", "    "))
    state = "is made" if result.is_new else f"of {registration.at} still holds"
    click.echo(f"Registration {registration.number} {state}.\nSHA-256 {registration.digest}")
    click.echo(f"Preregistration: {result.path}")
    for message in result.notes:
        note(paragraph(message))
    if result.is_new and not registration.calls_before:
        note("To prove the date, publish that file or its hash before you score.")
